package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"jdbg/debugger/launch"
	"jdbg/inspect/explain"
	"jdbg/repl"
	"jdbg/vm"
	"jdbg/vm/classpath"
	"jdbg/vm/rt"
	"jdbg/vm/world"
)

// runRecorded is `jdbg run --record`.
func runRecorded(config vm.Config, env environment) int {
	file, err := vm.CreateRecording(config.Options.Record, config)
	if err != nil {
		return fail(err, env)
	}
	config.World.Record = file
	machine, err := vm.New(config)
	if err != nil {
		return fail(errors.Join(err, file.Close(world.Moment{})), env)
	}
	status, err := machine.Run()
	if lost := file.Close(machine.LastMoment()); lost != nil {
		fail(lost, env) // the program's own status stands
	}
	if err != nil {
		return fail(err, env)
	}
	return status
}

// ownFlags returns a set for a command's own options, which reports through fail.
func ownFlags() *flag.FlagSet {
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return flags
}

const replayUsage = "[--jdk HOME] [--init FILE] [--source-path PATH] FILE"

func replayCommand(args []string, env environment) int {
	session := repl.Config{In: env.stdin, Out: env.stdout, Getenv: env.getenv}
	flags := ownFlags()
	home := flags.String("jdk", "", "")
	flags.Func("init", "", func(file string) error { session.CommandFiles = append(session.CommandFiles, file); return nil })
	flags.Func("source-path", "", func(path string) error {
		session.SourcePath = append(session.SourcePath, filepath.SplitList(path)...)
		return nil
	})
	if err := flags.Parse(args); err != nil || flags.NArg() != 1 {
		fail(cmp.Or(err, errors.New("name one recording: jdbg replay "+replayUsage)), env)
		return exitUsage
	}
	jdk, err := classpath.FindJDK(*home, env.getenv)
	if err == nil {
		session.Program, err = launch.Replay(flags.Arg(0), jdk, env.streams())
	}
	if err == nil {
		_, err = repl.Run(session)
	}
	if err != nil {
		return fail(err, env)
	}
	return 0
}

const seedsUsage = "[--tries N] [--timeout DURATION] [--record FILE] JAVA_ARGS"

// seedsCommand runs a program under one seed after another. Its status is 1 if a run failed.
func seedsCommand(args []string, env environment) int {
	flags := ownFlags()
	tries, timeout := flags.Uint64("tries", 200, ""), flags.Duration("timeout", time.Minute, "")
	args, err := takeOwnFlags(flags, args)
	if err != nil {
		fail(err, env)
		return exitUsage
	}
	config, err := configure(args, env)
	if err != nil {
		return fail(err, env)
	}
	program, err := launch.New(config)
	if err != nil {
		return fail(err, env)
	}
	defer program.Close()
	o := program.Config.Options
	if program.IsMissing() {
		return fail(fmt.Errorf("cannot find %s", o.Main), env)
	}
	path, first := cmp.Or(o.Record, "failure.jdbg"), max(o.Seed, 1)
	for o.Seed = first; o.Seed-first < *tries; o.Seed++ {
		failure, err := trySeed(program.Config, path, *timeout, env.stdout)
		if err != nil {
			return fail(err, env)
		} else if failure != "" {
			fmt.Fprintf(env.stdout, "With --seed %d, %s. To debug that run:\n  jdbg replay %s\n", o.Seed, failure, path)
			return 1
		}
	}
	fmt.Fprintf(env.stdout, "The program passed with each of %d seeds, from %d on.\n", *tries, first)
	return 0
}

// takeOwnFlags parses the options of a set that come first, each with a value, and returns the other arguments.
func takeOwnFlags(flags *flag.FlagSet, args []string) ([]string, error) {
	own := 0
	for own < len(args) {
		name, _, joined := strings.Cut(args[own], "=")
		if flags.Lookup(strings.TrimPrefix(name, "--")) == nil || !strings.HasPrefix(name, "--") {
			break
		}
		if own++; !joined {
			own = min(own+1, len(args))
		}
	}
	return args[own:], flags.Parse(args[:own])
}

// trySeed runs a program with no input. If it fails, it says how, shows its output, and leaves its recording at path.
func trySeed(config vm.Config, path string, timeout time.Duration, show io.Writer) (failure string, err error) {
	scratch, err := os.MkdirTemp(filepath.Dir(path), ".jdbg-seeds-")
	if err != nil {
		return "", err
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
	failure, end, err := watchForFailure(config, timeout)
	if err = cmp.Or(err, file.Close(end)); err != nil || failure == "" {
		return "", err
	}
	if _, err = output.Seek(0, io.SeekStart); err == nil {
		_, err = io.Copy(show, output)
	}
	return failure, cmp.Or(err, os.Rename(draft, path))
}

func watchForFailure(config vm.Config, timeout time.Duration) (failure string, end world.Moment, err error) {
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
	defer time.AfterFunc(timeout, func() {
		machine.Post(func() { abandon(fmt.Sprintf("the program was still running after %v", timeout)) })
	}).Stop()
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
