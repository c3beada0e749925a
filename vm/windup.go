package vm

import (
	"context"
	"time"

	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// An evaluation whose effects stay cannot just be dropped when it is given up:
// its finally blocks may hold the only unlock. So it is ended as Java would end
// it. A wait is interrupted, and anything else gets an error thrown into it.
// Only what catches or outlasts several of those is dropped.
const (
	windUpAttempts = 4
	windUpTicks    = 500_000 // for each
	windUpWaiting  = 250 * time.Millisecond
)

func (r *evaluator) windUp(why error) {
	interrupted := r.Interrupted(false)
	defer func() { r.Java().Set("interrupted", rt.Bool(interrupted)) }()
	r.detour.DisownInitializers()
	if r.State == rt.Parked {
		r.Java().Set("interrupted", rt.Bool(true))
		r.Wake()
		r.runBriefly(func() bool { return r.done })
	}
	for attempt := 0; !r.done; attempt++ {
		if r.State == rt.Runnable {
			r.runToOwnLoop()
		}
		if _, halted := r.Machine.Halted(); halted || r.done || attempt == windUpAttempts {
			return
		}
		r.detour.Recover()
		r.leaveLockQueue()
		r.Fail(rt.Throw(rt.InternalError, "%v", why))
		r.runBriefly(func() bool { return r.done })
	}
}

// runBriefly runs until it is told to stop, is refused again or has had its share.
func (r *evaluator) runBriefly(stop func() bool) {
	waiting, cancel := context.WithTimeout(context.Background(), windUpWaiting)
	defer cancel()
	for end := r.Machine.Ticks() + windUpTicks; !stop() && r.Machine.Ticks() < end; {
		if r.ctx = context.Background(); r.State != rt.Runnable {
			r.ctx = waiting
		}
		if r.advance() != nil {
			return
		}
	}
}

// runToOwnLoop tries for the head of a loop in the program's code, where a throw cannot tear a lock or a collection.
func (r *evaluator) runToOwnLoop() {
	r.stride = 1
	r.detour.Grant(r.stride)
	r.runBriefly(func() bool {
		if r.done {
			return true
		}
		top := r.Top()
		return r.Machine.Budget <= 0 && top.Flags&rt.Entering == 0 && top.Code.Native == nil && !top.Code.Method.Class.Loader.IsJDK()
	})
	r.stride = pollTicks
}

// leaveLockQueue cancels the call's turn at a java.util.concurrent lock, which no interrupt or throw does. It would block all who came later.
func (r *evaluator) leaveLockQueue() {
	const nodeSlot = 1
	for _, frame := range r.detour.Frames() {
		method := frame.Code.Method
		if method.Name != "acquire" || frame.Flags&rt.Entering != 0 || method.Class.Package() != "java/util/concurrent/locks" {
			continue
		}
		node := "L" + method.Class.Name + "$Node;"
		if cancel := method.Class.DeclaredMethod("cancelAcquire", "("+node+"ZZ)I"); cancel != nil && method.ArgSlots() > cancel.ArgSlots() {
			args := []rt.Value{*r.Machine.Slot(frame.FP), *r.Machine.Slot(frame.FP + nodeSlot*rt.SlotSize), 0, 0}
			cancelled := false
			r.Call(cancel, args, func(rt.Value, heap.Ref) { cancelled = true })
			r.runBriefly(func() bool { return cancelled })
			return
		}
	}
}
