//go:build heavy

package e2e

import (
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

func TestHeavyProgramsOnOtherReleases(t *testing.T) {
	onOtherReleases(t, func(t *testing.T, jdk classpath.JDK) { runPrograms(t, javatest.Programs(t, jdk), modes) })
}

func TestHeavyAgentsOnOtherReleases(t *testing.T) { onOtherReleases(t, compareAgents) }
