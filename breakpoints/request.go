// Package breakpoints holds what a user has asked to be told about, and the
// instructions that are hooked so that the machine can tell.
//
// A Request names a Kind of Occurrence and narrows it with Filters. A Table
// binds each request to its sites: the instructions at which it can match, and
// no others, so that all other code stays compiled. Several requests may share
// a site. Code that is prepared later is bound as it arrives.
//
// The package never suspends a thread: that is for package debugger. All of it
// belongs to the machine's goroutine, except ParsePlace.
package breakpoints

import (
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// Kind is a sort of thing that can happen.
type Kind uint8

// The kinds. Those up to LocalWrite happen at hooked instructions, before they run, or in hooked natives.
const (
	Breakpoint   Kind = iota // at Request.Place, or else Request.Location
	MethodEntry              //
	MethodExit               // by a return instruction
	FieldRead                // of Request.Field
	FieldWrite               // of Request.Field
	ElementWrite             // at Request.Index, in an array whose elements have the type Request.Element
	LocalWrite               // to slot Request.Slot, in the code of Request.Location
	Step                     // Request.Step has completed
	Exception
	ClassPrepare
	ClassUnload
	ThreadStart
	ThreadEnd
	MonitorContended // the thread is about to wait for a monitor
	MonitorEntered   // and now has it
	MonitorWait
	MonitorWaited
	Exiting // the program is over, and the machine is about to halt

	// These are reported without being asked for.
	Paused  // by Target.Pause
	Rebound // the sites of a request with a Place have changed
	Exited  // the machine has halted

	kindCount
)

// Policy says which threads a matching request suspends.
type Policy uint8

// The policies, weakest first.
const (
	SuspendNone Policy = iota
	SuspendThread
	SuspendAll
)

// Request asks to be told of occurrences of one Kind. Do not change it while it is in a Table.
type Request struct {
	// ID is given by the first Table.Add, and kept if the request is removed and added again.
	ID      int32
	Kind    Kind
	Suspend Policy
	// Filters apply in order. An occurrence that fails one does not reach the next.
	Filters []Filter
	// Log, if set, makes the Message of each match.
	Log func(*Occurrence) string
	// OnRemove lists what to call each time that the request leaves its Table.
	OnRemove []func()

	// What the Kind is about.
	Place    *Place
	Location rt.Location
	Field    *rt.Field
	Element  byte // the first character of a descriptor
	Index    int32
	Slot     int
	Step     Stride

	// Natives has a watchpoint also see what Unsafe, arraycopy and the like do.
	Natives bool

	// Hits counts the matches.
	Hits int

	sites    []rt.Location
	inlined  map[rt.Location]*rt.Condition
	unbound  *Unbound
	active   bool
	orphaned bool // see Table.Orphans
}

// Active reports whether the request is in a Table. One whose Count has run out is not.
func (r *Request) Active() bool { return r.active }

// Sites lists the instructions that the request has hooked.
func (r *Request) Sites() []rt.Location { return r.sites }

// Unbound says why a request with a Place has no sites, and is nil if it has some.
func (r *Request) Unbound() *Unbound {
	if len(r.sites) > 0 {
		return nil
	}
	return r.unbound
}

// Depth says what a step does about calls.
type Depth uint8

// The depths of a step.
const (
	Into Depth = iota
	Over
	Out
)

// Stride describes a step. A step into passes through the classes that the request's filters exclude.
type Stride struct {
	// Thread steps, or the virtual thread that it carries. For one with no carrier, give its JavaID instead.
	Thread *rt.Thread
	JavaID int64
	Depth  Depth
	// Instruction makes it one instruction long rather than one line.
	Instruction bool
	// SkipPlumbing also passes through lambda proxies, method handles and bridge methods.
	SkipPlumbing bool
	// Stratum chooses whose lines count in a class that has a source map: see LineKeys.
	Stratum string
	// Call, if set, is the only instruction of the first frame whose call a step into enters.
	Call rt.Location
}

// Occurrence is something that has happened. Its references are stale after a
// collection, and it is reused: keep neither.
type Occurrence struct {
	Kind   Kind
	Thread *rt.Thread
	// Location is the thread's innermost visible one, in the frame at FP. Kinds that have none leave it zero.
	Location rt.Location
	FP       heap.Addr
	// Class is the one that was prepared, that of a monitor waited on, or else that of Location.
	Class *rt.Class

	// Object is the exception, the monitor, or what holds the field or element.
	Object heap.Ref
	Field  *rt.Field
	Index  int32 // of an element
	// Native is the one that makes an access. Location is then in the innermost frame of the program's own.
	Native *rt.Method
	// Value is what is about to be stored or returned, or what Returned gave
	// during a step. Type is the first character of its descriptor, or 0.
	Value    rt.Value
	Type     byte
	Returned *rt.Method

	// Catch is the handler of an exception, in the frame at CatchFP. It is zero if there is none.
	Catch   rt.Location
	CatchFP heap.Addr

	Timeout  int64 // of a wait, in milliseconds
	TimedOut bool

	failure error // of a Condition
}

// Match is a request that an occurrence has satisfied.
type Match struct {
	Request *Request
	Message string // from Request.Log
	Err     error  // from a Condition, which then counts as true
}
