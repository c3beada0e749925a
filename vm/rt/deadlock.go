package rt

import (
	"slices"

	"jdbg/vm/heap"
)

// Obstacle returns the monitor that the thread waits to enter, or the
// java.util.concurrent lock that it is parked on, and the thread that holds it, if any does.
func (t *Thread) Obstacle() (lock heap.Ref, owner *Thread) {
	m := t.Machine
	switch t.State {
	case EnteringMonitor:
		return t.AwaitedMonitor, m.MonitorOwner(t.AwaitedMonitor)
	case Parked:
		if lock = t.Java().Ref("parkBlocker"); lock != 0 && m.IsInstance(lock, m.BootClass("java/util/concurrent/locks/AbstractOwnableSynchronizer")) {
			if holder := m.Object(lock).Ref("exclusiveOwnerThread"); holder != 0 {
				owner = m.ThreadOf(holder)
			}
		}
	}
	return lock, owner
}

// Deadlocks returns the cycles of threads in which each holds what the one before it waits for.
func (m *Machine) Deadlocks() (cycles [][]*Thread) {
	seen := map[*Thread]bool{}
	for _, t := range m.Threads {
		var chain []*Thread
		for ; t != nil && !seen[t]; _, t = t.Obstacle() {
			seen[t], chain = true, append(chain, t)
		}
		if start := slices.Index(chain, t); start >= 0 {
			cycles = append(cycles, chain[start:])
		}
	}
	return cycles
}

// A virtual thread that is frozen is not waiting yet: its carrier has still to set its state. So
// Hooks.Unmounted is told at the end of a later slice.

// noteUnmounting is told of the monitors in the frames that are about to leave the thread.
func (t *Thread) noteUnmounting(locks []HeldLock) {
	m := t.Machine
	if m.Hooks.Unmounted == nil || m.World.Replaying() || t.Virtual() == 0 {
		return
	}
	virtual := m.Object(t.Virtual())
	if isSettling(virtual) && (t.AwaitedMonitor != 0 || virtual.Ref("parkBlocker") != 0) {
		m.settling = append(m.settling, virtual.Self)
	}
	for _, lock := range locks {
		if m.frozenOwners == nil {
			m.frozenOwners = map[heap.Ref]heap.Ref{}
		}
		if t.Holds(lock.Object) {
			m.frozenOwners[lock.Object] = virtual.Self
		}
	}
}

func (t *Thread) noteRemounted() {
	for _, lock := range t.Locks() {
		if owners := t.Machine.frozenOwners; owners[lock.Object] == t.Virtual() {
			delete(owners, lock.Object)
		}
	}
}

func isSettling(virtual Object) bool {
	state := virtual.Int("state")
	return state == virtualParking || state == virtualBlocking || state == virtualWaiting
}

func (m *Machine) reportUnmounted() {
	m.settling = slices.DeleteFunc(m.settling, func(virtual heap.Ref) bool {
		if isSettling(m.Object(virtual)) {
			return false
		}
		if hook := m.Hooks.Unmounted; hook != nil && m.UnmountedWait(virtual) != Runnable {
			hook(virtual)
		}
		return true
	})
}

// UnmountedWait is the state of a thread that has left its carrier to wait with no timeout, or else Runnable.
func (m *Machine) UnmountedWait(thread heap.Ref) ThreadState {
	if m.ClassOf(thread).Name == "java/lang/VirtualThread" {
		switch m.Object(thread).Int("state") {
		case virtualParked:
			return Parked
		case virtualBlocked:
			return EnteringMonitor
		case virtualWait:
			return WaitingOnMonitor
		}
	}
	return Runnable
}

// FrozenOwner returns the virtual thread that took a monitor away from its carrier while Hooks.Unmounted was set, or null.
func (m *Machine) FrozenOwner(monitor heap.Ref) heap.Ref { return m.frozenOwners[monitor] }

func (m *Machine) moveUnmounted(forward func(heap.Ref) heap.Ref, _ bool) {
	for i, virtual := range m.settling {
		m.settling[i] = forward(virtual)
	}
	if m.settling = slices.DeleteFunc(m.settling, func(virtual heap.Ref) bool { return virtual == 0 }); len(m.frozenOwners) == 0 {
		return
	}
	moved := make(map[heap.Ref]heap.Ref, len(m.frozenOwners))
	for monitor, owner := range m.frozenOwners {
		if owner = forward(owner); owner != 0 {
			moved[forward(monitor)] = owner
		}
	}
	m.frozenOwners = moved
}
