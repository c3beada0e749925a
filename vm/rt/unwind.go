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

// Unwind pops frames until one handles the thread's Exception.
func (t *Thread) Unwind() {
	m, exception := t.Machine, t.Exception
	t.Exception = 0
	class := m.ClassOf(exception)
	for {
		if t.Top().Flags&Compiled != 0 {
			m.Compiler.SkipUnhandling(t, class)
		}
		frame := t.interpretedTop()
		if frame.Flags&Entering == 0 {
			if handler, ok := (Location{frame.Code, frame.PC}).Handler(class); ok {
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
				return
			}
			if frame.Code.Irregular && !t.holdsOnlyMethodMonitor(frame) {
				exception = t.newErrorInPlace(illegalMonitorState, "")
				class = m.ClassOf(exception)
			}
		}
		if t.pop(exception).Flags&ReturnsToHost != 0 {
			t.finishHostCall(0, exception)
			return
		}
	}
}

// Handler returns the instruction that handles an exception thrown at l.
//
// It loads nothing. A catch type that the method's loader has not seen yet is
// compared by name, which is exact unless two loaders define that name.
func (l Location) Handler(exception *Class) (pc int32, ok bool) {
	if l.Code.Body == nil {
		return 0, false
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
	return 0, false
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
