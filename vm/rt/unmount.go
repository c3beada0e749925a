package rt

import (
	"container/list"
	"time"

	"jdbg/vm/heap"
)

// From JDK 25 a virtual thread that must wait for a monitor, or on one, is
// frozen, and its carrier goes on to other work. It queues apart from platform
// threads, and a release wakes the first of each kind: were only the virtual
// one woken, every carrier might be stuck in the other queue. Waking it means
// listing it for the library's unblocker thread, which schedules it.

// The values of VirtualThread.state that the machine reads or sets.
const (
	virtualRunning      = 2
	virtualParking      = 3
	virtualParked       = 4
	virtualTimedParked  = 7
	virtualBlocking     = 12
	virtualBlocked      = 13
	virtualWaiting      = 15
	virtualWait         = 16
	virtualTimedWaiting = 17
	virtualTimedWait    = 18
)

// unmounted is the machine's record of the virtual threads that wait in monitors.
type unmounted struct {
	standbys  map[int64]standby // by thread ID
	toUnblock heap.Ref          // chained through VirtualThread.next
	unblocker []*Thread

	// These are kept only for Hooks.Unmounted, and weakly.
	settling     []heap.Ref            // threads that have been frozen, whose carriers may not have said so yet
	frozenOwners map[heap.Ref]heap.Ref // by monitor
}

// standby is a virtual thread's place in a queue, whose elements are handles.
type standby struct {
	queue *list.List
	place *list.Element
}

// canUnmount reports whether the thread may freeze a virtual thread, rather than block.
func (t *Thread) canUnmount() bool {
	if !t.Machine.Release.UnmountsInMonitors || t.Virtual() == 0 {
		return false
	}
	continuation, pin := t.PinOf(innermost)
	return pin == NotPinned && continuation == t.Machine.ContinuationOf(t.Virtual()) && t.Machine.Object(t.Virtual()).Int("state") == virtualRunning
}

// unmount is the error that freezes the virtual thread, queued and in a state that tells the library why.
func (t *Thread) unmount(queue *list.List, state int32) error {
	virtual := t.Machine.Object(t.Virtual())
	virtual.SetInt("state", state)
	t.Machine.enqueue(queue, virtual)
	return errFreeze
}

func (m *Machine) enqueue(queue *list.List, virtual Object) {
	if m.standbys == nil {
		m.standbys = map[int64]standby{}
	}
	m.standbys[virtual.Get("tid").Long()] = standby{queue, queue.PushBack(m.Heap.NewHandle(virtual.Self))}
}

func (m *Machine) dequeue(virtual Object) {
	id := virtual.Get("tid").Long()
	if s, queued := m.standbys[id]; queued {
		m.Heap.Release(s.queue.Remove(s.place).(heap.Handle))
		delete(m.standbys, id)
	}
}

func (m *Machine) takeFirst(queue *list.List) Object {
	virtual := m.Object(m.Heap.Get(queue.Front().Value.(heap.Handle)))
	m.dequeue(virtual)
	return virtual
}

// leaveQueues is for a thread that runs again. After a timeout or an interrupt it is still queued.
func (m *Machine) leaveQueues(virtual, object heap.Ref) {
	m.dequeue(m.Object(virtual))
	if queues := m.monitors[object]; queues != nil {
		m.dropIfIdle(object, queues)
	}
}

func (t *Thread) waitUnmounted(queues *monitor, timeout time.Duration) error {
	virtual := t.Machine.Object(t.Virtual())
	virtual.Set("notified", Bool(false))
	if timeout == 0 {
		return t.unmount(&queues.virtualWaiters, virtualWaiting)
	}
	virtual.Set("timeout", Long(timeout.Milliseconds()))
	return t.unmount(&queues.virtualWaiters, virtualTimedWaiting)
}

func reenterAfterUnmountedWait(c *Call) error {
	c.Thread.notified = c.Object(c.Thread.Virtual()).Get("notified").Bool()
	return reenterAfterWait(c)
}

func (m *Machine) notifyUnmounted(queues *monitor) {
	virtual := m.takeFirst(&queues.virtualWaiters)
	virtual.Set("notified", Bool(true))
	if state := virtual.Int("state"); state == virtualWait || state == virtualTimedWait {
		virtual.SetInt("state", virtualBlocked)
	}
	m.enqueue(&queues.virtualEntrants, virtual)
}

func (m *Machine) wakeUnmounted(queues *monitor) {
	if virtual := m.takeFirst(&queues.virtualEntrants); !virtual.Get("onWaitingList").Bool() {
		virtual.Set("onWaitingList", Bool(true))
		virtual.SetRef("next", m.toUnblock)
		m.toUnblock = virtual.Self
		m.WakeAll(&m.unblocker)
	}
}

// UnmountedStatus is Thread.Status for a live virtual thread that has no carrier.
func (m *Machine) UnmountedStatus(virtual heap.Ref) int32 {
	switch state := m.Object(virtual).Int("state") & 0xff; state {
	case virtualParked, virtualTimedParked:
		return Parked.status(state == virtualTimedParked)
	case virtualWait, virtualTimedWait:
		return WaitingOnMonitor.status(state == virtualTimedWait)
	case virtualBlocking, virtualBlocked:
		return EnteringMonitor.status(false)
	}
	return Runnable.status(false)
}

// TakeUnblocked waits until there are virtual threads that should try again to enter a monitor, and returns the first.
func (t *Thread) TakeUnblocked() (heap.Ref, error) {
	m := t.Machine
	first := m.toUnblock
	if m.toUnblock = 0; first == 0 {
		return 0, t.WaitIn(&m.unblocker, AwaitingWorld)
	}
	return first, nil
}
