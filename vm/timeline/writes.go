package timeline

import (
	"jdbg/vm/heap"
	"jdbg/vm/sys"
)

// writes spares a large heap from being compared: where the kernel can, it
// tells which tenured chunks have been written. Without it, all is only slower.
type writes struct {
	heap    *heap.Heap
	tracker *sys.WriteTracker
	tried   bool
	// As of the last mark: the tenured chunks, and the full collections, which discard pages unseen.
	tracked heap.Span
	fulls   int64
}

// worthTracking is the tenured size at which comparing costs more than the faults.
const worthTracking = 48 << 20

// unwritten reports which chunks are surely as they were at the last mark. Another mark must follow.
func (w *writes) unwritten() func(at heap.Addr) bool {
	span := w.tracked
	written := make([]bool, (span.End-span.Start)/chunkSize)
	known := w.fulls == w.heap.Stats.Full && w.collect(span, func(start, end int) {
		for i := start / chunkSize; i*chunkSize < end; i++ {
			written[i] = true
		}
	})
	return func(at heap.Addr) bool {
		return known && span.Start <= at && at < span.End && !written[(at-span.Start)/chunkSize]
	}
}

// mark says that the arena is now just as the base image has it.
func (w *writes) mark() {
	used, whole := w.heap.Tenured()
	if !w.tried && used.End-used.Start >= worthTracking {
		w.tried = true
		w.tracker, _ = sys.TrackWrites(w.heap.Bytes(whole.Start, int(whole.End-whole.Start)))
	}
	used.End &^= chunkSize - 1
	if w.tracked, w.fulls = used, w.heap.Stats.Full; !w.collect(used, func(int, int) {}) {
		w.tracked = heap.Span{}
	}
}

func (w *writes) collect(span heap.Span, written func(start, end int)) bool {
	return w.tracker != nil && w.tracker.Collect(w.heap.Bytes(span.Start, int(span.End-span.Start)), written) == nil
}
