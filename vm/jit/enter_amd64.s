#include "textflag.h"

// func enter(stub uintptr, arena unsafe.Pointer)
//
// The stub switches stacks, since Go cannot unwind a function that writes SP.
// The frame makes the assembler save BP; the ABI wrapper restores R14 and X15.
TEXT ·enter(SB), NOSPLIT, $8-16
	MOVQ stub+0(FP), AX
	MOVQ arena+8(FP), R14
	CALL AX
	RET
