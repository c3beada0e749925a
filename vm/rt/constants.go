package rt

import (
	"slices"

	"jdbg/vm/classfile"
	"jdbg/vm/heap"
)

// ResolveConstant resolves a loadable constant to an object; numbers are boxed.
func (t *Thread) ResolveConstant(p *Pool, index int) (heap.Handle, error) {
	m, file := t.Machine, &p.File.Pool
	if file.Tag(index) == classfile.TagClass {
		c, err := t.ResolveClass(p, index)
		if err != nil {
			return 0, err
		}
		return m.mirrorHandle(c), nil
	}
	entry, err := p.resolve(index, func() (*Entry, error) {
		switch tag := file.Tag(index); tag {
		case classfile.TagString:
			if p.Class.life != nil {
				return p.slabs.entries.New(Entry{Object: m.Hold(p, m.Literal(file.Text(index)))}), nil
			}
			return p.slabs.entries.New(Entry{Object: m.pin(m.literal(file.Text(index)))}), nil
		case classfile.TagMethodType:
			return nil, t.linkInJava(p, index, index, linkage{descriptor: file.Text(index)})
		case classfile.TagMethodHandle:
			kind, ref := file.MethodHandle(index)
			classIndex, name, descriptor := file.Ref(ref)
			holder, err := t.ResolveClass(p, classIndex)
			if err == nil {
				err = t.checkHandleTarget(p, index, holder)
			}
			if err != nil {
				return nil, err
			}
			return nil, t.linkInJava(p, index, index, linkage{kind: kind, holder: holder.Mirror, name: name, descriptor: descriptor})
		case classfile.TagDynamic:
			return nil, t.bootstrap(p, index, index)
		default:
			return p.slabs.entries.New(Entry{Object: m.Hold(p, m.Box(numericType(tag), Value(file.Bits(index))))}), nil
		}
	})
	if err != nil {
		return 0, err
	}
	return entry.Object, nil
}

// mirrorHandle is a place that holds the class's mirror. Since that never moves, the shape's copy serves.
func (m *Machine) mirrorHandle(c *Class) heap.Handle { return heap.Handle(c.Shape + ShapeMirror) }

// numericType is the descriptor letter of a numeric constant, or 0.
func numericType(tag classfile.Tag) byte {
	switch tag {
	case classfile.TagInteger:
		return 'I'
	case classfile.TagFloat:
		return 'F'
	case classfile.TagLong:
		return 'J'
	case classfile.TagDouble:
		return 'D'
	}
	return 0
}

// bootstrap has Java link the dynamic constant or call site at index, settling the entry at site.
func (t *Thread) bootstrap(p *Pool, site, index int) error {
	m := t.Machine
	if slices.Contains(t.bootstrapping, constantKey{p, index}) { // the constant is among its own arguments
		return Throw("java/lang/StackOverflowError", "")
	}
	t.bootstrapping = append(t.bootstrapping, constantKey{p, index})
	defer func() { t.bootstrapping = t.bootstrapping[:len(t.bootstrapping)-1] }()

	which, name, descriptor := p.File.Pool.Dynamic(index)
	specifier := p.File.BootstrapMethods()[which]
	method, err := t.ResolveConstant(p, specifier.Handle)
	if err != nil {
		return err
	}
	args := make([]heap.Ref, len(specifier.Args))
	for i, arg := range specifier.Args {
		handle, err := t.ResolveConstant(p, arg)
		if err != nil {
			return err
		}
		args[i] = m.Heap.Get(handle)
	}
	return t.linkInJava(p, site, index, linkage{holder: m.Heap.Get(method), name: name, descriptor: descriptor, args: m.NewArrayOf(m.Known.Object, args)})
}

type constantKey struct {
	pool  *Pool
	index int
}

// linkage is what java.lang.invoke needs in order to link a constant.
type linkage struct {
	kind             int      // of a method handle
	holder           heap.Ref // the member's class, or the bootstrap method
	name, descriptor string
	args             heap.Ref
}

// linkInJava hands the constant at index to java.lang.invoke, which settles the entry at site.
func (t *Thread) linkInJava(p *Pool, site, index int, l linkage) error {
	m := t.Machine
	why := Cause{Reason: ByResolution, For: p.Class, pool: p, index: site}
	var params heap.Ref
	result := l.descriptor
	if l.descriptor[0] == '(' {
		var err error
		if params, err = t.ParameterTypes(p.Class, l.descriptor, why); err != nil {
			return err
		}
		result = classfile.Result(l.descriptor)
	}
	resultClass, err := t.LoadType(p.Class.Loader, result, why)
	if err != nil {
		return err
	}
	if params != 0 {
		for _, mirror := range append(slices.Clone(m.Refs(params)), resultClass.Mirror) {
			if err := m.CheckClassAccess(p.Class, m.Mirrored(mirror)); err != nil {
				return err
			}
		}
	}
	return m.First("link", Int(p.ID), Int(int32(site)), Int(int32(index)), Int(int32(p.File.Pool.Tag(index))), Ref(p.Class.Mirror),
		Int(int32(l.kind)), Ref(l.holder), Ref(m.Literal(l.name)), Ref(resultClass.Mirror), Ref(params), Ref(l.args))
}

// LinkedEntry makes the entry for what java.lang.invoke has linked: a constant, or a call with its appendix.
func (m *Machine) LinkedEntry(p *Pool, method *Method, object heap.Ref) *Entry {
	if method != nil && method.Class.life != nil {
		m.Hold(p, method.Class.Mirror)
	}
	return &Entry{Method: method, Object: m.Hold(p, object)}
}

// ParameterTypes loads the parameter types of a method descriptor as c sees them, into a Class[].
func (t *Thread) ParameterTypes(c *Class, descriptor string, why Cause) (heap.Ref, error) {
	var mirrors []heap.Ref
	for param := range classfile.Params(descriptor) {
		class, err := t.LoadType(c.Loader, param, why)
		if err != nil {
			return 0, err
		}
		mirrors = append(mirrors, class.Mirror)
	}
	return t.Machine.NewArrayOf(t.Machine.Known.Class, mirrors), nil
}

// IsPolymorphic reports whether the method is signature polymorphic.
func (m *Method) IsPolymorphic() bool {
	return m.Flags.Has(classfile.Native) && m.Flags.Has(classfile.Varargs) && m.Class.Loader.ID == 0 &&
		(m.Class.Name == "java/lang/invoke/MethodHandle" || m.Class.Name == "java/lang/invoke/VarHandle")
}

// LoadInvokeOffsets fills in Known's offsets into java.lang.invoke, whose classes most programs need late or never.
func (m *Machine) LoadInvokeOffsets() {
	if k := &m.Known; k.MemberTarget == 0 {
		k.HandleForm = m.BootClass("java/lang/invoke/MethodHandle").Offset("form")
		k.FormEntry = m.BootClass("java/lang/invoke/LambdaForm").Offset("vmentry")
		k.MemberTarget = m.BootClass("java/lang/invoke/MemberName").Offset(InjectedTarget)
	}
}

// MemberMethod returns the method that a resolved MemberName names.
func (m *Machine) MemberMethod(member heap.Ref) *Method {
	return m.MethodOfRecord(heap.Addr(*m.Heap.U32(member.Addr() + m.Known.MemberTarget)))
}

// HandleEntry returns the method that invokeBasic runs for a method handle.
func (m *Machine) HandleEntry(handle heap.Ref) *Method {
	form := *m.Heap.RefAt(handle.Addr() + m.Known.HandleForm)
	return m.MemberMethod(*m.Heap.RefAt(form.Addr() + m.Known.FormEntry))
}
