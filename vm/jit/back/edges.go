package back

import (
	"cmp"
	"slices"

	"jdbg/vm/jit/ir"
	"jdbg/vm/jit/x64"
)

// enter decides where the values are at the start of a block: much as its hottest predecessor left them.
func (a *allocator) enter(b *ir.Block) {
	a.busy = 0
	if len(b.Preds) == 0 {
		a.registerFile = &registerFile{atHome: a.newSet()}
		return
	}
	hottest := slices.MaxFunc(b.ForwardPreds(), ir.ByFreq)
	before, live := a.atEnd[hottest.ID], a.in[b.ID]
	a.registerFile = before.clone()
	for i := range a.atHome {
		a.atHome[i] &= live[i]
	}
	for r, v := range a.holds {
		if v != nil && !live.has(v) {
			a.holds[r] = nil
		} else if v != nil && slices.ContainsFunc(b.ForwardPreds(), func(pred *ir.Block) bool { return !a.atEnd[pred.ID].atHome.has(v) }) {
			a.atHome.remove(v)
		}
	}
	if b.IsHeader() {
		a.enterLoop(b.Loop, before)
		return
	}
	for phi, arg := range phiInputs(hottest) {
		a.placePhi(phi, before.find(arg), a.wishOf(phi))
	}
}

func (a *allocator) placePhi(phi *ir.Value, preferred ...x64.Reg) {
	if r := a.free(phi, preferred...); r != x64.NoReg {
		a.holds[r], a.wish[phi.ID] = phi, r
	} else {
		a.atHome.add(phi)
	}
}

// enterLoop gives the registers to what the loop uses soonest. Whatever it does
// not change is at home too, so that nothing has to be stored in the loop to make room.
func (a *allocator) enterLoop(loop *ir.Loop, before *registerFile) {
	header := loop.Header
	end := a.end[loop.Blocks[len(loop.Blocks)-1].ID]
	distance := func(v *ir.Value) int32 { return a.distance(v, a.position+1, loop) }
	calls := 0.0
	for _, b := range loop.Blocks {
		if slices.ContainsFunc(b.Values, takesAllRegisters) {
			calls += b.Freq
		}
	}
	wanted := slices.Clone(header.Phis)
	for id := range a.in[header.ID].ids {
		v := a.values[id]
		if a.atHome.add(v); distance(v) < end-a.position && calls < header.Freq/2 {
			wanted = append(wanted, v)
		}
	}
	slices.SortStableFunc(wanted[len(header.Phis):], func(x, y *ir.Value) int { return cmp.Compare(distance(x), distance(y)) })

	const forTemporaries = 2
	a.holds = [x64.NumRegs]*ir.Value{}
	var moved []*ir.Value
	taken := map[bool]int{}
	for _, v := range wanted {
		if taken[v.IsFloat()]++; taken[v.IsFloat()] > len(registersFor(v))-forTemporaries {
			a.atHome.add(v)
			continue
		}
		source := v
		if v.Block == header {
			source = v.Args[0]
		}
		if r := before.find(source); r != x64.NoReg && a.holds[r] == nil {
			a.holds[r] = v
		} else {
			moved = append(moved, v)
		}
	}
	for _, v := range moved {
		a.holds[a.free(v)] = v
	}
	for r, v := range a.holds {
		if v != nil {
			a.wish[v.ID] = x64.Reg(r)
		}
	}
}

// connect adds the moves that take the values from where a block leaves them to where its successor expects them.
func (a *allocator) connect(b, succ *ir.Block) {
	from, to := a.atEnd[b.ID], a.atStart[succ.ID]
	source := func(v *ir.Value) *ir.Value {
		if v.Op == ir.Phi && v.Block == succ {
			return v.Args[slices.Index(succ.Preds, b)]
		}
		return v
	}
	var moves []move
	for r, v := range to.holds {
		if v != nil && from.holds[r] != source(v) {
			moves = append(moves, move{place{v, x64.Reg(r)}, a.locate(from, source(v))})
		}
	}
	for id := range to.atHome.ids {
		if v := a.values[id]; source(v) != v || !from.atHome.has(v) {
			moves = append(moves, move{home(v), a.locate(from, source(v))})
		}
	}
	a.steps[b.ID] = slices.Insert(a.steps[b.ID], len(a.steps[b.ID])-1, step{moves: moves})
}
