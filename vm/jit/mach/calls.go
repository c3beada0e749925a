package mach

import (
	"encoding/binary"

	"jdbg/vm/bytecode"
	"jdbg/vm/heap"
	. "jdbg/vm/jit/x64"
	"jdbg/vm/rt"
)

// Callee is all that it takes to emit a call. It is plain data, so that code can be emitted on any goroutine.
type Callee struct {
	// Op is a quick call operation. OpCallStatic serves for every call of a known method.
	Op        bytecode.Op
	Record    heap.Addr
	Slot      int32 // in the vtable or the interface's method table
	Interface Supertype
	// ArgBytes includes the trailing MemberName of the link operations.
	ArgBytes int32
	// The offsets that lead from a method handle to a method's record.
	Form, Entry, Target int32
}

// CalleeOf describes a call. The method is nil for the method handle operations.
func CalleeOf(machine *rt.Machine, op bytecode.Op, method *rt.Method, argBytes int32) Callee {
	k := &machine.Known
	callee := Callee{Op: op, ArgBytes: argBytes, Form: int32(k.HandleForm), Entry: int32(k.FormEntry), Target: int32(k.MemberTarget)}
	if method != nil {
		callee.Record, callee.Slot = method.Record, method.VTableSlot
	}
	if op == rt.OpCallInterface && !method.Class.IsInterface() {
		callee.Op = rt.OpCallVirtual
	} else if op == rt.OpCallInterface {
		callee.Slot, callee.Interface = 4*method.Index, SupertypeOf(method.Class)
	}
	return callee
}

// catchMark is a no-op that no other call is followed by.
const catchMark = 0x54401f0f

// TestUnseen jumps to ask unless it is plain that nothing wants to see a throwable thrown. Its cause is at that offset.
func (m *Emitter) TestUnseen(throwable Reg, cause int32, ask Label) {
	m.testUnwatched(throwable, Field(throwable, cause), WordWatched, ask)
}

func (m *Emitter) testUnwatched(throwable Reg, cause Operand, watched heap.Addr, ask Label) {
	done := m.NewLabel()
	m.Emit(Mov, D, RAX, Field(throwable, heap.ShapeOffset))
	m.Emit(Mov, D, RAX, Record(RAX, rt.ShapeTraits))
	m.Imm(And, D, R(RAX), rt.TraitNotable)
	m.Emit(Or, D, RAX, Word(watched))
	m.Jcc(NotEqual, ask)
	m.Emit(Mov, D, RAX, cause)
	m.Emit(Cmp, D, RAX, R(throwable))
	m.Jcc(Equal, done)
	m.Emit(Test, D, RAX, R(RAX))
	m.Jcc(NotEqual, ask)
	m.Bind(done)
}

// Call calls with the arguments in the frame at site.CalleeFP. The receiver, if any, is not null.
func (m *Emitter) Call(callee Callee, site Site) {
	first, last := Slot(site.CalleeFP), Slot(site.CalleeFP+callee.ArgBytes-rt.SlotSize)
	follow := func(r Reg, from Operand, offsets ...int32) {
		m.Emit(Mov, D, r, from)
		for _, offset := range offsets {
			m.Emit(Mov, D, r, Field(r, offset))
		}
	}
	switch callee.Op {
	case rt.OpCallVirtual:
		follow(RAX, first, heap.ShapeOffset)
		m.Emit(Mov, D, RAX, Record(RAX, callee.Slot))
	case rt.OpCallInterface:
		selected := m.NewLabel()
		search := m.Defer(func() {
			m.MovImm(RDX, uint64(callee.Record))
			m.MovImm(RAX, uint64(StubDispatch.Slot()))
			m.Jmp(selected)
		})
		follow(RAX, first, heap.ShapeOffset)
		m.firstProbe(RDX, RAX, callee.Interface)
		m.Jcc(NotEqual, search)
		m.Emit(Mov, D, RAX, Record(RDX, 4))
		m.Emit(Mov, D, RAX, Record(RAX, callee.Slot))
		m.Emit(Test, D, RAX, R(RAX))
		m.Jcc(Equal, search)
		m.Bind(selected)
	case rt.OpInvokeBasic:
		follow(RAX, first, callee.Form, callee.Entry, callee.Target)
	case rt.OpLinkDirect:
		follow(RAX, last, callee.Target)
	case rt.OpLinkVirtual:
		follow(RDX, last, callee.Target)
		m.MovImm(RAX, uint64(StubDispatch.Slot()))
	default:
		m.MovImm(RAX, uint64(callee.Record))
	}
	m.Imm(Add, Q, R(FP), site.CalleeFP)
	m.Emit(CallTo, D, 0, Record(RAX, rt.RecordEntry))
	if m.addSite(site); site.Catches {
		m.Code = binary.LittleEndian.AppendUint32(m.Code, catchMark)
	}
	m.Imm(Sub, Q, R(FP), site.CalleeFP)
}

// NeedsReceiver reports whether the first argument of a quick call must be checked for null.
func NeedsReceiver(code *rt.Code, pc int32) bool {
	switch in := &code.Instrs[pc]; in.Quick {
	case rt.OpCallStatic:
		return false
	case rt.OpCallAppendix:
		return code.HasReceiver(in)
	case rt.OpLinkDirect:
		_, name, _ := code.Pool.File.Pool.Ref(int(code.Body.Instrs[pc].A))
		return name != "linkToStatic"
	}
	return true
}
