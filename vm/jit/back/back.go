// Package back turns optimised IR into machine code. It reads nothing that the
// machine changes, so it can run on any goroutine.
//
// Registers are allocated in one pass over the blocks, in order. A value lives
// in a register, in its home, or in both; its home is a spill slot of its own,
// or for a parameter the frame. It is stored there only on the paths that need
// it, so a rare call does not make a hot loop spill. No register survives a call.
package back

import (
	"errors"
	"math"
	"slices"

	"jdbg/vm/jit/ir"
	"jdbg/vm/jit/mach"
)

// Compile generates the code of a function.
func Compile(f *ir.Func) (*mach.Unit, error) {
	if f.NumValues() > math.MaxUint16 {
		return nil, errors.New("it is too large")
	}
	strip(f)
	return emit(f, allocate(f)), nil
}

// strip removes what served only to keep values in their places.
func strip(f *ir.Func) {
	for _, b := range f.Blocks {
		b.Entry = nil
		for _, v := range b.Values {
			if v.Op == ir.Pi || v.Op == ir.Box {
				v.Replace(v.Args[0])
			}
		}
	}
	f.Tidy()
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return v.Op == ir.Virtual })
		for _, v := range b.Values {
			if v.Op == ir.Load || v.Op == ir.Store {
				ir.FoldIndex(v)
			}
		}
	}
}

// needsPlace reports whether a value takes a register or a home.
func needsPlace(v *ir.Value) bool { return !v.IsConstant() && v.Op != ir.Virtual }
