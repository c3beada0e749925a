package debugger

import (
	"slices"

	"jdbg/inspect"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// Locker is a thread that holds a monitor, wants a lock or waits to be notified.
type Locker struct {
	Name string
	At   rt.Location // see Position
	Held []heap.Ref
	// Wants is a monitor or a java.util.concurrent lock that Owner holds. Without an Owner, the thread waits on it.
	Wants heap.Ref
	Owner *Locker
}

func (l *Locker) wants(lock heap.Ref, owner *Locker) {
	if owner != nil {
		l.Wants, l.Owner = lock, owner
	}
}

// Position returns where a thread is: in the program's own code if it is in any. It is zero for a thread in no method.
func Position(t *rt.Thread) (innermost rt.Location) {
	for a := range t.MountedActivations {
		if !a.Code.Hidden && IsMyCode(a.Code.Method.Class) {
			return a.Location
		} else if !a.Code.Hidden && innermost.Code == nil {
			innermost = a.Location
		}
	}
	return innermost
}

// Locks returns the lockers among AllThreads, and the cycles in which each wants what the next holds.
func (d *Target) Locks() (lockers []*Locker, deadlocks [][]*Locker) {
	owners := map[heap.Ref]*Locker{}  // of monitors
	threads := map[heap.Ref]*Locker{} // by their java.lang.Threads
	var findOwners []func()           // once every thread is known
	for t := range d.AllThreads {
		self, awaited := d.Heap.Get(t.Mounted), t.AwaitedMonitor
		l := &Locker{Name: inspect.ThreadName(t), At: Position(t)}
		lockers, threads[self] = append(lockers, l), l
		for _, monitor := range t.Monitors() {
			if monitor.Object != 0 && owners[monitor.Object] == nil {
				l.Held, owners[monitor.Object] = append(l.Held, monitor.Object), l
			}
		}
		switch blocker := d.Object(self).Ref("parkBlocker"); {
		case t.State == rt.EnteringMonitor:
			findOwners = append(findOwners, func() { l.wants(awaited, owners[awaited]) })
		case awaited != 0 && l.At.Code != nil && (!t.Daemon || IsMyCode(l.At.Code.Method.Class)):
			l.Wants = awaited
		case t.State == rt.Parked && blocker != 0 && d.ClassOf(blocker).Extends("java/util/concurrent/locks/AbstractOwnableSynchronizer"):
			findOwners = append(findOwners, func() { l.wants(blocker, threads[d.Object(blocker).Ref("exclusiveOwnerThread")]) })
		}
	}
	for _, find := range findOwners {
		find()
	}
	seen := map[*Locker]bool{}
	for _, l := range lockers {
		var chain []*Locker
		for ; l != nil && !seen[l]; l = l.Owner {
			seen[l], chain = true, append(chain, l)
		}
		if start := slices.Index(chain, l); start >= 0 {
			deadlocks = append(deadlocks, chain[start:])
		}
	}
	return slices.DeleteFunc(lockers, func(l *Locker) bool { return l.Held == nil && l.Wants == 0 }), deadlocks
}
