package rt

import (
	"slices"
	"strings"

	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/heap"
)

// What a debugger can do to a thread that is not running. Frames are named by
// their index, and must be interpreted: see Thread.Deoptimize.

// JavaID is the ID that Thread.currentThread() has in Java, so it tells virtual threads apart.
func (t *Thread) JavaID() int64 {
	m := t.Machine
	return int64(*m.Heap.U64(m.Heap.Get(t.Mounted).Addr() + m.Known.Thread.Offset("tid")))
}

// Receiver returns this in the interpreted frame at fp, or null if there is none or its slot has been reused.
func (l Location) Receiver(m *Machine, fp heap.Addr) heap.Ref {
	var buffer [64]bytecode.Kind
	if l.Code.Method.IsStatic() || l.Code.Body != nil && l.Code.Body.KindsAt(int(l.PC), buffer[:0])[0] != bytecode.Ref {
		return 0
	}
	return *m.Heap.RefAt(fp)
}

// canDiscard reports whether the frames above one can simply be dropped. The
// helper's raise and its kin can, since they only throw; its other methods have work to finish.
func (t *Thread) canDiscard(above int) bool {
	m := t.Machine
	for _, frame := range t.Frames[above+1:] {
		method := frame.Code.Method
		if frame.Code.Body == nil || frame.Flags&ReturnsToHost != 0 || m.IsHelper(method.Class) && (!strings.HasPrefix(method.Name, "raise") || t.Exception == 0) {
			return false
		}
	}
	return t.Frames[above].Code.Body != nil
}

func (t *Thread) discard(above int) {
	t.endWait()
	if t.Exception = 0; above+1 < len(t.Frames) {
		t.UnlockFrame(t.Frames[above+1].FP)
		t.Frames = t.Frames[:above+1]
	}
}

// CanRepeatCall reports whether RepeatCall can go back to a frame.
func (t *Thread) CanRepeatCall(caller int) bool {
	if !t.canDiscard(caller) || t.Frames[caller+1].Flags&ReturnFlags != 0 {
		return false
	}
	// These take an argument that the callee does not keep.
	op := t.Frames[caller].Code.Instrs[t.Frames[caller].PC].Quick
	return op != OpLinkDirect && op != OpLinkVirtual
}

// RepeatCall drops the frames above one, leaving it about to make its call
// again. The arguments are what the callee has made of them.
func (t *Thread) RepeatCall(caller int) {
	callee := t.Frames[caller+1]
	kinds := callee.Code.Body.KindsAt(int(callee.PC), nil)
	slot := 0
	check := func(descriptor string) {
		if kinds[slot] != bytecode.KindOf(descriptor) { // reused for something else
			*t.Machine.Slot(callee.FP + callee.Code.SlotOffset(slot)) = 0
		}
		slot += classfile.Slots(descriptor)
	}
	if method := callee.Code.Method; !method.IsStatic() {
		check(method.Class.Descriptor())
	}
	for param := range classfile.Params(callee.Code.Method.Descriptor) {
		check(param)
	}
	t.discard(caller)
	t.Top().Flags |= Reported
}

// CanReturnEarly reports whether ReturnEarly can end a frame.
func (t *Thread) CanReturnEarly(frame int) bool { return t.canDiscard(frame) }

// ReturnEarly makes a frame return a result, and releases its monitors.
func (t *Thread) ReturnEarly(frame int, result Value) {
	t.discard(frame)
	t.UnlockFrame(t.Top().FP)
	*t.Machine.Slot(t.Top().FP) = result
	t.Return()
}

// Inject makes the thread throw an exception from where it is, ending any wait but that for a monitor it must get back.
func (t *Thread) Inject(exception heap.Ref) {
	m := t.Machine
	if t.resume != nil && t.AwaitedMonitor != 0 {
		held, reenter := m.Heap.NewHandle(exception), t.resume
		var throwOnceOwner Native
		throwOnceOwner = func(c *Call) error {
			if err := reenter(c); err == errBlocked { //nolint:errorlint // never wrapped
				reenter, t.resume = t.resume, throwOnceOwner
				return err
			}
			defer m.Heap.Release(held)
			return Rethrow(m.Heap.Get(held))
		}
		if t.resume = throwOnceOwner; t.State == WaitingOnMonitor {
			t.Wake()
		}
		return
	}
	t.endWait()
	t.resume, t.Exception = nil, exception
}

// InjectMemoryFault is Inject for a thread that has touched a mapped file past its end.
func (t *Thread) InjectMemoryFault() {
	t.Inject(t.newErrorInPlace(InternalError, "a fault occurred in an unsafe memory access operation"))
}

// endWait takes the thread out of whatever it waits in.
func (t *Thread) endWait() {
	if t.State == Runnable && t.AwaitedMonitor == 0 {
		return
	}
	m, awaited := t.Machine, t.AwaitedMonitor
	t.replaceInQueues(nil)
	if t.AwaitedMonitor, t.monitorTries = 0, 0; awaited != 0 && *m.Heap.Mark(awaited)&heap.MarkLocked == 0 {
		m.release(awaited) // passes on the turn that it may have been given
	} else if queues := m.monitors[awaited]; queues != nil {
		m.dropIfIdle(awaited, queues)
	}
	if t.State != Runnable {
		t.Wake()
	}
}

// replaceInQueues puts another thread, or none, wherever t waits to be woken.
func (t *Thread) replaceInQueues(other *Thread) {
	m := t.Machine
	queues := []*[]*Thread{&m.ReferenceWaiters, &m.ExitWaiters}
	if monitor := m.monitors[t.AwaitedMonitor]; monitor != nil {
		queues = append(queues, &monitor.entrants, &monitor.waiters)
	}
	if t.AwaitedClass != nil {
		queues = append(queues, &t.AwaitedClass.initWaiters)
	}
	for _, queue := range queues {
		if i := slices.Index(*queue, t); i >= 0 && other != nil {
			(*queue)[i] = other
		} else if i >= 0 {
			*queue = slices.Delete(*queue, i, i+1)
		}
	}
	for token, waiter := range m.awaiting {
		if waiter == t && other != nil {
			m.awaiting[token] = other
		} else if waiter == t {
			delete(m.awaiting, token)
		}
	}
}

// Shelve puts aside the thread's pending exception and its wait, so that it can
// run a Call. A stand-in takes its place in the queues, and is woken in its
// stead. After the call, restore gives the thread what became of the stand-in.
func (t *Thread) Shelve() (restore func()) {
	m := t.Machine
	exception, monitor := m.Heap.NewHandle(t.Exception), m.Heap.NewHandle(t.AwaitedMonitor)
	standIn := &Thread{Machine: m, ID: t.ID, Object: t.Object, Mounted: t.Mounted, standsIn: true}
	standIn.takeWait(t)
	if standIn.State != Runnable && m.current != t {
		m.makeReady(t)
	}
	// A monitor that the thread waits on is still on its lock stack, where the call would take it for held.
	var released []int
	for i, lock := range t.Locks() {
		if lock.Object == t.AwaitedMonitor {
			released, t.Locks()[i].Object = append(released, i), 0
		}
	}
	t.Exception, t.AwaitedMonitor, t.AwaitedClass, t.State, t.timer, t.resume, t.monitorTries = 0, 0, nil, Runnable, nil, nil, 0
	t.Publish(false)
	return func() {
		standIn.AwaitedMonitor = m.Heap.Get(monitor)
		t.takeWait(standIn)
		t.Exception, t.AwaitedMonitor = m.Heap.Get(exception), standIn.AwaitedMonitor
		for _, i := range released {
			t.Locks()[i].Object = t.AwaitedMonitor
		}
		m.Heap.Release(exception)
		m.Heap.Release(monitor)
		t.Publish(t.timer != nil)
		interruptible := t.State == Sleeping || t.State == WaitingOnMonitor || t.State == Parked
		if interruptible && t.Interrupted(false) || t.State == Parked && t.TakePermit() {
			t.Wake()
		}
	}
}

func (t *Thread) takeWait(from *Thread) {
	from.replaceInQueues(t)
	t.State, t.AwaitedClass, t.timer, t.outcome, t.resume = from.State, from.AwaitedClass, from.timer, from.outcome, from.resume
	t.notified, t.monitorTries = from.notified, from.monitorTries
}

// RunAside runs a native on a new thread that Java cannot tell from host, and
// so can load classes while every other thread is suspended. Then it calls done
// with what the native threw, if anything.
func (m *Machine) RunAside(host *Thread, native Native, done func(thrown heap.Ref)) (*Thread, error) {
	java := host.Java()
	identity := java.Get("eetop")
	t, err := m.NewThread(java.Self, 0)
	if err != nil {
		return nil, err
	}
	t.Daemon, t.Aside, t.errand = true, true, native
	java.Set("eetop", identity)
	host.Publish(host.timer != nil)
	t.Call(m.hiddenNative("aside", func(c *Call) error { return c.Thread.errand(c) }), nil, func(_ Value, thrown heap.Ref) {
		t.errand = nil
		t.end()
		done(thrown)
	})
	return t, nil
}
