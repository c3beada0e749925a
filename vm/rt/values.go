package rt

import (
	"math"
	"strings"

	"jdbg/vm/heap"
)

// Value is the bits of a slot. Whatever is narrower than 64 bits is widened
// to an int, as Java does, and then extended with zeroes.
type Value uint64

// Int makes the Value of an int, short, char or byte.
func Int(v int32) Value { return Value(uint32(v)) }

// Long makes the Value of a long.
func Long(v int64) Value { return Value(v) }

// Float makes the Value of a float.
func Float(v float32) Value { return Value(math.Float32bits(v)) }

// Double makes the Value of a double.
func Double(v float64) Value { return Value(math.Float64bits(v)) }

// Ref makes the Value of a reference.
func Ref(v heap.Ref) Value { return Value(v) }

// Bool makes the Value of a boolean.
func Bool(v bool) Value {
	if v {
		return 1
	}
	return 0
}

// Int reads an int.
func (v Value) Int() int32 { return int32(v) }

// Long reads a long.
func (v Value) Long() int64 { return int64(v) }

// Float reads a float.
func (v Value) Float() float32 { return math.Float32frombits(uint32(v)) }

// Double reads a double.
func (v Value) Double() float64 { return math.Float64frombits(uint64(v)) }

// Ref reads a reference.
func (v Value) Ref() heap.Ref { return heap.Ref(v) }

// Bool reads a boolean.
func (v Value) Bool() bool { return uint32(v) != 0 }

// Load reads a field or element, given its descriptor's first character.
func (m *Machine) Load(at heap.Addr, typ byte) Value {
	switch h := m.Heap; typ {
	case 'Z', 'B':
		return Int(int32(int8(*h.U8(at))))
	case 'C':
		return Value(*h.U16(at))
	case 'S':
		return Int(int32(int16(*h.U16(at))))
	case 'J', 'D':
		return Value(*h.U64(at))
	default:
		return Value(*h.U32(at))
	}
}

// Store writes a field or element, given its descriptor's first character.
func (m *Machine) Store(at heap.Addr, typ byte, v Value) {
	switch h := m.Heap; typ {
	case 'Z':
		*h.U8(at) = uint8(v & 1)
	case 'B':
		*h.U8(at) = uint8(v)
	case 'C', 'S':
		*h.U16(at) = uint16(v)
	case 'J', 'D':
		*h.U64(at) = uint64(v)
	case 'L', '[':
		h.StoreRef(at, v.Ref())
	default:
		*h.U32(at) = uint32(v)
	}
}

// BoxName is the internal name of the class that boxes a primitive type.
func BoxName(typ byte) string {
	return [...]string{
		"java/lang/Boolean", "java/lang/Byte", "java/lang/Character", "java/lang/Short", "java/lang/Integer",
		"java/lang/Long", "java/lang/Float", "java/lang/Double", "java/lang/Void",
	}[strings.IndexByte(PrimitiveTypes, typ)]
}

// Box returns v as an object: a new box for a primitive type, null for void.
func (m *Machine) Box(typ byte, v Value) heap.Ref {
	switch {
	case typ == 'V':
		return 0
	case IsReference(typ):
		return v.Ref()
	}
	box := m.New(m.BootClass(BoxName(typ)))
	box.Set("value", v)
	return box.Self
}

// SharedBox returns the instance of Integer or Long that valueOf shares for a value, or null. The class has used its cache.
func (m *Machine) SharedBox(class *Class, value int64) heap.Ref {
	const least = -128
	cache := m.Refs(m.Static(m.BootClass(class.Name+"$"+strings.TrimPrefix(class.Name, "java/lang/")+"Cache"), "cache").Ref())
	if value < least || value >= least+int64(len(cache)) {
		return 0
	}
	return cache[value-least]
}

// Unbox returns what a box holds, widened to typ, and whether Java allows that.
func (m *Machine) Unbox(box heap.Ref, typ byte) (Value, bool) {
	if box == 0 {
		return 0, false
	}
	class := m.ClassOf(box)
	field := class.FieldNamed("value")
	if field == nil || IsReference(field.Type) || class.Name != BoxName(field.Type) {
		return 0, false
	}
	return Widen(m.Load(box.Addr()+field.Offset, field.Type), field.Type, typ)
}

// Widen applies a widening primitive conversion, and reports whether there is one.
func Widen(v Value, from, to byte) (Value, bool) {
	const order = "BSIJFD"
	if from == to {
		return v, true
	}
	rank := strings.IndexByte(order, from)
	if from == 'C' {
		rank = 1
	}
	if rank < 0 || strings.IndexByte(order, to) <= rank {
		return 0, false
	}
	whole := int64(v.Int())
	switch from {
	case 'F':
		return Double(float64(v.Float())), true
	case 'J':
		whole = v.Long()
	}
	switch to {
	case 'J':
		return Long(whole), true
	case 'F':
		return Float(float32(whole)), true
	case 'D':
		return Double(float64(whole)), true
	}
	return v, true
}
