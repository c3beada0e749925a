package optimize

import (
	"math"
	"slices"

	"jdbg/vm/jit/ir"
)

// leastShare is how much of a loop's iterations a block must run in for its work to be worth doing beforehand.
const leastShare = 0.2

// hoistInvariants moves what does not change in a loop to its preheader.
// Guards go too, although the loop might never have reached them: one that
// fails there marks the loop, whose next compilation has no Entry to move them to.
func hoistInvariants(f *ir.Func) (changed bool) {
	for _, loop := range f.Loops {
		written, preheader := writesOf(f, loop), loop.Preheader()
		varies := func(v *ir.Value) bool { return loop.Contains(v.Block) }
		hoist := func(v *ir.Value) bool {
			movable := v.Op.IsPure() || v.Op == ir.Load && !written.has(v.Alias) || v.Op == ir.Guard && preheader.Entry != nil
			if !movable || slices.ContainsFunc(v.Args, varies) {
				return false
			}
			if preheader.Append(v); v.Op == ir.Guard {
				v.Exit = entryExit(preheader)
			}
			changed = true
			return true
		}
		preheader.InsertLast(func() {
			for _, b := range loop.Blocks {
				if b.Freq >= leastShare*loop.Header.Freq {
					b.Values = slices.DeleteFunc(b.Values, hoist)
				}
			}
		})
	}
	return changed
}

func entryExit(preheader *ir.Block) *ir.Exit {
	exit := *preheader.Entry
	return &exit
}

// induction is a variable that moves by a constant step towards a limit, which is tested in every iteration.
type induction struct {
	loop       *ir.Loop
	phi, limit *ir.Value
	step       int64
	// slack is added to the limit to give the last value that passes the test.
	slack int64
	// tested is where the test has passed.
	tested *ir.Block
	guard  *ir.Value // the test, if it is a guard in that block
}

// fewestTrips is how long a loop must be for checks before it to cost less than checks in it.
const fewestTrips = 6

// removeRangeChecks checks an induction variable's first and last values against an array once, before the loop.
func removeRangeChecks(f *ir.Func) (changed bool) {
	for _, loop := range f.Loops {
		if loop.Preheader().Entry == nil || !isLong(loop, fewestTrips) {
			continue
		}
		for _, variable := range inductions(loop) {
			for _, b := range loop.Blocks {
				if !variable.tested.Dominates(b) || b.Freq < leastShare*loop.Header.Freq {
					continue
				}
				values := b.Values
				if b == variable.tested {
					values = values[slices.Index(values, variable.guard)+1:]
				}
				for _, v := range values {
					changed = variable.removeCheck(f, v) || changed
				}
			}
		}
	}
	return changed
}

func inductions(loop *ir.Loop) (found []induction) {
	latches := loop.Header.Preds[1:]
	for _, b := range loop.Blocks {
		if slices.ContainsFunc(latches, func(latch *ir.Block) bool { return !b.Dominates(latch) }) {
			continue
		}
		consider := func(t ir.Test, guard *ir.Value) {
			if variable, ok := inductionOf(loop, t); ok {
				variable.tested, variable.guard = b, guard
				found = append(found, variable)
			}
		}
		if pred := b.Preds[0]; len(b.Preds) == 1 && pred.Control().Op == ir.If {
			consider(pred.TestFor(b), nil)
		}
		for _, v := range b.Values {
			if v.Op == ir.Guard {
				consider(v.Test(), v)
			}
		}
	}
	return found
}

func inductionOf(loop *ir.Loop, t ir.Test) (induction, bool) {
	if t.Cond < ir.Lt || t.Cond > ir.Le {
		return induction{}, false
	}
	if !loop.Contains(t.X.Block) {
		t = t.Swapped()
	}
	phi := t.X
	if phi.Op != ir.Phi || phi.Type != 'I' || phi.Block != loop.Header || loop.Contains(t.Y.Block) {
		return induction{}, false
	}
	step, slack := stepOf(phi), [...]int64{ir.Lt: -1, ir.Gt: 1, ir.Le: 0}[t.Cond]
	return induction{loop: loop, phi: phi, limit: t.Y, step: step, slack: slack}, step != 0 && step > 0 == (t.Cond == ir.Lt || t.Cond == ir.Le)
}

// stepOf returns the constant that every iteration adds to a phi of a loop's header, or 0.
func stepOf(phi *ir.Value) (step int64) {
	for i, next := range phi.Args[1:] {
		if next.Op != ir.Add || next.Args[0].Plain() != phi || next.Args[1].Op != ir.Const || i > 0 && next.Args[1].Aux != step {
			return 0
		}
		step = next.Args[1].Aux
	}
	return step
}

func isLong(loop *ir.Loop, trips float64) bool {
	return loop.Header.Freq >= trips*loop.Preheader().Freq
}

// uniteCounters computes from the induction variable each other one that moves in step with it, so that its checks can go too.
func uniteCounters(f *ir.Func) (changed bool) {
	for _, loop := range f.Loops {
		found, header, preheader := inductions(loop), loop.Header, loop.Preheader()
		if len(found) != 1 || !isLong(loop, fewestTrips) {
			continue
		}
		main := found[0]
		for _, phi := range header.Phis {
			if phi == main.phi || phi.Type != 'I' || stepOf(phi) != main.step {
				continue
			}
			distance := f.NewValue(ir.Sub, 'I', phi.Args[0], main.phi.Args[0])
			preheader.InsertLast(func() { preheader.Append(distance) })
			sum := f.NewValue(ir.Add, 'I', main.phi, distance)
			sum.Block, header.Values = header, slices.Insert(header.Values, 0, sum)
			phi.Replace(sum)
			changed = true
		}
	}
	return changed
}

func (variable induction) isInvariant(v *ir.Value) bool {
	return !variable.loop.Contains(v.Plain().Block)
}

// slope is 1 for an int that is the variable plus something invariant, -1 for one that is the reverse, and else 0.
func (variable induction) slope(v *ir.Value) int64 {
	switch v = v.Plain(); {
	case v == variable.phi:
		return 1
	case v.Op != ir.Add && v.Op != ir.Sub || variable.isInvariant(v):
	case variable.isInvariant(v.Args[1]):
		return variable.slope(v.Args[0])
	case variable.isInvariant(v.Args[0]) && v.Op == ir.Add:
		return variable.slope(v.Args[1])
	case variable.isInvariant(v.Args[0]):
		return -variable.slope(v.Args[1])
	}
	return 0
}

// substitute computes in a block what a value that has a slope is when the variable is at.
func (variable induction) substitute(f *ir.Func, b *ir.Block, v, at *ir.Value) *ir.Value {
	switch v = v.Plain(); {
	case v == variable.phi:
		return at
	case variable.isInvariant(v):
		return v
	}
	return b.Append(f.NewValue(v.Op, 'I', variable.substitute(f, b, v.Args[0], at), variable.substitute(f, b, v.Args[1], at)))
}

func (variable induction) removeCheck(f *ir.Func, guard *ir.Value) bool {
	if guard.Op != ir.Guard || guard.Cond != ir.Below || guard.Current() != guard {
		return false
	}
	index, length := guard.Args[0], guard.Args[1]
	slope := variable.slope(index)
	if slope == 0 || !variable.isInvariant(length) {
		return false
	}
	preheader := variable.loop.Preheader()
	preheader.InsertLast(func() {
		// In 64 bits, nothing here overflows.
		long := func(n int64) *ir.Value { return f.Constant(ir.Const, 'J', n) }
		compute := func(op ir.Op, args ...*ir.Value) *ir.Value { return preheader.Append(f.NewValue(op, 'J', args...)) }
		require := func(x *ir.Value, cond ir.Cond, y *ir.Value) {
			preheader.Append(f.NewTest(ir.Guard, 'V', ir.Test{Cond: cond, X: x, Y: y})).Exit = entryExit(preheader)
		}
		first, last := variable.phi.Args[0], compute(ir.Add, compute(ir.Convert, variable.limit), long(variable.slack))
		if variable.step < 0 {
			require(last, ir.Ge, long(math.MinInt32-variable.step))
		} else {
			require(last, ir.Le, long(math.MaxInt32-variable.step))
		}
		lowest := compute(ir.Convert, variable.substitute(f, preheader, index, first))
		highest := compute(ir.Add, lowest, compute(ir.Mul, compute(ir.Sub, last, compute(ir.Convert, first)), long(slope)))
		if slope*variable.step < 0 {
			lowest, highest = highest, lowest
		}
		require(lowest, ir.Ge, long(0))
		require(highest, ir.Lt, compute(ir.Convert, length))
	})
	guard.Replace(f.Int(0))
	return true
}

// hoistAddresses has an inner loop in which nothing collects reach its arrays by their addresses.
func hoistAddresses(f *ir.Func) (changed bool) {
	for _, loop := range f.Loops {
		var accesses []*ir.Value
		suitable := isLong(loop, fewestTrips)
		for _, b := range loop.Blocks {
			for _, v := range b.Values {
				suitable = suitable && b.Loop == loop && v.Op != ir.Call && v.Op != ir.New
				if isElementAccess(v) && !loop.Contains(v.Args[0].Plain().Block) {
					accesses = append(accesses, v)
				}
			}
		}
		if !suitable {
			continue
		}
		addresses, preheader := map[*ir.Value]*ir.Value{}, loop.Preheader()
		for _, v := range accesses {
			array := v.Args[0].Plain()
			if addresses[array] == nil {
				preheader.InsertLast(func() { addresses[array] = preheader.Append(f.NewValue(ir.Address, 'J', array)) })
			}
			v.Args[0], changed = addresses[array], true
		}
	}
	return changed
}

// isElementAccess reports whether v reads or writes an array at an index.
func isElementAccess(v *ir.Value) bool {
	return v.Alias >= ir.FirstAlias && (v.Op == ir.Load && len(v.Args) == 2 || v.Op == ir.Store && len(v.Args) == 3)
}
