package world

import (
	"cmp"
	"fmt"
	"math"
)

// Moment is a point in a run, the same in every tier and in every replay.
//
// Nothing has to count bytecodes to know it. Between two ticks a thread only
// branches forwards and returns, so its depth and its instruction say how far
// it has come. Whatever breaks that rule, such as a thread switch, starts a new turn.
type Moment struct {
	Tick, Turn int64
	// Depth grows with the running thread's stack, and is 0 if no thread runs.
	Depth int64
	PC    int32
	Phase Phase
}

// Phase is how far a thread has come with an instruction.
type Phase uint8

// The phases, in order.
const (
	Entering Phase = iota // the method has been called, and has not started
	Before
	Blocked
	Thrown
)

// Compare orders moments as they happen.
func (m Moment) Compare(other Moment) int {
	return cmp.Or(cmp.Compare(m.Tick, other.Tick), cmp.Compare(m.Turn, other.Turn),
		cmp.Compare(other.Depth, m.Depth), cmp.Compare(m.PC, other.PC), cmp.Compare(m.Phase, other.Phase))
}

// Before reports whether m is earlier than other.
func (m Moment) Before(other Moment) bool { return m.Compare(other) < 0 }

// StartOf is earlier than every moment of a tick, and later than those before it.
func StartOf(tick int64) Moment { return Moment{Tick: tick, Turn: -1} }

// Forever is later than every moment.
func Forever() Moment { return StartOf(math.MaxInt64) }

// IsExact reports whether a run passes through the moment, unlike one from StartOf.
func (m Moment) IsExact() bool { return m.Turn >= 0 }

func (m Moment) String() string { return fmt.Sprintf("tick %d", m.Tick) }
