package zip

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
)

// The flush modes and strategies of java.util.zip.Deflater.
const (
	noFlush   = 0
	fullFlush = 3
	finish    = 4

	huffmanOnly = 2
)

// hasDictionary is a flag in a zlib header.
const hasDictionary = 0x20

// deflater adapts compress/flate to zlib's interface. It takes input only
// while no output is pending, so what it holds stays small.
type deflater struct {
	raw             bool
	level, strategy int
	status          status

	writer     *flate.Writer // nil until needed, because it is large
	dictionary []byte        // of the next writer
	primed     bool          // writer has a dictionary, which Reset would bring back
	pending    bytes.Buffer
	started    bool
	flushed    int // the strongest flush since the last input
}

func (z *deflater) reset() {
	z.status, z.dictionary, z.started, z.flushed = status{Adler: 1}, nil, false, noFlush
	z.pending.Reset()
	z.forgetHistory()
}

func (z *deflater) forgetHistory() {
	if z.primed {
		z.writer, z.primed = nil, false
	} else if z.writer != nil {
		z.writer.Reset(&z.pending)
	}
}

// replaceWriter ends the current block, so that the next can be made otherwise.
func (z *deflater) replaceWriter() {
	if z.started && z.writer != nil && z.flushed == noFlush {
		_ = z.writer.Flush() // writing to a bytes.Buffer cannot fail, here or below
	}
	z.writer, z.primed = nil, false
}

func (z *deflater) setParameters(level, strategy int) {
	if (level != z.level || strategy != z.strategy) && z.flushed != finish {
		z.level, z.strategy = level, strategy
		z.replaceWriter()
	}
}

// setDictionary reports whether the stream could use one now.
func (z *deflater) setDictionary(dictionary []byte) bool {
	if !z.raw {
		if z.started {
			return false
		}
		z.status.Adler = updateAdler(z.status.Adler, dictionary)
	}
	z.replaceWriter()
	z.dictionary = append(z.dictionary, dictionary...)
	return true
}

func (z *deflater) writeHeader() {
	speed := 2
	switch {
	case z.strategy == huffmanOnly || z.level == 0 || z.level == 1:
		speed = 0
	case z.level > 6:
		speed = 3
	case z.level > 1 && z.level < 6:
		speed = 1
	}
	header := 0x7800 | speed<<6 // deflate, with a window of 32 KB
	if len(z.dictionary) > 0 {
		header |= hasDictionary
	}
	z.pending.Write(binary.BigEndian.AppendUint16(nil, uint16(header+31-header%31)))
	if len(z.dictionary) > 0 {
		z.pending.Write(binary.BigEndian.AppendUint32(nil, z.status.Adler))
	}
	z.status.Adler = 1
}

func (z *deflater) open() *flate.Writer {
	if z.writer == nil {
		level := z.level
		if z.strategy == huffmanOnly && level != flate.NoCompression {
			level = flate.HuffmanOnly
		}
		z.writer, _ = flate.NewWriterDict(&z.pending, level, z.dictionary) // Deflater has checked the level
		z.primed, z.dictionary = len(z.dictionary) > 0, nil
	}
	return z.writer
}

// run encodes as much as there is input and room for, and then flushes as asked.
func (z *deflater) run(input, output []byte, flush int) (written int) {
	if !z.started && !z.raw {
		z.writeHeader()
	}
	z.started, z.status.Read = true, 0
	for {
		written += copy(output[written:], z.pending.Next(len(output)-written))
		rest := input[z.status.Read:]
		switch {
		case z.pending.Len() > 0:
			return written
		case z.flushed == finish:
			z.status.Finished = true
			return written
		case len(rest) > 0:
			n, _ := z.open().Write(rest[:min(len(rest), 2*windowSize)])
			if z.status.Read, z.flushed = z.status.Read+n, noFlush; !z.raw {
				z.status.Adler = updateAdler(z.status.Adler, rest[:n])
			}
		case flush > z.flushed:
			z.flush(flush)
		default:
			return written
		}
	}
}

func (z *deflater) flush(mode int) {
	if z.flushed = mode; mode == finish {
		if _ = z.open().Close(); !z.raw {
			z.pending.Write(binary.BigEndian.AppendUint32(nil, z.status.Adler))
		}
		return
	}
	if _ = z.open().Flush(); mode == fullFlush {
		z.forgetHistory()
	}
}
