package bytecode

import "encoding/binary"

// operandLengths gives the length of an instruction, where its format decides it.
var operandLengths = [...]int{
	operandNone: 1, operandByte: 2, operandShort: 3, operandLocal: 2, operandIncrement: 3, operandPool8: 2,
	operandPool: 3, operandPoolPadded: 5, operandDimensions: 4, operandBranch: 3, operandFarBranch: 5,
	operandSwitch: 1, operandWide: 4,
}

// Read decodes the instruction at an offset, normalised as for Decode, but from
// its bytes alone: a branch's A is its target's offset, and switches are left to
// ReadSwitch. The length is 0 if the bytes are not an instruction.
func Read(code []byte, bci int) (in Instr, length int) {
	length = in.read(code, bci)
	return in, length
}

// count estimates how many instructions some code has. It is exact unless one is wide.
func count(code []byte) (n int) {
	for bci := 0; bci < len(code); n++ {
		if format := opcodes[code[bci]].operands; format == operandSwitch {
			bci += max(1, switchLength(code, bci))
		} else {
			bci += operandLengths[format]
		}
	}
	return n
}

// read is Read into a zero Instr, in place: copying one just built would stall on its narrow fields.
func (in *Instr) read(code []byte, bci int) (length int) {
	b := code[bci:]
	op := &opcodes[b[0]]
	length = operandLengths[op.operands]
	if Op(b[0]) > JsrW || length > len(b) {
		return 0
	}
	in.Op, in.BCI = op.normal, uint16(bci)
	switch op.operands {
	case operandNone:
		in.A = int32(op.implied)
	case operandByte:
		in.A = int32(int8(b[1]))
	case operandShort:
		in.A = s16(b[1:])
	case operandLocal, operandPool8:
		in.A = int32(b[1])
	case operandIncrement:
		in.A, in.B = int32(b[1]), int16(int8(b[2]))
	case operandPool, operandPoolPadded:
		in.A = u16(b[1:])
	case operandDimensions:
		in.A, in.B = u16(b[1:]), int16(b[3])
	case operandBranch:
		in.A = int32(bci) + s16(b[1:])
	case operandFarBranch:
		in.A = int32(bci) + s32(b[1:])
	case operandSwitch:
		length = switchLength(code, bci)
	case operandWide:
		in.Op, in.A = Op(b[1]), u16(b[2:])
		if in.Op == Iinc && len(b) >= 6 {
			in.B, length = int16(s16(b[4:])), 6
		} else if opcodes[in.Op].operands != operandLocal {
			length = 0
		}
	}
	return length
}

// switchTable returns the offset of a switch's operands, which are aligned.
func switchTable(bci int) int { return (bci + 4) &^ 3 }

func switchLength(code []byte, bci int) int {
	at := switchTable(bci)
	header, entry := 8, 8
	if Op(code[bci]) == Tableswitch {
		header, entry = 12, 4
	}
	if at+header > len(code) {
		return 0
	}
	cases := int(s32(code[at+4:]))
	if Op(code[bci]) == Tableswitch {
		if cases = int(s32(code[at+8:])) - cases + 1; cases < 1 {
			return 0
		}
	}
	if end := at + header + cases*entry; cases >= 0 && end <= len(code) {
		return end - bci
	}
	return 0
}

// ReadSwitch decodes a switch that Read accepted. Its targets are offsets, and
// its keys are in file order.
func ReadSwitch(code []byte, bci int) Switch {
	b, base := code[switchTable(bci):bci+switchLength(code, bci)], int32(bci)
	s := Switch{Default: base + s32(b)}
	if Op(code[bci]) == Tableswitch {
		for key, rest := s32(b[4:]), b[12:]; len(rest) > 0; key, rest = key+1, rest[4:] {
			s.Keys, s.Targets = append(s.Keys, key), append(s.Targets, base+s32(rest))
		}
		return s
	}
	for rest := b[8:]; len(rest) > 0; rest = rest[8:] {
		s.Keys, s.Targets = append(s.Keys, s32(rest)), append(s.Targets, base+s32(rest[4:]))
	}
	return s
}

func u16(b []byte) int32 { return int32(binary.BigEndian.Uint16(b)) }
func s16(b []byte) int32 { return int32(int16(binary.BigEndian.Uint16(b))) }
func s32(b []byte) int32 { return int32(binary.BigEndian.Uint32(b)) }
