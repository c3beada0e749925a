package heap

import (
	"iter"
	"unsafe"

	"jdbg/vm/sys"
)

// Config sizes a heap and connects it to its owner.
type Config struct {
	MaxSize     int64
	InitialSize int64
	// CollectEvery, if not zero, forces a collection after that many bytes.
	CollectEvery int64
	// Gather, if set, is called before a collection or a walk, to put in objects any references that Roots would miss.
	Gather func()
	// Roots visits every reference held outside objects and handles, once each.
	Roots func(visit func(*Ref))
	// Caches visits the references that are held only to save work, once each. They are roots too.
	Caches func(visit func(*Ref))
	// Running visits pinned objects that are in use, although nothing refers to them. It is called while there are groups.
	Running func(visit func(Ref))
	// Collected is called after each collection.
	Collected func(Collection)
}

// Heap is an arena and its collector. It belongs to one goroutine.
type Heap struct {
	Arena
	References References
	Stats      Stats
	// Stacks and Direct hand out memory for Java stacks and for Unsafe.
	Stacks, Direct Allocator

	groups
	config  Config
	mapping []byte

	profiles, records, statics, handles region
	freeProfiles                        map[Addr][]Addr // by size
	freeHandles                         []Handle
	pinned, old                         region
	from, to                            region // survivors
	edenSize                            int64
	copiedAtSize                        int64 // by the costly collections since edenSize changed
	nextFull                            int64 // the old space's size that brings a full collection
	frozenLimit                         int64 // see Freeze
	// starts has, for each card of the pinned and old spaces, the object that covers its first byte.
	starts     []Ref
	weakTables []*weakTable
	work       []Addr
	files      map[Addr]*mappedFile
}

const (
	initialEden = 8 * mb
	largestEden = 256 * mb
	firstFull   = 64 * mb
)

// New maps an arena.
func New(config Config) (*Heap, error) {
	const startsSize = int(stackStart) >> CardShift * 4
	mapping, err := sys.Reserve(int(arenaSize) + startsSize + 2*mb)
	if err != nil {
		return nil, err
	}
	aligned := mapping[-uintptr(unsafe.Pointer(&mapping[0]))%(2*mb):] // for huge pages
	h := &Heap{
		Arena:    Arena{unsafe.Pointer(&aligned[0])},
		config:   config,
		mapping:  mapping,
		profiles: newRegion("profiles", profileStart, recordStart),
		records:  newRegion("class metadata", recordStart, pinnedStart),
		pinned:   newRegion("classes", pinnedStart, staticStart),
		statics:  newRegion("static fields", staticStart, handleStart),
		handles:  newRegion("static references", handleStart, edenStart),
		from:     newRegion("survivors", survivorA, survivorB),
		to:       newRegion("survivors", survivorB, oldStart),
		old:      newRegion("objects", oldStart, stackStart),
		edenSize: initialEden,
		nextFull: max(firstFull, config.InitialSize),
		starts:   unsafe.Slice((*Ref)(unsafe.Pointer(&aligned[arenaSize])), startsSize/4),
	}
	h.Stacks = newAllocator(h.Arena, stackStart, directStart)
	h.Direct = newAllocator(h.Arena, directStart, arenaSize)
	h.References.Pending = h.NewHandle(0)
	sys.PreferHugePages(h.Bytes(edenStart+2*mb, int(stackStart-edenStart-2*mb)))
	h.resetEden()
	return h, sys.Forbid(h.Bytes(0, PageSize))
}

func (h *Heap) gather() {
	if h.config.Gather != nil {
		h.config.Gather()
	}
}

// TouchAhead faults in the memory that every boot fills.
func (h *Heap) TouchAhead() {
	sys.Populate(h.Bytes(recordStart, 256<<10))
	sys.Populate(h.Bytes(edenStart, 384<<10))
}

// Close unmaps the arena.
func (h *Heap) Close() { sys.Unreserve(h.mapping) }

// HasRoomForAClass reports whether the regions of a fixed size could take the largest class, and the JDK's classes after it.
func (h *Heap) HasRoomForAClass() bool {
	const margin = 32 * mb
	return min(h.records.end-h.records.top, h.pinned.end-h.pinned.top, h.statics.end-h.statics.top) > margin
}

// NewRecord returns zeroed, permanent memory below 2 GB for class metadata.
func (h *Heap) NewRecord(size int) Addr { return h.records.take(alignUp(Addr(size), 8)) }

// NewProfile returns zeroed memory below 2 GB for a compiler's counters.
func (h *Heap) NewProfile(size int) Addr {
	rounded := alignUp(Addr(size), 8)
	if free := h.freeProfiles[rounded]; len(free) > 0 {
		h.freeProfiles[rounded] = free[:len(free)-1]
		return free[len(free)-1]
	}
	return h.profiles.take(rounded)
}

// FreeProfile undoes NewProfile. The block serves the next of its size, which is what code that is replaced asks for.
func (h *Heap) FreeProfile(block Addr, size int) {
	if h.freeProfiles == nil {
		h.freeProfiles = map[Addr][]Addr{}
	}
	rounded := alignUp(Addr(size), 8)
	clear(h.Bytes(block, size))
	h.freeProfiles[rounded] = append(h.freeProfiles[rounded], block)
}

// NewStatic returns a zeroed word below 2 GB for a static field of primitive type.
func (h *Heap) NewStatic() Addr { return h.statics.take(8) }

// NewPinned allocates an instance that never moves and is never collected.
func (h *Heap) NewPinned(shape Shape) Ref {
	a := h.takeTenured(&h.pinned, h.InstanceSize(shape))
	*h.U32(a) = uint32(shape)
	return refAt(a)
}

// IsPinned reports whether an object came from NewPinned.
func IsPinned(r Ref) bool { return r != 0 && r.Addr() < staticStart }

// New allocates a zeroed instance. It never collects.
func (h *Heap) New(shape Shape) Ref { return h.allocate(shape, h.InstanceSize(shape)) }

// NewArray allocates a zeroed array. It never collects, so a length that the
// program chose goes through MakeRoom first.
func (h *Heap) NewArray(shape Shape, length int) Ref {
	r := h.allocate(shape, h.ArraySize(shape, length))
	*h.U32(r.Addr() + LengthOffset) = uint32(length)
	return r
}

// Clone allocates a copy of an object, with a fresh identity.
func (h *Heap) Clone(r Ref) Ref {
	size := h.SizeOf(r)
	clone := h.allocate(h.ShapeOf(r), size)
	body := int(size - HeaderSize)
	copy(h.Bytes(clone.Addr()+HeaderSize, body), h.Bytes(r.Addr()+HeaderSize, body))
	if !isYoung(clone) {
		h.Dirty(clone.Addr(), int(size))
	}
	return clone
}

func (h *Heap) allocate(shape Shape, size Addr) Ref {
	a := *h.Word(EdenTop)
	if h.edenHas(size) {
		*h.Word(EdenTop) = a + size
	} else {
		a = h.takeTenured(&h.old, size)
		h.Stats.Allocated += int64(size)
		if !h.isLarge(size) { // eden is spent: the program's next allocation must collect
			*h.Word(EdenLimit) = *h.Word(EdenTop)
		}
	}
	clear(h.Bytes(a, int(size)))
	*h.U32(a) = uint32(shape)
	return refAt(a)
}

func (h *Heap) edenHas(size Addr) bool { return *h.Word(EdenTop)+size <= *h.Word(EdenLimit) }

// isLarge reports whether an object is not worth a young collection to make room for.
func (h *Heap) isLarge(size Addr) bool { return int64(size) > h.edenCapacity()/4 }

// takeTenured extends a space whose cards the collector scans.
func (h *Heap) takeTenured(space *region, size Addr) Addr {
	a := space.take(size)
	for card := alignUp(a, cardSize); card < a+size; card += cardSize {
		h.starts[card>>CardShift] = refAt(a)
	}
	return a
}

func isYoung(r Ref) bool { return r-Ref(edenStart>>RefShift) < Ref((oldStart-edenStart)>>RefShift) }

func (h *Heap) eden() region { return region{"eden", edenStart, *h.Word(EdenTop), *h.Word(EdenLimit)} }

// Used is the size of all objects, dead or alive.
func (h *Heap) Used() int64 { return h.Occupancy().Total() }

// Committed is the memory that the heap expects to fill before it grows.
func (h *Heap) Committed() int64 {
	return max(h.Used(), min(h.config.MaxSize, h.nextFull+h.edenSize))
}

// Max is the limit on Used.
func (h *Heap) Max() int64 { return h.config.MaxSize }

// Space describes one part of the arena.
type Space struct {
	Name string
	Used int64
}

// Spaces reports how the arena is used.
func (h *Heap) Spaces() []Space {
	var spaces []Space
	for _, r := range []region{h.eden(), h.from, h.old, h.pinned, h.records, h.statics, h.handles, h.profiles} {
		spaces = append(spaces, Space{r.name, r.used()})
	}
	return append(spaces, Space{"stacks", h.Stacks.Used()}, Space{"direct memory", h.Direct.Used()})
}

// Objects yields every object, including dead ones that are not yet collected.
func (h *Heap) Objects() iter.Seq[Ref] {
	return func(yield func(Ref) bool) {
		h.gather()
		for _, space := range []region{h.pinned, h.old, h.from, h.eden()} {
			for a := space.start; a < space.top; a += h.SizeOf(refAt(a)) {
				if !yield(refAt(a)) {
					return
				}
			}
		}
	}
}
