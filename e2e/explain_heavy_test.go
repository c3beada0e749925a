//go:build heavy

package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"testing"

	"jdbg/internal/javatest"
)

// incidental matches what two runs need not share: the JDK's frames and identity hashes.
var incidental = regexp.MustCompile(`(?m)^\t(at java\.base/.*|\.\.\. \d+ more)\n| ?@(0x)?[0-9a-f]+\b`)

// The history must not show: each scenario prints on jdbg what it does on HotSpot, and is explained on every JDK.
func TestHeavyClassFailuresOnEveryJDK(t *testing.T) {
	for _, jdk := range javatest.JDKs(t) {
		for _, s := range javatest.Scenarios(t, "") {
			t.Run(fmt.Sprint(jdk.Feature, "/", s.Name), func(t *testing.T) {
				t.Parallel()
				checkExplanation(t, s, "--jdk", jdk.Home)
				if s.Headers["hangs"] != nil || s.Headers["differs"] != nil || slices.Contains(s.Args(), "--all") {
					return
				}
				args := append([]string{"-Djava.io.tmpdir=" + t.TempDir()}, s.Args()...)
				ours := javatest.Jdbg(t, append([]string{"run", "--jdk", jdk.Home}, args...)...)
				ours.Dir = s.Dir
				theirs := javatest.Command{Path: jdk.Tool("java"), Args: args, Dir: s.Dir}
				got, want := incidental.ReplaceAllString(ours.Run(t).String(), ""), incidental.ReplaceAllString(theirs.Run(t).String(), "")
				if got != want {
					t.Errorf("jdbg: %s\nHotSpot: %s", got, want)
				}
			})
		}
	}
}
