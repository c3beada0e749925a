package dap

import (
	"testing"

	protocol "github.com/google/go-dap"

	"jdbg/internal/javatest"
)

func TestClassFailuresAreCaughtAndExplained(t *testing.T) {
	e := startAdapter(t).initialize()
	e.call("launch", args{"mainClass": "Main", "classPaths": []string{javatest.Example(t, "clinit")}}, nil)
	e.call("setExceptionBreakpoints", args{"filters": []string{"clinit", "uncaught"}}, nil)
	e.call("configurationDone", nil, nil)
	e.contains(e.awaitStop("exception").Text, "NumberFormatException")
	e.move("continue")
	e.contains(e.awaitStop("exception").Text, "NoClassDefFoundError")
	var info protocol.ExceptionInfoResponseBody
	e.call("exceptionInfo", args{"threadId": e.thread}, &info)
	e.contains(info.Description, `Root cause: NumberFormatException: For input string: "eighty"`)
	e.contains(info.Details.StackTrace, "Caught and dropped by Main.warmUp")
	var asked, told classFailures
	e.call("classFailures", nil, &asked)
	e.equal(len(asked.Report.Explanations), "1")
	e.contains(asked.HTML, "eighty")
	e.move("continue")
	e.event("classFailures", &told)
	e.contains(told.Text, "it ends thread main")
	e.expectExit(1)
}

func TestADeadlockPausesTheProgram(t *testing.T) {
	e := startAdapter(t).initialize()
	e.call("launch", args{"mainClass": "App", "classPaths": []string{javatest.Scenarios(t, "06-joins-lambda")[0].Dir + "/app.jar"}}, nil)
	e.call("configurationDone", nil, nil)
	e.equal(e.awaitStop("pause").Description, "Paused on a deadlock")
	e.contains(e.output("console"), "is a method of Table")
}
