package jit

import (
	"jdbg/vm/heap"
	"jdbg/vm/jit/mach"
	"jdbg/vm/jit/x64"
	"jdbg/vm/rt"
)

// hasTicks reports whether enough of the slice is left for compiled code, extending it if that is harmless.
func (c *Compiler) hasTicks() bool {
	m := c.machine
	for m.Budget <= mach.TickMargin+1 {
		if c.installFinished(); !m.ExtendSlice() {
			return false
		}
	}
	return !c.faulted
}

// Call runs the Entering frame on top of the stack in compiled code, if it should, and reports whether it did.
func (c *Compiler) Call(t *rt.Thread) bool {
	frame := t.Top()
	code := frame.Code
	if code.Native != nil {
		c.countNativeCall(code)
		return false
	}
	if code.Countdown > 0 {
		return false
	}
	steppedInto := len(t.Frames) > 1 && t.Frames[len(t.Frames)-2].Flags&rt.Stepping != 0
	if steppedInto || frame.Flags&^(rt.Entering|rt.ReturnFlags) != 0 || code.Synchronized && !t.CanLockUnaided() {
		return false
	}
	u := c.unitForCall(code)
	if u == nil || !c.canEnter(t, u) {
		return false
	}
	c.machine.Budget++ // the code charges its own entry
	c.start(t, u.start)
	return true
}

// Loop moves the top frame, which is at the head of a loop, to compiled code, if it should.
func (c *Compiler) Loop(t *rt.Thread) {
	frame := t.Top()
	code, pc := frame.Code, frame.PC
	if code.Countdown > 0 {
		return
	}
	if code.Countdown = 0; frame.Flags&^rt.ReturnFlags != 0 || !t.CanRun() && !t.OnDetour {
		return
	}
	if u := c.unitForLoop(code, pc); u != nil && c.canEnter(t, u) {
		c.loopEntries++
		c.start(t, u.start+uintptr(u.Loops[pc]))
	}
}

// canEnter makes the checks that the code's own entry would, so that it does not hand the call straight back.
func (c *Compiler) canEnter(t *rt.Thread, u *unit) bool {
	s := stackOf(t)
	return c.hasTicks() && !u.retired && t.Top().FP+heap.Addr(u.Extent) <= t.StackLimit &&
		s != nil && s.top-uintptr(u.FrameBytes)-4*wordSize > s.limit()
}

// start turns the top frame into a run that begins at an address.
func (c *Compiler) start(t *rt.Thread, address uintptr) {
	frame, s := t.Top(), stackOf(t)
	s.push(address)
	s.push(c.host(frame.FP))
	frame.Flags, frame.MachineSP = frame.Flags&rt.ReturnFlags|rt.Compiled, s.top
	c.execute(t, mach.StubStart)
}

// Resume continues the run on top of the stack, to which a call has just returned.
func (c *Compiler) Resume(t *rt.Thread) {
	if c.hasTicks() {
		c.execute(t, mach.StubResume)
	} else {
		c.Settle(t)
	}
}

// Settle moves a run that a call has just returned to, if there is one on top, to the interpreter. That is
// how a thread is left when it stops running: the result would be no frame's, and the collector would miss it.
func (c *Compiler) Settle(t *rt.Thread) {
	if t.Top().Flags&rt.Compiled != 0 {
		c.DeoptimizeTop(t)
		t.Top().PC++
	}
	c.reclaim()
}

// execute runs the machine code on top of the stack until the machine's loop is needed.
func (c *Compiler) execute(t *rt.Thread, stub mach.Stub) {
	h, s := c.machine.Heap, t.Tier.(*machineStack)
	*h.U64(mach.WordFPLimit), *h.U64(mach.WordMachineLimit) = uint64(c.host(t.StackLimit)), uint64(s.limit())
	*h.Word(mach.WordStacks) = 0
	enter(c.ready(t, stub), h.Pointer(0), c)
	if c.faulted {
		c.faulted = false
		t.InjectMemoryFault()
	}
}

// ready tells machine code where the thread stands, and returns a stub's address.
func (c *Compiler) ready(t *rt.Thread, stub mach.Stub) uintptr {
	m := c.machine
	*m.Heap.U64(mach.WordSP), *m.Heap.U64(mach.WordTicks) = uint64(t.Top().MachineSP), uint64(m.Budget-mach.TickMargin)
	*m.Heap.U64(mach.WordWatched) = uint64(rt.Bool(t.WatchesThrows()))
	*m.Heap.U64(mach.WordFollowed) = uint64(rt.Bool(t.FollowsThrows()))
	return c.stubs[stub]
}

// handleExit returns the stub by which the code that has just left can go on, or 0.
func (c *Compiler) handleExit() uintptr {
	if c.faults().count > 0 {
		c.noticeFault()
	}
	m, h, t := c.machine, c.machine.Heap, c.machine.Current()
	s := t.Tier.(*machineStack)
	s.top, m.Budget = uintptr(*h.U64(mach.WordSP)), int64(*h.U64(mach.WordTicks))+mach.TickMargin
	t.Top().MachineSP = s.top
	switch exit := mach.Exit(*h.U32(mach.WordExit)); exit {
	case mach.ExitReturn:
		if c.endsRun(s) {
			t.Return()
		}
	case mach.ExitThrow:
		if exception := c.takeThrown(); !c.endsRun(s) || t.Abandon(exception) {
			return c.unwind(t, exception)
		}
	case mach.ExitSite:
		return c.handleSite(t)
	default:
		run := len(t.Frames) - 1
		if c.handleCall(t, exit, heap.Addr(*s.word(s.top)-c.host(0))) {
			return c.ready(t, mach.StubContinue)
		}
		if c.holdsElidedMonitors(t, run) { // other code is about to run, and might look for them
			c.Deoptimize(t)
		}
	}
	return 0
}

// endsRun reports whether the frame that has just finished was its run's last, and if so drops the run's machine stack.
func (c *Compiler) endsRun(s *machineStack) bool {
	if *s.word(s.top + wordSize) != c.stubs[mach.StubReturn] {
		return false
	}
	s.top += 2 * wordSize
	return true
}

func (c *Compiler) holdsElidedMonitors(t *rt.Thread, run int) bool {
	if run+1 >= len(t.Frames) || t.Frames[run].Flags&rt.Compiled == 0 || t.Frames[run+1].Code.Native == nil {
		return false
	}
	detail := c.innermost(t, run).Optimized
	return detail != nil && len(detail.Monitors) > 0
}

// handleCall enters a method that compiled code called. It reports whether that has already returned, as most natives do.
func (c *Compiler) handleCall(t *rt.Thread, exit mach.Exit, fp heap.Addr) bool {
	m := c.machine
	method, wanted := m.MethodOfRecord(*m.Heap.Word(mach.WordRecord)), *m.Heap.Word(mach.WordWanted)
	*m.Heap.Word(mach.WordWanted) = 0
	var err error
	if exit == mach.ExitDispatch {
		if method, err = t.Dispatch(m.ClassOf(*m.Heap.RefAt(fp)), method); err != nil {
			t.Fail(err)
			return false
		}
	}
	code := method.Code
	if code == nil || code.Native == nil || code.Synchronized || code.IsHooked() || m.Budget <= 1 || !t.CanRun() {
		if err = t.Enter(method, fp, 0); err != nil {
			t.Fail(err)
		}
		return false
	}
	if c.countNativeCall(code); !t.CallNative(code, fp) {
		return false
	}
	if wanted != 0 {
		c.remember(t, wanted, *m.Heap.RefAt(fp))
	}
	return t.CanRun() && c.hasTicks()
}

// handleSite deals with an ExitSite, and returns as handleExit does.
func (c *Compiler) handleSite(t *rt.Thread) uintptr {
	f := c.innermost(t, len(t.Frames)-1)
	switch {
	case f.Optimized == nil:
	case f.Reason == mach.Poll && c.hasTicks(), f.Reason == mach.Raise && c.mayThrowUnseen(t):
		return c.ready(t, mach.StubRestore)
	case f.Reason == mach.Allocate:
		if c.allocate(t, f.Optimized, int64(f.Ticks)) {
			return c.ready(t, mach.StubRestore)
		}
		return 0
	}
	c.DeoptimizeTop(t)
	if c.learn(f.unit, f.Site); f.Reason == mach.Unwinding {
		top := t.Top()
		return c.unwind(t, *c.machine.Heap.RefAt(top.FP + heap.Addr(top.Code.StackBase)))
	}
	return 0
}

// allocate does what optimised code could not do inline.
func (c *Compiler) allocate(t *rt.Thread, site *mach.Detail, owed int64) bool {
	m := c.machine
	var object heap.Ref
	var err error
	m.Budget, c.prepaid = m.Budget-owed, owed // the scheduler, or a recording, may look at the count
	switch {
	case m.Heap.KindOf(site.Shape) >= heap.Instance:
		object, err = t.Allocate(site.Shape)
	case site.Length == x64.NoReg:
		object, err = t.AllocateArray(site.Shape, site.FixedLength)
	default:
		object, err = t.AllocateArray(site.Shape, m.Slot(mach.Saved(site.Length)).Int())
	}
	if m.Budget, c.prepaid = m.Budget+c.prepaid, 0; err != nil {
		t.Fail(err)
		return false
	}
	if heap.IsTenured(object) && m.Heap.KindOf(site.Shape) != heap.PrimitiveArray {
		m.Heap.Dirty(object.Addr(), int(m.Heap.SizeOf(object))) // the code skips barriers on an object that it has just made
	}
	*m.Slot(mach.Saved(x64.RAX)) = rt.Ref(object)
	switch {
	case t.Top().Flags&rt.Compiled == 0: // the collection invalidated the code
	case c.hasTicks():
		return true
	default: // it woke a thread, and so shortened the slice
		c.DeoptimizeTop(t)
	}
	return false
}
