package debugger

import (
	"errors"

	"jdbg/breakpoints"
	"jdbg/inspect"
	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// Why a stack cannot be changed.
var (
	ErrNoCaller    = errors.New("the frame has no caller to go back to")
	ErrOpaqueFrame = errors.New("a native method, or the machine itself, is in the way")
)

// GetField reads a field of an object. A static field needs no holder.
func (d *Target) GetField(holder heap.Ref, field *rt.Field) rt.Value {
	return d.Load(fieldAddress(holder, field), field.Type)
}

func fieldAddress(holder heap.Ref, field *rt.Field) heap.Addr {
	if field.IsStatic() {
		return field.Offset
	}
	return holder.Addr() + field.Offset
}

// Throw makes a thread throw an exception from wherever it is.
func (d *Target) Throw(t *rt.Thread, exception heap.Ref) {
	d.state(t).later = nil
	t.Inject(exception)
}

// SetField writes a field of an object, or a static one if holder is null. Compiled code that took it for a constant is discarded.
func (d *Target) SetField(holder heap.Ref, field *rt.Field, value rt.Value) {
	d.Store(fieldAddress(holder, field), field.Type, value)
	if d.Compiler != nil && field.Flags.Has(classfile.Final) {
		d.Compiler.Invalidate(field)
	}
}

// SetElements writes elements of an array from an index on, all or none. They must be within its bounds.
func (d *Target) SetElements(array heap.Ref, first int, values []Value) error {
	component, bits := d.ClassOf(array).Component, make([]rt.Value, len(values))
	for i, value := range values {
		var err error
		if bits[i], err = d.Convert(value, component.Descriptor(), component.Loader); err != nil {
			return err
		}
	}
	for i, value := range bits {
		d.Store(inspect.ElementAddress(array, component.Type, first+i), component.Type, value)
	}
	return nil
}

// ErrHeapFull says that there is no room for an object.
var ErrHeapFull = errors.New("the heap is full")

// CreateArray makes an array, which lives as Objects.Fresh says. It may collect.
func (d *Target) CreateArray(class *rt.Class, length int) (ObjectID, error) {
	if !d.Heap.MakeRoom(d.Heap.ArraySize(class.Shape, length)) {
		return 0, ErrHeapFull
	}
	return d.Objects.Fresh(d.Heap.NewArray(class.Shape, length)), nil
}

// PopFrames discards the innermost count frames of a suspended thread, and
// releases their monitors. The thread is then about to make the last one's call again.
func (d *Target) PopFrames(t *rt.Thread, count int) error {
	frames, err := d.Frames(t)
	switch {
	case err != nil:
		return err
	case t.IsCopy:
		return ErrNoCarrier
	case count >= len(frames):
		return ErrNoCaller
	case !t.CanRepeatCall(frames[count].Frame):
		return ErrOpaqueFrame
	}
	if err := d.Alter(); err != nil {
		return err
	}
	t.RepeatCall(frames[count].Frame)
	d.stackChanged(t)
	return nil
}

func (d *Target) stackChanged(t *rt.Thread) {
	state := d.state(t)
	state.later = nil
	state.moved()
	if s := d.stepOf(t); s != nil {
		d.arm(s, t)
	}
}

// Return makes the innermost frame of a suspended thread return a value now. Its finally blocks do not run.
func (d *Target) Return(t *rt.Thread, value Value) error {
	result, err := d.checkReturn(t, value)
	if err == nil {
		t.ReturnEarly(innermost(t).Frame, result)
		d.stackChanged(t)
	}
	return err
}

// ReturnOnResume is Return put off until the thread is resumed, and reported as the method's exit.
func (d *Target) ReturnOnResume(t *rt.Thread, value Value) error {
	result, err := d.checkReturn(t, value)
	if err != nil {
		return err
	}
	typ := innermost(t).Code.Result
	var held heap.Handle
	if rt.IsReference(typ) {
		held = d.Heap.NewHandle(result.Ref())
	}
	current := func() rt.Value {
		if held != 0 {
			return rt.Ref(d.Heap.Get(held))
		}
		return result
	}
	d.state(t).later = []func(){func() {
		o := d.occur(breakpoints.MethodExit, t, innermost(t))
		o.Type, o.Value = typ, current()
		d.announce(o)
	}, func() {
		if t.ReturnEarly(innermost(t).Frame, current()); held != 0 {
			d.Heap.Release(held)
		}
	}}
	return nil
}

func (d *Target) checkReturn(t *rt.Thread, value Value) (rt.Value, error) {
	frames, err := d.Frames(t)
	switch {
	case err != nil:
		return 0, err
	case t.IsCopy:
		return 0, ErrNoCarrier
	case len(frames) == 0:
		return 0, ErrNoCaller
	case !t.CanReturnEarly(frames[0].Frame):
		return 0, ErrOpaqueFrame
	}
	if err := d.Alter(); err != nil {
		return 0, err
	}
	method := frames[0].Code.Method
	return d.Convert(value, classfile.Result(method.Descriptor), method.Class.Loader)
}
