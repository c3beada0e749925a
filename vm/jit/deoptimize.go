package jit

import (
	"slices"

	"jdbg/vm/heap"
	"jdbg/vm/jit/mach"
	"jdbg/vm/rt"
)

// DeoptimizeTop implements rt.Compiler. The frames stand at the site's
// instruction: before it, or in it if it is a call.
func (c *Compiler) DeoptimizeTop(t *rt.Thread) {
	last := len(t.Frames) - 1
	f, s := c.innermost(t, last), t.Tier.(*machineStack)
	var returns rt.FrameFlags
	if s.top = f.returnSlot(); c.isOutermost(f) {
		returns = t.Frames[last].Flags & rt.ReturnFlags
		t.Frames, s.top = t.Frames[:last], s.top+wordSize
	}
	outermost := len(t.Frames)
	if f.Optimized == nil {
		c.spillOperands(f)
		t.Push(f.unit.code, f.fp, f.PC, 0)
	} else {
		c.rebuild(t, f)
	}
	t.Frames[outermost].Flags = returns
	if outermost > last {
		s.push(c.host(f.fp))
		t.Frames[last].MachineSP = s.top
	}
	if c.machine.Budget -= int64(f.Ticks); t == c.machine.Current() {
		c.machine.Budget, c.prepaid = c.machine.Budget+c.prepaid, 0
	}
}

// Deoptimize implements rt.Compiler.
func (c *Compiler) Deoptimize(t *rt.Thread) {
	first := slices.IndexFunc(t.Frames, func(f rt.Frame) bool { return f.Flags&rt.Compiled != 0 })
	if first < 0 {
		return
	}
	var done []rt.Frame // innermost first
	for len(t.Frames) > first {
		if top := t.Top(); top.Flags&rt.Compiled != 0 {
			c.DeoptimizeTop(t)
		} else {
			done, t.Frames = append(done, *top), t.Frames[:len(t.Frames)-1]
		}
	}
	slices.Reverse(done)
	t.Frames = append(t.Frames, done...)
}

// spillOperands completes the frame of baseline code.
func (c *Compiler) spillOperands(f machineFrame) {
	m, code, registers := c.machine, f.unit.code, mach.StackRegisters()
	depth := int(code.Body.Instrs[f.PC].Depth)
	for slot := max(0, depth-len(registers)); slot < depth; slot++ {
		if n := slot % len(registers); f.InRegisters>>n&1 != 0 {
			*m.Slot(f.fp + heap.Addr(int(code.StackBase)+slot*rt.SlotSize)) = *m.Slot(mach.Saved(registers[n]))
		}
	}
}

// rebuilder makes interpreter frames from a frame of optimised code.
type rebuilder struct {
	*rt.Machine
	machineFrame
	objects []heap.Ref // for each of Detail.Objects, once it is allocated
}

func (c *Compiler) rebuild(t *rt.Thread, f machineFrame) {
	r := rebuilder{c.machine, f, make([]heap.Ref, len(f.Optimized.Objects))}
	// Some values come from the very slots that are about to be written, so all are read first.
	values, first := c.scratch[:0], len(t.Frames)
	for state := f.Optimized.State; state != nil; state = state.Caller {
		for _, slot := range state.Slots {
			values = append(values, r.read(slot))
		}
	}
	c.scratch = values
	for state := f.Optimized.State; state != nil; state = state.Caller {
		fp := f.fp + heap.Addr(state.FP)
		clear(r.Heap.Bytes(fp, int(state.End)))
		for _, slot := range state.Slots {
			*r.Slot(fp + heap.Addr(slot.Offset)), values = values[0], values[1:]
		}
		state.Code.Rebuilt = true
		t.Push(state.Code, fp, state.PC, 0)
	}
	slices.Reverse(t.Frames[first:])
	for _, held := range f.Optimized.Monitors {
		t.Relock(r.materialize(held.Value), f.fp+heap.Addr(held.Owner), held.Below)
	}
}

func (r *rebuilder) read(a mach.Assignment) rt.Value {
	var bits rt.Value
	switch a.Kind {
	case mach.FromConstant:
		return rt.Value(a.Bits)
	case mach.FromHandle:
		return rt.Ref(*r.Heap.RefAt(heap.Addr(a.Bits)))
	case mach.FromObject:
		return rt.Ref(r.materialize(a.Value))
	case mach.FromSlot:
		bits = *r.Slot(r.fp + heap.Addr(a.Bits))
	case mach.FromSpill:
		bits = rt.Value(*r.stack.word(r.spills + uintptr(a.Bits)))
	}
	for _, binding := range r.Optimized.Registers {
		if binding.Value == a.Value {
			bits = *r.Slot(mach.Saved(binding.Reg))
		}
	}
	if rt.SizeOfType(a.Type) < 8 {
		return rt.Int(bits.Int())
	}
	return bits
}

// materialize allocates an object that was optimised away, once however many slots and fields hold it.
func (r *rebuilder) materialize(value uint16) heap.Ref {
	i := slices.IndexFunc(r.Optimized.Objects, func(o mach.Object) bool { return o.Value == value })
	if r.objects[i] != 0 {
		return r.objects[i]
	}
	object := &r.Optimized.Objects[i]
	if object.IsBox {
		value := r.read(object.Fields[0])
		if object.Fields[0].Type == 'I' {
			value = rt.Long(int64(value.Int()))
		}
		if shared := r.SharedBox(r.ClassOfShape(object.Shape), value.Long()); shared != 0 {
			return shared
		}
	}
	if r.Heap.KindOf(object.Shape) < heap.Instance {
		r.objects[i] = r.Heap.NewArray(object.Shape, int(object.Length))
	} else {
		r.objects[i] = r.Heap.New(object.Shape)
	}
	for _, field := range object.Fields {
		r.Store(r.objects[i].Addr()+heap.Addr(field.Offset), field.Type, r.read(field))
	}
	return r.objects[i]
}
