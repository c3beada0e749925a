package expr

import (
	"maps"
	"slices"
	"strings"

	"jdbg/inspect"
	"jdbg/vm/classfile"
	"jdbg/vm/rt"
)

// typ is a static type. Only its erasure decides what is allowed; the arguments
// say what generic methods return. Where one is not known, it is nil.
type typ struct {
	class *rt.Class // nil for the type of null
	args  []*typ    // of a generic class, or an array's component
	// atLeast marks the bound of ? super, which describes what goes in and not what comes out.
	atLeast bool
	// guessed marks an argument that was read off a collection's elements. Only a lambda relies on one: elsewhere, there is an object to look at.
	guessed bool
}

func plain(class *rt.Class) *typ { return &typ{class: class} }

func (c *checker) primitive(letter byte) *typ { return plain(c.m.Primitive(letter)) }

// letter is a primitive type's descriptor, or else L.
func (t *typ) letter() byte {
	if t.class == nil || !t.class.IsPrimitive() {
		return 'L'
	}
	return t.class.Type
}

func (t *typ) isReference() bool { return t.letter() == 'L' }
func (t *typ) isArray() bool     { return t.class != nil && t.class.IsArray() }
func (t *typ) slots() int        { return classfile.Slots(string(t.letter())) }

func (t *typ) descriptor() string {
	if t.class == nil {
		return "Ljava/lang/Object;"
	}
	return t.class.Descriptor()
}

func (t *typ) component() *typ {
	if len(t.args) == 1 && t.args[0] != nil {
		return t.args[0]
	}
	return plain(t.class.Component)
}

func (c *checker) arrayOf(component *typ) *typ {
	return &typ{class: c.m.ArrayOf(component.class), args: []*typ{component}}
}

// unboxed is the letter of a primitive type or of the one that a box holds, and else L.
func (t *typ) unboxed() byte {
	if t.class != nil && t.isReference() {
		for _, letter := range []byte("ZBCSIJFD") {
			if t.class.Name == rt.BoxName(letter) {
				return letter
			}
		}
	}
	return t.letter()
}

func (c *checker) boxed(t *typ) *typ {
	if t.isReference() {
		return t
	}
	return plain(c.m.BootClass(rt.BoxName(t.letter())))
}

func (t *typ) String() string {
	switch {
	case t == nil:
		return "?"
	case t.class == nil:
		return "null"
	}
	return inspect.ShortName(t.class.TypeName())
}

// bindings says what type variables stand for.
type bindings map[string]*typ

func declarationOf(class *rt.Class) (d inspect.Declaration) {
	if class.File != nil {
		if parsed, ok := inspect.ParseDeclaration(class.File.Attributes.Signature()); ok {
			return parsed
		}
	}
	return d
}

func (t *typ) bindings() bindings {
	b := bindings{}
	if t != nil {
		for i, name := range declarationOf(t.class).TypeParameters {
			if i < len(t.args) {
				b[name] = t.args[i]
			}
		}
	}
	return b
}

// substitute turns a signature that a loader's class wrote into a type, or nil if that cannot be known.
func (c *checker) substitute(s *inspect.Signature, loader *rt.Loader, b bindings) *typ {
	switch s.Kind {
	case '*':
		return nil
	case 'T':
		return b[s.Name]
	case '+', '-', '[':
		inner := c.substitute(s.Args[0], loader, b)
		switch {
		case inner == nil || inner.atLeast && s.Kind != '-':
			return nil
		case s.Kind == '[':
			return c.arrayOf(inner)
		}
		return &typ{class: inner.class, args: inner.args, atLeast: s.Kind == '-', guessed: inner.guessed}
	case 'L':
		t := plain(c.load(loader, s.Name))
		if t.class == nil {
			return nil
		}
		for _, arg := range s.Args {
			t.args = append(t.args, c.substitute(arg, loader, b))
		}
		return t
	}
	return c.primitive(s.Kind)
}

// erased returns the type of a descriptor, or nil if its class cannot be loaded.
func (c *checker) erased(descriptor string, loader *rt.Loader) *typ {
	if s, ok := inspect.ParseSignature(descriptor); ok {
		return c.substitute(s, loader, nil)
	}
	return nil
}

// declared returns the type of a value that is read from a variable or returned by a method. The signature may be nil.
func (c *checker) declared(descriptor string, s *inspect.Signature, loader *rt.Loader, b bindings) *typ {
	erased := c.erased(descriptor, loader)
	if erased == nil { // so the value can only be null
		return &typ{}
	}
	if s != nil {
		if t := c.substitute(s, loader, b); t != nil && !t.atLeast && (!t.guessed || c.lambdaStart >= 0) && t.class.IsSubtypeOf(erased.class) {
			return t
		}
	}
	return erased
}

func signature(text string) *inspect.Signature {
	if s, ok := inspect.ParseSignature(text); ok {
		return s
	}
	return nil
}

// asSuper views a type as one of its supertypes. It is nil if that is not one.
func (c *checker) asSuper(t *typ, super *rt.Class) *typ {
	switch {
	case t == nil || t.class == nil || super == nil || !t.class.IsSubtypeOf(super):
		return nil
	case t.class == super:
		return t
	}
	for _, s := range declarationOf(t.class).Types {
		if direct := c.load(t.class.Loader, s.Name); direct != nil && direct != t.class && direct.IsSubtypeOf(super) {
			return c.asSuper(c.substitute(s, t.class.Loader, t.bindings()), super)
		}
	}
	for _, direct := range append([]*rt.Class{t.class.Super}, t.class.Interfaces...) {
		if direct != nil && direct.IsSubtypeOf(super) {
			return c.asSuper(plain(direct), super)
		}
	}
	return plain(super)
}

// commonSupertype stands in for Java's least upper bound, of which it keeps one class or interface.
func (c *checker) commonSupertype(a, b *typ) *typ {
	switch {
	case a.class == nil:
		return b
	case b.class == nil:
		return a
	}
	candidates := slices.DeleteFunc(slices.Collect(a.class.Ancestry()), func(class *rt.Class) bool { return class == c.m.Known.Object })
	candidates = append(candidates, b.class)
	for _, iface := range a.class.AllInterfaces {
		if len(iface.Methods) > 0 && !strings.HasPrefix(iface.Name, "java/lang/constant/") {
			candidates = append(candidates, iface)
		}
	}
	for _, class := range candidates {
		if x, y := c.asSuper(a, class), c.asSuper(b, class); x != nil && y != nil {
			common := plain(class)
			for i := range min(len(x.args), len(y.args)) {
				if common.args = append(common.args, x.args[i]); x.args[i] == nil || y.args[i] == nil || x.args[i].class != y.args[i].class {
					common.args[i] = nil
				}
			}
			return common
		}
	}
	return plain(c.m.Known.Object)
}

// withElements gives a raw collection or map the type arguments that its first elements suggest.
// A class file has none for a captured variable, or for any local without javac -g.
func (c *checker) withElements(t *typ, value inspect.Value) *typ {
	const sample = 1000
	if t.class == nil || t.args != nil || t.isArray() {
		return t
	}
	keys, values := &typ{}, &typ{}
	widen := func(known *typ, v inspect.Value) *typ {
		if v.Object() == 0 {
			return known
		}
		return &typ{class: c.commonSupertype(known, plain(c.m.ClassOf(v.Object()))).class, guessed: true}
	}
	for _, e := range (inspect.View{Machine: c.m}).Elements(value, 0, sample) {
		keys, values = widen(keys, e.Key), widen(values, e.Value)
	}
	args := slices.DeleteFunc([]*typ{keys, values}, func(arg *typ) bool { return arg.class == nil })
	if len(args) != len(declarationOf(t.class).TypeParameters) {
		return t
	}
	return &typ{class: t.class, args: args}
}

// inference finds the type arguments of one call. Unlike javac's it is local:
// what a variable must be comes first, then what flows into it, then what is expected of it.
type inference struct {
	*checker
	loader *rt.Loader
	outer  bindings
	found  map[string]*[3]*typ // by strength
}

type strength uint8

const (
	exactly strength = iota
	flowsIn
	expected
)

func (c *checker) newInference(variables []string, loader *rt.Loader, outer bindings) *inference {
	in := &inference{c, loader, outer, map[string]*[3]*typ{}}
	for _, name := range variables {
		in.found[name] = new([3]*typ)
	}
	return in
}

// learn matches a signature with a type.
func (in *inference) learn(s *inspect.Signature, t *typ, how strength) {
	if s == nil || t == nil || t.class == nil || t.letter() == 'V' {
		return
	}
	if t.atLeast {
		t, how = &typ{class: t.class, args: t.args, guessed: t.guessed}, expected
	}
	switch s.Kind {
	case 'T':
		switch found := in.found[s.Name]; {
		case found == nil:
		case found[how] == nil:
			found[how] = in.boxed(t)
		case how == flowsIn:
			found[how] = in.commonSupertype(found[how], in.boxed(t))
		}
	case '+':
		in.learn(s.Args[0], t, max(how, flowsIn))
	case '-':
		in.learn(s.Args[0], t, expected)
	case '[':
		if t.isArray() && t.component().isReference() {
			in.learn(s.Args[0], t.component(), how)
		}
	case 'L':
		if how != expected {
			how = exactly
		}
		if view := in.asSuper(t, in.load(in.loader, s.Name)); view != nil {
			for i := range min(len(s.Args), len(view.args)) {
				in.learn(s.Args[i], view.args[i], how)
			}
		}
	}
}

func (in *inference) bindings() bindings {
	b := bindings{}
	maps.Copy(b, in.outer)
	for name, found := range in.found {
		b[name] = nil
		for _, t := range slices.Backward(found[:]) {
			if t != nil {
				b[name] = t
			}
		}
	}
	return b
}
