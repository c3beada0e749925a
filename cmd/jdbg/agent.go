package main

import (
	"errors"
	"fmt"

	"jdbg/jdwp"
	"jdbg/vm"
)

// runWithAgent is `jdbg run` with -agentlib:jdwp.
func runWithAgent(config vm.Config, env environment) (int, error) {
	options, err := jdwp.Parse(config.Options.JDWP)
	if errors.Is(err, jdwp.ErrHelp) {
		fmt.Fprint(env.stdout, jdwp.Help)
		return 0, nil
	} else if err != nil {
		return 0, fmt.Errorf("JDWP: %w", err)
	}
	machine, err := vm.New(config)
	if err != nil {
		return 0, err
	}
	status, err := jdwp.Run(machine, options)
	if _, unconnected := errors.AsType[jdwp.TransportError](err); unconnected {
		env.warn("JDWP: " + err.Error())
		return status, nil
	}
	return status, err
}
