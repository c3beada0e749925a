package debugger

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"jdbg/breakpoints"
	"jdbg/vm/rt"
	"jdbg/vm/timeline"
	"jdbg/vm/world"
)

// Travel happens inside Session.Do, with every thread suspended before and after.
// A move ends like any stop, with an EventSet. Whatever a front end holds from
// before it is stale: threads, frames, classes, and ObjectIDs but for those
// that a request is about. Requests stay, and are bound afresh.
//
// Running forwards needs nothing from this file: a replay is just a program
// whose world is a log, until it comes to the present.

// ErrNoRecording says that a session has no past.
var ErrNoRecording = errors.New("the program is not being recorded, so it has no past to go to")

// traveller is the part of a Target that travel needs.
type traveller struct {
	// Timeline is nil unless the session records or replays.
	Timeline *timeline.Timeline

	// away is set during a move. The machine then has no hooks but those of scan, if that is set.
	away    bool
	hooks   rt.Hooks // those put aside
	scan    *scan
	watched trail // of the objects that requests are about
	exiting bool  // the present is at the program's exit
}

// Record gives the session a past from now on. Its machine must have been recording to log from the start.
// A budget of 0 means timeline.DefaultBudget.
func (s *Session) Record(log *world.Log, budget int64) error {
	return s.Do(func(d *Target) error {
		d.Timeline = timeline.Record(d.Machine, d.VM, log, guide{d})
		d.Timeline.Budget = cmp.Or(budget, timeline.DefaultBudget)
		return nil
	})
}

// Replay is Record for a machine that replays a saved log, which goes as far as end.
func (s *Session) Replay(end world.Moment) error {
	return s.Do(func(d *Target) error {
		d.Timeline = timeline.Replay(d.Machine, d.VM, end, guide{d})
		return nil
	})
}

// InPast reports whether the program is at a moment that it has been through before, and so cannot be changed.
func (d *Target) InPast() bool { return d.World.Replaying() }

// Mark returns the current moment, for Goto.
func (d *Target) Mark() (world.Moment, error) {
	if d.Timeline == nil {
		return world.Moment{}, ErrNoRecording
	}
	d.takeBackCopies()
	err := d.Timeline.Settle()
	return d.Timeline.Now(), err
}

// Goto moves to a moment, or to whichever end of the history is nearest.
func (d *Target) Goto(ctx context.Context, goal world.Moment) error {
	return d.travel(ctx, func(world.Moment) (landing, error) {
		switch {
		case !d.Timeline.Start().Before(goal):
			return d.atStart(), nil
		case d.Timeline.End().Before(goal):
			return landing{at: d.Timeline.End()}, nil
		}
		return landing{at: goal}, nil
	})
}

// landing is where a move ends, and why.
type landing struct {
	at      world.Moment
	request *breakpoints.Request // that matches there, or nil
	note    string
	// done, if set, is called once the event has been made.
	done func()
}

func (d *Target) atStart() landing {
	if d.Timeline.Forgotten {
		return landing{at: d.Timeline.Start(), note: "This is as far back as the recording goes: older history was dropped to save memory."}
	}
	return landing{at: d.Timeline.Start(), note: "This is the start of the recording."}
}

// travel makes a move that choose works out, given where it starts. If that fails, the program is stopped where it was.
func (d *Target) travel(ctx context.Context, choose func(origin world.Moment) (landing, error)) error {
	origin, err := d.Mark()
	if err != nil {
		return err
	}
	if slices.ContainsFunc(d.Threads, func(t *rt.Thread) bool { return t.Suspensions() == 0 }) {
		return ErrNotSuspended
	}
	d.cancelSteps()
	d.watched.follow(d, d.watchedObjects())
	d.depart()
	end, err := choose(origin)
	if err == nil {
		err = d.watched.arrive(ctx, d, end.at)
	}
	if err != nil {
		end = landing{at: origin, done: end.done}
		if _, diverged := errors.AsType[*world.Divergence](err); diverged {
			end.at = d.Timeline.Safe()
		}
		if d.watched.arrive(context.WithoutCancel(ctx), d, end.at) != nil {
			err = errors.Join(err, d.Timeline.Seek(context.WithoutCancel(ctx), d.Timeline.Safe()))
		}
	}
	d.land(end, err)
	return nil
}

// depart lets every thread run, unseen.
func (d *Target) depart() {
	d.away, d.hooks, d.allSuspended = true, d.Hooks, 0
	d.listen(nil)
	d.Unleash()
	d.forgetStacks()
	clear(d.owed)
}

func (d *Target) forgetStacks() {
	for _, state := range d.threads {
		*state = threadState{stack: state.stack + 1}
	}
}

// comeBack undoes depart, but for the suspensions.
func (d *Target) comeBack() {
	d.listen(nil)
	d.away, d.Hooks = false, d.hooks
	for _, r := range d.Requests() {
		d.rebind(r)
	}
	d.reviewShortcuts()
}

func (d *Target) land(end landing, err error) {
	d.Objects.stopped = true
	t := d.Current()
	var events []Event
	switch r := end.request; {
	case r == nil:
	case r.Kind == breakpoints.Step:
		events = []Event{{Kind: r.Kind, Request: r, Location: top(t).Location, Class: t.Top().Code.Method.Class}}
	default:
		events = d.reenact(t, r)
	}
	if end.done != nil {
		end.done()
	}
	if d.comeBack(); t != nil && t.State == rt.Runnable && t.Top().Flags&rt.Entering == 0 {
		t.Top().Flags |= rt.Reported // going on does not stop here again
	}
	if d.watched.lost {
		d.watched.lost, err = false, errors.Join(err, timeline.ErrLostObject)
	}
	if len(events) == 0 {
		d.pause(end.note, err)
		return
	}
	d.SuspendAll()
	d.state(t).atEvent = true
	d.deliver(&EventSet{Thread: t, Suspended: breakpoints.SuspendAll, Events: events, Trouble: err})
}

// guide is how the timeline tells the debugger of its jumps.
type guide struct{ *Target }

func (d guide) Leaving() {
	d.Objects.reset()
	d.forgetStacks()
}

func (d guide) Arrived() {
	for t := range d.threads {
		if !slices.Contains(d.Threads, t) {
			delete(d.threads, t)
		}
	}
}

func (d guide) Busy() bool {
	return slices.ContainsFunc(d.Threads, func(t *rt.Thread) bool { return t.Aside || d.Calling(t) })
}

func (d guide) AtEnd() { d.pause("This is the end of the recording.", nil) }

func (d guide) Steering() world.Moment { return d.watched.meet(d.Target) }

// Crossing carries steps, suspensions and watched objects over a jump that the user is not to notice.
func (d guide) Crossing(to world.Moment, jump func()) {
	const carried = stepFlags | rt.Reported
	type held struct {
		frames      []rt.Frame
		suspensions int
	}
	threads := map[int64]held{}
	for _, t := range d.Threads {
		threads[t.ID] = held{slices.DeleteFunc(slices.Clone(t.Frames), func(f rt.Frame) bool { return f.Flags&carried == 0 }), t.DebuggerSuspensions()}
	}
	wasAway, scan := d.away, d.scan
	if !wasAway {
		d.watched.follow(d.Target, d.watchedObjects())
		d.away, d.hooks = true, d.Hooks
	}
	d.listen(nil)
	d.Unleash()
	paths := d.watched.across(d.Target, d.watched.sight(d.Target), to, true)
	jump()
	d.watched.bind(d.Target, d.watched.add(d.Timeline.Now(), paths))
	for _, t := range d.Threads {
		for _, was := range threads[t.ID].frames {
			if i := slices.IndexFunc(t.Frames, func(f rt.Frame) bool { return f.FP == was.FP }); i >= 0 {
				t.Frames[i].Flags |= was.Flags & carried
			}
		}
		for range threads[t.ID].suspensions {
			t.Suspend()
		}
		if s := d.stepOf(t); s != nil && s.stride.Thread != nil {
			s.stride.Thread = t
		}
	}
	if wasAway {
		d.listen(scan)
	} else if d.comeBack(); d.exiting && !d.InPast() { // the replay has come only as far as the native that reports it
		d.milestone(d.Current(), rt.Exiting)
	}
}

// recoverFrom stops a replay that has diverged at a moment that is sound, and reports whether that was the trouble.
func (d *Target) recoverFrom(err error) bool {
	if _, diverged := errors.AsType[*world.Divergence](err); !diverged || d.Timeline == nil {
		return false
	}
	if !d.away {
		d.depart()
	}
	d.cancelSteps()
	d.listen(nil)
	if d.Timeline.Recover() != nil {
		return false
	}
	d.watched.meet(d)
	d.land(landing{}, err)
	return true
}
