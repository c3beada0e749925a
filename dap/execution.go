package dap

import (
	"errors"
	"fmt"

	protocol "github.com/google/go-dap"

	"jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/inspect"
	"jdbg/vm/rt"
)

func executionFeature(f *features) {
	f.SupportsSteppingGranularity, f.SupportsStepInTargetsRequest, f.SupportsRestartFrame = true, true, true
	f.handlers["continue"] = onMachine((*debuggee).resume)
	f.handlers["next"] = stepHandler(breakpoints.Over)
	f.handlers["stepIn"] = stepHandler(breakpoints.Into)
	f.handlers["stepOut"] = stepHandler(breakpoints.Out)
	f.handlers["stepInTargets"] = onMachine((*debuggee).stepInTargets)
	f.handlers["restartFrame"] = onMachine((*debuggee).restartFrame)
	f.handlers["pause"] = onMachine((*debuggee).pause)
}

// errand is a request that the adapter has made for itself, and the reason to give if it stops the program.
type errand struct {
	request *breakpoints.Request
	reason  string
}

// stopped tells the editor why the program has stopped.
func (g *debuggee) stopped(set *debugger.EventSet) {
	g.cancelStep()
	g.forgetStop()
	g.stop = set
	body := protocol.StoppedEventBody{Reason: "step", ThreadId: threadID(set.Thread), AllThreadsStopped: true}
	for _, e := range set.Events {
		switch b := g.adapter.breakpoints.byRequest[e.Request]; {
		case e.Kind == breakpoints.Paused:
			if body.Reason = "pause"; e.Message != "" {
				body.Description = "Paused on a deadlock"
				g.print("console", e.Message)
			}
		case e.Kind == breakpoints.Exiting:
			body.Reason, body.Description, g.endExpected = "pause", "Paused on exit", true
			g.print("console", "The program is over. Step Back goes to how it ended, and Continue ends the session.\n")
		case e.Request != nil && e.Request == g.errand.request:
			body.Reason = g.errand.reason
		case b != nil && e.Request.Suspend != breakpoints.SuspendNone:
			body.Reason, body.HitBreakpointIds = b.reason, append(body.HitBreakpointIds, b.id)
			if asked, ok := b.key.(protocol.DataBreakpoint); ok {
				body.Text = g.watchables[asked.DataId].name + " " + g.DescribeAccess(set.Thread, e)
			} else if _, exception := g.thrown(body.ThreadId); exception != 0 {
				body.Text = g.view(set.Thread.ID).Text(inspect.Reference(exception), valueWidth)
			}
		}
	}
	if set.Note != "" {
		body.Text = set.Note
		g.print("console", set.Note+"\n")
	}
	if set.Trouble != nil {
		g.print("important", set.Trouble.Error()+"\n")
	}
	g.emit("stopped", body)
}

func (g *debuggee) cancelStep() {
	if g.step != nil {
		g.Remove(g.step)
		g.step = nil
	}
}

// proceed ends the stop.
func (g *debuggee) proceed() {
	g.forgetStop()
	g.ResumeAll()
}

// resume is content with a program that is running already: an editor can send continue twice.
func (g *debuggee) resume(*protocol.ContinueArguments) (any, error) {
	if !g.configured {
		return nil, errors.New("continue came before configurationDone")
	}
	if g.stop != nil {
		g.proceed()
	}
	return protocol.ContinueResponseBody{AllThreadsContinued: true}, nil
}

func (g *debuggee) pause(*protocol.PauseArguments) (any, error) {
	if !g.configured {
		return nil, errors.New("pause came before configurationDone")
	}
	if g.stop == nil {
		g.Pause()
	}
	return nil, nil
}

func stepHandler(depth breakpoints.Depth) handler {
	return onMachine(func(g *debuggee, args *protocol.StepInArguments) (any, error) {
		stride, err := g.stride(depth, args)
		if err != nil {
			return nil, err
		}
		return nil, g.startStep(stride)
	})
}

// stride reads the arguments of any request that steps.
func (g *debuggee) stride(depth breakpoints.Depth, args *protocol.StepInArguments) (stride breakpoints.Stride, err error) {
	stride = breakpoints.Stride{Depth: depth, Instruction: args.Granularity == "instruction", SkipPlumbing: true}
	if stride.Thread, err = g.stoppedThread(args.ThreadId); err == nil && args.TargetId != 0 {
		stride.Call, err = handle[rt.Location](g, "targetId", args.TargetId)
	}
	return stride, err
}

func (g *debuggee) stepFilters(stride breakpoints.Stride) []breakpoints.Filter {
	if !g.run.settings.justMyCode() {
		return nil
	}
	return g.StayInMyCode(stride)
}

func (g *debuggee) startStep(stride breakpoints.Stride) (err error) {
	if g.step, err = g.Step(stride, breakpoints.SuspendAll, g.stepFilters(stride)...); err == nil {
		g.proceed()
	}
	return err
}

func (g *debuggee) stepInTargets(args *protocol.StepInTargetsArguments) (any, error) {
	h, frame, err := g.frameByID(args.FrameId)
	if err != nil {
		return nil, err
	}
	targets := []protocol.StepInTarget{}
	if h.depth == 0 {
		for _, call := range inspect.CallsAhead(frame.Location) {
			targets = append(targets, protocol.StepInTarget{Id: g.newHandle(call.Location), Label: call.Name + "()"})
		}
	}
	return protocol.StepInTargetsResponseBody{Targets: targets}, nil
}

// restartFrame goes back to the call that made a frame, and steps into it again.
func (g *debuggee) restartFrame(args *protocol.RestartFrameArguments) (any, error) {
	h, frame, err := g.frameByID(args.FrameId)
	if err != nil {
		return nil, err
	}
	if err := g.PopFrames(frame.Thread, h.depth+1); err != nil {
		return nil, fmt.Errorf("cannot restart %s: %w", inspect.MethodName(frame.Code.Method), err)
	}
	caller, err := g.frame(frameHandle{thread: h.thread})
	if err != nil {
		return nil, err
	}
	if err = g.startStep(breakpoints.Stride{Thread: frame.Thread, Depth: breakpoints.Into, Call: caller.Location}); err == nil {
		g.errand = errand{g.step, "restart"}
	}
	return nil, err
}
