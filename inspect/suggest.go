package inspect

import (
	"iter"
	"strings"
)

// Closest returns the candidate that a mistyped name most likely means, or "".
func Closest(name string, candidates iter.Seq[string]) (closest string) {
	limit := min(len(name)-1, (len(name)+3)/4)
	for candidate := range candidates {
		if candidate == name || len(candidate) > len(name)+limit || len(name) > len(candidate)+limit {
			continue
		}
		if d := editDistance(strings.ToLower(name), strings.ToLower(candidate)); d < limit || d == limit && (closest == "" || candidate < closest) {
			closest, limit = candidate, d
		}
	}
	return closest
}

// editDistance counts insertions, deletions, replacements and swaps of neighbours.
func editDistance(a, b string) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, previous, row = previous, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			switch row[j] = min(previous[j], row[j-1], previous[j-1]) + 1; {
			case a[i-1] == b[j-1]:
				row[j] = previous[j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
