package optimize

import (
	"slices"

	"jdbg/vm/jit/ir"
)

// renumberer passes every value through a fresh ir.Scope, which folds and shares
// them, and adds what needs the whole graph: memory. Each alias class has a
// version, which changes with every write and wherever paths that disagree meet.
// Two loads of one place in one version are equal.
type renumberer struct {
	*ir.Scope
	atEnd       [][]int32 // the versions as each block ends; nil if it is not reached
	versions    []int32
	lastVersion int32
}

func renumber(f *ir.Func) bool {
	r := renumberer{Scope: ir.NewScope(f), atEnd: make([][]int32, f.NumBlocks())}
	for i, b := range f.Blocks {
		if r.versions = make([]int32, f.Aliases); i == 0 || r.enter(b) {
			r.rebuild(b)
			r.atEnd[b.ID] = r.versions
		}
	}
	return true
}

func (r *renumberer) write(alias int32) {
	r.lastVersion++
	r.versions[alias] = r.lastVersion
}

// enter works out the versions at the start of a block, and reports whether anything still leads there.
func (r *renumberer) enter(b *ir.Block) (reached bool) {
	for _, pred := range b.Preds {
		switch theirs := r.atEnd[pred.ID]; {
		case theirs == nil:
		case !reached:
			reached = true
			copy(r.versions, theirs)
		default:
			for alias, version := range theirs {
				if r.versions[alias] != version {
					r.write(int32(alias))
				}
			}
		}
	}
	if reached && b.IsHeader() {
		written := writesOf(r.Func, b.Loop)
		for alias := range r.Aliases {
			if written.has(alias) {
				r.write(alias)
			}
		}
	}
	return reached
}

func (r *renumberer) rebuild(b *ir.Block) {
	values := b.Values
	r.Block, b.Values = b, make([]*ir.Value, 0, len(values)+1)
	if len(b.Preds) == 1 && b.Preds[0].Control().Op == ir.If {
		r.Learn(b.Preds[0].TestFor(b), b.Append(r.NewValue(ir.Anchor, 'V')))
	}
	for _, v := range values {
		for i, arg := range v.Args {
			v.Args[i] = arg.Current()
		}
		if equal := r.add(v); equal != v {
			v.Replace(equal)
		}
		if v.Op == ir.Leave {
			return
		}
	}
}

func (r *renumberer) add(v *ir.Value) *ir.Value {
	switch {
	case v.Op.IsPure(), v.Op == ir.Load && v.Alias == ir.Immutable:
		return r.Add(v)
	case isFieldAccess(v) && v.Op == ir.Load && v.Args[0].Plain().Op == ir.Box:
		return v.Args[0].Plain().Args[1]
	case v.Op == ir.Load && v.Alias != ir.AnyMemory:
		ir.FoldIndex(v)
		return r.Number(v, r.versions[v.Alias])
	case v.Op == ir.Guard || v.Op == ir.If:
		return r.addTest(v)
	case writesAll(v):
		for alias := range r.Aliases {
			r.write(alias)
		}
	case v.Op == ir.Store:
		ir.FoldIndex(v)
		r.write(v.Alias)
		r.Stored(v, r.versions[v.Alias])
	}
	return r.Block.Append(v)
}

func (r *renumberer) addTest(v *ir.Value) *ir.Value {
	b := r.Block
	t, outcome, proof := r.Decide(v.Test())
	switch {
	case outcome == ir.Unknown:
		v.Cond, v.Args[0], v.Args[1] = t.Cond, t.X.Plain(), t.Y.Plain()
		if b.Append(v); v.Op == ir.Guard {
			r.Learn(t, v)
		}
		return v
	case v.Op == ir.If:
		b.Unlink(slices.Index([]ir.Verdict{ir.Fails, ir.Passes}, outcome))
		v.Op, v.Args = ir.Jump, nil
	case outcome == ir.Fails:
		for len(b.Succs) > 0 {
			b.Unlink(0)
		}
		v.Op, v.Args = ir.Leave, nil
	case proof == nil:
		return r.Int(0)
	default:
		return proof
	}
	return b.Append(v)
}
