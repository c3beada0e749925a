package vm

import (
	"slices"
	"strings"

	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// Access is what a call of a native is about to do to the fields or elements of an object.
// Reflection, VarHandles and the atomics all come down to these natives.
type Access struct {
	Object heap.Ref // null for memory that is no object's
	At     heap.Addr
	// Size is in bytes. It is 0 for a call that will throw instead.
	Size          int
	Reads, Writes bool
	// stored gives each byte that is written. It is nil if they are yet to be read or worked out.
	stored func(i int) byte
}

// Touches reports whether the access overlaps a variable of a type.
func (a Access) Touches(at heap.Addr, typ byte) bool {
	return a.Size > 0 && at < a.At+heap.Addr(a.Size) && a.At < at+heap.Addr(rt.SizeOfType(typ))
}

// Result returns the value that a variable will have after a write, if that can be known.
func (a Access) Result(m *rt.Machine, at heap.Addr, typ byte) (value rt.Value, known bool) {
	if a.stored == nil {
		return 0, false
	}
	for i, b := range m.Heap.Bytes(at, rt.SizeOfType(typ)) {
		if offset := int(at-a.At) + i; offset >= 0 && offset < a.Size {
			b = a.stored(offset)
		}
		value |= rt.Value(b) << (8 * i)
	}
	switch typ {
	case 'B':
		value = rt.Int(int32(int8(value)))
	case 'S':
		value = rt.Int(int32(int16(value)))
	}
	return value, true
}

// Accessor is a native that reaches into an object which it is given.
type Accessor struct {
	// Fields says that it can reach fields, and not only elements.
	Fields        bool
	Reads, Writes bool
	// Access describes a call that has yet to run.
	Access func(*rt.Call) Access
}

// AccessorOf describes a native, if it is an accessor.
func AccessorOf(method *rt.Method) (Accessor, bool) {
	if !method.Class.Loader.IsJDK() || !method.Flags.Has(classfile.Native) && method.Class.Name != "java/lang/StringUTF16" { // which has an intrinsic
		return Accessor{}, false
	}
	var access func(*rt.Call) Access
	switch class, name := method.Class.Name, method.Name; class {
	case "jdk/internal/misc/Unsafe":
		return unsafeAccessor(method)
	case "java/lang/System":
		if name == "arraycopy" {
			access = arraycopyAccess
		}
	case "java/lang/StringUTF16":
		if name == "putChar" {
			access = func(c *rt.Call) Access {
				return elementsOf(c.Machine, c.Ref(0), 2*c.Int(1), 2).storing(bytesOf(c.Arg(2), 2))
			}
		}
	case "java/lang/reflect/Array":
		if strings.HasPrefix(name, "set") {
			access = arraySetAccess
		}
	case rt.HelperName:
		access = shortcutAccess(name)
	case "java/io/FileInputStream", "java/io/RandomAccessFile":
		if strings.HasPrefix(name, "readBytes") {
			access = bufferAccess(1)
		}
	case "java/util/zip/Inflater", "java/util/zip/Deflater":
		if strings.HasSuffix(name, "flateBytesBytes") {
			access = bufferAccess(5)
		} else if strings.HasSuffix(name, "flateBufferBytes") {
			access = bufferAccess(4)
		}
	}
	return Accessor{Writes: true, Access: access}, access != nil
}

func bytesOf(v rt.Value, size int) func(int) byte {
	return func(i int) byte { return byte(v >> (8 * (i % size))) }
}

func bytesAt(c *rt.Call, start heap.Addr) func(int) byte {
	return func(i int) byte { return *c.Heap.U8(start + heap.Addr(i)) }
}

// unsafeAccessor covers the methods that take an object and an offset.
func unsafeAccessor(method *rt.Method) (Accessor, bool) {
	name, params := method.Name, slices.Collect(classfile.Params(method.Descriptor))
	if len(params) < 2 || params[0] != "Ljava/lang/Object;" || params[1] != "J" {
		return Accessor{}, false
	}
	operand := func(c *rt.Call, arg, size int) Access {
		a := Access{Object: c.Ref(arg), At: c.Ref(arg).Addr() + heap.Addr(c.Long(arg+1))}
		if c.Heap.Contains(a.At, int64(size)) {
			a.Size = size
		}
		return a
	}
	accessor := Accessor{Fields: true, Reads: strings.HasPrefix(name, "get") || strings.HasPrefix(name, "compareAnd"), Writes: !strings.HasPrefix(name, "get")}
	switch {
	case !accessor.Writes:
		accessor.Access = func(c *rt.Call) Access {
			a := operand(c, 1, rt.SizeOfType(method.ResultType()))
			a.Reads = true
			return a
		}
	case name == "setMemory0":
		accessor.Access = func(c *rt.Call) Access { return operand(c, 1, int(c.Long(3))).storing(bytesOf(c.Arg(4), 1)) }
	case name == "copyMemory0" || name == "copySwapMemory0":
		accessor.Access = func(c *rt.Call) Access {
			source, reversed := bytesAt(c, operand(c, 1, 0).At), 0
			if name == "copySwapMemory0" {
				reversed = int(c.Long(6)) - 1
			}
			return operand(c, 3, int(c.Long(5))).storing(func(i int) byte { return source(i ^ reversed) })
		}
	default:
		typ := params[2][0]
		size := rt.SizeOfType(typ)
		accessor.Access = func(c *rt.Call) Access {
			a := operand(c, 1, size).storing(bytesOf(c.Arg(c.ArgCount()-1), size))
			if a.Reads = accessor.Reads; a.Reads && a.Size > 0 {
				a.Writes = (c.Load(a.At, typ)^c.Arg(3))<<(64-8*size) == 0
			}
			return a
		}
	}
	return accessor, true
}

func (a Access) storing(stored func(int) byte) Access {
	a.Writes, a.stored = true, stored
	return a
}

// elementsOf is an access to part of an array, which is empty if that is out of bounds.
func elementsOf(m *rt.Machine, array heap.Ref, first, count int32) Access {
	if array == 0 || !m.ClassOf(array).IsArray() || first < 0 || count < 0 || int(first)+int(count) > m.Heap.Length(array) {
		return Access{}
	}
	size := rt.SizeOfType(m.ClassOf(array).Component.Type)
	return Access{Object: array, At: array.Addr() + heap.ArrayBase + heap.Addr(int(first)*size), Size: int(count) * size}
}

func arraycopyAccess(c *rt.Call) Access {
	source, target := elementsOf(c.Machine, c.Ref(0), c.Int(1), c.Int(4)), elementsOf(c.Machine, c.Ref(2), c.Int(3), c.Int(4))
	if source.Size == 0 || target.Size == 0 {
		return Access{}
	}
	from, to := c.ClassOf(source.Object).Component, c.ClassOf(target.Object).Component
	if from != to && (from.IsPrimitive() || to.IsPrimitive()) {
		return Access{}
	}
	if !from.IsSubtypeOf(to) { // the copy ends at the first element that does not fit
		elements := c.Refs(source.Object)[c.Int(1):][:c.Int(4)]
		if i := slices.IndexFunc(elements, func(r heap.Ref) bool { return r != 0 && !c.IsInstance(r, to) }); i >= 0 {
			target.Size = i * rt.SizeOfType('L')
		}
	}
	return target.storing(bytesAt(c, source.At))
}

func arraySetAccess(c *rt.Call) Access {
	a := elementsOf(c.Machine, c.Ref(0), c.Int(1), 1)
	if a.Size == 0 {
		return a
	}
	component, value, fits := c.ClassOf(a.Object).Component, c.Arg(2), false
	switch given := slices.Collect(classfile.Params(c.Code.Method.Descriptor))[2][0]; {
	case !component.IsPrimitive():
		fits = given == 'L' && (value.Ref() == 0 || c.IsInstance(value.Ref(), component))
	case given != 'L':
		value, fits = rt.Widen(value, given, component.Type)
	case value.Ref() != 0:
		value, fits = c.Unbox(value.Ref(), component.Type)
	}
	if !fits {
		return Access{}
	}
	return a.storing(bytesOf(value, a.Size))
}

// shortcutAccess covers the natives with which the helper does the long cases of Arrays.fill, String.getChars and ciphers.
func shortcutAccess(name string) func(*rt.Call) Access {
	switch name {
	case "fill":
		return func(c *rt.Call) Access {
			whole := elementsOf(c.Machine, c.Ref(0), 0, int32(c.Heap.Length(c.Ref(0))))
			return whole.storing(bytesOf(c.Arg(1), rt.SizeOfType(c.ClassOf(c.Ref(0)).Component.Type)))
		}
	case "inflate":
		return func(c *rt.Call) Access {
			source := bytesAt(c, elementsOf(c.Machine, c.Ref(0), c.Int(1), c.Int(4)).At)
			return elementsOf(c.Machine, c.Ref(2), c.Int(3), c.Int(4)).storing(func(i int) byte { return source(i/2) * byte(1-i%2) })
		}
	case "cipherBlocks":
		return func(c *rt.Call) Access { return elementsOf(c.Machine, c.Ref(4), c.Int(5), c.Int(3)).storing(nil) }
	}
	return nil
}

// ShowsAllWrites reports whether the shortcuts of a class write only through accessors.
func ShowsAllWrites(class string) bool {
	return class == "java/util/Arrays" || class == "java/lang/StringLatin1"
}

// bufferAccess covers a native that fills as much as it can of a range, which starts at an argument: array, offset and length.
func bufferAccess(arg int) func(*rt.Call) Access {
	return func(c *rt.Call) Access {
		return elementsOf(c.Machine, c.Ref(arg), c.Int(arg+1), c.Int(arg+2)).storing(nil)
	}
}
