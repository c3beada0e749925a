package expr

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"jdbg/inspect"
	bc "jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/rt"
)

// qualifier checks what may be a value or a type.
func (c *checker) qualifier(n *node) (*operand, *typ) {
	o, t, _ := c.ambiguous(n)
	if o == nil && t == nil {
		c.unknownName(n)
	}
	return o, t
}

// ambiguous classifies a name as a value, a type or, failing both, a package.
func (c *checker) ambiguous(n *node) (o *operand, t *typ, pkg string) {
	switch n.kind {
	case genericNode, arrayTypeNode:
		return nil, c.typeNamed(n), ""
	case nameNode:
		if o = c.name(n); o != nil {
			o.where = n.span
			return o, nil, ""
		}
		return nil, c.simpleType(n), n.text
	case selectNode:
		switch o, t, pkg = c.ambiguous(n.kids[0]); {
		case o != nil:
			o = c.member(n, o)
		case t == nil:
			return nil, c.typeIn(pkg+"/", n.text), pkg + "/" + n.text
		default:
			if o = c.staticMember(n, t); o == nil {
				return nil, c.nestedType(t.class, n.text), ""
			}
		}
		o.where = n.span
		return o, nil, ""
	}
	return c.value(n), nil, ""
}

func (c *checker) unknownName(n *node) {
	first := n
	for first.kind == selectNode {
		if _, t, _ := c.ambiguous(first.kids[0]); t != nil {
			suggest(first, fieldNames(t.class), "%v has no field %s", t, first.text)
		}
		first = first.kids[0]
	}
	candidates := slices.Values(slices.DeleteFunc(slices.Collect(c.visibleNames()), func(name string) bool {
		return isTypeName(name) && !isTypeName(first.text) && !strings.EqualFold(name, first.text)
	}))
	switch note := c.missingNames(); {
	case first != n && (c.isPackage(first.text) || first.text == "com" || first.text == "org"):
		fail(n.span, "there is no class with this name")
	case strings.HasPrefix(first.text, "#"):
		fail(first.at, "there is no object %s, or it has been collected", first.text)
	case note != "" && !isTypeName(first.text):
		fields := slices.DeleteFunc(slices.Collect(candidates), isTypeName)
		suggest(first, slices.Values(fields), "there is no %s here. %s", first.text, note)
	}
	suggest(first, candidates, "there is no %s here", first.text)
}

func (c *checker) missingNames() string {
	if c.scope.Frame == nil {
		return "No method is running"
	}
	if _, note := inspect.Locals(*c.scope.Frame); note != "" && c.scope.Frame.Code.Body != nil {
		return note + " Use a slot, such as " + inspect.SlotPrefix + "1"
	}
	return ""
}

// suggest fails at a name, with the candidate that was most likely meant.
func suggest(n *node, candidates iter.Seq[string], format string, args ...any) {
	err := newError(n.at, format, args...)
	err.Suggestion = inspect.Closest(n.text, candidates)
	panic(err)
}

// name looks for a variable or a field, and returns nil if there is none.
func (c *checker) name(n *node) *operand {
	if n.text == "super" && c.this() != nil && c.class.Super != nil {
		o := c.as(c.this(), c.asSuper(c.this().typ, c.class.Super))
		o.special = true
		return o
	}
	for _, v := range slices.Backward(c.variables) {
		if v.name == n.text {
			return variableOperand(v)
		}
	}
	if o := c.outsideVariable(n.text); o != nil {
		return o
	}
	for class, instance := range c.enclosing {
		for _, name := range []string{n.text, "val$" + n.text} {
			if f := findField(class, name); f != nil {
				return c.field(n, instance, f)
			}
		}
	}
	return nil
}

func variableOperand(v *variable) *operand {
	return (&place{variable: v, load: func(a *assembler) { a.load(v) }, store: func(a *assembler) { a.store(v) }}).operand(v.typ)
}

func (c *checker) this() *operand { return c.outsideVariable("this") }

func (c *checker) frameVariables() []inspect.Variable {
	if c.scope.Frame == nil {
		return nil
	}
	locals, _ := inspect.Locals(*c.scope.Frame)
	slots := inspect.Slots(*c.scope.Frame)
	for _, slot := range slots {
		slot.Name = inspect.SlotPrefix + strconv.Itoa(slot.Slot)
		slots = append(slots, slot)
	}
	return slices.Concat(locals, slots, inspect.Operands(*c.scope.Frame))
}

// outsideVariable returns a slot of the frame or a value that the scope names, or nil.
func (c *checker) outsideVariable(name string) *operand {
	v, all := c.outside[name], c.frameVariables()
	i := slices.IndexFunc(all, func(local inspect.Variable) bool { return local.Name == name })
	var value inspect.Value
	switch {
	case i >= 0:
		value = all[i].Value
	case c.scope.Named == nil:
		return nil
	default:
		var ok bool
		if value, ok = c.scope.Named(name); !ok {
			return nil
		}
	}
	// A slot with no name has the class of what it holds now, which a later run must check.
	untyped := i < 0 || strings.HasPrefix(name, inspect.SlotPrefix) || strings.HasPrefix(name, inspect.OperandPrefix)
	t := &typ{}
	switch {
	case value.Kind != 'L':
		t = c.primitive(value.Kind)
	case untyped && value.Object() != 0:
		t = plain(c.m.ClassOf(value.Object()))
	case name == "this":
		t = plain(c.class)
	case !untyped:
		t = c.declared(all[i].Descriptor, signature(all[i].Signature), c.loader, nil)
	}
	if v == nil {
		v = &variable{typ: c.withElements(t, value), name: name, outside: true, slot: -1}
		if c.outside[name] = v; i >= 0 {
			v.slot = all[i].Slot
		}
	}
	o := variableOperand(v)
	if untyped && t.isReference() && t.class != nil {
		o.place.load = func(a *assembler) {
			a.load(v)
			a.withClass(bc.Checkcast, t.class)
		}
	}
	if i < 0 || name == "this" {
		return &operand{typ: o.typ, emit: o.emit}
	}
	return o
}

// enclosing yields the frame's class and those round it, each with its instance, or nil if there is none.
func (c *checker) enclosing(yield func(*rt.Class, *operand) bool) {
	const deepest = 32
	class, instance := c.class, c.this()
	for depth := 0; class != nil && depth < deepest && yield(class, instance); depth++ {
		if link := outerLink(class); link != nil && instance != nil {
			instance = c.field(nil, instance, link)
			class = instance.class
			continue
		}
		outer, _ := class.File.EnclosingMethod()
		if entry, ok := class.InnerClassEntry(); ok && entry.Outer != 0 {
			outer = entry.Outer
		}
		if outer == 0 {
			return
		}
		class, instance = c.load(class.Loader, class.File.Pool.Text(outer)), nil
	}
}

// outerLink returns the field in which an inner class keeps its enclosing instance, or nil.
func outerLink(class *rt.Class) *rt.Field {
	for _, f := range class.Fields {
		if strings.HasPrefix(f.Name, "this$") {
			return f
		}
	}
	return nil
}

func supertypes(class *rt.Class) []*rt.Class {
	return append(slices.Collect(class.Ancestry()), class.AllInterfaces...)
}

func fieldsOf(class *rt.Class) (fields []*rt.Field) {
	for _, super := range supertypes(class) {
		fields = append(fields, super.Fields...)
	}
	return slices.DeleteFunc(fields, func(f *rt.Field) bool { return f.Injected })
}

func findField(class *rt.Class, name string) *rt.Field {
	if class != nil {
		for _, f := range fieldsOf(class) {
			if f.Name == name {
				return f
			}
		}
	}
	return nil
}

// field reads a field of an object, which may be nil.
func (c *checker) field(n *node, object *operand, f *rt.Field) *operand {
	p, get := &place{field: f}, bc.Getstatic
	var b bindings
	switch {
	case f.IsStatic():
	case object == nil:
		fail(n.at, "%s belongs to each %v, and there is none here", n.text, plain(f.Class))
	default:
		p.parts, get, b = []*operand{object}, bc.Getfield, c.asSuper(object.typ, f.Class).bindings()
	}
	t := c.declared(f.Descriptor, signature(f.Attributes.Signature()), f.Class.Loader, b)
	erased := c.declared(f.Descriptor, nil, f.Class.Loader, nil)
	p.store = func(a *assembler) { a.withField(get+1, f) }
	p.load = func(a *assembler) {
		a.withField(get, f)
		a.convert(erased, t)
	}
	o := p.operand(t)
	// As in Java, reading a constant does not initialise its class.
	if index := f.Attributes.ConstantValue(); index != 0 && f.IsStatic() {
		if o.constant = true; f.Class.State != rt.Initialized && t.isReference() {
			o.emit = func(a *assembler) { a.string(f.Class.File.Pool.Text(index)) }
		} else if f.Class.State != rt.Initialized {
			o.emit = func(a *assembler) { a.number(f.Type, rt.Value(f.Class.File.Pool.Bits(index))) }
		}
	}
	return o
}

func (c *checker) member(n *node, object *operand) *operand {
	has := func() bool { return object.isArray() && n.text == "length" || findField(object.class, n.text) != nil }
	if !has() {
		object = c.refined(object)
	}
	switch {
	case !has():
		c.needObject(n, object)
		if len(methodsOf(object.class, n.text)) > 0 {
			fail(n.at, "%s is a method: write %s()", n.text, n.text)
		}
		suggest(n, fieldNames(object.class), "%v has no field %s", object.typ, n.text)
	case object.isArray():
		return combine(c.primitive('I'), ops(bc.Arraylength), object)
	}
	return c.field(n, object, findField(object.class, n.text))
}

func (c *checker) needObject(n *node, o *operand) {
	if o.class == nil || !o.isReference() {
		fail(n.at, "%s has no members", article(o.typ))
	}
}

// staticMember checks what follows a type and a dot, and returns nil if that is not a value.
func (c *checker) staticMember(n *node, t *typ) *operand {
	switch f := findField(t.class, n.text); {
	case n.text == "class" && !t.isReference():
		return c.field(n, nil, c.boxed(t).class.MustField("TYPE"))
	case n.text == "class":
		return &operand{typ: &typ{class: c.m.Known.Class, args: []*typ{t}}, emit: func(a *assembler) { a.withClass(bc.LdcW, t.class) }}
	case n.text == "this":
		for class, instance := range c.enclosing {
			if class == t.class && instance != nil {
				return &operand{typ: instance.typ, emit: instance.emit}
			}
		}
		fail(n.span, "there is no enclosing %v here", t)
	case f != nil:
		return c.field(n, nil, f)
	}
	return nil
}

func fieldNames(class *rt.Class) iter.Seq[string] {
	return func(yield func(string) bool) {
		if class.IsArray() && !yield("length") {
			return
		}
		for _, f := range fieldsOf(class) {
			if name, captured := strings.CutPrefix(f.Name, "val$"); (captured || !f.Flags.Has(classfile.Synthetic)) && !yield(name) {
				return
			}
		}
	}
}

// visibleNames lists the variables, fields and classes that a simple name can mean.
func (c *checker) visibleNames() iter.Seq[string] {
	var names []string
	for _, v := range c.variables {
		names = append(names, v.name)
	}
	for _, v := range c.frameVariables() {
		names = append(names, v.Name)
	}
	for class := range c.enclosing {
		names = slices.AppendSeq(names, fieldNames(class))
	}
	for _, class := range c.m.Classes[1:] {
		if class.File != nil && !class.Hidden && (!class.Loader.IsJDK() || slices.Contains(importedPackages(), class.Package()) && class.Flags.Has(classfile.Public)) {
			names = append(names, simpleName(class.Name))
		}
	}
	return slices.Values(names)
}
