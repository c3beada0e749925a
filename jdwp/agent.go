// Package jdwp serves the Java Debug Wire Protocol, which jdb, IntelliJ,
// Eclipse and VS Code's Java debugger speak. It only translates: the logic is
// in packages debugger and breakpoints.
//
// An Agent has one client at a time. A goroutine reads that client's packets
// and posts each to the machine's goroutine, where commands are carried out in
// the order of arrival and events are written. No command waits: one that runs
// Java replies when that is over. When a client goes, for whatever reason, all
// that it asked for is undone, and a server listens again.
package jdwp

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	bp "jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/vm"
	"jdbg/vm/world"
)

// Agent connects debuggers to one machine.
type Agent struct {
	options  Options
	commands []commandSet
	session  *debugger.Session
	streams  world.Streams
	wireLog  io.Writer // or nil

	mu       sync.Mutex
	listener *net.TCPListener
	link     *link
	over     bool // the machine has halted
}

// TransportError says that no debugger could be connected. HotSpot then exits with status 2.
type TransportError struct{ error }

// Run runs a new machine to its end with the agent in it, and returns what vm.VM.Run would.
func Run(machine *vm.VM, options Options) (status int, err error) {
	a := &Agent{options: options, commands: commandSets(), streams: machine.World.Streams()}
	if options.wireLog != "" {
		file, err := os.Create(options.wireLog)
		if err != nil {
			return 1, err
		}
		defer file.Close()
		a.wireLog = file
	}
	if a.session, err = debugger.Start(machine); err != nil {
		return 1, err
	}
	failed := make(chan error, 1)
	go func() {
		if err := a.work(); err != nil {
			failed <- TransportError{err}
			a.session.Kill(2)
		}
	}()
	status, err = a.session.Wait()
	if len(failed) > 0 {
		err = <-failed
	}
	a.shutDown()
	return status, err
}

func (a *Agent) shutDown() {
	a.mu.Lock()
	a.over = true
	listener, link := a.listener, a.link
	a.mu.Unlock()
	if listener != nil {
		listener.Close()
	}
	if link != nil {
		link.finish()
		<-link.closed
	}
}

// work connects the first client, and then for a server each of the next. The program starts out suspended.
func (a *Agent) work() error {
	o := a.options
	resume := func() { a.session.Post((*debugger.Target).ResumeAll) }
	greet := func(c *client) { c.announceStart(bp.SuspendAll) }
	waiting := true // the program cannot go on without a client
	switch {
	case o.onThrow != "" || o.onUncaught:
		if greet = a.awaitException(); greet == nil {
			return nil
		}
	case !o.suspend && o.server:
		greet, waiting = func(*client) {}, false
	case !o.suspend:
		greet = func(c *client) {
			c.announceStart(bp.SuspendNone)
			c.target.ResumeAll()
		}
	}
	if !o.server {
		link, err := a.dial()
		if err == nil && a.adopt(nil, link) {
			a.serve(link, greet)
		}
		return err
	}
	for first := true; ; first = false {
		arrived := func() {}
		if waiting {
			arrived = a.session.EndOnSignal()
		}
		listener, err := a.listen(first)
		if err != nil && first {
			return err
		}
		if first && !waiting {
			resume()
		}
		var link *link
		if err == nil {
			link, err = a.accept(listener)
		}
		arrived()
		switch {
		case errors.Is(err, net.ErrClosed):
			return nil
		case err != nil && waiting:
			return err
		case err != nil:
			a.notice("no longer listening: %v", err)
			return nil
		case !a.adopt(nil, link):
			return nil
		}
		a.serve(link, greet)
		greet, waiting = func(*client) {}, false
	}
}

// adopt records what shutDown must close. If that has come already, it closes them and reports false.
func (a *Agent) adopt(listener *net.TCPListener, link *link) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case !a.over:
		a.listener, a.link = listener, link
	case listener != nil:
		listener.Close()
	default:
		link.conn.Close()
	}
	return !a.over
}

// awaitException runs the program until it throws what the options name, and
// returns how to tell a client of that. It returns nil if the program ends first.
func (a *Agent) awaitException() (greet func(*client)) {
	const exceptionEvent = 4
	wanted := bp.Condition(func(o *bp.Occurrence) (bool, error) {
		return a.options.onUncaught && o.Catch.Code == nil || o.Thread.Machine.ClassOf(o.Object).String() == a.options.onThrow, nil
	})
	r := &bp.Request{Kind: bp.Exception, Suspend: bp.SuspendAll, Filters: []bp.Filter{wanted, &bp.Count{N: 1}}}
	events := a.session.Subscribe()
	defer events.Close()
	a.session.Post(func(d *debugger.Target) {
		_ = d.Add(r) // only a step can be refused
		d.ResumeAll()
	})
	set, ok := events.Next(nil)
	if !ok || set.Events[0].Request != r {
		return nil
	}
	return func(c *client) {
		c.subscriptions[r.ID] = subscription{Request: r, number: exceptionEvent}
		c.announce(set)
	}
}

func (a *Agent) dial() (*link, error) {
	conn, err := net.DialTimeout("tcp", a.options.address, a.options.timeout)
	if err != nil {
		return nil, err
	}
	return shakeHands(conn.(*net.TCPConn))
}

func (a *Agent) listen(first bool) (*net.TCPListener, error) {
	opened, err := net.Listen("tcp", a.options.address)
	if err != nil {
		return nil, err
	}
	listener := opened.(*net.TCPListener)
	if !a.adopt(listener, nil) {
		return nil, net.ErrClosed
	}
	port := fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
	if words := strings.Fields(a.options.launch); first && len(words) > 0 {
		launched := exec.Command(words[0], append(words[1:], "dt_socket", port)...)
		launched.Stdout, launched.Stderr = a.streams.Out, a.streams.Err
		if err := launched.Start(); err != nil {
			return nil, fmt.Errorf("launch: %w", err)
		}
		go func() { _ = launched.Wait() }() // its fate is its own
	} else if !a.options.quiet {
		fmt.Fprintln(a.streams.Out, "Listening for transport dt_socket at address:", port)
	}
	return listener, nil
}

// accept waits for a peer that is allowed and shakes hands, and then stops listening.
func (a *Agent) accept(listener *net.TCPListener) (*link, error) {
	defer listener.Close()
	if timeout := a.options.timeout; timeout > 0 {
		if err := listener.SetDeadline(time.Now().Add(timeout)); err != nil {
			return nil, err
		}
	}
	for {
		conn, err := listener.AcceptTCP()
		if err != nil {
			return nil, err
		}
		peer := conn.RemoteAddr().(*net.TCPAddr).AddrPort().Addr().Unmap()
		if allow := a.options.allow; allow != nil && !slices.ContainsFunc(allow, func(p netip.Prefix) bool { return p.Contains(peer) }) {
			a.notice("refused a debugger at %v, which allow= does not list", peer)
			conn.Close()
			continue
		}
		link, err := shakeHands(conn)
		if err == nil {
			return link, nil
		}
		a.notice("a debugger could not attach: %v", err)
	}
}

// lookUp returns a command's name, and its handler or nil.
func (a *Agent) lookUp(set, number byte) (string, func(*exchange)) {
	if int(set) < len(a.commands) && int(number) < len(a.commands[set].commands) {
		if c := a.commands[set].commands[number]; c.handle != nil {
			return a.commands[set].name + "." + c.name, c.handle
		}
	}
	return fmt.Sprintf("unknown command %d.%d", set, number), nil
}

func (a *Agent) notice(format string, args ...any) {
	fmt.Fprintf(a.streams.Err, "jdbg: JDWP: "+format+"\n", args...)
}

func (a *Agent) log(direction, what string, packet []byte) {
	if a.wireLog != nil {
		fmt.Fprintf(a.wireLog, "%s %s #%d %s %x\n", time.Now().Format("15:04:05.000000"), direction, binary.BigEndian.Uint32(packet[4:]), what, packet[headerSize:])
	}
}
