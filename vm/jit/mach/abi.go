// Package mach is what the two compilers and their runtime agree on: the
// registers, how machine code calls and leaves, what it records about itself,
// and the instruction sequences that both compilers emit.
//
// Compiled code shares the interpreter's value stack. A caller stores the
// arguments where the interpreter would, moves FP up to them, and calls through
// the method's record, with the record's address in RAX. The result comes back
// in RAX, and no other register survives. Return addresses and spills go on a
// machine stack of the thread's own, so the value stack holds no machine address.
//
// Machine code never calls Go. It leaves: FP is pushed above the return address
// of a call to a stub, and the stub goes back to the Go code that entered it. That
// return address names a Site, which is enough to walk or rebuild the frame.
//
// A call that has been seen to throw is followed by a mark, and by a test of
// WordThrown. An exception returns to such a call as a result would.
package mach

import (
	"jdbg/vm/bytecode"
	"jdbg/vm/heap"
	"jdbg/vm/jit/x64"
	"jdbg/vm/rt"
)

// The registers that compiled code reserves. RAX, RDX and X15 are scratch, free for any sequence to use.
const (
	FP    = x64.RBX // the host address of the frame on the value stack
	Arena = x64.R14
	Ticks = x64.R15 // the slice's budget, less TickMargin
)

// TickMargin is how many ticks before the end of a slice compiled code stops.
// The interpreter runs the rest, so slices end on the exact tick although
// optimised code tests its count only now and then.
const TickMargin = 512

// Words of the Registers page that only machine code and its runtime use.
const (
	WordHostSP = rt.FirstFreeRegister + 8*iota
	WordHostBP
	WordHostPC
	WordSP           // the machine stack, across an exit
	WordTicks        // Ticks, across an exit
	WordExit         // an Exit
	WordRecord       // the method, for ExitCall and ExitDispatch
	WordFPLimit      // the thread's StackLimit as a host address
	WordMachineLimit // how low the machine stack may go
	WordMirrorShape  // the offset in a Class object of the shape that it stands for
	WordCause        // and that in a Throwable of its cause
	WordThrown       // an exception on its way to the code that takes it, or else null
	WordWatched      // not zero if rt.Thread.WatchesThrows
	WordFollowed     // and if rt.Thread.FollowsThrows
	WordMemos        // the address of the Memos, once a stub needs them
	WordStacks       // how many bytes of Memos.Stacks are in use
	WordWanted       // the Memo that a stub has just found empty, or 0
	WordFaults       // and the next seven

	wordStubs = WordFaults + 8*8
	wordSaved = wordStubs + 8*heap.Addr(numStubs)
)

// Exit says why machine code left.
type Exit uint32

// The exits.
const (
	ExitReturn   Exit = iota // a method returned its result to its first slot
	ExitCall                 // a method has no machine code, or its code declined to run
	ExitDispatch             // a virtual call needs its method selected
	ExitThrow                // a method threw WordThrown, and its caller's code does not take exceptions there
	ExitSite                 // see the Site's Reason
)

// Word is the operand for an address below 2 GB in the arena.
func Word(a heap.Addr) x64.Operand { return x64.Mem(Arena, int32(a)) }

// Field is the operand at an offset in the object that a register refers to.
func Field(object x64.Reg, offset int32) x64.Operand {
	return x64.Indexed(Arena, object, heap.RefShift, offset)
}

// Record is the operand at an offset from the arena address in a register, such as a shape.
func Record(address x64.Reg, offset int32) x64.Operand { return x64.Indexed(Arena, address, 0, offset) }

// Slot is the operand at an offset in the frame.
func Slot(offset int32) x64.Operand { return x64.Mem(FP, offset) }

// SizeOf is the register width for a descriptor letter.
func SizeOf(typ byte) x64.Size {
	if typ == 'J' || typ == 'D' {
		return x64.Q
	}
	return x64.D
}

// ElementType is the descriptor letter of the elements that an array load or store moves.
func ElementType(op bytecode.Op) byte {
	if op >= bytecode.Iastore {
		op -= bytecode.Iastore - bytecode.Iaload
	}
	return "IJFDLBCS"[op-bytecode.Iaload]
}

// Narrowing is the descriptor letter that l2i, i2b, i2c or i2s narrows to.
func Narrowing(op bytecode.Op) byte {
	if op == bytecode.L2i {
		return 'I'
	}
	return "BCS"[op-bytecode.I2b]
}

// Saved is where a register is across an ExitSite.
func Saved(r x64.Reg) heap.Addr { return wordSaved + 8*heap.Addr(r) }

// MachineStackScale is how many bytes of the machine stack a frame may take,
// for each that it takes of the value stack, without checking WordMachineLimit.
const MachineStackScale = 4
