package jdwp

import (
	"encoding/binary"
	"strings"

	"jdbg/debugger"
	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// exchange is one command and its reply, or one event packet. Its read and
// write methods translate between the protocol's IDs and what they name.
//
// A type's ID is its mirror's, a thread's its java.lang.Thread's and a
// module's its java.lang.Module's. A method's is its own, or 0 if its code is
// obsolete. A field's is its class's number and its index. A frame's is its
// thread's number, the version of the stack and its depth.
type exchange struct {
	*debugger.Target
	client *client
	id     uint32
	in     decoder
	out    encoder
	// deferred is set by a command that sends its reply later.
	deferred bool
}

func (x *exchange) readObjectID() debugger.ObjectID { return debugger.ObjectID(x.in.long()) }

func (x *exchange) readObjectOrNull() heap.Ref { return must(x.Objects.Ref(x.readObjectID())) }

func (x *exchange) readObject() heap.Ref {
	object := x.readObjectOrNull()
	require(object != 0, errInvalidObject)
	return object
}

// readInstance reads an object that must be an instance of a class of the boot loader.
func (x *exchange) readInstance(class string, otherwise errorCode) heap.Ref {
	object := x.readObject()
	require(x.isA(object, class), otherwise)
	return object
}

func (x *exchange) isA(object heap.Ref, bootClass string) bool {
	class := x.Boot.Classes[bootClass]
	return class != nil && x.IsInstance(object, class)
}

func (x *exchange) readClass() *rt.Class {
	return x.Mirrored(x.readInstance("java/lang/Class", errInvalidClass))
}

func (x *exchange) readThreadObject() heap.Ref {
	return x.readInstance("java/lang/Thread", errInvalidThread)
}

func (x *exchange) readLiveThread() heap.Ref {
	thread := x.readThreadObject()
	require(x.IsAlive(thread), errInvalidThread)
	return thread
}

// readCarrier reads a thread that is alive and has its frames on a real stack.
func (x *exchange) readCarrier(otherwise errorCode) *rt.Thread {
	thread := x.readLiveThread()
	t := x.Carrier(thread)
	require(t != nil && x.Heap.Get(t.Mounted) == thread, otherwise)
	return t
}

func (x *exchange) readMethod() *rt.Method {
	id := x.in.long()
	require(id > 0 && id < uint64(len(x.Methods)) && !x.IsHelper(x.Methods[id].Class), errInvalidMethod)
	return x.Methods[id]
}

func (x *exchange) readField() *rt.Field {
	id := x.in.long()
	class, index := id>>16, int(id&0xffff)
	require(class > 0 && class < uint64(len(x.Classes)) && index < len(x.Classes[class].Fields), errInvalidField)
	field := x.Classes[class].Fields[index]
	require(!field.Injected, errInvalidField)
	return field
}

func (x *exchange) readLocation() (method *rt.Method, bci int) {
	x.in.byte()
	x.readClass()
	return x.readMethod(), int(x.in.long())
}

// onStack makes the handler of a command that starts with a suspended thread.
func onStack(handle func(*exchange, debugger.Stack)) func(*exchange) {
	return func(x *exchange) { check(x.WithStack(x.readThreadObject(), func(s debugger.Stack) { handle(x, s) })) }
}

func frameID(s debugger.Stack, depth int) uint64 {
	return 1<<62 | uint64(s.Thread.ID&0x3fff)<<48 | uint64(s.Version&0xffffff)<<24 | uint64(depth)
}

// readDepth reads the ID of one of a stack's frames.
func (x *exchange) readDepth(s debugger.Stack) int {
	id := x.in.long()
	depth := int(id & 0xffffff)
	require(id == frameID(s, depth) && depth < len(s.Inner(depth+1)), errInvalidFrame)
	return depth
}

// Tags that stand for references.
const referenceTags = "L[stglc"

// readUntagged reads a value, given its tag or the first character of its descriptor.
func (x *exchange) readUntagged(tag byte) debugger.Value {
	var bits rt.Value
	switch tag {
	case 'V':
	case 'Z':
		bits = rt.Bool(x.in.bool())
	case 'B':
		bits = rt.Int(int32(int8(x.in.byte())))
	case 'C':
		bits = rt.Value(binary.BigEndian.Uint16(x.in.take(2)))
	case 'S':
		bits = rt.Int(int32(int16(binary.BigEndian.Uint16(x.in.take(2)))))
	case 'I', 'F':
		bits = rt.Int(int32(x.in.int()))
	case 'J', 'D':
		bits = rt.Value(x.in.long())
	default:
		require(strings.IndexByte(referenceTags, tag) >= 0, errInvalidTag)
		tag, bits = 'L', rt.Value(x.in.long())
	}
	return debugger.Value{Type: tag, Bits: uint64(bits)}
}

func (x *exchange) readValue() debugger.Value { return x.readUntagged(x.in.byte()) }

func (x *exchange) writeObject(object heap.Ref) { x.out.long(uint64(x.Objects.ID(object))) }

func (x *exchange) writeTagged(object heap.Ref) {
	x.out.byte(x.tagOf(object))
	x.writeObject(object)
}

func (x *exchange) tagOf(object heap.Ref) byte {
	if object == 0 {
		return 'L'
	}
	switch class := x.ClassOf(object); {
	case class.IsArray():
		return '['
	case class == x.Known.String:
		return 's'
	case class == x.Known.Class:
		return 'c'
	case class.IsSubtypeOf(x.Known.Thread):
		return 't'
	case x.isA(object, "java/lang/ThreadGroup"):
		return 'g'
	case x.isA(object, "java/lang/ClassLoader"):
		return 'l'
	}
	return 'L'
}

func (x *exchange) writePrimitive(typ byte, v rt.Value) {
	switch typ {
	case 'Z', 'B':
		x.out.byte(byte(v))
	case 'C', 'S':
		x.out.data = binary.BigEndian.AppendUint16(x.out.data, uint16(v))
	case 'I', 'F':
		x.out.int(int(v.Int()))
	case 'J', 'D':
		x.out.long(uint64(v))
	}
}

// writeValue writes a tagged value, given the first character of its descriptor.
func (x *exchange) writeValue(typ byte, v rt.Value) {
	if rt.IsReference(typ) {
		x.writeTagged(v.Ref())
		return
	}
	x.out.byte(typ)
	x.writePrimitive(typ, v)
}

// writeKept is writeValue for a value whose ID has been handed out already.
func (x *exchange) writeKept(v debugger.Value) {
	if v.Type != 'L' {
		x.writeValue(v.Type, rt.Value(v.Bits))
		return
	}
	object, _ := x.Objects.Ref(debugger.ObjectID(v.Bits))
	x.out.byte(x.tagOf(object))
	x.out.long(v.Bits)
}

func (x *exchange) writeKeptObject(id debugger.ObjectID) {
	x.writeKept(debugger.Value{Type: 'L', Bits: uint64(id)})
}

func (x *exchange) writeThread(t *rt.Thread) {
	if t == nil {
		x.writeObject(0)
		return
	}
	x.writeObject(x.Heap.Get(t.Mounted))
}

func (x *exchange) writeClass(c *rt.Class) {
	if c == nil {
		x.writeObject(0)
		return
	}
	x.writeObject(c.Mirror)
}

func (x *exchange) writeTaggedClass(c *rt.Class) {
	const classTag, interfaceTag, arrayTag = 1, 2, 3
	switch {
	case c.IsArray():
		x.out.byte(arrayTag)
	case c.IsInterface():
		x.out.byte(interfaceTag)
	default:
		x.out.byte(classTag)
	}
	x.writeClass(c)
}

func (x *exchange) writeField(f *rt.Field) { x.out.long(uint64(f.Class.ID)<<16 | uint64(f.Index)) }

// writeLocation writes zeroes for the zero Location.
func (x *exchange) writeLocation(l rt.Location) {
	if l.Code == nil {
		x.out.data = append(x.out.data, make([]byte, 1+3*idSize)...)
		return
	}
	method, bci := l.Code.Method, l.BCI()
	id := uint64(method.ID)
	if l.Code.IsObsolete() {
		id = 0
	}
	if !method.Flags.Has(classfile.Native) { // an intrinsic, which clients know only by its bytecode
		bci = max(bci, 0)
	}
	x.writeTaggedClass(method.Class)
	x.out.long(id)
	x.out.long(uint64(bci))
}

// signature is a class's descriptor, in which a hidden class has a dot before its suffix.
func signature(c *rt.Class) string {
	descriptor := c.Descriptor()
	if c.Element().Hidden {
		plus := strings.LastIndexByte(descriptor, '+')
		return descriptor[:plus] + "." + descriptor[plus+1:]
	}
	return descriptor
}

func genericSignature(c *rt.Class) string {
	if c.File == nil {
		return ""
	}
	return c.File.Attributes.Signature()
}

func status(c *rt.Class) int {
	const verified, prepared, initialized, failed = 1, 2, 4, 8
	switch {
	case c.File == nil || c.State < rt.Linked:
		return 0
	case c.State == rt.Initialized:
		return verified | prepared | initialized
	case c.State == rt.Failed:
		return verified | prepared | failed
	}
	return verified | prepared
}
