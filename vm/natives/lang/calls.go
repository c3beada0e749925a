package lang

import (
	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
)

func bindReflectiveCalls(table *bind.Table) {
	table.Natives("jdk/internal/reflect/NativeMethodAccessorImpl", bind.Methods{"invoke0": invokeMethod})
	table.Natives("jdk/internal/reflect/NativeConstructorAccessorImpl", bind.Methods{"newInstance0": invokeConstructor})
	table.Natives("jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor", bind.Methods{"invoke0": invokeMethod})
	table.Natives("jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor", bind.Methods{"newInstance0": invokeConstructor})
}

// unboxArguments turns a receiver and an Object[] into slots. It checks their number and the primitives' types.
func unboxArguments(c *rt.Call, method *rt.Method, receiver, array heap.Ref) ([]rt.Value, error) {
	var slots []rt.Value
	if !method.IsStatic() {
		slots = append(slots, rt.Ref(receiver))
	}
	given, expected := c.Refs(array), 0
	for range classfile.Params(method.Descriptor) {
		expected++
	}
	if len(given) != expected {
		return nil, rt.Throw(rt.IllegalArgumentException, "wrong number of arguments")
	}
	for param := range classfile.Params(method.Descriptor) {
		value := rt.Ref(given[0])
		if given = given[1:]; !rt.IsReference(param[0]) {
			if value == 0 {
				return nil, rt.Throw(rt.IllegalArgumentException, "")
			}
			var ok bool
			if value, ok = c.Unbox(value.Ref(), param[0]); !ok {
				return nil, argumentMismatch()
			}
		}
		if slots = append(slots, value); classfile.Slots(param) == 2 {
			slots = append(slots, 0)
		}
	}
	return slots, nil
}

// checkArguments throws what reflection throws for arguments that do not fit the executable in argument 0.
func checkArguments(c *rt.Call, method *rt.Method, array heap.Ref) error {
	if _, err := unboxArguments(c, method, 0, array); err != nil {
		return err
	}
	for i, mirror := range c.Refs(c.Fields(0).Ref("parameterTypes")) {
		if param, arg := c.Mirrored(mirror), c.Refs(array)[i]; !param.IsPrimitive() && arg != 0 && !c.IsInstance(arg, param) {
			return argumentMismatch()
		}
	}
	return nil
}

func invokeMethod(c *rt.Call) error {
	method := reflectedMethod(c, c.Ref(0))
	if err := c.Thread.Initialize(method.Class); err != nil {
		return err
	}
	if receiver := c.Ref(1); !method.IsStatic() {
		if receiver == 0 {
			return rt.NullPointer()
		}
		if !c.IsInstance(receiver, method.Class) {
			return rt.Throw(rt.IllegalArgumentException, "object is not an instance of declaring class")
		}
	}
	if err := checkArguments(c, method, c.Ref(2)); err != nil {
		return err
	}
	return c.BecomeHelper("invokeReflectively", rt.Int(method.ID), c.Arg(1), c.Arg(2))
}

func invokeConstructor(c *rt.Call) error {
	constructor := reflectedMethod(c, c.Ref(0))
	if err := c.Thread.Initialize(constructor.Class); err != nil {
		return err
	}
	if err := checkArguments(c, constructor, c.Ref(1)); err != nil {
		return err
	}
	return c.BecomeHelper("constructReflectively", rt.Ref(constructor.Class.Mirror), rt.Int(constructor.ID), c.Arg(1))
}
