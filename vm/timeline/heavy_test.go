//go:build heavy

package timeline_test

import (
	"strconv"
	"testing"

	"jdbg/internal/javatest"
	"jdbg/vm/world"
)

func TestHeavyVirtualThreadsReplayInAnotherTier(t *testing.T) {
	const program = "VirtualThreadSwitches"
	source := javatest.ReadFile(t, javatest.Path("testdata", "programs", program+".java"))
	for _, jdk := range javatest.JDKs(t)[1:] {
		t.Run(strconv.Itoa(jdk.Feature), func(t *testing.T) {
			t.Setenv("JAVA_HOME", jdk.Home)
			classes := javatest.CompileWith(t, jdk, map[string]string{program + ".java": source})
			for _, tiers := range [][2]string{{"-Xcomp", "-Xint"}, {"-Xint", "-Xmixed"}} {
				log := &world.Log{}
				want := run(t, world.Config{Record: log}, tiers[0], "-XX:TimeSlice=5000", "-cp", classes, program)
				if got := run(t, world.Config{Replay: log}, tiers[1], "-cp", classes, program); got != want || want.status != 0 {
					t.Errorf("%s replays %s as\n%v, not\n%v", tiers[1], tiers[0], got, want)
				}
			}
		})
	}
}
