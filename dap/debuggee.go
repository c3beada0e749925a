package dap

import (
	"fmt"

	protocol "github.com/google/go-dap"

	"jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/inspect/expr"
	"jdbg/vm"
	"jdbg/vm/rt"
)

// debuggee is what the editor knows of a run. It belongs to the machine's goroutine.
//
// Threads stop and go together, so there is at most one stop at a time.
type debuggee struct {
	*debugger.Target
	adapter       *adapter
	run           *run
	stopListening func()

	held, configured bool // see configurationDone
	endExpected      bool // the user has stopped at the exit, or asked for it
	step             *breakpoints.Request
	errand           errand
	stop             *debugger.EventSet // nil while the program runs
	// handles holds the frames and variables that the editor has been given numbers for, until the program moves.
	handles map[int]any
	// watchers take the events that a feature asked for by watch.
	watchers   map[*breakpoints.Request]func(*rt.Thread, debugger.Event)
	methods    methodNumbers
	watchables map[string]watchable // by dataId

	request *request // the one being handled, if its events must wait for its response
	waiting []func()
}

func newDebuggee(a *adapter, target *debugger.Target, held bool) *debuggee {
	g := &debuggee{
		Target: target, adapter: a, run: a.run, held: held, methods: methodNumbers{}, watchables: map[string]watchable{},
		handles: map[int]any{}, watchers: map[*breakpoints.Request]func(*rt.Thread, debugger.Event){},
	}
	g.stopListening = g.Listen(g.happened)
	for _, prepare := range a.features.onStart {
		prepare(g)
	}
	return g
}

// watch has f called for everything of a kind that happens, without stopping the program.
func (g *debuggee) watch(kind breakpoints.Kind, f func(*rt.Thread, debugger.Event)) {
	r := &breakpoints.Request{Kind: kind}
	g.watchers[r] = f
	_ = g.Add(r) // only a step can be refused
}

// emit sends an event, after all that the program has printed.
func (g *debuggee) emit(name string, body any) {
	if g.request != nil {
		g.waiting = append(g.waiting, func() { g.emit(name, body) })
		return
	}
	g.adapter.Output.flush()
	g.adapter.out.event(name, body)
}

func (g *debuggee) releaseEvents() {
	g.request = nil
	for _, send := range g.waiting {
		send()
	}
	g.waiting = nil
}

func (g *debuggee) print(category, text string) {
	g.emit("output", protocol.OutputEventBody{Category: category, Output: text})
}

// invalidate makes the editor fetch again what a request has changed.
func (g *debuggee) invalidate(areas ...protocol.InvalidatedAreas) {
	if g.adapter.client.SupportsInvalidatedEvent {
		g.emit("invalidated", protocol.InvalidatedEventBody{Areas: areas})
	}
}

func (g *debuggee) happened(set *debugger.EventSet) {
	for _, e := range set.Events {
		switch watcher := g.watchers[e.Request]; {
		case e.Kind == breakpoints.Exited:
			g.announceFailures()
			g.exited(e)
		case e.Kind == breakpoints.Rebound:
			g.rebound(e.Request)
		case watcher != nil:
			watcher(set.Thread, e)
		default:
			g.log(e)
		}
	}
	if set.Suspended != breakpoints.SuspendNone {
		g.stopped(set)
	}
}

func (g *debuggee) forgetStop() {
	g.stop = nil
	clear(g.handles)
}

// newHandle numbers something. No number is used twice, so a stale one is always caught.
func (g *debuggee) newHandle(thing any) int {
	g.adapter.lastHandle++
	g.handles[g.adapter.lastHandle] = thing
	return g.adapter.lastHandle
}

// handle returns what a field of a request names.
func handle[T any](g *debuggee, field string, number int) (T, error) {
	thing, ok := g.handles[number].(T)
	if !ok {
		return thing, fmt.Errorf("%s %d is unknown, or is from before the program last moved", field, number)
	}
	return thing, nil
}

func threadID(t *rt.Thread) int { return int(t.ID) }

func (g *debuggee) stoppedThread(id int) (*rt.Thread, error) {
	switch t := g.Thread(int64(id)); {
	case t == nil:
		return nil, fmt.Errorf("there is no thread with threadId %d", id)
	case g.stop == nil:
		return nil, errRunning
	default:
		return t, nil
	}
}

// errRunning is what the protocol calls notStopped.
var errRunning = fmt.Errorf("the program is running: pause it first (%w)", errNotStopped)

// frameHandle names a frame by its place, since an evaluation can move a vm.Frame, and a thread may be a copy.
type frameHandle struct {
	thread int64
	depth  int
}

// scope is that of a handle's frame. A handle lasts no longer than its thread.
func (g *debuggee) scope(h frameHandle) (expr.Scope, error) {
	return g.Scope(g.Thread(h.thread), h.depth)
}

func (g *debuggee) frame(h frameHandle) (vm.Frame, error) {
	scope, err := g.scope(h)
	if err != nil {
		return vm.Frame{}, err
	} else if scope.Frame == nil {
		return vm.Frame{}, fmt.Errorf("thread %q has no such frame", scope.Thread.Name())
	}
	return *scope.Frame, nil
}

func (g *debuggee) frameByID(id int) (frameHandle, vm.Frame, error) {
	h, err := handle[frameHandle](g, "frameId", id)
	if err != nil {
		return h, vm.Frame{}, err
	}
	frame, err := g.frame(h)
	return h, frame, err
}
