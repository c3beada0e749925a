package strictmath

import (
	"math"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
)

// bindTables binds the natives of the helper's VMMath, which says what its tables hold.
func bindTables(table *bind.Table) {
	made := func(build func(steps float64) []float64) rt.Native {
		return func(c *rt.Call) error { return c.ReturnRef(c.NewPrimitives('D', build(float64(c.Int(0))))) }
	}
	table.Natives("java/lang/VMMath", bind.Methods{
		"powersOfTwo": made(powersOfTwo), "logarithms": made(logarithms), "sines": made(sines),
		"reduce": func(c *rt.Call) error {
			if err := c.Thread.Reserve(heap.ArrayBase + 3*8); err != nil {
				return err
			}
			n, y, tail := reduce(c.Arg(0).Double())
			return c.ReturnRef(c.NewPrimitives('D', []float64{float64(n & 3), y, tail}))
		},
	})
}

// wide is the unevaluated sum of two doubles, which carries about 106 bits.
type wide struct{ hi, lo float64 }

func exactSum(a, b float64) wide {
	sum := a + b
	fromB := sum - a
	return wide{sum, (a - (sum - fromB)) + (b - fromB)}
}

// orderedSum is exactSum for an a that is zero, or no smaller than b.
func orderedSum(a, b float64) wide {
	sum := a + b
	return wide{sum, b - (sum - a)}
}

func exactProduct(a, b float64) wide {
	product := mul(a, b)
	return wide{product, math.FMA(a, b, -product)}
}

func (a wide) plus(b wide) wide {
	sum := exactSum(a.hi, b.hi)
	return orderedSum(sum.hi, sum.lo+(a.lo+b.lo))
}

func (a wide) times(b wide) wide {
	product := exactProduct(a.hi, b.hi)
	return orderedSum(product.hi, product.lo+(mul(a.hi, b.lo)+mul(a.lo, b.hi)))
}

func (a wide) over(b wide) wide {
	quotient := a.hi / b.hi
	return orderedSum(quotient, (math.FMA(-quotient, b.hi, a.hi)+a.lo-mul(quotient, b.lo))/b.hi)
}

// series adds up terms, each made from the one before and its number, until they no longer count.
func series(first wide, next func(term wide, n float64) wide) wide {
	sum := first
	for term, n := first, 1.0; math.Abs(term.hi) > 0x1p-90; n++ {
		term = next(term, n)
		sum = sum.plus(term)
	}
	return sum
}

func powersOfTwo(steps float64) (table []float64) {
	for i := 0.0; i < steps; i++ {
		exponent := wide{i / steps, 0}.times(orderedSum(ln2Hi, ln2Lo))
		power := series(wide{1, 0}, func(term wide, n float64) wide { return term.times(exponent).over(wide{n, 0}) })
		table = append(table, power.hi, power.lo)
	}
	return table
}

// logarithms covers three quarters to one and a half; the entries below that are empty.
func logarithms(steps float64) []float64 {
	table := make([]float64, 3*int(steps*3/4))
	for i := steps * 3 / 4; i <= steps*3/2; i++ {
		reciprocal := steps / i
		s := exactSum(1, -reciprocal).over(exactSum(1, reciprocal))
		logarithm := series(s.plus(s), func(term wide, n float64) wide {
			return term.times(s).times(s).times(wide{2*n - 1, 0}).over(wide{2*n + 1, 0})
		})
		table = append(table, reciprocal, logarithm.hi, logarithm.lo)
	}
	return table
}

func sines(steps float64) (table []float64) {
	for i := 0.0; i < steps; i++ {
		x := i / steps
		factor := exactProduct(x, -x)
		sine := series(wide{x, 0}, func(term wide, n float64) wide { return term.times(factor).over(wide{2 * n * (2*n + 1), 0}) })
		cosine := series(wide{1, 0}, func(term wide, n float64) wide { return term.times(factor).over(wide{2 * n * (2*n - 1), 0}) })
		table = append(table, sine.hi, sine.lo, cosine.hi, cosine.lo)
	}
	return table
}
