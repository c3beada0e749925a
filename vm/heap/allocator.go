package heap

import (
	"cmp"
	"math/bits"
	"slices"

	"jdbg/vm/sys"
)

// Allocator is malloc for one region of the arena. The same calls always give
// the same addresses, because Java can see them.
type Allocator struct {
	arena     Arena
	freePages []extent // ordered by address, never adjacent
	freeSmall [smallClasses][]Addr
	sizes     map[Addr]Addr
	used      int64
}

type extent struct{ start, size Addr }

// Blocks up to half a page are powers of two carved from pages; larger ones are whole pages.
const (
	smallestBlock = 16
	smallClasses  = 16
)

func newAllocator(arena Arena, start, end Addr) Allocator {
	return Allocator{arena: arena, freePages: []extent{{start, end - start}}, sizes: map[Addr]Addr{}}
}

// Used is the size of the blocks that are allocated.
func (a *Allocator) Used() int64 { return a.used }

// Allocate returns a block of size bytes, or 0 if there is no room. Blocks of
// PageSize or more are zeroed and aligned to a page.
func (a *Allocator) Allocate(size int64) Addr {
	if size < 0 || Addr(size) > arenaSize {
		return 0
	}
	var block, rounded Addr
	if size > PageSize/2 {
		rounded = alignUp(Addr(size), PageSize)
		block = a.takePages(rounded)
	} else {
		class := bits.Len64(uint64(max(size, smallestBlock) - 1))
		rounded = 1 << class
		block = a.takeSmall(class)
	}
	if block != 0 {
		a.sizes[block] = rounded
		a.used += int64(rounded)
	}
	return block
}

func (a *Allocator) takeSmall(class int) Addr {
	free := &a.freeSmall[class]
	if len(*free) == 0 {
		page := a.takePages(PageSize)
		if page == 0 {
			return 0
		}
		for block := page + PageSize - 1<<class; block >= page; block -= 1 << class {
			*free = append(*free, block)
		}
	}
	block := (*free)[len(*free)-1]
	*free = (*free)[:len(*free)-1]
	return block
}

func (a *Allocator) takePages(size Addr) Addr {
	i := slices.IndexFunc(a.freePages, func(e extent) bool { return e.size >= size })
	if i < 0 {
		return 0
	}
	found := a.freePages[i]
	if a.freePages[i] = (extent{found.start + size, found.size - size}); found.size == size {
		a.freePages = slices.Delete(a.freePages, i, i+1)
	}
	return found.start
}

// SizeOf returns the usable size of a block, or 0 if none starts there.
func (a *Allocator) SizeOf(block Addr) int64 { return int64(a.sizes[block]) }

// Free releases a block, and reports whether it was one.
func (a *Allocator) Free(block Addr) bool {
	size, ok := a.sizes[block]
	if !ok {
		return false
	}
	delete(a.sizes, block)
	a.used -= int64(size)
	if size < PageSize {
		class := bits.Len64(uint64(size - 1))
		a.freeSmall[class] = append(a.freeSmall[class], block)
		return true
	}
	sys.Discard(a.arena.Bytes(block, int(size)))
	i, _ := slices.BinarySearchFunc(a.freePages, block, func(e extent, at Addr) int { return cmp.Compare(e.start, at) })
	a.freePages = slices.Insert(a.freePages, i, extent{block, size})
	a.mergeWithNext(i)
	a.mergeWithNext(i - 1)
	return true
}

func (a *Allocator) mergeWithNext(i int) {
	if free := a.freePages; i >= 0 && i+1 < len(free) && free[i].start+free[i].size == free[i+1].start {
		free[i].size += free[i+1].size
		a.freePages = slices.Delete(free, i+1, i+2)
	}
}
