package rt

import (
	"slices"
	"time"

	"jdbg/vm/heap"
	"jdbg/vm/world"
)

// ThreadState says whether a thread can run, or what it waits for.
type ThreadState uint8

// The states of a thread.
const (
	Runnable ThreadState = iota
	EnteringMonitor
	WaitingOnMonitor
	Sleeping
	Parked
	AwaitingClass // that another thread is initialising
	AwaitingWorld // a slow operation, or the machine itself; Java calls this runnable
	Terminated
)

// Words of the Registers page that describe the running thread to machine code.
const (
	RegisterThread  = heap.FirstFreeRegister + 8*iota // the handle of Thread.currentThread()
	RegisterCarrier                                   // and that of the platform thread
	RegisterLockTop                                   // the first free entry of the lock stack
	RegisterLockLimit
	FirstFreeRegister
)

// Thread is a platform thread. Whenever it is not running, it is plain data.
type Thread struct {
	Machine *Machine
	ID      int64
	Object  heap.Handle
	// Mounted is what Thread.currentThread returns: Object, or a virtual thread that it carries.
	Mounted heap.Handle
	Daemon  bool
	// Aside marks a thread of RunAside, which borrows another's Object.
	Aside bool
	// IsCopy marks one from Machine.Copy.
	IsCopy bool
	// OnDetour is set during a Detour, whose host must see each native call and each end of the budget.
	OnDetour bool

	State ThreadState
	// AwaitedMonitor and AwaitedClass say what the thread waits for, in the states that have one.
	AwaitedMonitor heap.Ref
	AwaitedClass   *Class

	Frames []Frame
	// Exception, if not null, has been thrown from the top frame and not yet unwound.
	Exception heap.Ref
	// The value stack. A frame that would pass StackLimit overflows.
	StackStart, StackLimit heap.Addr
	// Tier belongs to the compiler.
	Tier any

	lockStart, lockTop, lockLimit heap.Addr // lockTop is in RegisterLockTop while the thread is current
	monitorTries                  int       // how often it has found the awaited monitor taken
	notified                      bool

	standsIn           bool // it only holds a place in the queues: see Shelve
	suspensions        int
	suspendedByProgram bool
	timer              *world.Timer
	outcome            world.Event
	resume             Native // replaces the top native's body when the thread next runs
	errand             Native // what a thread of RunAside runs
	permit             bool
	call               Call
	hostCalls          []func(result Value, thrown heap.Ref)

	usage       Usage
	accounted   int32 // the kind of waiting that usage last saw
	accountedAt time.Duration

	wanted        map[string]Cause // why loadClass was called, until the class arrives
	defining      []*Class
	bootstrapping []constantKey

	// Started is where the thread was started; it is nil for the first.
	Started      *Moment
	lastName     string // once it has ended
	initializing []*Class
	disowned     []*Class // see Detour.DisownInitializers
	searches     []search
	raising      *Exception // whose evidence awaits its throwable
	handling     []handling
}

const (
	// A slot stands for one of the JVMS's four-byte words, so -Xss buys about as many frames as elsewhere.
	stackScale   = SlotSize / 4
	minStackSize = 128 << 10
	maxStackSize = 1 << 30
	// stackSlack is room past StackLimit for the frames of natives, which never overflow.
	stackSlack = 16 << 10
)

// NewThread makes a runnable thread, with no frames, for a java.lang.Thread. A stackSize of 0 means the default.
func (m *Machine) NewThread(object heap.Ref, stackSize int64) (*Thread, error) {
	for _, fallback := range []int64{m.Options.StackSize, DefaultStackSize} {
		if stackSize <= 0 {
			stackSize = fallback
		}
	}
	size := heap.Addr(min(max(stackSize, minStackSize), maxStackSize)) &^ 7 * stackScale
	start := m.Heap.Stacks.Allocate(int64(2*size + stackSlack))
	if start == 0 {
		return nil, Throw("java/lang/OutOfMemoryError", "unable to create native thread: possibly out of memory or process/resource limits reached")
	}
	m.lastThreadID++
	t := &Thread{
		Machine: m, ID: m.lastThreadID, Object: m.Heap.NewHandle(object), Mounted: m.Heap.NewHandle(object),
		Frames: make([]Frame, 0, 32),
	}
	t.layOutStack(start, size)
	if m.current != nil {
		t.Started = new(m.current.moment(momentDepth))
	}
	m.Threads = append(m.Threads, t)
	m.threadsByID[t.ID] = t
	m.PeakThreads = max(m.PeakThreads, len(m.Threads))
	m.Object(object).Set("eetop", Long(t.ID))
	t.Publish(false)
	m.makeReady(t)
	return t, nil
}

// layOutStack divides twice size and stackSlack between the frames and the locks.
func (t *Thread) layOutStack(start, size heap.Addr) {
	t.StackStart, t.StackLimit, t.lockStart = start, start+size, start+size+stackSlack
	t.lockTop, t.lockLimit = t.lockStart, t.lockStart+size
	t.call = Call{Machine: t.Machine, Thread: t}
}

// ThreadOf returns the thread of a java.lang.Thread, or nil if it is not alive.
func (m *Machine) ThreadOf(object heap.Ref) *Thread {
	return m.threadsByID[m.Object(object).Get("eetop").Long()]
}

// ThreadFields returns the object that holds a java.lang.Thread's priority,
// daemon, stackSize and threadStatus: itself before JDK 21, then its holder, which may be null.
func (m *Machine) ThreadFields(thread heap.Ref) Object {
	if m.Known.Thread.FieldNamed("holder") != nil {
		return m.Object(m.Object(thread).Ref("holder"))
	}
	return m.Object(thread)
}

// Java returns the thread's java.lang.Thread.
func (t *Thread) Java() Object { return t.Machine.Object(t.Machine.Heap.Get(t.Object)) }

// Name is the thread's name.
func (t *Thread) Name() string {
	if t.Object == 0 {
		return t.lastName
	}
	return t.Machine.GoString(t.Java().Ref("name"))
}

// WaitsForEver reports whether the thread is blocked with no timeout, and not on the outside world.
func (t *Thread) WaitsForEver() bool {
	return t.State != Runnable && t.State < AwaitingWorld && t.timer == nil
}

// The bits of Thread.threadStatus.
const (
	StatusAlive        = 0x1
	StatusTerminated   = 0x2
	StatusRunnable     = 0x4
	StatusIndefinitely = 0x10
	StatusWithTimeout  = 0x20
	StatusSleeping     = 0x40
	StatusWaiting      = 0x80
	StatusInWait       = 0x100
	StatusParked       = 0x200
	StatusBlocked      = 0x400
)

func (s ThreadState) status(timed bool) int32 {
	wait := int32(StatusAlive | StatusWaiting | StatusIndefinitely)
	if timed {
		wait = StatusAlive | StatusWaiting | StatusWithTimeout
	}
	switch s {
	case EnteringMonitor:
		return StatusAlive | StatusBlocked
	case WaitingOnMonitor:
		return wait | StatusInWait
	case Sleeping:
		return wait | StatusSleeping
	case Parked:
		return wait | StatusParked
	case Terminated:
		return StatusTerminated
	}
	return StatusAlive | StatusRunnable
}

// Status is the thread's state as Thread.threadStatus spells it.
func (t *Thread) Status() int32 { return t.State.status(t.timer != nil) }

// Publish writes the thread's state where Thread.getState reads it.
func (t *Thread) Publish(timed bool) {
	if t.standsIn || t.Aside || t.IsCopy {
		return
	}
	t.account()
	if fields := t.Machine.ThreadFields(t.Java().Self); fields.Self != 0 {
		fields.SetInt("threadStatus", t.State.status(timed))
	}
}

// Run gives a new thread its first frame, a method of the helper. The thread ends when that returns.
func (t *Thread) Run(helperMethod string, args ...Value) {
	t.Call(t.Machine.Helper(helperMethod), args, func(Value, heap.Ref) { t.end() })
}

// MarkEnded makes the thread dead to Java, shortly before its last frame returns.
func (t *Thread) MarkEnded() {
	t.State = Terminated
	t.Publish(false)
	t.State = Runnable
	t.Java().Set("eetop", 0)
}

func (t *Thread) end() {
	m := t.Machine
	t.State, t.lastName = Terminated, t.Name()
	if t.suspensions > 0 {
		m.suspended--
	}
	m.Threads = slices.DeleteFunc(m.Threads, func(other *Thread) bool { return other == t })
	delete(m.threadsByID, t.ID)
	if m.Compiler != nil {
		m.Compiler.ThreadEnded(t)
	}
	m.Heap.Stacks.Free(t.StackStart)
	m.Heap.Release(t.Object)
	m.Heap.Release(t.Mounted)
	t.Object, t.Mounted = 0, 0
	if !t.Daemon {
		m.WakeAll(&m.ExitWaiters)
	}
}

// Interrupted reports the interrupt status of the thread, and clears it if asked.
func (t *Thread) Interrupted(andClear bool) bool {
	interrupted := t.Java().Get("interrupted").Bool()
	if interrupted && andClear {
		t.Java().Set("interrupted", 0)
	}
	return interrupted
}

// Interrupt ends a sleep, wait or park; Java has already set the interrupt status.
func (t *Thread) Interrupt() {
	t.Unpark()
	if t.State == Sleeping || t.State == WaitingOnMonitor {
		t.Wake()
	}
}

// Unpark wakes a parked thread, or else lets its next park return at once.
func (t *Thread) Unpark() {
	if t.State == Parked {
		t.Wake()
	} else {
		t.permit = true
	}
}

// TakePermit consumes the permit that Unpark left, if there is one.
func (t *Thread) TakePermit() bool {
	had := t.permit
	t.permit = false
	return had
}
