// Package interp is the interpreter: the tier that can run any instruction in
// any state, and to which the compiled tiers leave all that is rare.
//
// It never calls itself. A Java call pushes an rt.Frame and a return pops one,
// so between any two instructions the thread is plain data. The depth of the
// operand stack is known at each instruction, so a frame's whole position is its PC.
package interp

import (
	"math"

	bc "jdbg/vm/bytecode"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// Interpreter runs interpreted frames. The zero value is ready to use.
type Interpreter struct {
	stops []rt.Instr // all OpStop: the code that a single step continues into
}

type outcome uint8

const (
	paused    outcome = iota // at a hook, or after a single step
	looped                   // a backward branch ran out the slice or the code's countdown
	returning                // the top frame's result is in place
	uncommon                 // the instruction at PC is not done
)

// Run interprets from the thread's top frame until something needs the
// machine's attention. It reports whether that is a loop, at its head.
func (*Interpreter) Run(t *rt.Thread) (atLoop bool) { return finish(t, nil) }

// Step is Run for a single instruction, ignoring its hook.
func (ip *Interpreter) Step(t *rt.Thread) (atLoop bool) {
	for len(ip.stops) <= len(t.Top().Code.Instrs) {
		ip.stops = append(ip.stops, rt.Instr{Op: rt.OpStop})
	}
	return finish(t, ip.stops)
}

func finish(t *rt.Thread, stops []rt.Instr) (atLoop bool) {
	t.Top().Flags &^= rt.Reported
	switch execute(t, stops) {
	case looped:
		return true
	case returning:
		t.Return()
	case uncommon:
		if err := executeUncommon(t); err != nil {
			t.Fail(err)
		}
	}
	return false
}

// operands is the top of the operand stack; 1 is the top slot and 0 the first free one.
type operands struct {
	*rt.Machine
	top heap.Addr
}

func (o operands) at(depth heap.Addr) *rt.Value { return o.Slot(o.top - depth*rt.SlotSize) }

// executeUncommon does the instruction that execute would not.
func executeUncommon(t *rt.Thread) error {
	frame := t.Top()
	in := &frame.Code.Instrs[frame.PC]
	s := operands{t.Machine, frame.FP + heap.Addr(in.Top)}
	switch op := in.Quick; {
	case rt.IsCall(op):
		args := s.top - heap.Addr(in.B)
		callee, err := t.Callee(frame.Code, in, args)
		if err != nil {
			return err
		}
		return t.Enter(callee, args, 0)
	case op == rt.OpCheckedReturn:
		return t.CheckedReturn()
	case (op == bc.Checkcast || op == bc.Instanceof) && s.at(1).Ref() == 0:
		in.NoteNull()
		frame.PC++
		return nil
	case rt.IsUnresolved(op):
		frame.Flags |= rt.Reported
		return t.Quicken()
	}
	if err := executeInPlace(t, in, s); err != nil {
		return err
	}
	frame.PC++
	return nil
}

func executeInPlace(t *rt.Thread, in *rt.Instr, s operands) error {
	switch op := in.Quick; op {
	case bc.Frem:
		*s.at(2) = rt.Float(float32(math.Mod(float64(s.at(2).Float()), float64(s.at(1).Float()))))
	case bc.Drem:
		*s.at(4) = rt.Double(math.Mod(s.at(4).Double(), s.at(2).Double()))
	case bc.F2i:
		*s.at(1) = rt.Int(int32(truncate(float64(s.at(1).Float()), math.MaxInt32)))
	case bc.F2l:
		*s.at(1) = rt.Long(truncate(float64(s.at(1).Float()), math.MaxInt64))
	case bc.D2i:
		*s.at(2) = rt.Int(int32(truncate(s.at(2).Double(), math.MaxInt32)))
	case bc.D2l:
		*s.at(2) = rt.Long(truncate(s.at(2).Double(), math.MaxInt64))
	case bc.Idiv, bc.Irem, bc.Ldiv, bc.Lrem:
		return rt.DivisionByZero()
	case rt.OpGetField, rt.OpGetField32, rt.OpPutField, bc.Arraylength:
		return rt.NullPointer()
	case bc.Iaload, bc.Laload, bc.Faload, bc.Daload, bc.Aaload, bc.Baload, bc.Caload, bc.Saload:
		return s.checkIndex(2)
	case bc.Iastore, bc.Fastore, bc.Bastore, bc.Castore, bc.Sastore:
		return s.checkIndex(3)
	case bc.Lastore, bc.Dastore:
		return s.checkIndex(4)
	case bc.Aastore:
		return s.storeElement()
	case rt.OpNew:
		object, err := t.Allocate(heap.Shape(in.A))
		*s.at(0) = rt.Ref(object)
		return err
	case rt.OpNewArray:
		array, err := t.AllocateArray(heap.Shape(in.A), s.at(1).Int())
		if err != nil {
			return err
		}
		*s.at(1) = rt.Ref(array)
	case rt.OpInstanceOf:
		*s.at(1) = rt.Bool(s.IsInstance(s.at(1).Ref(), s.ClassOfShape(heap.Shape(in.A))))
	case rt.OpCheckCast:
		if object, to := s.at(1).Ref(), s.ClassOfShape(heap.Shape(in.A)); !s.ClassOf(object).IsSubtypeOf(to) {
			return rt.BadCast(object, to)
		}
	case bc.Athrow, bc.Monitorenter, bc.Monitorexit:
		switch object := s.at(1).Ref(); {
		case object == 0:
			return rt.NullPointer()
		case op == bc.Athrow:
			return rt.Rethrow(object)
		case op == bc.Monitorenter:
			return t.Lock(object, t.Top().FP)
		default:
			return t.Unlock(object)
		}
	default:
		panic("the interpreter has no case for " + op.String())
	}
	return nil
}

// truncate converts as Java does: NaN is zero, and what does not fit saturates.
func truncate(v float64, largest int64) int64 {
	switch {
	case math.IsNaN(v):
		return 0
	case v >= float64(largest):
		return largest
	case v <= float64(-largest-1):
		return -largest - 1
	}
	return int64(v)
}

// checkIndex checks the array at a depth against the index above it.
func (o operands) checkIndex(depth heap.Addr) error {
	array, index := o.at(depth).Ref(), o.at(depth-1).Int()
	if array == 0 {
		return rt.NullPointer()
	}
	if length := o.Heap.Length(array); index < 0 || int(index) >= length {
		return rt.OutOfBounds(index, length)
	}
	return nil
}

func (o operands) storeElement() error {
	if err := o.checkIndex(3); err != nil {
		return err
	}
	array, value := o.at(3).Ref(), o.at(1).Ref()
	if !o.IsInstance(value, o.ClassOf(array).Component) {
		return rt.Throw("java/lang/ArrayStoreException", "%v", o.ClassOf(value))
	}
	o.Heap.SetElement(array, int(o.at(2).Int()), value)
	return nil
}
