package ir

import "jdbg/vm/rt"

// canonical rewrites a test so that equal tests look alike, and looks through values that only encode one.
func (s *Scope) canonical(t Test) Test {
	x, y := t.X.Plain(), t.Y.Plain()
	switch {
	case t.Cond > Le:
		return t
	case x.IsConstant() && !y.IsConstant(), !y.IsConstant() && (t.Cond >= Gt || t.Cond <= Ne && x.ID > y.ID):
		return s.canonical(t.Swapped())
	case x.Op == Order && y.Is(0):
		return s.canonical(orderTest(t.Cond, x))
	case (x.Op == Holds || x.Op == Select && x.Type != 'L') && y.Op == Const: // a null test must stay one, to pin the loads that need it
		yes, no := s.Int(1), s.Int(0)
		if x.Op == Select {
			yes, no = x.Args[2], x.Args[3]
		}
		if ifYes, ifNo := Evaluate(Test{t.Cond, yes, y}), Evaluate(Test{t.Cond, no, y}); ifYes == Passes && ifNo == Fails {
			return x.Test()
		} else if ifYes == Fails && ifNo == Passes {
			return x.Test().Not()
		}
	}
	return t
}

// orderTest compares the arguments of an Order directly.
func orderTest(cond Cond, order *Value) Test {
	x, y := order.Args[0], order.Args[1]
	switch nanIsGreater := order.Aux > 0; {
	case !x.IsFloat():
		return Test{cond, x, y}
	case cond <= Ne:
		return Test{FloatEq + cond, x, y}
	case nanIsGreater:
		return Test{[...]Cond{Lt: FloatLt, Ge: NotFloatLt, Gt: NotFloatLe, Le: FloatLe}[cond], x, y}
	}
	return Test{[...]Cond{Lt: NotFloatLe, Ge: FloatLe, Gt: FloatLt, Le: NotFloatLt}[cond], y, x}
}

// Evaluate decides a test from its arguments alone.
func Evaluate(t Test) Verdict {
	if t.Cond&1 != 0 {
		return Evaluate(t.Not()).not()
	}
	x, y := t.X.Plain(), t.Y.Plain()
	switch {
	case t.Cond >= Instance:
		return evaluateType(t.Cond, t.X, t.Y)
	case t.Cond >= FloatEq:
		return Unknown
	case x == y:
		return verdict(t.Cond == Eq)
	case x.Type == 'L':
		fresh := func(a, b *Value) bool { return a.Op == New && (b.Op == New || b.Op <= Param) }
		if x.IsConstant() && y.IsConstant() || y.Is(0) && t.X.NonNull || fresh(x, y) || fresh(y, x) {
			return Fails
		}
	case x.Op == Const && y.Op == Const:
		return verdict(t.Cond == Lt && x.Aux < y.Aux || t.Cond == Gt && x.Aux > y.Aux || t.Cond == Below && uint64(x.Aux) < uint64(y.Aux))
	case x.Op == Select && y.Op == Const:
		if outcome := Evaluate(Test{t.Cond, x.Args[2], y}); outcome == Evaluate(Test{t.Cond, x.Args[3], y}) {
			return outcome
		}
	case y.Op == Const:
		return evaluateRange(t.Cond, x, y.Aux)
	}
	return Unknown
}

func evaluateRange(cond Cond, x *Value, y int64) Verdict {
	largest, natural := upperBound(x)
	switch {
	case !natural:
		return Unknown
	case y > largest:
		return verdict(cond == Lt || cond == Below)
	case y < 0 && cond != Below:
		return verdict(cond == Gt)
	case y == 0 && cond == Lt, y == largest && cond == Gt:
		return Fails
	}
	return Unknown
}

// upperBound returns the largest that an int can be, if it is never negative.
func upperBound(v *Value) (largest int64, natural bool) {
	switch v = v.Plain(); {
	case v.Type != 'I':
	case v.Op == Const:
		return v.Aux, v.Aux >= 0
	case v.Op == Holds:
		return 1, true
	case v.Op == And:
		if largest, natural = upperBound(v.Args[1]); natural {
			return largest, true
		}
		return upperBound(v.Args[0])
	case v.Op == Shr && v.Args[1].Op == Const && v.Args[1].Aux&31 != 0:
		return 1<<(32-v.Args[1].Aux&31) - 1, true
	case (v.Op == Load || v.Op == Convert) && v.Mem == 'C':
		return 0xffff, true
	case v.IsLength():
		return rt.MaxArrayLength, true
	}
	return 0, false
}

func isNatural(v *Value) bool {
	_, natural := upperBound(v)
	return natural
}

func evaluateType(cond Cond, x, y *Value) Verdict {
	switch cond {
	case Subshape:
		if x.Op == Const && y.Op == Const {
			return verdict(x.Class.IsSubtypeOf(y.Class))
		}
	case Storable:
		if y.Is(0) || x.Exact && x.Class.IsArray() && y.IsA(x.Class.Component) {
			return Passes
		}
	default:
		switch {
		case x.Is(0):
			return verdict(cond == Castable)
		case y.Op != Const:
		case x.IsA(y.Class) && (x.NonNull || cond == Castable):
			return Passes
		case x.IsA(y.Class) || x.Class == nil || !x.NonNull && cond == Castable:
		case x.Exact || !y.Class.Element().IsInterface() && !x.Class.Element().IsInterface() && !y.Class.IsSubtypeOf(x.Class):
			return Fails
		}
	}
	return Unknown
}

// IsA reports whether the reference is known to be null or an instance of c.
func (k Known) IsA(c *rt.Class) bool {
	return c.Super == nil && !c.IsPrimitive() || k.Class != nil && k.Class.IsSubtypeOf(c)
}
