package intrinsics

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math/bits"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
)

// bindBulk binds the long cases of the helper's shortcuts, which have checked the arguments.
// They use Go's vectorised routines, or else work on eight bytes at a time.
func bindBulk(table *bind.Table) {
	table.Natives(rt.HelperName, bind.Methods{
		"mismatch": func(c *rt.Call) error {
			at := func(i int) []byte { return c.Heap.Bytes(c.Ref(i).Addr()+heap.Addr(c.Long(i+1)), int(c.Long(4))) }
			return c.ReturnLong(int64(mismatch(at(0), at(2))))
		},
		"word": func(c *rt.Call) error {
			return c.Return(rt.Value(*c.Heap.U64(c.Ref(0).Addr() + heap.ArrayBase + heap.Addr(c.Int(1)))))
		},
		"hash": func(c *rt.Call) error { return c.ReturnInt(hash(array[byte](c, 0))) },
		"indexOfByte": func(c *rt.Call) error {
			return returnIndex(c, bytes.IndexByte(array[byte](c, 0)[c.Int(1):c.Int(2)], byte(c.Int(3))))
		},
		"indexOfBytes": func(c *rt.Call) error {
			return returnIndex(c, index(array[byte](c, 0)[c.Int(1):c.Int(2)], array[byte](c, 3)[:c.Int(4)]))
		},
		"leadingAscii": func(c *rt.Call) error {
			return c.ReturnInt(int32(leadingASCII(array[byte](c, 0)[c.Int(1):][:c.Int(2)])))
		},
		"inflate": func(c *rt.Call) error {
			inflate(array[byte](c, 0)[c.Int(1):][:c.Int(4)], raw(c, 2)[2*int(c.Int(3)):])
			return nil
		},
		"compress": func(c *rt.Call) error {
			return c.ReturnBool(compress(raw(c, 0)[2*int(c.Int(1)):], array[byte](c, 2)[c.Int(3):][:c.Int(4)]))
		},
		"fill":       fill,
		"multiply":   new(multiplier).multiply,
		"montgomery": montgomery,
		"castagnoli": func(c *rt.Call) error {
			data := c.Heap.Bytes(c.Ref(1).Addr()+heap.Addr(c.Long(2)), int(c.Int(3)))
			c.Worked(len(data))
			return c.ReturnInt(int32(^crc32.Update(^uint32(c.Int(0)), crc32.MakeTable(crc32.Castagnoli), data)))
		},
		"digestBlocks": new(digester).blocks,
		"cipherBlocks": new(encipherer).blocks,
		"galoisHash":   galoisHash,
	})
}

func array[T heap.Element](c *rt.Call, i int) []T { return c.Heap.Elements[T](c.Ref(i)) }

// raw views the elements of any array as bytes.
func raw(c *rt.Call, i int) []byte {
	return c.Heap.Bytes(c.Ref(i).Addr()+heap.ArrayBase, c.Heap.Length(c.Ref(i))*rt.SizeOfType(c.ClassOf(c.Ref(i)).Component.Type))
}

// returnIndex returns a position found after the offset in argument 1.
func returnIndex(c *rt.Call, found int) error {
	if found < 0 {
		return c.ReturnInt(-1)
	}
	return c.ReturnInt(c.Int(1) + int32(found))
}

func word(b []byte) uint64 { return binary.LittleEndian.Uint64(b) }

// mismatch returns the first index at which two slices of one length differ, or -1.
func mismatch(a, b []byte) int {
	const stride = 512
	i := 0
	for ; i < len(a) && bytes.Equal(a[i:min(i+stride, len(a))], b[i:min(i+stride, len(a))]); i += stride {
	}
	for ; i+8 <= len(a); i += 8 {
		if different := word(a[i:]) ^ word(b[i:]); different != 0 {
			return i + bits.TrailingZeros64(different)/8
		}
	}
	for ; i < len(a); i++ {
		if a[i] != b[i] {
			return i
		}
	}
	return -1
}

// hash is String.hashCode. Each word's bytes are combined in pairs, then fours, then all eight.
func hash(text []byte) int32 {
	var h uint32
	for ; len(text) >= 8; text = text[8:] {
		const bytesApart, pairsApart, fourth = 0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 31 * 31 * 31 * 31
		w := word(text)
		pairs := w&bytesApart*31 + w>>8&bytesApart
		fours := pairs&pairsApart*(31*31) + pairs>>16&pairsApart
		h = h*(fourth*fourth%(1<<32)) + uint32(fours)*fourth + uint32(fours>>32)
	}
	for _, c := range text {
		h = 31*h + uint32(c)
	}
	return int32(h)
}

func leadingASCII(text []byte) int {
	const signs = 0x8080808080808080
	rest := text
	for len(rest) >= 32 && (word(rest)|word(rest[8:])|word(rest[16:])|word(rest[24:]))&signs == 0 {
		rest = rest[32:]
	}
	for len(rest) > 0 && rest[0] < 0x80 {
		rest = rest[1:]
	}
	return len(text) - len(rest)
}

func inflate(latin1, chars []byte) {
	for ; len(latin1) >= 4 && len(chars) >= 8; latin1, chars = latin1[4:], chars[8:] {
		w := uint64(binary.LittleEndian.Uint32(latin1))
		w = (w | w<<16) & 0x0000ffff0000ffff
		binary.LittleEndian.PutUint64(chars, (w|w<<8)&0x00ff00ff00ff00ff)
	}
	for i, c := range latin1 {
		chars[2*i], chars[2*i+1] = c, 0
	}
}

// compress reports whether every character fitted. It writes nothing past the first that does not.
func compress(chars, latin1 []byte) bool {
	for ; len(latin1) >= 4 && len(chars) >= 8 && word(chars)&0xff00ff00ff00ff00 == 0; latin1, chars = latin1[4:], chars[8:] {
		w := (word(chars) | word(chars)>>8) & 0x0000ffff0000ffff
		binary.LittleEndian.PutUint32(latin1, uint32(w|w>>16))
	}
	for i := range latin1 {
		if chars[2*i+1] != 0 {
			return false
		}
		latin1[i] = chars[2*i]
	}
	return true
}

// fill sets a long array's first word, and doubles that until it is full.
func fill(c *rt.Call) error {
	typ, elements := c.ClassOf(c.Ref(0)).Component.Type, raw(c, 0)
	if c.Worked(len(elements)); c.Long(1) == 0 {
		clear(elements)
		return nil
	}
	for offset := 0; offset < 8; offset += rt.SizeOfType(typ) {
		c.Store(c.Ref(0).Addr()+heap.ArrayBase+heap.Addr(offset), typ, c.Arg(1))
	}
	for done := 8; done < len(elements); {
		done += copy(elements[done:], elements[:min(done, 8<<10)])
	}
	return nil
}

// bindChars makes one access of what the library does a byte at a time.
func bindChars(table *bind.Table) {
	withChar := func(use func(c *rt.Call, char []byte) error) rt.Native {
		return func(c *rt.Call) error {
			if c.Ref(0) == 0 {
				return rt.NullPointer()
			}
			value, index := array[byte](c, 0), c.Int(1)
			if uint32(index) >= uint32(len(value)/2) {
				return rt.OutOfBounds(2*index, len(value))
			}
			return use(c, value[2*index:])
		}
	}
	table.Intrinsics("java/lang/StringUTF16", bind.Methods{
		"getChar([BI)C": withChar(func(c *rt.Call, char []byte) error { return c.ReturnInt(int32(binary.LittleEndian.Uint16(char))) }),
		"putChar([BII)V": withChar(func(c *rt.Call, char []byte) error {
			binary.LittleEndian.PutUint16(char, uint16(c.Int(2)))
			return nil
		}),
	})
}
