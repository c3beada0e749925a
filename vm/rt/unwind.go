package rt

import (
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
	return t.Machine.Hooks.Thrown != nil || t.raising != nil || len(t.handling) > 0
}

// MayThrowUnseen reports whether neither a debugger nor the history cares where a throwable is thrown and caught.
func (t *Thread) MayThrowUnseen(throwable heap.Ref) bool {
	m := t.Machine
	if hooks := &m.Hooks; hooks.Thrown != nil && (hooks.IgnoresThrows == nil || !hooks.IgnoresThrows()) {
		return false
	}
	if class := m.ClassOf(throwable); *m.traitsOf(throwable)&TraitNotable != 0 && class.isNotable() && !class.Extends(invocationTarget) {
		return false
	}
	return t.raising == nil && len(t.handling) == 0 && m.FailureOf(throwable) == nil
}

// Unwind pops frames until one handles the thread's Exception. If mayResume is
// set it may stop at compiled code instead, and returns the exception for that to take at once.
func (t *Thread) Unwind(mayResume bool) (pending heap.Ref) {
	m, exception := t.Machine, t.Exception
	t.Exception = 0
	class, counted := m.ClassOf(exception), m.Compiler != nil && t.MayThrowUnseen(exception)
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
// It loads nothing. A catch type that the method's loader has not seen yet is
// compared by name, which is exact unless two loaders define that name.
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
				if known := pool.Class.Loader.Classes[name]; known == nil || known == class {
					return handler.Target, true
				}
			}
		}
	}
	return NoHandler, false
}

// MaxTraceDepth is HotSpot's MaxJavaStackTraceDepth.
const MaxTraceDepth = 1024

// FillInStackTrace records the thread's stack in a throwable, for Backtrace to read.
// That is a long[], or an Object[] of one and the loaders that it must keep alive.
func (t *Thread) FillInStackTrace(throwable heap.Ref) {
	m := t.Machine
	class := m.ClassOf(throwable)
	trace, keepers := m.traceBuffer[:0], append(m.refBuffer[:0], 0)
	constructing := true
	for a := range t.MountedActivations {
		method := a.Code.Method
		if a.Code.Hidden {
			if constructing && !m.IsHelper(method.Class) && class.Name == "java/lang/NullPointerException" {
				// The instruction that failed is not in the trace, so no message may be made from it.
				const computed = 2
				m.Object(throwable).SetInt("extendedMessageState", computed)
			}
			continue
		}
		if constructing && (method.Name == "fillInStackTrace" || method.Name == "<init>") && class.IsSubtypeOf(method.Class) {
			continue
		}
		constructing, keepers = false, m.appendKeeper(keepers, a.Code)
		if trace = append(trace, a.Packed()); len(trace) == MaxTraceDepth {
			break
		}
	}
	m.traceBuffer, m.refBuffer = trace, keepers
	backtrace := NewPrimitives(m, 'J', trace)
	if keepers[0] = backtrace; len(keepers) > 1 {
		backtrace = m.NewArrayOf(m.Known.Object, keepers)
	}
	m.Heap.StoreRef(throwable.Addr()+m.Known.backtrace, backtrace)
	*m.Heap.U32(throwable.Addr() + m.Known.traceDepth) = uint32(len(trace))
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
	var locations []Location
	for _, packed := range heap.Elements[int64](m.Heap, backtrace) {
		locations = append(locations, m.Unpack(packed))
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
