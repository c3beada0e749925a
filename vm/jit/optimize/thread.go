package optimize

import (
	"slices"

	"jdbg/vm/jit/ir"
)

// threadJumps sends a path straight on where it would merge only to have its
// own constant tested, as an inlined `return a && b` does.
func threadJumps(f *ir.Func) (changed bool) {
	uses := countUses(f)
	for _, b := range f.Blocks {
		if len(b.Phis) != 1 || len(b.Values) != 1 || b.IsHeader() || uses[b.Phis[0].ID] != 1 {
			continue
		}
		phi, branch := b.Phis[0], b.Control()
		if branch.Op != ir.If || branch.Args[0] != phi || branch.Args[1].Op != ir.Const || phi.Type != 'I' {
			continue
		}
		var merges [2]*ir.Block
		for i := len(b.Preds) - 1; i >= 0 && len(b.Preds) > 1; i-- {
			outcome := ir.Evaluate(ir.Test{Cond: branch.Cond, X: phi.Args[i], Y: branch.Args[1]})
			if outcome == ir.Unknown {
				continue
			}
			way := slices.Index([]ir.Verdict{ir.Passes, ir.Fails}, outcome)
			if merges[way] == nil {
				merges[way] = b.Succs[way]
				splitEdge(f, b, way)
			}
			pred := b.Preds[i]
			pred.Unlink(0)
			pred.Link(merges[way])
			b.Freq, changed = max(b.Freq-pred.Freq, b.Freq/100), true
		}
	}
	return changed
}

// splitEdge puts an empty block on the edge to a successor, so that the successor can have other predecessors.
func splitEdge(f *ir.Func, b *ir.Block, way int) {
	succ := b.Succs[way]
	edge := f.NewBlock(min(succ.Freq, b.Freq))
	edge.Append(f.NewValue(ir.Jump, 'V'))
	edge.Preds, edge.Succs = []*ir.Block{b}, []*ir.Block{succ}
	b.Succs[way], succ.Preds[0] = edge, edge
}

func countUses(f *ir.Func) []int {
	uses := make([]int, f.NumValues())
	count := func(v *ir.Value) bool { uses[v.ID]++; return true }
	for _, b := range f.Blocks {
		b.Entry.Values(count)
		for v := range b.All {
			slices.Values(v.Args)(count)
			v.Exit.Values(count)
		}
	}
	return uses
}
