#include "funcdata.h"

// func enter(stub uintptr, arena unsafe.Pointer, c *Compiler)
//
// The stubs switch stacks, since Go cannot unwind a function that writes SP.
// The ABI wrappers restore R14 and X15. Machine code leaves by jumping to just
// after the first call, and is jumped back into, so that its calls and returns
// stay paired for the processor's prediction.
TEXT ·enter(SB), 0, $16-24
	NO_LOCAL_POINTERS
	MOVQ stub+0(FP), AX
	MOVQ arena+8(FP), R14
	CALL AX
	MOVQ c+16(FP), AX
	MOVQ AX, 0(SP)
	CALL ·exited(SB)
	MOVQ 8(SP), AX
	TESTQ AX, AX
	JZ done
	MOVQ arena+8(FP), R14
	JMP AX
done:
	RET
