package inspect

import (
	"jdbg/vm/heap"
)

// Labels numbers objects for people, from 1, so that they can be told apart
// and named again as #3. A label follows its object and does not keep it alive.
type Labels struct {
	objects []heap.Ref
	numbers map[heap.Ref]int
}

// NewLabels returns an empty table for a heap.
func NewLabels(h *heap.Heap) *Labels {
	l := &Labels{objects: []heap.Ref{0}, numbers: map[heap.Ref]int{}}
	h.WatchMoves(func(forward func(heap.Ref) heap.Ref, _ bool) {
		moved := make(map[heap.Ref]int, len(l.numbers))
		for object, number := range l.numbers {
			if l.objects[number] = forward(object); l.objects[number] != 0 {
				moved[l.objects[number]] = number
			}
		}
		l.numbers = moved
	})
	return l
}

// Of returns an object's number, giving it one if it has none.
func (l *Labels) Of(object heap.Ref) int {
	if l.numbers[object] == 0 {
		l.numbers[object], l.objects = len(l.objects), append(l.objects, object)
	}
	return l.numbers[object]
}

// Object returns the object with a number, or 0 if there is none or it has been collected.
func (l *Labels) Object(number int) heap.Ref {
	if number < 0 || number >= len(l.objects) {
		return 0
	}
	return l.objects[number]
}
