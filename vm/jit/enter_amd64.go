package jit

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// Supported reports whether this processor can run the compilers' code: any x86-64 since about 2013.
func Supported() bool { return cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasFMA }

//go:noescape
func enter(stub uintptr, arena unsafe.Pointer)
