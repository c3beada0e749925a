package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/debugger/launch"
	"jdbg/inspect/expr"
	"jdbg/vm/world"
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

// reportTravel times moves backwards, a minute into a run with 500 MB alive.
func reportTravel(w *workspace, _ string, options []string, _ int) error {
	const seconds, searched, steps = 60, 10 * time.Second, 41
	source := filepath.Join(w.root, "bench", "travel", "Warehouse.java")
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer null.Close()
	args := slices.Concat(options, []string{"--jdk", w.jdk.Home, "-Xmx2g", source, strconv.Itoa(seconds)})
	config, err := launch.Configure(args, os.Getenv, world.Streams{In: null, Out: null, Err: os.Stderr})
	if err != nil {
		return err
	}
	program, err := launch.New(config)
	if err != nil {
		return err
	}
	defer program.Close()
	program.Records = true
	session, err := program.Start()
	if err != nil {
		return err
	}
	defer session.Close()

	events, stop, e, ctx := session.Subscribe(), &debugger.EventSet{}, &editor{}, context.Background()
	move := func(f func(d *debugger.Target) error) func() {
		return func() {
			if e.err == nil {
				e.err = session.Do(f)
			}
			for stop = new(debugger.EventSet); e.err == nil && stop.Suspended == breakpoints.SuspendNone; {
				if stop, _ = events.Next(nil); stop.Events[0].Kind == breakpoints.Exited {
					stop.Trouble = debugger.ErrEnded
				}
				e.err = stop.Trouble
			}
		}
	}
	move(func(d *debugger.Target) error {
		place, err := breakpoints.ParsePlace("Warehouse.close")
		if err == nil {
			d.ResumeAll()
			err = d.Add(&breakpoints.Request{Place: place, Suspend: breakpoints.SuspendAll})
		}
		return err
	})()
	main := stop.Thread
	fmt.Printf("| %-58s | median ms | worst ms |\n| %-58s | --------: | -------: |\n", "a minute into a run with 500 MB alive", "---")
	e.time("step back", steps, nil, move(func(d *debugger.Target) error {
		return d.ReverseStep(ctx, breakpoints.Stride{Thread: main, Depth: breakpoints.Over}, breakpoints.Classes(debugger.IsMyCode))
	}))
	e.time(fmt.Sprintf("last-write, to a store %v before", searched), 1, nil, move(func(d *debugger.Target) error {
		scope, err := d.Scope(main, 0)
		if err != nil {
			return err
		}
		storage, err := expr.Locate(ctx, "manager.shifts", scope)
		if err != nil {
			return err
		}
		return d.LastWrite(ctx, storage, scope)
	}))
	fmt.Println()
	return e.err
}
