package mach

import (
	"cmp"
	"slices"

	"jdbg/vm/heap"
	"jdbg/vm/jit/x64"
	"jdbg/vm/rt"
)

// Unit is the machine code of one compilation.
type Unit struct {
	Text []byte // until it is installed
	// Size leaves out the code that rarely runs.
	Size int32
	// FrameBytes is what it pushes on the machine stack, below its return address.
	FrameBytes int32
	// Extent is how much of the value stack the interpreter would need to do the same.
	Extent int32
	Sites  []Site // in order of Offset
	// Loops maps the PC of a loop's head to where the code can be entered there.
	Loops map[int32]int32
}

// SiteAt returns the site whose return address is at an offset.
func (u *Unit) SiteAt(offset int32) *Site {
	i, found := slices.BinarySearchFunc(u.Sites, offset, func(s Site, at int32) int { return cmp.Compare(s.Offset, at) })
	if !found {
		panic("a return address in compiled code has no site")
	}
	return &u.Sites[i]
}

// Site is a place where compiled code calls or leaves.
type Site struct {
	Offset int32 // of the return address
	// CalleeFP is how far FP has been moved up, at a call.
	CalleeFP int32
	// Ticks is what must still be charged if the frame is rebuilt here.
	Ticks  int16
	Reason Reason
	// Catches is set on a call whose code takes an exception in WordThrown.
	Catches bool

	// Baseline code has the interpreter's frame at PC, except for operands in the StackRegisters that InRegisters has bits for.
	InRegisters uint8
	PC          int32
	// Optimized is set in optimised code instead.
	Optimized *Detail
}

// StackRegisters hold the top of baseline code's operand stack: slot n uses register n modulo their number.
func StackRegisters() [8]x64.Reg {
	return [...]x64.Reg{x64.RCX, x64.RSI, x64.RDI, x64.R8, x64.R9, x64.R10, x64.R11, x64.R12}
}

// Reason is why code leaves at a site.
type Reason uint8

// The interpreter carries on from a site, except that optimised code resumes after Poll, Allocate and Raise if it can.
const (
	Call       Reason = iota
	Poll              // the slice is nearly over, or a baseline loop is hot
	Allocate          // eden is full
	Raise             // something may want to see WordThrown thrown
	Rare              // a contended monitor, a hook or the like: the code stays good
	Throws            // the instruction is about to throw, which it had not been seen to do
	Unwinding         // it has thrown its only operand, and the handler is not compiled
	Unresolved        // the instruction had never run

	// A guess was wrong. The Profile remembers it, and the code is compiled again without it.
	UntakenBranch
	OtherClass
	ChangedConstant
	HoistedCheck
	Intrinsic
)

func (r Reason) String() string {
	return [...]string{
		"a call", "a poll", "an allocation", "a throw", "a rare event", "exceptions became common", "another handler became common",
		"an instruction ran for the first time", "a branch was taken for the first time",
		"an object had another class", "a method handle changed", "a check moved out of a loop failed", "an intrinsic met an unusual case",
	}[r]
}

// Detail says how to rebuild the frames of optimised code at a site, and where its references are.
type Detail struct {
	State *State
	// Origin is the instruction whose guess failed.
	Origin rt.Location
	// Registers overrides the sources of the values that are in one.
	Registers []Binding
	Objects   []Object
	// Monitors are those of Objects that the frames hold, oldest first.
	Monitors []Monitor
	// Spills and Slots are the offsets of references on the machine stack and in the frame.
	Spills, Slots []int32

	// For Allocate: the shape, and the register with an array's length. The object is wanted in RAX.
	Shape       heap.Shape
	Length      x64.Reg
	FixedLength int32 // if Length is NoReg
}

// Binding says that a register holds a value.
type Binding struct {
	Value uint16
	Reg   x64.Reg
	IsRef bool
}

// State is one interpreter frame. Sites share states, and inlined frames share their callers'.
type State struct {
	Caller *State
	rt.Location
	// FP is the frame's offset from the unit's, and End is where its slots in use stop.
	FP, End int32
	Slots   []Assignment // the others are zero
}

// Assignment gives the value of a frame's slot or an object's field.
type Assignment struct {
	Bits   int64
	Offset int32
	Value  uint16 // names it among Detail's Registers and Objects
	Type   byte   // the descriptor letter
	Kind   SourceKind
}

// SourceKind says what an Assignment's Bits are.
type SourceKind uint8

// The sources.
const (
	FromConstant SourceKind = iota // the value itself
	FromHandle                     // an address in the arena
	FromSpill                      // an offset on the machine stack
	FromSlot                       // an offset in the unit's frame
	FromObject                     // unused: the value is one of Detail's Objects
)

// Object is an allocation that was optimised away.
type Object struct {
	Value  uint16
	Shape  heap.Shape
	Length int32 // of an array
	// IsBox marks a result of valueOf, which may be a shared one.
	IsBox  bool
	Fields []Assignment
}

// Monitor is a lock that was not taken, since its object was optimised away.
type Monitor struct {
	Value uint16
	Owner int32 // the frame's offset from the unit's, and flags
	Below int   // how many real locks were taken after it
}
