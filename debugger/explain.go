package debugger

import (
	"errors"
	"slices"

	"jdbg/breakpoints"
	"jdbg/inspect/explain"
	"jdbg/vm/bytecode"
	"jdbg/vm/rt"
)

// Explainer returns the session's explainer of class failures.
func (d *Target) Explainer() *explain.Explainer {
	if d.explainer == nil {
		d.explainer = explain.New(d.Machine)
	}
	return d.explainer
}

// PauseOnDeadlock has the program pause as a deadlock forms, with a Paused event whose Message explains it.
func (d *Target) PauseOnDeadlock() {
	d.Explainer().WatchDeadlocks(func(t *rt.Thread, deadlock *explain.Explanation) {
		if d.SuspendAll(); t.IsCopy {
			t.ID = copyIDs + t.JavaID()
		}
		paused := Event{Kind: breakpoints.Paused, Location: innermost(t).Location, Message: explain.Text(deadlock)}
		d.deliver(&EventSet{Thread: t, Suspended: breakpoints.SuspendAll, Events: []Event{paused}})
	}, nil)
}

// Inspect is Do for a function that only looks, and so can also be called once the machine has halted, until Close.
func (s *Session) Inspect(f func(*Target) error) error {
	if err := s.Do(f); !errors.Is(err, ErrEnded) {
		return err
	}
	s.remains.Lock()
	defer s.remains.Unlock()
	if s.closed {
		return ErrEnded
	}
	return Guard(func() error { return f(s.target) })
}

// CatchInitializers returns a request, not yet added, for each exception that
// will fail a class's initialisation. It matches at the original throw, not
// again as a finally clause or an outer initialiser passes the failure on.
func (d *Target) CatchInitializers(typeName string) *breakpoints.Request {
	var last ObjectID
	r := Catch("all", typeName)
	r.Filters = append(r.Filters, breakpoints.Condition(func(o *breakpoints.Occurrence) (bool, error) {
		if !failsInitializer(o.Thread, d.ClassOf(o.Object)) {
			return false, nil
		}
		failure, before := d.FailureOf(o.Object), last
		last = d.Objects.ID(o.Object)
		return last != before && (failure == nil || !slices.ContainsFunc(failure.Trail, func(p rt.Passage) bool { return p.Kind == rt.Killed })), nil
	}))
	return r
}

// failsInitializer reports whether an exception, thrown now, would leave a <clinit> before anything but clean-up caught it.
func failsInitializer(t *rt.Thread, exception *rt.Class) bool {
	if t.Initializing() == nil {
		return false
	}
	for a := range t.Activations {
		if a.Code.Body == nil {
			continue
		}
		for _, h := range a.Code.Body.Handlers {
			if h.Covers(int(a.PC)) && h.CatchType != 0 && exception.Extends(a.Code.Pool.File.Pool.Text(h.CatchType)) && !closesResource(a.Code, h.Target) {
				return false
			}
		}
		if a.Code.Method.Name == "<clinit>" {
			return true
		}
	}
	return false
}

// closesResource reports whether a handler is that of a try-with-resources, which calls addSuppressed and throws again.
func closesResource(code *rt.Code, handler int32) bool {
	const longest = 12
	return slices.ContainsFunc(code.Body.Instrs[handler:min(int(handler)+longest, len(code.Body.Instrs))], func(in bytecode.Instr) bool {
		_, name, _ := code.Pool.File.Pool.Ref(int(in.A))
		return in.Op == bytecode.Invokevirtual && name == "addSuppressed"
	})
}
