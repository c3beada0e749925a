package expr

import (
	"iter"
	"slices"
	"strings"

	"jdbg/inspect"
	bc "jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/rt"
)

// methodsOf lists the methods with a name, or with any if it is empty, that a class has and has not overridden.
func methodsOf(class *rt.Class, name string) (methods []*rt.Method) {
	for _, super := range supertypes(class) {
		for _, method := range super.Methods {
			if method.Name != name && (name != "" || method.Name[0] == '<') || method.Flags.Has(classfile.Bridge) ||
				super != class && (name == "<init>" || super.IsInterface() && !method.IsVirtual()) {
				continue
			}
			i := slices.IndexFunc(methods, func(known *rt.Method) bool {
				return known.Name == method.Name && parameterPart(known) == parameterPart(method)
			})
			if i < 0 {
				methods = append(methods, method)
			} else if methods[i].Class.IsInterface() && super.IsInterface() && super.IsSubtypeOf(methods[i].Class) {
				methods[i] = method
			}
		}
	}
	return methods
}

func parameterPart(method *rt.Method) string {
	return strings.TrimSuffix(method.Descriptor, classfile.Result(method.Descriptor))
}

func methodNames(class *rt.Class) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, method := range methodsOf(class, "") {
			if !method.Flags.Has(classfile.Synthetic) && !yield(method.Name) {
				return
			}
		}
	}
}

// overload is a method as a member of a type.
type overload struct {
	*rt.Method
	generic    inspect.Declaration // with one type for each of erased
	outer      bindings
	erased     []*typ
	parameters []*typ // with the class's type arguments
	isLambda   bool   // it is the method that a lambda implements
	spread     bool   // the last arguments go into an array
}

// overloadOf returns nil if a parameter's class cannot be loaded.
func (c *checker) overloadOf(method *rt.Method, owner *typ) *overload {
	o := &overload{Method: method, outer: c.asSuper(owner, method.Class).bindings()}
	erased, _ := inspect.ParseDeclaration(method.Descriptor)
	o.generic = erased
	if generic, ok := inspect.ParseDeclaration(method.Attributes.Signature()); ok && generic.Result != nil && len(generic.Types) <= len(erased.Types) {
		// A constructor's signature leaves out the parameters that the compiler adds in front.
		generic.Types = slices.Concat(erased.Types[:len(erased.Types)-len(generic.Types)], generic.Types)
		o.generic = generic
	}
	for _, name := range o.generic.TypeParameters {
		delete(o.outer, name)
	}
	for i, s := range erased.Types {
		t := c.substitute(s, method.Class.Loader, nil)
		if t == nil {
			return nil
		}
		o.erased = append(o.erased, t)
		o.parameters = append(o.parameters, c.parameterType(o, i, o.outer))
	}
	return o
}

func (c *checker) parameterType(o *overload, i int, b bindings) *typ {
	if t := c.substitute(o.generic.Types[i], o.Class.Loader, b); t != nil && (!t.guessed || o.isLambda) && t.class.IsSubtypeOf(o.erased[i].class) {
		return &typ{class: t.class, args: t.args}
	}
	return o.erased[i]
}

// at returns the type that an argument must have, given those of the parameters.
func (o *overload) at(types []*typ, arg int) *typ {
	if last := len(types) - 1; o.spread && arg >= last {
		return types[last].component()
	}
	return types[arg]
}

func (o *overload) signatureAt(arg int) *inspect.Signature {
	if last := len(o.erased) - 1; o.spread && arg >= last {
		if s := o.generic.Types[last]; s.Kind == '[' {
			return s.Args[0]
		}
		return nil
	}
	return o.generic.Types[arg]
}

// The phases of overload resolution (JLS 15.12.2).
const (
	bySubtyping = iota
	byBoxing
	bySpreading
)

func (c *checker) applies(o *overload, args []*operand, phase int) bool {
	last := len(o.erased) - 1
	spreads := o.Flags.Has(classfile.Varargs) && last >= 0 && o.erased[last].isArray() && len(args) >= last
	if o.spread = phase == bySpreading; o.spread && !spreads || !o.spread && len(args) != len(o.erased) {
		return false
	}
	for i, arg := range args {
		switch want := o.at(o.parameters, i); {
		case arg.typ == nil:
			if method := functionalMethod(want.class); method == nil || !arg.accepts(parameterCount(method)) {
				return false
			}
		case phase == bySubtyping && !isSubtype(arg.typ, want), !c.isCompatible(arg.typ, want):
			return false
		}
	}
	return true
}

func parameterCount(method *rt.Method) int {
	return len(slices.Collect(classfile.Params(method.Descriptor)))
}

// applicable returns the most specific of the methods that take some arguments.
// Members that Java would hide count only if no other will do.
func (c *checker) applicable(methods []*rt.Method, owner *typ, args []*operand) []*overload {
	var visible, all []*overload
	for _, method := range methods {
		if parameterCount(method) != len(args) && !method.Flags.Has(classfile.Varargs) {
			continue
		}
		if o := c.overloadOf(method, owner); o != nil {
			if all = append(all, o); method.Flags.Has(classfile.Public) || c.class != nil && c.class.SamePackage(method.Class) {
				visible = append(visible, o)
			}
		}
	}
	for _, candidates := range [][]*overload{visible, all} {
		for phase := bySubtyping; phase <= bySpreading; phase++ {
			if found := slices.DeleteFunc(slices.Clone(candidates), func(o *overload) bool { return !c.applies(o, args, phase) }); len(found) > 0 {
				return mostSpecific(found, len(args))
			}
		}
	}
	return nil
}

func mostSpecific(found []*overload, args int) []*overload {
	atLeast := func(a, b *overload) bool {
		for i := range max(args, len(a.erased), len(b.erased)) {
			if !isSubtype(a.at(a.erased, i), b.at(b.erased, i)) {
				return false
			}
		}
		return true
	}
	return slices.DeleteFunc(slices.Clone(found), func(o *overload) bool {
		return slices.ContainsFunc(found, func(other *overload) bool { return other != o && atLeast(other, o) && !atLeast(o, other) })
	})
}

// resolve picks one method for a call.
func (c *checker) resolve(at span, methods []*rt.Method, owner *typ, args []*operand) *overload {
	found := c.applicable(methods, owner, args)
	if lambda := slices.IndexFunc(args, func(arg *operand) bool { return arg.typ == nil }); lambda >= 0 && len(found) > 1 {
		// The lambda's body decides, and an interface that uses its value is better than one that does not.
		drops := func(o *overload) bool { return functionalMethod(o.at(o.erased, lambda).class).ResultType() == 'V' }
		for _, dropping := range []bool{false, true} {
			for _, o := range found {
				if drops(o) == dropping && try(func() { c.bind(o, args, nil) }) == nil {
					return o
				}
			}
		}
		return found[0]
	}
	if len(found) == 1 {
		return found[0]
	}
	var given, choices []string
	for _, arg := range args {
		given = append(given, strings.Replace(arg.String(), "?", "a lambda", 1))
	}
	problem := "none of these takes"
	if len(found) > 1 {
		problem, methods = "more than one of these takes", nil
		for _, o := range found {
			methods = append(methods, o.Method)
		}
	}
	for _, method := range methods {
		var parameters []string
		for parameter := range classfile.Params(method.Descriptor) {
			parameters = append(parameters, inspect.ShortName(classfile.JavaType(parameter)))
		}
		choices = append(choices, strings.Replace(method.Name, "<init>", "new "+owner.String(), 1)+"("+strings.Join(parameters, ", ")+")")
	}
	if len(choices) == 1 {
		fail(at, "%s cannot take (%s)", choices[0], strings.Join(given, ", "))
	}
	fail(at, "%s (%s): %s", problem, strings.Join(given, ", "), strings.Join(choices, ", "))
	return nil
}

// infer learns the type arguments from the arguments that have a type, and from the type that is expected.
func (c *checker) infer(o *overload, args []*operand, expect *typ) *inference {
	in := c.newInference(o.generic.TypeParameters, o.Class.Loader, o.outer)
	for i, arg := range args {
		if arg.complete == nil {
			in.learn(o.signatureAt(i), arg.typ, flowsIn)
		}
	}
	if o.generic.Result.Kind != 'T' { // a result that does not fit is an error, not a cast
		in.learn(o.generic.Result, expect, expected)
	}
	return in
}

// bind completes and converts the arguments of a call, and returns its type arguments.
func (c *checker) bind(o *overload, args []*operand, expect *typ) ([]*operand, bindings) {
	in := c.infer(o, args, expect)
	current := func() (types []*typ) {
		for i := range o.erased {
			types = append(types, c.parameterType(o, i, in.bindings()))
		}
		return types
	}
	var bound []*operand
	for i, arg := range args {
		if arg.complete != nil {
			arg = c.settle(arg, o.at(current(), i))
			in.learn(o.signatureAt(i), arg.typ, flowsIn)
		}
		bound = append(bound, c.assigned(arg, o.at(o.erased, i)))
	}
	if last := len(o.erased) - 1; o.spread {
		bound = append(bound[:last:last], arrayHolding(current()[last], bound[last:]))
	}
	return bound, in.bindings()
}

// invocation makes the operand of a call. Before and after write the code round that of the arguments.
func (c *checker) invocation(o *overload, args []*operand, descriptor string, before, after func(*assembler)) *operand {
	result := func(b bindings) *typ { return c.declared(descriptor, o.generic.Result, o.Class.Loader, b) }
	complete := func(expect *typ) *operand {
		bound, b := c.bind(o, args, expect)
		t, erased := result(b), c.declared(descriptor, nil, o.Class.Loader, nil)
		return &operand{typ: t, emit: func(a *assembler) {
			before(a)
			for _, arg := range bound {
				arg.emit(a)
			}
			after(a)
			a.convert(erased, t)
		}}
	}
	if len(o.generic.TypeParameters) == 0 || o.generic.Result.Kind != 'L' {
		return complete(nil)
	}
	return &operand{typ: result(c.infer(o, args, nil).bindings()), complete: complete}
}

func (c *checker) arguments(nodes []*node) (args []*operand) {
	for _, n := range nodes {
		args = append(args, c.unsettled(n))
	}
	return args
}

func (c *checker) call(n *node) *operand {
	if n.kids[0] != nil {
		receiver, t := c.qualifier(n.kids[0])
		return c.callOn(n, receiver, t, c.arguments(n.kids[1:]))
	}
	var names []string
	for class, instance := range c.enclosing {
		if len(methodsOf(class, n.text)) > 0 {
			return c.callOn(n, instance, plain(class), c.arguments(n.kids[1:]))
		}
		names = slices.AppendSeq(names, methodNames(class))
	}
	suggest(n, slices.Values(names), "there is no method %s here", n.text)
	return nil
}

// callOn calls the method that n names on a receiver or, if that is nil, on a type.
func (c *checker) callOn(n *node, receiver *operand, owner *typ, args []*operand) *operand {
	if receiver != nil {
		if c.needObject(n, receiver); c.applicable(methodsOf(receiver.class, n.text), receiver.typ, args) == nil {
			receiver = c.refined(receiver)
		}
		owner = receiver.typ
	}
	methods := methodsOf(owner.class, n.text)
	if methods == nil {
		suggest(n, methodNames(owner.class), "%v has no method %s", owner, n.text)
	}
	o := c.resolve(n.at, methods, owner, args)
	switch {
	case o.IsPolymorphic():
		fail(n.at, "%s cannot be evaluated, because it has no fixed signature", n.text)
	case receiver == nil && !o.IsStatic():
		fail(n.at, "%s is called on %s, and there is none here", n.text, article(owner))
	}
	call := c.invocation(o, args, classfile.Result(o.Descriptor), func(a *assembler) {
		if !o.IsStatic() {
			receiver.emit(a)
		}
	}, func(a *assembler) { a.invoke(o.Method, receiver != nil && receiver.special) })
	if owner.isArray() && n.text == "clone" {
		return c.as(call, owner)
	}
	return call
}

// construct calls a constructor. A generic class without arguments gets them as with <>.
func (c *checker) construct(at span, t *typ, args []*operand) *operand {
	if t.class.Flags.Has(classfile.Abstract | classfile.Enum) {
		fail(at, "%s cannot be made with new", article(t))
	}
	constructors := methodsOf(t.class, "<init>")
	if link := outerLink(t.class); link != nil && c.applicable(constructors, t, args) == nil {
		for class, instance := range c.enclosing {
			if outer := c.erased(link.Descriptor, t.class.Loader); instance != nil && outer != nil && class.IsSubtypeOf(outer.class) {
				args = append([]*operand{instance}, args...)
				break
			}
		}
	}
	o := c.resolve(at, constructors, t, args)
	o.generic.Result = &inspect.Signature{Kind: 'L', Name: t.class.Name}
	for _, name := range declarationOf(t.class).TypeParameters {
		if o.generic.Result.Args = append(o.generic.Result.Args, &inspect.Signature{Kind: 'T', Name: name}); t.args == nil {
			o.generic.TypeParameters = append(o.generic.TypeParameters, name)
		}
	}
	return c.invocation(o, args, t.descriptor(), func(a *assembler) {
		a.withClass(bc.New, t.class)
		a.op(bc.Dup)
	}, func(a *assembler) { a.invoke(o.Method, true) })
}
