package rt

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"jdbg/vm/heap"
	"jdbg/vm/world"
)

// One thread runs at a time, round robin, in slices counted in ticks. A tick
// is a method entry or a taken backward branch, in every tier, so a schedule
// depends only on the program and on when the world's events are delivered.
type scheduler struct {
	// Budget is the ticks left in the current slice. Whoever charges a tick decrements it.
	Budget int64
	// Threads lists the live threads, oldest first.
	Threads []*Thread
	// Wait queues of the machine's own: for a pending reference, and for a non-daemon thread to end.
	ReferenceWaiters, ExitWaiters []*Thread

	// Stalled holds the threads without suspending them, except those that run a call for the host, which may be waiting for it.
	Stalled bool

	sliceEnd     int64
	trueEnd      int64 // the first slice end that sliceEnd may have passed over
	current      *Thread
	ready        []*Thread
	yielded      bool
	halted       bool
	exitCode     int
	suspended    int // threads with suspensions
	lastThreadID int64
	threadsByID  map[int64]*Thread
	awaiting     map[world.Token]*Thread
	turn         int64 // see world.Moment
	recalled     bool
	perturb      *perturbation // nil without a seed
	slice        int64
	born         time.Time

	postMu  sync.Mutex
	posts   []func()
	hasPost atomic.Bool
}

const defaultSlice = 200_000

func (s *scheduler) init(seed uint64, slice int64) {
	s.threadsByID, s.awaiting, s.born = map[int64]*Thread{}, map[world.Token]*Thread{}, time.Now()
	if s.slice = cmp.Or(min(slice, 1<<40), defaultSlice); seed != 0 {
		s.perturb = newPerturbation(seed)
	}
}

// Ticks is the number of ticks since the machine started.
func (s *scheduler) Ticks() int64 { return s.sliceEnd - s.Budget }

// Uptime is the real time since the machine was made. It is for logs: Java must ask the world.
func (s *scheduler) Uptime() time.Duration { return time.Since(s.born) }

// Current returns the thread that runs, or ran last.
func (s *scheduler) Current() *Thread { return s.current }

// Yield ends the current thread's slice.
func (s *scheduler) Yield() { s.yielded = true }

// GiveWay is Yield for the native on top of the stack. With nothing to give way to and nobody
// watching, it does at once what the scheduler would, so that compiled code need not be left.
func (t *Thread) GiveWay() {
	m, top := t.Machine, t.Top()
	if len(m.ready) > 0 || m.perturb != nil || top.Flags != 0 || top.Code.IsHooked() || !t.CanRun() || m.Stalled || m.hasPost.Load() || !m.World.Quiet() {
		m.Yield()
		return
	}
	m.turn += 2 // one to vacate and one to dispatch
	m.renewSlice()
}

// Halt stops the machine.
func (s *scheduler) Halt(exitCode int) {
	if !s.halted {
		s.halted, s.exitCode = true, exitCode
	}
}

// Halted returns whether the machine has stopped, and its exit code.
func (s *scheduler) Halted() (exitCode int, halted bool) { return s.exitCode, s.halted }

// Post has the machine's goroutine call f soon, with every thread at an
// instruction boundary. Any goroutine may call it. It does not disturb the schedule.
func (m *Machine) Post(f func()) {
	m.postMu.Lock()
	m.posts = append(m.posts, f)
	m.hasPost.Store(true)
	m.postMu.Unlock()
	m.World.Interrupt()
}

// RunPosts calls what has been posted.
func (s *scheduler) RunPosts() {
	for s.hasPost.Load() {
		s.postMu.Lock()
		posts := s.posts
		s.posts = nil
		s.hasPost.Store(false)
		s.postMu.Unlock()
		for _, f := range posts {
			f()
		}
	}
}

// CanRun reports whether the current thread may go on without consulting Schedule.
func (t *Thread) CanRun() bool {
	m := t.Machine
	return t.State == Runnable && t.suspensions == 0 && m.Budget > 0 && !m.yielded && !m.halted && !m.recalled && !t.OnDetour
}

// startSlice lets the current thread run for some more ticks.
func (s *scheduler) startSlice(ticks int64) {
	s.trueEnd = s.Ticks() + ticks
	s.runUntil(s.trueEnd)
}

// renewSlice starts a slice of the usual length, or one that the seed chooses if another thread is ready.
func (s *scheduler) renewSlice() {
	if s.perturb != nil && len(s.ready) > 0 {
		s.startSlice(min(s.perturb.slice(), s.slice))
	} else {
		s.startSlice(s.slice)
	}
}

func (s *scheduler) runUntil(end int64) { s.Budget, s.sliceEnd = end-s.Ticks(), end }

// currentSliceEnd is where the slice would end had it not been extended.
func (s *scheduler) currentSliceEnd() int64 {
	for s.trueEnd < s.sliceEnd && s.trueEnd <= s.Ticks() {
		s.trueEnd += s.slice
	}
	return s.trueEnd
}

// ExtendSlice runs this slice into the next, and reports true, if reaching its
// end would change nothing. Compiled code then need not stop at the exact tick.
func (m *Machine) ExtendSlice() bool {
	if len(m.ready) > 0 || m.hasPost.Load() || !m.World.Quiet() || m.current.OnDetour {
		return false
	}
	m.currentSliceEnd()
	m.runUntil(m.sliceEnd + m.slice)
	return true
}

// LongWork is the number of array elements above which one tick's work counts against the slice. Compiled code leaves such work to Go.
const LongWork = 32 << 10

// Worked shortens the slice after a single tick has gone through many elements, or a loop of such ticks would starve the other threads.
func (s *scheduler) Worked(elements int) {
	const elementsPerTick = 64
	if elements > LongWork && s.Budget > 0 {
		s.trueEnd = max(s.currentSliceEnd()-int64(elements/elementsPerTick), s.Ticks()+1)
		s.runUntil(s.trueEnd)
	}
}

// makeReady queues a thread. Slice ends matter again, so it undoes ExtendSlice.
func (m *Machine) makeReady(t *Thread) {
	m.ready = append(m.ready, t)
	if m.perturb != nil && len(m.ready) == 1 && m.current != nil && !m.World.Replaying() {
		m.renewSlice()
	} else {
		m.runUntil(m.currentSliceEnd())
	}
}

// Schedule returns the thread to run, waiting until there is one, or nil once the machine has
// halted. If the thread's Budget is spent, it is to take one step in the interpreter.
func (m *Machine) Schedule() *Thread {
	for {
		m.RunPosts()
		m.recalled = false
		goal := world.Forever()
		if m.Pilot != nil && !m.halted && !m.isHeld() {
			goal = m.Pilot.Steer()
		}
		switch t := m.current; {
		case m.halted:
			return nil
		case m.recalled: // the pilot has posted something
		case m.isHeld():
			m.World.Paused(m.World.AwaitInterrupt)
		case m.World.Replaying():
			if t = m.Replay(goal); t != nil && t.suspensions == 0 {
				return t
			}
		case t == nil:
			m.dispatchOrWait()
		case !t.isStalled() && (t.CanRun() || m.perturb != nil && m.perturb.lingers(t)):
			return t
		default:
			m.turnFrom(t)
		}
	}
}

// isHeld reports whether a debugger keeps the machine from going on. A replay cannot choose another thread.
func (m *Machine) isHeld() bool {
	return m.Stalled && !slices.ContainsFunc(m.Threads, (*Thread).isFree) || m.suspended == len(m.Threads) || m.World.Replaying() && m.current != nil && m.current.DebuggerSuspensions() > 0
}

func (t *Thread) isStalled() bool { return t.Machine.Stalled && !t.Aside && len(t.hostCalls) <= 1 }

// isFree reports whether nothing but the program's own state keeps the thread from running.
func (t *Thread) isFree() bool { return t.suspensions == 0 && !t.isStalled() }

// turnFrom ends the slice of the current thread.
func (m *Machine) turnFrom(t *Thread) {
	m.deliver(m.World.Poll())
	m.reportUnmounted()
	switch {
	case t.State != Runnable && m.Hooks.Blocked != nil:
		m.Hooks.Blocked(t)
	case t.State != Runnable || m.yielded:
	case t.isFree() && len(m.ready) == 0:
		m.renewSlice()
		return
	default:
		m.note(world.Act{Kind: world.Preempt})
	}
	m.vacate()
}

func (m *Machine) dispatchOrWait() {
	i := slices.IndexFunc(m.ready, (*Thread).isFree)
	if i < 0 {
		m.deliver(m.World.Wait())
		m.charge(nil)
		return
	}
	if m.perturb != nil && m.suspended == 0 && !m.Stalled {
		i = m.perturb.pick(m.ready, m.Ticks())
	}
	if i != 0 {
		m.note(world.Act{Kind: world.Pick, Numbers: []uint32{uint32(i)}})
	}
	m.dispatch(i)
	m.renewSlice()
}

// vacate puts the current thread aside.
func (m *Machine) vacate() {
	if t := m.current; t != nil {
		t.lockTop = *m.Heap.Word(RegisterLockTop)
		m.charge(t)
		m.turn++
		if m.current = nil; t.State == Runnable {
			m.makeReady(t)
		}
	}
}

func (m *Machine) dispatch(i int) {
	t, h := m.ready[i], m.Heap
	if i == 0 {
		m.ready = m.ready[1:]
	} else {
		m.ready = slices.Delete(m.ready, i, i+1)
	}
	if len(m.provisional) > 0 && m.provisional[0].class.initializer != t {
		m.revokeProvisionalLinks()
	}
	m.current, m.yielded = t, false
	*h.Word(RegisterThread), *h.Word(RegisterCarrier) = heap.Addr(t.Mounted), heap.Addr(t.Object)
	*h.Word(RegisterLockTop), *h.Word(RegisterLockLimit) = t.lockTop, t.lockLimit
	m.turn++
}

func (m *Machine) deliver(events []world.Event) {
	if len(events) > 0 {
		m.note(world.Act{Kind: world.Deliver, Events: events})
		m.turn++
	}
	for _, event := range events {
		if t := m.awaiting[event.Token]; t != nil {
			delete(m.awaiting, event.Token)
			t.outcome = event
			t.Wake()
		}
	}
}

// block stops the thread until Wake, or until a timeout that is not 0.
func (t *Thread) block(state ThreadState, timeout time.Duration) {
	m := t.Machine
	t.State = state
	t.Publish(timeout != 0)
	if timeout != 0 {
		t.timer = m.World.After(timeout)
		m.awaiting[t.timer.Token] = t
	}
}

func (t *Thread) cancelTimer() {
	if t.timer != nil {
		t.Machine.World.Cancel(t.timer)
		delete(t.Machine.awaiting, t.timer.Token)
		t.timer = nil
	}
}

// Wake makes a blocked thread runnable.
func (t *Thread) Wake() {
	t.cancelTimer()
	t.State, t.AwaitedClass = Runnable, nil
	t.Publish(false)
	if m := t.Machine; m.current != t && !t.standsIn { // vacate queues the current one
		m.makeReady(t)
	}
}

// WaitIn is the error that blocks the thread until WakeAll is called on queue.
func (t *Thread) WaitIn(queue *[]*Thread, state ThreadState) error {
	*queue = append(*queue, t)
	t.block(state, 0)
	return errBlocked
}

// WakeAll empties a queue that threads joined with WaitIn.
func (m *Machine) WakeAll(queue *[]*Thread) {
	for _, t := range *queue {
		t.Wake()
	}
	*queue = nil
}

// Suspend keeps the thread from running until a matching Resume. Java cannot tell.
func (t *Thread) Suspend() {
	if t.suspensions++; t.suspensions == 1 && t.State != Terminated {
		t.Machine.suspended++
	}
}

// Resume undoes one Suspend.
func (t *Thread) Resume() {
	if t.suspensions == 0 {
		return
	}
	if t.suspensions--; t.suspensions == 0 && t.State != Terminated {
		t.Machine.suspended--
	}
}

// SetSuspendedByProgram is Thread.suspend and Thread.resume, which do not nest.
func (t *Thread) SetSuspendedByProgram(suspended bool) {
	if suspended && !t.suspendedByProgram {
		t.Suspend()
	} else if !suspended && t.suspendedByProgram {
		t.Resume()
	}
	t.suspendedByProgram = suspended
}

// Suspensions counts the calls of Suspend that are in force.
func (t *Thread) Suspensions() int { return t.suspensions }

// DebuggerSuspensions is Suspensions without that of Thread.suspend.
func (t *Thread) DebuggerSuspensions() int {
	if t.suspendedByProgram {
		return t.suspensions - 1
	}
	return t.suspensions
}
