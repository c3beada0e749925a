package debugger

import (
	"jdbg/breakpoints"
	"jdbg/inspect"
	"jdbg/vm"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// A native is one site. Its entry, and whatever it is about to do to a watched
// variable, are reported before it runs, and its exit while its frame is still there.

func (d *Target) nativeEntered(t *rt.Thread) {
	at := top(t)
	requests := d.table.At(at.Location)
	var events []Event
	if len(d.table.Of(breakpoints.MethodEntry)) > 0 {
		events = d.match(events, requests, d.occur(breakpoints.MethodEntry, t, at))
	}
	if accessor, ok := vm.AccessorOf(at.Code.Method); ok {
		for i, r := range requests {
			if !r.Natives {
				continue
			}
			if o := d.nativeAccess(t, r, accessor.Access(t.CallAt(at.FP))); o != nil {
				events = d.match(events, requests[i:i+1], o)
			}
		}
	}
	d.report(t, events)
}

// nativeAccess returns the occurrence that an access is to a watchpoint, or nil.
func (d *Target) nativeAccess(t *rt.Thread, r *breakpoints.Request, a vm.Access) *breakpoints.Occurrence {
	variable, typ, holder := d.watchedIn(r, a.Object)
	if reads := r.Kind == breakpoints.FieldRead; variable == 0 || !a.Touches(variable, typ) || reads && !a.Reads || !reads && !a.Writes {
		return nil
	}
	value, known := a.Result(d.Machine, variable, typ)
	// The library updates a narrow variable by swapping the whole of its word, neighbours and all.
	if known && a.Reads && a.Size > rt.SizeOfType(typ) && value == d.Load(variable, typ) {
		return nil
	}
	o := d.occur(r.Kind, t, ownActivation(t))
	if o.Native, o.Object, o.Field, o.Index = t.Top().Code.Method, holder, r.Field, r.Index; known && r.Kind != breakpoints.FieldRead {
		o.Type, o.Value = typ, value
	}
	return o
}

// watchedIn returns the variable that a watchpoint is about, if an object has one. A static field needs none.
func (d *Target) watchedIn(r *breakpoints.Request, object heap.Ref) (variable heap.Addr, typ byte, holder heap.Ref) {
	switch field := r.Field; {
	case field != nil && field.IsStatic():
		return field.Offset, field.Type, 0
	case object == 0:
	case field != nil && d.IsInstance(object, field.Class):
		return fieldAddress(object, field), field.Type, object
	case field == nil && d.ClassOf(object).IsArray():
		typ = d.ClassOf(object).Component.Type
		return inspect.ElementAddress(object, typ, int(r.Index)), typ, object
	}
	return 0, 0, 0
}

// ownActivation is the innermost activation of the program's own code, or else just the innermost.
func ownActivation(t *rt.Thread) rt.Activation {
	for a := range t.Activations {
		if IsMyCode(a.Code.Method.Class) && !a.Code.Hidden {
			return a
		}
	}
	return innermost(t)
}

func (d *Target) nativeReturning(t *rt.Thread, result rt.Value) {
	at := top(t)
	o := d.occur(breakpoints.MethodExit, t, at)
	o.Type, o.Value = at.Code.Result, result
	d.report(t, d.match(nil, d.table.At(at.Location), o))
}
