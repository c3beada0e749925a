package debugger

import (
	"errors"
	"slices"

	"jdbg/vm"
	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// ErrNoSuchSlot says that a frame has no value in a slot.
var ErrNoSuchSlot = errors.New("the frame has no such slot")

// FrameSlot finds a slot that holds a kind of value. Slots count the locals and then the operands.
func FrameSlot(f vm.Frame, index int, kind bytecode.Kind) (*rt.Value, error) {
	if f.Code.Body == nil {
		return nil, ErrOpaqueFrame
	}
	slots := f.Locals()
	if locals := f.Code.Body.Code.MaxLocals; index >= locals {
		slots, index = f.Operands(), index-locals
	}
	switch i := slices.IndexFunc(slots, func(slot vm.Slot) bool { return slot.Index == index }); {
	case i < 0:
		return nil, ErrNoSuchSlot
	case slots[i].Kind != kind:
		return nil, ErrTypeMismatch
	default:
		return slots[i].Value, nil
	}
}

// Argument finds an operand that a frame, at some depth, has passed to the call
// in progress. It is now the callee's, and null or zero if that has reused it.
func (s Stack) Argument(depth, index int, kind bytecode.Kind) (*rt.Value, error) {
	f, d := s.Frame(depth), s.Thread.Machine
	if kinds := f.Code.Body.KindsAt(int(f.PC), nil); index < 0 || index >= len(kinds) || kinds[index] != kind {
		return nil, ErrNoSuchSlot
	}
	slot, callee := new(rt.Value), s.Frame(depth-1)
	at := f.FP + f.Code.SlotOffset(index)
	if callee.Code.Body == nil && kind != bytecode.Ref {
		return d.Slot(at), nil
	}
	callee.EachSlot(callee.FP, at+1, func(found heap.Addr, holds bytecode.Kind) {
		if found == at && holds == kind {
			slot = d.Slot(at)
		}
	})
	return slot, nil
}

// CheckSlot returns a slot and the bits to store in it, if the code that follows
// can safely find that value there. Without a declared type, an object can only
// replace one whose class it has too.
func (d *Target) CheckSlot(f vm.Frame, index int, value Value) (*rt.Value, rt.Value, error) {
	slot, err := FrameSlot(f, index, bytecode.KindOf(string(value.Type)))
	if err != nil {
		return nil, 0, err
	}
	variables, _ := f.Code.Body.Code.Variables()
	declared := slices.IndexFunc(variables, func(v classfile.Variable) bool { return v.Slot == index && v.InScope(f.BCI()) })
	bits, err := d.Objects.Raw(value)
	switch {
	case err != nil || value.Type != 'L':
	case bits == 0:
		if index == 0 && !f.Code.Method.IsStatic() {
			err = ErrTypeMismatch
		}
	case declared >= 0:
		bits, err = d.Convert(value, variables[declared].Descriptor, f.Code.Method.Class.Loader)
	case slot.Ref() == 0 || !d.IsInstance(bits.Ref(), d.ClassOf(slot.Ref())):
		err = ErrTypeMismatch
	}
	return slot, bits, err
}

// Monitor is one that a thread owns.
type Monitor struct {
	Object heap.Ref
	Frame  int // the depth of the innermost one that has taken it
}

// MonitorHolder returns the thread that owns an object's monitor, or nil, and how often it has entered it.
func (d *Target) MonitorHolder(object heap.Ref) (owner *rt.Thread, entries int) {
	if owner = d.MonitorOwner(object); owner == nil {
		return nil, 0
	}
	for _, lock := range owner.Locks() {
		if lock.Object == object {
			entries++
		}
	}
	return owner, entries
}

// Monitors lists those that the stack's frames own, the innermost frame's first.
func (s Stack) Monitors() []Monitor {
	var owned []Monitor
	for _, held := range slices.Backward(s.Thread.Monitors()) {
		frame := slices.IndexFunc(s.Frames(), func(f vm.Frame) bool { return f.FP == held.FP })
		if held.Object != 0 && frame >= 0 && !slices.ContainsFunc(owned, func(m Monitor) bool { return m.Object == held.Object }) {
			owned = append(owned, Monitor{held.Object, frame})
		}
	}
	slices.SortStableFunc(owned, func(a, b Monitor) int { return a.Frame - b.Frame })
	return owned
}
