package debugger

import (
	"errors"

	"jdbg/breakpoints"
	"jdbg/inspect/explain"
	"jdbg/vm/rt"
)

// Explainer returns the session's explainer of class failures.
func (d *Target) Explainer() *explain.Explainer {
	if d.explainer == nil {
		d.explainer = explain.New(d.Machine)
	}
	return d.explainer
}

// PauseOnDeadlock has the program pause as a deadlock forms, with a Paused event whose Message explains it.
func (d *Target) PauseOnDeadlock() {
	d.Explainer().WatchDeadlocks(func(t *rt.Thread, deadlock *explain.Explanation) {
		d.SuspendAll()
		paused := Event{Kind: breakpoints.Paused, Location: innermost(t).Location, Message: explain.Text(deadlock)}
		d.deliver(&EventSet{Thread: t, Suspended: breakpoints.SuspendAll, Events: []Event{paused}})
	}, nil)
}

// Inspect is Do for a function that only looks, and so can also be called once the machine has halted, until Close.
func (s *Session) Inspect(f func(*Target) error) error {
	if err := s.Do(f); !errors.Is(err, ErrEnded) {
		return err
	}
	s.remains.Lock()
	defer s.remains.Unlock()
	if s.closed {
		return ErrEnded
	}
	return Guard(func() error { return f(s.target) })
}
