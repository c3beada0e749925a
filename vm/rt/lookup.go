package rt

import (
	"slices"
	"strings"

	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/heap"
)

// LookupField finds a field as JVMS 5.4.3.2 says, or returns nil.
func (c *Class) LookupField(name, descriptor string) *Field {
	for class := range c.Ancestry() {
		for _, f := range class.Fields {
			if f.Is(name, descriptor) && !f.Injected {
				return f
			}
		}
		for _, super := range class.Interfaces {
			if f := super.LookupField(name, descriptor); f != nil {
				return f
			}
		}
	}
	return nil
}

// LookupMethod finds a method as JVMS 5.4.3.3 and 5.4.3.4 say, or returns nil.
func (c *Class) LookupMethod(name, descriptor string) *Method {
	for class := range c.Ancestry() {
		method := class.DeclaredMethod(name, descriptor)
		if method != nil && (class == c || name != "<init>" && (!c.IsInterface() || method.Flags.Has(classfile.Public))) {
			return method
		}
		if strings.HasPrefix(class.Name, "java/lang/invoke/") {
			if i := slices.IndexFunc(class.Methods, func(m *Method) bool { return m.Name == name && m.IsPolymorphic() }); i >= 0 {
				return class.Methods[i]
			}
		}
	}
	candidates := c.maximallySpecific(name, descriptor)
	if concrete := withoutAbstract(candidates); len(concrete) == 1 {
		return concrete[0]
	} else if len(candidates) > 0 {
		return candidates[0]
	}
	return c.removedMethod(name, descriptor)
}

// maximallySpecific returns the matching interface methods that no other one overrides.
func (c *Class) maximallySpecific(name, descriptor string) []*Method {
	var all []*Method
	for _, super := range c.AllInterfaces {
		if method := super.DeclaredMethod(name, descriptor); method != nil && method.IsVirtual() {
			all = append(all, method)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(method *Method) bool {
		return slices.ContainsFunc(all, func(other *Method) bool { return other != method && other.Class.IsSubtypeOf(method.Class) })
	})
}

func withoutAbstract(methods []*Method) []*Method {
	return slices.DeleteFunc(slices.Clone(methods), func(m *Method) bool { return m.Flags.Has(classfile.Abstract) })
}

// Select returns the method that a virtual or interface call of resolved runs on a receiver of class c.
func (m *Machine) Select(c *Class, resolved *Method) (*Method, error) {
	if c.IsUnloaded() { // only a profile can name one
		return nil, Throw(LinkageError, "%v has been unloaded", c)
	}
	if resolved.VTableSlot != 0 {
		return c.vtable[(resolved.VTableSlot-ShapeVTable)/4], nil
	}
	if !resolved.Class.IsInterface() || !resolved.IsVirtual() {
		return resolved, nil
	}
	table := heap.Addr(*m.Heap.U32(m.findSupertype(c.Shape, resolved.Class) + 4))
	if table == 0 {
		return nil, doesNotImplement(c, resolved.Class)
	}
	slot := m.Heap.U32(table + 4*heap.Addr(resolved.Index))
	if *slot == 0 {
		selected, err := c.selectInterfaceMethod(resolved)
		if err != nil {
			return nil, err
		}
		*slot = uint32(selected.Record)
	}
	return m.MethodOfRecord(heap.Addr(*slot)), nil
}

func doesNotImplement(c, required *Class) error {
	changed := &Changed{Class: c, Was: "a subtype of " + required.String(), Is: "not one"}
	return WithEvidence(changed, Throw(IncompatibleClassChangeError, "Class %v does not implement the requested interface %v", c, required))
}

func (c *Class) selectInterfaceMethod(resolved *Method) (*Method, error) {
	if method := c.inheritedFromClass(resolved); method != nil {
		if !method.Flags.Has(classfile.Public) {
			return nil, Throw(IllegalAccessError, "'%s'", Signature(c.String()+"."+method.Name, method.Descriptor))
		}
		return method, nil
	}
	switch defaults := c.defaultsFor(resolved); len(defaults) {
	case 0:
		return nil, abstractMethod(c, resolved)
	case 1:
		return defaults[0], nil
	default:
		return nil, conflictOf(defaults)
	}
}

// inheritedFromClass returns the method of c or a superclass that implements an interface's, or nil.
func (c *Class) inheritedFromClass(resolved *Method) *Method {
	for class := range c.Ancestry() {
		if method := class.DeclaredMethod(resolved.Name, resolved.Descriptor); method != nil && method.IsVirtual() {
			return method
		}
	}
	return nil
}

func (c *Class) defaultsFor(resolved *Method) []*Method {
	return withoutAbstract(c.maximallySpecific(resolved.Name, resolved.Descriptor))
}

func conflictOf(defaults []*Method) error {
	names := ""
	for _, method := range defaults {
		names += " " + method.Class.Name + "." + method.Name
	}
	return Throw(IncompatibleClassChangeError, "Conflicting default methods:%s", names)
}

// Dispatch is Select for the call that the thread is making. Where that fails, the instruction matters.
func (t *Thread) Dispatch(c *Class, resolved *Method) (*Method, error) {
	selected, err := t.Machine.Select(c, resolved)
	if err == nil || !c.IsSubtypeOf(resolved.Class) {
		return selected, err
	}
	for caller := range t.Activations {
		switch own, virtual := c.inheritedFromClass(resolved), caller.callsThroughClass(); {
		case virtual && own != nil: // which only invokeinterface needs to be public
			return own, nil
		case !virtual && own == nil && !t.Machine.Release.NamesConflictingDefaults:
			return nil, abstractMethod(c, resolved)
		}
		break
	}
	return nil, err
}

// callsThroughClass tells invokevirtual, and the method handles that act like it, from invokeinterface.
func (l Location) callsThroughClass() bool {
	in := &l.Code.Body.Instrs[l.PC]
	_, name, _ := l.Code.Body.Pool.Ref(int(in.A))
	return in.Op == bytecode.Invokevirtual || in.Op == bytecode.Invokestatic && name == "linkToVirtual"
}

func abstractMethod(receiver *Class, resolved *Method) error {
	signature := Signature(resolved.Name, resolved.Descriptor)
	if resolved.Flags.Has(classfile.Abstract) {
		signature = "abstract " + signature
	}
	return WithEvidence(&Unimplemented{receiver, resolved}, Throw("java/lang/AbstractMethodError",
		"Receiver class %v does not define or inherit an implementation of the resolved method '%s' of %s %v.",
		receiver, signature, resolved.Class.Kind(), resolved.Class))
}

// CheckSpecial fails if a method that was looked up in start cannot be called without dispatch. Errors name the class named.
func CheckSpecial(named, start *Class, method *Method) error {
	if method.Class.IsInterface() && method.Class != start {
		if defaults := start.defaultsFor(method); len(defaults) > 1 {
			return conflictOf(defaults)
		}
	}
	if method.Flags.Has(classfile.Abstract) {
		return Throw("java/lang/AbstractMethodError", "'%s'", Signature(named.String()+"."+method.Name, method.Descriptor))
	}
	return nil
}

// selectSpecial returns the method that invokespecial, in caller, runs for a method resolved in class named.
func selectSpecial(caller, named *Class, resolved *Method) (*Method, error) {
	start, method := named, resolved
	if resolved.Name != "<init>" && !named.IsInterface() && caller != named && caller.IsSubtypeOf(named) {
		start = caller.Super
		for method = start.LookupMethod(resolved.Name, resolved.Descriptor); method.IsStatic(); { // which hides nothing
			method = method.Class.Super.LookupMethod(resolved.Name, resolved.Descriptor)
		}
	}
	return method, CheckSpecial(named, start, method)
}
