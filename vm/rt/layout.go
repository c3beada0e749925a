package rt

import (
	"math/bits"
	"slices"

	"jdbg/vm/classfile"
	"jdbg/vm/heap"
)

// What follows the collector's part of a shape. Each is a uint32.
//
// A subtype check looks in one of two places. Superclasses near the root sit
// in the display, at their depth. Interfaces and deeper superclasses sit in a
// small open hash table, indexed by class ID, beside the address of the table
// of methods that implement them. That table is filled as calls are made.
const (
	ShapeClassID = heap.ShapeExtra + 4*iota
	ShapeMirror
	ShapeComponent // the component's shape
	ShapeSuper     // the shape of what Class.getSuperclass returns, or 0
	ShapeModifiers // Class.Modifiers and ModifiersKnown, once the program has asked
	ShapeCheck     // the offset at which subtypes display this shape, or 0
	ShapeTable     // pairs of a shape and its method table
	ShapeTableMask // the hash table's size in bytes, less one pair
	ShapeArray     // the shape of arrays of this, once there is one
	ShapeTraits    // the bits below
	ShapeDisplay
	ShapeVTable = ShapeDisplay + 4*displayDepth // method records

	displayDepth = 8
)

// The bits of ShapeTraits.
const (
	TraitInterface = 1 << iota
	TraitPrimitive
	TraitCopyable // Object.clone need only copy it
	TraitNotable  // the history may want to see it thrown
)

// ModifiersKnown is set in ShapeModifiers, which is zero before.
const ModifiersKnown = 1 << 16

// PublishModifiers returns a class's Modifiers, and leaves them where compiled code finds them.
func (m *Machine) PublishModifiers(c *Class) classfile.Flags {
	*m.Heap.U32(heap.Addr(c.Shape) + ShapeModifiers) = uint32(c.Modifiers()) | ModifiersKnown
	return c.Modifiers()
}

// A method's record.
const (
	RecordEntry     = 0  // uint64: the machine code to call
	RecordMethodID  = 8  // uint32
	RecordSlot      = 12 // uint32: the offset in a shape, or in Interface's method table; 0 with no Interface means no dispatch
	RecordInterface = 16 // uint32: the shape of the interface that declares it
	recordSize      = 24
)

// Names of injected fields.
const (
	injectedShape = "jdbg$shape"
	injectedID    = "jdbg$id"
	// InjectedTarget, in a MemberName, is a method's record or a field's offset.
	InjectedTarget = "jdbg$target"
	// One of these, in a Continuation, leads to its frames while it is not mounted.
	injectedStack, injectedChilled = "jdbg$stack", "jdbg$chilled"
	// InjectedPins, in a Continuation, counts the requests in force that it stay mounted.
	InjectedPins = "jdbg$pins"
	// InjectedCache, in a platform Thread, holds the class library's cache of scoped values.
	InjectedCache = "jdbg$cache"
	// InjectedLocation, in a StackFrameInfo, is a packed Location.
	InjectedLocation = "jdbg$location"
)

// injectedFields returns the fields that the machine adds to a class of the
// boot loader, unless that JDK declares them itself.
func injectedFields(class string) []classfile.Member {
	const object = "Ljava/lang/Object;"
	switch class {
	case "java/lang/Class":
		return []classfile.Member{{Name: injectedShape, Descriptor: "I"}, {Name: "protectionDomain", Descriptor: object}, {Name: "signers", Descriptor: object}}
	case "java/lang/ClassLoader", "java/lang/Module":
		return []classfile.Member{{Name: injectedID, Descriptor: "I"}}
	case "java/lang/ref/Reference":
		return []classfile.Member{{Name: injectedNumber, Descriptor: "I"}}
	case "java/lang/invoke/MemberName":
		return []classfile.Member{{Name: InjectedTarget, Descriptor: "I"}}
	case "java/lang/Thread":
		return []classfile.Member{{Name: InjectedCache, Descriptor: object}}
	case continuationClass:
		return []classfile.Member{{Name: injectedStack, Descriptor: object}, {Name: InjectedPins, Descriptor: "I"}, {Name: injectedChilled, Descriptor: "I"}}
	case "java/lang/StackFrameInfo":
		return []classfile.Member{{Name: InjectedLocation, Descriptor: "J"}}
	}
	return nil
}

// SizeOfType is the bytes that a field or element takes, given its descriptor's first character.
func SizeOfType(typ byte) int {
	switch typ {
	case 'Z', 'B':
		return 1
	case 'C', 'S':
		return 2
	case 'J', 'D':
		return 8
	}
	return 4
}

func (m *Machine) makeFields(c *Class) {
	var injected []classfile.Member
	if c.Loader == m.Boot {
		injected = slices.DeleteFunc(injectedFields(c.Name), func(extra classfile.Member) bool {
			return slices.ContainsFunc(c.File.Fields, func(f classfile.Member) bool { return f.Name == extra.Name })
		})
	}
	fields := c.Pool.slabs.fields.Make(len(c.File.Fields) + len(injected))
	c.Fields = make([]*Field, len(fields))
	for i := range fields {
		f := &fields[i]
		if f.Injected = i >= len(c.File.Fields); f.Injected {
			f.Member = &injected[i-len(c.File.Fields)]
		} else {
			f.Member = &c.File.Fields[i]
		}
		f.Class, f.Index, f.Type, c.Fields[i] = c, i, f.Descriptor[0], f
		switch {
		case !f.IsStatic():
		case IsReference(f.Type):
			f.Offset = heap.Addr(m.newHandle(c.life, 0))
		default:
			f.Offset = m.Heap.NewStatic()
		}
	}
}

// layOutInstance places the fields after the superclass's, always taking the
// widest one that is aligned where the last one ended.
func (m *Machine) layOutInstance(c *Class) {
	c.layout = heap.Layout{Kind: heap.Instance, Size: heap.HeaderSize}
	if c.Super != nil {
		c.layout = c.Super.layout
		c.layout.Refs = slices.Clip(c.layout.Refs)
	}
	isReference := c.Loader == m.Boot && c.Name == "java/lang/ref/Reference"
	if c.Loader == m.Boot {
		switch c.Name {
		case "java/lang/ref/Reference":
			c.layout.Kind = heap.Weak
		case "java/lang/ref/SoftReference":
			c.layout.Kind = heap.Soft
		case "java/lang/ref/PhantomReference":
			c.layout.Kind = heap.Phantom
		case "java/lang/ref/FinalReference":
			c.layout.Kind = heap.Final
		}
	}
	var waiting [9][]*Field // by size
	left := 0
	for _, f := range c.Fields {
		if !f.IsStatic() {
			waiting[SizeOfType(f.Type)] = append(waiting[SizeOfType(f.Type)], f)
			left++
		}
	}
	for left > 0 {
		size := 8
		for size > 0 && (len(waiting[size]) == 0 || c.layout.Size%size != 0) {
			size /= 2
		}
		if size == 0 {
			c.layout.Size++
			continue
		}
		f := waiting[size][0]
		waiting[size], left = waiting[size][1:], left-1
		f.Offset = heap.Addr(c.layout.Size)
		c.layout.Size += size
		if IsReference(f.Type) && (!isReference || f.Name != "referent") {
			c.layout.Refs = append(c.layout.Refs, uint32(f.Offset))
		}
	}
}

func (m *Machine) makeMethods(c *Class) {
	methods := c.Pool.slabs.methods.Make(len(c.File.Methods))
	c.Methods = c.Pool.slabs.methodLists.Make(len(methods))
	for i := range methods {
		methods[i] = Method{Member: &c.File.Methods[i], Class: c, Index: int32(i)}
		c.Methods[i] = &methods[i]
		m.registerMethod(&methods[i])
	}
}

func (m *Machine) registerMethod(method *Method) {
	method.ID = int32(len(m.Methods))
	m.Methods = append(m.Methods, method)
	method.Record = m.Heap.NewRecord(recordSize)
	*m.Heap.U64(method.Record + RecordEntry) = uint64(m.runners.MethodEntry)
	*m.Heap.U32(method.Record + RecordMethodID) = uint32(method.ID)
}

// IsVirtual reports whether a call may select another method than m.
func (m *Method) IsVirtual() bool {
	return !m.Flags.Has(classfile.Static|classfile.Private) && m.Name[0] != '<'
}

func (m *Method) canOverride(inherited *Method) bool {
	return m.hasSignatureOf(inherited) && (inherited.isVisible() || m.Class.SamePackage(inherited.Class))
}

func (m *Method) hasSignatureOf(other *Method) bool {
	return m.Is(other.Name, other.Descriptor)
}

// isVisible reports whether a subclass in any package can override the method.
func (m *Method) isVisible() bool { return m.Flags.Has(classfile.Public | classfile.Protected) }

// takeSlot reports whether a method overrides any that has had slot i in a superclass. Its own calls
// use that slot only if whatever will override the slot overrides the method too, and the reverse.
func (m *Method) takeSlot(i int) bool {
	overrides, visible := false, false
	for super := m.Class.Super; super != nil && i < len(super.vtable); super = super.Super {
		overrides, visible = overrides || m.canOverride(super.vtable[i]), visible || super.vtable[i].isVisible() && m.hasSignatureOf(super.vtable[i])
	}
	if overrides && m.VTableSlot == 0 && visible == m.isVisible() {
		m.VTableSlot = int32(ShapeVTable + 4*i)
	}
	return overrides
}

// buildVTable gives a slot to each method that a subclass could override.
// Methods that only an interface declares have none, and are dispatched through it.
func (m *Machine) buildVTable(c *Class) {
	var buffers [2][64]*Method // on the stack, for most classes
	inherited, added := buffers[0][:0], buffers[1][:0]
	if c.IsInterface() {
		c.vtable = c.Super.vtable
		return
	} else if c.Super != nil {
		inherited = append(inherited, c.Super.vtable...)
	}
	for _, method := range c.Methods {
		if !method.IsVirtual() {
			continue
		}
		for i, old := range inherited {
			if !method.hasSignatureOf(old) || !method.takeSlot(i) {
				continue
			}
			inherited[i] = method
			if !old.Overridden {
				old.Overridden = true
				if m.Compiler != nil {
					m.Compiler.Invalidate(old)
				}
			}
		}
		if method.VTableSlot == 0 && !(method.Flags | c.Flags).Has(classfile.Final) {
			method.VTableSlot = int32(ShapeVTable + 4*(len(inherited)+len(added)))
			added = append(added, method)
		}
	}
	spare := c.spareSlots()
	c.vtable = c.Pool.slabs.methodLists.Make(len(inherited) + len(added) + len(spare))[:0]
	c.vtable = append(append(append(c.vtable, inherited...), added...), spare...)
}

func (c *Class) collectInterfaces() {
	if c.Super != nil {
		c.depth = c.Super.depth + 1
		c.AllInterfaces = slices.Clip(c.Super.AllInterfaces)
	}
	add := func(i *Class) {
		if !slices.Contains(c.AllInterfaces, i) {
			c.AllInterfaces = append(c.AllInterfaces, i)
		}
	}
	for _, direct := range c.Interfaces {
		add(direct)
		for _, inherited := range direct.AllInterfaces {
			add(inherited)
		}
	}
}

// makeShape writes into the arena what machine code and the collector need of a class.
func (m *Machine) makeShape(c *Class) {
	h := m.Heap
	c.Shape = h.NewShape(c.layout, ShapeVTable+4*len(c.vtable))
	set := func(offset int, value uint32) { *h.U32(heap.Addr(c.Shape) + heap.Addr(offset)) = value }
	set(ShapeClassID, uint32(c.ID))
	if c.Component != nil {
		set(ShapeComponent, uint32(c.Component.Shape))
		*h.U32(heap.Addr(c.Component.Shape) + ShapeArray) = uint32(c.Shape)
	}
	if c.Super != nil && !c.IsInterface() {
		set(ShapeSuper, uint32(c.Super.Shape))
	}
	set(ShapeTraits, c.Traits())
	for i, method := range c.vtable {
		set(ShapeVTable+4*i, uint32(method.Record))
	}
	set(ShapeCheck, uint32(c.DisplaySlot()))
	hashed := slices.Clip(c.AllInterfaces)
	for super := range c.Ancestry() {
		if slot := super.DisplaySlot(); slot != 0 {
			set(slot, uint32(super.Shape))
		} else if !super.IsArray() {
			hashed = append(hashed, super)
		}
	}
	size := 8 << bits.Len(uint(2*len(hashed)))
	set(ShapeTable, uint32(h.NewRecord(size)))
	set(ShapeTableMask, uint32(size-8))
	for _, super := range hashed {
		pair := m.findSupertype(c.Shape, super)
		*h.U32(pair) = uint32(super.Shape)
		if super.IsInterface() && !c.Flags.Has(classfile.Abstract) {
			*h.U32(pair + 4) = uint32(m.newInterfaceTable(super))
		}
	}
	for _, method := range c.Methods {
		m.describeDispatch(method)
	}
}

func (m *Machine) newInterfaceTable(super *Class) heap.Addr {
	return m.Heap.NewRecord(4 * (len(super.Methods) + len(super.removed)))
}

// describeDispatch writes into a method's record how a call selects its target.
func (m *Machine) describeDispatch(method *Method) {
	h := m.Heap
	*h.U32(method.Record + RecordSlot) = uint32(method.VTableSlot)
	if c := method.Class; c.IsInterface() && method.IsVirtual() {
		*h.U32(method.Record + RecordSlot) = uint32(4 * method.Index)
		*h.U32(method.Record + RecordInterface) = uint32(c.Shape)
	}
}

// Traits is the class's ShapeTraits.
func (c *Class) Traits() uint32 {
	isCloneable := func(i *Class) bool { return i.Name == "java/lang/Cloneable" }
	switch {
	case c.IsInterface():
		return TraitInterface
	case c.IsPrimitive():
		return TraitPrimitive
	case c.isNotable():
		return TraitNotable
	case slices.ContainsFunc(c.AllInterfaces, isCloneable) && c.layout.Kind < heap.Weak && !c.Finalizable:
		return TraitCopyable
	}
	return 0
}

// DisplaySlot is the offset at which every subtype's shape holds c's, or 0 if c is not displayed.
func (c *Class) DisplaySlot() int {
	if c.IsInterface() || c.IsArray() || c.depth >= displayDepth {
		return 0
	}
	return ShapeDisplay + 4*c.depth
}

// findSupertype returns the pair of a shape's hash table that holds super, or else an empty pair.
func (m *Machine) findSupertype(shape heap.Shape, super *Class) heap.Addr {
	h := m.Heap
	table, mask := *h.U32(heap.Addr(shape) + ShapeTable), *h.U32(heap.Addr(shape) + ShapeTableMask)
	for at := uint32(super.ID) * 8; ; at += 8 {
		pair := heap.Addr(table + at&mask)
		if found := *h.U32(pair); found == 0 || found == uint32(super.Shape) {
			return pair
		}
	}
}

// ClassOfShape returns the class that a shape describes.
func (m *Machine) ClassOfShape(shape heap.Shape) *Class {
	return m.Classes[*m.Heap.U32(heap.Addr(shape) + ShapeClassID)]
}

// ClassOf returns the class of an object.
func (m *Machine) ClassOf(object heap.Ref) *Class { return m.ClassOfShape(m.Heap.ShapeOf(object)) }

// MethodOfRecord returns the method that a record describes.
func (m *Machine) MethodOfRecord(record heap.Addr) *Method {
	return m.Methods[*m.Heap.U32(record + RecordMethodID)]
}
