package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
)

// reportRecording compares a plain run of each program with one that is saved to a file, and with one in the REPL, which keeps checkpoints.
func reportRecording(w *workspace, binary string, options []string, repeat int) error {
	benchmarks, err := programBenchmarks(w)
	script := filepath.Join(w.scratch, "continue")
	if err == nil {
		err = os.WriteFile(script, []byte("continue\n"), 0o600)
	}
	if err != nil {
		return err
	}
	modes := [][]string{{"run"}, {"run", "--record", filepath.Join(w.scratch, "run.jdbg")}, {"debug", "--init", script}}
	report := table{out: os.Stdout}
	report.line("recording", []string{"plain s", "to a file", "REPL", "plain CPU", "to a file", "REPL"})
	report.line("---", slices.Repeat([]string{"---:"}, 6))
	var logRatios [2][3]float64
	for _, b := range benchmarks {
		runs := make([][]figures, len(modes))
		for range repeat {
			for i, mode := range modes {
				s, err := b.run(slices.Concat([]string{binary}, mode, []string{"--jdk", w.jdk.Home}, options))
				if err != nil {
					return err
				}
				runs[i] = append(runs[i], s.figures)
			}
		}
		var cells []string
		for figure := range logRatios {
			plain := medians(runs[0])[figure]
			cells = append(cells, fmt.Sprintf("%.3f", plain))
			for mode := 1; mode < len(modes); mode++ {
				ratio := medians(runs[mode])[figure] / plain
				logRatios[figure][mode] += math.Log(ratio)
				cells = append(cells, fmt.Sprintf("%.2fx", ratio))
			}
		}
		report.line(b.name, cells)
	}
	var cells []string
	for _, sums := range logRatios {
		mean := func(mode int) string { return fmt.Sprintf("%.2fx", math.Exp(sums[mode]/float64(len(benchmarks)))) }
		cells = append(cells, "", mean(1), mean(2))
	}
	report.line("geometric mean", cells)
	fmt.Println()
	return nil
}
