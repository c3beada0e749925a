package repl

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/inspect"
	"jdbg/vm/classfile"
	"jdbg/vm/rt"
)

func moveVerbs() []verb {
	return []verb{
		{"continue c cont run", "", "Start the program, or run it to the next stop", "Ctrl-C pauses it. While it runs, what you type is its input.", (*REPL).proceed, nil},
		{"next n", "", "Run to the next line, over calls", "", stepper("next", breakpoints.Stride{Depth: breakpoints.Over}), nil},
		{"step s", "[METHOD]", "Run to the next line, into calls", `It passes through the JDK's code, unless you are in it or name the call.
  step          into the first of the program's methods that the line calls
  step total    into the line's call of total`, stepper("step", breakpoints.Stride{Depth: breakpoints.Into}), completeCall},
		{"stepi si", "", "Run one bytecode instruction, into calls", "", stepper("stepi", breakpoints.Stride{Depth: breakpoints.Into, Instruction: true}), nil},
		{"nexti ni", "", "Run one bytecode instruction, over calls", "", stepper("nexti", breakpoints.Stride{Depth: breakpoints.Over, Instruction: true}), nil},
		{"finish stepout", "", "Run until the innermost frame returns, and show its result", "", stepper("finish", breakpoints.Stride{Depth: breakpoints.Out}), nil},
		{"restart", "", "Start the program afresh, keeping breakpoints", "A source file is compiled again.", (*REPL).restart, nil},
		{"pop", "", "Discard the selected frame, so that its call is made again", "What it has done stays done.", look(stopped.pop), nil},
		{"return", "[EXPR]", "Make the innermost frame return now", "Its finally blocks do not run.\n  return total + 1", look(stopped.returnEarly), completeExpression},
		{"reload redefine", "", "Swap in the classes that have changed", `A source file is compiled again. Otherwise, build first.
A frame that is running keeps its old code: pop it to run the new.`, (*REPL).reload, nil},
	}
}

func (r *REPL) proceed(arg string) error {
	if arg != "" {
		return errUsage
	}
	return r.resume(func(stopped) error { return nil })
}

func stepper(name string, stride breakpoints.Stride) func(*REPL, string) error {
	return func(r *REPL, call string) error {
		if call == "up" && name == "step" { // jdb's spelling
			return stepper("finish", breakpoints.Stride{Depth: breakpoints.Out})(r, "")
		} else if call != "" && name != "step" {
			return errUsage
		}
		r.again = name
		return r.resume(func(s stopped) error { return s.beginStep(stride, call) })
	}
}

func (s stopped) beginStep(stride breakpoints.Stride, call string) (err error) {
	if !s.started {
		s.step = s.StopAtMain()
		return nil
	}
	stride.Thread, stride.SkipPlumbing = s.thread, true
	frames, err := s.InnerFrames(s.thread, s.depth+1)
	if err == nil && len(frames) > 0 && call != "" {
		if stride.Call, err = callAhead(frames[0].Location, call); err != nil {
			return err
		}
	}
	filters := s.StayInMyCode(stride)
	if s.depth > 0 && s.depth < len(frames) && !stride.Instruction && call == "" && debugger.IsMyCode(frames[s.depth].Code.Method.Class) {
		filters = append(filters, breakpoints.Classes(debugger.IsMyCode)) // as after a pause inside the JDK
	}
	s.step, err = s.Step(stride, breakpoints.SuspendAll, filters...)
	return err
}

func callAhead(at rt.Location, name string) (rt.Location, error) {
	var names []string
	for _, call := range inspect.CallsAhead(at) {
		if names = append(names, call.Name); call.Name == name {
			return call.Location, nil
		}
	}
	if names == nil {
		return rt.Location{}, errors.New("the rest of this line makes no call")
	}
	return rt.Location{}, fmt.Errorf("the rest of this line calls only %s", strings.Join(names, ", "))
}

// showStop says why the program has stopped, and where.
func (s stopped) showStop(set *debugger.EventSet) error {
	byInstruction := false
	if s.step != nil {
		byInstruction = s.step.Step.Instruction
		s.Remove(s.step)
	}
	if s.thread, s.step = set.Thread, nil; s.thread.IsCopy { // which has been discarded
		s.thread = s.Thread(s.thread.ID)
	}
	s.view = inspect.ViewOn(s.ctx, s.thread)
	s.selectFrame(0)
	var reasons []string
	for _, e := range set.Events {
		if e.Native != nil || e.Kind == breakpoints.Paused || e.Kind == breakpoints.Exception {
			s.selectOwnFrame()
		}
		switch request := e.Request; {
		case e.Kind == breakpoints.Paused:
			reasons = append(reasons, "Paused")
		case request == s.uncaught && len(set.Events) == 1:
			reasons = append(reasons, "Uncaught exception")
		case e.Kind == breakpoints.Step:
			byInstruction = request.Step.Instruction
		case request.ID < 0 && e.Kind >= breakpoints.FieldWrite && e.Kind <= breakpoints.LocalWrite:
			reasons = append(reasons, "Last write")
		case request.ID > 0 && request.Suspend != breakpoints.SuspendNone:
			reasons = append(reasons, title(request))
			byInstruction = byInstruction || request.Place != nil && request.Place.Offset != 0
		}
	}
	if reasons != nil {
		reasons = append(reasons, inspect.ThreadName(s.thread)+" thread")
	}
	if f, err := s.frame(); err == nil {
		reasons = append(reasons, inspect.Where(f.Location))
	}
	if s.showTime(); s.InPast() {
		reasons = append(reasons, "in the past")
	}
	s.printf("%s", s.bold(strings.Join(reasons, ", ")))
	if set.Note != "" {
		s.printf("%s", set.Note)
	}
	for i, e := range set.Events {
		if e.Kind != breakpoints.Exception || i == len(set.Events)-1 || e.Err != nil {
			s.showEvent(e)
		}
	}
	s.showPosition(byInstruction)
	s.showDisplays()
	return nil
}

// selectOwnFrame selects the innermost frame of the program's own code, if there is one.
func (s stopped) selectOwnFrame() {
	frames, _ := s.Frames(s.thread)
	s.selectFrame(debugger.OwnFrame(frames))
}

func (s stopped) showEvent(e debugger.Event) {
	if e.Err != nil {
		s.notef("The condition of %s failed: %s", strings.ToLower(title(e.Request)), inspect.Printable(e.Err.Error()))
	}
	switch e.Kind {
	case breakpoints.Paused:
		if e.Message != "" {
			s.printf("%s", strings.TrimSpace(e.Message))
		}
	case breakpoints.Step:
		if e.Returned != nil && e.Value.Type != 'V' {
			s.printf("%s returned %s", inspect.MethodName(e.Returned), s.described(s.Value(e.Value), lineWidth))
		}
	case breakpoints.Exception:
		exception, _ := s.Objects.Ref(e.Object)
		s.printf("%s", s.described(inspect.Reference(exception), pageWidth))
		if s.depth > 0 {
			s.printf("  thrown at %s", inspect.Where(e.Location))
		}
		for _, cause := range s.view.Causes(exception)[1:] {
			s.printf("  caused by %s", s.described(inspect.Reference(cause), pageWidth))
		}
		if s.showRootCause(exception); e.Catch.Code != nil {
			s.printf("  will reach the handler at %s", inspect.Where(e.Catch))
		}
	case breakpoints.FieldRead, breakpoints.FieldWrite, breakpoints.ElementWrite, breakpoints.LocalWrite:
		s.showWatched(e)
	}
}

func (s stopped) showWatched(e debugger.Event) {
	subject := s.subject
	if i := slices.IndexFunc(s.stops, func(stop *stopPoint) bool { return stop.request == e.Request }); i >= 0 {
		subject = s.stops[i].subject
	}
	s.printf("%s %s", subject, s.DescribeAccess(s.thread, e))
}

func (r *REPL) restart(arg string) error {
	if arg != "" {
		return errUsage
	}
	if err := r.Program.Compile(); err != nil {
		return err
	}
	r.sources.Add()
	old := r.run
	if err := r.start(); err != nil {
		return err
	}
	defer old.close()
	r.printf("The program is ready to start again.")
	return r.do(stopped.renewStops)
}

func (s stopped) pop(string) error {
	if _, err := s.frame(); err != nil {
		return err
	}
	return s.stackChanged(s.PopFrames(s.thread, s.depth+1))
}

func (s stopped) stackChanged(err error) error {
	if err != nil {
		return err
	}
	s.selectFrame(0)
	return s.showFrame()
}

func (s stopped) returnEarly(text string) error {
	s.selectFrame(0)
	f, err := s.frame()
	if err != nil {
		return err
	}
	value := inspect.Value{Kind: 'V'}
	switch result := classfile.Result(f.Code.Method.Descriptor); {
	case (result == "V") != (text == ""):
		return fmt.Errorf("%s returns %s", inspect.MethodName(f.Code.Method), classfile.JavaType(result))
	case text != "":
		if value, err = s.evaluate(text, result, false); err != nil {
			return err
		}
	}
	return s.stackChanged(s.Return(s.thread, s.Objects.Keep(value.Kind, value.Bits)))
}

func (r *REPL) reload(string) error {
	names, err := r.Program.Reload(r.session)
	switch {
	case err != nil:
		return err
	case names == nil:
		r.printf("No loaded class has changed.")
	default:
		r.sources.Add()
		r.printf("Reloaded %s.", strings.Join(names, ", "))
	}
	return nil
}
