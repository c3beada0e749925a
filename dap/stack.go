package dap

import (
	"slices"

	protocol "github.com/google/go-dap"

	"jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/inspect"
	"jdbg/vm"
	"jdbg/vm/rt"
)

func stackFeature(f *features) {
	f.SupportsDelayedStackTraceLoading = true
	f.handlers["threads"] = onMachine((*debuggee).threads)
	f.handlers["stackTrace"] = onMachine((*debuggee).stackTrace)
	f.onStart = append(f.onStart, func(g *debuggee) {
		for kind, reason := range map[breakpoints.Kind]string{breakpoints.ThreadStart: "started", breakpoints.ThreadEnd: "exited"} {
			g.watch(kind, func(t *rt.Thread, _ debugger.Event) {
				g.emit("thread", protocol.ThreadEventBody{Reason: reason, ThreadId: threadID(t)})
			})
		}
	})
}

func (g *debuggee) threads(*struct{}) (any, error) {
	threads := []protocol.Thread{}
	for t := range g.ListedThreads {
		threads = append(threads, protocol.Thread{Id: threadID(t), Name: inspect.ThreadName(t)})
	}
	return protocol.ThreadsResponseBody{Threads: threads}, nil
}

// page returns the bounds of count items from start on, in a list of size. A count of 0 means all.
func page(start, count, size int) (from, to int) {
	from = min(max(start, 0), size)
	if count <= 0 || count > size-from {
		return from, size
	}
	return from, from + count
}

func (g *debuggee) stackTrace(args *protocol.StackTraceArguments) (any, error) {
	t, err := g.stoppedThread(args.ThreadId)
	if err != nil {
		return nil, err
	}
	frames, err := g.Frames(t)
	if err != nil {
		return nil, err
	}
	shown := debugger.ShownFrames(frames, 0)
	from, to := page(args.StartFrame, args.Levels, len(shown))
	body := protocol.StackTraceResponseBody{StackFrames: make([]protocol.StackFrame, 0, to-from), TotalFrames: len(shown)}
	places := map[rt.Location]protocol.StackFrame{} // a deep stack has few
	for _, depth := range shown[from:to] {
		described, known := places[frames[depth].Location]
		if !known {
			described = g.stackFrame(frames[depth])
			places[frames[depth].Location] = described
		}
		described.Id = g.newHandle(frameHandle{t.ID, depth})
		described.CanRestart = depth+1 < len(frames) && !t.IsCopy && t.CanRepeatCall(frames[depth+1].Frame)
		body.StackFrames = append(body.StackFrames, described)
	}
	return body, nil
}

func (g *debuggee) stackFrame(frame vm.Frame) protocol.StackFrame {
	client, method := g.adapter.client, frame.Code.Method
	described := protocol.StackFrame{Name: inspect.ShortMethodName(method), ModuleId: moduleID(method.Class)}
	if !debugger.IsMyCode(method.Class) {
		described.PresentationHint = "subtle"
	}
	if frame.Code.Body == nil {
		described.Name += " (native)"
		return described
	}
	if frame.Code.IsObsolete() {
		described.Name += " (old code)"
	}
	described.InstructionPointerReference = g.address(frame.Code, frame.BCI())
	if line := frame.Line(); line > 0 {
		described.Source, described.Line, described.Column = g.source(method.Class), client.line(line), 1+client.columnShift()
	}
	return described
}

// lineRange returns the first and last lines of some code, or zeros.
func lineRange(code *rt.Code) (first, last int) {
	var lines []int
	if code.Body != nil {
		for _, entry := range code.Body.Code.Lines() {
			lines = append(lines, entry.Line)
		}
	}
	if len(lines) == 0 {
		return 0, 0
	}
	return slices.Min(lines), slices.Max(lines)
}
