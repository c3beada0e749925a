package expr

import (
	bc "jdbg/vm/bytecode"
)

// Statements stand in the blocks of lambdas and of switch expressions.

func (p *parser) statement() *node {
	defer p.descend()()
	first := p.peek()
	var kids []*node
	switch {
	case p.take("{"):
		for !p.take("}") {
			kids = append(kids, p.statement())
		}
		return p.make(blockNode, first.start, first, kids...)
	case p.take("if"):
		if kids = append(kids, p.parenthesized(), p.statement()); p.take("else") {
			kids = append(kids, p.statement())
		}
		return p.make(ifNode, first.start, first, kids...)
	case p.take("return") || p.take("yield") || p.take("throw"):
		if first.text != "return" || !p.sees(";") {
			kids = append(kids, p.expression())
		}
		p.expect(";")
		return p.make(leaveNode, first.start, first, kids...)
	case p.sees("for", "while", "do", "try", "synchronized", "break"):
		fail(first.span, "a block here may hold only declarations, expressions, if, return, yield and throw")
	}
	n := p.attempt(p.declaration)
	if n == nil {
		n = p.expression()
	} else {
		p.expect("=")
		n.kids = append(n.kids, p.expression())
	}
	p.expect(";")
	return n
}

// body says where the statements that leave a block lead. One of the two is set.
type body struct {
	function *function
	choice   *choice
}

// statement checks a statement, and reports whether it always leaves.
func (c *checker) statement(in body, n *node) (emit func(*assembler), leaves bool) {
	switch n.kind {
	case blockNode:
		var steps []*operand
		scope := len(c.variables)
		for _, kid := range n.kids {
			step, stepLeaves := c.statement(in, kid)
			steps, leaves = append(steps, &operand{emit: step}), leaves || stepLeaves
		}
		c.variables = c.variables[:scope:scope]
		return combine(nil, ops(), steps...).emit, leaves
	case ifNode:
		test, otherwise := c.condition(n.kids[0]), ops()
		then, thenLeaves := c.statement(in, n.kids[1])
		if len(n.kids) > 2 {
			otherwise, leaves = c.statement(in, n.kids[2])
		}
		return combine(nil, func(a *assembler) { a.choose(bc.Ifeq, then, otherwise) }, test).emit, leaves && thenLeaves
	case leaveNode:
		return c.leave(in, n), true
	case variableNode:
		o := c.unsettled(n.kids[1])
		if n.kids[0] != nil {
			o = c.assigned(o, c.typeNamed(n.kids[0]))
		} else if o = c.settle(o, nil); o.class == nil || o.letter() == 'V' {
			fail(o.where, "var needs a value with a type")
		}
		v := c.declare(n.text, o.typ)
		return combine(nil, func(a *assembler) { a.store(v) }, o).emit, false
	}
	return c.dropped(c.unsettled(n)).emit, false
}

func (c *checker) leave(in body, n *node) func(*assembler) {
	switch f := in.function; {
	case n.text == "throw":
		return combine(nil, ops(bc.Athrow), c.assigned(c.unsettled(n.kids[0]), plain(c.m.Known.Throwable))).emit
	case (n.text == "return") != (f != nil):
		fail(n.at, "return leaves a lambda, and yield a switch")
	case f == nil:
		return c.yield(in.choice, c.value(n.kids[0]))
	case len(n.kids) > 0 == (f.result.letter() == 'V'):
		fail(n.span, "%v.%s returns %s", f.target, f.Name, article(f.result))
	case len(n.kids) > 0:
		return c.returning(f, c.unsettled(n.kids[0]))
	}
	return ops(bc.Return)
}
