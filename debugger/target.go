package debugger

import (
	"slices"

	"jdbg/breakpoints"
	"jdbg/inspect/explain"
	"jdbg/vm"
	"jdbg/vm/rt"
)

// Target is the machine as a debugger sees it. It belongs to the machine's goroutine: see Session.Do.
type Target struct {
	*vm.VM
	// Objects gives objects names that outlast a collection.
	Objects *Objects
	// Main is the thread that runs the main method.
	Main *rt.Thread
	// Evaluations counts those that may have changed the program.
	Evaluations int

	traveller
	unmounted
	// reviewDue is set while a review of the shortcuts is posted.
	reviewDue bool

	table     *breakpoints.Table
	listeners []*func(*EventSet)
	threads   map[*rt.Thread]*threadState
	ending    []*rt.Thread
	steps     map[int64]*step // by the thread's JavaID
	// allSuspended counts the calls of SuspendAll in force, which also hold for threads that start later.
	allSuspended int
	// owed counts the suspensions of threads that have no carrier, by JavaID.
	owed       map[int64]int
	occurrence breakpoints.Occurrence // reused, so that a condition that is false allocates nothing
	booted     func()
	explainer  *explain.Explainer
}

func newTarget(machine *vm.VM, booted func()) *Target {
	d := &Target{
		VM: machine, Objects: newObjects(machine.Heap), table: breakpoints.NewTable(machine.Machine),
		threads: map[*rt.Thread]*threadState{}, steps: map[int64]*step{}, owed: map[int64]int{}, booted: booted,
	}
	d.lent = map[int64]*rt.Thread{}
	machine.Heap.WatchMoves(d.moveVirtuals)
	hooks := &machine.Hooks
	hooks.Instruction, hooks.Resolved = d.instruction, d.effect
	hooks.CodePrepared, hooks.ClassPrepared = d.table.CodePrepared, d.classPrepared
	hooks.Thrown, hooks.FramePopped, hooks.Milestone = d.thrown, d.framePopped, d.milestone
	hooks.IgnoresThrow = d.ignoresThrow
	hooks.ClassRedefined, hooks.Monitor = d.classRedefined, d.monitor
	hooks.Native, hooks.NativeReturning, hooks.FieldExposed = d.nativeEntered, d.nativeReturning, d.table.FieldExposed
	hooks.CodeDropped, hooks.ClassesUnloaded = d.table.CodeDropped, d.classesUnloaded
	return d
}

// Listen has the machine's goroutine call f with each EventSet, after its threads are suspended. It must not block.
func (d *Target) Listen(f func(*EventSet)) (stop func()) {
	d.listeners = append(slices.Clip(d.listeners), &f)
	return func() {
		d.listeners = slices.DeleteFunc(slices.Clone(d.listeners), func(other *func(*EventSet)) bool { return other == &f })
	}
}

// Add makes a request active. A step replaces any that its thread has, and is the only kind that can be refused.
func (d *Target) Add(r *breakpoints.Request) error {
	if r.Kind == breakpoints.Step {
		if err := d.beginStep(r); err != nil {
			return err
		}
	}
	d.table.Add(r)
	if d.reviewShortcuts(); instanceOf(r) != 0 {
		if _, err := d.Mark(); err == nil { // the program may have let go of the object by the time that it goes back
			d.watched.follow(d, d.watchedObjects())
		}
	}
	return nil
}

// Remove ends a request. Adding it again enables it under the same ID.
func (d *Target) Remove(r *breakpoints.Request) {
	d.table.Remove(r)
	if r.Kind == breakpoints.Step {
		d.endStep(r)
	} else {
		d.reviewShortcuts()
	}
}

// Requests lists the active requests by ID.
func (d *Target) Requests() []*breakpoints.Request { return d.table.All() }

// RequestsOf lists the active requests of a kind.
func (d *Target) RequestsOf(kind breakpoints.Kind) []*breakpoints.Request { return d.table.Of(kind) }

// Detach removes every request, forgets every ObjectID and lets every thread run.
func (d *Target) Detach() {
	d.Hooks.Blocked, d.Hooks.Unmounted = nil, nil
	for _, r := range d.Requests() {
		d.Remove(r)
	}
	d.allSuspended = 0
	clear(d.owed)
	for _, t := range d.Threads {
		for _, call := range d.state(t).calls {
			call.abandoned = true
		}
		for t.Suspensions() > 0 {
			d.Resume(t)
		}
	}
	d.Objects.reset()
}

// LoadedClasses lists the classes, interfaces and array types that are ready for use, oldest first.
func (d *Target) LoadedClasses() []*rt.Class {
	return slices.DeleteFunc(slices.Clone(d.Classes[1:]), func(c *rt.Class) bool { return !d.IsVisible(c) })
}

// IsVisible reports whether LoadedClasses lists a class.
func (d *Target) IsVisible(c *rt.Class) bool {
	return c.State >= rt.Linked && !c.IsPrimitive() && !d.IsHelper(c) && !c.IsTrusted()
}

// VisibleClasses lists the classes that a loader has defined or been asked for, and their array types.
func (d *Target) VisibleClasses(l *rt.Loader) []*rt.Class {
	return slices.DeleteFunc(slices.Clone(d.Classes[1:]), func(c *rt.Class) bool {
		element := c.Element()
		return c.IsPrimitive() || d.IsHelper(c) || !element.IsPrimitive() && l.Classes[element.Name] != element
	})
}

// Locate returns the instructions at a place in the classes loaded so far, without hooking them.
func (d *Target) Locate(place *breakpoints.Place) []rt.Location {
	var locations []rt.Location
	for _, c := range d.LoadedClasses() {
		found, _ := place.In(d.Machine, c)
		locations = append(locations, found...)
	}
	return locations
}
