package rt

import (
	"slices"
	"strings"

	"jdbg/vm/classfile"
	"jdbg/vm/heap"
)

// Failure is one thing that went wrong with a class, and all that became of it.
//
// It starts with a throwable that is about classes, or with any that ends an
// initialiser. That throwable carries it, and so does each that wraps a carrier
// or is thrown in its place by the handler that caught it.
type Failure struct {
	Moment
	// Thrown is the first carrier, then its causes.
	Thrown   []Throwable
	Evidence Evidence // nil if the machine knows no more than the throwable says
	// Task is where the task that the thread was running was made, if that is known.
	Task  *Moment
	Trail []Passage
	// Repeats counts the later failures just like this one that are not listed.
	Repeats int

	listed, taskSought bool
}

// Throwable is a copy of what a throwable says.
type Throwable struct {
	Class   *Class
	Message string
	Trace   []Location
}

// PassageKind is something that can happen to a failure.
type PassageKind uint8

// The kinds of passage.
const (
	Caught   PassageKind = iota // by the handler At
	Wrapped                     // in, or replaced by, Thrown
	Rethrown                    // At, after the handler that caught it had ended
	Killed                      // the initialisation of Class
	Printed                     // its stack trace was read, At
	Escaped                     // from the thread
	Exited                      // the handler At ended the program, with a status that is not 0
)

// Passage is a step in the life of a failure.
type Passage struct {
	Kind       PassageKind
	Thread     *Thread
	ThreadName string // as it was then
	At         Location
	Class      *Class
	Thrown     *Throwable
	Evidence   Evidence // of Thrown
}

// Limits on what a program can make the history hold.
const (
	maxRecords = 20_000
	maxTrail   = 128
	maxCauses  = 64
	maxRepeats = 8 // of failures that are alike, and did harm
)

type failureKey struct {
	class   *Class
	message string
	trace   int64
}

// handling is a handler that caught a carrier. A thread keeps those that may not have ended, outermost first.
type handling struct {
	failure *Failure
	code    *Code
	fp      heap.Addr
}

// CauseOf returns a throwable's cause as its fields hold it, or null.
func (m *Machine) CauseOf(throwable heap.Ref) heap.Ref {
	cause := *m.Heap.RefAt(throwable.Addr() + m.Known.Cause)
	if m.ClassOf(throwable).Extends(invocationTarget) {
		cause = m.Object(throwable).Ref("target")
	}
	if cause != throwable {
		return cause
	}
	return 0
}

func (m *Machine) copyThrowable(throwable heap.Ref) Throwable {
	e := m.Object(throwable)
	return Throwable{m.ClassOf(throwable), m.GoString(e.Ref("detailMessage")), m.Backtrace(e.Ref("backtrace"))}
}

// FailureOf returns the failure that a throwable or one of its causes carries, or nil.
func (m *Machine) FailureOf(throwable heap.Ref) *Failure {
	for depth := 0; throwable != 0 && depth < maxCauses && len(m.Journal.carriers) > 0; depth++ {
		if failure := m.Journal.carriers[throwable]; failure != nil {
			return failure
		}
		throwable = m.CauseOf(throwable)
	}
	return nil
}

func (m *Machine) carry(throwable heap.Ref, f *Failure) {
	m.Journal.carriers[throwable] = f
	*m.traitsOf(throwable) |= TraitNotable
	if backtrace := m.Object(throwable).Ref("backtrace"); backtrace != 0 {
		m.Journal.carriers[backtrace] = f
	}
}

// DescribeFailure makes the record of a throwable, without following it.
func (t *Thread) DescribeFailure(throwable heap.Ref) *Failure {
	f := &Failure{Moment: t.moment(0)}
	for seen := []heap.Ref(nil); throwable != 0 && len(seen) < maxCauses && !slices.Contains(seen, throwable); throwable = t.Machine.CauseOf(throwable) {
		seen, f.Thrown = append(seen, throwable), append(f.Thrown, t.Machine.copyThrowable(throwable))
	}
	return f
}

func (t *Thread) openFailure(throwable heap.Ref, evidence Evidence) *Failure {
	m, f := t.Machine, t.DescribeFailure(throwable)
	f.Evidence = evidence
	m.carry(throwable, f)
	if first := m.Journal.repeats[f.key()]; first != nil {
		first.Repeats++
	} else if len(m.Journal.Failures) < maxRecords {
		m.Journal.repeats[f.key()], m.Journal.Failures, f.listed = f, append(m.Journal.Failures, f), true
	}
	return f
}

func (f *Failure) key() failureKey {
	first := f.Thrown[0]
	key := failureKey{class: first.Class, message: first.Message}
	for _, at := range first.Trace {
		key.trace = key.trace*1_000_003 + at.Packed()
	}
	return key
}

// pass adds to a failure's trail. One that was left out as a repeat is listed once it does harm.
func (m *Machine) pass(f *Failure, passage Passage) {
	passage.ThreadName = passage.Thread.MountedName()
	if len(f.Trail) == maxTrail {
		f.Trail = slices.Delete(f.Trail, maxTrail/2, maxTrail/2+1)
	}
	if f.Trail = append(f.Trail, passage); f.listed || passage.Kind < Killed {
		return
	}
	j, key := &m.Journal, f.key()
	first := j.repeats[key]
	for range maxRepeats {
		if key.trace++; j.repeats[key] == nil && len(j.Failures) < 2*maxRecords {
			j.repeats[key], j.Failures, f.listed = f, append(j.Failures, f), true
			if first != nil {
				first.Repeats--
			}
			return
		}
	}
}

func (m *Machine) traitsOf(object heap.Ref) *uint32 {
	return m.Heap.U32(heap.Addr(m.Heap.ShapeOf(object)) + ShapeTraits)
}

// noteThrow sees each throwable as it is thrown, with its frames alive.
func (t *Thread) noteThrow(throwable heap.Ref) {
	m := t.Machine
	evidence, isAboutClasses := t.evidenceOf(throwable)
	f := m.FailureOf(throwable)
	if f == nil && !isAboutClasses && len(t.handling) == 0 {
		return
	}
	handled, at := t.handlerInProgress()
	if f == nil && t.replaces(throwable, at, evidence) {
		f = handled
	}
	switch {
	case f == nil && isAboutClasses:
		f = t.openFailure(throwable, evidence)
	case f == nil:
		return
	default:
		if last := len(f.Trail) - 1; f == handled && last >= 0 && f.Trail[last].Kind == Caught {
			f.Trail = f.Trail[:last] // that handler passes it on
		}
		if m.Journal.carriers[throwable] == nil {
			m.carry(throwable, f)
			m.pass(f, Passage{Kind: Wrapped, Thread: t, At: t.innermostVisible(), Thrown: new(m.copyThrowable(throwable)), Evidence: evidence})
		} else if f != handled && !t.Top().Code.Hidden {
			m.pass(f, Passage{Kind: Rethrown, Thread: t, At: t.innermostVisible()})
		}
	}
	t.findTask(f)
}

// replaces reports whether a throwable is what the handler at says in place of
// the one that it caught: the handler throws it, itself or through a method of its nest.
func (t *Thread) replaces(throwable heap.Ref, handler Location, evidence Evidence) bool {
	if _, ofLibrary := evidence.(*Raised); handler.Code == nil || evidence != nil && !ofLibrary {
		return false
	}
	top, nest := t.Top(), func(c *Code) string { name, _, _ := strings.Cut(c.Method.Class.Name, "$"); return name }
	return top.Code.Body != nil && nest(top.Code) == nest(handler.Code) && !t.Machine.ClassOf(throwable).Extends(classNotFound)
}

// handlerInProgress returns the failure that the innermost handler which has not ended caught, and where that handler is now.
func (t *Thread) handlerInProgress() (*Failure, Location) {
	for a := range t.Activations {
		for ; len(t.handling) > 0 && t.handling[len(t.handling)-1].fp >= a.FP; t.handling = t.handling[:len(t.handling)-1] {
			if h := t.handling[len(t.handling)-1]; h.fp == a.FP && h.code == a.Code && a.onlyAfterThrow() {
				return h.failure, a.Location
			}
		}
		if len(t.handling) == 0 {
			break
		}
	}
	t.handling = nil
	return nil, Location{}
}

// onlyAfterThrow reports whether every path to l passes through a handler.
func (l Location) onlyAfterThrow() bool {
	if l.Code.ordinary == nil {
		l.Code.ordinary = make([]bool, len(l.Code.Instrs))
		for pending := []int{0}; len(pending) > 0; {
			pc := pending[len(pending)-1]
			if pending = pending[:len(pending)-1]; !l.Code.ordinary[pc] {
				l.Code.ordinary[pc] = true
				pending = slices.AppendSeq(pending, l.Code.Body.Successors(pc))
			}
		}
	}
	return !l.Code.ordinary[l.PC]
}

func (t *Thread) innermostVisible() Location {
	if stack := t.moment(1).Stack; len(stack) > 0 {
		return stack[0]
	}
	return Location{}
}

// findTask looks on the stack for a task whose making was observed.
func (t *Thread) findTask(f *Failure) {
	m := t.Machine
	if f.taskSought || f.Thread != t || t.Started == nil || len(m.Journal.origins) == 0 {
		return
	}
	f.taskSought = true
	t.Deoptimize()
	for a := range t.Activations {
		if name := a.Code.Method.Name; (name == "run" || name == "doExec") && !a.Code.Method.IsStatic() && a.Code.Body != nil {
			if f.Task = m.Journal.origins[a.Receiver(m, a.FP)]; f.Task != nil {
				return
			}
		}
	}
}

const (
	classNotFound    = "java/lang/ClassNotFoundException"
	invocationTarget = "java/lang/reflect/InvocationTargetException"
)

// noteCatch sees each throwable as the top frame's handler at catches it.
func (t *Thread) noteCatch(throwable heap.Ref, at Location) {
	m, method := t.Machine, at.Code.Method
	f := m.Journal.carriers[throwable]
	// Loaders tell each other of every miss in this way. It is a failure only once it leaves them.
	if f == nil && m.ClassOf(throwable).Extends(classNotFound) && !at.Code.isLoading() {
		f = t.openFailure(throwable, t.missing(m.GoString(m.Object(throwable).Ref("detailMessage"))))
	}
	switch {
	case m.IsHelper(method.Class) && (method.Name == "runMain" || method.Name == "runThread"):
		if f != nil {
			m.pass(f, Passage{Kind: Escaped, Thread: t})
		} else if len(m.Journal.Uncaught) < maxRepeats {
			m.Journal.Uncaught = append(m.Journal.Uncaught, t.DescribeFailure(throwable))
		}
	case f != nil && !at.Code.Hidden:
		m.pass(f, Passage{Kind: Caught, Thread: t, At: at})
		fp := t.Top().FP
		t.handling = append(slices.DeleteFunc(t.handling, func(h handling) bool { return h.fp >= fp }), handling{f, at.Code, fp})
	}
}

// missing ends the search that a ClassNotFoundException is about: the latest that its message names, or else the latest.
func (t *Thread) missing(message string) Evidence {
	if len(t.searches) == 0 {
		return nil
	}
	s := t.searches[len(t.searches)-1]
	for _, other := range t.searches {
		if message == other.name || message == classfile.JavaName(other.name) {
			s = other
		}
	}
	if !strings.Contains(classfile.JavaName(message), classfile.JavaName(s.name)) {
		if _, asked := t.wanted[s.name]; !asked {
			return nil
		}
	}
	t.NoteSearch(nil, s.name, true)
	why := t.causeOfDefining(s.name)
	delete(t.wanted, s.name)
	context := t.Machine.Object(t.Machine.Heap.Get(t.Mounted)).Ref("contextClassLoader")
	return &Missing{Name: s.name, Why: why, Asked: s.loaders, ByContext: context == t.Machine.Heap.Get(s.loaders[0].Object)}
}

// NoteTraceRead records that the program is reading a backtrace, as it does to print or log a throwable.
func (t *Thread) NoteTraceRead(backtrace heap.Ref) {
	f := t.Machine.Journal.carriers[backtrace]
	if f == nil || len(f.Trail) > 0 && f.Trail[len(f.Trail)-1].Kind >= Printed {
		return
	}
	for a := range t.Activations {
		if t.Machine.IsHelper(a.Code.Method.Class) && a.Code.Method.Name == "refuseFailedClass" {
			return
		}
	}
	t.Machine.pass(f, Passage{Kind: Printed, Thread: t, At: t.stamp(Cause{}).Caller})
}

// NoteExit records that the thread is ending the program with a status.
func (t *Thread) NoteExit(status int) {
	if f, at := t.handlerInProgress(); f != nil && status != 0 {
		t.Machine.pass(f, Passage{Kind: Exited, Thread: t, At: at})
	}
}
