package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	protocol "github.com/google/go-dap"

	"jdbg/internal/daptest"
)

// reportEditor times what the user of an editor waits for, as a client of `jdbg dap` sees it. HotSpot has no adapter to compare.
func reportEditor(w *workspace, binary string, options []string, _ int) error {
	source := filepath.Join(w.root, "dap", "testdata", "shop", "Crowd.java")
	classes := filepath.Join(w.scratch, "editor")
	if _, err := measure(w.jdk.Tool("javac"), "-g", "-d", classes, source); err != nil {
		return err
	}
	const loopLine, filledLine, mainLine = 12, 15, 19
	e := &editor{binary: binary, source: source, config: daptest.Args{
		"mainClass": "shop.Crowd", "classPaths": []string{classes}, "sourcePaths": []string{filepath.Dir(source)}, "vmArgs": options, "javaHome": w.jdk.Home,
	}}
	defer e.quit()
	fmt.Printf("| %-58s | median ms | worst ms |\n| %-58s | --------: | -------: |\n", "editor", "---")

	e.time("start the adapter, launch, and stop at a breakpoint", 21, e.quit, func() { e.launch("1", mainLine) })
	e.quit()
	e.print("the adapter's CPU time for that", e.used)
	e.launch("1", loopLine)
	e.time("step, with its stack, scopes and variables", 1001, nil, e.step)

	e.time("launch and stop, with 10,000 threads and 10,000 frames", 1, e.quit, func() { e.launch("10000", loopLine) })
	e.time("list the 10,000 threads", 21, nil, func() { e.call("threads", nil, nil) })
	e.time("step among them, with its stack, scopes and variables", 101, nil, e.step)

	e.quit()
	e.launch("1", filledLine)
	locals := e.look()
	e.time("open the last 100 of an array's million elements", 101, nil, func() {
		e.call("variables", daptest.Args{"variablesReference": locals[1].VariablesReference, "filter": "indexed", "start": 999_900, "count": 100}, nil)
	})
	fmt.Println()
	return e.err
}

// editor is a client that does nothing more once something has failed.
type editor struct {
	binary, source string
	config         daptest.Args

	*daptest.Client
	adapter *exec.Cmd
	thread  int
	used    []time.Duration // the CPU time of each adapter that has ended
	err     error
}

// time prints a row for an action. Before each repeat it calls prepare, unless that is nil.
func (e *editor) time(name string, repeat int, prepare, action func()) {
	var times []time.Duration
	for range repeat {
		if prepare != nil {
			prepare()
		}
		start := time.Now()
		action()
		times = append(times, time.Since(start))
	}
	e.print(name, times)
}

func (e *editor) print(name string, times []time.Duration) {
	if slices.Sort(times); e.err == nil {
		fmt.Printf("| %-58s | %9.2f | %8.2f |\n", name, times[len(times)/2].Seconds()*1000, times[len(times)-1].Seconds()*1000)
	}
}

func (e *editor) call(command string, args daptest.Args, body any) {
	if e.err == nil {
		e.err = e.Call(command, args, body)
	}
}

func (e *editor) launch(crowd string, line int) {
	e.adapter = exec.Command(e.binary, "dap")
	e.adapter.Stderr = os.Stderr
	in, inErr := e.adapter.StdoutPipe()
	out, outErr := e.adapter.StdinPipe()
	e.err = errors.Join(e.err, inErr, outErr, e.adapter.Start())
	e.Client, e.config["args"] = daptest.New(in, out), crowd
	breakpoints := daptest.Args{"source": daptest.Args{"path": e.source}, "breakpoints": []daptest.Args{{"line": line}}}
	e.call("initialize", daptest.Args{"adapterID": "jdbg"}, nil)
	e.call("launch", e.config, nil)
	e.call("setBreakpoints", breakpoints, nil)
	e.call("setExceptionBreakpoints", daptest.Args{"filters": []string{"uncaught"}}, nil)
	e.call("configurationDone", nil, nil)
	e.awaitStop()
	e.Unclaimed = nil
}

func (e *editor) awaitStop() {
	var stop protocol.StoppedEventBody
	if e.err == nil {
		e.err = e.Event("stopped", &stop)
	}
	e.thread = stop.ThreadId
}

func (e *editor) step() {
	e.call("next", daptest.Args{"threadId": e.thread}, nil)
	e.awaitStop()
	e.look()
}

// look asks what an editor does at each stop, and returns the locals.
func (e *editor) look() []protocol.Variable {
	stack := protocol.StackTraceResponseBody{StackFrames: make([]protocol.StackFrame, 1)}
	scopes := protocol.ScopesResponseBody{Scopes: make([]protocol.Scope, 1)}
	locals := protocol.VariablesResponseBody{Variables: make([]protocol.Variable, 2)}
	e.call("stackTrace", daptest.Args{"threadId": e.thread, "levels": 20}, &stack)
	e.call("scopes", daptest.Args{"frameId": stack.StackFrames[0].Id}, &scopes)
	e.call("variables", daptest.Args{"variablesReference": scopes.Scopes[0].VariablesReference}, &locals)
	return locals.Variables
}

func (e *editor) quit() {
	if e.adapter != nil && e.adapter.Process != nil {
		_ = e.adapter.Process.Kill()
		_ = e.adapter.Wait()
		e.used = append(e.used, e.adapter.ProcessState.UserTime()+e.adapter.ProcessState.SystemTime())
	}
	e.adapter = nil
}
