package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jdbg/internal/javatest"
)

func TestHelpAndUsage(t *testing.T) {
	for line, want := range map[string]javatest.Result{
		"--help":      {Stdout: "Usage: jdbg COMMAND"},
		"help home":   {Stdout: "Usage: jdbg home"},
		"home --help": {Stdout: "Usage: jdbg home"},
		"version":     {Stdout: "jdbg "},
		"":            {Stderr: "Usage: jdbg COMMAND", Exit: 2},
		"fly":         {Stderr: `there is no command "fly"`, Exit: 2},
		"home":        {Stderr: "name one folder", Exit: 2},

		"debgu":                   {Stderr: "Did you mean debug?", Exit: 2},
		"Main.java":               {Stderr: "goes after `jdbg run`", Exit: 2},
		"debug --init":            {Stderr: "--init needs a value\nUsage: jdbg debug", Exit: 2},
		"debug -ea --help":        {Stdout: "--source-path PATH "},
		"debug --dap 0 Main":      {Stderr: "takes no other debugger", Exit: 1},
		"explain --json=yes Main": {Stderr: "--json takes no value", Exit: 2},
		"run --json Main":         {Stderr: "--json is an option of `jdbg explain`", Exit: 1},
		"run --recrod=x Main":     {Stderr: "Did you mean --record?", Exit: 1},
		"replay --int x y":        {Stderr: "there is no option --int. Did you mean --init?", Exit: 2},
		"seeds --timeout 5 Main":  {Stderr: "a duration with its unit", Exit: 2},
		"run -classpth . Main":    {Stderr: "Did you mean -classpath?", Exit: 1},
		"run --web 8080 Main":     {Stderr: "--web=8080", Exit: 1},
		"run --record= Main":      {Stderr: "--record requires a file name", Exit: 1},
		"dap --listen http":       {Stderr: "write [HOST:]PORT", Exit: 1},
		"seeds -version":          {Stderr: "run no program", Exit: 1},
		"completion csh":          {Stderr: "bash, zsh or fish", Exit: 2},
	} {
		wantParts(t, javatest.Jdbg(t, strings.Fields(line)...), want)
	}
}

// wantParts runs a command, whose streams must contain those of want and whose status must equal it.
func wantParts(t *testing.T, command javatest.Command, want javatest.Result) {
	t.Helper()
	got := command.Run(t)
	if got.Exit != want.Exit || !strings.Contains(got.Stdout, want.Stdout) || !strings.Contains(got.Stderr, want.Stderr) {
		t.Errorf("%q gave %v\nwant parts of %v", command.Args, got, want)
	}
}

func TestHomeMirrorsTheJDKAndCanBeRefreshed(t *testing.T) {
	home := filepath.Join(t.TempDir(), "jdk é")
	javatest.Jdbg(t, "home", home).Output(t)
	javatest.Jdbg(t, "home", home, "--jdk", home).Output(t)
	for _, name := range []string{"release", "lib/jrt-fs.jar", "bin/javac"} {
		if _, err := os.Stat(filepath.Join(home, name)); err != nil {
			t.Error(err)
		}
	}
	if javatest.ReadFile(t, filepath.Join(home, "bin", "java")) != javatest.ReadFile(t, javatest.Binary(t)) {
		t.Error("bin/java is not jdbg")
	}
}

func TestHomeLeavesOtherFoldersAlone(t *testing.T) {
	dir := t.TempDir()
	javatest.WriteFiles(t, dir, map[string]string{"notes": "mine"})
	wantParts(t, javatest.Jdbg(t, "home", dir), javatest.Result{Stderr: "is not empty", Exit: 1})
	if entries, err := os.ReadDir(dir); err != nil || len(entries) != 1 {
		t.Errorf("the folder now holds %v, %v", entries, err)
	}
}
