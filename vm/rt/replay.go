package rt

import (
	"jdbg/vm/world"
)

// A replay has no time slices of its own. Every switch that the program did not
// bring about is an act in the log, so a replay runs from one act to the next:
// at full speed up to its tick, and then one step at a time.

// Pilot steers a machine through a recording. Schedule consults it before it lets a thread run.
type Pilot interface {
	// Steer may move the machine to another moment, or suspend it. It returns how far a replay may then go.
	Steer() world.Moment
	// Alter must be called before a debugger changes the program, and may refuse. It moves no object.
	Alter() error
	// Disturb says that an evaluation has had, or is about to have, effects that cannot be undone.
	Disturb()
}

// Alter is Pilot.Alter, if there is a pilot.
func (m *Machine) Alter() error {
	if m.Pilot == nil {
		return nil
	}
	return m.Pilot.Alter()
}

// Disturb is Pilot.Disturb, if there is a pilot.
func (m *Machine) Disturb() {
	if m.Pilot != nil {
		m.Pilot.Disturb()
	}
}

// Footprint counts what the machine hands out in sequence. An evaluation that changes it has disturbed the program.
func (m *Machine) Footprint() [5]int64 {
	return [...]int64{int64(m.numbering.last), int64(m.lastLife), m.hiddenCount, m.lastThreadID, int64(m.World.Position().Entries)}
}

// longestStretch is how many ticks a replay runs before it looks at its posts.
const longestStretch = 2_000_000

// Now returns the current moment. It may move the running activation to the interpreter.
func (m *Machine) Now() world.Moment {
	t := m.current
	if t == nil || len(t.Frames) == 0 {
		return world.Moment{Tick: m.Ticks(), Turn: m.turn}
	}
	top := t.interpretedTop()
	now := world.Moment{Tick: m.Ticks(), Turn: m.turn, Depth: int64(top.FP-t.StackStart)/SlotSize + 1, PC: top.PC, Phase: world.Before}
	switch {
	case t.Exception != 0:
		now.Phase = world.Thrown
	case t.State != Runnable:
		now.Phase = world.Blocked
	case top.Flags&Entering != 0:
		now.Phase = world.Entering
	}
	if top.Flags&Entering != 0 || top.Code.Native != nil {
		now.PC = 0
	}
	return now
}

// NewTurn makes the current moment later than all before it, although no tick has passed.
func (s *scheduler) NewTurn() { s.turn++ }

// Recall brings the running thread back to Schedule after its current step.
func (s *scheduler) Recall() { s.recalled = true }

// Heed recalls the running thread if a post or a stall is waiting. Hooks are slow, and the rest of a slice of them could take minutes.
func (s *scheduler) Heed() { s.recalled = s.recalled || s.Stalled || s.hasPost.Load() }

// note records an act of this moment.
func (m *Machine) note(act world.Act) {
	if m.World.Logged() && !m.World.Replaying() {
		noted := act
		noted.At = m.Now()
		m.World.Note(&noted)
	}
}

// Replay does the acts that are due, and returns the thread that runs next, or nil once the goal is
// reached. If the thread's Budget is spent, it is to take one step in the interpreter.
func (m *Machine) Replay(goal world.Moment) *Thread {
	m.recalled = false
	for now := m.Now(); now.Before(goal); now = m.Now() {
		switch t, act := m.current, m.World.DueAct(now); {
		case act != nil && (act.Kind != world.Exhaust || !t.isInNative()):
			m.World.TakeAct()
			m.redo(act)
			m.finishUnloading() // since a move runs no posts
		case m.halted:
			return nil
		case t == nil && len(m.ready) == 0:
			m.World.Diverge("has no thread to run")
		case t == nil:
			m.dispatch(0)
		case t.State != Runnable || m.yielded:
			m.vacate()
		default:
			end := min(goal.Tick, now.Tick+longestStretch)
			if next := m.World.NextAct(); next != nil {
				end = min(end, next.At.Tick)
			}
			m.startSlice(end - now.Tick)
			return t
		}
	}
	return nil
}

func (t *Thread) isInNative() bool { return t.Top().Flags&Compiled == 0 && t.Top().Code.Native != nil }

func (m *Machine) redo(act *world.Act) {
	switch t := m.current; act.Kind {
	case world.Deliver:
		m.deliver(act.Events)
	case world.Preempt:
		m.vacate()
	case world.Pick:
		if t != nil || len(act.Numbers) != 1 || int(act.Numbers[0]) >= len(m.ready) {
			m.World.Diverge("has other threads ready")
		}
		m.dispatch(int(act.Numbers[0]))
	case world.Clear:
		m.redoClearing(act.Numbers)
	case world.Bypass:
		m.bypass(act.Numbers)
	case world.Unload:
		m.redoUnloading(act.Numbers)
	case world.Exhaust:
		t.Fail(t.outOfMemory(heapSpace))
	}
}
