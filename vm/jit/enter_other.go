//go:build !amd64

package jit

import "unsafe"

// Supported reports whether this processor can run the compilers' code.
func Supported() bool { return false }

func enter(uintptr, unsafe.Pointer, *Compiler) { panic("there is no compiler for this processor") }

func catchBusErrors() {}
