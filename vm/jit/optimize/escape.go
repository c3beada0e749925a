package optimize

import (
	"slices"

	"jdbg/vm/jit/ir"
	"jdbg/vm/rt"
)

// An object that is only read, written and mentioned in exits need not exist.
// Its fields become SSA values, and each exit that mentions it takes a snapshot
// of them, from which the object is made if the exit is taken. Nor need it be locked.
//
// A Box is a choice between a shared object and a new one. If only exits mention
// it, the choice is left to them, and the allocation behind it goes in the next round.

const longestVirtualArray = 16

// variable is a field of a removed object.
type variable struct {
	object *ir.Value
	offset int64
	mem    byte
}

type replacer struct {
	*ir.Func
	removed   []bool // by value
	variables []variable
	fieldsOf  map[*ir.Value][]int // indexes of variables
	atEnd     [][]*ir.Value       // the variables' values as each block ends
	loopPhis  map[*ir.Block][]*ir.Value
	boxed     map[*ir.Value]*ir.Value
}

func removeAllocations(f *ir.Func) bool {
	r := replacer{Func: f, removed: confined(f), fieldsOf: map[*ir.Value][]int{}, loopPhis: map[*ir.Block][]*ir.Value{}, boxed: map[*ir.Value]*ir.Value{}}
	if !slices.Contains(r.removed, true) {
		return false
	}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			r.variableOf(v)
		}
	}
	r.atEnd = make([][]*ir.Value, f.NumBlocks())
	for _, b := range f.Blocks {
		r.atEnd[b.ID] = r.enter(b)
		r.rewrite(b, r.atEnd[b.ID])
	}
	for header, phis := range r.loopPhis {
		for i, phi := range phis {
			for _, latch := range header.Preds[1:] {
				if phi != nil {
					phi.Args = append(phi.Args, r.atEnd[latch.ID][i])
				}
			}
		}
	}
	return true
}

// isFieldAccess reports whether v reads or writes at a fixed offset in its first argument.
func isFieldAccess(v *ir.Value) bool {
	return v.Alias >= ir.FirstAlias && (v.Op == ir.Load && len(v.Args) == 1 || v.Op == ir.Store && len(v.Args) == 2)
}

// spansElements reports whether an access takes several elements of a new array of bytes at once.
func spansElements(v *ir.Value) bool {
	component := v.Args[0].Plain().Class.Component
	return component != nil && rt.SizeOfType(v.Mem) != rt.SizeOfType(component.Type)
}

// confined finds the allocations that can be removed.
func confined(f *ir.Func) []bool {
	candidates := make([]bool, f.NumValues())
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			candidates[v.ID] = v.Op == ir.Box || v.Op == ir.New && (len(v.Args) == 0 || v.Args[0].Op == ir.Const && uint64(v.Args[0].Aux) <= longestVirtualArray)
		}
	}
	for _, b := range f.Blocks {
		for v := range b.All {
			for i, arg := range v.Args {
				harmless := i == 0 && arg.Plain().Op == ir.New && (isFieldAccess(v) && !spansElements(v) || v.Monitor != nil && !v.Monitor.Exposed)
				if i > 0 || v.Op != ir.Pi && !harmless {
					candidates[arg.Plain().ID] = false
				}
			}
		}
	}
	return candidates
}

func (r *replacer) isRemoved(v *ir.Value) bool { return int(v.ID) < len(r.removed) && r.removed[v.ID] }

// variableOf returns the index of the variable that v reads or writes, or -1.
func (r *replacer) variableOf(v *ir.Value) int {
	if !isFieldAccess(v) || !r.isRemoved(v.Args[0].Plain()) {
		return -1
	}
	object := v.Args[0].Plain()
	for _, i := range r.fieldsOf[object] {
		if r.variables[i].offset == v.Aux {
			return i
		}
	}
	r.fieldsOf[object] = append(r.fieldsOf[object], len(r.variables))
	r.variables = append(r.variables, variable{object, v.Aux, v.Mem})
	return len(r.variables) - 1
}

// enter returns the variables' values at the start of a block. A variable is nil where its object does not exist.
func (r *replacer) enter(b *ir.Block) []*ir.Value {
	values := make([]*ir.Value, len(r.variables))
	if len(b.Preds) == 0 {
		return values
	}
	if copy(values, r.atEnd[b.Preds[0].ID]); len(b.Preds) == 1 {
		return values
	}
	if b.IsHeader() {
		r.loopPhis[b] = make([]*ir.Value, len(values))
	}
	for i, v := range values {
		switch object := r.variables[i].object; {
		case v == nil || object.Block == b || !object.Block.Dominates(b):
			values[i] = nil
		case b.IsHeader():
			values[i] = r.NewPhi(b, v.Type, v)
			r.loopPhis[b][i] = values[i]
		case slices.ContainsFunc(b.Preds, func(pred *ir.Block) bool { return r.atEnd[pred.ID][i] != v }):
			values[i] = r.NewPhi(b, v.Type)
			for _, pred := range b.Preds {
				values[i].Args = append(values[i].Args, r.atEnd[pred.ID][i])
			}
		}
	}
	return values
}

func (r *replacer) rewrite(b *ir.Block, current []*ir.Value) {
	values := b.Values
	b.Values = nil
	for _, v := range values {
		r.snapshot(v.Exit, current)
		switch i := r.variableOf(v); {
		case v.Op == ir.New && r.isRemoved(v):
			for _, field := range r.fieldsOf[v] {
				current[field] = r.Constant(ir.Const, ir.TypeOf(r.variables[field].mem), 0)
			}
			v.Op, v.Exit = ir.Virtual, nil
			b.Append(v)
		case v.Op == ir.Box && r.isRemoved(v):
			r.boxed[v], v.Op, v.Args = v.Args[1], ir.Virtual, nil
			b.Append(v)
		case v.Op == ir.Lock && r.isRemoved(v.Args[0].Plain()):
			v.Monitor.Object, v.Monitor.Elided = v.Args[0].Plain(), true
		case v.Op == ir.Unlock && v.Monitor != nil && v.Monitor.Elided:
		case i < 0:
			b.Append(v)
		case v.Op == ir.Load:
			v.Replace(current[i])
		default:
			current[i] = v.Args[1]
			if narrowed := r.Narrowing(v); narrowed != nil {
				current[i] = b.Append(narrowed)
			}
		}
	}
	r.snapshot(b.Entry, current)
}

func (r *replacer) snapshot(exit *ir.Exit, current []*ir.Value) {
	var objects []*ir.Value
	for v := range exit.Values {
		if r.isRemoved(v) && !slices.Contains(objects, v) {
			objects = append(objects, v)
		}
	}
	for _, object := range objects {
		snapshot := ir.Snapshot{Object: object}
		if value := r.boxed[object]; value != nil {
			snapshot.Fields = []ir.Field{{Offset: int32(object.Aux), Mem: object.Mem, Value: value}}
		}
		for _, i := range r.fieldsOf[object] {
			if !current[i].Is(0) {
				snapshot.Fields = append(snapshot.Fields, ir.Field{Offset: int32(r.variables[i].offset), Mem: r.variables[i].mem, Value: current[i]})
			}
		}
		exit.Objects = append(exit.Objects, snapshot)
	}
}
