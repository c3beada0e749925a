//go:build amd64

package jit_test

import (
	"fmt"
	"regexp"
	"slices"
	"testing"

	"jdbg/internal/javatest"
	"jdbg/vm"
	"jdbg/vm/jit"
	"jdbg/vm/rt"
	"jdbg/vm/world"
)

func TestChangingLocalsOfCompiledFrames(t *testing.T) {
	classes := javatest.CompileSources(t, map[string]string{"Main.java": `
public class Main {
    static final class Point { int x; Point(int x) { this.x = x; } }

    static int step(int i) {
        Point point = new Point(i);
        if (i % 5_000_000 == 0) {
            Thread.yield();
        }
        return point.x & 1;
    }

    public static void main(String[] args) {
        long sum = 0;
        double half = 0;
        String label = "odd numbers: ";
        for (int i = 1; i < 9_000_000; i++) {
            int odd = step(i);
            sum += odd;
            half += 0.5;
        }
        System.out.println(label + sum + " " + half);
    }
}`})
	for _, c := range []struct {
		flag string
		tier jit.Tier
	}{{"-XX:TieredStopAtLevel=1", jit.Baseline}, {"-Xcomp", jit.Optimized}} {
		t.Run(c.tier.String(), func(t *testing.T) {
			machine, run := newMachine(t, world.Config{}, c.flag, "-cp", classes, "Main")
			const callOfYield = 16
			onPrepared(machine, func(main *rt.Class) {
				machine.Hook(machine.Locations(main.DeclaredMethod("step", "(I)I"), callOfYield)[0])
			})
			var seen string
			var entriesBefore int
			machine.Hooks.Instruction = func(thread *rt.Thread) {
				if thread.Top().Code.Method.Name != "step" {
					return
				}
				frames := vm.Frames(thread)
				step, locals := frames[0].Locals(), frames[1].Locals()
				main := frames[1].Code
				if !frames[1].Compiled && c.tier == jit.Baseline || !slices.ContainsFunc(machine.JIT.History(), func(e jit.Event) bool { return e.Method == main.Method && e.Tier == c.tier }) {
					t.Errorf("the loop never reached the %v tier", c.tier)
				}
				seen = fmt.Sprint(step[0].Value.Int(), machine.Object(step[1].Value.Ref()).Int("x"), " ",
					locals[1].Value.Long(), locals[2].Value.Double(), " ", machine.GoString(locals[3].Value.Ref()), locals[4].Value.Int())
				entriesBefore = machine.JIT.LoopEntries()
				*locals[1].Value = rt.Long(1_000_000_000_000)
				*locals[3].Value = rt.Ref(machine.NewString("changed: "))
				machine.Object(step[1].Value.Ref()).SetInt("x", 1)
			}
			output := run()
			if want := "5000000 5000000 2500000 2.4999995e+06 odd numbers: 5000000"; seen != want {
				t.Errorf("the frames held %q, want %q", seen, want)
			}
			if want := "changed: 1000002000001 4499999.5\n"; output != want {
				t.Errorf("printed %q, want %q", output, want)
			}
			if machine.JIT.LoopEntries() == entriesBefore {
				t.Error("the loop did not return to compiled code")
			}
		})
	}
}

func TestPrintCompilation(t *testing.T) {
	classes := javatest.CompileSources(t, map[string]string{"Main.java": `
public class Main {
    static class Base { int value() { return 1; } }
    static class Late extends Base { int value() { return 2; } }

    static int total(Base base) {
        int total = 0;
        for (int i = 0; i < 1000; i++) total += base.value();
        return total;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 100; i++) total(new Base());
        System.out.println(total(Later.make()));
    }

    static class Later { static Base make() { return new Late(); } }
}`})
	_, run := newMachine(t, world.Config{}, "-Xcomp", "-XX:+PrintCompilation", "-cp", classes, "Main")
	output := run()
	for _, want := range []string{
		`^ +\d+ +\d+       3       Main::total \(26 bytes\)$`,
		`^ +\d+ +\d+ %     4       Main::total @ 4 \(26 bytes\)$`,
		`^ +\d+ +\d+       4       Main::total \(26 bytes\)   made not entrant$`,
		`^2000`,
	} {
		if !regexp.MustCompile("(?m)" + want).MatchString(output) {
			t.Errorf("no line matches %s", want)
		}
	}
}
