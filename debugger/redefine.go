package debugger

import (
	"errors"
	"slices"

	"jdbg/breakpoints"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// Redefine swaps in new class files, all or none, and then calls done. A
// refusal is an *rt.Exception. Breakpoints with a Place move to the new code;
// those with only a Location in the classes are removed.
func (d *Target) Redefine(classes []rt.Redefinition, done func(error)) {
	refusal := d.Alter()
	if refusal != nil {
		done(refusal)
		return
	}
	_, err := d.RunAside(d.LiveThreads()[0], func(c *rt.Call) error {
		err := c.Thread.Redefine(classes)
		if _, refused := errors.AsType[*rt.Exception](err); refused {
			refusal, err = err, nil
		}
		return err
	}, func(thrown heap.Ref) {
		if thrown != 0 { // by a class loader, on behalf of the verifier
			refusal = rt.Throw("java/lang/VerifyError", "%v: %s", d.ClassOf(thrown), d.GoString(d.Object(thrown).Ref("detailMessage")))
		}
		for _, r := range d.table.Of(breakpoints.Breakpoint) {
			swapped := func(swap rt.Redefinition) bool { return swap.Class == r.Location.Code.Method.Class }
			if refusal == nil && r.Place == nil && slices.ContainsFunc(classes, swapped) {
				d.Remove(r)
			}
		}
		done(refusal)
	})
	if err != nil {
		done(err)
	}
}

// Redefine is Target.Redefine for the classes that choose returns, and waits for the outcome.
func (s *Session) Redefine(choose func(*Target) ([]rt.Redefinition, error)) error {
	outcome := make(chan error, 1)
	if err := s.Do(func(d *Target) error {
		classes, err := choose(d)
		if err == nil {
			d.Redefine(classes, func(err error) { outcome <- err })
		}
		return err
	}); err != nil {
		return err
	}
	return s.await(outcome)
}

func (d *Target) classRedefined(c *rt.Class) {
	for _, state := range d.threads {
		state.frames = nil
	}
	for _, r := range d.table.Of(breakpoints.Breakpoint) {
		inClass := slices.ContainsFunc(r.Sites(), func(l rt.Location) bool { return l.Code.Method.Class == c })
		if r.Place == nil {
			if inClass {
				d.followLine(r)
			}
		} else if found, _ := r.Place.In(d.Machine, c); inClass || len(found) > 0 {
			d.table.Unbind(r)
			d.table.Bind(r)
			d.reportRebound([]*breakpoints.Request{r})
		}
	}
}

// followLine moves a breakpoint to its line in its method's new code. An agent
// that transforms a class keeps the lines, and does not tell the user's debugger.
func (d *Target) followLine(r *breakpoints.Request) {
	d.table.Unbind(r)
	old := r.Location
	if code, err := d.Prepare(old.Code.Method); err == nil {
		for pc := range code.Instrs {
			if l := (rt.Location{Code: code, PC: int32(pc)}); l.Line() == old.Line() && (r.Location == old || l.BCI() == old.BCI()) {
				r.Location = l
			}
		}
	}
	d.table.Bind(r)
}
