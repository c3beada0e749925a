package jdwp

import (
	"slices"

	"jdbg/debugger"
	"jdbg/inspect"
	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// The commands on objects, their fields and their methods.

// readFieldOf reads a field that an instance of class has. Without an instance, it must be static.
func (x *exchange) readFieldOf(class *rt.Class, instance heap.Ref) *rt.Field {
	field := x.readField()
	require(class.IsSubtypeOf(field.Class) && (instance != 0 || field.IsStatic()), errInvalidField)
	return field
}

func getValues(x *exchange, class *rt.Class, instance heap.Ref) {
	count := x.in.count()
	x.out.int(count)
	for range count {
		field := x.readFieldOf(class, instance)
		x.writeValue(field.Type, x.GetField(instance, field))
	}
}

func setValues(x *exchange, class *rt.Class, instance heap.Ref) {
	values := map[*rt.Field]rt.Value{}
	for range x.in.count() {
		field := x.readFieldOf(class, instance)
		values[field] = must(x.Convert(x.readUntagged(field.Type), field.Descriptor, field.Class.Loader))
	}
	for field, value := range values {
		x.SetField(instance, field, value)
	}
}

func getStatics(x *exchange) { getValues(x, x.readClass(), 0) }
func setStatics(x *exchange) { setValues(x, x.readClass(), 0) }

func getFields(x *exchange) {
	object := x.readObject()
	getValues(x, x.ClassOf(object), object)
}

func setFields(x *exchange) {
	object := x.readObject()
	setValues(x, x.ClassOf(object), object)
}

func stringValue(x *exchange) {
	x.out.string(x.GoString(x.readInstance("java/lang/String", errInvalidString)))
}

func monitorInfo(x *exchange) {
	object := x.readObject()
	owner, entries := x.MonitorHolder(object)
	x.writeThread(owner)
	x.out.int(entries)
	entrants, waiters := x.MonitorQueues(object)
	list(&x.out, slices.Concat(entrants, waiters), x.writeThread)
}

func disableCollection(x *exchange) {
	id := x.readObjectID()
	if must(x.Objects.Ref(id)); !x.client.pinned[id] {
		x.client.pinned[id] = true
		x.Objects.Pin(id)
	}
}

func enableCollection(x *exchange) {
	if id := x.readObjectID(); x.client.pinned[id] {
		delete(x.client.pinned, id)
		x.Objects.Unpin(id)
	}
}

func isCollected(x *exchange) {
	id := x.readObjectID()
	require(id != 0, errInvalidObject)
	_, err := x.Objects.Ref(id)
	x.out.bool(err != nil)
}

func (x *exchange) readLimit() int {
	limit := x.in.int()
	require(limit >= 0, errIllegalArgument)
	return limit
}

func instances(x *exchange) { list(&x.out, x.Instances(x.readClass(), x.readLimit()), x.writeTagged) }

func referringObjects(x *exchange) {
	list(&x.out, x.Referrers(x.readObject(), x.readLimit()), x.writeTagged)
}

func (x *exchange) readArray() heap.Ref {
	array := x.readObject()
	require(x.ClassOf(array).IsArray(), errInvalidArray)
	return array
}

func getElements(x *exchange) {
	array, first, count := x.readArray(), x.in.int(), x.in.int()
	typ, length := x.ClassOf(array).Component.Type, x.Heap.Length(array)
	if count == -1 {
		count = length - first
	}
	require(first >= 0 && (first < length || first == 0 && count == 0), errInvalidIndex)
	require(count >= 0 && first+count <= length, errInvalidLength)
	x.out.byte(typ)
	x.out.int(count)
	for i := first; i < first+count; i++ {
		if value := x.Load(inspect.ElementAddress(array, typ, i), typ); rt.IsReference(typ) {
			x.writeTagged(value.Ref())
		} else {
			x.writePrimitive(typ, value)
		}
	}
}

func setElements(x *exchange) {
	array, first, count := x.readArray(), x.in.int(), x.in.int()
	component, length := x.ClassOf(array).Component, x.Heap.Length(array)
	require(first >= 0 && first < length, errInvalidIndex)
	require(count >= 0 && first+count <= length, errInvalidLength)
	var values []debugger.Value
	for range count {
		values = append(values, x.readUntagged(component.Type))
	}
	check(x.SetElements(array, first, values))
}

func newArray(x *exchange) {
	class, length := x.readClass(), x.in.int()
	require(class.IsArray(), errInvalidClass)
	require(length >= 0, errIllegalArgument)
	x.writeKeptObject(must(x.CreateArray(class, length)))
}

func invokeStatic(x *exchange) {
	class, t, method := x.readClass(), x.readCarrier(errInvalidThread), x.readMethod()
	require(method.IsStatic() && method.Name != "<clinit>" && (class == method.Class || class.IsSubtypeOf(method.Class) && !method.Class.IsInterface()), errInvalidMethod)
	invoke(x, debugger.Call{Thread: t, Method: method})
}

func newInstance(x *exchange) {
	class, t, method := x.readClass(), x.readCarrier(errInvalidThread), x.readMethod()
	require(method.Name == "<init>" && method.Class == class, errInvalidMethod)
	require(!class.Flags.Has(classfile.Interface), errInvalidClass)
	invoke(x, debugger.Call{Thread: t, Method: method})
}

func invokeVirtual(x *exchange) {
	receiver := x.readObjectID()
	t, class, method := x.readCarrier(errInvalidThread), x.readClass(), x.readMethod()
	require(must(x.Objects.Ref(receiver)) != 0, errInvalidObject)
	require(method.Name[0] != '<' && (class.IsSubtypeOf(method.Class) || method.Class.IsSubtypeOf(class)), errInvalidMethod)
	invoke(x, debugger.Call{Thread: t, Method: method, Receiver: receiver})
}

// invoke reads the arguments and options that all calls end with, and replies when the call is over.
func invoke(x *exchange, call debugger.Call) {
	const singleThreaded, nonVirtual = 1, 2
	for range x.in.count() {
		call.Args = append(call.Args, x.readValue())
	}
	options := x.in.int()
	call.Alone, call.NonVirtual = options&singleThreaded != 0, options&nonVirtual != 0
	require(x.AtEvent(call.Thread) || !x.Calling(call.Thread), errAlreadyInvoking)
	require(call.Thread.Suspensions() > 0, errInvalidThread)
	check(x.Invoke(call, func(outcome debugger.Outcome) {
		x.writeKept(outcome.Value)
		x.writeKeptObject(outcome.Thrown)
		x.reply()
	}))
	x.deferred = true
}
