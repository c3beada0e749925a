package back

import (
	"math"
	"math/bits"
	"slices"

	"jdbg/vm/jit/ir"
)

// set holds values by ID.
type set []uint64

func (s set) has(v *ir.Value) bool { return s[v.ID/64]>>(v.ID%64)&1 != 0 }
func (s set) add(v *ir.Value)      { s[v.ID/64] |= 1 << (v.ID % 64) }
func (s set) remove(v *ir.Value)   { s[v.ID/64] &^= 1 << (v.ID % 64) }

func (s set) ids(yield func(int) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(i*64 + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}

// liveness says where each value is needed.
type liveness struct {
	values []*ir.Value // by ID
	in     []set       // by block, without its phis
	// Positions number the values in the order of the blocks.
	start, end []int32   // by block
	uses       [][]int32 // by value: where it is wanted in a register, leaving out rare blocks
	// phiOf is a phi that each value flows into.
	phiOf   []*ir.Value
	scratch set
}

func (l *liveness) newSet() set { return make(set, len(l.values)/64+1) }

func analyse(f *ir.Func) *liveness {
	values, blocks := f.NumValues(), f.NumBlocks()
	l := &liveness{
		values: make([]*ir.Value, values), uses: make([][]int32, values), phiOf: make([]*ir.Value, values),
		in: make([]set, blocks), start: make([]int32, blocks), end: make([]int32, blocks),
	}
	l.scratch = l.newSet()
	var position int32
	for _, b := range f.Blocks {
		l.in[b.ID], l.start[b.ID] = l.newSet(), position
		usual := b.Loop == nil || b.Freq > b.Loop.Header.Freq/50
		use := func(v *ir.Value) bool {
			if needsPlace(v) && v.Block != b {
				l.in[b.ID].add(v)
			}
			return true
		}
		useInRegister := func(v *ir.Value) {
			if use(v); usual && needsPlace(v) {
				l.uses[v.ID] = append(l.uses[v.ID], position)
			}
		}
		for v := range b.All {
			if l.values[v.ID] = v; v.Op == ir.Phi {
				continue
			}
			position++
			for _, arg := range v.Args {
				useInRegister(arg)
			}
			v.Exit.Values(use)
		}
		for phi, arg := range phiInputs(b) {
			if useInRegister(arg); l.phiOf[arg.ID] == nil || phi.Block.Freq > l.phiOf[arg.ID].Block.Freq {
				l.phiOf[arg.ID] = phi
			}
		}
		l.end[b.ID] = position
	}
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(f.Blocks) {
			live := l.out(b)
			for v := range b.All {
				live.remove(v)
			}
			for i, word := range live {
				changed = changed || word&^l.in[b.ID][i] != 0
				l.in[b.ID][i] |= word
			}
		}
	}
	return l
}

// out returns what a block's successors need, until the next call.
func (l *liveness) out(b *ir.Block) set {
	clear(l.scratch)
	for _, succ := range b.Succs {
		for i, word := range l.in[succ.ID] {
			l.scratch[i] |= word
		}
	}
	return l.scratch
}

// phiInputs yields each phi of the block's successor, with the value that the block gives it.
func phiInputs(b *ir.Block) func(yield func(phi, arg *ir.Value) bool) {
	return func(yield func(phi, arg *ir.Value) bool) {
		if len(b.Succs) != 1 {
			return
		}
		i := slices.Index(b.Succs[0].Preds, b)
		for _, phi := range b.Succs[0].Phis {
			if !yield(phi, phi.Args[i]) {
				return
			}
		}
	}
}

// deaths lists the values that an instruction is the last to need: early for its arguments, late for its exit or for nothing at all.
type deaths struct{ early, late []*ir.Value }

func (l *liveness) deathsIn(b *ir.Block) []deaths {
	live := l.out(b)
	for _, arg := range phiInputs(b) {
		live.add(arg)
	}
	all := make([]deaths, len(b.Values))
	for i, v := range slices.Backward(b.Values) {
		dying := &all[i].late
		die := func(used *ir.Value) bool {
			if needsPlace(used) && !live.has(used) {
				live.add(used)
				*dying = append(*dying, used)
			}
			return true
		}
		if v.Type != 'V' {
			die(v)
		}
		live.remove(v)
		// An allocation reads its length again after a collection, and after writing its result.
		if v.Exit.Values(die); v.Op != ir.New {
			dying = &all[i].early
		}
		slices.Values(v.Args)(die)
	}
	return all
}

const never = math.MaxInt32

// distance estimates how long after a position, in a loop, a value is next wanted in a register.
func (l *liveness) distance(v *ir.Value, position int32, loop *ir.Loop) int32 {
	const perLoopLeft = 10000
	uses := l.uses[v.ID]
	next, _ := slices.BinarySearch(uses, position)
	var penalty int32
	for ; loop != nil; loop, penalty = loop.Parent, penalty+perLoopLeft {
		start, end := l.start[loop.Header.ID], l.end[loop.Blocks[len(loop.Blocks)-1].ID]
		if next < len(uses) && uses[next] <= end {
			break
		}
		if first, _ := slices.BinarySearch(uses, start+1); first < next && !loop.Contains(v.Block) {
			return penalty + end - position + uses[first] - start
		}
	}
	if next == len(uses) {
		return never
	}
	return penalty + uses[next] - position
}
