package rt

import (
	"fmt"
	"math"

	"jdbg/vm/heap"
)

// Object reaches the fields of a class library object by name. Like any Ref, it is stale after a collection.
type Object struct {
	Self    heap.Ref
	machine *Machine
}

// Object wraps a reference that is not null.
func (m *Machine) Object(r heap.Ref) Object { return Object{r, m} }

// New allocates an instance without collecting, and runs no constructor.
func (m *Machine) New(c *Class) Object { return Object{m.Heap.New(c.Shape), m} }

// Has reports whether this JDK's class has a field.
func (o Object) Has(name string) bool { return o.machine.ClassOf(o.Self).FieldNamed(name) != nil }

// recentField is an entry of a cache that is much quicker than a map, since names are mostly the same few constants.
type recentField struct {
	shape heap.Shape
	name  string
	field *Field
}

func (o Object) field(name string) *Field {
	m := o.machine
	shape := m.Heap.ShapeOf(o.Self)
	const spread, bits = 0x9e3779b1, 7
	recent := &m.recentFields[(uint32(shape)+uint32(len(name))<<16+uint32(name[0])<<8+uint32(name[len(name)-1]))*spread>>(32-bits)]
	if recent.shape != shape || recent.name != name {
		*recent = recentField{shape, name, m.ClassOfShape(shape).MustField(name)}
	}
	return recent.field
}

// Get reads a field.
func (o Object) Get(name string) Value {
	f := o.field(name)
	return o.machine.Load(o.Self.Addr()+f.Offset, f.Type)
}

// Set writes a field.
func (o Object) Set(name string, v Value) {
	f := o.field(name)
	o.machine.Store(o.Self.Addr()+f.Offset, f.Type, v)
}

// Int reads a field no wider than an int.
func (o Object) Int(name string) int32 { return o.Get(name).Int() }

// Ref reads a reference field.
func (o Object) Ref(name string) heap.Ref { return o.Get(name).Ref() }

// SetInt writes a field no wider than an int.
func (o Object) SetInt(name string, v int32) { o.Set(name, Int(v)) }

// SetRef writes a reference field.
func (o Object) SetRef(name string, v heap.Ref) { o.Set(name, Ref(v)) }

// Static reads a static field of a class library class.
func (m *Machine) Static(c *Class, name string) Value {
	f := c.MustField(name)
	return m.Load(f.Offset, f.Type)
}

// SetStatic writes a static field of a class library class.
func (m *Machine) SetStatic(c *Class, name string, v Value) {
	f := c.MustField(name)
	m.Store(f.Offset, f.Type, v)
}

// NewArray allocates an array of a small length without collecting.
func (m *Machine) NewArray(component *Class, length int) heap.Ref {
	return m.Heap.NewArray(m.ArrayOf(component).Shape, length)
}

// NewArrayOf allocates an array that holds elements, without collecting.
func (m *Machine) NewArrayOf(component *Class, elements []heap.Ref) heap.Ref {
	array := m.NewArray(component, len(elements))
	for i, element := range elements {
		m.Heap.SetElement(array, i, element)
	}
	return array
}

// NewPrimitives allocates an array of the primitive type typ that holds elements, without collecting.
func (m *Machine) NewPrimitives[T heap.Element](typ byte, elements []T) heap.Ref {
	array := m.NewArray(m.Primitive(typ), len(elements))
	copy(m.Heap.Elements[T](array), elements)
	return array
}

// NewBytes allocates a byte[] without collecting. A nil slice gives null.
func (m *Machine) NewBytes(data []byte) heap.Ref {
	if data == nil {
		return 0
	}
	return m.NewPrimitives('B', data)
}

// Refs views an array of references until the next collection; null has no elements.
func (m *Machine) Refs(array heap.Ref) []heap.Ref {
	if array == 0 {
		return nil
	}
	return m.Heap.Elements[heap.Ref](array)
}

// Reserve makes room for size bytes that the program asked for, or fails with
// OutOfMemoryError. It may collect: references held in Go are stale afterwards.
func (t *Thread) Reserve(size heap.Addr) error {
	if t.makeRoom(size) {
		return nil
	}
	if t.Machine.doomed != nil {
		return t.Machine.retryAfterDiscarding()
	}
	return t.outOfMemory(heapSpace)
}

const heapSpace = "Java heap space"

func (t *Thread) outOfMemory(message string) error {
	if m := t.Machine; m.Options.ExitOnOutOfMemory {
		fmt.Fprintln(m.Log, "Terminating due to java.lang.OutOfMemoryError:", message)
		m.Halt(3)
	}
	return Rethrow(t.newErrorInPlace("java/lang/OutOfMemoryError", message))
}

// Allocate is the new instruction: it may collect.
func (t *Thread) Allocate(shape heap.Shape) (heap.Ref, error) {
	h := t.Machine.Heap
	if err := t.Reserve(h.InstanceSize(shape)); err != nil {
		return 0, err
	}
	object := h.New(shape)
	if h.KindOf(shape) >= heap.Weak && t.Machine.World.Logged() {
		t.Machine.number(object)
	}
	return object, nil
}

// MaxArrayLength is HotSpot's limit.
const MaxArrayLength = math.MaxInt32 - 2

func (t *Thread) checkLength(length int32) error {
	switch {
	case length < 0:
		return Throw("java/lang/NegativeArraySizeException", "%d", length)
	case length > MaxArrayLength:
		return t.outOfMemory("Requested array size exceeds VM limit")
	}
	return nil
}

// AllocateArray is the newarray instruction: it may collect.
func (t *Thread) AllocateArray(shape heap.Shape, length int32) (heap.Ref, error) {
	h := t.Machine.Heap
	if err := t.checkLength(length); err != nil {
		return 0, err
	}
	if err := t.Reserve(h.ArraySize(shape, int(length))); err != nil {
		return 0, err
	}
	t.Machine.Worked(int(length))
	return h.NewArray(shape, int(length)), nil
}

// NewMultiArray is the multianewarray instruction: it may collect.
func (t *Thread) NewMultiArray(c *Class, lengths []int32) (heap.Ref, error) {
	h := t.Machine.Heap
	total, count, level := 0.0, 1.0, c
	for _, length := range lengths {
		if err := t.checkLength(length); err != nil {
			return 0, err
		}
		total += count * float64(h.ArraySize(level.Shape, int(length)))
		count, level = count*float64(length), level.Component
	}
	if err := t.Reserve(heap.Addr(min(total, 2*heap.MaxSize))); err != nil {
		return 0, err
	}
	return t.Machine.fillMultiArray(c, lengths), nil
}

func (m *Machine) fillMultiArray(c *Class, lengths []int32) heap.Ref {
	array := m.Heap.NewArray(c.Shape, int(lengths[0]))
	if len(lengths) > 1 {
		for i := range int(lengths[0]) {
			m.Heap.SetElement(array, i, m.fillMultiArray(c.Component, lengths[1:]))
		}
	}
	return array
}

// The sequence of identity hashes, which compiled code draws from too.
const (
	HashMultiplier = 0x2c9277b5
	HashIsSet      = 1 << 31 // in the mark word: keeps a hash from being zero
)

// IdentityHash returns an object's identity hash, drawing it from a fixed sequence the first time.
func (m *Machine) IdentityHash(object heap.Ref) int32 {
	mark := m.Heap.Mark(object)
	if state := m.Heap.U32(m.HashState); *mark>>heap.MarkHashShift == 0 {
		*state = *state*HashMultiplier + 1
		*mark |= (*state^*state>>15)<<heap.MarkHashShift | HashIsSet
	}
	return int32(*mark >> heap.MarkHashShift)
}

// IsInstance reports whether object, which is not null, can be assigned to c.
func (m *Machine) IsInstance(object heap.Ref, c *Class) bool { return m.ClassOf(object).IsSubtypeOf(c) }
