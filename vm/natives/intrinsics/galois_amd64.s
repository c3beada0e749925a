#include "textflag.h"

DATA reversal<>+0(SB)/8, $0x08090a0b0c0d0e0f
DATA reversal<>+8(SB)/8, $0x0001020304050607
GLOBL reversal<>(SB), RODATA|NOPTR, $16

// func absorbGroups(sum *element, powers []element, data []byte)
//
// X0 is the sum, and X1 to X3 gather the low, middle and high parts of a group's products.
TEXT ·absorbGroups(SB), NOSPLIT, $0-56
	MOVQ sum+0(FP), DI
	MOVQ data_base+32(FP), SI
	MOVQ data_len+40(FP), DX
	ADDQ SI, DX
	VMOVDQU (DI), X0
	VMOVDQU reversal<>(SB), X7
	MOVQ $0xc200000000000000, AX
	VMOVQ AX, X8

group:
	CMPQ SI, DX
	JAE  done
	MOVQ powers_base+8(FP), BX
	MOVQ powers_len+16(FP), CX
	VPXOR X1, X1, X1
	VPXOR X2, X2, X2
	VPXOR X3, X3, X3

block:
	VMOVDQU (SI), X4
	VPSHUFB X7, X4, X4
	VPXOR X0, X4, X4
	VPXOR X0, X0, X0
	VMOVDQU (BX), X5
	VPCLMULQDQ $0x00, X5, X4, X6
	VPXOR X6, X1, X1
	VPCLMULQDQ $0x01, X5, X4, X6
	VPXOR X6, X2, X2
	VPCLMULQDQ $0x10, X5, X4, X6
	VPXOR X6, X2, X2
	VPCLMULQDQ $0x11, X5, X4, X6
	VPXOR X6, X3, X3
	ADDQ $16, SI
	ADDQ $16, BX
	DECQ CX
	JNZ  block

	// Fold the low part into the middle one, and that into the high one.
	VPCLMULQDQ $0x00, X8, X1, X6
	VPSHUFD $0x4e, X1, X1
	VPXOR X1, X2, X2
	VPXOR X6, X2, X2
	VPCLMULQDQ $0x00, X8, X2, X6
	VPSHUFD $0x4e, X2, X2
	VPXOR X2, X3, X3
	VPXOR X6, X3, X0
	JMP  group

done:
	VMOVDQU X0, (DI)
	RET
