// Package daptest is a client of the Debug Adapter Protocol, for tests and benchmarks.
package daptest

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	protocol "github.com/google/go-dap"
)

// Args are a request's arguments.
type Args = map[string]any

// Message is a message from the adapter.
type Message struct {
	protocol.Response
	Event           string
	Arguments, Body json.RawMessage
}

// Client reads only while it waits for something, and keeps what else arrives for later.
type Client struct {
	// Check, if set, sees every message from the adapter.
	Check func(m *Message, raw []byte) error
	// Unclaimed holds the messages that nothing has waited for, oldest first.
	Unclaimed []*Message

	in  *bufio.Reader
	out io.Writer
	seq int
}

// New returns a client on the adapter's streams.
func New(in io.Reader, out io.Writer) *Client { return &Client{in: bufio.NewReader(in), out: out} }

// Write numbers a message, sends it, and returns its number.
func (c *Client) Write(message Args) (seq int, err error) {
	c.seq++
	message["seq"] = c.seq
	data, err := json.Marshal(message)
	if err != nil {
		return 0, err
	}
	out := bufio.NewWriter(c.out)
	return c.seq, errors.Join(protocol.WriteBaseMessage(out, data), out.Flush())
}

// Send sends a request, and returns its number.
func (c *Client) Send(command string, args Args) (seq int, err error) {
	return c.Write(Args{"type": "request", "command": command, "arguments": args})
}

// Await claims the oldest message that is wanted.
func (c *Client) Await(wanted func(*Message) bool) (*Message, error) {
	if i := slices.IndexFunc(c.Unclaimed, wanted); i >= 0 {
		m := c.Unclaimed[i]
		c.Unclaimed = slices.Delete(c.Unclaimed, i, i+1)
		return m, nil
	}
	for {
		raw, err := protocol.ReadBaseMessage(c.in)
		if err != nil {
			return nil, err
		}
		m := &Message{}
		if err = json.Unmarshal(raw, m); err == nil && c.Check != nil {
			err = c.Check(m, raw)
		}
		if err != nil || wanted(m) {
			return m, err
		}
		c.Unclaimed = append(c.Unclaimed, m)
	}
}

// Response waits for the response to a request, and decodes its body unless that is nil. A refusal is an error.
func (c *Client) Response(seq int, body any) error {
	m, err := c.Await(func(m *Message) bool { return m.Type == "response" && m.RequestSeq == seq })
	if err != nil {
		return err
	}
	if !m.Success {
		var refusal protocol.ErrorResponseBody
		if err := json.Unmarshal(m.Body, &refusal); err != nil {
			return err
		}
		return &Refusal{m.Message, refusal.Error.Format}
	}
	return m.decode(body)
}

// Refusal is a response that reports a failure.
type Refusal struct{ Short, Full string }

func (r *Refusal) Error() string { return r.Full }

// Call is Send and then Response.
func (c *Client) Call(command string, args Args, body any) error {
	seq, err := c.Send(command, args)
	if err == nil {
		err = c.Response(seq, body)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", command, err)
	}
	return nil
}

// Event waits for an event, and decodes its body unless that is nil. It fails if the program ends first.
func (c *Client) Event(name string, body any) error {
	m, err := c.Await(func(m *Message) bool { return m.Event == name || name == "stopped" && m.Event == "terminated" })
	if err != nil {
		return fmt.Errorf("waiting for %s: %w", name, err)
	} else if m.Event != name {
		return errors.New("the program ended without stopping")
	}
	return m.decode(body)
}

func (m *Message) decode(body any) error {
	if body == nil {
		return nil
	}
	return json.Unmarshal(m.Body, body)
}
