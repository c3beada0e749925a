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
		"reverseBytes(I)I":          func(c *rt.Call) error { return c.Return(rt.Value(bits.ReverseBytes32(uint32(c.Arg(0))))) },
	})
	table.Intrinsics("java/lang/Long", bind.Methods{
		"bitCount(J)I":              counting(bits.OnesCount64),
		"numberOfLeadingZeros(J)I":  counting(bits.LeadingZeros64),
		"numberOfTrailingZeros(J)I": counting(bits.TrailingZeros64),
		"reverseBytes(J)J":          func(c *rt.Call) error { return c.Return(rt.Value(bits.ReverseBytes64(uint64(c.Arg(0))))) },
	})
}
