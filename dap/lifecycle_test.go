package dap

import (
	"bufio"
	"encoding/json"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	protocol "github.com/google/go-dap"

	"jdbg/internal/daptest"
	"jdbg/internal/javatest"
	"jdbg/internal/listen"
)

func TestLaunchFieldsReachTheProgramAndItsOutputStaysText(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a café")
	javatest.WriteFiles(t, dir, map[string]string{"note": "12345"})
	e := launchShop(t, "Echo", args{"args": `one "two words" ''`, "vmArgs": []string{"-Dsize=very large"}, "cwd": dir, "env": args{"SHOP": "open", "HOME": nil}})
	e.call("configurationDone", nil, nil)
	e.expectExit(3)
	e.equal(strings.Replace(e.output("stdout"), strings.Repeat("€", 100_000), "euros", 1), "one|two words|\nvery large open null\n5 -1\neuros\nContent-Length: 2\r\n\r\n{}")
	e.equal(e.output("stderr"), "bye")
	e.refused("threads", nil, "the program has ended")
	e.call("disconnect", nil, nil)
}

func TestWrongLaunchFieldsAreNamedAndTheNextLaunchWorks(t *testing.T) {
	t.Parallel()
	e := startAdapter(t).initialize()
	for want, config := range map[string]args{
		`"mainClass" or "program"`:           {"main": "A"},
		`"mainClass": there is no class A`:   {"mainClass": "A"},
		`not both`:                           {"mainClass": "A", "program": "A.java"},
		`"mainClass" needs a string`:         {"mainClass": 7},
		`"classPaths" needs a list`:          {"mainClass": "A", "classPaths": "."},
		`"sourcePaths" needs a string`:       {"mainClass": "A", "sourcePaths": []int{1}},
		`"stopOnEntry" needs true or false`:  {"mainClass": "A", "stopOnEntry": "yes"},
		`"args" needs a string or a list`:    {"mainClass": "A", "args": 1},
		`"vmArgs" has a quote`:               {"mainClass": "A", "vmArgs": `-Da="`},
		`Unrecognized option: -fly`:          {"mainClass": "A", "vmArgs": "-fly"},
		`"console" must be`:                  {"mainClass": "A", "console": "tty"},
		`"cwd": chdir /no/such`:              {"mainClass": "A", "cwd": "/no/such"},
		`"env": "A=B"`:                       {"mainClass": "A", "env": args{"A=B": ""}},
		`"program": stat /no/such.jar`:       {"program": "/no/such.jar"},
		`"program" needs a .java or .jar`:    {"program": "notes.txt"},
		`/no/such/jdk`:                       {"mainClass": "A", "javaHome": "/no/such/jdk"},
		`"mainClass" needs the name of a cl`: {"mainClass": "-version"},
	} {
		e.refused("launch", config, want)
	}
	e.refused("attach", args{"port": "x"}, `"port" needs`)
	e.call("launch", shopConfig(t, "Till", args{"noDebug": true, "stopOnEntry": true}), nil)
	e.refused("launch", shopConfig(t, "Till", nil), "already")
	e.breakAt("Till", args{"line": e.line("Till", "due")})
	e.call("configurationDone", nil, nil)
	e.expectExit(0)
}

func TestSourceFileIsCompiledSwappedAndRestarted(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "a café")
	file := filepath.Join(dir, "Server.java") // which is not its package's folder
	write := func(reply string) {
		text := strings.NewReplacer(`"old"`, reply, "\n", "\r\n").Replace(javatest.ReadFile(t, sourceOf("Server")))
		javatest.WriteFiles(t, dir, map[string]string{"Server.java": text})
	}
	write(`"old"`)
	e := startAdapter(t).initialize()
	e.call("launch", args{"program": file}, nil)
	set := e.setBreakpoints("setBreakpoints", args{"source": args{"path": file}}, args{"line": e.line("Server", "rest")})
	e.call("configurationDone", nil, nil)
	e.awaitStop("breakpoint")
	e.equal(e.frames[0].Source.Path, file)

	write(`1`)
	e.refused("redefineClasses", nil, "incompatible types")
	write(`"new"`)
	var swapped struct{ ChangedClasses []string }
	e.call("redefineClasses", nil, &swapped)
	e.equal(swapped.ChangedClasses, "[shop.Server]")
	e.move("continue")
	e.awaitStop("breakpoint")
	e.equal(e.local("reply").Value, `"new"`)

	e.call("restart", nil, nil)
	e.equal(e.awaitStop("breakpoint").HitBreakpointIds[0] == set[0].Id, "true")
	e.equal(e.output("stdout"), "open\nopen\n")
	e.move("terminate")
	e.expectExit(143)
	e.equal(e.output("stdout"), "open\nopen\nclosing\n")
}

func writeJar(t *testing.T, path string, files map[string]string) {
	javatest.Must(t, os.WriteFile(path, []byte(javatest.Jar(t, files)), 0o644))
}

func TestJarStopsOnEntryAndShowsItsSourceJar(t *testing.T) {
	t.Parallel()
	dir, text := t.TempDir(), javatest.ReadFile(t, sourceOf("Server"))
	writeJar(t, filepath.Join(dir, "shop.jar"), map[string]string{
		"META-INF/MANIFEST.MF": "Main-Class: shop.Server\n", "shop/Server.class": javatest.ReadFile(t, shopClasses(t)+"/shop/Server.class"),
	})
	writeJar(t, filepath.Join(dir, "shop-sources.jar"), map[string]string{"shop/Server.java": text})
	e := startAdapter(t).initialize()
	e.call("launch", args{"program": "shop.jar", "cwd": dir, "stopOnEntry": true}, nil)
	e.call("configurationDone", nil, nil)
	e.awaitStop("entry")
	source := e.frames[0].Source
	var body protocol.SourceResponseBody
	e.call("source", args{"sourceReference": source.SourceReference}, &body)
	e.equal(body.Content, text)
	e.refused("source", args{"sourceReference": 999}, "sourceReference 999")
	e.equal(e.setBreakpoints("setBreakpoints", args{"source": source}, args{"line": e.line("Server", "reply")})[0].Verified, "true")
	e.move("continue")
	e.awaitStop("breakpoint")
	e.equal(e.frames[0].Name, "Server.reply")

	var modules protocol.ModulesResponseBody
	e.call("modules", nil, &modules)
	e.equal([]string{modules.Modules[0].Name, modules.Modules[modules.TotalModules-1].Name}, "[java.base shop.jar]")
	var loaded protocol.LoadedSourcesResponseBody
	e.call("loadedSources", nil, &loaded)
	found := 0
	for _, other := range loaded.Sources {
		if other.SourceReference == source.SourceReference {
			found++
		}
	}
	e.equal(found, "1")
}

func TestLaunchedProgramEndsWithTheEditor(t *testing.T) {
	e := launchShop(t, "Server", nil)
	e.call("configurationDone", nil, nil)
	e.event("output", nil)
	e.stream.Close()
	javatest.Must(t, e.process.Wait())
}

// background starts a process, and returns it with its output and errors.
func background(t *testing.T, command javatest.Command) (*exec.Cmd, *bufio.Reader) {
	process := command.Prepare(t)
	output, err := process.StdoutPipe()
	javatest.Must(t, err)
	process.Stderr, process.Stdin = process.Stdout, strings.NewReader(command.Stdin)
	javatest.Must(t, process.Start())
	return process, bufio.NewReader(output)
}

// announcedPort reads the line that says where a process listens.
func announcedPort(t *testing.T, output *bufio.Reader) string {
	line, err := output.ReadString('\n')
	javatest.Must(t, err)
	return strings.TrimSpace(line[strings.LastIndexByte(line, ':')+1:])
}

func dial(t *testing.T, port string) *editor {
	conn, err := net.Dial("tcp", net.JoinHostPort(listen.Loopback, port))
	javatest.Must(t, err)
	return connect(t, conn, conn)
}

func TestTerminalGetsTheProgramsInputAndOutput(t *testing.T) {
	t.Parallel()
	e := startAdapter(t).initialize()
	launchInTerminal := func(opens bool) (seq int, asked protocol.RunInTerminalRequestArguments) {
		seq, err := e.Send("launch", shopConfig(t, "Echo", args{"console": "integratedTerminal", "stopOnEntry": true}))
		javatest.Must(t, err)
		request, err := e.Await(func(m *daptest.Message) bool { return m.Type == "request" })
		javatest.Must(t, err)
		javatest.Must(t, json.Unmarshal(request.Arguments, &asked))
		_, err = e.Write(args{"type": "response", "command": request.Command, "request_seq": request.Seq, "success": opens, "message": "no shell"})
		javatest.Must(t, err)
		return seq, asked
	}
	seq, _ := launchInTerminal(false)
	e.equal(e.Response(seq, nil), "the editor could not open a terminal: no shell")

	seq, asked := launchInTerminal(true)
	terminal, screen := background(t, javatest.Command{Path: asked.Args[0], Args: asked.Args[1:], Dir: asked.Cwd, Stdin: "A"})
	javatest.Must(t, e.Response(seq, nil))
	e.call("configurationDone", nil, nil)
	e.awaitStop("entry")
	e.move("continue")
	shown, err := screen.ReadString('{')
	javatest.Must(t, err)
	e.contains(shown, "\n0 65\n")
	e.expectExit(3)
	e.equal(e.output("stdout")+e.output("stderr"), "")
	e.call("disconnect", nil, nil)
	javatest.Must(t, terminal.Wait())
	javatest.Must(t, e.process.Wait())
}

func TestAttachedProgramOutlivesItsEditors(t *testing.T) {
	t.Parallel()
	program, output := background(t, javatest.Jdbg(t, "run", "--dap", "0", "-cp", shopClasses(t), "shop.Server"))
	port := announcedPort(t, output)
	attachAndStop := func(e *editor) {
		for err := e.Call("attach", args{"port": port}, nil); err != nil; err = e.Call("attach", args{"port": port}, nil) {
			if !strings.Contains(err.Error(), "another editor") { // whose death the program may not have seen yet
				t.Fatal(err)
			}
		}
		e.event("initialized", nil)
		e.breakAt("Server", args{"line": e.line("Server", "serve")})
		e.call("configurationDone", nil, nil)
		e.expectStop("breakpoint", "Server", "serve")
	}
	first, second := startAdapter(t).initialize(), startAdapter(t).initialize()
	attachAndStop(first)
	second.refused("attach", args{"port": port}, "another editor")
	first.refused("restart", nil, "launched")
	javatest.Must(t, first.process.Process.Kill())
	attachAndStop(second)
	second.call("disconnect", nil, nil)

	direct := dial(t, port).initialize()
	direct.refused("launch", args{"mainClass": "A"}, "use attach")
	attachAndStop(direct)
	direct.evaluate("repl", "running = false")
	direct.stream.Close()
	rest, err := io.ReadAll(output)
	javatest.Must(t, err)
	direct.equal(string(rest), "open\nclosing\n")
	javatest.Must(t, program.Wait())
}

func TestProgramCanWaitForItsEditor(t *testing.T) {
	t.Parallel()
	program, output := background(t, javatest.Jdbg(t, "run", "--dap", ":0", "--dap-wait", "-cp", shopClasses(t), "shop.Till"))
	e := startAdapter(t).initialize()
	e.call("attach", args{"hostName": listen.Loopback, "port": json.Number(announcedPort(t, output))}, nil)
	e.breakAt("Till", args{"line": e.line("Till", "first")})
	e.call("configurationDone", nil, nil)
	e.expectStop("breakpoint", "Till", "first")
	e.call("disconnect", args{"terminateDebuggee": true}, nil)
	e.equal(program.Wait(), "exit status 137")
}

func TestAttachingToAnotherKindOfPortIsExplained(t *testing.T) {
	t.Parallel()
	e := startAdapter(t).initialize()
	const agent = "-agentlib:jdwp=transport=dt_socket,server=y,address=127.0.0.1:0"
	for _, command := range []javatest.Command{javatest.Java(t, agent, "Main"), javatest.Jdbg(t, "run", agent, "Main")} {
		_, output := background(t, command)
		e.refused("attach", args{"port": announcedPort(t, output)}, "JDWP port")
	}
}

func TestListeningAdapterServesEachEditorAndNoBrowser(t *testing.T) {
	t.Parallel()
	_, output := background(t, javatest.Jdbg(t, "dap", "--listen", "0"))
	port := announcedPort(t, output)
	browser := dial(t, port)
	_, err := io.WriteString(browser.stream, "POST / HTTP/1.1\r\nHost: localhost\r\n\r\n")
	javatest.Must(t, err)
	if browser.Call("initialize", nil, nil) == nil {
		t.Error("a request that followed HTTP's headers was served")
	}
	for _, e := range []*editor{dial(t, port), dial(t, port)} {
		e.initialize().call("launch", shopConfig(t, "Till", nil), nil)
		e.call("configurationDone", nil, nil)
		e.expectExit(0)
		e.contains(e.output("stdout"), "due 62\n")
	}
}
