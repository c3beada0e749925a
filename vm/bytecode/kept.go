package bytecode

// Keeps reports whether a local variable matters before the instruction at
// index runs: the method may still read it, or a debugger may show it. That is
// a variable in scope or, in a method with no table of them, a parameter.
// Optimised code preserves only these.
func (b *Body) Keeps(index, local int) bool {
	return b.kept.get(b.findKept).at(index)[local/64]>>(local%64)&1 != 0
}

// keptSets has a set of locals for each instruction.
type keptSets struct {
	bits  []uint64
	words int // in each set
}

func (k keptSets) at(index int) []uint64 { return k.bits[index*k.words:][:k.words] }

// findKept is a backward liveness analysis, in which being in scope counts as a use.
func (b *Body) findKept() keptSets {
	k := keptSets{words: b.Code.MaxLocals/64 + 1}
	k.bits = make([]uint64, len(b.Instrs)*k.words)
	variables, present := b.Code.Variables()
	parameters := b.entryFrame()
	for index, in := range b.Instrs {
		keep := func(local int) { k.at(index)[local/64] |= 1 << (local % 64) }
		if in.Op.UsesLocal() && !in.Op.IsStore() {
			keep(int(in.A))
		}
		for _, v := range variables {
			if int(in.BCI) >= v.Start && int(in.BCI) < v.Start+v.Length && v.Slot < b.Code.MaxLocals {
				keep(v.Slot)
			}
		}
		for local, kind := range parameters {
			if !present && kind != Dead {
				keep(local)
			}
		}
	}
	for changed := true; changed; {
		changed = false
		for index := len(b.Instrs) - 1; index >= 0; index-- {
			in, overwritten := &b.Instrs[index], -1
			if in.Depth == Unreachable {
				continue
			}
			if in.Op.IsStore() {
				overwritten = int(in.A)
			}
			for next := range b.Successors(index) {
				changed = k.inherit(index, next, overwritten) || changed
			}
			for _, h := range b.Handlers {
				changed = h.Covers(index) && k.inherit(index, int(h.Target), -1) || changed
			}
		}
	}
	return k
}

func (k keptSets) inherit(index, from, except int) (changed bool) {
	kept := k.at(index)
	for i, word := range k.at(from) {
		if except >= 0 && except/64 == i {
			word &^= 1 << (except % 64)
		}
		changed = changed || word&^kept[i] != 0
		kept[i] |= word
	}
	return changed
}
