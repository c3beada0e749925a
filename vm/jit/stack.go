package jit

import (
	"iter"
	"unsafe"

	"jdbg/vm/heap"
	"jdbg/vm/jit/mach"
	"jdbg/vm/rt"
	"jdbg/vm/sys"
)

// machineStack is a thread's stack of return addresses and spills. It grows down.
//
// A run starts with the address of StubReturn. Where it ends, at the Frame's
// MachineSP, lie the FP that its innermost frame left with, and then that
// frame's return address.
type machineStack struct {
	memory     []byte
	start, top uintptr
}

const (
	machineStackSlack = 128 << 10
	wordSize          = 8
)

func stackOf(t *rt.Thread) *machineStack {
	if t.Tier == nil {
		// Checked frames may use up the first share, and unchecked ones the second.
		memory, err := sys.Reserve(2*mach.MachineStackScale*int(t.StackLimit-t.StackStart) + machineStackSlack)
		if err != nil {
			return nil
		}
		start := uintptr(unsafe.Pointer(&memory[0]))
		t.Tier = &machineStack{memory, start, start + uintptr(len(memory))}
	}
	return t.Tier.(*machineStack)
}

func (s *machineStack) limit() uintptr { return s.start + uintptr(len(s.memory)+machineStackSlack)/2 }

func (s *machineStack) word(at uintptr) *uintptr {
	return (*uintptr)(unsafe.Pointer(&s.memory[at-s.start]))
}

func (s *machineStack) push(v uintptr) {
	s.top -= wordSize
	*s.word(s.top) = v
}

// ThreadEnded implements rt.Compiler.
func (c *Compiler) ThreadEnded(t *rt.Thread) {
	if s, ok := t.Tier.(*machineStack); ok {
		sys.Unreserve(s.memory)
		t.Tier = nil
	}
}

// machineFrame is one activation of a unit, stopped at a site.
type machineFrame struct {
	*mach.Site
	unit   *unit
	stack  *machineStack
	fp     heap.Addr
	spills uintptr // the machine stack pointer of its code
}

// returnSlot is where the frame's own return address lies.
func (f machineFrame) returnSlot() uintptr { return f.spills + uintptr(f.unit.FrameBytes) }

func (c *Compiler) host(a heap.Addr) uintptr { return uintptr(c.machine.Heap.Pointer(a)) }

// frameAt decodes the frame that made the call whose return address is at returnSlot, and whose callee's frame is at calleeFP.
func (c *Compiler) frameAt(s *machineStack, returnSlot uintptr, calleeFP heap.Addr) machineFrame {
	at := c.cache.locate(*s.word(returnSlot))
	return machineFrame{at.site, at.unit, s, calleeFP - heap.Addr(at.site.CalleeFP), returnSlot + wordSize}
}

func (c *Compiler) innermost(t *rt.Thread, run int) machineFrame {
	s, sp := t.Tier.(*machineStack), t.Frames[run].MachineSP
	return c.frameAt(s, sp+wordSize, heap.Addr(*s.word(sp)-c.host(0)))
}

func (c *Compiler) isOutermost(f machineFrame) bool {
	return *f.stack.word(f.returnSlot()) == c.stubs[mach.StubReturn]
}

// machineFrames yields the frames of a run, innermost first.
func (c *Compiler) machineFrames(t *rt.Thread, run int) iter.Seq[machineFrame] {
	return func(yield func(machineFrame) bool) {
		for f := c.innermost(t, run); yield(f) && !c.isOutermost(f); {
			f = c.frameAt(f.stack, f.returnSlot(), f.fp)
		}
	}
}

// locations yields where the frame's activations stand, innermost first.
func (f machineFrame) locations(yield func(rt.Location) bool) {
	if f.Optimized == nil {
		yield(rt.Location{Code: f.unit.code, PC: f.PC})
		return
	}
	for state := f.Optimized.State; state != nil && yield(state.Location); {
		state = state.Caller
	}
}

// Outward implements rt.Compiler. A cursor is the slot of a machine frame's
// return address and its callee's FP, and then a position among its inlined frames.
func (c *Compiler) Outward(t *rt.Thread, run int, cursor rt.Cursor) (a rt.Activation, next rt.Cursor, more bool) {
	var f machineFrame
	if cursor.Slot == 0 {
		f = c.innermost(t, run)
	} else {
		f = c.frameAt(t.Tier.(*machineStack), cursor.Slot, cursor.FP)
	}
	a = rt.Activation{Code: f.unit.code, PC: f.PC, FP: f.fp, Frame: run}
	if f.Optimized != nil {
		state, inside := cursor.Inlined.(*mach.State)
		if !inside {
			state = f.Optimized.State
		}
		if a.Location, a.FP = state.Location, f.fp+heap.Addr(state.FP); state.Caller != nil {
			cursor.Inlined = state.Caller
			return a, cursor, true
		}
	}
	return a, rt.Cursor{Slot: f.returnSlot(), FP: f.fp}, !c.isOutermost(f)
}

// Trace implements rt.Compiler.
func (c *Compiler) Trace(t *rt.Thread, run int, tracer *rt.Tracer) bool {
	s := t.Tier.(*machineStack)
	for slot := t.Frames[run].MachineSP + wordSize; *s.word(slot) != c.stubs[mach.StubReturn]; {
		at := c.cache.locate(*s.word(slot))
		slot += wordSize + uintptr(at.unit.FrameBytes)
		if at.site.Optimized == nil {
			if !tracer.Add(at.unit.code, at.site.PC) {
				return false
			}
			continue
		}
		for state := at.site.Optimized.State; state != nil; state = state.Caller {
			if !tracer.Add(state.Code, state.PC) {
				return false
			}
		}
	}
	return true
}

// VisitRoots implements rt.Compiler.
func (c *Compiler) VisitRoots(t *rt.Thread, run int, visit func(*heap.Ref)) {
	h := c.machine.Heap
	for f := range c.machineFrames(t, run) {
		if f.Optimized == nil {
			c.machine.VisitRefs(rt.Location{Code: f.unit.code, PC: f.PC}, f.fp, f.fp+heap.Addr(f.CalleeFP), visit)
			continue
		}
		for _, offset := range f.Optimized.Spills {
			visit((*heap.Ref)(unsafe.Pointer(f.stack.word(f.spills + uintptr(offset)))))
		}
		for _, offset := range f.Optimized.Slots {
			visit(h.RefAt(f.fp + heap.Addr(offset)))
		}
		for _, binding := range f.Optimized.Registers {
			if binding.IsRef {
				visit(h.RefAt(mach.Saved(binding.Reg)))
			}
		}
	}
}

// runningUnits yields the unit of each of a thread's machine frames.
func (c *Compiler) runningUnits(t *rt.Thread) iter.Seq[*unit] {
	return func(yield func(*unit) bool) {
		for run := range t.Frames {
			if t.Frames[run].Flags&rt.Compiled == 0 {
				continue
			}
			for f := range c.machineFrames(t, run) {
				if !yield(f.unit) {
					return
				}
			}
		}
	}
}

func (c *Compiler) runsInvalidCode(t *rt.Thread) bool {
	for u := range c.runningUnits(t) {
		if u.invalid {
			return true
		}
	}
	return false
}
