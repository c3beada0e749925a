//go:build heavy

package repl

import (
	"strings"
	"testing"

	"jdbg/internal/javatest"
)

// withVirtualThreads debugs a program of testdata on each JDK that has them, and expects some texts in order.
func withVirtualThreads(t *testing.T, program, commands string, wants ...string) {
	t.Helper()
	args := strings.Fields(program)
	for _, jdk := range javatest.JDKs(t) {
		if jdk.Feature < 21 {
			continue
		}
		classes := javatest.CompileWith(t, jdk, map[string]string{args[0] + ".java": javatest.ReadFile(t, "testdata/"+args[0]+".java")}, "-g")
		output := converse(t, commands, append([]string{"--jdk", jdk.Home, "-cp", classes}, args...)...)
		if strings.Contains(output, "thread ForkJoinPool") {
			t.Errorf("JDK %d: a carrier is named in\n%s", jdk.Feature, output)
		}
		rest := output
		for _, want := range wants {
			var found bool
			if _, rest, found = strings.Cut(rest, want); !found {
				t.Fatalf("JDK %d: %q is missing from\n%s", jdk.Feature, want, output)
			}
		}
	}
}

func TestHeavyVirtualThreadsWithNoCarrierCanBeLookedAt(t *testing.T) {
	withVirtualThreads(t, "Virtual", "break stuck\nc\nc\nthread two\nlocals\nprint user.get() + amount\nset amount = 5\nc\nlocks\nrev c\nthread one\nprint amount * 7\nwhy Names\n",
		"Deadlock between threads", "two, parked", "int amount = 2", `"user 22"`, "has no carrier", "Deadlock: one → two → one", "in the past", "7  (int)", "is initialised: Virtual.take")
}

func TestHeavyVirtualThreadsWithNoCarrierCanBeStepped(t *testing.T) {
	const choose = "thread waiter\n"
	withVirtualThreads(t, "Relay", "break parked\nc\n"+choose+"next\nnext\nprint got\nrev c\n"+choose+"rev next\nrev next\nc\n"+choose+"finish\nc\n",
		"Breakpoint 1", "(Relay.java:9)\n", "(Relay.java:10)\n", `"baton"`, "Breakpoint 1", "(Relay.java:9), in the past", "(Relay.java:9), in the past",
		"Breakpoint 1", "(Relay.java:9), in the past", "exited with status 0")
}

func TestHeavyDeadlocksOfVirtualThreadsPauseAsTheyForm(t *testing.T) {
	for _, knot := range []string{"locks", "monitors", "both", "platform", "join"} {
		withVirtualThreads(t, "Knots "+knot, "c\nbt\n", "Paused, ", "Deadlock between threads", "This closes the cycle", "Stack of thread", "Stack of thread", "→")
	}
}
