// Command profile writes the CPU profile from which Go optimises a release, by running start-ups and applications in this process.
//
//	go generate ./cmd/jdbg
package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"runtime/pprof"
	"slices"

	"jdbg/debugger/launch"
	"jdbg/internal/applications"
	"jdbg/vm"
	"jdbg/vm/classpath"
	"jdbg/vm/world"
)

// These give start-up and applications about equal time.
const startUps, applicationRuns = 1000, 3

func main() {
	if err := write("release.pgo", filepath.Join("..", "..")); err != nil {
		fmt.Fprintln(os.Stderr, "profile:", err)
		os.Exit(1)
	}
}

func write(path, root string) error {
	scratch, err := os.MkdirTemp("", "jdbg-profile")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	commands, err := prepare(root, scratch)
	if err != nil {
		return err
	}
	output, err := os.Create(filepath.Join(scratch, "output"))
	if err != nil {
		return err
	}
	defer output.Close()
	var profile bytes.Buffer
	debug.SetGCPercent(700) // as in a start-up
	if err := pprof.StartCPUProfile(&profile); err != nil {
		return err
	}
	for _, args := range commands {
		if err := run(args, output); err != nil {
			return fmt.Errorf("%v: %w", args, err)
		}
	}
	pprof.StopCPUProfile()
	return os.WriteFile(path, profile.Bytes(), 0o644)
}

// prepare returns what follows `java` in each run.
func prepare(root, scratch string) ([][]string, error) {
	jdk, err := classpath.FindJDK("", os.Getenv)
	if err != nil {
		return nil, err
	}
	if err := exec.Command(jdk.Tool("javac"), "-d", scratch, filepath.Join(root, "bench", "startup", "Hello.java")).Run(); err != nil {
		return nil, err
	}
	commands := slices.Repeat([][]string{{"-cp", scratch, "Hello"}}, startUps)
	for _, a := range applications.All() {
		args, err := a.Prepare(jdk, root, filepath.Join(scratch, a.Name))
		if err != nil {
			return nil, err
		}
		commands = append(commands, slices.Repeat([][]string{args}, applicationRuns)...)
	}
	return commands, nil
}

func run(args []string, output *os.File) error {
	config, err := launch.Configure(args, os.Getenv, world.Streams{In: os.Stdin, Out: output, Err: output})
	if err != nil {
		return err
	}
	machine, err := vm.New(config)
	if err != nil {
		return err
	}
	defer machine.Close()
	status, err := machine.Run()
	if err == nil && status != 0 {
		return fmt.Errorf("exit status %d", status)
	}
	return err
}
