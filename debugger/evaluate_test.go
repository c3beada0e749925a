package debugger_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"jdbg/debugger"
	"jdbg/inspect"
	"jdbg/inspect/expr"
	"jdbg/vm/jit"
)

// impatient is a context that ends after some ticks of a machine.
type impatient struct {
	context.Context
	machine *debugger.Target
	end     int64
}

func (i impatient) Err() error {
	if i.machine.Ticks() > i.end {
		return errors.New("too slow")
	}
	return nil
}

func TestAnEvaluationThatIsGivenUpCleansUpAfterItself(t *testing.T) {
	for _, tier := range []string{"-Xint", "-Xmixed", "-Xcomp"} {
		t.Run(tier, func(t *testing.T) { giveUpEvaluations(start(t, "Guarded", tier)) })
	}
}

func giveUpEvaluations(f *fixture) {
	t := f.T
	f.breakAt("Guarded.pause")
	f.expect("Guarded.pause:40")
	evaluate := func(text string) (result int32, err error) {
		err = f.Do(func(d *debugger.Target) error {
			scope, _ := d.Scope(f.last.Thread, 0)
			program, err := expr.Compile(t.Context(), text, scope, "")
			if err == nil {
				var value inspect.Value
				value, err = program.Run(impatient{context.Background(), d, d.Ticks() + 100_000}, scope)
				result = value.Bits.Int()
			}
			return err
		})
		return result, err
	}
	for _, c := range []struct {
		text, refusal string
		cleaned       int32
	}{
		{"spin()", "too slow", 1}, {"Slow.value", "too slow", 2}, {"stubborn()", "too slow", 2 + 4*11},
		{"taken.lock()", "waits for another thread", 46}, {"queue.take()", "waits for another thread", 46},
	} {
		if _, err := evaluate(c.text); err == nil || !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s gave %v", c.text, err)
		}
		if cleaned, _ := evaluate("cleaned"); cleaned != c.cleaned {
			t.Errorf("after %s, cleaned is %d", c.text, cleaned)
		}
	}
	f.finish("false false false 7\ndone\n")
}

func TestAnEvaluationIsCompiledAndSeesNoBreakpoint(t *testing.T) {
	f := start(t, "Heavy", "-Xcomp")
	f.breakAt("Heavy.pause")
	f.next()
	inside := f.breakAt("Heavy.rare")
	f.do(func(d *debugger.Target) error {
		scope, _ := d.Scope(f.last.Thread, 0)
		if value, err := d.Evaluate(t.Context(), "sum(3_000_000)", scope, ""); err != nil || value.Bits.Long() != 4_499_998_500_000+30 || inside.Hits != 0 {
			t.Errorf("the sum is %d, with %v and %d hits", value.Bits.Long(), err, inside.Hits)
		}
		if d.JIT != nil && !slices.ContainsFunc(d.JIT.History(), func(e jit.Event) bool { return e.Method.String() == "Heavy.sum" }) {
			t.Error("it was not compiled")
		}
		scope, _ = d.Scope(f.last.Thread, 0)
		if _, err := d.Evaluate(t.Context(), "waitAtLast(300_000)", scope, ""); err == nil || !strings.Contains(err.Error(), "needs other threads") {
			t.Errorf("waiting gave %v", err)
		}
		return nil
	})
	f.finish("false\n")
}
