// Package baseline is the quick compiler: one pass over a method's
// instructions, with counters for the optimising compiler to read.
//
// Its code keeps the interpreter's frame up to date, except that the operands
// pushed since the last label or call may sit in registers. So it can be entered
// at any loop, and it handles only the common case of each instruction: for
// anything else it leaves, and the interpreter does that instruction.
package baseline

import (
	bc "jdbg/vm/bytecode"
	"jdbg/vm/heap"
	"jdbg/vm/jit/mach"
	. "jdbg/vm/jit/x64"
	"jdbg/vm/rt"
)

type compiler struct {
	mach.Emitter
	machine *rt.Machine
	code    *rt.Code
	profile *mach.Profile
	counts  bool // whether to feed the profile
	labels  Label

	pc    int32
	in    *rt.Instr
	depth int32 // operand slots before the instruction
	// cached has a bit for each stack register that holds an operand in place of its slot.
	cached uint8
	exits  []exit
	// abandoned is set from an instruction that always leaves up to the next label, where no code is needed.
	abandoned bool
}

type exit struct {
	label Label
	site  mach.Site
}

const registerCount = 8

// Workspace holds the buffers that one compilation leaves to the next. The zero value is ready to use.
type Workspace struct {
	assembler Assembler
	compiler  compiler
}

// Compile compiles code that has bytecode. With a nil profile it counts nothing. The unit's text lasts until the next call.
func (w *Workspace) Compile(machine *rt.Machine, code *rt.Code, profile *mach.Profile) *mach.Unit {
	c := &w.compiler
	c.Assembler, c.machine, c.code, c.profile, c.counts = &w.assembler, machine, code, profile, profile != nil
	defer c.reset()
	c.labels = c.NewLabels(len(code.Instrs))
	unit := &mach.Unit{Extent: code.FrameSize}
	c.prologue()
	for pc, source := range code.Body.Instrs {
		if source.Depth == bc.Unreachable {
			continue
		}
		c.pc, c.in, c.depth = int32(pc), &code.Instrs[pc], int32(source.Depth)
		if code.Body.IsTarget(pc) {
			c.flush()
			c.Bind(c.labels + Label(pc))
			c.countLoop(c.pc, 0)
			c.abandoned = false
		}
		if !c.abandoned {
			c.instruction()
		}
		if source.Op.IsBranch() || source.Op == bc.Lookupswitch {
			c.noteLoops(unit)
		}
	}
	for _, e := range c.exits {
		c.Bind(e.label)
		c.Leave(e.site)
	}
	c.Complete(unit)
	return unit
}

// reset keeps the buffers, and nothing that would keep a class loaded.
func (c *compiler) reset() {
	c.Reset()
	*c = compiler{Emitter: c.Emitter, exits: c.exits[:0]}
}

// noteLoops makes an entry of each instruction that the current one can go back to.
func (c *compiler) noteLoops(unit *mach.Unit) {
	for target := range c.code.Body.Successors(int(c.pc)) {
		if target > int(c.pc) {
			continue
		}
		if unit.Loops == nil {
			unit.Loops = map[int32]int32{}
		}
		unit.Loops[int32(target)] = c.OffsetOf(c.labels + Label(target))
	}
}

func (c *compiler) prologue() {
	decline := c.Enter(c.code.Method, c.code.FrameSize)
	if c.counts {
		c.Imm(Sub, D, mach.Word(c.profile.Calls), 1)
		c.Jcc(Less, decline)
	}
	c.LockOnEntry(c.code, decline)
}

// slot is the home of the operand n slots down; 1 is the top and 0 the first free one.
func (c *compiler) slot(n int32) Operand { return mach.Slot(c.in.Top - n*rt.SlotSize) }

func (c *compiler) bit(n int32) uint8 { return 1 << (uint32(c.depth-n) % registerCount) }

func (c *compiler) register(n int32) Reg {
	return mach.StackRegisters()[uint32(c.depth-n)%registerCount]
}

// operand returns the register of the operand n slots down, loading it if need be.
func (c *compiler) operand(n int32, size Size) Reg {
	if c.cached&c.bit(n) == 0 {
		c.Emit(Mov, size, c.register(n), c.slot(n))
	}
	return c.register(n)
}

// spill sends the operand n slots down to its home.
func (c *compiler) spill(n int32) {
	if n <= c.depth && c.cached&c.bit(n) != 0 {
		c.Emit(MovStore, Q, c.register(n), c.slot(n))
		c.cached &^= c.bit(n)
	}
}

func (c *compiler) flush() {
	for n := int32(1); n <= registerCount && c.cached != 0; n++ {
		c.spill(n)
	}
}

// drop forgets the top n operand slots.
func (c *compiler) drop(n int32) {
	for ; n > 0; n-- {
		c.cached &^= c.bit(n)
	}
}

// result replaces the top n slots by the value in the register of the lowest, which it returns.
func (c *compiler) result(n int32) Reg {
	c.drop(n)
	c.cached |= c.bit(n)
	return c.register(n)
}

// leave returns a label at which the interpreter takes over, to do the current instruction from its start.
func (c *compiler) leave(reason mach.Reason) Label {
	site := mach.Site{PC: c.pc, Reason: reason, InRegisters: c.cached}
	if reason == mach.Poll {
		site.Ticks = -1
	}
	if last := len(c.exits) - 1; last < 0 || c.exits[last].site != site {
		c.exits = append(c.exits, exit{c.NewLabel(), site})
	}
	return c.exits[len(c.exits)-1].label
}

// abandon leaves the instruction to the interpreter every time.
func (c *compiler) abandon(reason mach.Reason) {
	c.Leave(mach.Site{PC: c.pc, Reason: reason, InRegisters: c.cached})
	c.cached, c.abandoned = 0, true
}

// object returns the register of a reference operand, checked for null.
func (c *compiler) object(n int32) Reg {
	r := c.operand(n, D)
	c.Emit(Test, D, r, R(r))
	c.Jcc(Equal, c.leave(mach.Rare))
	return r
}

func (c *compiler) instruction() {
	// The two slots that an instruction can push share their registers with these.
	if c.depth >= registerCount-1 {
		c.spill(registerCount)
		c.spill(registerCount - 1)
	}
	switch op := c.in.Quick; {
	case c.in.Op == rt.OpHook || op == bc.Athrow:
		c.abandon(mach.Rare)
	case c.in.HasOnlyMetNull(): // which is also the zero that instanceof gives
		object := c.operand(1, D)
		c.Emit(Test, D, object, R(object))
		c.Jcc(NotEqual, c.leave(mach.Unresolved))
	case rt.IsUnresolved(op):
		c.abandon(mach.Unresolved)
	case rt.IsCall(op):
		c.call()
	case op >= bc.Pop && op <= bc.Swap:
		c.shuffle(op)
	case op >= bc.Iadd && op <= bc.Dcmpg:
		c.arithmetic(op)
	case op >= bc.Ifeq && op <= bc.Return || op == bc.Ifnull || op == bc.Ifnonnull:
		c.control(op)
	default:
		c.access(op)
	}
}

// shuffle does pop, dup and swap from their effects' letters.
func (c *compiler) shuffle(op bc.Op) {
	pops, pushes := op.Effect()
	count := int32(len(pops))
	switch {
	case pushes == "":
		c.drop(count)
	case op == bc.Dup || op == bc.Dup2:
		for n := count; n > 0; n-- {
			from := c.slot(n)
			if c.cached&c.bit(n) != 0 {
				from = R(c.register(n))
			}
			c.Emit(Mov, Q, c.register(n-count), from)
			c.cached |= c.bit(n - count)
		}
	default:
		c.flush()
		for i, letter := range []byte(pushes) {
			c.Emit(Mov, Q, c.register(count-int32(i)), c.slot(count-int32(letter-'a')))
			c.cached |= c.bit(count - int32(i))
		}
	}
}

func (c *compiler) call() {
	in := c.in
	args := in.B / rt.SlotSize
	c.flush()
	var method *rt.Method
	if mach.NeedsReceiver(c.code, c.pc) {
		c.Emit(Mov, D, RAX, c.slot(args))
		c.Emit(Test, D, RAX, R(RAX))
		c.Jcc(Equal, c.leave(mach.Rare))
	}
	if required := c.code.RequiredReceiver(c.pc); required != nil {
		c.Emit(Mov, D, RAX, mach.Field(RAX, heap.ShapeOffset))
		c.TestSubtype(RAX, mach.SupertypeOf(required))
		c.Jcc(NotEqual, c.leave(mach.Rare))
		c.Emit(Mov, D, RAX, c.slot(args))
	}
	switch in.Quick {
	case rt.OpCallVirtual, rt.OpCallInterface:
		if c.counts {
			c.CountReceiver(RAX, c.profile.Cell(c.pc, 0))
		}
		fallthrough
	case rt.OpCallStatic, rt.OpCallSpecial, rt.OpCallChecked:
		method = c.machine.Methods[in.A]
	case rt.OpCallAppendix:
		target, appendix := c.code.Appendix(in)
		c.Emit(Mov, D, RAX, mach.Word(heap.Addr(appendix)))
		c.Emit(MovStore, Q, RAX, c.slot(0))
		method = target
	}
	c.Call(mach.CalleeOf(c.machine, in.Quick, method, in.B), mach.Site{PC: c.pc, CalleeFP: in.Top - in.B})
	if in.Type != 'V' {
		c.Emit(Mov, mach.SizeOf(in.Type), c.result(args), R(RAX))
	}
}
