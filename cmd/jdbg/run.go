package main

import (
	"errors"
	"flag"
	"fmt"

	"jdbg/vm"
	"jdbg/vm/classpath"
	"jdbg/vm/options"
	"jdbg/vm/world"
)

// runCommand is the drop-in for java.
func runCommand(args []string, env environment) int {
	config, err := configure(args, env)
	if err != nil {
		return fail(err, env)
	}
	machine, err := vm.New(config)
	if err != nil {
		return fail(err, env)
	}
	status, err := machine.Run()
	if err != nil {
		return fail(err, env)
	}
	return status
}

// configure reads JAVA_ARGS and finds the JDK.
func configure(args []string, env environment) (vm.Config, error) {
	parsed, err := options.Parse(args, env.getenv, env.stderr)
	if err != nil {
		return vm.Config{}, err
	}
	if parsed.Help {
		return vm.Config{}, flag.ErrHelp
	}
	if parsed.Mode == 0 && !parsed.OnlyAsks() {
		return vm.Config{}, errors.New("name a main class, a jar, a module or a source file. `jdbg help run` shows how")
	}
	jdk, err := classpath.FindJDK(parsed.JDKHome, env.getenv)
	streams := world.Streams{In: env.stdin, Out: env.stdout, Err: env.stderr}
	return vm.Config{JDK: jdk, Options: parsed, World: world.Config{Streams: streams}}, err
}

// fail reports an error, in java's words if it is about java's options, and returns the exit status.
func fail(err error, env environment) int {
	switch refused, ok := errors.AsType[*options.Error](err); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(env.stdout, javaArgsHelp[1:])
		return 0
	case !ok:
		fmt.Fprintln(env.stderr, "jdbg:", err)
	case refused.Stdout:
		fmt.Fprintln(env.stdout, refused.Message)
	default:
		fmt.Fprintln(env.stderr, refused.Message)
	}
	return 1
}
