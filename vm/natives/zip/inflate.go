package zip

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// inflater decodes RFC 1950 and 1951, and can stop at any byte of input or output.
//
// Go's decoders pull their input, hold output back and report every fault
// alike. Inflater's callers push input, rely on getting all that it encodes,
// read what follows the stream, and show zlib's messages.
//
// Each step takes a whole item of at most 48 bits or, if the input runs out
// first, nothing. Bytes that were read ahead are given back as a call ends.
type inflater struct {
	raw       bool
	step      func(*inflater) bool // reports whether to go on
	status    status
	starved   bool // the input ran out
	lastBlock bool

	input []byte
	bits  uint64 // only the lowest count of them are certain to be input
	count uint

	history  []byte // the window, and then this round's output
	limit    int    // the length at which history is to stop
	summed   int    // how much of history is in the checksum
	pending  int    // bytes left of a stored block or a match
	distance int

	literals, distances       huffman
	lengths                   []uint8 // of the codes of a block whose header is being read
	literalCount, wantLengths int
}

func (z *inflater) reset() {
	*z = inflater{raw: z.raw, step: (*inflater).header, history: z.history[:0], lengths: z.lengths[:0], status: status{Adler: 1}}
	if z.raw {
		z.step = (*inflater).block
	}
}

// run decodes as much as there is input and room for.
func (z *inflater) run(input, output []byte) (written int) {
	const round = 2 * windowSize
	z.input, z.starved = input, false
	for {
		if len(z.history) > round {
			z.history = z.history[:copy(z.history, z.history[len(z.history)-windowSize:])]
		}
		start, room := len(z.history), min(round, len(output)-written)
		z.history, z.limit, z.summed = slices.Grow(z.history, room), start+room, start
		for z.step(z) {
		}
		z.sum()
		written += copy(output[written:], z.history[start:])
		if z.starved || written == len(output) || len(z.history) < z.limit {
			break
		}
	}
	z.status.Read = len(input) - len(z.input)
	if !z.starved {
		unused := min(int(z.count/8), z.status.Read)
		z.status.Read, z.count = z.status.Read-unused, z.count-uint(8*unused)
	}
	z.input, z.bits = nil, z.bits&(1<<z.count-1)
	return written
}

func (z *inflater) sum() {
	if !z.raw && z.summed < len(z.history) {
		z.status.Adler = updateAdler(z.status.Adler, z.history[z.summed:])
	}
	z.summed = len(z.history)
}

// setDictionary reports whether the stream could use one now, and this one.
func (z *inflater) setDictionary(dictionary []byte) bool {
	if !z.raw {
		if !z.status.NeedsDictionary || updateAdler(1, dictionary) != z.status.Adler {
			return false
		}
		z.status, z.step = status{Adler: 1}, (*inflater).block
	}
	z.history = append(z.history, dictionary...)
	return true
}

func (z *inflater) refill() {
	if len(z.input) >= 8 {
		z.bits |= binary.LittleEndian.Uint64(z.input) << z.count
		z.input, z.count = z.input[(63-z.count)/8:], z.count|56
		return
	}
	for ; z.count < 56 && len(z.input) > 0; z.count += 8 {
		z.bits, z.input = z.bits|uint64(z.input[0])<<z.count, z.input[1:]
	}
}

// has reports whether n bits are at hand after a refill, and notes if not.
func (z *inflater) has(n uint) bool {
	z.starved = n > z.count
	return !z.starved
}

func (z *inflater) need(n uint) bool {
	z.refill()
	return z.has(n)
}

func (z *inflater) take(n uint) int {
	value := z.bits & (1<<n - 1)
	z.bits, z.count = z.bits>>n, z.count-n
	return int(value)
}

func (z *inflater) then(step func(*inflater) bool) bool {
	z.step = step
	return true
}

func (z *inflater) stopped() bool { return false }

func (z *inflater) fail(message string) bool {
	z.status.Fault, z.step = message, (*inflater).stopped
	return false
}

func (z *inflater) header() bool {
	const deflateMethod, largestWindow = 8, 7
	if !z.need(16) {
		return false
	}
	method, flags := z.take(8), z.take(8)
	switch {
	case (method<<8|flags)%31 != 0:
		return z.fail("incorrect header check")
	case method&15 != deflateMethod:
		return z.fail("unknown compression method")
	case method>>4 > largestWindow:
		return z.fail("invalid window size")
	case flags&hasDictionary != 0:
		return z.then((*inflater).dictionaryID)
	}
	return z.then((*inflater).block)
}

func (z *inflater) dictionaryID() bool {
	if !z.need(32) {
		return false
	}
	z.status.Adler, z.status.NeedsDictionary = bits.ReverseBytes32(uint32(z.take(32))), true
	return z.then((*inflater).stopped)
}

func (z *inflater) trailer() bool {
	z.take(z.count % 8)
	if !z.raw {
		if !z.need(32) {
			return false
		}
		if z.sum(); bits.ReverseBytes32(uint32(z.take(32))) != z.status.Adler {
			return z.fail("incorrect data check")
		}
	}
	z.status.Finished = true
	return z.then((*inflater).stopped)
}

func (z *inflater) block() bool {
	if z.lastBlock {
		return z.then((*inflater).trailer)
	}
	if !z.need(3) {
		return false
	}
	z.lastBlock = z.take(1) == 1
	switch z.take(2) {
	case storedBlock:
		z.take(z.count % 8)
		return z.then((*inflater).storedLength)
	case fixedBlock:
		z.literals.build(fixedLiteralLengths, false)
		z.distances.build(fixedDistanceLengths, false)
		return z.then((*inflater).symbols)
	case dynamicBlock:
		return z.then((*inflater).codeCounts)
	}
	return z.fail("invalid block type")
}

func (z *inflater) storedLength() bool {
	if !z.need(32) {
		return false
	}
	if z.pending = z.take(16); z.pending != z.take(16)^0xffff {
		return z.fail("invalid stored block lengths")
	}
	return z.then((*inflater).storedBytes)
}

func (z *inflater) storedBytes() bool {
	for ; z.count > 0 && z.pending > 0 && len(z.history) < z.limit; z.pending-- {
		z.history = append(z.history, byte(z.take(8)))
	}
	if n := min(z.pending, z.limit-len(z.history), len(z.input)); n > 0 {
		z.history, z.input, z.pending, z.bits = append(z.history, z.input[:n]...), z.input[n:], z.pending-n, 0
	}
	return z.pending == 0 && z.then((*inflater).block)
}

func (z *inflater) codeCounts() bool {
	if !z.need(14) {
		return false
	}
	z.literalCount = 257 + z.take(5)
	distanceCount := 1 + z.take(5)
	z.pending, z.wantLengths, z.lengths = 4+z.take(4), z.literalCount+distanceCount, z.lengths[:0]
	if z.literalCount > literalLimit || distanceCount > distanceLimit {
		return z.fail("too many length or distance symbols")
	}
	return z.then((*inflater).lengthCode)
}

// lengthCode reads the code in which the other two are sent, and keeps it in distances meanwhile.
func (z *inflater) lengthCode() bool {
	for ; z.pending > 0; z.pending-- {
		if !z.need(3) {
			return false
		}
		z.lengths = append(z.lengths, uint8(z.take(3)))
	}
	var lengths [len(lengthOrder)]uint8
	for i, length := range z.lengths {
		lengths[lengthOrder[i]] = length
	}
	if z.lengths = z.lengths[:0]; !z.distances.build(lengths[:], false) {
		return z.fail("invalid code lengths set")
	}
	return z.then((*inflater).codeLengths)
}

func (z *inflater) codeLengths() bool {
	for len(z.lengths) < z.wantLengths {
		z.refill()
		symbol, width := z.distances.decode(z.bits)
		times, extra := repeatSpan(symbol)
		if !z.has(width + extra) {
			return false
		}
		z.take(width)
		if times += z.take(extra); len(z.lengths)+times > z.wantLengths || symbol == repeatLast && len(z.lengths) == 0 {
			return z.fail("invalid bit length repeat")
		}
		var length uint8
		if symbol < repeatLast {
			length = uint8(symbol)
		} else if symbol == repeatLast {
			length = z.lengths[len(z.lengths)-1]
		}
		for range times {
			z.lengths = append(z.lengths, length)
		}
	}
	switch {
	case z.lengths[endOfBlock] == 0:
		return z.fail("invalid code -- missing end-of-block")
	case !z.literals.build(z.lengths[:z.literalCount], true):
		return z.fail("invalid literal/lengths set")
	case !z.distances.build(z.lengths[z.literalCount:], true):
		return z.fail("invalid distances set")
	}
	return z.then((*inflater).symbols)
}

func (z *inflater) symbols() bool {
	for z.pending == 0 || z.copyMatch() {
		if z.count < 48 {
			z.refill()
		}
		symbol, used := z.literals.decode(z.bits)
		switch {
		case !z.has(used):
			return false
		case symbol < endOfBlock:
			if len(z.history) == z.limit {
				return false
			}
			z.take(used)
			z.history = append(z.history, byte(symbol))
			continue
		case symbol == endOfBlock:
			z.take(used)
			return z.then((*inflater).block)
		case symbol >= literalLimit:
			z.take(used)
			return z.fail("invalid literal/length code")
		}
		length, extra := span(symbol-endOfBlock-1, 2)
		if symbol == literalLimit-1 {
			length, extra = longestMatch-shortestMatch, 0
		}
		length += shortestMatch + int(z.bits>>used&(1<<extra-1))
		used += extra
		symbol, width := z.distances.decode(z.bits >> used)
		if used += width; symbol >= distanceLimit {
			return z.has(used) && z.fail("invalid distance code")
		}
		distance, extra := span(symbol, 1)
		if !z.has(used + extra) {
			return false
		}
		z.take(used)
		if z.pending, z.distance = length, 1+distance+z.take(extra); z.distance > len(z.history) {
			return z.fail("invalid distance too far back")
		}
	}
	return false
}

// copyMatch reports whether there was room for the whole of the pending match.
func (z *inflater) copyMatch() bool {
	at := len(z.history)
	n := min(z.pending, z.limit-at)
	z.history, z.pending = z.history[:at+n], z.pending-n
	for from := at - z.distance; at < len(z.history); {
		at += copy(z.history[at:], z.history[from:at])
	}
	return z.pending == 0
}
