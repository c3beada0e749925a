package dap

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	protocol "github.com/google/go-dap"

	"jdbg/debugger"
)

const (
	// greetingPatience is how long another adapter has to accept a connection, and then to answer initialize.
	greetingPatience = 10 * time.Second
	// terminalPatience is how long an editor has to open a terminal, and its shell to start jdbg.
	terminalPatience = 2 * time.Minute
)

// relay passes the conversation on to the adapter in the program's process.
type relay struct {
	conn net.Conn
	in   *reader

	mu         sync.Mutex
	unanswered map[int]*message
	closed     bool
}

// attachTo relays to a `jdbg run --dap`.
func (a *adapter) attachTo(r *request, address string) error {
	conn, err := (&net.Dialer{Timeout: greetingPatience}).DialContext(r, "tcp", address)
	if err != nil {
		return fmt.Errorf("cannot attach to %s. Start the program with `jdbg run --dap PORT`. (%w)", address, err)
	}
	if err = a.handOver(r, conn); errors.Is(err, errForeign) {
		return fmt.Errorf("%s does not speak the Debug Adapter Protocol. If it is a JDWP port (-agentlib:jdwp), "+
			"attach a JDWP debugger to it, or else start the program with `jdbg run --dap PORT`", address)
	}
	return err
}

// launchInTerminal has the editor start a second jdbg in a terminal, and relays to that.
func (a *adapter) launchInTerminal(r *request, kind, cwd string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	private, err := os.MkdirTemp("", "jdbg-dap-") // so that no other user can connect
	if err != nil {
		return err
	}
	defer os.RemoveAll(private)
	listener, err := net.Listen("unix", filepath.Join(private, "socket"))
	if err != nil {
		return err
	}
	defer listener.Close()

	ask := &protocol.RunInTerminalRequest{Command: "runInTerminal", Arguments: protocol.RunInTerminalRequestArguments{
		Kind: kind, Title: "jdbg", Cwd: cwd, Args: []string{self, "dap", "--connect", listener.Addr().String()},
	}}
	a.out.send(ask, &ask.ProtocolMessage, "request")
	ctx, fail := context.WithCancelCause(r)
	defer fail(nil)
	defer time.AfterFunc(terminalPatience, func() { fail(errors.New("jdbg did not start in the terminal")) }).Stop()
	context.AfterFunc(ctx, func() { listener.Close() })
	go func() {
		for reply, ok := a.replies.Next(ctx.Done()); ok; reply, ok = a.replies.Next(ctx.Done()) {
			if reply.RequestSeq == ask.Seq && !reply.Success {
				fail(fmt.Errorf("the editor could not open a terminal: %s", reply.Message))
			}
		}
	}()
	conn, err := listener.Accept()
	if ctx.Err() != nil && err != nil {
		return context.Cause(ctx)
	} else if err != nil {
		return err
	}
	return a.handOver(r, conn)
}

// handOver greets another adapter as the editor greeted this one, and passes it a launch or
// attach request. If that succeeds, it gets all the others. If not, the editor can try again.
func (a *adapter) handOver(r *request, conn net.Conn) error {
	l := &relay{conn: conn, in: newReader(conn), unanswered: map[int]*message{}}
	defer context.AfterFunc(r, func() { conn.Close() })()
	_ = conn.SetDeadline(time.Now().Add(greetingPatience)) // it fails only once conn is closed
	_, err := l.exchange(a.client.greeting, a.out)
	if err != nil {
		err = errForeign
	} else {
		_ = conn.SetDeadline(time.Time{})
		var response *message
		if response, err = l.exchange(r.raw, a.out); err != nil {
			err = fmt.Errorf("the program's process went away: %w", err)
		} else if !response.Success {
			err = errors.New(response.Message)
		}
	}
	if cause := context.Cause(r); cause != nil {
		err = cause
	}
	if err != nil {
		conn.Close()
		return err
	}
	a.answer(r, nil, nil)
	a.relay = l
	go l.pump(a)
	return nil
}

// exchange sends a request and returns its response, passing on the events that come first.
func (l *relay) exchange(request []byte, out *writer) (*message, error) {
	if err := protocol.WriteBaseMessage(l.conn, request); err != nil {
		return nil, err
	}
	for {
		m, err := l.in.next()
		switch {
		case err != nil || m.Type == "response":
			return m, err
		case m.Type != "event":
			return nil, errForeign
		}
		out.event(m.Event, body(m))
	}
}

func body(m *message) any {
	if len(m.Body) == 0 {
		return nil
	}
	return m.Body
}

// forward passes a request on, and reports false if the other adapter has gone.
func (l *relay) forward(r *request) bool {
	l.mu.Lock()
	if r.answered = !l.closed; r.answered {
		l.unanswered[r.Seq] = r.message
	}
	l.mu.Unlock()
	if r.answered {
		_ = protocol.WriteBaseMessage(l.conn, r.raw) // if this fails, so does pump's read
	}
	return r.answered
}

// pump passes the other adapter's messages to the editor, and speaks for it once it has gone.
func (l *relay) pump(a *adapter) {
	terminated := false
	for m, err := l.in.next(); err == nil; m, err = l.in.next() {
		a.out.awaitRoom()
		if m.Type == "event" {
			a.out.event(m.Event, body(m))
			terminated = terminated || m.Event == "terminated"
			continue
		}
		l.mu.Lock()
		delete(l.unanswered, m.RequestSeq)
		l.mu.Unlock()
		if a.out.response(m.Response, body(m)); m.Command == "disconnect" && m.Success {
			terminated = true
			a.requests.Close()
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	for _, m := range l.unanswered {
		if m.Command == "disconnect" {
			a.answer(&request{message: m}, nil, nil)
			a.requests.Close()
		} else {
			a.refuse(m, debugger.ErrEnded)
		}
	}
	if !terminated {
		a.out.event("terminated", json.RawMessage("{}"))
	}
}
