package rt

import (
	"cmp"

	"jdbg/vm/heap"
)

// Raise throws an exception from the top frame. The frames stay until Unwind.
func (t *Thread) Raise(exception heap.Ref) {
	t.Exception = exception
	t.noteThrow(exception)
	if hook := t.Machine.Hooks.Thrown; hook != nil {
		hook(t)
	}
}

// WatchesThrows reports whether Raise may care about any throwable at all.
// While it does not, it cares only about one with TraitNotable or a cause.
func (t *Thread) WatchesThrows() bool {
	return t.Machine.Hooks.Thrown != nil || t.FollowsThrows()
}

// FollowsThrows is WatchesThrows for the history alone.
func (t *Thread) FollowsThrows() bool { return t.raising != nil || len(t.handling) > 0 }

// MayThrowUnseen reports whether neither a debugger nor the history wants to see the top frame throw a throwable.
func (t *Thread) MayThrowUnseen(throwable heap.Ref) bool {
	hooks := &t.Machine.Hooks
	return t.isUnremarkable(throwable) && (hooks.Thrown == nil || hooks.IgnoresThrow != nil && hooks.IgnoresThrow(t, throwable))
}

// isUnremarkable reports whether the history does not care where a throwable is thrown and caught.
func (t *Thread) isUnremarkable(throwable heap.Ref) bool {
	m := t.Machine
	if class := m.ClassOf(throwable); *m.traitsOf(throwable)&TraitNotable != 0 && class.isNotable() && !class.Extends(invocationTarget) {
		return false
	}
	return !t.FollowsThrows() && m.FailureOf(throwable) == nil
}

// Unwind pops frames until one handles the thread's Exception. If mayResume is
// set it may stop at compiled code instead, and returns the exception for that to take at once.
func (t *Thread) Unwind(mayResume bool) (pending heap.Ref) {
	m, exception := t.Machine, t.Exception
	t.Exception = 0
	class, counted := m.ClassOf(exception), m.Compiler != nil && t.isUnremarkable(exception)
	for {
		if t.Top().Flags&Compiled != 0 && m.Compiler.SkipUnhandling(t, exception, mayResume && counted) {
			return exception
		}
		if frame := t.interpretedTop(); frame.Flags&Entering == 0 {
			at := Location{frame.Code, frame.PC}
			handler, handled := at.Handler(class)
			if counted {
				m.Compiler.CountThrow(at, handler)
			}
			if handled {
				t.catch(exception, handler)
				return 0
			}
			if frame.Code.Irregular && !t.holdsOnlyMethodMonitor(frame) {
				exception = t.newErrorInPlace(illegalMonitorState, "")
				class, counted = m.ClassOf(exception), false
			}
		}
		if !t.Abandon(exception) {
			return 0
		}
	}
}

func (t *Thread) catch(exception heap.Ref, handler int32) {
	m, frame := t.Machine, t.Top()
	t.noteCatch(exception, Location{frame.Code, handler})
	if handler <= frame.PC {
		m.NewTurn()
	}
	thrownAt := frame.PC
	frame.PC = handler
	frame.Flags &^= Reported
	*m.Slot(frame.FP + heap.Addr(frame.Code.StackBase)) = Ref(exception)
	if frame.Code.Irregular {
		if err := t.checkCatch(thrownAt); err != nil {
			t.Fail(err)
		}
	}
}

// Abandon pops the top frame, which has no handler for an exception. It reports whether that goes on to the frame below.
func (t *Thread) Abandon(exception heap.Ref) bool {
	if t.pop(exception).Flags&ReturnsToHost != 0 {
		t.finishHostCall(0, exception)
		return false
	}
	return true
}

// NoHandler is the handler of an exception that leaves its frame.
const NoHandler = -1

// Handler returns the instruction that handles an exception thrown at l.
//
// It loads nothing. Verifying has loaded a method's catch types. Those of
// the JDK's own methods, which are not verified, can only be the JDK's own classes.
func (l Location) Handler(exception *Class) (pc int32, ok bool) {
	if l.Code.Body == nil {
		return NoHandler, false
	}
	pool := l.Code.Pool
	for _, handler := range l.Code.Body.Handlers {
		if l.PC < handler.Start || l.PC >= handler.End {
			continue
		}
		if handler.CatchType == 0 || l.Code.Irregular && l.Code.forbiddenCatch(handler) != nil {
			return handler.Target, true
		}
		name := pool.File.Pool.Text(handler.CatchType)
		for class := range exception.Ancestry() {
			if class.File.Name == name {
				if known := pool.Class.Loader.Classes[name]; known == class || known == nil && (class.Loader.IsJDK() || !pool.Class.Loader.IsJDK()) {
					return handler.Target, true
				}
			}
		}
	}
	return NoHandler, false
}

// defaultTraceDepth is HotSpot's.
const defaultTraceDepth = 1024

// TraceDepth is the most frames that a stack trace has.
func (m *Machine) TraceDepth() int { return cmp.Or(m.Options.TraceDepth, defaultTraceDepth) }

// Tracer gathers a throwable's stack trace. It is called directly, since walking the stack is most of what an exception costs.
type Tracer struct {
	machine   *Machine
	throwable heap.Ref
	class     *Class
	packed    []int64
	keepers   []heap.Ref
}

// Add takes the next activation outwards, and reports whether more are wanted.
func (r *Tracer) Add(code *Code, pc int32) bool {
	if len(r.packed) == 0 && r.isConstructing(code) || code.Hidden {
		return true
	}
	r.packed, r.keepers = append(r.packed, Location{code, pc}.Packed()), r.machine.appendKeeper(r.keepers, code)
	return len(r.packed) < r.machine.TraceDepth()
}

// A NullPointerException makes its message when first asked, unless this field says that it has.
const (
	nullPointerException          = "java/lang/NullPointerException"
	messageState, messageComputed = "extendedMessageState", 2
)

// MayRepeat reports whether the native that has just given a throwable its backtrace, or returned a message for one, did nothing else.
func (t *Thread) MayRepeat(result heap.Ref) bool {
	m := t.Machine
	return t.raising == nil && (m.ClassOf(result).Name != nullPointerException || m.Object(result).Int(messageState) != messageComputed)
}

// isConstructing reports whether an activation, above which all are left out, is part of making the throwable.
func (r *Tracer) isConstructing(code *Code) bool {
	method := code.Method
	if code.Hidden && !method.Class.isHelper && r.class.Name == nullPointerException {
		// The instruction that failed is not in the trace, so no message may be made from it.
		r.machine.Object(r.throwable).SetInt(messageState, messageComputed)
	}
	if method.Name != "<init>" && method.Name != "fillInStackTrace" {
		return false
	}
	class := r.class
	for class != nil && class != method.Class {
		class = class.Super
	}
	return class != nil
}

// FillInStackTrace records the thread's stack in a throwable, for Backtrace to read.
// That is a long[], or an Object[] of one and the loaders that it must keep alive.
func (t *Thread) FillInStackTrace(throwable heap.Ref) {
	m, r := t.Machine, &t.Machine.tracer
	r.machine, r.throwable, r.class, r.packed, r.keepers = m, throwable, m.ClassOf(throwable), r.packed[:0], append(r.keepers[:0], 0)
	var last heap.Ref // the continuation at which a virtual thread's stack ends
	if virtual := t.Virtual(); virtual != 0 {
		last = m.ContinuationOf(virtual)
	}
	for i, more := len(t.Frames)-1, true; more && i >= 0; i-- {
		if frame := &t.Frames[i]; frame.Flags&Compiled != 0 {
			more = m.Compiler.Trace(t, i, r)
		} else {
			more = (last == 0 || t.Entered(frame.outermost()) != last) && r.Add(frame.Code, frame.PC)
		}
	}
	backtrace := m.NewPrimitives('J', r.packed)
	if r.keepers[0] = backtrace; len(r.keepers) > 1 {
		backtrace = m.NewArrayOf(m.Known.Object, r.keepers)
	}
	m.Heap.StoreRef(throwable.Addr()+m.Known.Backtrace, backtrace)
	*m.Heap.U32(throwable.Addr() + m.Known.TraceDepth) = uint32(len(r.packed))
}

// Packed is a location in a form that can be kept in the heap.
func (l Location) Packed() int64 { return int64(l.Code.ID)<<32 | int64(l.PC) }

// Unpack undoes Location.Packed.
func (m *Machine) Unpack(packed int64) Location { return Location{m.Codes[packed>>32], int32(packed)} }

// Backtrace decodes a throwable's backtrace field, innermost first.
func (m *Machine) Backtrace(backtrace heap.Ref) []Location {
	if backtrace == 0 {
		return nil
	}
	if m.Heap.KindOf(m.Heap.ShapeOf(backtrace)) == heap.RefArray {
		backtrace = m.Refs(backtrace)[0]
	}
	locations := make([]Location, m.Heap.Length(backtrace))
	for i, packed := range m.Heap.Elements[int64](backtrace) {
		locations[i] = m.Unpack(packed)
	}
	return locations
}

// newErrorInPlace makes an error without running Java, for when there is no stack or heap to do so.
func (t *Thread) newErrorInPlace(class, message string) heap.Ref {
	m := t.Machine
	e := m.New(m.BootClass(class))
	if message != "" {
		e.SetRef("detailMessage", m.Literal(message))
	}
	e.SetRef("stackTrace", m.Static(m.Known.Throwable, "UNASSIGNED_STACK").Ref())
	t.FillInStackTrace(e.Self)
	return e.Self
}
