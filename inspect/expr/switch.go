package expr

import (
	"slices"

	bc "jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/rt"
)

// A switch tries its cases in order, so one compiles like a chain of ifs, whatever its labels are.

func (p *parser) switchExpression(keyword token) *node {
	kids := []*node{p.parenthesized()}
	for p.expect("{"); !p.take("}"); {
		kids = append(kids, p.switchCase())
	}
	return p.make(switchNode, keyword.start, keyword, kids...)
}

func (p *parser) switchCase() *node {
	first := p.peek()
	if !p.sees("default") {
		p.expect("case")
	}
	var guard *node
	var labels, statements []*node
	for more := true; more; more = p.take(",") {
		label := p.attempt(p.pattern)
		if label == nil {
			label = p.binary(1)
		}
		labels = append(labels, label)
	}
	if p.take("when") {
		guard = p.binary(1)
	}
	arrow := p.peek()
	if !p.take(":") {
		p.expect("->")
	}
	switch {
	case arrow.text == ":":
		for !p.sees("case", "default", "}") {
			statements = append(statements, p.statement())
		}
	case p.sees("{", "throw"):
		statements = append(statements, p.statement())
	default:
		statements = append(statements, p.make(leaveNode, arrow.end, token{text: "yield"}, p.expression()))
		p.expect(";")
	}
	return p.make(caseNode, first.start, arrow, append([]*node{guard, p.make(blockNode, arrow.end, arrow, statements...)}, labels...)...)
}

// pattern parses a declaration, or a record's type and its components' patterns.
func (p *parser) pattern() *node {
	defer p.descend()()
	if first := p.peek(); p.take("_") {
		return p.make(variableNode, first.start, first, nil)
	}
	if typ := p.attempt(func() *node { typ := p.typ(); p.expect("("); return typ }); typ != nil {
		return p.make(recordNode, typ.start, token{span: typ.span}, append([]*node{typ}, p.list(")", p.pattern)...)...)
	}
	return p.declaration()
}

// match tests a value against a pattern, and puts its variables in scope. Within a record's, one that takes any value takes null too.
func (c *checker) match(o *operand, n *node, nested bool) *operand {
	t := o.typ
	if n.kids[0] != nil {
		t = c.keepArguments(o.typ, c.typeNamed(n.kids[0]))
	}
	bound := c.declare(n.text, t)
	bind := func(a *assembler) {
		a.store(bound)
		a.op(bc.Iconst1)
	}
	if nested && n.kind == variableNode && t.isReference() == o.isReference() && isSubtype(o.typ, t) {
		return combine(c.primitive('Z'), bind, c.as(o, t))
	}
	c.needCastable(n, o, t)
	test := &operand{typ: c.primitive('Z'), emit: func(a *assembler) {
		o.emit(a)
		a.op(bc.Dup)
		a.withClass(bc.Instanceof, t.class)
		a.choose(bc.Ifeq, bind, ops(bc.Pop, bc.Iconst0))
	}}
	if n.kind != recordNode {
		return test
	}
	components := slices.DeleteFunc(slices.Clone(t.class.Fields), (*rt.Field).IsStatic)
	if !t.class.IsRecord() || len(components) != len(n.kids)-1 {
		fail(n.at, "%v is not a record with %d components", t, len(n.kids)-1)
	}
	for i, f := range components {
		component := c.settle(c.callOn(&node{span: n.span, at: n.at, text: f.Name}, variableOperand(bound), nil, nil), nil)
		test = both(test, c.match(component, n.kids[1+i], true))
	}
	return test
}

func (c *checker) needCastable(n *node, o *operand, t *typ) {
	if !o.isReference() || !t.isReference() || t.class == nil || !c.canCast(o.typ, t) {
		fail(n.at, "%s is never %s", article(o.typ), article(t))
	}
}

// instanceOf puts a pattern's variables in scope for the rest of the expression; they are null where the match failed.
func (c *checker) instanceOf(n *node) *operand {
	o := c.value(n.kids[0])
	if kind := n.kids[1].kind; kind == variableNode || kind == recordNode {
		return c.match(o, n.kids[1], false)
	}
	t := c.typeNamed(n.kids[1])
	c.needCastable(n, o, t)
	return &operand{typ: c.primitive('Z'), emit: combine(nil, func(a *assembler) { a.withClass(bc.Instanceof, t.class) }, o).emit}
}

// choice is a switch expression. Its type is known only once every result has been checked.
type choice struct {
	results []*operand
	// While it is emitted:
	typ   *typ
	exits []func()
}

func (c *checker) yield(to *choice, o *operand) func(*assembler) {
	if o.letter() == 'V' {
		fail(o.where, "this has no value")
	}
	to.results = append(to.results, o)
	return func(a *assembler) {
		c.as(o, to.typ).emit(a)
		to.exits = append(to.exits, a.jump(bc.Goto))
	}
}

func isDefault(label *node) bool { return label.kind == nameNode && label.text == "default" }
func isNull(label *node) bool    { return label.kind == literalNode && label.letter == 0 }

// label tests the selector, which is not null, against one label of a case.
func (c *checker) label(selector *operand, n *node) *operand {
	switch {
	case n.kind == variableNode || n.kind == recordNode:
		return c.match(selector, n, false)
	case n.kind == nameNode && selector.class.Flags.Has(classfile.Enum):
		constant := findField(selector.class, n.text)
		if constant == nil {
			suggest(n, fieldNames(selector.class), "%v has no constant %s", selector.typ, n.text)
		}
		return c.binary(n.at, "==", selector, c.field(n, nil, constant))
	}
	value := c.value(n)
	if value.class == c.m.Known.String && c.canCast(value.typ, selector.typ) {
		return c.callOn(&node{span: n.span, at: n.at, text: "equals"}, value, nil, []*operand{selector})
	}
	return c.binary(n.span, "==", selector, value)
}

func (c *checker) switchExpression(n *node) *operand {
	value := c.value(n.kids[0])
	if value.class == nil || value.letter() == 'V' {
		fail(value.where, "this has no value to switch on")
	}
	selector, cases, s := &variable{typ: value.typ}, n.kids[1:], &choice{}
	tests, bodies := make([]*operand, len(cases)), make([]func(*assembler), len(cases))
	nullCase, defaultCase := -1, -1
	for i, arm := range cases {
		scope := len(c.variables)
		tests[i] = &operand{typ: c.primitive('Z'), emit: ops(bc.Iconst0)}
		for _, label := range arm.kids[2:] {
			switch {
			case isDefault(label):
				defaultCase = i
			case isNull(label) && value.isReference():
				nullCase = i
			default:
				tests[i] = either(tests[i], c.label(variableOperand(selector), label))
			}
		}
		if guard := arm.kids[0]; guard != nil {
			tests[i] = both(tests[i], c.condition(guard))
		}
		var leaves bool
		if bodies[i], leaves = c.statement(body{choice: s}, arm.kids[1]); !leaves && (arm.text == "->" || i == len(cases)-1) {
			fail(span{arm.end - 1, arm.end}, "a yield is missing here")
		}
		c.variables = c.variables[:scope:scope]
	}
	if s.results == nil {
		fail(n.at, "this switch has no result")
	}
	unmatched := c.construct(n.at, plain(c.load(c.m.Boot, "java/lang/IllegalStateException")),
		[]*operand{c.literal(&node{letter: 'L', chars: classfile.DecodeUTF("no case of the switch matches")})})
	emit := func(a *assembler) {
		entries := make([][]func(), len(cases))
		enter := func(i int, branch bc.Op) { entries[i] = append(entries[i], a.jump(branch)) }
		value.emit(a)
		if a.store(selector); nullCase >= 0 {
			a.load(selector)
			enter(nullCase, bc.Ifnull)
		} else if value.isReference() {
			a.load(selector)
			a.refuseNull()
		}
		for i, test := range tests {
			test.emit(a)
			enter(i, bc.Ifne)
		}
		if defaultCase >= 0 {
			enter(defaultCase, bc.Goto)
		} else {
			combine(nil, ops(bc.Athrow), c.settle(unmatched, nil)).emit(a)
		}
		for i, body := range bodies {
			land(entries[i])
			body(a)
		}
		land(s.exits)
	}
	own := c.unite(s.results...)
	return &operand{typ: own, complete: func(t *typ) *operand {
		if t == nil || t.class == nil || slices.ContainsFunc(s.results, func(o *operand) bool { return !c.isCompatible(o.typ, t) }) {
			t = own
		}
		return &operand{typ: t, emit: func(a *assembler) {
			s.typ, s.exits = t, nil
			emit(a)
		}}
	}}
}

func land(jumps []func()) {
	for _, land := range jumps {
		land()
	}
}
