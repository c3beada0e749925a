package dap

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	protocol "github.com/google/go-dap"

	"jdbg/internal/javatest"
)

func TestStepsBackAndReplaysWithoutRepeatingOutput(t *testing.T) {
	e := stoppedAt(t, "Till", "due")
	e.move("next")
	e.expectStop("step", "Till", "print")
	e.move("next")
	e.awaitStop("step")
	e.move("stepBack")
	e.expectStop("step", "Till", "print")
	e.equal(e.local("due").Value, "62")
	e.refused("setVariable", args{"variablesReference": e.scope("Locals"), "name": "due", "value": "1"}, "past")
	e.breakAt("Till", args{"line": e.line("Till", "multiply")})
	e.move("reverseContinue")
	e.expectStop("breakpoint", "Till", "multiply")
	e.move("reverseContinue")
	e.contains(e.awaitStop("pause").Text, "start of the recording")
	e.move("continue")
	e.expectStop("breakpoint", "Till", "multiply")
	e.move("continue")
	e.expectExit(0)
	e.equal(strings.Count(e.output("stdout"), "due 62\n"), "1")
}

func TestReplaysASavedRun(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "run.jdbg")
	printed := javatest.Jdbg(t, "run", "--record", file, "-cp", shopClasses(t), "shop.Till").Output(t)
	e := startAdapter(t).initialize()
	e.call("launch", args{"recording": file, "sourcePaths": []string{javatest.Path("dap", "testdata")}}, nil)
	e.call("configurationDone", nil, nil)
	e.contains(e.awaitStop("pause").Text, "end of the recording")
	e.equal(e.output("stdout"), printed)
	e.move("stepBack")
	e.awaitStop("step")
	e.equal(e.frames[0].Name, "Till.main")
	e.breakAt("Till", args{"line": e.line("Till", "print")})
	e.move("reverseContinue")
	e.expectStop("breakpoint", "Till", "print")
	e.equal(e.local("due").Value, "62")
}

func TestGoesBackFromTheExit(t *testing.T) {
	for _, c := range []struct {
		args   []string
		line   int // after the mark
		mark   string
		status int
	}{{nil, 4, "lambda", 0}, {[]string{"refund"}, 0, "refuse", 1}} {
		t.Run(c.mark, func(t *testing.T) {
			e := launchShop(t, "Till", args{"args": c.args})
			e.call("setExceptionBreakpoints", args{"filters": []string{"exit"}}, nil)
			e.call("configurationDone", nil, nil)
			e.equal(e.awaitStop("pause").Description, "Paused on exit")
			var threads protocol.ThreadsResponseBody
			if e.call("threads", nil, &threads); !slices.ContainsFunc(threads.Threads, func(t protocol.Thread) bool { return t.Id == e.thread }) {
				t.Errorf("thread %d is not among %v", e.thread, threads.Threads)
			}
			e.move("stepBack")
			e.awaitStop("step")
			e.equal(e.frames[0].Line, fmt.Sprint(e.line("Till", c.mark)+c.line))
			e.breakAt("Till", args{"line": e.line("Till", "print")})
			e.move("reverseContinue")
			e.expectStop("breakpoint", "Till", "print")
			e.move("continue")
			e.equal(e.awaitStop("pause").Description, "Paused on exit")
			e.move("continue")
			e.expectExit(c.status)
			e.equal(strings.Contains(e.output("console"), "tick Program Exit"), "false")
		})
	}
}

func TestAFailedRunEndsTheSessionAndSaysHowToGoBack(t *testing.T) {
	e := launchShop(t, "Till", args{"args": []string{"refund"}})
	e.call("configurationDone", nil, nil)
	e.expectExit(1)
	e.contains(e.output("console"), "tick Program Exit")
}
