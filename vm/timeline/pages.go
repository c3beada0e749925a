package timeline

import (
	"bytes"
	"cmp"
	"os"
	"slices"

	"jdbg/vm/heap"
	"jdbg/vm/rt"
	"jdbg/vm/sys"
)

// The arena is kept as chunks, each shared by all the images in which it is
// the same. Changes are found by comparing with the image that was last saved
// or loaded, which needs no help from the collector or from compiled code.
type pages struct {
	machine *rt.Machine
	writes  writes
	base    image
	size    int64
}

const chunkSize = 16 << 10

type chunk struct {
	data  *[chunkSize]byte
	users int
}

// image is ordered by address.
type image []placedChunk

type placedChunk struct {
	at       heap.Addr
	*chunk   // nil for zeroes
	fromZero bool
}

var zeroes [chunkSize]byte

func (c *chunk) bytes() []byte {
	if c == nil {
		return zeroes[:]
	}
	return c.data[:]
}

// layout returns an image, with no contents, of the chunks that are in use.
func (p *pages) layout() image {
	m := p.machine
	spans := append(m.Heap.InUse(), m.StacksInUse()...)
	slices.SortFunc(spans, func(a, b heap.Span) int { return cmp.Compare(a.Start, b.Start) })
	layout, next := make(image, 0, len(p.base)), heap.Addr(0)
	for _, span := range spans {
		for at := max(next, span.Start&^(chunkSize-1)); at < span.End; at += chunkSize {
			if next = at + chunkSize; at-m.ImageAt >= heap.Addr(m.ImageSize) { // the JDK's image never changes
				layout = append(layout, placedChunk{at: at, fromZero: span.FromZero})
			}
		}
	}
	return layout
}

// find returns what the image has at an address, dropping all before it.
func (i *image) find(at heap.Addr) (*chunk, bool) {
	for len(*i) > 0 && (*i)[0].at < at {
		*i = (*i)[1:]
	}
	if len(*i) == 0 || (*i)[0].at != at {
		return nil, false
	}
	return (*i)[0].chunk, true
}

func (p *pages) save() image {
	saved, base, files := p.layout(), p.base, p.machine.Heap.Mappings()
	unwritten := p.writes.unwritten()
	for i := range saved {
		at := saved[i].at
		memory := p.machine.Heap.Bytes(at, chunkSize)
		if slices.ContainsFunc(files, func(file heap.Span) bool { return file.Start <= at && at < file.End }) {
			memory = readMapped(memory)
		}
		c, known := base.find(at)
		if (!known || !unwritten(at)) && !bytes.Equal(memory, c.bytes()) {
			c = &chunk{data: (*[chunkSize]byte)(bytes.Clone(memory))}
		}
		if saved[i].chunk = c; c != nil {
			if c.users++; c.users == 1 {
				p.size += chunkSize
			}
		}
	}
	p.base = saved
	p.writes.mark()
	return saved
}

// readMapped copies part of a mapped file, up to the first page that lies past its end.
func readMapped(memory []byte) (copied []byte) {
	copied = make([]byte, len(memory))
	defer func() { _ = recover() }() // the machine's goroutine panics on a fault
	for at := 0; at < len(memory); at += os.Getpagesize() {
		copy(copied[at:], memory[at:min(len(memory), at+os.Getpagesize())])
	}
	return copied
}

// load puts an image in place of the chunks that are now in use, and then calls loadState.
func (p *pages) load(wanted, inUse image, loadState func()) {
	h, rest := p.machine.Heap, wanted
	for _, old := range inUse {
		if _, stays := rest.find(old.at); !stays && old.fromZero {
			sys.Discard(h.Bytes(old.at, chunkSize))
		}
	}
	base, unwritten := p.base, p.writes.unwritten()
	for _, c := range wanted {
		if was, known := base.find(c.at); known && was == c.chunk && unwritten(c.at) {
			continue
		}
		if memory := h.Bytes(c.at, chunkSize); !bytes.Equal(memory, c.bytes()) {
			copy(memory, c.bytes())
		}
	}
	loadState()
	p.base = wanted
	p.writes.mark()
}

func (p *pages) release(i image) {
	for _, c := range i {
		if c.chunk != nil {
			if c.users--; c.users == 0 {
				p.size -= chunkSize
			}
		}
	}
}
