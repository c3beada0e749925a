package mach

import (
	"slices"
	"unsafe"

	"jdbg/vm/heap"
	. "jdbg/vm/jit/x64"
	"jdbg/vm/rt"
)

// A loop that throws asks again and again for the same stack trace and message.
// The natives that make those have stubs, which copy what the native made last
// time. A stub that has nothing to copy leaves the call to the native, and may
// put in WordWanted the Memo that the runtime is to fill in from its result.
// A debugger's answer that it does not want to see a throw is remembered likewise.

// Memos lies at the address in WordMemos. It is emptied at each collection.
type Memos struct {
	Indexes, Casts [1 << memoBits]Memo // by a hash of the arguments
	// Stacks are in use for WordStacks bytes. They say nothing of the frames below the top run, so entering machine code empties them.
	Stacks [16]Memo
}

// Memo is the image of a String followed by its bytes, or of a backtrace. That of a throw has none.
type Memo struct {
	// Key is a message's arguments, or the throwable's shape above the low half of the machine stack pointer.
	Key  uint64
	Size uint32 // of Image; 0 for a message that has only been asked for once
	// Link is the offset of the field that leads to the bytes, or to the backtrace. Number is the offset of those bytes, or the trace's depth.
	Link, Number uint32
	DepthField   uint32
	// Returns lists those of the run, from the innermost to StubReturn.
	Returns [32]ReturnAddress
	Image   [1024]byte
}

// ReturnAddress is a word of the machine stack, and what it holds.
type ReturnAddress struct{ Slot, Value uintptr }

const (
	memoBits = 6
	memoSize = int32(unsafe.Sizeof(Memo{}))

	// The stubs keep the address of a Memo here.
	memo = R10
)

func memoField(offset uintptr) Operand { return Record(memo, int32(offset)) }

// findMemos sets memo to the address of a field of Memos.
func (m *Emitter) findMemos(field uintptr) {
	m.Emit(Mov, Q, memo, Word(WordMemos))
	m.Imm(Add, Q, R(memo), int32(field))
}

func (m *Emitter) wantMemo(slow Label) {
	m.Emit(MovStore, Q, memo, Word(WordWanted))
	m.Jmp(slow)
}

// copyImage allocates a copy of the memo's image, and returns what result leaves in RAX. That finds its reference in R8.
func (m *Emitter) copyImage(slow Label, result func()) {
	m.Emit(Mov, D, RCX, memoField(unsafe.Offsetof(Memo{}.Size)))
	m.takeObject(slow)
	m.Move(Q, R8, RDI)
	m.Shift(Shr, Q, R8, heap.RefShift)
	m.Emit(Add, Q, RDI, R(Arena))
	m.Emit(Lea, Q, RSI, memoField(unsafe.Offsetof(Memo{}.Image)))
	m.Emit(Mov, D, R9, memoField(unsafe.Offsetof(Memo{}.Link)))
	m.Emit(Mov, D, R11, memoField(unsafe.Offsetof(Memo{}.Number)))
	m.moveBytes(result)
}

func (m *Emitter) describeIndexStub(slow Label) {
	m.Emit(Mov, D, RSI, Slot(0))
	m.Emit(Mov, D, RDI, Slot(rt.SlotSize))
	m.messageStub(unsafe.Offsetof(Memos{}.Indexes), slow)
}

func (m *Emitter) describeCastStub(slow Label) {
	m.Emit(Mov, D, RSI, Slot(0))
	m.Emit(Mov, D, RSI, Field(RSI, heap.ShapeOffset))
	m.Emit(Mov, D, RDI, Slot(rt.SlotSize))
	m.messageStub(unsafe.Offsetof(Memos{}.Casts), slow)
}

// messageStub takes the halves of the key in RSI and RDI.
func (m *Emitter) messageStub(table uintptr, slow Label) {
	const spread = -0x61c8864f
	key, size := memoField(unsafe.Offsetof(Memo{}.Key)), memoField(unsafe.Offsetof(Memo{}.Size))
	again, known := m.NewLabel(), m.NewLabel()
	m.Emit(Lea, D, RCX, Indexed(RSI, RDI, 3, 0))
	m.ImulImm(D, RCX, R(RCX), spread)
	m.Shift(Shr, D, RCX, 32-memoBits)
	m.ImulImm(D, RCX, R(RCX), memoSize)
	m.findMemos(table)
	m.Emit(Add, Q, memo, R(RCX))
	m.Shift(Shl, Q, RDI, 32)
	m.Emit(Or, Q, RSI, R(RDI))
	m.Emit(Cmp, Q, RSI, key)
	m.Jcc(Equal, again)
	m.Emit(MovStore, Q, RSI, key)
	m.StoreImm(D, size, 0)
	m.Jmp(slow)
	m.Bind(again)
	m.Imm(Cmp, D, size, 0)
	m.Jcc(NotEqual, known)
	m.wantMemo(slow)
	m.Bind(known)
	m.copyImage(slow, func() {
		m.Shift(Shr, D, R11, heap.RefShift)
		m.Emit(Add, D, R11, R(R8))
		m.Emit(Add, Q, R9, R(Arena))
		m.Emit(MovStore, D, R11, Indexed(R9, R8, heap.RefShift, 0))
		m.Move(D, RAX, R8)
	})
}

// findStack sets memo to the one for a throwable's class and this stack, or jumps to unknown. Equal return
// addresses mean equal activations. The innermost lies that many bytes above RSP. It uses RCX, RSI and RDI.
func (m *Emitter) findStack(throwable Reg, pushed int32, unknown Label) {
	const key, end, check = RSI, RDI, RCX
	m.Emit(Mov, D, key, Field(throwable, heap.ShapeOffset))
	m.Shift(Shl, Q, key, 32)
	m.Emit(Lea, D, RDX, Mem(RSP, pushed))
	m.Emit(Or, Q, key, R(RDX))
	m.findMemos(unsafe.Offsetof(Memos{}.Stacks))
	m.Emit(Mov, Q, end, Word(WordStacks))
	m.Emit(Add, Q, end, R(memo))
	m.Imm(Sub, Q, R(memo), memoSize)
	next := m.Here()
	m.Imm(Add, Q, R(memo), memoSize)
	m.Emit(Cmp, Q, memo, R(end))
	m.Jcc(Equal, unknown)
	m.Emit(Cmp, Q, key, memoField(unsafe.Offsetof(Memo{}.Key)))
	m.Jcc(NotEqual, next)
	m.Emit(Lea, Q, check, memoField(unsafe.Offsetof(Memo{}.Returns)))
	compare := m.Here()
	m.Emit(Mov, Q, RDX, Mem(check, int32(unsafe.Offsetof(ReturnAddress{}.Slot))))
	m.Emit(Mov, Q, RDX, Mem(RDX, 0))
	m.Emit(Cmp, Q, RDX, Mem(check, int32(unsafe.Offsetof(ReturnAddress{}.Value))))
	m.Jcc(NotEqual, next)
	m.Imm(Add, Q, R(check), int32(unsafe.Sizeof(ReturnAddress{})))
	m.Emit(Cmp, Q, RDX, Word(StubReturn.Slot()))
	m.Jcc(NotEqual, compare)
}

// raiseStub comes before the exit at a Raise. It returns instead if the debugger has let the same throw pass before.
func (m *Emitter) raiseStub() {
	used := [...]Reg{RCX, RSI, RDI, memo}
	restore := func() {
		for _, r := range slices.Backward(used[:]) {
			m.Pop(r)
		}
	}
	unknown := m.NewLabel()
	for _, r := range used {
		m.Push(r)
	}
	m.Emit(Mov, D, RSI, Word(WordThrown))
	m.Emit(Mov, D, RDI, Word(WordCause))
	m.Emit(Lea, Q, RDI, Indexed(RDI, RSI, heap.RefShift, 0))
	m.testUnwatched(RSI, Record(RDI, 0), WordFollowed, unknown)
	m.findStack(RSI, 8*int32(len(used)), unknown)
	m.StoreImm(D, Word(WordThrown), 0)
	restore()
	m.Ret()
	m.Bind(unknown)
	restore()
	m.JumpStub(stubSite)
}

// traceStub is the native Throwable.fillInStackTrace.
func (m *Emitter) traceStub(slow Label) {
	const throwable = R12
	unknown := m.NewLabel()
	m.Emit(Mov, D, throwable, Slot(0))
	m.findStack(throwable, 0, unknown)
	m.copyImage(slow, func() {
		m.Move(D, RAX, throwable)
		m.Emit(Lea, Q, R9, Indexed(R9, throwable, heap.RefShift, 0))
		m.Emit(MovStore, D, R8, Record(R9, 0))
		m.Shift(Shr, Q, R9, heap.CardShift)
		m.StoreImm(B, Record(R9, int32(heap.Cards)), 1)
		m.Emit(Mov, D, R9, memoField(unsafe.Offsetof(Memo{}.DepthField)))
		m.Emit(Add, Q, R9, R(Arena))
		m.Emit(MovStore, D, R11, Indexed(R9, throwable, heap.RefShift, 0))
	})
	m.Bind(unknown)
	m.wantMemo(slow)
}
