package rt

import (
	"container/list"
	"errors"
	"slices"
	"time"

	"jdbg/vm/heap"
)

// A held monitor is a bit in the object's mark word and an entry on its
// owner's lock stack. Only one thread runs at a time, so taking it is a plain
// test and store. The owner is not recorded elsewhere: a thread that finds the
// bit set looks in its own lock stack to tell recursion from contention.
//
// An entry is the object, then the low half of the address of the frame that
// locked it, with these flags.
const (
	LockEntrySize = 8
	LockRecursive = 1 // an earlier entry holds the same object
	LockOfMethod  = 2 // taken on entry to a synchronized method
)

// monitor holds the queues of an object whose mark word says MarkContended.
type monitor struct {
	entrants, waiters               []*Thread
	virtualEntrants, virtualWaiters list.List // see unmount.go
}

func (t *Thread) lockPointer() *heap.Addr {
	if t.Machine.current == t {
		return t.Machine.Heap.Word(RegisterLockTop)
	}
	return &t.lockTop
}

// HeldLock is an entry of a thread's lock stack.
type HeldLock struct {
	Object heap.Ref
	owner  uint32
}

// Locks views the thread's lock stack, oldest first. A monitor that it waits on is still listed.
func (t *Thread) Locks() []HeldLock {
	count := (*t.lockPointer() - t.lockStart) / LockEntrySize
	return (*[1 << 28]HeldLock)(t.Machine.Heap.Pointer(t.lockStart))[:count:count]
}

// FrameOf returns the address of the frame that took a lock.
func (t *Thread) FrameOf(lock HeldLock) heap.Addr {
	return t.StackStart + heap.Addr(lock.owner&^7-uint32(t.StackStart))
}

// Holds reports whether the thread owns an object's monitor.
func (t *Thread) Holds(object heap.Ref) bool {
	if *t.Machine.Heap.Mark(object)&heap.MarkLocked == 0 || t.AwaitedMonitor == object {
		return false
	}
	for _, lock := range slices.Backward(t.Locks()) {
		if lock.Object == object {
			return true
		}
	}
	return false
}

// Lock takes a monitor for the frame at owner, which may carry LockOfMethod.
func (t *Thread) Lock(object heap.Ref, owner heap.Addr) error {
	if *t.lockPointer() >= t.lockLimit {
		return t.overflow()
	}
	t.AwaitedMonitor = 0
	waited := t.monitorTries > 0
	if t.Holds(object) {
		owner |= LockRecursive
	} else if err := t.acquire(object); err != nil {
		if !waited && errors.Is(err, errBlocked) {
			t.reportMonitor(MonitorEvent{Stage: MonitorContended, Object: object})
		}
		return err
	}
	t.pushLock(HeldLock{object, uint32(owner)})
	if waited {
		t.reportMonitor(MonitorEvent{Stage: MonitorEntered, Object: object})
	}
	return nil
}

func (t *Thread) pushLock(lock HeldLock) {
	*t.lockPointer() += LockEntrySize
	t.Locks()[len(t.Locks())-1] = lock
}

// Relock gives the thread a monitor that optimised code did not take, since no other could see
// the object. It goes below that many of the latest entries of the lock stack.
func (t *Thread) Relock(object heap.Ref, owner heap.Addr, below int) {
	mark := t.Machine.Heap.Mark(object)
	if *mark&heap.MarkLocked != 0 {
		owner |= LockRecursive
	}
	*mark |= heap.MarkLocked
	t.pushLock(HeldLock{})
	later := t.Locks()[len(t.Locks())-1-below:]
	copy(later[1:], later)
	later[0] = HeldLock{object, uint32(owner)}
}

// acquire sets the lock bit, or else queues the thread and blocks it.
func (t *Thread) acquire(object heap.Ref) error {
	mark := t.Machine.Heap.Mark(object)
	if *mark&heap.MarkLocked == 0 {
		*mark |= heap.MarkLocked
		t.AwaitedMonitor, t.monitorTries = 0, 0
		return nil
	}
	queues := t.Machine.monitorOf(object)
	if t.AwaitedMonitor = object; t.canUnmount() {
		return t.unmount(&queues.virtualEntrants, virtualBlocking)
	}
	if t.monitorTries++; t.monitorTries > 1 {
		queues.entrants = slices.Insert(queues.entrants, 0, t)
	} else {
		queues.entrants = append(queues.entrants, t)
	}
	t.block(EnteringMonitor, 0)
	return errBlocked
}

func (m *Machine) monitorOf(object heap.Ref) *monitor {
	queues := m.monitors[object]
	if queues == nil {
		queues = &monitor{}
		m.monitors[object] = queues
		*m.Heap.Mark(object) |= heap.MarkContended
	}
	return queues
}

func (m *Machine) dropIfIdle(object heap.Ref, queues *monitor) {
	if len(queues.entrants)+len(queues.waiters)+queues.virtualEntrants.Len()+queues.virtualWaiters.Len() == 0 {
		delete(m.monitors, object)
		*m.Heap.Mark(object) &^= heap.MarkContended
	}
}

// release clears the lock bit and wakes one entrant, which must compete for
// it. Handing the monitor over would force a switch at every release; but an
// entrant that has lost once is let run at once, or it might lose for ever.
func (m *Machine) release(object heap.Ref) {
	mark := m.Heap.Mark(object)
	if *mark &^= heap.MarkLocked; *mark&heap.MarkContended == 0 {
		return
	}
	queues := m.monitors[object]
	if queues.virtualEntrants.Len() > 0 {
		m.wakeUnmounted(queues)
	}
	if len(queues.entrants) > 0 {
		next := queues.entrants[0]
		queues.entrants = queues.entrants[1:]
		next.Wake()
		if next.monitorTries > 1 {
			m.Yield()
		}
	}
	m.dropIfIdle(object, queues)
}

// Unlock is the monitorexit instruction, which can release only what its own frame has locked.
func (t *Thread) Unlock(object heap.Ref) error {
	first := t.firstLockOf(t.Top().FP)
	for i, lock := range slices.Backward(t.Locks()[first:]) {
		if lock.Object == object {
			t.dropLock(first + i)
			return nil
		}
	}
	return Throw(illegalMonitorState, "")
}

// firstLockOf returns the index in Locks at which those of the top frame, at fp, start.
func (t *Thread) firstLockOf(fp heap.Addr) int {
	locks := t.Locks()
	first := len(locks)
	for first > 0 && t.FrameOf(locks[first-1]) >= fp {
		first--
	}
	return first
}

const illegalMonitorState = "java/lang/IllegalMonitorStateException"

// NotOwner is the error for using a monitor that the thread does not hold.
func NotOwner() error { return Throw(illegalMonitorState, "current thread is not owner") }

func (t *Thread) dropLock(i int) {
	locks := t.Locks()
	dropped := locks[i]
	copy(locks[i:], locks[i+1:])
	*t.lockPointer() -= LockEntrySize
	if dropped.owner&LockRecursive == 0 {
		t.Machine.release(dropped.Object)
	}
}

// UnlockFrame releases the monitors that the top frame, at fp, still holds.
func (t *Thread) UnlockFrame(fp heap.Addr) {
	for first := t.firstLockOf(fp); len(t.Locks()) > first; {
		t.dropLock(len(t.Locks()) - 1)
	}
}

// Wait is Object.wait on the native's first argument. A timeout of 0 means none.
func (c *Call) Wait(timeout time.Duration) error {
	t, object := c.Thread, c.Ref(0)
	if !t.Holds(object) {
		return NotOwner()
	}
	if t.reportMonitor(MonitorEvent{Stage: MonitorWaiting, Object: object, Timeout: timeout}); t.suspensions > 0 {
		return c.Continue(func(c *Call) error { return c.beginWait(timeout) })
	}
	return c.beginWait(timeout)
}

func (c *Call) beginWait(timeout time.Duration) error {
	t, object := c.Thread, c.Ref(0)
	if t.Interrupted(true) {
		return Throw("java/lang/InterruptedException", "")
	}
	c.release(object)
	queues := c.monitorOf(object)
	if t.AwaitedMonitor, t.notified = object, false; t.canUnmount() {
		return t.waitUnmounted(queues, timeout)
	}
	queues.waiters = append(queues.waiters, t)
	return c.Block(WaitingOnMonitor, timeout, reenterAfterWait)
}

func reenterAfterWait(c *Call) error {
	t, object := c.Thread, c.Ref(0)
	if queues := c.monitors[object]; queues != nil && !t.notified {
		queues.waiters = slices.DeleteFunc(queues.waiters, func(other *Thread) bool { return other == t })
		c.dropIfIdle(object, queues)
	}
	if err := t.acquire(object); err != nil {
		t.resume = reenterAfterWait
		return err
	}
	if t.reportMonitor(MonitorEvent{Stage: MonitorWaited, Object: object, TimedOut: !t.notified && !t.Interrupted(false)}); t.suspensions > 0 {
		return c.Continue(endWait)
	}
	return endWait(c)
}

func endWait(c *Call) error {
	if t := c.Thread; !t.notified && t.Interrupted(true) {
		return Throw("java/lang/InterruptedException", "")
	}
	return nil
}

// Notify is Object.notify or notifyAll.
func (t *Thread) Notify(object heap.Ref, all bool) error {
	if !t.Holds(object) {
		return NotOwner()
	}
	m := t.Machine
	if *m.Heap.Mark(object)&heap.MarkContended == 0 {
		return nil
	}
	queues := m.monitors[object]
	for len(queues.waiters) > 0 {
		waiter := queues.waiters[0]
		queues.waiters = queues.waiters[1:]
		if waiter.State != WaitingOnMonitor { // timed out or interrupted, and not run since
			continue
		}
		waiter.cancelTimer()
		waiter.State, waiter.notified = EnteringMonitor, true
		waiter.Publish(false)
		if queues.entrants = append(queues.entrants, waiter); !all {
			return nil
		}
	}
	for more := true; more && queues.virtualWaiters.Len() > 0; more = all {
		m.notifyUnmounted(queues)
	}
	m.dropIfIdle(object, queues)
	return nil
}

// MonitorQueues returns the threads that wait to enter an object's monitor, and those that wait on it.
func (m *Machine) MonitorQueues(object heap.Ref) (entrants, waiters []*Thread) {
	if queues := m.monitors[object]; queues != nil {
		return queues.entrants, queues.waiters
	}
	return nil, nil
}

// MonitorOwner returns the thread that holds an object's monitor, or nil.
func (m *Machine) MonitorOwner(object heap.Ref) *Thread {
	if i := slices.IndexFunc(m.Threads, func(t *Thread) bool { return t.Holds(object) }); i >= 0 {
		return m.Threads[i]
	}
	return nil
}

func (m *Machine) moveMonitors(forward func(heap.Ref) heap.Ref, _ bool) {
	moved := make(map[heap.Ref]*monitor, len(m.monitors))
	for object, queues := range m.monitors {
		moved[forward(object)] = queues // alive, since a queued thread holds it
	}
	m.monitors = moved
}
