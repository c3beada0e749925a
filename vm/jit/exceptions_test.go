//go:build amd64

package jit_test

import (
	"fmt"
	"strings"
	"testing"

	"jdbg/internal/javatest"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
	"jdbg/vm/world"
)

func TestCompiledHandlersHideNothingThatIsWanted(t *testing.T) {
	classes := javatest.CompileSources(t, map[string]string{"Main.java": `
public class Main {
    static class Broken { static int value = 1 / Integer.parseInt("0"); }
    static final RuntimeException SHARED = new RuntimeException();
    static int finished;

    static void fail(int i) {
        try {
            if (i % 100 == 99) throw new IllegalStateException();
            if (i % 500 == 450) throw new LinkageError();
            if (i == 900) throw new IllegalArgumentException(new NoSuchFieldError());
            if (i == 950) finished += Broken.value;
            throw SHARED;
        } finally {
            finished++;
        }
    }

    static void wrap(int i) {
        try {
            fail(i);
        } catch (Throwable thrown) {
            throw new UnsupportedOperationException(thrown);
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 1000; i++) {
            try {
                wrap(i);
            } catch (RuntimeException e) {
                finished++;
            }
        }
    }
}`})
	watch := func(flag string) (seen string, reported int) {
		machine, run := newMachine(t, world.Config{}, flag, "-cp", classes, "Main")
		var text strings.Builder
		ignores := func(_ *rt.Thread, thrown heap.Ref) bool {
			return machine.ClassOf(thrown).Name != rt.IllegalStateException
		}
		machine.Hooks.IgnoresThrow = ignores
		machine.Hooks.Thrown = func(thread *rt.Thread) {
			if reported++; !ignores(thread, thread.Exception) {
				fmt.Fprintln(&text, thread.Top().Code.Method, thread.Top().PC)
			}
		}
		run()
		for _, failure := range machine.Journal.Failures {
			fmt.Fprintln(&text, failure.Thrown[0].Class, failure.Repeats)
			for _, passage := range failure.Trail {
				fmt.Fprintln(&text, " ", passage.Kind, passage.At.PC)
			}
		}
		return text.String(), reported
	}
	want, all := watch("-Xint")
	got, reported := watch("-Xcomp")
	if got != want || strings.Count(want, "Main.fail") != 20 || !strings.Contains(want, "LinkageError 1") {
		t.Errorf("compiled code showed\n%s\nand the interpreter\n%s", got, want)
	}
	if reported > all/2 {
		t.Errorf("%d of %d throws left compiled code", reported, all)
	}
}

func TestAnIgnoredThrowIsAskedAboutAgainOnAnotherStack(t *testing.T) {
	classes := javatest.CompileSources(t, map[string]string{"Main.java": `
public class Main {
    static void fail() { throw new IllegalStateException(); }
    static void usual() { fail(); }
    static void wanted() { fail(); }

    public static void main(String[] args) {
        for (int i = 0; i < 5000; i++) {
            try {
                if (i % 10 == 0) wanted(); else usual();
            } catch (RuntimeException e) {
            }
        }
    }
}`})
	machine, run := newMachine(t, world.Config{}, "-Xcomp", "-cp", classes, "Main")
	isWanted := func(thread *rt.Thread) bool {
		for a := range thread.Activations {
			if a.Code.Method.Name == "wanted" {
				return true
			}
		}
		return false
	}
	seen := 0
	machine.Hooks.IgnoresThrow = func(thread *rt.Thread, _ heap.Ref) bool { return !isWanted(thread) }
	machine.Hooks.Thrown = func(thread *rt.Thread) {
		if isWanted(thread) {
			seen++
		}
	}
	if run(); seen != 500 {
		t.Errorf("%d of the 500 wanted throws were reported", seen)
	}
}
