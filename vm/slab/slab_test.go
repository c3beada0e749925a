package slab

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSlicesAreZeroAndDistinct(t *testing.T) {
	for _, s := range []*Of[int]{nil, {}} {
		random := rand.New(rand.NewPCG(1, 2))
		made := make([][]int, 500)
		for i := range made {
			n := random.IntN(1 << random.IntN(14))
			if made[i] = s.Make(n); len(made[i]) != n || cap(made[i]) != n || slices.ContainsFunc(made[i], func(v int) bool { return v != 0 }) {
				t.Fatalf("Make(%d) has length %d and capacity %d, or is not zero", n, len(made[i]), cap(made[i]))
			}
			for j := range made[i] {
				made[i][j] = i
			}
		}
		for i, values := range made {
			if slices.ContainsFunc(values, func(v int) bool { return v != i }) {
				t.Fatalf("slice %d overlaps a later one", i)
			}
		}
	}
}
