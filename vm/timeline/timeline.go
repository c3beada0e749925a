// Package timeline lets a machine go back in time.
//
// A run is its world's log and some checkpoints. Any moment is reached by
// restoring the checkpoint before it and replaying the log from there. The
// present is a checkpoint too, made on leaving it: a replay that arrives there
// restores it and goes on live, with the files and sockets that it had.
//
// What a debugger does to a program is not replayed. It leaves a seam: a
// checkpoint of the outcome, to which a replay jumps. That is true of every
// change alike, be it a value set, a call made, a frame popped or a class swapped.
//
// Everything here belongs to the machine's goroutine.
package timeline

import (
	"context"
	"errors"
	"fmt"
	"time"

	"jdbg/vm/rt"
	"jdbg/vm/world"
)

// Engine is what runs the machine: a *vm.VM, where these are described.
type Engine interface {
	State() []any
	Restore(load func()) error
	ReplayTowards(goal world.Moment) bool
}

// Guide is whoever travels, typically a debugger.
type Guide interface {
	// Leaving and Arrived come before and after a checkpoint is restored. That ends every
	// hook and suspension, and the classes, threads and objects that are there may be others.
	Leaving()
	Arrived()
	// Crossing is told that a replay has come to a seam or to the present, and must call jump, which goes to a moment.
	Crossing(to world.Moment, jump func())
	// Steering is called as a replay is about to run on. It returns a moment at which to be called again.
	Steering() world.Moment
	// AtEnd is told that a saved recording goes no further. It must suspend the machine.
	AtEnd()
	// Busy reports whether a change that Alter announced is still under way.
	Busy() bool
}

// Why a move or a change is refused.
var (
	ErrPast = errors.New("the past cannot be changed, since all that followed it has already happened")
	ErrBusy = errors.New("a call that the debugger made is still running")
)

// Timeline is the history of one machine.
type Timeline struct {
	// Budget is as for DefaultBudget.
	Budget int64
	// Forgotten is set once the oldest history has had to go.
	Forgotten bool
	// Restores counts the checkpoints that have been put back.
	Restores int
	// Disturbed, if set, is told where each seam starts.
	Disturbed func(at world.Moment)
	// Progress, if set, is called often while Seek or Run replays.
	Progress func(now world.Moment)

	vm     *rt.Machine
	engine Engine
	guide  Guide
	log    *world.Log
	pages  pages
	graph  *graph

	checkpoints []*checkpoint // in order; never empty
	present     *checkpoint   // while the machine is away from it
	anchor      *checkpoint   // see Anchor
	saved       bool          // the log came from a file, and has no present
	end         world.Moment  // of that log
	open        *seam         // the change that is being made
	scratch     *world.Moment // where an evaluation took a replay off its course

	sought, found world.Moment // by the last Seek

	timer  *time.Timer
	due    bool
	synced time.Time        // when a checkpoint was last saved or restored
	costs  [2]time.Duration // of the last two that were saved
}

// Record starts a timeline at the current moment of a machine that records to log.
func Record(machine *rt.Machine, engine Engine, log *world.Log, guide Guide) *Timeline {
	t := begin(machine, engine, log, guide)
	t.timer = time.AfterFunc(shortestInterval, func() { machine.Post(func() { t.due = true }) })
	return t
}

// Replay starts a timeline at the current moment of a machine that replays a log, which goes as far as end.
func Replay(machine *rt.Machine, engine Engine, end world.Moment, guide Guide) *Timeline {
	t := begin(machine, engine, machine.World.Replayed(), guide)
	t.saved, t.end = true, end
	t.Budget += t.log.Size()
	return t
}

func begin(machine *rt.Machine, engine Engine, log *world.Log, guide Guide) *Timeline {
	t := &Timeline{Budget: DefaultBudget, vm: machine, engine: engine, guide: guide, log: log, pages: pages{machine: machine, writes: writes{heap: machine.Heap}}, graph: newGraph()}
	machine.Pilot = t
	t.add(t.save(true))
	return t
}

// Conclude turns the history of a machine that has halted into a recording with no present, and goes to just before its end.
func (t *Timeline) Conclude() error {
	end := world.StartOf(t.End().Tick)
	if t.open != nil { // a call of the debugger's ended the program
		end = t.open.from
	}
	t.saved, t.end, t.present, t.open = true, end, nil, nil
	if err := t.restore(t.latest(end)); err != nil {
		return err
	}
	return t.run(context.Background(), end, true)
}

// Close frees what the timeline holds of the host, once the machine has halted.
func (t *Timeline) Close() {
	if t.timer != nil {
		t.timer.Stop()
	}
	if tracker := t.pages.writes.tracker; tracker != nil {
		tracker.Close()
	}
}

// InPast reports whether the machine is replaying.
func (t *Timeline) InPast() bool { return t.vm.World.Replaying() }

// Start is the earliest moment that can be reached.
func (t *Timeline) Start() world.Moment { return t.checkpoints[0].at }

// End is the present, or where a saved recording stops.
func (t *Timeline) End() world.Moment {
	switch {
	case t.saved:
		return t.end
	case t.present != nil:
		return t.present.at
	}
	return t.Now()
}

// Now is the current moment. A change that is finished is already behind it.
func (t *Timeline) Now() world.Moment {
	if t.scratch != nil {
		return *t.scratch
	}
	return t.vm.Now()
}

// Alter implements rt.Pilot.
func (t *Timeline) Alter() error {
	if t.InPast() {
		return ErrPast
	}
	if t.Disturb(); !t.open.altered {
		t.open.altered, t.open.before = true, t.save(false)
	}
	return nil
}

// Disturb implements rt.Pilot.
func (t *Timeline) Disturb() {
	t.vm.Recall()
	switch {
	case t.InPast():
		t.scratch = new(t.Now())
	case t.open == nil:
		t.open = &seam{from: t.vm.Now(), collections: t.collections()}
		if t.Disturbed != nil {
			t.Disturbed(t.open.from)
		}
	}
}

func (t *Timeline) collections() int64 { return t.vm.Heap.Stats.Young + t.vm.Heap.Stats.Full }

// Settle finishes the seam of a change, if there is one, so that Now is a moment that can be reached again.
func (t *Timeline) Settle() error {
	if t.open == nil {
		return nil
	}
	if t.guide.Busy() {
		return ErrBusy
	}
	t.vm.NewTurn()
	c := t.save(false)
	c.seam, t.open = t.open, nil
	t.add(c)
	return nil
}

// Steer implements rt.Pilot.
func (t *Timeline) Steer() world.Moment {
	if t.scratch != nil {
		t.guide.Crossing(*t.scratch, func() { check(t.Seek(context.Background(), *t.scratch)) })
	}
	for t.InPast() {
		waypoint := t.guide.Steering()
		switch limit, next := t.limit(); {
		case t.vm.Now().Before(limit):
			return earlier(limit, waypoint)
		case next == nil:
			t.guide.AtEnd()
			return limit
		default:
			t.cross(limit, next)
		}
	}
	if t.Settle() == nil && t.due {
		if t.due = false; t.vm.Ticks()-t.checkpoints[len(t.checkpoints)-1].at.Tick >= fewestTicks {
			t.add(t.save(true))
		}
		t.timer.Reset(t.interval())
	}
	return world.Forever()
}

// check raises an error from where none can be returned. Like a divergence, it ends vm.VM.Run.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func earlier(a, b world.Moment) world.Moment {
	if b.Before(a) {
		return b
	}
	return a
}

// limit returns how far the replay can go, and the checkpoint to jump to from there, if there is one.
func (t *Timeline) limit() (world.Moment, *checkpoint) {
	i, found := t.search(t.vm.Now())
	if found {
		i++
	}
	for _, c := range t.checkpoints[i:] {
		if c.seam != nil {
			return c.seam.from, c
		}
	}
	return t.End(), t.present
}

func (t *Timeline) cross(from world.Moment, to *checkpoint) {
	if now := t.vm.Now(); now.Tick != from.Tick || to.seam == nil && now != from {
		t.vm.World.Diverge("went past where the program stopped")
	}
	t.guide.Crossing(to.at, func() { check(t.restore(to)) })
}

// Seek goes to a moment between Start and End, or to the first after it. Every thread must be free to run.
func (t *Timeline) Seek(ctx context.Context, goal world.Moment) error {
	if err := t.Settle(); err != nil {
		return err
	}
	if !t.InPast() && !goal.Before(t.vm.Now()) {
		return nil
	}
	t.leave()
	c := t.latest(goal)
	if now := t.vm.Now(); t.scratch != nil || goal.Before(now) && !t.isFirstOf(goal) || now.Before(c.at) || c == t.present {
		if err := t.restore(c); err != nil {
			return err
		}
	}
	err := t.run(ctx, goal, true)
	t.sought, t.found = goal, t.vm.Now()
	return err
}

// isFirstOf reports whether the machine is still where seeking an inexact moment took it.
func (t *Timeline) isFirstOf(goal world.Moment) bool {
	return goal == t.sought && t.vm.Now() == t.found
}

// leave makes the checkpoint of the present, if the machine is there. It must then be restored to some checkpoint.
func (t *Timeline) leave() {
	if !t.InPast() {
		t.guide.Leaving() // so that the present holds nothing for it
		t.present = t.add(t.save(t.checkpoints[len(t.checkpoints)-1].at != t.vm.Now()))
	}
}

// Safe is a moment that can be reached with no replay: the present, or else the start.
func (t *Timeline) Safe() world.Moment {
	if t.saved {
		return t.Start()
	}
	return t.End()
}

// Recover goes to Safe from a replay that has diverged.
func (t *Timeline) Recover() error { return t.restore(t.latest(t.Safe())) }

// Run replays up to a moment, skipping nothing but seams.
func (t *Timeline) Run(ctx context.Context, goal world.Moment) error { return t.run(ctx, goal, false) }

// run is Run, which may leave checkpoints on its way.
func (t *Timeline) run(ctx context.Context, goal world.Moment, leavesTrail bool) (err error) {
	defer func() {
		cause := recover()
		if diverged, ok := cause.(*world.Divergence); ok {
			err, t.scratch = diverged, new(t.vm.Now())
		} else if cause != nil {
			panic(cause)
		}
	}()
	for t.InPast() && t.vm.Now().Before(goal) {
		limit, next := t.limit()
		if !t.vm.Now().Before(limit) {
			if next == nil {
				break
			}
			t.cross(limit, next)
			continue
		}
		stop := earlier(earlier(goal, limit), t.guide.Steering())
		for more := true; more; {
			if more = t.engine.ReplayTowards(stop); t.scratch != nil {
				return errOffCourse
			}
			now := t.vm.Now()
			if leavesTrail && now.Before(limit) && t.isWorthSaving(now, goal) {
				t.add(t.save(true))
			}
			if t.Progress != nil {
				t.Progress(now)
			}
			if ctx.Err() != nil {
				return fmt.Errorf("the replay was interrupted: %w", context.Cause(ctx))
			}
		}
		if _, halted := t.vm.Halted(); halted {
			t.vm.World.Diverge("ended")
		}
	}
	if now := t.vm.Now(); goal.IsExact() && now != goal && t.InPast() && t.latest(now).at != now {
		t.vm.World.Diverge("went past the moment that it sought")
	}
	return nil
}

var errOffCourse = errors.New("a condition had to load or initialise a class, which the past does not allow")
