package rt

import (
	"time"

	"jdbg/vm/heap"
)

// Hooks are how a debugger watches the machine. Each may be nil. They run on
// the machine's goroutine, run no Java and cause no collection. To stop the
// program, a hook suspends threads: the machine goes no further with them.
type Hooks struct {
	// Instruction is called before the top frame runs an instruction that is hooked, or any if the frame is Stepping.
	Instruction func(t *Thread)
	// Resolved is called when a hooked instruction, which Instruction has seen, has been resolved and is about to run.
	Resolved func(t *Thread)
	// Native is called before a hooked native runs, and NativeReturning when it has its result, with its frame still on top.
	Native          func(t *Thread)
	NativeReturning func(t *Thread, result Value)
	// FieldExposed is called when a field becomes Exposed.
	FieldExposed func(f *Field)
	// CodePrepared is called before new code can run, so that it can be hooked.
	CodePrepared func(code *Code)
	// ClassPrepared is called when a class has been linked.
	ClassPrepared func(t *Thread, c *Class)
	// ClassesUnloaded is called soon after a collection has unloaded some classes, and their code has been dropped.
	ClassesUnloaded func(classes []*Class)
	// CodeDropped is called for code that can never run again: it is obsolete, or its class is unloaded.
	CodeDropped func(code *Code)
	// ClassRedefined is called when a class has taken a new class file.
	ClassRedefined func(c *Class)
	// Monitor is called as a thread starts or stops waiting for or on a monitor.
	Monitor func(t *Thread, what MonitorEvent)
	// Thrown is called when t.Exception has been thrown, with all frames still there.
	Thrown func(t *Thread)
	// IgnoresThrow reports that Thrown would do nothing if the top frame threw a throwable now, so that compiled code need not leave.
	// That takes the answer to hold for the same class and stack, until the thread next leaves it.
	IgnoresThrow func(t *Thread, throwable heap.Ref) bool
	// FramePopped is called as a Watched frame, still on top, returns or throws.
	FramePopped func(t *Thread, thrown heap.Ref)
	// Blocked is called as the machine turns away from a thread that has blocked or ended.
	Blocked func(t *Thread)
	// Unmounted is called soon after a virtual thread has left its carrier to wait for a lock or a signal, with no timeout.
	Unmounted func(virtual heap.Ref)
	// Milestone is called as a thread or the machine reaches one.
	Milestone func(t *Thread, reached Milestone)
}

// MonitorEvent is what Hooks.Monitor is told.
type MonitorEvent struct {
	Stage    MonitorStage
	Object   heap.Ref
	Timeout  time.Duration // with MonitorWaiting
	TimedOut bool          // with MonitorWaited
}

// MonitorStage is how far a thread has come with a monitor.
type MonitorStage uint8

// The stages.
const (
	MonitorContended MonitorStage = iota
	MonitorEntered
	MonitorWaiting
	MonitorWaited
)

func (t *Thread) reportMonitor(what MonitorEvent) {
	if hook := t.Machine.Hooks.Monitor; hook != nil {
		hook(t, what)
	}
}

// Milestone is a point in the life of a thread or of the machine.
type Milestone int32

// The milestones. The helper class knows their values.
const (
	Booted Milestone = iota // the class library is ready, and the main class is not loaded yet
	ThreadStarted
	ThreadEnding
	Exiting
	Remounted // a virtual thread's frames are back on a carrier. It starts and ends like any thread
)

// Reach reports a milestone.
func (t *Thread) Reach(milestone Milestone) {
	if milestone == Booted {
		t.Machine.Booted = true
	}
	if hook := t.Machine.Hooks.Milestone; hook != nil {
		hook(t, milestone)
	}
}

// Hook makes the instruction at l call Hooks.Instruction, or a native call Hooks.Native. Hooks are counted.
func (m *Machine) Hook(l Location) {
	if l.Code.hooks == nil {
		l.Code.hooks = map[int32]int{}
	}
	if l.Code.hooks[l.PC]++; l.Code.hooks[l.PC] == 1 {
		if l.Code.Native == nil {
			l.Code.Instrs[l.PC].Op = OpHook
		} else { // it may have machine code of its own
			*m.Heap.U64(l.Code.Method.Record + RecordEntry), l.Code.Countdown = uint64(m.runners.MethodEntry), 0
		}
		m.discardCompiled(l.Code)
	} else if len(l.Code.conditions[l.PC]) > 0 { // compiled code may have been passing it by
		m.discardCompiled(l.Code)
	}
}

// Unhook undoes one Hook.
func (m *Machine) Unhook(l Location) {
	if l.Code.hooks[l.PC]--; l.Code.hooks[l.PC] == 0 {
		if delete(l.Code.hooks, l.PC); len(l.Code.hooks) == 0 {
			l.Code.hooks, l.Code.conditions = nil, nil
		}
		l.restore()
		m.discardCompiled(l.Code)
	}
}

func (l Location) restore() {
	if l.Code.Native == nil {
		l.Code.Instrs[l.PC].Op = l.Code.Instrs[l.PC].Quick
	}
}

// IsHooked reports whether any of the code is.
func (c *Code) IsHooked() bool { return c.hooks != nil }

// Expose notes that Java has learnt a field's offset.
func (m *Machine) Expose(f *Field) {
	if !f.Exposed {
		if f.Exposed = true; m.Hooks.FieldExposed != nil {
			m.Hooks.FieldExposed(f)
		}
	}
}

func (m *Machine) discardCompiled(code *Code) {
	if m.Compiler != nil {
		m.Compiler.Invalidate(code)
	}
}

// Compiler is what the machine needs from the tiers that make machine code.
type Compiler interface {
	// Threshold is the Countdown that new code starts with.
	Threshold(code *Code) int32
	// Invalidate throws away the machine code that depends on something, and
	// moves its activations to the interpreter. That is a *Code whose
	// instructions changed, a *Method that is now overridden, or a *Field that
	// was taken for a constant.
	Invalidate(dependency any)
	// Forget frees all that the compiler has for code that will never run again.
	Forget(code *Code)
	// Outward returns an activation of the run at t.Frames[run], starting from the innermost at the zero Cursor.
	Outward(t *Thread, run int, cursor Cursor) (a Activation, next Cursor, more bool)
	// Trace gives a tracer the activations of the run at t.Frames[run], and reports whether it wants more.
	Trace(t *Thread, run int, tracer *Tracer) bool
	// VisitRoots visits the references in the run at t.Frames[run].
	VisitRoots(t *Thread, run int, visit func(*heap.Ref))
	// VisitConstants visits the references that machine code treats as constants.
	VisitConstants(visit func(*heap.Ref))
	// SkipUnhandling drops activations that would not catch an exception from the run on top of the stack.
	// It leaves at least one. If mayResume is set, it may report that the machine code is ready to take the exception.
	SkipUnhandling(t *Thread, exception heap.Ref, mayResume bool) (takes bool)
	// CountThrow says that an exception has reached an instruction, and goes to a handler or else to NoHandler.
	CountThrow(at Location, handler int32)
	// DeoptimizeTop moves the innermost activation, of a run on top of the stack, to a frame of its own.
	DeoptimizeTop(t *Thread)
	// Deoptimize does so for all of the thread's activations.
	Deoptimize(t *Thread)
	// TakeRuns moves the machine frames of t.Frames[first:] off the thread, to the end of a buffer.
	TakeRuns(t *Thread, first int, buffer []byte) []byte
	// PutRuns undoes that for the same frames, wherever they now lie. If they might overflow there it does nothing, and reports false.
	PutRuns(t *Thread, first int, taken []byte) bool
	// TimeSpent is how long compiling has taken, on any goroutine.
	TimeSpent() time.Duration
	// ThreadEnded frees what the compiler holds for a thread.
	ThreadEnded(t *Thread)
}

// Cursor is a Compiler's place in a run.
type Cursor struct {
	Slot    uintptr
	FP      heap.Addr
	Inlined any
}
