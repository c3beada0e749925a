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
func (d *Target) Argument(f vm.Frame, depth, index int, kind bytecode.Kind) (*rt.Value, error) {
	if kinds := f.Code.Body.KindsAt(int(f.PC), nil); index < 0 || index >= len(kinds) || kinds[index] != kind {
		return nil, ErrNoSuchSlot
	}
	frames, err := d.Frames(f.Thread)
	if err != nil {
		return nil, err
	}
	slot, callee := new(rt.Value), frames[depth-1]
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
	// Frame indexes Frames at the one that first took it, or is -1 if the machine itself did.
	Frame   int
	Entries int
}

// OwnedMonitors lists the monitors that a suspended thread owns, those of its innermost frame first.
func (d *Target) OwnedMonitors(t *rt.Thread) ([]Monitor, error) {
	frames, err := d.Frames(t)
	var owned []Monitor
	for _, lock := range t.Locks() {
		if i := slices.IndexFunc(owned, func(m Monitor) bool { return m.Object == lock.Object }); i >= 0 {
			owned[i].Entries++
		} else if lock.Object != 0 && t.Holds(lock.Object) {
			owned = append(owned, Monitor{lock.Object, slices.IndexFunc(frames, func(f vm.Frame) bool { return f.FP == t.FrameOf(lock) }), 1})
		}
	}
	slices.SortStableFunc(owned, func(a, b Monitor) int { return a.Frame - b.Frame })
	return owned, err
}
