package main

import (
	"path/filepath"
	"strings"
	"testing"

	"jdbg/internal/javatest"
)

func TestDisasmCommand(t *testing.T) {
	dir := t.TempDir()
	class := javatest.ReadFile(t, filepath.Join(javatest.Example(t, "bill"), "Main.class"))
	javatest.WriteFiles(t, dir, map[string]string{
		"Main.class": class, "Cut.class": class[:100],
		"Main.java": javatest.ReadFile(t, javatest.Path("testdata", "examples", "bill", "Main.java")),
	})
	for _, c := range []struct {
		args []string
		exit int
		want string
	}{
		{[]string{"-cp", dir, "Main.main"}, 0, "   5 │ int total = price * cups;"},
		{[]string{"Main", "-v", "--class-path", dir}, 0, "Bootstrap methods"},
		{[]string{"-cp", dir, "Cut"}, 1, "Truncated class file"},
		{[]string{"--jdk", dir, "java.lang.Object"}, 1, "is not a JDK"},
		{nil, exitUsage, "Usage: jdbg disasm"},
	} {
		result := javatest.Jdbg(t, append([]string{"disasm"}, c.args...)...).Run(t)
		if result.Exit != c.exit || !strings.Contains(result.Stdout+result.Stderr, c.want) {
			t.Errorf("%q: want exit status %d and %q, got %v", c.args, c.exit, c.want, result)
		}
	}
}
