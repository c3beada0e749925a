package heap

// A young collection copies the live objects of eden and one survivor space
// into the other, or into the old space once they have aged. It copies depth
// first, which keeps an object near what it points to. Its roots are the
// owner's, and the cards dirtied in the handles and the tenured spaces.

// forwarded replaces a copied object's shape; its mark word then holds the copy.
const forwarded = 1

const tenuringAge = 2 * markAgeOne

type scavenger struct {
	*Heap
	survivorEnd Addr
	discovered  []Ref // copied weak and phantom references whose referents are undecided
}

// collectYoung empties eden. With tenureAll it leaves no young object at all.
func (h *Heap) collectYoung(tenureAll bool) {
	s := scavenger{Heap: h, survivorEnd: h.to.start}
	if !tenureAll {
		s.survivorEnd += Addr(h.edenCapacity() / 2)
	}
	oldBefore := h.old.top
	s.scanCards(h.handles.start, h.handles.top, s.pushSlots)
	s.scanCards(h.pinned.start, h.pinned.top, s.pushObjects)
	s.scanCards(h.old.start, oldBefore, s.pushObjects)
	rescue := func(root *Ref) {
		if s.isCondemned(*root) {
			*root = s.evacuate(*root)
		}
	}
	h.config.Roots(rescue)
	h.config.Caches(rescue)
	s.drain()

	for _, reference := range s.discovered {
		if referent := s.forward(h.Referent(reference)); referent != 0 {
			h.StoreRef(reference.Addr()+h.References.Referent, referent)
		} else {
			h.Enqueue(reference)
		}
	}
	h.updateWeakTables(s.forward, false)
	if !tenureAll {
		h.adaptEden(h.to.used() + int64(h.old.top-oldBefore))
	}
	h.from, h.to = h.to, h.from
	h.to.top = h.to.start
	*h.Word(EdenTop) = edenStart
}

// isCondemned reports whether r is young and not itself a copy.
func (s *scavenger) isCondemned(r Ref) bool {
	return isYoung(r) && r.Addr()-s.to.start >= survivorB-survivorA
}

func (s *scavenger) forward(r Ref) Ref {
	switch {
	case !s.isCondemned(r):
		return r
	case s.ShapeOf(r) == forwarded:
		return Ref(*s.Mark(r))
	}
	return 0
}

// scanCards cleans the dirty cards of a range, and queues their slots. Nothing
// is copied yet, so a card that is dirtied again is not mistaken for a new one.
func (s *scavenger) scanCards(start, end Addr, push func(from, to Addr)) {
	for a := start; a < end; a += 8 * cardSize {
		cards := s.U64(Cards + a>>CardShift)
		for dirty, card := *cards, a; dirty != 0; dirty, card = dirty>>8, card+cardSize {
			if uint8(dirty) != 0 && card < end {
				push(card, min(card+cardSize, end))
			}
		}
		if *cards != 0 {
			*cards = 0
		}
	}
}

func (s *scavenger) pushSlots(from, to Addr) {
	for slot := from; slot < to; slot += 4 {
		s.push(slot)
	}
}

func (s *scavenger) push(slot Addr) {
	if isYoung(*s.RefAt(slot)) {
		s.work = append(s.work, slot)
	}
}

// pushObjects queues a card's part of each array, and the whole of each
// instance: a store may dirty the card of an instance's header only.
func (s *scavenger) pushObjects(from, to Addr) {
	for a := s.starts[from>>CardShift].Addr(); a < to; a += s.SizeOf(refAt(a)) {
		shape := s.ShapeOf(refAt(a))
		switch kind := s.KindOf(shape); {
		case kind == RefArray:
			s.pushSlots(max(from, a+ArrayBase), min(to, a+ArrayBase+4*Addr(s.Length(refAt(a)))))
		case kind >= Weak:
			s.push(a + s.References.Referent)
			fallthrough
		default:
			for _, offset := range s.refFields(shape) {
				s.push(a + Addr(offset))
			}
		}
	}
}

func (s *scavenger) drain() {
	for len(s.work) > 0 {
		slot := s.work[len(s.work)-1]
		s.work = s.work[:len(s.work)-1]
		r := *s.RefAt(slot)
		if s.isCondemned(r) {
			r = s.evacuate(r)
			*s.RefAt(slot) = r
		}
		if isYoung(r) && slot-edenStart >= oldStart-edenStart {
			*s.U8(Cards + slot>>CardShift) = 1
		}
	}
}

// evacuate returns the copy of a condemned object, making it and queueing its slots if need be.
func (s *scavenger) evacuate(r Ref) Ref {
	arena, from := s.Arena, r.Addr()
	header := *arena.U64(from)
	shape, mark := Shape(header), uint32(header>>32)
	if shape == forwarded {
		return Ref(mark)
	}
	kind, size := arena.KindOf(shape), arena.InstanceSize(shape)
	if kind < Instance {
		size = arena.ArraySize(shape, arena.Length(r))
	}
	to := s.to.top
	if mark&markAge < tenuringAge && to+size <= s.survivorEnd {
		s.to.top += size
		header += markAgeOne << 32
	} else {
		to = s.takeTenured(&s.old, size)
	}
	*arena.U64(to) = header
	if size <= 64 {
		for i := Addr(8); i < size; i += 8 {
			*arena.U64(to + i) = *arena.U64(from + i)
		}
	} else {
		copy(arena.Bytes(to+8, int(size-8)), arena.Bytes(from+8, int(size-8)))
	}
	*arena.U64(from) = forwarded | uint64(refAt(to))<<32

	switch {
	case kind == RefArray:
		for slot := to + ArrayBase + 4*Addr(arena.Length(r)); slot > to+ArrayBase; {
			slot -= 4
			s.push(slot)
		}
	case kind >= Weak:
		// Only a full collection can tell that an object is softly or finaliser reachable at best.
		if (kind == Weak || kind == Phantom) && !s.References.Keep && isYoung(s.Referent(r)) {
			s.discovered = append(s.discovered, refAt(to))
		} else {
			s.push(to + s.References.Referent)
		}
		fallthrough
	default:
		fields := arena.refFields(shape)
		for i := len(fields) - 1; i >= 0; i-- {
			s.push(to + Addr(fields[i]))
		}
	}
	return refAt(to)
}
