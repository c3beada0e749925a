package lang

import (
	"slices"
	"strings"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
)

func arrayStore(format string, args ...any) error {
	return rt.Throw("java/lang/ArrayStoreException", "arraycopy: "+format, args...)
}

// elementName is how arraycopy's errors name an array's element type.
func elementName(array *rt.Class) string {
	if array.Component.IsPrimitive() {
		return array.Component.Name
	}
	return "object array"
}

func arraycopy(c *rt.Call) error {
	source, from, target, to, count := c.Ref(0), int(c.Int(1)), c.Ref(2), int(c.Int(3)), int(c.Int(4))
	sourceClass, targetClass := c.ClassOf(source), c.ClassOf(target)
	switch {
	case !sourceClass.IsArray():
		return arrayStore("source type %v is not an array", sourceClass)
	case !targetClass.IsArray():
		return arrayStore("destination type %v is not an array", targetClass)
	case sourceClass != targetClass && (sourceClass.Component.IsPrimitive() || targetClass.Component.IsPrimitive()):
		return arrayStore("type mismatch: can not copy %s[] into %s[]", elementName(sourceClass), elementName(targetClass))
	}
	outside := func(what string, index int, array heap.Ref) error {
		return rt.Throw(rt.IndexException, "arraycopy: %s index %d out of bounds for %s[%d]", what, index, elementName(sourceClass), c.Heap.Length(array))
	}
	switch {
	case from < 0:
		return outside("source", from, source)
	case to < 0:
		return outside("destination", to, target)
	case count < 0:
		return rt.Throw(rt.IndexException, "arraycopy: length %d is negative", count)
	case from+count > c.Heap.Length(source):
		return outside("last source", from+count, source)
	case to+count > c.Heap.Length(target):
		return outside("last destination", to+count, target)
	}

	var err error
	sourceType, targetType := sourceClass.Component, targetClass.Component
	if !sourceType.IsSubtypeOf(targetType) {
		for i, element := range c.Refs(source)[from : from+count] {
			if element == 0 || c.IsInstance(element, targetType) {
				continue
			}
			count, err = i, arrayStore("type mismatch: can not copy %v[] into %v[]", sourceType, targetType)
			if targetType.IsSubtypeOf(sourceType) {
				err = arrayStore("element type mismatch: can not cast one of the elements of %v[] to the type of the destination array, %v", sourceType, targetType)
			}
			break
		}
	}
	size := rt.SizeOfType(sourceType.Type)
	start := target.Addr() + heap.ArrayBase + heap.Addr(to*size)
	copy(c.Heap.Bytes(start, count*size), c.Heap.Bytes(source.Addr()+heap.ArrayBase+heap.Addr(from*size), count*size))
	if c.Worked(count); !sourceType.IsPrimitive() {
		c.Heap.Dirty(start, count*size)
	}
	return err
}

func bindArrays(table *bind.Table) {
	methods := bind.Methods{
		"newArray": notNull(func(c *rt.Call) error { return newArray(c, []int32{c.Int(1)}) }, 0),
		"multiNewArray": notNull(func(c *rt.Call) error {
			return newArray(c, append([]int32(nil), c.Heap.Elements[int32](c.Ref(1))...))
		}, 0, 1),
		"getLength": notNull(func(c *rt.Call) error {
			if !c.ClassOf(c.Ref(0)).IsArray() {
				return notAnArray()
			}
			return c.ReturnInt(int32(c.Heap.Length(c.Ref(0))))
		}, 0),
		"get": onElement(false, func(c *rt.Call, at heap.Addr, component *rt.Class) error {
			return c.ReturnRef(c.Box(component.Type, c.Load(at, component.Type)))
		}),
		"set": onElement(false, setElement),
	}
	for typ, name := range primitiveNames {
		methods["get"+name] = onElement(true, func(c *rt.Call, at heap.Addr, component *rt.Class) error {
			value, ok := rt.Widen(c.Load(at, component.Type), component.Type, typ)
			if !ok {
				return argumentMismatch()
			}
			return c.Return(value)
		})
		methods["set"+name] = onElement(true, func(c *rt.Call, at heap.Addr, component *rt.Class) error {
			value, ok := rt.Widen(c.Arg(2), typ, component.Type)
			if !ok {
				return argumentMismatch()
			}
			c.Store(at, component.Type, value)
			return nil
		})
	}
	table.Natives("java/lang/reflect/Array", methods)
	table.Natives(rt.HelperName, bind.Methods{
		"newArray": methods["newArray"],
		"newLargeMatrix": func(c *rt.Call) error {
			return c.ReturnRefOr(c.Thread.NewMultiArray(c.Class(2), []int32{c.Int(0), c.Int(1)}))
		},
	})
}

// primitiveNames yields each primitive type, and its name as it appears in accessors such as getInt.
func primitiveNames(yield func(typ byte, name string) bool) {
	for i, name := range strings.Fields("Boolean Byte Char Short Int Long Float Double") {
		if !yield(rt.PrimitiveTypes[i], name) {
			return
		}
	}
}

func notAnArray() error       { return rt.Throw(rt.IllegalArgumentException, "Argument is not an array") }
func argumentMismatch() error { return rt.Throw(rt.IllegalArgumentException, "argument type mismatch") }

func newArray(c *rt.Call, lengths []int32) error {
	class := c.Class(0)
	dimensions := len(class.Name) - len(strings.TrimLeft(class.Name, "[")) + len(lengths)
	if i := slices.IndexFunc(lengths, func(length int32) bool { return length < 0 }); i >= 0 {
		return rt.Throw("java/lang/NegativeArraySizeException", "%d", lengths[i])
	}
	if len(lengths) == 0 || class.Type == 'V' || dimensions > rt.MaxDimensions {
		return rt.Throw(rt.IllegalArgumentException, "")
	}
	for range lengths {
		class = c.ArrayOf(class)
	}
	return c.ReturnRefOr(c.Thread.NewMultiArray(class, lengths))
}

// onElement makes a native whose first arguments are an array and an index.
func onElement(primitiveOnly bool, access func(c *rt.Call, at heap.Addr, component *rt.Class) error) rt.Native {
	return notNull(func(c *rt.Call) error {
		component, index := c.ClassOf(c.Ref(0)).Component, int(c.Int(1))
		switch {
		case component == nil:
			return notAnArray()
		case primitiveOnly && !component.IsPrimitive():
			return rt.Throw(rt.IllegalArgumentException, "Argument is not an array of primitive type")
		case index < 0 || index >= c.Heap.Length(c.Ref(0)):
			return rt.Throw(rt.IndexException, "")
		}
		return access(c, c.Ref(0).Addr()+heap.ArrayBase+heap.Addr(index*rt.SizeOfType(component.Type)), component)
	}, 0)
}

func setElement(c *rt.Call, at heap.Addr, component *rt.Class) error {
	value := c.Arg(2)
	switch {
	case component.IsPrimitive() && value.Ref() == 0:
		return rt.Throw(rt.IllegalArgumentException, "")
	case component.IsPrimitive():
		var ok bool
		if value, ok = c.Unbox(value.Ref(), component.Type); !ok {
			return argumentMismatch()
		}
	case value.Ref() != 0 && !c.IsInstance(value.Ref(), component):
		return rt.Throw(rt.IllegalArgumentException, "array element type mismatch")
	}
	c.Store(at, component.Type, value)
	return nil
}
