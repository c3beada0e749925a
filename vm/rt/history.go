package rt

import (
	"jdbg/vm/heap"
	"jdbg/vm/verify"
)

// History is how a class came to be loaded and initialised. Java never sees it.
type History struct {
	Source      string // a URL, or how the class was generated
	Loaded      Cause
	Initialized Cause
	// Failure holds what the initialiser threw, and CaughtAt is where the error was first caught.
	Failure  heap.Handle
	CaughtAt Location
}

// Reason is why a class was wanted.
type Reason uint8

// The reasons for loading or initialising a class.
const (
	ByMachine    Reason = iota // the machine needs it
	ByResolution               // an instruction refers to it
	AsSupertype
	ByVerifier
	ByReflection // it appears in the signature of a member
	ByName       // Class.forName
	ByDefinition // the program defined it unasked
)

// Cause says who wanted a class, where and when.
type Cause struct {
	Reason Reason
	For    *Class // the class whose code, hierarchy or members needed it
	Thread *Thread
	At     Location
	Tick   int64
	// Question, for ByVerifier, has the types that were being compared, and the method and offset.
	Question *verify.Question

	pool  *Pool // the constant that a failure must be remembered in
	index int
}

// stamp completes a cause with the thread's innermost visible location.
func (t *Thread) stamp(cause Cause) Cause {
	cause.Thread, cause.Tick = t, t.Machine.Ticks()
	for a := range t.Activations {
		if a.Code.Method.Class != t.Machine.helper.class {
			cause.At = a.Location
			break
		}
	}
	return cause
}
