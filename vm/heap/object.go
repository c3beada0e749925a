package heap

import "unsafe"

// An object starts with its Shape and a mark word; an array goes on with its
// length. Objects are multiples of eight bytes.
const (
	ShapeOffset  = 0
	MarkOffset   = 4
	HeaderSize   = 8
	LengthOffset = 8
	ArrayBase    = 16
)

// The mark word.
const (
	MarkLocked    = 1 << 0 // some thread holds the object's monitor
	MarkContended = 1 << 1 // threads wait for or on the monitor
	markAgeOne    = 1 << 2
	markAge       = 3 << 2 // young collections survived
	MarkHashShift = 4      // the rest is the identity hash, or zero until asked for
)

// Shape is the address of the record that describes a class to the collector
// and to machine code. The offsets of its reference fields precede it.
type Shape uint32

// The start of a shape. Higher packages lay out what follows ShapeExtra.
const (
	ShapeSize      = 0 // uint32: an instance's bytes
	ShapeKind      = 4 // uint8: a Kind
	ShapeShift     = 5 // uint8: log2 of an array element's bytes
	shapeRefFields = 6 // uint16
	shapeAnchor    = 8 // uint32: the Anchor of its Group, or 0
	ShapeExtra     = 12
)

// Kind says how the collector treats an object.
type Kind uint8

// The kinds from Weak on are subclasses of java.lang.ref.Reference.
const (
	PrimitiveArray Kind = iota
	RefArray
	Instance
	Weak
	Soft
	Phantom
	Final
)

// Layout is what the collector needs to know about a class.
type Layout struct {
	Kind  Kind
	Size  int      // of an instance
	Shift int      // of an array
	Refs  []uint32 // offsets of the strong reference fields
}

// NewShape makes a shape followed by extra zeroed bytes.
func (h *Heap) NewShape(layout Layout, extra int) Shape {
	before := alignUp(Addr(4*len(layout.Refs)), 8)
	a := h.NewRecord(int(before)+ShapeExtra+extra) + before
	*h.U32(a + ShapeSize) = uint32(alignUp(Addr(layout.Size), 8))
	*h.U8(a + ShapeKind) = uint8(layout.Kind)
	*h.U8(a + ShapeShift) = uint8(layout.Shift)
	*h.U16(a + shapeRefFields) = uint16(len(layout.Refs))
	copy(h.refFields(Shape(a)), layout.Refs)
	return Shape(a)
}

func (m Arena) refFields(s Shape) []uint32 {
	n := Addr(*m.U16(Addr(s) + shapeRefFields))
	return (*[1 << 16]uint32)(m.Pointer(Addr(s) - 4*n))[:n]
}

// KindOf returns how objects of a shape are laid out.
func (m Arena) KindOf(s Shape) Kind { return Kind(*m.U8(Addr(s) + ShapeKind)) }

// ShapeOf returns an object's shape.
func (m Arena) ShapeOf(r Ref) Shape { return Shape(*m.U32(r.Addr())) }

// Mark points to an object's mark word.
func (m Arena) Mark(r Ref) *uint32 { return m.U32(r.Addr() + MarkOffset) }

// Length returns an array's length.
func (m Arena) Length(array Ref) int { return int(*m.U32(array.Addr() + LengthOffset)) }

// InstanceSize returns the bytes that an instance of a shape takes.
func (m Arena) InstanceSize(s Shape) Addr { return Addr(*m.U32(Addr(s) + ShapeSize)) }

// ArraySize returns the bytes that an array of a shape takes.
func (m Arena) ArraySize(s Shape, length int) Addr {
	return (ArrayBase + Addr(length)<<(*m.U8(Addr(s) + ShapeShift)&3) + 7) &^ 7
}

// SizeOf returns the bytes that an object takes.
func (m Arena) SizeOf(r Ref) Addr {
	s := m.ShapeOf(r)
	if m.KindOf(s) >= Instance {
		return m.InstanceSize(s)
	}
	return m.ArraySize(s, m.Length(r))
}

// Element is the type of an array's elements as Go sees them.
type Element interface {
	~byte | ~uint16 | ~int16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~float32 | ~float64
}

// Elements views an array, until the next collection. Use SetElement to store references.
func (h *Heap) Elements[T Element](array Ref) []T {
	return unsafe.Slice((*T)(h.Pointer(array.Addr()+ArrayBase)), h.Length(array))
}

// SetElement stores into an array of references, unchecked.
func (m Arena) SetElement(array Ref, index int, value Ref) {
	m.StoreRef(array.Addr()+ArrayBase+4*Addr(index), value)
}

// Slots calls visit with the address of each reference in an object, a referent included.
func (h *Heap) Slots(r Ref, visit func(slot Addr)) {
	shape := h.ShapeOf(r)
	if h.KindOf(shape) == RefArray {
		for i := range Addr(h.Length(r)) {
			visit(r.Addr() + ArrayBase + 4*i)
		}
	}
	for _, offset := range h.refFields(shape) {
		visit(r.Addr() + Addr(offset))
	}
	if h.KindOf(shape) >= Weak {
		visit(r.Addr() + h.References.Referent)
	}
}
