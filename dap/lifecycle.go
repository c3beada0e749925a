package dap

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	protocol "github.com/google/go-dap"

	"jdbg/debugger"
	"jdbg/debugger/launch"
	"jdbg/inspect"
	"jdbg/vm/classpath"
)

// run is one run of the program. A restart replaces it.
type run struct {
	session  *debugger.Session
	program  *launch.Program
	sources  *inspect.Sources
	debuggee *debuggee
	settings settings
	// launched is nil if the editor attached.
	launched *launchConfig
	leave    func() // see launchConfig.enter
}

func lifecycleFeature(f *features) {
	f.SupportsConfigurationDoneRequest, f.SupportsRestartRequest = true, true
	f.SupportsTerminateRequest, f.SupportTerminateDebuggee = true, true
	f.handlers["launch"] = onAdapter((*adapter).launch)
	f.handlers["attach"] = onAdapter((*adapter).attach)
	f.handlers["configurationDone"] = onMachine((*debuggee).configurationDone)
	f.handlers["restart"] = onAdapter((*adapter).restart)
	f.handlers["terminate"] = onAdapter((*adapter).terminate)
	f.handlers["disconnect"] = onAdapter((*adapter).disconnect)
}

var errBusy = errors.New("this adapter has a program already")

func (a *adapter) launch(r *request, config *launchConfig) (any, error) {
	terminal, err := config.terminal()
	switch {
	case a.run != nil || a.relay != nil:
		return nil, errBusy
	case a.Running != nil:
		return nil, errors.New("this is a running program: use attach, not launch")
	case err != nil:
		return nil, err
	case terminal != "" && a.Output != nil && a.client.SupportsRunInTerminalRequest:
		cwd, err := os.Getwd() // which a relative one starts from, there as here
		if info, missing := os.Stat(config.Cwd); filepath.IsAbs(config.Cwd) && missing == nil && info.IsDir() {
			cwd = config.Cwd
		} else if err != nil {
			return nil, err
		}
		return nil, a.launchInTerminal(r, terminal, cwd)
	}
	if err := a.start(r, config); err != nil {
		return nil, err
	}
	a.ready(r, "launch")
	return nil, nil
}

// start makes a new run, stopped before its main class loads.
func (a *adapter) start(r *request, config *launchConfig) (err error) {
	defer a.progress(r, "Starting the program", false)()
	a.run = &run{launched: config, settings: config.settings}
	defer func() {
		if a.Output.flush(); err != nil {
			a.release()
		}
	}()
	if a.run.leave, err = config.enter(); err != nil {
		return err
	}
	if a.run.program, err = a.prepare(config); err != nil {
		return err
	}
	if a.run.program.IsMissing() {
		return fmt.Errorf(`"mainClass": there is no class %s on the class path. Compile it, or correct "classPaths"`, config.MainClass)
	}
	a.run.program.Records = !config.NoDebug
	if a.run.session, err = a.run.program.Start(); err != nil {
		return err
	}
	return a.observe(true)
}

// prepare makes the program that a configuration names, or the replay of its recording.
func (a *adapter) prepare(config *launchConfig) (*launch.Program, error) {
	if config.Recording != "" {
		jdk, err := classpath.FindJDK(config.JavaHome, os.Getenv)
		if err != nil {
			return nil, err
		}
		return launch.Replay(config.Recording, jdk, a.Streams)
	}
	args, err := config.javaArgs()
	if err != nil {
		return nil, err
	}
	machine, err := launch.Configure(args, os.Getenv, a.Streams)
	if errors.Is(err, flag.ErrHelp) {
		return nil, errors.New(`"vmArgs" asks for help: run jdbg help run`)
	} else if err != nil {
		return nil, err
	}
	machine.World.OwnsProcess = a.Output == nil // in a terminal, Ctrl-C is the program's
	return launch.New(machine)
}

// observe starts debugging the run's session. If it is held, it waits for configurationDone.
func (a *adapter) observe(held bool) error {
	a.run.sources = a.run.program.Sources(a.run.settings.SourcePaths...)
	return a.run.session.Do(func(d *debugger.Target) error {
		a.run.debuggee = newDebuggee(a, d, held)
		return nil
	})
}

// ready answers launch or attach, and asks for the breakpoints.
func (a *adapter) ready(r *request, method string) {
	a.answer(r, nil, nil)
	a.out.event("process", protocol.ProcessEventBody{Name: a.run.program.Config.Options.Main, SystemProcessId: os.Getpid(), StartMethod: method})
	a.out.event("initialized", nil)
}

func (a *adapter) attach(r *request, config *attachConfig) (any, error) {
	if a.run != nil || a.relay != nil {
		return nil, errBusy
	}
	if a.Running == nil {
		address, err := config.address()
		if err != nil {
			return nil, err
		}
		return nil, a.attachTo(r, address)
	}
	held, err := a.Running.claim()
	if err != nil {
		return nil, err
	}
	a.run = &run{session: a.Running.session, program: a.Running.program, settings: config.settings}
	if err := a.observe(held); err != nil {
		a.release()
		return nil, err
	}
	a.ready(r, "attach")
	// The editor then restarts by attaching again.
	a.out.event("capabilities", json.RawMessage(`{"capabilities":{"supportsRestartRequest":false}}`))
	return nil, nil
}

func (g *debuggee) configurationDone(*struct{}) (any, error) {
	if g.configured {
		return nil, errors.New("configurationDone came twice")
	}
	if g.configured = true; g.run.launched != nil && g.run.launched.StopOnEntry && !g.run.settings.NoDebug {
		g.errand = errand{g.StopAtMain(), "entry"}
	}
	if g.held {
		g.held = false
		g.ResumeAll()
	}
	return nil, nil
}

func (a *adapter) restart(r *request, args *struct{ Arguments *launchConfig }) (any, error) {
	if a.run == nil || a.run.launched == nil {
		return nil, errors.New("restart needs a program that was launched")
	}
	if args.Arguments == nil {
		args.Arguments = a.run.launched
	}
	a.release()
	if err := a.start(r, args.Arguments); err != nil {
		a.answer(r, nil, err)
		a.out.event("terminated", nil)
		return nil, nil
	}
	a.answer(r, nil, nil)
	return nil, a.do(r, func(g *debuggee) error {
		g.emit("continued", protocol.ContinuedEventBody{ThreadId: threadID(g.Main), AllThreadsContinued: true})
		g.restoreBreakpoints()
		_, err := g.configurationDone(nil)
		return err
	})
}

// terminate ends the program as SIGTERM does, with its shutdown hooks.
func (a *adapter) terminate(r *request, _ *protocol.TerminateArguments) (any, error) {
	err := a.do(r, func(g *debuggee) error {
		a.answer(r, nil, nil)
		g.forgetStop()
		g.endExpected = true
		g.Terminate()
		return nil
	})
	if errors.Is(err, debugger.ErrEnded) {
		err = nil
	}
	return nil, err
}

func (a *adapter) disconnect(r *request, args *struct{ TerminateDebuggee *bool }) (any, error) {
	if a.finished = true; a.run == nil {
		return nil, nil
	}
	const killed = 137
	switch session, ends := a.run.session, args.TerminateDebuggee; {
	case ends == nil:
	case *ends && a.run.launched == nil:
		session.Kill(killed)
		<-session.Ended()
	case !*ends && a.run.launched != nil: // it lives in this process, which must stay for it
		a.run.detach()
		a.answer(r, nil, nil)
		a.out.close()
		<-session.Ended()
	}
	a.release()
	return nil, nil
}

// release ends a program that was launched, and lets one that was attached to run on. Neither is heard from again.
func (a *adapter) release() {
	if a.relay != nil {
		a.relay.conn.Close()
	}
	r := a.run
	if a.run = nil; r == nil {
		return
	}
	if r.sources != nil {
		defer r.sources.Close()
	}
	if r.launched == nil {
		r.detach()
		a.Running.free()
		return
	}
	if r.session != nil {
		r.session.Post(func(*debugger.Target) { r.debuggee.stopListening() })
		r.session.Close()
	}
	if r.program != nil {
		r.program.Close()
	}
	r.leave()
}

func (r *run) detach() {
	_ = r.session.Do(func(d *debugger.Target) error { // it fails only if there is nothing left to detach from
		r.debuggee.stopListening()
		d.Detach()
		return nil
	})
}

func (g *debuggee) exited(e debugger.Event) {
	if e.Err != nil {
		g.print("stderr", fmt.Sprintln("jdbg:", e.Err))
	} else if e.Status != 0 && g.Timeline != nil && !g.endExpected {
		g.print("console", fmt.Sprintf("To go back from the end of a run, tick %s in the list of breakpoints.\n", exitLabel))
	}
	g.emit("exited", protocol.ExitedEventBody{ExitCode: e.Status})
	g.emit("terminated", nil)
}
