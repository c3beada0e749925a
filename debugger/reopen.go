package debugger

import (
	"context"
	"errors"
	"slices"

	"jdbg/breakpoints"
	"jdbg/vm/rt"
	"jdbg/vm/world"
)

// Reopen takes a recorded program that has ended back to just before it did, and
// returns the session that replaces s. It is then like a saved recording: all
// of it can be visited, and none of it changed. The new session starts with a Paused event.
func (s *Session) Reopen() (*Session, error) {
	<-s.ended
	s.remains.Lock()
	defer s.remains.Unlock()
	switch {
	case s.closed:
		return nil, ErrEnded
	case s.target.Timeline == nil:
		return nil, ErrNoRecording
	}
	if err := Guard(s.target.reopen); err != nil {
		return nil, errors.Join(ErrEnded, err)
	}
	s.closed = true
	return run(s.target), nil
}

func (d *Target) reopen() error {
	d.cancelSteps()
	d.watched.follow(d, d.watchedObjects())
	watched := d.watched.sight(d)
	d.depart()
	if err := d.Timeline.Conclude(); err != nil {
		return err
	}
	d.watched.sightings = slices.DeleteFunc(d.watched.sightings, func(s sighting) bool { return d.Timeline.Now().Before(s.at) })
	d.watched.bind(d, d.watched.add(d.Timeline.Now(), watched))
	d.land(landing{}, nil)
	return nil
}

// IsAtExit reports whether the history ends here, with a thread halting the machine or in no code at all.
func (d *Target) IsAtExit(t *rt.Thread) bool {
	if d.Timeline == nil || d.Timeline.Now().Before(d.Timeline.End()) {
		return false
	}
	at := innermost(t)
	return at.Code == nil && (d.exiting || d.InPast()) || at.Code != nil && at.Code.Method.Class.Name == "java/lang/Shutdown"
}

// ReverseFromEnd goes back from where Reopen lands, or from an Exiting event, to how the program
// ended: the call that made it exit, or else the throw that ended a thread, or else its last return.
func (d *Target) ReverseFromEnd(ctx context.Context) error {
	mine := breakpoints.Classes(IsMyCode)
	if t := d.Current(); t != nil {
		if own := ownActivation(t); own.Code != nil && IsMyCode(own.Code.Method.Class) {
			stride := breakpoints.Stride{Thread: t, Depth: breakpoints.Out, SkipPlumbing: true}
			if own == innermost(t) { // it was killed there
				stride.Depth = breakpoints.Over
			}
			return d.reverseStep(ctx, stride, mine)
		}
	}
	last := Catch("uncaught", "")
	if len(d.Journal.Uncaught) == 0 {
		keepsAlive := breakpoints.Condition(func(o *breakpoints.Occurrence) (bool, error) { return !o.Thread.Daemon && !o.Location.Code.Hidden, nil })
		last = &breakpoints.Request{Kind: breakpoints.MethodExit, Filters: []breakpoints.Filter{mine, keepsAlive}}
	}
	last.ID = -1
	return d.travel(ctx, func(origin world.Moment) (landing, error) {
		done := d.borrow(last)
		found, err := d.searchBack(ctx, &d.watched, origin, func(r *breakpoints.Request) bool { return r == last })
		if found.request == nil {
			found = d.atStart()
		}
		found.done = done
		return found, err
	})
}
