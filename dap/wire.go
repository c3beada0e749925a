package dap

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"

	protocol "github.com/google/go-dap"
)

const (
	header = "Content-Length: "
	// maxRead bounds what one message can make the reader take in. go-dap limits content to 4 MiB, but not a header.
	maxRead = 5 << 20
	// maxBacklog is how far the program's output may run ahead of the editor.
	maxBacklog = 1 << 20
)

// message is any message, with the parts that depend on its command left undecoded.
type message struct {
	protocol.Response
	Event     string          `json:"event"`
	Arguments json.RawMessage `json:"arguments"`
	Body      json.RawMessage `json:"body"`

	raw []byte
}

// malformed is a message that cannot be understood. Those after it still can.
type malformed struct{ cause error }

func (m malformed) Error() string { return "malformed message: " + m.cause.Error() }

// reader takes messages from a stream.
type reader struct {
	limit    io.LimitedReader
	buffered *bufio.Reader
	// speaks is set by the first good header. Until then a bad one ends the stream, so that a
	// peer that speaks something else, such as a browser, cannot get a message in after its own headers.
	speaks bool
	lost   bool // the last header was bad, so the next has to be looked for
}

func newReader(stream io.Reader) *reader {
	r := &reader{limit: io.LimitedReader{R: stream}}
	r.buffered = bufio.NewReader(&r.limit)
	return r
}

// errForeign says that a stream does not start as this protocol does.
var errForeign = errors.New("the peer does not speak the Debug Adapter Protocol")

// next returns a message. If the error is malformed, the message holds what could be read. Any other ends the stream.
func (r *reader) next() (*message, error) {
	m := &message{}
	if err := r.findHeader(); err != nil {
		return m, err
	}
	var err error
	m.raw, err = protocol.ReadBaseMessage(r.buffered)
	if _, refused := errors.AsType[*protocol.BaseProtocolError](err); (refused || errors.Is(err, strconv.ErrRange)) && r.speaks {
		r.lost = true
		return m, malformed{err}
	} else if err != nil {
		return m, err
	}
	r.speaks = true
	if err := json.Unmarshal(m.raw, m); err != nil {
		return m, malformed{describeJSON(err)}
	}
	return m, nil
}

func (r *reader) findHeader() error {
	for matched := 0; matched < len(header); {
		r.limit.N = maxRead
		seen, err := r.buffered.Peek(matched + 1)
		switch {
		case err != nil:
			return err
		case seen[matched] == header[matched]:
			matched++
		case !r.speaks:
			return errForeign
		case !r.lost:
			r.lost = true
			return malformed{protocol.ErrHeaderNotContentLength}
		default:
			_, _ = r.buffered.Discard(1) // which Peek has just buffered
			matched = 0
		}
	}
	r.lost = false
	return nil
}

// describeJSON rewords a decoding error so that it names the field, and not a Go type.
func describeJSON(err error) error {
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	wanted := map[string]string{"string": "a string", "bool": "true or false", "int": "an integer", "slice": "a list"}[wrong.Type.Kind().String()]
	path := strings.TrimRight(wrong.Field, ".0123456789") // an element of a list goes by the list's name
	if path == "" {
		return fmt.Errorf("expected an object, not this %s", wrong.Value)
	} else if wanted == "" {
		wanted = "an object"
	}
	return fmt.Errorf("%q needs %s, not this %s", path[strings.LastIndexByte(path, '.')+1:], wanted, wrong.Value)
}

// writer numbers messages and sends them in that order. Any goroutine may use it, and only awaitRoom and close wait.
type writer struct {
	mu      sync.Mutex
	changed *sync.Cond
	seq     int
	backlog []byte
	closed  bool
	done    chan struct{}
}

func newWriter(stream io.Writer) *writer {
	w := &writer{done: make(chan struct{})}
	w.changed = sync.NewCond(&w.mu)
	go func() {
		defer close(w.done)
		for data := w.take(); len(data) > 0; data = w.take() {
			_, _ = stream.Write(data) // the reader is the one to notice that the editor has gone
		}
	}()
	return w
}

func (w *writer) take() (data []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.backlog) == 0 && !w.closed {
		w.changed.Wait()
	}
	data, w.backlog = w.backlog, nil
	w.changed.Broadcast()
	return data
}

// backlogWriter lets go-dap frame a message straight into the backlog.
type backlogWriter writer

func (b *backlogWriter) Write(data []byte) (int, error) {
	b.backlog = append(b.backlog, data...)
	return len(data), nil
}

// send encodes a message at once, so its strings may belong to a machine that is about to be freed.
func (w *writer) send(m protocol.Message, head *protocol.ProtocolMessage, kind string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return
	}
	w.seq++
	*head = protocol.ProtocolMessage{Seq: w.seq, Type: kind}
	if err := protocol.WriteProtocolMessage((*backlogWriter)(w), m); err != nil {
		panic(err) // every body is made of plain data
	}
	w.changed.Broadcast()
}

func (w *writer) event(name string, body any) {
	m := &struct {
		protocol.Event
		Body any `json:"body,omitempty"`
	}{protocol.Event{Event: name}, body}
	w.send(m, &m.ProtocolMessage, "event")
}

func (w *writer) response(head protocol.Response, body any) {
	m := &struct {
		protocol.Response
		Body any `json:"body,omitempty"`
	}{head, body}
	w.send(m, &m.ProtocolMessage, "response")
}

func (w *writer) output(category, text string) {
	w.event("output", protocol.OutputEventBody{Category: category, Output: text})
}

// awaitRoom holds up whoever makes output faster than the editor takes it, as a terminal would.
func (w *writer) awaitRoom() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.backlog) > maxBacklog && !w.closed {
		w.changed.Wait()
	}
}

// close refuses further messages, and returns a channel that is closed once the earlier ones are written.
func (w *writer) close() <-chan struct{} {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	w.changed.Broadcast()
	return w.done
}
