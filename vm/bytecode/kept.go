package bytecode

// Keeps reports whether a local variable matters before the instruction at
// index runs: the method may still read it, or a debugger may show it. That is
// a variable in scope or, in a method with no table of them, a parameter.
// Optimised code preserves only these.
func (b *Body) Keeps(index, local int) bool {
	b.analyseKept.Do(b.findKept)
	return b.keptAt(index)[local/64]>>(local%64)&1 != 0
}

func (b *Body) keptAt(index int) []uint64 {
	words := b.Code.MaxLocals/64 + 1
	return b.kept[index*words:][:words]
}

// findKept is a backward liveness analysis, in which being in scope counts as a use.
func (b *Body) findKept() {
	b.kept = make([]uint64, len(b.Instrs)*(b.Code.MaxLocals/64+1))
	variables, present := b.Code.Variables()
	parameters := b.entryFrame()
	for index, in := range b.Instrs {
		keep := func(local int) { b.keptAt(index)[local/64] |= 1 << (local % 64) }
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
				changed = b.inheritKept(index, next, overwritten) || changed
			}
			for _, h := range b.Handlers {
				changed = h.Covers(index) && b.inheritKept(index, int(h.Target), -1) || changed
			}
		}
	}
}

func (b *Body) inheritKept(index, from, except int) (changed bool) {
	kept := b.keptAt(index)
	for i, word := range b.keptAt(from) {
		if except >= 0 && except/64 == i {
			word &^= 1 << (except % 64)
		}
		changed = changed || word&^kept[i] != 0
		kept[i] |= word
	}
	return changed
}
