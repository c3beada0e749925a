package main

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const undebugged = "no debugger"

// debuggingBenchmarks times jobs under a JDI client, which always runs on HotSpot. The seconds are those of
// the job alone; the first five rows share theirs. CPU and memory are those of the debugged process.
func debuggingBenchmarks(w *workspace) ([]benchmark, error) {
	classes := filepath.Join(w.scratch, "debugging")
	sources, err := filepath.Glob(filepath.Join(w.root, "bench", "debugging", "*.java"))
	compile := w.compileOnce(classes, sources)
	var benchmarks []benchmark
	for _, name := range []string{undebugged, "method entry", "watchpoint", "step over", "idle breakpoint", "instances", "line steps", "conditions"} {
		benchmarks = append(benchmarks, benchmark{name, func(java []string) (sample, error) {
			if err := compile(); err != nil {
				return sample{}, err
			}
			result, err := w.debug(java, "-cp", classes, "Debuggee", name)
			if err != nil {
				return result, err
			}
			checksum, seconds, _ := strings.Cut(strings.TrimSpace(result.output), "\n")
			result.output = checksum
			result.figures[0], err = strconv.ParseFloat(seconds, 64)
			return result, err
		}})
	}
	return benchmarks, err
}

// debug runs Debuggee under Client, which takes the same arguments, and appends the client's output to its own.
func (w *workspace) debug(java []string, args ...string) (sample, error) {
	if args[len(args)-1] == undebugged {
		return measure(slices.Concat(java, args)...)
	}
	clientArgs := slices.Clone(args)
	clientArgs[slices.Index(args, "Debuggee")] = "Client"
	client := exec.Command(w.jdk.Tool("java"), clientArgs...)
	client.Stderr = os.Stderr
	pipe, err := client.StdoutPipe()
	if err == nil {
		err = client.Start()
	}
	if err != nil {
		return sample{}, err
	}
	said := bufio.NewReader(pipe)
	port, _ := said.ReadString('\n') // without one, the debuggee fails and says so
	result, err := measure(slices.Concat(java, []string{"-agentlib:jdwp=transport=dt_socket,address=127.0.0.1:" + strings.TrimSpace(port)}, args)...)
	if err != nil {
		err = errors.Join(err, client.Process.Kill())
	}
	rest, unread := io.ReadAll(said)
	result.output += string(rest)
	return result, errors.Join(err, unread, client.Wait())
}

// compileOnce returns a function that compiles sources the first time that it is called.
func (w *workspace) compileOnce(classes string, sources []string) func() error {
	return sync.OnceValue(func() error {
		_, err := measure(append([]string{w.jdk.Tool("javac"), "-g", "-d", classes}, sources...)...)
		return err
	})
}
