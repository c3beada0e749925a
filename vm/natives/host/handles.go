package host

// Handles names objects of the world, such as open directories, by the longs that Java holds for them.
type Handles[T any] struct {
	last int64
	live map[int64]T
}

// Add returns a new handle, which is never 0.
func (h *Handles[T]) Add(object T) int64 {
	if h.live == nil {
		h.live = map[int64]T{}
	}
	h.last++
	h.live[h.last] = object
	return h.last
}

// Get returns a handle's object.
func (h *Handles[T]) Get(handle int64) T { return h.live[handle] }

// Remove forgets a handle, and returns its object.
func (h *Handles[T]) Remove(handle int64) T {
	defer delete(h.live, handle)
	return h.live[handle]
}
