// Package x64 encodes x86-64 instructions.
//
// An instruction is an Opcode, a register field and an Operand, which is how
// the processor sees nearly all of them, so one routine encodes every form.
// Code is position independent: it refers to itself only through labels.
package x64

import "encoding/binary"

// Reg is a general register, or from X0 on a vector register.
type Reg uint8

// The registers, numbered as the processor does.
const (
	RAX Reg = iota
	RCX
	RDX
	RBX
	RSP
	RBP
	RSI
	RDI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
	X0
	X14 = X0 + 14
	X15 = X0 + 15

	NumRegs     = 32
	NoReg   Reg = 0xff
	rip     Reg = 0xfe
)

// IsVector reports whether r is a vector register.
func (r Reg) IsVector() bool { return r >= X0 }

// Operand is a register or a place in memory. Go keeps a struct in registers only up to four fields.
type Operand struct {
	base, index Reg
	scale       uint8 // or direct
	disp        int32
}

const direct = 0xff

func (o Operand) isMem() bool { return o.scale != direct }

// R is a register as an operand.
func R(r Reg) Operand { return Operand{base: r, index: NoReg, scale: direct} }

// Mem is [base + disp].
func Mem(base Reg, disp int32) Operand { return Indexed(base, NoReg, 0, disp) }

// Indexed is [base + index<<shift + disp]. Either register may be NoReg.
func Indexed(base, index Reg, shift uint8, disp int32) Operand {
	return Operand{base, index, shift, disp}
}

// At is the memory at a label. The instruction must have no immediate.
func At(l Label) Operand { return Operand{rip, NoReg, 0, int32(l)} }

// Size is the width of an operation in bytes.
type Size uint8

// The sizes. For a vector instruction Q sets its W bit, and Y selects 256 bits.
const (
	B Size = 1
	W Size = 2
	D Size = 4
	Q Size = 8
	Y Size = 32
)

// Label is a position in the code, which may be used before it is bound.
type Label int32

// Assembler accumulates code. The zero value is empty.
type Assembler struct {
	Code   []byte
	labels []int32
	fixups []fixup
}

// A fixup is four bytes that will hold a label's distance from base.
type fixup struct {
	at, base int32
	label    Label
}

// Reset empties the assembler, and keeps its memory.
func (a *Assembler) Reset() { a.Code, a.labels, a.fixups = a.Code[:0], a.labels[:0], a.fixups[:0] }

// Offset is where the next instruction goes.
func (a *Assembler) Offset() int32 { return int32(len(a.Code)) }

// NewLabel returns an unbound label.
func (a *Assembler) NewLabel() Label { return a.NewLabels(1) }

// NewLabels returns the first of n consecutive unbound labels.
func (a *Assembler) NewLabels(n int) Label {
	for range n {
		a.labels = append(a.labels, -1)
	}
	return Label(len(a.labels) - n)
}

// Bind places a label here.
func (a *Assembler) Bind(l Label) { a.labels[l] = a.Offset() }

// OffsetOf is where a label is bound.
func (a *Assembler) OffsetOf(l Label) int32 { return a.labels[l] }

// Here returns a new label, bound here.
func (a *Assembler) Here() Label {
	l := a.NewLabel()
	a.Bind(l)
	return l
}

// Finish resolves the labels and returns the code.
func (a *Assembler) Finish() []byte {
	for _, f := range a.fixups {
		if a.labels[f.label] < 0 {
			panic("x64: a label was never bound")
		}
		binary.LittleEndian.PutUint32(a.Code[f.at:], uint32(a.labels[f.label]-f.base))
	}
	return a.Code
}

// Bytes emits raw bytes.
func (a *Assembler) Bytes(b ...byte) { a.Code = append(a.Code, b...) }

// Word emits eight raw bytes.
func (a *Assembler) Word(v uint64) { a.Code = binary.LittleEndian.AppendUint64(a.Code, v) }

func (a *Assembler) int32(v int32) { a.Code = binary.LittleEndian.AppendUint32(a.Code, uint32(v)) }

// Distance emits four bytes that hold how far l is from the offset base.
func (a *Assembler) Distance(l Label, base int32) {
	a.fixups = append(a.fixups, fixup{a.Offset(), base, l})
	a.int32(0)
}

func fitsByte(v int32) bool { return v == int32(int8(v)) }

// extension returns the R, X and B bits that reach the upper eight registers.
func extension(reg Reg, rm Operand) byte {
	bits := byte(reg) >> 3 & 1 << 2
	if rm.index != NoReg {
		bits |= byte(rm.index) >> 3 & 1 << 1
	}
	if rm.base < NumRegs {
		bits |= byte(rm.base) >> 3 & 1
	}
	return bits
}

// Emit encodes an instruction whose register field is reg. In opcodes that
// extend into that field, reg is ignored.
func (a *Assembler) Emit(op Opcode, size Size, reg Reg, rm Operand) {
	if op&hasDigit != 0 {
		reg = Reg(op >> digitShift & 7)
	}
	b := a.Code
	if size == W {
		b = append(b, 0x66)
	}
	if prefix := op & prefixMask; prefix != 0 {
		b = append(b, "\x00\x66\xf3\xf2"[prefix>>prefixShift])
	}
	rex := extension(reg, rm)
	if size == Q {
		rex |= 8
	}
	// Without a REX prefix, byte registers 4 to 7 would be AH to BH.
	if rex != 0 || size == B && reg >= RSP && op&hasDigit == 0 || (size == B || op&byteSource != 0) && !rm.isMem() && rm.base >= RSP {
		b = append(b, 0x40|rex)
	}
	if op&mapMask != 0 {
		b = append(b, 0x0f)
	} else if size == B {
		op &^= 1
	}
	a.Code = append(b, byte(op))
	a.modRM(reg, rm)
}

// Vex encodes an instruction with a VEX prefix, whose extra source is src, or NoReg.
func (a *Assembler) Vex(op Opcode, size Size, reg, src Reg, rm Operand) {
	if src == NoReg {
		src = 0
	}
	last := ^byte(src)&15<<3 | byte(op&prefixMask>>prefixShift)
	if size == Y {
		last |= 4
	}
	wide := size == Q || op&setsW != 0
	if bits := extension(reg, rm); bits&3 == 0 && !wide && op&mapMask == map0F {
		a.Bytes(0xc5, ^bits&4<<5|last, byte(op))
	} else {
		if wide {
			last |= 0x80
		}
		a.Bytes(0xc4, ^bits<<5|byte(op&mapMask>>mapShift), last, byte(op))
	}
	a.modRM(reg, rm)
}

func (a *Assembler) modRM(reg Reg, rm Operand) {
	b, field, base, index := a.Code, byte(reg)&7<<3, byte(rm.base)&7, byte(rm.index)&7
	if rm.index == NoReg {
		index = 4
	}
	switch {
	case !rm.isMem():
		a.Code = append(b, 0xc0|field|base)
		return
	case rm.base == rip:
		a.Code = append(b, field|5)
		a.Distance(Label(rm.disp), a.Offset()+4)
		return
	case rm.base == NoReg:
		a.Code = append(b, field|4, rm.scale<<6|index<<3|5)
		a.int32(rm.disp)
		return
	}
	var mod byte = 0x80
	if rm.disp == 0 && base != 5 {
		mod = 0
	} else if fitsByte(rm.disp) {
		mod = 0x40
	}
	if rm.index != NoReg || base == 4 {
		b = append(b, mod|field|4, rm.scale<<6|index<<3|base)
	} else {
		b = append(b, mod|field|base)
	}
	switch mod {
	case 0x40:
		b = append(b, byte(rm.disp))
	case 0x80:
		b = binary.LittleEndian.AppendUint32(b, uint32(rm.disp))
	}
	a.Code = b
}
