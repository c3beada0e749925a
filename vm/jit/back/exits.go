package back

import (
	"slices"

	"jdbg/vm/jit/ir"
	"jdbg/vm/jit/mach"
	"jdbg/vm/jit/x64"
)

// exit returns a label that takes an instruction's exit.
func (e *emitter) exit(s *step) x64.Label { return e.Defer(func() { e.Leave(e.site(s)) }) }

// resumableExit is exit for one that the runtime may come back from, to then.
func (e *emitter) resumableExit(s *step, then x64.Label) x64.Label {
	return e.Defer(func() {
		e.Leave(e.site(s))
		e.Jmp(then)
	})
}

func (e *emitter) site(s *step) mach.Site {
	v, exit := s.value, s.value.Exit
	detail := &mach.Detail{State: e.state(exit.State), Origin: exit.Origin, Registers: s.registers}
	for _, ref := range s.homeRefs {
		switch {
		case !e.homeRead.has(ref):
		case ref.Op == ir.Param:
			detail.Slots = append(detail.Slots, int32(ref.Aux))
		default:
			detail.Spills = append(detail.Spills, e.spills[ref.ID])
		}
	}
	for _, snapshot := range exit.Objects {
		object := mach.Object{Value: uint16(snapshot.Object.ID), Shape: snapshot.Object.Class.Shape, IsBox: snapshot.Object.Mem != 0}
		if length := snapshot.Object.Args; len(length) > 0 {
			object.Length = int32(length[0].Aux)
		}
		for _, field := range snapshot.Fields {
			object.Fields = append(object.Fields, e.assignment(field.Offset, field.Mem, field.Value))
		}
		detail.Objects = append(detail.Objects, object)
	}
	taken := 0
	for held := exit.State.Monitors; held != nil; held = held.Earlier {
		if held.Elided {
			detail.Monitors = slices.Insert(detail.Monitors, 0, mach.Monitor{Value: uint16(held.Object.ID), Owner: held.Owner, Below: taken})
		} else {
			taken++
		}
	}
	if v.Op == ir.New {
		if detail.Shape = v.Class.Shape; len(s.args) > 0 {
			detail.Length, detail.FixedLength = s.args[0].reg, int32(s.args[0].Aux)
		}
	}
	return mach.Site{Ticks: int16(exit.Ticks), Reason: exit.Reason, Optimized: detail}
}

func (e *emitter) state(s *ir.State) *mach.State {
	if s == nil || e.states[s] != nil {
		return e.states[s]
	}
	state := &mach.State{Caller: e.state(s.Caller), Location: s.Location, FP: s.FP, End: s.Offset(len(s.Slots))}
	slots := make([]mach.Assignment, 0, 32)
	for i, v := range s.Slots {
		if v != nil && !v.Is(0) {
			slots = append(slots, e.assignment(s.Offset(i), v.Type, v))
		}
	}
	state.Slots, e.states[s] = slices.Clone(slots), state
	return state
}

// assignment names a value's home. A site overrides that for the values that it has in registers.
func (e *emitter) assignment(offset int32, typ byte, v *ir.Value) mach.Assignment {
	a := mach.Assignment{Offset: offset, Type: typ, Value: uint16(v.ID), Bits: v.Aux}
	switch v.Op {
	case ir.Const:
		if a.Kind = mach.FromConstant; sizeOf(v) == x64.D {
			a.Bits = int64(uint32(a.Bits))
		}
	case ir.Object:
		a.Kind = mach.FromHandle
	case ir.Virtual:
		a.Kind = mach.FromObject
	case ir.Param:
		a.Kind = mach.FromSlot
	default:
		a.Kind, a.Bits = mach.FromSpill, int64(e.spills[v.ID])
	}
	return a
}
