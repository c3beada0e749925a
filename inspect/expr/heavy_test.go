//go:build heavy

package expr_test

import (
	"testing"

	"jdbg/internal/javatest"
)

func TestHeavyAgreesWithJavacAndHotSpot(t *testing.T) {
	for _, jdk := range javatest.JDKs(t) {
		t.Run(jdk.Version, func(t *testing.T) { compareWithJava(t, jdk, uint64(jdk.Feature), 3000) })
	}
}
