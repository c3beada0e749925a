package rt

import (
	"slices"

	"jdbg/vm/heap"
	"jdbg/vm/world"
)

// Detour lends a stopped thread, whatever it was doing, to a call from the
// host. The thread is current and runnable until End, which discards what is
// left of the call. No other thread runs meanwhile, and no tick is counted.
type Detour struct {
	t                  *Thread
	was                Thread
	exception, monitor heap.Handle
	base               heap.Addr // where the call's frames start

	current                   *Thread
	hooks                     Hooks
	budget, sliceEnd, trueEnd int64
	yielded                   bool
}

// BeginDetour must be called from a hook or a posted function. Until End, only the hooks that bind requests stay.
func (t *Thread) BeginDetour() Detour {
	m := t.Machine
	d := Detour{t: t, base: t.StackStart, current: m.current, hooks: m.Hooks, budget: m.Budget, sliceEnd: m.sliceEnd, trueEnd: m.trueEnd, yielded: m.yielded}
	if len(t.Frames) > 0 {
		top := t.interpretedTop()
		d.base = top.FP + heap.Addr(top.Code.FrameSize)
	}
	d.was = *t
	d.exception, d.monitor = m.Heap.NewHandle(t.Exception), m.Heap.NewHandle(t.AwaitedMonitor)
	t.State, t.Exception, t.AwaitedMonitor, t.timer, t.resume, t.monitorTries = Runnable, 0, 0, nil, nil, 0
	t.OnDetour = true
	m.Hooks = Hooks{CodePrepared: m.Hooks.CodePrepared, ClassPrepared: m.Hooks.ClassPrepared, FieldExposed: m.Hooks.FieldExposed}
	m.makeCurrent(t)
	return d
}

// makeCurrent changes the current thread, which may be nil, behind the scheduler's back.
func (m *Machine) makeCurrent(t *Thread) {
	if m.current == t {
		return
	}
	h := m.Heap
	if m.current != nil {
		m.current.lockTop = *h.Word(RegisterLockTop)
	}
	m.revokeProvisionalLinks()
	if m.current = t; t != nil {
		*h.Word(RegisterThread), *h.Word(RegisterCarrier) = heap.Addr(t.Mounted), heap.Addr(t.Object)
		*h.Word(RegisterLockTop), *h.Word(RegisterLockLimit) = t.lockTop, t.lockLimit
	}
}

// Grant sets how many more ticks the call may take before Machine.Budget runs out.
func (d *Detour) Grant(ticks int64) {
	m := d.t.Machine
	m.sliceEnd += ticks - m.Budget
	m.trueEnd = m.sliceEnd
	m.Budget = ticks
}

// CanWait reports whether the call, which has blocked, will go on without another thread's help.
func (d *Detour) CanWait() bool {
	return d.was.State == Runnable && (d.t.timer != nil || d.t.State == AwaitingWorld && d.awaited() != 0)
}

// awaited is the latest slow operation that the thread started, or 0.
func (d *Detour) awaited() (latest world.Token) {
	for token, t := range d.t.Machine.awaiting {
		if t == d.t {
			latest = max(latest, token)
		}
	}
	return latest
}

// Wait sleeps until the world has news or is interrupted, and wakes the threads that the news is for.
func (d *Detour) Wait() { d.t.Machine.deliver(d.t.Machine.World.Wait()) }

// End puts the thread back as it was.
func (d *Detour) End() {
	t, was := d.t, &d.was
	m := t.Machine
	if len(t.Frames) > len(was.Frames) {
		d.abandon()
	}
	t.State, t.AwaitedClass, t.timer, t.outcome, t.resume, t.call = was.State, was.AwaitedClass, was.timer, was.outcome, was.resume, was.call
	t.Frames, t.hostCalls, t.defining, t.monitorTries, t.disowned = was.Frames, was.hostCalls, was.defining, was.monitorTries, nil
	t.Exception, t.AwaitedMonitor = m.Heap.Get(d.exception), m.Heap.Get(d.monitor)
	t.OnDetour = was.OnDetour
	m.Heap.Release(d.monitor)
	m.Heap.Release(d.exception)
	if t.State != Runnable {
		t.Publish(t.timer != nil)
	}
	m.Hooks, m.Budget, m.sliceEnd, m.trueEnd, m.yielded = d.hooks, d.budget, d.sliceEnd, d.trueEnd, d.yielded
	m.makeCurrent(d.current)
}

// Frames returns those of the call.
func (d *Detour) Frames() []Frame { return d.t.Frames[len(d.was.Frames):] }

// DisownInitializers says that the classes which the call is initialising must start afresh, however their initialisers end.
func (d *Detour) DisownInitializers() {
	d.t.disowned = slices.Clone(d.t.initializing[len(d.was.initializing):])
}

// Recover takes the call out of every queue, so that it can be thrown into.
func (d *Detour) Recover() {
	t := d.t
	m := t.Machine
	dropLast := func(queue []*Thread) []*Thread { return queue[:len(queue)-1] }
	switch t.State {
	case EnteringMonitor:
		queues := m.monitors[t.AwaitedMonitor]
		queues.entrants = dropLast(queues.entrants)
		m.dropIfIdle(t.AwaitedMonitor, queues)
	case AwaitingClass:
		t.AwaitedClass.initWaiters = dropLast(t.AwaitedClass.initWaiters)
	case AwaitingWorld:
		delete(m.awaiting, d.awaited())
	}
	t.cancelTimer()
	t.State, t.AwaitedMonitor, t.AwaitedClass, t.Exception, t.resume, t.monitorTries = Runnable, 0, nil, 0, nil, 0
	t.Publish(false)
}

// abandon releases an unfinished call's monitors, and the classes that it was initialising.
func (d *Detour) abandon() {
	d.Recover()
	d.t.UnlockFrame(d.base)
	for _, c := range slices.Clone(d.t.initializing[len(d.was.initializing):]) {
		d.t.undoInitialization(c)
	}
}

func (t *Thread) undoInitialization(c *Class) {
	c.State, c.initializer = Linked, nil
	t.initializing = slices.DeleteFunc(t.initializing, func(other *Class) bool { return other == c })
	t.Machine.revokeProvisionalLinks()
}

// SwapHashSequence exchanges the state of the sequence of identity hashes with *state.
// Until it is swapped back, new references take no number from their sequence either.
func (m *Machine) SwapHashSequence(state *uint32) {
	own := m.Heap.U32(m.HashState)
	*own, *state = *state, *own
	m.numbering.paused = !m.numbering.paused
}
