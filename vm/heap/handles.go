package heap

import "slices"

// Handle is the fixed address, below 2 GB, of a reference that keeps its
// object alive and follows it when it moves. Static fields are handles too.
type Handle uint32

// NewHandle returns a handle that holds r.
func (h *Heap) NewHandle(r Ref) Handle {
	var handle Handle
	if last := len(h.freeHandles) - 1; last >= 0 {
		handle, h.freeHandles = h.freeHandles[last], h.freeHandles[:last]
	} else {
		handle = Handle(h.handles.take(4))
	}
	h.Set(handle, r)
	return handle
}

// Release frees a handle.
func (h *Heap) Release(handle Handle) {
	h.Set(handle, 0)
	h.freeHandles = append(h.freeHandles, handle)
}

// Get reads a handle. The zero handle holds null.
func (m Arena) Get(handle Handle) Ref {
	if handle == 0 {
		return 0
	}
	return *m.RefAt(Addr(handle))
}

// Set writes a handle.
func (m Arena) Set(handle Handle, r Ref) { m.StoreRef(Addr(handle), r) }

type weakTable struct {
	update func(forward func(Ref) Ref, full bool)
}

// WatchMoves registers a table that holds references without keeping them
// alive. During each collection, update must replace each reference by what
// forward returns: its new value, or null if the object died. Only a full
// collection moves or frees objects that IsTenured.
func (h *Heap) WatchMoves(update func(forward func(Ref) Ref, full bool)) (stop func()) {
	table := &weakTable{update}
	h.weakTables = append(h.weakTables, table)
	return func() {
		h.weakTables = slices.DeleteFunc(h.weakTables, func(t *weakTable) bool { return t == table })
	}
}

// IsTenured reports whether young collections leave an object alone.
func IsTenured(r Ref) bool { return !isYoung(r) }

func (h *Heap) updateWeakTables(forward func(Ref) Ref, full bool) {
	for _, table := range h.weakTables {
		table.update(forward, full)
	}
}

// FollowMoves is the update of WatchMoves for a map whose keys are weak. It returns the map to use from now on.
func FollowMoves[T any](table map[Ref]T, forward func(Ref) Ref) map[Ref]T {
	if len(table) == 0 {
		return table
	}
	moved := map[Ref]T{}
	for object, value := range table {
		if object = forward(object); object != 0 {
			moved[object] = value
		}
	}
	return moved
}
