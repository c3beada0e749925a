package jit

import (
	"jdbg/vm/heap"
	"jdbg/vm/jit/mach"
	"jdbg/vm/rt"
)

// An exception is first thrown by the interpreter, and unwound by rt, which
// counts it at each instruction that it passes. Where it has become common, the
// next optimised code throws and catches it without leaving. That code asks
// before a throw that a debugger or the class history may want to see, and is never given one that the history follows.

// CountThrow implements rt.Compiler.
func (c *Compiler) CountThrow(at rt.Location, handler int32) {
	m, _ := at.Code.Tier.(*method)
	if m == nil || m.profile == nil || c.machine.ThrowsWithEvidence(at.Code) {
		return
	}
	// Going back to a handler starts a turn, and the history notes what ends up in the helper.
	if handler <= at.PC || c.machine.IsHelper(at.Code.Method.Class) {
		handler = rt.NoHandler
	}
	m.profile.CountThrow(at.PC, handler, c.thresholds().throws, c.lastID)
}

// reconsider retires optimised code that an exception has had to leave, if the profile now knows better.
func (c *Compiler) reconsider(u *unit, at rt.Location, reason mach.Reason) {
	if seen := methodOf(at.Code).profile.Throws(at.PC); seen != nil && seen.Version >= u.id && !u.retired {
		c.discard(u, reason, at)
	}
}

// SkipUnhandling implements rt.Compiler.
func (c *Compiler) SkipUnhandling(t *rt.Thread, exception heap.Ref, mayResume bool) (takes bool) {
	class := c.machine.ClassOf(exception)
	for f := range c.machineFrames(t, len(t.Frames)-1) {
		if f.Catches && mayResume && t.CanRun() && c.hasTicks() {
			return true
		}
		if f.Optimized != nil && mayResume {
			c.reconsider(f.unit, f.Optimized.State.Location, mach.Throws)
		}
		for at := range f.locations {
			if _, handles := at.Handler(class); handles || c.isOutermost(f) {
				return false
			}
		}
		for at := range f.locations {
			if mayResume {
				c.CountThrow(at, rt.NoHandler)
			}
		}
		t.UnlockFrame(f.fp)
		f.stack.top = f.returnSlot()
		f.stack.push(c.host(f.fp))
		t.Top().MachineSP = f.stack.top
	}
	return false
}

// Catch continues the run on top of the stack, which rt.Thread.Unwind has found ready for an exception.
func (c *Compiler) Catch(t *rt.Thread, exception heap.Ref) {
	*c.machine.Heap.RefAt(mach.WordThrown) = exception
	c.execute(t, mach.StubResume)
}

// takeThrown empties mach.WordThrown, which the collector does not know of.
func (c *Compiler) takeThrown() heap.Ref {
	word := c.machine.Heap.RefAt(mach.WordThrown)
	exception := *word
	*word = 0
	return exception
}

// unwind finds the handler for an exception that has come out of machine code. It returns the stub to go back in by, or 0.
func (c *Compiler) unwind(t *rt.Thread, exception heap.Ref) uintptr {
	if t.Exception = exception; t.Unwind(true) == 0 {
		return 0
	}
	*c.machine.Heap.RefAt(mach.WordThrown) = exception
	return c.ready(t, mach.StubContinue)
}
