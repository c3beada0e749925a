package debugger

import (
	"slices"

	"jdbg/breakpoints"
	"jdbg/vm/bytecode"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// EventSet is all that happened at one point of one thread. It never changes, so any goroutine may read it.
type EventSet struct {
	Thread *rt.Thread // nil for Exited, Rebound and ClassUnload, and for a class that the debugger itself had prepared. A copy is good only for its ID
	// Suspended is the strongest policy of the requests. It was applied once.
	Suspended breakpoints.Policy
	Events    []Event
	// Note is what there is to say of where a move through time has ended.
	Note string
	// Trouble says why a move through time, or a replay, did not end where it should have.
	Trouble error
}

// Event is a breakpoints.Occurrence, whose fields these are, as one request saw it.
type Event struct {
	Kind     breakpoints.Kind
	Request  *breakpoints.Request // nil for Paused and Exited
	Location rt.Location
	Class    *rt.Class

	Object   ObjectID
	Field    *rt.Field
	Index    int32
	Native   *rt.Method
	Value    Value
	Returned *rt.Method
	Catch    rt.Location
	Timeout  int64
	TimedOut bool

	Message string // from the request's Log
	Err     error  // why a condition, or the machine, failed
	Status  int    // the exit status, for Exited
}

// OnInstance is a filter that passes what happens to one object: a field or
// element of it is accessed, or else it is the frame's this.
func (d *Target) OnInstance(id ObjectID) breakpoints.Filter {
	return onInstance{func(o *breakpoints.Occurrence) (bool, error) {
		if first, known := d.watched.first[id]; known && d.InPast() && first == d.Now() {
			d.Objects.rename(subjectIn(o), id)
		}
		ref, err := d.Objects.Ref(id)
		return err == nil && ref == subjectIn(o), nil
	}, id}
}

func subjectIn(o *breakpoints.Occurrence) heap.Ref {
	if o.Field == nil && o.Kind != breakpoints.ElementWrite {
		return this(o)
	}
	return o.Object
}

func this(o *breakpoints.Occurrence) heap.Ref {
	if o.Location.Code == nil || o.Location.Code.Method.IsStatic() {
		return 0
	}
	if a := innermost(o.Thread); o.Thread.Frames[a.Frame].Flags&rt.Compiled != 0 {
		o.Thread.Deoptimize()
	}
	return o.Location.Receiver(o.Thread.Machine, o.FP)
}

// occur starts an occurrence at an activation, which may be zero.
func (d *Target) occur(kind breakpoints.Kind, t *rt.Thread, at rt.Activation) *breakpoints.Occurrence {
	o := &d.occurrence
	*o = breakpoints.Occurrence{Kind: kind, Thread: t, Location: at.Location, FP: at.FP}
	if at.Code != nil {
		o.Class = at.Code.Method.Class
	}
	return o
}

// match appends an event for each of the candidates that an occurrence satisfies.
func (d *Target) match(events []Event, candidates []*breakpoints.Request, o *breakpoints.Occurrence) []Event {
	if d.scan != nil {
		d.scan.match(candidates, o)
		return nil
	}
	for _, match := range d.table.Match(nil, candidates, o) {
		if match.Request.Suspend != breakpoints.SuspendNone {
			d.Objects.stopped = true
		}
		events = append(events, d.event(match, o))
	}
	return events
}

func (d *Target) event(match breakpoints.Match, o *breakpoints.Occurrence) Event {
	return Event{
		Kind: o.Kind, Request: match.Request, Location: o.Location, Class: o.Class,
		Object: d.Objects.ID(o.Object), Field: o.Field, Index: o.Index, Native: o.Native,
		Value: d.Objects.Keep(o.Type, o.Value), Returned: o.Returned,
		Catch: o.Catch, Timeout: o.Timeout, TimedOut: o.TimedOut, Message: match.Message, Err: match.Err,
	}
}

// announce reports an occurrence that needs no site.
func (d *Target) announce(o *breakpoints.Occurrence) {
	d.report(o.Thread, d.match(nil, d.table.Of(o.Kind), o))
}

// report suspends what the events' requests ask for, and tells the listeners.
func (d *Target) report(t *rt.Thread, events []Event) {
	if len(events) == 0 {
		return
	}
	set := &EventSet{Thread: t, Events: events}
	for _, event := range events {
		set.Suspended = max(set.Suspended, event.Request.Suspend)
	}
	if t != nil && t.Aside { // the debugger's own work must not stop, but a front end has to learn of every class
		if set.Thread, set.Suspended = nil, breakpoints.SuspendNone; events[0].Kind != breakpoints.ClassPrepare {
			return
		}
	}
	if t == nil && set.Suspended == breakpoints.SuspendThread { // with no thread to choose, the protocol says all
		set.Suspended = breakpoints.SuspendAll
	}
	switch set.Suspended {
	case breakpoints.SuspendAll:
		d.SuspendAll()
	case breakpoints.SuspendThread:
		d.Suspend(t)
	}
	if set.Suspended != breakpoints.SuspendNone && t != nil {
		d.state(t).atEvent = true
	}
	d.deliver(set)
}

func (d *Target) deliver(set *EventSet) {
	for _, listener := range d.listeners {
		(*listener)(set)
	}
	d.Heed()
}

func top(t *rt.Thread) rt.Activation {
	frame := t.Top()
	return rt.Activation{Code: frame.Code, PC: frame.PC, FP: frame.FP, Frame: len(t.Frames) - 1}
}

// instruction reports the arrival at an instruction as one set, and what the instruction does as another.
func (d *Target) instruction(t *rt.Thread) {
	at := top(t)
	requests := d.table.At(at.Location)
	var events []Event
	if len(d.table.Of(breakpoints.MethodEntry)) > 0 && len(requests) > 0 && d.isEntry(t, at) {
		events = d.match(events, requests, d.occur(breakpoints.MethodEntry, t, at))
	}
	if len(d.steps) > 0 {
		events = d.advanceStep(events, t)
	}
	if len(requests) > 0 {
		events = d.match(events, requests, d.occur(breakpoints.Breakpoint, t, at))
	}
	if d.report(t, events); rt.IsUnresolved(at.Code.Instrs[at.PC].Quick) {
		return // Hooks.Resolved follows
	}
	if t.Suspensions() > 0 || slices.ContainsFunc(requests, func(r *breakpoints.Request) bool { return r.Kind > breakpoints.MethodEntry }) {
		d.whenFree(t, func() { d.effect(t) })
	}
}

// isEntry reports whether a hooked instruction is the first that its frame runs.
func (d *Target) isEntry(t *rt.Thread, at rt.Activation) bool {
	if !at.Code.Body.IsTarget(0) {
		return at.PC == 0
	}
	state := d.state(t)
	entry := at.PC == 0 && state.looping != at.FP
	if state.looping = 0; breakpoints.LoopsToStart(at.Location) {
		state.looping = at.FP
	}
	return entry
}

// effect reports what the top frame's instruction, which is resolved, is about to do.
func (d *Target) effect(t *rt.Thread) {
	at := top(t)
	source := &at.Code.Body.Instrs[at.PC]
	requests := d.table.At(at.Location)
	kind, ok := breakpoints.Effect(source.Op)
	if !ok || !slices.ContainsFunc(requests, func(r *breakpoints.Request) bool { return r.Kind == kind }) {
		return
	}
	o := d.occur(kind, t, at)
	stack := operands{d.Machine, at.FP + heap.Addr(at.Code.Instrs[at.PC].Top)}
	switch kind {
	case breakpoints.MethodExit:
		stack.popValue(o, at.Code.Result)
	case breakpoints.FieldRead, breakpoints.FieldWrite:
		if o.Field = at.Code.Pool.Resolved(int(source.A)).Field; kind == breakpoints.FieldWrite {
			stack.popValue(o, o.Field.Type)
		}
		if !o.Field.IsStatic() {
			if o.Object = stack.pop('L').Ref(); o.Object == 0 {
				return
			}
		}
	case breakpoints.ElementWrite:
		stack.popValue(o, "IJFDLBCS"[source.Op-bytecode.Iastore])
		o.Index, o.Object = stack.pop('I').Int(), stack.pop('L').Ref()
		if o.Object == 0 || o.Index < 0 || int(o.Index) >= d.Heap.Length(o.Object) {
			return
		}
		o.Type = d.ClassOf(o.Object).Component.Type
	case breakpoints.LocalWrite:
		if source.Op == bytecode.Iinc {
			o.Type, o.Value = 'I', rt.Int(d.Slot(at.FP+at.Code.SlotOffset(int(source.A))).Int()+int32(source.B))
		} else {
			stack.popValue(o, "IJFDL"[source.Op-bytecode.Istore])
		}
	}
	d.report(t, d.match(nil, requests, o))
}

// operands reads an operand stack from the top down, without changing it.
type operands struct {
	machine *rt.Machine
	top     heap.Addr
}

func (s *operands) pop(typ byte) rt.Value {
	switch typ {
	case 'V':
		return 0
	case 'J', 'D':
		s.top -= rt.SlotSize
	}
	s.top -= rt.SlotSize
	return *s.machine.Slot(s.top)
}

func (s *operands) popValue(o *breakpoints.Occurrence, typ byte) { o.Type, o.Value = typ, s.pop(typ) }

func (d *Target) thrown(t *rt.Thread) {
	if o := d.throwing(t, t.Exception); o != nil {
		d.announce(o)
	}
}

func (d *Target) ignoresThrow(t *rt.Thread, throwable heap.Ref) bool {
	o := d.throwing(t, throwable)
	return o == nil || !slices.ContainsFunc(d.table.Of(breakpoints.Exception), o.MayInterest)
}

// throwing describes a throw from the top frame, or returns nil if nobody can be told of it.
func (d *Target) throwing(t *rt.Thread, throwable heap.Ref) *breakpoints.Occurrence {
	if len(d.table.Of(breakpoints.Exception)) == 0 {
		return nil
	}
	at := innermost(t)
	if at.Code == nil {
		return nil
	}
	o := d.occur(breakpoints.Exception, t, at)
	o.Object = throwable
	for a := range t.Activations {
		if d.IsHelper(a.Code.Method.Class) || t.Frames[a.Frame].Flags&rt.Entering != 0 {
			continue
		}
		if handler, ok := a.Handler(d.ClassOf(throwable)); ok {
			o.Catch, o.CatchFP = rt.Location{Code: a.Code, PC: handler}, a.FP
			break
		}
	}
	return o
}

func (d *Target) classPrepared(t *rt.Thread, c *rt.Class) {
	if d.reportRebound(d.table.ClassPrepared(c)); d.InPast() {
		d.adopt(c)
	} else if d.IsSkippable(c) {
		d.reviewShortcuts()
	}
	if len(d.table.Of(breakpoints.ClassPrepare)) == 0 {
		return
	}
	d.whenFree(t, func() { // a class is linked in one go with its supertypes
		o := d.occur(breakpoints.ClassPrepare, t, rt.Activation{})
		o.Class = c
		d.announce(o)
	})
}

// classesUnloaded ends the requests about what has gone, unless they can be taken back to it. One with a Place waits for the class to come again.
func (d *Target) classesUnloaded(classes []*rt.Class) {
	for _, r := range d.Requests() {
		if subject := subjectOf(r); subject != nil && subject.IsUnloaded() && d.Timeline == nil {
			d.Remove(r)
		}
	}
	d.reportRebound(d.table.Orphans())
	for _, c := range classes {
		if d.IsVisible(c) && !c.IsArray() {
			o := d.occur(breakpoints.ClassUnload, nil, rt.Activation{})
			o.Class = c
			d.announce(o)
		}
	}
}

func (d *Target) reportRebound(requests []*breakpoints.Request) {
	for _, r := range requests {
		d.deliver(&EventSet{Events: []Event{{Kind: breakpoints.Rebound, Request: r}}})
	}
}

func (d *Target) monitor(t *rt.Thread, what rt.MonitorEvent) {
	kind := breakpoints.MonitorContended + breakpoints.Kind(what.Stage)
	if len(d.table.Of(kind)) == 0 {
		return
	}
	if at := innermost(t); at.Code != nil {
		o := d.occur(kind, t, at)
		o.Object, o.Timeout, o.TimedOut = what.Object, what.Timeout.Milliseconds(), what.TimedOut
		if what.Stage >= rt.MonitorWaiting { // the location is always in Object.wait
			o.Class = d.ClassOf(what.Object)
		}
		d.announce(o)
	}
}

func (d *Target) milestone(t *rt.Thread, reached rt.Milestone) {
	switch reached {
	case rt.Booted:
		d.Main = t
		// Clients count on HotSpot's having prepared these, and name them before they are thrown.
		for _, class := range d.CommonExceptions() {
			_ = t.Link(class) // the JDK's classes need no Java to link
		}
		d.SuspendAll()
		d.state(t).atEvent = true
		d.booted()
	case rt.ThreadStarted:
		for t.Suspensions() < d.allSuspended {
			d.Suspend(t)
		}
		d.catchThread(t)
		d.whenFree(t, func() { d.announce(d.occur(breakpoints.ThreadStart, t, rt.Activation{})) })
	case rt.Remounted:
		d.catchThread(t)
	case rt.ThreadEnding:
		d.CancelStep(t)
		d.announce(d.occur(breakpoints.ThreadEnd, t, rt.Activation{}))
		d.forgetEnded(t)
	case rt.Exiting:
		d.exiting = true
		d.announce(d.occur(breakpoints.Exiting, t, rt.Activation{}))
	}
}

// catchThread applies what was asked of a thread while it had no carrier.
func (d *Target) catchThread(t *rt.Thread) {
	if len(d.owed) > 0 {
		for range d.owed[t.JavaID()] {
			d.Suspend(t)
		}
		delete(d.owed, t.JavaID())
	}
	if s := d.stepOf(t); s != nil && s.stride.Thread == nil {
		s.stride.Thread = t
		d.arm(s, t)
	}
}
