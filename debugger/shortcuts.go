package debugger

import (
	"fmt"
	"slices"

	"jdbg/breakpoints"
	"jdbg/vm"
	"jdbg/vm/rt"
)

// The machine takes shortcuts round some of the class library: see
// rt.Machine.BypassShortcuts. Those that skip code which a request or a step is
// about are bypassed for as long as it lasts. The past stays as it was run.

// reviewShortcuts does that before any thread runs on. It must follow whatever can change the answer.
func (d *Target) reviewShortcuts() {
	if d.reviewDue {
		return
	}
	d.reviewDue = true
	d.Recall()
	d.Post(func() {
		if d.reviewDue = false; d.InPast() {
			return
		}
		var wanted []*rt.Class
		for _, r := range d.Requests() {
			wanted = append(wanted, d.skippableFor(r)...)
		}
		entered := map[string]bool{}
		for _, s := range d.steps {
			entered[s.enters] = true
		}
		watchesElements := len(d.RequestsOf(breakpoints.ElementWrite)) > 0
		d.BypassShortcuts(func(owner string) bool {
			return entered[owner] || watchesElements && !vm.ShowsAllWrites(owner) ||
				slices.ContainsFunc(wanted, func(c *rt.Class) bool { return rt.Skips(owner, c) })
		})
	})
}

// skippableFor lists the classes in whose code a request can match, and a shortcut may skip that.
func (d *Target) skippableFor(r *breakpoints.Request) (classes []*rt.Class) {
	switch r.Kind {
	case breakpoints.Breakpoint, breakpoints.LocalWrite:
		for _, site := range r.Sites() {
			classes = append(classes, site.Code.Method.Class)
		}
	case breakpoints.FieldRead, breakpoints.FieldWrite:
		classes = append(classes, r.Field.Class)
	case breakpoints.MethodEntry, breakpoints.MethodExit:
		for _, c := range d.Boot.Classes {
			if r.Admits(c) {
				classes = append(classes, c)
			}
		}
	}
	return slices.DeleteFunc(classes, func(c *rt.Class) bool { return !d.IsSkippable(c) })
}

// revealCallee lets a step enter the call that a frame is about to make, even if that has a shortcut.
func (d *Target) revealCallee(s *step, frame *rt.Frame) {
	if frame.Flags&rt.SteppingInto == 0 {
		return
	}
	owner := d.ShortcutAt(rt.Location{Code: frame.Code, PC: frame.PC})
	if class := d.Boot.Classes[owner]; owner != "" && (class == nil || s.request.Admits(class)) {
		s.enters = owner
		d.reviewShortcuts()
	}
}

// Caveat says what a request that has just been added cannot see, or is empty.
func (d *Target) Caveat(r *breakpoints.Request) string {
	if d.Timeline == nil || d.Timeline.Start() == d.Timeline.End() {
		return ""
	}
	if classes := d.skippableFor(r); len(classes) > 0 {
		return fmt.Sprintf("So far jdbg may have run its own version of some code in %v, so in the past this can miss those calls.", classes[0])
	}
	return ""
}
