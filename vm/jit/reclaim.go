package jit

import (
	"maps"
	"slices"
	"unsafe"

	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// Each breakpoint and hot swap retires machine code, so a long session must get
// its memory back. Calls go through method records, so only return addresses
// lead into a retired unit, and it is dead once no stack has a frame of it. A
// sweep finds those, and the gaps between the other units become the cache's holes.

// reclamation is the part of a Compiler that sweeps need.
type reclamation struct {
	retiredUnits int // since the last sweep
	trimmedAt    int // the length of the history when it was last trimmed
}

// hole is a free range of the code cache, in offsets.
type hole struct{ start, end int }

// fillHole returns the offset of size bytes that held other code, or 0 if no hole is large enough.
func (c *codeCache) fillHole(size int) int {
	i := slices.IndexFunc(c.holes, func(h hole) bool { return h.end-h.start >= size })
	if i < 0 {
		return 0
	}
	start := c.holes[i].start
	if c.holes[i].start = aligned(start + size); c.holes[i].start >= c.holes[i].end {
		c.holes = slices.Delete(c.holes, i, i+1)
	}
	return start
}

// drop frees the code of the units that are dead.
func (c *codeCache) drop(dead func(*unit) bool) {
	offset := func(u *unit) int { return int(u.start - uintptr(unsafe.Pointer(&c.memory[0]))) }
	c.units, c.holes, c.used = slices.DeleteFunc(c.units, dead), nil, c.stubsEnd
	for _, u := range c.units {
		if start := aligned(c.used); start < offset(u) {
			c.holes = append(c.holes, hole{start, offset(u)})
		}
		c.used = offset(u) + u.length
	}
	clear(c.recent[:])
}

// occupied is the bytes that hold code.
func (c *codeCache) occupied() int {
	size := c.used
	for _, h := range c.holes {
		size -= h.end - h.start
	}
	return size
}

// reclaim sweeps if enough has been retired to pay for that. No machine code may be running.
func (c *Compiler) reclaim() {
	const fewest, share = 64, 16
	if c.retiredUnits < max(fewest, len(c.cache.units)/share) {
		return
	}
	c.retiredUnits = 0
	c.machine.FreezeChilled()
	running := map[*unit]bool{}
	for _, t := range c.machine.Threads {
		for u := range c.runningUnits(t) {
			running[u] = true
		}
	}
	dead := func(u *unit) bool { return u.retired && !running[u] }
	c.dropConstants(dead)
	for dependency, units := range c.dependents {
		c.dependents[dependency] = slices.DeleteFunc(units, dead)
	}
	maps.DeleteFunc(c.dependents, func(_ any, units []*unit) bool { return len(units) == 0 })
	if c.perfMap == nil { // which gives each address one name for good
		c.cache.drop(dead)
	}
	c.trimHistory()
}

// dropConstants lets go of the objects that some units hold.
func (c *Compiler) dropConstants(dead func(*unit) bool) {
	c.constants = slices.DeleteFunc(c.constants, func(u *unit) bool {
		if !dead(u) {
			return false
		}
		c.freeConstants(u)
		return true
	})
}

func (c *Compiler) freeConstants(u *unit) {
	for _, word := range u.constants {
		c.machine.Heap.FreeProfile(word, int(unsafe.Sizeof(heap.Ref(0))))
	}
	u.constants = nil
}

// trimHistory leaves the latest events of each method that is still loaded.
func (c *Compiler) trimHistory() {
	const shortest, perMethod = 4096, 8
	if len(c.history) < max(shortest, c.trimmedAt+c.trimmedAt/8) {
		return
	}
	left := map[*rt.Method]int{}
	for _, e := range c.history {
		left[e.Method]++
	}
	c.history = slices.DeleteFunc(c.history, func(e Event) bool {
		left[e.Method]--
		return left[e.Method] >= perMethod || e.Method.Class.IsUnloaded()
	})
	c.trimmedAt = len(c.history)
}

// Forget implements rt.Compiler.
func (c *Compiler) Forget(code *rt.Code) {
	c.Invalidate(code)
	if m, _ := code.Tier.(*method); m != nil && m.profile != nil {
		m.profile.Free()
	}
	code.Tier = nil
}
