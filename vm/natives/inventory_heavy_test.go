//go:build heavy

package natives

import (
	"slices"
	"testing"

	"jdbg/internal/javatest"
)

func TestHeavyEveryNativeOfEveryReleaseIsWrittenOrListed(t *testing.T) {
	var used []string
	for _, jdk := range javatest.JDKs(t) {
		used = append(used, takeInventory(t, jdk)...)
	}
	for _, pattern := range unsupportedPatterns() {
		if !slices.Contains(used, pattern) {
			t.Errorf("%s is listed as unsupported, but no missing native matches it", pattern)
		}
	}
}
