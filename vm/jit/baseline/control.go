package baseline

import (
	"slices"

	bc "jdbg/vm/bytecode"
	"jdbg/vm/heap"
	"jdbg/vm/jit/mach"
	. "jdbg/vm/jit/x64"
)

func (c *compiler) control(op bc.Op) {
	switch {
	case op >= bc.Ireturn && op <= bc.Return:
		c.exit(op)
	case op == bc.Lookupswitch:
		c.tableSwitch()
	case op == bc.Goto || op == bc.Jsr:
		c.flush()
		c.jump(c.in.A)
	default:
		c.branch(op)
	}
}

// jump goes to an instruction, charging a tick if that is backwards. The operands are all at home.
func (c *compiler) jump(target int32) {
	label := c.labels + Label(target)
	if target > c.pc {
		c.Jmp(label)
		return
	}
	poll := c.leave(mach.Poll)
	c.countLoop(target, 1)
	c.Imm(Sub, Q, R(mach.Ticks), 1)
	if c.counts {
		c.Jcc(Less, poll)
		c.Imm(Sub, D, mach.Word(c.profile.Loops), 1)
	}
	c.Jcc(GreaterEqual, label)
	c.Jmp(poll)
}

func (c *compiler) count(cell int) {
	if c.counts {
		c.Emit(Inc, D, 0, mach.Word(c.profile.Cell(c.pc, cell)))
	}
}

func (c *compiler) countLoop(head int32, cell heap.Addr) {
	if counters := c.profile.LoopCell(head); counters != 0 {
		c.Emit(Inc, D, 0, mach.Word(counters+4*cell))
	}
}

func (c *compiler) branch(op bc.Op) {
	pops, _ := op.Effect()
	count := int32(len(pops))
	x, y := c.operand(count, D), c.operand(1, D)
	if c.in.A > c.pc { // a backward branch may be done again by the interpreter, which needs its operands
		c.drop(count)
	}
	c.flush()
	c.count(0)
	if count == 1 {
		c.Emit(Test, D, x, R(x))
	} else {
		c.Emit(Cmp, D, x, R(y))
	}
	condition := [...]Cond{Equal, NotEqual, Less, GreaterEqual, Greater, LessEqual}[mach.Relation(op)]
	if c.in.A > c.pc {
		c.Jcc(condition, c.labels+Label(c.in.A))
	} else {
		stay := c.NewLabel()
		c.Jcc(condition.Not(), stay)
		c.jump(c.in.A)
		c.Bind(stay)
	}
	c.count(1)
}

func (c *compiler) tableSwitch() {
	table := &c.code.Body.Switches[c.in.A]
	value := c.operand(1, D)
	c.flush()
	distinct := mach.SwitchTargets(table)
	pads := c.NewLabels(len(distinct))
	pad := func(target int32) Label {
		i, _ := slices.BinarySearch(distinct, target)
		return pads + Label(i)
	}
	labels := make([]Label, len(table.Targets))
	for i, target := range table.Targets {
		labels[i] = pad(target)
	}
	c.Switch(value, table.Keys, labels, pad(table.Default))
	for i, target := range distinct {
		c.Bind(pad(target))
		c.count(i)
		c.jump(target)
	}
}

func (c *compiler) exit(op bc.Op) {
	if c.code.Synchronized {
		c.TryUnlockLatest()
		c.Jcc(NotEqual, c.leave(mach.Rare))
	}
	if pops, _ := op.Effect(); pops != "" {
		c.Move(Q, RAX, c.operand(slots(pops[0]), mach.SizeOf(pops[0])))
	}
	if typ := c.in.Type; typ == 'Z' {
		c.Imm(And, D, R(RAX), 1)
	} else if typ != 0 {
		c.Load(typ, RAX, R(RAX))
	}
	c.Ret()
	c.cached = 0
}
