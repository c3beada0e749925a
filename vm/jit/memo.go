package jit

import (
	"unsafe"

	"jdbg/vm/heap"
	"jdbg/vm/jit/mach"
	"jdbg/vm/rt"
)

// needMemos makes the mach.Memos, unless they are there. That package has the model.
func (c *Compiler) needMemos() {
	if h := c.machine.Heap; c.memos == nil {
		*h.Word(mach.WordMemos) = h.NewProfile(int(unsafe.Sizeof(mach.Memos{})))
		c.memos = (*mach.Memos)(h.Pointer(*h.Word(mach.WordMemos)))
	}
}

// forgetMemos is for a collection, which may move or free what they name.
func (c *Compiler) forgetMemos() {
	if c.memos == nil {
		return
	}
	for i := range c.memos.Casts {
		c.memos.Casts[i].Size = 0
	}
	*c.machine.Heap.Word(mach.WordStacks) = 0
}

// remember fills in a memo from the result of the native that has just returned to the run on top.
func (c *Compiler) remember(t *rt.Thread, wanted heap.Addr, result heap.Ref) {
	m, h := c.machine, c.machine.Heap
	if !t.MayRepeat(result) {
		return
	}
	if m.ClassOf(result) != m.Known.String {
		c.rememberTrace(t, result)
		return
	}
	memo, size := (*mach.Memo)(h.Pointer(wanted)), h.SizeOf(result)
	if setImage(h, memo, result, *h.RefAt(result.Addr() + m.Known.StringValue)) {
		memo.Link, memo.Number = uint32(m.Known.StringValue), uint32(size)
	}
}

func (c *Compiler) rememberTrace(t *rt.Thread, throwable heap.Ref) {
	h, known, memo := c.machine.Heap, &c.machine.Known, c.nextStackMemo()
	if setImage(h, memo, *h.RefAt(throwable.Addr() + known.Backtrace)) {
		memo.Link, memo.DepthField, memo.Number = uint32(known.Backtrace), uint32(known.TraceDepth), *h.U32(throwable.Addr() + known.TraceDepth)
		c.addStackMemo(t, throwable, memo)
	}
}

// mayThrowUnseen answers an exit at a Raise, and remembers a yes.
func (c *Compiler) mayThrowUnseen(t *rt.Thread) bool {
	throwable := c.takeThrown()
	may := t.MayThrowUnseen(throwable)
	if may && t.WatchesThrows() && t.Top().Flags&rt.Compiled != 0 {
		c.needMemos()
		c.addStackMemo(t, throwable, c.nextStackMemo())
	}
	return may
}

const memoSize = heap.Addr(unsafe.Sizeof(mach.Memo{}))

// nextStackMemo returns the first that is not in use. If all are, it empties them.
func (c *Compiler) nextStackMemo() *mach.Memo {
	used := c.machine.Heap.Word(mach.WordStacks)
	*used %= heap.Addr(unsafe.Sizeof(c.memos.Stacks))
	return &c.memos.Stacks[*used/memoSize]
}

// addStackMemo puts that one in use for the run on top, unless it has too many frames.
func (c *Compiler) addStackMemo(t *rt.Thread, throwable heap.Ref, memo *mach.Memo) {
	h, s, slot := c.machine.Heap, t.Tier.(*machineStack), t.Top().MachineSP+wordSize
	memo.Key = uint64(h.ShapeOf(throwable))<<32 | uint64(uint32(slot))
	for i := range memo.Returns {
		address := *s.word(slot)
		if memo.Returns[i] = (mach.ReturnAddress{Slot: slot, Value: address}); address == c.stubs[mach.StubReturn] {
			*h.Word(mach.WordStacks) += memoSize
			return
		}
		slot += wordSize + uintptr(c.cache.locate(address).unit.FrameBytes)
	}
}

// setImage gives a memo the bytes of some objects that have just been made, and reports whether they fit.
func setImage(h *heap.Heap, memo *mach.Memo, objects ...heap.Ref) bool {
	size := 0
	for _, object := range objects {
		bytes := h.Bytes(object.Addr(), int(h.SizeOf(object)))
		if size+len(bytes) > len(memo.Image) {
			return false
		}
		size += copy(memo.Image[size:], bytes)
	}
	memo.Size = uint32(size)
	return true
}
