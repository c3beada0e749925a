package main

import (
	"errors"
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

var dapOptions = []option{
	{"--listen", " [HOST:]PORT", "serve each editor that connects; a port alone is on loopback"},
	{"--connect", " SOCKET", ""}, // how an adapter starts a second one in the editor's terminal
}

func dapCommand(args arguments, env environment) (status int, err error) {
	if len(args.rest) > 0 {
		return 0, usageError("the editor says what to run")
	}
	host := dap.Host{Streams: env.streams()}
	switch {
	case args.has("--listen"):
		err = serveEditors(args.value("--listen"), env)
	case args.has("--connect"):
		var conn net.Conn
		if conn, err = net.Dial("unix", args.value("--connect")); err == nil {
			err = dap.Serve(conn, conn, host)
		}
	default:
		var taken world.Streams
		if taken, host.Output, err = dap.TakeStandardStreams(); err == nil {
			if err := dap.Serve(taken.In, taken.Out, host); err != nil {
				env.stderr = taken.Err // the process's own now goes to the editor
				env.warn(err)
				status = 1
			}
		}
	}
	return status, err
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
func runForEditors(config vm.Config, env environment) (int, error) {
	if config.Options.DAP == "" {
		return 0, errors.New("--dap-wait needs --dap [HOST:]PORT")
	} else if config.Options.JDWP != "" {
		return 0, errors.New("give --dap or -agentlib:jdwp, not both")
	}
	program, err := launch.New(config)
	if err != nil {
		return 0, err
	}
	defer program.Close()
	listener, err := listenForEditors(config.Options.DAP, env.stderr)
	if err != nil {
		return 0, err
	}
	return dap.Run(program, listener, config.Options.AwaitEditor)
}
