// Command bench compares jdbg with HotSpot, as whole processes, and prints a Markdown table for each suite.
//
//	go run ./bench [-repeat N] [-options "JDBG OPTIONS"] [SUITE or BENCHMARK ...]
//
// The two machines take turns, so that a change in the host's load falls on both. Each figure is the median of the
// repeats. A benchmark whose output differs between the machines has failed.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"jdbg/vm/classpath"
)

// suite is a family of benchmarks with a table and means of its own.
type suite struct {
	name string
	list func(w *workspace) ([]benchmark, error)
}

var suites = []suite{
	{"startup", startupBenchmarks},
	{"programs", programBenchmarks},
	{"applications", applicationBenchmarks},
	{"debugging", debuggingBenchmarks},
}

// reports are the suites that measure jdbg as a debugger, and print tables of their own.
var reports = []struct {
	name  string
	print func(w *workspace, binary string, options []string, repeat int) error
}{
	{"features", reportFeatures},
	{"recording", reportRecording},
}

// benchmark is one row. Its run does the job once, on the machine that the command prefix java starts.
type benchmark struct {
	name string
	run  func(java []string) (sample, error)
}

// workspace is what the suites build on.
type workspace struct {
	root    string // the repository
	scratch string // a folder that is removed at the end
	jdk     classpath.JDK
}

func main() {
	repeat := flag.Int("repeat", 3, "how often to run each benchmark on each machine")
	options := flag.String("options", "", "more options for jdbg, such as -Xint")
	binary := flag.String("jdbg", "", "measure this binary instead of building one")
	flag.Parse()
	if err := run(*binary, strings.Fields(*options), max(*repeat, 1), flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(binary string, options []string, repeat int, names []string) error {
	w, err := newWorkspace()
	if err != nil {
		return err
	}
	defer os.RemoveAll(w.scratch)
	if binary == "" {
		binary = filepath.Join(w.scratch, "jdbg")
		profile := filepath.Join(w.root, "cmd", "jdbg", "release.pgo")
		if _, err := measure("env", "CGO_ENABLED=0", "go", "build", "-pgo", profile, "-o", binary, "jdbg/cmd/jdbg"); err != nil { // like a release
			return err
		}
	}
	hotspot := []string{w.jdk.Tool("java")}
	jdbg := append([]string{binary, "run", "--jdk", w.jdk.Home}, options...)

	var failures []error
	unknown := slices.Clone(names)
	for _, s := range suites {
		benchmarks, err := s.list(w)
		if err != nil {
			return err
		}
		report := table{out: os.Stdout, title: s.name}
		for _, b := range benchmarks {
			isNamed := func(name string) bool { return name == s.name || name == b.name }
			if len(names) > 0 && !slices.ContainsFunc(names, isNamed) {
				continue
			}
			unknown = slices.DeleteFunc(unknown, isNamed)
			if r, err := compare(b, hotspot, jdbg, repeat); err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", b.name, err))
			} else {
				report.add(r)
			}
		}
		report.finish()
	}
	for _, r := range reports {
		if len(names) == 0 || slices.Contains(names, r.name) {
			unknown = slices.DeleteFunc(unknown, func(name string) bool { return name == r.name })
			failures = append(failures, r.print(w, binary, options, repeat))
		}
	}
	for _, name := range unknown {
		failures = append(failures, fmt.Errorf("there is no suite or benchmark %q", name))
	}
	return errors.Join(failures...)
}

func newWorkspace() (*workspace, error) {
	jdk, err := classpath.FindJDK("", os.Getenv)
	if err != nil {
		return nil, err
	}
	root, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "jdbg").Output()
	if err != nil {
		return nil, fmt.Errorf("run it inside the repository: %w", err)
	}
	scratch, err := os.MkdirTemp("", "jdbg-bench")
	return &workspace{strings.TrimSpace(string(root)), scratch, jdk}, err
}
