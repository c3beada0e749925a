// Package ir is the optimising compiler's intermediate form: SSA values, in
// order, in the blocks of a reducible control-flow graph.
//
// Nothing here throws. Whatever might is preceded by a Guard, which leaves for
// the interpreter with an Exit: the frames as they stood, inlined ones included.
// So code that has not run is not compiled. Where exceptions are common, they are
// ordinary values: a call is followed by a test for one, and a handler is a block.
//
// What a guard proves flows as data. A Pi stands for a value once a test of it
// has passed, and loads and divisions take the Pi; so any pure value may move
// wherever its arguments are available. Memory is not data: loads and stores
// keep their order within an alias class.
//
// Only one thread runs at a time, and a switch deoptimises the top frame, so
// nothing but a call lets another thread's writes in. Volatile means nothing here.
package ir

import (
	"jdbg/vm/jit/mach"
	"jdbg/vm/rt"
)

// Op is what a value computes or does.
type Op uint8

// The operations. Arithmetic takes its width from the value's Type.
const (
	Const  Op = iota // Aux: the bits. As a reference it is null or pinned
	Object           // Aux: the address of a word that holds a constant reference
	Param            // Aux: its offset in the frame, where it stays
	Phi
	Anchor  // stands for the branch that led to its block
	Virtual // an allocation that was removed: see Snapshot

	// Pure.
	Pi // Args: a value, and the Guard or Anchor that it depends on
	Add
	Sub
	Mul
	Div
	Rem
	And
	Or
	Xor
	Shl
	Sar
	Shr
	Rotate // Args[0] to the right, by Aux
	MulHigh
	Min // as Math has them
	Max
	Neg
	Convert     // to Type, or narrowing to Mem
	Reinterpret // the same bits as Type
	Order       // -1, 0 or 1. Aux: the answer for NaN
	Sqrt
	Abs
	Round // Aux: the processor's rounding mode
	Fma
	BitCount
	LeadingZeros
	TrailingZeros
	ReverseBytes
	Compress
	Expand
	Holds  // 1 if the test holds, else 0
	Select // Args: a test's two, then the results if it holds and if not
	Box    // Args: what valueOf returned, and the value of type Mem that it holds at Aux
	Meta   // the word at Aux in the shape Args[0]

	Load  // Args: none (Aux is the address), an object, or an object and an index to shift by Shift. An Address may stand for the object
	Store // the same, then the value
	// Address is where such a load would read, in the host's memory. It is stale after a collection, so it never moves.
	Address

	New   // Aux: the size. Args: the length, for an array
	Guard // exits unless the test holds
	Tick  // charges Aux ticks
	Poll  // charges Aux ticks, and exits if the slice is nearly over
	Call  // Aux: where the arguments go in the frame
	Lock  // Aux: the owning frame's offset and flags
	Unlock
	Raise         // exits if anything wants to see Args[0] thrown. Aux: the offset of its cause
	Stride        // how many of Args[0] iterations Kernel may do in this slice
	Vector        // does and charges Args[0] iterations of Kernel. It gives their total, or else how many it did
	CurrentThread // Aux: the address of the word that holds its handle

	// Each block ends with one of these.
	Jump
	If     // to Succs[0] if the test holds
	Switch // to the successor that Cases gives
	Return // Aux: ticks to charge
	Throw  // the same, for an exception
	Leave
)

// IsPure reports whether the operation depends on nothing but its arguments.
func (op Op) IsPure() bool { return op >= Pi && op <= Meta }

// IsCommutative reports whether the arguments may be swapped.
func (op Op) IsCommutative() bool {
	return op == Add || op == Mul || op == And || op == Or || op == Xor
}

// Cond is a test of a value's first two arguments. Each is followed by its opposite.
type Cond uint8

// The conditions.
const (
	Eq Cond = iota
	Ne
	Lt
	Ge
	Gt
	Le
	Below // unsigned
	NotBelow
	FloatEq
	NotFloatEq
	FloatLt
	NotFloatLt
	FloatLe
	NotFloatLe
	Instance // an object, and a shape constant: instanceof
	NotInstance
	Castable // the same, but null passes
	NotCastable
	Subshape // two shapes
	NotSubshape
	Storable // an array and an element
	NotStorable
)

// Not is the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }

// Alias classes partition memory. Each field, and each type of element, has its own.
const (
	Immutable  = 0
	AnyMemory  = 1 // may overlap every other
	FirstAlias = 2
)

// Known is what is known about a reference.
type Known struct {
	Class   *rt.Class // it is null or an instance of this, if not nil. On an int constant: the class whose shape it is
	Exact   bool
	NonNull bool
}

// Value is an operation and its result.
type Value struct {
	ID   int32
	Op   Op
	Type byte // a descriptor letter: I, J, F, D, L, or V for no result
	Cond Cond
	// Mem is the descriptor letter of what a Load or Store moves.
	Mem, Shift byte
	// OfInstance marks a store to a field, whose barrier may mark the object rather than the place.
	OfInstance bool
	// Catches marks a Call after which mach.WordThrown is read.
	Catches  bool
	isLength bool
	Alias    int32
	Aux      int64
	Args     []*Value
	Block    *Block // nil for constants
	Exit     *Exit
	Known

	Callee  *mach.Callee // of a Call
	Cases   *Cases       // of a Switch
	Kernel  *Kernel      // of a Stride or a Vector
	Monitor *Monitor     // of a Lock and its Unlocks; nil if it was taken before the code was entered

	replacement *Value
}

// Cases maps a switch's ascending keys to indexes of successors.
type Cases struct {
	Keys    []int32
	Succs   []int
	Default int
}

// IsConstant reports whether the value needs no computing.
func (v *Value) IsConstant() bool { return v.Op <= Object }

// Is reports whether the value is an integer constant, or null for 0.
func (v *Value) Is(n int64) bool { return v.Op == Const && v.Aux == n }

// IsFloat reports whether the value is a float or a double.
func (v *Value) IsFloat() bool { return v.Type == 'F' || v.Type == 'D' }

// Plain returns the value without what tests have proved about it.
func (v *Value) Plain() *Value {
	for v = v.Current(); v.Op == Pi; {
		v = v.Args[0].Current()
	}
	return v
}

// Replace makes every use of v a use of other. Uses see it through Current, until Func.Tidy.
func (v *Value) Replace(other *Value) { v.replacement = other }

// Current returns the value that has replaced v, or v.
func (v *Value) Current() *Value {
	for v.replacement != nil {
		v = v.replacement
	}
	return v
}

// State is one interpreter frame. Exits share states, and inlined frames share their callers'.
type State struct {
	Caller *State
	rt.Location
	FP int32
	// Slots has the locals and then the operands, with nil for those that do not matter.
	Slots []*Value
	// Monitors is the latest that this code has taken and still holds, in this frame or its callers.
	Monitors *Monitor
}

// Monitor is one taking of a lock. Locking is balanced, so those held at a point form a list.
type Monitor struct {
	Earlier *Monitor
	Object  *Value
	Owner   int32 // the frame's offset, and flags
	// Exposed says that other code may run while it is held.
	Exposed bool
	// Elided says that Object is a Virtual, and is locked only once it is made.
	Elided bool
}

// Offset is where the frame holds slot i.
func (s *State) Offset(i int) int32 {
	if s.Code.Body == nil {
		return int32(i) * rt.SlotSize
	}
	return int32(s.Code.SlotOffset(i))
}

// Exit is how to continue in the interpreter.
type Exit struct {
	State  *State
	Ticks  int // not yet charged
	Reason mach.Reason
	Origin rt.Location // the instruction that a failed guess was about
	// Objects has the contents of each Virtual that State reaches.
	Objects []Snapshot
}

// Snapshot is the contents of a Virtual at one exit.
type Snapshot struct {
	Object *Value
	Fields []Field
}

// Field is a field or element that is not zero.
type Field struct {
	Offset int32
	Mem    byte
	Value  *Value
}

// Values yields what the exit needs in order to rebuild its frames.
func (e *Exit) Values(yield func(*Value) bool) {
	if e == nil {
		return
	}
	for state := e.State; state != nil; state = state.Caller {
		for _, v := range state.Slots {
			if v != nil && !yield(v) {
				return
			}
		}
	}
	for held := e.State.Monitors; held != nil; held = held.Earlier {
		if held.Elided && !yield(held.Object) {
			return
		}
	}
	for _, snapshot := range e.Objects {
		for _, field := range snapshot.Fields {
			if !yield(field.Value) {
				return
			}
		}
	}
}

// Block is a basic block. No edge both leaves a block with several successors and enters one with several predecessors.
type Block struct {
	ID           int32
	Phis, Values []*Value // the last value ends the block
	Preds, Succs []*Block
	// Freq is how often it runs for each entry to the code.
	Freq float64

	Dominator *Block
	Depth     int   // in the dominator tree
	Loop      *Loop // the innermost
	// Entry, on a block that leads into a loop, is an exit to the loop's start, for checks that are moved there.
	Entry *Exit
}

// Control is the value that ends the block.
func (b *Block) Control() *Value { return b.Values[len(b.Values)-1] }

// Dominates reports whether every path to other passes through b. A constant's nil block dominates all.
func (b *Block) Dominates(other *Block) bool {
	if b == nil {
		return true
	}
	for other.Depth > b.Depth {
		other = other.Dominator
	}
	return other == b
}

// Func is one compilation.
type Func struct {
	Code *rt.Code
	// Loop is the PC at which the code is entered, or -1 for a call.
	Loop int32
	// Extent is how much of the value stack the frames take, inlined ones included.
	Extent  int32
	Blocks  []*Block // after Tidy: each before its successors, back edges apart, and loops contiguous
	Loops   []*Loop  // inner before outer
	States  []*State
	Aliases int32

	values    int32
	blocks    int32
	constants map[constantKey]*Value
	tables    tables
}

type constantKey struct {
	op   Op
	typ  byte
	bits int64
}

// NumValues bounds the IDs of values.
func (f *Func) NumValues() int { return int(f.values) }

// NumBlocks bounds the IDs of blocks.
func (f *Func) NumBlocks() int { return int(f.blocks) }

// NewValue makes a value that is in no block yet.
func (f *Func) NewValue(op Op, typ byte, args ...*Value) *Value {
	f.values++
	return &Value{ID: f.values - 1, Op: op, Type: typ, Args: args}
}

// NewBlock makes an empty block that the given predecessors lead to.
func (f *Func) NewBlock(freq float64, preds ...*Block) *Block {
	b := &Block{ID: f.blocks, Freq: freq}
	f.blocks++
	f.Blocks = append(f.Blocks, b)
	for _, pred := range preds {
		pred.Link(b)
	}
	b.findDominator()
	return b
}

// Link adds an edge.
func (b *Block) Link(succ *Block) {
	b.Succs, succ.Preds = append(b.Succs, succ), append(succ.Preds, b)
}

// Append puts a value at the end of a block that has no control value yet.
func (b *Block) Append(v *Value) *Value {
	v.Block, b.Values = b, append(b.Values, v)
	return v
}

// NewPhi adds a phi to a block.
func (f *Func) NewPhi(b *Block, typ byte, args ...*Value) *Value {
	phi := f.NewValue(Phi, typ, args...)
	phi.Block, b.Phis = b, append(b.Phis, phi)
	return phi
}

// Constant returns the one Const or Object with these bits.
func (f *Func) Constant(op Op, typ byte, bits int64) *Value {
	if typ == 'I' {
		bits = int64(int32(bits))
	}
	key := constantKey{op, typ, bits}
	if f.constants[key] == nil {
		if f.constants == nil {
			f.constants = map[constantKey]*Value{}
		}
		f.constants[key] = f.NewValue(op, typ)
		f.constants[key].Aux = bits
	}
	return f.constants[key]
}

// Int returns an int constant.
func (f *Func) Int(n int64) *Value { return f.Constant(Const, 'I', n) }

// Shape returns the constant for a class's shape.
func (f *Func) Shape(c *rt.Class) *Value {
	v := f.Int(int64(c.Shape))
	v.Class = c
	return v
}

// TypeOf is the type of a value loaded from a field with a descriptor letter.
func TypeOf(mem byte) byte {
	switch mem {
	case 'Z', 'B', 'C', 'S':
		return 'I'
	case '[':
		return 'L'
	}
	return mem
}

// All yields a block's phis and then its other values.
func (b *Block) All(yield func(*Value) bool) {
	for _, values := range [...][]*Value{b.Phis, b.Values} {
		for _, v := range values {
			if !yield(v) {
				return
			}
		}
	}
}

// InsertLast has the values that add appends go just before the control value.
func (b *Block) InsertLast(add func()) {
	control := b.Control()
	b.Values = b.Values[:len(b.Values)-1]
	add()
	b.Append(control)
}
