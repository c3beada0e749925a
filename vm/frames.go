package vm

import (
	"iter"
	"math"
	"slices"

	"jdbg/vm/bytecode"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// Frame is an activation of a stopped thread, whose slots can be read and
// written. It is valid until the thread runs again.
type Frame struct {
	rt.Activation
	Thread *rt.Thread
	// Compiled says that it ran as machine code until Frames was called.
	Compiled bool

	limit heap.Addr // where the callee's frame starts
}

// Frames returns the activations of a thread, or of the virtual thread that it
// carries, innermost first and without the machine's own helper. Compiled ones
// move to the interpreter, so that changes take effect. Call it from a hook or a posted function.
func Frames(t *rt.Thread) []Frame { return InnerFrames(t, math.MaxInt) }

// InnerFrames is the start of Frames: at least count of them if there are so many, and all that were compiled.
func InnerFrames(t *rt.Thread, count int) []Frame { return frames(t, t.MountedActivations, count) }

// CarrierFrames is Frames for the thread itself, whatever it carries.
func CarrierFrames(t *rt.Thread) []Frame { return frames(t, t.OwnActivations, math.MaxInt) }

func frames(t *rt.Thread, wanted iter.Seq[rt.Activation], count int) []Frame {
	frames := make([]Frame, 0, min(count, len(t.Frames)))
	outermostCompiled := slices.IndexFunc(t.Frames, func(f rt.Frame) bool { return f.Flags&rt.Compiled != 0 })
	for a := range wanted {
		if len(frames) >= count && (outermostCompiled < 0 || a.Frame < outermostCompiled) {
			break
		} else if !t.Machine.IsHelper(a.Code.Method.Class) {
			frames = append(frames, Frame{Activation: a, Thread: t, Compiled: t.Frames[a.Frame].Flags&rt.Compiled != 0})
		}
	}
	t.Deoptimize()
	rest, limit := frames, ^heap.Addr(0)
	for a := range t.Activations {
		if len(rest) == 0 {
			break
		} else if rest[0].FP == a.FP {
			rest[0].Activation, rest[0].limit = a, limit
			rest = rest[1:]
		}
		limit = a.FP
	}
	return frames
}

// Slot is a local variable or an operand.
type Slot struct {
	// Index is the local's number, or the operand's height on the stack in slots.
	Index int
	Kind  bytecode.Kind
	// Value points into the frame.
	Value *rt.Value
}

// Locals returns the local variables that hold a value, in order. A native
// frame has none. Those that optimised code may have dropped are left out.
func (f Frame) Locals() []Slot {
	return slices.DeleteFunc(f.slots(false), func(s Slot) bool { return f.Code.Rebuilt && !f.Code.Body.Keeps(int(f.PC), s.Index) })
}

// Operands returns the operand stack, bottom first. The arguments of a call in progress belong to the callee.
func (f Frame) Operands() []Slot { return f.slots(true) }

func (f Frame) slots(operands bool) []Slot {
	if f.Code.Body == nil {
		return nil
	}
	var slots []Slot
	start := f.FP
	if operands {
		start += heap.Addr(f.Code.StackBase)
	}
	f.EachSlot(f.FP, f.limit, func(at heap.Addr, kind bytecode.Kind) {
		if at >= f.FP+heap.Addr(f.Code.StackBase) == operands {
			slots = append(slots, Slot{int(at-start) / rt.SlotSize, kind, f.Thread.Machine.Slot(at)})
		}
	})
	return slots
}

// Locations returns the instructions at a bytecode offset of a method, to pass
// to Hook. There are none if no instruction starts there, and several only in
// an old class file's subroutine.
func (v *VM) Locations(method *rt.Method, bci int) []rt.Location {
	code, err := v.Prepare(method)
	if err != nil || code.Body == nil {
		return nil
	}
	var locations []rt.Location
	for _, pc := range code.Body.At(bci) {
		locations = append(locations, rt.Location{Code: code, PC: int32(pc)})
	}
	return locations
}
