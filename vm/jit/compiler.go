// Package jit compiles hot methods to x86-64.
package jit

import (
	"errors"

	"jdbg/vm/options"
	"jdbg/vm/rt"
)

// Supported reports whether this processor has a back end.
const Supported = false

// Compiler owns a machine's compiled code.
type Compiler struct{ tiers }

type tiers interface {
	MethodEntry() uintptr
	Attach(*rt.Machine)
	Close()
	Call(*rt.Thread) bool
	Loop(*rt.Thread)
	Resume(*rt.Thread)
	Settle(*rt.Thread)
}

// New makes a compiler.
func New(*options.Options) (*Compiler, error) { return nil, errors.ErrUnsupported }
