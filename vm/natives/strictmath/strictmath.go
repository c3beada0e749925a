// Package strictmath holds the natives of StrictMath, which is plain Java after JDK 17,
// and the tables behind the more exact functions of Math.
//
// StrictMath's specification names the algorithms of fdlibm 5.3, so every
// result is fixed to the last bit. The coefficients, the thresholds and the
// order of the operations here are therefore not free to change. Go may fuse a
// product into a sum unless the product is converted, so each goes through mul.
package strictmath

import (
	"math"

	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
)

// Bind adds the package's natives to a table.
func Bind(table *bind.Table) {
	methods := bind.Methods{}
	for name, f := range monadic {
		methods[name] = func(c *rt.Call) error { return c.Return(rt.Double(f(c.Arg(0).Double()))) }
	}
	for name, f := range dyadic {
		methods[name] = func(c *rt.Call) error { return c.Return(rt.Double(f(c.Arg(0).Double(), c.Arg(1).Double()))) }
	}
	table.Natives("java/lang/StrictMath", methods)
	bindTables(table)
}

// Square roots and remainders are exact operations, so Go's agree.
var (
	monadic = map[string]func(float64) float64{
		"sin": sin, "cos": cos, "tan": tan, "asin": asin, "acos": acos, "atan": atan, "sinh": sinh, "cosh": cosh, "tanh": tanh,
		"log": log, "log10": log10, "log1p": log1p, "expm1": expm1, "sqrt": math.Sqrt,
	}
	dyadic = map[string]func(float64, float64) float64{"atan2": atan2, "IEEEremainder": math.Remainder}
)

// mul is a product that is rounded before anything is added to it.
func mul(a, b float64) float64 { return float64(a * b) }

// horner evaluates c[0] + x*(c[1] + x*(...)).
func horner(x float64, c ...float64) float64 {
	sum := c[len(c)-1]
	for i := len(c) - 2; i >= 0; i-- {
		sum = c[i] + mul(x, sum)
	}
	return sum
}

// magnitude is the upper word of |x|: its exponent and 20 bits of fraction. Ranges are chosen on it.
func magnitude(x float64) int { return int(math.Float64bits(x) >> 32 & 0x7fffffff) }

// withMagnitude replaces the upper word of x.
func withMagnitude(x float64, upper int) float64 {
	return math.Float64frombits(uint64(upper)<<32 | math.Float64bits(x)&math.MaxUint32)
}

// head is x without its lower word, so that its square is exact.
func head(x float64) float64 { return math.Float64frombits(math.Float64bits(x) &^ math.MaxUint32) }

// Magnitudes, and the layout of one.
const (
	fractionBits = 20
	fractionMask = 1<<fractionBits - 1
	bias         = 1023

	notFinite = 0x7ff00000
)

// invalid is the NaN of an operation with no result: that of its operand, or else the processor's own.
func invalid(x float64) float64 { return (x - x) * math.Inf(1) }
