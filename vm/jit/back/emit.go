package back

import (
	"slices"

	"jdbg/vm/heap"
	"jdbg/vm/jit/ir"
	"jdbg/vm/jit/mach"
	. "jdbg/vm/jit/x64"
	"jdbg/vm/rt"
)

type emitter struct {
	mach.Emitter
	allocation
	f          *ir.Func
	labels     Label
	spills     []int32 // by value: its offset on the machine stack
	frameBytes int32
	literals   map[int64]Label
	states     map[*ir.State]*mach.State

	next *ir.Block // the block that the current one falls into
	// fresh is an object that no collection has seen yet, so that stores into it need no barrier.
	fresh *ir.Value
}

func emit(f *ir.Func, allocated allocation) *mach.Unit {
	e := &emitter{allocation: allocated, f: f, spills: make([]int32, f.NumValues()), literals: map[int64]Label{}, states: map[*ir.State]*mach.State{}}
	e.Assembler = &Assembler{}
	e.labels = e.NewLabels(f.NumBlocks())
	for _, b := range f.Blocks {
		for v := range b.All {
			if e.homeRead.has(v) && v.Op != ir.Param {
				e.spills[v.ID] = e.frameBytes
				e.frameBytes += 8
			}
		}
		e.dropUnreadStores(b)
	}
	unit := &mach.Unit{FrameBytes: e.frameBytes, Extent: f.Extent}
	e.prologue(unit)
	order := e.layOut()
	for i, b := range order {
		if e.next, e.fresh = nil, nil; i+1 < len(order) {
			e.next = order[i+1]
		}
		if b.IsHeader() && b.Freq > 8 {
			e.Align(32)
		}
		e.Bind(e.labels + Label(b.ID))
		e.block(b)
	}
	unit.Size = e.Offset()
	e.Complete(unit)
	return unit
}

func (e *emitter) dropUnreadStores(b *ir.Block) {
	steps := e.steps[b.ID]
	for i := range steps {
		steps[i].moves = slices.DeleteFunc(steps[i].moves, func(m move) bool { return m.to.reg == NoReg && !e.homeRead.has(m.to.Value) })
	}
	e.steps[b.ID] = slices.DeleteFunc(steps, func(s step) bool { return s.value == nil && len(s.moves) == 0 })
}

func (e *emitter) prologue(unit *mach.Unit) {
	if e.f.Loop >= 0 {
		unit.Loops = map[int32]int32{e.f.Loop: 0}
	} else {
		code := e.f.Code
		decline := e.Enter(code.Method, e.f.Extent)
		if e.frameBytes+8 > mach.MachineStackScale*code.StackBase {
			e.Emit(Lea, Q, RAX, Mem(RSP, -e.frameBytes))
			e.Emit(Cmp, Q, RAX, mach.Word(mach.WordMachineLimit))
			e.Jcc(Below, decline)
		}
		e.LockOnEntry(code, decline)
	}
	if e.frameBytes > 0 {
		e.Imm(Sub, Q, R(RSP), e.frameBytes)
	}
}

// skip returns the first block with any code that flow reaches from b.
func (e *emitter) skip(b *ir.Block) *ir.Block {
	for len(e.steps[b.ID]) == 1 && b.Control().Op == ir.Jump && !b.IsHeader() {
		b = b.Succs[0]
	}
	return b
}

func (e *emitter) label(b *ir.Block) Label { return e.labels + Label(e.skip(b).ID) }

// layOut chains each block to its likeliest successor, so that rare ones end up out of the way.
func (e *emitter) layOut() (order []*ir.Block) {
	placed := make([]bool, e.f.NumBlocks())
	for _, b := range e.f.Blocks {
		for b = e.skip(b); b != nil && !placed[b.ID]; b = e.follower(b, placed) {
			placed[b.ID], order = true, append(order, b)
		}
	}
	return order
}

func (e *emitter) follower(b *ir.Block, placed []bool) (best *ir.Block) {
	freq := -1.0
	for _, succ := range b.Succs {
		flow, target := min(b.Freq, succ.Freq), e.skip(succ)
		// A merge waits for a predecessor that brings it much more.
		if !placed[target.ID] && flow > freq && (target.IsHeader() || flow > target.Freq/3) {
			best, freq = target, flow
		}
	}
	return best
}

func (e *emitter) block(b *ir.Block) {
	steps := e.steps[b.ID]
	for i := range steps {
		switch s := &steps[i]; {
		case s.value == nil:
			e.moveAll(s.moves)
		case s.value.Op == ir.Poll && i == len(steps)-2:
			e.Imm(Sub, Q, R(mach.Ticks), int32(s.value.Aux))
			e.Jcc(GreaterEqual, e.label(b.Succs[0]))
			e.Jmp(e.resumableExit(s, e.label(b.Succs[0])))
			return
		case s.value.Op >= ir.Jump:
			e.control(s)
		case s.value.Op >= ir.Load:
			e.effect(s)
		default:
			e.compute(s)
		}
	}
}

func (e *emitter) jumpTo(b *ir.Block) {
	if e.skip(b) != e.next {
		e.Jmp(e.label(b))
	}
}

func (e *emitter) control(s *step) {
	v := s.value
	switch succs := v.Block.Succs; v.Op {
	case ir.Jump:
		e.jumpTo(succs[0])
	case ir.If:
		condition, yes, no := e.test(s), succs[0], succs[1]
		if e.skip(yes) == e.next || e.skip(no) != e.next && no.Freq > yes.Freq {
			condition, yes, no = condition.Not(), no, yes
		}
		e.Jcc(condition, e.label(yes))
		e.jumpTo(no)
	case ir.Switch:
		labels := make([]Label, len(v.Cases.Keys))
		for i, succ := range v.Cases.Succs {
			labels[i] = e.label(succs[succ])
		}
		e.Switch(s.args[0].reg, v.Cases.Keys, labels, e.label(succs[v.Cases.Default]))
	case ir.Leave:
		e.Leave(e.site(s))
	case ir.Return, ir.Throw:
		if len(s.args) > 0 {
			e.fetch(RAX, s.args[0])
		}
		if e.frameBytes > 0 {
			e.Imm(Add, Q, R(RSP), e.frameBytes)
		}
		// Ticks that were charged unchecked must not pile up along a chain of returns.
		e.Imm(Sub, Q, R(mach.Ticks), int32(v.Aux))
		if v.Op == ir.Throw {
			e.JumpStub(mach.StubThrow)
			return
		}
		e.Jcc(Less, e.Defer(func() { e.JumpStub(mach.StubLateReturn) }))
		e.Ret()
	}
}

func sizeOf(v *ir.Value) Size { return mach.SizeOf(v.Type) }

// immediate returns a constant's value if an instruction can hold it.
func immediate(p place) (int32, bool) {
	return int32(p.Aux), p.reg == NoReg && p.Op == ir.Const && (sizeOf(p.Value) == D || p.Aux == int64(int32(p.Aux)))
}

// operand returns a place as a register or as memory.
func (e *emitter) operand(p place) Operand {
	switch {
	case p.reg != NoReg:
		return R(p.reg)
	case p.Op == ir.Const:
		return At(e.literal(p.Aux))
	case p.Op == ir.Object:
		return mach.Word(heap.Addr(p.Aux))
	case p.Op == ir.Param:
		return mach.Slot(int32(p.Aux))
	}
	return Mem(RSP, e.spills[p.ID])
}

func (e *emitter) literal(bits int64) Label {
	if _, known := e.literals[bits]; !known {
		e.literals[bits] = e.Defer(func() { e.Word(uint64(bits)) })
	}
	return e.literals[bits]
}

// fetch copies a place to any register, leaving the flags alone.
func (e *emitter) fetch(dst Reg, p place) {
	switch size := sizeOf(p.Value); {
	case p.reg != NoReg:
		e.Move(size, dst, p.reg)
	case p.Op == ir.Const && !dst.IsVector():
		e.MovImm(dst, uint64(p.Aux)<<(64-8*size)>>(64-8*size))
	case p.Is(0):
		e.Vex(Xorps, D, dst, dst, R(dst))
	default:
		e.Load(p.Type, dst, e.operand(p))
	}
}

// put copies a place to a slot or a spill, all eight bytes of it.
func (e *emitter) put(to Operand, p place) {
	if n, ok := immediate(p); ok && (n >= 0 || sizeOf(p.Value) == Q) {
		e.StoreImm(Q, to, n)
	} else if p.reg != NoReg && p.Type != 'F' {
		e.Store('J', p.reg, to)
	} else {
		e.fetch(RAX, p)
		e.Store('J', RAX, to)
	}
}

// moveAll makes moves as if at once. When every target is still another's source, one source goes to RDX.
func (e *emitter) moveAll(moves []move) {
	reads := func(m move, p place) bool { return m.from.reg == p.reg && (p.reg != NoReg || m.from.Value == p.Value) }
	for len(moves) > 0 {
		i := slices.IndexFunc(moves, func(m move) bool {
			return !slices.ContainsFunc(moves, func(other move) bool { return other != m && reads(other, m.to) })
		})
		if i < 0 {
			blocked := moves[0].to
			parked := false
			for i := range moves {
				if reads(moves[i], blocked) {
					if !parked {
						e.fetch(RDX, moves[i].from)
					}
					moves[i].from.reg, parked = RDX, true
				}
			}
			continue
		}
		if m := moves[i]; m.to.reg == NoReg {
			e.put(e.operand(m.to), m.from)
		} else {
			e.fetch(m.to.reg, m.from)
		}
		moves = slices.Delete(moves, i, i+1)
	}
}

func (e *emitter) effect(s *step) {
	switch v := s.value; v.Op {
	case ir.Load:
		e.Load(v.Mem, s.dst, e.address(v, s.args))
	case ir.Store:
		e.store(s)
	case ir.Address:
		e.Emit(Lea, Q, s.dst, e.address(v, s.args))
	case ir.New:
		e.allocate(s)
	case ir.Guard:
		e.Jcc(e.test(s).Not(), e.exit(s))
	case ir.Tick:
		e.Imm(Sub, Q, R(mach.Ticks), int32(v.Aux))
	case ir.Poll:
		done := e.NewLabel()
		e.Imm(Sub, Q, R(mach.Ticks), int32(v.Aux))
		e.Jcc(Less, e.resumableExit(s, done))
		e.Bind(done)
	case ir.Call:
		e.call(s)
	case ir.Lock:
		e.TryLock(s.args[0].reg, int32(v.Aux))
		e.Jcc(NotEqual, e.exit(s))
	case ir.Unlock:
		if len(s.args) == 0 {
			e.TryUnlockLatest()
		} else {
			e.TryUnlock(s.args[0].reg)
		}
		e.Jcc(NotEqual, e.exit(s))
	case ir.Raise:
		done := e.NewLabel()
		ask := e.resumableExit(s, done)
		e.TestUnseen(s.args[0].reg, int32(v.Aux), e.Defer(func() {
			e.Store('L', s.args[0].reg, mach.Word(mach.WordThrown))
			e.Jmp(ask)
		}))
		e.Bind(done)
	case ir.Stride:
		e.stride(s)
	case ir.Vector:
		e.vector(s)
	case ir.CurrentThread:
		e.Emit(Mov, D, RAX, mach.Word(heap.Addr(v.Aux)))
		e.Emit(Mov, D, s.dst, mach.Record(RAX, 0))
	}
}

func (e *emitter) address(v *ir.Value, args []place) Operand {
	switch {
	case len(args) == 0:
		return mach.Word(heap.Addr(v.Aux))
	case args[0].Op == ir.Address && len(args) == 1:
		return Mem(args[0].reg, int32(v.Aux))
	case args[0].Op == ir.Address:
		return Indexed(args[0].reg, args[1].reg, v.Shift, int32(v.Aux))
	case len(args) == 1:
		return mach.Field(args[0].reg, int32(v.Aux))
	}
	return e.Element(args[0].reg, args[1].reg, v.Shift, int32(v.Aux))
}

func (e *emitter) store(s *step) {
	v, last := s.value, len(s.args)-1
	to, value := e.address(v, s.args[:last]), s.args[last]
	if n, ok := immediate(value); ok {
		e.StoreImm(Size(rt.SizeOfType(v.Mem)), to, n)
		return // a constant reference is null or pinned, and needs no barrier
	}
	if value.reg == NoReg {
		e.fetch(RDX, value)
		value.reg = RDX
	}
	switch e.Store(v.Mem, value.reg, to); {
	case v.Mem != 'L' || last > 0 && s.args[0].Value == e.fresh:
	case last == 0:
		e.MarkStatic(heap.Addr(v.Aux))
	case v.OfInstance:
		e.MarkObject(s.args[0].reg)
	default:
		e.MarkSlot(to)
	}
}

// isShortArray reports whether an allocation is of an array with a small, constant length.
func isShortArray(v *ir.Value) bool {
	return len(v.Args) == 1 && v.Args[0].Op == ir.Const && uint64(v.Args[0].Aux)<<mach.ElementShift(v.Class.Component.Type) <= 128 && v.Args[0].Aux >= 0
}

func (e *emitter) allocate(s *step) {
	v, done := s.value, e.NewLabel()
	switch full := e.resumableExit(s, done); {
	case len(s.args) == 0:
		e.New(v.Class.Shape, int32(v.Aux), -1, full)
	case isShortArray(v):
		length := int32(v.Args[0].Aux)
		e.New(v.Class.Shape, (heap.ArrayBase+length<<mach.ElementShift(v.Class.Component.Type)+7)&^7, length, full)
	default:
		e.NewArray(v.Class.Shape, mach.ElementShift(v.Class.Component.Type), s.args[0].reg, full)
	}
	e.Bind(done)
	e.Move(D, s.dst, RAX)
	e.fresh = v
}

func (e *emitter) call(s *step) {
	v := s.value
	offset := int32(v.Aux)
	for _, arg := range s.args {
		e.put(mach.Slot(offset), arg)
		offset += 2 * int32(sizeOf(arg.Value))
	}
	site := e.site(s)
	site.CalleeFP, site.Catches = int32(v.Aux), v.Catches
	if e.Call(*v.Callee, site); s.dst != NoReg {
		e.Move(sizeOf(v), s.dst, RAX)
	}
	e.fresh = nil
}
