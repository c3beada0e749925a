#include "textflag.h"

// func busEntry() uintptr
TEXT ·busEntry(SB), NOSPLIT, $0-8
	LEAQ busHandler<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET

// The kernel passes the signal, its information and the context in DI, SI and DX, and restores every register.
TEXT busHandler<>(SB), NOSPLIT|NOFRAME, $0
	ADJSP $48
	MOVQ DI, 24(SP)
	MOVQ SI, 32(SP)
	MOVQ DX, 40(SP)
	MOVQ SI, 0(SP)
	MOVQ DX, 8(SP)
	CALL ·survivesBusError(SB)
	MOVBLZX 16(SP), AX
	MOVQ 24(SP), DI
	MOVQ 32(SP), SI
	MOVQ 40(SP), DX
	ADJSP $-48
	TESTL AX, AX
	JZ other
	RET
other:
	MOVQ ·goBusHandler(SB), AX
	JMP AX
