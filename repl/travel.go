package repl

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/inspect"
	"jdbg/inspect/expr"
	"jdbg/vm/world"
)

func travelVerbs() []verb {
	return []verb{
		{"rev reverse", "continue|next|step|stepi|nexti|finish", "Move backwards", `  rev next        to the start of the line before, over calls
  rev step        the same, into calls
  rev finish      to the call that made the innermost frame
  rev continue    to the last stop of any breakpoint, watchpoint or catchpoint
The past cannot be changed. Moving forwards replays it, and goes on live from the present.
Once the program has ended, a step back goes to how it did: its exit, its uncaught exception or its last return.`, (*REPL).reverse, completeReverse},
		{"last-write", "EXPR", "Go back to when a field, an element or a local last changed", "  last-write order.state\n  last-write counts[3]\n  last-write total", (*REPL).lastWrite, completeExpression},
		{"mark", "[NAME]", "Name this moment, for goto", "  mark\n  mark before-retry", look(stopped.mark), nil},
		{"goto", "MARK|start|end|tick N", "Go to a moment of the recording", "  goto before-retry\n  goto end           the present\n  goto tick 120000", (*REPL).goTo, completeMark},
		{"history", "", "Show how far the recording goes, and its marks", "", look(stopped.history), nil},
		{"retrace", "[NUMBER]", "Run a tracepoint, by default the latest, over the past", "  trace Order.cancel id is {id}\n  retrace", (*REPL).retrace, nil},
	}
}

// travel makes a move through time, and shows where it ends unless that is where it began.
func (r *REPL) travel(shown bool, move func(stopped) error) error {
	if r.ended {
		if err := r.reopen(); err != nil {
			return err
		}
	}
	err := r.do(func(s stopped) error {
		if s.Timeline == nil {
			return debugger.ErrNoRecording
		}
		defer s.showProgress()()
		return move(s)
	})
	if err != nil {
		return err
	}
	set := <-r.halts
	failure := set.Trouble
	if !shown && failure == nil {
		r.thread = set.Thread
		return nil
	}
	return errors.Join(failure, r.do(func(s stopped) error {
		s.started = s.Timeline.Forgotten || s.Timeline.Start().Before(s.Timeline.Now())
		return s.showStop(set)
	}))
}

// reopen takes a program that has ended back to just before it did.
func (r *REPL) reopen() error {
	session, err := r.session.Reopen()
	if err != nil {
		return err
	}
	r.session, r.ended, r.thread, r.step = session, false, (<-r.halts).Thread, nil
	if r.Share != nil {
		r.Share(session)
	}
	return r.do(func(s stopped) error { s.selectOwnFrame(); return nil })
}

// showProgress keeps a line up to date on a terminal while a long replay runs.
func (s stopped) showProgress() (done func()) {
	const interval, eraseLine = 500 * time.Millisecond, "\r\x1b[K"
	last, shown, first, end := time.Now(), false, s.Timeline.Start().Tick, s.Timeline.End().Tick
	s.Timeline.Progress = func(now world.Moment) {
		if s.reader.isTerminal() && time.Since(last) > interval {
			last, shown = time.Now(), true
			_, _ = fmt.Fprintf(s.out, "%sReplaying at %d%% of the recording. Ctrl-C stops.", eraseLine, 100*(now.Tick-first)/max(1, end-first))
		}
	}
	return func() {
		if s.Timeline.Progress = nil; shown {
			_, _ = fmt.Fprint(s.out, eraseLine)
		}
	}
}

func reverseStrides() map[string]breakpoints.Stride {
	return map[string]breakpoints.Stride{
		"next": {Depth: breakpoints.Over}, "step": {Depth: breakpoints.Into}, "finish": {Depth: breakpoints.Out},
		"nexti": {Depth: breakpoints.Over, Instruction: true}, "stepi": {Depth: breakpoints.Into, Instruction: true},
	}
}

func completeReverse(stopped, string) (int, []string) {
	return 0, append(slices.Collect(maps.Keys(reverseStrides())), "continue")
}

func (r *REPL) reverse(arg string) error {
	forward, err := findVerb(arg)
	if err != nil {
		return errUsage
	}
	stride, isStep := reverseStrides()[forward.name()]
	if !isStep && forward.name() != "continue" {
		return errUsage
	}
	fromEnd := r.ended
	r.again = "rev " + arg
	return r.travel(true, func(s stopped) error {
		if !isStep {
			return s.ReverseContinue(s.ctx)
		} else if fromEnd || s.IsAtExit(s.thread) {
			return s.ReverseFromEnd(s.ctx)
		}
		if _, err := s.frame(); err != nil {
			return err
		}
		stride.Thread, stride.SkipPlumbing = s.thread, true
		return s.ReverseStep(s.ctx, stride, s.StayInMyCode(stride)...)
	})
}

func (r *REPL) lastWrite(text string) error {
	r.subject, r.again = text, "last-write "+text
	return r.travel(true, func(s stopped) error {
		scope, err := s.scope()
		if text == "" || err != nil {
			return errors.Join(err, errUsage)
		}
		storage, err := expr.Locate(s.ctx, text, scope)
		if err != nil {
			return blame(text, err)
		}
		return s.LastWrite(s.ctx, storage, scope)
	})
}

func (s stopped) mark(name string) error {
	at, err := s.Mark()
	switch {
	case err != nil:
		return err
	case name == "":
		for n := len(s.marks) + 1; name == "" || s.marks[name] != (world.Moment{}); n++ {
			name = strconv.Itoa(n)
		}
	case name == "start" || name == "end" || strings.ContainsAny(name, " \t"):
		return errors.New("a mark's name is one word, other than start and end")
	}
	s.marks[name] = at
	s.printf("Mark %s at %v.", inspect.Printable(name), at)
	return nil
}

func completeMark(s stopped, _ string) (int, []string) {
	return 0, append(slices.Collect(maps.Keys(s.marks)), "start", "end")
}

func (r *REPL) goTo(arg string) error {
	return r.travel(true, func(s stopped) error {
		goal, marked := s.marks[arg]
		word, number := cutWord(arg)
		switch tick, err := strconv.ParseInt(number, 10, 64); {
		case marked && goal.Before(s.Timeline.Start()):
			return fmt.Errorf("mark %s is older than the history that fits in memory", inspect.Printable(arg))
		case marked:
		case arg == "start":
			goal = s.Timeline.Start()
		case arg == "end":
			goal = world.Forever()
		case word == "tick" && err == nil:
			goal = world.StartOf(tick)
		case arg == "" || word == "tick":
			return errUsage
		default:
			return fmt.Errorf("there is no mark %s. `history` lists them", inspect.Printable(arg))
		}
		return s.Goto(s.ctx, goal)
	})
}

func (s stopped) history(string) error {
	now, err := s.Mark()
	if err != nil {
		return err
	}
	type row struct {
		name string
		at   world.Moment
	}
	points := []row{{"start", s.Timeline.Start()}, {"here", now}}
	for _, name := range slices.Sorted(maps.Keys(s.marks)) {
		points = append(points, row{inspect.Printable(name), s.marks[name]})
	}
	points = append(points, row{"end", s.Timeline.End()})
	slices.SortStableFunc(points, func(a, b row) int { return a.at.Compare(b.at) })
	var rows [][]string
	for _, p := range points {
		rows = append(rows, []string{marked(p.name == "here", p.name), p.at.String()})
	}
	s.table(rows)
	if s.printf("The recording takes %s.", strings.TrimSpace(size(s.Timeline.Size()))); s.Timeline.Forgotten {
		s.notef("Older history was dropped to save memory.")
	}
	return nil
}

func (r *REPL) retrace(arg string) error {
	chosen, err := r.numbered(arg)
	chosen = slices.DeleteFunc(chosen, func(stop *stopPoint) bool { return stop.request.Log == nil || !stop.request.Active() })
	if err != nil {
		return err
	} else if len(chosen) == 0 {
		return errors.New("there is no such tracepoint. `trace` makes one")
	}
	return r.travel(false, func(s stopped) error {
		return s.Retrace(s.ctx, chosen[len(chosen)-1].request, func(at world.Moment, o *breakpoints.Occurrence, message string) {
			s.printf("%s %s", s.dim(fmt.Sprintf("[%s, %s, %v]", inspect.SourcePosition(o.Location), inspect.ThreadName(o.Thread), at)), message)
		})
	})
}

// showTime says, at a stop, what the user would not otherwise know of the recording.
func (s stopped) showTime() {
	if s.Timeline == nil {
		return
	}
	if s.Timeline.Forgotten && !s.toldOfLoss {
		s.toldOfLoss = true
		s.notef("The oldest history has been dropped to save memory. `history` shows what is left.")
	}
	if s.wasInPast && !s.InPast() {
		s.printf("%s", s.dim("This is the present again."))
	}
	s.wasInPast = s.InPast()
}
