package back

import (
	"cmp"
	"math/bits"

	"jdbg/vm/jit/ir"
	"jdbg/vm/jit/mach"
	. "jdbg/vm/jit/x64"
	"jdbg/vm/rt"
)

// stride emits the choice of how many iterations a kernel does: as many whole rounds as the slice has ticks for, but at least one.
func (e *emitter) stride(s *step) {
	k := s.value.Kernel
	e.Move(Q, RAX, mach.Ticks)
	e.Emit(Xor, D, RDX, R(RDX))
	e.Shift(Sar, Q, RAX, uint8(bits.Len64(uint64(max(k.Ticks, 1)-1))))
	e.Emit(Test, Q, RAX, R(RAX))
	e.Emit(Cmov(Less), Q, RAX, R(RDX))
	e.Imm(Add, Q, R(RAX), int32(k.Lanes))
	e.Emit(Cmp, Q, RAX, R(s.args[0].reg))
	e.Emit(Cmov(Above), Q, RAX, R(s.args[0].reg))
	e.Imm(And, D, R(RAX), int32(-k.Lanes))
	e.Move(D, s.dst, RAX)
}

// kernelEmitter emits a Vector, which has every register to itself. RAX counts the iterations.
type kernelEmitter struct {
	*emitter
	*ir.Kernel
	general []Reg // by argument: the count, and the addresses
	done    Label
}

func lanesRegister(n int) Reg { return X0 + Reg(n) }

// width is the size of instruction that covers the lanes of a type.
func (e kernelEmitter) width(typ byte) Size {
	if e.Lanes*rt.SizeOfType(typ) >= int(Y) {
		return Y
	}
	return D
}

func (e *emitter) vector(s *step) {
	k := kernelEmitter{e, s.value.Kernel, make([]Reg, len(s.args)), e.NewLabel()}
	k.prepare(s.args)
	e.Emit(Xor, D, RAX, R(RAX))
	e.Align(32)
	round := e.Here()
	for _, step := range k.Steps {
		k.step(step)
	}
	e.Imm(Add, D, R(RAX), int32(k.Lanes))
	e.Emit(Cmp, D, RAX, R(k.general[0]))
	e.Jcc(Below, round)
	e.Bind(k.done)
	e.ImulImm(Q, RDX, R(RAX), int32(k.Ticks))
	e.Emit(Sub, Q, mach.Ticks, R(RDX))
	if k.Total.Type != 0 {
		k.total(s.dst)
	} else if s.dst != NoReg {
		e.Move(D, s.dst, RAX)
	}
	e.VZeroUpper()
}

func (e kernelEmitter) prepare(args []place) {
	var moves []move
	free := generalRegisters[:]
	for i, arg := range args {
		if i == 0 || e.Inputs[i-1] == ir.NoLanes {
			e.general[i], free = free[0], free[1:]
			moves = append(moves, move{place{arg.Value, e.general[i]}, arg})
		} else {
			moves = append(moves, move{place{arg.Value, lanesRegister(e.Inputs[i-1])}, arg})
		}
	}
	e.moveAll(moves)
	for i, input := range e.Inputs {
		if typ, r := args[i+1].Type, lanesRegister(input); input != ir.NoLanes {
			e.Vex(e.bySize(typ, BroadcastB, BroadcastW, BroadcastD, BroadcastQ), e.width(typ), r, NoReg, R(r))
		}
	}
	if e.Counter != ir.NoLanes {
		e.withEachLane(PaddD, e.Counter, func(lane int) int32 { return int32(lane) })
	}
	if e.Factor != 0 {
		e.withEachLane(PmulD, e.Total.Dst, func(lane int) int32 { return int32(lane / (e.Lanes - 1)) })
	}
}

// withEachLane combines the ints of a register with a constant for each.
func (e kernelEmitter) withEachLane(op Opcode, register int, constant func(lane int) int32) {
	r := lanesRegister(register)
	e.Vex(op, e.width('I'), r, r, At(e.Defer(func() {
		for lane := 0; lane < e.Lanes; lane += 2 {
			e.Word(uint64(uint32(constant(lane))) | uint64(constant(lane+1))<<32)
		}
	})))
}

// bySize picks among the forms of an instruction for lanes of one, two, four and eight bytes.
func (e kernelEmitter) bySize(typ byte, forms ...Opcode) Opcode {
	return forms[mach.ElementShift(cmp.Or(e.Narrow, typ))]
}

func (e kernelEmitter) step(s ir.Step) {
	dst, x, y, width := lanesRegister(s.Dst), lanesRegister(s.X), lanesRegister(s.Y), e.width(s.Type)
	switch s.Op {
	case ir.Load:
		e.Vex(e.loadOpcode(s.Mem), width, dst, NoReg, e.element(s))
	case ir.Store:
		e.storeLanes(s, x)
	case ir.Guard:
		var want int32
		if s.Cond == ir.Ne {
			want = int32(int64(1)<<min(e.Lanes*rt.SizeOfType(s.Type), int(Y)) - 1)
		}
		e.Vex(PsignBits, width, RDX, NoReg, R(x))
		e.Imm(Cmp, D, R(RDX), want)
		e.Jcc(NotEqual, e.done)
	case ir.Convert:
		e.Vex(conversionOpcode(s.Mem, s.Type), max(width, e.width(s.Mem)), dst, NoReg, R(x))
	case ir.Select:
		e.Vex(Pblend, width, dst, x, R(y))
		e.Bytes(byte(s.Z) << 4)
	case ir.Sqrt:
		e.Vex(Packed(FSqrt, Q), width, dst, NoReg, R(x))
	case ir.Fma:
		e.Vex(Movaps, width, X15, NoReg, R(x))
		e.Vex(e.bySize(s.Type, 0, 0, FmaFloats, FmaDoubles), width, X15, y, R(lanesRegister(s.Z)))
		e.Vex(Movaps, width, dst, NoReg, R(X15))
	default:
		if e.Vex(e.binaryOpcode(s), width, dst, x, R(y)); s.Cond == ir.NotFloatEq {
			const notEqualOrUnordered = 4
			e.Bytes(notEqualOrUnordered)
		}
	}
}

func (e kernelEmitter) element(s ir.Step) Operand {
	return Indexed(e.general[s.Address], RAX, mach.ElementShift(s.Mem), 0)
}

func (e kernelEmitter) loadOpcode(mem byte) Opcode {
	switch mem {
	case e.Narrow:
	case 'B':
		return PmovsxBD
	case 'S':
		return PmovsxWD
	case 'C':
		return PmovzxWD
	}
	return Movups
}

func conversionOpcode(from, to byte) Opcode {
	switch {
	case from != 'I':
		return Packed(FToOtherFP, mach.SizeOf(from))
	case to == 'J':
		return PmovsxDQ
	case to == 'F':
		return DToFloats
	}
	return DToDoubles
}

func (e kernelEmitter) binaryOpcode(s ir.Step) Opcode {
	switch {
	case s.Op >= ir.And && s.Op <= ir.Xor:
		return [...]Opcode{Pand, Por, Pxor}[s.Op-ir.And]
	case s.Type == 'F' || s.Type == 'D':
		return Packed(floatOpcode(s.Op), mach.SizeOf(s.Type))
	case s.Op == ir.Holds && s.Cond == ir.Eq:
		return e.bySize(s.Type, PequalB, PequalW, PequalD)
	case s.Op == ir.Add:
		return e.bySize(s.Type, PaddB, PaddW, PaddD, PaddQ)
	case s.Op == ir.Sub:
		return e.bySize(s.Type, PsubB, PsubW, PsubD, PsubQ)
	case s.Type == 'J':
		return [...]Opcode{ir.Shl: PshlQ, ir.Shr: PshrQ}[s.Op]
	}
	return [...]Opcode{ir.Holds: PgreaterD, ir.Mul: PmulD, ir.Min: PminD, ir.Max: PmaxD, ir.Shl: PshlD, ir.Sar: PsarD, ir.Shr: PshrD}[s.Op]
}

// upperHalf copies the high 128 bits of a register to X15.
func (e kernelEmitter) upperHalf(r Reg) {
	e.Vex(Extract128, Y, r, NoReg, R(X15))
	e.Bytes(1)
}

// storeLanes writes the elements. Narrow ones have been masked, and are packed in X15.
func (e kernelEmitter) storeLanes(s ir.Step, x Reg) {
	size := rt.SizeOfType(s.Mem)
	if size < 4 && e.Narrow == 0 {
		e.upperHalf(x)
		if e.Vex(PackDW, D, X15, x, R(X15)); size == 1 {
			e.Vex(PackWB, D, X15, X15, R(X15))
		}
		x = X15
	}
	if bytes := Size(e.Lanes * size); bytes <= Q {
		e.Vex(MovFromVec, bytes, x, NoReg, e.element(s))
	} else {
		e.Vex(MovupsStore, e.width(s.Mem), x, NoReg, e.element(s))
	}
}

// total folds the lanes of the accumulator into a general register, halving them each time.
func (e kernelEmitter) total(dst Reg) {
	const swapLongs, swapInts = 0b01_00_11_10, 0b10_11_00_01
	r, typ := lanesRegister(e.Total.Dst), e.Total.Type
	combine := func() { e.Vex(e.binaryOpcode(e.Total), D, r, r, R(X15)) }
	fold := func(order byte) {
		e.Vex(PshuffleD, D, X15, NoReg, R(r))
		e.Bytes(order)
		combine()
	}
	if e.Factor != 0 {
		e.withEachLane(PmulD, e.Total.Dst, func(lane int) int32 { return e.Power(e.Lanes - 1 - lane) })
	}
	if e.width(typ) == Y {
		e.upperHalf(r)
		combine()
	}
	if fold(swapLongs); typ == 'I' {
		fold(swapInts)
	}
	e.Move(mach.SizeOf(typ), dst, r)
}
