package main

import (
	"errors"
	"flag"
	"fmt"

	"jdbg/debugger/launch"
	"jdbg/vm"
	"jdbg/vm/options"
	"jdbg/vm/world"
)

// runCommand is the drop-in for java.
func runCommand(args []string, env environment) int {
	config, err := configure(args, env)
	if err != nil {
		return fail(err, env)
	}
	config.World.OwnsProcess = true
	if config.Options.Web != "" {
		return runWithPage(config, env)
	}
	if config.Options.DAP != "" || config.Options.AwaitEditor {
		return runForEditors(config, env)
	}
	if config.Options.JDWP != "" && config.Options.Record != "" {
		return fail(errors.New("--record cannot go with -agentlib:jdwp, since a file cannot hold what a debugger changes"), env)
	}
	if config.Options.Record != "" {
		return runRecorded(config, env)
	}
	if config.Options.JDWP != "" {
		return runWithAgent(config, env)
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
	config, err := launch.Configure(args, env.getenv, env.streams())
	if err == nil && config.Options.Report != (options.Report{}) {
		err = errors.New("--json, --html and --all are options of `jdbg explain`")
	}
	return config, err
}

func (env environment) streams() world.Streams {
	return world.Streams{In: env.stdin, Out: env.stdout, Err: env.stderr}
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
