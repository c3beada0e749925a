package world

import (
	"fmt"
	"time"
)

// Divergence is the panic of a replay that does what its recording did not.
type Divergence struct {
	Tick        int64
	Did, Logged string
}

func (d *Divergence) Error() string {
	return fmt.Sprintf("the replay diverged at tick %d: it %s, but the recording has %s", d.Tick, d.Did, d.Logged)
}

// Diverge gives up a replay that did something unexpected.
func (w *World) Diverge(did string) {
	logged := "ended"
	if w.cursor < w.replay.Len() {
		logged = w.replay.At(w.cursor).String()
	}
	panic(&Divergence{w.ticks(), did, logged})
}

// Replaying reports whether answers come from a log.
func (w *World) Replaying() bool { return w.replay != nil }

// Replayed returns that log, or nil.
func (w *World) Replayed() *Log { return w.replay }

// Logged reports whether the run is being recorded or replayed.
func (w *World) Logged() bool { return w.config.Record != nil || w.Replaying() }

func (w *World) record(op string, value any, err error) {
	w.config.Record.Append(Entry{w.ticks(), op, value, err})
	w.cursor++
}

// Note records an act, if there is a recorder.
func (w *World) Note(act *Act) {
	if w.config.Record != nil {
		w.record("", act, nil)
	}
}

func (w *World) next(op string) Entry {
	if w.cursor < w.replay.Len() {
		if entry := w.replay.At(w.cursor); entry.Op == op && entry.Tick == w.ticks() {
			w.cursor++
			return entry
		}
	}
	w.Diverge(fmt.Sprintf("asked for %q", op))
	return Entry{}
}

// NextAct returns the first act that a replay has yet to take, or nil.
func (w *World) NextAct() *Act {
	for w.nextAct = max(w.nextAct, w.cursor); w.nextAct < w.replay.Len(); w.nextAct++ {
		if act := w.replay.At(w.nextAct).Act(); act != nil {
			return act
		}
	}
	return nil
}

// DueAct returns the next entry of a replay, if it is an act of this moment, or else nil. TakeAct moves past it.
func (w *World) DueAct(now Moment) *Act {
	switch act := w.NextAct(); {
	case act == nil || now.Before(act.At):
	case act.At != now:
		w.Diverge("went another way")
	case w.nextAct == w.cursor:
		return act
	}
	return nil
}

// TakeAct moves past the act that DueAct returned.
func (w *World) TakeAct() { w.cursor++ }

// Position is how much a run has had from its world.
type Position struct {
	Entries   int
	lastToken Token
}

// Position returns the current one.
func (w *World) Position() Position { return Position{w.cursor, w.lastToken} }

// Rewind makes the world replay a log from a position. What is under way in
// the real world stays as it is, and the monotonic clock stops, until GoLive.
func (w *World) Rewind(log *Log, to Position) {
	if w.replay == nil {
		w.leftAt = time.Now()
	}
	w.replay, w.cursor, w.nextAct, w.lastToken = log, to.Entries, 0, to.lastToken
}

// GoLive ends a replay, at the position that the world had before its first Rewind.
func (w *World) GoLive(at Position) {
	if w.replay != nil {
		w.epoch = w.epoch.Add(time.Since(w.leftAt))
	}
	w.replay, w.cursor, w.lastToken = nil, at.Entries, at.lastToken
}
