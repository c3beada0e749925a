package debugger_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	bp "jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/internal/javatest"
	"jdbg/internal/walk"
	"jdbg/vm/rt"
	"jdbg/vm/world"
)

func TestRandomWalksFindTheFirstRunsStates(t *testing.T) {
	for seed, tier := range []string{"-Xint", "-Xmixed", "-XX:TieredStopAtLevel=1", "-Xcomp"} {
		t.Run(tier, func(t *testing.T) {
			f := start(t, "Ledger", tier, "-Xmx32m")
			f.breakAt("Ledger.java:25")
			w := walk.New(t, f.Session, f.events, rand.New(rand.NewPCG(uint64(seed), 1)))
			for stop := range 20 {
				w.Advance()
				switch stop {
				case 5:
					w.Evaluate("amount = 1000")
				case 11:
					w.Evaluate("move(to, from, 40)")
				case 12:
					w.Evaluate("accounts[0] = new Account()")
				case 15:
					w.Wander(4)
				}
			}
			w.Wander(10)
			f.do(func(d *debugger.Target) error { d.Detach(); return nil })
			if status, err := f.Wait(); err != nil || status != 0 {
				t.Fatalf("status %d, error %v", status, err)
			}
			if lines := strings.Fields(javatest.ReadFile(t, f.output)); len(lines) != 5 {
				t.Errorf("the program printed %q", lines)
			}
		})
	}
}

func (f *fixture) now() (now world.Moment) {
	f.do(func(d *debugger.Target) (err error) { now, err = d.Mark(); return err })
	return now
}

// travel makes a move, and returns the stop that ends it.
func (f *fixture) travel(move func(*debugger.Target) error) debugger.Event {
	f.Helper()
	f.do(move)
	f.last, _ = f.events.Next(nil)
	javatest.Must(f.T, f.last.Trouble)
	return f.last.Events[0]
}

func TestSteppingBackRetracesSteppingForwards(t *testing.T) {
	for name, stride := range map[string]bp.Stride{"lines": {Depth: bp.Into}, "instructions": {Depth: bp.Into, Instruction: true}} {
		t.Run(name, func(t *testing.T) {
			f, mine := start(t, "Walk"), bp.Classes(debugger.IsMyCode)
			entry := f.breakAt("Walk.main")
			f.next()
			stride.Thread, stride.SkipPlumbing = f.last.Thread, true
			var moments []world.Moment
			var places []string
			for at := f.last.Events[0].Location; at.Line() != 19 || at.Code.Method.Name != "main"; at = f.next().Location {
				moments, places = append(moments, f.now()), append(places, where(at))
				f.do(func(d *debugger.Target) error {
					d.Remove(entry)
					_, err := d.Step(stride, bp.SuspendAll, mine)
					return err
				})
			}
			for i, want := range slices.Backward(moments) {
				event := f.travel(func(d *debugger.Target) error { return d.ReverseStep(t.Context(), stride, mine) })
				if got := f.now(); got != want {
					t.Fatalf("step %d of %v went back to %s, %#v, not %#v", i, places, where(event.Location), got, want)
				}
			}
		})
	}
}

func TestOldHistoryGoesWhenMemoryIsShort(t *testing.T) {
	f := start(t, "Ledger", "--history", "1k")
	f.breakAt("Ledger.java:25")
	first := f.now()
	for range 12 {
		f.next()
		f.do(func(d *debugger.Target) error { return d.Alter() }) // which leaves a checkpoint that cannot be thinned
	}
	f.do(func(d *debugger.Target) error { d.Detach(); d.SuspendAll(); return nil })
	f.travel(func(d *debugger.Target) error { return d.ReverseContinue(t.Context()) })
	if !first.Before(f.now()) || !strings.Contains(f.last.Note, "dropped") {
		t.Errorf("went back to %v, and said %q", f.now(), f.last.Note)
	}
}

func TestAnInterruptedMoveStaysWhereItWas(t *testing.T) {
	f := start(t, "Ledger")
	f.breakAt("Ledger.java:58")
	f.next()
	origin := f.now()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	f.do(func(d *debugger.Target) error { return d.ReverseContinue(ctx) })
	if f.last, _ = f.events.Next(nil); !errors.Is(f.last.Trouble, context.Canceled) || f.now() != origin {
		t.Errorf("the move ended at %v, not %v, with %v", f.now(), origin, f.last.Trouble)
	}
	f.finish("started\ncaught\ntotal 172\ndone\n")
}

func TestAWalkOverALargeHeap(t *testing.T) {
	f := start(t, "Hoard")
	f.breakAt("Hoard.touch")
	w := walk.New(t, f.Session, f.events, rand.New(rand.NewPCG(3, 1)))
	for range 5 {
		w.Advance()
		w.Evaluate("blocks[round][9] = 1")
	}
	w.Wander(6)
}

func TestAWalkBringsUnloadedClassesBack(t *testing.T) {
	for seed, tier := range []string{"-Xint", "-Xmixed"} {
		t.Run(tier, func(t *testing.T) {
			f := start(t, "Redeploy", tier)
			f.breakAt("Redeploy$Plugin.run")
			w := walk.New(t, f.Session, f.events, rand.New(rand.NewPCG(uint64(seed), 4)))
			for stop := range 12 {
				if w.Advance(); stop%4 == 1 {
					w.Evaluate("Redeploy.collect()")
				}
			}
			w.Wander(20)
			f.do(func(d *debugger.Target) error {
				if plugins := count(d.Classes, func(c *rt.Class) *rt.Class { return c }, "Redeploy$Plugin"); plugins > 3 {
					t.Errorf("%d plug-ins are still loaded", plugins)
				}
				return nil
			})
			f.finish("done\n")
		})
	}
}

func TestThePastLeavesAMappedFileAlone(t *testing.T) {
	dir := t.TempDir()
	javatest.WriteFiles(t, dir, map[string]string{"counter": "0"})
	f := start(t, "Mapped", "-Dfile="+dir+"/counter")
	f.breakAt("Mapped.count")
	for range 4 {
		f.next()
	}
	for range 3 {
		f.travel(func(d *debugger.Target) error { return d.ReverseContinue(t.Context()) })
	}
	f.next()
	f.do(func(d *debugger.Target) error {
		scope, _ := d.Scope(f.last.Thread, 0)
		value, err := d.Evaluate(t.Context(), "counter.get(0)", scope, "")
		if file := javatest.ReadFile(t, dir+"/counter"); value.Bits != '1' || file != "3" {
			t.Errorf("the past has %c, and the file %s", value.Bits, file)
		}
		return err
	})
	f.finish("6\n")
}

func TestAReplayThatDivergesReturnsToThePresent(t *testing.T) {
	f := start(t, "Ledger")
	entry := f.breakAt("Ledger.java:49")
	f.next()
	f.breakAt("Ledger.java:58")
	f.next()
	present := f.now()
	f.travel(func(d *debugger.Target) error { return d.ReverseContinue(t.Context()) })
	f.do(func(d *debugger.Target) error { // behind the timeline's back
		d.Remove(entry)
		accounts := d.Static(f.last.Events[0].Class, "accounts").Ref()
		d.Heap.SetElement(accounts, 0, 0)
		return nil
	})
	if f.next(); !errors.As(f.last.Trouble, new(*world.Divergence)) || f.now() != present {
		t.Fatalf("the replay stopped at %v, not %v, with %v", f.now(), present, f.last.Trouble)
	}
	f.finish("started\ncaught\ntotal 172\ndone\n")
}
