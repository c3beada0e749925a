//go:build heavy

package repl

import (
	"strings"
	"testing"

	"jdbg/internal/javatest"
)

func TestHeavyVirtualThreadsWithNoCarrierCanBeLookedAt(t *testing.T) {
	const commands = "break stuck\nc\nthread two\nlocals\nprint user.get() + amount\nset amount = 5\nnext\nc\nlocks\nrev c\nthread one\nprint amount * 7\nwhy Names\n"
	for _, jdk := range javatest.JDKs(t) {
		if jdk.Feature < 21 {
			continue
		}
		classes := javatest.CompileWith(t, jdk, map[string]string{"Virtual.java": javatest.ReadFile(t, "testdata/Virtual.java")}, "-g")
		output := converse(t, commands, "--jdk", jdk.Home, "-cp", classes, "Virtual")
		if strings.Contains(output, "thread ForkJoinPool") {
			t.Errorf("JDK %d: a carrier is named in\n%s", jdk.Feature, output)
		}
		rest := output
		for _, want := range []string{"two, parked", "int amount = 2", `"user 22"`, "has no carrier", "has no carrier", "Deadlock: one → two → one", "in the past", "7  (int)", "is initialised: Virtual.take"} {
			var found bool
			if _, rest, found = strings.Cut(rest, want); !found {
				t.Fatalf("JDK %d: %q is missing from\n%s", jdk.Feature, want, output)
			}
		}
	}
}
