package dap

import (
	"path/filepath"
	"strings"
	"testing"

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
	e.breakAt("Till", args{"line": e.line("Till", "print")})
	e.move("reverseContinue")
	e.expectStop("breakpoint", "Till", "print")
	e.equal(e.local("due").Value, "62")
}
