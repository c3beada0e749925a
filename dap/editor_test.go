package dap

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	protocol "github.com/google/go-dap"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"jdbg/internal/daptest"
	"jdbg/internal/javatest"
)

type args = daptest.Args

// succeeded holds the commands that some test has seen succeed.
var succeeded sync.Map

// TestMain fails a whole run in which some request that the adapter handles never succeeded.
func TestMain(m *testing.M) {
	status := m.Run()
	if status == 0 && flag.Lookup("test.run").Value.String()+flag.Lookup("test.skip").Value.String()+flag.Lookup("test.list").Value.String() == "" {
		for command := range newFeatures().handlers {
			if _, ok := succeeded.Load(command); !ok {
				fmt.Printf("FAIL: no test covers the request %q\n", command)
				status = 1
			}
		}
	}
	os.Exit(status)
}

// schemas returns a function that compiles a definition of the protocol's JSON schema, which go-dap ships.
var schemas = sync.OnceValue(func() func(name string) (*jsonschema.Schema, error) {
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/google/go-dap").Output()
	file := filepath.Join(strings.TrimSpace(string(dir)), "cmd", "gentypes", "debugProtocol.json")
	var mu sync.Mutex
	compiler := jsonschema.NewCompiler()
	return func(name string) (*jsonschema.Schema, error) {
		if err != nil {
			return nil, err
		}
		mu.Lock()
		defer mu.Unlock()
		return compiler.Compile(file + "#/definitions/" + name)
	}
})

func checkSchema(m *daptest.Message, raw []byte) error {
	name := m.Command + m.Event
	if m.Success {
		succeeded.Store(name, true)
	}
	if m.Type == "response" && !m.Success {
		name = "error"
	}
	capital := func(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
	if name = capital(name); name == "RedefineClasses" || name == "ClassFailures" { // jdbg's own
		name = ""
	}
	schema, err := schemas()(name + capital(m.Type))
	if err != nil {
		return err
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(raw))
	if err == nil {
		err = schema.Validate(value)
	}
	if err != nil {
		return fmt.Errorf("%s\nbreaks the schema: %w", raw, err)
	}
	return nil
}

// editor drives an adapter, and fails the test at anything unexpected.
type editor struct {
	*testing.T
	*daptest.Client
	process *exec.Cmd // nil on a socket
	stream  io.WriteCloser
	thread  int                   // of the last stop
	frames  []protocol.StackFrame // and its stack
}

func connect(t *testing.T, in io.Reader, out io.WriteCloser) *editor {
	e := &editor{T: t, Client: daptest.New(in, out), stream: out}
	seq := 0
	e.Check = func(m *daptest.Message, raw []byte) error {
		if seq++; m.Seq != seq {
			return fmt.Errorf("message %d has seq %d", seq, m.Seq)
		}
		return checkSchema(m, raw)
	}
	t.Cleanup(func() { out.Close() })
	return e
}

// startAdapter starts `jdbg dap`, and says nothing to it.
func startAdapter(t *testing.T) *editor {
	process := javatest.Jdbg(t, "dap").Prepare(t)
	process.Stderr = os.Stderr
	in, err := process.StdoutPipe()
	javatest.Must(t, err)
	out, err := process.StdinPipe()
	javatest.Must(t, err)
	javatest.Must(t, process.Start())
	t.Cleanup(func() { _, _ = io.Copy(io.Discard, in); _ = process.Wait() })
	e := connect(t, in, out)
	e.process = process
	return e
}

func (e *editor) initialize() *editor {
	e.call("initialize", args{
		"adapterID": "jdbg", "supportsRunInTerminalRequest": true, "supportsProgressReporting": true,
		"supportsInvalidatedEvent": true, "supportsVariablePaging": true,
	}, nil)
	return e
}

func sourceOf(class string) string { return javatest.Path("dap", "testdata", "shop", class+".java") }

func shopClasses(t *testing.T) string {
	sources, err := filepath.Glob(sourceOf("*"))
	javatest.Must(t, err)
	return javatest.Compile(t, sources...)
}

func shopConfig(t *testing.T, class string, more args) args {
	config := args{"mainClass": "shop." + class, "classPaths": []string{shopClasses(t)}, "sourcePaths": []string{javatest.Path("dap", "testdata")}}
	maps.Copy(config, more)
	return config
}

// launchShop starts a program of testdata/shop in a parallel test, and stops short of configurationDone.
func launchShop(t *testing.T, class string, more args) *editor {
	t.Parallel()
	e := startAdapter(t).initialize()
	e.call("launch", shopConfig(t, class, more), nil)
	e.event("initialized", nil)
	return e
}

// stoppedAt runs a program of testdata/shop to a marked line, and clears the breakpoint.
func stoppedAt(t *testing.T, class, mark string, programArgs ...string) *editor {
	e := launchShop(t, class, args{"args": programArgs})
	e.breakAt(class, args{"line": e.line(class, mark)})
	e.call("configurationDone", nil, nil)
	e.expectStop("breakpoint", class, mark)
	e.breakAt(class)
	return e
}

func (e *editor) equal(got any, want string) {
	e.Helper()
	if text := fmt.Sprint(got); text != want {
		e.Errorf("got  %s\nwant %s", text, want)
	}
}

func (e *editor) contains(got, want string) {
	e.Helper()
	if !strings.Contains(got, want) {
		e.Errorf("%q lacks %q", got, want)
	}
}

func (e *editor) call(command string, arguments args, body any) {
	e.Helper()
	javatest.Must(e.T, e.Call(command, arguments, body))
}

// refused makes a request that must fail, with a message that has some text.
func (e *editor) refused(command string, arguments args, text string) {
	e.Helper()
	err := e.Call(command, arguments, nil)
	refusal, ok := errors.AsType[*daptest.Refusal](err)
	if !ok {
		e.Fatalf("%s %v gave %v, and not a refusal", command, arguments, err)
	}
	e.contains(refusal.Full, text)
}

func (e *editor) event(name string, body any) {
	e.Helper()
	if err := e.Event(name, body); err != nil {
		e.Fatalf("%v\n%s", err, e.output(""))
	}
}

// output returns the output of a category, or of all, that has arrived so far.
func (e *editor) output(category string) string {
	var text strings.Builder
	for _, m := range e.Unclaimed {
		var body protocol.OutputEventBody
		if m.Event == "output" && json.Unmarshal(m.Body, &body) == nil && (category == "" || body.Category == category) {
			text.WriteString(body.Output)
		}
	}
	return text.String()
}

// line returns the number of the line that ends with a marking comment.
func (e *editor) line(class, mark string) int {
	e.Helper()
	lines := strings.Split(javatest.ReadFile(e, sourceOf(class)), "\n")
	i := slices.IndexFunc(lines, func(line string) bool { return strings.HasSuffix(line, "// "+mark) })
	if i < 0 {
		e.Fatalf("%s has no mark %q", class, mark)
	}
	return i + 1
}

func (e *editor) setBreakpoints(command string, arguments args, breakpoints ...args) []protocol.Breakpoint {
	e.Helper()
	var body protocol.SetBreakpointsResponseBody
	arguments["breakpoints"] = append([]args{}, breakpoints...)
	if e.call(command, arguments, &body); len(body.Breakpoints) != len(breakpoints) {
		e.Fatalf("%s answered %v with %v", command, breakpoints, body.Breakpoints)
	}
	return body.Breakpoints
}

func (e *editor) breakAt(class string, breakpoints ...args) []protocol.Breakpoint {
	e.Helper()
	return e.setBreakpoints("setBreakpoints", args{"source": args{"path": sourceOf(class)}}, breakpoints...)
}

// awaitStop waits for a stop, and fetches its stack.
func (e *editor) awaitStop(reason string) (stop protocol.StoppedEventBody) {
	e.Helper()
	e.event("stopped", &stop)
	var stack protocol.StackTraceResponseBody
	e.call("stackTrace", args{"threadId": stop.ThreadId, "levels": 20}, &stack)
	e.thread, e.frames = stop.ThreadId, stack.StackFrames
	e.equal(stop.Reason, reason)
	return stop
}

func (e *editor) expectStop(reason, class, mark string) protocol.StoppedEventBody {
	e.Helper()
	stop := e.awaitStop(reason)
	if top := e.frames[0]; top.Source == nil || top.Source.Path != sourceOf(class) || top.Line != e.line(class, mark) {
		e.Fatalf("stopped in %s at %v:%d, and not at %q", top.Name, top.Source, top.Line, mark)
	}
	return stop
}

// move makes a request that takes the stopped thread, such as next.
func (e *editor) move(command string) {
	e.Helper()
	e.call(command, args{"threadId": e.thread}, nil)
}

func (e *editor) expectExit(status int) {
	e.Helper()
	m, err := e.Await(func(m *daptest.Message) bool { return m.Event == "exited" || m.Event == "stopped" })
	javatest.Must(e.T, err)
	e.equal(string(m.Body), fmt.Sprintf(`{"exitCode":%d}`, status))
	e.event("terminated", nil)
}

// scope returns the variablesReference of a scope of the top frame.
func (e *editor) scope(name string) int {
	e.Helper()
	var body protocol.ScopesResponseBody
	e.call("scopes", args{"frameId": e.frames[0].Id}, &body)
	i := slices.IndexFunc(body.Scopes, func(s protocol.Scope) bool { return s.Name == name })
	if i < 0 {
		e.Fatalf("no scope %q in %v", name, body.Scopes)
	}
	return body.Scopes[i].VariablesReference
}

// rows are variables that print as name=value.
type rows []protocol.Variable

func (r rows) String() string {
	var texts []string
	for _, v := range r {
		texts = append(texts, v.Name+"="+v.Value)
	}
	return strings.Join(texts, "; ")
}

func (e *editor) variables(reference int, paging ...args) rows {
	e.Helper()
	var body protocol.VariablesResponseBody
	arguments := args{"variablesReference": reference}
	for _, more := range paging {
		maps.Copy(arguments, more)
	}
	e.call("variables", arguments, &body)
	return body.Variables
}

func (e *editor) child(reference int, name string) protocol.Variable {
	e.Helper()
	children := e.variables(reference)
	i := slices.IndexFunc(children, func(v protocol.Variable) bool { return v.Name == name })
	if i < 0 {
		e.Fatalf("no variable %q in %v", name, children)
	}
	return children[i]
}

func (e *editor) local(name string) protocol.Variable {
	e.Helper()
	return e.child(e.scope("Locals"), name)
}

func (e *editor) asking(context, expression string) args {
	return args{"expression": expression, "context": context, "frameId": e.frames[0].Id}
}

func (e *editor) evaluate(context, expression string) (body protocol.EvaluateResponseBody) {
	e.Helper()
	e.call("evaluate", e.asking(context, expression), &body)
	return body
}
