package expr

import (
	"slices"
	"strings"

	"jdbg/vm/rt"
)

type nodeKind uint8

// The kinds of node, with what their kids are.
const (
	literalNode     nodeKind = iota // a primitive, a string or null
	nameNode                        //
	selectNode                      // object; text is the member, or class, or this
	indexNode                       // array, index
	callNode                        // receiver or nil, arguments…; text is the method
	newNode                         // type, arguments…
	newArrayNode                    // the array's type, then lengths… or an initialiser
	initializerNode                 // elements…
	prefixNode                      // operand; text is the operator
	postfixNode                     // operand
	binaryNode                      // left, right
	assignNode                      // target, value
	conditionalNode                 // condition, then, else
	castNode                        // type, operand
	instanceofNode                  // operand, type or pattern
	lambdaNode                      // body, parameters…
	referenceNode                   // type or object; text is the method, or new
	genericNode                     // type, arguments…
	wildcardNode                    // the bound, if there is one; text is extends or super
	arrayTypeNode                   // component
	variableNode                    // type or nil, and in a block a value; text is the name
	blockNode                       // statements…
	ifNode                          // condition, then, and perhaps else
	leaveNode                       // perhaps a value; text is return, yield or throw
	switchNode                      // selector, cases…
	caseNode                        // guard or nil, block, labels…; text is -> or :
	recordNode                      // type, patterns…
)

type node struct {
	kind nodeKind
	span      // of all of it
	at   span // of its operator or name
	text string
	kids []*node

	// A literal's type is a descriptor letter, L for a string, or 0 for null.
	letter byte
	bits   rt.Value
	chars  []uint16
}

// The limits on an expression.
const (
	MaxLength  = 8000
	maxNesting = 200
)

type parser struct {
	tokens []token
	next   int
	depth  int
}

func parse(text string) *node {
	if len(text) > MaxLength {
		fail(span{}, "an expression may have at most %d characters", MaxLength)
	}
	p := parser{tokens: scan(text)}
	n := p.expression()
	if p.take(";"); p.peek().kind != endToken {
		fail(p.peek().span, "an operator is missing before this")
	}
	return n
}

func (p *parser) peek() token { return p.tokens[p.next] }

func (p *parser) advance() token {
	t := p.peek()
	p.next = min(p.next+1, len(p.tokens)-1)
	return t
}

func (p *parser) sees(texts ...string) bool { return slices.Contains(texts, p.peek().text) }

func (p *parser) take(text string) bool {
	if !p.sees(text) {
		return false
	}
	p.next++
	return true
}

func (p *parser) expect(text string) {
	if !p.take(text) {
		fail(p.peek().span, "%s is missing here", text)
	}
}

func (p *parser) word(what string) token {
	if p.peek().kind != wordToken {
		fail(p.peek().span, "%s is missing here", what)
	}
	return p.advance()
}

// make finishes a node that started at start, and whose operator or name is t.
func (p *parser) make(kind nodeKind, start int, t token, kids ...*node) *node {
	return &node{kind: kind, span: span{start, p.tokens[max(0, p.next-1)].end}, at: t.span, text: t.text, kids: kids}
}

// attempt parses something that may not be there, and then goes back.
func (p *parser) attempt(parse func() *node) (n *node) {
	was := *p
	if try(func() { n = parse() }) != nil || n == nil {
		*p = was
	}
	return n
}

func (p *parser) descend() func() {
	if p.depth++; p.depth > maxNesting {
		fail(p.peek().span, "this is nested more than %d deep", maxNesting)
	}
	return func() { p.depth-- }
}

// operator returns the operator that comes next, joining up what starts with >, and how many tokens it is.
func (p *parser) operator() (op token, count int) {
	op, count = p.peek(), 1
	for strings.HasSuffix(op.text, ">") && op.kind == symbolToken && op.text != "->" {
		after := p.tokens[p.next+count]
		if after.start != op.end || after.text != "=" && (after.text != ">" || count == 3) {
			break
		}
		op.text, op.end, count = op.text+after.text, after.end, count+1
	}
	return op, count
}

func (p *parser) expression() *node {
	defer p.descend()()
	if parameters := p.attempt(p.lambdaParameters); parameters != nil {
		body := p.expression
		if p.sees("{") {
			body = p.statement
		}
		return p.make(lambdaNode, parameters.start, token{span: parameters.span}, append([]*node{body()}, parameters.kids...)...)
	}
	n := p.binary(1)
	op, count := p.operator()
	switch {
	case p.take("?"):
		then := p.expression()
		p.expect(":")
		return p.make(conditionalNode, n.start, op, n, then, p.expression())
	case op.kind == symbolToken && strings.HasSuffix(op.text, "="):
		p.next += count
		return p.make(assignNode, n.start, op, n, p.expression())
	}
	return n
}

func (p *parser) lambdaParameters() *node {
	first := p.peek()
	parameter := func() *node {
		if first.text == "(" {
			if declared := p.attempt(p.declaration); declared != nil {
				return declared
			}
		}
		name := p.word("a name")
		return p.make(variableNode, name.start, name, nil)
	}
	var parameters []*node
	switch {
	case p.take("("):
		parameters = p.list(")", parameter)
	case first.kind == wordToken:
		parameters = append(parameters, parameter())
	}
	if first.text == "->" || !p.take("->") {
		return nil
	}
	return p.make(blockNode, first.start, first, parameters...)
}

func (p *parser) declaration() *node {
	p.take("final")
	typ := p.typ()
	name := p.word("a name")
	if name.text == "instanceof" || typ.text == "new" {
		return nil
	}
	if typ.kind == nameNode && typ.text == "var" {
		return p.make(variableNode, typ.start, name, nil)
	}
	return p.make(variableNode, typ.start, name, typ)
}

func (p *parser) parenthesized() *node {
	p.expect("(")
	n := p.expression()
	p.expect(")")
	return n
}

func (p *parser) list(end string, item func() *node) (items []*node) {
	for !p.take(end) {
		if len(items) > 0 && !p.take(",") {
			fail(p.peek().span, "%s is missing here", end)
		}
		if end != "}" || !p.sees(end) {
			items = append(items, item())
		}
	}
	return items
}

func precedence(op token) int {
	for level, operators := range []string{"||", "&&", "|", "^", "&", "== !=", "< > <= >= instanceof", "<< >> >>>", "+ -", "* / %"} {
		if slices.Contains(strings.Fields(operators), op.text) {
			return level + 1
		}
	}
	return 0
}

func (p *parser) binary(lowest int) *node {
	n := p.unary()
	for {
		op, count := p.operator()
		level := precedence(op)
		if level < lowest {
			return n
		}
		if p.next += count; op.text != "instanceof" {
			n = p.make(binaryNode, n.start, op, n, p.binary(level+1))
			continue
		}
		pattern := p.attempt(p.pattern)
		if pattern == nil {
			pattern = p.typ()
		}
		n = p.make(instanceofNode, n.start, op, n, pattern)
	}
}

func (p *parser) unary() *node {
	defer p.descend()()
	op := p.peek()
	if p.sees("+", "-", "~", "!", "++", "--") {
		if p.next++; op.text == "-" && p.peek().kind == numberToken {
			return p.make(prefixNode, op.start, op, p.literal(true))
		}
		return p.make(prefixNode, op.start, op, p.unary())
	}
	if typ := p.attempt(p.castType); typ != nil {
		operand := p.unary
		if was := *p; p.attempt(p.lambdaParameters) != nil {
			*p, operand = was, p.expression
		}
		return p.make(castNode, op.start, token{span: typ.span}, typ, operand())
	}
	return p.suffixes(p.primary())
}

func (p *parser) castType() *node {
	if !p.take("(") {
		return nil
	}
	typ := p.typ()
	p.expect(")")
	after := p.peek()
	if primitiveLetter(typ) != 0 || after.kind != endToken && after.kind != symbolToken && after.text != "instanceof" || p.sees("(", "!", "~") {
		return typ
	}
	return nil
}

// primitiveLetter returns the descriptor of the primitive type that a node names, or 0.
func primitiveLetter(n *node) byte {
	if i := slices.Index(strings.Fields("boolean byte char short int long float double void"), n.text); i >= 0 && n.kind == nameNode {
		return rt.PrimitiveTypes[i]
	}
	return 0
}

func (p *parser) typ() *node {
	n := p.elementType()
	for p.sees("[") && p.tokens[p.next+1].text == "]" {
		p.next += 2
		n = p.make(arrayTypeNode, n.start, token{span: n.span}, n)
	}
	return n
}

func (p *parser) elementType() *node {
	defer p.descend()()
	name := p.word("a type")
	n := p.make(nameNode, name.start, name)
	for p.sees(".") && p.tokens[p.next+1].text != "class" {
		p.next++
		n = p.make(selectNode, n.start, p.word("a name"), n)
	}
	if p.take("<") {
		n = p.make(genericNode, n.start, token{span: n.span}, append([]*node{n}, p.list(">", p.typeArgument)...)...)
	}
	return n
}

func (p *parser) typeArgument() *node {
	first := p.peek()
	switch {
	case !p.take("?"):
		return p.typ()
	case p.sees("extends", "super"):
		return p.make(wildcardNode, first.start, p.advance(), p.typ())
	}
	return p.make(wildcardNode, first.start, first)
}

func (p *parser) literal(negated bool) *node {
	t := p.advance()
	n := p.make(literalNode, t.start, t)
	switch {
	case t.kind == numberToken:
		n.letter, n.bits = t.number(negated)
	case t.kind == charToken:
		n.letter, n.bits = 'C', rt.Value(t.chars[0])
	case t.kind == stringToken:
		n.letter, n.chars = 'L', t.chars
	case t.text != "null":
		n.letter, n.bits = 'Z', rt.Bool(t.text == "true")
	}
	return n
}

func (p *parser) primary() *node {
	t := p.peek()
	switch {
	case p.sees("("):
		return p.parenthesized()
	case t.kind == endToken || t.kind == symbolToken:
		fail(t.span, "a value is missing here")
	case t.kind != wordToken || p.sees("true", "false", "null"):
		return p.literal(false)
	case p.take("new"):
		return p.creation(t)
	case p.take("switch"):
		return p.switchExpression(t)
	}
	if typ := p.attempt(p.compoundType); typ != nil {
		return typ
	}
	if p.next++; p.take("(") {
		return p.make(callNode, t.start, t, append([]*node{nil}, p.list(")", p.expression)...)...)
	}
	return p.make(nameNode, t.start, t)
}

// compoundType parses the start of int[].class or List<String>::size.
func (p *parser) compoundType() *node {
	if typ := p.typ(); typ.kind == arrayTypeNode && p.sees(".", "::") || typ.kind == genericNode && p.sees("::") {
		return typ
	}
	return nil
}

func (p *parser) creation(keyword token) *node {
	typ := p.elementType()
	if p.take("(") {
		n := p.make(newNode, keyword.start, token{span: typ.span, text: "<init>"}, append([]*node{typ}, p.list(")", p.expression)...)...)
		if p.sees("{") {
			fail(p.peek().span, "an anonymous class cannot be evaluated: use a lambda")
		}
		return n
	}
	if !p.sees("[") {
		fail(p.peek().span, "( or [ is missing here")
	}
	var rest []*node
	for sized := true; p.take("["); typ = p.make(arrayTypeNode, typ.start, token{span: typ.span}, typ) {
		if sized = sized && !p.sees("]"); sized {
			rest = append(rest, p.expression())
		}
		p.expect("]")
	}
	if rest == nil {
		if !p.sees("{") {
			fail(p.peek().span, "a new array needs a length, or elements in braces")
		}
		rest = append(rest, p.initializer())
	}
	return p.make(newArrayNode, keyword.start, keyword, append([]*node{typ}, rest...)...)
}

func (p *parser) initializer() *node {
	defer p.descend()()
	first := p.peek()
	if !p.take("{") {
		return p.expression()
	}
	return p.make(initializerNode, first.start, first, p.list("}", p.initializer)...)
}

func (p *parser) suffixes(n *node) *node {
	for {
		switch t := p.peek(); {
		case p.take("."):
			if p.take("<") { // inference finds the same, or near enough
				p.list(">", p.typeArgument)
			}
			if name := p.word("a name"); p.take("(") {
				n = p.make(callNode, n.start, name, append([]*node{n}, p.list(")", p.expression)...)...)
			} else {
				n = p.make(selectNode, n.start, name, n)
			}
		case p.take("["):
			index := p.expression()
			p.expect("]")
			n = p.make(indexNode, n.start, t, n, index)
		case p.take("::"):
			n = p.make(referenceNode, n.start, p.word("a method's name"), n)
		case p.take("++") || p.take("--"):
			n = p.make(postfixNode, n.start, t, n)
		default:
			return n
		}
	}
}
