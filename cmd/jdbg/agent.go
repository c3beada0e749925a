package main

import (
	"errors"
	"fmt"

	"jdbg/jdwp"
	"jdbg/vm"
)

// runWithAgent is `jdbg run` with -agentlib:jdwp.
func runWithAgent(config vm.Config, env environment) int {
	options, err := jdwp.Parse(config.Options.JDWP)
	if errors.Is(err, jdwp.ErrHelp) {
		fmt.Fprint(env.stdout, jdwp.Help)
		return 0
	} else if err != nil {
		return fail(fmt.Errorf("JDWP: %w", err), env)
	}
	machine, err := vm.New(config)
	if err != nil {
		return fail(err, env)
	}
	status, err := jdwp.Run(machine, options)
	if _, unconnected := errors.AsType[jdwp.TransportError](err); unconnected {
		fail(fmt.Errorf("JDWP: %w", err), env)
	} else if err != nil {
		return fail(err, env)
	}
	return status
}
