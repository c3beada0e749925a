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
