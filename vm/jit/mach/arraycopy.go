package mach

import (
	"jdbg/vm/heap"
	. "jdbg/vm/jit/x64"
	"jdbg/vm/rt"
)

// arrayCopyStub is System.arraycopy for copies that cannot fail. It leaves the others to the native, at slow.
func (m *Emitter) arrayCopyStub(slow Label) {
	const source, from, target, to, count, shape = RSI, R8, RDI, R9, RCX, R10
	for i, r := range []Reg{source, from, target, to, count} {
		m.Emit(Mov, D, r, Slot(int32(i)*rt.SlotSize))
	}
	m.requireTick(slow)
	m.Imm(Cmp, D, R(count), rt.LongWork)
	m.Jcc(Above, slow)
	for _, array := range [][2]Reg{{source, from}, {target, to}} {
		m.Emit(Test, D, array[0], R(array[0]))
		m.Jcc(Equal, slow)
		m.Emit(Mov, D, shape, Field(array[0], heap.ShapeOffset))
		m.Imm(Cmp, B, Record(shape, heap.ShapeKind), int32(heap.Instance))
		m.Jcc(AboveEqual, slow)
		// In 64 bits, a negative position or count is too large.
		m.Emit(Lea, Q, RDX, Indexed(array[1], count, 0, 0))
		m.Emit(Mov, D, R11, Field(array[0], heap.LengthOffset))
		m.Emit(Cmp, Q, RDX, R(R11))
		m.Jcc(Above, slow)
	}
	compatible, done := m.NewLabel(), m.NewLabel()
	m.Emit(Cmp, D, shape, Field(source, heap.ShapeOffset))
	m.Jcc(Equal, compatible)
	m.Push(RAX)
	m.Emit(Mov, D, RAX, Field(source, heap.ShapeOffset))
	m.Emit(Mov, D, RDX, R(shape))
	m.callStub(stubSubtype)
	m.Pop(RAX)
	m.Jcc(Equal, compatible)
	for _, array := range []Reg{source, target} {
		m.Emit(Mov, D, RDX, Field(array, heap.ShapeOffset))
		m.Imm(Cmp, B, Record(RDX, heap.ShapeKind), int32(heap.RefArray))
		m.Jcc(NotEqual, slow)
	}
	const first, left, record = R11, R12, R13
	m.Emit(Lea, Q, first, Field(source, heap.ArrayBase))
	m.Emit(Lea, Q, first, Indexed(first, from, 2, 0))
	m.Move(D, left, count)
	m.Move(Q, record, RAX)
	element := m.Here()
	m.Imm(Sub, Q, R(left), 1)
	m.Jcc(Less, compatible)
	m.Emit(Mov, D, RAX, Indexed(first, left, 2, 0))
	m.Emit(Test, D, RAX, R(RAX))
	m.Jcc(Equal, element)
	m.Emit(Mov, D, RAX, Field(RAX, heap.ShapeOffset))
	m.Emit(Mov, D, RDX, Record(shape, rt.ShapeComponent))
	m.Emit(Cmp, D, RAX, R(RDX))
	m.Jcc(Equal, element)
	m.callStub(stubSubtype)
	m.Jcc(Equal, element)
	m.Move(Q, RAX, record)
	m.Jmp(slow)

	m.Bind(compatible)
	m.Imm(Sub, Q, R(Ticks), 1)
	m.Emit(MovzxB, D, RDX, Record(shape, heap.ShapeShift))
	for _, r := range []Reg{from, to, count} {
		m.Vex(Shlx, Q, r, RDX, R(r))
	}
	m.Emit(Lea, Q, source, Indexed(from, source, heap.RefShift, heap.ArrayBase))
	m.Emit(Lea, Q, target, Indexed(to, target, heap.RefShift, heap.ArrayBase))
	m.Imm(Cmp, B, Record(shape, heap.ShapeKind), int32(heap.RefArray))
	m.Jcc(NotEqual, done)
	m.Emit(Mov, Q, RAX, R(target))
	m.Emit(Lea, Q, RDX, Indexed(target, count, 0, 0))
	m.Shift(Shr, Q, RAX, heap.CardShift)
	m.Shift(Shr, Q, RDX, heap.CardShift)
	dirty := m.Here()
	m.StoreImm(B, Record(RAX, int32(heap.Cards)), 1)
	m.Imm(Add, Q, R(RAX), 1)
	m.Emit(Cmp, Q, RAX, R(RDX))
	m.Jcc(BelowEqual, dirty)
	m.Bind(done)
	m.Emit(Add, Q, source, R(Arena))
	m.Emit(Add, Q, target, R(Arena))
	m.moveBytes(func() {})
}

// copyMemoryStub takes an Unsafe, an object and an offset for each end, and a count.
func (m *Emitter) copyMemoryStub(slow Label) {
	m.requireTick(slow)
	m.Emit(Mov, Q, RCX, Slot(7*rt.SlotSize))
	m.Imm(Cmp, Q, R(RCX), rt.LongWork)
	m.Jcc(Above, slow)
	m.Imm(Sub, Q, R(Ticks), 1)
	for i, r := range []Reg{RSI, RDI} {
		object := int32(1+3*i) * rt.SlotSize
		m.Emit(Mov, D, r, Slot(object))
		m.Emit(Lea, Q, r, Field(r, 0))
		m.Emit(Add, Q, r, Slot(object+rt.SlotSize))
	}
	m.moveBytes(func() {})
}

func (m *Emitter) requireTick(slow Label) {
	m.Emit(Test, Q, Ticks, R(Ticks))
	m.Jcc(LessEqual, slow)
}

// sizeOfArray computes in RCX the bytes of an array of the shape in R8 and the length in R9.
func (m *Emitter) sizeOfArray() {
	m.Emit(MovzxB, D, RCX, Record(R8, heap.ShapeShift))
	m.Vex(Shlx, Q, RCX, RCX, R(R9))
	m.Imm(Add, Q, R(RCX), heap.ArrayBase+7)
	m.Imm(And, Q, R(RCX), -8)
}

// takeObject allocates RCX bytes, at RDI, for the shape in R8, and charges the native's tick.
func (m *Emitter) takeObject(slow Label) {
	m.requireTick(slow)
	m.Emit(Mov, Q, RDI, Word(heap.EdenTop))
	m.Emit(Lea, Q, RDX, Indexed(RDI, RCX, 0, 0))
	m.bump(slow)
	m.Imm(Sub, Q, R(Ticks), 1)
	m.Emit(MovStore, Q, R8, Record(RDI, 0))
}

func (m *Emitter) cloneStub(slow Label) {
	sized := m.NewLabel()
	m.Emit(Mov, D, RSI, Slot(0))
	m.Emit(Mov, D, R8, Field(RSI, heap.ShapeOffset))
	m.Imm(Cmp, D, Record(R8, rt.ShapeTraits), rt.TraitCopyable)
	m.Jcc(NotEqual, slow)
	m.Emit(Mov, D, RCX, Record(R8, heap.ShapeSize))
	m.Imm(Cmp, B, Record(R8, heap.ShapeKind), int32(heap.Instance))
	m.Jcc(Equal, sized)
	m.Emit(Mov, D, R9, Field(RSI, heap.LengthOffset))
	m.sizeOfArray()
	m.Bind(sized)
	m.takeObject(slow)
	m.Emit(Mov, Q, R8, R(RDI))
	m.Shift(Shr, Q, R8, heap.RefShift)
	m.Emit(Lea, Q, RSI, Field(RSI, heap.HeaderSize))
	m.Emit(Lea, Q, RDI, Record(RDI, heap.HeaderSize))
	m.Imm(Sub, Q, R(RCX), heap.HeaderSize)
	m.moveBytes(func() { m.Move(D, RAX, R8) })
}

func (m *Emitter) newArrayStub(slow Label) {
	m.Emit(Mov, D, RSI, Slot(0))
	m.Emit(Mov, D, R9, Slot(rt.SlotSize))
	m.Emit(Test, D, RSI, R(RSI))
	m.Jcc(Equal, slow)
	m.Emit(Lea, Q, RSI, Field(RSI, 0))
	m.Emit(Add, Q, RSI, Word(WordMirrorShape))
	m.Emit(Mov, D, R8, Mem(RSI, 0))
	m.Emit(Mov, D, R8, Record(R8, rt.ShapeArray))
	m.Emit(Test, D, R8, R(R8))
	m.Jcc(Equal, slow)
	m.sizeOfArray() // a negative length makes it larger than any eden
	m.takeObject(slow)
	m.Move(Q, RAX, RDI)
	m.finishArray(R9)
	m.Ret()
}

// moveBytes copies RCX bytes from RSI to RDI, which may overlap, and returns what result leaves in RAX.
func (m *Emitter) moveBytes(result func()) {
	head := func(base Reg) Operand { return Mem(base, 0) }
	tail := func(base Reg, n int32) Operand { return Indexed(base, RCX, 0, -n) }
	done := func() {
		result()
		m.Ret()
	}
	large := m.NewLabel()
	m.Imm(Cmp, Q, R(RCX), 32)
	m.Jcc(Above, large)
	// A short copy reads its first and last n bytes, which may overlap, before it writes either.
	for n := int32(16); n > 0; n /= 2 {
		shorter := m.NewLabel()
		m.Imm(Cmp, D, R(RCX), n)
		m.Jcc(Below, shorter)
		if n == 16 {
			m.Vex(Movups, D, X0, NoReg, head(RSI))
			m.Vex(Movups, D, X15, NoReg, tail(RSI, n))
			m.Vex(MovupsStore, D, X0, NoReg, head(RDI))
			m.Vex(MovupsStore, D, X15, NoReg, tail(RDI, n))
		} else {
			m.Emit(Mov, Size(n), RAX, head(RSI))
			m.Emit(Mov, Size(n), RDX, tail(RSI, n))
			m.Emit(MovStore, Size(n), RAX, head(RDI))
			m.Emit(MovStore, Size(n), RDX, tail(RDI, n))
		}
		done()
		m.Bind(shorter)
	}
	done()

	m.Bind(large)
	backward, finish := m.NewLabel(), m.NewLabel()
	m.Vex(Movups, Y, X0, NoReg, head(RSI))
	m.Vex(Movups, Y, X15, NoReg, tail(RSI, 32))
	m.Emit(Lea, Q, RDX, Mem(RCX, -32))
	m.Emit(Mov, Q, RAX, R(RDI))
	m.Emit(Sub, Q, RAX, R(RSI))
	m.Emit(Cmp, Q, RAX, R(RCX))
	m.Jcc(Below, backward)
	copyAt := func(offset Reg) {
		m.Vex(Movups, Y, X14, NoReg, Indexed(RSI, offset, 0, 0))
		m.Vex(MovupsStore, Y, X14, NoReg, Indexed(RDI, offset, 0, 0))
	}
	m.Emit(Xor, D, RAX, R(RAX))
	m.Align(32)
	forward := m.Here()
	copyAt(RAX)
	m.Imm(Add, Q, R(RAX), 32)
	m.Emit(Cmp, Q, RAX, R(RDX))
	m.Jcc(Below, forward)
	m.Bind(finish)
	m.Vex(MovupsStore, Y, X0, NoReg, head(RDI))
	m.Vex(MovupsStore, Y, X15, NoReg, tail(RDI, 32))
	m.VZeroUpper()
	done()
	m.Align(32)
	m.Bind(backward)
	copyAt(RDX)
	m.Imm(Sub, Q, R(RDX), 32)
	m.Jcc(Above, backward)
	m.Jmp(finish)
}
