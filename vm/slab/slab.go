// Package slab allocates the metadata of classes that are never unloaded, in large pieces.
//
// A start-up spends a third of its time on first touches: of each page of Go's heap, and of the
// runtime's tables for each of its size classes. A slab uses one size class, and touches its pages
// in one call. Anything in it keeps all of it alive, so it does not suit what may be freed.
package slab

import (
	"unsafe"

	"jdbg/vm/sys"
)

// Of is a slab for one goroutine. The zero value is ready, and a nil one allocates as make does.
type Of[T any] struct{ free []T }

// pieceSize is just large enough for Go to give each piece whole pages.
const pieceSize = 40 << 10

// Make returns n zero values, with no spare capacity.
func (s *Of[T]) Make(n int) []T {
	if s == nil {
		return make([]T, n)
	}
	if n > len(s.free) {
		size := int(unsafe.Sizeof(s.free[0]))
		switch {
		case n*size > pieceSize:
			return touched[T](n)
		case len(s.free)*size > pieceSize/8: // too much to waste
			return make([]T, n)
		}
		s.free = touched[T](pieceSize / size)
	}
	made := s.free[:n:n]
	s.free = s.free[n:]
	return made
}

// New returns a copy of a value.
func (s *Of[T]) New(value T) *T {
	made := &s.Make(1)[0]
	*made = value
	return made
}

func touched[T any](n int) []T {
	piece := make([]T, n)
	sys.Populate(unsafe.Slice((*byte)(unsafe.Pointer(&piece[0])), uintptr(n)*unsafe.Sizeof(piece[0])))
	return piece
}
