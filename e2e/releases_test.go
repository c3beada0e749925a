//go:build heavy

package e2e

import (
	"slices"
	"strconv"
	"testing"

	"jdbg/internal/javatest"
	"jdbg/vm/classpath"
)

// onOtherReleases repeats on two JDKs what the ordinary tests do on the JDK under test.
func onOtherReleases(t *testing.T, test func(*testing.T, classpath.JDK)) {
	for _, jdk := range javatest.JDKs(t) {
		if jdk != javatest.JDK(t) {
			t.Run(strconv.Itoa(jdk.Feature), func(t *testing.T) { test(t, jdk) })
		}
	}
}

var stressModes = []mode{{"compile-everything", []string{"-Xcomp"}}, {"collect-often", []string{"-XX:CollectEvery=65536"}}}

func TestHeavyProgramsUnderStress(t *testing.T) {
	t.Parallel()
	runPrograms(t, javatest.Programs(t, javatest.JDK(t)), stressModes)
}

func TestHeavyProgramsOnOtherReleases(t *testing.T) {
	onOtherReleases(t, func(t *testing.T, jdk classpath.JDK) {
		for _, p := range javatest.Programs(t, jdk) {
			if p.Release > javatest.JDK(t).Feature {
				runPrograms(t, []javatest.Program{p}, slices.Concat(modes, stressModes))
			} else { // it runs in every mode on the JDK under test
				runPrograms(t, []javatest.Program{p}, []mode{{name: "default"}})
			}
		}
	})
}

func TestHeavyAgentsOnOtherReleases(t *testing.T) { onOtherReleases(t, compareAgents) }

func TestHeavyRunTimeRulesOnOtherReleases(t *testing.T) { onOtherReleases(t, compareChecks) }

func TestHeavyHandleConstantsOnOtherReleases(t *testing.T) {
	onOtherReleases(t, compareHandleConstants)
}

func TestHeavyDispatchOnOtherReleases(t *testing.T) { onOtherReleases(t, compareDispatch) }

// internals needs options of javac: it has nested continuations, a dump of virtual threads, and what JDK 21 only previews.
const internals = `import java.util.*;
import jdk.internal.vm.*;
class Internals {
	static final ContinuationScope OUTER = new ContinuationScope("outer"), INNER = new ContinuationScope("inner");
	static void inner() {
		for (long i = 0; i < 2; i++) {
			Continuation.yield(i == 0 ? INNER : OUTER);
			System.out.println("inner " + i);
		}
		Continuation.pin();
		try { Continuation.yield(INNER); } catch (IllegalStateException e) { System.out.println(e.getMessage()); }
		Continuation.unpin();
		synchronized (INNER) {
			try { Continuation.yield(INNER); } catch (IllegalStateException e) { System.out.println(e.getMessage()); }
		}
		throw new ArithmeticException("escapes");
	}
	static void outer() {
		for (var inner = new Continuation(INNER, Internals::inner); ; inner.run()) System.out.println("outer");
	}
	static List<String> ours(StackTraceElement[] trace) {
		return Arrays.stream(trace).filter(e -> e.getModuleName() == null).map(Object::toString).toList();
	}
	static long total;
	static void generate(int depth) {
		if (depth > 0) { generate(depth - 1); total += depth; generate(depth - 1); } else Continuation.yield(INNER);
	}
	static void runAt(int depth, Continuation c) {
		if (depth > 0) runAt(depth - 1, c); else c.run();
	}
	// Compiled frames come back at other depths, and a continuation that is dropped takes its locals along.
	static void generators() {
		var generator = new Continuation(INNER, () -> generate(16));
		for (int i = 0; !generator.isDone(); i++) runAt(i % 9, generator);
		var local = new java.lang.ref.WeakReference<?>[1];
		new Continuation(INNER, () -> {
			var object = new Object();
			local[0] = new java.lang.ref.WeakReference<>(object);
			generate(1);
			System.out.println(object);
		}).run();
		System.gc();
		System.out.println(total + " " + local[0].get());
	}
	void main() throws Exception {
		generators();
		var outer = new Continuation(OUTER, Internals::outer);
		outer.run();
		System.out.println(ours(outer.getStackTrace()));
		Thread other = new Thread(() -> {
			try { outer.run(); } catch (ArithmeticException e) { System.out.println(ours(e.getStackTrace()) + " " + outer.isDone()); }
		});
		other.start();
		other.join();

		Thread sleeper = Thread.ofVirtual().name("sleeper").start(() -> {
			synchronized (OUTER) { while (true) java.util.concurrent.locks.LockSupport.park(INNER); }
		});
		while (sleeper.getState() != Thread.State.WAITING) Thread.sleep(1);
		new String(ThreadDumper.dumpThreads("-", true)).lines().dropWhile(line -> !line.contains("sleeper")).takeWhile(line -> !line.isEmpty())
			.filter(line -> !line.contains("java.base/")).forEach(line -> System.out.println(line.replaceAll("#\\d+|@\\w+| \\d{4}-.*", "")));

		java.lang.foreign.MemorySegment segment;
		try (var arena = java.lang.foreign.Arena.ofShared()) { segment = arena.allocate(8).fill((byte) 1); }
		try { segment.get(java.lang.foreign.ValueLayout.JAVA_INT, 0); } catch (IllegalStateException e) { System.out.println(e.getMessage()); }
	}
}`

func TestHeavyContinuationsAndPreviewFeatures(t *testing.T) {
	for _, jdk := range javatest.JDKs(t)[1:] {
		options := []string{"--enable-preview", "--add-exports=java.base/jdk.internal.vm=ALL-UNNAMED"}
		classes := javatest.CompileWith(t, jdk, map[string]string{"Internals.java": internals}, append(options, "--source", strconv.Itoa(jdk.Feature))...)
		args := append(options, "-cp", classes, "Internals")
		jdbg := javatest.Jdbg(t, append([]string{"run", "--jdk", jdk.Home}, args...)...)
		wantSame(t, jdbg, jdbg.Run(t), javatest.Result{Stdout: javatest.Command{Path: jdk.Tool("java"), Args: args}.Output(t)})
	}
}
