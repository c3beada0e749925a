package rt

import (
	"slices"
	"time"

	"jdbg/vm/heap"
	"jdbg/vm/verify"
)

// The machine keeps a history of its classes, always. It is written only where
// the machine is slow anyway: loading, initialising, the first run of an
// instruction, and unwinding. It lives in Go's heap, so it survives a program
// that has run out of stack or memory, and Java never sees it.
//
// This file has what each class, loader and thread remembers. failures.go
// follows throwables, evidence.go says what the machine knew as it threw, and
// observe.go watches the few library methods that matter.

// History is how a class came to be loaded and initialised.
type History struct {
	Source      string // a URL, or how the class was generated
	Loaded      Cause
	Initialized Cause
	// Within is the class whose initialisation started this one's, on the same thread.
	Within *Class
	// Ended is when initialisation finished or failed. It is zero for a class that had nothing to run.
	Ended time.Duration
	// Death is set for a class that is Failed.
	Death *Death

	heapUsed int64        // as initialisation began
	unset    []*EarlyRead // reads that await their field's assignment
	assigned []*Field
}

// Death is the failure of a class's initialisation.
type Death struct {
	Moment
	Failure *Failure
	// StackUsed and HeapUsed are the shares of each that were in use before the initialiser began.
	StackUsed, HeapUsed float64
	// EarlyReads holds the reads of static fields that the initialiser never came to assign.
	EarlyReads []*EarlyRead

	thrown, standIn heap.Handle
}

// Reason is why a class was wanted.
type Reason uint8

// The reasons for loading or initialising a class.
const (
	ByMachine    Reason = iota // the machine needs it
	ByResolution               // an instruction refers to it
	AsSupertype
	ByVerifier
	ByReflection // it appears in the signature of a member
	ByName       // Class.forName
	ByDefinition // the program defined it unasked
)

// Cause says who wanted a class, where and when.
type Cause struct {
	Reason Reason
	For    *Class // the class whose code, hierarchy or members needed it
	Thread *Thread
	// At is the innermost visible location, and Caller the innermost of the program's own, if one is near.
	At, Caller Location
	Tick       int64
	Time       time.Duration
	// Question, for ByVerifier, has the types that were being compared, and the method and offset.
	Question *verify.Question

	virtualName *string // of the virtual thread that Thread carried, if any
	pool        *Pool   // the constant that a failure must be remembered in
	index       int
}

// momentDepth is how many frames the history looks at, where it does not need all.
const momentDepth = 48

// ThreadName names Thread, which must be set, or the virtual thread that it carried then.
func (c Cause) ThreadName() string {
	if c.virtualName != nil {
		return *c.virtualName
	}
	return c.Thread.Name()
}

// stamp completes a cause with the thread's place and the time.
func (t *Thread) stamp(cause Cause) Cause {
	cause.Thread, cause.Tick, cause.Time = t, t.Machine.Ticks(), t.Machine.Uptime()
	if t.Object != 0 && t.Virtual() != 0 {
		cause.virtualName = new(t.MountedName())
	}
	depth := 0
	for a := range t.Activations {
		if cause.At.Code == nil && !t.Machine.IsHelper(a.Code.Method.Class) {
			cause.At = a.Location
		}
		if a.Code.IsProgram() {
			cause.Caller = a.Location
			break
		}
		if depth++; depth == momentDepth {
			break
		}
	}
	return cause
}

// IsProgram reports whether the code is the program's own: not the JDK's, not generated, and not busy loading a class.
func (c *Code) IsProgram() bool {
	return !c.Hidden && !c.Method.Class.Loader.isTrusted() && !c.isLoading()
}

func (c *Code) isLoading() bool {
	return !c.Method.IsStatic() && c.Method.Class.Extends("java/lang/ClassLoader")
}

// isDelegating reports whether the thread is in a Class.forName that a loader called, as some do to ask their parent.
func (t *Thread) isDelegating() bool {
	for a := range t.Activations {
		if a.Code.Method.Class != t.Machine.Known.Class {
			return a.Code.isLoading()
		}
	}
	return false
}

// Extends reports whether c or a superclass has an internal name.
func (c *Class) Extends(name string) bool {
	for ; c != nil; c = c.Super {
		if c.Name == name {
			return true
		}
	}
	return false
}

// Moment is a thread at a time.
type Moment struct {
	Thread     *Thread
	ThreadName string
	Time       time.Duration // since Machine.Born
	Stack      []Location    // the innermost visible frames
}

func (t *Thread) moment(depth int) Moment {
	now := Moment{Thread: t, ThreadName: t.MountedName(), Time: t.Machine.Uptime()}
	for a := range t.Activations {
		if len(now.Stack) == depth {
			break
		}
		if !a.Code.Hidden {
			now.Stack = append(now.Stack, a.Location)
		}
	}
	return now
}

// Born is the real time at which the machine was made.
func (s *scheduler) Born() time.Time { return s.born }

// Journal is the history that belongs to no one class. Each list is oldest first, and bounded.
type Journal struct {
	Failures []*Failure
	// Uncaught holds the throwables that ended a thread, whatever they are about.
	Uncaught   []*Failure
	EarlyReads []*EarlyRead
	// Reentries holds the subclasses that were first initialised by a supertype's initialiser.
	Reentries []*Class
	Lookups   []*ServiceLookup

	repeats  map[failureKey]*Failure
	carriers map[heap.Ref]*Failure // throwables and their backtraces, weakly
	origins  map[heap.Ref]*Moment  // where loaders and tasks were made, weakly
}

func (m *Machine) startJournal() {
	j := &m.Journal
	j.repeats, j.carriers, j.origins = map[failureKey]*Failure{}, map[heap.Ref]*Failure{}, map[heap.Ref]*Moment{}
	m.Heap.WatchMoves(func(forward func(heap.Ref) heap.Ref, _ bool) {
		j.carriers, j.origins = heap.FollowMoves(j.carriers, forward), heap.FollowMoves(j.origins, forward)
	})
}

// Initializing returns the class whose initialisation the thread began last and has not finished, or nil.
func (t *Thread) Initializing() *Class {
	if len(t.initializing) == 0 {
		return nil
	}
	return t.initializing[len(t.initializing)-1]
}

func (t *Thread) noteInitializing(c *Class) {
	c.History.heapUsed, c.History.Within = t.Machine.Heap.Used(), t.Initializing()
	t.initializing = append(t.initializing, c)
	if !c.Loader.isTrusted() && len(t.Machine.Journal.Reentries) < maxRecords && slices.ContainsFunc(c.initializedFirst(), func(super *Class) bool { return super.initializer == t }) {
		t.Machine.Journal.Reentries = append(t.Machine.Journal.Reentries, c)
	}
}

func (t *Thread) noteInitialized(c *Class, thrown heap.Ref) {
	m, h := t.Machine, &c.History
	t.initializing = slices.DeleteFunc(t.initializing, func(other *Class) bool { return other == c })
	unset := slices.DeleteFunc(h.unset, func(read *EarlyRead) bool { return slices.Contains(h.assigned, read.Field) })
	h.Ended, h.unset, h.assigned = m.Uptime(), nil, nil
	if thrown == 0 {
		return
	}
	failure := m.Journal.carriers[thrown]
	if failure == nil {
		failure = t.openFailure(thrown, nil)
	}
	h.Death = &Death{
		Moment: t.moment(defaultTraceDepth), Failure: failure, EarlyReads: unset, thrown: m.newHandle(c.life, thrown),
		StackUsed: float64(t.Top().FP-t.StackStart) / float64(t.StackLimit-t.StackStart),
		HeapUsed:  float64(h.heapUsed) / float64(m.Heap.Max()),
	}
	m.pass(failure, Passage{Kind: Killed, Thread: t, Class: c})
}

// EarlyRead is a read of a static field whose initialiser had yet to assign it.
type EarlyRead struct {
	Field *Field
	Read  Moment
	// Initializing holds the classes that the thread was initialising, from the field's own inwards.
	Initializing []*Class
	Assigned     Location // where it later did
}

// noteStaticAccess sees an instruction just before its first run, while the
// thread is initialising the field's class. That is enough: the first read and
// the first write of a field are each the first run of some instruction.
func (t *Thread) noteStaticAccess(f *Field, at Location, writes bool) {
	m, h := t.Machine, &f.Class.History
	if f.Class.Loader.isTrusted() || slices.Contains(h.assigned, f) {
		return
	}
	own := at.Code.Method == f.Class.Initializer()
	if !writes {
		if start := slices.Index(t.initializing, f.Class); !own && start >= 0 && m.Load(f.Offset, f.Type) == 0 {
			h.unset = append(h.unset, &EarlyRead{Field: f, Read: t.moment(momentDepth), Initializing: slices.Clone(t.initializing[start:])})
		}
		return
	}
	if !own {
		return
	}
	h.assigned = append(h.assigned, f)
	size := heap.Addr(SlotSize)
	if f.Type == 'J' || f.Type == 'D' {
		size *= 2
	}
	value := *m.Slot(t.Top().FP + heap.Addr(at.Code.Instrs[at.PC].Top) - size)
	if size == SlotSize {
		value = Int(value.Int())
	}
	for _, read := range h.unset {
		if read.Field == f && value != 0 && len(m.Journal.EarlyReads) < maxRecords {
			read.Assigned = at
			m.Journal.EarlyReads = append(m.Journal.EarlyReads, read)
		}
	}
}

// search is the loaders that have been asked for a class, as one delegated to the next.
type search struct {
	name    string
	loaders []*Loader
}

// NoteSearch records that a loader was asked for a class, and whether that ends the search.
func (t *Thread) NoteSearch(l *Loader, name string, found bool) {
	const remembered = 8
	i := slices.IndexFunc(t.searches, func(s search) bool { return s.name == name })
	switch {
	case found && i >= 0:
		t.searches = slices.Delete(t.searches, i, i+1)
	case found:
	case i < 0:
		t.searches = append(t.searches[max(0, len(t.searches)+1-remembered):], search{name, []*Loader{l}})
	default:
		s := &t.searches[i]
		if at := slices.Index(s.loaders, l); at < 0 {
			s.loaders = append(s.loaders, l)
		} else if at < len(s.loaders)-1 { // so this is a new search
			s.loaders = []*Loader{l}
		}
	}
}
