package expr

import (
	"slices"
	"strings"

	bc "jdbg/vm/bytecode"
	"jdbg/vm/classfile"
)

func (c *checker) literal(n *node) *operand {
	switch n.letter {
	case 0:
		return &operand{typ: &typ{}, emit: ops(bc.AconstNull)}
	case 'L':
		return &operand{typ: plain(c.m.Known.String), constant: true, emit: func(a *assembler) { a.string(classfile.EncodeUTF(n.chars)) }}
	}
	return &operand{typ: c.primitive(n.letter), constant: true, emit: func(a *assembler) { a.number(n.letter, n.bits) }}
}

// combine is an operator's result: it evaluates operands in order, and then runs finish.
func combine(t *typ, finish func(*assembler), operands ...*operand) *operand {
	constant := !slices.ContainsFunc(operands, func(o *operand) bool { return !o.constant })
	return &operand{typ: t, constant: constant, emit: func(a *assembler) {
		for _, o := range operands {
			o.emit(a)
		}
		finish(a)
	}}
}

func (c *checker) condition(n *node) *operand { return c.assigned(c.unsettled(n), c.primitive('Z')) }

func (c *checker) prefix(n *node) *operand {
	switch n.text {
	case "++", "--":
		return c.increment(n)
	case "!":
		return combine(c.primitive('Z'), ops(bc.Iconst1, bc.Ixor), c.condition(n.kids[0]))
	}
	o := c.value(n.kids[0])
	if !isNumeric(o.unboxed()) || n.text == "~" && !isIntegral(o.unboxed()) {
		fail(n.at, "%s cannot be applied to %s", n.text, article(o.typ))
	}
	t := c.primitive(promoted(o.unboxed()))
	return combine(t, func(a *assembler) {
		switch n.text {
		case "-":
			a.op(typed(bc.Ineg, t))
		case "~":
			a.number(t.letter(), 1<<64-1)
			a.op(typed(bc.Ixor, t))
		}
	}, c.as(o, t))
}

func (c *checker) logical(n *node) *operand {
	x, y := c.condition(n.kids[0]), c.condition(n.kids[1])
	if n.text == "&&" {
		return both(x, y)
	}
	return either(x, y)
}

func both(x, y *operand) *operand   { return shortCircuit(x, y, bc.Ifeq, bc.Iconst0) }
func either(x, y *operand) *operand { return shortCircuit(x, y, bc.Ifne, bc.Iconst1) }

func shortCircuit(x, y *operand, decided, result bc.Op) *operand {
	o := combine(x.typ, func(a *assembler) { a.choose(decided, y.emit, ops(result)) }, x)
	o.constant = o.constant && y.constant
	return o
}

func (c *checker) binary(at span, op string, x, y *operand) *operand {
	p, q := x.unboxed(), y.unboxed()
	numeric, integral, boolean := isNumeric(p) && isNumeric(q), isIntegral(p) && isIntegral(q), p == 'Z' && q == 'Z'
	t := c.primitive(promoted(p, q))
	if boolean {
		t = c.primitive('Z')
	}
	arithmetic := slices.Index([]string{"+", "-", "*", "/", "%"}, op)
	shift := slices.Index([]string{"<<", ">>", ">>>"}, op)
	bitwise := slices.Index([]string{"&", "|", "^"}, op)
	relation := slices.Index([]string{"==", "!=", "<", ">=", ">", "<="}, op)
	equality := relation == 0 || relation == 1
	switch {
	case p == 'V' || q == 'V':
	case op == "+" && (x.class == c.m.Known.String || y.class == c.m.Known.String):
		return c.concatenation(x, y)
	case arithmetic >= 0 && numeric:
		return combine(t, ops(typed(bc.Iadd+bc.Op(4*arithmetic), t)), c.as(x, t), c.as(y, t))
	case shift >= 0 && integral:
		t = c.primitive(promoted(p))
		return combine(t, ops(typed(bc.Ishl+bc.Op(2*shift), t)), c.as(x, t), c.as(y, c.primitive('I')))
	case bitwise >= 0 && (integral || boolean):
		return combine(t, ops(typed(bc.Iand+bc.Op(2*bitwise), t)), c.as(x, t), c.as(y, t))
	case equality && x.isReference() && y.isReference():
		if c.canCast(x.typ, y.typ) || c.canCast(y.typ, x.typ) {
			return combine(c.primitive('Z'), func(a *assembler) { a.truth(bc.IfAcmpeq + bc.Op(relation)) }, x, y)
		}
	case relation >= 0 && numeric || equality && boolean:
		return combine(c.primitive('Z'), func(a *assembler) { a.compare(t, relation, op[0] == '<') }, c.as(x, t), c.as(y, t))
	}
	fail(at, "%s cannot be applied to %s and %s", op, article(x.typ), article(y.typ))
	return nil
}

// compare pushes whether two numbers are in a relation, numbered as the branches are. A NaN must make it false.
func (a *assembler) compare(t *typ, relation int, nanIsGreater bool) {
	op, ok := map[byte]bc.Op{'J': bc.Lcmp, 'F': bc.Fcmpl, 'D': bc.Dcmpl}[t.letter()]
	if !ok {
		a.truth(bc.IfIcmpeq + bc.Op(relation))
		return
	}
	if nanIsGreater && op != bc.Lcmp {
		op++
	}
	a.op(op)
	a.truth(bc.Ifeq + bc.Op(relation))
}

// concatenation leaves nothing below x on the stack, so that it also serves +=.
func (c *checker) concatenation(x, y *operand) *operand {
	const class = "java/lang/String"
	text := func(o *operand) *operand {
		parameter := strings.NewReplacer("B", "I", "S", "I", "L", "Ljava/lang/Object;").Replace(string(o.letter()))
		return combine(o.typ, func(a *assembler) {
			a.invokeKnown(class, "valueOf", "("+parameter+")L"+class+";")
			if o.isReference() && o.class != c.m.Known.String { // toString may have returned null
				a.invokeKnown(class, "valueOf", "("+parameter+")L"+class+";")
			}
		}, o)
	}
	return combine(plain(c.m.Known.String), func(a *assembler) {
		a.invokeKnown(class, "concat", "(L"+class+";)L"+class+";")
		if x.constant && y.constant {
			a.invokeKnown(class, "intern", "()L"+class+";")
		}
	}, text(x), text(y))
}

func (c *checker) conditional(n *node) *operand {
	test, x, y := c.condition(n.kids[0]), c.value(n.kids[1]), c.value(n.kids[2])
	if x.letter() == 'V' || y.letter() == 'V' {
		fail(n.at, "both sides of : need a value")
	}
	t := c.unite(x, y)
	x, y = c.as(x, t), c.as(y, t)
	o := combine(t, func(a *assembler) { a.choose(bc.Ifeq, x.emit, y.emit) }, test)
	o.constant = o.constant && x.constant && y.constant
	return o
}

// unite returns the type of an expression that has one of several results. An int constant takes a narrower type that it fits.
func (c *checker) unite(results ...*operand) *typ {
	isFlexible := func(o *operand) bool { return o.constant && o.letter() == 'I' }
	t := results[max(0, slices.IndexFunc(results, func(o *operand) bool { return !isFlexible(o) }))].typ
	hasObject := slices.ContainsFunc(results, func(o *operand) bool { return o.unboxed() == 'L' })
	for _, o := range results {
		switch p, q := t.unboxed(), o.unboxed(); {
		case hasObject:
			t = c.commonSupertype(c.boxed(t), c.boxed(o.typ))
		case t.class == o.class:
		case p == q, isFlexible(o) && c.fits(o, p):
			t = c.primitive(p)
		case p == 'B' && q == 'S' || p == 'S' && q == 'B':
			t = c.primitive('S')
		case isNumeric(p) && isNumeric(q):
			t = c.primitive(promoted(p, q))
		default:
			t = c.commonSupertype(c.boxed(t), c.boxed(o.typ))
		}
	}
	return t
}

func (c *checker) target(n *node) *operand {
	o := c.value(n)
	switch {
	case o.place == nil:
		fail(n.span, "this is not a variable, a field or an element, so it cannot be assigned")
	case o.place.variable != nil && slices.Index(c.variables, o.place.variable) < c.lambdaStart:
		fail(n.span, "a lambda cannot assign a variable from outside it")
	case o.place.field != nil && o.place.field.Flags.Has(classfile.Final):
		c.finals = append(c.finals, o.place.field)
	}
	c.assigns = true
	return o
}

func (c *checker) assignment(n *node) *operand {
	target := c.target(n.kids[0])
	if n.text != "=" {
		return c.update(n, target, strings.TrimSuffix(n.text, "="), c.value(n.kids[1]))
	}
	value, p := c.assigned(c.unsettled(n.kids[1]), target.typ), target.place
	return &operand{typ: target.typ, emit: func(a *assembler) {
		p.locate(a)
		value.emit(a)
		a.duplicate(target.typ, len(p.parts))
		p.store(a)
	}}
}

func (c *checker) increment(n *node) *operand {
	target := c.target(n.kids[0])
	if !isNumeric(target.unboxed()) {
		fail(n.at, "%s cannot be applied to %s", n.text, article(target.typ))
	}
	return c.update(n, target, n.text[:1], &operand{typ: c.primitive('I'), emit: ops(bc.Iconst1)})
}

// update applies an operator to a variable. Only ++ and -- narrow their result to fit a box.
func (c *checker) update(n *node, target *operand, op string, y *operand) *operand {
	at, yieldsOld := n.at, n.kind == postfixNode
	result, p := c.binary(at, op, &operand{typ: target.typ, emit: ops()}, y), target.place
	if held := target.unboxed(); isNumeric(held) && isNumeric(result.letter()) && (!target.isReference() || n.kind != assignNode) {
		result = c.as(result, c.primitive(held))
	}
	if !c.isCompatible(result.typ, target.typ) {
		fail(at, "the result is %s, which cannot be stored in %s", article(result.typ), article(target.typ))
	}
	return &operand{typ: target.typ, emit: func(a *assembler) {
		p.locate(a)
		a.op([]bc.Op{bc.Nop, bc.Dup, bc.Dup2}[len(p.parts)])
		if p.load(a); yieldsOld {
			a.duplicate(target.typ, len(p.parts))
		}
		if c.as(result, target.typ).emit(a); !yieldsOld {
			a.duplicate(target.typ, len(p.parts))
		}
		p.store(a)
	}}
}

func (c *checker) index(n *node) *operand {
	array := c.value(n.kids[0])
	if !array.isArray() {
		if array = c.refined(array); !array.isArray() {
			fail(n.at, "this is %s, not an array", article(array.typ))
		}
	}
	t := array.component()
	return (&place{
		parts: []*operand{array, c.assigned(c.value(n.kids[1]), c.primitive('I'))},
		load:  ops(element(bc.Iaload, t)), store: ops(element(bc.Iastore, t)),
	}).operand(t)
}

func (c *checker) newArray(n *node) *operand {
	t := c.typeNamed(n.kids[0])
	if n.kids[1].kind == initializerNode {
		return c.initializer(n.kids[1], t)
	}
	var lengths []*operand
	for _, length := range n.kids[1:] {
		lengths = append(lengths, c.assigned(c.value(length), c.primitive('I')))
	}
	o := combine(t, func(a *assembler) { a.allocateArray(t, len(lengths)) }, lengths...)
	o.constant = false
	return o
}

func (a *assembler) allocateArray(t *typ, dimensions int) {
	switch component := t.component(); {
	case dimensions > 1:
		a.withClass(bc.Multianewarray, t.class)
		a.code = append(a.code, byte(dimensions))
	case component.isReference():
		a.withClass(bc.Anewarray, component.class)
	default:
		const byArrayType = "    ZCFDBSIJ"
		a.op(bc.Newarray, bc.Op(strings.IndexByte(byArrayType, component.letter())))
	}
}

func (c *checker) initializer(n *node, t *typ) *operand {
	if n.kind != initializerNode {
		return c.assigned(c.unsettled(n), t)
	}
	if !t.isArray() {
		fail(n.at, "%s is needed here, not an array", article(t))
	}
	var elements []*operand
	for _, kid := range n.kids {
		elements = append(elements, c.initializer(kid, t.component()))
	}
	return arrayHolding(t, elements)
}

func arrayHolding(t *typ, elements []*operand) *operand {
	return &operand{typ: t, emit: func(a *assembler) {
		a.int(len(elements))
		a.allocateArray(t, 1)
		for i, e := range elements {
			a.op(bc.Dup)
			a.int(i)
			e.emit(a)
			a.op(element(bc.Iastore, t.component()))
		}
	}}
}
