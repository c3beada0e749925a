package strictmath

import "math"

const (
	ln2Hi = 0x1.62e42feep-1 // its small multiples are exact
	ln2Lo = 0x1.a39ef35793c76p-33

	largestExponent = 0x1.62e42fefa39efp9 // the last x whose exponential is finite
)

// binades writes x as k ln 2 + hi - lo, with the remainder within half of ln 2.
func binades(x float64) (k int, hi, lo float64) {
	switch size := magnitude(x); {
	case size <= 0x3fd62e42:
		return 0, x, 0
	case size < 0x3ff0a2b2:
		k = int(math.Copysign(1, x))
	default:
		k = int(mul(0x1.71547652b82fep0, x) + math.Copysign(0.5, x))
	}
	return k, x - mul(float64(k), ln2Hi), mul(float64(k), ln2Lo)
}

// exp serves the hyperbolic functions, whose arguments lie between half of ln 2 and largestExponent.
func exp(x float64) float64 {
	k, hi, lo := binades(x)
	r := hi - lo
	square := mul(r, r)
	c := r - mul(square, horner(square, 0x1.555555555553ep-3, -0x1.6c16c16bebd93p-9, 0x1.1566aaf25de2cp-14,
		-0x1.bbd41c5d26bf1p-20, 0x1.6376972bea4d0p-25))
	return math.Ldexp(1-((lo-mul(r, c)/(2-c))-hi), k)
}

func expm1(x float64) float64 {
	switch {
	case math.IsNaN(x) || math.Abs(x) < 0x1p-54:
		return x
	case x > largestExponent:
		return math.Inf(1)
	case x < 0 && magnitude(x) >= 0x4043687a: // 56 ln 2
		return -1
	}
	k, hi, lo := binades(x)
	r := hi - lo
	lost := (hi - r) - lo
	halfSquare := mul(r, 0.5*r)
	q := horner(halfSquare, 1, -0x1.11111111110f4p-5, 0x1.a01a019fe5585p-10, -0x1.4ce199eaadbb7p-14,
		0x1.0cfca86e65239p-18, -0x1.afdb76e09c32dp-23)
	t := 3 - mul(q, 0.5*r)
	e := mul(halfSquare, (q-t)/(6-mul(r, t)))
	e = (mul(r, e-lost) - lost) - halfSquare // so that expm1(r) is r - e
	switch {
	case k == 0:
		return r - e
	case k == -1:
		return mul(0.5, r-e) - 0.5
	case k == 1 && r < -0.25:
		return -2 * (e - (r + 0.5))
	case k == 1:
		return 1 + mul(2, r-e)
	case k < 0 || k > 56:
		return math.Ldexp(1-(e-r), k) - 1
	case k < 20:
		return math.Ldexp((1-math.Ldexp(1, -k))-(e-r), k)
	}
	return math.Ldexp((r-(e+math.Ldexp(1, -k)))+1, k)
}

// halfExp is half the exponential of an argument from 22 up, where that is both sinh and cosh.
func halfExp(a float64) float64 {
	switch {
	case magnitude(a) < magnitude(largestExponent):
		return 0.5 * exp(a)
	case a <= 0x1.633ce8fb9f87dp9:
		root := exp(0.5 * a)
		return 0.5 * root * root
	}
	return a * math.Inf(1)
}

func sinh(x float64) float64 {
	switch a := math.Abs(x); {
	case a < 0x1p-28:
		return x
	case a < 1:
		t := expm1(a)
		return math.Copysign(0.5, x) * (mul(2, t) - mul(t, t)/(t+1))
	case a < 22:
		t := expm1(a)
		return math.Copysign(0.5, x) * (t + t/(t+1))
	default:
		return math.Copysign(halfExp(a), x)
	}
}

func cosh(x float64) float64 {
	switch a := math.Abs(x); {
	case magnitude(a) <= 0x3fd62e42:
		t := expm1(a)
		return 1 + mul(t, t)/(2*(1+t))
	case a < 22:
		t := exp(a)
		return mul(0.5, t) + 0.5/t
	default:
		return halfExp(a)
	}
}

func tanh(x float64) float64 {
	switch a := math.Abs(x); {
	case math.IsNaN(x) || a < 0x1p-55:
		return x
	case a < 1:
		t := expm1(-2 * a)
		return math.Copysign(t/(t+2), x)
	case a < 22:
		return math.Copysign(1-2/(expm1(2*a)+2), x)
	}
	return math.Copysign(1, x)
}

// logSeries returns s, which is f/(2+f), and the series r such that log(1+f) is 2s + sr.
// log adds its odd and even terms apart, and log1p adds them in order.
func logSeries(f float64, apart bool) (s, r float64) {
	const (
		c1, c2, c3, c4 = 0x1.5555555555593p-1, 0x1.999999997fa04p-2, 0x1.2492494229359p-2, 0x1.c71c51d8e78afp-3
		c5, c6, c7     = 0x1.7466496cb03dep-3, 0x1.39a09d078c69fp-3, 0x1.2f112df3e5244p-3
	)
	s = f / (2 + f)
	square := mul(s, s)
	if !apart {
		return s, mul(square, horner(square, c1, c2, c3, c4, c5, c6, c7))
	}
	fourth := mul(square, square)
	return s, mul(square, horner(fourth, c1, c3, c5, c7)) + mul(fourth, horner(fourth, c2, c4, c6))
}

// split writes a positive finite x as m × 2^k, with m from 1 up to 2.
func split(x float64) (m float64, k int) {
	m, k = math.Frexp(x)
	return 2 * m, k - 1
}

// logOutsideDomain is the logarithm of what is not positive and finite.
func logOutsideDomain(x float64) (result float64, outside bool) {
	switch {
	case x == 0:
		return math.Inf(-1), true
	case x < 0:
		return invalid(x), true
	}
	return x, magnitude(x) >= notFinite
}

func log(x float64) float64 {
	if result, outside := logOutsideDomain(x); outside {
		return result
	}
	m, k := split(x)
	fraction := magnitude(m) & fractionMask
	if fraction >= 0x6a09c { // √2
		m, k = mul(m, 0.5), k+1
	}
	f, hi, lo := m-1, mul(float64(k), ln2Hi), mul(float64(k), ln2Lo)
	if (fraction+2)&fractionMask < 3 {
		return hi - ((mul(f*f, 0.5-mul(1.0/3, f)) - lo) - f)
	}
	s, r := logSeries(f, true)
	if fraction < 0x6147a || fraction > 0x6b851 {
		return hi - ((mul(s, f-r) - lo) - f)
	}
	halfSquare := mul(0.5*f, f)
	return hi - ((halfSquare - (mul(s, halfSquare+r) + lo)) - f)
}

func log10(x float64) float64 {
	if result, outside := logOutsideDomain(x); outside {
		return result
	}
	m, k := split(x)
	if k < 0 {
		m, k = m/2, k+1
	}
	return (mul(float64(k), 0x1.9fef311f12b36p-42) + mul(0x1.bcb7b1526e50ep-2, log(m))) + mul(float64(k), 0x1.34413509f6p-2)
}

func log1p(x float64) float64 {
	if result, outside := logOutsideDomain(1 + x); outside {
		return result
	}
	switch a := math.Abs(x); {
	case a < 0x1p-54:
		return x
	case a < 0x1p-29:
		return x - mul(x*x, 0.5)
	}
	f, hi, lo, nearOne := x, 0.0, 0.0, false
	if x > 0 && magnitude(x) >= 0x3fda827a || x < 0 && magnitude(x) > 0x3fd2bec3 { // 1+x is not between √½ and √2
		sum, lost := x, 0.0
		if x < 0x1p53 {
			if sum = 1 + x; sum >= 2 {
				lost = 1 - (sum - x)
			} else {
				lost = x - (sum - 1)
			}
		}
		m, k := split(sum)
		fraction := magnitude(m) & fractionMask
		if fraction >= 0x6a09e {
			m, k = mul(m, 0.5), k+1
		}
		f, nearOne = m-1, fraction == 0 || fraction > fractionMask-3
		if k != 0 {
			hi, lo = mul(float64(k), ln2Hi), mul(float64(k), ln2Lo)+lost/sum
		}
	}
	halfSquare := mul(0.5*f, f)
	if nearOne {
		return hi - ((mul(halfSquare, 1-mul(2.0/3, f)) - lo) - f)
	}
	s, r := logSeries(f, false)
	return hi - ((halfSquare - (mul(s, halfSquare+r) + lo)) - f)
}
