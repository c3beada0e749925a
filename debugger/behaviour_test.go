package debugger_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	bp "jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/inspect"
	"jdbg/internal/javatest"
	"jdbg/vm/rt"
)

func class(d *debugger.Target, name string) *rt.Class {
	classes := d.LoadedClasses()
	return classes[slices.IndexFunc(classes, func(c *rt.Class) bool { return c.Name == name })]
}

func TestPlacesBindToLambdasFinallyBlocksAndEveryLoader(t *testing.T) {
	f := start(t, "Places")
	for _, place := range []string{"Places.java:24", "Places.java:27", "Places:13", "Places.Plugin.run"} {
		f.breakAt(place)
	}
	f.breakAt("Places.add(String,String)", &bp.HitCount{When: func(hit int) bool { return hit == 3 }})
	for _, want := range []string{
		"main:24", "add:7", "main:27", "lambda$main$0:27", "guarded:13", "guarded:13",
	} {
		f.expect("Places." + want)
	}
	if first, second := f.expect("Places$Plugin.run:19"), f.expect("Places$Plugin.run:19"); first.Class == second.Class {
		t.Error("both stops were in one loader's class")
	}
	f.finish("plugin\nplugin\n")
}

func TestAnUnboundPlaceSaysWhy(t *testing.T) {
	f := start(t, "Places")
	reasons := map[string]string{
		"Missing.main":           "class Missing is not loaded yet",
		"other/Walk.java:3":      "no class from Walk.java is loaded yet",
		"Places.java:3":          "no code on line 3",
		"Places.subtract":        "Places has no method subtract",
		"Places.add(long)":       "it has add(int, int), add(String, String)",
		"Places.guarded@2":       "no instruction of Places.guarded starts at offset 2",
		"java.lang.Object.clone": "abstract or native",
	}
	requests := map[string]*bp.Request{}
	for place := range reasons {
		requests[place] = f.breakAt(place)
	}
	f.breakAt("Places.main")
	f.expect("Places.main:24")
	f.do(func(*debugger.Target) error {
		for place, want := range reasons {
			if why := requests[place].Unbound(); why == nil || !strings.Contains(why.Message, want) {
				t.Errorf("%s is unbound because %v, want %q", place, why, want)
			}
		}
		return nil
	})
}

func TestAFailingConditionStopsAndALogDoesNot(t *testing.T) {
	f := start(t, "Places")
	broken := errors.New("broken")
	place, err := bp.ParsePlace("Places.java:25")
	javatest.Must(t, err)
	f.do(func(d *debugger.Target) error {
		return d.Add(&bp.Request{Place: place, Log: func(o *bp.Occurrence) string { return where(o.Location) }})
	})
	f.breakAt("Places.guarded", bp.Condition(func(*bp.Occurrence) (bool, error) { return false, broken }))
	for range 3 {
		if event := f.next(); event.Message != "Places.main:25" || f.last.Suspended != bp.SuspendNone {
			t.Fatalf("logged %q, suspending %v", event.Message, f.last.Suspended)
		}
	}
	if event := f.expect("Places.guarded:11"); !errors.Is(event.Err, broken) {
		t.Errorf("the stop carries %v", event.Err)
	}
}

func TestCompiledFramesCanBeReadAndChanged(t *testing.T) {
	f := start(t, "Hot")
	f.breakAt("Hot.rarely")
	f.expect("Hot.rarely:5")
	f.do(func(d *debugger.Target) error {
		frames, err := d.Frames(f.last.Thread)
		if err != nil {
			return err
		}
		locals, _ := inspect.Locals(frames[1])
		value := func(i int) rt.Value { return *d.Slot(locals[i].At) }
		if got := fmt.Sprint(value(1).Long(), value(2).Double(), " ", d.GoString(value(3).Ref()), value(4).Int()); got != "3000001 1.5000005e+06 total 3000000" {
			t.Errorf("the locals are %s", got)
		}
		slot, bits, err := d.CheckSlot(frames[1], 1, debugger.Value{Type: 'J', Bits: 7})
		*slot = bits
		d.SetField(0, class(d, "Hot").MustField("STRIDE"), rt.Int(2))
		return err
	})
	f.add(&bp.Request{Kind: bp.ElementWrite, Element: 'J', Index: 2, Filters: []bp.Filter{bp.ClassMatch("Hot")}})
	if event := f.expect("Hot.main:16"); event.Index != 2 || event.Value != (debugger.Value{Type: 'J', Bits: 7}) {
		t.Errorf("element %d becomes %v", event.Index, event.Value)
	}
	local := f.add(&bp.Request{Kind: bp.LocalWrite, Location: f.last.Events[0].Location, Slot: 6, Filters: []bp.Filter{&bp.Count{N: 2}}})
	if event := f.expect("Hot.main:11"); event.Request != local || event.Value.Bits != 3_000_002 {
		t.Errorf("i becomes %v", event.Value)
	}
	f.finish("total 6000005 3000000\n")
}

func TestExceptionsThatEscapeMyCode(t *testing.T) {
	f := start(t, "Places")
	guarded := bp.Escaping(func(method *rt.Method) bool { return method.Name == "guarded" })
	f.add(&bp.Request{Kind: bp.Exception, Filters: []bp.Filter{bp.Thrown{Name: "RuntimeException", Caught: true}, guarded}})
	if event := f.expect("Places.guarded:14"); where(event.Catch) != "Places.main:32" {
		t.Errorf("it is caught at %s", where(event.Catch))
	}
}

// call invokes a static method of Blocked, doing something meanwhile.
func (f *fixture) call(thread *rt.Thread, name string, meanwhile func(*debugger.Target) error) debugger.Outcome {
	ended := make(chan debugger.Outcome, 1)
	f.do(func(d *debugger.Target) error {
		methods := class(d, "Blocked").Methods
		method := methods[slices.IndexFunc(methods, func(m *rt.Method) bool { return m.Name == name })]
		return d.Invoke(debugger.Call{Thread: thread, Method: method, Alone: true}, func(outcome debugger.Outcome) { ended <- outcome })
	})
	f.do(meanwhile)
	return <-ended
}

func TestCallsOnBlockedThreadsLeaveThemWaiting(t *testing.T) {
	f := start(t, "Blocked")
	f.breakAt("Blocked.ready")
	f.expect("Blocked.ready:19")
	var threads []*rt.Thread
	f.do(func(d *debugger.Target) error {
		threads = slices.DeleteFunc(d.LiveThreads(), func(t *rt.Thread) bool { return t.Daemon })
		return nil
	})
	for _, thread := range threads {
		outcome := f.call(thread, "probe", func(*debugger.Target) error { return nil })
		f.do(func(d *debugger.Target) error {
			name, err := d.Objects.Raw(outcome.Value)
			if d.GoString(name.Ref()) != thread.Name() || thread.Suspensions() != 1 {
				t.Errorf("a call on %s gave %q, and left %d suspensions", thread.Name(), d.GoString(name.Ref()), thread.Suspensions())
			}
			return err
		})
	}
	abort := func(d *debugger.Target) error {
		d.Throw(threads[1], d.New(d.BootClass("java/lang/Error")).Self)
		return nil
	}
	if outcome := f.call(threads[1], "spin", abort); outcome.Thrown == 0 {
		t.Error("an endless call ended without an exception")
	}
	f.finish("entrant woke\nsleeper was interrupted\nparker woke\nwaiter woke\n")
}

// swap redefines classes of Swap.java, from its text with some replacements.
func (f *fixture) swap(names []string, replacements ...string) error {
	source := strings.NewReplacer(replacements...).Replace(javatest.ReadFile(f, "testdata/Swap.java"))
	classes := javatest.CompileSources(f, map[string]string{"Swap.java": source})
	files := map[string]string{}
	for _, name := range names {
		files[name] = javatest.ReadFile(f, filepath.Join(classes, name+".class"))
	}
	return f.Redefine(func(d *debugger.Target) (swaps []rt.Redefinition, _ error) {
		for _, name := range names {
			swaps = append(swaps, rt.Redefinition{Class: class(d, name), Data: []byte(files[name])})
		}
		return swaps, nil
	})
}

func TestHotSwapAddsAndRemovesMethods(t *testing.T) {
	f := start(t, "Swap")
	pause := f.breakAt("Swap.pause")
	f.expect("Swap.pause:4")
	if err := f.swap([]string{"Base", "Derived"}, `"old "`, `"half "`, "class Derived extends Base {", "class Derived extends Base { int field;"); err == nil ||
		!strings.Contains(err.Error(), rt.RefusedFields) {
		t.Errorf("adding a field gave %v", err)
	}
	f.breakAt("Base.extra", &bp.Count{N: 1})
	javatest.Must(t, f.swap([]string{"Named", "Base", "Derived"},
		`default String name() { return "unnamed"; }`, `default String name() { return title(); } default String title() { return "untitled"; }`,
		`String describe() { return "old " + kind(); }`, `String describe() { return kind() + " " + extra() + " " + this; } String extra() { return "extra"; }
			public String toString() { return "text"; } public String title() { return "title"; }`,
		`String kind() { return "derived"; }`, "",
		`return () -> "old lambda";`, `String word = "new"; return () -> word + " lambda";`))
	f.expect("Base.extra:26")
	f.do(func(d *debugger.Target) error { d.Remove(pause); return nil })
	f.finish("old base, old derived, unnamed, old lambda\nbase extra text, base derived's extra text, title, new lambda\nold lambda 7\n")
}

func TestPauseStopsABusyProgramAndKillEndsIt(t *testing.T) {
	f := start(t, "Hot", "-Xint")
	entry := f.breakAt("Hot.main")
	f.expect("Hot.main:8")
	f.do(func(d *debugger.Target) error {
		d.Remove(entry)
		d.Continue(f.last)
		d.Pause()
		return nil
	})
	if set, _ := f.events.Next(nil); set.Events[0].Kind != bp.Paused || set.Events[0].Location.Code.Method.String() != "Hot.main" {
		t.Fatalf("pausing gave %+v", set.Events[0])
	}
	if err := f.Do(func(*debugger.Target) error { panic("a bug") }); err == nil {
		t.Error("a panic gave no error")
	}
	f.Kill(9)
	if set, _ := f.events.Next(nil); set.Events[0].Kind != bp.Exited || set.Events[0].Status != 9 {
		t.Errorf("killing gave %+v", set.Events[0])
	}
	if err := f.Do(func(*debugger.Target) error { return nil }); !errors.Is(err, debugger.ErrEnded) {
		t.Errorf("after the end, Do gave %v", err)
	}
}

func TestAPostIsHeardInTheMiddleOfASliceOfHooks(t *testing.T) {
	f := start(t, "Hot")
	hits := 0
	f.do(func(d *debugger.Target) error {
		place, _ := bp.ParsePlace("Hot.java:12")
		return d.Add(&bp.Request{Place: place, Filters: []bp.Filter{bp.Condition(func(*bp.Occurrence) (bool, error) {
			if hits++; hits == 1000 {
				f.Post((*debugger.Target).Pause)
			}
			return false, nil
		})}})
	})
	if event := f.next(); event.Kind != bp.Paused || hits != 1000 {
		t.Errorf("the pause came after %d hits, as %+v", hits, event)
	}
}

func TestAStallHoldsTheProgramButNotAHotSwap(t *testing.T) {
	f := start(t, "Swap", "--no-record")
	pause := f.breakAt("Swap.pause")
	f.expect("Swap.pause:4")
	f.do(func(d *debugger.Target) error { d.Stalled = true; d.ResumeAll(); return nil })
	javatest.Must(t, f.swap([]string{"Base"}, `"old "`, `"new "`))
	f.do(func(d *debugger.Target) error {
		if d.Stalled = false; pause.Hits != 1 {
			t.Error("the program ran on")
		}
		return nil
	})
	f.finish("old base, old derived, unnamed, old lambda\nnew base, new derived, unnamed, old lambda\nold lambda 4\n")
}
