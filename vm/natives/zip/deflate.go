package zip

import "encoding/binary"

// The flush modes, weakest first. Deflater asks for noFlush and the last three.
const (
	neverRun    = iota - 2 // as lastFlush: there has been no call
	interrupted            // as lastFlush: the call ran out of room, so any flush may be repeated
	noFlush
	blockFlush // ends the block, but not on a whole byte
	syncFlush
	fullFlush
	finish
)

// The strategies of Deflater, after the default.
const (
	filtered    = 1
	huffmanOnly = 2
)

const defaultLevel = 6

// deflater encodes RFC 1950 and 1951, and makes every choice as zlib does.
//
// The format allows many encodings of the same data, but programs show the
// sizes and checksums of what they compress. So the limits and tie-breaks here
// and in the parts below are all visible, and a better choice is a wrong one.
//
// Input enters the window. A parser turns it into the literals and matches of
// a block, which is encoded into pending when it is full or flushed. Parsing
// goes on only once pending has gone to the caller, so what is held stays small.
type deflater struct {
	raw             bool
	level, strategy int
	status          status

	started   bool // the header is written
	ended     bool // the last block is written
	sealed    bool // the trailer is written
	lastFlush int

	input, room []byte // what is left of the current call's buffers
	pending     bitWriter
	parse       parseState
	window      window
	block       block
}

func (z *deflater) configure(level, strategy int, raw bool) {
	z.level, z.strategy, z.raw = actualLevel(level), strategy, raw
}

func actualLevel(level int) int {
	if level < 0 {
		return defaultLevel
	}
	return level
}

func (z *deflater) reset() {
	z.status, z.lastFlush, z.window.lag = status{Adler: 1}, neverRun, 0
	z.started, z.ended, z.sealed = false, false, false
	z.pending.reset()
	z.parse.reset()
	z.window.reset()
	z.block.reset()
}

// setDictionary reports whether the stream could use one now.
func (z *deflater) setDictionary(dictionary []byte) bool {
	if z.started && !z.raw || z.window.ahead > 0 {
		return false
	}
	z.sum(dictionary)
	if len(dictionary) >= windowSize {
		if dictionary = dictionary[len(dictionary)-windowSize:]; z.raw {
			z.window.reset()
		}
	}
	z.window.preload(dictionary)
	z.parse.reset()
	return true
}

// setParameters is a call that does no more than the change needs. If the old
// parameters cannot finish with the input for lack of room, it must be repeated.
func (z *deflater) setParameters(input, output []byte, level, strategy int) (written int) {
	level, z.status.Read = actualLevel(level), 0
	if (strategy != z.strategy || efforts[level].parser != efforts[z.level].parser) && z.lastFlush != neverRun && !z.ended {
		written = z.run(input, output, blockFlush)
		if w := &z.window; z.status.Read < len(input) || w.blockStart != w.position+w.ahead {
			z.status.ParametersPending = true
			return written
		}
	}
	if level != 0 {
		z.window.catchUp()
	}
	z.level, z.strategy, z.status.ParametersPending = level, strategy, false
	return written
}

// run encodes as much as there is input and room for, and then flushes as asked.
func (z *deflater) run(input, output []byte, flush int) (written int) {
	z.input, z.room = input, output
	if len(output) > 0 {
		z.advance(flush)
	}
	z.status.Read, written = len(input)-len(z.input), len(output)-len(z.room)
	z.input, z.room = nil, nil
	return written
}

func (z *deflater) advance(flush int) {
	repeated := len(z.input) == 0 && flush <= z.lastFlush && flush != finish
	if z.lastFlush = flush; !z.pending.empty() {
		if !z.drain() {
			z.lastFlush = interrupted
			return
		}
	} else if repeated {
		return
	}
	if !z.started {
		z.writeHeader()
		if z.drain(); !z.pending.empty() {
			z.lastFlush = interrupted
			return
		}
	}
	if !z.ended && (len(z.input) > 0 || z.window.ahead > 0 || flush != noFlush) {
		done := z.compress(flush)
		if done && !z.ended {
			z.markFlush(flush)
		}
		if len(z.room) == 0 {
			z.lastFlush = interrupted
		}
		if !done {
			return
		}
	}
	if z.ended && len(z.input) == 0 {
		z.writeTrailer()
	}
}

// compress reports whether it got as far as the flush asks.
func (z *deflater) compress(flush int) bool {
	switch parser := efforts[z.level].parser; {
	case parser == storing:
		return z.store(flush)
	case z.strategy == huffmanOnly:
		return z.parseLiterals(flush)
	case parser == greedy:
		return z.parseGreedily(flush)
	}
	return z.parseLazily(flush)
}

func (z *deflater) markFlush(flush int) {
	if flush != blockFlush {
		z.pending.writeStored(false)
	}
	if flush == fullFlush {
		z.window.reset()
	}
	z.drain()
}

func (z *deflater) writeHeader() {
	if z.started = true; z.raw {
		return
	}
	speed := 2
	switch {
	case z.strategy == huffmanOnly || z.level < 2:
		speed = 0
	case z.level < defaultLevel:
		speed = 1
	case z.level > defaultLevel:
		speed = 3
	}
	header := 0x7800 | speed<<6 // deflate, with a window of 32 KB
	primed := z.window.position > 0
	if primed {
		header |= hasDictionary
	}
	z.pending.writeBytes(binary.BigEndian.AppendUint16(nil, uint16(header+31-header%31)))
	if primed {
		z.pending.writeBytes(binary.BigEndian.AppendUint32(nil, z.status.Adler))
	}
	z.status.Adler = 1
}

func (z *deflater) writeTrailer() {
	if !z.raw && !z.sealed {
		z.pending.writeBytes(binary.BigEndian.AppendUint32(nil, z.status.Adler))
		z.drain()
	}
	z.sealed, z.status.Finished = true, z.pending.empty()
}

// take consumes the first n bytes of input.
func (z *deflater) take(n int) []byte {
	taken := z.input[:n]
	z.input = z.input[n:]
	z.sum(taken)
	return taken
}

func (z *deflater) sum(data []byte) {
	if !z.raw && len(data) > 0 {
		z.status.Adler = updateAdler(z.status.Adler, data)
	}
}

// drain gives the caller what is pending, and reports whether there is room left.
func (z *deflater) drain() bool {
	z.room = z.room[z.pending.read(z.room):]
	return len(z.room) > 0
}
