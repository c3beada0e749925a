// Package walk tests travel: it notes a program's state at each stop of its first run, and then wanders among those moments.
package walk

import (
	"math/rand/v2"
	"testing"
	"time"

	"jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/vm/timeline"
	"jdbg/vm/world"
)

// Walk is a session that records, and whose breakpoints suspend every thread.
type Walk struct {
	t       testing.TB
	session *debugger.Session
	events  *debugger.Queue[*debugger.EventSet]
	random  *rand.Rand
	last    *debugger.EventSet
	stops   []stop
	sampled bool // the stops are not those of breakpoints
}

type stop struct {
	at       world.Moment
	checksum uint64
}

// New starts a walk on a session that is suspended, given its events.
func New(t testing.TB, session *debugger.Session, events *debugger.Queue[*debugger.EventSet], random *rand.Rand) *Walk {
	return &Walk{t: t, session: session, events: events, random: random}
}

func (w *Walk) do(f func(*debugger.Target) error) {
	w.t.Helper()
	if err := w.session.Do(f); err != nil {
		w.t.Fatal(err)
	}
}

// move returns where it ends, and false if the program does instead.
func (w *Walk) move(f func(*debugger.Target) error) (stop, bool) {
	w.t.Helper()
	w.do(f)
	for w.last = nil; w.last == nil || w.last.Suspended == breakpoints.SuspendNone; {
		if w.last, _ = w.events.Next(nil); w.last.Trouble != nil || w.last.Events[0].Err != nil {
			w.t.Fatal(w.last.Trouble, w.last.Events[0].Err)
		} else if w.last.Events[0].Kind == breakpoints.Exited {
			return stop{}, false
		}
	}
	return w.here(), true
}

func (w *Walk) here() (s stop) {
	w.do(func(d *debugger.Target) (err error) {
		s.at, err = d.Mark()
		s.checksum = timeline.Checksum(d.Machine)
		return err
	})
	return s
}

func resume(d *debugger.Target) error {
	d.ResumeAll()
	return nil
}

func pauseIfRunning(d *debugger.Target) {
	if d.Threads[0].DebuggerSuspensions() == 0 {
		d.Pause()
	}
}

// Advance runs from the present to the next stop, and reports false if the program ends instead.
func (w *Walk) Advance() bool {
	w.t.Helper()
	s, stopped := w.move(resume)
	if stopped {
		w.stops = append(w.stops, s)
	}
	return stopped
}

// Sample runs the program to its very end, pausing it every so often, wherever it is.
// From the second pause on, it evaluates one of the changes at each.
func (w *Walk) Sample(every time.Duration, changes ...string) {
	w.t.Helper()
	exiting := &breakpoints.Request{Kind: breakpoints.Exiting, Suspend: breakpoints.SuspendAll}
	w.do(func(d *debugger.Target) error { return d.Add(exiting) })
	for w.sampled = true; w.last == nil || w.last.Events[0].Request != exiting; every += every / 4 {
		var pause *time.Timer
		s, stopped := w.move(func(d *debugger.Target) error {
			pause = time.AfterFunc(every, func() { w.session.Post(pauseIfRunning) })
			return resume(d)
		})
		if pause.Stop(); !stopped {
			w.t.Fatal("the program halted unannounced")
		}
		if w.stops = append(w.stops, s); len(w.stops) > 1 && len(changes) > 0 {
			w.Evaluate(changes[0])
			changes = changes[1:]
		}
	}
}

// Evaluate changes the program at the latest stop, by an expression in its innermost frame.
func (w *Walk) Evaluate(text string) {
	w.t.Helper()
	w.do(func(d *debugger.Target) error {
		scope, err := d.Scope(w.last.Thread, 0)
		if err == nil {
			_, err = d.Evaluate(w.t.Context(), text, scope, "")
		}
		return err
	})
	w.stops[len(w.stops)-1] = w.here()
}

// Wander makes some random moves from the latest stop and back to it, and checks each state against the first run's.
func (w *Walk) Wander(moves int) {
	w.t.Helper()
	ctx, latest := w.t.Context(), len(w.stops)-1
	for at := latest; moves >= 0; moves-- {
		name, to := "goto", w.random.IntN(len(w.stops))
		move := func(d *debugger.Target) error { return d.Goto(ctx, w.stops[to].at) }
		switch choice := w.random.IntN(3); {
		case moves == 0:
			to = latest
		case w.sampled:
		case choice == 0 && at > 0:
			name, to, move = "reverse continue", at-1, func(d *debugger.Target) error { return d.ReverseContinue(ctx) }
		case choice == 1 && at < latest:
			name, to, move = "continue", at+1, resume
		}
		if got, _ := w.move(move); got.at != w.stops[to].at || got.checksum != w.stops[to].checksum {
			w.t.Fatalf("%s from stop %d found %#v, not stop %d, %#v", name, at, got, to, w.stops[to])
		}
		at = to
	}
}
