package x64

// Opcode is an instruction's last opcode byte, with its map, its mandatory prefix and its digit.
type Opcode uint32

const (
	mapShift    = 8
	prefixShift = 10
	digitShift  = 12

	map0F   Opcode = 1 << mapShift
	map38   Opcode = 2 << mapShift
	map3A   Opcode = 3 << mapShift
	mapMask Opcode = 3 << mapShift

	p66        Opcode = 1 << prefixShift
	pF3        Opcode = 2 << prefixShift
	pF2        Opcode = 3 << prefixShift
	prefixMask Opcode = 3 << prefixShift

	hasDigit   Opcode = 1 << 15
	byteSource Opcode = 1 << 16
	setsW      Opcode = 1 << 17 // whatever the size
)

// Opcodes for Emit. Those with two operands write the register; MovStore writes the other.
const (
	Add Opcode = 0x03
	Or  Opcode = 0x0b
	And Opcode = 0x23
	Sub Opcode = 0x2b
	Xor Opcode = 0x33
	Cmp Opcode = 0x3b

	Mov      Opcode = 0x8b
	MovStore Opcode = 0x89
	Lea      Opcode = 0x8d
	Test     Opcode = 0x85
	Movsxd   Opcode = 0x63
	Imul            = map0F | 0xaf
	MovzxB          = map0F | byteSource | 0xb6
	MovzxW          = map0F | 0xb7
	MovsxB          = map0F | byteSource | 0xbe
	MovsxW          = map0F | 0xbf
	Popcnt          = pF3 | map0F | 0xb8
	Tzcnt           = pF3 | map0F | 0xbc
	Lzcnt           = pF3 | map0F | 0xbd

	Not       = hasDigit | 2<<digitShift | 0xf7
	Neg       = hasDigit | 3<<digitShift | 0xf7
	ImulWide  = hasDigit | 5<<digitShift | 0xf7
	Idiv      = hasDigit | 7<<digitShift | 0xf7
	Inc       = hasDigit | 0<<digitShift | 0xff
	CallTo    = hasDigit | 2<<digitShift | 0xff
	JmpTo     = hasDigit | 4<<digitShift | 0xff
	PrefetchW = hasDigit | 1<<digitShift | map0F | 0x0d
	FldQ      = hasDigit | 0<<digitShift | 0xdd
	FstpQ     = hasDigit | 3<<digitShift | 0xdd
)

// Opcodes for Shift.
const (
	Shl = hasDigit | 4<<digitShift | 0xc1
	Shr = hasDigit | 5<<digitShift | 0xc1
	Sar = hasDigit | 7<<digitShift | 0xc1
)

// Opcodes for Vex. The shifts take their count as the extra source.
const (
	Rorx = pF2 | map3A | 0xf0 // followed by a byte: the count
	Pext = pF3 | map38 | 0xf5
	Pdep = pF2 | map38 | 0xf5
	Shlx = p66 | map38 | 0xf7
	Sarx = pF3 | map38 | 0xf7
	Shrx = pF2 | map38 | 0xf7

	Movups      = map0F | 0x10
	MovupsStore = map0F | 0x11
	Movaps      = map0F | 0x28
	Andps       = map0F | 0x54
	Xorps       = map0F | 0x57
	MovToVec    = p66 | map0F | 0x6e
	MovFromVec  = p66 | map0F | 0x7e
	Roundsd     = p66 | map3A | 0x0b // followed by a byte: the mode
	Fmadd213    = p66 | map38 | 0xa9
)

// Opcodes for Vex that work on lanes of bytes (B), chars (W), ints (D) or longs (Q).
const (
	PaddB      = p66 | map0F | 0xfc
	PaddW      = p66 | map0F | 0xfd
	PsubB      = p66 | map0F | 0xf8
	PsubW      = p66 | map0F | 0xf9
	PequalB    = p66 | map0F | 0x74
	PequalW    = p66 | map0F | 0x75
	BroadcastB = p66 | map38 | 0x78
	BroadcastW = p66 | map38 | 0x79
	PsignBits  = p66 | map0F | 0xd7 // of each byte, to a general register
	PaddD      = p66 | map0F | 0xfe
	PaddQ      = p66 | map0F | 0xd4
	PsubD      = p66 | map0F | 0xfa
	PsubQ      = p66 | map0F | 0xfb
	PminD      = p66 | map38 | 0x39
	PmaxD      = p66 | map38 | 0x3d
	Pblend     = p66 | map3A | 0x4c // followed by a byte: the mask's register, times 16
	PmulD      = p66 | map38 | 0x40
	Pand       = p66 | map0F | 0xdb
	Por        = p66 | map0F | 0xeb
	Pxor       = p66 | map0F | 0xef
	PshlD      = p66 | map38 | 0x47
	PshlQ      = PshlD | setsW
	PshrD      = p66 | map38 | 0x45
	PshrQ      = PshrD | setsW
	PsarD      = p66 | map38 | 0x46
	PequalD    = p66 | map0F | 0x76
	PgreaterD  = p66 | map0F | 0x66
	BroadcastD = p66 | map38 | 0x58
	BroadcastQ = p66 | map38 | 0x59
	PmovsxBD   = p66 | map38 | 0x21
	PmovsxWD   = p66 | map38 | 0x23
	PmovzxWD   = p66 | map38 | 0x33
	PmovsxDQ   = p66 | map38 | 0x25
	PackDW     = p66 | map38 | 0x2b
	PackWB     = p66 | map0F | 0x67
	PshuffleD  = p66 | map0F | 0x70 // followed by a byte: the order
	Extract128 = p66 | map3A | 0x39 // writes the operand; followed by a byte: the half
	DToFloats  = map0F | 0x5b
	DToDoubles = pF3 | map0F | 0xe6
	FmaFloats  = p66 | map38 | 0xa8
	FmaDoubles = FmaFloats | setsW
)

// Packed returns the form of a floating-point opcode for lanes of floats (D) or doubles (Q).
func Packed(op Opcode, size Size) Opcode {
	if size == Q {
		return op | p66
	}
	return op
}

// Floating-point opcodes for Vex, which Scalar or Packed completes.
const (
	FMov         = map0F | 0x10
	FMovStore    = map0F | 0x11
	FFromInt     = map0F | 0x2a
	FTruncate    = map0F | 0x2c
	FCompare     = map0F | 0x2e
	FSqrt        = map0F | 0x51
	FAdd         = map0F | 0x58
	FMul         = map0F | 0x59
	FToOtherFP   = map0F | 0x5a
	FSub         = map0F | 0x5c
	FMin         = map0F | 0x5d
	FMax         = map0F | 0x5f
	FDiv         = map0F | 0x5e
	FCompareMask = map0F | 0xc2 // followed by a byte: the predicate
)

// Scalar returns the form of a floating-point opcode for one float (D) or double (Q).
func Scalar(op Opcode, size Size) Opcode {
	switch {
	case op == FCompare && size == D:
		return op
	case op == FCompare:
		return op | p66
	case size == D:
		return op | pF3
	}
	return op | pF2
}

// Cond is a condition of the flags.
type Cond uint8

// The conditions. Below and above are unsigned.
const (
	Overflow Cond = iota
	NoOverflow
	Below
	AboveEqual
	Equal
	NotEqual
	BelowEqual
	Above
	Sign
	NoSign
	Parity
	NoParity
	Less
	GreaterEqual
	LessEqual
	Greater
)

// Not is the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }

// Cmov is the opcode of a conditional move, for Emit.
func Cmov(c Cond) Opcode { return map0F | 0x40 | Opcode(c) }

// Set writes 1 or 0 to the low byte of a register.
func (a *Assembler) Set(c Cond, r Reg) { a.Emit(hasDigit|map0F|0x90|Opcode(c), B, 0, R(r)) }

// Imm applies Add, Or, And, Sub, Xor or Cmp to an operand and a constant.
func (a *Assembler) Imm(op Opcode, size Size, rm Operand, v int32) {
	digit := hasDigit | op>>3<<digitShift
	if size != B && fitsByte(v) {
		a.Emit(digit|0x83, size, 0, rm)
		a.Bytes(byte(v))
		return
	}
	a.Emit(digit|0x81, size, 0, rm)
	a.immediate(size, v)
}

func (a *Assembler) immediate(size Size, v int32) {
	switch size {
	case B:
		a.Bytes(byte(v))
	case W:
		a.Bytes(byte(v), byte(v>>8))
	default:
		a.int32(v)
	}
}

// TestImm sets the flags from the bits that an operand shares with a constant.
func (a *Assembler) TestImm(size Size, rm Operand, v int32) {
	a.Emit(hasDigit|0xf7, size, 0, rm)
	a.immediate(size, v)
}

// StoreImm writes a constant, sign-extended if size is Q.
func (a *Assembler) StoreImm(size Size, rm Operand, v int32) {
	a.Emit(hasDigit|0xc7, size, 0, rm)
	a.immediate(size, v)
}

// ImulImm multiplies an operand by a constant.
func (a *Assembler) ImulImm(size Size, dst Reg, rm Operand, v int32) {
	a.Emit(0x69, size, dst, rm)
	a.int32(v)
}

// Shift applies Shl, Shr or Sar by a constant.
func (a *Assembler) Shift(op Opcode, size Size, r Reg, count uint8) {
	a.Emit(op, size, 0, R(r))
	a.Bytes(count)
}

// inOpcode encodes an instruction that holds its register in the opcode's low bits.
func (a *Assembler) inOpcode(size Size, r Reg, opcode ...byte) {
	if rex := byte(r>>3) | byte(size&Q); rex != 0 {
		a.Bytes(0x40 | rex)
	}
	opcode[len(opcode)-1] |= byte(r) & 7
	a.Bytes(opcode...)
}

// MovImm loads a constant, leaving the flags alone.
func (a *Assembler) MovImm(r Reg, v uint64) {
	switch {
	case v>>32 == 0:
		a.inOpcode(D, r, 0xb8)
		a.int32(int32(v))
	case int64(v) == int64(int32(v)):
		a.StoreImm(Q, R(r), int32(v))
	default:
		a.inOpcode(Q, r, 0xb8)
		a.Word(v)
	}
}

// Push pushes a register.
func (a *Assembler) Push(r Reg) { a.inOpcode(D, r, 0x50) }

// Pop pops a register.
func (a *Assembler) Pop(r Reg) { a.inOpcode(D, r, 0x58) }

// Bswap reverses a register's bytes.
func (a *Assembler) Bswap(size Size, r Reg) { a.inOpcode(size, r, 0x0f, 0xc8) }

// SignExtendRAX fills RDX with the sign of RAX, ready for Idiv.
func (a *Assembler) SignExtendRAX(size Size) { a.inOpcode(size, RCX, 0x98) }

// Ret returns.
func (a *Assembler) Ret() { a.Bytes(0xc3) }

// VZeroUpper must follow 256-bit instructions before other code runs.
func (a *Assembler) VZeroUpper() { a.Bytes(0xc5, 0xf8, 0x77) }

// Jmp jumps to a label.
func (a *Assembler) Jmp(l Label) { a.jump(l, 0xeb, 0xe9) }

// Jcc jumps to a label on a condition.
func (a *Assembler) Jcc(c Cond, l Label) { a.jump(l, 0x70|byte(c), 0x0f, 0x80|byte(c)) }

func (a *Assembler) jump(l Label, short byte, long ...byte) {
	if distance := a.labels[l] - (a.Offset() + 2); a.labels[l] >= 0 && fitsByte(distance) {
		a.Bytes(short, byte(distance))
		return
	}
	a.Bytes(long...)
	a.Distance(l, a.Offset()+4)
}

// Align pads with no-ops to a multiple of n bytes.
func (a *Assembler) Align(n int32) {
	nops := [...]string{
		1: "\x90", "\x66\x90", "\x0f\x1f\x00", "\x0f\x1f\x40\x00", "\x0f\x1f\x44\x00\x00", "\x66\x0f\x1f\x44\x00\x00",
		"\x0f\x1f\x80\x00\x00\x00\x00", "\x0f\x1f\x84\x00\x00\x00\x00\x00",
	}
	for a.Offset()%n != 0 {
		a.Code = append(a.Code, nops[min(n-a.Offset()%n, 8)]...)
	}
}
