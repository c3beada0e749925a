package world

import (
	"container/heap"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"jdbg/vm/sys"
)

// Token names a timer or a slow operation.
type Token int64

// Event says that a timer expired or a slow operation finished.
type Event struct {
	Token Token
	Value any
	Err   error
}

// waits holds what has been started and not yet delivered. Events reach the
// machine only when it polls, so they arrive at ticks that a log can name.
type waits struct {
	lastToken Token
	timers    timerQueue

	mu       sync.Mutex
	finished []Event
	any      atomic.Bool // finished is not empty
	wake     chan struct{}
}

// Start runs a slow operation on a goroutine of its own. It must touch
// nothing of the machine: no arena memory, no references.
func (w *World) Start(perform func() (any, error)) Token {
	w.lastToken++
	token := w.lastToken
	if !w.Replaying() {
		go func() {
			value, err := perform()
			w.mu.Lock()
			w.finished = append(w.finished, Event{token, value, err})
			w.any.Store(true)
			w.mu.Unlock()
			w.Interrupt()
		}()
	}
	return token
}

// Timer is a pending timeout.
type Timer struct {
	Token    Token
	deadline time.Duration
	index    int // in the queue, or -1
}

// After starts a timer on the monotonic clock.
func (w *World) After(delay time.Duration) *Timer {
	w.lastToken++
	timer := &Timer{Token: w.lastToken, index: -1}
	if !w.Replaying() {
		now := w.elapsed()
		timer.deadline = now + min(delay, math.MaxInt64-now)
		heap.Push(&w.timers, timer)
	}
	return timer
}

// Cancel stops a timer, if it has not expired.
func (w *World) Cancel(timer *Timer) {
	if timer.index >= 0 && !w.Replaying() {
		heap.Remove(&w.timers, timer.index)
	}
}

// Quiet reports that a poll now would find nothing. A replay is never quiet:
// it has to stop where its log says.
func (w *World) Quiet() bool {
	return !w.Replaying() && !w.any.Load() && (len(w.timers) == 0 || w.timers[0].deadline > w.elapsed())
}

// Poll returns the events that are due in a live world. The caller logs them, as an Act.
func (w *World) Poll() []Event {
	if w.Quiet() {
		return nil
	}
	w.mu.Lock()
	events := w.finished
	w.finished = nil
	w.any.Store(false)
	w.mu.Unlock()
	for now := w.elapsed(); len(w.timers) > 0 && w.timers[0].deadline <= now; {
		events = append(events, Event{Token: heap.Pop(&w.timers).(*Timer).Token})
	}
	return events
}

// Wait sleeps until there are events, or until Interrupt, which gives none. It can return early.
func (w *World) Wait() []Event {
	if w.Replaying() {
		w.Diverge("waits for the outside world")
	}
	if w.Quiet() {
		w.sleep()
	}
	return w.Poll()
}

// sleep can return early. Go's timers take at least a millisecond, so shorter waits are naps that nothing interrupts.
func (w *World) sleep() {
	const shortWait, nap = 700 * time.Microsecond, 100 * time.Microsecond
	var expired <-chan time.Time
	if len(w.timers) > 0 {
		left := w.timers[0].deadline - w.elapsed()
		if left < shortWait {
			sys.Sleep(min(left, nap))
			return
		}
		expired = time.After(left)
	}
	select {
	case <-w.wake:
	case <-expired:
	}
}

// AwaitInterrupt sleeps until Interrupt, delivering nothing. It can return early.
func (w *World) AwaitInterrupt() { <-w.wake }

// Interrupt ends the current or next wait. Any goroutine may call it.
func (w *World) Interrupt() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

type timerQueue []*Timer

func (q timerQueue) Len() int           { return len(q) }
func (q timerQueue) Less(i, j int) bool { return q[i].deadline < q[j].deadline }
func (q timerQueue) Swap(i, j int) {
	q[i], q[j] = q[j], q[i]
	q[i].index, q[j].index = i, j
}

func (q *timerQueue) Push(x any) {
	timer := x.(*Timer)
	timer.index = len(*q)
	*q = append(*q, timer)
}

func (q *timerQueue) Pop() any {
	last := len(*q) - 1
	timer := (*q)[last]
	timer.index = -1
	*q = (*q)[:last]
	return timer
}
