//go:build amd64

package jit_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"jdbg/internal/classtest"
	"jdbg/internal/javatest"
	bc "jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/jit"
	"jdbg/vm/rt"
	"jdbg/vm/world"
)

// The random programs show that the passes are right. This shows that they apply.
func TestWhatTheLastIRHolds(t *testing.T) {
	classes := javatest.CompileSources(t, map[string]string{"Main.java": `
public class Main {
    static final class Counter { int count; synchronized int next() { return ++count; } }

    static int run(int[] a, byte[] b, String text, int n) {
        int total = new Counter().next();
        Integer box = n;
        for (int i = 0; i < a.length; i++) total += a[i] * n;
        for (int i = 0; i < b.length; i++) b[i] ^= n;
        for (int i = 0; i < a.length; i++) if (a[i] > n) break;
        for (int i = 0; i < a.length; i++) total = (total >> 1) + a[i];
        try {
            return total + box + text.length();
        } catch (NullPointerException e) {
            return -total;
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 900; i++) run(new int[100], new byte[100], i % 2 == 0 ? null : "text", i % 3 * 100);
    }
}`})
	_, run := newMachine(t, world.Config{}, "-Xcomp", "-XX:PrintIR=Main.run", "-cp", classes, "Main")
	passes := strings.Split(run(), "== Main.run after ")
	passes = slices.DeleteFunc(passes, func(pass string) bool { return strings.Contains(pass, "param [32]") }) // not those entered at a loop
	last := passes[len(passes)-1]
	for what, pattern := range map[string]string{
		"a vector sum":       `I = vector .* x8 .* mul`,
		"32 lanes of bytes":  `vector .* x32 `,
		"a vector search":    `vector .* guard`,
		"an unrolled loop":   `poll \[4\]`,
		"a removed box":      `virtual.* java.lang.Integer`,
		"a compiled handler": `instance java.lang.NullPointerException`,
	} {
		if !regexp.MustCompile(pattern).MatchString(last) {
			t.Errorf("the code lacks %s", what)
		}
	}
	if left := regexp.MustCompile(` (lock|unlock|new) `).FindString(last); left != "" || t.Failed() {
		t.Errorf("%s\n%s", left, last)
	}
}

// Kotlin's coroutines resume in the middle of loops, which Java cannot spell.
func TestLoopWithTwoEntries(t *testing.T) {
	classes := t.TempDir()
	compiled := javatest.CompileSources(t, map[string]string{"Main.java": `
public class Main {
    public static void main(String[] args) {
        int hash = 0;
        for (int i = 1; i < 300; i++) hash = 7 * hash + Resumed.run(i % 3, i);
        System.out.println(hash);
    }
}
class Resumed { static int run(int resuming, int n) { return 0; } }`})
	resumed := classtest.NewBuilder("Resumed", 49).Method("run", "(II)I", classfile.Code{MaxStack: 2, MaxLocals: 3, Bytes: classtest.Assemble(
		bc.Iconst1, bc.Istore, 2, bc.Iload, 0, bc.Ifne, classtest.Words(10),
		bc.Iload, 2, bc.Bipush, 31, bc.Imul, bc.Istore, 2,
		bc.Iload, 2, bc.Iload, 1, bc.Iadd, bc.Istore, 2, bc.Iinc, 1, 0xff, bc.Iload, 1, bc.Ifgt, classtest.Words(-19),
		bc.Iload, 2, bc.Ireturn,
	)})
	if err := os.WriteFile(filepath.Join(classes, "Resumed.class"), resumed.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	path := classes + string(filepath.ListSeparator) + compiled
	_, interpret := newMachine(t, world.Config{}, "-Xint", "-cp", path, "Main")
	machine, run := newMachine(t, world.Config{}, "-Xcomp", "-cp", path, "Main")
	if got, want := run(), interpret(); got != want {
		t.Errorf("printed %q, want %q", got, want)
	}
	if !slices.ContainsFunc(machine.JIT.History(), func(e jit.Event) bool {
		return e.Method.Class.Name == "Resumed" && e.Tier == jit.Optimized && e.LoopBCI < 0 && e.Discarded == ""
	}) {
		t.Error("the method was not optimised")
	}
}

// The boot calls Object.hashCode often enough to ask for its code, at a time when nothing is optimised.
func TestANativeThatTheBootCallsOftenIsCompiledLater(t *testing.T) {
	classes := javatest.CompileSources(t, map[string]string{"Main.java": `
public class Main {
    static volatile boolean compiled;
    static void look() {}

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 3000 && !compiled; round++) {
            for (int i = 0; i < 200; i++) args.hashCode();
            Thread.sleep(1);
            look();
        }
        System.out.print(compiled);
    }
}`})
	machine, run := newMachine(t, world.Config{}, "-cp", classes, "Main")
	onPrepared(machine, func(main *rt.Class) {
		machine.Hook(machine.Locations(main.DeclaredMethod("look", "()V"), 0)[0])
		machine.Hooks.Instruction = func(*rt.Thread) {
			isHashCode := func(e jit.Event) bool { return e.Method.String() == "java.lang.Object.hashCode" }
			machine.SetStatic(main, "compiled", rt.Bool(slices.ContainsFunc(machine.JIT.History(), isHashCode)))
		}
	})
	if got := run(); got != "true" {
		t.Errorf("Object.hashCode was never compiled: %q", got)
	}
}
