package debugger

import (
	"context"
	"errors"
	"slices"

	"jdbg/breakpoints"
	"jdbg/inspect/expr"
	"jdbg/vm"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
	"jdbg/vm/timeline"
	"jdbg/vm/world"
)

// LastWrite goes back to just before some storage of a scope was last written, in whichever thread.
func (d *Target) LastWrite(ctx context.Context, s expr.Storage, scope expr.Scope) error {
	switch {
	case s.Field != nil && s.Object == 0 && !s.Field.IsStatic():
		return errors.New("say which object's field")
	case s.Field != nil:
		return d.lastFieldWrite(ctx, s.Object, s.Field)
	case s.Object != 0:
		return d.lastElementWrite(ctx, s.Object, s.Index)
	case s.Slot >= scope.Frame.Code.Body.Code.MaxLocals:
		return errors.New("an operand has no writes to look for")
	}
	return d.lastLocalWrite(ctx, *scope.Frame, s.Slot)
}

func (d *Target) lastLocalWrite(ctx context.Context, frame vm.Frame, slot int) error {
	thread, own := frame.Thread.JavaID(), positionOf(frame.Thread, frame.Activation)
	inFrame := breakpoints.Condition(func(o *breakpoints.Occurrence) (bool, error) {
		return own.isFrame(positionOf(o.Thread, top(o.Thread))) && o.Thread.JavaID() == thread, nil
	})
	inClass := breakpoints.Classes(func(c *rt.Class) bool { return isSameClass(c, own.method.Class) })
	store := &breakpoints.Request{ID: -1, Kind: breakpoints.LocalWrite, Location: frame.Location, Slot: slot, Filters: []breakpoints.Filter{inFrame}}
	entry := &breakpoints.Request{ID: -1, Kind: breakpoints.MethodEntry, Filters: []breakpoints.Filter{inClass, inFrame}}
	return d.travel(ctx, func(origin world.Moment) (landing, error) {
		done := d.borrow(store, entry)
		found, err := d.searchBack(ctx, &trail{}, origin, func(r *breakpoints.Request) bool { return r == store || r == entry })
		switch found.request {
		case nil:
			found = landing{at: origin, note: unwritten}
		case entry:
			found = landing{at: found.at, note: "It has had its value since the method was called."}
		}
		found.done = done
		return found, err
	})
}

const unwritten = "It has not changed since the recording starts."

// borrow adds requests for the length of a move.
func (d *Target) borrow(requests ...*breakpoints.Request) (done func()) {
	for _, r := range requests {
		d.table.Add(r)
	}
	d.listen(nil)
	return func() {
		for _, r := range requests {
			d.table.Remove(r)
		}
	}
}

func (d *Target) lastFieldWrite(ctx context.Context, holder heap.Ref, field *rt.Field) error {
	w := &writeSearch{d: d, holder: d.Objects.ID(holder), typ: field.Type}
	w.request = &breakpoints.Request{Kind: breakpoints.FieldWrite, Field: field}
	w.locate = func(holder heap.Ref) (heap.Addr, bool) {
		exists := d.retarget(w.request, d.current(field.Class))
		return fieldAddress(holder, w.request.Field), exists
	}
	return w.travel(ctx, d.GetField(holder, field))
}

func (d *Target) lastElementWrite(ctx context.Context, array heap.Ref, index int32) error {
	w := &writeSearch{d: d, holder: d.Objects.ID(array), typ: d.ClassOf(array).Component.Type}
	w.request = &breakpoints.Request{Kind: breakpoints.ElementWrite, Element: w.typ, Index: index}
	w.locate = func(array heap.Ref) (heap.Addr, bool) {
		return array.Addr() + heap.ArrayBase + heap.Addr(int(index)*rt.SizeOfType(w.typ)), true
	}
	at, _ := w.locate(array)
	return w.travel(ctx, d.Load(at, w.typ))
}

// writeSearch looks for the instruction that last stored to a variable. Natives
// store too, such as arraycopy and compareAndSet, and have no instruction to
// hook. So the variable's value is checked as well, and if no instruction
// explains it, the moment that it changed is found by bisection.
type writeSearch struct {
	d       *Target
	trail   trail
	request *breakpoints.Request
	holder  ObjectID
	typ     byte
	value   Value // that the variable has at the start of the search
	locate  func(holder heap.Ref) (at heap.Addr, exists bool)
}

func (w *writeSearch) travel(ctx context.Context, value rt.Value) error {
	d := w.d
	w.value, w.request.ID = d.Objects.Keep(w.typ, value), -1
	var ids []ObjectID
	if w.holder != 0 {
		ids, w.request.Filters = append(ids, w.holder), append(w.request.Filters, d.OnInstance(w.holder))
	}
	if w.value.Type == 'L' && w.value.Bits != 0 {
		ids = append(ids, ObjectID(w.value.Bits))
	}
	return d.travel(ctx, func(origin world.Moment) (landing, error) {
		w.trail.follow(d, ids)
		done := d.borrow(w.request)
		found, err := w.search(ctx, origin)
		found.done = done
		return found, err
	})
}

func (w *writeSearch) search(ctx context.Context, origin world.Moment) (landing, error) {
	d, later := w.d, origin
	for stretch := range d.Timeline.Backwards(d.Timeline.Start(), origin, timeline.ShortestStretch) {
		if stretch.To != later {
			if holds, err := w.holdsAt(ctx, stretch.To); err != nil || !holds {
				return landing{at: later, note: "The debugger changed it here."}, err
			}
		}
		later = stretch.From
		found, err := w.trail.replay(ctx, d, stretch, func(r *breakpoints.Request) bool { return r == w.request }, nil)
		if err != nil {
			return found, err
		}
		if found.request != nil {
			if explains, err := w.explains(ctx, found); err != nil || explains {
				return found, err
			}
			return w.bisect(ctx, found.at, stretch.To, origin)
		}
		if holds, err := w.holdsAt(ctx, stretch.From); err != nil {
			return found, err
		} else if !holds {
			return w.bisect(ctx, d.Now(), stretch.To, origin)
		}
	}
	return landing{at: origin, note: unwritten}, nil
}

func (w *writeSearch) is(v rt.Value) bool {
	wanted, err := w.d.Objects.Raw(w.value)
	if size := rt.SizeOfType(w.typ); size < 8 {
		return err == nil && (v^wanted)&(1<<(8*size)-1) == 0
	}
	return v == wanted
}

// variable returns the variable's address, if it exists yet.
func (w *writeSearch) variable() (heap.Addr, bool) {
	holder, err := w.d.Objects.Ref(w.holder)
	if err != nil {
		return 0, false
	}
	return w.locate(holder)
}

// holdsAt goes to a moment, and reports whether the variable has its value then.
func (w *writeSearch) holdsAt(ctx context.Context, at world.Moment) (bool, error) {
	if err := w.trail.arrive(ctx, w.d, at); err != nil {
		return false, err
	}
	variable, exists := w.variable()
	if _, seam := w.d.Timeline.SeamAt(w.d.Now()); !exists && w.trail.lost && !seam {
		return false, timeline.ErrLostObject
	}
	return exists && w.is(w.d.Load(variable, w.typ)), nil
}

func (w *writeSearch) explains(ctx context.Context, store landing) (bool, error) {
	if err := w.trail.arrive(ctx, w.d, store.at); err != nil {
		return false, err
	}
	return slices.ContainsFunc(w.d.reenact(w.d.Current(), w.request), func(e Event) bool {
		stored, err := w.d.Objects.Raw(e.Value)
		return err == nil && w.is(stored)
	}), nil
}

// bisect finds the tick in which the variable got its value. A native runs in the tick that enters it.
func (w *writeSearch) bisect(ctx context.Context, without, with, origin world.Moment) (landing, error) {
	low, high := without.Tick, with.Tick+1
	for low+1 < high {
		middle := low + (high-low)/2
		holds, err := w.holdsAt(ctx, world.StartOf(middle))
		if err != nil {
			return landing{}, err
		}
		if holds {
			high = middle
		} else {
			low = middle
		}
	}
	at := world.StartOf(low)
	if at.Before(without) {
		at = without
	}
	if _, err := w.holdsAt(ctx, at); err != nil {
		return landing{}, err
	}
	_, exists := w.variable()
	switch t := w.d.Current(); {
	case !exists && w.value.Bits == 0:
		return landing{at: origin, note: "It has had its default value from the start."}, nil
	case t != nil && len(t.Frames) > 0 && t.Top().Code.Native != nil:
		return landing{at: at, note: "It gets its value in " + t.Top().Code.Method.String() + "."}, nil
	}
	return landing{at: at, note: "The machine itself gives it its value, before the next call or loop iteration."}, nil
}
