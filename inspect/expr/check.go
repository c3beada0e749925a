package expr

import (
	"context"

	"jdbg/inspect"
	"jdbg/vm/rt"
)

// checker gives a syntax tree its meaning in a scope. Its methods stop at the first fault, by calling fail.
type checker struct {
	ctx    context.Context
	scope  Scope
	m      *rt.Machine
	class  *rt.Class // of the frame, or nil
	loader *rt.Loader

	outside     map[string]*variable
	variables   []*variable // that the expression declares, outermost first
	lambdaStart int         // how many of them lie outside the current lambda, or -1 outside any
	missing     map[classKey]bool

	// What the expression does, for Program.
	calls, assigns bool
	finals         []*rt.Field
}

func newChecker(ctx context.Context, scope Scope) *checker {
	c := &checker{
		ctx: ctx, scope: scope, m: scope.Thread.Machine, loader: scope.Loader, lambdaStart: -1,
		outside: map[string]*variable{}, missing: map[classKey]bool{},
	}
	if scope.Frame != nil {
		c.class = scope.Frame.Code.Method.Class
		c.loader = c.class.Loader
	}
	return c
}

// operand is a checked expression. Checking has no effect, so it can be tried and thrown away; emit writes the code.
type operand struct {
	*typ
	where    span
	emit     func(*assembler)
	constant bool   // in Java's sense
	place    *place // if it can be assigned
	special  bool   // super, whose methods are called without dispatch

	// An operand that depends on the type expected of it has complete in place
	// of emit. A generic call knows its erasure already; a lambda has no type,
	// and accepts says which numbers of parameters it can take.
	complete func(expected *typ) *operand
	accepts  func(parameters int) bool
}

// place is something that can be assigned.
type place struct {
	parts       []*operand // none, an object, or an array and an index
	load, store func(*assembler)
	variable    *variable
	field       *rt.Field
}

func (p *place) locate(a *assembler) {
	for _, part := range p.parts {
		part.emit(a)
	}
}

func (p *place) operand(t *typ) *operand {
	return &operand{typ: t, place: p, emit: func(a *assembler) {
		p.locate(a)
		p.load(a)
	}}
}

// settle completes an operand, given the type that is expected of it, or nil.
func (c *checker) settle(o *operand, expected *typ) *operand {
	if o.complete == nil {
		return o
	}
	settled := o.complete(expected)
	settled.where = o.where
	return settled
}

func (c *checker) value(n *node) *operand { return c.settle(c.unsettled(n), nil) }

func (c *checker) unsettled(n *node) *operand {
	if err := context.Cause(c.ctx); err != nil {
		fail(span{}, "%v", err)
	}
	o := *c.dispatch(n)
	o.where = n.span
	return &o
}

func (c *checker) dispatch(n *node) *operand {
	switch n.kind {
	case literalNode:
		return c.literal(n)
	case nameNode, selectNode:
		o, t := c.qualifier(n)
		if t != nil {
			fail(n.span, "%v is a type: name one of its fields, or write %v.class", t, t)
		}
		return o
	case indexNode:
		return c.index(n)
	case callNode:
		return c.call(n)
	case newNode:
		return c.construct(n.at, c.typeNamed(n.kids[0]), c.arguments(n.kids[1:]))
	case newArrayNode:
		return c.newArray(n)
	case prefixNode:
		return c.prefix(n)
	case postfixNode:
		return c.increment(n)
	case binaryNode:
		if n.text == "&&" || n.text == "||" {
			return c.logical(n)
		}
		return c.binary(n.at, n.text, c.value(n.kids[0]), c.value(n.kids[1]))
	case assignNode:
		return c.assignment(n)
	case conditionalNode:
		return c.conditional(n)
	case castNode:
		return c.cast(n)
	case instanceofNode:
		return c.instanceOf(n)
	case switchNode:
		return c.switchExpression(n)
	case lambdaNode:
		return c.lambda(n)
	case referenceNode:
		return c.methodReference(n)
	}
	fail(n.span, "a value is needed here")
	return nil
}

func (c *checker) declare(name string, t *typ) *variable {
	v := &variable{typ: t, name: name}
	c.variables = append(c.variables, v)
	return v
}

// peek evaluates an operand in the sandbox, if it can be.
func (c *checker) peek(o *operand) (value inspect.Value, ok bool) {
	calls := c.calls
	defer func() { c.calls = calls }()
	var p *Program
	if try(func() { p = c.program(o) }) != nil {
		return value, false
	}
	defer p.Discard(c.m)
	scope := c.scope
	scope.Sandboxed = true
	value, err := p.Run(c.ctx, scope)
	return value, err == nil
}

// refined casts an operand to the class of the object that it now refers to, so that a member of that class needs no cast.
func (c *checker) refined(o *operand) *operand {
	if value, ok := c.peek(o); ok && value.Object() != 0 {
		return c.as(o, c.withElements(c.keepArguments(o.typ, plain(c.m.ClassOf(value.Object()))), value))
	}
	return o
}
