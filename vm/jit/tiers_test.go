package jit_test

import (
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"jdbg/internal/javatest"
	"jdbg/vm"
	"jdbg/vm/bytecode"
	"jdbg/vm/jit"
	"jdbg/vm/options"
	"jdbg/vm/rt"
	"jdbg/vm/world"
)

var (
	firstBatch = flag.Uint64("first", 1, "the seed of the first batch of random programs")
	batches    = flag.Uint64("batches", 2, "how many batches of 100 random programs to compare the tiers on")
)

// newMachine makes a machine for a command line, and a function that runs it and returns its output.
func newMachine(t *testing.T, outside world.Config, args ...string) (*vm.VM, func() string) {
	t.Helper()
	parsed, err := options.Parse(args, func(string) string { return "" }, os.Stderr)
	if err != nil {
		t.Fatal(err)
	}
	output, err := os.Create(filepath.Join(t.TempDir(), "output"))
	if err != nil {
		t.Fatal(err)
	}
	outside.Streams, outside.Echo = world.Streams{In: os.Stdin, Out: output, Err: output}, outside.Replay != nil
	machine, err := vm.New(vm.Config{JDK: javatest.JDK(t), Options: parsed, World: outside})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		machine.Close()
		output.Close()
	})
	return machine, func() string {
		t.Helper()
		status, err := machine.Run()
		if text := javatest.ReadFile(t, output.Name()); status != 0 || err != nil {
			t.Fatalf("exit status %d, %v\n%s", status, err, text[max(0, len(text)-2000):])
		}
		return javatest.ReadFile(t, output.Name())
	}
}

// onPrepared calls f when the class Main has been linked.
func onPrepared(machine *vm.VM, f func(main *rt.Class)) {
	machine.Hooks.ClassPrepared = func(_ *rt.Thread, c *rt.Class) {
		if c.Name == "Main" {
			f(c)
		}
	}
}

// describeStack spells the locals and operands of a thread's innermost frames, the fields of the objects in them, and its monitors.
func describeStack(t *rt.Thread) string {
	var text strings.Builder
	for _, frame := range vm.Frames(t) {
		if frame.Code.Body == nil || frame.Code.Method.Class.Loader.IsJDK() {
			continue
		}
		fmt.Fprintf(&text, "%v@%d", frame.Code.Method, frame.BCI())
		kept := slices.DeleteFunc(frame.Locals(), func(s vm.Slot) bool { return !frame.Code.Body.Keeps(int(frame.PC), s.Index) })
		for _, slot := range append(kept, frame.Operands()...) {
			fmt.Fprintf(&text, " %d=%s", slot.Index, describeValue(t.Machine, slot.Kind, *slot.Value))
		}
		text.WriteString("; ")
	}
	for _, lock := range t.Locks() {
		fmt.Fprint(&text, " holds ", describeValue(t.Machine, bytecode.Ref, rt.Ref(lock.Object)), " at ", t.FrameOf(lock)-t.StackStart)
	}
	return text.String()
}

func describeValue(m *rt.Machine, kind bytecode.Kind, v rt.Value) string {
	switch {
	case kind == bytecode.Float:
		return fmt.Sprint(v.Float(), math.Signbit(float64(v.Float())) && v.Float() == 0)
	case kind == bytecode.Double:
		return fmt.Sprint(v.Double())
	case kind != bytecode.Ref || v == 0:
		return fmt.Sprint(v)
	}
	class := m.ClassOf(v.Ref())
	if object := m.Object(v.Ref()); class.Extends("Cell") {
		return fmt.Sprint(class, object.Int("key"), object.Int("i"), object.Get("l"), object.Int("b"), object.Ref("next") == 0)
	}
	if class.Name == "java/lang/Integer" {
		value := m.Object(v.Ref()).Int("value")
		return fmt.Sprint(class, value, m.SharedBox(class, int64(value)) == v.Ref())
	}
	return class.String()
}

// observe runs the random programs with slices of random lengths, each of which
// ends by deoptimising. It returns their output, and the main thread's state at the end of each slice.
func observe(t *testing.T, classes string, seed uint64, outside world.Config, flags ...string) (lines []string, history []jit.Event) {
	machine, run := newMachine(t, outside, append(flags, "-XX:TimeSlice=8000", "--seed", fmt.Sprint(seed), "-cp", classes, "Main")...)
	onPrepared(machine, func(main *rt.Class) {
		machine.Hook(machine.Locations(main.DeclaredMethod("observed", "()V"), 0)[0])
	})
	machine.Hooks.Instruction = func(t *rt.Thread) {
		if main := machine.Threads[0]; t.Top().Code.Method.Name == "observed" && main.Name() == "main" {
			lines = append(lines, fmt.Sprint(machine.Ticks(), " ", describeStack(main)))
		}
	}
	output := strings.Split(run(), "\n")
	if machine.JIT != nil {
		history = machine.JIT.History()
	}
	return slices.Concat(output, lines), history
}

func TestTiersAgreeOnRandomPrograms(t *testing.T) {
	const programs = 100
	for seed := *firstBatch; seed < *firstBatch+*batches; seed++ {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			classes := javatest.CompileWith(t, javatest.JDK(t), map[string]string{"Main.java": randomPrograms(seed, programs)}, []string{"-g", "-g:lines,source"}[seed%2])
			log := &world.Log{}
			got, history := observe(t, classes, seed, world.Config{Record: log}, "-Xcomp", "-XX:CollectEvery=100k")
			want, _ := observe(t, classes, seed, world.Config{Replay: log}, "-Xint")
			for i := range max(len(want), len(got)) {
				if i >= min(len(want), len(got)) || got[i] != want[i] {
					t.Fatalf("with the classes in %s, line %d differs:\ncompiled:    %v\ninterpreted: %v", classes, i, got[i:min(i+1, len(got))], want[i:min(i+1, len(want))])
				}
			}
			optimized := map[*rt.Class]bool{}
			for _, event := range history {
				if event.Tier == jit.Optimized && event.Method.Name == "run" {
					optimized[event.Method.Class] = true
				}
			}
			if jit.Supported() && len(optimized) < programs*9/10 || len(want) < 10*programs {
				t.Errorf("only %d programs were optimised, and %d states compared", len(optimized), len(want)-programs)
			}
		})
	}
}
