package optimize

import (
	"math"
	"slices"

	"jdbg/vm/jit/ir"
)

// A long, counted loop whose body is one straight line gets a wide loop in front
// of it, which does several iterations to each test and poll: as vector code if
// it can, and else as copies of the body. The loop itself does those left over.

const (
	fewestWideTrips = 12
	// The most operations in a body that is copied four times, and twice.
	smallBody, mediumBody = 12, 28
)

// straightLoop is a counted loop whose only branches leave it.
type straightLoop struct {
	*ir.Func
	induction
	body  []*ir.Value // in order, without the jumps, the test of the variable if that is an If, and the poll
	poll  *ir.Value
	ticks int64 // of one iteration
}

func widenLoops(f *ir.Func) (changed bool) {
	for _, loop := range f.Loops {
		if l, ok := asStraight(f, loop); ok && isLong(loop, fewestWideTrips) {
			changed = l.vectorise() || l.unroll() || changed
		}
	}
	return changed
}

func asStraight(f *ir.Func, loop *ir.Loop) (l straightLoop, ok bool) {
	found := inductions(loop)
	if len(found) == 0 || len(loop.Header.Preds) != 2 || max(found[0].step, -found[0].step) > math.MaxInt16 {
		return l, false
	}
	l = straightLoop{Func: f, induction: found[0]}
	for _, b := range loop.Blocks {
		control := b.Control()
		leaves := control.Op == ir.If && loop.Contains(b.Succs[0]) != loop.Contains(b.Succs[1])
		if b.Loop != loop || control.Op != ir.Jump && !leaves {
			return l, false
		}
		if l.body = append(l.body, b.Values[:len(b.Values)-1]...); leaves && (l.guard != nil || b != l.tested.Preds[0]) {
			l.body = append(l.body, control)
		}
	}
	if l.body, l.poll = l.body[:len(l.body)-1], l.body[len(l.body)-1]; l.poll.Op != ir.Poll {
		return l, false
	}
	l.ticks = l.poll.Aux
	for _, v := range l.body {
		if v.Op == ir.New || v.Op >= ir.Poll && v.Op != ir.If || v.Exit != nil && v.Exit.State.Monitors != l.poll.Exit.State.Monitors {
			return l, false
		} else if v.Op == ir.Tick {
			l.ticks += v.Aux
		}
	}
	return l, true
}

// bound computes in the preheader what the variable must be strictly short of for that many more iterations to pass the test.
func (l straightLoop) bound(iterations int) *ir.Value {
	preheader, distance := l.loop.Preheader(), (int64(iterations)-1)*l.step
	extreme, cond := int64(math.MinInt32), ir.Lt
	if distance -= l.slack + 1; l.step < 0 {
		extreme, cond, distance = math.MaxInt32, ir.Gt, distance+2
	}
	moved := preheader.Append(l.NewValue(ir.Sub, 'I', l.limit, l.Int(distance)))
	return preheader.Append(l.NewTest(ir.Select, 'I', ir.Test{Cond: cond, X: l.limit, Y: l.Int(extreme + distance)}, l.Int(extreme), moved))
}

// prepend makes the wide loop, which runs while the variable is short of bound. Given a copier
// in which the header's phis have their values, fill adds the body, and leaves the phis, and perhaps c.bound, at their next ones.
func (l straightLoop) prepend(bound *ir.Value, iterations int, fill func(c *copier) (poll *ir.Value)) {
	before, narrow := l.loop.Preheader(), l.loop.Header
	before.Succs = nil
	header := l.NewBlock(narrow.Freq/float64(iterations), before)
	body, after := l.NewBlock(header.Freq, header), l.NewBlock(before.Freq, header)
	after.Succs, narrow.Preds[0] = []*ir.Block{narrow}, after
	after.Append(l.NewValue(ir.Jump, 'V'))

	c := &copier{Func: l.Func, block: body, copies: map[*ir.Value]*ir.Value{}, states: map[*ir.State]*ir.State{}}
	for _, phi := range narrow.Phis {
		wide := l.NewPhi(header, phi.Type, phi.Args[0])
		wide.Known, phi.Args[0], c.copies[phi] = phi.Known, wide, wide
	}
	limit := l.NewPhi(header, 'I', bound)
	c.bound = limit
	test := ir.Test{Cond: ir.Lt, X: c.copies[l.phi], Y: limit}
	if l.step < 0 {
		test.Cond = ir.Gt
	}
	header.Append(l.NewTest(ir.If, 'V', test))
	body.Append(fill(c))
	body.Append(l.NewValue(ir.Jump, 'V'))
	body.Link(header)
	limit.Args = append(limit.Args, c.bound)
	for i, phi := range narrow.Phis {
		header.Phis[i].Args = append(header.Phis[i].Args, c.copies[phi])
	}
	share := before.Freq * float64(iterations) / 2 / narrow.Freq
	for _, b := range l.loop.Blocks {
		b.Freq *= share
	}
}

func (l straightLoop) unroll() bool {
	size := 0
	for _, v := range l.body {
		if v.Op == ir.If {
			return false
		} else if v.Op > ir.Pi {
			size++
		}
	}
	times := 4
	if size > smallBody {
		times = 2
	}
	if size > mediumBody || int64(times)*l.ticks > ir.MostTicksPerPoll {
		return false
	}
	var bound *ir.Value
	l.loop.Preheader().InsertLast(func() { bound = l.bound(times) })
	l.prepend(bound, times, func(c *copier) (poll *ir.Value) {
		firstIndexes := map[*ir.Value]*ir.Value{}
		for i := range int64(times) {
			l.copyBody(c, i, firstIndexes)
			if i == int64(times)-1 {
				poll = c.copy(l.poll, 0)
				poll.Aux *= int64(times)
			}
			c.advance(l.loop.Header)
		}
		return poll
	})
	return true
}

// copyBody adds the nth iteration. Its elements are found from the first one's indexes, which are known not to be negative.
func (l straightLoop) copyBody(c *copier, n int64, firstIndexes map[*ir.Value]*ir.Value) {
	clear(c.states)
	for _, v := range l.body {
		if v == l.guard {
			c.copies[v] = c.block.Append(l.NewValue(ir.Anchor, 'V'))
			continue
		}
		added := c.block.Append(c.copy(v, int(n*l.poll.Aux)))
		switch {
		case !isElementAccess(v) || l.slope(v.Args[1]) == 0:
		case n == 0:
			firstIndexes[v] = added.Args[1]
		default:
			added.Args[1] = firstIndexes[v]
			added.Aux += n * l.step * l.slope(v.Args[1]) << v.Shift
		}
	}
}

// copier duplicates the values of a loop.
type copier struct {
	*ir.Func
	block  *ir.Block
	bound  *ir.Value
	copies map[*ir.Value]*ir.Value
	states map[*ir.State]*ir.State
}

func (c *copier) of(v *ir.Value) *ir.Value {
	if copied := c.copies[v]; copied != nil {
		return copied
	}
	return v
}

func (c *copier) all(values []*ir.Value) []*ir.Value {
	copied := make([]*ir.Value, len(values))
	for i, v := range values {
		copied[i] = c.of(v)
	}
	return copied
}

// advance gives a header's phis their values for the next iteration.
func (c *copier) advance(header *ir.Block) {
	next := make([]*ir.Value, len(header.Phis))
	for i, phi := range header.Phis {
		next[i] = c.of(phi.Args[1])
	}
	for i, phi := range header.Phis {
		c.copies[phi] = next[i]
	}
}

// copy returns a copy of v, in no block yet, whose exit owes some more ticks.
func (c *copier) copy(v *ir.Value, owed int) *ir.Value {
	copied := c.NewValue(v.Op, v.Type)
	id := copied.ID
	*copied = *v
	copied.ID, copied.Args, c.copies[v] = id, c.all(v.Args), copied
	if v.Exit == nil {
		return copied
	}
	copied.Exit = &ir.Exit{State: c.state(v.Exit.State), Ticks: v.Exit.Ticks + owed, Reason: v.Exit.Reason, Origin: v.Exit.Origin}
	for _, snapshot := range v.Exit.Objects {
		fields := slices.Clone(snapshot.Fields)
		for i := range fields {
			fields[i].Value = c.of(fields[i].Value)
		}
		copied.Exit.Objects = append(copied.Exit.Objects, ir.Snapshot{Object: c.of(snapshot.Object), Fields: fields})
	}
	return copied
}

func (c *copier) state(s *ir.State) *ir.State {
	if s == nil || c.states[s] != nil {
		return c.states[s]
	}
	copied := *s
	copied.Caller, copied.Slots = c.state(s.Caller), c.all(s.Slots)
	c.states[s], c.States = &copied, append(c.States, &copied)
	return &copied
}
