package ir

import (
	"cmp"
	"math"
	"math/bits"

	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// IsLength reports whether the value is an array's length.
func (v *Value) IsLength() bool { return v.isLength }

// Length returns the length of an array that is not null.
func (s *Scope) Length(array *Value) *Value {
	v := s.NewValue(Load, 'I', array)
	v.Mem, v.Aux, v.isLength = 'I', heap.LengthOffset, true
	return s.Add(v)
}

// ShapeOf returns the shape of an object that is not null.
func (s *Scope) ShapeOf(object *Value) *Value {
	v := s.NewValue(Load, 'I', object)
	v.Mem, v.Aux = 'I', heap.ShapeOffset
	return s.Add(v)
}

// FoldIndex turns a load or store at a constant index into one at an offset.
func FoldIndex(v *Value) {
	count := len(v.Args)
	if v.Op == Store {
		count--
	}
	if count != 2 {
		return
	}
	// An index that is a Pi stays, since it holds the load below its bounds check.
	if index := v.Args[1]; index.Op == Const && index.Aux >= 0 && index.Aux < 1<<26 {
		v.Aux += index.Aux << v.Shift
		v.Args = append(v.Args[:1], v.Args[2:]...)
	}
}

// simplify returns a simpler equal of a pure value, or nil. It may also rewrite the value.
func (s *Scope) simplify(v *Value) *Value {
	switch v.Op {
	case Pi:
		if v.Args[1].IsConstant() { // the test turned out always to pass
			return v.Args[0]
		}
	case Load:
		switch object := v.Args[0]; {
		case v.IsLength() && object.Plain().Op == New:
			return object.Plain().Args[0]
		case v.IsShape() && object.Exact:
			return s.Shape(object.Class)
		}
	case Holds, Select:
		return s.simplifyChoice(v)
	case Convert:
		return s.simplifyConversion(v, v.Args[0].Plain())
	case Reinterpret:
		if x := v.Args[0].Plain(); x.Op == Reinterpret {
			return x.Args[0]
		}
	case Neg:
		if !v.IsFloat() && v.Args[0].Op == Const {
			return s.Constant(Const, v.Type, -v.Args[0].Aux)
		}
	case Min, Max:
		if x, y := v.Args[0].Plain(), v.Args[1].Plain(); x.Op == Const && y.Op == Const && !v.IsFloat() {
			if x.Aux < y.Aux == (v.Op == Min) {
				return x
			}
			return y
		}
	case Order:
		if x, y := v.Args[0].Plain(), v.Args[1].Plain(); x.Op == Const && y.Op == Const && !x.IsFloat() {
			return s.Int(int64(cmp.Compare(x.Aux, y.Aux)))
		}
	case Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Sar, Shr:
		if v.Op.IsCommutative() && v.Args[0].Plain().Op == Const {
			v.Args[0], v.Args[1] = v.Args[1], v.Args[0]
		}
		if !v.IsFloat() {
			return s.simplifyInteger(v, v.Args[0].Plain(), v.Args[1].Plain())
		}
	}
	return nil
}

func (s *Scope) simplifyChoice(v *Value) *Value {
	t, outcome, proof := s.Decide(v.Test())
	v.Cond, v.Args[0], v.Args[1] = t.Cond, t.X.Plain(), t.Y.Plain()
	yes, no := s.Int(1), s.Int(0)
	if v.Op == Select {
		yes, no = v.Args[2], v.Args[3]
	}
	switch {
	case proof != nil && v.Type == 'L': // its users would lose their place below the proof
	case outcome == Passes:
		return yes
	case outcome == Fails:
		return no
	case v.Op == Select && v.Type == 'I' && yes.Is(1) && no.Is(0):
		return s.Add(s.NewTest(Holds, 'I', t))
	case v.Op == Select && v.Type == 'I' && yes.Is(0) && no.Is(1):
		return s.Add(s.NewTest(Holds, 'I', t.Not()))
	}
	return nil
}

func (s *Scope) simplifyConversion(v, x *Value) *Value {
	switch {
	case v.Mem != 0 && x.Mem == v.Mem && (x.Op == Load || x.Op == Convert):
		return x
	case v.Mem == 0 && v.Type == 'I' && x.Op == Convert && x.Type == 'J' && x.Args[0].Type == 'I':
		return x.Args[0]
	case x.Op != Const || x.IsFloat() || v.Type == 'F':
		return nil
	case v.Type == 'D':
		return s.Constant(Const, 'D', int64(math.Float64bits(float64(x.Aux))))
	case v.Mem == 'B':
		return s.Int(int64(int8(x.Aux)))
	case v.Mem == 'C':
		return s.Int(int64(uint16(x.Aux)))
	case v.Mem == 'S':
		return s.Int(int64(int16(x.Aux)))
	}
	return s.Constant(Const, v.Type, x.Aux)
}

func widthOf(typ byte) int64 { return 8 * int64(rt.SizeOfType(typ)) }

func (s *Scope) simplifyInteger(v, x, y *Value) *Value {
	constant := func(n int64) *Value { return s.Constant(Const, v.Type, n) }
	if y.Op != Const {
		if x == y && (v.Op == Sub || v.Op == Xor) {
			return constant(0)
		}
		return s.rotation(v, x, y)
	}
	n := y.Aux
	if v.Op >= Shl {
		n &= widthOf(v.Type) - 1
	}
	switch {
	case n == 0 && (v.Op == Div || v.Op == Rem): // never reached: its guard fails
		return nil
	case x.Op == Const:
		return constant(fold(v.Op, x.Aux, n, widthOf(v.Type)))
	case n == 0 && (v.Op == Mul || v.Op == And):
		return y
	case n == 0, n == 1 && (v.Op == Mul || v.Op == Div), n == -1 && v.Op == And:
		return v.Args[0]
	case v.Op == Sub:
		return s.Make(Add, v.Type, x, constant(-n))
	case v.Op == x.Op && v.Op.IsCommutative() && x.Args[1].Op == Const:
		return s.Make(v.Op, v.Type, x.Args[0], constant(fold(v.Op, x.Args[1].Aux, n, widthOf(v.Type))))
	case v.Op == And && n&(n+1) == 0:
		if largest, natural := upperBound(x); natural && largest <= n {
			return x
		}
	case v.Op == Mul && n > 0 && n&(n-1) == 0:
		return s.Make(Shl, v.Type, x, s.Int(int64(bits.TrailingZeros64(uint64(n)))))
	case v.Op == Div && n > 1:
		return s.divideBy(x, n)
	case v.Op == Rem && n > 1 && n&(n-1) == 0 && isNatural(x):
		return s.Make(And, v.Type, x, constant(n-1))
	case v.Op == Rem && n > 1:
		return s.Make(Sub, v.Type, x, s.Make(Mul, v.Type, s.divideBy(x, n), y))
	}
	return nil
}

// rotation recognises two shifts of one value that together rotate it, or returns nil.
func (s *Scope) rotation(v, left, right *Value) *Value {
	if left.Op == Shr {
		left, right = right, left
	}
	if v.Op != Or || left.Op != Shl || right.Op != Shr || left.Args[0].Plain() != right.Args[0].Plain() {
		return nil
	}
	up, down, mask := left.Args[1], right.Args[1], widthOf(v.Type)-1
	if up.Op != Const || down.Op != Const || (up.Aux+down.Aux)&mask != 0 {
		return nil
	}
	rotated := s.NewValue(Rotate, v.Type, left.Args[0])
	rotated.Aux = down.Aux & mask
	return s.Add(rotated)
}

func fold(op Op, x, y, width int64) int64 {
	switch op {
	case Add:
		return x + y
	case Sub:
		return x - y
	case Mul:
		return x * y
	case Div:
		return x / y
	case Rem:
		return x % y
	case And:
		return x & y
	case Or:
		return x | y
	case Xor:
		return x ^ y
	case Shl:
		return x << y
	case Sar:
		return x >> y
	}
	return int64(uint64(x) << (64 - width) >> (64 - width) >> y)
}

// divideBy divides by a constant above 1, by multiplying with its reciprocal as Granlund and Montgomery describe.
func (s *Scope) divideBy(x *Value, divisor int64) *Value {
	typ, width := x.Type, widthOf(x.Type)
	log := int64(bits.Len64(uint64(divisor - 1)))
	sign := s.Make(Sar, typ, x, s.Int(width-1))
	if divisor&(divisor-1) == 0 {
		bias := s.Make(Shr, typ, sign, s.Int(width-log))
		return s.Make(Sar, typ, s.Make(Add, typ, x, bias), s.Int(log))
	}
	var floor *Value
	if typ == 'I' {
		reciprocal := s.Constant(Const, 'J', 1<<(31+log)/divisor+1)
		floor = s.Make(Convert, 'I', s.Make(Sar, 'J', s.Make(Mul, 'J', s.Make(Convert, 'J', x), reciprocal), s.Int(31+log)))
	} else {
		reciprocal, _ := bits.Div64(1<<(log-1), 0, uint64(divisor)) // has its top bit set, which adding x makes up for
		high := s.Make(MulHigh, 'J', x, s.Constant(Const, 'J', int64(reciprocal+1)))
		floor = s.Make(Sar, 'J', s.Make(Add, 'J', high, x), s.Int(log-1))
	}
	return s.Make(Sub, typ, floor, sign)
}

// IsShape reports whether the value is an object's shape.
func (v *Value) IsShape() bool {
	return v.Op == Load && v.Alias == Immutable && v.Aux == heap.ShapeOffset
}
