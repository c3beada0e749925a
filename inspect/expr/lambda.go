package expr

import (
	"slices"

	bc "jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/rt"
)

// A lambda is a class of its own, made here. That takes microseconds, where
// the library's metafactory would load a hundred classes into the program.

// abstractMethods lists what a lambda of an interface must implement, under each erasure that it has.
func abstractMethods(class *rt.Class) []*rt.Method {
	if class == nil || !class.IsInterface() {
		return nil
	}
	return slices.DeleteFunc(methodsOf(class, ""), func(method *rt.Method) bool {
		selected := class.LookupMethod(method.Name, method.Descriptor)
		return !method.Flags.Has(classfile.Abstract) || !selected.Flags.Has(classfile.Abstract) || class.Super.DeclaredMethod(method.Name, method.Descriptor) != nil
	})
}

// functionalMethod returns the method of a functional interface, or nil.
func functionalMethod(class *rt.Class) *rt.Method {
	methods := abstractMethods(class)
	if len(methods) == 0 || slices.ContainsFunc(methods, func(other *rt.Method) bool {
		return other.Name != methods[0].Name || parameterCount(other) != parameterCount(methods[0])
	}) {
		return nil
	}
	return methods[0]
}

// function is a lambda while its body is checked.
type function struct {
	*overload             // the interface's method
	target     *typ       //
	parameters []*typ     // as far as the target knows them
	result     *typ       // the same
	erased     *typ       // of the result
	inferred   *inference // of the interface's type arguments
}

func (c *checker) newFunction(n *node, target *typ, accepts func(int) bool) *function {
	if target == nil || functionalMethod(target.class) == nil {
		fail(n.span, "a lambda or method reference needs a functional interface: pass it to a method, or cast it")
	}
	f := &function{overload: c.overloadOf(functionalMethod(target.class), target), target: target}
	if f.overload == nil || !accepts(len(f.overload.parameters)) {
		fail(n.at, "this does not have the parameters of %s", article(target))
	}
	f.isLambda = true
	for i := range f.overload.parameters {
		f.parameters = append(f.parameters, c.parameterType(f.overload, i, f.outer))
	}
	f.result = c.declared(classfile.Result(f.Descriptor), f.generic.Result, f.Class.Loader, f.outer)
	f.erased = c.declared(classfile.Result(f.Descriptor), nil, f.Class.Loader, nil)
	f.inferred = c.newInference(declarationOf(f.Class).TypeParameters, f.Class.Loader, nil)
	return f
}

// returning checks the value of a lambda's body.
func (c *checker) returning(f *function, o *operand) func(*assembler) {
	if f.result.letter() == 'V' {
		return combine(f.result, ops(bc.Return), c.dropped(o)).emit
	}
	// What the target says of the result may be only a first guess, which the body widens.
	if o = c.settle(o, f.result); !c.isCompatible(o.typ, f.result) && try(func() { o = c.assigned(o, f.result) }) != nil {
		c.assigned(o, f.erased)
	}
	f.inferred.learn(f.generic.Result, o.typ, flowsIn)
	return combine(f.erased, func(a *assembler) { a.exit(f.erased) }, c.as(o, f.erased)).emit
}

func (c *checker) dropped(o *operand) *operand {
	o = c.settle(o, nil)
	return combine(c.primitive('V'), func(a *assembler) { a.discard(o.typ) }, o)
}

// closure checks a body with the function's parameters in scope, and returns the operand that makes the lambda.
func (c *checker) closure(f *function, names []string, check func(parameters []*variable) func(*assembler)) *operand {
	scope, lambdaStart := c.variables, c.lambdaStart
	defer func() { c.variables, c.lambdaStart = scope, lambdaStart }()
	c.variables, c.lambdaStart = slices.Clip(scope), len(scope)
	var parameters []*variable
	for i, t := range f.parameters {
		parameters = append(parameters, c.declare(names[i], t))
		f.inferred.learn(f.generic.Types[i], t, expected)
	}
	body := check(parameters)
	t := f.target
	if t.class == f.Class {
		t = plain(t.class)
		for _, name := range declarationOf(f.Class).TypeParameters {
			t.args = append(t.args, f.inferred.bindings()[name])
		}
	}
	return &operand{typ: t, emit: func(a *assembler) {
		inner := c.newAssembler()
		inner.isLambda, inner.locals = true, append([]*variable{{typ: t}}, parameters...)
		for _, v := range parameters {
			if v.isReference() {
				inner.load(v)
				inner.withClass(bc.Checkcast, v.class)
				inner.op(bc.Pop)
			}
		}
		body(inner)
		var descriptors []string
		for _, super := range supertypes(t.class) {
			for _, method := range super.Methods {
				if method.Name == f.Name && method.Flags.Has(classfile.Abstract) && method.ArgSlots() == f.ArgSlots() && !slices.Contains(descriptors, method.Descriptor) {
					descriptors = append(descriptors, method.Descriptor)
				}
			}
		}
		class := inner.define(t.class, f.Name, 1+len(parameters), descriptors...)
		a.withClass(bc.New, class)
		for i, v := range inner.fields {
			a.op(bc.Dup)
			a.load(v)
			a.withField(bc.Putfield, class.Fields[i])
		}
	}}
}

func (c *checker) lambda(n *node) *operand {
	block, declared := n.kids[0], n.kids[1:]
	accepts := func(parameters int) bool { return parameters == len(declared) }
	return &operand{accepts: accepts, complete: func(target *typ) *operand {
		f := c.newFunction(n, target, accepts)
		var names []string
		for i, parameter := range declared {
			if names = append(names, parameter.text); parameter.kids[0] != nil {
				t := c.typeNamed(parameter.kids[0])
				if t.class != f.parameters[i].class && (!t.isReference() || !isSubtype(t, f.overload.erased[i])) {
					fail(parameter.span, "this parameter is %s", article(f.parameters[i]))
				}
				f.parameters[i] = t
			}
		}
		return c.closure(f, names, func([]*variable) func(*assembler) {
			if block.kind != blockNode {
				return c.returning(f, c.unsettled(block))
			}
			emit, returns := c.statement(body{function: f}, block)
			if !returns && f.result.letter() != 'V' {
				fail(span{block.end - 1, block.end}, "a return is missing here")
			}
			return combine(f.result, ops(bc.Return), &operand{emit: emit}).emit
		})
	}}
}

// methodReference is checked as the lambda that passes its parameters on.
func (c *checker) methodReference(n *node) *operand {
	object, owner := c.qualifier(n.kids[0])
	name := n.text
	if object != nil {
		c.needObject(n, object)
		owner = object.typ
	} else if name == "new" {
		name = "<init>"
	}
	methods := methodsOf(owner.class, name)
	makesArray := name == "<init>" && owner.isArray()
	if methods == nil && !makesArray {
		suggest(n, methodNames(owner.class), "%v has no method %s", owner, n.text)
	}
	accepts := func(parameters int) bool {
		return makesArray && parameters == 1 || slices.ContainsFunc(methods, func(method *rt.Method) bool {
			count := parameterCount(method)
			if object == nil && !method.IsStatic() && name != "<init>" {
				count++
			}
			return count == parameters || method.Flags.Has(classfile.Varargs) && parameters >= count-1
		})
	}
	return &operand{accepts: accepts, complete: func(target *typ) *operand {
		f := c.newFunction(n, target, accepts)
		receiver := &variable{typ: owner, name: "receiver"}
		made := c.closure(f, make([]string, len(f.parameters)), func(parameters []*variable) func(*assembler) {
			var args []*operand
			for _, v := range parameters {
				args = append(args, &operand{typ: v.typ, where: n.span, emit: variableOperand(v).emit})
			}
			var result *operand
			switch {
			case makesArray:
				result = combine(owner, func(a *assembler) { a.allocateArray(owner, 1) }, c.assigned(args[0], c.primitive('I')))
			case name == "<init>":
				result = c.construct(n.at, owner, args)
			case object != nil:
				result = c.callOn(n, &operand{typ: owner, emit: variableOperand(receiver).emit, special: object.special}, nil, args)
			default:
				result = c.callThroughType(n, f, owner, args)
			}
			result.where = n.span
			return c.returning(f, result)
		})
		if object == nil {
			return made
		}
		return &operand{typ: made.typ, emit: func(a *assembler) {
			object.emit(a)
			a.op(bc.Dup)
			a.refuseNull()
			a.store(receiver)
			made.emit(a)
		}}
	}}
}

// callThroughType calls a static method, or else a method of the first argument.
func (c *checker) callThroughType(n *node, f *function, owner *typ, args []*operand) *operand {
	methods := methodsOf(owner.class, n.text)
	static := c.applicable(methods, owner, args)
	if len(args) == 0 || len(static) > 0 && static[0].IsStatic() || !slices.ContainsFunc(methods, func(m *rt.Method) bool { return !m.IsStatic() }) {
		return c.callOn(n, nil, owner, args)
	}
	receiver := c.as(args[0], c.boxed(args[0].typ))
	if !isSubtype(receiver.typ, owner) {
		if !c.canCast(receiver.typ, owner) {
			fail(n.span, "this is given %s, not %s", article(receiver.typ), article(owner))
		}
		receiver = c.as(receiver, owner)
		f.inferred.learn(f.generic.Types[0], owner, exactly)
	}
	return c.callOn(n, receiver, nil, args[1:])
}
