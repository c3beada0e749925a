package javatest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// Command is a process to run.
type Command struct {
	Path    string
	Args    []string
	Stdin   string
	Dir     string
	Env     []string      // NAME=VALUE, on top of the test's own environment
	Timeout time.Duration // a guard against hangs; zero means two minutes
}

// Result is what a process left behind.
type Result struct {
	Stdout, Stderr string
	Exit           int
}

func (r Result) String() string {
	return fmt.Sprintf("exit status %d\n--- stdout\n%s--- stderr\n%s", r.Exit, r.Stdout, r.Stderr)
}

// Java returns the command for HotSpot, in the JDK under test.
func Java(t testing.TB, args ...string) Command {
	t.Helper()
	return Command{Path: JDK(t).Tool("java"), Args: args}
}

// Jdbg returns the command for the jdbg binary. The first argument is the verb, such as "run".
func Jdbg(t testing.TB, args ...string) Command {
	t.Helper()
	return Command{Path: Binary(t), Args: args}
}

// launcherVariables would change what a JVM does or prints, so that a test does not inherit them.
var launcherVariables = []string{"CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"}

// Getenv is os.Getenv without those, for a machine in the test's own process.
func Getenv(name string) string {
	if slices.Contains(launcherVariables, name) {
		return ""
	}
	return os.Getenv(name)
}

// Prepare returns the process unstarted and with no streams, for a test that talks to it. The process and its
// children are killed at the timeout, or when the test ends, and what they left in TMPDIR is removed.
func (c Command) Prepare(t testing.TB) *exec.Cmd {
	scratch, err := os.MkdirTemp("", "jdbg-") // the name of t.TempDir leaves no room for a socket's
	Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(scratch) })
	ctx, cancel := context.WithTimeout(t.Context(), c.timeout())
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, c.Path, c.Args...)
	cmd.Dir = c.Dir
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(launcherVariables, name)
	})
	cmd.Env = slices.Concat(cmd.Env, []string{"LC_ALL=C.UTF-8", "TMPDIR=" + scratch}, c.Env)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

func (c Command) timeout() time.Duration { return cmp.Or(c.Timeout, 2*time.Minute) }

// Run runs the process to its end. The test fails if it cannot start, or is ended by a signal or the timeout.
func (c Command) Run(t testing.TB) Result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := c.Prepare(t)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(c.Stdin), &stdout, &stderr
	start := time.Now()
	err := cmd.Run()
	result := Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
	if exit := (*exec.ExitError)(nil); err != nil && (!errors.As(err, &exit) || !exit.Exited()) {
		if time.Since(start) >= c.timeout() {
			err = fmt.Errorf("still running after %v", c.timeout())
		}
		t.Fatalf("%s: %v\n%v", cmd, err, result)
	}
	return result
}

// Output runs a process that must succeed, and returns its standard output.
func (c Command) Output(t testing.TB) string {
	t.Helper()
	result := c.Run(t)
	if result.Exit != 0 {
		t.Fatalf("%s %s: %v", c.Path, strings.Join(c.Args, " "), result)
	}
	return result.Stdout
}

// built holds the binary's path once this test process has brought it up to date.
var built struct {
	sync.Mutex
	path string
}

// Binary returns the path of a jdbg binary built from the working tree.
func Binary(t testing.TB) string {
	t.Helper()
	built.Lock()
	defer built.Unlock()
	if built.path == "" {
		dependOnSources(t)
		dir, unlock := lockEntry(t, "binary", Path(), os.Getenv("GOFLAGS"))
		defer unlock()
		path := filepath.Join(dir, "jdbg")
		args := []string{"build", "-buildvcs=false", "-o", path, "./cmd/jdbg"}
		Command{Path: "go", Args: args, Dir: Path(), Timeout: 10 * time.Minute}.Output(t)
		built.path = path
	}
	return built.path
}

// dependOnSources looks at every Go file. `go test` notes what a test looks at, and would otherwise keep a cached
// pass after a change to a package that the test uses only through the binary.
func dependOnSources(t testing.TB) {
	t.Helper()
	Must(t, filepath.WalkDir(Path(), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git" || entry.Name() == "node_modules":
			return filepath.SkipDir
		case filepath.Ext(path) == ".go":
			_, err = os.Stat(path)
		}
		return err
	}))
}
