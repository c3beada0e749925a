package debugger

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// A virtual thread with no carrier has its frames in the heap. To a front end it
// is lent as a copy: a thread that can be looked at, and evaluated on in the
// sandbox. A copy lasts until the Session.Do that asked for it returns, and its ID asks for it again.

// ErrNoCarrier refuses what a copy cannot do.
var ErrNoCarrier = errors.New("this virtual thread has no carrier, so it cannot be changed: step it first")

const (
	// copyIDs is added to a virtual thread's own ID, to keep it apart from those of platform threads.
	copyIDs = 1_000_000_000
	// MaxUnmounted is how many of the oldest ListedThreads yields.
	MaxUnmounted   = 1000
	roomToEvaluate = 256 << 10
)

// unmounted is the part of a Target that this file needs.
type unmounted struct {
	// virtuals holds every VirtualThread weakly. Finding them walks the heap, so that is done only if there may be new ones.
	virtuals []heap.Ref
	foundAt  [2]int64
	lent     map[int64]*rt.Thread
}

func (d *Target) findVirtuals() []heap.Ref {
	class, identifiers := d.Boot.Classes["java/lang/VirtualThread"], d.Boot.Classes["java/lang/Thread$ThreadIdentifiers"]
	if class == nil || identifiers == nil {
		return nil
	}
	now := [2]int64{d.Slot(heap.Addr(d.Static(identifiers, "NEXT_TID_OFFSET"))).Long()}
	if d.Timeline != nil {
		now[1] = int64(d.Timeline.Restores)
	}
	if now != d.foundAt {
		d.virtuals, d.foundAt = d.Instances(class, 0), now
		slices.SortFunc(d.virtuals, func(a, b heap.Ref) int { return cmp.Compare(d.JavaID(a), d.JavaID(b)) })
	}
	return d.virtuals
}

func (d *Target) moveVirtuals(forward func(heap.Ref) heap.Ref, _ bool) {
	if d.Timeline != nil && d.foundAt[1] != int64(d.Timeline.Restores) { // they are another time's
		d.virtuals = nil
	}
	for i, virtual := range d.virtuals {
		d.virtuals[i] = forward(virtual)
	}
	d.virtuals = slices.DeleteFunc(d.virtuals, func(virtual heap.Ref) bool { return virtual == 0 })
}

// Unmounted lists the live virtual threads that have no carrier, oldest first. There are none to see while the program runs.
func (d *Target) Unmounted() []heap.Ref {
	if d.allSuspended == 0 {
		return nil
	}
	carried := map[heap.Ref]bool{}
	for _, t := range d.Threads {
		carried[t.Virtual()] = true
	}
	return slices.DeleteFunc(slices.Clone(d.findVirtuals()), func(virtual heap.Ref) bool {
		state, _ := d.unmountedState(virtual)
		return carried[virtual] || state == rt.Terminated
	})
}

func (d *Target) copyOf(virtual heap.Ref, room heap.Addr) *rt.Thread {
	t := d.Copy(virtual, room)
	t.ID = copyIDs + d.JavaID(virtual)
	t.State, _ = d.unmountedState(virtual)
	return t
}

// AllThreads yields LiveThreads, and then a copy of each that is Unmounted, which lasts only until the next, and cannot evaluate.
func (d *Target) AllThreads(yield func(*rt.Thread) bool) { d.eachThread(math.MaxInt, yield) }

// ListedThreads is as much of AllThreads as is worth showing.
func (d *Target) ListedThreads(yield func(*rt.Thread) bool) { d.eachThread(MaxUnmounted, yield) }

func (d *Target) eachThread(mostCopies int, yield func(*rt.Thread) bool) {
	for _, t := range d.LiveThreads() {
		if !yield(t) {
			return
		}
	}
	virtuals := d.Unmounted()
	for _, virtual := range virtuals[:min(len(virtuals), mostCopies)] {
		t := d.copyOf(virtual, 0)
		more := yield(t)
		if t.Discard(); !more {
			return
		}
	}
}

// Thread returns the one of AllThreads that has an ID, or nil.
func (d *Target) Thread(id int64) *rt.Thread {
	if i := slices.IndexFunc(d.Threads, func(t *rt.Thread) bool { return t.ID == id && !t.Aside }); i >= 0 {
		return d.Threads[i]
	}
	if id > copyIDs && d.lent[id] == nil {
		virtuals := d.Unmounted()
		if i := slices.IndexFunc(virtuals, func(virtual heap.Ref) bool { return copyIDs+d.JavaID(virtual) == id }); i >= 0 {
			d.lent[id] = d.copyOf(virtuals[i], roomToEvaluate)
		}
	}
	return d.lent[id]
}

// takeBackCopies must come before a collection or a checkpoint.
func (d *Target) takeBackCopies() {
	for id, t := range d.lent {
		t.Discard()
		delete(d.lent, id)
	}
}
