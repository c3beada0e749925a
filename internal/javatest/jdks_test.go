//go:build heavy

package javatest

import (
	"strings"
	"testing"
)

func TestHeavyEveryReleaseIsInstalled(t *testing.T) {
	for _, jdk := range JDKs(t) {
		if got := (Command{Path: jdk.Tool("java"), Args: []string{"--version"}}).Output(t); !strings.Contains(got, jdk.Version) {
			t.Errorf("%s is not Java %s:\n%s", jdk.Home, jdk.Version, got)
		}
	}
}
