package main

import (
	"path/filepath"
	"slices"
	"sync"

	"jdbg/internal/applications"
)

func applicationBenchmarks(w *workspace) ([]benchmark, error) {
	var benchmarks []benchmark
	for _, a := range applications.All() {
		prepare := sync.OnceValues(func() ([]string, error) { return a.Prepare(w.jdk, w.root, filepath.Join(w.scratch, a.Name)) })
		benchmarks = append(benchmarks, benchmark{a.Name, func(java []string) (sample, error) {
			args, err := prepare()
			if err != nil {
				return sample{}, err
			}
			return measure(slices.Concat(java, args)...)
		}})
	}
	return benchmarks, nil
}
