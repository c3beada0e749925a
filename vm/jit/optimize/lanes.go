package optimize

import (
	"math"
	"slices"

	"jdbg/vm/jit/ir"
	"jdbg/vm/rt"
)

// This is the part of the planner that turns a loop's arithmetic into steps. It
// works back from what is stored, tested or accumulated, so indexes never get lanes.

// of returns the number of a value's lanes, adding the steps that compute them.
func (p *planner) of(v *ir.Value) int {
	v = v.Plain()
	if _, known := p.lanes[v]; !known {
		p.lanes[v] = p.translate(v)
	}
	return p.lanes[v]
}

func (p *planner) translate(v *ir.Value) int {
	typ := v.Type
	switch op := v.Op; {
	case p.isInvariant(v):
		return p.broadcast(v)
	case v == p.phi:
		p.kernel.Counter = p.broadcast(v)
		return p.kernel.Counter
	case op == ir.Add, op == ir.Sub, op == ir.And, op == ir.Or, op == ir.Xor, op == ir.Mul && typ != 'J', op == ir.Div && v.IsFloat():
		return p.add(op, typ, p.of(v.Args[0]), p.of(v.Args[1]))
	case op == ir.Shl, op == ir.Shr, op == ir.Sar && typ == 'I':
		return p.add(op, typ, p.of(v.Args[0]), p.shiftCount(typ, v.Args[1].Plain()))
	case op == ir.Rotate:
		x, width := p.of(v.Args[0]), 8*int64(rt.SizeOfType(typ))
		return p.add(ir.Or, typ, p.add(ir.Shr, typ, x, p.constant(typ, v.Aux)), p.add(ir.Shl, typ, x, p.constant(typ, width-v.Aux)))
	case op == ir.Neg && !v.IsFloat():
		return p.add(ir.Sub, typ, p.constant(typ, 0), p.of(v.Args[0]))
	case op == ir.Neg:
		return p.add(ir.Xor, typ, p.of(v.Args[0]), p.constant(typ, 1<<(8*rt.SizeOfType(typ)-1)))
	case op == ir.Abs:
		return p.add(ir.And, typ, p.of(v.Args[0]), p.constant(typ, 1<<(8*rt.SizeOfType(typ)-1)-1))
	case (op == ir.Min || op == ir.Max) && typ != 'J':
		return p.extreme(v)
	case op == ir.Sqrt:
		return p.add(op, typ, p.of(v.Args[0]))
	case op == ir.Fma:
		return p.add(op, typ, p.of(v.Args[0]), p.of(v.Args[1]), p.of(v.Args[2]))
	case op == ir.Convert:
		return p.convert(v, v.Args[0])
	case (op == ir.Select || op == ir.Holds) && typ == 'I' && v.Args[0].Type == 'I' && v.Cond <= ir.Le:
		return p.choose(v)
	}
	return p.fail()
}

func (p *planner) extreme(v *ir.Value) int {
	typ, x, y := v.Type, p.of(v.Args[0]), p.of(v.Args[1])
	result := p.add(v.Op, typ, x, y)
	if !v.IsFloat() {
		return result
	}
	// Taking it both ways round orders the zeroes. Then the first NaN wins.
	merge := ir.Or
	if v.Op == ir.Max {
		merge = ir.And
	}
	result = p.add(merge, typ, result, p.add(v.Op, typ, y, x))
	for _, arg := range slices.Backward(v.Args) {
		lanes := p.of(arg)
		result = p.blend(typ, p.emit(ir.Step{Op: ir.Holds, Cond: ir.NotFloatEq, Type: typ}, lanes, lanes), lanes, result)
	}
	return result
}

func (p *planner) blend(typ byte, mask, yes, no int) int { return p.add(ir.Select, typ, no, yes, mask) }

func (p *planner) shiftCount(typ byte, count *ir.Value) int {
	mask := 8*int64(rt.SizeOfType(typ)) - 1
	if count.Op == ir.Const {
		return p.constant(typ, count.Aux&mask)
	}
	masked := p.add(ir.And, 'I', p.of(count), p.constant('I', mask))
	if typ == 'I' {
		return masked
	}
	return p.emit(ir.Step{Op: ir.Convert, Type: 'J', Mem: 'I'}, masked)
}

func (p *planner) convert(v, x *ir.Value) int {
	switch {
	case v.Mem == 'C':
		return p.add(ir.And, 'I', p.of(x), p.constant('I', math.MaxUint16))
	case v.Mem != 0:
		spare := p.constant('I', 32-8*int64(rt.SizeOfType(v.Mem)))
		return p.add(ir.Sar, 'I', p.add(ir.Shl, 'I', p.of(x), spare), spare)
	case x.Type == 'I', x.IsFloat() && v.IsFloat():
		return p.emit(ir.Step{Op: ir.Convert, Type: v.Type, Mem: x.Type}, p.of(x))
	}
	return p.fail()
}

// choose does a Select or a Holds with a mask.
func (p *planner) choose(v *ir.Value) int {
	t, yes, no := v.Test(), p.Int(1), p.Int(0)
	if v.Op == ir.Select {
		yes, no = v.Args[2], v.Args[3]
	}
	mask, inverted := p.compare(t)
	if inverted {
		yes, no = no, yes
	}
	return p.blend('I', mask, p.of(yes), p.of(no))
}

// hash is accumulate for an int that is multiplied by a constant before each term is added. It reports whether the total is one.
func (p *planner) hash() bool {
	next := p.total.Args[1].Plain()
	if next.Op != ir.Add || next.Type != 'I' {
		return false
	}
	for i, arg := range next.Args {
		if product := arg.Plain(); product.Op == ir.Mul && product.Args[0].Plain() == p.total && product.Args[1].Op == ir.Const && !product.Args[1].Is(0) {
			term, total := p.of(next.Args[1-i]), p.broadcast(p.total)
			p.kernel.Factor, p.kernel.Total = int32(product.Args[1].Aux), ir.Step{Op: ir.Add, Type: 'I', Dst: total}
			p.add(ir.Add, 'I', p.add(ir.Mul, 'I', total, p.constant('I', int64(p.kernel.Power(p.fittingLanes())))), term)
			p.carry(total)
			return true
		}
	}
	return false
}

// accumulate gives each lane a total of its own. The total has no entry in lanes, so any other use of it fails.
func (p *planner) accumulate() {
	next, typ := p.total.Args[1].Plain(), p.total.Type
	op, identity := next.Op, int64(0)
	switch op {
	case ir.Sub:
		op = ir.Add
	case ir.And:
		identity = -1
	case ir.Min:
		identity = math.MaxInt32
	case ir.Max:
		identity = math.MinInt32
	case ir.Add, ir.Or, ir.Xor:
	default:
		p.fail()
	}
	if p.failed || (op == ir.Min || op == ir.Max) && typ != 'I' {
		p.fail()
		return
	}
	total := p.broadcast(p.Constant(ir.Const, typ, identity))
	var extend func(v *ir.Value) int // returns NoLanes unless v is the total with some terms
	extend = func(v *ir.Value) int {
		if v = v.Plain(); v == p.total {
			return total
		}
		if p.isInvariant(v) || v.Op != op && (op != ir.Add || v.Op != ir.Sub) {
			return ir.NoLanes
		}
		if sofar := extend(v.Args[0]); sofar != ir.NoLanes {
			return p.add(v.Op, typ, sofar, p.of(v.Args[1]))
		}
		if sofar := extend(v.Args[1]); sofar != ir.NoLanes && v.Op == op {
			return p.add(op, typ, sofar, p.of(v.Args[0]))
		}
		return ir.NoLanes
	}
	if extend(next) == ir.NoLanes {
		p.fail()
		return
	}
	p.carry(total)
	p.kernel.Total = ir.Step{Op: op, Type: typ, Dst: total}
}
