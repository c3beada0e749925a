package interp

import (
	"math"
	"unsafe"

	bc "jdbg/vm/bytecode"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// window is the operand stack around its top. A long or a double on top is at s2.
type window [6]uint64

const (
	s4 = iota
	s3
	s2
	s1
	free
)

// These must stay tiny: Go inlines little into a function as large as execute.

func word(v int32) uint64                          { return uint64(uint32(v)) }
func float(slot *uint64) *float32                  { return (*float32)(unsafe.Pointer(slot)) }
func double(slot *uint64) *float64                 { return (*float64)(unsafe.Pointer(slot)) }
func length(array unsafe.Pointer) uint32           { return *(*uint32)(unsafe.Add(array, heap.LengthOffset)) }
func field(arena unsafe.Pointer, at uint32) uint32 { return *(*uint32)(unsafe.Add(arena, at)) }

// object is where a reference points; null points to the arena's start.
func object(arena unsafe.Pointer, ref uint64) unsafe.Pointer {
	return unsafe.Add(arena, uintptr(uint32(ref))<<heap.RefShift)
}

func element(array unsafe.Pointer, index uint32, shift uintptr) unsafe.Pointer {
	return unsafe.Add(array, heap.ArrayBase+uintptr(index)<<shift)
}

func one(condition bool) int32 {
	if condition {
		return 1
	}
	return 0
}

// execute runs the common case of each instruction, until it meets another.
// It calls nothing, since one call would make Go spill its state at every
// dispatch. Given stops, it runs one instruction, hooked or not.
func execute(t *rt.Thread, stops []rt.Instr) outcome {
	var (
		m      = t.Machine
		arena  = m.Heap.Pointer(0)
		frame  = t.Top()
		code   = frame.Code
		fp     = unsafe.Add(arena, frame.FP)
		instrs = unsafe.Pointer(unsafe.SliceData(code.Instrs))
		pc     = frame.PC
		in     = &code.Instrs[pc]
		op     = in.Op

		s      *window
		at     unsafe.Pointer
		target int32
		callee *rt.Method
	)
	if stops != nil {
		op, instrs = in.Quick, unsafe.Pointer(unsafe.SliceData(stops))
	}
	goto dispatch
next:
	pc++
fetch:
	in = (*rt.Instr)(unsafe.Add(instrs, uintptr(pc)*unsafe.Sizeof(*in)))
	op = in.Op
dispatch:
	s = (*window)(unsafe.Add(fp, in.Top-free*rt.SlotSize))
	switch op {
	case bc.Nop, bc.Pop, bc.Pop2:

	case rt.OpConst:
		s[free] = uint64(uint32(in.A)) | uint64(in.B)<<32
	case bc.Iload, bc.Lload, bc.Fload, bc.Dload, bc.Aload:
		s[free] = *(*uint64)(unsafe.Add(fp, in.A))
	case bc.Istore, bc.Fstore, bc.Astore:
		*(*uint64)(unsafe.Add(fp, in.A)) = s[s1]
	case bc.Lstore, bc.Dstore:
		*(*uint64)(unsafe.Add(fp, in.A)) = s[s2]
	case bc.Iinc:
		local := (*uint64)(unsafe.Add(fp, in.A))
		*local = word(int32(*local) + in.B)
	case bc.Dup:
		s[free] = s[s1]
	case bc.DupX1:
		s[s2], s[s1], s[free] = s[s1], s[s2], s[s1]
	case bc.DupX2:
		s[s3], s[s2], s[s1], s[free] = s[s1], s[s3], s[s2], s[s1]
	case bc.Dup2:
		s[free], s[free+1] = s[s2], s[s1]
	case bc.Dup2X1:
		s[s3], s[s2], s[s1], s[free], s[free+1] = s[s2], s[s1], s[s3], s[s2], s[s1]
	case bc.Dup2X2:
		s[s4], s[s3], s[s2], s[s1], s[free], s[free+1] = s[s2], s[s1], s[s4], s[s3], s[s2], s[s1]
	case bc.Swap:
		s[s2], s[s1] = s[s1], s[s2]

	case bc.Iadd:
		s[s2] = word(int32(s[s2]) + int32(s[s1]))
	case bc.Ladd:
		s[s4] += s[s2]
	case bc.Isub:
		s[s2] = word(int32(s[s2]) - int32(s[s1]))
	case bc.Lsub:
		s[s4] -= s[s2]
	case bc.Imul:
		s[s2] = word(int32(s[s2]) * int32(s[s1]))
	case bc.Lmul:
		s[s4] *= s[s2]
	case bc.Iand:
		s[s2] = word(int32(s[s2]) & int32(s[s1]))
	case bc.Land:
		s[s4] &= s[s2]
	case bc.Ior:
		s[s2] = word(int32(s[s2]) | int32(s[s1]))
	case bc.Lor:
		s[s4] |= s[s2]
	case bc.Ixor:
		s[s2] = word(int32(s[s2]) ^ int32(s[s1]))
	case bc.Lxor:
		s[s4] ^= s[s2]
	case bc.Idiv:
		divisor := int32(s[s1])
		if divisor == 0 {
			goto slow
		}
		s[s2] = word(int32(s[s2]) / divisor)
	case bc.Ldiv:
		divisor := int64(s[s2])
		if divisor == 0 {
			goto slow
		}
		s[s4] = uint64(int64(s[s4]) / divisor)
	case bc.Irem:
		divisor := int32(s[s1])
		if divisor == 0 {
			goto slow
		}
		s[s2] = word(int32(s[s2]) % divisor)
	case bc.Lrem:
		divisor := int64(s[s2])
		if divisor == 0 {
			goto slow
		}
		s[s4] = uint64(int64(s[s4]) % divisor)
	case bc.Ineg:
		s[s1] = word(-int32(s[s1]))
	case bc.Lneg:
		s[s2] = -s[s2]
	case bc.Ishl:
		s[s2] = word(int32(s[s2]) << (s[s1] & 31))
	case bc.Ishr:
		s[s2] = word(int32(s[s2]) >> (s[s1] & 31))
	case bc.Iushr:
		s[s2] = uint64(uint32(s[s2]) >> (s[s1] & 31))
	case bc.Lshl:
		s[s3] <<= s[s1] & 63
	case bc.Lshr:
		s[s3] = uint64(int64(s[s3]) >> (s[s1] & 63))
	case bc.Lushr:
		s[s3] >>= s[s1] & 63
	case bc.Fadd:
		*float(&s[s2]) += *float(&s[s1])
	case bc.Dadd:
		*double(&s[s4]) += *double(&s[s2])
	case bc.Fsub:
		*float(&s[s2]) -= *float(&s[s1])
	case bc.Dsub:
		*double(&s[s4]) -= *double(&s[s2])
	case bc.Fmul:
		*float(&s[s2]) *= *float(&s[s1])
	case bc.Dmul:
		*double(&s[s4]) *= *double(&s[s2])
	case bc.Fdiv:
		*float(&s[s2]) /= *float(&s[s1])
	case bc.Ddiv:
		*double(&s[s4]) /= *double(&s[s2])
	case bc.Fneg:
		s[s1] ^= 1 << 31
	case bc.Dneg:
		s[s2] ^= 1 << 63

	case bc.I2l:
		s[s1] = uint64(int32(s[s1]))
	case bc.L2i:
		s[s2] = uint64(uint32(s[s2]))
	case bc.I2b:
		s[s1] = word(int32(int8(s[s1])))
	case bc.I2c:
		s[s1] = uint64(uint16(s[s1]))
	case bc.I2s:
		s[s1] = word(int32(int16(s[s1])))
	case bc.I2f:
		*float(&s[s1]) = float32(int32(s[s1]))
	case bc.I2d:
		*double(&s[s1]) = float64(int32(s[s1]))
	case bc.L2f:
		s[s2] = uint64(math.Float32bits(float32(int64(s[s2]))))
	case bc.L2d:
		*double(&s[s2]) = float64(int64(s[s2]))
	case bc.F2d:
		*double(&s[s1]) = float64(*float(&s[s1]))
	case bc.D2f:
		s[s2] = uint64(math.Float32bits(float32(*double(&s[s2]))))
	case bc.Lcmp:
		x, y := int64(s[s4]), int64(s[s2])
		s[s4] = word(one(x > y) - one(x < y))
	case bc.Fcmpl:
		x, y := *float(&s[s2]), *float(&s[s1])
		s[s2] = word(one(x > y) + one(x >= y) - 1)
	case bc.Fcmpg:
		x, y := *float(&s[s2]), *float(&s[s1])
		s[s2] = word(1 - one(x < y) - one(x <= y))
	case bc.Dcmpl:
		x, y := *double(&s[s4]), *double(&s[s2])
		s[s4] = word(one(x > y) + one(x >= y) - 1)
	case bc.Dcmpg:
		x, y := *double(&s[s4]), *double(&s[s2])
		s[s4] = word(1 - one(x < y) - one(x <= y))

	case bc.Ifeq, bc.Ifnull:
		if int32(s[s1]) == 0 {
			goto branch
		}
	case bc.IfIcmpeq, bc.IfAcmpeq:
		if int32(s[s2]) == int32(s[s1]) {
			goto branch
		}
	case bc.Ifne, bc.Ifnonnull:
		if int32(s[s1]) != 0 {
			goto branch
		}
	case bc.IfIcmpne, bc.IfAcmpne:
		if int32(s[s2]) != int32(s[s1]) {
			goto branch
		}
	case bc.Iflt:
		if int32(s[s1]) < 0 {
			goto branch
		}
	case bc.IfIcmplt:
		if int32(s[s2]) < int32(s[s1]) {
			goto branch
		}
	case bc.Ifge:
		if int32(s[s1]) >= 0 {
			goto branch
		}
	case bc.IfIcmpge:
		if int32(s[s2]) >= int32(s[s1]) {
			goto branch
		}
	case bc.Ifgt:
		if int32(s[s1]) > 0 {
			goto branch
		}
	case bc.IfIcmpgt:
		if int32(s[s2]) > int32(s[s1]) {
			goto branch
		}
	case bc.Ifle:
		if int32(s[s1]) <= 0 {
			goto branch
		}
	case bc.IfIcmple:
		if int32(s[s2]) <= int32(s[s1]) {
			goto branch
		}
	case bc.Goto, bc.Jsr:
		goto branch
	case bc.Lookupswitch:
		table := &code.Body.Switches[in.A]
		low, high := 0, len(table.Keys)
		target = table.Default
		for low < high {
			switch middle := (low + high) >> 1; {
			case table.Keys[middle] < int32(s[s1]):
				low = middle + 1
			case table.Keys[middle] > int32(s[s1]):
				high = middle
			default:
				target = table.Targets[middle]
				goto jump
			}
		}
		goto jump

	case bc.Iaload, bc.Faload, bc.Aaload:
		array, index := object(arena, s[s2]), uint32(s[s1])
		if array == arena || index >= length(array) {
			goto slow
		}
		s[s2] = uint64(*(*uint32)(element(array, index, 2)))
	case bc.Laload, bc.Daload:
		array, index := object(arena, s[s2]), uint32(s[s1])
		if array == arena || index >= length(array) {
			goto slow
		}
		s[s2] = *(*uint64)(element(array, index, 3))
	case bc.Baload:
		array, index := object(arena, s[s2]), uint32(s[s1])
		if array == arena || index >= length(array) {
			goto slow
		}
		s[s2] = word(int32(*(*int8)(element(array, index, 0))))
	case bc.Caload:
		array, index := object(arena, s[s2]), uint32(s[s1])
		if array == arena || index >= length(array) {
			goto slow
		}
		s[s2] = uint64(*(*uint16)(element(array, index, 1)))
	case bc.Saload:
		array, index := object(arena, s[s2]), uint32(s[s1])
		if array == arena || index >= length(array) {
			goto slow
		}
		s[s2] = word(int32(*(*int16)(element(array, index, 1))))
	case bc.Iastore, bc.Fastore:
		array, index := object(arena, s[s3]), uint32(s[s2])
		if array == arena || index >= length(array) {
			goto slow
		}
		*(*uint32)(element(array, index, 2)) = uint32(s[s1])
	case bc.Lastore, bc.Dastore:
		array, index := object(arena, s[s4]), uint32(s[s3])
		if array == arena || index >= length(array) {
			goto slow
		}
		*(*uint64)(element(array, index, 3)) = s[s2]
	case bc.Castore, bc.Sastore:
		array, index := object(arena, s[s3]), uint32(s[s2])
		if array == arena || index >= length(array) {
			goto slow
		}
		*(*uint16)(element(array, index, 1)) = uint16(s[s1])
	case bc.Bastore:
		array, index := object(arena, s[s3]), uint32(s[s2])
		if array == arena || index >= length(array) {
			goto slow
		}
		if *(*int32)(array) == in.A {
			s[s1] &= 1
		}
		*(*uint8)(element(array, index, 0)) = uint8(s[s1])
	case bc.Aastore:
		array, index := object(arena, s[s3]), uint32(s[s2])
		if array == arena || index >= length(array) {
			goto slow
		}
		if value := object(arena, s[s1]); value != arena {
			wanted, shape := field(arena, *(*uint32)(array)+rt.ShapeComponent), *(*uint32)(value)
			if shape != wanted && field(arena, shape+field(arena, wanted+rt.ShapeCheck)) != wanted {
				goto slow
			}
		}
		at = element(array, index, 2)
		goto storeRef
	case bc.Arraylength:
		array := object(arena, s[s1])
		if array == arena {
			goto slow
		}
		s[s1] = uint64(length(array))
	case rt.OpGetField32:
		at = object(arena, s[s1])
		if at == arena {
			goto slow
		}
		s[s1] = uint64(*(*uint32)(unsafe.Add(at, in.A)))
	case rt.OpGetField:
		at = object(arena, s[s1])
		if at == arena {
			goto slow
		}
		at, s = unsafe.Add(at, in.A), (*window)(unsafe.Add(unsafe.Pointer(s), -rt.SlotSize))
		goto load
	case rt.OpGetStatic:
		at = unsafe.Add(arena, in.A)
		goto load
	case rt.OpPutField:
		at = object(arena, s[s2])
		if in.Type == 'J' || in.Type == 'D' {
			at = object(arena, s[s3])
		}
		if at == arena {
			goto slow
		}
		at = unsafe.Add(at, in.A)
		goto store
	case rt.OpPutStatic:
		at = unsafe.Add(arena, in.A)
		goto store
	case rt.OpNew:
		top := (*uint64)(unsafe.Add(arena, heap.EdenTop))
		start, end := *top, *top+uint64(in.B)
		if end > *(*uint64)(unsafe.Add(arena, heap.EdenLimit)) {
			goto slow
		}
		*top, s[free] = end, start>>heap.RefShift
		for header := uint64(in.A); start < end; start, header = start+8, 0 {
			*(*uint64)(unsafe.Add(arena, start)) = header
		}
	case rt.OpCheckCast, rt.OpInstanceOf:
		if value := object(arena, s[s1]); value != arena {
			wanted, shape := uint32(in.A), *(*uint32)(value)
			if shape != wanted && field(arena, shape+field(arena, wanted+rt.ShapeCheck)) != wanted {
				goto slow
			}
			if in.Quick == rt.OpInstanceOf {
				s[s1] = 1
			}
		}

	case rt.OpCallStatic:
		callee = m.Methods[in.A]
		goto call
	case rt.OpCallSpecial:
		at = object(arena, *(*uint64)(unsafe.Add(fp, in.Top-in.B)))
		if at == arena {
			goto slow
		}
		callee = m.Methods[in.A]
		goto call
	case rt.OpCallVirtual:
		at = object(arena, *(*uint64)(unsafe.Add(fp, in.Top-in.B)))
		if at == arena {
			goto slow
		}
		record := field(arena, *(*uint32)(at)+uint32(m.Methods[in.A].VTableSlot))
		callee = m.Methods[field(arena, record+rt.RecordMethodID)]
		goto call
	case bc.Ireturn:
		switch in.Type { // bc.Narrow, which would be a call
		case 0:
		case 'Z':
			s[s1] &= 1
		case 'B':
			s[s1] = word(int32(int8(s[s1])))
		case 'C':
			s[s1] = uint64(uint16(s[s1]))
		case 'S':
			s[s1] = word(int32(int16(s[s1])))
		}
		fallthrough
	case bc.Freturn, bc.Areturn:
		*(*uint64)(fp) = s[s1]
		goto leave
	case bc.Lreturn, bc.Dreturn:
		*(*uint64)(fp) = s[s2]
		goto leave
	case bc.Return:
		goto leave
	case rt.OpHook, rt.OpStop:
		frame.PC = pc
		return paused
	default:
		goto slow
	}
	goto next

load:
	switch in.Type {
	case 'Z', 'B':
		s[free] = word(int32(*(*int8)(at)))
	case 'C':
		s[free] = uint64(*(*uint16)(at))
	case 'S':
		s[free] = word(int32(*(*int16)(at)))
	case 'J', 'D':
		s[free] = *(*uint64)(at)
	default:
		s[free] = uint64(*(*uint32)(at))
	}
	goto next

store:
	switch in.Type {
	case 'L':
		goto storeRef
	case 'Z':
		*(*uint8)(at) = uint8(s[s1] & 1)
	case 'B':
		*(*uint8)(at) = uint8(s[s1])
	case 'C', 'S':
		*(*uint16)(at) = uint16(s[s1])
	case 'J', 'D':
		*(*uint64)(at) = s[s2]
	default:
		*(*uint32)(at) = uint32(s[s1])
	}
	goto next

storeRef:
	*(*uint32)(at) = uint32(s[s1])
	*(*uint8)(unsafe.Add(arena, uintptr(heap.Cards)+(uintptr(at)-uintptr(arena))>>heap.CardShift)) = 1
	goto next

branch:
	target = in.A
jump:
	if pc, target = target, pc; pc > target {
		goto fetch
	}
	m.Budget--
	if code.Countdown--; code.Countdown <= 0 || m.Budget <= 0 {
		frame.PC = pc
		return looped
	}
	goto fetch

call:
	{
		next, depth := callee.Code, len(t.Frames)
		nextFP := frame.FP + heap.Addr(in.Top-in.B)
		if next == nil || next.Countdown <= 0 && !next.Brief || next.Synchronized || m.Budget <= 1 || stops != nil ||
			depth == cap(t.Frames) || nextFP+heap.Addr(next.FrameSize) > t.StackLimit {
			goto slow
		}
		m.Budget--
		next.Countdown = max(next.Countdown-1, 0)
		frame.PC = pc
		t.Frames = t.Frames[:depth+1]
		frame = &t.Frames[depth]
		frame.Code, frame.FP, frame.Flags = next, nextFP, 0
		code, fp, instrs, pc = next, unsafe.Add(arena, nextFP), unsafe.Pointer(unsafe.SliceData(next.Instrs)), 0
		goto fetch
	}

leave:
	{
		depth := len(t.Frames) - 1
		if frame.Flags != 0 || code.Synchronized || stops != nil || t.Frames[depth-1].Flags&(rt.Compiled|rt.Stepping) != 0 {
			frame.PC = pc
			return returning
		}
		t.Frames = t.Frames[:depth]
		frame = &t.Frames[depth-1]
		code, fp, pc = frame.Code, unsafe.Add(arena, frame.FP), frame.PC
		instrs = unsafe.Pointer(unsafe.SliceData(code.Instrs))
		goto next
	}

slow:
	frame.PC = pc
	return uncommon
}
