package repl

import (
	"errors"
	"strings"
	"time"

	"jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/inspect"
	"jdbg/vm/rt"
	"jdbg/vm/world"
)

// run is one life of the program.
type run struct {
	session *debugger.Session
	halts   chan *debugger.EventSet // the stop that the program has come to, or its exit
	input   *programInput
	started bool
	ended   bool
	status  int
	// recorded says that the run has a past, and mayRestart that a stop has been added since its end.
	recorded, mayRestart bool

	thread   *rt.Thread // the selected one, and its frame
	depth    int
	listed   int                  // the last source line that list showed in that frame
	step     *breakpoints.Request // in progress
	uncaught *breakpoints.Request

	marks                 map[string]world.Moment
	subject               string // of last-write
	wasInPast, toldOfLoss bool
}

func (r *REPL) start() error {
	input, err := newProgramInput()
	if err != nil {
		return err
	}
	r.Program.Config.World.Streams.In = input.reading
	session, err := r.Program.Start()
	if err != nil {
		input.close()
		return err
	}
	r.run = &run{session: session, input: input, marks: map[string]world.Moment{}, halts: make(chan *debugger.EventSet, 1)}
	if r.Share != nil {
		defer r.Share(session)
	}
	return session.Do(func(d *debugger.Target) error {
		r.thread, r.recorded = d.Main, d.Timeline != nil
		d.PauseOnDeadlock()
		d.Listen(r.listener(r))
		r.uncaught = debugger.Catch("uncaught", "")
		r.uncaught.ID = -1
		return d.Add(r.uncaught)
	})
}

func (run *run) close() {
	run.input.close()
	run.session.Close()
}

// listener prints on the machine's goroutine what does not stop the program, so that it keeps its place among the program's output.
func (run *run) listener(r *REPL) func(*debugger.EventSet) {
	return func(set *debugger.EventSet) {
		for _, e := range set.Events {
			switch {
			case e.Request == nil:
			case e.Kind == breakpoints.Rebound:
				if why := e.Request.Unbound(); why != nil && why.Reason != breakpoints.NestedNotLoaded {
					r.notef("Breakpoint %d is not set: %v.", e.Request.ID, why)
				}
			case e.Request.Log != nil && e.Request.Suspend == breakpoints.SuspendNone:
				r.printTrace(set.Thread, e)
			}
		}
		if set.Suspended != breakpoints.SuspendNone || set.Events[0].Kind == breakpoints.Exited {
			select {
			case <-run.halts: // an earlier stop, that another front end has moved on from
			default:
			}
			run.halts <- set
		}
	}
}

func (r *REPL) printTrace(t *rt.Thread, e debugger.Event) {
	message := e.Message
	if e.Err != nil {
		message = "<the condition failed: " + e.Err.Error() + "> " + message
	}
	r.printf("%s %s", r.dim("["+inspect.SourcePosition(e.Location)+", "+inspect.ThreadName(t)+"]"), message)
}

// resume lets the program run, after prepare, and shows where it stops.
func (r *REPL) resume(prepare func(stopped) error) error {
	if r.ended && r.mayRestart {
		if err := r.restart(""); err != nil {
			return err
		}
	}
	err := r.do(func(s stopped) error {
		err := prepare(s)
		if err == nil {
			s.ResumeAll()
		}
		return err
	})
	if err != nil {
		return err
	}
	r.started = true
	set := r.awaitHalt()
	if e := set.Events[0]; e.Kind == breakpoints.Exited {
		return r.showExit(e)
	}
	return errors.Join(r.do(func(s stopped) error { return s.showStop(set) }), set.Trouble)
}

func (r *REPL) awaitHalt() *debugger.EventSet {
	var starved <-chan time.Time
	if r.reader.isTerminal() {
		defer r.input.forward(r.In)()
	} else {
		ticker := time.NewTicker(50 * time.Millisecond)
		defer ticker.Stop()
		starved = ticker.C
	}
	for interrupted := r.ctx.Done(); ; {
		select {
		case set := <-r.halts:
			return set
		case <-interrupted:
			interrupted = nil
			r.session.Post((*debugger.Target).PauseIfRunning)
		case <-starved:
			input := r.input
			r.session.Post(func(d *debugger.Target) {
				if d.AwaitsInput() {
					input.end()
				}
			})
		}
	}
}

func (r *REPL) showExit(e debugger.Event) error {
	r.ended, r.status = true, e.Status
	if e.Err != nil {
		return e.Err
	}
	r.printf("The program exited with status %d.", e.Status)
	for _, stop := range r.stops {
		if request := stop.request; request.Active() && request.Unbound() != nil {
			r.notef("Breakpoint %d at %v was never set: %s.", request.ID, request.Place, strings.TrimSuffix(request.Unbound().Message, " yet"))
		}
	}
	return nil
}
