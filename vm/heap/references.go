package heap

// References tells the collector about java.lang.ref.Reference.
type References struct {
	// Offsets of its fields.
	Referent, Next, Discovered Addr
	// Pending heads the list, chained through Discovered, that Java's reference handler drains.
	Pending Handle
	// Keep, while set, makes every referent strong.
	Keep bool
	// Enqueued counts the calls of Enqueue, until its reader resets it.
	Enqueued int
}

// Enqueue puts a reference object on the pending list. Its referent is
// cleared, unless it is to be finalised, which is marked by its Next instead.
func (h *Heap) Enqueue(reference Ref) {
	a := reference.Addr()
	if h.KindOf(h.ShapeOf(reference)) == Final {
		h.StoreRef(a+h.References.Next, reference)
	} else {
		*h.RefAt(a + h.References.Referent) = 0
	}
	h.StoreRef(a+h.References.Discovered, h.Get(h.References.Pending))
	h.Set(h.References.Pending, reference)
	h.References.Enqueued++
}

// Referent returns what a reference object refers to.
func (h *Heap) Referent(reference Ref) Ref {
	return *h.RefAt(reference.Addr() + h.References.Referent)
}
