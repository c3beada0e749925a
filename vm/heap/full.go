package heap

import (
	"math/bits"
	"slices"

	"jdbg/vm/sys"
)

// A full collection tenures everything, marks the old space and slides the
// live objects down. Every word of a live object has a bit in a bitmap, so an
// object's new address is a count of the bits before it: no forwarding
// pointers are stored, and one pass both moves objects and updates them.

type compactor struct {
	*Heap
	live       []uint64
	before     []uint32 // live words before each element of live
	clearSoft  bool
	keepAll    bool
	grey       []Ref
	discovered []Ref
	undecided  []*Group // whose anchors are not marked yet
}

func (h *Heap) collectFull(clearSoft bool) {
	h.collectYoung(true)
	c := compactor{Heap: h, clearSoft: clearSoft, keepAll: h.References.Keep, live: make([]uint64, h.old.used()/8/64+1)}
	if c.undecided = slices.Clone(h.living); h.HasGroups() {
		h.config.Running(c.mark)
	}
	c.visitFirmRoots(func(root *Ref) { c.mark(*root) })
	c.drain()
	c.markCaches()
	c.processReferences()
	c.compact()
}

func (c *compactor) visitRoots(visit func(*Ref)) {
	c.visitFirmRoots(visit)
	c.config.Caches(visit)
	for _, g := range c.living {
		c.visitGroup(g, visit)
	}
}

// visitFirmRoots leaves out the caches and the groups.
func (c *compactor) visitFirmRoots(visit func(*Ref)) {
	for slot := c.handles.start; slot < c.handles.top; slot += 4 {
		if !c.isGrouped(slot) {
			visit(c.RefAt(slot))
		}
	}
	for a := c.pinned.start; a < c.pinned.top; a += c.SizeOf(refAt(a)) {
		if c.groupOfPinned[refAt(a)] == nil {
			c.Slots(refAt(a), func(slot Addr) { visit(c.RefAt(slot)) })
		}
	}
	c.config.Roots(visit)
}

const firstOld = Ref(oldStart >> RefShift)

// standIn is the object whose mark says whether r lives: itself, a pinned object's anchor, or null if it always does.
func (c *compactor) standIn(r Ref) Ref {
	if r-1 < firstOld-1 && len(c.undecided) > 0 {
		return c.anchorOf(r)
	}
	return r
}

func (c *compactor) isMarked(r Ref) bool {
	return r < firstOld || c.live[(r-firstOld)/64]>>(r%64)&1 != 0
}

// isLive is true for null too.
func (c *compactor) isLive(r Ref) bool { return c.isMarked(c.standIn(r)) }

func (c *compactor) mark(r Ref) {
	if r = c.standIn(r); !c.isMarked(r) {
		c.live[(r-firstOld)/64] |= 1 << (r % 64)
		c.grey = append(c.grey, r)
	}
}

func (c *compactor) drain() {
	for more := true; more; more = c.markLivingGroups() {
		c.drainObjects()
	}
}

func (c *compactor) drainObjects() {
	for len(c.grey) > 0 {
		r := c.grey[len(c.grey)-1]
		c.grey = c.grey[:len(c.grey)-1]
		c.markWords(uint64(r-firstOld), uint64(c.SizeOf(r)/8))
		shape := c.ShapeOf(r)
		if anchor := *c.U32(Addr(shape) + shapeAnchor); anchor != 0 {
			c.mark(c.Get(Handle(anchor)))
		}
		for _, offset := range c.refFields(shape) {
			c.mark(*c.RefAt(r.Addr() + Addr(offset)))
		}
		switch kind := c.KindOf(shape); {
		case kind == RefArray:
			for _, element := range c.Elements[Ref](r) {
				c.mark(element)
			}
		case kind < Weak:
		case c.keepAll, kind == Soft && !c.clearSoft, kind == Final && *c.RefAt(r.Addr() + c.References.Next) != 0:
			c.mark(c.Referent(r))
		default:
			c.discovered = append(c.discovered, r)
		}
	}
}

func (c *compactor) markWords(first, count uint64) {
	for count > 0 {
		n := min(count, 64-first%64)
		c.live[first/64] |= (1<<n - 1) << (first % 64)
		first, count = first+n, count-n
	}
}

// processReferences clears in order of strength. Finalisation revives objects
// between the weak and the phantom references, and all that those refer to.
func (c *compactor) processReferences() {
	enqueueDead := func(kind Kind) (enqueued []Ref) {
		for _, r := range c.discovered {
			if c.KindOf(c.ShapeOf(r)) == kind && !c.isLive(c.Referent(r)) {
				c.Enqueue(r)
				enqueued = append(enqueued, r)
			}
		}
		return enqueued
	}
	enqueueDead(Soft)
	enqueueDead(Weak)
	for _, r := range enqueueDead(Final) {
		c.mark(c.Referent(r))
	}
	c.keepAll = true
	c.drain()
	enqueueDead(Phantom)
}

func (c *compactor) forward(r Ref) Ref {
	if r < firstOld {
		return r
	}
	word := (r - firstOld) / 64
	return firstOld + Ref(c.before[word]) + Ref(bits.OnesCount64(c.live[word]&(1<<(r%64)-1)))
}

func (c *compactor) compact() {
	c.before = make([]uint32, len(c.live))
	total := 0
	for i, word := range c.live {
		c.before[i] = uint32(total)
		total += bits.OnesCount64(word)
	}
	c.updateWeakTables(func(r Ref) Ref {
		if !c.isLive(r) {
			return 0
		}
		return c.forward(r)
	}, true)
	c.BuryGroups(c.undecided)
	c.visitRoots(func(root *Ref) { *root = c.forward(*root) })

	end := c.old.top
	c.old.top = c.old.start
	update := func(slot Addr) { *c.RefAt(slot) = c.forward(*c.RefAt(slot)) }
	for r := firstOld; r.Addr() < end; {
		rest := c.live[(r-firstOld)/64] >> (r % 64)
		if rest == 0 {
			r = r&^63 + 64
			continue
		}
		r += Ref(bits.TrailingZeros64(rest))
		size := c.SizeOf(r)
		c.Slots(r, update)
		if to := c.takeTenured(&c.old, size); to != r.Addr() {
			copy(c.Bytes(to, int(size)), c.Bytes(r.Addr(), int(size)))
		}
		r += refAt(size)
	}
	clear(c.Bytes(Cards+oldStart>>CardShift, int((end-oldStart)>>CardShift)+1))
	// Pages that the next cycle will fill again are kept.
	if keep := oldStart + alignUp(Addr(max(firstFull, 2*c.old.used())), 2*mb); keep < end {
		sys.Discard(c.Bytes(keep, int(alignUp(end-keep, PageSize))))
	}
}
