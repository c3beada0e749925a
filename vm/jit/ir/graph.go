package ir

import (
	"cmp"
	"slices"
)

// Loop is a natural loop. Its header's first predecessor is the only one outside it.
type Loop struct {
	Header *Block
	Parent *Loop
	Blocks []*Block // in order, with those of inner loops
}

// Preheader is the block that leads into the loop.
func (l *Loop) Preheader() *Block { return l.Header.Preds[0] }

// Contains reports whether a block is in the loop. The nil loop is the whole function.
func (l *Loop) Contains(b *Block) bool {
	if l == nil || b == nil {
		return l == nil
	}
	for inner := b.Loop; inner != nil; inner = inner.Parent {
		if inner == l {
			return true
		}
	}
	return false
}

// IsHeader reports whether the block starts a loop.
func (b *Block) IsHeader() bool { return b.Loop != nil && b.Loop.Header == b }

// ForwardPreds returns the predecessors other than by back edges.
func (b *Block) ForwardPreds() []*Block {
	if b.IsHeader() {
		return b.Preds[:1]
	}
	return b.Preds
}

// findDominator takes the predecessors' dominators to be known; those with a negative depth are back edges.
func (b *Block) findDominator() {
	var common *Block
	for _, pred := range b.Preds {
		if pred.Depth < 0 {
			continue
		}
		for common != nil && common != pred {
			if common.Depth > pred.Depth {
				common = common.Dominator
			} else {
				pred = pred.Dominator
			}
		}
		common = pred
	}
	if b.Dominator, b.Depth = common, 0; common != nil {
		b.Depth = common.Depth + 1
	}
}

// Unlink removes the edge to the block's nth successor.
func (b *Block) Unlink(n int) {
	succ := b.Succs[n]
	b.Succs = slices.Delete(b.Succs, n, n+1)
	i := slices.Index(succ.Preds, b)
	succ.Preds = slices.Delete(succ.Preds, i, i+1)
	for _, phi := range succ.Phis {
		phi.Args = slices.Delete(phi.Args, i, i+1)
	}
}

// Tidy removes what cannot be reached or is not needed, makes replacements final, and analyses the graph afresh.
func (f *Func) Tidy() {
	f.sortBlocks()
	f.findLoops()
	f.removeTrivialPhis()
	f.removeDeadValues()
}

// sortBlocks leaves the reachable blocks in reverse postorder, with their dominators.
func (f *Func) sortBlocks() {
	seen := make([]bool, f.NumBlocks())
	var order []*Block
	var visit func(b *Block)
	visit = func(b *Block) {
		seen[b.ID], b.Depth, b.Loop = true, -1, nil
		for _, succ := range b.Succs {
			if !seen[succ.ID] {
				visit(succ)
			}
		}
		order = append(order, b)
	}
	visit(f.Blocks[0])
	for _, b := range f.Blocks {
		for !seen[b.ID] && len(b.Succs) > 0 {
			b.Unlink(0)
		}
	}
	slices.Reverse(order)
	for _, b := range order {
		b.findDominator()
	}
	f.Blocks = order
}

func (f *Func) findLoops() {
	f.Loops = nil
	for _, header := range slices.Backward(f.Blocks) {
		if len(header.Preds) < 2 || !header.Dominates(header.Preds[1]) {
			continue
		}
		loop := &Loop{Header: header}
		f.Loops, header.Loop = append(f.Loops, loop), loop
		for work := slices.Clone(header.Preds[1:]); len(work) > 0; {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			if b.Loop == nil {
				b.Loop, work = loop, append(work, b.Preds...)
				continue
			}
			inner := b.Loop
			for inner.Parent != nil {
				inner = inner.Parent
			}
			if inner != loop {
				inner.Parent, work = loop, append(work, inner.Preheader())
			}
		}
	}
	f.orderLoops()
}

// orderLoops sorts the blocks so that each loop's are together, and a block's likeliest successor follows it.
func (f *Func) orderLoops() {
	placedPreds := make([]int, f.NumBlocks())
	ready := []*Block{f.Blocks[0]}
	f.Blocks = f.Blocks[:0]
	for current := (*Loop)(nil); len(ready) > 0; {
		i := len(ready) - 1
		for i >= 0 && !current.Contains(ready[i]) {
			i--
		}
		if i < 0 {
			current = current.Parent
			continue
		}
		b := ready[i]
		ready, current, f.Blocks = slices.Delete(ready, i, i+1), b.Loop, append(f.Blocks, b)
		for loop := b.Loop; loop != nil; loop = loop.Parent {
			loop.Blocks = append(loop.Blocks, b)
		}
		before := len(ready)
		for _, succ := range b.Succs {
			if placedPreds[succ.ID]++; placedPreds[succ.ID] == len(succ.ForwardPreds()) {
				ready = append(ready, succ)
			}
		}
		slices.SortStableFunc(ready[before:], ByFreq)
	}
}

// ByFreq orders blocks from the coldest.
func ByFreq(a, b *Block) int { return cmp.Compare(a.Freq, b.Freq) }

func (f *Func) removeTrivialPhis() {
	for changed := true; changed; {
		changed = false
		for _, b := range f.Blocks {
			b.Phis = slices.DeleteFunc(b.Phis, func(phi *Value) bool {
				only := phi.soleInput()
				if only != nil {
					phi.Replace(only)
					changed = true
				}
				return only != nil
			})
		}
	}
}

// soleInput returns the one value other than itself that a phi can be, or nil.
func (v *Value) soleInput() (only *Value) {
	for _, arg := range v.Args {
		if arg = arg.Current(); arg.Plain() == v || arg == only {
			continue
		}
		if only != nil {
			return nil
		}
		only = arg
	}
	return only
}

func (v *Value) hasEffect() bool { return v.Op == Store || v.Op >= Guard && v.Op != CurrentThread }

func (f *Func) removeDeadValues() {
	for _, state := range f.States {
		for i, v := range state.Slots {
			if v != nil {
				state.Slots[i] = v.Plain()
			}
		}
	}
	needed := make([]bool, f.NumValues())
	work := make([]*Value, 0, f.NumValues()/4)
	need := func(v *Value) bool {
		if !needed[v.ID] {
			needed[v.ID], work = true, append(work, v)
		}
		return true
	}
	needExit := func(e *Exit) {
		if e == nil {
			return
		}
		for _, snapshot := range e.Objects {
			for i, field := range snapshot.Fields {
				snapshot.Fields[i].Value = field.Value.Plain()
			}
		}
		e.Values(need)
	}
	for _, b := range f.Blocks {
		needExit(b.Entry)
		for _, v := range b.Values {
			// An unused array is still made if its length may be negative.
			if v.replacement == nil && (v.hasEffect() || v.Op == New && len(v.Args) > 0 && !isNatural(v.Args[0])) {
				need(v)
			}
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		for i, arg := range v.Args {
			v.Args[i] = arg.Current()
			need(v.Args[i])
		}
		needExit(v.Exit)
	}
	unneeded := func(v *Value) bool { return !needed[v.ID] }
	for _, b := range f.Blocks {
		b.Phis, b.Values = slices.DeleteFunc(b.Phis, unneeded), slices.DeleteFunc(b.Values, unneeded)
	}
}
