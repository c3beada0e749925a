// Package intrinsics replaces library methods that a processor does better
// than their bytecode. Each is a native in every tier, and so costs one tick;
// the compilers emit most of them in line.
package intrinsics

import (
	"math"
	"math/bits"

	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
)

// Bind adds the package's intrinsics to a table.
func Bind(table *bind.Table) {
	bindNumbers(table)
	bindBulk(table)
	bindChars(table)
}

func ofDouble(f func(float64) float64) rt.Native {
	return func(c *rt.Call) error { return c.Return(rt.Double(f(c.Arg(0).Double()))) }
}

// extreme is Math.min or Math.max, which return the very NaN that they are given.
func extreme[T float32 | float64](read func(rt.Value) T, least bool) rt.Native {
	return func(c *rt.Call) error {
		a, b := float64(read(c.Arg(0))), float64(read(c.Arg(1)))
		if math.IsNaN(a) || !math.IsNaN(b) && (a < b || a == b && math.Signbit(a)) == least {
			return c.Return(c.Arg(0))
		}
		return c.Return(c.Arg(1))
	}
}

func counting[T uint32 | uint64](count func(T) int) rt.Native {
	return func(c *rt.Call) error { return c.ReturnInt(int32(count(T(c.Arg(0))))) }
}

// scattering is compress, which gathers the bits that a mask picks, or else expand, which deals them out to it.
func scattering[T uint32 | uint64](gathers bool) rt.Native {
	return func(c *rt.Call) error {
		var result T
		for x, mask, packed := T(c.Arg(0)), T(c.Arg(1)), T(1); mask != 0; mask, packed = mask&(mask-1), packed<<1 {
			from, to := packed, mask&-mask
			if gathers {
				from, to = to, from
			}
			if x&from != 0 {
				result |= to
			}
		}
		return c.Return(rt.Value(result))
	}
}

// fma32 rounds once. The product is exact as a double, and an inexact sum is made odd so that it cannot pass for a tie.
func fma32(a, b, c float32) float32 {
	product, addend := float64(a)*float64(b), float64(c)
	sum := product + addend
	fromAddend := sum - product
	if lost := product - (sum - fromAddend) + (addend - fromAddend); math.Abs(lost) > 0 && math.Float64bits(sum)&1 == 0 {
		sum = math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return float32(sum)
}

func bindNumbers(table *bind.Table) {
	table.Intrinsics("java/lang/Math", bind.Methods{
		"sqrt(D)D":  ofDouble(math.Sqrt),
		"floor(D)D": ofDouble(math.Floor),
		"ceil(D)D":  ofDouble(math.Ceil),
		"rint(D)D":  ofDouble(math.RoundToEven),
		"abs(D)D":   ofDouble(math.Abs),
		"abs(F)F":   func(c *rt.Call) error { return c.ReturnInt(c.Int(0) & math.MaxInt32) },
		"min(DD)D":  extreme(rt.Value.Double, true),
		"max(DD)D":  extreme(rt.Value.Double, false),
		"min(FF)F":  extreme(rt.Value.Float, true),
		"max(FF)F":  extreme(rt.Value.Float, false),
		"fma(DDD)D": func(c *rt.Call) error {
			return c.Return(rt.Double(math.FMA(c.Arg(0).Double(), c.Arg(1).Double(), c.Arg(2).Double())))
		},
		"fma(FFF)F": func(c *rt.Call) error {
			return c.Return(rt.Float(fma32(c.Arg(0).Float(), c.Arg(1).Float(), c.Arg(2).Float())))
		},
		"multiplyHigh(JJ)J": func(c *rt.Call) error {
			x, y := c.Long(0), c.Long(1)
			unsigned, _ := bits.Mul64(uint64(x), uint64(y))
			return c.ReturnLong(int64(unsigned) - x>>63&y - y>>63&x)
		},
	})
	table.Intrinsics("java/lang/Integer", bind.Methods{
		"bitCount(I)I":              counting(bits.OnesCount32),
		"numberOfLeadingZeros(I)I":  counting(bits.LeadingZeros32),
		"numberOfTrailingZeros(I)I": counting(bits.TrailingZeros32),
		"compress(II)I":             scattering[uint32](true),
		"expand(II)I":               scattering[uint32](false),
		"reverseBytes(I)I":          func(c *rt.Call) error { return c.Return(rt.Value(bits.ReverseBytes32(uint32(c.Arg(0))))) },
	})
	table.Intrinsics("java/lang/Long", bind.Methods{
		"bitCount(J)I":              counting(bits.OnesCount64),
		"numberOfLeadingZeros(J)I":  counting(bits.LeadingZeros64),
		"numberOfTrailingZeros(J)I": counting(bits.TrailingZeros64),
		"compress(JJ)J":             scattering[uint64](true),
		"expand(JJ)J":               scattering[uint64](false),
		"reverseBytes(J)J":          func(c *rt.Call) error { return c.Return(rt.Value(bits.ReverseBytes64(uint64(c.Arg(0))))) },
	})
}
