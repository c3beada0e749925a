package main

import (
	"strings"
	"testing"
)

func TestMachinesTakeTurnsAndMediansAreKept(t *testing.T) {
	var order string
	times := []float64{1, 50, 3, 10, 2, 20}
	b := benchmark{"B", func(java []string) (sample, error) {
		order += java[0]
		return sample{figures: figures{times[len(order)-1]}}, nil
	}}
	got, err := compare(b, []string{"h"}, []string{"j"}, 3)
	if want := (row{"B", figures{2}, figures{20}}); err != nil || got != want || order != "hjhjhj" {
		t.Errorf("got %v, %v in order %s; want %v", got, err, order, want)
	}
}

func TestDifferentOutputFails(t *testing.T) {
	b := benchmark{"B", func(java []string) (sample, error) { return measure(java...) }}
	if _, err := compare(b, []string{"echo", "1"}, []string{"echo", "2"}, 1); err == nil {
		t.Error("different checksums were accepted")
	}
}

func TestTableEndsWithGeometricMeans(t *testing.T) {
	var out strings.Builder
	report := table{out: &out}
	report.add(row{"A", figures{1, 1, 10}, figures{2, 1, 5}})
	report.add(row{"B", figures{1, 2, 10}, figures{8, 18, 5}})
	report.finish()
	if got, want := strings.ReplaceAll(out.String(), " ", ""), "|geometricmean|||4.00|||3.00|||0.50|\n\n"; !strings.HasSuffix(got, want) {
		t.Errorf("the table is\n%s", out.String())
	}
}
