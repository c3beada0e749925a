// Package bytecode turns a method's bytes into instructions, and finds what
// kind of value each slot of its frame holds at each of them.
//
// Decode normalises: the short and wide forms of an instruction become one, and
// subroutines are inlined, so that the interpreter, the compilers and the
// collector meet fewer cases. It follows the stack's depth, and checks what they
// rely on to stay inside a frame. It does not check types; package verify does.
//
// Kinds are worked out on first use, because most methods are never on a stack
// during a collection and never compiled.
package bytecode

import "fmt"

// Op is an opcode.
type Op uint8

// opcode is a row of the table that describes the instruction set.
type opcode struct {
	name     string
	operands operandFormat
	// pops and pushes are the stack effect, bottom first, unless operands decide it.
	// I, J, F, D, A (reference) and R (return address) are typed values; a lower-case
	// letter is one slot of any kind.
	pops, pushes string
	normal       Op   // what Decode turns it into
	implied      int8 // the operand that a short form stands for
}

type operandFormat uint8

const (
	operandNone operandFormat = iota
	operandByte
	operandShort
	operandLocal
	operandIncrement
	operandPool8
	operandPool
	operandPoolPadded
	operandDimensions
	operandBranch
	operandFarBranch
	operandSwitch
	operandWide
)

// String returns the mnemonic.
func (op Op) String() string {
	if op > JsrW {
		return fmt.Sprintf("opcode_%d", uint8(op))
	}
	return opcodes[op].name
}

// Effect returns what op pops and pushes, bottom first, as the letters I, J, F,
// D, A (reference) and R (return address). The instructions that only move
// slots use a lower-case letter for each: swap gives "ab", "ba". Both are empty
// where the constant pool decides.
func (op Op) Effect() (pops, pushes string) { return opcodes[op].pops, opcodes[op].pushes }

// IsBranch reports whether op has one target: a conditional branch, goto or jsr.
func (op Op) IsBranch() bool {
	return opcodes[op].operands == operandBranch || opcodes[op].operands == operandFarBranch
}

// IsInvoke reports whether op calls a method.
func (op Op) IsInvoke() bool { return Invokevirtual <= op && op <= Invokedynamic }

// IsLoad reports whether a normalised op pushes a local variable.
func (op Op) IsLoad() bool { return Iload <= op && op <= Aload }

// IsStore reports whether a normalised op pops into a local variable.
func (op Op) IsStore() bool { return Istore <= op && op <= Astore }

// UsesLocal reports whether a normalised op's A is a local variable's slot.
func (op Op) UsesLocal() bool { return opcodes[op].operands == operandLocal || op == Iinc }

// UsesPool reports whether op's A is an index in the constant pool.
func (op Op) UsesPool() bool {
	return operandPool8 <= opcodes[op].operands && opcodes[op].operands <= operandDimensions
}

// FallsThrough reports whether control can pass directly to the next instruction.
func (op Op) FallsThrough() bool {
	return (op < Goto || op > Return) && op != Athrow && op != GotoW && op != JsrW
}

// Kind is what a slot holds, as far as the machine cares.
type Kind uint8

// A long or double has its kind in its first slot, and Dead in its second.
const (
	Dead Kind = iota // unset, or different along different paths
	Int
	Float
	Long
	Double
	Ref
	ReturnAddress
)

// letterKinds covers the first letters of descriptors and the letters of effects.
var letterKinds = [256]Kind{
	'B': Int, 'C': Int, 'S': Int, 'Z': Int, 'I': Int, 'F': Float, 'J': Long, 'D': Double,
	'L': Ref, '[': Ref, 'A': Ref, 'R': ReturnAddress,
}

// KindOf returns the kind of a value with the field descriptor; "V" gives Dead.
func KindOf(descriptor string) Kind {
	if descriptor == "" {
		return Dead
	}
	return letterKinds[descriptor[0]]
}

// Slots counts the slots that a value of the kind takes.
func (k Kind) Slots() int {
	switch k {
	case Dead:
		return 0
	case Long, Double:
		return 2
	default:
		return 1
	}
}

func (k Kind) String() string {
	return [...]string{"dead", "int", "float", "long", "double", "ref", "returnAddress"}[k]
}

// ArrayDescriptor returns the type that newarray makes for an atype, or "" if it is not one.
func ArrayDescriptor(atype int) string {
	const first, descriptors = 4, "[Z[C[F[D[B[S[I[J"
	at := 2 * (atype - first)
	if at < 0 || at >= len(descriptors) {
		return ""
	}
	return descriptors[at : at+2]
}
