package bytecode

import (
	"slices"

	"jdbg/vm/classfile"
)

// The verifier takes every integer for an int, and does not count monitors, so
// a machine must check both as it runs. These analyses show where it need not.

// TopFits reports whether the top operand before an instruction is sure to be in the range of a type: Z, B, C or S.
func (b *Body) TopFits(index int, typ byte) bool {
	if index == 0 || b.Instrs[index-1].Op.FallsThrough() && !b.pushesOnly(index-1, typ) {
		return false
	}
	if !b.IsTarget(index) {
		return true
	}
	// Look for the arms of a conditional expression, which are near.
	const reach = 4096
	if len(b.Instrs) > reach {
		return false
	}
	fits := true
	for from := range b.Instrs {
		b.eachTarget(&b.Instrs[from], func(target *int32) {
			if int(*target) == index {
				fits = fits && b.Instrs[from].Op == Goto && from > 0 && !b.IsTarget(from) && b.pushesOnly(from-1, typ)
			}
		})
	}
	return fits
}

// pushesOnly reports whether an instruction leaves a value in the range of a type.
func (b *Body) pushesOnly(index int, typ byte) bool {
	var pushed byte
	switch in := &b.Instrs[index]; in.Op {
	case Sipush:
		return Narrow(in.A, typ) == in.A
	case Instanceof:
		return true
	case Baload, I2b:
		pushed = 'B'
	case Caload, I2c:
		pushed = 'C'
	case Saload, I2s:
		pushed = 'S'
	case Getfield, Getstatic:
		pushed = b.descriptor(in)[0]
	case Invokevirtual, Invokespecial, Invokestatic, Invokeinterface:
		pushed = classfile.Result(b.descriptor(in))[0]
	}
	return pushed == typ
}

// Narrow converts an int to a type, Z, B, C or S, as returning it does. Any other type leaves it alone.
func Narrow(v int32, typ byte) int32 {
	switch typ {
	case 'Z':
		return v & 1
	case 'B':
		return int32(int8(v))
	case 'C':
		return int32(uint16(v))
	case 'S':
		return int32(int16(v))
	}
	return v
}

// BalancesMonitors reports whether the method exits as many monitors as it has entered, however it ends, and never more.
func (b *Body) BalancesMonitors() bool {
	if !slices.ContainsFunc(b.Instrs, func(in Instr) bool { return in.Op == Monitorenter || in.Op == Monitorexit }) {
		return true
	}
	if len(b.Instrs)*len(b.Handlers) > maxGuarded {
		return false
	}
	held := slices.Repeat([]int{-1}, len(b.Instrs)) // before each instruction that has been reached
	var work []int
	agrees := true
	reach := func(index, count int) {
		if held[index] < 0 {
			held[index], work = count, append(work, index)
		}
		agrees = agrees && held[index] == count
	}
	for reach(0, 0); agrees && len(work) > 0; {
		index := work[len(work)-1]
		op, count := b.Instrs[index].Op, held[index]
		work = work[:len(work)-1]
		leaves := op >= Ireturn && op <= Return || mayThrow(op) && !b.eachHandler(index, func(target int) { reach(target, count) })
		if leaves && count > 0 || op == Monitorexit && count == 0 {
			return false
		}
		switch op {
		case Monitorenter:
			count++
		case Monitorexit:
			count--
		}
		for next := range b.Successors(index) {
			reach(next, count)
		}
	}
	return agrees
}

// eachHandler visits the handlers that may get an exception from an instruction, and reports whether one is sure to.
func (b *Body) eachHandler(index int, visit func(target int)) bool {
	for _, h := range b.Handlers {
		if h.Covers(index) {
			if visit(int(h.Target)); h.CatchType == 0 || b.Pool.Text(h.CatchType) == "java/lang/Throwable" {
				return true
			}
		}
	}
	return false
}

// mayThrow leaves out returns and monitorexit, which throw only if monitors are unbalanced.
func mayThrow(op Op) bool {
	return op == Ldc || op >= Iaload && op <= Saload || op >= Iastore && op <= Sastore ||
		op == Idiv || op == Ldiv || op == Irem || op == Lrem || op >= Getstatic && op <= Monitorenter || op == Multianewarray
}
