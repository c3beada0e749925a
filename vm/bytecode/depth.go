package bytecode

import "fmt"

// slotEffects gives the slots that each opcode pops and pushes, unless its operands decide that.
var slotEffects = func() (effects [256]struct{ pops, pushes uint8 }) {
	slots := func(letters string) (n uint8) {
		for i := range len(letters) {
			n += uint8(max(1, letterKinds[letters[i]].Slots()))
		}
		return n
	}
	for op := range JsrW + 1 {
		effects[op].pops, effects[op].pushes = slots(opcodes[op].pops), slots(opcodes[op].pushes)
	}
	return effects
}()

// variableEffect returns how many slots an instruction pops and what it pushes,
// if its operands decide that.
func (in *Instr) variableEffect() (pops int, pushes Kind, ok bool) {
	switch in.Op {
	case Ldc, Getstatic:
		return 0, in.kind(), true
	case Getfield:
		return 1, in.kind(), true
	case Putstatic:
		return in.kind().Slots(), Dead, true
	case Putfield:
		return in.kind().Slots() + 1, Dead, true
	case Multianewarray:
		return int(in.B), Ref, true
	case Invokevirtual, Invokespecial, Invokestatic, Invokeinterface, Invokedynamic:
		return int(in.B), in.kind(), true
	default:
		return 0, Dead, false
	}
}

// StackEffect returns how many slots the instruction at index pops and pushes.
func (b *Body) StackEffect(index int) (pops, pushes int) {
	in := &b.Instrs[index]
	if pops, kind, ok := in.variableEffect(); ok {
		return pops, kind.Slots()
	}
	return int(slotEffects[in.Op].pops), int(slotEffects[in.Op].pushes)
}

// depthWalk gives each reachable instruction its Depth.
type depthWalk struct {
	*Body
	work []int32
	err  *Error
}

func (b *Body) followDepths() *Error {
	w := depthWalk{Body: b}
	w.enqueue(0, 0)
	for len(w.work) > 0 && w.err == nil {
		for len(w.work) > 0 && w.err == nil {
			start := w.work[len(w.work)-1]
			w.work = w.work[:len(w.work)-1]
			w.run(int(start))
		}
		w.enterHandlers()
	}
	return w.err
}

// reach records a path to an instruction, and reports whether it is the first.
func (w *depthWalk) reach(index, depth int) bool {
	switch in := &w.Instrs[index]; {
	case depth > min(w.Code.MaxStack, Unreachable-1):
		w.err = in.breaks("Stack size too large")
	case in.Depth == Unreachable:
		in.Depth = uint16(depth)
		return true
	case int(in.Depth) != depth:
		w.err = in.breaks(fmt.Sprintf("Inconsistent stack height %d != %d", depth, in.Depth))
	}
	return false
}

func (w *depthWalk) enqueue(index int32, depth int) {
	if w.reach(int(index), depth) {
		w.work = append(w.work, index)
	}
}

// run follows straight-line code until it meets code that has been reached before.
func (w *depthWalk) run(index int) {
	for ; ; index++ {
		in := &w.Instrs[index]
		pops, pushes := w.StackEffect(index)
		depth := int(in.Depth) - pops + pushes
		switch {
		case pops > int(in.Depth):
			w.err = in.breaks("Unable to pop operand off an empty stack")
		case in.Op == Ret:
			w.err = in.breaks("Illegal return from subroutine")
		case in.Op.FallsThrough() && index+1 == len(w.Instrs):
			w.err = in.breaks("Falling off the end of the code")
		default:
			if in.hasTargets() {
				w.eachTarget(in, func(target *int32) { w.enqueue(*target, depth) })
			}
			if in.Op.FallsThrough() && w.reach(index+1, depth) {
				continue
			}
		}
		return
	}
}

// enterHandlers enqueues the handlers that guard any instruction reached so far.
func (w *depthWalk) enterHandlers() {
	if len(w.Handlers) == 0 {
		return
	}
	reachedBefore := make([]int32, 1, 256) // on the stack, for most methods
	for i, in := range w.Instrs {
		if reachedBefore = append(reachedBefore, reachedBefore[i]); in.Depth != Unreachable {
			reachedBefore[i+1]++
		}
	}
	for _, h := range w.Handlers {
		if reachedBefore[h.End] > reachedBefore[h.Start] {
			w.enqueue(h.Target, 1)
		}
	}
}
