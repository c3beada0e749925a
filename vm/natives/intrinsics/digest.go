package intrinsics

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding"
	"encoding/binary"
	stdhash "hash"

	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// Go does not export its block functions. It does promise the form in which a
// hash saves itself: a tag, the words of the state in big-endian order, then the
// pending input. So the library's state is put in that form and read back.

type savedHash interface {
	stdhash.Hash
	encoding.BinaryAppender
	encoding.BinaryUnmarshaler
}

// digester keeps a hash for each class of digest that it has met, or nil for one that Go does not have.
type digester struct {
	algorithms map[string]*algorithm
	buffer     []byte
}

type algorithm struct {
	savedHash
	fresh []byte
	state heap.Addr // the offset of the library's field
}

func newAlgorithm(class *rt.Class) *algorithm {
	var h stdhash.Hash
	switch {
	case class.Extends("sun/security/provider/MD5"):
		h = md5.New()
	case class.Extends("sun/security/provider/SHA"):
		h = sha1.New()
	case class.Extends("sun/security/provider/SHA2"):
		h = sha256.New()
	case class.Extends("sun/security/provider/SHA5"):
		h = sha512.New()
	default:
		return nil
	}
	a := &algorithm{savedHash: h.(savedHash), state: class.Offset("state")}
	a.fresh, _ = a.AppendBinary(nil)
	return a
}

// blocks digests those that start from one offset up to another, and returns where it stopped.
func (d *digester) blocks(c *rt.Call) error {
	class, from, last := c.ClassOf(c.Ref(0)), int(c.Int(2)), int(c.Int(3))
	a, known := d.algorithms[class.Name]
	if !known {
		if a = newAlgorithm(class); d.algorithms == nil {
			d.algorithms = map[string]*algorithm{}
		}
		d.algorithms[class.Name] = a
	}
	if a == nil || last < from {
		return c.ReturnInt(int32(from))
	}
	const tagSize = 4
	data := array[byte](c, 1)[from:][:((last-from)/a.BlockSize()+1)*a.BlockSize()]
	state, wordSize := c.Heap.Bytes(c.Heap.RefAt(c.Ref(0).Addr()+a.state).Addr()+heap.ArrayBase, a.Size()), a.BlockSize()/16
	d.buffer = append(d.buffer[:0], a.fresh...)
	swapBytes(d.buffer[tagSize:], state, wordSize)
	if err := a.UnmarshalBinary(d.buffer); err != nil {
		return err
	}
	_, _ = a.Write(data)
	d.buffer, _ = a.AppendBinary(d.buffer[:0])
	swapBytes(state, d.buffer[tagSize:][:len(state)], wordSize)
	c.Worked(len(data))
	return c.ReturnInt(int32(from + len(data)))
}

// swapBytes copies words of four or eight bytes, reversing each.
func swapBytes(to, from []byte, wordSize int) {
	for i := 0; i < len(from); i += wordSize {
		if wordSize == 4 {
			binary.BigEndian.PutUint32(to[i:], binary.LittleEndian.Uint32(from[i:]))
		} else {
			binary.BigEndian.PutUint64(to[i:], word(from[i:]))
		}
	}
}
