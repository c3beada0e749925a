package lang

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
)

// With one thread running at a time, every access is atomic and ordered:
// the volatile accessors are the plain ones, and fences do nothing.
func bindUnsafe(table *bind.Table) {
	fieldOffset := notNull(func(c *rt.Call) error { return c.ReturnLong(unsafeOffset(c, reflectedField(c, c.Ref(1)))) }, 1)
	methods := bind.Methods{
		"loadFence": bind.Nothing, "storeFence": bind.Nothing, "fullFence": bind.Nothing,

		"objectFieldOffset0": fieldOffset,
		"staticFieldOffset0": fieldOffset,
		"objectFieldOffset1": namedFieldOffset,
		"staticFieldBase0":   func(c *rt.Call) error { return c.ReturnClass(reflectedField(c, c.Ref(1)).Class) },
		"arrayBaseOffset0":   ofArrayClass(func(*rt.Class) int { return heap.ArrayBase }),
		"arrayIndexScale0":   ofArrayClass(func(component *rt.Class) int { return rt.SizeOfType(component.Type) }),

		"allocateInstance":        notNull(func(c *rt.Call) error { return allocateInstance(c, c.Class(1)) }, 1),
		"ensureClassInitialized0": func(c *rt.Call) error { return c.Thread.Initialize(c.Class(1)) },
		"shouldBeInitialized0":    func(c *rt.Call) error { return c.ReturnBool(c.Class(1).State != rt.Initialized) },
		"throwException":          notNull(func(c *rt.Call) error { return rt.Rethrow(c.Ref(1)) }, 1),

		"allocateMemory0":   func(c *rt.Call) error { return c.ReturnLong(int64(c.Heap.Direct.Allocate(c.Long(1)))) },
		"freeMemory0":       func(c *rt.Call) error { c.Heap.Direct.Free(heap.Addr(c.Long(1))); return nil },
		"reallocateMemory0": reallocateMemory,
		"setMemory0": func(c *rt.Call) error {
			memory := c.Heap.Bytes(address(c, 1), int(c.Long(3)))
			if clear(memory); c.Int(4) != 0 {
				for i := range memory {
					memory[i] = byte(c.Int(4))
				}
			}
			return nil
		},
		"copyMemory0":     func(c *rt.Call) error { copyMemory(c); return nil },
		"copySwapMemory0": func(c *rt.Call) error { swapBytes(copyMemory(c), int(c.Long(6))); return nil },
	}
	bindAccessors(methods, 'L', "Reference")
	for typ, name := range primitiveNames {
		bindAccessors(methods, typ, name)
	}
	table.Natives("jdk/internal/misc/Unsafe", methods)
}

// address reads an object and an offset from arguments i and i+1. With no object, the offset is the address.
func address(c *rt.Call, i int) heap.Addr { return c.Ref(i).Addr() + heap.Addr(c.Long(i+1)) }

func bindAccessors(methods bind.Methods, typ byte, name string) {
	get := func(c *rt.Call) error {
		value := c.Load(address(c, 1), typ)
		if typ == 'Z' {
			value = rt.Bool(value != 0)
		}
		return c.Return(value)
	}
	put := func(c *rt.Call) error { c.Store(address(c, 1), typ, c.Arg(3)); return nil }
	methods["get"+name], methods["get"+name+"Volatile"] = get, get
	methods["put"+name], methods["put"+name+"Volatile"] = put, put

	exchange := func(c *rt.Call) (old rt.Value, stored bool) {
		old = c.Load(address(c, 1), typ)
		if stored = old == c.Arg(3) || typ != 'J' && old.Int() == c.Int(3); stored {
			c.Store(address(c, 1), typ, c.Arg(4))
		}
		return old, stored
	}
	methods["compareAndSet"+name] = func(c *rt.Call) error { _, stored := exchange(c); return c.ReturnBool(stored) }
	methods["compareAndExchange"+name] = func(c *rt.Call) error { old, _ := exchange(c); return c.Return(old) }
}

func namedFieldOffset(c *rt.Call) error {
	name := c.UTFString(c.Ref(2))
	for _, f := range c.Class(1).Fields {
		if f.Name == name {
			return c.ReturnLong(unsafeOffset(c, f))
		}
	}
	return rt.Throw(rt.InternalError, "%s", name)
}

func ofArrayClass(measure func(component *rt.Class) int) rt.Native {
	return func(c *rt.Call) error {
		if !c.Class(1).IsArray() {
			return rt.Throw(rt.NoClassDefFoundError, "java/lang/InvalidClassException")
		}
		return c.ReturnInt(int32(measure(c.Class(1).Component)))
	}
}

func copyMemory(c *rt.Call) (target []byte) {
	target = c.Heap.Bytes(address(c, 3), int(c.Long(5)))
	copy(target, c.Heap.Bytes(address(c, 1), len(target)))
	return target
}

// swapBytes reverses each element of 2, 4 or 8 bytes, a word at a time.
func swapBytes(memory []byte, size int) {
	const lowBytes = 0x00ff00ff00ff00ff
	words, rest := len(memory)&^7, memory[len(memory)&^7:]
	for i := 0; i < words; i += 8 {
		word := memory[i : i+8 : i+8]
		if x := binary.LittleEndian.Uint64(word); size == 2 {
			binary.LittleEndian.PutUint64(word, x&lowBytes<<8|x>>8&lowBytes)
		} else {
			binary.LittleEndian.PutUint64(word, bits.RotateLeft64(bits.ReverseBytes64(x), 8*size))
		}
	}
	for element := range slices.Chunk(rest, size) {
		slices.Reverse(element)
	}
}

func reallocateMemory(c *rt.Call) error {
	direct, old, size := &c.Heap.Direct, heap.Addr(c.Long(1)), c.Long(2)
	block := direct.Allocate(size)
	if block != 0 {
		copy(c.Heap.Bytes(block, int(size)), c.Heap.Bytes(old, int(direct.SizeOf(old))))
		direct.Free(old)
	}
	return c.ReturnLong(int64(block))
}
