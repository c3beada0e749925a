//go:build heavy

package editors

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"jdbg/internal/javatest"
)

// TestHeavyVSCode packages the extension, and runs its tests in code-server and Chromium.
func TestHeavyVSCode(t *testing.T) {
	for _, script := range []string{"package", "test"} {
		npm := javatest.Command{Path: "npm", Args: []string{"run", script}, Dir: javatest.Path("editors", "vscode"), Timeout: 10 * time.Minute}
		if result := npm.Run(t); result.Exit != 0 {
			t.Fatal(result)
		}
	}
}

// TestHeavyEmacs runs a session in dap-mode, with the settings in the manual.
func TestHeavyEmacs(t *testing.T) {
	home := t.TempDir()
	settings := regexp.MustCompile("(?s)```elisp\n(.*?)```").FindStringSubmatch(javatest.ReadFile(t, javatest.Path("docs", "editors.md")))
	javatest.WriteFiles(t, home, map[string]string{"settings.el": settings[1], ".emacs.d/init.el": ""})
	if err := os.Symlink(javatest.Binary(t), filepath.Join(home, "jdbg")); err != nil {
		t.Fatal(err)
	}
	output := javatest.Command{Path: "emacs", Dir: home, Env: []string{"HOME=" + home, "PATH=" + home + ":" + os.Getenv("PATH")}, Args: []string{
		"--batch", "--funcall", "package-initialize", "--load", "settings.el",
		javatest.Path("testdata", "examples", "bill", "Main.java"), "--load", javatest.Path("editors", "testdata", "session.el"),
	}}.Output(t)
	const want = "stopped at line 5\nprice * cups is 60\nstopped at line 6\n3 cups at 20 each: 60"
	if strings.TrimSpace(output) != want {
		t.Errorf("Emacs saw\n%s\nwant\n%s", output, want)
	}
}
