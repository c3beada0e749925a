package debugger_test

import (
	"maps"
	"slices"
	"testing"

	bp "jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/vm/rt"
)

const fillLongs = "java.util.Arrays.fill(long[],long)"

func (f *fixture) evaluate(text string) (bits rt.Value) {
	f.Helper()
	f.do(func(d *debugger.Target) error {
		scope, _ := d.Scope(f.last.Thread, 0)
		scope.Sandboxed = true
		value, err := d.Evaluate(f.Context(), text, scope, "")
		bits = value.Bits
		return err
	})
	return bits
}

func (f *fixture) remove(r *bp.Request) {
	f.do(func(d *debugger.Target) error { d.Remove(r); return nil })
}

func (f *fixture) expectIn(event debugger.Event, method string, round int64) {
	f.Helper()
	if event.Location.Code == nil || event.Location.Code.Method.String() != method {
		f.Fatalf("stopped at %s, not in %s", where(event.Location), method)
	} else if got := f.evaluate("Bulk.numbers[8999]").Long() + 1; got != round {
		f.Fatalf("stopped in round %d, not %d", got, round)
	}
}

func TestABreakpointBypassesAShortcutAndTheHistoryReplays(t *testing.T) {
	for _, tier := range []string{"-Xint", "-Xmixed", "-Xcomp"} {
		t.Run(tier, func(t *testing.T) {
			f := start(t, "Bulk", tier)
			caller := f.breakAt("Bulk.fill", &bp.HitCount{When: func(hit int) bool { return hit == 2991 }})
			f.expectIn(f.next(), "Bulk.fill", 2990)
			f.remove(caller)
			inside := f.breakAt(fillLongs)
			f.do(func(d *debugger.Target) error {
				if d.Caveat(inside) == "" || d.Caveat(caller) != "" {
					t.Errorf("the caveats are %q and %q", d.Caveat(inside), d.Caveat(caller))
				}
				return nil
			})
			f.expectIn(f.next(), "java.util.Arrays.fill", 2990)
			f.expectIn(f.next(), "java.util.Arrays.fill", 2991)
			f.remove(inside)
			bypassed := f.now()
			f.breakAt("Bulk.everything")
			f.expectIn(f.next(), "Bulk.everything", 3000)
			present := f.now()
			if ticks := present.Tick - bypassed.Tick; ticks > 2*9000 {
				t.Errorf("the shortcut is not taken again: eight more rounds took %d ticks", ticks)
			}

			f.add(inside)
			back := func(d *debugger.Target) error { return d.ReverseContinue(t.Context()) }
			f.expectIn(f.travel(back), "java.util.Arrays.fill", 2991)
			f.expectIn(f.travel(back), "java.util.Arrays.fill", 2990)
			f.remove(inside)
			if f.next(); f.last.Trouble != nil || f.now() != present {
				t.Fatalf("the replay stopped at %v, not %v, with %v", f.now(), present, f.last.Trouble)
			}
		})
	}
}

func TestStepsAndMethodEventsBypassAShortcut(t *testing.T) {
	f := start(t, "Bulk")
	caller := f.breakAt("Bulk.fill", &bp.HitCount{When: func(hit int) bool { return hit == 2991 }})
	f.next()
	f.remove(caller)
	f.do(func(d *debugger.Target) error {
		_, err := d.Step(bp.Stride{Thread: f.last.Thread, Depth: bp.Into}, bp.SuspendAll)
		return err
	})
	f.expectIn(f.next(), "java.util.Arrays.fill", 2990)
	f.add(&bp.Request{Kind: bp.MethodEntry, Filters: []bp.Filter{bp.Classes(func(c *rt.Class) bool { return c.Name == "java/util/Arrays" })}})
	f.expectIn(f.next(), "java.util.Arrays.fill", 2991)
	f.finish("2999\n")
}

// With every shortcut bypassed, each method that is entered below one must be known to be skipped by it.
func TestWhatShortcutsSkipIsKnown(t *testing.T) {
	f := start(t, "Bulk")
	f.breakAt("Bulk.everything")
	f.next()
	owners, unknown := map[string]bool{}, map[string]bool{}
	linked := false // by the first call of everything
	f.add(&bp.Request{Kind: bp.MethodEntry, Filters: []bp.Filter{bp.Condition(func(o *bp.Occurrence) (bool, error) {
		m := o.Thread.Machine
		for a := range o.Thread.Activations {
			if !linked || o.Location.Code.Body == nil {
				break
			} else if a.FP == o.FP || a.Code.Body == nil {
				continue
			}
			if owner := m.ShortcutAt(a.Location); owner != "" {
				if owners[owner] = true; !rt.Skips(owner, o.Class) {
					unknown[owner+" skips "+o.Class.Name] = true
				}
			}
		}
		return false, nil
	})}})
	f.next()
	linked = true
	f.breakAt("Bulk.java:20")
	f.expect("Bulk.main:20")
	if len(owners) < 14 || len(unknown) > 0 {
		t.Errorf("the shortcuts of %v were bypassed, and it is not known that %q", slices.Sorted(maps.Keys(owners)), slices.Sorted(maps.Keys(unknown)))
	}
}
