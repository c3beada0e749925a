// Package dap translates the Debug Adapter Protocol to package debugger.
//
// An adapter serves one editor. The program that it debugs runs in the adapter's
// own process: one that it launched, or one that was there first (jdbg run --dap).
// When the program is in another process, because it needs a terminal or the
// editor attaches to it, the adapter only relays to the adapter there.
//
// Three goroutines matter. One reads messages, and acts at once on those that
// cancel something. The adapter's own takes the requests in order. The machine's
// runs every request that looks at the program, and every event: that state is
// the debuggee. It also queues those responses, which keeps them in order with the events.
//
// Each subject is a file with a feature function, listed in requests.go, that
// adds its handlers and the capabilities that advertise them.
package dap

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	protocol "github.com/google/go-dap"

	"jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/vm/world"
)

// Host is what an adapter may use of its process.
type Host struct {
	// Streams are for a program that it launches. Such a program also takes over the working directory and the environment.
	Streams world.Streams
	// Output, if set, has the reading ends of Streams.Out and Streams.Err, to be shown in the editor.
	Output *Output
	// Running, if set, is the only program that the adapter can debug.
	Running *Running
}

// adapter is the state of one conversation.
type adapter struct {
	Host
	out      *writer
	features *features
	client   *client

	requests *debugger.Queue[*request]
	replies  *debugger.Queue[*message] // to the adapter's own requests
	mu       sync.Mutex
	pending  map[int]*request // by Seq; guarded by mu

	// At most one of these is set, once launch or attach has succeeded.
	relay *relay
	run   *run
	// These outlast a restart.
	breakpoints breakpointSet
	references  sourceReferences
	lastHandle  int

	finished bool
}

// request is a message from the editor that has to be answered once.
type request struct {
	*message
	context.Context
	cancel   context.CancelCauseFunc
	answered bool
}

var (
	errCancelled   = errors.New("cancelled") // the protocol fixes these two texts
	errNotStopped  = errors.New("notStopped")
	errInterrupted = errors.New("interrupted by a later request")
)

// Serve talks to one editor until it disconnects or the stream ends. Then a
// program that it launched is ended, and one that it attached to runs on.
func Serve(in io.Reader, out io.Writer, host Host) error {
	a := &adapter{
		Host: host, out: newWriter(out), features: newFeatures(), pending: map[int]*request{},
		requests: debugger.NewQueue[*request](), replies: debugger.NewQueue[*message](),
		breakpoints: breakpointSet{groups: map[string][]*breakpoint{}, byRequest: map[*breakpoints.Request]*breakpoint{}},
	}
	if a.Output != nil {
		a.Output.sendTo(a.out)
	}
	failure := make(chan error, 1)
	go func() {
		failure <- a.read(newReader(in))
		a.interrupt()
		a.requests.Close()
		a.replies.Close()
	}()
	for r, ok := a.requests.Next(nil); ok; r, ok = a.requests.Next(nil) {
		if a.handle(r); a.finished {
			break
		}
	}
	a.requests.Close()
	written := a.out.close()
	a.release()
	const patience = 5 * time.Second // with an editor that has stopped reading
	select {
	case <-written:
	case <-time.After(patience):
	}
	if len(failure) > 0 {
		if err := <-failure; !errors.Is(err, io.EOF) {
			return err
		}
	}
	return nil
}

func (a *adapter) read(in *reader) error {
	for {
		m, err := in.next()
		_, survivable := errors.AsType[malformed](err)
		switch {
		case survivable:
			a.refuse(m, err)
		case err != nil:
			return err
		case m.Type == "response":
			a.replies.Put(m)
		case m.Type != "request":
			a.refuse(m, fmt.Errorf("a message's \"type\" must be \"request\", not %q", m.Type))
		default:
			a.admit(m)
		}
	}
}

func (a *adapter) admit(m *message) {
	switch m.Command {
	case "disconnect", "terminate", "restart":
		a.interrupt()
	case "cancel":
		var args protocol.CancelArguments
		_ = json.Unmarshal(m.Arguments, &args) // the handler reports what is wrong
		a.eachPending(func(r *request) {
			if r.Seq == args.RequestId || r.progressID() == args.ProgressId {
				r.cancel(errCancelled)
			}
		})
	}
	r := &request{message: m}
	r.Context, r.cancel = context.WithCancelCause(context.Background())
	a.mu.Lock()
	a.pending[r.Seq] = r
	a.mu.Unlock()
	a.requests.Put(r)
}

// interrupt hurries the requests before one that ends the program: each gives up if it would have to wait.
func (a *adapter) interrupt() { a.eachPending(func(r *request) { r.cancel(errInterrupted) }) }

func (a *adapter) eachPending(f func(*request)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, r := range a.pending {
		f(r)
	}
}

func (a *adapter) handle(r *request) {
	a.answer(r, nil, debugger.Guard(func() error { return a.dispatch(r) }))
	a.mu.Lock()
	delete(a.pending, r.Seq)
	a.mu.Unlock()
}

func (a *adapter) dispatch(r *request) error {
	handler := a.features.handlers[r.Command]
	switch {
	case errors.Is(context.Cause(r), errCancelled):
		return errCancelled
	case a.relay != nil && a.relay.forward(r):
		return nil
	case handler == nil:
		return fmt.Errorf("jdbg has no request %q", r.Command)
	case a.client == nil && r.Command != "initialize" && r.Command != "disconnect":
		return fmt.Errorf("%s came before initialize", r.Command)
	}
	return handler(a, r)
}

// answer responds to a request, unless that has been done.
func (a *adapter) answer(r *request, body any, err error) {
	switch {
	case r.answered:
	case err != nil:
		a.refuse(r.message, err)
	default:
		a.out.response(protocol.Response{RequestSeq: r.Seq, Command: r.Command, Success: true}, body)
	}
	r.answered = true
}

func (a *adapter) refuse(m *message, err error) {
	short := err.Error()
	for _, fixed := range []error{errCancelled, errNotStopped} {
		if errors.Is(err, fixed) {
			short = fixed.Error()
		}
	}
	// An editor shows the other failures where they belong, such as beside a watch.
	starts := m.Command == "launch" || m.Command == "attach" || m.Command == "restart"
	a.out.response(protocol.Response{RequestSeq: m.Seq, Command: m.Command, Message: short},
		protocol.ErrorResponseBody{Error: &protocol.ErrorMessage{Id: 1, Format: err.Error(), ShowUser: starts}})
}

func (r *request) progressID() string { return fmt.Sprint("request-", r.Seq) }

// progress tells the editor that a request is under way, if it lasts long enough to be noticed.
func (a *adapter) progress(r *request, title string, cancellable bool) (end func()) {
	const noticeable = 300 * time.Millisecond
	if !a.client.SupportsProgressReporting {
		return func() {}
	}
	started := make(chan struct{})
	timer := time.AfterFunc(noticeable, func() {
		a.out.event("progressStart", protocol.ProgressStartEventBody{ProgressId: r.progressID(), Title: title, RequestId: r.Seq, Cancellable: cancellable})
		close(started)
	})
	return func() {
		if !timer.Stop() {
			<-started
			a.out.event("progressEnd", protocol.ProgressEndEventBody{ProgressId: r.progressID()})
		}
	}
}
