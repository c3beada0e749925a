package optimize

import (
	"cmp"
	"math"
	"slices"

	"jdbg/vm/jit/ir"
	"jdbg/vm/rt"
)

// A loop becomes an ir.Kernel if it counts up by one, and touches only consecutive
// elements of primitive arrays, whose range checks have gone. It may accumulate
// one int or long; sums of floats are not reordered, so those loops stay as they are.
// Or it may search: test ints, before it stores anything, and leave. The kernel then
// stops short of the round in which that happens, and the loop itself finds the place.

// fewestSearchTrips allows for that last round being done twice.
const fewestSearchTrips = 32

// planner translates a loop's body to a kernel.
type planner struct {
	straightLoop
	kernel ir.Kernel
	// inputs are the loop's values that become the Vector's arguments: accesses for their addresses, and scalars.
	inputs []input
	// lanes has the number of each value that is in the kernel.
	lanes            map[*ir.Value]int
	numbers          int
	total            *ir.Value // the phi that accumulates
	widest           int
	searches, failed bool
}

type input struct {
	*ir.Value
	isAddress bool
}

func (l straightLoop) vectorise() bool {
	p := &planner{straightLoop: l, lanes: map[*ir.Value]int{}, kernel: ir.Kernel{Ticks: l.ticks, Counter: ir.NoLanes}}
	if l.step != 1 || !p.findTotal() || !p.plan() {
		return false
	}
	var bound *ir.Value
	l.loop.Preheader().InsertLast(func() { bound = p.excludeOverlap(l.bound(p.kernel.Lanes)) })
	l.prepend(bound, 2*p.kernel.Lanes, p.fill)
	return true
}

// findTotal reports whether nothing passes from one iteration to the next but the variable and a total.
func (p *planner) findTotal() bool {
	carried := []*ir.Value{p.phi.Args[1].Plain()}
	for _, phi := range p.loop.Header.Phis {
		if phi == p.phi {
			continue
		}
		if p.total != nil || phi.Type != 'I' && phi.Type != 'J' {
			return false
		}
		p.total, carried = phi, append(carried, phi.Args[1].Plain())
	}
	for v := range p.poll.Exit.Values {
		if !p.isInvariant(v) && !slices.Contains(carried, v) && p.slope(v) == 0 {
			return false
		}
	}
	return true
}

func (p *planner) plan() bool {
	for _, v := range p.body {
		switch {
		case v.Op == ir.Virtual:
			return false
		case v.Op == ir.Guard && v != p.guard:
			p.require(v.Test())
		case v.Op == ir.If:
			p.require(v.Block.TestFor(v.Block.Succs[slices.IndexFunc(v.Block.Succs, p.loop.Contains)]))
		case v.Op == ir.Load || v.Op == ir.Store:
			p.access(v)
		}
	}
	addresses := len(slices.DeleteFunc(slices.Clone(p.inputs), func(in input) bool { return !in.isAddress }))
	if p.total != nil && !p.hash() {
		p.accumulate()
	}
	p.kernel.Lanes = p.fittingLanes()
	p.narrow()
	if counter := p.kernel.Counter; counter != ir.NoLanes {
		p.add(ir.Add, 'I', counter, p.constant('I', int64(p.kernel.Lanes)))
		p.carry(counter)
	}
	return !p.failed && addresses > 0 && addresses <= ir.KernelAddresses && int64(p.kernel.Lanes)*p.ticks <= ir.MostTicksPerPoll &&
		!p.dependsOnNeighbours() && p.assignRegisters()
}

func (p *planner) fittingLanes() int { return 32 / max(p.widest, 4) }

// require stops the kernel unless a test holds in every lane.
func (p *planner) require(t ir.Test) {
	stored := slices.ContainsFunc(p.kernel.Steps, func(step ir.Step) bool { return step.Op == ir.Store })
	if stored || p.total != nil || t.X.Type != 'I' || t.Cond > ir.Le || !isLong(p.loop, fewestSearchTrips) {
		p.fail()
		return
	}
	mask, inverted := p.compare(t)
	step := ir.Step{Op: ir.Guard, Cond: ir.Ne, Type: 'I'}
	if inverted {
		step.Cond = ir.Eq
	}
	p.emit(step, mask)
	p.searches = true
}

// compare returns a mask of the lanes in which a test of ints holds or, if inverted, fails.
func (p *planner) compare(t ir.Test) (mask int, inverted bool) {
	if inverted = t.Cond&1 != 0; inverted {
		t = t.Not()
	}
	if t.Cond == ir.Lt {
		t = t.Swapped()
	}
	return p.emit(ir.Step{Op: ir.Holds, Cond: t.Cond, Type: 'I'}, p.of(t.X), p.of(t.Y)), inverted
}

// narrow gives lanes the size of the elements, if those are all alike and no step depends on the bits above them.
func (p *planner) narrow() {
	k, loaded := &p.kernel, map[int]bool{}
	var mem byte
	for _, step := range k.Steps {
		switch step.Op {
		case ir.Load, ir.Store:
			if mem = cmp.Or(mem, step.Mem); mem != step.Mem {
				return
			}
			loaded[step.Dst] = true
		case ir.Holds:
			if step.Cond != ir.Eq || !loaded[step.X] || !loaded[step.Y] {
				return
			}
		case ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor, ir.Guard:
		default:
			return
		}
	}
	size := rt.SizeOfType(mem)
	if size >= 4 || p.total != nil || k.Counter != ir.NoLanes || int64(32/size)*p.ticks > ir.MostTicksPerPoll || !isLong(p.loop, float64(64/size)) {
		return
	}
	k.Lanes, k.Narrow = 32/size, mem
}

func (p *planner) fail() int {
	p.failed = true
	return 0
}

func (p *planner) number(typ byte) int {
	p.failed = p.failed || typ == 'L'
	p.numbers, p.widest = p.numbers+1, max(p.widest, rt.SizeOfType(typ))
	return p.numbers - 1
}

func (p *planner) emit(step ir.Step, args ...int) int {
	args = append(args, ir.NoLanes, ir.NoLanes, ir.NoLanes)
	step.Dst, step.X, step.Y, step.Z = p.number(step.Type), args[0], args[1], args[2]
	p.kernel.Steps = append(p.kernel.Steps, step)
	return step.Dst
}

func (p *planner) add(op ir.Op, typ byte, args ...int) int {
	return p.emit(ir.Step{Op: op, Type: typ}, args...)
}

// carry makes the last step write an input, which so has a new value in the next round.
func (p *planner) carry(input int) { p.kernel.Steps[len(p.kernel.Steps)-1].Dst = input }

// broadcast returns the number of a new input that starts with a scalar in every lane.
func (p *planner) broadcast(v *ir.Value) int {
	p.inputs, p.kernel.Inputs = append(p.inputs, input{v, false}), append(p.kernel.Inputs, p.number(v.Type))
	return p.numbers - 1
}

func (p *planner) constant(typ byte, bits int64) int { return p.of(p.Constant(ir.Const, typ, bits)) }

func (p *planner) access(v *ir.Value) {
	switch {
	case v.Alias < ir.FirstAlias || v.Mem == 'L' || len(v.Args) == 0 || !p.isInvariant(v.Args[0]):
		p.fail()
	case v.Op == ir.Load && (len(v.Args) == 1 || p.isInvariant(v.Args[1])): // only a store to some array kept it in the loop
		p.failed = p.failed || p.searches // it is read before the kernel, where an earlier test would not protect it
		p.lanes[v] = p.broadcast(v)
	case !isElementAccess(v) || p.slope(v.Args[1]) != 1 || 1<<v.Shift != rt.SizeOfType(v.Mem):
		p.fail()
	case v.Op == ir.Load:
		p.lanes[v] = p.emit(ir.Step{Op: ir.Load, Type: v.Type, Mem: v.Mem, Address: p.address(v)})
	default:
		value := v.Args[2].Plain()
		if value.Op == ir.Convert && value.Mem == v.Mem {
			value = value.Args[0]
		}
		stored := p.of(value)
		if size := rt.SizeOfType(v.Mem); size < 4 { // packing would saturate
			stored = p.add(ir.And, 'I', stored, p.constant('I', 1<<(8*size)-1))
		}
		p.emit(ir.Step{Op: ir.Store, Type: value.Type, Mem: v.Mem, Address: p.address(v)}, stored)
	}
}

// address returns which of the Vector's arguments points to an access's element.
func (p *planner) address(v *ir.Value) int {
	i := slices.IndexFunc(p.inputs, func(in input) bool { return in.isAddress && isSameElement(in.Value, v) })
	if i < 0 {
		i = len(p.inputs)
		p.inputs, p.kernel.Inputs = append(p.inputs, input{v, true}), append(p.kernel.Inputs, ir.NoLanes)
	}
	if v.Op == ir.Store {
		p.inputs[i].Value = v
	}
	return i + 1
}

func isSameElement(a, b *ir.Value) bool {
	return a.Args[0].Plain() == b.Args[0].Plain() && a.Args[1].Plain() == b.Args[1].Plain() && a.Shift == b.Shift
}

// conflicts yields each store with each other access that may touch what it writes.
func (p *planner) conflicts(yield func(store, other input) bool) {
	for i, store := range p.inputs {
		for j, other := range p.inputs {
			isAccess := other.isAddress || other.Op == ir.Load && !p.isInvariant(other.Value)
			if store.isAddress && store.Op == ir.Store && i != j && isAccess && other.Alias == store.Alias && !yield(store, other) {
				return
			}
		}
	}
}

// dependsOnNeighbours reports whether the test of excludeOverlap is bound to fail.
func (p *planner) dependsOnNeighbours() bool {
	base := func(index *ir.Value) *ir.Value {
		if index = index.Plain(); index.Op == ir.Add && index.Args[1].Op == ir.Const {
			return index.Args[0].Plain()
		}
		return index
	}
	for store, other := range p.conflicts {
		if store.Args[0].Plain() == other.Args[0].Plain() && (!other.isAddress || base(store.Args[1]) == base(other.Args[1])) {
			return true
		}
	}
	return false
}

// excludeOverlap returns bound, or one that nothing is short of if one round's lanes could touch each other's elements.
func (p *planner) excludeOverlap(bound *ir.Value) *ir.Value {
	b, first := p.loop.Preheader(), p.phi.Args[0]
	choose := func(t ir.Test, yes, no *ir.Value) *ir.Value { return b.Append(p.NewTest(ir.Select, 'I', t, yes, no)) }
	long := func(n int64) *ir.Value { return p.Constant(ir.Const, 'J', n) }
	never := p.Int(math.MinInt32)
	for store, other := range p.conflicts {
		if !other.isAddress || other.Shift != store.Shift {
			bound = choose(ir.Test{Cond: ir.Eq, X: store.Args[0], Y: other.Args[0]}, never, bound)
			continue
		}
		reach := int64(p.kernel.Lanes) << store.Shift
		apart := b.Append(p.NewValue(ir.Sub, 'J', p.addressAt(b, store.Value, first), p.addressAt(b, other.Value, first)))
		near := ir.Test{Cond: ir.Below, X: b.Append(p.NewValue(ir.Add, 'J', apart, long(reach-1))), Y: long(2*reach - 1)}
		bound = choose(ir.Test{Cond: ir.Eq, X: apart, Y: long(0)}, bound, choose(near, never, bound))
	}
	return bound
}

// addressAt computes in a block the address of an access's element when the variable is at.
func (p *planner) addressAt(b *ir.Block, access, at *ir.Value) *ir.Value {
	v := p.NewValue(ir.Address, 'J', access.Args[0].Plain(), p.substitute(p.Func, b, access.Args[1], at))
	v.Shift, v.Aux = access.Shift, access.Aux
	return b.Append(v)
}

// assignRegisters renumbers the kernel so that a register is used again after its value's last use. It reports whether they suffice.
func (p *planner) assignRegisters() bool {
	k := &p.kernel
	lastUse, registers := make([]int, p.numbers), slices.Repeat([]int{ir.NoLanes}, p.numbers)
	for i, step := range k.Steps {
		for _, number := range [...]int{step.X, step.Y, step.Z} {
			if number != ir.NoLanes {
				lastUse[number] = i
			}
		}
	}
	busyUntil := slices.Repeat([]int{-1}, ir.KernelRegisters)
	assign := func(number *int, at int) {
		if *number == ir.NoLanes {
			return
		}
		if registers[*number] == ir.NoLanes {
			free := slices.IndexFunc(busyUntil, func(until int) bool { return until <= at })
			p.failed = p.failed || free < 0
			registers[*number], busyUntil[max(free, 0)] = max(free, 0), lastUse[*number]
		}
		*number = registers[*number]
	}
	for i, number := range k.Inputs {
		if number != ir.NoLanes {
			lastUse[number] = len(k.Steps)
			assign(&k.Inputs[i], -1)
		}
	}
	for i := range k.Steps {
		step := &k.Steps[i]
		for _, number := range [...]*int{&step.X, &step.Y, &step.Z, &step.Dst} {
			assign(number, i)
		}
	}
	if assign(&k.Counter, -1); p.total != nil {
		assign(&k.Total.Dst, -1)
	}
	return !p.failed
}

// fill is the body of the wide loop.
func (p *planner) fill(c *copier) (poll *ir.Value) {
	b, at := c.block, c.of(p.phi)
	compute := func(op ir.Op, typ byte, args ...*ir.Value) *ir.Value { return b.Append(p.NewValue(op, typ, args...)) }
	count := compute(ir.Stride, 'I', compute(ir.Sub, 'I', compute(ir.Add, 'I', p.limit, p.Int(p.slack+1)), at))
	args := []*ir.Value{count}
	for _, in := range p.inputs {
		switch {
		case in.isAddress:
			args = append(args, p.addressAt(b, in.Value, at))
		case in.Op == ir.Load && !p.isInvariant(in.Value):
			load := b.Append(c.copy(in.Value, 0))
			for i, arg := range load.Args {
				load.Args[i] = arg.Plain()
			}
			args = append(args, load)
		default:
			args = append(args, c.of(in.Value))
		}
	}
	vector := compute(ir.Vector, 'V', args...)
	count.Kernel, vector.Kernel = &p.kernel, &p.kernel
	if p.total != nil {
		vector.Type = p.total.Type
		total := vector
		if p.kernel.Factor == 0 {
			total = compute(p.kernel.Total.Op, vector.Type, c.of(p.total), vector)
		}
		c.copies[p.total.Args[1].Plain()], c.copies[p.total] = total, total
	}
	if p.searches {
		vector.Type = 'I'
		c.bound = b.Append(p.NewTest(ir.Select, 'I', ir.Test{Cond: ir.Eq, X: vector, Y: count}, c.bound, p.Int(math.MinInt32)))
		count = vector
	}
	next := compute(ir.Add, 'I', at, count)
	last := compute(ir.Sub, 'I', next, p.Int(1))
	for v := range p.poll.Exit.Values {
		if p.slope(v) != 0 {
			c.copies[v] = p.substitute(p.Func, b, v, last)
		}
	}
	poll = c.copy(p.poll, 0)
	poll.Aux, c.copies[p.phi] = 0, next
	return poll
}
