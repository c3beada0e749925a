//go:build heavy

package dap

import (
	"slices"
	"testing"

	protocol "github.com/google/go-dap"

	"jdbg/internal/javatest"
	"jdbg/vm/classpath"
)

// launchOn25 runs a program of the REPL's, with a breakpoint in a method.
func launchOn25(t *testing.T, class, method string) *editor {
	jdks := javatest.JDKs(t)
	jdk := jdks[slices.IndexFunc(jdks, func(jdk classpath.JDK) bool { return jdk.Feature == 25 })]
	source := javatest.ReadFile(t, javatest.Path("repl", "testdata", class+".java"))
	classes := javatest.CompileWith(t, jdk, map[string]string{class + ".java": source}, "-g")
	e := startAdapter(t).initialize()
	e.call("launch", args{"mainClass": class, "classPaths": []string{classes}, "javaHome": jdk.Home}, nil)
	e.setBreakpoints("setFunctionBreakpoints", args{}, args{"name": class + "." + method})
	e.call("configurationDone", nil, nil)
	return e
}

func TestHeavyVirtualThreadsWithNoCarrierCanBeStepped(t *testing.T) {
	e := launchOn25(t, "Relay", "parked")
	e.awaitStop("function breakpoint")
	var threads protocol.ThreadsResponseBody
	e.call("threads", nil, &threads)
	e.thread = threads.Threads[len(threads.Threads)-1].Id
	for _, line := range []string{"9", "10"} {
		e.move("next")
		e.awaitStop("step")
		e.equal(e.frames[0].Line, line)
	}
	e.equal(e.local("got").Value, `"baton"`)
}

func TestHeavyVirtualThreadsWithNoCarrierCanBeLookedAt(t *testing.T) {
	e := launchOn25(t, "Virtual", "stuck")
	e.equal(e.awaitStop("pause").Description, "Paused on a deadlock")
	e.move("continue")
	e.awaitStop("function breakpoint")

	var threads protocol.ThreadsResponseBody
	var stack protocol.StackTraceResponseBody
	var scopes protocol.ScopesResponseBody
	var result protocol.EvaluateResponseBody
	e.call("threads", nil, &threads)
	last := threads.Threads[len(threads.Threads)-1]
	e.equal(last.Name, "two")
	e.call("stackTrace", args{"threadId": last.Id}, &stack)
	frame := stack.StackFrames[slices.IndexFunc(stack.StackFrames, func(f protocol.StackFrame) bool { return f.Name == "Virtual.take" })]
	e.call("scopes", args{"frameId": frame.Id}, &scopes)
	locals := scopes.Scopes[0].VariablesReference
	e.equal(e.child(locals, "amount").Value, "2")
	e.contains(e.child(e.child(locals, "second").VariablesReference, "sync").Type, "NonfairSync")
	e.call("evaluate", args{"expression": "user.get()", "frameId": frame.Id, "context": "repl"}, &result)
	e.equal(result.Result, `"user 2"`)
	e.refused("setVariable", args{"variablesReference": locals, "name": "amount", "value": "1"}, "no carrier")
	e.refused("restartFrame", args{"frameId": frame.Id}, "no carrier")
	e.move("continue")
	e.awaitStop("function breakpoint")
}
