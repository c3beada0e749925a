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
		preheader := loop.Preheader()
		if preheader.Entry == nil || loop.Header.Freq < fewestTrips*preheader.Freq {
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
					changed = variable.removeCheck(f, loop, v) || changed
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
	var step int64
	for i, next := range phi.Args[1:] {
		if next.Op != ir.Add || next.Args[0].Plain() != phi || next.Args[1].Op != ir.Const || i > 0 && next.Args[1].Aux != step {
			return induction{}, false
		}
		step = next.Args[1].Aux
	}
	slack := [...]int64{ir.Lt: -1, ir.Gt: 1, ir.Le: 0}[t.Cond]
	return induction{phi: phi, limit: t.Y, step: step, slack: slack}, step > 0 == (t.Cond == ir.Lt || t.Cond == ir.Le)
}

func (variable induction) removeCheck(f *ir.Func, loop *ir.Loop, guard *ir.Value) bool {
	if guard.Op != ir.Guard || guard.Cond != ir.Below || guard.Current() != guard || !guard.Args[1].IsLength() && guard.Args[1].Op != ir.Const || loop.Contains(guard.Args[1].Block) {
		return false
	}
	index, offset := guard.Args[0], f.Int(0)
	if index.Op == ir.Add {
		if index, offset = index.Args[0].Plain(), index.Args[1].Plain(); offset == variable.phi {
			index, offset = offset, index
		}
	}
	if index != variable.phi || loop.Contains(offset.Block) {
		return false
	}
	preheader := loop.Preheader()
	preheader.InsertLast(func() {
		// In 64 bits, nothing here overflows.
		long := func(n int64) *ir.Value { return f.Constant(ir.Const, 'J', n) }
		widen := func(v *ir.Value) *ir.Value { return preheader.Append(f.NewValue(ir.Convert, 'J', v)) }
		add := func(x, y *ir.Value) *ir.Value { return preheader.Append(f.NewValue(ir.Add, 'J', x, y)) }
		require := func(x *ir.Value, cond ir.Cond, y *ir.Value) {
			preheader.Append(f.NewTest(ir.Guard, 'V', ir.Test{Cond: cond, X: x, Y: y})).Exit = entryExit(preheader)
		}
		lowest, highest := widen(variable.phi.Args[0]), add(widen(variable.limit), long(variable.slack))
		if variable.step < 0 {
			lowest, highest = highest, lowest
			require(lowest, ir.Ge, long(math.MinInt32-variable.step))
		} else {
			require(highest, ir.Le, long(math.MaxInt32-variable.step))
		}
		require(add(lowest, widen(offset)), ir.Ge, long(0))
		require(add(highest, widen(offset)), ir.Lt, widen(guard.Args[1]))
	})
	guard.Replace(f.Int(0))
	return true
}
