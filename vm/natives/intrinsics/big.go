package intrinsics

import (
	"math/big"
	"math/bits"

	"jdbg/vm/rt"
)

// A BigInteger's magnitude is ints, most significant first. Here it is 64-bit words, least significant first.

// mostWords keeps the numbers of ordinary cryptography off Go's heap.
const mostWords = 72

func wordsOf(digits []uint32, words []big.Word) []big.Word {
	for i := len(digits) - 1; i >= 0; i -= 2 {
		word := big.Word(digits[i])
		if i > 0 {
			word |= big.Word(digits[i-1]) << 32
		}
		words = append(words, word)
	}
	return words
}

func setDigits(digits []uint32, words []big.Word) {
	clear(digits)
	for i := range min(len(digits), 2*len(words)) {
		digits[len(digits)-1-i] = uint32(words[i/2] >> (i % 2 * 32))
	}
}

// multiplier keeps its numbers, so that a product allocates nothing.
type multiplier struct{ x, y, product big.Int }

func (m *multiplier) multiply(c *rt.Call) error {
	xLength, yLength := c.Int(1), c.Int(3)
	m.x.SetBits(wordsOf(array[uint32](c, 0)[:xLength], m.x.Bits()[:0]))
	m.y.SetBits(wordsOf(array[uint32](c, 2)[:yLength], m.y.Bits()[:0]))
	setDigits(array[uint32](c, 4)[:xLength+yLength], m.product.Mul(&m.x, &m.y).Bits())
	return c.ReturnRef(c.Ref(4))
}

// montgomery computes x·y/R modulo an odd number, where R is one more than the largest number of its even length.
func montgomery(c *rt.Call) error {
	length, inverse := c.Int(3), uint(c.Long(4))
	var buffers [4][mostWords]big.Word
	x, y := wordsOf(array[uint32](c, 0)[:length], buffers[0][:0]), wordsOf(array[uint32](c, 1)[:length], buffers[1][:0])
	modulus := wordsOf(array[uint32](c, 2)[:length], buffers[2][:0])
	sum := append(buffers[3][:0], make([]big.Word, len(x))...)
	var top uint
	for _, digit := range y {
		top = reduceStep(sum, x, modulus, uint(digit), inverse, top)
	}
	for top != 0 || !isBelow(sum, modulus) {
		var borrow uint
		for i := range sum {
			var difference uint
			difference, borrow = bits.Sub(uint(sum[i]), uint(modulus[i]), borrow)
			sum[i] = big.Word(difference)
		}
		top -= borrow
	}
	setDigits(array[uint32](c, 5)[:length], sum)
	return c.ReturnRef(c.Ref(5))
}

// reduceStep adds x·digit to sum, whose extra word is top, and then the multiple of modulus that lets it drop its lowest word.
func reduceStep(sum, x, modulus []big.Word, digit, inverse, top uint) uint {
	x, modulus = x[:len(sum)], modulus[:len(sum)]
	carry, low := mulAdd(uint(x[0]), digit, uint(sum[0]), 0)
	multiple := low * inverse
	reduced, _ := mulAdd(uint(modulus[0]), multiple, low, 0)
	for i := 1; i < len(sum); i++ {
		carry, low = mulAdd(uint(x[i]), digit, uint(sum[i]), carry)
		reduced, low = mulAdd(uint(modulus[i]), multiple, low, reduced)
		sum[i-1] = big.Word(low)
	}
	low, top = bits.Add(carry, reduced, top)
	sum[len(sum)-1] = big.Word(low)
	return top
}

func mulAdd(x, y, a, b uint) (high, low uint) {
	high, low = bits.Mul(x, y)
	low, carry := bits.Add(low, a, 0)
	high, _ = bits.Add(high, 0, carry)
	low, carry = bits.Add(low, b, 0)
	high, _ = bits.Add(high, 0, carry)
	return high, low
}

func isBelow(x, y []big.Word) bool {
	for i := len(x) - 1; i >= 0; i-- {
		if x[i] != y[i] {
			return x[i] < y[i]
		}
	}
	return false
}
