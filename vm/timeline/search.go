package timeline

import (
	"errors"
	"iter"

	"jdbg/vm/heap"
	"jdbg/vm/rt"
	"jdbg/vm/world"
)

// Stretch is a part of history with no seam in it. It includes From, but not To.
type Stretch struct{ From, To world.Moment }

// Lengths, in ticks, for the first of the stretches that Backwards yields.
const (
	ShortestStretch = 2_000 // for a search, since what it seeks is mostly near
	LongestStretch  = 1 << 50
)

// Backwards yields the history between two moments in stretches, latest first. They grow to whole intervals between checkpoints.
func (t *Timeline) Backwards(earliest, end world.Moment, firstTicks int64) iter.Seq[Stretch] {
	const growth = 64
	return func(yield func(Stretch) bool) {
		for ticks := firstTicks; earliest.Before(end) && t.Start().Before(end); {
			i, found := t.search(end)
			if found && t.checkpoints[i].seam != nil {
				end = t.checkpoints[i].seam.from
				continue
			}
			from := t.checkpoints[i-1].at
			for _, later := range []world.Moment{earliest, world.StartOf(end.Tick - ticks)} {
				if from.Before(later) {
					from = later
				}
			}
			if !yield(Stretch{from, end}) {
				return
			}
			end, ticks = from, min(ticks*growth, LongestStretch)
		}
	}
}

// Anchor returns a function that comes back to the current state of a replay, with every object at the address that it has now.
func (t *Timeline) Anchor() (comeBack func() error) {
	c := t.save(false)
	t.release(t.anchor)
	t.anchor = c
	return func() error { return t.restore(c) }
}

// ErrLostObject says that an object cannot be told from others in another replay.
var ErrLostObject = errors.New("the object cannot be followed through time, since no variable leads to it or a debugger's change is in the way")

// Path names an object at one moment, in any replay: by a variable, and the fields and elements that lead on from it.
type Path struct {
	root    string
	offsets []heap.Addr
	Class   string
}

// PathTo returns a shortest path to an object.
func PathTo(m *rt.Machine, target heap.Ref) (Path, error) {
	type step struct {
		object heap.Ref
		from   int32 // an earlier step, or the complement of an index into names
		offset uint32
	}
	var steps []step
	var names []string
	seen, found := m.Heap.NewSet(), false
	reach := func(s step) {
		if !found && seen.Add(s.object) {
			steps, found = append(steps, s), s.object == target
		}
	}
	for r := range roots(m) {
		if rt.IsReference(r.typ) {
			reach(step{object: *m.Heap.RefAt(r.at), from: ^int32(len(names))})
			if names = append(names, r.name); found {
				break
			}
		}
	}
	for i := 0; i < len(steps) && !found; i++ {
		holder := steps[i].object
		m.Heap.Slots(holder, func(slot heap.Addr) { reach(step{*m.Heap.RefAt(slot), int32(i), uint32((slot - holder.Addr()) / 4)}) })
	}
	if !found {
		return Path{}, ErrLostObject
	}
	path, last := Path{Class: m.ClassOf(target).Name}, steps[len(steps)-1]
	for ; last.from >= 0; last = steps[last.from] {
		path.offsets = append(path.offsets, 4*heap.Addr(last.offset))
	}
	path.root = names[^last.from]
	return path, nil
}

// Resolve returns the object that the path leads to.
func (p Path) Resolve(m *rt.Machine) (object heap.Ref, err error) {
	for r := range roots(m) {
		if r.name == p.root && rt.IsReference(r.typ) {
			object = *m.Heap.RefAt(r.at)
			break
		}
	}
	for i := len(p.offsets) - 1; i >= 0 && object != 0; i-- {
		holder := object
		object = 0
		m.Heap.Slots(holder, func(slot heap.Addr) {
			if slot == holder.Addr()+p.offsets[i] {
				object = *m.Heap.RefAt(slot)
			}
		})
	}
	if object == 0 || m.ClassOf(object).Name != p.Class {
		return 0, ErrLostObject
	}
	return object, nil
}

// SeamAt returns where the seam that ends at a moment starts, if there is one.
func (t *Timeline) SeamAt(at world.Moment) (from world.Moment, ok bool) {
	if c := t.latest(at); c.at == at && c.seam != nil {
		return c.seam.from, true
	}
	return from, false
}

// Across calls here and then there, in the states on the two sides of the seam that ends at a moment, with every
// object at the same address in both. It calls neither if the debugger altered nothing, so that a Path holds on both sides.
func (t *Timeline) Across(at world.Moment, forwards bool, here, there func()) error {
	if c := t.latest(at); c.at != at || c.seam == nil || !c.seam.altered || forwards && !t.Now().Before(at) {
		return nil
	}
	t.leave()
	c := t.latest(at)
	if c.seam.before == nil {
		return ErrLostObject
	}
	first, second := new(*c), c.seam.before // a copy, which is never the present
	if forwards {
		first, second = second, first
	}
	if err := t.restore(first); err != nil {
		return err
	}
	here()
	err := t.restore(second)
	if err == nil {
		there()
	}
	return err
}
