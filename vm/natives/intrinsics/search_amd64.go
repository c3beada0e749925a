package intrinsics

import (
	"bytes"

	"golang.org/x/sys/cpu"
)

// index is bytes.Index, which stops at every match of the first byte. This stops only where the last matches too.
func index(text, wanted []byte) int {
	const width = 32
	at, last := 0, len(wanted)-1
	// Too many false starts leave the rest to Go, whose worst case is linear.
	for misses := 0; cpu.X86.HasAVX2 && last > 0 && len(text)-at >= last+width && misses*len(wanted) < at+8*width; misses++ {
		starts := (len(text) - at - last) &^ (width - 1)
		found := indexOfPair(&text[at], &text[at+last], starts, wanted[0], wanted[last])
		if at += found; found == starts {
			break
		}
		if bytes.HasPrefix(text[at:], wanted) {
			return at
		}
		at++
	}
	if found := bytes.Index(text[at:], wanted); found >= 0 {
		return at + found
	}
	return -1
}

// indexOfPair returns the first offset, below a multiple of 32, at which a has x and b has y; or else that length.
//
//go:noescape
func indexOfPair(a, b *byte, length int, x, y byte) int
