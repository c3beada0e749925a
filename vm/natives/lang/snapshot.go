package lang

import (
	"iter"
	"slices"

	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// Snapshot is what a platform or virtual thread is doing. Like any Ref, it is stale after a collection.
type Snapshot struct {
	// Carrier is the thread itself, the one that carries it, or nil if it is frozen.
	Carrier *rt.Thread
	Frames  []rt.Location // those that a stack trace shows
	Locked  []Locked      // innermost first
	Awaited heap.Ref      // the monitor that it waits for or on
}

// Locked is a monitor, and the index in Snapshot.Frames of the frame that took it.
type Locked struct {
	Object heap.Ref
	Depth  int32
}

// TakeSnapshot looks at a java.lang.Thread, and reports whether it is alive.
func TakeSnapshot(m *rt.Machine, thread heap.Ref) (s Snapshot, alive bool) {
	var activations iter.Seq[rt.Activation]
	var held []rt.Held
	if s.Carrier = m.ThreadOf(thread); s.Carrier != nil {
		activations, held = s.Carrier.OwnActivations, s.Carrier.Monitors()
		if s.Carrier.Virtual() == 0 {
			s.Awaited = s.Carrier.AwaitedMonitor
		}
	} else if m.ClassOf(thread).Name != "java/lang/VirtualThread" {
		return s, false
	} else if continuation := m.ContinuationOf(thread); m.IsFrozen(continuation) {
		activations = m.FrozenActivations(continuation)
		held, s.Awaited = m.FrozenMonitors(continuation)
	} else if s.Carrier = carrierOf(m, thread); s.Carrier != nil {
		activations, held, s.Awaited = s.Carrier.MountedActivations, s.Carrier.Monitors(), s.Carrier.AwaitedMonitor
	} else {
		return s, !m.Object(continuation).Get("done").Bool()
	}
	for a := range activations {
		for ; len(held) > 0 && held[len(held)-1].FP >= a.FP; held = held[:len(held)-1] {
			if lock := held[len(held)-1]; lock.FP == a.FP && !a.Code.Hidden {
				s.Locked = append(s.Locked, Locked{lock.Object, int32(len(s.Frames))})
			}
		}
		if !a.Code.Hidden {
			s.Frames = append(s.Frames, a.Location)
		}
	}
	return s, true
}

func carrierOf(m *rt.Machine, virtual heap.Ref) *rt.Thread {
	if carrier := m.Object(virtual).Ref("carrierThread"); carrier != 0 {
		if t := m.ThreadOf(carrier); t != nil && t.Virtual() == virtual {
			return t
		}
	}
	return nil
}

// ElementClass must be initialised before StackTrace is called.
const ElementClass = "java/lang/StackTraceElement"

// StackTrace makes a StackTraceElement[].
func StackTrace(c *rt.Call, frames []rt.Location) heap.Ref {
	class := c.BootClass(ElementClass)
	elements := c.NewArray(class, len(frames))
	for i, at := range frames {
		element := c.New(class)
		DescribeFrame(c, element, at)
		c.Heap.SetElement(elements, i, element.Self)
	}
	return elements
}

func stackTraceOf(c *rt.Call, thread heap.Ref) heap.Ref {
	s, alive := TakeSnapshot(c.Machine, thread)
	if !alive {
		return 0
	}
	return StackTrace(c, s.Frames[:min(len(s.Frames), c.TraceDepth())])
}

func dumpThreads(c *rt.Call) error {
	traces := c.NewArray(c.ArrayOf(c.BootClass(ElementClass)), c.Heap.Length(c.Ref(0)))
	for i, thread := range c.Refs(c.Ref(0)) {
		c.Heap.SetElement(traces, i, stackTraceOf(c, thread))
	}
	return c.ReturnRef(traces)
}

// Initializing wraps a native that makes instances of library classes without running their constructors.
func Initializing(native rt.Native, classes ...string) rt.Native {
	return func(c *rt.Call) error {
		for _, class := range classes {
			if err := c.Thread.Initialize(c.BootClass(class)); err != nil {
				return err
			}
		}
		return native(c)
	}
}

const (
	snapshotClass     = "jdk/internal/vm/ThreadSnapshot"
	snapshotLockClass = snapshotClass + "$ThreadLock"
)

// createSnapshot serves the thread dumps that the library writes.
func createSnapshot(c *rt.Call) error {
	const parkedOn, entering, waitingOn = 0, 1, 2
	s, alive := TakeSnapshot(c.Machine, c.Ref(0))
	if !alive {
		return c.ReturnRef(0)
	}
	thread, snapshot := c.Fields(0), c.New(c.BootClass(snapshotClass))
	snapshot.SetRef("name", thread.Ref("name"))
	snapshot.SetRef("stackTrace", StackTrace(c, s.Frames))
	var status int32
	if s.Carrier == nil {
		status = c.UnmountedStatus(thread.Self)
	} else if status = s.Carrier.Status(); s.Carrier.Java().Self != thread.Self {
		snapshot.SetRef("carrierThread", s.Carrier.Java().Self)
	}
	snapshot.SetInt("threadStatus", status)
	kind, blocker := int32(waitingOn), s.Awaited
	if blocker == 0 {
		kind, blocker = parkedOn, thread.Ref("parkBlocker")
	} else if status&rt.StatusBlocked != 0 {
		kind = entering
	}
	snapshot.SetInt("blockerTypeOrdinal", kind)
	snapshot.SetRef("blockerObject", blocker)
	var locks []heap.Ref
	for _, locked := range s.Locked {
		lock := c.New(c.BootClass(snapshotLockClass))
		lock.SetInt("depth", locked.Depth)
		lock.SetRef("obj", locked.Object)
		locks = append(locks, lock.Self)
	}
	snapshot.SetRef("locks", c.NewArrayOf(c.BootClass(snapshotLockClass), locks))
	return c.BecomeHelper("withTraceFormatted", rt.Ref(snapshot.Self), snapshot.Get("stackTrace"))
}

// closeScope waits until no other thread is midway through an access to the memory that a session guards.
// The session is marked closed already, so later accesses fail by themselves.
func closeScope(c *rt.Call) error {
	if slices.ContainsFunc(c.Threads, func(t *rt.Thread) bool { return t != c.Thread && isAccessing(t, c.Ref(1)) }) {
		c.Yield()
		return c.Continue(closeScope)
	}
	return c.ReturnBool(true)
}

func isAccessing(t *rt.Thread, session heap.Ref) (found bool) {
	t.Deoptimize()
	limit := ^heap.Addr(0)
	for a := range t.Activations {
		if a.Code.Method.HasJDKAnnotation("Ljdk/internal/misc/ScopedMemoryAccess$Scoped;") {
			t.Machine.VisitRefs(a.Location, a.FP, limit, func(r *heap.Ref) { found = found || *r == session })
		}
		limit = a.FP
	}
	return found
}
