//go:build heavy

package web

import (
	"path/filepath"
	"testing"
	"time"

	"jdbg/internal/javatest"
)

// The steps are in page/test, for Playwright. They need `npm ci` in page, and Chromium on the PATH.
func TestHeavyPageInChromium(t *testing.T) {
	scenarios := filepath.Dir(javatest.Scenarios(t, "")[0].Dir)
	result := javatest.Command{
		Path: "node", Args: []string{"--test", "--test-reporter=spec", "test/page.test.mjs"}, Dir: "page", Timeout: 10 * time.Minute,
		Env: []string{
			"JDBG=" + javatest.Binary(t), "SCENARIOS=" + scenarios, "SCRATCH=" + t.TempDir(),
			"PROGRAMS=" + javatest.Compile(t, "page/test/Cafe.java", "page/test/Crowd.java"),
		},
	}.Run(t)
	if t.Log(result); result.Exit != 0 {
		t.Fail()
	}
}
