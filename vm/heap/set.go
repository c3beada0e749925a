package heap

// Set is a set of objects, for a search of the heap. Nothing may allocate while it is in use.
type Set struct {
	moving marks
	pinned map[Ref]bool
}

// NewSet returns an empty set.
func (h *Heap) NewSet() *Set { return &Set{h.newMarks(), map[Ref]bool{}} }

// Add reports whether an object is new to the set. Null never is.
func (s *Set) Add(r Ref) bool {
	if r >= s.moving.eden {
		return s.moving.set(r)
	}
	isNew := r != 0 && !s.pinned[r]
	if isNew {
		s.pinned[r] = true
	}
	return isNew
}
