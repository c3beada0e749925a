package mach

import (
	"jdbg/vm/heap"
	. "jdbg/vm/jit/x64"
	"jdbg/vm/rt"
)

// Stub is a shared piece of machine code, reached through a table in the Registers page.
type Stub int

// The stubs. Those that are not exits keep every register but the scratch ones.
const (
	// StubStart, which Go calls, pops FP and an address, and calls that.
	StubStart Stub = iota
	// StubReturn follows that call, and exits with ExitReturn.
	StubReturn
	// StubResume, which Go calls, pops FP and returns FP's first slot to the address below.
	StubResume
	// StubContinue does the same when Go jumps back after an exit.
	StubContinue
	// StubRestore is StubContinue after an ExitSite.
	StubRestore
	// StubLateReturn is jumped to in place of returning, when the slice is nearly over.
	StubLateReturn
	// StubThrow is jumped to in place of returning, with an exception in RAX.
	StubThrow
	// StubCall is the entry of a method with no machine code.
	StubCall
	// StubDispatch is the entry for the virtual or interface method whose record is in RDX.
	StubDispatch
	// These are entries for natives, which they leave the unusual cases to: System.arraycopy, Unsafe.copyMemory0, Object.clone and Array.newArray.
	StubArrayCopy
	StubCopyMemory
	StubClone
	StubNewArray
	// And these for Throwable.fillInStackTrace, and the helper's describeIndex and describeCast, which need the Memos.
	StubTrace
	StubDescribeIndex
	StubDescribeCast
	stubSite
	stubRaise
	stubSubtype   // sets Equal if the shape in RAX is a subtype of that in RDX
	stubLock      // sets Equal if it locked the object in RAX for the owner in RDX
	stubUnlock    // sets Equal if it unlocked the object in RAX
	stubReceiver  // counts the shape in RAX in the profile at RDX
	stubRemainder // of the doubles whose bits are in RAX and RDX, to RAX
	numStubs
)

// Slot is the address of the word that holds the stub's address. It serves as a method's record too.
func (s Stub) Slot() heap.Addr { return wordStubs + 8*heap.Addr(s) }

// Stubs assembles the stubs, and returns the offset of each.
func Stubs() (text []byte, offsets []int32) {
	a := &Assembler{}
	m := &Emitter{Assembler: a}
	offsets = make([]int32, numStubs)
	leave, call := a.NewLabel(), a.NewLabel()
	exit := func(why Exit) {
		a.StoreImm(D, Word(WordExit), int32(why))
		a.Jmp(leave)
	}
	takeContinuation := func() {
		a.Pop(RAX)
		a.Emit(MovStore, Q, RAX, Word(WordHostPC))
	}
	returned := func() {
		a.Emit(MovStore, Q, RAX, Slot(0))
		a.StoreImm(D, Word(WordExit), int32(ExitReturn))
	}
	for stub, emit := range [numStubs]func(){
		StubStart: func() {
			takeContinuation()
			m.switchStacks()
			a.Pop(RAX)
			a.Emit(CallTo, D, 0, R(RAX))
		},
		StubResume: takeContinuation,
		StubContinue: func() {
			m.switchStacks()
			a.Emit(Mov, Q, RAX, Slot(0))
			a.Ret()
		},
		StubRestore: func() {
			m.switchStacks()
			m.eachSavedRegister(func(r Reg, saved Operand) { m.Load('J', r, saved) })
			a.Ret()
		},
		StubReturn: func() {
			a.Imm(Sub, Q, R(RSP), 8) // back over this stub's address, so that both returns look the same
			returned()
			m.switchBack()
			a.Emit(Mov, Q, RAX, Word(WordHostPC))
			a.Push(RAX)
			a.Ret()
		},
		StubLateReturn: func() {
			returned()
			a.Bind(leave)
			m.switchBack()
			a.Emit(JmpTo, D, 0, Word(WordHostPC))
		},
		StubThrow: func() {
			unexpected := a.NewLabel()
			a.Emit(MovStore, D, RAX, Word(WordThrown))
			a.Emit(Test, Q, Ticks, R(Ticks))
			a.Jcc(Less, unexpected)
			a.Emit(Mov, Q, RDX, Mem(RSP, 0))
			a.Imm(Cmp, D, Mem(RDX, 0), catchMark)
			a.Jcc(NotEqual, unexpected)
			a.Ret()
			a.Bind(unexpected)
			exit(ExitThrow)
		},
		StubCall: func() {
			a.Bind(call)
			a.Emit(MovStore, Q, RAX, Word(WordRecord))
			exit(ExitCall)
		},
		StubDispatch: func() {
			m.dispatchStub()
			a.Emit(MovStore, Q, RDX, Word(WordRecord))
			exit(ExitDispatch)
		},
		StubArrayCopy:     func() { m.arrayCopyStub(call) },
		StubCopyMemory:    func() { m.copyMemoryStub(call) },
		StubClone:         func() { m.cloneStub(call) },
		StubNewArray:      func() { m.newArrayStub(call) },
		StubTrace:         func() { m.traceStub(call) },
		StubDescribeIndex: func() { m.describeIndexStub(call) },
		StubDescribeCast:  func() { m.describeCastStub(call) },
		stubSite: func() {
			m.eachSavedRegister(func(r Reg, saved Operand) { m.Store('J', r, saved) })
			exit(ExitSite)
		},
		stubRaise:     m.raiseStub,
		stubSubtype:   m.subtypeStub,
		stubLock:      m.lockStub,
		stubUnlock:    m.unlockStub,
		stubReceiver:  m.receiverStub,
		stubRemainder: m.remainderStub,
	} {
		if Stub(stub) != StubReturn && Stub(stub) != StubContinue { // those are fallen into
			a.Align(32)
		}
		offsets[stub] = a.Offset()
		emit()
	}
	return a.Finish(), offsets
}

// switchStacks moves from Go's stack to the thread's. Go passes the arena in its register.
func (m *Emitter) switchStacks() {
	m.Emit(MovStore, Q, RSP, Word(WordHostSP))
	m.Emit(MovStore, Q, RBP, Word(WordHostBP))
	m.Emit(Mov, Q, RSP, Word(WordSP))
	m.Emit(Mov, Q, Ticks, Word(WordTicks))
	m.Pop(FP)
}

func (m *Emitter) switchBack() {
	m.Push(FP)
	m.Emit(MovStore, Q, RSP, Word(WordSP))
	m.Emit(MovStore, Q, Ticks, Word(WordTicks))
	m.Emit(Mov, Q, RSP, Word(WordHostSP))
	m.Emit(Mov, Q, RBP, Word(WordHostBP))
}

func (m *Emitter) eachSavedRegister(move func(r Reg, saved Operand)) {
	for r := range Reg(NumRegs) {
		if r != RSP && r != FP && r != Arena && r != Ticks {
			move(r, Word(Saved(r)))
		}
	}
}

// findSupertype leaves in pair the address of the entry for the shape in super,
// in the hash table of the shape in sub, or else jumps to missing.
func (m *Emitter) findSupertype(pair, position, sub, super Reg, missing Label) {
	m.Emit(Mov, D, position, Record(super, rt.ShapeClassID))
	m.Emit(Lea, D, position, Indexed(NoReg, position, 3, -8))
	probe := m.Here()
	m.Imm(Add, D, R(position), 8)
	m.Emit(And, D, position, Record(sub, rt.ShapeTableMask))
	m.Emit(Mov, D, pair, Record(sub, rt.ShapeTable))
	m.Emit(Add, D, pair, R(position))
	m.Imm(Cmp, D, Record(pair, 0), 0)
	m.Jcc(Equal, missing)
	m.Emit(Cmp, D, super, Record(pair, 0))
	m.Jcc(NotEqual, probe)
}

// dispatchStub jumps to the selected method, or falls through if Go must select it.
func (m *Emitter) dispatchStub() {
	miss, table, direct := m.NewLabel(), m.NewLabel(), m.NewLabel()
	m.Emit(Mov, D, RAX, Slot(0))
	m.Emit(Mov, D, RAX, Field(RAX, heap.ShapeOffset))
	m.Emit(Mov, D, RSI, Record(RDX, rt.RecordInterface))
	m.Emit(Mov, D, RDI, Record(RDX, rt.RecordSlot))
	m.Emit(Test, D, RSI, R(RSI))
	m.Jcc(Equal, direct)
	m.findSupertype(R8, RCX, RAX, RSI, miss)
	m.Emit(Mov, D, RAX, Record(R8, 4))
	m.Bind(table)
	m.Emit(Add, D, RAX, R(RDI))
	m.Emit(Mov, D, RAX, Record(RAX, 0))
	m.Emit(Test, D, RAX, R(RAX))
	m.Jcc(Equal, miss)
	m.Emit(JmpTo, D, 0, Record(RAX, rt.RecordEntry))
	m.Bind(direct)
	m.Emit(Test, D, RDI, R(RDI))
	m.Jcc(NotEqual, table)
	m.Emit(Mov, D, RAX, R(RDX))
	m.Emit(JmpTo, D, 0, Record(RAX, rt.RecordEntry))
	m.Bind(miss)
}

func (m *Emitter) subtypeStub() {
	done, no, hashed, array := m.NewLabel(), m.NewLabel(), m.NewLabel(), m.NewLabel()
	m.Push(RCX)
	m.Push(RSI)
	again := m.Here()
	m.Emit(Cmp, D, RAX, R(RDX))
	m.Jcc(Equal, done)
	m.Emit(Mov, D, RCX, Record(RDX, rt.ShapeCheck))
	m.Emit(Test, D, RCX, R(RCX))
	m.Jcc(Equal, hashed)
	m.Emit(Add, D, RCX, R(RAX))
	m.Emit(Cmp, D, RDX, Record(RCX, 0))
	m.Bind(done)
	m.Pop(RSI)
	m.Pop(RCX)
	m.Ret()
	m.Bind(hashed)
	m.Imm(Cmp, D, Record(RDX, rt.ShapeComponent), 0)
	m.Jcc(NotEqual, array)
	m.findSupertype(RSI, RCX, RAX, RDX, no)
	m.Jmp(done)
	m.Bind(array)
	m.Emit(Mov, D, RDX, Record(RDX, rt.ShapeComponent))
	m.Emit(Mov, D, RAX, Record(RAX, rt.ShapeComponent))
	m.Emit(Test, D, RAX, R(RAX))
	m.Jcc(NotEqual, again)
	m.Bind(no)
	m.Emit(Test, Q, RSP, R(RSP))
	m.Jmp(done)
}

func (m *Emitter) lockStub() {
	done, held, push := m.NewLabel(), m.NewLabel(), m.NewLabel()
	m.Push(RCX)
	m.Emit(Mov, Q, RCX, Word(rt.RegisterLockTop))
	m.Imm(Add, Q, R(RCX), rt.LockEntrySize)
	m.Emit(Cmp, Q, RCX, Word(rt.RegisterLockLimit))
	m.Jcc(Above, done)
	m.TestImm(D, Field(RAX, heap.MarkOffset), heap.MarkLocked)
	m.Jcc(NotEqual, held)
	m.Imm(Or, D, Field(RAX, heap.MarkOffset), heap.MarkLocked)
	m.Bind(push)
	m.Emit(MovStore, Q, RCX, Word(rt.RegisterLockTop))
	m.Emit(MovStore, D, RAX, Record(RCX, -rt.LockEntrySize))
	m.Emit(MovStore, D, RDX, Record(RCX, 4-rt.LockEntrySize))
	m.Emit(Cmp, D, RAX, R(RAX))
	m.Bind(done)
	m.Pop(RCX)
	m.Ret()
	// Below the first entry lie the value stack's unused, zero bytes.
	m.Bind(held)
	m.Imm(Or, D, R(RDX), rt.LockRecursive)
	search, mine := m.Here(), m.NewLabel()
	m.Imm(Sub, Q, R(RCX), rt.LockEntrySize)
	m.Emit(Cmp, D, RAX, Record(RCX, -rt.LockEntrySize))
	m.Jcc(Equal, mine)
	m.Imm(Cmp, D, Record(RCX, -rt.LockEntrySize), 1)
	m.Jcc(AboveEqual, search)
	m.Jmp(done)
	m.Bind(mine)
	m.Emit(Mov, Q, RCX, Word(rt.RegisterLockTop))
	m.Imm(Add, Q, R(RCX), rt.LockEntrySize)
	m.Jmp(push)
}

func (m *Emitter) unlockStub() {
	done, pop := m.NewLabel(), m.NewLabel()
	m.Emit(Mov, Q, RDX, Word(rt.RegisterLockTop))
	m.Imm(Sub, Q, R(RDX), rt.LockEntrySize)
	m.Emit(Cmp, D, RAX, Record(RDX, 0))
	m.Jcc(NotEqual, done)
	m.TestImm(D, Record(RDX, 4), rt.LockRecursive)
	m.Jcc(NotEqual, pop)
	m.TestImm(D, Field(RAX, heap.MarkOffset), heap.MarkContended)
	m.Jcc(NotEqual, done)
	m.Imm(And, D, Field(RAX, heap.MarkOffset), ^heap.MarkLocked)
	m.Bind(pop)
	m.Emit(MovStore, Q, RDX, Word(rt.RegisterLockTop))
	m.Emit(Cmp, D, RAX, R(RAX))
	m.Bind(done)
	m.Ret()
}

func (m *Emitter) receiverStub() {
	for cell := int32(0); cell < receiverOthers; cell += 8 {
		count, next := m.NewLabel(), m.NewLabel()
		m.Emit(Cmp, D, RAX, Record(RDX, cell))
		m.Jcc(Equal, count)
		m.Imm(Cmp, D, Record(RDX, cell), 0)
		m.Jcc(NotEqual, next)
		m.Emit(MovStore, D, RAX, Record(RDX, cell))
		m.Bind(count)
		m.Emit(Inc, D, 0, Record(RDX, cell+4))
		m.Ret()
		m.Bind(next)
	}
	m.Emit(Inc, D, 0, Record(RDX, receiverOthers))
	m.Ret()
}

// remainderStub uses the x87 unit, whose partial remainder is exact.
func (m *Emitter) remainderStub() {
	const incomplete = 0x400
	m.Push(RDX)
	m.Push(RAX)
	m.Emit(FldQ, D, 0, Mem(RSP, 8))
	m.Emit(FldQ, D, 0, Mem(RSP, 0))
	reduce := m.Here()
	m.Bytes(0xd9, 0xf8, 0xdf, 0xe0) // fprem; fnstsw ax
	m.TestImm(D, R(RAX), incomplete)
	m.Jcc(NotEqual, reduce)
	m.Emit(FstpQ, D, 0, Mem(RSP, 0))
	m.Emit(FstpQ, D, 0, Mem(RSP, 8))
	m.Pop(RAX)
	m.Pop(RDX)
	m.Ret()
}
