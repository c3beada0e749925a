package main

import (
	"fmt"
	"io"
	"math"
	"strings"
)

// table prints a suite's rows as they arrive, so that a long run shows progress. Ratios are jdbg over HotSpot.
type table struct {
	out      io.Writer
	title    string
	rows     int
	logRatio figures // summed over the rows
}

func (t *table) line(name string, cells []string) {
	fmt.Fprintf(t.out, "| %-16s |", name)
	for _, cell := range cells {
		fmt.Fprintf(t.out, " %9s |", cell)
	}
	fmt.Fprintln(t.out)
}

func (t *table) add(r row) {
	if t.rows == 0 {
		t.line(t.title, []string{"java s", "jdbg s", "ratio", "java CPU", "jdbg CPU", "ratio", "java MiB", "jdbg MiB", "ratio"})
		t.line("---", strings.Fields(strings.Repeat("---: ", 3*len(figures{}))))
	}
	t.rows++
	var cells []string
	for i, format := range []string{"%.3f", "%.3f", "%.0f"} {
		ratio := r.jdbg[i] / r.hotspot[i]
		t.logRatio[i] += math.Log(ratio)
		cells = append(cells, fmt.Sprintf(format, r.hotspot[i]), fmt.Sprintf(format, r.jdbg[i]), fmt.Sprintf("%.2f", ratio))
	}
	t.line(r.name, cells)
}

func (t *table) finish() {
	if t.rows > 1 {
		var cells []string
		for _, sum := range t.logRatio {
			cells = append(cells, "", "", fmt.Sprintf("%.2f", math.Exp(sum/float64(t.rows))))
		}
		t.line("geometric mean", cells)
		if t.title == "debugging" {
			fmt.Fprintf(t.out, "\nThe geometric mean of the speed-ups is %.1f.\n", math.Exp(-t.logRatio[0]/float64(t.rows)))
		}
	}
	if t.rows > 0 {
		fmt.Fprintln(t.out)
	}
}
