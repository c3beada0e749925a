package strictmath

import "math"

func sin(x float64) float64 { return shiftedSin(x, 0) }
func cos(x float64) float64 { return shiftedSin(x, 1) }

// shiftedSin is the sine of x plus a number of quarter turns.
func shiftedSin(x float64, quarters int) float64 {
	if magnitude(x) >= notFinite {
		return invalid(x)
	}
	n, y, tail := reduce(x)
	var result float64
	if n += quarters; n&1 == 0 {
		result = sinNearZero(y, tail, magnitude(x) > eighthTurn)
	} else {
		result = cosNearZero(y, tail)
	}
	if n&2 != 0 {
		return -result
	}
	return result
}

func sinNearZero(x, tail float64, reduced bool) float64 {
	const s1 = -0x1.5555555555549p-3
	if math.Abs(x) < 0x1p-27 {
		return x
	}
	square := mul(x, x)
	cube := mul(square, x)
	r := horner(square, 0x1.111111110f8a6p-7, -0x1.a01a019c161d5p-13, 0x1.71de357b1fe7dp-19, -0x1.ae5e68a2b9cebp-26, 0x1.5d93a5acfd57cp-33)
	if !reduced {
		return x + mul(cube, s1+mul(square, r))
	}
	return x - ((mul(square, mul(0.5, tail)-mul(cube, r)) - tail) - mul(cube, s1))
}

func cosNearZero(x, tail float64) float64 {
	if math.Abs(x) < 0x1p-27 {
		return 1
	}
	square := mul(x, x)
	r := mul(square, horner(square, 0x1.555555555554cp-5, -0x1.6c16c16c15177p-10, 0x1.a01a019cb159p-16,
		-0x1.27e4f809c52adp-22, 0x1.1ee9ebdb4b1c4p-29, -0x1.8fae9be8838d4p-37))
	var moved float64 // from x²/2 to the leading 1, where subtracting it is exact
	switch size := magnitude(x); {
	case size > 0x3fe90000:
		moved = 0.28125
	case size >= 0x3fd33333:
		moved = withMagnitude(0, size-2<<fractionBits)
	}
	return (1 - moved) - ((mul(0.5, square) - moved) - (mul(square, r) - mul(x, tail)))
}

func tan(x float64) float64 {
	if magnitude(x) >= notFinite {
		return invalid(x)
	}
	n, y, tail := reduce(x)
	return tanNearZero(y, tail, n&1 != 0)
}

// tanNearZero is tan(x+tail), or if inverted -1/tan(x+tail).
func tanNearZero(x, tail float64, inverted bool) float64 {
	if math.Abs(x) < 0x1p-28 {
		if inverted {
			return negativeReciprocal(x, tail)
		}
		return x
	}
	sign, mirrored := math.Copysign(1, x), magnitude(x) >= 0x3fe59428
	if mirrored {
		x, tail = (quarterTurnHi/2-mul(sign, x))+(quarterTurnLo/2-mul(sign, tail)), 0
	}
	square := mul(x, x)
	cube, fourth := mul(square, x), mul(square, square)
	odd := horner(fourth, 0x1.111111110fe7ap-3, 0x1.664f48406d637p-6, 0x1.d6d22c9560328p-9,
		0x1.344d8f2f26501p-11, 0x1.47e88a03792a6p-14, -0x1.375cbdb605373p-16)
	even := mul(square, horner(fourth, 0x1.ba1ba1bb341fep-5, 0x1.226e3e96e8493p-7, 0x1.7dbc8fee08315p-10,
		0x1.026f71a8d1068p-12, 0x1.2b80f32f0a7e9p-14, 0x1.b2a7074bf7ad4p-16))
	r := tail + mul(square, mul(cube, odd+even)+tail) + mul(0x1.5555555555563p-2, cube)
	switch sum := x + r; {
	case mirrored:
		unit := 1.0
		if inverted {
			unit = -1
		}
		return sign * (unit - mul(2, x-(mul(sum, sum)/(sum+unit)-r)))
	case inverted:
		return negativeReciprocal(x, r)
	default:
		return sum
	}
}

// negativeReciprocal is -1/(x+r), without the error of rounding the sum.
func negativeReciprocal(x, r float64) float64 {
	sum := x + r
	rough := -1 / sum
	hi, roughHi := head(sum), head(rough)
	return roughHi + mul(rough, 1+mul(roughHi, hi)+mul(roughHi, r-(hi-x)))
}

// asinRatio is (asin(x)-x)/x, given x² below a quarter.
func asinRatio(square float64) float64 {
	p := horner(square, 0x1.5555555555555p-3, -0x1.4d61203eb6f7dp-2, 0x1.9c1550e884455p-3,
		-0x1.48228b5688f3bp-5, 0x1.9efe07501b288p-11, 0x1.23de10dfdf709p-15)
	q := horner(square, 1, -0x1.33a271c8a2d4bp1, 0x1.02ae59c598ac8p1, -0x1.6066c1b8d0159p-1, 0x1.3b8c5b12e9282p-4)
	return mul(square, p) / q
}

// halfAngle serves arguments from a half up: with s the root of (1-a)/2, acos(a) is 2 asin(s). It returns s, both
// rounded and in two parts, and its asinRatio.
func halfAngle(a float64) (s, hi, lo, ratio float64) {
	square := mul(1-a, 0.5)
	s = math.Sqrt(square)
	hi = head(s)
	return s, hi, (square - mul(hi, hi)) / (s + hi), asinRatio(square)
}

func asin(x float64) float64 {
	switch a := math.Abs(x); {
	case a < 0x1p-27:
		return x
	case a < 0.5:
		return x + mul(x, asinRatio(mul(x, x)))
	case a == 1:
		return x * quarterTurnHi
	case a < 1:
		s, hi, lo, ratio := halfAngle(a)
		if magnitude(x) >= 0x3fef3333 {
			return math.Copysign(quarterTurnHi-(mul(2, s+mul(s, ratio))-quarterTurnLo), x)
		}
		p, q := mul(2*s, ratio)-(quarterTurnLo-mul(2, lo)), quarterTurnHi/2-mul(2, hi)
		return math.Copysign(quarterTurnHi/2-(p-q), x)
	}
	return invalid(x)
}

func acos(x float64) float64 {
	switch a := math.Abs(x); {
	case a < 0.5:
		return quarterTurnHi - (x - (quarterTurnLo - mul(x, asinRatio(mul(x, x)))))
	case x == 1:
		return 0
	case x == -1:
		return math.Pi
	case a < 1:
		s, hi, lo, ratio := halfAngle(a)
		if x < 0 {
			return math.Pi - mul(2, s+(mul(ratio, s)-quarterTurnLo))
		}
		return 2 * (hi + (mul(ratio, s) + lo))
	}
	return invalid(x)
}

func atan(x float64) float64 {
	// Above 7/16 the argument is moved next to one whose arctangent is known: hi + lo.
	var hi, lo float64
	a := math.Abs(x)
	switch {
	case math.IsNaN(x) || a < 0x1p-29:
		return x
	case a >= 0x1p66:
		return math.Copysign(quarterTurnHi, x)
	case a >= 39.0/16:
		a, hi, lo = -1/a, quarterTurnHi, quarterTurnLo
	case a >= 19.0/16:
		a, hi, lo = (a-1.5)/(1+mul(1.5, a)), 0x1.f730bd281f69bp-1, 0x1.007887af0cbbdp-56
	case a >= 11.0/16:
		a, hi, lo = (a-1)/(a+1), quarterTurnHi/2, quarterTurnLo/2
	case a >= 7.0/16:
		a, hi, lo = (mul(2, a)-1)/(2+a), 0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56
	}
	square := mul(a, a)
	fourth := mul(square, square)
	odd := mul(square, horner(fourth, 0x1.555555555550dp-2, 0x1.24924920083ffp-3, 0x1.745cdc54c206ep-4,
		0x1.10d66a0d03d51p-4, 0x1.97b4b24760debp-5, 0x1.0ad3ae322da11p-6))
	even := mul(fourth, horner(fourth, -0x1.999999998ebc4p-3, -0x1.c71c6fe231671p-4, -0x1.3b0f2af749a6dp-4,
		-0x1.dde2d52defd9ap-5, -0x1.2b4442c6a6c2fp-5))
	return math.Copysign(hi-((mul(a, odd+even)-lo)-a), x)
}

func atan2(y, x float64) float64 {
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return x + y
	case x == 0 || y == 0 || math.IsInf(x, 0) || math.IsInf(y, 0):
		return math.Atan2(y, x) // a multiple of an eighth of a turn
	}
	var angle float64
	switch gap := (magnitude(y) - magnitude(x)) >> fractionBits; {
	case gap > 60:
		angle = quarterTurnHi
	case x > 0 || gap >= -60:
		angle = atan(math.Abs(y / x))
	}
	if x < 0 {
		angle = math.Pi - (angle - 2*quarterTurnLo)
	}
	return math.Copysign(angle, y)
}
