package jit

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// Supported reports whether this processor can run the compilers' code: any x86-64 since about 2013.
func Supported() bool { return cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasFMA }

// enter runs machine code, and calls exited each time that it leaves.
func enter(stub uintptr, arena unsafe.Pointer, c *Compiler)

// exited returns the stub to go back in by, or 0 to return from enter.
func exited(c *Compiler) uintptr { return c.handleExit() }

var _ = exited // only assembly calls it
