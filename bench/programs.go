package main

import (
	"path/filepath"
	"slices"
	"strings"
)

func startupBenchmarks(w *workspace) ([]benchmark, error) { return sourceBenchmarks(w, "startup") }

func programBenchmarks(w *workspace) ([]benchmark, error) { return sourceBenchmarks(w, "programs") }

// sourceBenchmarks makes a benchmark of each Java file in a folder of bench. They are compiled when the first runs.
func sourceBenchmarks(w *workspace, folder string) ([]benchmark, error) {
	sources, err := filepath.Glob(filepath.Join(w.root, "bench", folder, "*.java"))
	classes := filepath.Join(w.scratch, folder)
	compile := w.compileOnce(classes, sources)
	var benchmarks []benchmark
	for _, source := range sources {
		name := strings.TrimSuffix(filepath.Base(source), ".java")
		benchmarks = append(benchmarks, benchmark{name, func(java []string) (sample, error) {
			if err := compile(); err != nil {
				return sample{}, err
			}
			return measure(slices.Concat(java, []string{"-cp", classes, name})...)
		}})
	}
	return benchmarks, err
}
