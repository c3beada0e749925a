package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"jdbg/debugger"
	"jdbg/debugger/launch"
	"jdbg/inspect/explain"
	"jdbg/repl"
	"jdbg/vm"
	"jdbg/vm/classpath"
	"jdbg/vm/rt"
	"jdbg/vm/world"
)

// runRecorded is `jdbg run --record`.
func runRecorded(config vm.Config, env environment) (int, error) {
	file, err := vm.CreateRecording(config.Options.Record, config)
	if err != nil {
		return 0, err
	}
	config.World.Record = file
	machine, err := vm.New(config)
	if err != nil {
		return 0, errors.Join(err, file.Close(world.Moment{}))
	}
	status, err := machine.Run()
	if lost := file.Close(machine.LastMoment()); lost != nil {
		env.warn(lost) // the program's own status stands
	}
	return status, err
}

var replayOptions = append([]option{jdkOption}, replOptions...)

func replayCommand(args arguments, env environment) (int, error) {
	if len(args.rest) != 1 {
		return 0, usageError("name one recording")
	}
	jdk, err := classpath.FindJDK(args.value("--jdk"), env.getenv)
	if err != nil {
		return 0, err
	}
	program, err := launch.Replay(args.rest[0], jdk, env.streams())
	if err == nil {
		_, err = repl.Run(newREPL(program, args, env))
	}
	return 0, err
}

var seedsOptions = []option{
	{"--tries", " N", "how many seeds to try, from that of --seed on (default: 200)"},
	{"--timeout", " DURATION", "how long a run may take before it counts as failed (default: 1m)"},
}

// seedsCommand runs a program under one seed after another. Its status is 1 if a run failed.
func seedsCommand(args arguments, env environment) (int, error) {
	tries, err := strconv.ParseUint(cmp.Or(args.value("--tries"), "200"), 10, 64)
	if err != nil || tries == 0 {
		return 0, usageError("--tries needs a number above 0")
	}
	timeout, err := time.ParseDuration(cmp.Or(args.value("--timeout"), "1m"))
	if err != nil || timeout <= 0 {
		return 0, usageError("--timeout needs a duration with its unit, such as 30s")
	}
	config, err := env.configureAlone(args)
	if err != nil {
		return 0, err
	}
	program, err := launch.New(config)
	if err != nil {
		return 0, err
	}
	defer program.Close()
	o := program.Config.Options
	if program.IsMissing() {
		return 0, fmt.Errorf("cannot find %s", o.Main)
	}
	path, first := cmp.Or(o.Record, "failure.jdbg"), max(o.Seed, 1)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	for o.Seed = first; o.Seed-first < tries; o.Seed++ {
		failure, err := trySeed(ctx, program.Config, path, timeout, env.stdout)
		if ctx.Err() != nil {
			env.warn(fmt.Sprintf("interrupted. To go on from here, give --seed %d", o.Seed))
			return debugger.EndedBy(os.Interrupt), nil
		} else if err != nil {
			return 0, err
		} else if failure != "" {
			fmt.Fprintf(env.stdout, "With --seed %d, %s. To debug that run:\n  jdbg replay %s\n", o.Seed, failure, path)
			return 1, nil
		}
	}
	fmt.Fprintf(env.stdout, "The program passed with each of %d seeds, from %d on.\n", tries, first)
	return 0, nil
}

// trySeed runs a program with no input. If it fails, it says how, shows its output, and leaves its recording at path.
func trySeed(ctx context.Context, config vm.Config, path string, timeout time.Duration, show io.Writer) (failure string, err error) {
	scratch, err := os.MkdirTemp(filepath.Dir(path), ".jdbg-seeds-")
	if err != nil {
		return "", fmt.Errorf("cannot write beside %s (--record names another file): %w", path, err)
	}
	defer os.RemoveAll(scratch)
	output, err := os.Create(filepath.Join(scratch, "output"))
	if err != nil {
		return "", err
	}
	defer output.Close()
	input, err := os.Open(os.DevNull)
	if err != nil {
		return "", err
	}
	defer input.Close()
	draft := filepath.Join(scratch, "recording")
	file, err := vm.CreateRecording(draft, config)
	if err != nil {
		return "", err
	}
	config.World = world.Config{Streams: world.Streams{In: input, Out: output, Err: output}, Record: file}
	failure, end, err := watchForFailure(ctx, config, timeout)
	if err = cmp.Or(err, file.Close(end), ctx.Err()); err != nil || failure == "" {
		return "", err
	}
	if _, err = output.Seek(0, io.SeekStart); err == nil {
		_, err = io.Copy(show, output)
	}
	return failure, cmp.Or(err, os.Rename(draft, path))
}

func watchForFailure(ctx context.Context, config vm.Config, timeout time.Duration) (failure string, end world.Moment, err error) {
	machine, err := vm.New(config)
	if err != nil {
		return "", end, err
	}
	defer machine.Close()
	abandon := func(why string) {
		if _, halted := machine.Halted(); !halted {
			failure, end = why, machine.Now()
			machine.Halt(1)
		}
	}
	explainer := explain.New(machine.Machine)
	defer explainer.Close()
	explainer.WatchDeadlocks(func(*rt.Thread, *explain.Explanation) { abandon("the program deadlocked") }, nil)
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() {
		machine.Post(func() { abandon(fmt.Sprintf("the program was still running after %v", timeout)) })
	})()
	status, err := machine.Run()
	switch uncaught := machine.Journal.Uncaught; {
	case failure != "":
		return failure, end, err
	case len(uncaught) > 0:
		failure = fmt.Sprintf("thread %q threw %v", uncaught[0].ThreadName, uncaught[0].Thrown[0].Class)
	case status != 0:
		failure = fmt.Sprintf("the program exited with status %d", status)
	}
	return failure, machine.LastMoment(), err
}
