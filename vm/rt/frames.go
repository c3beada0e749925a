package rt

import (
	"jdbg/vm/bytecode"
	"jdbg/vm/heap"
)

// Frame is an entry of a thread's stack: one interpreted or native
// activation, or a run of compiled ones, which only the Compiler can read.
type Frame struct {
	Code *Code // of a run, its outermost activation's
	FP   heap.Addr
	// PC is the instruction that runs next, or the call that is in progress.
	PC    int32
	Flags FrameFlags
	// MachineSP is where a run's machine stack ends.
	MachineSP uintptr
}

// FrameFlags mark the frames that the interpreter's fast paths must leave alone.
type FrameFlags uint16

const (
	// Compiled marks a run of compiled activations.
	Compiled FrameFlags = 1 << iota
	// Entering is set from a call until the method has its monitor and has started.
	Entering
	// Stepping frames run one instruction at a time, each reported to Hooks.Instruction.
	Stepping
	// Reported means that Hooks.Instruction has seen the instruction at PC.
	Reported
	// Watched frames are reported to Hooks.FramePopped.
	Watched
	// ReturnRetries discards the result, and has the caller start its instruction or native afresh.
	ReturnRetries
	// ReturnsThrough makes the result that of the native frame below.
	ReturnsThrough
	// ReturnsToHost passes the result or exception to the function given to Thread.Call.
	ReturnsToHost
	// SteppingInto goes with Stepping, and gives both flags to the frame's callees.
	SteppingInto

	// Leaving means that Hooks.NativeReturning has seen the result of a native.
	Leaving

	// ReturnFlags say where a frame's result goes, whichever tier runs it.
	ReturnFlags = ReturnRetries | ReturnsThrough | ReturnsToHost
)

// Top returns the innermost frame. The pointer is stale once a frame is pushed.
func (t *Thread) Top() *Frame { return &t.Frames[len(t.Frames)-1] }

// Slot points to a slot of the value stack.
func (m *Machine) Slot(at heap.Addr) *Value { return (*Value)(m.Heap.U64(at)) }

// Enter pushes the frame of a method whose arguments lie at fp, and charges its tick.
func (t *Thread) Enter(method *Method, fp heap.Addr, returns FrameFlags) error {
	m := t.Machine
	code := method.Code
	if code == nil {
		var err error
		if code, err = m.Prepare(method); err != nil {
			return err
		}
	}
	if end := fp + heap.Addr(code.FrameSize); code.Native == nil && end > t.StackLimit && !t.mayUseReserve(end) {
		return t.overflow()
	}
	m.Budget--
	if len(t.Frames) > 0 && t.Top().Flags&SteppingInto != 0 {
		returns |= Stepping | SteppingInto
	}
	t.Push(code, fp, 0, Entering|returns)
	return nil
}

// Push adds a frame. It fills it in place: copying a freshly built one would stall on its narrow fields.
func (t *Thread) Push(code *Code, fp heap.Addr, pc int32, flags FrameFlags) {
	t.Frames = append(t.Frames, Frame{})
	frame := t.Top()
	frame.Code, frame.FP, frame.PC, frame.Flags = code, fp, pc, flags
}

// mayUseReserve reports whether a frame may end past the stack's limit, to finish a method
// of the library that would leave a lock broken if it overflowed halfway.
func (t *Thread) mayUseReserve(end heap.Addr) bool {
	const reserve = stackSlack / 4
	for a := range t.Activations {
		if end > t.StackLimit+reserve || a.FP+reserve < t.StackLimit {
			break
		}
		if a.Code.Method.HasJDKAnnotation("Ljdk/internal/vm/annotation/ReservedStackAccess;") {
			return true
		}
	}
	return false
}

func (t *Thread) overflow() error {
	return Rethrow(t.newErrorInPlace("java/lang/StackOverflowError", ""))
}

// Start takes the monitor of a synchronized method whose frame is Entering.
// If the thread has to wait for it, the frame stays Entering.
func (t *Thread) Start() {
	frame := t.Top()
	if frame.Code.Synchronized {
		if err := t.Lock(t.methodMonitor(), frame.FP|LockOfMethod); err != nil {
			t.Fail(err)
			return
		}
	}
	if frame.Flags &^= Entering; frame.Code.Countdown > 0 {
		frame.Code.Countdown--
	}
}

// methodMonitor is the object that the Entering, synchronized frame on top must lock.
func (t *Thread) methodMonitor() heap.Ref {
	frame := t.Top()
	if method := frame.Code.Method; method.IsStatic() {
		return method.Class.Mirror
	}
	return *t.Machine.Heap.RefAt(frame.FP)
}

// CanLockUnaided reports whether machine code could take the monitor of the Entering, synchronized frame on top.
func (t *Thread) CanLockUnaided() bool {
	free := *t.Machine.Heap.Mark(t.methodMonitor())&heap.MarkLocked == 0
	return free && t.AwaitedMonitor == 0 && *t.lockPointer() < t.lockLimit
}

// Call pushes a call, one Value to a slot, above whatever the thread is doing.
// When it ends, done gets its result or exception, and the frames below are as they were.
func (t *Thread) Call(method *Method, args []Value, done func(result Value, thrown heap.Ref)) {
	if err := t.push(method, args, ReturnsToHost); err != nil {
		thrown, ok := err.(thrownObject) //nolint:errorlint // never wrapped
		if !ok {
			thrown = thrownObject(t.newErrorInPlace(LinkageError, err.Error()))
		}
		done(0, heap.Ref(thrown))
		return
	}
	t.hostCalls = append(t.hostCalls, done)
}

func (t *Thread) push(method *Method, args []Value, returns FrameFlags) error {
	fp := t.StackStart
	if len(t.Frames) > 0 {
		top := t.interpretedTop()
		fp = top.FP + heap.Addr(top.Code.FrameSize)
	}
	if fp > t.StackLimit+stackSlack/2 {
		return t.overflow()
	}
	for i, arg := range args {
		*t.Machine.Slot(fp + heap.Addr(i)*SlotSize) = arg
	}
	return t.Enter(method, fp, returns)
}

// interpretedTop returns the innermost frame, taking it out of compiled code if need be.
func (t *Thread) interpretedTop() *Frame {
	if t.Top().Flags&Compiled != 0 {
		t.Machine.Compiler.DeoptimizeTop(t)
	}
	return t.Top()
}

// Return ends the top frame, whose first slot holds its result.
func (t *Thread) Return() {
	m := t.Machine
	for {
		frame := t.pop(0)
		switch result := *m.Slot(frame.FP); {
		case frame.Flags&ReturnsThrough != 0:
			native := t.Top()
			if IsReference(native.Code.Result) {
				result = Ref(m.Box(frame.Code.Result, result))
			}
			if native.Code.IsHooked() && t.lingers(result) {
				return
			}
			*m.Slot(t.Top().FP) = result
			continue
		case frame.Flags&ReturnsToHost != 0:
			t.finishHostCall(result, 0)
		case frame.Flags&ReturnRetries != 0:
		case t.Top().Flags&Compiled == 0:
			t.Top().PC++
		}
		return
	}
}

// pop removes the top frame, which returns, or else throws thrown. The result is good until the next push.
func (t *Thread) pop(thrown heap.Ref) *Frame {
	frame := t.Top()
	if frame.Flags&Watched != 0 && t.Machine.Hooks.FramePopped != nil {
		t.Machine.Hooks.FramePopped(t, thrown)
		frame = t.Top()
	}
	if frame.Flags&(Compiled|Entering) == 0 && (thrown != 0 || frame.Code.Synchronized) {
		t.UnlockFrame(frame.FP)
	}
	t.Frames = t.Frames[:len(t.Frames)-1]
	return frame
}

func (t *Thread) finishHostCall(result Value, thrown heap.Ref) {
	last := len(t.hostCalls) - 1
	done := t.hostCalls[last]
	t.hostCalls = t.hostCalls[:last]
	done(result, thrown)
}

// Activation is one running method, whichever tier runs it.
type Activation struct {
	Location
	FP heap.Addr
	// Frame indexes Thread.Frames. The slots of an activation in a Compiled frame cannot be read: see Deoptimize.
	Frame int
}

// outermost is the frame's activation, or a run's outermost but for its PC.
func (f *Frame) outermost() Activation { return Activation{Location: Location{f.Code, f.PC}, FP: f.FP} }

// Activations yields the thread's activations, innermost first.
func (t *Thread) Activations(yield func(Activation) bool) {
	for i := len(t.Frames) - 1; i >= 0; i-- {
		frame := &t.Frames[i]
		a, cursor := Activation{Location{frame.Code, frame.PC}, frame.FP, i}, Cursor{}
		for more := true; more; {
			if more = frame.Flags&Compiled != 0; more {
				a, cursor, more = t.Machine.Compiler.Outward(t, i, cursor)
			}
			if !yield(a) {
				return
			}
		}
	}
}

// Deoptimize turns every compiled activation of the thread into an interpreted
// frame, whose slots can be read and written. Loops go back to compiled code by themselves.
func (t *Thread) Deoptimize() {
	if t.Machine.Compiler != nil {
		t.Machine.Compiler.Deoptimize(t)
	}
}

// EachSlot calls visit for each local and operand that holds a value at l, in
// a frame at fp. Slots from limit on belong to a callee.
func (l Location) EachSlot(fp, limit heap.Addr, visit func(at heap.Addr, kind bytecode.Kind)) {
	if l.Code.Body == nil {
		for _, arg := range l.Code.args {
			if arg.isRef {
				visit(fp+arg.offset, bytecode.Ref)
			}
		}
		return
	}
	var buffer [64]bytecode.Kind
	for i, kind := range l.Code.Body.KindsAt(int(l.PC), buffer[:0]) {
		if at := fp + l.Code.SlotOffset(i); kind != bytecode.Dead && at < limit {
			visit(at, kind)
		}
	}
}

// SlotOffset is where a frame holds slot i, counting the locals and then the operands.
func (c *Code) SlotOffset(i int) heap.Addr {
	if i >= c.Body.Code.MaxLocals {
		i += spareSlots
	}
	return heap.Addr(i) * SlotSize
}

// slotMap has the offsets of the slots that hold a value at a location.
type slotMap struct{ references, primitives []heap.Addr }

func (l Location) slotMap() *slotMap {
	if known := l.Code.slotMaps; int(l.PC) < len(known) && known[l.PC] != nil {
		return known[l.PC]
	}
	return l.newSlotMap()
}

func (l Location) newSlotMap() *slotMap {
	slots := &slotMap{}
	for _, arg := range l.Code.args {
		if !arg.isRef {
			slots.primitives = append(slots.primitives, arg.offset)
		}
	}
	l.EachSlot(0, ^heap.Addr(0), func(at heap.Addr, kind bytecode.Kind) {
		if kind == bytecode.Ref {
			slots.references = append(slots.references, at)
		} else {
			slots.primitives = append(slots.primitives, at)
		}
	})
	if missing := int(l.PC) + 1 - len(l.Code.slotMaps); missing > 0 {
		l.Code.slotMaps = append(l.Code.slotMaps, make([]*slotMap, missing)...)
	}
	l.Code.slotMaps[l.PC] = slots
	return slots
}

// VisitRefs visits the references in a frame that has the interpreter's layout.
func (m *Machine) VisitRefs(l Location, fp, limit heap.Addr, visit func(*heap.Ref)) {
	for _, offset := range l.slotMap().references {
		if fp+offset < limit {
			visit(m.Heap.RefAt(fp + offset))
		}
	}
}

func (t *Thread) visitRoots(visit func(*heap.Ref)) {
	m := t.Machine
	visit(&t.Exception)
	visit(&t.AwaitedMonitor)
	for entry := t.lockStart; entry < *t.lockPointer(); entry += LockEntrySize {
		visit(m.Heap.RefAt(entry))
	}
	limit := ^heap.Addr(0)
	for i := len(t.Frames) - 1; i >= 0; i-- {
		frame := &t.Frames[i]
		if frame.Flags&Compiled != 0 {
			m.Compiler.VisitRoots(t, i, visit)
		} else {
			m.VisitRefs(Location{frame.Code, frame.PC}, frame.FP, limit, visit)
		}
		limit = frame.FP
	}
}
