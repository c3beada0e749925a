package front

import (
	"slices"

	"jdbg/vm/heap"
	"jdbg/vm/jit/ir"
	"jdbg/vm/jit/mach"
	"jdbg/vm/rt"
)

// knownAs is what follows from a reference having a static type. The verifier does not vouch for interfaces.
func knownAs(c *rt.Class) ir.Known {
	if c == nil || c.IsInterface() || c.IsPrimitive() {
		return ir.Known{}
	}
	return ir.Known{Class: c, Exact: c.IsLeaf()}
}

// declared is knownAs for a descriptor in a class, if that type is loaded.
func (b *builder) declared(in *rt.Class, descriptor string) ir.Known {
	if !rt.IsReference(descriptor[0]) {
		return ir.Known{}
	}
	return knownAs(b.machine.PeekType(in, descriptor))
}

func commonKnown(values []*ir.Value) ir.Known {
	common, first := ir.Known{NonNull: true}, true
	for _, v := range values {
		common.NonNull = common.NonNull && v.NonNull
		switch {
		case v.Type != 'L':
			return ir.Known{}
		case v.Is(0):
		case first:
			common.Class, common.Exact, first = v.Class, v.Exact, false
		default:
			common.Exact = common.Exact && v.Exact && v.Class == common.Class
			for common.Class != nil && !v.IsA(common.Class) {
				common.Class = common.Class.Super
			}
		}
	}
	return common
}

// best returns a reference with all that is known about it here.
func (b *builder) best(v *ir.Value) *ir.Value {
	if v.Type == 'L' {
		for _, pi := range slices.Backward(b.refined[v.Plain()]) {
			if pi.Block.Dominates(b.Block) {
				return pi
			}
		}
	}
	return v
}

// refine notes more about a reference, which proof has shown.
func (b *builder) refine(v, proof *ir.Value, more ir.Known) {
	if v = b.best(v); v.IsConstant() {
		return
	}
	pi := b.Block.Append(b.NewValue(ir.Pi, 'L', v, proof))
	pi.Known = v.Known
	pi.NonNull = v.NonNull || more.NonNull
	if more.Exact || more.Class != nil && !v.IsA(more.Class) && (v.Class == nil || v.Class.Super == nil || !more.Class.IsInterface()) {
		pi.Class, pi.Exact = more.Class, more.Exact
	}
	b.refined[v.Plain()] = append(b.refined[v.Plain()], pi)
}

func (b *builder) decide(t ir.Test) (ir.Test, ir.Verdict, *ir.Value) {
	t, outcome, proof := b.Decide(ir.Test{Cond: t.Cond, X: b.best(t.X), Y: b.best(t.Y)})
	if outcome == ir.Unknown && t.X.Type == 'L' { // it may have looked through a value to a test of references
		return b.Decide(ir.Test{Cond: t.Cond, X: b.best(t.X), Y: b.best(t.Y)})
	}
	return t, outcome, proof
}

// learn notes that a test has passed.
func (b *builder) learn(t ir.Test, proof *ir.Value) {
	b.Learn(t, proof)
	switch x := t.X.Plain(); {
	case t.Cond == ir.Ne && x.Type == 'L' && t.Y.Is(0):
		b.refine(x, proof, ir.Known{NonNull: true})
	case (t.Cond == ir.Instance || t.Cond == ir.Castable) && t.Y.Op == ir.Const:
		b.refine(x, proof, ir.Known{Class: t.Y.Class, Exact: t.Y.Class.IsLeaf(), NonNull: t.Cond == ir.Instance})
	case t.Cond == ir.Eq && t.Y.Op == ir.Const && t.Y.Class != nil:
		class := t.Y.Class
		if x.Op == ir.Meta && x.Aux == rt.ShapeMirror {
			x, class = x.Args[0], b.machine.Mirrored(heap.Ref(t.Y.Aux))
		}
		if x.IsShape() {
			b.refine(x.Args[0], proof, ir.Known{Class: class, Exact: true, NonNull: true})
		}
	}
}

// guard leaves for the interpreter unless a test holds. It returns the proof, or nil if none is needed.
func (b *builder) guard(t ir.Test, reason mach.Reason) *ir.Value {
	return b.guardWith(t, func() *ir.Exit { return b.exit(reason) })
}

// A guard that always fails stays a guard, so that callers need not check. The path ends at the next instruction.
func (b *builder) guardWith(t ir.Test, exit func() *ir.Exit) *ir.Value {
	t, outcome, proof := b.decide(t)
	if outcome == ir.Passes {
		return proof
	}
	guard := b.Block.Append(b.NewTest(ir.Guard, 'V', t))
	if guard.Exit = exit(); outcome == ir.Fails {
		guard.Cond, guard.Args = ir.Ne, []*ir.Value{b.Int(0), b.Int(0)}
		b.doomed[b.Block] = true
	} else {
		b.learn(t, guard)
	}
	return guard
}

func (b *builder) null() *ir.Value { return b.Constant(ir.Const, 'L', 0) }

// object returns the constant for a reference.
func (b *builder) object(r heap.Ref) *ir.Value {
	if r == 0 {
		return b.null()
	}
	if b.objects[r] == nil {
		v := b.Constant(ir.Const, 'L', int64(r))
		if !heap.IsPinned(r) {
			v = b.Constant(ir.Object, 'L', int64(b.host.Constant(r)))
		} else {
			b.host.Constant(r) // keeps its class loaded
		}
		v.Known = ir.Known{Class: b.machine.ClassOf(r), Exact: true, NonNull: true}
		b.objects[r] = v
	}
	return b.objects[r]
}

// peek returns the object that a value is, if it is a constant, or else null.
func (b *builder) peek(v *ir.Value) heap.Ref {
	switch v = v.Plain(); v.Op {
	case ir.Object:
		return *b.machine.Heap.RefAt(heap.Addr(v.Aux))
	case ir.Const:
		return heap.Ref(v.Aux)
	}
	return 0
}

// constant returns a value that the machine holds, as a constant.
func (b *builder) constant(mem byte, bits rt.Value) *ir.Value {
	if rt.IsReference(mem) {
		return b.object(bits.Ref())
	}
	return b.Constant(ir.Const, ir.TypeOf(mem), int64(bits))
}
