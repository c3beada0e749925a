package zip

import "math/bits"

const (
	maxCodeLength = 15
	lookupBits    = 10
	maxSymbols    = 288
	// noSymbol is what an unused code decodes to. It is out of range in every alphabet.
	noSymbol = maxSymbols
)

// huffman decodes a canonical prefix code: short codes by table, and the rare long ones by counting.
type huffman struct {
	lookup  [1 << lookupBits]uint16 // a symbol<<4 and its length, or 0
	counts  [maxCodeLength + 1]uint16
	symbols [maxSymbols]uint16 // in the order of their codes
}

// build makes the code in which each symbol has the given length, 0 if it is
// unused. Every sequence of bits must mean something, unless there is no code
// at all or, if lone allows it, just one of one bit.
func (h *huffman) build(lengths []uint8, lone bool) bool {
	clear(h.lookup[:])
	clear(h.counts[:])
	for _, length := range lengths {
		h.counts[length]++
	}
	used := len(lengths) - int(h.counts[0])
	var nextCode, nextIndex [maxCodeLength + 2]uint16
	free := 1
	for length := 1; length <= maxCodeLength; length++ {
		if free = 2*free - int(h.counts[length]); free < 0 {
			return false
		}
		nextCode[length+1] = (nextCode[length] + h.counts[length]) << 1
		nextIndex[length+1] = nextIndex[length] + h.counts[length]
	}
	if single := used == 1 && h.counts[1] == 1; free > 0 && used > 0 && (!lone || !single) {
		return false
	}
	for symbol, length := range lengths {
		if length == 0 {
			continue
		}
		h.symbols[nextIndex[length]] = uint16(symbol)
		if length <= lookupBits {
			for i := int(bits.Reverse16(nextCode[length]) >> (16 - length)); i < len(h.lookup); i += 1 << length {
				h.lookup[i] = uint16(symbol)<<4 | uint16(length)
			}
		}
		nextIndex[length]++
		nextCode[length]++
	}
	return true
}

// decode returns the symbol that input starts with, lowest bit first, and the length of its code.
func (h *huffman) decode(input uint64) (symbol int, length uint) {
	if entry := h.lookup[input%(1<<lookupBits)]; entry != 0 {
		return int(entry >> 4), uint(entry & 15)
	}
	return h.decodeLong(input)
}

func (h *huffman) decodeLong(input uint64) (symbol int, length uint) {
	rank, index := 0, 0 // among the codes of this length, and of the first of them
	for length = 1; length <= maxCodeLength; length++ {
		rank, input = rank<<1|int(input&1), input>>1
		count := int(h.counts[length])
		if rank < count {
			return int(h.symbols[index+rank]), length
		}
		rank, index = rank-count, index+count
	}
	return noSymbol, 1
}
