package debugger

import (
	"context"
	"errors"
	"slices"

	"jdbg/breakpoints"
	"jdbg/inspect"
	"jdbg/inspect/expr"
	"jdbg/vm/classfile"
	"jdbg/vm/rt"
)

// Watch returns a request, not yet added, for the writes to some storage of a scope, or else for the reads of a field.
func (d *Target) Watch(s expr.Storage, scope expr.Scope, reads bool) (*breakpoints.Request, error) {
	r := &breakpoints.Request{Suspend: breakpoints.SuspendAll, Natives: s.Field != nil || s.Object != 0}
	if s.Object != 0 {
		r.Filters = append(r.Filters, d.OnInstance(d.Objects.ID(s.Object)))
	}
	switch {
	case s.Field != nil && reads:
		r.Kind, r.Field = breakpoints.FieldRead, s.Field
	case reads:
		return nil, errors.New("only a field can be watched for reads")
	case s.Field != nil:
		r.Kind, r.Field = breakpoints.FieldWrite, s.Field
	case s.Object != 0:
		r.Kind, r.Element, r.Index = breakpoints.ElementWrite, s.Type, s.Index
	case s.Slot >= scope.Frame.Code.Body.Code.MaxLocals:
		return nil, errors.New("an operand cannot be watched")
	default:
		at, fp := scope.Frame.Location, scope.Frame.FP
		r.Kind, r.Location, r.Slot = breakpoints.LocalWrite, at, s.Slot
		variables, _ := at.Code.Body.Code.Variables()
		i := slices.IndexFunc(variables, func(v classfile.Variable) bool { return v.Slot == s.Slot && v.InScope(at.BCI()) })
		// Later, the slot may hold another variable. A scope starts after the store that first gives a value.
		r.Filters = append(r.Filters, breakpoints.Condition(func(o *breakpoints.Occurrence) (bool, error) {
			next := rt.Location{Code: at.Code, PC: o.Location.PC + 1}
			return o.FP == fp && (i < 0 || variables[i].InScope(o.Location.BCI()) || variables[i].Start == next.BCI()), nil
		}))
	}
	return r, nil
}

// Value returns what a Value of an event holds; an object that is gone reads as null.
func (d *Target) Value(v Value) inspect.Value {
	bits, _ := d.Objects.Raw(v)
	return inspect.NewValue(v.Type, bits)
}

// DescribeAccess completes a sentence about the storage of a watch event, while the event holds the thread.
func (d *Target) DescribeAccess(t *rt.Thread, e Event) string {
	const width = 120
	view := inspect.ViewOn(context.Background(), t)
	old, had := d.accessed(t, e)
	switch value := d.Value(e.Value); {
	case e.Kind == breakpoints.FieldRead:
		return "is about to be read: " + view.Text(old, width)
	case e.Value.Type == 0:
		return "may be about to change, in " + inspect.MethodName(e.Native) + ": it is " + view.Text(old, width)
	case had: // which knows a boolean or a char from an int
		return "is about to change: " + view.Text(old, width) + " → " + view.Text(inspect.NewValue(old.Kind, value.Bits), width)
	default:
		return "is about to become " + view.Text(value, width)
	}
}

// accessed returns what the storage holds. It reports false for a local with no value.
func (d *Target) accessed(t *rt.Thread, e Event) (inspect.Value, bool) {
	object, _ := d.Objects.Ref(e.Object)
	switch e.Kind {
	case breakpoints.FieldRead, breakpoints.FieldWrite:
		return inspect.NewValue(e.Field.Type, d.Load(object.Addr()+e.Field.Offset, e.Field.Type)), true
	case breakpoints.ElementWrite:
		return inspect.View{Machine: d.Machine}.Elements(inspect.Reference(object), int(e.Index), 1)[0].Value, true
	}
	if frames, _ := d.InnerFrames(t, 1); len(frames) > 0 {
		locals, _ := inspect.Locals(frames[0])
		for _, local := range locals {
			if local.Slot == e.Request.Slot {
				return local.Value, true
			}
		}
	}
	return inspect.Value{}, false
}
