package zip

// parser is a way to divide input into literals and matches.
type parser int

const (
	storing parser = iota // does not divide it
	greedy                // takes the match that it finds
	lazy                  // first looks for a longer one at the next byte
)

// effort is how hard a level looks for matches.
type effort struct {
	parser parser
	good   int // with a match this long in hand, a search makes a quarter of its tries
	short  int // greedy chains the inside of matches up to this long; lazy tries to better those under it
	enough int // a match this long ends a search
	tries  int // how many places a search looks at
}

var efforts = [...]effort{
	{parser: storing},
	{greedy, 4, 4, 8, 4},
	{greedy, 4, 5, 16, 8},
	{greedy, 4, 6, 32, 32},
	{lazy, 4, 4, 16, 16},
	{lazy, 8, 16, 32, 32},
	{lazy, 8, 16, 128, 128},
	{lazy, 8, 32, 128, 256},
	{lazy, 32, 128, 258, 1024},
	{lazy, 32, 258, 258, 4096},
}

const noMatch = shortestMatch - 1

// parseState is what the parsers carry from byte to byte.
//
// A spent length is left at 0 rather than noMatch. A search that has 0 to beat
// also compares the byte before each place, and so misses matches. That happens
// only after a change of parser, and zlib's output shows it.
type parseState struct {
	length, distance int  // of the match found last
	toBeat           int  // the length of the one before
	holding          bool // the byte before the position is not yet in the block
}

func (p *parseState) reset() { *p = parseState{length: noMatch, toBeat: noMatch} }

// refill reports whether parsing can go on: with want bytes ahead or, for a flush, with any.
func (z *deflater) refill(want, flush int) bool {
	w := &z.window
	z.take(w.fill(z.input))
	for w.ahead < safeLookahead && len(z.input) > 0 {
		z.take(w.fill(z.input))
	}
	return w.ahead >= want || w.ahead > 0 && flush != noFlush
}

// parseLiterals, like the other parsers, reports whether it got as far as the flush asks.
func (z *deflater) parseLiterals(flush int) bool {
	w := &z.window
	for w.ahead > 0 || z.refill(1, flush) {
		z.parse.length = 0
		z.block.addLiteral(w.data[w.position])
		if w.skip(1); z.block.full() && !z.endBlock(false) {
			return false
		}
	}
	return z.endParse(flush, 0)
}

func (z *deflater) parseGreedily(flush int) bool {
	w, p, e := &z.window, &z.parse, &efforts[z.level]
	for w.ahead >= safeLookahead || z.refill(safeLookahead, flush) {
		if candidate := w.candidate(); candidate != 0 {
			p.length, p.distance = w.search(candidate, p.toBeat, e)
		}
		if p.length < shortestMatch {
			z.block.addLiteral(w.data[w.position])
			w.skip(1)
		} else {
			z.block.addMatch(p.length, p.distance)
			if p.length <= e.short && w.ahead-p.length >= shortestMatch {
				for i := 1; i < p.length; i++ {
					w.chain(w.position + i)
				}
			}
			w.skip(p.length)
			p.length = 0
		}
		if z.block.full() && !z.endBlock(false) {
			return false
		}
	}
	return z.endParse(flush, shortestMatch-1)
}

func (z *deflater) parseLazily(flush int) bool {
	w, p, e := &z.window, &z.parse, &efforts[z.level]
	for w.ahead >= safeLookahead || z.refill(safeLookahead, flush) {
		heldDistance := p.distance
		p.toBeat, p.length = p.length, noMatch
		if candidate := w.candidate(); candidate != 0 && p.toBeat < e.short {
			if p.length, p.distance = w.search(candidate, p.toBeat, e); z.literalsAreBetter(p.length, p.distance) {
				p.length = noMatch
			}
		}
		switch {
		case p.toBeat >= shortestMatch && p.length <= p.toBeat:
			z.block.addMatch(p.toBeat, heldDistance)
			rest := p.toBeat - 1
			for i := range min(rest-1, w.ahead-shortestMatch) {
				w.chain(w.position + 1 + i)
			}
			w.skip(rest)
			if *p = (parseState{length: noMatch}); z.block.full() && !z.endBlock(false) {
				return false
			}
		case p.holding:
			if z.block.addLiteral(w.data[w.position-1]); z.block.full() {
				z.endBlock(false)
			}
			if w.skip(1); len(z.room) == 0 {
				return false
			}
		default:
			p.holding = true
			w.skip(1)
		}
	}
	if p.holding && flush != noFlush {
		z.block.addLiteral(w.data[w.position-1])
		p.holding = false
	}
	return z.endParse(flush, shortestMatch-1)
}

func (z *deflater) literalsAreBetter(length, distance int) bool {
	const longestFiltered, farthestShortMatch = 5, 4096
	return z.strategy == filtered && length <= longestFiltered || length == shortestMatch && distance > farthestShortMatch
}

// endParse flushes when the input has run out. The last few places could not be hashed, and wait for more.
func (z *deflater) endParse(flush, unchained int) bool {
	if flush == noFlush {
		return false
	}
	z.window.unchained = min(unchained, z.window.position)
	if flush == finish {
		return z.endBlock(true)
	}
	return z.block.count == 0 || z.endBlock(false)
}

// endBlock reports whether there is room left after the block.
func (z *deflater) endBlock(last bool) bool {
	w := &z.window
	var plain []byte
	if w.blockStart >= 0 {
		plain = w.data[w.blockStart:w.position]
	}
	z.block.encode(&z.pending, plain, last)
	w.blockStart, z.ended = w.position, last
	return z.drain()
}
