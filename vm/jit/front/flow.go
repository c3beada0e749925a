package front

import (
	"slices"

	bc "jdbg/vm/bytecode"
	"jdbg/vm/jit/ir"
	"jdbg/vm/jit/mach"
)

// path is a way of arriving somewhere: a block with no control value yet, and the values that it brings.
type path struct {
	block    *ir.Block
	ticks    int
	monitors *ir.Monitor
	slots    []*ir.Value
}

type loopHead struct {
	block    *ir.Block
	phis     []*ir.Value // by slot
	monitors *ir.Monitor
}

// suspend ends the current path for now.
func (b *builder) suspend(slots ...*ir.Value) path {
	p := path{b.Block, b.ticks, b.monitors, slots}
	b.Block = nil
	return p
}

// translate follows the current frame's code from its entry, where the current path stands.
func (b *builder) translate() {
	f := b.frame
	f.arrived, f.headers = make([][]path, len(f.graph.nodes)), make([]*loopHead, len(f.graph.nodes))
	f.arrived[0] = []path{b.suspend(f.keptSlots(f.graph.nodes[0].pc, 0)...)}
	for _, n := range f.graph.nodes {
		if len(f.arrived[n.order]) == 0 {
			continue
		}
		f.pc, f.node = n.pc, n
		if copy(f.slots, b.join(f.arrived[n.order])); len(n.latches) > 0 {
			b.startLoop(n)
		}
		for ; b.Block != nil; f.pc++ {
			if f.state = nil; !b.instruction() && f.pc == n.end && b.Block != nil {
				b.goTo(f.pc + 1)
			}
		}
	}
}

// join continues from where the paths meet, and returns their merged values.
func (b *builder) join(paths []path) []*ir.Value {
	if len(paths) == 0 {
		return nil
	}
	b.monitors = paths[0].monitors
	for _, p := range paths {
		b.requireMonitors(p.monitors)
	}
	switch len(paths) {
	case 1:
		b.Block, b.ticks = paths[0].block, paths[0].ticks
		return paths[0].slots
	case 2:
		if slots, ok := b.joinBySelecting(paths[0], paths[1]); ok {
			return slots
		}
	}
	ticks, freq := paths[0].ticks, 0.0
	var preds []*ir.Block
	for _, p := range paths {
		ticks, freq, preds = min(ticks, p.ticks), freq+p.block.Freq, append(preds, p.block)
	}
	for _, p := range paths {
		b.Block, b.ticks = p.block, p.ticks
		b.chargeTicks(ticks)
		b.effect(ir.Jump, 'V', 0, nil)
	}
	merge := b.NewBlock(freq, preds...)
	slots := slices.Clone(paths[0].slots)
	for slot := range slots {
		args, same := b.inputs(paths, slot)
		switch b.Block = merge; {
		case args == nil:
			slots[slot] = nil
		case !same:
			slots[slot] = b.NewPhi(merge, args[0].Type, args...)
			slots[slot].Known = commonKnown(args)
		case !slices.Contains(args, b.best(slots[slot])):
			// Each path has tested it in its own way, and what uses it must stay below them all.
			b.refine(slots[slot], b.effect(ir.Anchor, 'V', 0, nil), commonKnown(args))
		}
	}
	b.Block = merge
	return slots
}

// inputs returns what each path brings in a slot, or nil if they have no type in common.
func (b *builder) inputs(paths []path, slot int) (args []*ir.Value, same bool) {
	first := paths[0].slots[slot]
	same = true
	for _, p := range paths {
		v := p.slots[slot]
		if v == nil || v.Type != first.Type {
			return nil, false
		}
		same = same && v == first
	}
	if same && len(b.refined[first.Plain()]) == 0 {
		return paths[0].slots[slot:][:1], true
	}
	for _, p := range paths {
		b.Block = p.block
		args = append(args, b.best(p.slots[slot]))
	}
	return args, same
}

// joinBySelecting undoes a branch whose arms only choose between values, if it is hard to predict or the values are constants.
func (b *builder) joinBySelecting(yes, no path) ([]*ir.Value, bool) {
	if len(yes.block.Preds) != 1 || !slices.Equal(yes.block.Preds, no.block.Preds) || yes.ticks != no.ticks {
		return nil, false
	}
	fork := yes.block.Preds[0]
	branch := fork.Control()
	if fork.Succs[0] != yes.block {
		yes, no = no, yes
	}
	const mostWork, mostSelects, leastShare = 4, 2, 0.15
	var work []*ir.Value
	for _, v := range slices.Concat(yes.block.Values, no.block.Values) {
		if v.Op != ir.Anchor && v.Op != ir.Pi {
			work = append(work, v)
		}
	}
	unsafe := func(v *ir.Value) bool {
		return !v.Op.IsPure() || v.Op == ir.Div || v.Op == ir.Rem || v.Op == ir.Meta || v.IsFloat() ||
			slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return arg.Op == ir.Pi })
	}
	if branch.Op != ir.If || len(work) > mostWork || slices.ContainsFunc(work, unsafe) {
		return nil, false
	}
	unpredictable := min(yes.block.Freq, no.block.Freq) > leastShare*fork.Freq
	var differing []int
	for slot, x := range yes.slots {
		if y := no.slots[slot]; x != y && x != nil && y != nil && x.Type == y.Type {
			if x.IsFloat() || x.Type == 'L' || !unpredictable && (!x.IsConstant() || !y.IsConstant()) {
				return nil, false
			}
			differing = append(differing, slot)
		}
	}
	if len(differing) > mostSelects || slices.ContainsFunc(slices.Concat(yes.slots, no.slots), func(v *ir.Value) bool {
		return v != nil && v.Op == ir.Pi && !v.Block.Dominates(fork)
	}) {
		return nil, false
	}

	fork.Values, fork.Succs = fork.Values[:len(fork.Values)-1], nil
	b.Block, b.ticks = fork, yes.ticks
	for _, v := range work {
		fork.Append(v)
	}
	slots := slices.Clone(yes.slots)
	for slot, x := range slots {
		if slices.Contains(differing, slot) {
			slots[slot] = b.Add(b.NewTest(ir.Select, x.Type, branch.Test(), x, no.slots[slot]))
		} else if x != no.slots[slot] {
			slots[slot] = nil
		}
	}
	return slots, true
}

// startLoop makes the current block a loop's preheader, with a phi for each slot that the loop may change.
func (b *builder) startLoop(n *node) {
	f := b.frame
	// A method that runs once is compiled from inside one loop, before the next has a profile.
	count, counted := f.profile.Iterations(n.pc)
	if f.state = nil; b.wasRunning() && n.order > 0 && counted && count == 0 && b.trusts(mach.UntakenBranch) {
		b.leave(b.exit(mach.UntakenBranch))
		return
	}
	if b.chargeTicks(0); b.trusts(mach.HoistedCheck) {
		b.Block.Entry = b.exit(mach.HoistedCheck)
	}
	b.effect(ir.Jump, 'V', 0, nil)
	header := b.NewBlock(b.Block.Freq*f.profile.Trips(n.pc), b.Block)
	head := &loopHead{header, make([]*ir.Value, f.height(n.pc)), b.monitors}
	assigned := f.graph.assignedIn(n)
	for slot, kind := range f.code.Body.KindsAt(int(n.pc), nil) {
		if v := f.slots[slot]; v == nil || v.Type != typeOfKind(kind) {
			f.slots[slot] = nil
		} else if slot >= len(assigned) || assigned[slot] {
			head.phis[slot] = b.NewPhi(header, v.Type, b.best(v))
			f.slots[slot] = head.phis[slot]
		}
	}
	b.Block, f.headers[n.order] = header, head
}

// goTo sends the current path from the current node to an instruction.
func (b *builder) goTo(target int32) {
	f, from := b.frame, b.frame.node
	if target <= from.end {
		b.ticks++
	}
	to := f.graph.index[f.graph.next(from, target)]
	if to.order > from.order {
		f.arrived[to.order] = append(f.arrived[to.order], b.suspend(f.keptSlots(target, 0)...))
		return
	}
	head := f.headers[to.order]
	if head == nil || !head.block.Dominates(b.Block) {
		panic(Unsupported("a loop has two entries"))
	}
	b.requireMonitors(head.monitors)
	for slot, phi := range head.phis {
		if phi != nil {
			phi.Args = append(phi.Args, b.best(f.slots[slot]))
		}
	}
	b.effect(ir.Poll, 'V', int64(b.ticks), &ir.Exit{State: b.stateAt(target, 0), Reason: mach.Poll})
	b.effect(ir.Jump, 'V', 0, nil)
	b.Block.Link(head.block)
	b.Block = nil
}

// fork ends the block with a test that holds with some probability, and runs each arm that can be reached on its own path.
func (b *builder) fork(t ir.Test, probability float64, yes, no func()) {
	t, outcome, _ := b.decide(t)
	switch outcome {
	case ir.Passes:
		yes()
	case ir.Fails:
		no()
	default:
		b.split(t, probability, yes, no)
	}
}

// split is fork that runs both arms, whatever is known.
func (b *builder) split(t ir.Test, probability float64, yes, no func()) {
	from, ticks, monitors := b.Block, b.ticks, b.monitors
	from.Append(b.NewTest(ir.If, 'V', t))
	arms := []*ir.Block{b.NewBlock(from.Freq*probability, from), b.NewBlock(from.Freq*(1-probability), from)}
	for i, arm := range []func(){yes, no} {
		b.Block, b.ticks, b.monitors, b.doomed[arms[i]] = arms[i], ticks, monitors, b.doomed[from]
		b.learn([]ir.Test{t, t.Not()}[i], b.effect(ir.Anchor, 'V', 0, nil))
		arm()
	}
}

// enoughRuns is how often a branch must have run before a way that it never went is left out.
const enoughRuns = 32

func (b *builder) branch(op bc.Op) {
	f := b.frame
	t := ir.Test{Cond: ir.Cond(mach.Relation(op)), X: f.at(1), Y: b.Constant(ir.Const, f.at(1).Type, 0)}
	if op >= bc.IfIcmpeq && op <= bc.IfAcmpne {
		t.X, t.Y = f.at(2), f.at(1)
	}
	target, next := f.code.Instrs[f.pc].A, f.pc+1
	runs, stayed := f.profile.Count(f.pc, 0), f.profile.Count(f.pc, 1)
	if _, outcome, _ := b.decide(t); outcome == ir.Unknown && runs >= enoughRuns && (stayed == 0 || stayed >= runs) && b.trusts(mach.UntakenBranch) {
		if stayed != 0 {
			t, target, next = t.Not(), next, target
		}
		// Leaving for the other way, and not for the branch, spares its operands from being computed.
		b.guardWith(t, func() *ir.Exit { return b.exitTo(next) })
		b.goTo(target)
		return
	}
	b.fork(t, (float64(runs-min(stayed, runs))+0.5)/(float64(runs)+1), func() { b.goTo(target) }, func() { b.goTo(next) })
}

func (b *builder) exitTo(target int32) *ir.Exit {
	if b.elsewhere != nil {
		return b.exit(mach.Rare)
	}
	exit := &ir.Exit{State: b.stateAt(target, 0), Ticks: b.ticks, Reason: mach.UntakenBranch, Origin: b.frame.location()}
	if target <= b.frame.pc {
		exit.Ticks++
	}
	return exit
}

func (b *builder) tableSwitch() {
	f := b.frame
	table, value := &f.code.Body.Switches[f.code.Instrs[f.pc].A], f.at(1)
	if value.Op == ir.Const {
		if i, found := slices.BinarySearch(table.Keys, int32(value.Aux)); found {
			b.goTo(table.Targets[i])
		} else {
			b.goTo(table.Default)
		}
		return
	}
	targets, runs := mach.SwitchTargets(table), 0.0
	for i := range targets {
		runs += float64(f.profile.Count(f.pc, i))
	}
	cases := &ir.Cases{Keys: table.Keys}
	cases.Default, _ = slices.BinarySearch(targets, table.Default)
	for _, target := range table.Targets {
		i, _ := slices.BinarySearch(targets, target)
		cases.Succs = append(cases.Succs, i)
	}
	from, ticks := b.Block, b.ticks
	b.effect(ir.Switch, 'V', 0, nil, value).Cases = cases
	for i, target := range targets {
		count := float64(f.profile.Count(f.pc, i))
		b.Block, b.ticks = b.NewBlock(from.Freq*(count+0.5)/(runs+0.5*float64(len(targets))), from), ticks
		if count == 0 && runs >= enoughRuns && b.trusts(mach.UntakenBranch) {
			b.leave(b.exitTo(target))
		} else {
			b.goTo(target)
		}
	}
}

func (b *builder) returnFrom(result *ir.Value) {
	f := b.frame
	if b.requireMonitors(f.monitors); f.code.Synchronized {
		b.unlock(b.exit(mach.Rare))
	}
	if f.caller != nil {
		f.returns = append(f.returns, b.suspend(result))
		return
	}
	b.finish(result)
}

// finish returns from the compiled code.
func (b *builder) finish(result *ir.Value) {
	if v := b.effect(ir.Return, 'V', int64(b.ticks), nil); result != nil {
		v.Args = []*ir.Value{result}
	}
	b.Block = nil
}
