package zip

import (
	"encoding/binary"
	"math/bits"
)

const (
	windowCapacity = 2 * windowSize
	// safeLookahead is enough input for the longest match and the hash that follows it.
	safeLookahead = longestMatch + shortestMatch + 1
	farthestMatch = windowSize - safeLookahead
	hashSize      = 1 << 15
)

// window holds a deflater's recent and coming input, and finds repeats in it.
//
// Places whose next three bytes hash alike form a chain, newest first. Place 0
// ends a chain, so it is never matched. When the buffer is nearly used up, its
// upper half slides down.
type window struct {
	position   int // of the next byte to parse
	ahead      int // how many bytes there are from position on
	blockStart int // negative once the block's first bytes have slid out
	unchained  int // how many places just before position wait to be chained
	lag        int // how many slides the chains have missed, since level 0 does not keep them up

	newest [hashSize]uint16
	older  [windowSize]uint16
	data   [windowCapacity + longestMatch + 8]byte // comparisons run past the input's end
}

func (w *window) reset() {
	w.position, w.ahead, w.blockStart, w.unchained = 0, 0, 0, 0
	clear(w.newest[:])
}

func (w *window) skip(n int) { w.position, w.ahead = w.position+n, w.ahead-n }

func (w *window) slideData() {
	copy(w.data[:], w.data[windowSize:w.position+w.ahead])
	w.position, w.blockStart = w.position-windowSize, w.blockStart-windowSize
	w.unchained = min(w.unchained, w.position)
}

func (w *window) slideChains() {
	for _, places := range [][]uint16{w.newest[:], w.older[:]} {
		for i, place := range places {
			places[i] = uint16(max(int(place)-windowSize, 0))
		}
	}
}

// catchUp makes the chains usable after level 0.
func (w *window) catchUp() {
	if w.lag == 1 {
		w.slideChains()
	} else if w.lag > 1 {
		clear(w.newest[:])
	}
	w.lag = 0
}

// fill takes what input fits, and returns how much that was.
func (w *window) fill(input []byte) int {
	if w.position >= windowSize+farthestMatch {
		w.slideData()
		w.slideChains()
	}
	n := copy(w.data[w.position+w.ahead:windowCapacity], input)
	for w.ahead += n; n > 0 && w.unchained > 0 && w.unchained+w.ahead >= shortestMatch; w.unchained-- {
		w.chain(w.position - w.unchained)
	}
	return n
}

// preload makes a dictionary the history.
func (w *window) preload(dictionary []byte) {
	for {
		if dictionary = dictionary[w.fill(dictionary):]; w.ahead < shortestMatch && len(dictionary) == 0 {
			break
		}
		for ; w.ahead >= shortestMatch; w.skip(1) {
			w.chain(w.position)
		}
	}
	w.unchained = w.ahead
	w.skip(w.ahead)
	w.blockStart = w.position
}

// chain adds a place to its chain, and returns the one before it.
func (w *window) chain(place int) int {
	at := int(uint16(place))
	hash := (uint(w.data[at])<<10 ^ uint(w.data[at+1])<<5 ^ uint(w.data[at+2])) % hashSize
	before := w.newest[hash]
	w.older[at%windowSize], w.newest[hash] = before, uint16(at)
	return int(before)
}

// candidate chains the current place, and returns the nearest that may match it, or 0.
func (w *window) candidate() int {
	if w.ahead >= shortestMatch {
		if place := w.chain(w.position); w.position-place <= farthestMatch {
			return place
		}
	}
	return 0
}

// search follows a chain for the nearest of the longest matches. If none is
// longer than toBeat, it returns that length and no distance.
func (w *window) search(candidate, toBeat int, e *effort) (length, distance int) {
	tries, enough := e.tries, min(e.enough, w.ahead)
	if toBeat >= e.good {
		tries /= 4
	}
	here, oldest := w.position, uint16(max(w.position-farthestMatch, 0))
	// A longer match must agree in the two bytes about the end of the best so far.
	length = toBeat
	ending := w.pair(uint16(here + length - 1))
	for place := uint16(candidate); ; {
		if w.pair(place+uint16(length-1)) == ending {
			if n := w.commonLength(int(place), here); n > length && n >= shortestMatch {
				if length, distance = n, here-int(place); n >= enough {
					break
				}
				ending = w.pair(uint16(here + length - 1))
			}
		}
		if place, tries = w.older[place%windowSize], tries-1; place <= oldest || tries == 0 {
			break
		}
	}
	return min(length, w.ahead), distance
}

func (w *window) pair(place uint16) uint16 {
	return binary.LittleEndian.Uint16(w.data[int(place) : int(place)+2])
}

func (w *window) commonLength(a, b int) int {
	for n := 0; n < longestMatch; n += 8 {
		if difference := binary.LittleEndian.Uint64(w.data[a+n:]) ^ binary.LittleEndian.Uint64(w.data[b+n:]); difference != 0 {
			return min(n+bits.TrailingZeros64(difference)/8, longestMatch)
		}
	}
	return longestMatch
}
