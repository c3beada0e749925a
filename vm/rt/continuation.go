package rt

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"jdbg/vm/heap"
)

// A running continuation is the frames above an entry: a frame of the native
// Continuation.enterSpecial. Freezing moves those frames and their lock entries
// to the heap and lets the entry return. Thawing rebuilds them above a new
// entry, on any thread. Frames hold no addresses, so nothing needs relocating.
// Usually the frames are only chilled, and are back before they need freezing: see chill.go.
//
// A frozen stack is an ordinary Object[], so the collector needs no special case:
//
//	a long[], the awaited monitor, the locked objects, each frame's references, then their loaders
//
// The long[] holds:
//
//	the number of frames and of locks
//	for each lock, its owner's offset and flags
//	for each frame, outermost first: its location, then its offset and flags
//	each frame's primitives
//
// Offsets are from the outermost frame. Only slots that hold a value are kept.

const continuationClass = "jdk/internal/vm/Continuation"

// Pin is why a continuation cannot be frozen, numbered as the class library expects.
type Pin int32

// The reasons.
const (
	NotPinned       Pin = 0
	PinnedByRequest Pin = 2
	PinnedByNative  Pin = 3
	PinnedByMonitor Pin = 4
)

// isSwitch reports whether a method enters or leaves a continuation. No stack trace shows those.
func (m *Method) isSwitch() bool {
	return m.Class.Name == continuationClass && (m.Name == "enterSpecial" || m.Name == "doYield")
}

// Entered returns the continuation that an activation is the entry of, or null.
func (t *Thread) Entered(a Activation) heap.Ref {
	if a.Code.isEntry {
		return *t.Machine.Heap.RefAt(a.FP)
	}
	return 0
}

// Virtual returns the virtual thread that the thread carries, or null.
func (t *Thread) Virtual() heap.Ref {
	if mounted := t.Machine.Heap.Get(t.Mounted); mounted != t.Java().Self {
		return mounted
	}
	return 0
}

// ContinuationOf returns the continuation that runs a virtual thread. Thread has a field of the same name, for carriers.
func (m *Machine) ContinuationOf(virtual heap.Ref) heap.Ref {
	for _, f := range m.ClassOf(virtual).Fields {
		if f.Name == "cont" {
			return *m.Heap.RefAt(virtual.Addr() + f.Offset)
		}
	}
	return 0
}

// MountedActivations yields the activations of Thread.currentThread(): a virtual thread's end at its entry.
func (t *Thread) MountedActivations(yield func(Activation) bool) {
	var last heap.Ref
	if virtual := t.Virtual(); virtual != 0 {
		last = t.Machine.ContinuationOf(virtual)
	}
	for a := range t.Activations {
		if last != 0 && t.Entered(a) == last || !yield(a) {
			return
		}
	}
}

// OwnActivations yields the activations that are not those of a virtual thread that the thread carries.
func (t *Thread) OwnActivations(yield func(Activation) bool) {
	limit := ^heap.Addr(0)
	if virtual := t.Virtual(); virtual != 0 {
		for a := range t.Activations {
			if t.Entered(a) == t.Machine.ContinuationOf(virtual) {
				limit = a.FP
			}
		}
	}
	for a := range t.Activations {
		if a.FP < limit && !yield(a) {
			return
		}
	}
}

// PinOf says whether the continuations from the innermost out to the first that is wanted could be frozen now. It
// returns that one too, or null if none is wanted.
func (t *Thread) PinOf(wanted func(continuation heap.Ref) bool) (heap.Ref, Pin) {
	m, pin := t.Machine, NotPinned
	for i := len(t.Frames) - 1; i >= 0; i-- { // what pins was called by the machine, so it is never inside a run
		a := &t.Frames[i]
		if a.Flags&ReturnFlags == 0 && a.Code.Native == nil {
			continue
		}
		entered := t.Entered(a.outermost())
		switch {
		case entered != 0 && m.Object(entered).Int(InjectedPins) > 0:
			pin = PinnedByRequest
		case entered != 0 || pin != NotPinned:
		case a.Code.Native != nil && i < len(t.Frames)-1, a.Flags&ReturnsToHost != 0, m.IsHelper(a.Code.Method.Class):
			pin = PinnedByNative // the thread itself is part of what they are doing
		}
		if entered == 0 || !wanted(entered) {
			continue
		}
		if pin == NotPinned && t.firstLockAbove(a.FP) < len(t.Locks()) && !m.Release.UnmountsInMonitors {
			pin = PinnedByMonitor
		}
		return entered, pin
	}
	return 0, pin
}

func innermost(heap.Ref) bool { return true }

func (t *Thread) firstLockAbove(fp heap.Addr) int { return t.firstLockOf(fp + SlotSize) }

// YieldContinuation is Continuation.doYield.
func (c *Call) YieldContinuation() error {
	t := c.Thread
	if _, pin := t.PinOf(innermost); pin != NotPinned {
		return c.ReturnInt(int32(pin))
	}
	if err := t.Reserve(c.fp - t.StackStart); err != nil { // a generous bound
		return err
	}
	return errFreeze
}

// visitSlots visits what interpreted frames hold, in the order of a frozen stack.
func (m *Machine) visitSlots(frames []Frame, reference func(*heap.Ref), primitive func(*Value)) {
	for i, frame := range frames {
		at, limit := Location{frame.Code, frame.PC}, ^heap.Addr(0)
		if i+1 < len(frames) {
			limit = frames[i+1].FP
		}
		m.VisitRefs(at, frame.FP, limit, reference)
		for _, offset := range at.slotMap().primitives {
			if frame.FP+offset < limit {
				primitive(m.Slot(frame.FP + offset))
			}
		}
	}
}

func pair(high, low int) int64          { return int64(high)<<32 | int64(uint32(low)) }
func unpair(word int64) (high, low int) { return int(word >> 32), int(uint32(word)) }

// leaveContinuation takes the innermost continuation, which is not pinned, off the stack, and lets its entry return.
func (t *Thread) leaveContinuation() {
	m, first := t.Machine, len(t.Frames)
	for !t.Frames[first-1].Code.isEntry {
		first--
	}
	entry, top := t.Frames[first-1].outermost(), t.Top()
	continuation, locks := t.Entered(entry), t.Locks()[t.firstLockAbove(entry.FP):]
	size := top.FP + heap.Addr(top.Code.FrameSize) - t.Frames[first].FP
	t.noteUnmounting(locks)
	const elementsPerByte = 4 // to freeze one and thaw it takes about as long as to copy so many
	if m.Worked(elementsPerByte * int(size)); m.canChill(size, len(locks)) {
		t.chill(continuation, first, size, locks)
	} else {
		t.freeze(continuation, first, locks)
	}
	m.setHasFrames(continuation, true)
	*t.lockPointer() -= heap.Addr(len(locks)) * LockEntrySize
	t.AwaitedMonitor, t.resume = 0, nil
	t.Return()
}

// freeze moves the frames from first on, with a copy of their locks, to the heap. Those below stay compiled.
func (t *Thread) freeze(continuation heap.Ref, first int, locks []HeldLock) {
	m := t.Machine
	frames := m.frameBuffer[:0]
	for len(t.Frames) > first {
		top := t.interpretedTop()
		frames, t.Frames = append(frames, *top), t.Frames[:len(t.Frames)-1]
	}
	slices.Reverse(frames)
	base := frames[0].FP
	words, refs := append(m.traceBuffer[:0], pair(len(frames), len(locks))), append(m.refBuffer[:0], 0, t.AwaitedMonitor)
	for _, lock := range locks {
		words, refs = append(words, int64(lock.owner-uint32(base))), append(refs, lock.Object)
	}
	for _, frame := range frames {
		words = append(words, Location{frame.Code, frame.PC}.Packed(), pair(int(frame.FP-base), int(frame.Flags)))
	}
	m.visitSlots(frames, func(r *heap.Ref) { refs = append(refs, *r) }, func(v *Value) { words = append(words, v.Long()) })
	for _, frame := range frames {
		refs = m.appendKeeper(refs, frame.Code)
	}
	refs[0] = m.NewPrimitives('J', words)
	m.traceBuffer, m.refBuffer, m.frameBuffer = words, refs, frames
	m.Object(continuation).SetRef(injectedStack, m.NewArrayOf(m.Known.Object, refs))
}

// setHasFrames keeps up the StackChunk by which the library tells that a continuation has started and has frames.
func (m *Machine) setHasFrames(continuation heap.Ref, has bool) {
	fields := m.Object(continuation)
	tail := fields.Ref("tail")
	if tail == 0 {
		tail = m.New(m.BootClass("jdk/internal/vm/StackChunk")).Self
		fields.SetRef("tail", tail)
	}
	m.Object(tail).Set("bottom", Bool(has))
}

// IsFrozen reports whether a continuation has frames that are on no thread's stack.
func (m *Machine) IsFrozen(continuation heap.Ref) bool {
	return m.Object(continuation).Ref(injectedStack) != 0 || m.Object(continuation).Int(injectedChilled) != 0
}

// frozenStack views a frozen stack until the next collection.
type frozenStack struct {
	awaited                   heap.Ref
	locked, references        []heap.Ref
	locks, frames, primitives []int64
}

func (m *Machine) frozenStack(continuation heap.Ref) frozenStack {
	if m.Object(continuation).Int(injectedChilled) != 0 {
		m.FreezeChilled()
	}
	refs := m.Refs(m.Object(continuation).Ref(injectedStack))
	if refs == nil {
		return frozenStack{}
	}
	words := m.Heap.Elements[int64](refs[0])
	frames, locks := unpair(words[0])
	words = words[1:]
	return frozenStack{
		awaited: refs[1], locked: refs[2 : 2+locks], references: refs[2+locks:],
		locks: words[:locks], frames: words[locks : locks+2*frames], primitives: words[locks+2*frames:],
	}
}

// frame decodes a frozen frame as if the outermost were at base.
func (s frozenStack) frame(m *Machine, i int, base heap.Addr) Frame {
	at := m.Unpack(s.frames[2*i])
	offset, flags := unpair(s.frames[2*i+1])
	return Frame{Code: at.Code, PC: at.PC, FP: base + heap.Addr(offset), Flags: FrameFlags(flags)}
}

// Thaw finishes Continuation.enterSpecial for a continuation that was frozen.
func (c *Call) Thaw() error {
	t, m := c.Thread, c.Machine
	continuation, base := m.Object(c.Ref(0)), c.fp+heap.Addr(c.Code.FrameSize)
	if number := continuation.Int(injectedChilled); number == 0 || !t.warm(number, base) {
		s := m.frozenStack(continuation.Self)
		if err := t.rebuild(s, base); err != nil {
			return err
		}
		continuation.SetRef(injectedStack, 0)
		t.AwaitedMonitor = s.awaited
	}
	t.noteRemounted()
	m.setHasFrames(continuation.Self, false)
	m.NewTurn()
	t.Reach(Remounted)

	if t.AwaitedMonitor == 0 {
		return c.Continue(func(c *Call) error { return c.ReturnInt(int32(NotPinned)) })
	}
	m.leaveQueues(t.Virtual(), t.AwaitedMonitor)
	if top := t.Top(); top.Code.Native != nil && top.Flags&Entering == 0 {
		return c.Continue(reenterAfterUnmountedWait)
	}
	return errBlocked // and so tries again to enter the monitor
}

// rebuild pushes the frames and locks of a frozen stack, the outermost frame at base.
func (t *Thread) rebuild(s frozenStack, base heap.Addr) error {
	m, first := t.Machine, len(t.Frames)
	for i := range len(s.frames) / 2 {
		frame := s.frame(m, i, base)
		if frame.FP+heap.Addr(frame.Code.FrameSize) > t.StackLimit+stackSlack/2 {
			t.Frames = t.Frames[:first]
			return t.overflow()
		}
		t.Frames = append(t.Frames, frame)
	}
	m.visitSlots(t.Frames[first:],
		func(r *heap.Ref) { *r, s.references = s.references[0], s.references[1:] },
		func(v *Value) { *v, s.primitives = Long(s.primitives[0]), s.primitives[1:] })
	for i, owner := range s.locks {
		t.pushLock(HeldLock{s.locked[i], uint32(base) + uint32(owner)})
	}
	return nil
}

// Copy returns the stack of a virtual thread that has no carrier, as a thread that only
// the sandbox may run, in that much room. Until its Discard, nothing may be collected and no checkpoint taken.
func (m *Machine) Copy(virtual heap.Ref, room heap.Addr) *Thread {
	s := m.frozenStack(m.ContinuationOf(virtual))
	size := room + heap.Addr(len(s.locks))*LockEntrySize
	if count := len(s.frames) / 2; count > 0 {
		top := s.frame(m, count-1, 0)
		size += top.FP + heap.Addr(top.Code.FrameSize)
	}
	start, self := m.Heap.Stacks.Allocate(int64(2*size+stackSlack)), m.Heap.NewHandle(virtual)
	t := &Thread{Machine: m, Object: self, Mounted: self, IsCopy: true, AwaitedMonitor: s.awaited}
	t.layOutStack(start, size)
	_ = t.rebuild(s, start) // there is room
	return t
}

// Discard frees a Copy.
func (t *Thread) Discard() {
	t.Machine.Heap.Stacks.Free(t.StackStart)
	t.lastName, t.State = t.MountedName(), Terminated
	t.Machine.Heap.Release(t.Object)
	t.Object, t.Mounted, t.Frames = 0, 0, nil
}

// MountedName is the name of the thread, or of the virtual thread that it carries. One with no name goes by its ID.
func (t *Thread) MountedName() string {
	if t.Object == 0 || t.Virtual() == 0 && t.Name() != "" {
		return t.Name()
	}
	m := t.Machine
	return cmp.Or(m.GoString(m.Object(m.Heap.Get(t.Mounted)).Ref("name")), "#"+strconv.FormatInt(t.JavaID(), 10))
}

// FrozenActivations yields those of a continuation that is not running, innermost first. Their slots cannot be read.
func (m *Machine) FrozenActivations(continuation heap.Ref) iter.Seq[Activation] {
	return func(yield func(Activation) bool) {
		s := m.frozenStack(continuation)
		for i := len(s.frames)/2 - 1; i >= 0; i-- {
			if frame := s.frame(m, i, 0); !yield(Activation{Location{frame.Code, frame.PC}, frame.FP, i}) {
				return
			}
		}
	}
}

// Held is a monitor, and the FP of the activation that took it.
type Held struct {
	Object heap.Ref
	FP     heap.Addr
}

// FrozenMonitors returns the monitors that a continuation that is not running holds, oldest first, and the one that it waits for.
func (m *Machine) FrozenMonitors(continuation heap.Ref) (held []Held, awaited heap.Ref) {
	s := m.frozenStack(continuation)
	for i, owner := range s.locks {
		held = append(held, Held{s.locked[i], heap.Addr(owner &^ 7)})
	}
	return withoutAwaited(held, s.awaited), s.awaited
}

// Monitors returns the monitors that the thread holds, oldest first.
func (t *Thread) Monitors() (held []Held) {
	for _, lock := range t.Locks() {
		held = append(held, Held{lock.Object, t.FrameOf(lock)})
	}
	return withoutAwaited(held, t.AwaitedMonitor)
}

func withoutAwaited(held []Held, awaited heap.Ref) []Held {
	return slices.DeleteFunc(held, func(h Held) bool { return h.Object == awaited })
}
