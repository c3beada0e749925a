// Package heap is the machine's memory: one mapped range outside Go's heap,
// holding objects, statics, Java stacks and direct memory, and the collector
// that manages the objects.
//
// Every address is an offset into that range, the arena, so its contents mean
// the same wherever it is mapped. A reference is an address divided by eight.
//
// The collector is precise, generational and moving. It runs only inside
// Collect and MakeRoom. All other allocation succeeds without it, from a
// reserve if need be, so Go code can hold a Ref until it calls one of the two.
package heap

import (
	"unsafe"
)

// Addr is an offset into the arena.
type Addr uint64

// Ref is a compressed reference to an object; 0 is null.
type Ref uint32

// RefShift converts between references and addresses.
const RefShift = 3

// Addr is where the object starts.
func (r Ref) Addr() Addr { return Addr(r) << RefShift }

func refAt(a Addr) Ref { return Ref(a >> RefShift) }

// The arena's regions. Everything that machine code names by a constant lies
// below 2 GB, within reach of a 32-bit displacement; objects lie below 32 GB.
const (
	mb = 1 << 20
	gb = 1 << 30

	// PageSize is a multiple of the page size of every supported host.
	PageSize = 64 << 10

	// Registers is a page of words shared between Go and machine code.
	Registers Addr = PageSize
	// Cards has a byte for each 512 bytes of objects, set when a reference is stored there.
	Cards Addr = 1 * mb

	profileStart Addr = 128 * mb // compilers' counters: a cache, invisible to Java
	recordStart  Addr = 512 * mb // shapes and method records
	pinnedStart  Addr = 1 * gb   // objects that never move
	staticStart  Addr = 1536 * mb
	handleStart  Addr = 1792 * mb // static references, and those held by the machine
	edenStart    Addr = 2 * gb
	survivorA    Addr = 3 * gb
	survivorB    Addr = 3*gb + 512*mb
	oldStart     Addr = 4 * gb
	stackStart   Addr = 32 * gb
	directStart  Addr = 160 * gb
	arenaSize    Addr = 256 * gb

	// MaxSize is the largest heap: the old space, less room for the reserve.
	MaxSize = 26 * gb

	// CardShift converts an address to an index into Cards.
	CardShift = 9
	cardSize  = 1 << CardShift
)

// Words in the Registers page. The rest of the page belongs to higher packages.
const (
	EdenTop Addr = Registers + 8*iota
	EdenLimit
	FirstFreeRegister
)

// Arena gives typed access to the mapped range. It does not check addresses.
type Arena struct{ base unsafe.Pointer }

// Pointer is the host address of a.
func (m Arena) Pointer(a Addr) unsafe.Pointer { return unsafe.Add(m.base, a) }

// U8 points to the byte at a.
func (m Arena) U8(a Addr) *uint8 { return (*uint8)(unsafe.Add(m.base, a)) }

// U16 points to the two bytes at a.
func (m Arena) U16(a Addr) *uint16 { return (*uint16)(unsafe.Add(m.base, a)) }

// U32 points to the four bytes at a.
func (m Arena) U32(a Addr) *uint32 { return (*uint32)(unsafe.Add(m.base, a)) }

// U64 points to the eight bytes at a.
func (m Arena) U64(a Addr) *uint64 { return (*uint64)(unsafe.Add(m.base, a)) }

// Word points to the address stored at a.
func (m Arena) Word(a Addr) *Addr { return (*Addr)(unsafe.Add(m.base, a)) }

// RefAt points to the reference at a. Stores into objects need StoreRef instead.
func (m Arena) RefAt(a Addr) *Ref { return (*Ref)(unsafe.Add(m.base, a)) }

// Bytes views n bytes at a.
func (m Arena) Bytes(a Addr, n int) []byte { return unsafe.Slice(m.U8(a), n) }

// AddrOf is the inverse of Bytes.
func (m Arena) AddrOf(view []byte) Addr {
	return Addr(uintptr(unsafe.Pointer(unsafe.SliceData(view))) - uintptr(m.base))
}

// StoreRef writes a reference into an object or handle, and tells the collector.
func (m Arena) StoreRef(a Addr, r Ref) {
	*m.RefAt(a) = r
	*m.U8(Cards + a>>CardShift) = 1
}

// Dirty tells the collector that references were copied into n bytes at a.
func (m Arena) Dirty(a Addr, n int) {
	for card := a >> CardShift; card<<CardShift < a+Addr(n); card++ {
		*m.U8(Cards + card) = 1
	}
}

// IsDirect reports whether an address is in direct memory. A signal handler may call it.
//
//go:nosplit
func IsDirect(a Addr) bool { return a >= directStart && a < arenaSize }

// Contains reports whether n bytes at a are mapped memory.
func (m Arena) Contains(a Addr, n int64) bool {
	return a >= Registers && a <= arenaSize && n >= 0 && Addr(n) <= arenaSize-a
}

// region is a range that is filled from its start.
type region struct {
	name            string
	start, top, end Addr
}

func newRegion(name string, start, end Addr) region { return region{name, start, start, end} }

func (r *region) used() int64 { return int64(r.top - r.start) }

// Exhausted is the panic for a fixed-size region that has run out.
type Exhausted string

func (e Exhausted) Error() string { return "the machine has no room left for " + string(e) }

func (r *region) take(size Addr) Addr {
	if size > r.end-r.top {
		panic(Exhausted(r.name))
	}
	r.top += size
	return r.top - size
}

func alignUp(n, alignment Addr) Addr { return (n + alignment - 1) &^ (alignment - 1) }
