package main

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// figures are the wall time and CPU time in seconds, and the peak resident memory in MiB.
type figures [3]float64

// sample is one run of a benchmark.
type sample struct {
	figures figures
	output  string
}

// row is a benchmark's median figures on each machine.
type row struct {
	name          string
	hotspot, jdbg figures
}

const timeLimit = 10 * time.Minute

// measure runs a command that must succeed.
func measure(command ...string) (sample, error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeLimit)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return sample{}, fmt.Errorf("%s: %w\n%s", cmd, err, stderr.String())
	}
	wall := time.Since(start)
	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	peakKiB := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	return sample{figures{wall.Seconds(), cpu.Seconds(), float64(peakKiB) / 1024}, stdout.String()}, nil
}

// compare runs a benchmark on the two machines in turn.
func compare(b benchmark, hotspot, jdbg []string, repeat int) (row, error) {
	var theirs, ours []figures
	for range repeat {
		want, err := b.run(hotspot)
		if err != nil {
			return row{}, err
		}
		got, err := b.run(jdbg)
		if err != nil {
			return row{}, err
		}
		if got.output != want.output {
			return row{}, fmt.Errorf("jdbg printed %q, HotSpot %q", got.output, want.output)
		}
		theirs, ours = append(theirs, want.figures), append(ours, got.figures)
	}
	return row{b.name, medians(theirs), medians(ours)}, nil
}

func medians(runs []figures) (result figures) {
	for i := range result {
		var values []float64
		for _, run := range runs {
			values = append(values, run[i])
		}
		slices.Sort(values)
		result[i] = (values[(len(values)-1)/2] + values[len(values)/2]) / 2
	}
	return result
}
