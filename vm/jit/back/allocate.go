package back

import (
	"slices"

	"jdbg/vm/jit/ir"
	"jdbg/vm/jit/mach"
	"jdbg/vm/jit/x64"
)

// place is where an instruction finds a value: in reg, or if that is NoReg at its home or as a constant.
type place struct {
	*ir.Value
	reg x64.Reg
}

func home(v *ir.Value) place { return place{v, x64.NoReg} }

// step is one thing for the emitter to do.
type step struct {
	// value is the instruction, or nil for moves.
	value *ir.Value
	args  []place
	dst   x64.Reg
	// moves all happen at once.
	moves []move

	*whereabouts // at an exit
}

type whereabouts struct {
	registers []mach.Binding
	homeRefs  []*ir.Value
}

// A move to a home is left out if nothing ever reads that home.
type move struct{ to, from place }

// registerFile says where each live value is, at one point.
type registerFile struct {
	holds  [x64.NumRegs]*ir.Value
	atHome set
}

func (r *registerFile) find(v *ir.Value) x64.Reg {
	return x64.Reg(slices.Index(r.holds[:], v)) // -1 is NoReg
}

func (r *registerFile) clone() *registerFile { return &registerFile{r.holds, slices.Clone(r.atHome)} }

// allocation is the allocator's result.
type allocation struct {
	steps    [][]step // by block
	homeRead set
}

type allocator struct {
	allocation
	*liveness
	*registerFile
	atStart, atEnd []*registerFile // by block
	wish           []x64.Reg       // by phi

	block    *ir.Block
	position int32
	busy     uint32 // the registers that the current instruction has claimed
}

func registersFor(v *ir.Value) []x64.Reg {
	if v.IsFloat() {
		return vectorRegisters[:]
	}
	return generalRegisters[:]
}

var (
	generalRegisters = [...]x64.Reg{x64.RCX, x64.RSI, x64.RDI, x64.R8, x64.R9, x64.R10, x64.R11, x64.R12, x64.R13, x64.RBP}
	vectorRegisters  = [...]x64.Reg{
		x64.X0, x64.X0 + 1, x64.X0 + 2, x64.X0 + 3, x64.X0 + 4, x64.X0 + 5, x64.X0 + 6, x64.X0 + 7,
		x64.X0 + 8, x64.X0 + 9, x64.X0 + 10, x64.X0 + 11, x64.X0 + 12, x64.X0 + 13, x64.X14,
	}
)

func allocate(f *ir.Func) allocation {
	a := allocator{liveness: analyse(f), atStart: make([]*registerFile, f.NumBlocks()), atEnd: make([]*registerFile, f.NumBlocks())}
	a.steps, a.homeRead = make([][]step, f.NumBlocks()), a.newSet()
	a.wish = slices.Repeat([]x64.Reg{x64.NoReg}, f.NumValues())
	for _, b := range f.Blocks {
		a.block, a.position = b, a.start[b.ID]
		a.enter(b)
		if len(b.Preds) > 1 {
			a.atStart[b.ID] = a.clone()
		}
		a.steps[b.ID] = make([]step, 0, len(b.Values)+len(b.Values)/4+1)
		for i, dying := range a.deathsIn(b) {
			a.position++
			a.instruction(b.Values[i], dying)
		}
		a.atEnd[b.ID] = a.registerFile
	}
	for _, b := range f.Blocks {
		if len(b.Succs) == 1 && len(b.Succs[0].Preds) > 1 {
			a.connect(b, b.Succs[0])
		}
	}
	return a.allocation
}

func (a *allocator) add(s step) { a.steps[a.block.ID] = append(a.steps[a.block.ID], s) }

func (a *allocator) forget(values ...*ir.Value) {
	for _, v := range values {
		if a.atHome.remove(v); a.find(v) != x64.NoReg {
			a.holds[a.find(v)] = nil
		}
	}
}

// locate returns where a value is, without moving it.
func (a *allocator) locate(in *registerFile, v *ir.Value) place {
	p := place{v, in.find(v)}
	if p.reg == x64.NoReg && needsPlace(v) {
		if !in.atHome.has(v) {
			panic("the register allocator has lost " + v.String())
		}
		a.homeRead.add(v)
	}
	return p
}

func (a *allocator) evict(r x64.Reg) {
	if v := a.holds[r]; v != nil && !a.atHome.has(v) {
		a.add(step{moves: []move{{home(v), place{v, r}}}})
		a.atHome.add(v)
	}
	a.holds[r] = nil
}

// free returns an empty register for a value, one of those preferred if possible, or NoReg.
func (a *allocator) free(v *ir.Value, preferred ...x64.Reg) x64.Reg {
	for _, candidates := range [...][]x64.Reg{preferred, registersFor(v)} {
		for _, r := range candidates {
			if r != x64.NoReg && r.IsVector() == v.IsFloat() && a.holds[r] == nil && a.busy>>r&1 == 0 {
				return r
			}
		}
	}
	return x64.NoReg
}

// claim returns a register for a value, evicting whichever other is needed latest if it must.
func (a *allocator) claim(v *ir.Value, preferred ...x64.Reg) x64.Reg {
	r := a.free(v, preferred...)
	if r == x64.NoReg {
		farthest := int64(-1)
		for _, candidate := range registersFor(v) {
			if a.busy>>candidate&1 != 0 {
				continue
			}
			distance := int64(a.distance(a.holds[candidate], a.position, a.block.Loop))
			if a.atHome.has(a.holds[candidate]) { // it costs no store
				distance += distance/2 + 1
			}
			if distance > farthest {
				r, farthest = candidate, distance
			}
		}
		a.evict(r)
	}
	a.busy |= 1 << r
	return r
}

// wishOf is the register of the phi that a value will end up in, if that is known.
func (a *allocator) wishOf(v *ir.Value) x64.Reg {
	for range 4 {
		if a.wish[v.ID] != x64.NoReg || a.phiOf[v.ID] == nil {
			break
		}
		v = a.phiOf[v.ID]
	}
	return a.wish[v.ID]
}

func (a *allocator) load(v *ir.Value) place {
	from := a.locate(a.registerFile, v)
	to := place{v, a.claim(v, a.wishOf(v))}
	if a.add(step{moves: []move{{to, from}}}); needsPlace(v) {
		a.holds[to.reg] = v
	}
	return to
}

func takesAllRegisters(v *ir.Value) bool { return v.Op == ir.Call || v.Op == ir.Vector }

// takesAnywhere reports whether the emitter can use an argument from its home, or as a constant.
func takesAnywhere(v *ir.Value, arg int) bool {
	switch {
	case takesAllRegisters(v) || v.Op == ir.Return || v.Op == ir.Throw:
		return true
	case v.Op == ir.Store:
		return arg == len(v.Args)-1 && v.Args[arg].IsConstant()
	case v.Op == ir.New:
		return isShortArray(v)
	case v.IsTest():
		return arg == 1 && (v.Cond < ir.FloatEq || v.Cond >= ir.Instance && v.Cond < ir.Storable)
	case v.Op >= ir.Shl && v.Op <= ir.Shr:
		return arg == 1 && v.Args[1].Op == ir.Const
	}
	return arg == 1 && (v.Op.IsCommutative() || v.Op == ir.Sub || v.Op == ir.Div && v.IsFloat())
}

func (a *allocator) instruction(v *ir.Value, dying deaths) {
	if v.Op == ir.Param {
		a.atHome.add(v)
		a.forget(dying.late...)
		return
	}
	s := step{value: v, args: make([]place, len(v.Args)), dst: x64.NoReg}
	a.busy = 0
	for _, arg := range v.Args {
		if r := a.find(arg); r != x64.NoReg {
			a.busy |= 1 << r
		}
	}
	for i, arg := range v.Args {
		s.args[i] = a.locate(a.registerFile, arg)
		if s.args[i].reg != x64.NoReg {
			continue
		}
		worthLoading := needsPlace(arg) && !takesAllRegisters(v) && !slices.Contains(dying.early, arg) && a.free(arg) != x64.NoReg
		if worthLoading || !takesAnywhere(v, i) {
			s.args[i] = a.load(arg)
		}
	}
	a.forget(dying.early...)
	if takesAllRegisters(v) {
		for r := range x64.Reg(x64.NumRegs) {
			a.evict(r)
		}
	}
	if v.Type != 'V' {
		s.dst = a.claimResult(v, s.args)
	}
	a.describeExit(&s)
	if a.add(s); s.dst != x64.NoReg {
		a.holds[s.dst] = v
	}
	a.forget(dying.late...)
}

// claimResult may reuse the register of an argument that dies here: the emitter reads all before it writes.
func (a *allocator) claimResult(v *ir.Value, args []place) x64.Reg {
	preferred := []x64.Reg{a.wishOf(v)}
	for _, arg := range args {
		if arg.reg != x64.NoReg && a.holds[arg.reg] == nil && v.Op != ir.New {
			a.busy &^= 1 << arg.reg
			preferred = append(preferred, arg.reg)
		}
	}
	r := a.claim(v, preferred...)
	if phi := a.phiOf[v.ID]; phi != nil && a.wishOf(phi) == x64.NoReg {
		a.wish[phi.ID] = r
	}
	return r
}

func (a *allocator) describeExit(s *step) {
	if s.value.Exit == nil {
		return
	}
	for v := range s.value.Exit.Values {
		a.locate(a.registerFile, v)
	}
	s.whereabouts = &whereabouts{}
	var buffer [x64.NumRegs]mach.Binding
	registers := buffer[:0]
	for r, v := range a.holds {
		if v != nil {
			registers = append(registers, mach.Binding{Value: uint16(v.ID), Reg: x64.Reg(r), IsRef: v.Type == 'L'})
		}
	}
	s.registers = slices.Clone(registers)
	if s.value.Op == ir.Call || s.value.Op == ir.New { // the collector may run
		for id := range a.atHome.ids {
			if a.values[id].Type == 'L' {
				s.homeRefs = append(s.homeRefs, a.values[id])
			}
		}
	}
}
