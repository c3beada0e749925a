package jit

import (
	"cmp"
	"slices"
	"unsafe"

	"jdbg/vm/jit/mach"
	"jdbg/vm/sys"
)

// codeCache is the executable memory. Code never moves; reclaim.go frees it. When
// the cache is full, the machine goes on with what it has, as HotSpot does.
type codeCache struct {
	memory   []byte
	used     int
	units    []*unit // by address
	full     bool
	holes    []hole // below used
	stubsEnd int
	// recent spares two searches for most return addresses.
	recent [1024]located
}

const (
	defaultCodeCache = 1 << 30
	codeAlignment    = 64
)

func (c *codeCache) reserve(size int64) (err error) {
	clear(c.recent[:]) // a page that is first read faults twice
	c.memory, err = sys.ReserveCode(int(max(cmp.Or(size, defaultCodeCache), 64<<10)))
	return err
}

func (c *codeCache) release() { sys.Unreserve(c.memory) }

// add copies code in and returns its address, or 0 if there is no room.
func (c *codeCache) add(text []byte) uintptr {
	start := cmp.Or(c.fillHole(len(text)), aligned(c.used))
	if start+len(text) > len(c.memory) {
		c.full = true
		return 0
	}
	c.used = max(c.used, start+copy(c.memory[start:], text))
	return uintptr(unsafe.Pointer(&c.memory[start]))
}

func aligned(offset int) int { return (offset + codeAlignment - 1) &^ (codeAlignment - 1) }

// search returns the index of the first unit that starts at or after an address.
func (c *codeCache) search(address uintptr) int {
	i, _ := slices.BinarySearchFunc(c.units, address, func(u *unit, at uintptr) int { return cmp.Compare(u.start, at) })
	return i
}

// located is a return address, and what it belongs to.
type located struct {
	address uintptr
	unit    *unit
	site    *mach.Site
}

func (c *codeCache) locate(address uintptr) *located {
	entry := &c.recent[address%uintptr(len(c.recent))]
	if entry.address != address {
		u := c.units[c.search(address)-1]
		*entry = located{address, u, u.SiteAt(int32(address - u.start))}
	}
	return entry
}
