package management

import (
	"slices"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/lang"
	"jdbg/vm/rt"
)

const (
	threadInfoClass   = "java/lang/management/ThreadInfo"
	synchronizerClass = "java/util/concurrent/locks/AbstractOwnableSynchronizer"
)

func bindThreads(table *bind.Table) {
	enabled := &struct{ cpuTime, allocation bool }{true, true}
	table.Keep(enabled)
	cpuTimeEnabled, enableCPUTime := setting(func(*rt.Call) *bool { return &enabled.cpuTime })
	allocationEnabled, enableAllocation := setting(func(*rt.Call) *bool { return &enabled.allocation })
	contentionEnabled, enableContention := setting(func(c *rt.Call) *bool { return &c.TimesContention })
	count := func(counts func(*rt.Thread) bool) rt.Native {
		return func(c *rt.Call) error {
			return c.ReturnInt(int32(len(slices.DeleteFunc(c.LiveThreads(), func(t *rt.Thread) bool { return !counts(t) }))))
		}
	}
	table.Natives(machineClass, bind.Methods{
		"isThreadCpuTimeEnabled":              cpuTimeEnabled,
		"isThreadAllocatedMemoryEnabled":      allocationEnabled,
		"isThreadContentionMonitoringEnabled": contentionEnabled,

		"getLiveThreadCount":   count(func(*rt.Thread) bool { return true }),
		"getDaemonThreadCount": count(func(t *rt.Thread) bool { return t.Daemon }),
		"getPeakThreadCount":   func(c *rt.Call) error { return c.ReturnInt(int32(c.PeakThreads)) },
		"getTotalThreadCount":  func(c *rt.Call) error { return c.ReturnLong(c.StartedThreads()) },
	})
	// The machine cannot tell the time that a thread spends in the kernel from the rest.
	running := func(t *rt.Thread) int64 { t.Machine.CountCPU(); return int64(t.Usage().Running) }
	allocated := func(t *rt.Thread) int64 { return t.Usage().Allocated }
	table.Natives("sun/management/ThreadImpl", bind.Methods{
		"setThreadCpuTimeEnabled0":              enableCPUTime,
		"setThreadAllocatedMemoryEnabled0":      enableAllocation,
		"setThreadContentionMonitoringEnabled0": enableContention,
		"resetContentionTimes0":                 resetContentionTimes,
		"resetPeakThreadCount0":                 func(c *rt.Call) error { c.PeakThreads = len(c.LiveThreads()); return nil },

		"getThreadTotalCpuTime0": usageOfOne(running), "getThreadTotalCpuTime1": usageOfEach(running),
		"getThreadUserCpuTime0": usageOfOne(running), "getThreadUserCpuTime1": usageOfEach(running),
		"getThreadAllocatedMemory0": usageOfOne(allocated), "getThreadAllocatedMemory1": usageOfEach(allocated),
		"getTotalThreadAllocatedMemory": figure(func(c *rt.Call) int64 { return c.Heap.Allocated() }),

		"getThreads": func(c *rt.Call) error { return c.ReturnRef(c.ThreadObjects(c.LiveThreads())) },
		"getThreadInfo1": lang.Initializing(func(c *rt.Call) error {
			return describeThreads(c, listedThreads(c), c.Ref(2), detail{depth: c.Int(1)})
		}, lang.ElementClass),
		"dumpThreads0": lang.Initializing(dumpThreads, lang.ElementClass),

		"findMonitorDeadlockedThreads0": deadlocked(false),
		"findDeadlockedThreads0":        deadlocked(true),
	})
}

// threadsWithIDs gives nil for an ID that no live thread has. 0 is the current thread.
func threadsWithIDs(c *rt.Call, ids ...int64) []*rt.Thread {
	if slices.Equal(ids, []int64{0}) {
		return []*rt.Thread{c.Thread}
	}
	live, field := c.LiveThreads(), c.Known.Thread.Offset("tid")
	idOf := func(t *rt.Thread) int64 { return c.Slot(t.Java().Self.Addr() + field).Long() }
	threads := make([]*rt.Thread, len(ids))
	for i, id := range ids {
		at := i // where it is if the IDs are those of all threads
		if at >= len(live) || idOf(live[at]) != id {
			at = slices.IndexFunc(live, func(t *rt.Thread) bool { return idOf(t) == id })
		}
		if at >= 0 {
			threads[i] = live[at]
		}
	}
	return threads
}

// listedThreads reads argument 0: an array of IDs, or null for all threads.
func listedThreads(c *rt.Call) []*rt.Thread {
	if c.Ref(0) == 0 {
		return c.LiveThreads()
	}
	return threadsWithIDs(c, c.Heap.Elements[int64](c.Ref(0))...)
}

// usages gives -1 for a thread that is nil.
func usages(c *rt.Call, threads []*rt.Thread, pick func(*rt.Thread) int64) []int64 {
	return figures(c, func() []int64 {
		values := slices.Repeat([]int64{-1}, len(threads))
		for i, t := range threads {
			if t != nil {
				values[i] = pick(t)
			}
		}
		return values
	})
}

func usageOfOne(pick func(*rt.Thread) int64) rt.Native {
	return func(c *rt.Call) error { return c.ReturnLong(usages(c, threadsWithIDs(c, c.Long(0)), pick)[0]) }
}

func usageOfEach(pick func(*rt.Thread) int64) rt.Native {
	return func(c *rt.Call) error {
		copy(c.Heap.Elements[int64](c.Ref(1)), usages(c, listedThreads(c), pick))
		return nil
	}
}

func resetContentionTimes(c *rt.Call) error {
	for _, t := range c.LiveThreads() {
		if id := c.Long(0); id == 0 || id == t.Java().Get("tid").Long() {
			t.ResetContentionTimes()
		}
	}
	return nil
}

// obstacle returns the object that a thread waits for or on, and the java.lang.Thread that owns it. Either may be null.
func obstacle(t *rt.Thread) (lock, ownerObject heap.Ref) {
	lock, owner := t.Obstacle()
	if t.State == rt.WaitingOnMonitor {
		lock, owner = t.AwaitedMonitor, t.Machine.MonitorOwner(t.AwaitedMonitor)
	}
	if owner == nil {
		return lock, 0
	}
	return lock, owner.Java().Self
}

// detail is what a ThreadInfo should hold. A negative depth means the whole stack.
type detail struct {
	depth         int32
	monitors      bool
	synchronizers map[heap.Ref][]heap.Ref // by owner
}

func dumpThreads(c *rt.Call) error {
	wanted := detail{depth: c.Int(3), monitors: c.Bool(1)}
	if c.Bool(2) {
		wanted.synchronizers = ownedSynchronizers(c)
	}
	threads := listedThreads(c)
	return describeThreads(c, threads, c.NewArray(c.BootClass(threadInfoClass), len(threads)), wanted)
}

// ownedSynchronizers searches the heap, since nothing leads from a thread to the locks that it owns. It may collect.
func ownedSynchronizers(c *rt.Call) map[heap.Ref][]heap.Ref {
	if c.World.Logged() {
		c.Heap.Collect() // else the answer would depend on which garbage is left
	}
	class, owned := c.BootClass(synchronizerClass), map[heap.Ref][]heap.Ref{}
	for object := range c.Heap.Objects() {
		if c.IsInstance(object, class) {
			if owner := c.Object(object).Ref("exclusiveOwnerThread"); owner != 0 {
				owned[owner] = append(owned[owner], object)
			}
		}
	}
	return owned
}

// describeThreads finishes a native by filling an array with ThreadInfos, and returning it.
func describeThreads(c *rt.Call, threads []*rt.Thread, infos heap.Ref, wanted detail) error {
	const descriptor = "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V"
	constructions := make([]heap.Ref, len(threads))
	blocked := usages(c, threads, func(t *rt.Thread) int64 { return t.Usage().Blocked.Milliseconds() })
	waited := usages(c, threads, func(t *rt.Thread) int64 { return t.Usage().Waited.Milliseconds() })
	if !c.TimesContention {
		blocked = slices.Repeat([]int64{-1}, len(threads))
		waited = blocked
	}
	for i, t := range threads {
		if t == nil {
			continue
		}
		thread := t.Java().Self
		snapshot, _ := lang.TakeSnapshot(c.Machine, thread)
		frames := snapshot.Frames
		if wanted.depth >= 0 {
			frames = frames[:min(len(frames), int(wanted.depth))]
		}
		var monitors []heap.Ref
		var depths []int32
		for _, locked := range snapshot.Locked {
			if wanted.monitors && int(locked.Depth) < len(frames) {
				monitors, depths = append(monitors, locked.Object), append(depths, locked.Depth)
			}
		}
		lock, owner := obstacle(t)
		usage := t.Usage()
		constructions[i] = construction(c, threadInfoClass, descriptor,
			rt.Ref(thread), rt.Int(status(t, snapshot.Frames)), rt.Ref(lock), rt.Ref(owner),
			rt.Long(usage.Blocks), rt.Long(blocked[i]), rt.Long(usage.Waits), rt.Long(waited[i]), rt.Ref(lang.StackTrace(c, frames)),
			rt.Ref(c.NewArrayOf(c.Known.Object, monitors)), rt.Ref(c.NewPrimitives('I', depths)),
			rt.Ref(c.NewArrayOf(c.Known.Object, wanted.synchronizers[thread])))
	}
	return c.BecomeHelper("constructAll", constructAll(c, infos, constructions)...)
}

// status adds to a thread's own the bits that only a ThreadInfo has. The machine's own threads wait in it, and not in a native.
func status(t *rt.Thread, frames []rt.Location) int32 {
	const suspended, inNative = 1 << 20, 1 << 22
	bits := t.Status()
	if t.Suspensions() > t.DebuggerSuspensions() {
		bits |= suspended
	}
	if t.State == rt.AwaitingWorld && len(frames) > 0 && frames[0].Code.Method.Class != t.Machine.Known.Reference {
		bits |= inNative
	}
	return bits
}

// deadlocked makes a native that returns the threads that wait for each other in a cycle, or null.
func deadlocked(withSynchronizers bool) rt.Native {
	return func(c *rt.Call) error {
		var stuck []*rt.Thread
		for _, cycle := range c.Deadlocks() {
			if withSynchronizers || !slices.ContainsFunc(cycle, func(t *rt.Thread) bool { return t.State == rt.Parked }) {
				stuck = append(stuck, cycle...)
			}
		}
		if stuck == nil {
			return c.ReturnRef(0)
		}
		return c.ReturnRef(c.ThreadObjects(stuck))
	}
}
