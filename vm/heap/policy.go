package heap

import "time"

// Stats counts the collector's work.
type Stats struct {
	Young, Full         int64
	YoungTime, FullTime time.Duration
	Allocated           int64 // bytes, not counting those now in eden
	LastYoung, LastFull Collection
	Peak                Occupancy // as collections have found it
}

// Collection describes one finished collection.
type Collection struct {
	Full, Requested bool
	Number          int64 // among those of its kind
	Before, After   Occupancy
	Start           time.Time
	Took            time.Duration
}

// Occupancy is the bytes of objects in each space.
type Occupancy [3]int64

// The spaces of an Occupancy.
const (
	Eden = iota
	Survivors
	Old
)

// Total adds up the spaces.
func (o Occupancy) Total() int64 { return o[Eden] + o[Survivors] + o[Old] }

// Occupancy measures all objects, dead or alive.
func (h *Heap) Occupancy() Occupancy {
	eden := h.eden()
	return Occupancy{eden.used(), h.from.used(), h.old.used()}
}

// Allocated counts the bytes of all objects that there have been.
func (h *Heap) Allocated() int64 { return h.Stats.Allocated + h.Occupancy()[Eden] }

// MakeRoom collects as needed so that size more bytes fit within the heap's
// limit, and reports whether they do. Every Ref that Go holds is stale afterwards.
func (h *Heap) MakeRoom(size Addr) bool {
	if h.edenHas(size) {
		return true
	}
	if h.frozenLimit != 0 {
		return h.makeRoomFrozen(size)
	}
	if int64(size) > h.config.MaxSize {
		return false
	}
	// The slack keeps a nearly full heap from collecting at every allocation.
	fits := func() bool { return h.Used()+int64(size)+h.config.MaxSize/64 <= h.config.MaxSize }
	oldIsDue := func() bool { return h.old.used()+int64(size) > h.nextFull || h.stressWantsFull() }
	if h.isLarge(size) && h.config.CollectEvery == 0 {
		if fits() && !oldIsDue() {
			h.limitEden(int64(size))
			return true
		}
	}
	h.collect(Collection{}, func() { h.collectYoung(false) })
	if !fits() || oldIsDue() {
		h.collect(Collection{Full: true}, func() { h.collectFull(false) })
		h.nextFull += int64(size)
	}
	if !fits() {
		h.collect(Collection{Full: true}, func() { h.collectFull(true) })
	}
	if h.isLarge(size) {
		h.limitEden(int64(size))
	}
	return fits()
}

// Collect collects the whole heap. Every Ref that Go holds is stale afterwards.
func (h *Heap) Collect() {
	h.collect(Collection{Full: true, Requested: true}, func() { h.collectFull(false) })
}

// CollectForMetadata is Collect for the sake of the groups that it may find dead.
func (h *Heap) CollectForMetadata(clearSoft bool) {
	if h.frozenLimit == 0 {
		h.collect(Collection{Full: true}, func() { h.collectFull(clearSoft) })
	}
}

func (h *Heap) stressWantsFull() bool { return h.config.CollectEvery != 0 && h.Stats.Young%64 == 0 }

func (h *Heap) collect(c Collection, run func()) {
	h.gather()
	c.Start, c.Before = time.Now(), h.Occupancy()
	h.Stats.Allocated += c.Before[Eden]
	run()
	c.Took, c.After = time.Since(c.Start), h.Occupancy()
	for space, peak := range h.Stats.Peak {
		h.Stats.Peak[space] = max(peak, c.Before[space])
	}
	if c.Full {
		h.Stats.Full++
		h.Stats.FullTime += c.Took
		c.Number = h.Stats.Full
		h.Stats.LastFull = c
		h.nextFull = max(firstFull, h.config.InitialSize, h.old.used()*2)
	} else {
		h.Stats.Young++
		h.Stats.YoungTime += c.Took
		c.Number = h.Stats.Young
		h.Stats.LastYoung = c
	}
	h.resetEden()
	h.config.Collected(c)
}

// adaptEden keeps eden small enough for the processor's cache while little
// survives. It doubles once the copying that a larger one might have saved has
// come to its size, so that a program that is only starting does not grow it.
func (h *Heap) adaptEden(copied int64) {
	if copied <= h.edenSize/24 {
		return
	}
	if h.copiedAtSize += copied; h.copiedAtSize >= h.edenSize {
		h.edenSize, h.copiedAtSize = min(h.edenSize*2, largestEden), 0
	}
}

func (h *Heap) edenCapacity() int64 {
	if h.config.CollectEvery != 0 {
		return min(h.config.CollectEvery, largestEden)
	}
	return min(h.edenSize, h.config.MaxSize/3)
}

func (h *Heap) resetEden() {
	*h.Word(EdenTop) = edenStart
	*h.Word(EdenLimit) = edenStart + Addr(h.edenCapacity())
	h.limitEden(0)
}

// limitEden shrinks eden so that filling it, after promised more bytes, stays within the limit.
func (h *Heap) limitEden(promised int64) {
	room := max(0, h.config.MaxSize-h.Used()-promised)
	*h.Word(EdenLimit) = min(*h.Word(EdenLimit), *h.Word(EdenTop)+Addr(room))
}

// MakeRoomRegardless is MakeRoom for an allocation that is known to have fitted, in a run that kept less garbage.
func (h *Heap) MakeRoomRegardless(size Addr) {
	limit := h.config.MaxSize
	defer func() { h.config.MaxSize = limit }()
	h.config.MaxSize = min(2*limit, MaxSize)
	h.MakeRoom(size)
}
