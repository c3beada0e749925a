//go:build heavy

package verify_test

import (
	"fmt"
	"testing"

	"jdbg/internal/javatest"
)

func TestHeavyEveryJDK(t *testing.T) {
	for i, jdk := range javatest.JDKs(t) {
		t.Run(fmt.Sprint(jdk.Feature), func(t *testing.T) {
			acceptImage(t, jdk, "")
			compareMutants(t, jdk, []int{100_000, 20_000, 20_000}[i])
		})
	}
}

// The whole machine also judges supertypes, and must survive defining whatever it accepts.
func TestHeavyMachineAgreesOnMutants(t *testing.T) {
	c := newCourt(t, javatest.JDK(t))
	mutants := c.mutants(t, 20_000)
	ours := c.ask(t, mutants, javatest.Binary(t), "run")
	for i, want := range c.hotSpot(t, mutants) {
		if (ours[i] == "ok") != (want == "ok") {
			t.Errorf("mutant %d of %s:\nHotSpot: %s\n   ours: %s", i, mutants[i].name, firstLine(want), firstLine(ours[i]))
		}
	}
}
