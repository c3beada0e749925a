//go:build heavy

package soak

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"strings"
	"testing"
	"time"

	protocol "github.com/google/go-dap"

	"jdbg/internal/daptest"
	"jdbg/internal/javatest"
)

type args = daptest.Args

func TestHeavySoakOverDAP(t *testing.T) {
	t.Parallel()
	const history = 16
	port := freePort(t)
	e := &editor{store: startStore(t, "--history", fmt.Sprint(history, "m"), "--dap", port), random: rand.New(rand.NewPCG(*seed, 0)), counts: map[string]int{}}
	e.history = history
	e.soak(func() {
		for end := time.Now().Add(*length); time.Now().Before(end) && !t.Failed(); {
			e.meddle(port, end)
		}
		t.Log("the editor's counts:", e.counts)
		for _, what := range []string{"attach", "stopped at breakpoint", "stopped at step", "evaluate", "setDataBreakpoints", "redefineClasses"} {
			if e.counts[what] == 0 {
				t.Errorf("there was no %q", what)
			}
		}
	})
}

// editor debugs the store at random.
type editor struct {
	*store
	*daptest.Client
	conn   net.Conn
	random *rand.Rand
	counts map[string]int
}

func anyOf[T any](random *rand.Rand, items ...T) T { return items[random.IntN(len(items))] }

// try makes a request, and returns the adapter's refusal, if there is one.
func (e *editor) try(command string, arguments args, body any) error {
	javatest.Must(e.T, e.conn.SetDeadline(time.Now().Add(patience)))
	err := e.Call(command, arguments, body)
	if _, refused := errors.AsType[*daptest.Refusal](err); !refused || strings.Contains(err.Error(), "internal error") {
		javatest.Must(e.T, err)
		e.counts[command]++
	}
	return err
}

func (e *editor) call(command string, arguments args, body any) {
	javatest.Must(e.T, e.try(command, arguments, body))
}

// meddle is one connection, which ends politely or not.
func (e *editor) meddle(port string, end time.Time) {
	var err error
	e.conn, err = net.Dial("tcp", "127.0.0.1:"+port)
	javatest.Must(e.T, err)
	defer e.conn.Close()
	e.Client = daptest.New(e.conn, e.conn)
	e.call("initialize", args{"adapterID": "jdbg"}, nil)
	for err := e.try("attach", args{}, nil); err != nil; err = e.try("attach", args{}, nil) {
		if !strings.Contains(err.Error(), "another editor") || time.Since(end) > patience { // the last may not have been seen to go
			e.Fatal(err)
		}
		time.Sleep(10 * time.Millisecond)
	}
	e.call("configurationDone", nil, nil)
	for stops := 5 + e.random.IntN(20); stops > 0 && time.Now().Before(end); stops-- {
		e.breakSomewhere()
		thread := e.awaitStop()
		for range e.random.IntN(6) {
			e.look(thread)
			e.call(anyOf(e.random, "next", "stepIn", "stepOut"), args{"threadId": thread}, nil)
			thread = e.awaitStop()
		}
		if e.look(thread); e.random.IntN(3) == 0 {
			javatest.WriteFiles(e.T, e.classes, map[string]string{"Pricing.class": javatest.ReadFile(e.T, anyOf(e.random, e.versions...))})
			e.call("redefineClasses", nil, nil)
		}
		if e.random.IntN(30) == 0 {
			return
		}
		e.call("setBreakpoints", args{"source": args{"path": source("Store.java")}}, nil)
		e.call("setFunctionBreakpoints", args{}, nil)
		e.call("setDataBreakpoints", args{}, nil)
		e.call("continue", args{"threadId": thread}, nil)
		e.Unclaimed = nil
		time.Sleep(300 * time.Millisecond)
	}
	e.call("disconnect", nil, nil)
}

// breakSomewhere sets a breakpoint that is soon hit, and another that may be.
func (e *editor) breakSomewhere() {
	lines := strings.Split(javatest.ReadFile(e.T, source("Store.java")), "\n")
	line := e.random.IntN(len(lines))
	for !strings.Contains(lines[line], "merge.") && !strings.Contains(lines[line], "lastPrice =") {
		line = (line + 1) % len(lines)
	}
	condition := anyOf(e.random, "", fmt.Sprint("quantity > ", e.random.IntN(100)), "String.valueOf(slot).length() == 2")
	e.call("setBreakpoints", args{"source": args{"path": source("Store.java")}, "breakpoints": []args{{"line": line + 1, "condition": condition}}}, nil)
	method := anyOf(e.random, "Pricing.price", "Tax.applyAsLong", "Store.deploy", "org.h2.mvstore.MVMap.operate", "java.util.HashMap.resize",
		"org.apache.coyote.http11.Http11Processor.service", "org.h2.jdbc.JdbcConnection.close")
	e.call("setFunctionBreakpoints", args{"breakpoints": []args{{"name": method}}}, nil)
}

func (e *editor) awaitStop() (thread int) {
	var stop protocol.StoppedEventBody
	javatest.Must(e.T, e.Event("stopped", &stop))
	e.counts["stopped at "+stop.Reason]++
	return stop.ThreadId
}

// look reads a frame as an editor does, evaluates in it, and may watch something there.
func (e *editor) look(thread int) {
	var stack protocol.StackTraceResponseBody
	e.call("stackTrace", args{"threadId": thread}, &stack)
	frame := stack.StackFrames[0].Id
	var scopes protocol.ScopesResponseBody
	e.call("scopes", args{"frameId": frame}, &scopes)
	for _, scope := range scopes.Scopes[:min(1, len(scopes.Scopes))] {
		e.call("variables", args{"variablesReference": scope.VariablesReference}, nil)
	}
	for _, f := range stack.StackFrames {
		if !strings.HasPrefix(f.Name, "Store.order") {
			continue
		}
		var sum protocol.EvaluateResponseBody
		n := e.random.IntN(1000)
		e.call("evaluate", args{"frameId": f.Id, "context": anyOf(e.random, "repl", "hover", "watch"), "expression": fmt.Sprintf("Probe.triangle(%d) + slot * 0", n)}, &sum)
		if sum.Result != strconv.Itoa(n*(n+1)/2) {
			e.Errorf("triangle(%d) gave %s", n, sum.Result)
		}
		if e.random.IntN(4) == 0 {
			var watchable protocol.DataBreakpointInfoResponseBody
			e.call("dataBreakpointInfo", args{"frameId": f.Id, "name": anyOf(e.random, "lastPrice", "orders.value", "tax")}, &watchable)
			e.call("setDataBreakpoints", args{"breakpoints": []args{{"dataId": watchable.DataId}}}, nil)
		}
	}
}
