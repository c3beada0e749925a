package debugger_test

import (
	"slices"
	"testing"

	bp "jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/internal/javatest"
	"jdbg/vm/rt"
)

// count counts the entries of one of the machine's tables that belong to a class of some name.
func count[T any](table []*T, class func(*T) *rt.Class, name string) (n int) {
	for _, entry := range table {
		if entry != nil && class(entry).Name == name {
			n++
		}
	}
	return n
}

func TestSwapsAndEvaluationsLeaveNothingBehind(t *testing.T) {
	const rounds = 400
	f := start(t, "Churn", "--no-record", "-Xcomp")
	f.breakAt("Churn.pause")
	unloads := &bp.Request{Kind: bp.ClassUnload, Filters: []bp.Filter{bp.ClassMatch("Churn$Plugin")}}
	waiting := &bp.Request{Place: &bp.Place{Class: "Churn$Plugin", Method: "run"}, Filters: []bp.Filter{&bp.Count{N: 2 * rounds}}}
	evaluate := func(d *debugger.Target, text string) error {
		scope, _ := d.Scope(f.last.Thread, 0)
		_, err := d.Evaluate(t.Context(), text, scope, "")
		return err
	}
	var halfway []*rt.Class
	for round := range rounds {
		f.expect("Churn.pause:7")
		javatest.Must(t, f.Redefine(func(d *debugger.Target) ([]rt.Redefinition, error) {
			if round == rounds/2 {
				halfway = slices.Clone(d.Classes)
			}
			return []rt.Redefinition{{Class: class(d, "Work"), Data: class(d, "Work").Bytes}}, evaluate(d, "Work.run(1).length() > 0")
		}))
	}
	f.do(func(d *debugger.Target) error {
		for _, c := range d.Classes[len(halfway):] {
			if c.Hidden && !c.Loader.IsJDK() {
				t.Errorf("the second half made %v", c)
			}
		}
		pools := count(d.Pools, func(p *rt.Pool) *rt.Class { return p.Class }, "Work")
		codes := count(d.Codes, func(c *rt.Code) *rt.Class { return c.Method.Class }, "Work")
		if pools > rounds/4 || codes > rounds/2 {
			t.Errorf("after %d swaps, Work has %d pools and %d pieces of code", rounds, pools, codes)
		}
		_, _ = d.Add(unloads), d.Add(waiting) // only a step can be refused
		return evaluate(d, "running = false")
	})
	for f.next().Kind != bp.Breakpoint {
	}
	f.do(func(*debugger.Target) error {
		if unloads.Hits < rounds-1 || len(waiting.Sites()) > 1 {
			t.Errorf("%d classes were unloaded, and a breakpoint in them has %d sites", unloads.Hits, len(waiting.Sites()))
		}
		return nil
	})
	f.finish("Work.trace(Churn.java:34)\n")
}
