package rt

import (
	"cmp"
	"slices"
	"time"

	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/world"
)

// Native implements a method in Go. It completes, usually by returning what
// one of Call's Return methods gives, or it returns an error for Thread.Fail.
// An error that is not an exception runs it again from the start, so it must
// come before any side effect.
type Native func(c *Call) error

// Call is a native's view of its frame. Arguments are numbered from 0, the
// receiver first, and a long counts once. They follow a collection; copies of them do not.
type Call struct {
	*Machine
	Thread *Thread
	Code   *Code

	fp     heap.Addr
	result Value
}

// RunNative runs the native of the top frame, or if that is hooked, first only reports it.
func (t *Thread) RunNative() {
	frame, c := t.Top(), &t.call
	code, fp := frame.Code, frame.FP
	native := code.Native
	if t.resume != nil {
		native, t.resume = t.resume, nil
	} else if code.IsHooked() && frame.Flags&Reported == 0 && c.Hooks.Native != nil {
		frame.Flags |= Reported
		c.Hooks.Native(t)
		return
	}
	c.Code, c.fp, c.result = code, fp, 0
	if err := native(c); err != nil {
		t.Fail(err)
	} else {
		t.finishNative(code, fp, c.result)
	}
}

// CallNative is Enter and RunNative for compiled code's call of a native that is neither hooked nor synchronized.
// It reports whether that has returned, with the run still on top.
func (t *Thread) CallNative(code *Code, fp heap.Addr) bool {
	c, depth := &t.call, len(t.Frames)
	c.Budget--
	t.Push(code, fp, 0, 0)
	c.Code, c.fp, c.result = code, fp, 0
	if err := code.Native(c); err != nil {
		t.Fail(err)
		return false
	}
	if len(t.Frames) != depth+1 || t.Frames[depth].Flags != 0 || t.Frames[depth-1].Flags&Compiled == 0 || code.IsHooked() {
		t.finishNative(code, fp, c.result)
		return false
	}
	*c.Slot(fp), t.Frames = c.result, t.Frames[:depth]
	return true
}

func (t *Thread) finishNative(code *Code, fp heap.Addr, result Value) {
	if !code.IsHooked() || !t.lingers(result) {
		*t.Machine.Slot(fp) = result
		t.Return()
	}
}

// lingers reports the result of the hooked native on top. If that suspends the thread, the frame stays, and returns once it is resumed.
func (t *Thread) lingers(result Value) bool {
	m, frame := t.Machine, t.Top()
	if frame.Flags&Leaving != 0 || m.Hooks.NativeReturning == nil {
		return false
	}
	frame.Flags |= Leaving
	if m.Hooks.NativeReturning(t, result); t.suspensions == 0 {
		return false
	}
	t.resume = func(c *Call) error { return c.Return(result) }
	if IsReference(t.Top().Code.Result) {
		held := m.Heap.NewHandle(result.Ref())
		t.resume = func(c *Call) error {
			defer m.Heap.Release(held)
			return c.ReturnRef(m.Heap.Get(held))
		}
	}
	return true
}

// Arg returns an argument's bits.
func (c *Call) Arg(i int) Value { return *c.Slot(c.fp + c.Code.args[i].offset) }

// ArgCount counts the arguments.
func (c *Call) ArgCount() int { return len(c.Code.args) }

// SetArg replaces an argument.
func (c *Call) SetArg(i int, v Value) { *c.Slot(c.fp + c.Code.args[i].offset) = v }

// FP is the address of the native's frame.
func (c *Call) FP() heap.Addr { return c.fp }

// CallAt views the arguments of a native further down the stack, whose frame is at fp.
func (t *Thread) CallAt(fp heap.Addr) *Call {
	i, _ := slices.BinarySearchFunc(t.Frames, fp, func(frame Frame, fp heap.Addr) int { return cmp.Compare(frame.FP, fp) })
	return &Call{Machine: t.Machine, Thread: t, Code: t.Frames[i].Code, fp: fp}
}

// Int returns an argument no wider than an int.
func (c *Call) Int(i int) int32 { return c.Arg(i).Int() }

// Long returns a long argument.
func (c *Call) Long(i int) int64 { return c.Arg(i).Long() }

// Bool returns a boolean argument.
func (c *Call) Bool(i int) bool { return c.Arg(i).Bool() }

// Ref returns a reference argument.
func (c *Call) Ref(i int) heap.Ref { return c.Arg(i).Ref() }

// Fields returns an argument that is not null, for access to its fields.
func (c *Call) Fields(i int) Object { return c.Object(c.Ref(i)) }

// Class returns the class that a Class argument stands for, or nil.
func (c *Call) Class(i int) *Class { return c.Mirrored(c.Ref(i)) }

// Text returns a String argument as UTF-8; null gives "".
func (c *Call) Text(i int) string { return c.GoString(c.Ref(i)) }

// ByteRange views part of a byte[], given as three arguments from i on: array, offset and length.
func (c *Call) ByteRange(i int) ([]byte, error) {
	array, offset, length := c.Ref(i), int(c.Int(i+1)), int(c.Int(i+2))
	if array == 0 {
		return nil, NullPointer()
	}
	if offset < 0 || length < 0 || offset+length > c.Heap.Length(array) {
		return nil, Throw("java/lang/IndexOutOfBoundsException", "")
	}
	return c.Heap.Elements[byte](array)[offset : offset+length], nil
}

// Return sets the result.
func (c *Call) Return(v Value) error {
	c.result = v
	return nil
}

// ReturnInt sets a result no wider than an int.
func (c *Call) ReturnInt(v int32) error { return c.Return(Int(v)) }

// ReturnLong sets a long result.
func (c *Call) ReturnLong(v int64) error { return c.Return(Long(v)) }

// ReturnBool sets a boolean result.
func (c *Call) ReturnBool(v bool) error { return c.Return(Bool(v)) }

// ReturnRef sets a reference result.
func (c *Call) ReturnRef(v heap.Ref) error { return c.Return(Ref(v)) }

// ReturnRefOr sets a reference result, unless err is not nil.
func (c *Call) ReturnRefOr(v heap.Ref, err error) error {
	c.result = Ref(v)
	return err
}

// ReturnString sets a String result.
func (c *Call) ReturnString(text string) error { return c.ReturnRef(c.NewString(text)) }

// ReturnClass sets a Class result; nil gives null.
func (c *Call) ReturnClass(class *Class) error {
	if class == nil {
		return c.ReturnRef(0)
	}
	return c.ReturnRef(class.Mirror)
}

// Become is the error that finishes the native by calling a method, with one
// Value to a slot. Its result, boxed if the native returns a reference, is the native's.
func (c *Call) Become(method *Method, args ...Value) error {
	return &handover{method, args, ReturnsThrough}
}

// BecomeHelper is Become for a method of the helper.
func (c *Call) BecomeHelper(name string, args ...Value) error {
	return c.Become(c.Helper(name), args...)
}

// StartService is the error that finishes the native by starting a daemon thread, which calls a method of the helper for ever.
func (c *Call) StartService(threadName, helperMethod string) error {
	return c.BecomeHelper("startService", Ref(c.NewString(threadName)), Int(c.Helper(helperMethod).ID))
}

// Construct is the error that finishes the native by returning a new object of a class library class.
func (c *Call) Construct(class, descriptor string, args ...Value) error {
	return c.BecomeHelper("construct", c.ConstructorCall(c.BootClass(class), descriptor, args...)...)
}

// ConstructorCall returns the arguments of the helper's construct, given one Value to a parameter.
func (m *Machine) ConstructorCall(class *Class, descriptor string, args ...Value) []Value {
	constructor := class.DeclaredMethod("<init>", descriptor)
	if constructor == nil {
		panic(class.String() + " has no constructor " + descriptor)
	}
	var boxes []heap.Ref
	for param := range classfile.Params(descriptor) {
		boxes = append(boxes, m.Box(param[0], args[len(boxes)]))
	}
	return []Value{Ref(class.Mirror), Int(constructor.ID), Ref(m.NewArrayOf(m.Known.Object, boxes))}
}

// Block is the error that stops the thread until it is woken or a timeout that
// is not 0 passes. Then resume finishes the native. It must capture no
// reference, since objects move meanwhile: it can read the arguments again.
func (c *Call) Block(state ThreadState, timeout time.Duration, resume Native) error {
	c.Thread.block(state, timeout)
	c.Thread.resume = resume
	return errBlocked
}

// Await is the error that runs a slow operation of the world on another
// goroutine while other threads run. The operation must touch nothing of the
// machine, and resume is as for Call.Block.
func (c *Call) Await[T any](perform func() (T, error), resume func(c *Call, result T, err error) error) error {
	t := c.Thread
	c.awaiting[c.World.Start(func() (any, error) { return perform() })] = t
	return c.Block(AwaitingWorld, 0, func(c *Call) error {
		result := world.As[T](t.outcome.Value)
		t.outcome.Value = nil
		return resume(c, result, t.outcome.Err)
	})
}

// Continue is the error that returns to the machine's loop, where the thread
// may be suspended, and then finishes the native with resume, as for Call.Block.
func (c *Call) Continue(resume Native) error {
	c.Thread.resume = resume
	return errBlocked
}
