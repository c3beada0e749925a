package debugger

import (
	"errors"
	"math"
	"slices"

	"jdbg/breakpoints"
	"jdbg/vm"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// Why a thread cannot do what was asked.
var (
	ErrNotSuspended = errors.New("the thread is not suspended")
	ErrThreadEnded  = errors.New("the thread has ended")
)

// threadState is what the debugger knows of a thread beyond what the machine does.
type threadState struct {
	// frames is as much of the stack as has been asked for, until the thread moves. stack counts those moves.
	frames []vm.Frame
	hasAll bool
	stack  int
	// later holds what must happen before the thread runs on. Any of it may suspend the thread again.
	later []func()
	// atEvent is set while an event of the thread's own holds it.
	atEvent bool
	calls   []*invocation
	// looping is the frame whose last hooked instruction can branch to the first of its method.
	looping heap.Addr
}

func (d *Target) state(t *rt.Thread) *threadState {
	state := d.threads[t]
	if state == nil {
		if state = (&threadState{}); t.State != rt.Terminated {
			d.threads[t] = state
		}
	}
	return state
}

// forgetEnded drops the state of the threads that have ended since the last call, and notes one that is about to.
func (d *Target) forgetEnded(next *rt.Thread) {
	d.ending = slices.DeleteFunc(d.ending, func(t *rt.Thread) bool {
		if t.State == rt.Terminated {
			delete(d.threads, t)
		}
		return t.State == rt.Terminated
	})
	if next.Virtual() == 0 {
		d.ending = append(d.ending, next)
	}
}

// LiveThreads lists the threads that Java would call alive, oldest first.
func (d *Target) LiveThreads() []*rt.Thread {
	return slices.DeleteFunc(slices.Clone(d.Threads), func(t *rt.Thread) bool {
		return t.Java().Ref("name") == 0 || d.ThreadOf(t.Java().Self) != t
	})
}

// Suspend keeps a thread from running until a matching Resume.
func (d *Target) Suspend(t *rt.Thread) {
	d.Objects.stopped = true
	t.Suspend()
}

// Resume undoes one Suspend, if one is in force.
func (d *Target) Resume(t *rt.Thread) {
	d.resume(t)
	d.noteResumed()
}

// SuspendAll suspends each thread once, and each that starts before the matching ResumeAll.
func (d *Target) SuspendAll() {
	d.allSuspended++
	for _, t := range d.Threads {
		if !t.Aside {
			d.Suspend(t)
		}
	}
}

// ResumeAll resumes each thread once.
func (d *Target) ResumeAll() {
	d.resumeAll()
	d.noteResumed()
}

func (d *Target) resumeAll() {
	wasAll := d.allSuspended > 0
	d.allSuspended = max(0, d.allSuspended-1)
	for id := range d.owed {
		if !wasAll {
			d.forgive(id)
		}
	}
	for _, t := range d.Threads {
		d.resume(t)
	}
}

// Continue undoes the suspension that an EventSet made.
func (d *Target) Continue(set *EventSet) {
	switch set.Suspended {
	case breakpoints.SuspendAll:
		d.ResumeAll()
	case breakpoints.SuspendThread:
		d.Resume(set.Thread)
	}
}

// Pause suspends every thread, and reports a Paused event on the one that the user most likely means.
func (d *Target) Pause() { d.pause("", nil) }

func (d *Target) pause(note string, err error) {
	t := d.Current()
	if live := d.LiveThreads(); !slices.Contains(live, t) || t.State != rt.Runnable {
		t = live[max(0, slices.IndexFunc(live, func(t *rt.Thread) bool { return !t.Daemon && innermost(t).Code != nil }))]
	}
	d.SuspendAll()
	d.deliver(&EventSet{Thread: t, Suspended: breakpoints.SuspendAll, Events: []Event{{Kind: breakpoints.Paused, Location: innermost(t).Location}}, Note: note, Trouble: err})
}

func (d *Target) resume(t *rt.Thread) {
	if t.Suspensions() == 0 {
		return
	}
	if t.Resume(); t.Suspensions() > 0 {
		return
	}
	state := d.state(t)
	state.atEvent = false
	state.moved()
	if len(state.later) > 0 {
		d.Post(func() { d.catchUp(t) }) // which comes before any thread runs
	}
}

func (s *threadState) moved() {
	s.frames = nil
	s.stack++
}

func (d *Target) catchUp(t *rt.Thread) {
	for state := d.state(t); len(state.later) > 0 && t.Suspensions() == 0; {
		next := state.later[0]
		state.later = state.later[1:]
		next()
	}
}

// whenFree calls f now, or if an event holds the thread, as soon as it is resumed.
func (d *Target) whenFree(t *rt.Thread, f func()) {
	if t.Suspensions() == 0 {
		f()
		return
	}
	state := d.state(t)
	state.later = append(state.later, f)
}

func (d *Target) noteResumed() {
	if !slices.ContainsFunc(d.Threads, func(t *rt.Thread) bool { return t.Suspensions() > 0 || len(d.state(t).calls) > 0 }) {
		d.Objects.endStop()
	}
}

// AtEvent reports whether a thread is held by an event that happened on it.
func (d *Target) AtEvent(t *rt.Thread) bool { return d.state(t).atEvent }

func checkSuspended(t *rt.Thread) error {
	switch {
	case t.IsCopy:
		return ErrNoCarrier
	case t.State == rt.Terminated:
		return ErrThreadEnded
	case t.Suspensions() == 0:
		return ErrNotSuspended
	}
	return nil
}

// Frames returns the stack of a suspended thread, innermost first. It is good until StackVersion changes.
func (d *Target) Frames(t *rt.Thread) ([]vm.Frame, error) { return d.InnerFrames(t, math.MaxInt) }

// InnerFrames is Frames for a caller that needs only so many, and should not pay for a deep stack. It may return more.
func (d *Target) InnerFrames(t *rt.Thread, count int) ([]vm.Frame, error) {
	if t.IsCopy {
		return vm.Frames(t), nil
	} else if err := checkSuspended(t); err != nil {
		return nil, err
	}
	state := d.state(t)
	if state.frames == nil || len(state.frames) < count && !state.hasAll {
		more := vm.InnerFrames(t, max(count, 2*len(state.frames)))
		copy(more, state.frames) // which remember that they were compiled
		state.frames, state.hasAll = more, len(more) < count
	}
	return state.frames, nil
}

// StackVersion changes whenever a thread's frames may have, so that a front end can refuse a stale name for one.
func (d *Target) StackVersion(t *rt.Thread) int { return d.state(t).stack }

// innermost returns a thread's innermost visible activation, which is zero if it has none.
func innermost(t *rt.Thread) rt.Activation {
	for a := range t.Activations {
		if !t.Machine.IsHelper(a.Code.Method.Class) {
			return a
		}
	}
	return rt.Activation{}
}
