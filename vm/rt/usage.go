package rt

import (
	"runtime"
	"slices"
	"strings"
	"time"

	"jdbg/vm/heap"
	"jdbg/vm/sys"
)

// Usage is what a thread has consumed. Only the counts are the same in every
// run, so the rest must reach Java through the world.
type Usage struct {
	// Running is processor time once CountCPU has been called.
	Running   time.Duration
	Allocated int64
	// How often it has waited to enter a monitor, and how often for anything else that Java calls waiting.
	Blocks, Waits int64
	// How long, while Machine.TimesContention was set.
	Blocked, Waited time.Duration
}

// accounts are the figures that the machine keeps for the management beans.
type accounts struct {
	TimesContention bool
	PeakThreads     int
	Metaspace       Metaspace

	countsCPU bool
	// The clock and the heap's count of bytes when a thread was last charged.
	chargedAt    time.Duration
	chargedBytes int64

	collectionWatchers []func(heap.Collection)
}

// Metaspace accounts for classes. Those of the JDK's image take no room, like those in HotSpot's shared archive.
type Metaspace struct {
	Used, Peak       int64 // bytes
	Loaded, Unloaded int64 // classes
}

const metadataPerClass = 512

// metadataSize estimates what the machine keeps for a class.
func (c *Class) metadataSize() int64 {
	if strings.HasPrefix(c.History.Source, "jrt:/") {
		return 0
	}
	return metadataPerClass + int64(len(c.Bytes))
}

func (s *Metaspace) add(c *Class) {
	s.Loaded++
	s.Used += c.metadataSize()
	s.Peak = max(s.Peak, s.Used)
}

func (s *Metaspace) remove(c *Class) {
	s.Unloaded++
	s.Used = max(0, s.Used-c.metadataSize()) // a redefinition may have changed its size
}

// charge puts what has been consumed since the last call down to t, or to nobody if that is nil.
func (m *Machine) charge(t *Thread) {
	now, bytes := m.clock(), m.Heap.Allocated()
	if t != nil {
		t.usage.Running += now - m.chargedAt
		t.usage.Allocated += bytes - m.chargedBytes
	}
	m.chargedAt, m.chargedBytes = now, bytes
}

func (m *Machine) clock() time.Duration {
	if m.countsCPU {
		return sys.ThreadCPUTime()
	}
	return m.World.Stopwatch()
}

// CountCPU charges threads by the processor's clock from now on. That costs a system call at
// each switch, so until a program asks they are charged real time, which is then scaled to fit.
func (m *Machine) CountCPU() {
	if m.countsCPU {
		return
	}
	m.charge(m.current)
	var charged time.Duration
	for _, t := range m.Threads {
		charged += t.usage.Running
	}
	if share := float64(sys.ProcessCPUTime()) / float64(charged); share < 1 {
		for _, t := range m.Threads {
			t.usage.Running = time.Duration(share * float64(t.usage.Running))
		}
	}
	runtime.LockOSThread()
	m.countsCPU, m.chargedAt = true, sys.ThreadCPUTime()
}

// StopCountingCPU frees the machine's goroutine from the host thread that CountCPU tied it to.
func (m *Machine) StopCountingCPU() {
	if m.countsCPU {
		runtime.UnlockOSThread()
		m.countsCPU, m.chargedAt = false, m.World.Stopwatch()
	}
}

// account charges the time spent in the state that was last accounted for, and counts a change of state.
func (t *Thread) account() {
	const waits = StatusBlocked | StatusWaiting
	was, is := t.accounted, t.State.status(false)&waits
	if t.accounted = is; is != was {
		switch is {
		case StatusBlocked:
			t.usage.Blocks++
		case StatusWaiting:
			t.usage.Waits++
		}
	}
	if !t.Machine.TimesContention {
		return
	}
	now := t.Machine.World.Stopwatch()
	switch was {
	case StatusBlocked:
		t.usage.Blocked += now - t.accountedAt
	case StatusWaiting:
		t.usage.Waited += now - t.accountedAt
	}
	t.accountedAt = now
}

// Usage returns the thread's figures up to this moment.
func (t *Thread) Usage() Usage {
	t.Machine.charge(t.Machine.current)
	t.account()
	return t.usage
}

// ResetContentionTimes starts the times of Usage.Blocked and Usage.Waited afresh.
func (t *Thread) ResetContentionTimes() {
	t.usage.Blocked, t.usage.Waited, t.accountedAt = 0, 0, t.Machine.World.Stopwatch()
}

// StartedThreads counts the threads that there have been.
func (s *scheduler) StartedThreads() int64 { return s.lastThreadID }

// LiveThreads lists the threads that Java can see.
func (m *Machine) LiveThreads() []*Thread {
	alive, name := m.Known.Thread.Offset("eetop"), m.Known.Thread.Offset("name")
	return slices.DeleteFunc(slices.Clone(m.Threads), func(t *Thread) bool {
		object := m.Heap.Get(t.Object).Addr()
		return t.Aside || *m.Heap.U64(object + alive) == 0 || *m.Heap.RefAt(object + name) == 0
	})
}

// ThreadObjects makes a Thread[] without collecting.
func (m *Machine) ThreadObjects(threads []*Thread) heap.Ref {
	array := m.NewArray(m.Known.Thread, len(threads))
	for i, t := range threads {
		m.Heap.SetElement(array, i, t.Java().Self)
	}
	return array
}

// OnCollection has watch called after each collection. It must not allocate.
func (m *Machine) OnCollection(watch func(heap.Collection)) {
	m.collectionWatchers = append(m.collectionWatchers, watch)
}
