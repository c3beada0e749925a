package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/inspect"
	"jdbg/vm/rt"
)

// run is one session as the pages see it. Apart from session, it belongs to the machine's goroutine.
type run struct {
	*debugger.Target
	session *debugger.Session
	number  int
	restart func()
	sources *inspect.Sources

	stop  *debugger.EventSet // the latest that suspended the program
	stops int
	exit  *debugger.Event

	slots        *slots
	slotsVersion slotsVersion
	// numbered gives each breakpoint its index, since the front ends that share a session number theirs as they like.
	numbered []*breakpoints.Request
}

// hear takes an event in, and reports whether the pages should look again.
func (r *run) hear(set *debugger.EventSet) bool {
	switch first := &set.Events[0]; {
	case first.Kind == breakpoints.Exited:
		r.exit = first
	case set.Suspended != breakpoints.SuspendNone:
		r.stop = set
		r.stops++
	default:
		return first.Kind == breakpoints.Rebound
	}
	return true
}

// request is what a page asks. Each command reads the fields that it needs; page/src/protocol.ts says which.
type request struct {
	ID      int
	Command string

	Thread           int64
	Frame            int
	Class, Method    int
	Line             int
	Offset           int
	Breakpoint       int
	Name, Step       string
	All, IntoLibrary bool
	Back             bool
	Tick             int64
}

// command answers a request. Only one that just looks can do so once the program has ended.
type command struct {
	looks  bool
	answer func(*run, *request) (any, error)
}

func commands() map[string]command {
	return map[string]command{
		"state":  {true, (*run).state},
		"class":  {true, (*run).class},
		"method": {true, (*run).method},
		"report": {true, func(r *run, q *request) (any, error) { return r.Explainer().Report(q.All), nil }},
		"atlas":  {true, func(r *run, _ *request) (any, error) { return r.Explainer().Atlas(), nil }},
		"why":    {true, (*run).why},

		"continue": {false, (*run).resume},
		"pause":    {false, (*run).pause},
		"step":     {false, (*run).step},
		"reverse":  {false, (*run).reverseContinue},
		"goto":     {false, (*run).goTo},
		"break":    {false, (*run).addBreakpoint},
		"clear":    {false, (*run).clearBreakpoint},
		"restart":  {true, (*run).startAgain},
	}
}

func answer(r *run, data []byte) message {
	var q request
	var result json.RawMessage
	err := json.Unmarshal(data, &q)
	c, known := commands()[q.Command]
	switch {
	case err != nil:
	case !known:
		err = fmt.Errorf("there is no command %q", q.Command)
	case r == nil:
		err = errNotStarted
	default:
		lend := r.session.Do
		if c.looks {
			lend = r.session.Inspect
		}
		err = lend(func(*debugger.Target) error {
			value, err := c.answer(r, &q)
			if err == nil { // here, since its strings may point into the machine
				result, err = json.Marshal(value)
			}
			return err
		})
	}
	if err != nil {
		return message{ID: q.ID, Error: err.Error()}
	}
	return message{ID: q.ID, Result: result}
}

func byID[T any](table []*T, id int, what string) (*T, error) {
	if id <= 0 || id >= len(table) {
		return nil, fmt.Errorf("there is no %s %d", what, id)
	}
	return table[id], nil
}

func (r *run) classByID(id int) (*rt.Class, error) {
	c, err := byID(r.Classes, id, "class")
	if err == nil && c.File == nil {
		err = fmt.Errorf("%v has no class file", c)
	}
	return c, err
}

func (r *run) why(q *request) (any, error) {
	if q.Class == 0 {
		return r.Explainer().Why(q.Name)
	}
	c, err := r.classByID(q.Class)
	if err != nil {
		return nil, err
	}
	return []any{r.Explainer().Class(c)}, nil
}

// thread returns the thread with an ID, or else the one that stopped last, or else any.
func (r *run) thread(id int64) *rt.Thread {
	t := r.Thread(id)
	if t == nil && r.stop != nil {
		t = r.Thread(r.stop.Thread.ID)
	}
	if t == nil {
		t = r.LiveThreads()[0]
	}
	return t
}

func (r *run) isPaused() bool { return r.exit == nil && r.IsStopped() }

func (r *run) resume(*request) (any, error) {
	if r.isPaused() {
		r.CancelStep(r.thread(0))
		r.ResumeAll()
	}
	return nil, nil
}

func (r *run) pause(*request) (any, error) {
	r.PauseIfRunning()
	return nil, nil
}

func (r *run) step(q *request) (any, error) {
	stride, known := map[string]breakpoints.Stride{
		"instruction": {Depth: breakpoints.Into, Instruction: true},
		"into":        {Depth: breakpoints.Into},
		"over":        {Depth: breakpoints.Over},
		"out":         {Depth: breakpoints.Out},
	}[q.Step]
	if !known {
		return nil, fmt.Errorf("there is no step %q", q.Step)
	}
	stride.Thread, stride.SkipPlumbing = r.thread(q.Thread), true
	frames, err := r.Frames(stride.Thread)
	if err != nil {
		return nil, err
	}
	var filters []breakpoints.Filter
	if len(frames) == 0 {
		stride.Depth = breakpoints.Into
	}
	if len(frames) == 0 || !q.IntoLibrary && debugger.IsMyCode(frames[0].Code.Method.Class) {
		filters = append(filters, breakpoints.Classes(debugger.IsMyCode))
	}
	if r.CancelStep(r.thread(0)); q.Back {
		return nil, r.ReverseStep(context.Background(), stride, filters...)
	}
	if _, err = r.Step(stride, breakpoints.SuspendAll, filters...); err == nil {
		r.ResumeAll()
	}
	return nil, err
}

// addBreakpoint takes a class and a line, or a method and an offset.
func (r *run) addBreakpoint(q *request) (any, error) {
	place := &breakpoints.Place{Line: q.Line}
	if q.Method != 0 {
		method, err := byID(r.Methods, q.Method, "method")
		if err != nil {
			return nil, err
		}
		place = breakpoints.PlaceInMethod(method, q.Offset)
	} else if c, err := r.classByID(q.Class); err != nil {
		return nil, err
	} else if place.File = inspect.SourceFile(c); place.File == "" || q.Line <= 0 {
		return nil, fmt.Errorf("%v has no line %d", c, q.Line)
	}
	return nil, r.Add(&breakpoints.Request{ID: -1, Kind: breakpoints.Breakpoint, Place: place, Suspend: breakpoints.SuspendAll})
}

func (r *run) clearBreakpoint(q *request) (any, error) {
	if q.Breakpoint < 0 || q.Breakpoint >= len(r.numbered) {
		return nil, fmt.Errorf("there is no breakpoint %d", q.Breakpoint)
	}
	r.Remove(r.numbered[q.Breakpoint])
	return nil, nil
}

func (r *run) startAgain(*request) (any, error) {
	if r.restart == nil {
		return nil, errors.New("the page cannot restart this program")
	}
	r.restart()
	return nil, nil
}
