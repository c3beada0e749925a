package heap

// marks has a bit for each word in use in the spaces whose objects can die.
type marks struct {
	bits []uint64
	// What to take from a reference into each space to find its bit.
	eden, survivors, old Ref
}

func (h *Heap) newMarks() marks {
	eden := h.eden()
	inEden, inSurvivors := Ref(eden.used()>>RefShift), Ref(h.from.used()>>RefShift)
	return marks{
		bits: make([]uint64, (inEden+inSurvivors+Ref(h.old.used()>>RefShift))/64+1),
		eden: refAt(eden.start), survivors: refAt(h.from.start) - inEden, old: refAt(h.old.start) - inEden - inSurvivors,
	}
}

// set marks an object, and reports whether that is news. Null and pinned objects never are.
func (m *marks) set(r Ref) bool {
	switch {
	case r >= firstOld:
		r -= m.old
	case r >= Ref(survivorA>>RefShift):
		r -= m.survivors
	case r >= m.eden:
		r -= m.eden
	default:
		return false
	}
	word := &m.bits[r/64]
	before := *word
	*word |= 1 << (r % 64)
	return *word != before
}

// Reachable yields each object that the roots lead to, through referents too.
// It moves nothing, and nothing may allocate meanwhile. It goes depth first,
// which is the order that the collector leaves objects in.
func (h *Heap) Reachable(yield func(Ref) bool) {
	h.gather()
	seen, arena := h.newMarks(), h.Arena
	var roots []Ref
	for a := h.pinned.start; a < h.pinned.top; a += h.SizeOf(refAt(a)) {
		roots = append(roots, refAt(a))
	}
	(&compactor{Heap: h}).visitRoots(func(root *Ref) {
		if seen.set(*root) {
			roots = append(roots, *root)
		}
	})
	for work := roots; len(work) > 0; {
		r := work[len(work)-1]
		if work = work[:len(work)-1]; !yield(r) {
			return
		}
		shape := arena.ShapeOf(r)
		for _, offset := range arena.refFields(shape) {
			if next := *arena.RefAt(r.Addr() + Addr(offset)); seen.set(next) {
				work = append(work, next)
			}
		}
		if kind := arena.KindOf(shape); kind >= Weak && seen.set(h.Referent(r)) {
			work = append(work, h.Referent(r))
		} else if kind == RefArray {
			for _, element := range h.Elements[Ref](r) {
				if seen.set(element) {
					work = append(work, element)
				}
			}
		}
	}
}
