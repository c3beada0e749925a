package bytecode

import (
	"fmt"
	"maps"
	"slices"
)

// A subroutine's locals differ by caller, so no one set of kinds describes it.
// Each chain of jsr calls therefore gets its own copy.
//
// A subroutine has no declared extent: it is whatever its entry reaches. That
// can include its callers' code, through a jump out or a handler around both.
// Such code belongs to the outermost caller that reaches it, and is not copied.

// MaxInlined is the most instructions that a method may have once its subroutines are copied.
const MaxInlined = 1 << 18

// bridge, in a Goto's B, marks a jump that no bytecode stands for: a copy runs
// on into code that belongs to a caller.
const bridge = 1

// routine is one copy of a subroutine, or the method's own code.
type routine struct {
	caller *routine
	site   int32              // the jsr in the caller
	entry  int32              // original index
	owned  []int32            // original indexes, ascending
	copies map[int32]int32    // from original index to new index
	calls  map[int32]*routine // by the original index of the jsr
}

// find returns the new index of an original instruction as r sees it.
func (r *routine) find(original int32) (int32, bool) {
	for ; r != nil; r = r.caller {
		if index, ok := r.copies[original]; ok {
			return index, true
		}
	}
	return 0, false
}

const (
	maxSubroutineDepth = 256
	maxGuarded         = 1 << 28 // copied instructions times handlers, which bounds the time taken
)

func (b *Body) inlineSubroutines() *Error {
	routines, err := b.findRoutines()
	if err != nil {
		return err
	}
	next := int32(0)
	for _, r := range routines {
		r.owned = slices.Sorted(maps.Keys(r.copies))
		for _, original := range r.owned {
			r.copies[original] = next
			if next++; b.runsOut(r, original) {
				next++
			}
		}
	}
	inlined := &Body{Instrs: make([]Instr, 0, next)}
	for _, r := range routines {
		for _, original := range r.owned {
			b.emit(inlined, r, original)
		}
	}
	for _, h := range b.Handlers {
		for _, r := range routines {
			first, _ := slices.BinarySearch(r.owned, h.Start)
			end, _ := slices.BinarySearch(r.owned, h.End)
			if target, ok := r.find(h.Target); ok && first < end {
				inlined.Handlers = append(inlined.Handlers, Handler{r.copies[r.owned[first]], r.copies[r.owned[end-1]] + 1, target, h.CatchType})
			}
		}
		if len(inlined.Handlers) > MaxInlined {
			return errTooLarge()
		}
	}
	b.Instrs, b.Switches, b.Handlers, b.inlined = inlined.Instrs, inlined.Switches, inlined.Handlers, true
	return nil
}

func errTooLarge() *Error {
	return &Error{Rule: fmt.Sprintf("Subroutines nest deeper than %d, expand to more than %d instructions or have too many handlers", maxSubroutineDepth, MaxInlined)}
}

// findRoutines returns the method's own code, which also keeps whatever nothing
// reaches, and then a routine for each chain of calls.
func (b *Body) findRoutines() ([]*routine, *Error) {
	routines, total := []*routine{{}}, 0
	reached := make([]bool, len(b.Instrs))
	for i := 0; i < len(routines); i++ {
		r := routines[i]
		b.claim(r)
		if total += len(r.copies) + 1; total > MaxInlined || total*len(b.Handlers) > maxGuarded || r.depth() > maxSubroutineDepth {
			return nil, errTooLarge()
		}
		for _, original := range slices.Sorted(maps.Keys(r.copies)) {
			reached[original] = true
			if in := b.Instrs[original]; in.Op == Jsr {
				r.calls[original] = &routine{caller: r, site: original, entry: in.A}
				routines = append(routines, r.calls[original])
			}
		}
	}
	for original, ok := range reached {
		if !ok {
			routines[0].copies[int32(original)] = 0
		}
	}
	return routines, nil
}

func (r *routine) depth() (n int) {
	for ; r.caller != nil; r = r.caller {
		n++
	}
	return n
}

// claim gives r what its entry reaches and no caller owns.
func (b *Body) claim(r *routine) {
	r.copies, r.calls = map[int32]int32{}, map[int32]*routine{}
	for work := []int32{r.entry}; len(work) > 0; {
		index := work[len(work)-1]
		work = work[:len(work)-1]
		if _, owned := r.find(index); owned || int(index) == len(b.Instrs) {
			continue
		}
		r.copies[index] = 0
		in := &b.Instrs[index]
		if in.Op != Jsr {
			b.eachTarget(in, func(target *int32) { work = append(work, *target) })
		}
		if in.Op == Jsr || in.Op.FallsThrough() {
			work = append(work, index+1)
		}
		for _, h := range b.Handlers {
			if h.Covers(int(index)) {
				work = append(work, h.Target)
			}
		}
	}
}

// runsOut reports whether an instruction of r falls through to one that r lacks.
func (b *Body) runsOut(r *routine, original int32) bool {
	_, follows := r.copies[original+1]
	return !follows && b.Instrs[original].Op.FallsThrough()
}

// emit appends r's copy of an instruction. A jump that has nowhere to go becomes
// Ret, which is an error if it turns out to be reachable.
func (b *Body) emit(out *Body, r *routine, original int32) {
	in, from, complete := b.Instrs[original], r, true
	switch in.Op {
	case Jsr:
		from = r.calls[original]
	case Ret:
		if left := b.leftBy(r, in.A); left.caller != nil {
			in.Op, in.A, from = Goto, left.site+1, left.caller
		}
	case Lookupswitch:
		s := b.Switches[in.A]
		s.Targets = slices.Clone(s.Targets)
		in.A, out.Switches = int32(len(out.Switches)), append(out.Switches, s)
	}
	add := func(in Instr) {
		out.eachTarget(&in, func(target *int32) {
			index, ok := from.find(*target)
			*target, complete = index, complete && ok
		})
		if !complete && in.Op == Goto {
			in.Op = Ret
		}
		out.Instrs = append(out.Instrs, in)
	}
	add(in)
	if b.runsOut(r, original) {
		add(Instr{Op: Goto, Depth: Unreachable, BCI: in.BCI, A: original + 1, B: bridge})
	}
}

// leftBy returns the routine that `ret slot` returns from. That is r, unless a
// caller keeps its return address in the slot and r does not.
func (b *Body) leftBy(r *routine, slot int32) *routine {
	for s := r; s.caller != nil; s = s.caller {
		if first := b.Instrs[s.entry]; first.Op == Astore && first.A == slot {
			return s
		}
	}
	return r
}
