package debugger

import (
	"errors"
	"fmt"

	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// ErrTypeMismatch says that a value does not fit where it was to go.
var ErrTypeMismatch = errors.New("the value has the wrong type")

// ErrArgumentCount says that a call has too few or too many arguments.
var ErrArgumentCount = errors.New("the method takes another number of arguments")

// Call is a call to make on a suspended thread. No access check applies.
type Call struct {
	Thread *rt.Thread
	// Method may be a constructor, whose result is the new object.
	Method   *rt.Method
	Receiver ObjectID
	Args     []Value // one for each parameter
	// NonVirtual calls Method itself, whatever overrides it.
	NonVirtual bool
	// Alone resumes only Thread. Otherwise all are resumed once, and suspended again afterwards.
	Alone bool
}

// Outcome is how a call ended.
type Outcome struct {
	Value  Value
	Thrown ObjectID
}

type invocation struct {
	Call
	done func(Outcome)
	// abandoned is set once nobody waits for the outcome, and nothing is to be suspended again.
	abandoned bool
	pinned    []ObjectID
	restore   func()
}

// Invoke starts a call above the thread's frames. Events are reported while it
// runs. When it ends, the thread is suspended where it was and done is called.
func (d *Target) Invoke(call Call, done func(Outcome)) error {
	t := call.Thread
	if err := checkSuspended(t); err != nil {
		return err
	}
	if err := d.checkCall(&call); err != nil {
		return err
	}
	if err := d.Alter(); err != nil {
		return err
	}
	c := &invocation{Call: call, done: done, pinned: []ObjectID{call.Receiver}}
	for _, arg := range call.Args {
		if arg.Type == 'L' {
			c.pinned = append(c.pinned, ObjectID(arg.Bits))
		}
	}
	for _, id := range c.pinned {
		d.Objects.Pin(id)
	}
	state := d.state(t)
	later, atEvent, unshelve := state.later, state.atEvent, t.Shelve()
	c.restore = func() {
		unshelve()
		state.later, state.atEvent = later, atEvent
	}
	state.later, state.calls = nil, append(state.calls, c)
	if call.Alone {
		d.resume(t)
	} else {
		d.resumeAll()
	}
	state.moved()
	t.Call(d.Helper("ensureInitialized"), []rt.Value{rt.Ref(call.Method.Class.Mirror)}, func(_ rt.Value, thrown heap.Ref) {
		if thrown != 0 || c.abandoned {
			d.finishCall(c, 0, thrown)
		} else {
			d.startCall(c)
		}
	})
	return nil
}

// checkCall checks the arguments, converts them, and selects the method.
func (d *Target) checkCall(call *Call) error {
	method, given := call.Method, call.Args
	call.Args = nil
	for param := range classfile.Params(method.Descriptor) {
		if len(given) == len(call.Args) {
			return ErrArgumentCount
		}
		raw, err := d.Convert(given[len(call.Args)], param, method.Class.Loader)
		if err != nil {
			return fmt.Errorf("argument %d: %w", len(call.Args)+1, err)
		}
		arg := Value{param[0], uint64(raw)}
		if rt.IsReference(param[0]) {
			arg = given[len(call.Args)]
		}
		call.Args = append(call.Args, arg)
	}
	if len(given) != len(call.Args) {
		return ErrArgumentCount
	}
	if method.IsStatic() || method.Name == "<init>" {
		return nil
	}
	receiver, err := d.Objects.Ref(call.Receiver)
	switch {
	case err != nil:
		return err
	case receiver == 0 || !d.IsInstance(receiver, method.Class):
		return fmt.Errorf("the receiver of %v: %w", method, ErrTypeMismatch)
	case !call.NonVirtual:
		call.Method, err = d.Select(d.ClassOf(receiver), method)
	}
	return err
}

// Convert checks that a value can be assigned to the type that a descriptor
// names for a loader, and returns its bits. A primitive is widened.
func (d *Target) Convert(v Value, descriptor string, loader *rt.Loader) (rt.Value, error) {
	raw, err := d.Objects.Raw(v)
	ok := rt.IsReference(descriptor[0]) == (v.Type == 'L')
	switch {
	case err != nil:
		return 0, err
	case ok && v.Type != 'L':
		raw, ok = rt.Widen(raw, v.Type, descriptor[0])
	case ok && raw != 0:
		ok = d.fits(d.ClassOf(raw.Ref()), descriptor, loader)
	}
	if !ok {
		return 0, ErrTypeMismatch
	}
	return raw, nil
}

// fits compares by name if the loader has not met the type yet, since finding out would run Java.
func (d *Target) fits(class *rt.Class, descriptor string, loader *rt.Loader) bool {
	if wanted := d.FindLoadedType(loader, descriptor); wanted != nil {
		return class.IsSubtypeOf(wanted)
	}
	if descriptor[0] == '[' {
		return class.IsArray() && d.fits(class.Component, descriptor[1:], loader)
	}
	for super := range class.Ancestry() {
		if super.Descriptor() == descriptor {
			return true
		}
	}
	for _, super := range class.AllInterfaces {
		if super.Descriptor() == descriptor {
			return true
		}
	}
	return false
}

func (d *Target) startCall(c *invocation) {
	method := c.Method
	constructing := method.Name == "<init>"
	var slots []rt.Value
	if !constructing && !method.IsStatic() {
		receiver, _ := d.Objects.Ref(c.Receiver) // pinned, as are the arguments
		slots = append(slots, rt.Ref(receiver))
	}
	for _, arg := range c.Args {
		raw, _ := d.Objects.Raw(arg)
		if slots = append(slots, raw); !constructing && (arg.Type == 'J' || arg.Type == 'D') {
			slots = append(slots, 0)
		}
	}
	if constructing {
		method, slots = d.Helper("construct"), d.ConstructorCall(method.Class, method.Descriptor, slots...)
	}
	c.Thread.Call(method, slots, func(result rt.Value, thrown heap.Ref) { d.finishCall(c, result, thrown) })
}

func (d *Target) finishCall(c *invocation, result rt.Value, thrown heap.Ref) {
	t, state := c.Thread, d.state(c.Thread)
	state.calls = state.calls[:len(state.calls)-1]
	for _, id := range c.pinned {
		d.Objects.Unpin(id)
	}
	c.restore()
	state.moved()
	switch {
	case c.abandoned:
		state.atEvent = false
		d.catchUp(t)
		return
	case c.Alone:
		d.Suspend(t)
	default:
		d.SuspendAll()
	}
	typ := c.Method.ResultType()
	if c.Method.Name == "<init>" {
		typ = 'L'
	}
	c.done(Outcome{d.Objects.Keep(typ, result), d.Objects.ID(thrown)})
}

// Calling reports whether a call that Invoke started on a thread is still running.
func (d *Target) Calling(t *rt.Thread) bool { return len(d.state(t).calls) > 0 }
