//go:build heavy

package e2e

import "testing"

func TestHeavyMathOnOtherReleases(t *testing.T) { onOtherReleases(t, compareMath) }
