package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"jdbg/internal/javatest"
)

// mode is a way to run jdbg that must not change what a program does.
type mode struct {
	name    string
	options []string
}

var modes = []mode{{"interpreter", []string{"-Xint"}}, {"default", nil}}

func TestPrograms(t *testing.T) {
	t.Parallel()
	runPrograms(t, javatest.Programs(t, javatest.JDK(t)), modes)
}

func runPrograms(t *testing.T, programs []javatest.Program, modes []mode) {
	for _, p := range programs {
		for _, m := range modes {
			t.Run(p.Name+"/"+m.name, func(t *testing.T) {
				t.Parallel()
				jdbg := javatest.Jdbg(t, slices.Concat([]string{"run", "--jdk", p.JDK.Home}, m.options, p.Args())...)
				jdbg.Stdin = p.Stdin
				wantSame(t, jdbg, jdbg.Run(t), p.Expected(t))
			})
		}
	}
}

// wantSame compares what a jdbg command gave with what HotSpot gave.
func wantSame(t *testing.T, jdbg javatest.Command, got, want javatest.Result) {
	t.Helper()
	if got != want {
		t.Errorf("jdbg %s\nexit status %d, and HotSpot's %d\n%s%s", strings.Join(jdbg.Args, " "), got.Exit, want.Exit,
			firstDifference("stdout", got.Stdout, want.Stdout), firstDifference("stderr", got.Stderr, want.Stderr))
	}
}

// firstDifference shows a few lines of each text, from where they part.
func firstDifference(stream, got, want string) string {
	if got == want {
		return ""
	}
	ours, theirs := strings.Split(got, "\n"), strings.Split(want, "\n")
	line := 0
	for line < min(len(ours), len(theirs)) && ours[line] == theirs[line] {
		line++
	}
	excerpt := func(lines []string) string { return strings.Join(lines[line:min(line+6, len(lines))], "\n") }
	return fmt.Sprintf("--- jdbg's %s from line %d\n%s\n--- HotSpot's\n%s\n", stream, line+1, excerpt(ours), excerpt(theirs))
}
