package main

import (
	"errors"
	"os"
	"os/signal"
	"syscall"

	"jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/debugger/launch"
	"jdbg/vm"
	"jdbg/web"
)

// servePage starts the server that --web asks for, and says where it is.
func servePage(program *launch.Program, env environment, sourcePath ...string) (*web.Server, error) {
	server, err := web.Listen(program.Config.Options.Web, program, sourcePath...)
	if err == nil {
		env.warn("the page is at " + server.URL())
	}
	return server, err
}

// interruptions returns the signals that ask jdbg to end. The program gets them too.
func interruptions() <-chan os.Signal {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	return signals
}

const pageStays = "the program has ended. The page stays until Ctrl-C."

// runWithPage is `jdbg run` with --web. The page outlives the program, and can start it again, stopped.
func runWithPage(config vm.Config, env environment) (int, error) {
	if config.Options.JDWP != "" || config.Options.DAP != "" {
		return 0, errors.New("--web cannot be combined with --dap or -agentlib:jdwp")
	}
	program, err := launch.New(config)
	if err != nil {
		return 0, err
	}
	defer program.Close()
	program.Records = true
	server, err := servePage(program, env)
	if err != nil {
		return 0, err
	}
	defer server.Close()
	signals := interruptions()
	var places []*breakpoints.Place
	for first := true; ; first = false {
		session, err := program.Start()
		if err != nil {
			return 0, err
		}
		restarts := make(chan struct{}, 1)
		server.Show(session, func() {
			if len(restarts) == 0 {
				restarts <- struct{}{}
			}
		})
		session.Post(func(d *debugger.Target) {
			for _, place := range places {
				_ = d.Add(&breakpoints.Request{Kind: breakpoints.Breakpoint, Place: place, Suspend: breakpoints.SuspendAll}) // only a step can be refused
			}
			if d.PauseOnDeadlock(); first {
				d.ResumeAll()
			}
		})
		if status, ended := awaitRestart(session, restarts, signals, env); ended {
			return status, nil
		}
		_ = session.Inspect(func(d *debugger.Target) error { // the session is not closed yet
			places = nil
			for _, request := range d.RequestsOf(breakpoints.Breakpoint) {
				places = append(places, request.Place)
			}
			return nil
		})
		session.Close()
	}
}

// awaitRestart waits until the page asks for one, or else a signal ends the program with a status.
func awaitRestart(session *debugger.Session, restarts <-chan struct{}, signals <-chan os.Signal, env environment) (status int, ended bool) {
	for running := session.Ended(); ; {
		select {
		case <-restarts:
			return 0, false
		case <-running:
			running = nil
			env.warn(pageStays)
		case first := <-signals:
			session.Post((*debugger.Target).Detach)
			status, err := endBySignal(session, first, signals)
			if err != nil {
				env.warn(err)
				status = 1
			}
			return status, true
		}
	}
}
