package debugger

import (
	"errors"

	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// ObjectID names one object, and is never reused. 0 is null.
type ObjectID uint64

// ErrCollected says that an ObjectID names no live object.
var ErrCollected = errors.New("the object has been collected")

// Objects is the table of ObjectIDs.
//
// An ID does not keep its object alive, unless it is pinned, or was handed out
// at a stop that is not over yet: what a user is looking at does not vanish.
type Objects struct {
	heap   *heap.Heap
	lastID ObjectID
	byID   map[ObjectID]*object
	byRef  map[heap.Ref]*object
	young  []*object // those that a young collection can move
	held   []*object // pinned until the stop is over
	// stopped is set from a suspension until no thread is suspended.
	stopped bool
}

type object struct {
	id     ObjectID
	ref    heap.Ref
	handle heap.Handle // while pins is not 0
	pins   int
	held   bool
	issued int
}

func newObjects(h *heap.Heap) *Objects {
	o := &Objects{heap: h, byID: map[ObjectID]*object{}, byRef: map[heap.Ref]*object{}}
	h.WatchMoves(o.move)
	return o
}

// ID returns the ID of an object.
func (o *Objects) ID(ref heap.Ref) ObjectID {
	if ref == 0 {
		return 0
	}
	entry := o.byRef[ref]
	if entry == nil {
		o.lastID++
		entry = &object{id: o.lastID, ref: ref}
		o.byID[entry.id] = entry
		o.index(entry)
	}
	if entry.issued++; o.stopped {
		o.hold(entry)
	}
	return entry.id
}

// Fresh is ID for an object that the debugger has made, and that nothing else
// holds. It lives until the end of this stop, or else of the next.
func (o *Objects) Fresh(ref heap.Ref) ObjectID {
	id := o.ID(ref)
	if id != 0 {
		o.hold(o.byID[id])
	}
	return id
}

// Ref returns the object that an ID names.
func (o *Objects) Ref(id ObjectID) (heap.Ref, error) {
	if entry := o.byID[id]; entry != nil {
		return entry.ref, nil
	} else if id != 0 {
		return 0, ErrCollected
	}
	return 0, nil
}

// Pin keeps an object alive until a matching Unpin.
func (o *Objects) Pin(id ObjectID) {
	if entry := o.byID[id]; entry != nil {
		if entry.pins++; entry.pins == 1 {
			entry.handle = o.heap.NewHandle(entry.ref)
		}
	}
}

// Unpin undoes one Pin.
func (o *Objects) Unpin(id ObjectID) {
	if entry := o.byID[id]; entry != nil && entry.pins > 0 {
		if entry.pins--; entry.pins == 0 {
			o.heap.Release(entry.handle)
		}
	}
}

// Dispose gives back count of the times that an ID was handed out. When all are back, it names nothing.
func (o *Objects) Dispose(id ObjectID, count int) {
	if entry := o.byID[id]; entry != nil {
		if entry.issued -= count; entry.issued <= 0 {
			o.forget(entry)
		}
	}
}

func (o *Objects) forget(entry *object) {
	if entry.pins > 0 {
		o.heap.Release(entry.handle)
	}
	delete(o.byID, entry.id)
	delete(o.byRef, entry.ref)
	entry.ref = 0
}

func (o *Objects) hold(entry *object) {
	if !entry.held {
		entry.held, o.held = true, append(o.held, entry)
		o.Pin(entry.id)
	}
}

func (o *Objects) endStop() {
	for _, entry := range o.held {
		entry.held = false
		o.Unpin(entry.id)
	}
	o.held, o.stopped = o.held[:0], false
}

func (o *Objects) reset() {
	o.endStop()
	for _, entry := range o.byID {
		o.forget(entry)
	}
}

func (o *Objects) index(entry *object) {
	if o.byRef[entry.ref] = entry; !heap.IsTenured(entry.ref) {
		o.young = append(o.young, entry)
	}
}

func (o *Objects) move(forward func(heap.Ref) heap.Ref, full bool) {
	moving := o.young
	if o.young = nil; full {
		moving = moving[:0]
		for _, entry := range o.byID {
			moving = append(moving, entry)
		}
	}
	for _, entry := range moving {
		delete(o.byRef, entry.ref)
	}
	for _, entry := range moving {
		if entry.ref != 0 {
			entry.ref = forward(entry.ref)
		}
		if entry.ref == 0 {
			delete(o.byID, entry.id)
		} else {
			o.index(entry)
		}
	}
}

// Value is a Java value in a form that outlasts a collection.
type Value struct {
	// Type is a primitive type's letter, V for void, L for any reference, or 0 for no value.
	Type byte
	// Bits is an rt.Value, or the ObjectID of a reference.
	Bits uint64
}

// Keep makes a Value, given the first character of its descriptor.
func (o *Objects) Keep(typ byte, v rt.Value) Value {
	if rt.IsReference(typ) {
		return Value{'L', uint64(o.ID(v.Ref()))}
	}
	return Value{typ, uint64(v)}
}

// Raw undoes Keep.
func (o *Objects) Raw(v Value) (rt.Value, error) {
	if v.Type != 'L' {
		return rt.Value(v.Bits), nil
	}
	ref, err := o.Ref(ObjectID(v.Bits))
	return rt.Ref(ref), err
}
