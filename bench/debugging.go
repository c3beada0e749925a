package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// launches is how often the row "launch" starts the program. The first few warm the client up.
const launches = 15

// debuggingBenchmarks times jobs under a JDI client, which always runs on HotSpot. The seconds are those of
// the job alone, which for the first six rows is the same. CPU and memory are those of the debugged process.
func debuggingBenchmarks(w *workspace) ([]benchmark, error) {
	classes := filepath.Join(w.scratch, "debugging")
	sources, err := filepath.Glob(filepath.Join(w.root, "bench", "debugging", "*.java"))
	compile := w.compileOnce(classes, sources)
	var benchmarks []benchmark
	for _, name := range []string{
		"attached", "idle breakpoint", "watchpoint", "step over", "method entry", "exception",
		"conditions", "line steps", "round trips", "launch", "instances",
	} {
		benchmarks = append(benchmarks, benchmark{name, func(java []string) (sample, error) {
			if err := compile(); err != nil {
				return sample{}, err
			}
			return w.debug(java, classes, name)
		}})
	}
	return benchmarks, err
}

// debug runs a job of Debuggee under Client.
func (w *workspace) debug(java []string, classes, job string) (result sample, err error) {
	client := exec.Command(w.jdk.Tool("java"), "-cp", classes, "Client", job, strconv.Itoa(launches))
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
	debuggee := slices.Concat(java, []string{"-agentlib:jdwp=transport=dt_socket,address=127.0.0.1:" + strings.TrimSpace(port), "-cp", classes, "Debuggee", job})
	if job == "launch" {
		result, err = timeLaunches(debuggee, said)
	} else {
		result, err = timeJob(debuggee, said)
	}
	if err != nil {
		err = errors.Join(err, client.Process.Kill())
	}
	return result, errors.Join(err, client.Wait())
}

// timeJob takes a checksum from the debuggee, and then the seconds from it or from the client.
func timeJob(debuggee []string, client io.Reader) (sample, error) {
	result, err := measure(debuggee...)
	if err != nil {
		return result, err
	}
	_, err = fmt.Fscan(io.MultiReader(strings.NewReader(result.output), client), &result.output, &result.figures[0])
	return result, err
}

// timeLaunches takes from the client the time of day at which each run reached its breakpoint.
func timeLaunches(debuggee []string, client io.Reader) (sample, error) {
	var runs []figures
	for range launches {
		start := time.Now()
		result, err := measure(debuggee...)
		var reached int64
		if err == nil {
			_, err = fmt.Fscan(client, &reached)
		}
		if err != nil {
			return result, err
		}
		result.figures[0] = time.UnixMicro(reached).Sub(start).Seconds()
		runs = append(runs, result.figures)
	}
	return sample{figures: medians(runs)}, nil
}

// compileOnce returns a function that compiles sources the first time that it is called.
func (w *workspace) compileOnce(classes string, sources []string) func() error {
	return sync.OnceValue(func() error {
		_, err := measure(append([]string{w.jdk.Tool("javac"), "-g", "-d", classes}, sources...)...)
		return err
	})
}
