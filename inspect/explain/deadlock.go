package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// A thread that waits with no timeout waits for at most one other that can be
// named: the initialiser of a class, the owner of a monitor or lock, the target
// of a join, the runner of a FutureTask. A cycle of these is a deadlock.
//
// A latch or a condition names nobody. But if an initialiser waits on one while
// another thread waits for its class, and no thread is left that could do
// anything, that is a deadlock too.
//
// A virtual thread with no carrier takes part as a copy, which lasts until discardCopies.

// wait is an edge of that graph.
type wait struct {
	thread, holder *rt.Thread // holder is nil if it is not known
	what           string
	isJoin         bool
}

type deadlock struct {
	threads     []int64 // by JavaID
	classes     []string
	explanation *Explanation
}

// WatchDeadlocks has the machine call formed with each deadlock as it forms, and with one of its threads, which may be a copy.
// It calls stuck, which may be nil, once after that when no thread is left to run.
func (e *Explainer) WatchDeadlocks(formed func(*rt.Thread, *Explanation), stuck func()) {
	report := func(cycle []wait) {
		if cycle != nil && !e.isKnown(cycle[0].thread) {
			d := e.explainCycle(cycle)
			e.deadlocks = append(e.deadlocks, d)
			formed(cycle[0].thread, d.explanation)
		}
	}
	e.machine.Hooks.Unmounted = func(virtual heap.Ref) {
		defer e.discardCopies()
		if blocker := e.machine.Object(virtual).Ref("parkBlocker"); blocker == 0 || e.ownerOf(blocker) != 0 || e.isLatch(blocker) { // else spare the copy
			report(e.cycleFrom(e.threadOf(virtual), false))
		}
	}
	e.machine.Hooks.Blocked = func(t *rt.Thread) {
		defer e.discardCopies()
		cycle := e.cycleFrom(t, false)
		idle := (cycle != nil || len(e.deadlocks) > 0 || e.anyAwaitsClass()) && e.isIdle()
		for _, other := range e.machine.Threads {
			if cycle != nil || !idle {
				break
			}
			if !e.isKnown(other) {
				cycle = e.cycleFrom(other, true)
			}
		}
		report(cycle)
		// An interrupt can undo a deadlock that was reported.
		if idle && stuck != nil && slices.ContainsFunc(e.machine.Threads, func(t *rt.Thread) bool { return e.cycleFrom(t, true) != nil }) {
			stuck()
			stuck = nil
		}
	}
}

func (e *Explainer) isKnown(t *rt.Thread) bool { return isAmong(e.deadlocks, t) }

func isAmong(deadlocks []*deadlock, t *rt.Thread) bool {
	return slices.ContainsFunc(deadlocks, func(d *deadlock) bool { return slices.Contains(d.threads, t.JavaID()) })
}

// threadOf returns the thread that runs a java.lang.Thread, or a copy if it waits for ever with no carrier, or else nil.
func (e *Explainer) threadOf(thread heap.Ref) *rt.Thread {
	m := e.machine
	if thread == 0 {
		return nil
	} else if t := m.ThreadOf(thread); t != nil {
		return t
	}
	state, known := m.UnmountedWait(thread), m.Threads
	if state != rt.Runnable {
		known = e.copies
	}
	if i := slices.IndexFunc(known, func(t *rt.Thread) bool { return m.Heap.Get(t.Mounted) == thread }); i >= 0 {
		return known[i]
	} else if state == rt.Runnable {
		return nil
	}
	t := m.Copy(thread, 0)
	t.State, e.copies = state, append(e.copies, t)
	return t
}

func (e *Explainer) discardCopies() {
	for _, t := range e.copies {
		t.Discard()
	}
	e.copies = nil
}

func (e *Explainer) anyAwaitsClass() bool {
	return slices.ContainsFunc(e.machine.Threads, func(t *rt.Thread) bool { return t.State == rt.AwaitingClass })
}

// allDeadlocks adds those that hold now to those that were seen to form.
func (e *Explainer) allDeadlocks() []*deadlock {
	defer e.discardCopies()
	all := slices.Clone(e.deadlocks)
	for _, t := range e.machine.Threads {
		cycle := e.cycleFrom(t, true)
		if cycle != nil && !isAmong(all, cycle[0].thread) {
			all = append(all, e.explainCycle(cycle))
		}
	}
	return all
}

func (e *Explainer) waitOf(t *rt.Thread) (w wait, waits bool) {
	if !t.WaitsForEver() {
		return w, false
	}
	m := e.machine
	w = wait{thread: t, what: "a signal"}
	switch t.State {
	case rt.AwaitingClass:
		w.holder, w.what = t.AwaitedClass.InitializingThread(), t.AwaitedClass.String()+" to be initialised"
	case rt.EnteringMonitor:
		w.holder, w.what = cmp.Or(m.MonitorOwner(t.AwaitedMonitor), e.threadOf(m.FrozenOwner(t.AwaitedMonitor))), "the monitor of a "+m.ClassOf(t.AwaitedMonitor).String()
	case rt.WaitingOnMonitor:
		w.what = "a notify on a " + m.ClassOf(t.AwaitedMonitor).String()
		if m.IsInstance(t.AwaitedMonitor, m.Known.Thread) && isIn(t, "java/lang/Thread", "join") {
			w.joins(m.ThreadOf(t.AwaitedMonitor))
		}
	case rt.Parked:
		blocker := m.Object(m.Heap.Get(t.Mounted)).Ref("parkBlocker")
		if blocker == 0 {
			break
		}
		class := m.ClassOf(blocker)
		if w.holder, w.what = e.threadOf(e.ownerOf(blocker)), "a "+strings.Split(class.String(), "$")[0]; class.Package() == "java/util/stream" {
			w.what = "a parallel stream"
		} else if e.isLatch(blocker) {
			w.joins(e.threadOf(joinedVirtual(t)))
		}
	}
	return w, true
}

// ownerOf returns the java.lang.Thread that holds a lock or runs a task which another is parked on, or null.
func (e *Explainer) ownerOf(blocker heap.Ref) heap.Ref {
	switch class := e.machine.ClassOf(blocker); {
	case class.Extends("java/util/concurrent/locks/AbstractOwnableSynchronizer"):
		return e.machine.Object(blocker).Ref("exclusiveOwnerThread")
	case class.Extends("java/util/concurrent/FutureTask"):
		return e.machine.Object(blocker).Ref("runner")
	}
	return 0
}

func (e *Explainer) isLatch(blocker heap.Ref) bool {
	return e.machine.ClassOf(blocker).Name == "java/util/concurrent/CountDownLatch$Sync"
}

func (w *wait) joins(other *rt.Thread) {
	if other != nil {
		w.holder, w.what, w.isJoin = other, "thread "+other.MountedName()+" to end", true
	}
}

// joinedVirtual returns the virtual thread that a thread which waits on a latch is joining, or null.
func joinedVirtual(t *rt.Thread) heap.Ref {
	if !isIn(t, "java/lang/VirtualThread", "joinNanos") {
		return 0
	}
	t.Deoptimize()
	for a := range t.Activations {
		if a.Code.Method.Name == "joinNanos" {
			return a.Receiver(t.Machine, a.FP)
		}
	}
	return 0
}

func isIn(t *rt.Thread, class string, methods ...string) bool {
	for a := range t.Activations {
		if method := a.Code.Method; method.Class.Name == class && slices.Contains(methods, method.Name) {
			return true
		}
	}
	return false
}

// cycleFrom returns the cycle that a thread's wait leads into, or nil. With
// presume set, a thread that waits for a class closes one with an initialiser whose wait names nobody.
func (e *Explainer) cycleFrom(t *rt.Thread, presume bool) []wait {
	var path []wait
	for {
		if i := slices.IndexFunc(path, func(w wait) bool { return w.thread == t }); i >= 0 {
			return path[i:]
		}
		w, waits := e.waitOf(t)
		if !waits {
			return nil
		}
		if path, t = append(path, w), w.holder; t == nil {
			if presume && len(path) > 1 && path[0].thread.State == rt.AwaitingClass && w.thread.State != rt.EnteringMonitor {
				return path
			}
			return nil
		}
	}
}

// isIdle reports whether no thread will ever do anything of its own accord.
func (e *Explainer) isIdle() bool {
	m := e.machine
	return !slices.ContainsFunc(m.Threads, func(t *rt.Thread) bool {
		switch {
		case t.State == rt.Runnable:
			return true
		case t.WaitsForEver(), slices.Contains(m.ReferenceWaiters, t), slices.Contains(m.ExitWaiters, t), t.Name() == "Signal Dispatcher":
			return false
		}
		// The library's housekeepers and spare workers wake now and then, only to wait again or end.
		return !isIn(t, "jdk/internal/ref/CleanerImpl", "run") && !isIn(t, "java/util/concurrent/ForkJoinPool", "awaitWork") &&
			!isIn(t, "java/lang/VirtualThread", "takeVirtualThreadListToUnblock") &&
			(!isIn(t, "java/util/concurrent/ThreadPoolExecutor", "getTask") || isIn(t, "java/util/concurrent/ScheduledThreadPoolExecutor$DelayedWorkQueue", "take", "poll"))
	})
}

// stackOf returns a thread's locations, with lambda proxies and the like or without.
func (e *Explainer) stackOf(t *rt.Thread, hidden bool) (stack []rt.Location) {
	for a := range t.MountedActivations {
		if !a.Code.Hidden || hidden && !e.machine.IsHelper(a.Code.Method.Class) {
			stack = append(stack, a.Location)
		}
	}
	return stack
}

func (e *Explainer) explainCycle(cycle []wait) *deadlock {
	b := e.begin(Deadlock)
	d := &deadlock{explanation: b.Explanation}
	var names []string
	node, reason := noParent, ""
	for _, w := range cycle {
		t := w.thread
		d.threads, names = append(d.threads, t.JavaID()), append(names, t.MountedName())
		stack := e.stackOf(t, false)
		link := b.at(ownFrame(stack), Waiting, fmt.Sprintf("Thread %s waits for %s", t.MountedName(), w.what)).because(reason)
		link.Thread, link.Millis = t.MountedName(), millis(e.machine.Uptime())
		node = b.link(node, link)
		switch reason = "this thread holds it"; {
		case t.State == rt.AwaitingClass:
			reason = "this thread is initialising " + t.AwaitedClass.String()
			d.classes = append(d.classes, t.AwaitedClass.Name)
			b.awaitedClass(node, w)
		case w.isJoin:
			reason = "it joins this thread"
		}
		if w.holder == nil {
			b.note(node, "That names no thread, but thread %s, which cannot go on, is the likely one to complete it.", names[0])
		}
		var lines []string
		for _, at := range stack[:min(len(stack), 12)] {
			lines = append(lines, placeOf(at).String())
		}
		b.facts("Stack of thread "+t.MountedName(), lines...)
	}
	b.Chain[node].ClosesCycle, b.Chain[0].Reason = true, ""
	b.Symptom = "Deadlock between threads " + list(names)
	if cycle[len(cycle)-1].holder == nil && !e.isIdle() {
		b.Symptom = "Likely deadlock between threads " + list(names)
	}
	if b.Cause = "each thread holds what the next one waits for"; len(d.classes) == 0 {
		b.fix("Take these locks in the same order on every thread, and hold none while waiting for another thread.")
	} else {
		b.Cause = "the initialiser of " + classfile.JavaName(d.classes[0]) + " waits for a thread that needs that class"
	}
	return d
}

// awaitedClass says why a thread needs the class that it waits for.
func (b builder) awaitedClass(node int, w wait) {
	c := w.thread.AwaitedClass
	b.note(node, "Thread %s began to initialise %s because %s.", w.holder.MountedName(), b.withSource(c), trigger(c))
	if sub := w.thread.Initializing(); sub != nil && sub.IsSubtypeOf(c) && initializerFrame(b.stackOf(w.thread, false), sub).Code == nil {
		b.note(node, "It is initialising %v, which %s.", sub, inherits(sub, c.String()))
		b.fixSubtypeCycle(c, sub)
		return
	}
	stack := b.stackOf(w.thread, true)
	if len(stack) == 0 {
		return
	}
	need := useAt(stack[0], c.String())
	if _, body, isLambda := strings.Cut(need.verb, c.String()+".lambda$"); isLambda && stack[0].Code.Hidden {
		b.note(node, "It runs a lambda whose body, lambda$%s, is a method of %v, so it needs that class initialised.", body, c)
		b.fix("Do not wait for other threads in the initialiser of %v, or move the lambda to another class.", c)
		return
	}
	b.note(node, "%s.", need.sentence())
	if w.holder.State != rt.AwaitingClass {
		b.fix("Do not wait for other threads, or for locks that they hold, in the initialiser of %v.", c)
	} else if !w.holder.AwaitedClass.IsSubtypeOf(c) && !c.IsSubtypeOf(w.holder.AwaitedClass) && len(b.Fixes) == 0 {
		b.fix("Break the cycle between the initialisers of %v and %v, or initialise one before any other thread starts.", c, w.holder.AwaitedClass)
	}
}
