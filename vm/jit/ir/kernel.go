package ir

import (
	"fmt"
	"strings"
)

// Kernel is the body of a loop, for several iterations at once: one to a lane of the vector registers.
//
// It is a small program of its own, so that the rest of the IR has no vector
// values, and no exit has to describe one. It runs between two polls, and
// nothing in it can leave the code. Its values are numbered registers.
type Kernel struct {
	Lanes int
	// Narrow, if it is set, is the type of element that every int is cut down to.
	Narrow byte
	// Ticks is what each iteration costs.
	Ticks int64
	// Inputs gives the register for each of the Vector's arguments after the first, which is copied to every lane. An Address has none.
	Inputs []int
	// Counter, if it is not NoLanes, is an input to which each lane adds its own number.
	Counter int
	Steps   []Step
	// Total combines the lanes of its Dst at the end, if its Type is set.
	Total Step
	// Factor, if it is not 0, makes the total a polynomial hash. It starts in the last lane alone, and each lane ends up worth Factor times the next.
	Factor int32
}

// Limits of a Kernel.
const (
	KernelRegisters = 15
	KernelAddresses = 8
	NoLanes         = -1
)

// Step is an operation on every lane. Holds gives all ones for a true Eq, Gt or NotFloatEq.
// Min and Max of floats are the processor's, which give Y if the two are equal or either is NaN.
// Select takes Y where the mask Z is set, and else X.
// Guard stops the kernel unless every lane of such a mask is zero, for Eq, or else none is.
type Step struct {
	Op   Op
	Cond Cond
	// Type is the result's. Mem is the elements' for a Load or Store, and the argument's for a Convert.
	Type, Mem    byte
	Dst, X, Y, Z int
	// Address is the index of the Vector's argument that points to the first iteration's element.
	Address int
}

// Power raises Factor to a small exponent.
func (k *Kernel) Power(exponent int) int32 {
	power := int32(1)
	for range exponent {
		power *= k.Factor
	}
	return power
}

func (k *Kernel) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "x%d %v {", k.Lanes, k.Inputs)
	for _, step := range k.Steps {
		fmt.Fprintf(&text, " %d = %v.%c %d %d;", step.Dst, step.Op, step.Type, step.X, step.Y)
	}
	return text.String() + " }"
}

// MostTicksPerPoll bounds what the iterations that a pass puts under one Poll may cost together.
const MostTicksPerPoll = 64
