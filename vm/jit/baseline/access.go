package baseline

import (
	bc "jdbg/vm/bytecode"
	"jdbg/vm/heap"
	"jdbg/vm/jit/mach"
	. "jdbg/vm/jit/x64"
	"jdbg/vm/rt"
)

// slots is how many operand slots a value of a type takes.
func slots(typ byte) int32 { return int32(mach.SizeOf(typ) / D) }

// access compiles the instructions that move values, allocate, lock and test types.
func (c *compiler) access(op bc.Op) {
	in := c.in
	switch op {
	case bc.Nop:
	case rt.OpConst:
		c.MovImm(c.result(0), uint64(in.Constant()))
	case bc.Iload, bc.Lload, bc.Fload, bc.Dload, bc.Aload:
		c.Load("IJFDL"[op-bc.Iload], c.result(0), mach.Slot(in.A))
	case bc.Istore, bc.Lstore, bc.Fstore, bc.Dstore, bc.Astore:
		typ := "IJFDL"[op-bc.Istore]
		c.Emit(MovStore, Q, c.operand(slots(typ), mach.SizeOf(typ)), mach.Slot(in.A))
		c.drop(slots(typ))
	case rt.OpGetStatic:
		c.Load(in.Type, c.result(0), mach.Word(heap.Addr(in.A)))
	case rt.OpPutStatic:
		if c.store(in.Type, mach.Word(heap.Addr(in.A))); in.Type == 'L' {
			c.MarkStatic(heap.Addr(in.A))
		}
		c.drop(slots(in.Type))
	case rt.OpGetField, rt.OpGetField32:
		object := c.object(1)
		c.Load(in.Type, c.result(1), mach.Field(object, in.A))
	case rt.OpPutField:
		object := c.object(slots(in.Type) + 1)
		if c.store(in.Type, mach.Field(object, in.A)); in.Type == 'L' {
			c.MarkObject(object)
		}
		c.drop(slots(in.Type) + 1)
	case bc.Arraylength:
		array := c.object(1)
		c.Load('I', c.result(1), mach.Field(array, heap.LengthOffset))
	case bc.Iaload, bc.Laload, bc.Faload, bc.Daload, bc.Aaload, bc.Baload, bc.Caload, bc.Saload:
		typ := mach.ElementType(op)
		array, index := c.checkedIndex(2)
		c.Load(typ, c.result(2), c.Element(array, index, mach.ElementShift(typ), heap.ArrayBase))
	case bc.Iastore, bc.Lastore, bc.Fastore, bc.Dastore, bc.Aastore, bc.Bastore, bc.Castore, bc.Sastore:
		c.storeElement(mach.ElementType(op))
	case rt.OpNew:
		c.New(heap.Shape(in.A), in.B, -1, c.leave(mach.Allocate))
		c.Move(D, c.result(0), RAX)
	case rt.OpNewArray:
		component := c.machine.ClassOfShape(heap.Shape(in.A)).Component
		c.NewArray(heap.Shape(in.A), mach.ElementShift(component.Type), c.operand(1, D), c.leave(mach.Allocate))
		c.Move(D, c.result(1), RAX)
	case rt.OpCheckCast, rt.OpInstanceOf:
		c.testType(op == rt.OpCheckCast)
	case bc.Monitorenter, bc.Monitorexit:
		if op == bc.Monitorenter {
			c.TryLock(c.object(1), 0)
		} else {
			c.TryUnlock(c.object(1))
		}
		c.Jcc(NotEqual, c.leave(mach.Rare))
		c.drop(1)
	default:
		panic("the baseline compiler has no case for " + op.String())
	}
}

// store writes the top operand.
func (c *compiler) store(typ byte, to Operand) {
	value := c.operand(slots(typ), mach.SizeOf(typ))
	if typ == 'Z' {
		c.Imm(And, D, R(value), 1)
	}
	c.Store(typ, value, to)
}

// checkedIndex checks the array n slots down against the index above it.
func (c *compiler) checkedIndex(n int32) (array, index Reg) {
	array, index = c.object(n), c.operand(n-1, D)
	c.Emit(Cmp, D, index, mach.Field(array, heap.LengthOffset))
	c.Jcc(AboveEqual, c.leave(mach.Rare))
	return array, index
}

func (c *compiler) storeElement(typ byte) {
	array, index := c.checkedIndex(slots(typ) + 2)
	if typ == 'L' {
		c.TestStorable(array, c.operand(1, D))
		c.Jcc(NotEqual, c.leave(mach.Rare))
	}
	if booleans := c.in.A; typ == 'B' && booleans != 0 {
		value, bytes := c.operand(1, D), c.NewLabel()
		c.Imm(Cmp, D, mach.Field(array, heap.ShapeOffset), booleans)
		c.Jcc(NotEqual, bytes)
		c.Imm(And, D, R(value), 1)
		c.Bind(bytes)
	}
	element := c.Element(array, index, mach.ElementShift(typ), heap.ArrayBase)
	if c.store(typ, element); typ == 'L' {
		c.MarkSlot(element)
	}
	c.drop(slots(typ) + 2)
}

func (c *compiler) testType(cast bool) {
	object, done := c.operand(1, D), c.NewLabel()
	c.Emit(Test, D, object, R(object))
	c.Jcc(Equal, done)
	c.Emit(Mov, D, RAX, mach.Field(object, heap.ShapeOffset))
	c.TestSubtype(RAX, mach.SupertypeOf(c.machine.ClassOfShape(heap.Shape(c.in.A))))
	if cast {
		c.Jcc(NotEqual, c.leave(mach.Rare))
	} else {
		c.Set(Equal, RAX)
		c.Emit(MovzxB, D, c.result(1), R(RAX))
	}
	c.Bind(done)
}
