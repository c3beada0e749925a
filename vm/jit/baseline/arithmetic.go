package baseline

import (
	bc "jdbg/vm/bytecode"
	"jdbg/vm/jit/mach"
	. "jdbg/vm/jit/x64"
)

// arithmetic compiles the instructions from iadd to dcmpg. Floating-point
// operands sit in general registers too, and visit X0 and X14 for each operation.
func (c *compiler) arithmetic(op bc.Op) {
	if op == bc.Iinc {
		c.Emit(Mov, D, RAX, mach.Slot(c.in.A))
		c.Imm(Add, D, R(RAX), c.in.B)
		c.Emit(MovStore, Q, RAX, mach.Slot(c.in.A))
		return
	}
	pops, pushes := op.Effect()
	var count int32
	for _, typ := range []byte(pops) {
		count += slots(typ)
	}
	size, last := mach.SizeOf(pops[0]), pops[len(pops)-1]
	x, y := c.operand(count, size), c.operand(slots(last), mach.SizeOf(last))
	if pops[0] == 'F' || pops[0] == 'D' {
		c.floating(op, size, x, y, pushes[0])
	} else {
		c.integral(op, size, x, y, pushes[0])
	}
	c.result(count)
}

func (c *compiler) integral(op bc.Op, size Size, x, y Reg, result byte) {
	switch op {
	case bc.Iadd, bc.Ladd:
		c.Emit(Add, size, x, R(y))
	case bc.Isub, bc.Lsub:
		c.Emit(Sub, size, x, R(y))
	case bc.Imul, bc.Lmul:
		c.Emit(Imul, size, x, R(y))
	case bc.Iand, bc.Land:
		c.Emit(And, size, x, R(y))
	case bc.Ior, bc.Lor:
		c.Emit(Or, size, x, R(y))
	case bc.Ixor, bc.Lxor:
		c.Emit(Xor, size, x, R(y))
	case bc.Ishl, bc.Lshl:
		c.Vex(Shlx, size, x, y, R(x))
	case bc.Ishr, bc.Lshr:
		c.Vex(Sarx, size, x, y, R(x))
	case bc.Iushr, bc.Lushr:
		c.Vex(Shrx, size, x, y, R(x))
	case bc.Ineg, bc.Lneg:
		c.Emit(Neg, size, 0, R(x))
	case bc.Idiv, bc.Ldiv, bc.Irem, bc.Lrem:
		c.Emit(Test, size, y, R(y))
		c.Jcc(Equal, c.leave(mach.Rare))
		if c.Divide(size, x, y); op >= bc.Irem {
			c.Move(size, x, RDX)
		} else {
			c.Move(size, x, RAX)
		}
	case bc.Lcmp:
		c.Emit(Cmp, Q, x, R(y))
		c.Order(x, Less, Greater)
	case bc.I2l:
		c.Emit(Movsxd, Q, x, R(x))
	case bc.L2i, bc.I2b, bc.I2c, bc.I2s:
		c.Load(mach.Narrowing(op), x, R(x))
	default:
		c.FromInteger(mach.SizeOf(result), size, X0, x)
		c.Move(mach.SizeOf(result), x, X0)
	}
}

func (c *compiler) floating(op bc.Op, size Size, x, y Reg, result byte) {
	c.Move(size, X0, x)
	c.Move(size, X14, y)
	switch op {
	case bc.Fneg, bc.Dneg:
		c.MovImm(RAX, 1<<(8*size-1))
		c.Emit(Xor, size, x, R(RAX))
		return
	case bc.Fcmpl, bc.Fcmpg, bc.Dcmpl, bc.Dcmpg:
		c.CompareFloats(size, x, X0, X14, op == bc.Fcmpg || op == bc.Dcmpg)
		return
	case bc.F2i, bc.F2l, bc.D2i, bc.D2l:
		c.Truncate(mach.SizeOf(result), size, x, X0)
		return
	case bc.F2d, bc.D2f:
		c.Vex(Scalar(FToOtherFP, size), D, X0, X0, R(X0))
	case bc.Frem, bc.Drem:
		c.Remainder(size, X0, X0, X14)
	default:
		c.Vex(Scalar([...]Opcode{FAdd, FSub, FMul, FDiv}[(op-bc.Iadd)/4], size), D, X0, X0, R(X14))
	}
	c.Move(mach.SizeOf(result), x, X0)
}
