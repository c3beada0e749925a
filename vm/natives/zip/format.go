package zip

import (
	"math/bits"
	"slices"
)

// What RFC 1950 and 1951 fix, for both directions.
const (
	windowSize    = 32 << 10
	hasDictionary = 0x20 // a flag in a zlib header

	shortestMatch = 3
	longestMatch  = 258

	endOfBlock    = 256
	literalLimit  = 286 // literals, endOfBlock and the lengths of matches
	distanceLimit = 30
)

// The kinds of block.
const (
	storedBlock = iota
	fixedBlock
	dynamicBlock
)

// The symbols that stand for several code lengths in a dynamic block's header.
const (
	repeatLast = 16 + iota
	fewZeros
	manyZeros
)

// lengthOrder is the order in which a header gives the code for code lengths.
var lengthOrder = [...]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}

// The code lengths of a fixed block.
var (
	fixedLiteralLengths  = slices.Concat(sameLength(8, 144), sameLength(9, 112), sameLength(7, 24), sameLength(8, 8))
	fixedDistanceLengths = sameLength(5, 32)
)

func sameLength(length uint8, n int) []uint8 { return slices.Repeat([]uint8{length}, n) }

// repeatSpan returns the fewest code lengths that a header's symbol stands for, and how many bits follow it.
func repeatSpan(symbol int) (times int, extra uint) {
	switch symbol {
	case repeatLast:
		return 3, 2
	case fewZeros:
		return 3, 3
	case manyZeros:
		return 11, 7
	}
	return 1, 0
}

// span returns the least value of a length or distance symbol, counted from 0,
// and how many bits follow it. Each group of 1<<shift symbols doubles in width.
func span(symbol int, shift uint) (base int, extra uint) {
	if symbol < 2<<shift {
		return symbol, 0
	}
	extra = uint(symbol>>shift - 1)
	return (1<<shift | symbol&(1<<shift-1)) << extra, extra
}

// spanOf is the inverse of span. The bits that follow the symbol are the lowest of value.
func spanOf(value int, shift uint) (symbol int, extra uint) {
	extra = uint(bits.Len(uint(value) >> (shift + 1)))
	return int(extra<<shift) + value>>extra, extra
}

// lengthSymbol returns the symbol for a match's length, and how many bits follow it.
func lengthSymbol(length int) (symbol int, extra uint) {
	if length == longestMatch {
		return literalLimit - 1, 0
	}
	symbol, extra = spanOf(length-shortestMatch, 2)
	return endOfBlock + 1 + symbol, extra
}
