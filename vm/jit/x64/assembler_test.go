package x64

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"
)

func decode(t *testing.T, emit func(a *Assembler)) x86asm.Inst {
	t.Helper()
	var a Assembler
	emit(&a)
	code := a.Finish()
	inst, err := x86asm.Decode(code, 64)
	if err != nil || inst.Len != len(code) {
		t.Fatalf("% x decodes as %v, of length %d: %v", code, inst, inst.Len, err)
	}
	return inst
}

func TestEveryAddressingForm(t *testing.T) {
	named := func(r Reg) x86asm.Reg {
		if r == NoReg {
			return 0
		}
		return x86asm.RAX + x86asm.Reg(r)
	}
	registers := []Reg{NoReg, RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15}
	for _, base := range registers {
		for _, index := range registers {
			for i, disp := range []int32{0, 1, -128, 127, 128, -129, 1 << 30} {
				if index == RSP {
					continue
				}
				shift, reg := uint8(i%4), Reg(i*5%16)
				for _, inst := range []x86asm.Inst{
					decode(t, func(a *Assembler) { a.Emit(Mov, Q, reg, Indexed(base, index, shift, disp)) }),
					decode(t, func(a *Assembler) { a.Vex(Movups, D, X0+reg, NoReg, Indexed(base, index, shift, disp)) }),
				} {
					got := inst.Args[1].(x86asm.Mem)
					if inst.Args[0] != named(reg) && inst.Args[0] != x86asm.X0+x86asm.Reg(reg) || got.Base != named(base) || got.Index != named(index) ||
						int32(got.Disp) != disp || index != NoReg && got.Scale != 1<<shift {
						t.Fatalf("register %d and [%d + %d<<%d + %d] decode as %v", reg, base, index, shift, disp, inst)
					}
				}
			}
		}
	}
}

func TestInstructions(t *testing.T) {
	for want, emit := range map[string]func(a *Assembler){
		"ADD R9L ESI":           func(a *Assembler) { a.Emit(Add, D, R9, R(RSI)) },
		"SUB R15 0x1":           func(a *Assembler) { a.Imm(Sub, Q, R(R15), 1) },
		"CMP [RAX] 0x2":         func(a *Assembler) { a.Imm(Cmp, B, Mem(RAX, 0), 2) },
		"AND ECX 0x12345":       func(a *Assembler) { a.Imm(And, D, R(RCX), 0x12345) },
		"MOV [RBX+0x8] SIB":     func(a *Assembler) { a.Emit(MovStore, B, RSI, Mem(RBX, 8)) },
		"MOV [RBX] R8W":         func(a *Assembler) { a.Emit(MovStore, W, R8, Mem(RBX, 0)) },
		"MOV [RBX] 0x1234":      func(a *Assembler) { a.StoreImm(W, Mem(RBX, 0), 0x1234) },
		"MOV R10L 0x7":          func(a *Assembler) { a.MovImm(R10, 7) },
		"MOV RAX -0x2":          func(a *Assembler) { a.MovImm(RAX, 1<<64-2) },
		"MOV RDI 0x100000000":   func(a *Assembler) { a.MovImm(RDI, 1<<32) },
		"MOVSX EAX DIB":         func(a *Assembler) { a.Emit(MovsxB, D, RAX, R(RDI)) },
		"MOVZX EBP [R12]":       func(a *Assembler) { a.Emit(MovzxW, D, RBP, Mem(R12, 0)) },
		"MOVSXD R13 ECX":        func(a *Assembler) { a.Emit(Movsxd, Q, R13, R(RCX)) },
		"IMUL ESI R11L 0x3":     func(a *Assembler) { a.ImulImm(D, RSI, R(R11), 3) },
		"IDIV R8":               func(a *Assembler) { a.Emit(Idiv, Q, 0, R(R8)) },
		"CQO":                   func(a *Assembler) { a.SignExtendRAX(Q) },
		"SAR R12L 0x1f":         func(a *Assembler) { a.Shift(Sar, D, R12, 31) },
		"POPCNT R9 RSI":         func(a *Assembler) { a.Emit(Popcnt, Q, R9, R(RSI)) },
		"BSWAP R10":             func(a *Assembler) { a.Bswap(Q, R10) },
		"CMOVL ECX EDX":         func(a *Assembler) { a.Emit(Cmov(Less), D, RCX, R(RDX)) },
		"SETA SIB":              func(a *Assembler) { a.Set(Above, RSI) },
		"PUSH R13":              func(a *Assembler) { a.Push(R13) },
		"CALL [R14+RAX]":        func(a *Assembler) { a.Emit(CallTo, D, 0, Indexed(R14, RAX, 0, 0)) },
		"JNE .-2":               func(a *Assembler) { a.Jcc(NotEqual, a.Here()) },
		"JMP .+0":               func(a *Assembler) { l := a.NewLabel(); a.Jmp(l); a.Bind(l) },
		"VADDSD X1 X14 X9":      func(a *Assembler) { a.Vex(Scalar(FAdd, Q), D, X0+1, X14, R(X0+9)) },
		"VMULSS X15 X0 [RSP]":   func(a *Assembler) { a.Vex(Scalar(FMul, D), D, X15, X0, Mem(RSP, 0)) },
		"VCVTTSD2SI R8 X2":      func(a *Assembler) { a.Vex(Scalar(FTruncate, Q), Q, R8, NoReg, R(X0+2)) },
		"VUCOMISD X3 X4":        func(a *Assembler) { a.Vex(Scalar(FCompare, Q), D, X0+3, NoReg, R(X0+4)) },
		"VPADDQ Y1 Y9 Y2":       func(a *Assembler) { a.Vex(PaddQ, Y, X0+1, X0+9, R(X0+2)) },
		"VPSLLVQ Y1 Y2 Y3":      func(a *Assembler) { a.Vex(PshlQ, Y, X0+1, X0+2, R(X0+3)) },
		"VMULPD Y1 Y2 Y3":       func(a *Assembler) { a.Vex(Packed(FMul, Q), Y, X0+1, X0+2, R(X0+3)) },
		"VMOVQ X15 RAX":         func(a *Assembler) { a.Vex(MovToVec, Q, X15, NoReg, R(RAX)) },
		"VMOVUPS [RDI+RCX] Y14": func(a *Assembler) { a.Vex(MovupsStore, Y, X14, NoReg, Indexed(RDI, RCX, 0, 0)) },
	} {
		inst := decode(t, emit)
		got := inst.Op.String()
		for _, arg := range inst.Args {
			if arg != nil {
				got += " " + strings.NewReplacer("1*", "", "+Reg(0)", "").Replace(fmt.Sprint(arg))
			}
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
