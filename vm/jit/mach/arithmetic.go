package mach

import (
	"math"

	"jdbg/vm/bytecode"
	. "jdbg/vm/jit/x64"
)

// Divide leaves the quotient in RAX and the remainder in RDX. The divisor is not zero.
func (m *Emitter) Divide(size Size, dividend, divisor Reg) {
	done := m.NewLabel()
	m.Move(size, RAX, dividend)
	m.Imm(Cmp, size, R(divisor), -1)
	m.Jcc(Equal, m.Defer(func() { // the processor would fault on the least value
		m.Emit(Neg, size, 0, R(RAX))
		m.Emit(Xor, D, RDX, R(RDX))
		m.Jmp(done)
	}))
	m.SignExtendRAX(size)
	m.Emit(Idiv, size, 0, R(divisor))
	m.Bind(done)
}

// Remainder is frem or drem on vector registers.
func (m *Emitter) Remainder(size Size, dst, dividend, divisor Reg) {
	for i, operand := range []Reg{dividend, divisor} {
		if size == D {
			m.Vex(Scalar(FToOtherFP, D), D, X15, operand, R(operand))
			operand = X15
		}
		m.Move(Q, []Reg{RAX, RDX}[i], operand)
	}
	m.callStub(stubRemainder)
	m.Move(Q, dst, RAX)
	if size == D {
		m.Vex(Scalar(FToOtherFP, Q), D, dst, dst, R(dst))
	}
}

// Truncate converts a float or double to an int or long as Java does. The source may be X15.
func (m *Emitter) Truncate(to, from Size, dst, src Reg) {
	done := m.NewLabel()
	m.Vex(Scalar(FTruncate, from), to, dst, NoReg, R(src))
	m.Imm(Cmp, to, R(dst), 1) // overflows for the least value only, which is also the answer to whatever does not fit
	m.Jcc(Overflow, m.Defer(func() {
		m.Emit(Xor, D, RAX, R(RAX))
		m.Vex(Scalar(FCompare, from), D, src, NoReg, R(src))
		m.Emit(Cmov(Parity), to, dst, R(RAX))
		m.Jcc(Parity, done)
		m.Move(from, RAX, src)
		m.Emit(Test, from, RAX, R(RAX))
		m.Jcc(Sign, done)
		m.Emit(Not, to, 0, R(dst))
		m.Jmp(done)
	}))
	m.Bind(done)
}

// FromInteger converts an int or long to a float or double.
func (m *Emitter) FromInteger(to, from Size, dst, src Reg) {
	m.Vex(Xorps, D, dst, dst, R(dst)) // or the conversion would wait for the register's old value
	m.Vex(Scalar(FFromInt, to), from, dst, dst, R(src))
}

// Order turns the flags into -1, 0 or 1, given the conditions that mean less and greater.
func (m *Emitter) Order(dst Reg, less, greater Cond) {
	m.Set(greater, RAX)
	m.Set(less, RDX)
	m.Emit(Sub, B, RAX, R(RDX))
	m.Emit(MovsxB, D, dst, R(RAX))
}

// CompareFloats is fcmpl and its kin. An unordered comparison sets the flags as for "below".
func (m *Emitter) CompareFloats(size Size, dst, x, y Reg, nanIsGreater bool) {
	if nanIsGreater {
		m.Vex(Scalar(FCompare, size), D, y, NoReg, R(x))
		m.Order(dst, Above, Below)
	} else {
		m.Vex(Scalar(FCompare, size), D, x, NoReg, R(y))
		m.Order(dst, Below, Above)
	}
}

// Switch jumps to the target of the key, among ascending keys, that equals value.
func (m *Emitter) Switch(value Reg, keys []int32, targets []Label, otherwise Label) {
	const fewest = 4
	if len(keys) < fewest {
		for i, key := range keys {
			m.Imm(Cmp, D, R(value), key)
			m.Jcc(Equal, targets[i])
		}
		m.Jmp(otherwise)
		return
	}
	low, span := keys[0], int64(keys[len(keys)-1])-int64(keys[0])
	if span > 8*int64(len(keys))+64 || low == math.MinInt32 {
		middle, upper := len(keys)/2, m.NewLabel()
		m.Imm(Cmp, D, R(value), keys[middle])
		m.Jcc(GreaterEqual, upper)
		m.Switch(value, keys[:middle], targets[:middle], otherwise)
		m.Bind(upper)
		m.Switch(value, keys[middle:], targets[middle:], otherwise)
		return
	}
	m.Emit(Lea, D, RDX, Mem(value, -low))
	m.Imm(Cmp, D, R(RDX), int32(span))
	m.Jcc(Above, otherwise)
	m.Emit(Lea, Q, RAX, At(m.Defer(func() {
		table := m.Offset()
		for i, offset := 0, int64(0); offset <= span; offset++ {
			if int64(keys[i]) == int64(low)+offset {
				m.Distance(targets[i], table)
				i++
			} else {
				m.Distance(otherwise, table)
			}
		}
	})))
	m.Emit(Movsxd, Q, RDX, Indexed(RAX, RDX, 2, 0))
	m.Emit(Add, Q, RAX, R(RDX))
	m.Emit(JmpTo, D, 0, R(RAX))
}

// Relation numbers what a conditional branch tests: equal, not equal, less, greater or equal, greater, less or equal.
func Relation(op bytecode.Op) int {
	if op >= bytecode.Ifnull {
		return int(op - bytecode.Ifnull)
	}
	return int(op-bytecode.Ifeq) % 6
}
