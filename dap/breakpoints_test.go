package dap

import (
	"path/filepath"
	"strings"
	"testing"

	protocol "github.com/google/go-dap"

	"jdbg/internal/javatest"
)

func TestBreakpointsSayWhyTheyAreNotBound(t *testing.T) {
	e := launchShop(t, "Till", nil)
	set := e.breakAt("Till", args{"line": e.line("Till", "due")}, args{"line": 2}, args{"line": 15, "hitCondition": "often"}, args{"line": 0})
	e.contains(set[0].Message, "loaded yet")
	e.contains(set[2].Message, "often")
	e.contains(set[3].Message, "line")
	e.call("configurationDone", nil, nil)
	e.equal(e.expectStop("breakpoint", "Till", "due").HitBreakpointIds[0] == set[0].Id, "true")
	var bound, empty protocol.BreakpointEventBody
	e.event("breakpoint", &bound)
	e.event("breakpoint", &empty)
	e.equal([]bool{bound.Breakpoint.Id == set[0].Id, bound.Breakpoint.Verified, empty.Breakpoint.Verified}, "[true true false]")
	e.contains(empty.Breakpoint.Message, "no code on line 2")
}

func TestBreakpointInANamesakeOfTheSourceDoesNotStop(t *testing.T) {
	e := launchShop(t, "Till", nil)
	dir := t.TempDir()
	javatest.WriteFiles(t, dir, map[string]string{"Till.java": "class Till {}"})
	e.setBreakpoints("setBreakpoints", args{"source": args{"path": filepath.Join(dir, "Till.java")}}, args{"line": e.line("Till", "due")})
	e.call("configurationDone", nil, nil)
	e.expectExit(0)
}

func TestConditionsHitCountsAndLogMessages(t *testing.T) {
	e := launchShop(t, "Till", nil)
	round := e.line("Till", "round")
	counted := args{"line": round, "hitCondition": "4"}
	e.breakAt("Till", args{"line": round, "condition": "i == 1"}, counted, args{"line": round, "logMessage": "i is {i}, of {coins.length + 2}"})
	e.call("configurationDone", nil, nil)
	e.expectStop("breakpoint", "Till", "round")
	e.equal(e.local("i").Value, "1")
	e.equal(e.output(""), "due 62\ni is 0, of 5\nround 0\ni is 1, of 5\n")

	e.breakAt("Till", counted, args{"line": e.line("Till", "paid"), "condition": "deu > 0"}) // which keeps its count
	e.move("continue")
	e.expectStop("breakpoint", "Till", "round")
	e.equal(e.local("i").Value, "3")
	e.move("continue")
	e.expectStop("breakpoint", "Till", "paid")
	e.contains(e.output(""), "deu")
}

func TestColumnBreakpointsPickALambdaOrACall(t *testing.T) {
	e := launchShop(t, "Till", nil)
	lines := strings.Split(javatest.ReadFile(t, sourceOf("Till")), "\n")
	at := func(mark, text string) args {
		line := e.line("Till", mark)
		return args{"line": line, "column": strings.Index(lines[line-1], text) + 1}
	}
	var body protocol.BreakpointLocationsResponseBody
	e.call("breakpointLocations", args{"source": args{"path": sourceOf("Till")}, "line": e.line("Till", "lambda")}, &body)
	e.equal(body.Breakpoints, "[{52 9 0 0} {52 30 0 0}]")
	e.breakAt("Till", at("due", "tip"), at("lambda", "stock"))
	e.call("configurationDone", nil, nil)
	e.expectStop("breakpoint", "Till", "due")
	e.equal(e.variables(e.scope("Operand Stack")), "$op0=60")
	for _, item := range []string{"tea", "cake"} {
		e.move("continue")
		e.expectStop("breakpoint", "Till", "lambda")
		e.contains(e.local("item").Value, item)
	}
	e.move("continue")
	e.expectExit(0)
}

func TestFunctionBreakpoints(t *testing.T) {
	e := launchShop(t, "Till", nil)
	set := e.setBreakpoints("setFunctionBreakpoints", args{}, args{"name": "Till.take", "condition": "amount > 1"}, args{"name": "shop.Till#tip"}, args{"name": "take"})
	e.contains(set[2].Message, "is not a place")
	e.call("configurationDone", nil, nil)
	e.expectStop("function breakpoint", "Till", "tip")
	e.move("continue")
	e.expectStop("function breakpoint", "Till", "take")
	e.equal(e.local("amount").Value, "62")
}

func TestDataBreakpointsOnAFieldAnElementAndALocal(t *testing.T) {
	e := stoppedAt(t, "Till", "print")
	watch := func(reference int, name string) args {
		var info protocol.DataBreakpointInfoResponseBody
		if e.call("dataBreakpointInfo", args{"variablesReference": reference, "name": name}, &info); info.DataId == nil {
			t.Fatalf("%s cannot be watched: %s", name, info.Description)
		}
		return args{"dataId": info.DataId}
	}
	set := e.setBreakpoints("setDataBreakpoints", args{}, args{"dataId": "stale"},
		watch(e.local("till").VariablesReference, "balance"), watch(e.local("coins").VariablesReference, "[1]"), watch(e.scope("Locals"), "due"))
	e.equal([]bool{set[0].Verified, set[1].Verified}, "[false true]")
	e.move("continue")
	e.contains(e.expectStop("data breakpoint", "Till", "take").Text, "62")
	e.equal(e.local("amount").Value, "62")
	e.move("continue")
	e.expectStop("data breakpoint", "Till", "coin")
	e.move("continue")
	e.expectStop("data breakpoint", "Till", "paid")
}

func TestExceptionsStopAndShowTheirCauses(t *testing.T) {
	e := launchShop(t, "Till", args{"args": "refund"})
	e.refused("setExceptionBreakpoints", args{"filters": []string{"odd"}}, `"odd"`)
	e.call("setExceptionBreakpoints", args{"filters": []string{"uncaught"}, "filterOptions": []args{{"filterId": "caught", "condition": "IOException, IllegalArgumentException"}}}, nil)
	e.call("configurationDone", nil, nil)
	e.contains(e.awaitStop("exception").Text, "NumberFormatException")
	e.move("continue")
	e.expectStop("exception", "Till", "refuse")
	var info protocol.ExceptionInfoResponseBody
	e.call("exceptionInfo", args{"threadId": e.thread}, &info)
	e.equal([]any{info.ExceptionId, info.BreakMode, info.Details.Message}, "[java.lang.IllegalStateException unhandled no refunds]")
	e.equal(info.Details.InnerException[0].Message, `For input string: "all"`)
	e.contains(info.Details.StackTrace, "at shop.Till.refund(Till.java:32)")
	e.contains(info.Details.StackTrace, "Caused by: java.lang.NumberFormatException")
	e.contains(e.local("thrown exception").Value, "no refunds")
	e.move("continue")
	e.expectExit(1)
}

func TestCaughtExceptionsOfTheJDKsOwnAreIgnored(t *testing.T) {
	e := launchShop(t, "Till", nil)
	e.call("setExceptionBreakpoints", args{"filters": []string{"caught", "escaping"}}, nil)
	e.call("configurationDone", nil, nil)
	e.expectExit(0)
}
