package dap

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"

	protocol "github.com/google/go-dap"

	"jdbg/debugger"
)

// features is what the adapter can do, and what it tells editors of that.
type features struct {
	protocol.Capabilities
	handlers map[string]handler
	// onStart prepares each run of a program, before any of it runs.
	onStart []func(*debuggee)
	// exceptionFilters makes the requests behind each of Capabilities.ExceptionBreakpointFilters.
	exceptionFilters map[string]exceptionFilter
}

func newFeatures() *features {
	f := &features{handlers: map[string]handler{}, exceptionFilters: map[string]exceptionFilter{}}
	for _, add := range []func(*features){
		conversationFeature,
		lifecycleFeature,
		executionFeature,
		travelFeature,
		breakpointsFeature,
		dataBreakpointsFeature,
		exceptionsFeature,
		explainFeature,
		stackFeature,
		variablesFeature,
		evaluationFeature,
		disassemblyFeature,
		sourcesFeature,
		hotSwapFeature,
	} {
		add(f)
	}
	return f
}

// handler deals with a request. If it has not answered, its result is the answer.
type handler func(*adapter, *request) error

// onAdapter makes a handler of a function that takes the request's arguments and returns the response's body.
func onAdapter[A any](f func(*adapter, *request, *A) (any, error)) handler {
	return func(a *adapter, r *request) error {
		var args A
		if err := decode(r.Arguments, &args); err != nil {
			return fmt.Errorf("%s: %w", r.Command, err)
		}
		body, err := f(a, r, &args)
		a.answer(r, body, err)
		return nil
	}
}

// onMachine is onAdapter for a function that runs on the machine's goroutine. The events that it causes follow its response.
func onMachine[A any](f func(*debuggee, *A) (any, error)) handler {
	return onAdapter(func(a *adapter, r *request, args *A) (any, error) {
		return nil, a.do(r, func(g *debuggee) error {
			g.request = r
			defer g.releaseEvents()
			body, err := f(g, args)
			a.answer(r, body, err)
			return nil
		})
	})
}

// do lends f the machine's goroutine on behalf of a request.
func (a *adapter) do(r *request, f func(*debuggee) error) error {
	switch {
	case a.relay != nil:
		return debugger.ErrEnded
	case a.run == nil:
		return fmt.Errorf("%s came before launch or attach", r.Command)
	}
	return a.run.session.Do(func(*debugger.Target) error { return f(a.run.debuggee) })
}

func decode(arguments json.RawMessage, into any) error {
	if len(arguments) == 0 {
		return nil
	}
	return describeJSON(json.Unmarshal(arguments, into))
}

// client is how an editor counts and spells things.
type client struct {
	protocol.InitializeRequestArguments
	greeting []byte // its initialize request, for a relay to repeat
}

func conversationFeature(f *features) {
	f.SupportsCancelRequest = true
	f.handlers["cancel"] = onAdapter(func(*adapter, *request, *protocol.CancelArguments) (any, error) { return nil, nil }) // see admit
	f.handlers["initialize"] = func(a *adapter, r *request) error {
		if a.client != nil {
			return errors.New("initialize came twice")
		}
		c := &client{protocol.InitializeRequestArguments{LinesStartAt1: true, ColumnsStartAt1: true}, r.raw}
		if err := decode(r.Arguments, &c.InitializeRequestArguments); err != nil {
			return fmt.Errorf("initialize: %w", err)
		}
		a.client = c
		a.answer(r, f.Capabilities, nil)
		return nil
	}
}

// lineShift and columnShift are what to add to a number that counts from 1 to get the editor's.
func (c *client) lineShift() int   { return shift(c.LinesStartAt1) }
func (c *client) columnShift() int { return shift(c.ColumnsStartAt1) }

func shift(startsAt1 bool) int {
	if startsAt1 {
		return 0
	}
	return -1
}

// line returns the editor's number for a line, and 0 for an unknown one.
func (c *client) line(line int) int { return max(0, line+c.lineShift()) }

// spellPath and readPath convert a file's name to and from the editor's form.
func (c *client) spellPath(path string) string {
	if c.PathFormat == "uri" {
		return (&url.URL{Scheme: "file", Path: path}).String()
	}
	return path
}

func (c *client) readPath(spelled string) string {
	if uri, err := url.Parse(spelled); err == nil && uri.Scheme == "file" {
		return uri.Path
	}
	return spelled
}
