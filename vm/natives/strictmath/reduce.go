package strictmath

import (
	"math"
	"slices"
)

const (
	quarterTurnHi = 0x1.921fb54442d18p0 // π/2, rounded
	quarterTurnLo = 0x1.1a62633145c07p-54

	eighthTurn = 0x3fe921fb // the magnitude of π/4
)

// quarterTurnSlices is π/2 in slices of 33 bits, whose small multiples are exact. With each goes all that follows it.
var quarterTurnSlices = [...]struct{ slice, rest float64 }{
	{0x1.921fb544p0, 0x1.0b4611a626331p-34},
	{0x1.0b4611a6p-34, 0x1.3198a2e037073p-69},
	{0x1.3198a2ep-69, 0x1.b839a252049c1p-104},
}

// reduce writes a finite x as n quarter turns plus y+tail, where |y| is at most about π/4. Only n modulo 4 is right.
func reduce(x float64) (n int, y, tail float64) {
	switch size := magnitude(x); {
	case size <= eighthTurn:
		return 0, x, 0
	case x < 0:
		n, y, tail = reduce(-x)
		return -n, -y, -tail
	case size < 0x4002d97c: // below 3π/4
		r, rest := x-quarterTurnSlices[0].slice, quarterTurnSlices[0].rest
		if size == magnitude(quarterTurnHi) {
			r, rest = r-quarterTurnSlices[1].slice, quarterTurnSlices[1].rest
		}
		y = r - rest
		return 1, y, (r - y) - rest
	case size <= 0x413921fb: // up to 2^19 quarter turns
		return reduceBySlices(x)
	}
	return reduceByDigits(x)
}

// reduceBySlices subtracts one more slice for as long as cancellation has eaten the precision.
func reduceBySlices(x float64) (n int, y, tail float64) {
	n = int(mul(x, 0x1.45f306dc9c883p-1) + 0.5)
	turns := float64(n)
	r, rest := x-mul(turns, quarterTurnSlices[0].slice), mul(turns, quarterTurnSlices[0].rest)
	y = r - rest
	if n >= 32 || magnitude(x) == magnitude(turns*quarterTurnHi) {
		for i, tolerated := range [...]int{16, 49} {
			if magnitude(x)>>fractionBits-magnitude(y)>>fractionBits <= tolerated {
				break
			}
			next := quarterTurnSlices[i+1]
			before, taken := r, mul(turns, next.slice)
			r -= taken
			rest = mul(turns, next.rest) - ((before - r) - taken)
			y = r - rest
		}
	}
	return n, y, (r - y) - rest
}

const (
	digitBits = 24
	digitMask = 1<<digitBits - 1
)

// reduceByDigits is Payne and Hanek's method: x is multiplied by just those digits of 2/π that matter to the fraction.
func reduceByDigits(x float64) (n int, y, tail float64) {
	const wanted = 4 // significant digits
	significand, exponent := math.Frexp(x)
	exponent -= digitBits
	digits := make([]int64, 0, 3)
	for significand != 0 {
		var whole float64
		whole, significand = math.Modf(significand * (1 << digitBits))
		digits = append(digits, int64(whole))
	}
	first := max((exponent-3)/digitBits, 0)
	for last := first + wanted; ; {
		product, carry := make([]int64, 0, 16), int64(0) // the least significant first
		for column := last; column >= first; column-- {
			for i, digit := range digits[:min(len(digits), column+1)] {
				carry += digit * twoOverPi[column-i]
			}
			product, carry = append(product, carry&digitMask), carry>>digitBits
		}
		point := digitBits*(last+1) - exponent
		n, sign, fraction := round(append(product, carry&digitMask), point)
		if len(fraction) <= wanted {
			last += wanted + 1 - len(fraction)
			continue
		}
		y, tail = timesQuarterTurn(fraction, -point)
		return n, sign * y, sign * tail
	}
}

// round splits digits, whose lowest bits up to point are a fraction, into the nearest integer
// modulo 4 and the difference from that. The difference takes their place, and has no leading zeros.
func round(digits []int64, point int) (n int, sign float64, difference []int64) {
	bit := func(i int) int { return int(digits[i/digitBits] >> (i % digitBits) & 1) }
	n, sign, difference = bit(point+1)<<1|bit(point), 1, digits[:point/digitBits+1]
	if bit(point-1) != 0 {
		n, sign = (n+1)%4, -1
		var borrow int64
		for i, digit := range difference {
			difference[i], borrow = (borrow-digit)&digitMask, (borrow-digit)>>digitBits
		}
	}
	difference[len(difference)-1] &= 1<<(point%digitBits) - 1
	for len(difference) > 0 && difference[len(difference)-1] == 0 {
		difference = difference[:len(difference)-1]
	}
	return n, sign, difference
}

// timesQuarterTurn returns fraction × 2^exponent × π/2 in two parts.
func timesQuarterTurn(fraction []int64, exponent int) (y, tail float64) {
	quarterTurn := [...]float64{0x1.921fb4p0, 0x1.4442dp-24, 0x1.846988p-48, 0x1.8cc516p-72, 0x1.01b838p-96}
	columns, unit := make([]float64, 0, 16), math.Ldexp(1, exponent) // the least significant first
	for _, digit := range fraction {
		columns, unit = append(columns, float64(digit)*unit), unit*(1<<digitBits)
	}
	for i := range columns {
		var sum float64
		for k, digit := range columns[i:min(i+len(quarterTurn), len(columns))] {
			sum += mul(quarterTurn[k], digit)
		}
		columns[i] = sum
		y += sum
	}
	tail = -y
	for _, column := range slices.Backward(columns) {
		tail += column
	}
	return y, tail
}

// twoOverPi is the fraction of 2/π, in digits.
var twoOverPi = [...]int64{
	0xa2f983, 0x6e4e44, 0x1529fc, 0x2757d1, 0xf534dd, 0xc0db62, 0x95993c, 0x439041, 0xfe5163, 0xabdebb, 0xc561b7,
	0x246e3a, 0x424dd2, 0xe00649, 0x2eea09, 0xd1921c, 0xfe1deb, 0x1cb129, 0xa73ee8, 0x8235f5, 0x2ebb44, 0x84e99c,
	0x7026b4, 0x5f7e41, 0x3991d6, 0x398353, 0x39f49c, 0x845f8b, 0xbdf928, 0x3b1ff8, 0x97ffde, 0x05980f, 0xef2f11,
	0x8b5a0a, 0x6d1f6d, 0x367ecf, 0x27cb09, 0xb74f46, 0x3f669e, 0x5fea2d, 0x7527ba, 0xc7ebe5, 0xf17b3d, 0x0739f7,
	0x8a5292, 0xea6bfb, 0x5fb11f, 0x8d5d08, 0x560330, 0x46fc7b, 0x6babf0, 0xcfbc20, 0x9af436, 0x1da9e3, 0x91615e,
	0xe61b08, 0x659985, 0x5f14a0, 0x68408d, 0xffd880, 0x4d7327, 0x310606, 0x1556ca, 0x73a8c9, 0x60e27b, 0xc08c6b,
}
