package zip

// blockCapacity is how many items zlib puts in a block at memory level 8, which Deflater uses.
const blockCapacity = 1<<14 - 1

// item is a match or, with no distance, a literal.
type item struct{ value, distance uint16 }

// block gathers items, and encodes them in the shortest of the three ways.
type block struct {
	count          int
	extraBits      int // that follow the symbols of matches, in any code
	literalCounts  [literalLimit]uint16
	distanceCounts [distanceLimit]uint16
	items          [blockCapacity]item

	literals, distances prefixCode
	header              header
}

func (b *block) reset() {
	clear(b.literalCounts[:])
	clear(b.distanceCounts[:])
	b.count, b.extraBits, b.literalCounts[endOfBlock] = 0, 0, 1
}

func (b *block) full() bool { return b.count == blockCapacity }

func (b *block) addLiteral(literal byte) {
	b.items[b.count] = item{value: uint16(literal)}
	b.count++
	b.literalCounts[literal]++
}

func (b *block) addMatch(length, distance int) {
	b.items[b.count] = item{uint16(length), uint16(distance)}
	b.count++
	symbol, lengthBits := lengthSymbol(length)
	b.literalCounts[symbol]++
	symbol, distanceBits := spanOf(distance-1, 1)
	b.distanceCounts[symbol]++
	b.extraBits += int(lengthBits + distanceBits)
}

// encode writes the block and empties it. Plain is what it stands for, or nil if that is no longer at hand.
func (b *block) encode(out *bitWriter, plain []byte, last bool) {
	b.literals.fit(b.literalCounts[:], maxCodeLength)
	b.distances.fit(b.distanceCounts[:], maxCodeLength)
	headerBits := b.header.describe(&b.literals, &b.distances)
	size := func(header int, literals, distances []uint8) int {
		return (3 + header + cost(b.literalCounts[:], literals) + cost(b.distanceCounts[:], distances) + b.extraBits + 7) / 8
	}
	dynamic := size(headerBits, b.literals.lengths[:], b.distances.lengths[:])
	fixed := size(0, fixedLiteralLengths, fixedDistanceLengths)
	switch {
	case plain != nil && len(plain)+4 <= min(fixed, dynamic):
		out.writeStored(last, plain)
	case fixed <= dynamic:
		out.startBlock(fixedBlock, last)
		b.literals.adopt(fixedLiteralLengths)
		b.distances.adopt(fixedDistanceLengths)
		b.writeItems(out)
	default:
		out.startBlock(dynamicBlock, last)
		b.header.write(out)
		b.writeItems(out)
	}
	if b.reset(); last {
		out.align()
	}
}

func (b *block) writeItems(out *bitWriter) {
	for _, it := range b.items[:b.count] {
		if it.distance == 0 {
			b.literals.write(out, int(it.value))
			continue
		}
		symbol, extra := lengthSymbol(int(it.value))
		b.literals.write(out, symbol)
		out.write(int(it.value)-shortestMatch, extra)
		symbol, extra = spanOf(int(it.distance)-1, 1)
		b.distances.write(out, symbol)
		out.write(int(it.distance)-1, extra)
	}
	b.literals.write(out, endOfBlock)
}

// header is how a dynamic block gives its codes: as runs of code lengths, in a third code.
type header struct {
	literalCount, distanceCount int
	orderedCount                int // how much of lengthOrder is given
	runs                        []lengthRun
	code                        prefixCode
}

type lengthRun struct{ symbol, times uint8 }

// describe makes the header for two codes, and returns its size in bits.
func (h *header) describe(literals, distances *prefixCode) (size int) {
	const longestCode, fewestOrdered = 7, 4
	h.literalCount, h.distanceCount, h.runs = literals.size, distances.size, h.runs[:0]
	h.addRuns(literals.lengths[:literals.size])
	h.addRuns(distances.lengths[:distances.size])
	var counts [len(lengthOrder)]uint16
	for _, run := range h.runs {
		_, extra := repeatSpan(int(run.symbol))
		size += int(extra)
		counts[run.symbol]++
	}
	h.code.fit(counts[:], longestCode)
	h.orderedCount = len(lengthOrder)
	for h.orderedCount > fewestOrdered && h.code.lengths[lengthOrder[h.orderedCount-1]] == 0 {
		h.orderedCount--
	}
	return size + 5 + 5 + 4 + 3*h.orderedCount + cost(counts[:], h.code.lengths[:])
}

func (h *header) addRuns(lengths []uint8) {
	const fewestRepeats, mostRepeats, mostFewZeros, mostZeros = 3, 6, 10, 138
	for i := 0; i < len(lengths); {
		length, most := lengths[i], mostRepeats
		if length == 0 {
			most = mostZeros
		} else if i == 0 || lengths[i-1] != length {
			most = 1 // there is nothing to repeat yet
		}
		times := 1
		for times < most && i+times < len(lengths) && lengths[i+times] == length {
			times++
		}
		symbol := uint8(manyZeros)
		switch {
		case times < fewestRepeats:
			symbol, times = length, 1
		case length != 0:
			symbol = repeatLast
		case times <= mostFewZeros:
			symbol = fewZeros
		}
		h.runs, i = append(h.runs, lengthRun{symbol, uint8(times)}), i+times
	}
}

func (h *header) write(out *bitWriter) {
	out.write(h.literalCount-257, 5)
	out.write(h.distanceCount-1, 5)
	out.write(h.orderedCount-4, 4)
	for _, symbol := range lengthOrder[:h.orderedCount] {
		out.write(int(h.code.lengths[symbol]), 3)
	}
	for _, run := range h.runs {
		fewest, extra := repeatSpan(int(run.symbol))
		h.code.write(out, int(run.symbol))
		out.write(int(run.times)-fewest, extra)
	}
}
