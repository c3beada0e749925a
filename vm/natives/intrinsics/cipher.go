package intrinsics

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/subtle"
	"encoding/binary"
	"math/bits"

	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// encipherer does the library's modes of operation when their cipher is AES. It keeps the latest key's schedule.
type encipherer struct {
	key   []byte
	block cipher.Block
}

// blocks does all but the last partial block of its input, and returns how many bytes that was.
func (e *encipherer) blocks(c *rt.Call) error {
	mode, length, encrypting := c.Fields(0), int(c.Int(3)), c.Bool(6)
	overlaps := c.Ref(1) == c.Ref(4) && c.Int(2) != c.Int(5) && max(c.Int(2), c.Int(5))-min(c.Int(2), c.Int(5)) < c.Int(3)
	if overlaps || !e.useKeyOf(c, mode.Ref("embeddedCipher")) {
		return c.ReturnInt(0)
	}
	in, out := array[byte](c, 1)[c.Int(2):][:length], array[byte](c, 4)[c.Int(5):][:length]
	done := length &^ (aes.BlockSize - 1)
	switch {
	case mode.Has("counter"):
		done = e.count(c.Heap, mode, in, out)
	case mode.Has("r"):
		e.chain(c.Heap.Elements[byte](mode.Ref("r")), in[:done], out[:done], encrypting)
	case encrypting:
		eachBlock(e.block.Encrypt, in[:done], out)
	default:
		eachBlock(e.block.Decrypt, in[:done], out)
	}
	c.Worked(done)
	return c.ReturnInt(int32(done))
}

func (e *encipherer) useKeyOf(c *rt.Call, embedded heap.Ref) bool {
	if c.ClassOf(embedded).Name != "com/sun/crypto/provider/AESCrypt" || !c.Object(embedded).Has("lastKey") {
		return false
	}
	if key := c.Heap.Elements[byte](c.Object(embedded).Ref("lastKey")); subtle.ConstantTimeCompare(key, e.key) == 0 {
		e.key = bytes.Clone(key)
		e.block, _ = aes.NewCipher(key)
	}
	return e.block != nil
}

// count is counter mode. It starts with what is left of the last block of the key stream.
func (e *encipherer) count(h *heap.Heap, mode rt.Object, in, out []byte) (done int) {
	counter := h.Elements[byte](mode.Ref("counter"))
	done = subtle.XORBytes(out, in, h.Elements[byte](mode.Ref("encryptedCounter"))[mode.Int("used"):])
	whole := (len(in) - done) &^ (aes.BlockSize - 1)
	cipher.NewCTR(e.block, counter).XORKeyStream(out[done:], in[done:][:whole])
	low, carry := bits.Add64(binary.BigEndian.Uint64(counter[8:]), uint64(whole/aes.BlockSize), 0)
	binary.BigEndian.PutUint64(counter[8:], low)
	binary.BigEndian.PutUint64(counter, binary.BigEndian.Uint64(counter)+carry)
	mode.SetInt("used", aes.BlockSize)
	return done + whole
}

// chain is cipher block chaining. It leaves the last block of cipher text in previous.
func (e *encipherer) chain(previous, in, out []byte, encrypting bool) {
	if encrypting {
		cipher.NewCBCEncrypter(e.block, previous).CryptBlocks(out, in)
		copy(previous, out[len(out)-aes.BlockSize:])
		return
	}
	decrypter := cipher.NewCBCDecrypter(e.block, previous)
	copy(previous, in[len(in)-aes.BlockSize:])
	decrypter.CryptBlocks(out, in)
}

func eachBlock(crypt func(out, in []byte), in, out []byte) {
	for i := 0; i < len(in); i += aes.BlockSize {
		crypt(out[i:], in[i:])
	}
}

// element is a member of GCM's field, whose lowest power is the highest bit.
type element struct{ low, high uint64 }

// galoisHash is GHASH, which Go has only inside a whole GCM.
func galoisHash(c *rt.Call) error {
	data, state, key := array[byte](c, 0)[c.Int(1):][:aes.BlockSize*int(c.Int(2))], array[uint64](c, 3), array[uint64](c, 4)
	sum := absorb(element{state[1], state[0]}, element{key[1], key[0]}, data)
	state[0], state[1] = sum.high, sum.low
	c.Worked(len(data))
	return nil
}

// absorbByBits adds each block to sum, and multiplies that by key.
func absorbByBits(sum, key element, data []byte) element {
	const polynomial = 0xe1 << 56
	for ; len(data) > 0; data = data[aes.BlockSize:] {
		words, power := [...]uint64{sum.high ^ binary.BigEndian.Uint64(data), sum.low ^ binary.BigEndian.Uint64(data[8:])}, key
		sum = element{}
		for i := range 128 {
			mask := -(words[i/64] >> (63 - i%64) & 1)
			sum = element{sum.low ^ power.low&mask, sum.high ^ power.high&mask}
			power = element{power.low>>1 | power.high<<63, power.high>>1 ^ polynomial&-(power.low&1)}
		}
	}
	return sum
}
