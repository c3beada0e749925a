package dap

import (
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	protocol "github.com/google/go-dap"

	"jdbg/internal/daptest"
	"jdbg/internal/javatest"
)

func TestMalformedAndMisplacedRequestsAreNamed(t *testing.T) {
	t.Parallel()
	e := startAdapter(t)
	e.refused("threads", nil, "threads came before initialize")
	e.initialize()
	for raw, want := range map[string]string{
		"Content-Length: 5\r\n\r\n{oops":                                   "invalid character",
		"Content-Length: 2\r\n\r\n[]":                                      "expected an object",
		"Content-Length: 2\r\n\r\n{}":                                      `must be "request"`,
		"Content-Length: many\r\n\r\n{}":                                   "header format",
		"Content-Length: 99999999999999999999\r\n\r\n{}":                   "out of range",
		"Content-Type: json\r\n\r\n{}":                                     "header format",
		"Content-Length: 6000000\r\n\r\n" + strings.Repeat(" ", 6_000_000): "content length over",
	} {
		_, err := io.WriteString(e.stream, raw)
		javatest.Must(t, err)
		e.refused("fly", nil, `no request "fly"`)
		e.contains(e.Response(0, nil).Error(), want)
	}
	e.refused("initialize", nil, "twice")
	e.refused("stackTrace", args{"threadId": "main"}, `"threadId" needs an integer`)
	e.refused("stackTrace", args{"threadId": 1}, "before launch")
	e.call("launch", shopConfig(t, "Till", args{"stopOnEntry": true}), nil)
	e.refused("continue", nil, "before configurationDone")
	e.call("configurationDone", nil, nil)
	e.refused("configurationDone", nil, "twice")
	e.expectStop("entry", "Till", "first")

	frame, locals := e.frames[0].Id, e.scope("Locals")
	e.refused("scopes", args{"frameId": locals}, "frameId")
	e.refused("exceptionInfo", args{"threadId": e.thread}, "exception")
	e.refused("next", args{"threadId": 999}, "threadId 999")
	e.move("next")
	e.awaitStop("step")
	e.refused("scopes", args{"frameId": frame}, "frameId")
	e.refused("variables", args{"variablesReference": locals}, "variablesReference")
}

func TestRandomArgumentsNeverReachABug(t *testing.T) {
	e := stoppedAt(t, "Till", "print")
	e.Check = func(m *daptest.Message, _ []byte) error {
		if strings.Contains(m.Message, "internal error") {
			t.Errorf("%s: %s", m.Command, m.Message)
		}
		return nil
	}
	moving := []string{"continue", "next", "stepIn", "stepOut", "stepBack", "reverseContinue", "restartFrame", "restart", "terminate", "disconnect"}
	commands := slices.DeleteFunc(slices.Sorted(maps.Keys(newFeatures().handlers)), func(c string) bool { return slices.Contains(moving, c) })
	numbers := []any{0, 1, 2, -1, 43, 1 << 31, -1 << 62, 1<<63 - 1, e.thread, e.frames[0].Id, e.scope("Locals"), e.local("stock").VariablesReference, e.local("coins").VariablesReference}
	texts := []any{"", "due", "[0]", "[-1]", "[9]", "till.", "(", "{", "\x00é😀", "indexed", "Till.main@3", sourceOf("Till"), "/", e.frames[0].InstructionPointerReference}
	random := rand.New(rand.NewPCG(1, 2))
	fill := func() args {
		arguments := args{}
		for name := range strings.FieldsSeq("threadId frameId variablesReference start count startFrame levels line endLine column offset instructionOffset instructionCount sourceReference startModule moduleCount") {
			arguments[name] = numbers[random.IntN(len(numbers))]
		}
		for name := range strings.FieldsSeq("name value expression text filter path memoryReference instructionReference dataId condition hitCondition logMessage") {
			arguments[name] = texts[random.IntN(len(texts))]
		}
		return arguments
	}
	for range 1500 {
		arguments := fill()
		arguments["source"], arguments["breakpoints"] = fill(), []args{fill()}
		if command := commands[random.IntN(len(commands))]; command != "loadedSources" {
			_ = e.Call(command, arguments, nil)
		}
	}
	e.call("threads", nil, nil)
}

func TestReaderFindsTheMessageAfterAnyDamage(t *testing.T) {
	frame := func(content string) string {
		var framed strings.Builder
		javatest.Must(t, protocol.WriteBaseMessage(&framed, []byte(content)))
		return framed.String()
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		damaged := []byte(frame(`{"seq":2,"type":"request"}`))
		damaged[random.IntN(len(damaged))] = byte(random.Uint32())
		// A length that has grown swallows what follows, so there is room for that.
		r := newReader(strings.NewReader(frame(`{}`) + string(damaged) + strings.Repeat(" ", 1000) + "\r\n\r\n" + frame(`{"seq":99}`)))
		for m, err := r.next(); m.Seq != 99; m, err = r.next() {
			if _, survivable := err.(malformed); err != nil && !survivable { //nolint:errorlint // it is never wrapped
				t.Fatalf("after %q: %v", damaged, err)
			}
		}
	}
}
