package front

import (
	"slices"

	bc "jdbg/vm/bytecode"
	"jdbg/vm/heap"
	"jdbg/vm/jit/ir"
	"jdbg/vm/jit/mach"
	"jdbg/vm/rt"
)

// instruction translates the one at the frame's PC, and reports whether it has dealt with where flow goes next.
func (b *builder) instruction() (transferred bool) {
	f := b.frame
	in := &f.code.Instrs[f.pc]
	b.size++
	if in.Op == rt.OpHook {
		if b.hook(); b.Block == nil {
			return true
		}
	}
	switch op := in.Quick; {
	case in.HasOnlyMetNull() && !b.doomed[b.Block]:
		if b.guard(ir.Test{Cond: ir.Eq, X: f.at(1), Y: b.null()}, mach.Unresolved); op == bc.Instanceof {
			f.set(1, b.Int(0))
		}
		return false
	case b.doomed[b.Block], rt.IsUnresolved(op) && !b.trusts(mach.Unresolved):
		b.leave(b.exit(mach.Rare))
	case rt.IsUnresolved(op):
		b.leave(b.exit(mach.Unresolved))
	case rt.IsCall(op):
		b.call(in)
		return false
	case op == bc.Athrow:
		b.athrow()
	case op == bc.Goto:
		b.goTo(in.A)
	case op == bc.Jsr:
		f.slots[f.height(f.pc)] = nil
		b.goTo(in.A)
	case op == bc.Lookupswitch:
		b.tableSwitch()
	case op == bc.Return:
		b.returnFrom(nil)
	case op >= bc.Ireturn && op <= bc.Areturn:
		b.returnFrom(b.narrowed(f.at(slotsOf(f.code.Result)), in.Type))
	case op <= bc.JsrW && op.IsBranch():
		b.branch(op)
	default:
		b.straight(in)
		return false
	}
	return true
}

// hook leaves for the interpreter, which reports the instruction, unless every hook's condition is false.
func (b *builder) hook() {
	f, report := b.frame, b.exit(mach.Rare)
	conditions, allHaveOne := f.location().Conditions()
	if !allHaveOne {
		b.leave(report)
		return
	}
	for _, condition := range conditions {
		// It has no frame of its own and costs no tick: whatever goes wrong in it, the hook is reported.
		test := &frame{caller: f, code: condition.Code, graph: b.graphOf(condition.Code), slots: slotsFor(condition.Code), monitors: b.monitors}
		next := 0
		for _, slot := range condition.Slots {
			if f.slots[slot] == nil {
				b.leave(report)
				return
			}
			test.slots[next] = f.slots[slot]
			next += slotsOf(f.slots[slot].Type)
		}
		b.frame, b.elsewhere = test, report
		b.translate()
		b.frame = f
		if result := b.join(test.returns); b.Block != nil {
			b.guard(ir.Test{Cond: ir.Eq, X: result[0], Y: b.Int(0)}, mach.Rare)
		}
		if b.elsewhere = nil; b.Block == nil {
			return
		}
	}
}

// straight translates an instruction that goes on to the next.
func (b *builder) straight(in *rt.Instr) {
	f := b.frame
	switch op := in.Quick; {
	case op == bc.Nop:
	case op == rt.OpConst:
		f.set(0, b.constant(in.Type, in.Constant()))
	case op >= bc.Iload && op <= bc.Aload:
		f.set(0, f.slots[in.A/rt.SlotSize])
	case op >= bc.Istore && op <= bc.Astore:
		f.assign(int(in.A/rt.SlotSize), f.at(slotsOf("IJFDL"[op-bc.Istore])))
	case op == bc.Iinc:
		f.assign(int(in.A/rt.SlotSize), b.Make(ir.Add, 'I', f.slots[in.A/rt.SlotSize], b.Int(int64(in.B))))
	case op >= bc.Pop && op <= bc.Swap:
		pops, pushes := op.Effect()
		operands := f.slots[f.height(f.pc)-len(pops):]
		popped := slices.Clone(operands[:len(pops)])
		for i, letter := range []byte(pushes) {
			operands[i] = popped[letter-'a']
		}
	case op >= bc.Iadd && op <= bc.Dcmpg:
		b.arithmetic(op)
	case op >= bc.Iaload && op <= bc.Saload:
		f.set(2, b.loadElement(mach.ElementType(op), f.at(2), f.at(1)))
	case op == bc.Bastore && in.A != 0:
		b.storeElement('B', f.at(3), f.at(2), b.narrowedIf(b.nonNull(f.at(3)), b.classOperand(in), f.at(1)))
	case op >= bc.Iastore && op <= bc.Sastore:
		size := slotsOf(mach.ElementType(op))
		b.storeElement(mach.ElementType(op), f.at(size+2), f.at(size+1), f.at(size))
	default:
		b.objectInstruction(in)
	}
}

func (b *builder) objectInstruction(in *rt.Instr) {
	f := b.frame
	switch in.Quick {
	case rt.OpGetStatic:
		f.set(0, b.getStatic(in))
	case rt.OpPutStatic:
		b.store(in.Type, b.aliasOf(b.field()), int64(in.A), f.at(slotsOf(in.Type)))
	case rt.OpGetField, rt.OpGetField32:
		f.set(1, b.getField(b.field(), b.nonNull(f.at(1))))
	case rt.OpPutField:
		b.putField(b.field(), b.nonNull(f.at(slotsOf(in.Type)+1)), f.at(slotsOf(in.Type)))
	case bc.Arraylength:
		f.set(1, b.length(b.nonNull(f.at(1))))
	case rt.OpNew:
		f.set(0, b.allocate(b.classOperand(in)))
	case rt.OpNewArray:
		f.set(1, b.allocate(b.classOperand(in), f.at(1)))
	case rt.OpCheckCast:
		class := b.classOperand(in)
		b.require(ir.Test{Cond: ir.Castable, X: f.at(1), Y: b.Shape(class)}, rt.RaiseBadCast, f.at(1), b.Constant(ir.Const, 'L', int64(class.Mirror)))
	case rt.OpInstanceOf:
		f.set(1, b.holds(ir.Test{Cond: ir.Instance, X: f.at(1), Y: b.Shape(b.classOperand(in))}))
	case bc.Monitorenter:
		b.lock(b.nonNull(f.at(1)), f.fp)
	case bc.Monitorexit:
		b.monitorExit(b.nonNull(f.at(1)))
	default:
		panic("no case for " + in.Quick.String())
	}
}

// narrowed is bytecode.Narrow.
func (b *builder) narrowed(v *ir.Value, typ byte) *ir.Value {
	switch typ {
	case 0:
		return v
	case 'Z':
		return b.Make(ir.And, 'I', v, b.Int(1))
	}
	converted := b.NewValue(ir.Convert, 'I', v)
	converted.Mem = typ
	return b.Add(converted)
}

// narrowedIf is the value to store in an array of bytes or of booleans.
func (b *builder) narrowedIf(array *ir.Value, booleans *rt.Class, v *ir.Value) *ir.Value {
	switch class := array.Class; {
	case class == booleans:
		return b.narrowed(v, 'Z')
	case class != nil && class.IsArray():
		return v
	}
	return b.Add(b.NewTest(ir.Select, 'I', ir.Test{Cond: ir.Eq, X: b.ShapeOf(array), Y: b.Shape(booleans)}, b.narrowed(v, 'Z'), v))
}

func (b *builder) classOperand(in *rt.Instr) *rt.Class {
	return b.machine.ClassOfShape(heap.Shape(in.A))
}

func (b *builder) holds(t ir.Test) *ir.Value {
	t, outcome, _ := b.decide(t)
	switch outcome {
	case ir.Passes:
		return b.Int(1)
	case ir.Fails:
		return b.Int(0)
	}
	return b.Add(b.NewTest(ir.Holds, 'I', t))
}

// allocate makes an instance, or given a length an array.
func (b *builder) allocate(class *rt.Class, length ...*ir.Value) *ir.Value {
	v := b.effect(ir.New, 'L', int64(b.machine.Heap.InstanceSize(class.Shape)), b.exit(mach.Allocate), length...)
	v.Known = ir.Known{Class: class, Exact: true, NonNull: true}
	return v
}

func (b *builder) arithmetic(op bc.Op) {
	f := b.frame
	pops, pushes := op.Effect()
	v, depth := b.NewValue(ir.Convert, pushes[0]), 0
	for _, typ := range slices.Backward([]byte(pops)) {
		depth += slotsOf(typ)
		v.Args = slices.Insert(v.Args, 0, f.at(depth))
	}
	switch {
	case op <= bc.Dneg:
		v.Op = [...]ir.Op{ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Rem, ir.Neg}[(op-bc.Iadd)/4]
	case op <= bc.Lxor:
		v.Op = [...]ir.Op{ir.Shl, ir.Sar, ir.Shr, ir.And, ir.Or, ir.Xor}[(op-bc.Ishl)/2]
	case op >= bc.Lcmp:
		if v.Op, v.Aux = ir.Order, -1; op == bc.Fcmpg || op == bc.Dcmpg {
			v.Aux = 1
		}
	case op >= bc.I2b:
		v.Mem = mach.Narrowing(op)
	}
	if (v.Op == ir.Div || v.Op == ir.Rem) && !v.IsFloat() {
		v.Args[1] = b.checked(v.Args[1], ir.Test{Cond: ir.Ne, X: v.Args[1], Y: b.Constant(ir.Const, v.Type, 0)}, rt.RaiseDivisionByZero)
	}
	f.set(depth, b.Add(v))
}
