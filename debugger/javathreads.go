package debugger

import (
	"math"
	"slices"

	"jdbg/vm"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// These know a thread by its java.lang.Thread, which may not have started, may have
// ended, or may be a virtual thread. While a virtual thread has a carrier, to
// suspend one is to suspend the other.

// IsVirtual reports whether a java.lang.Thread is a virtual thread.
func (d *Target) IsVirtual(thread heap.Ref) bool {
	base := d.Boot.Classes["java/lang/BaseVirtualThread"]
	return base != nil && d.IsInstance(thread, base)
}

// Carrier returns the thread that runs a java.lang.Thread. It is nil if that is
// not alive, or is a virtual thread whose frames are in the heap.
func (d *Target) Carrier(thread heap.Ref) *rt.Thread {
	if !d.IsVirtual(thread) {
		return d.ThreadOf(thread)
	}
	for _, t := range d.Threads {
		if t.Virtual() != thread {
			continue
		}
		for a := range t.Activations {
			if t.Entered(a) == d.ContinuationOf(thread) {
				return t
			}
		}
	}
	return nil
}

// IsAlive reports whether a thread has started and not ended.
func (d *Target) IsAlive(thread heap.Ref) bool {
	state, _ := d.StateOf(thread)
	return state != rt.Terminated
}

// VirtualThreads lists those that are alive.
func (d *Target) VirtualThreads() []heap.Ref {
	return slices.DeleteFunc(slices.Clone(d.findVirtuals()), func(thread heap.Ref) bool { return !d.IsAlive(thread) })
}

// Stack is a suspended thread's, for the length of a call of WithStack.
type Stack struct {
	// Inner returns at least count frames, innermost first, or else all.
	Inner func(count int) []vm.Frame
	// Thread holds the frames. It is only a copy, and changes to it are lost, unless Live.
	Thread *rt.Thread
	Live   bool
	// Version changes whenever the frames may have.
	Version int
}

// Frames returns the whole stack.
func (s Stack) Frames() []vm.Frame { return s.Inner(math.MaxInt) }

// Frame returns the one at a depth, which must exist.
func (s Stack) Frame(depth int) vm.Frame { return s.Inner(depth + 1)[depth] }

// WithStack lends look the stack of any suspended thread: virtual or not, with a carrier or without.
func (d *Target) WithStack(thread heap.Ref, look func(Stack)) error {
	all := func(frames []vm.Frame) func(int) []vm.Frame { return func(int) []vm.Frame { return frames } }
	switch t := d.Carrier(thread); {
	case !d.IsAlive(thread):
		return ErrThreadEnded
	case d.SuspendCount(thread) == 0:
		return ErrNotSuspended
	case t == nil:
		t = d.Copy(thread, 0)
		defer t.Discard()
		look(Stack{Inner: all(vm.Frames(t)), Thread: t})
	case d.Heap.Get(t.Mounted) != thread:
		look(Stack{Inner: all(vm.CarrierFrames(t)), Thread: t, Version: d.StackVersion(t)})
	default:
		inner := func(count int) []vm.Frame { frames, _ := d.InnerFrames(t, count); return frames }
		look(Stack{inner, t, true, d.StackVersion(t)})
	}
	return nil
}

// StateOf returns what a thread is doing, and whether it has been started.
func (d *Target) StateOf(thread heap.Ref) (state rt.ThreadState, started bool) {
	if t := d.Carrier(thread); t != nil {
		return t.State, true
	}
	if d.IsVirtual(thread) {
		return d.unmountedState(thread)
	}
	fields := d.ThreadFields(thread)
	return rt.Terminated, fields.Self != 0 && fields.Int("threadStatus") != 0
}

func (d *Target) unmountedState(virtual heap.Ref) (state rt.ThreadState, started bool) {
	const unstarted, terminated, waiting, blocked = 0, 99, 0x80, 0x400
	switch state, status := d.Object(virtual).Int("state"), d.UnmountedStatus(virtual); {
	case state == unstarted || state == terminated:
		return rt.Terminated, state != unstarted
	case status&blocked != 0:
		return rt.EnteringMonitor, true
	case status&waiting != 0:
		return rt.Parked, true
	}
	return rt.Runnable, true
}

// canRunAgain reports whether a thread has not ended.
func (d *Target) canRunAgain(thread heap.Ref) bool {
	state, started := d.StateOf(thread)
	return !started || state != rt.Terminated
}

// SuspendObject is Suspend for a thread that need not have a carrier: it is then suspended as it gets one.
func (d *Target) SuspendObject(thread heap.Ref) {
	if t := d.Carrier(thread); t != nil {
		d.Suspend(t)
	} else if d.canRunAgain(thread) {
		d.owed[d.JavaID(thread)]++
	}
}

// ResumeObject undoes one SuspendObject.
func (d *Target) ResumeObject(thread heap.Ref) {
	if t := d.Carrier(thread); t != nil {
		d.Resume(t)
	} else {
		d.forgive(d.JavaID(thread))
	}
}

func (d *Target) forgive(id int64) {
	if d.owed[id]--; d.owed[id] <= 0 {
		delete(d.owed, id)
	}
}

// SuspendCount counts the suspensions of a thread.
func (d *Target) SuspendCount(thread heap.Ref) int {
	if t := d.Carrier(thread); t != nil {
		return t.Suspensions()
	}
	if !d.canRunAgain(thread) {
		return 0
	}
	return d.allSuspended + d.owed[d.JavaID(thread)]
}

// JavaID is what Thread.getId returns.
func (d *Target) JavaID(thread heap.Ref) int64 { return d.Object(thread).Get("tid").Long() }

// GroupOf returns a thread's group, which is null once it has ended.
func (d *Target) GroupOf(thread heap.Ref) heap.Ref {
	if !d.canRunAgain(thread) {
		return 0
	}
	if d.IsVirtual(thread) {
		return d.Static(d.BootClass("java/lang/Thread$Constants"), "VTHREAD_GROUP").Ref()
	}
	if fields := d.ThreadFields(thread); fields.Self != 0 {
		return fields.Ref("group")
	}
	return 0
}

// RootGroup returns the thread group that has no parent.
func (d *Target) RootGroup() heap.Ref {
	var root heap.Ref
	for _, t := range d.LiveThreads() {
		for group := d.GroupOf(t.Java().Self); group != 0; group = d.Object(group).Ref("parent") {
			root = group
		}
	}
	return root
}

// GroupChildren returns the live threads and the groups directly in a thread group.
func (d *Target) GroupChildren(group heap.Ref) (threads, groups []heap.Ref) {
	for _, t := range d.LiveThreads() {
		if thread := t.Java().Self; d.GroupOf(thread) == group {
			threads = append(threads, thread)
		}
	}
	fields := d.Object(group)
	used := func(array, count string) []heap.Ref {
		elements := d.Refs(fields.Ref(array))
		return elements[:min(len(elements), max(0, int(fields.Int(count))))]
	}
	groups = slices.Clone(used("groups", "ngroups"))
	if fields.Has("weaks") {
		for _, weak := range used("weaks", "nweaks") {
			if weak != 0 {
				groups = append(groups, d.Heap.Referent(weak))
			}
		}
	}
	return threads, slices.DeleteFunc(groups, func(child heap.Ref) bool { return child == 0 })
}

// Interrupt is Thread.interrupt for a live thread.
func (d *Target) Interrupt(thread heap.Ref) {
	if t := d.ThreadOf(thread); t != nil {
		t.Java().Set("interrupted", rt.Bool(true))
		t.Interrupt()
		return
	}
	id := d.Objects.Fresh(thread)                                  // only the library can schedule a virtual thread
	_, _ = d.RunAside(d.LiveThreads()[0], func(c *rt.Call) error { // with no memory for a stack, the interrupt is lost
		thread, err := d.Objects.Ref(id)
		if err != nil {
			return nil
		}
		return c.Become(d.ClassOf(thread).LookupMethod("interrupt", "()V"), rt.Ref(thread))
	}, func(heap.Ref) {})
}
