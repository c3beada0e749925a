package expr_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/debugger/launch"
	"jdbg/inspect"
	"jdbg/inspect/expr"
	"jdbg/internal/javatest"
	"jdbg/vm/classpath"
	"jdbg/vm/world"
)

// fixture runs testdata/Fixture.java, and returns a function that lends a fresh frame of it.
func fixture(t testing.TB, jdk classpath.JDK) func(use func(*debugger.Target, expr.Scope)) {
	args := []string{"--jdk", jdk.Home, "-cp", javatest.Compile(t, "testdata/Fixture.java"), "Fixture"}
	config, err := launch.Configure(args, os.Getenv, world.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr})
	if err != nil {
		t.Fatal(err)
	}
	config.World.OwnsProcess = false
	session, err := (&launch.Program{Config: config}).Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(session.Close)
	events := session.Subscribe()
	must := func(f func(*debugger.Target) error) {
		if err := session.Do(f); err != nil {
			t.Fatal(err)
		}
	}
	must(func(d *debugger.Target) error {
		return d.Add(&breakpoints.Request{Place: &breakpoints.Place{Class: "Fixture", Method: "stop"}, Suspend: breakpoints.SuspendAll})
	})
	return func(use func(*debugger.Target, expr.Scope)) {
		must(func(d *debugger.Target) error { d.ResumeAll(); return nil })
		for set, ok := events.Next(nil); ok && set.Suspended == breakpoints.SuspendNone; set, ok = events.Next(nil) {
		}
		must(func(d *debugger.Target) error {
			scope, err := d.Scope(d.Main, 1)
			use(d, scope)
			return err
		})
	}
}

// outcome spells what an expression of type String gives, as Oracle.java does.
func outcome(d *debugger.Target, scope expr.Scope, text string) (string, error) {
	value, err := d.Evaluate(context.Background(), text, scope, "")
	if thrown, ok := errors.AsType[*expr.Thrown](err); ok {
		return d.ClassOf(thrown.Exception).String(), err
	} else if _, ok := errors.AsType[*expr.Error](err); ok {
		return "rejected", err
	} else if err != nil {
		return "refused", err
	}
	return strings.ReplaceAll(d.GoString(value.Object()), "\uFFFD", "?"), nil
}

// compareWithJava evaluates the written expressions and some generated ones, first in the sandbox and then for real.
// Each shows its static type and value, and then every variable, so the second run also shows that the first left no trace.
func compareWithJava(t *testing.T, jdk classpath.JDK, seed uint64, count int) {
	expressions := strings.Split(strings.TrimSpace(javatest.ReadFile(t, "testdata/expressions.txt")), "\n")
	written := len(expressions)
	random := rand.New(rand.NewPCG(seed, 0))
	for range count {
		expressions = append(expressions, generate(random, 'A', 2+random.IntN(3)))
	}
	var cases []string
	for _, text := range expressions {
		cases = append(cases, "show("+text+") + state(z, b, s, c, i, j, f, d, wi, wj, wc, wb, wd, wz, text, o)")
	}
	classes := javatest.Compile(t, "testdata/Fixture.java") + ":" + javatest.Compile(t, "testdata/Oracle.java")
	args := []string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classes, "Oracle", "testdata/Fixture.java", t.TempDir()}
	answers := strings.Fields(javatest.Command{Path: jdk.Tool("java"), Args: args, Stdin: strings.Join(cases, "\n")}.Output(t))
	inFreshFrame, rejected := fixture(t, jdk), 0
	for n, text := range cases {
		want, _ := url.QueryUnescape(answers[n])
		if want == "rejected" {
			if rejected++; n < written {
				t.Errorf("javac rejects %s", expressions[n])
			}
		}
		inFreshFrame(func(d *debugger.Target, scope expr.Scope) {
			for _, scope.Sandboxed = range []bool{true, false} {
				if got, err := outcome(d, scope, text); got != want {
					t.Errorf("%s (sandboxed: %v)\n got %s (%v)\nwant %s", expressions[n], scope.Sandboxed, got, err, want)
					break
				}
			}
		})
	}
	if t.Logf("%d expressions, of which javac rejects %d", len(cases), rejected); rejected > count/3 {
		t.Error("too few of the expressions are valid")
	}
}

func TestAgreesWithJavacAndHotSpot(t *testing.T) { compareWithJava(t, javatest.JDK(t), 1, 200) }

func TestTheSandboxLeavesNoTrace(t *testing.T) {
	fixture(t, javatest.JDK(t))(func(d *debugger.Target, scope expr.Scope) {
		check := func(sandboxed bool, text, want string) {
			scope.Sandboxed = sandboxed
			if got, err := outcome(d, scope, `"" + `+text); got != want {
				t.Errorf("%s: got %s (%v), want %s", text, got, err, want)
			}
		}
		check(false, `(o = List.of(new ConcurrentHashMap<>(), new AtomicLong(), new StringBuffer(), java.nio.ByteBuffer.allocateDirect(8))).getClass().isArray()`, "false")
		const shown = `o + ((java.nio.ByteBuffer) o.get(3)).getLong(0) + Arrays.toString(longs) + Thread.holdsLock(o.get(2))`
		scope.Sandboxed = true
		before, _ := outcome(d, scope, `"" + `+shown)
		hash, _ := outcome(d, scope, `"" + box.hashCode()`)
		ticks := d.Ticks()
		check(true, `o.get(0).put(1, 2) + o.get(1).addAndGet(-1) + o.get(2).append("x") + o.get(3).putLong(0, 5).getLong(0)`, "null-1x5")
		check(true, `Optional.of(longs).map(a -> { System.arraycopy(a, 0, a, 1, 2); return a[1]; }).get()`, "1")
		check(true, `o.get(2).append(new Object[] {numbers.add(0), IntStream.iterate(0, n -> n).sum()})`, "refused")
		check(true, `names.hashCode()`, hash)
		check(false, shown, before)
		if d.Ticks() != ticks {
			t.Errorf("%d ticks were counted", d.Ticks()-ticks)
		}
	})
}

func checkFault(t *testing.T, text string, err error) {
	if fault, ok := errors.AsType[*expr.Error](err); err != nil && (!ok || fault.Start > fault.End || fault.End > len(text)) {
		t.Errorf("%q gives %#v", text, err)
	}
}

// FuzzSyntax tries a text as an expression, a place, a hit count and a generic signature.
func FuzzSyntax(f *testing.F) {
	for line := range strings.Lines(javatest.ReadFile(f, "testdata/expressions.txt")) {
		f.Add(line)
	}
	for _, text := range []string{"a/Main.java:5 lambda 2", "Main:5 call add", "Main.add(int,int)@2", ">= 3", "<T:La;>(TT;[I)Lb<+TT;*>.c;^Ld;"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		checkFault(t, text, expr.CheckSyntax(text))
		if place, err := breakpoints.ParsePlace(text); err == nil && place.Line == 0 && place.Method == "" {
			t.Errorf("%q is a place with neither a line nor a method", text)
		}
		_, _ = breakpoints.ParseHitCount(text)
		inspect.ParseSignature(text)
		inspect.ParseDeclaration(text)
	})
}

func TestMangledExpressionsAreRefusedOrRun(t *testing.T) {
	lines := strings.Split(strings.TrimSpace(javatest.ReadFile(t, "testdata/expressions.txt")), "\n")
	random := rand.New(rand.NewPCG(2, 0))
	piece := func(longest int) string {
		line := lines[random.IntN(len(lines))]
		start := random.IntN(len(line))
		return line[start:min(len(line), start+random.IntN(longest))]
	}
	texts := []string{"", "null.x", "null[0]", "void.class.x", "new void[1]", "new int()", "(void) 1", "int::new", "stop() + 1", "null = null", "x -> x"}
	for _, open := range []string{"(", "-", "x->", "new int[]{", "(int)", "a<", "o.equals("} {
		texts = append(texts, strings.Repeat(open, expr.MaxLength/len(open)), strings.Repeat(open, 90)+"1"+strings.Repeat(")", 90))
	}
	for range 1500 {
		line := lines[random.IntN(len(lines))]
		cut := random.IntN(len(line))
		texts = append(texts, line[:cut]+piece(8)+line[min(len(line), cut+random.IntN(8)):])
	}
	fixture(t, javatest.JDK(t))(func(d *debugger.Target, scope expr.Scope) {
		scope.Sandboxed = true
		for _, text := range texts {
			if err := debugger.Guard(func() error {
				expr.Complete(context.Background(), text[:len(text)/2], scope)
				program, err := expr.Compile(context.Background(), text, scope, "")
				if checkFault(t, text, err); err == nil {
					_, _ = program.Run(context.Background(), scope) // any outcome but a panic will do
				}
				return nil
			}); err != nil {
				t.Errorf("%q: %.1500v", text, err)
			}
		}
	})
}

func TestCompletion(t *testing.T) {
	fixture(t, javatest.JDK(t))(func(_ *debugger.Target, scope expr.Scope) {
		for text, want := range map[string][]string{
			"1 + wo": {"words"}, "box.he": {"held"}, "os.isBl": {"isBlank("}, "f(words.get(0).toUpp": {"toUpperCase("},
			"Colour.GR": {"GREEN"}, "longs.le": {"length"}, "nothing.": nil, "Fixt": {"Fixture"},
		} {
			if _, got := expr.Complete(context.Background(), text, scope); !slices.Equal(got, want) {
				t.Errorf("%q completes to %q, want %q", text, got, want)
			}
		}
	})
}

// javac 17 has no patterns in switch, so these results are written out.
func TestPatterns(t *testing.T) {
	fixture(t, javatest.JDK(t))(func(d *debugger.Target, scope expr.Scope) {
		for text, want := range map[string]string{
			`switch (o) { case String w -> w; case Integer n when n > 12 -> "large"; case Integer n -> n + 1; default -> 0; }`: "13",
			`switch (names[2]) { case "p" -> 1; case null, default -> 2; }`:                                                    "2",
			`switch ((Object) points.get(1)) { case Point(int x, _) when x > 1 -> x; case Point(var x, long y) -> x + y; }`:    "31",
			`points.get(0) instanceof Point(int x, long y) && x * y == 40`:                                                     "true",
			`o instanceof Point(var x, var y)`:                "false",
			`o instanceof Point(var x)`:                       "rejected",
			`switch (os) { case Integer n -> n; }`:            "java.lang.IllegalStateException",
			`switch (k) { case 2 -> { i++; } default -> 1; }`: "rejected",
			`switch (k) { case "2" -> 1; default -> 1; }`:     "rejected",
		} {
			if got, err := outcome(d, scope, `"" + (`+text+`)`); got != want {
				t.Errorf("%s: got %s (%v), want %s", text, got, err, want)
			}
		}
	})
}

func TestDecimalsAreShownAsTheProgramPrintsThem(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	texts := []string{"2e23", "1e23", "2e-3", "0x1p-44", "4.9e-324", "1.0f / 3", "2.0e10f", "1.17549435e-38f", "0.0 / 0", "-1f / 0", "-0.0", "8388608f"}
	for range 400 {
		few := func(digits int) string {
			return fmt.Sprintf("%.*g", 1+random.IntN(digits), math.Pow(10, 11*random.Float64()-3.5))
		}
		texts = append(texts, few(17)+"d", few(9)+"f", fmt.Sprintf("Double.longBitsToDouble(%#xL)", random.Uint64()))
	}
	fixture(t, javatest.JDK(t))(func(d *debugger.Target, scope expr.Scope) {
		for _, text := range texts {
			value, _ := d.Evaluate(context.Background(), text, scope, "")
			got := inspect.ViewOn(context.Background(), scope.Thread).Text(value, 100)
			if want, err := outcome(d, scope, `"" + (`+text+`)`); got != want {
				t.Errorf("%s is shown as %s, and printed as %s (%v)", text, got, want, err)
			}
		}
	})
}
