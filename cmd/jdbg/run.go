package main

import (
	"errors"
	"fmt"
	"strings"

	"jdbg/debugger/launch"
	"jdbg/vm"
	"jdbg/vm/options"
	"jdbg/vm/world"
)

// runCommand is the drop-in for java.
func runCommand(args arguments, env environment) (int, error) {
	config, err := env.configure(args)
	if err != nil {
		return 0, err
	}
	config.World.OwnsProcess = true
	switch o := config.Options; {
	case o.Web != "":
		return runWithPage(config, env)
	case o.DAP != "" || o.AwaitEditor:
		return runForEditors(config, env)
	case o.JDWP != "" && o.Record != "":
		return 0, errors.New("--record cannot go with -agentlib:jdwp, since a file cannot hold what a debugger changes")
	case o.Record != "":
		return runRecorded(config, env)
	case o.JDWP != "":
		return runWithAgent(config, env)
	}
	machine, err := vm.New(config)
	if err != nil {
		return 0, err
	}
	return machine.Run()
}

// configure reads JAVA_ARGS and finds the JDK.
func (env environment) configure(args arguments) (vm.Config, error) {
	return launch.Configure(args.rest, env.getenv, env.streams())
}

// configureAlone is configure for a command that is itself the program's debugger.
func (env environment) configureAlone(args arguments) (vm.Config, error) {
	config, err := env.configure(args)
	switch o := config.Options; {
	case err != nil:
	case o.JDWP != "" || o.DAP != "" || o.AwaitEditor:
		err = errors.New("this command takes no other debugger. Use `jdbg run` for --dap and -agentlib:jdwp")
	case o.Mode == 0:
		err = errors.New("those options run no program. Give them to `jdbg run`")
	case o.Mode == options.MainClass && strings.HasSuffix(o.Main, ".java"):
		err = fmt.Errorf("there is no file %s", o.Main)
	}
	return config, err
}

func (env environment) streams() world.Streams {
	return world.Streams{In: env.stdin, Out: env.stdout, Err: env.stderr}
}
