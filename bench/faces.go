package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	protocol "github.com/google/go-dap"
	"github.com/gorilla/websocket"

	"jdbg/internal/daptest"
)

type verbs = map[string]func(arg string) string

// process is a child that is talked to. Its errors come among its output.
type process struct {
	cmd *exec.Cmd
	in  io.Writer
	out *bufio.Reader
}

func (p *process) start(command ...string) {
	p.cmd = exec.Command(command[0], command[1:]...)
	p.in, p.out = must(p.cmd.StdinPipe()), bufio.NewReader(must(p.cmd.StdoutPipe()))
	p.cmd.Stderr = p.cmd.Stdout
	check(p.cmd.Start())
}

func (p *process) quit() {
	if p.cmd != nil && p.cmd.Process != nil {
		_ = p.cmd.Process.Kill()
		_ = p.cmd.Wait()
	}
	p.cmd = nil
}

// readTo reads up to the end of a text.
func (p *process) readTo(end string) string {
	var text strings.Builder
	for !strings.HasSuffix(text.String(), end) {
		part, err := p.out.ReadSlice(end[len(end)-1])
		if text.Write(part); err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			panic(fmt.Errorf("%w after %.2000s", err, text.String()))
		}
	}
	return text.String()
}

// ask gives a line, and returns the answer up to its end.
func (p *process) ask(line, end string) string {
	must(io.WriteString(p.in, line+"\n"))
	return p.readTo(end)
}

// The times of the command line are those of whole processes.
func commandLineFace(w *workload) face {
	run := func(command ...string) string { return must(measure(command...)).output }
	return face{verbs{
		"start":       func(method string) string { return run(append(w.command("run"), "and end")...) + method },
		"explain":     func(string) string { return run(append(w.command("explain"), "and end")...) },
		"disassemble": func(method string) string { return run(w.binary, "disasm", "-cp", w.classes, method) },
	}, func() {}}
}

const prompt = "(jdbg) "

func replFace(w *workload) face {
	var p process
	say := func(commands ...string) (answers string) {
		for _, command := range commands {
			_, answer, _ := strings.Cut(p.ask(command, prompt), "\n") // after the echo
			if answers += answer; strings.Contains(answer, "Error: ") && command != "why all" {
				panic(answer)
			}
		}
		return answers
	}
	as := func(command string) func(string) string {
		return func(arg string) string { return say(command + " " + arg) }
	}
	until := func(command string) string {
		say(command)
		defer say("clear")
		return say("continue")
	}
	return face{verbs{
		"start": func(method string) string {
			p.start(w.command("debug")...)
			p.readTo(prompt)
			return until("break " + method)
		},
		"until":    func(place string) string { return until("break " + place) },
		"watch":    func(storage string) string { return until("watch " + storage) },
		"trace":    func(method string) string { return say("trace " + method + " {left} left") },
		"break":    func(method string) string { return say("break "+method, "clear") },
		"step":     func(string) string { return say("next", "locals") },
		"back":     func(string) string { return say("rev next", "locals") },
		"locals":   func(string) string { return say("locals", "operands") },
		"elements": func(name string) string { return say(fmt.Sprint("dump ", name, " from ", 100_000*w.scale-50)) },
		"call":     func(method string) string { return say("print " + method + "()") },
		"explain":  func(string) string { return say("why all") },
		"swap": func(string) string {
			w.change()
			return say("reload")
		},
		"stack": as("bt 20000"), "threads": as("threads"), "evaluate": as("print"), "instances": as("instances"), "retainers": as("retainers"),
		"why": as("why"), "classes": as("loaders"), "disassemble": as("disasm"), "last-write": as("last-write"),
	}, p.quit}
}

// The verbs of JDWP are in features/Client.java, which runs on HotSpot.
func jdwpFace(w *workload) face {
	var client, debuggee process
	var port string
	f := face{verbs{
		"start": func(method string) string {
			debuggee.start(w.command("run", "-agentlib:jdwp=transport=dt_socket,address=127.0.0.1:"+port)...)
			return client.ask("start "+method, "\n")
		},
		"swap": func(string) string { return client.ask("swap "+w.change(), "\n") },
	}, func() {
		client.quit()
		debuggee.quit()
	}}
	f.verbs["prepare"] = func(string) string {
		client.start(w.jdk.Tool("java"), "-cp", w.classes, "Client")
		port = strings.TrimSpace(client.readTo("\n"))
		return ""
	}
	for verb := range strings.FieldsSeq("until watch break step locals stack threads elements call instances retainers classes disassemble") {
		f.verbs[verb] = func(arg string) string { return client.ask(verb+" "+arg, "\n") }
	}
	return f
}

// editor asks what VS Code does.
type editor struct {
	process
	*daptest.Client
	thread int
	frame  protocol.StackFrame
	locals []protocol.Variable
}

type args = daptest.Args

func (e *editor) call(command string, arguments args, body any) {
	check(e.Call(command, arguments, body))
}

func (e *editor) text(command string, arguments args) string {
	var body json.RawMessage
	e.call(command, arguments, &body)
	return string(body)
}

// move makes a request that ends in a stop, and then looks at the stack and the variables.
func (e *editor) move(command string) string {
	var stop protocol.StoppedEventBody
	var stack protocol.StackTraceResponseBody
	e.call(command, args{"threadId": e.thread}, nil)
	check(e.Event("stopped", &stop))
	e.thread, e.Unclaimed = stop.ThreadId, nil
	e.call("stackTrace", args{"threadId": e.thread, "levels": 20}, &stack)
	e.frame = stack.StackFrames[0]
	return e.frame.Name + e.variables(1)
}

// variables opens the first few scopes.
func (e *editor) variables(count int) string {
	var body protocol.ScopesResponseBody
	e.call("scopes", args{"frameId": e.frame.Id}, &body)
	for _, scope := range slices.Backward(body.Scopes[:count]) {
		var list protocol.VariablesResponseBody
		e.call("variables", args{"variablesReference": scope.VariablesReference}, &list)
		e.locals = list.Variables
	}
	return fmt.Sprint(e.locals)
}

// with sets the only breakpoint of a kind for the length of an action.
func (e *editor) with(kind string, breakpoint args, action func() string) string {
	e.call("set"+kind+"Breakpoints", args{"breakpoints": []args{breakpoint}}, nil)
	defer e.call("set"+kind+"Breakpoints", args{"breakpoints": []args{}}, nil)
	return action()
}

func dapFace(w *workload) face {
	var e editor
	proceed := func() string { return e.move("continue") }
	evaluate := func(text string) string {
		return e.text("evaluate", args{"expression": text, "frameId": e.frame.Id, "context": "repl"})
	}
	return face{verbs{
		"start": func(method string) string {
			e.start(w.binary, "dap")
			e.Client = daptest.New(e.out, e.in)
			e.call("initialize", args{"adapterID": "jdbg"}, nil)
			e.call("launch", args{"mainClass": "Shop", "classPaths": []string{w.classes}, "args": fmt.Sprint(w.scale), "vmArgs": w.options, "javaHome": w.jdk.Home}, nil)
			e.call("setExceptionBreakpoints", args{"filters": []string{"uncaught"}}, nil)
			return e.with("Function", args{"name": method}, func() string { return e.move("configurationDone") })
		},
		"until": func(place string) string {
			method, condition, _ := strings.Cut(place, " if ")
			return e.with("Function", args{"name": method, "condition": condition}, proceed)
		},
		"watch": func(storage string) string {
			var info protocol.DataBreakpointInfoResponseBody
			e.call("dataBreakpointInfo", args{"name": storage, "frameId": e.frame.Id}, &info)
			return e.with("Data", args{"dataId": info.DataId}, proceed)
		},
		"trace": func(method string) string {
			source := filepath.Join(w.root, "bench", "features", "Shop.java")
			before, _, _ := strings.Cut(string(must(os.ReadFile(source))), "void "+strings.TrimPrefix(method, "Shop."))
			return e.text("setBreakpoints", args{"source": args{"path": source}, "breakpoints": []args{{"line": 1 + strings.Count(before, "\n"), "logMessage": "{left} left"}}})
		},
		"elements": func(name string) string {
			holder := e.locals[slices.IndexFunc(e.locals, func(v protocol.Variable) bool { return v.Name == name })]
			return e.text("variables", args{"variablesReference": holder.VariablesReference, "filter": "indexed", "start": holder.IndexedVariables - 50, "count": 50})
		},
		"swap": func(string) string {
			w.change()
			return e.text("redefineClasses", nil)
		},
		"break": func(method string) string {
			return e.with("Function", args{"name": method}, func() string { return "" })
		},
		"step":     func(string) string { return e.move("next") },
		"back":     func(string) string { return e.move("stepBack") },
		"locals":   func(string) string { return e.variables(2) },
		"stack":    func(string) string { return e.text("stackTrace", args{"threadId": e.thread}) },
		"threads":  func(string) string { return e.text("threads", nil) },
		"explain":  func(string) string { return e.text("classFailures", args{"all": true}) },
		"call":     func(method string) string { return evaluate(method + "()") },
		"evaluate": evaluate,
		"disassemble": func(string) string {
			return e.text("disassemble", args{"memoryReference": e.frame.InstructionPointerReference, "instructionCount": 12 * 100 * w.scale})
		},
	}, e.quit}
}

// browser asks what the page does. Its times leave out the drawing.
type browser struct {
	process
	socket  *websocket.Conn
	methods map[string]int
	state   struct {
		Phase       string
		Stops       int
		Frames      []struct{ Method int }
		Breakpoints []struct{ ID int }
	}
}

func (b *browser) call(command string, arguments args, result any) string {
	var reply struct {
		ID     int
		Result json.RawMessage
		Error  string
	}
	arguments["id"], arguments["command"] = 1, command
	for check(b.socket.WriteJSON(arguments)); reply.ID == 0; {
		check(b.socket.ReadJSON(&reply))
	}
	if reply.Error != "" {
		panic(reply.Error)
	} else if result != nil {
		check(json.Unmarshal(reply.Result, result))
	}
	return string(reply.Result)
}

func (b *browser) look() string { return b.call("state", args{}, &b.state) }

func (b *browser) move(command string, arguments args) string {
	stops := b.state.Stops
	b.call(command, arguments, nil)
	for state := b.look(); ; state = b.look() {
		if b.state.Stops != stops || b.state.Phase == "ended" {
			return state
		}
		check(b.socket.ReadJSON(&struct{}{})) // the news of a change
	}
}

// with sets a breakpoint on a method for the length of an action.
func (b *browser) with(method string, action func() string) string {
	if b.methods == nil {
		b.learn()
	}
	b.call("break", args{"method": b.methods[method]}, nil)
	b.look()
	defer b.call("clear", args{"breakpoint": b.state.Breakpoints[len(b.state.Breakpoints)-1].ID}, nil)
	return action()
}

// learn finds the numbers of the workload's methods, as browsing to them would.
func (b *browser) learn() {
	type named struct {
		ID   int
		Name string
	}
	var atlas struct{ Classes []named }
	b.call("atlas", args{}, &atlas)
	b.methods = map[string]int{}
	for _, c := range atlas.Classes {
		var class struct{ Methods []named }
		if c.Name == "Shop" || c.Name == "Rules" {
			b.call("class", args{"class": c.ID}, &class)
		}
		for _, m := range class.Methods {
			b.methods[c.Name+"."+strings.Split(m.Name, "(")[0]] = m.ID
		}
	}
}

func pageFace(w *workload) face {
	var b browser
	look := func(string) string { return b.look() }
	return face{verbs{
		"start": func(method string) string {
			b.start(w.command("debug", "--web")...)
			host, token, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(b.readTo("\n")), "jdbg: the page is at http://"), "/")
			b.readTo(prompt)
			b.ask("break "+method, prompt)
			socket, response, err := websocket.DefaultDialer.Dial("ws://"+host+"/socket"+token, http.Header{"Origin": {"http://" + host}})
			check(err)
			check(response.Body.Close())
			b.socket, b.state.Stops = socket, 0
			return b.move("continue", args{})
		},
		"until":   func(method string) string { return b.with(method, func() string { return b.move("continue", args{}) }) },
		"break":   func(method string) string { return b.with(method, func() string { return "" }) },
		"step":    func(string) string { return b.move("step", args{"step": "over"}) },
		"back":    func(string) string { return b.move("step", args{"step": "over", "back": true}) },
		"why":     func(class string) string { return b.call("why", args{"name": class}, nil) },
		"explain": func(string) string { return b.call("report", args{"all": true}, nil) },
		"classes": func(string) string { return b.call("atlas", args{}, nil) },
		"locals":  look, "threads": look,
		"disassemble": func(string) string { return b.call("method", args{"method": b.state.Frames[0].Method}, nil) },
	}, b.quit}
}
