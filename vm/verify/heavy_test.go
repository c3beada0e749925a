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
