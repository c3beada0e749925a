package debugger

import "sync"

// Queue carries values from the machine, which must never wait, to one reader. It is safe for concurrent use.
type Queue[T any] struct {
	mu     sync.Mutex
	items  []T
	closed bool
	ready  chan struct{}
}

// NewQueue returns an empty queue.
func NewQueue[T any]() *Queue[T] { return &Queue[T]{ready: make(chan struct{}, 1)} }

// Put adds a value, and reports false if the queue is closed.
func (q *Queue[T]) Put(item T) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.closed {
		q.items = append(q.items, item)
		q.signal()
	}
	return !q.closed
}

// Close refuses further values. Those already there can still be taken.
func (q *Queue[T]) Close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.signal()
}

func (q *Queue[T]) signal() {
	select {
	case q.ready <- struct{}{}:
	default:
	}
}

// Next waits for a value. It reports false once the queue is closed and empty, or if cancel, which may be nil, is ready first.
func (q *Queue[T]) Next(cancel <-chan struct{}) (item T, ok bool) {
	for {
		item, ok, closed := q.take()
		if ok || closed {
			return item, ok
		}
		select {
		case <-q.ready:
		case <-cancel:
			return item, false
		}
	}
}

func (q *Queue[T]) take() (item T, ok, closed bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if ok = len(q.items) > 0; ok {
		item, q.items[0] = q.items[0], item
		q.items = q.items[1:]
	}
	return item, ok, q.closed
}
