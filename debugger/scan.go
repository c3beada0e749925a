package debugger

import (
	"context"
	"slices"

	"jdbg/breakpoints"
	"jdbg/vm/rt"
	"jdbg/vm/world"
)

// scan watches a replay that stops for nothing.
type scan struct {
	// wants says which requests are matched, and see is told of each match.
	wants func(*breakpoints.Request) bool
	see   func(*breakpoints.Request, *breakpoints.Occurrence)
	// ignores says which filters are taken as passed. Counts always are, since they mean nothing backwards.
	ignores func(breakpoints.Filter) bool

	probe  probe // or nil
	probed []rt.Location
}

// probe watches instructions that no request describes.
type probe interface {
	// sites yields those of some code.
	sites(code *rt.Code, yield func(pc int))
	// arrive is called at each, and at any other that is hooked.
	arrive(t *rt.Thread)
}

// listen replaces the scan of a move; nil leaves the machine with no hooks at all.
func (d *Target) listen(s *scan) {
	for _, r := range d.Requests() {
		d.table.Unbind(r)
	}
	if old := d.scan; old != nil {
		for _, l := range old.probed {
			d.Unhook(l)
		}
		old.probed = nil
	}
	if d.scan, d.Hooks = s, (rt.Hooks{}); s == nil {
		return
	}
	d.Hooks = rt.Hooks{
		Instruction: d.instruction, Resolved: d.effect, Native: d.nativeEntered, Thrown: d.thrown,
		CodePrepared: d.table.CodePrepared, FieldExposed: d.table.FieldExposed,
	}
	d.Hooks.ClassPrepared = func(_ *rt.Thread, c *rt.Class) {
		d.table.ClassPrepared(c)
		d.adopt(c)
	}
	for _, r := range d.Requests() {
		if s.wants(r) {
			d.rebind(r)
		}
	}
	if s.probe == nil {
		return
	}
	hook := func(code *rt.Code) {
		if code != nil && code.Body != nil {
			s.probe.sites(code, func(pc int) {
				s.probed = append(s.probed, rt.Location{Code: code, PC: int32(pc)})
				d.Hook(s.probed[len(s.probed)-1])
			})
		}
	}
	for _, code := range d.Codes {
		hook(code)
	}
	d.Hooks.CodePrepared = func(code *rt.Code) { d.table.CodePrepared(code); hook(code) }
	d.Hooks.Instruction = func(t *rt.Thread) { s.probe.arrive(t); d.instruction(t) }
}

// runScan replays up to a moment with a scan, which may be nil.
func (d *Target) runScan(ctx context.Context, s *scan, goal world.Moment) error {
	d.listen(s)
	defer d.listen(nil)
	if t := d.Current(); s != nil && t != nil && t.Exception != 0 { // a checkpoint made at a throw has the hook behind it
		d.thrown(t)
	}
	return d.Timeline.Run(ctx, goal)
}

func (s *scan) match(candidates []*breakpoints.Request, o *breakpoints.Occurrence) {
	for _, r := range candidates {
		if s.wants(r) && r.Accepts(o, s.ignores) {
			s.see(r, o)
		}
	}
}

// reenact makes the event of a request that a scan saw match at this moment.
func (d *Target) reenact(t *rt.Thread, request *breakpoints.Request) (events []Event) {
	d.listen(&scan{
		wants:   func(r *breakpoints.Request) bool { return r == request },
		ignores: func(breakpoints.Filter) bool { return true },
		see: func(r *breakpoints.Request, o *breakpoints.Occurrence) {
			events = append(events[:0], d.event(breakpoints.Match{Request: r}, o))
		},
	})
	defer d.listen(nil)
	if request.Kind == breakpoints.Exception {
		d.thrown(t)
	} else if t.Top().Code.Native != nil {
		d.nativeEntered(t)
	} else if d.instruction(t); len(events) == 0 && rt.IsUnresolved(t.Top().Code.Instrs[t.Top().PC].Quick) {
		_ = t.Quicken() // which needed no Java when the scan passed
	}
	return events
}

// A replay loads classes anew, so a request must find the field or method that it names in each.

func isSameClass(a, b *rt.Class) bool { return a.Name == b.Name && a.Loader.ID == b.Loader.ID }

func isSameMethod(a, b *rt.Method) bool {
	return a.Name == b.Name && a.Descriptor == b.Descriptor && isSameClass(a.Class, b.Class)
}

// subjectOf returns the class that a request is about, or nil.
func subjectOf(r *breakpoints.Request) *rt.Class {
	switch {
	case r.Field != nil:
		return r.Field.Class
	case r.Location.Code != nil:
		return r.Location.Code.Method.Class
	}
	return nil
}

// current returns what is now the counterpart of a class from another moment, or nil.
func (d *Target) current(old *rt.Class) *rt.Class {
	if i := slices.IndexFunc(d.Classes, func(c *rt.Class) bool { return c != nil && c.State >= rt.Linked && isSameClass(c, old) }); i >= 0 {
		return d.Classes[i]
	}
	return nil
}

func (d *Target) rebind(r *breakpoints.Request) {
	if old := subjectOf(r); old == nil || d.retarget(r, d.current(old)) {
		d.table.Bind(r)
	}
}

// adopt binds the requests that were waiting for a class that a replay has loaded again.
func (d *Target) adopt(c *rt.Class) {
	for _, r := range d.Requests() {
		if old := subjectOf(r); old != nil && isSameClass(c, old) && d.retarget(r, c) {
			d.table.Unbind(r)
			d.table.Bind(r)
		}
	}
}

func (d *Target) retarget(r *breakpoints.Request, c *rt.Class) bool {
	if c == nil {
		return false
	}
	if r.Field != nil {
		field := c.LookupField(r.Field.Name, r.Field.Descriptor)
		if field != nil {
			r.Field = field
		}
		return field != nil
	}
	method := c.DeclaredMethod(r.Location.Code.Method.Name, r.Location.Code.Method.Descriptor)
	if method == nil {
		return false
	}
	code, err := d.Prepare(method)
	if err != nil || int(r.Location.PC) >= len(code.Instrs) {
		return false
	}
	r.Location.Code = code
	return true
}

// Retrace runs a request over the history so far, and tells report the Log of each match. The program ends where it was.
func (d *Target) Retrace(ctx context.Context, request *breakpoints.Request, report func(at world.Moment, o *breakpoints.Occurrence, message string)) error {
	return d.travel(ctx, func(origin world.Moment) (landing, error) {
		if err := d.watched.arrive(ctx, d, d.Timeline.Start()); err != nil {
			return landing{}, err
		}
		return landing{at: origin}, d.runScan(ctx, &scan{
			wants: func(r *breakpoints.Request) bool { return r == request },
			see:   func(r *breakpoints.Request, o *breakpoints.Occurrence) { report(d.Now(), o, r.Log(o)) },
		}, origin)
	})
}
