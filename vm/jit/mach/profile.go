package mach

import (
	"slices"

	"jdbg/vm/bytecode"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// Profile is what baseline code has counted about one Code, and which guesses about it proved wrong.
type Profile struct {
	heap *heap.Heap
	// Calls and Loops count down, in baseline code, to when the runtime wants to hear of it.
	Calls, Loops heap.Addr

	size  int
	cells []uint32         // by PC: the offset of an instruction's counters
	loops map[int32]uint32 // by the PC of its head: how often a loop was reached at all, and from behind
	wrong map[int32]uint16
	// throws is kept by the unwinder, not by baseline code.
	throws map[int32]*Throwing
}

// Throwing is what is known of the exceptions that reach one instruction.
type Throwing struct {
	Handlers []int32 // those that they went to
	// Version is the last compilation that began before this became common, or gained a handler.
	Version   int
	countdown int32
}

// CountThrow notes an exception at an instruction, and the handler that takes it, if that is not rt.NoHandler.
// They are common there once it has seen more than a threshold.
func (p *Profile) CountThrow(pc, handler, threshold int32, version int) {
	seen := p.throws[pc]
	if seen == nil {
		if p.throws == nil {
			p.throws = map[int32]*Throwing{}
		}
		seen = &Throwing{countdown: threshold}
		p.throws[pc] = seen
	}
	if seen.countdown >= 0 {
		seen.countdown, seen.Version = seen.countdown-1, version
	}
	if handler != rt.NoHandler && !slices.Contains(seen.Handlers, handler) {
		seen.Handlers, seen.Version = append(seen.Handlers, handler), version
	}
}

// Throws returns nil unless exceptions are common at an instruction.
func (p *Profile) Throws(pc int32) *Throwing {
	if p == nil || p.throws[pc] == nil || p.throws[pc].countdown >= 0 {
		return nil
	}
	return p.throws[pc]
}

// Handlers returns those that are worth compiling for an instruction.
func (p *Profile) Handlers(pc int32) []int32 {
	if seen := p.Throws(pc); seen != nil {
		return seen.Handlers
	}
	return nil
}

// A branch counts how often it ran, then how often it fell through. A switch
// counts each of SwitchTargets. A call has these.
const (
	receiverShapes = 2 // pairs of a shape and its count
	receiverOthers = 8 * receiverShapes
)

// NewProfile allocates the counters of some code, in one block that starts at Calls.
func NewProfile(h *heap.Heap, code *rt.Code) *Profile {
	p := &Profile{heap: h, size: 8, cells: make([]uint32, len(code.Instrs))}
	take := func(size int) uint32 {
		p.size += size
		return uint32(p.size - size)
	}
	for pc, in := range code.Body.Instrs {
		switch {
		case in.Op == bytecode.Lookupswitch:
			p.cells[pc] = take(4 * len(SwitchTargets(&code.Body.Switches[in.A])))
		case in.Op == bytecode.Invokevirtual || in.Op == bytecode.Invokeinterface:
			p.cells[pc] = take(receiverOthers + 4)
		case in.Op.IsBranch() && in.Op.FallsThrough():
			p.cells[pc] = take(8)
		}
		if in.Op.IsBranch() && int(in.A) <= pc && p.loops[in.A] == 0 {
			if p.loops == nil {
				p.loops = map[int32]uint32{}
			}
			p.loops[in.A] = take(8)
		}
	}
	p.Calls = h.NewProfile(p.size)
	p.Loops = p.Calls + 4
	return p
}

// Free gives the counters back. No machine code may still count in them.
func (p *Profile) Free() { p.heap.FreeProfile(p.Calls, p.size) }

// SwitchTargets returns the distinct targets of a switch, in ascending order.
func SwitchTargets(table *bytecode.Switch) []int32 {
	targets := append(slices.Clone(table.Targets), table.Default)
	slices.Sort(targets)
	return slices.Compact(targets)
}

// Cell is the address of an instruction's nth counter.
func (p *Profile) Cell(pc int32, n int) heap.Addr { return p.Calls + heap.Addr(int(p.cells[pc])+4*n) }

// Count reads an instruction's nth counter. A nil profile has counted nothing.
func (p *Profile) Count(pc int32, n int) uint32 {
	if p == nil {
		return 0
	}
	return *p.heap.U32(p.Cell(pc, n))
}

// Receiver is a class that a call has seen.
type Receiver struct {
	Shape heap.Shape
	Count uint32
}

// Receivers returns the first classes that a call saw, commonest first, and how many calls saw others.
func (p *Profile) Receivers(pc int32) (seen []Receiver, others uint32) {
	for i := range receiverShapes {
		if shape := p.Count(pc, 2*i); shape != 0 {
			seen = append(seen, Receiver{heap.Shape(shape), p.Count(pc, 2*i+1)})
		}
	}
	slices.SortFunc(seen, func(a, b Receiver) int { return int(b.Count) - int(a.Count) })
	return seen, p.Count(pc, receiverOthers/4)
}

// Distrust records that a kind of guess about an instruction was wrong.
func (p *Profile) Distrust(pc int32, guess Reason) {
	if p.wrong == nil {
		p.wrong = map[int32]uint16{}
	}
	p.wrong[pc] |= 1 << guess
}

// Trusts reports whether a kind of guess about an instruction has never been wrong.
func (p *Profile) Trusts(pc int32, guess Reason) bool { return p == nil || p.wrong[pc]&(1<<guess) == 0 }

// Countdown points to Calls or Loops.
func (p *Profile) Countdown(at heap.Addr) *int32 { return (*int32)(p.heap.Pointer(at)) }

// LoopCell is the address of the counters of the loop whose head is at pc, or 0.
func (p *Profile) LoopCell(pc int32) heap.Addr {
	if p == nil || p.loops[pc] == 0 {
		return 0
	}
	return p.Calls + heap.Addr(p.loops[pc])
}

// Iterations is how often baseline code has come to the head of the loop at pc, if it counts that.
func (p *Profile) Iterations(pc int32) (count uint32, counted bool) {
	if p.LoopCell(pc) == 0 {
		return 0, false
	}
	return *p.heap.U32(p.LoopCell(pc)), true
}

// Trips estimates how often a loop's head runs each time the loop does.
func (p *Profile) Trips(pc int32) float64 {
	const guess = 4
	cell := p.LoopCell(pc)
	if cell == 0 {
		return guess
	}
	reached, repeated := float64(*p.heap.U32(cell)), float64(*p.heap.U32(cell + 4))
	return (reached + guess) / (max(reached-repeated, 0) + 1)
}

// CountLoop counts one iteration, and reports whether Loops has run out.
func (p *Profile) CountLoop() bool {
	*p.Countdown(p.Loops)--
	return *p.Countdown(p.Loops) < 0
}
