//go:build heavy

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jdbg/internal/applications"
	"jdbg/internal/javatest"
)

func TestHeavyApplications(t *testing.T) {
	jdk := javatest.JDK(t)
	for _, a := range applications.All() {
		t.Run(a.Name, func(t *testing.T) {
			t.Parallel()
			args, err := a.Prepare(jdk, javatest.Path(), t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			want := javatest.Java(t, args...).Run(t)
			if want.Exit != 0 || want.Stdout == "" {
				t.Fatalf("on HotSpot: %v", want)
			}
			jdbg := javatest.Jdbg(t, append([]string{"run", "--jdk", jdk.Home}, args...)...)
			wantSame(t, jdbg, jdbg.Run(t), want)
		})
	}
}

// The project's own test asserts that the JVM which Maven forks is jdbg too.
func TestHeavyMavenRunsTestsThroughAHome(t *testing.T) {
	t.Parallel()
	scratch := t.TempDir()
	home, project := filepath.Join(scratch, "home"), filepath.Join(scratch, "project")
	javatest.Jdbg(t, "home", "--jdk", javatest.JDK(t).Home, home).Output(t)
	if err := os.CopyFS(project, os.DirFS(javatest.Path("testdata", "applications", "maven"))); err != nil {
		t.Fatal(err)
	}
	output := javatest.Command{
		Path: "mvn", Args: []string{"--offline", "--batch-mode", "-Dmaven.repo.local=/usr/share/maven-repo", "test"},
		Dir: project, Env: []string{"JAVA_HOME=" + home},
	}.Output(t)
	if !strings.Contains(output, "Tests run: 2, Failures: 0, Errors: 0, Skipped: 0") {
		t.Errorf("Maven did not run both tests:\n%s", output)
	}
}
