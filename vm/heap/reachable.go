package heap

// Reachable yields each object that the roots lead to, through referents too.
// It moves nothing, and nothing may allocate meanwhile.
func (h *Heap) Reachable(yield func(Ref) bool) {
	const first = Ref(edenStart >> RefShift) // below it are null and the pinned objects
	seen := make([]uint64, (refAt(h.old.top)-first)/64+1)
	var work []Ref
	reach := func(r Ref) {
		if r >= first && seen[(r-first)/64]>>(r%64)&1 == 0 {
			seen[(r-first)/64] |= 1 << (r % 64)
			work = append(work, r)
		}
	}
	for a := h.pinned.start; a < h.pinned.top; a += h.SizeOf(refAt(a)) {
		work = append(work, refAt(a))
	}
	(&compactor{Heap: h}).visitRoots(func(root *Ref) { reach(*root) })
	for len(work) > 0 {
		r := work[len(work)-1]
		if work = work[:len(work)-1]; !yield(r) {
			return
		}
		shape := h.ShapeOf(r)
		for _, offset := range h.refFields(shape) {
			reach(*h.RefAt(r.Addr() + Addr(offset)))
		}
		if kind := h.KindOf(shape); kind >= Weak {
			reach(h.Referent(r))
		} else if kind == RefArray {
			for _, element := range Elements[Ref](h, r) {
				reach(element)
			}
		}
	}
}
