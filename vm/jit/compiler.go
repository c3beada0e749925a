// Package jit decides what to compile, and runs the result.
//
// A method starts in the interpreter. When it has been called, or has looped,
// a few hundred times, package baseline compiles it on the spot, with counters.
// When those run out, package optimize compiles it again, mostly on another
// core. Either tier can take over a running loop.
//
// Compiled activations form runs: a run is one rt.Frame that stands for a chain
// of machine frames, which called each other directly. Whatever compiled code
// does not handle, it leaves to the interpreter by deoptimising: its innermost
// machine frame becomes ordinary frames again, in place on the value stack.
// Package mach has the conventions.
package jit

import (
	"fmt"
	"os"
	"sync/atomic"

	"jdbg/vm/heap"
	"jdbg/vm/jit/baseline"
	"jdbg/vm/jit/mach"
	"jdbg/vm/options"
	"jdbg/vm/rt"
	"jdbg/vm/sys"
)

// Compiler owns one machine's compiled code. It belongs to the machine's goroutine.
type Compiler struct {
	machine *rt.Machine
	options *options.Options
	cache   codeCache
	stubs   []uintptr

	// dependents lists the units to throw away when something changes: see rt.Compiler.
	dependents    map[any][]*unit
	constants     []*unit // those that have any
	workspace     baseline.Workspace
	scratch       []rt.Value
	memos         *mach.Memos
	perfMap       *os.File
	history       []Event
	spent         atomic.Int64 // nanoseconds; the worker adds to it too
	loopEntries   int
	lastID        int
	largestExtent heap.Addr // of any unit
	prepaid       int64     // the ticks of the running frame that allocate has charged ahead of it
	parking       []byte    // see faults
	faulted       bool      // the running code has touched a mapped file past its end
	background
	reclamation
}

// unit is installed machine code.
type unit struct {
	*mach.Unit
	id     int
	code   *rt.Code
	tier   Tier
	loop   int32 // the PC at which optimised code takes over a loop, or atEntry
	start  uintptr
	length int // of its text
	// A retired unit gets no new activations. An invalid one has none left either.
	retired, invalid bool
	constants        []heap.Addr
	inlined          []Inlining
}

const atEntry = -1

// New makes a compiler, for a machine to Attach.
func New(o *options.Options) (*Compiler, error) {
	c := &Compiler{options: o, dependents: map[any][]*unit{}}
	if err := c.cache.reserve(o.CodeCache); err != nil {
		return nil, err
	}
	var err error
	if c.parking, err = sys.Reserve(parkingPlaces * hostPage); err != nil {
		c.cache.release()
		return nil, err
	}
	text, offsets := mach.Stubs()
	start := c.cache.add(text)
	c.cache.stubsEnd = len(text)
	for _, offset := range offsets {
		c.stubs = append(c.stubs, start+uintptr(offset))
	}
	if !o.PerfMap {
		return c, nil
	}
	if c.perfMap, err = os.OpenFile(fmt.Sprintf("/tmp/perf-%d.map", os.Getpid()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err != nil {
		c.Close()
		return nil, err
	}
	_, err = fmt.Fprintf(c.perfMap, "%x %x [stubs]\n", start, len(text))
	return c, err
}

// MethodEntry is for rt.Runners.
func (c *Compiler) MethodEntry() uintptr { return c.stubs[mach.StubCall] }

// Attach makes the compiler a machine's, before that runs any code.
func (c *Compiler) Attach(m *rt.Machine) {
	c.machine, m.Compiler = m, c
	c.prepareForFaults()
	*m.Heap.Word(mach.WordMirrorShape) = m.Known.MirrorClass
	*m.Heap.Word(mach.WordCause) = m.Known.Cause
	for stub, address := range c.stubs {
		*m.Heap.U64(mach.Stub(stub).Slot()) = uint64(address)
	}
}

// Close frees the code and the machine stacks.
func (c *Compiler) Close() {
	c.stop()
	if c.machine != nil {
		for _, t := range c.machine.Threads {
			c.ThreadEnded(t)
		}
	}
	c.cache.release()
	sys.Unreserve(c.parking)
	_ = c.perfMap.Close() // an error if there is none
}

// Invalidate implements rt.Compiler.
func (c *Compiler) Invalidate(dependency any) {
	units := c.dependents[dependency]
	delete(c.dependents, dependency)
	running := false
	for _, u := range units {
		if !u.invalid {
			c.retire(u, describe(dependency))
			u.invalid = true
			running = running || u.start != 0
		}
	}
	if !running {
		return
	}
	c.machine.FreezeChilled()
	for _, t := range c.machine.Threads {
		if c.runsInvalidCode(t) {
			c.Deoptimize(t)
		}
	}
	c.dropConstants(func(u *unit) bool { return u.invalid })
}

func describe(dependency any) string {
	switch d := dependency.(type) {
	case *rt.Method:
		return d.String() + " was overridden"
	case *rt.Field:
		return d.String() + " changed"
	case *rt.Code:
		return "the instructions or hooks of " + d.Method.String() + " changed"
	}
	return "an assumption failed"
}

func (c *Compiler) dependOn(u *unit, dependency any) {
	c.dependents[dependency] = append(c.dependents[dependency], u)
}

// VisitConstants implements rt.Compiler.
func (c *Compiler) VisitConstants(visit func(*heap.Ref)) {
	c.forgetMemos()
	for _, u := range c.constants {
		for _, constant := range u.constants {
			visit(c.machine.Heap.RefAt(constant))
		}
	}
}
