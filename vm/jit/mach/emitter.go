package mach

import (
	"slices"

	"jdbg/vm/heap"
	. "jdbg/vm/jit/x64"
	"jdbg/vm/rt"
)

// Emitter assembles a Unit out of the sequences that both compilers need.
// Each may use the scratch registers, so its operands must not be among them,
// unless it says so. An int or a reference in a register has zeroes above it.
type Emitter struct {
	*Assembler
	Sites []Site

	deferred []deferred
}

type deferred struct {
	label Label
	emit  func()
}

// Reset empties the emitter for another unit, which will overwrite the text of this one.
func (m *Emitter) Reset() {
	m.Assembler.Reset()
	clear(m.deferred)
	m.Sites, m.deferred = m.Sites[:0], m.deferred[:0]
}

// Defer emits rarely run code at a label, after the rest.
func (m *Emitter) Defer(emit func()) Label {
	l := m.NewLabel()
	m.deferred = append(m.deferred, deferred{l, emit})
	return l
}

// Complete emits what was deferred and finishes the unit.
func (m *Emitter) Complete(unit *Unit) {
	for i := 0; i < len(m.deferred); i++ {
		m.Bind(m.deferred[i].label)
		m.deferred[i].emit()
	}
	unit.Text, unit.Sites = m.Finish(), slices.Clone(m.Sites)
}

func (m *Emitter) callStub(s Stub) { m.Emit(CallTo, D, 0, Word(s.Slot())) }

// JumpStub jumps to a stub.
func (m *Emitter) JumpStub(s Stub) { m.Emit(JmpTo, D, 0, Word(s.Slot())) }

// Leave exits at a site. If the runtime resumes the code, every register is as it was.
func (m *Emitter) Leave(site Site) {
	if site.Reason == Raise {
		m.callStub(stubRaise)
	} else {
		m.callStub(stubSite)
	}
	m.addSite(site)
}

func (m *Emitter) addSite(site Site) {
	site.Offset = m.Offset()
	m.Sites = append(m.Sites, site)
}

// Enter charges a method's tick and checks that extent bytes of the value stack are free. It returns a
// label that refunds the tick and leaves the call to the runtime, for further checks before the frame is built.
func (m *Emitter) Enter(method *rt.Method, extent int32) (decline Label) {
	record := method.Record
	decline = m.Defer(func() {
		m.Imm(Add, Q, R(Ticks), 1)
		m.MovImm(RAX, uint64(record))
		m.JumpStub(StubCall)
	})
	m.Imm(Sub, Q, R(Ticks), 1)
	m.Jcc(Less, decline)
	if extent > 0 {
		m.Emit(Lea, Q, RAX, Slot(extent))
		m.Emit(Cmp, Q, RAX, Word(WordFPLimit))
		m.Jcc(Above, decline)
	}
	return decline
}

// LockOnEntry takes the monitor of code that is synchronized, or jumps to decline.
func (m *Emitter) LockOnEntry(code *rt.Code, decline Label) {
	if !code.Synchronized {
		return
	}
	if code.Method.IsStatic() {
		m.MovImm(RAX, uint64(code.Method.Class.Mirror))
	} else {
		m.Emit(Mov, D, RAX, Slot(0))
	}
	m.TryLock(RAX, rt.LockOfMethod)
	m.Jcc(NotEqual, decline)
}

// Load reads a field, element or slot of a type into any register.
func (m *Emitter) Load(typ byte, dst Reg, from Operand) {
	switch {
	case dst.IsVector():
		m.Vex(Scalar(FMov, SizeOf(typ)), D, dst, NoReg, from)
	case typ == 'B' || typ == 'Z':
		m.Emit(MovsxB, D, dst, from)
	case typ == 'C':
		m.Emit(MovzxW, D, dst, from)
	case typ == 'S':
		m.Emit(MovsxW, D, dst, from)
	default:
		m.Emit(Mov, SizeOf(typ), dst, from)
	}
}

// Store writes a field, element or slot of a type from any register. It marks no card.
func (m *Emitter) Store(typ byte, src Reg, to Operand) {
	if src.IsVector() {
		m.Vex(Scalar(FMovStore, SizeOf(typ)), D, src, NoReg, to)
	} else {
		m.Emit(MovStore, Size(rt.SizeOfType(typ)), src, to)
	}
}

// Move copies between any two registers.
func (m *Emitter) Move(size Size, dst, src Reg) {
	switch {
	case dst == src:
	case dst.IsVector() && src.IsVector():
		m.Vex(Movaps, D, dst, NoReg, R(src))
	case dst.IsVector():
		m.Vex(MovToVec, size, dst, NoReg, R(src))
	case src.IsVector():
		m.Vex(MovFromVec, size, src, NoReg, R(dst))
	default:
		m.Emit(Mov, size, dst, R(src))
	}
}

// ElementShift is log2 of the size of an element of a type.
func ElementShift(typ byte) uint8 { return [...]uint8{1: 0, 2: 1, 4: 2, 8: 3}[rt.SizeOfType(typ)] }

// Element returns the operand at an offset plus a scaled index in an object. It uses RAX.
func (m *Emitter) Element(object, index Reg, shift uint8, offset int32) Operand {
	m.Emit(Lea, Q, RAX, Field(object, 0))
	return Indexed(RAX, index, shift, offset)
}

// MarkObject tells the collector of a reference stored in an instance.
func (m *Emitter) MarkObject(object Reg) {
	m.Emit(Mov, D, RAX, R(object))
	m.Shift(Shr, D, RAX, heap.CardShift-heap.RefShift)
	m.StoreImm(B, Record(RAX, int32(heap.Cards)), 1)
}

// MarkSlot tells the collector of a reference stored at an operand, which may use RAX.
func (m *Emitter) MarkSlot(at Operand) {
	m.Emit(Lea, Q, RAX, at)
	m.Emit(Sub, Q, RAX, R(Arena))
	m.Shift(Shr, Q, RAX, heap.CardShift)
	m.StoreImm(B, Record(RAX, int32(heap.Cards)), 1)
}

// MarkStatic tells the collector of a reference stored at a fixed address.
func (m *Emitter) MarkStatic(at heap.Addr) { m.StoreImm(B, Word(heap.Cards+at>>heap.CardShift), 1) }

// bump takes eden from RAX up to RDX, or jumps to full. Sequences may write past RDX, where nothing lives yet.
func (m *Emitter) bump(full Label) {
	m.Emit(Cmp, Q, RDX, Word(heap.EdenLimit))
	m.Jcc(Above, full)
	m.Emit(MovStore, Q, RDX, Word(heap.EdenTop))
	m.Emit(PrefetchW, D, 0, Record(RDX, 512))
}

// New leaves in RAX a reference to a zeroed object, or jumps to full. A length that is not negative makes it an array.
func (m *Emitter) New(shape heap.Shape, size, length int32, full Label) {
	m.Emit(Mov, Q, RAX, Word(heap.EdenTop))
	m.Emit(Lea, Q, RDX, Mem(RAX, size))
	m.bump(full)
	m.StoreImm(Q, Record(RAX, 0), int32(shape))
	offset := int32(heap.HeaderSize)
	if length >= 0 {
		m.StoreImm(Q, Record(RAX, heap.LengthOffset), length)
		offset = heap.ArrayBase
	}
	if size-offset > 8 {
		m.Vex(Xorps, D, X15, X15, R(X15))
	}
	for ; size-offset > 8; offset += 16 {
		m.Vex(MovupsStore, D, X15, NoReg, Record(RAX, offset))
	}
	if offset < size {
		m.StoreImm(Q, Record(RAX, offset), 0)
	}
	m.Shift(Shr, Q, RAX, heap.RefShift)
}

// NewArray is New for a length in a register. Negative and long ones go to full too.
func (m *Emitter) NewArray(shape heap.Shape, shift uint8, length Reg, full Label) {
	m.Imm(Cmp, D, R(length), rt.LongWork)
	m.Jcc(Above, full)
	m.Emit(Mov, Q, RAX, Word(heap.EdenTop))
	m.Emit(Lea, Q, RDX, Indexed(RAX, length, shift, heap.ArrayBase+7))
	m.Imm(And, Q, R(RDX), -8)
	m.bump(full)
	m.StoreImm(Q, Record(RAX, 0), int32(shape))
	m.finishArray(length)
}

// finishArray sets the length of the array just allocated at RAX, zeroes it, and makes RAX a reference.
func (m *Emitter) finishArray(length Reg) {
	m.Emit(MovStore, Q, length, Record(RAX, heap.LengthOffset))
	m.Vex(Xorps, D, X15, X15, R(X15))
	m.Emit(Lea, Q, RDX, Mem(RAX, heap.ArrayBase))
	zeroing := m.Here()
	m.Vex(MovupsStore, D, X15, NoReg, Record(RDX, 0))
	m.Vex(MovupsStore, D, X15, NoReg, Record(RDX, 16))
	m.Imm(Add, Q, R(RDX), 32)
	m.Emit(Cmp, Q, RDX, Word(heap.EdenTop))
	m.Jcc(Below, zeroing)
	m.Shift(Shr, Q, RAX, heap.RefShift)
}

// Supertype is what a subtype check needs to know of the class that it checks for.
type Supertype struct {
	Shape   heap.Shape
	Slot    int32 // in the display, or 0
	ID      int32
	IsArray bool
	IsExact bool // it has no proper subtypes
}

// SupertypeOf describes a class for TestSubtype.
func SupertypeOf(c *rt.Class) Supertype {
	return Supertype{c.Shape, int32(c.DisplaySlot()), c.ID, c.IsArray(), c.IsLeaf()}
}

// TestSubtype sets Equal if the shape in a register, which may be RAX, is a subtype of super.
func (m *Emitter) TestSubtype(shape Reg, super Supertype) {
	if super.IsExact {
		m.Imm(Cmp, D, R(shape), int32(super.Shape))
		return
	}
	if super.Slot != 0 {
		m.Imm(Cmp, D, Record(shape, super.Slot), int32(super.Shape))
		return
	}
	if super.IsArray {
		m.Imm(Cmp, D, R(shape), int32(super.Shape))
	} else {
		m.firstProbe(RDX, shape, super)
	}
	done := m.NewLabel()
	m.Jcc(NotEqual, m.Defer(func() {
		m.Move(D, RAX, shape)
		m.MovImm(RDX, uint64(super.Shape))
		m.callStub(stubSubtype)
		m.Jmp(done)
	}))
	m.Bind(done)
}

// firstProbe sets Equal if super is at its first choice of place, left in pair, in a shape's hash table.
func (m *Emitter) firstProbe(pair, shape Reg, super Supertype) {
	m.MovImm(pair, uint64(super.ID)*8)
	m.Emit(And, D, pair, Record(shape, rt.ShapeTableMask))
	m.Emit(Add, D, pair, Record(shape, rt.ShapeTable))
	m.Imm(Cmp, D, Record(pair, 0), int32(super.Shape))
}

// TestShapes sets Equal if the shape in RAX is a subtype of the one in RDX.
func (m *Emitter) TestShapes() {
	done := m.NewLabel()
	m.Emit(Cmp, D, RAX, R(RDX))
	m.Jcc(Equal, done)
	m.callStub(stubSubtype)
	m.Bind(done)
}

// TestStorable sets Equal if value may be stored in an array of references.
func (m *Emitter) TestStorable(array, value Reg) {
	done := m.NewLabel()
	m.Emit(Test, D, value, R(value))
	m.Jcc(Equal, done)
	m.Emit(Mov, D, RDX, Field(array, heap.ShapeOffset))
	m.Emit(Mov, D, RDX, Record(RDX, rt.ShapeComponent))
	m.Emit(Mov, D, RAX, Field(value, heap.ShapeOffset))
	m.Emit(Cmp, D, RDX, Record(RAX, rt.ShapeDisplay)) // an Object[] takes anything
	m.Jcc(Equal, done)
	m.TestShapes()
	m.Bind(done)
}

// TryLock sets Equal if it took the monitor of an object, which may be in RAX, for the frame at an offset from FP.
func (m *Emitter) TryLock(object Reg, owner int32) {
	m.Move(D, RAX, object)
	m.Emit(Lea, D, RDX, Slot(owner))
	m.Emit(Sub, D, RDX, R(Arena))
	m.callStub(stubLock)
}

// TryUnlock sets Equal if it released the monitor of an object.
func (m *Emitter) TryUnlock(object Reg) {
	m.Move(D, RAX, object)
	m.callStub(stubUnlock)
}

// TryUnlockLatest is TryUnlock for the monitor that was taken last, as a synchronized method's is when it returns.
func (m *Emitter) TryUnlockLatest() {
	m.Emit(Mov, Q, RAX, Word(rt.RegisterLockTop))
	m.Emit(Mov, D, RAX, Record(RAX, -rt.LockEntrySize))
	m.callStub(stubUnlock)
}

// CountReceiver adds the class of an object to a call's profile.
func (m *Emitter) CountReceiver(object Reg, cell heap.Addr) {
	m.Emit(Mov, D, RAX, Field(object, heap.ShapeOffset))
	m.MovImm(RDX, uint64(cell))
	m.callStub(stubReceiver)
}
