package heap

import "slices"

// Group is the handles and pinned objects of something that can die, such as a
// class loader. To a full collection they are not roots, but hang from one
// object, the group's anchor. The pinned objects, and the instances of the
// group's shapes, in turn keep the anchor alive.
//
// When a group dies its handles and pinned objects are emptied. They are not
// used again, so machine code and profiles that still name them stay harmless.
type Group struct {
	// Anchor is the first of the group's handles.
	Anchor Handle
	// Dead is set by the collection that finds the anchor unreachable.
	Dead bool
	// OnlyCached says that the latest full collection reached the anchor only from Config.Caches.
	OnlyCached bool

	handles []Handle
	pinned  []Ref
}

type groups struct {
	// KeepGroups, while set, treats every group as alive.
	KeepGroups bool

	living        []*Group
	groupedHandle []uint64 // a bit for each handle
	groupOfPinned map[Ref]*Group
}

// NewGroup makes a group that lives for as long as anchor does.
func (h *Heap) NewGroup(anchor Ref) *Group {
	g := &Group{}
	g.Anchor = h.NewHandleIn(g, anchor)
	h.living = append(h.living, g)
	return g
}

// HasGroups reports whether any group is alive.
func (h *Heap) HasGroups() bool { return len(h.living) > 0 }

// NewHandleIn is NewHandle for a group, or for none if that is nil.
func (h *Heap) NewHandleIn(g *Group, r Ref) Handle {
	handle := h.NewHandle(r)
	if g != nil {
		word, bit := handleBit(Addr(handle))
		h.groupedHandle = append(h.groupedHandle, make([]uint64, max(0, word+1-len(h.groupedHandle)))...)
		h.groupedHandle[word] |= bit
		g.handles = append(g.handles, handle)
	}
	return handle
}

// ReleaseFrom undoes NewHandleIn, unless the group has died.
func (h *Heap) ReleaseFrom(g *Group, handle Handle) {
	if g != nil && g.Dead {
		return
	}
	if h.Release(handle); g != nil {
		word, bit := handleBit(Addr(handle))
		h.groupedHandle[word] &^= bit
		g.handles = slices.DeleteFunc(g.handles, func(other Handle) bool { return other == handle })
	}
}

func handleBit(handle Addr) (word int, bit uint64) {
	i := (handle - handleStart) / 4
	return int(i / 64), 1 << (i % 64)
}

func (h *Heap) isGrouped(handle Addr) bool {
	word, bit := handleBit(handle)
	return word < len(h.groupedHandle) && h.groupedHandle[word]&bit != 0
}

// Join puts a shape, and the pinned object that stands for it, in a group.
func (h *Heap) Join(g *Group, shape Shape, pinned Ref) {
	if h.groupOfPinned == nil {
		h.groupOfPinned = map[Ref]*Group{}
	}
	*h.U32(Addr(shape) + shapeAnchor) = uint32(g.Anchor)
	h.groupOfPinned[pinned], g.pinned = g, append(g.pinned, pinned)
}

// anchorOf returns the object that decides whether a pinned object lives, or null if it always does.
func (h *Heap) anchorOf(pinned Ref) Ref {
	if g := h.groupOfPinned[pinned]; g != nil {
		return h.Get(g.Anchor)
	}
	return 0
}

// markLivingGroups marks what the groups with a live anchor hold, and reports whether there were any left.
func (c *compactor) markLivingGroups() bool {
	before := len(c.undecided)
	c.undecided = slices.DeleteFunc(c.undecided, func(g *Group) bool {
		if !c.KeepGroups && !c.isLive(c.Get(g.Anchor)) {
			return false
		}
		c.visitGroup(g, func(r *Ref) { c.mark(*r) })
		return true
	})
	return len(c.undecided) < before
}

func (h *Heap) visitGroup(g *Group, visit func(*Ref)) {
	for _, handle := range g.handles {
		visit(h.RefAt(Addr(handle)))
	}
	for _, pinned := range g.pinned {
		h.Slots(pinned, func(slot Addr) { visit(h.RefAt(slot)) })
	}
}

// markCaches comes after everything else that is strong has been marked.
func (c *compactor) markCaches() {
	unreached := slices.Clone(c.undecided)
	c.config.Caches(func(root *Ref) { c.mark(*root) })
	c.drain()
	for _, g := range unreached {
		g.OnlyCached = c.isLive(c.Get(g.Anchor))
	}
}

// BuryGroups ends groups that are unreachable: marking has not reached them, or did not in a recording.
func (h *Heap) BuryGroups(dead []*Group) {
	for _, g := range dead {
		h.visitGroup(g, func(r *Ref) { *r = 0 })
		for _, pinned := range g.pinned {
			delete(h.groupOfPinned, pinned)
		}
		*g = Group{Anchor: g.Anchor, Dead: true}
	}
	h.living = slices.DeleteFunc(h.living, func(g *Group) bool { return g.Dead })
}
