package back

import (
	"cmp"
	"math"

	"jdbg/vm/heap"
	"jdbg/vm/jit/ir"
	"jdbg/vm/jit/mach"
	. "jdbg/vm/jit/x64"
)

// compute emits a pure operation. Its result may share a register with any argument.
func (e *emitter) compute(s *step) {
	v, dst, size := s.value, s.dst, sizeOf(s.value)
	x := s.args[0]
	switch v.Op {
	case ir.Holds:
		e.Set(e.test(s), RAX)
		e.Emit(MovzxB, D, dst, R(RAX))
	case ir.Select:
		condition, yes, no := e.test(s), s.args[2].reg, s.args[3].reg
		if dst == yes {
			condition, yes, no = condition.Not(), no, yes
		}
		e.Move(size, dst, no)
		e.Emit(Cmov(condition), size, dst, R(yes))
	case ir.Rotate:
		e.Vex(Rorx, size, dst, NoReg, R(x.reg))
		e.Bytes(byte(v.Aux))
	case ir.Meta:
		e.Emit(Mov, D, dst, mach.Record(x.reg, int32(v.Aux)))
	case ir.Reinterpret:
		e.Move(size, dst, x.reg)
	case ir.Convert:
		e.convert(v, dst, x)
	case ir.Order:
		if x.IsFloat() {
			e.CompareFloats(sizeOf(x.Value), dst, x.reg, s.args[1].reg, v.Aux > 0)
		} else {
			e.Emit(Cmp, Q, x.reg, R(s.args[1].reg))
			e.Order(dst, Less, Greater)
		}
	case ir.BitCount, ir.LeadingZeros, ir.TrailingZeros:
		e.Emit([...]Opcode{Popcnt, Lzcnt, Tzcnt}[v.Op-ir.BitCount], sizeOf(x.Value), dst, R(x.reg))
	default:
		if v.IsFloat() {
			e.floating(s, dst, size)
		} else {
			e.integral(s, dst, size)
		}
	}
}

func (e *emitter) convert(v *ir.Value, dst Reg, x place) {
	switch to, from := sizeOf(v), sizeOf(x.Value); {
	case v.IsFloat() && x.IsFloat():
		e.Vex(Scalar(FToOtherFP, from), D, dst, x.reg, R(x.reg))
	case v.IsFloat():
		e.FromInteger(to, from, dst, x.reg)
	case x.IsFloat():
		e.Truncate(to, from, dst, x.reg)
	case to == Q:
		e.Emit(Movsxd, Q, dst, R(x.reg))
	default:
		e.Load(cmp.Or(v.Mem, 'I'), dst, R(x.reg))
	}
}

func (e *emitter) integral(s *step, dst Reg, size Size) {
	x := s.args[0].reg
	switch op := s.value.Op; op {
	case ir.Neg:
		e.Move(size, dst, x)
		e.Emit(Neg, size, 0, R(dst))
	case ir.ReverseBytes:
		e.Move(size, dst, x)
		e.Bswap(size, dst)
	case ir.Div, ir.Rem:
		e.Divide(size, x, s.args[1].reg)
		e.Move(size, dst, [...]Reg{RAX, RDX}[op-ir.Div])
	case ir.Min, ir.Max:
		y, replace := s.args[1].reg, Greater
		if op == ir.Max {
			replace = Less
		}
		if dst == y {
			x, y = y, x
		}
		e.Move(size, dst, x)
		e.Emit(Cmp, size, dst, R(y))
		e.Emit(Cmov(replace), size, dst, R(y))
	case ir.Compress, ir.Expand:
		e.Vex([...]Opcode{Pext, Pdep}[op-ir.Compress], size, dst, x, R(s.args[1].reg))
	case ir.MulHigh:
		e.Move(Q, RAX, x)
		e.Emit(ImulWide, Q, 0, R(s.args[1].reg))
		e.Move(Q, dst, RDX)
	case ir.Shl, ir.Sar, ir.Shr:
		if count, ok := immediate(s.args[1]); ok {
			e.Move(size, dst, x)
			e.Shift([...]Opcode{Shl, Sar, Shr}[op-ir.Shl], size, dst, uint8(count))
		} else {
			e.Vex([...]Opcode{Shlx, Sarx, Shrx}[op-ir.Shl], size, dst, s.args[1].reg, R(x))
		}
	default:
		e.binary([...]Opcode{ir.Add: Add, ir.Sub: Sub, ir.Mul: Imul, ir.And: And, ir.Or: Or, ir.Xor: Xor}[op], size, dst, x, s.args[1])
	}
}

func (e *emitter) binary(op Opcode, size Size, dst, x Reg, y place) {
	switch n, isImmediate := immediate(y); {
	case isImmediate && op == Imul:
		e.ImulImm(size, dst, R(x), n)
	case isImmediate && op == Add && dst != x:
		e.Emit(Lea, size, dst, Mem(x, n))
	case isImmediate:
		e.Move(size, dst, x)
		e.Imm(op, size, R(dst), n)
	case op == And && y.Is(math.MaxUint32):
		e.Emit(Mov, D, dst, R(x))
	case dst == y.reg && op != Sub:
		e.Emit(op, size, dst, R(x))
	case dst == y.reg:
		e.Move(size, RAX, x)
		e.Emit(Sub, size, RAX, R(y.reg))
		e.Move(size, dst, RAX)
	case op == Add && dst != x && y.reg != NoReg:
		e.Emit(Lea, size, dst, Indexed(x, y.reg, 0, 0))
	default:
		e.Move(size, dst, x)
		e.Emit(op, size, dst, e.operand(y))
	}
}

func (e *emitter) floating(s *step, dst Reg, size Size) {
	x, sign := s.args[0].reg, int64(1)<<(8*size-1)
	withMask := func(op Opcode, mask int64) {
		e.Load('D', X15, At(e.literal(mask)))
		e.Vex(op, D, dst, x, R(X15))
	}
	switch v := s.value; v.Op {
	case ir.Neg:
		withMask(Xorps, sign)
	case ir.Abs:
		withMask(Andps, ^sign)
	case ir.Sqrt:
		e.Vex(Scalar(FSqrt, size), D, dst, x, R(x))
	case ir.Round:
		const quietly = 8
		e.Vex(Roundsd, D, dst, x, R(x))
		e.Bytes(byte(v.Aux) | quietly)
	case ir.Fma:
		e.Move(size, X15, x)
		e.Vex(Fmadd213, size, X15, s.args[1].reg, R(s.args[2].reg))
		e.Move(size, dst, X15)
	case ir.Min, ir.Max:
		e.floatExtreme(v.Op, size, dst, x, s.args[1].reg)
	case ir.Rem:
		e.Remainder(size, dst, x, s.args[1].reg)
	default:
		e.Vex(Scalar(floatOpcode(v.Op), size), D, dst, x, e.operand(s.args[1]))
	}
}

func floatOpcode(op ir.Op) Opcode {
	return [...]Opcode{ir.Add: FAdd, ir.Sub: FSub, ir.Mul: FMul, ir.Div: FDiv, ir.Min: FMin, ir.Max: FMax, ir.Holds: FCompareMask}[op]
}

// floatExtreme has the processor choose both ways round, since it takes the zeroes for equal.
func (e *emitter) floatExtreme(op ir.Op, size Size, dst, x, y Reg) {
	done, choose, merge := e.NewLabel(), Scalar(floatOpcode(op), size), Por
	if op == ir.Max {
		merge = Pand
	}
	e.Vex(Scalar(FCompare, size), D, x, NoReg, R(y))
	e.Jcc(Parity, e.Defer(func() {
		first := e.NewLabel()
		e.Move(size, X15, x)
		e.Vex(Scalar(FCompare, size), D, x, NoReg, R(x))
		e.Jcc(Parity, first)
		e.Move(size, X15, y)
		e.Bind(first)
		e.Move(size, dst, X15)
		e.Jmp(done)
	}))
	e.Vex(choose, D, X15, y, R(x))
	e.Vex(choose, D, dst, x, R(y))
	e.Vex(merge, D, dst, dst, R(X15))
	e.Bind(done)
}

// test sets the flags, and returns the condition under which the instruction's test holds.
func (e *emitter) test(s *step) Cond {
	cond := s.value.Cond
	return e.positiveTest(cond&^1, s.args[0], s.args[1]) ^ Cond(cond&1)
}

func (e *emitter) positiveTest(cond ir.Cond, x, y place) Cond {
	size := sizeOf(x.Value)
	switch cond {
	case ir.FloatEq:
		e.Vex(Scalar(FCompareMask, size), D, X15, x.reg, R(y.reg))
		e.Bytes(0) // equal and ordered
		e.Move(D, RAX, X15)
		e.Emit(Test, D, RAX, R(RAX))
		return NotEqual
	case ir.FloatLt, ir.FloatLe:
		if e.Vex(Scalar(FCompare, size), D, y.reg, NoReg, R(x.reg)); cond == ir.FloatLt {
			return Above
		}
		return AboveEqual
	case ir.Instance, ir.Castable:
		done := e.NewLabel()
		if cond == ir.Castable {
			e.Emit(Test, D, x.reg, R(x.reg))
			e.Jcc(Equal, done)
		} else {
			e.Imm(Cmp, D, R(x.reg), 1) // null is below, and so not equal
			e.Jcc(Below, done)
		}
		e.Emit(Mov, D, RAX, mach.Field(x.reg, heap.ShapeOffset))
		e.testShape(RAX, y)
		e.Bind(done)
	case ir.Subshape:
		e.testShape(x.reg, y)
	case ir.Storable:
		e.TestStorable(x.reg, y.reg)
	default:
		if n, ok := immediate(y); ok && n == 0 {
			e.Emit(Test, size, x.reg, R(x.reg))
		} else if ok {
			e.Imm(Cmp, size, R(x.reg), n)
		} else {
			e.Emit(Cmp, size, x.reg, e.operand(y))
		}
		return [...]Cond{ir.Eq: Equal, ir.Lt: Less, ir.Gt: Greater, ir.Below: Below}[cond]
	}
	return Equal
}

func (e *emitter) testShape(shape Reg, super place) {
	if super.Op == ir.Const {
		e.TestSubtype(shape, mach.SupertypeOf(super.Class))
		return
	}
	e.Move(D, RAX, shape)
	e.fetch(RDX, super)
	e.TestShapes()
}
