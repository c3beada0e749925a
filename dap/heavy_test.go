//go:build heavy

package dap

import (
	"slices"
	"testing"

	protocol "github.com/google/go-dap"

	"jdbg/internal/javatest"
	"jdbg/vm/classpath"
)

func TestHeavyVirtualThreadsWithNoCarrierCanBeLookedAt(t *testing.T) {
	jdks := javatest.JDKs(t)
	jdk := jdks[slices.IndexFunc(jdks, func(jdk classpath.JDK) bool { return jdk.Feature == 25 })]
	source := javatest.ReadFile(t, javatest.Path("repl", "testdata", "Virtual.java"))
	classes := javatest.CompileWith(t, jdk, map[string]string{"Virtual.java": source}, "-g")
	e := startAdapter(t).initialize()
	e.call("launch", args{"mainClass": "Virtual", "classPaths": []string{classes}, "javaHome": jdk.Home}, nil)
	e.setBreakpoints("setFunctionBreakpoints", args{}, args{"name": "Virtual.stuck"})
	e.call("configurationDone", nil, nil)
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
	e.refused("next", args{"threadId": last.Id}, "no carrier")
	e.refused("restartFrame", args{"frameId": frame.Id}, "no carrier")
	e.move("continue")
	e.awaitStop("function breakpoint")
}
