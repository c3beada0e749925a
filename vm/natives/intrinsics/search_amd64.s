#include "textflag.h"

// func indexOfPair(a, b *byte, length int, x, y byte) int
TEXT ·indexOfPair(SB), NOSPLIT, $0-40
	MOVQ a+0(FP), SI
	MOVQ b+8(FP), DI
	MOVQ length+16(FP), CX
	MOVBLZX x+24(FP), AX
	MOVBLZX y+25(FP), DX
	VMOVD AX, X0
	VMOVD DX, X1
	VPBROADCASTB X0, Y0
	VPBROADCASTB X1, Y1
	XORL AX, AX

next:
	VPCMPEQB (SI)(AX*1), Y0, Y2
	VPCMPEQB (DI)(AX*1), Y1, Y3
	VPAND Y2, Y3, Y2
	VPMOVMSKB Y2, DX
	TESTL DX, DX
	JNZ  found
	ADDQ $32, AX
	CMPQ AX, CX
	JB   next
	JMP  done

found:
	BSFL DX, DX
	ADDQ DX, AX

done:
	VZEROUPPER
	MOVQ AX, ret+32(FP)
	RET
