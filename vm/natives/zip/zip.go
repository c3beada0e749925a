// Package zip binds the natives of java.util.zip.
//
// A stream's state cannot be copied into a checkpoint, so streams belong to
// the world: a recording holds their output, and a replay has none of them.
// Compressed data is byte for byte what zlib would write.
package zip

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"unsafe"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
	"jdbg/vm/world"
)

// status is what a stream says of itself after a call.
type status struct {
	Read                      int
	Finished, NeedsDictionary bool
	ParametersPending         bool // a deflater could not change them yet
	Adler                     uint32
	Fault                     string
}

// Bind adds the package's natives to a table.
func Bind(t *bind.Table) {
	bindChecksum(t, "java/util/zip/CRC32", "0", func(sum uint32, data []byte) uint32 { return crc32.Update(sum, crc32.IEEETable, data) })
	bindChecksum(t, "java/util/zip/Adler32", "", updateAdler)
	bindInflater(t)
	bindDeflater(t)
}

// updateAdler takes eight bytes at a time, which hash/adler32 does not: a product's top 16 bits hold a weighted sum of them.
func updateAdler(sum uint32, data []byte) uint32 {
	const modulus, bytesApart = 65521, 0x00ff00ff00ff00ff
	low, high := uint64(sum&0xffff), uint64(sum>>16)
	for piece := range slices.Chunk(data, 1<<20) {
		for ; len(piece) >= 8; piece = piece[8:] {
			word := binary.LittleEndian.Uint64(piece)
			even, odd := word&bytesApart, word>>8&bytesApart
			high += 8*low + (even*0x0008000600040002+odd*0x0007000500030001)>>48
			low += (even + odd) * 0x0001000100010001 >> 48
		}
		for _, b := range piece {
			low += uint64(b)
			high += low
		}
		low, high = low%modulus, high%modulus
	}
	return uint32(high<<16 | low)
}

func bindChecksum(t *bind.Table, class, suffix string, update func(uint32, []byte) uint32) {
	over := func(data func(*rt.Call) []byte) rt.Native {
		return func(c *rt.Call) error { return c.ReturnInt(int32(update(uint32(c.Int(0)), data(c)))) }
	}
	t.Natives(class, bind.Methods{
		"update":               over(func(c *rt.Call) []byte { return []byte{byte(c.Int(1))} }),
		"updateBytes" + suffix: over(func(c *rt.Call) []byte { return array.view(c, 1) }),
		"updateByteBuffer" + suffix: over(func(c *rt.Call) []byte {
			return c.Heap.Bytes(heap.Addr(c.Long(1)+int64(c.Int(2))), int(c.Int(3)))
		}),
	})
}

// buffer is a way to pass bytes, named by the number of arguments that it takes.
type buffer int

const (
	direct buffer = 2 // an address and a length
	array  buffer = 3 // a byte[], an offset and a length
)

func (b buffer) view(c *rt.Call, i int) []byte {
	if b == direct {
		return host.Memory(c, i)
	}
	data, _ := c.ByteRange(i) // the library has checked it
	return data
}

// stream is what inflaters and deflaters have in common.
type stream interface {
	reset()
	setDictionary([]byte) bool
	report() status
}

func (z *inflater) report() status { return z.status }
func (z *deflater) report() status { return z.status }

// bindStreams binds the natives of Inflater or Deflater. The four that do the
// work are named by verb; they call run, with the index of their remaining arguments.
func bindStreams[T any, S interface {
	*T
	stream
}](t *bind.Table, class, verb string, configure func(*rt.Call, S), run func(c *rt.Call, s S, input, output []byte, rest int) int) {
	var streams host.Handles[S]
	var spare S // the one that ended last: a stream is large, and programs make one for each message
	setDictionary := func(from buffer) rt.Native {
		return func(c *rt.Call) error {
			if !c.World.Get("zip dictionary", func() bool { return streams.Get(c.Long(0)).setDictionary(from.view(c, 1)) }) {
				return rt.Throw(rt.IllegalArgumentException, "")
			}
			return nil
		}
	}
	work := func(from, to buffer) rt.Native {
		return func(c *rt.Call) error {
			written, _ := world.Fill(c.World, verb, to.view(c, 2+int(from)), func(output []byte) (int, error) {
				return run(c, streams.Get(c.Long(1)), from.view(c, 2), output, 2+int(from+to)), nil
			})
			return finishCall(c, written, c.World.Get("zip status", func() status { return streams.Get(c.Long(1)).report() }))
		}
	}
	t.Natives(class, bind.Methods{
		"initIDs": bind.Nothing,
		"init": func(c *rt.Call) error {
			return c.ReturnLong(c.World.Get("zip init", func() int64 {
				s := spare
				if spare = nil; s == nil {
					s = new(T)
				} else {
					clear(unsafe.Slice((*T)(s), 1)) // assigning a zero one would first make that, on the heap
				}
				configure(c, s)
				s.reset()
				return streams.Add(s)
			}))
		},
		"reset": func(c *rt.Call) error {
			return c.World.Do("zip reset", func() error { streams.Get(c.Long(0)).reset(); return nil })
		},
		"end": func(c *rt.Call) error {
			return c.World.Do("zip end", func() error { spare = streams.Remove(c.Long(0)); return nil })
		},
		"getAdler": func(c *rt.Call) error {
			return c.ReturnInt(int32(c.World.Get("zip adler", func() uint32 { return streams.Get(c.Long(0)).report().Adler })))
		},
		"setDictionary": setDictionary(array), "setDictionaryBuffer": setDictionary(direct),
		verb + "BytesBytes": work(array, array), verb + "BytesBuffer": work(array, direct),
		verb + "BufferBytes": work(direct, array), verb + "BufferBuffer": work(direct, direct),
	})
}

// finishCall packs two counts of 31 bits and two flags into the result.
func finishCall(c *rt.Call, written int, s status) error {
	if s.Fault != "" {
		c.Fields(0).SetInt("inputConsumed", int32(s.Read))
		c.Fields(0).SetInt("outputConsumed", int32(written))
		return rt.Throw("java/util/zip/DataFormatException", "%s", s.Fault)
	}
	result := uint64(s.Read) | uint64(written)<<31
	if s.Finished {
		result |= 1 << 62
	}
	if s.NeedsDictionary || s.ParametersPending {
		result |= 1 << 63
	}
	return c.ReturnLong(int64(result))
}

func bindInflater(t *bind.Table) {
	bindStreams(t, "java/util/zip/Inflater", "inflate",
		func(c *rt.Call, z *inflater) { z.raw = c.Bool(0) },
		func(_ *rt.Call, z *inflater, input, output []byte, _ int) int { return z.run(input, output) })
}

func bindDeflater(t *bind.Table) {
	bindStreams(t, "java/util/zip/Deflater", "deflate",
		func(c *rt.Call, z *deflater) { z.configure(int(c.Int(0)), int(c.Int(1)), c.Bool(2)) },
		func(c *rt.Call, z *deflater, input, output []byte, rest int) int {
			if parameters := int(c.Int(rest + 1)); parameters&1 != 0 {
				return z.setParameters(input, output, parameters>>3, parameters>>1&3)
			}
			return z.run(input, output, int(c.Int(rest)))
		})
}
