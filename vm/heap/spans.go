package heap

import (
	"errors"

	"jdbg/vm/sys"
)

// Span is a range of the arena.
type Span struct {
	Start, End Addr
	// FromZero says that the range must read as zero whenever it is not in use.
	FromZero bool
}

// InUse lists what a checkpoint must keep, apart from the stacks. The compilers' profiles are a cache.
func (h *Heap) InUse() []Span {
	spans := []Span{{Start: Registers, End: Registers + PageSize}}
	for _, r := range []region{h.records, h.pinned, h.statics, h.handles} {
		spans = append(spans, Span{r.start, r.top, true})
	}
	for _, r := range []region{h.eden(), h.from, h.old} {
		spans = append(spans, Span{Start: r.start, End: r.top})
	}
	for _, r := range []region{h.pinned, h.handles, h.old} {
		first, end := r.start>>CardShift, r.top>>CardShift+1
		spans = append(spans, Span{Start: Cards + first, End: Cards + end}, Span{Start: arenaSize + 4*first, End: arenaSize + 4*end})
	}
	start := directStart
	for _, free := range h.Direct.freePages {
		spans, start = append(spans, Span{start, free.start, true}), free.start+free.size
	}
	return spans
}

// Tenured returns the part of the old space that is in use, and the whole of it.
func (h *Heap) Tenured() (used, whole Span) {
	return Span{Start: h.old.start, End: h.old.top}, Span{Start: h.old.start, End: h.old.end}
}

// ForgetProfiles frees all that NewProfile has returned.
func (h *Heap) ForgetProfiles() {
	clear(h.Bytes(h.profiles.start, int(h.profiles.used())))
	h.profiles.top, h.freeProfiles = h.profiles.start, nil
}

// Tidy empties eden, which a checkpoint then need not keep. It clears no reference.
func (h *Heap) Tidy() {
	keep := h.References.Keep
	h.References.Keep = true
	h.collect(Collection{}, func() { h.collectYoung(false) })
	h.References.Keep = keep
}

// mappedFile is a file that lies over direct memory, or that is parked elsewhere.
type mappedFile struct {
	size   int
	parked []byte
}

// NoteMapping records that a file lies over size bytes of direct memory, or none if size is 0.
func (h *Heap) NoteMapping(at Addr, size int) {
	if h.files == nil {
		h.files = map[Addr]*mappedFile{}
	}
	if h.files[at] = (&mappedFile{size: size}); size == 0 {
		delete(h.files, at)
	}
}

// Mappings lists the files that lie over direct memory. A page past a file's end faults.
func (h *Heap) Mappings() (spans []Span) {
	for at, file := range h.files {
		if file.parked == nil {
			spans = append(spans, Span{Start: at, End: at + Addr(file.size)})
		}
	}
	return spans
}

// ParkMappings replaces the mapped files by plain memory, so that a replay cannot write to them.
func (h *Heap) ParkMappings() error {
	for at, file := range h.files {
		if file.parked != nil {
			continue
		}
		parking, err := sys.Reserve(file.size)
		if err != nil {
			return err
		}
		if err := sys.MoveMapping(h.Bytes(at, file.size), parking); err != nil {
			sys.Unreserve(parking)
			return err
		}
		file.parked = parking
		if err := sys.UnmapOver(h.Bytes(at, file.size)); err != nil {
			return err
		}
	}
	return nil
}

// UnparkMappings undoes ParkMappings.
func (h *Heap) UnparkMappings() (err error) {
	for at, file := range h.files {
		if file.parked != nil {
			err = errors.Join(err, sys.MoveMapping(file.parked, h.Bytes(at, file.size)))
			sys.Unreserve(file.parked)
			file.parked = nil
		}
	}
	return err
}

// TrackOrigins follows the objects of some shapes until stop. For one that existed
// when tracking began, origin returns where it then was; for any other, null.
func (h *Heap) TrackOrigins(wanted func(Shape) bool) (origin func(Ref) Ref, stop func()) {
	type move struct{ from, to Ref }
	var moves []move
	list := func(start, end Addr) {
		for a := start; a < end; a += h.SizeOf(refAt(a)) {
			if wanted(h.ShapeOf(refAt(a))) {
				moves = append(moves, move{refAt(a), refAt(a)})
			}
		}
	}
	list(edenStart, *h.Word(EdenTop))
	list(h.from.start, h.from.top)
	unmoved, pinned := h.old.top, h.pinned.top // tenured objects are listed only once they are about to move
	stop = h.WatchMoves(func(forward func(Ref) Ref, full bool) {
		if full {
			list(oldStart, unmoved)
			unmoved = oldStart
		}
		alive := moves[:0]
		for _, m := range moves {
			if m.to = forward(m.to); m.to != 0 {
				alive = append(alive, m)
			}
		}
		moves = alive
	})
	return func(r Ref) Ref {
		if r.Addr() < pinned || r.Addr() >= oldStart && r.Addr() < unmoved {
			return r
		}
		for _, m := range moves {
			if m.to == r {
				return m.from
			}
		}
		return 0
	}, stop
}
