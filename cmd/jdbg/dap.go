package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"

	"jdbg/dap"
	"jdbg/debugger/launch"
	"jdbg/internal/listen"
	"jdbg/vm"
	"jdbg/vm/world"
)

const dapUsage = "[--listen [HOST:]PORT]"

// dapCommand is the debug adapter. --connect is how an adapter starts a second one in the editor's terminal.
func dapCommand(args []string, env environment) int {
	flags := flag.NewFlagSet("dap", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	listen, connect := flags.String("listen", "", ""), flags.String("connect", "", "")
	err := flags.Parse(args)
	if err == nil && flags.NArg() > 0 {
		err = errors.New("the editor says what to run")
	}
	if err != nil {
		fmt.Fprintf(env.stderr, "jdbg dap: %v\nUsage: jdbg dap %s\n", err, dapUsage)
		return exitUsage
	}
	host := dap.Host{Streams: world.Streams{In: env.stdin, Out: env.stdout, Err: env.stderr}}
	switch {
	case *listen != "":
		err = serveEditors(*listen, env)
	case *connect != "":
		var conn net.Conn
		if conn, err = net.Dial("unix", *connect); err == nil {
			err = dap.Serve(conn, conn, host)
		}
	default:
		var taken world.Streams
		if taken, host.Output, err = dap.TakeStandardStreams(); err == nil {
			env.stderr = taken.Err
			err = dap.Serve(taken.In, taken.Out, host)
		}
	}
	if err != nil {
		return fail(err, env)
	}
	return 0
}

func listenForEditors(address string, announce io.Writer) (*net.TCPListener, error) {
	listener, err := listen.TCP(address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen for editors at %s: %w", address, err)
	}
	fmt.Fprintln(announce, "Listening for DAP at", listener.Addr())
	return listener, nil
}

// serveEditors gives each connection a process, since a program takes over its adapter's directory and environment.
func serveEditors(address string, env environment) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	listener, err := listenForEditors(address, env.stdout)
	if err != nil {
		return err
	}
	for {
		conn, err := listener.AcceptTCP()
		if err != nil {
			return err
		}
		socket, err := conn.File()
		if conn.Close(); err != nil {
			return err
		}
		adapter := exec.Command(self, "dap")
		adapter.Stdin, adapter.Stdout, adapter.Stderr = socket, socket, env.stderr
		err = adapter.Start()
		if socket.Close(); err != nil {
			return err
		}
		go func() { _ = adapter.Wait() }() // it reports its own failures
	}
}

// runForEditors is `jdbg run` with --dap.
func runForEditors(config vm.Config, env environment) int {
	if config.Options.DAP == "" {
		return fail(errors.New("--dap-wait needs --dap [HOST:]PORT"), env)
	} else if config.Options.JDWP != "" {
		return fail(errors.New("give --dap or -agentlib:jdwp, not both"), env)
	}
	program, err := launch.New(config)
	if err != nil {
		return fail(err, env)
	}
	defer program.Close()
	listener, err := listenForEditors(config.Options.DAP, env.stderr)
	if err != nil {
		return fail(err, env)
	}
	status, err := dap.Run(program, listener, config.Options.AwaitEditor)
	if err != nil {
		return fail(err, env)
	}
	return status
}
