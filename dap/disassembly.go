package dap

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	protocol "github.com/google/go-dap"

	"jdbg/inspect"
	"jdbg/inspect/disasm"
	"jdbg/vm/rt"
)

// Editors want addresses to be numbers. An instruction's is the number of its
// method's code, followed by sixteen bits of bytecode offset. That number starts
// from a hash of the method's name, so an address that an editor keeps from one
// run means the same instruction in the next, or else none.

const (
	offsetBits = 16
	// noAddress marks the rows that only pad a reply. Editors hide them.
	noAddress = "-1"
	// maxInstructions is twice as many as a method can have.
	maxInstructions = 2 << offsetBits
)

// methodNumbers holds the code that the editor has been given addresses in.
type methodNumbers map[uint32]*rt.Code

func disassemblyFeature(f *features) {
	f.SupportsDisassembleRequest = true
	f.handlers["disassemble"] = onMachine((*debuggee).disassemble)
}

func (g *debuggee) address(code *rt.Code, offset int) string {
	number := max(1, crc32.ChecksumIEEE([]byte(code.Method.String()+code.Method.Descriptor)))
	for g.methods[number] != nil && g.methods[number] != code {
		number++
	}
	g.methods[number] = code
	return fmt.Sprintf("0x%08x%04x", number, offset)
}

// readAddress returns the code that a reference lies in, and the offset that is some bytes from there, which may be outside it.
func (g *debuggee) readAddress(reference string, bytes int) (code *rt.Code, offset int, err error) {
	address, err := strconv.ParseUint(reference, 0, 32+offsetBits)
	if code = g.methods[uint32(address>>offsetBits)]; err != nil || code == nil {
		return nil, 0, fmt.Errorf("%q is not the address of an instruction that this run has shown", reference)
	}
	return code, int(address&(1<<offsetBits-1)) + bytes, nil
}

// disassemble returns exactly as many rows as were asked for, because editors find an instruction by its position.
func (g *debuggee) disassemble(args *protocol.DisassembleArguments) (any, error) {
	code, offset, err := g.readAddress(args.MemoryReference, args.Offset)
	if err != nil {
		return nil, err
	}
	if args.InstructionCount < 0 || args.InstructionCount > maxInstructions {
		return nil, fmt.Errorf(`"instructionCount" must be from 0 to %d`, maxInstructions)
	}
	instructions := disasm.Describe(code.Pool.File, code.Body.Method).Instructions
	first, _ := slices.BinarySearchFunc(instructions, offset, func(in disasm.Instruction, offset int) int { return in.Offset - offset })
	first += args.InstructionOffset
	source := g.source(code.Method.Class)
	rows := make([]protocol.DisassembledInstruction, args.InstructionCount)
	for i := range rows {
		if first+i < 0 || first+i >= len(instructions) {
			rows[i] = protocol.DisassembledInstruction{Address: noAddress}
			continue
		}
		in := &instructions[first+i]
		rows[i] = protocol.DisassembledInstruction{
			Address: g.address(code, in.Offset), InstructionBytes: fmt.Sprintf("% x", in.Bytes[:min(len(in.Bytes), 6)]),
			Instruction: strings.TrimSpace(fmt.Sprintf("%d: %s %s", in.Offset, in.Mnemonic, in.Operands)),
		}
		if in.Offset == 0 {
			rows[i].Symbol = inspect.MethodName(code.Method)
		}
		if in.Line > 0 && source != nil {
			rows[i].Location, rows[i].Line = source, g.adapter.client.line(in.Line)
		}
	}
	return protocol.DisassembleResponseBody{Instructions: rows}, nil
}
