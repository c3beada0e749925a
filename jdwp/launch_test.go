package jdwp

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jdbg/internal/javatest"
)

// process is the jdbg binary, seen as a served program.
func process(t *testing.T, command javatest.Command) (*served, io.Closer) {
	reader, writer, err := os.Pipe()
	ensure(t, err)
	cmd := command.Prepare(t)
	cmd.Stdout, cmd.Stderr = writer, writer
	input, err := cmd.StdinPipe()
	ensure(t, err)
	ensure(t, cmd.Start())
	writer.Close()
	return &served{TB: t, output: reader}, input
}

func jar(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	javatest.WriteFiles(t, dir, map[string]string{"made.jar": javatest.Jar(t, files)})
	return filepath.Join(dir, "made.jar")
}

func TestTheCommandLinesOfIDEsAndBuildToolsReachABreakpoint(t *testing.T) {
	t.Parallel()
	classes := javatest.Compile(t, "testdata/Till.java")
	agent := jar(t, map[string]string{
		"META-INF/MANIFEST.MF": "Premain-Class: Transformer\nCan-Retransform-Classes: true\n",
		"Transformer.class":    javatest.ReadFile(t, filepath.Join(javatest.Compile(t, "testdata/Transformer.java"), "Transformer.class")),
	})
	booter := jar(t, map[string]string{"META-INF/MANIFEST.MF": "Main-Class: Till\nClass-Path: fi\n le:" + classes + "/\n"})
	const till = " -cp CLASSES Till"
	for name, line := range map[string]string{
		"IntelliJ":           "-agentlib:jdwp=transport=dt_socket,address=127.0.0.1:PORT,suspend=y,server=n -javaagent:AGENT=file:///capture.props -Dfile.encoding=UTF-8" + till,
		"VS Code, terminal":  "-agentlib:jdwp=transport=dt_socket,server=n,suspend=y,address=localhost:PORT -XX:+ShowCodeDetailsInExceptionMessages" + till,
		"VS Code, console":   "-Xdebug -Xnoagent -Djava.compiler=NONE -Xrunjdwp:transport=dt_socket,address=localhost:PORT,server=n,suspend=y" + till,
		"VS Code, debugjava": till,
		"Eclipse":            "-agentlib:jdwp=transport=dt_socket,suspend=y,address=localhost:PORT -javaagent:AGENT -XX:+ShowCodeDetailsInExceptionMessages" + till,
		"Surefire":           "-Xdebug -Xnoagent -Djava.compiler=NONE -Xrunjdwp:transport=dt_socket,server=y,suspend=y,address=0 -jar BOOTER",
		"Gradle":             "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=0 -ea" + till,
	} {
		t.Run(name, func(t *testing.T) {
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			ensure(t, err)
			defer listener.Close()
			values := strings.NewReplacer("PORT", fmt.Sprint(listener.Addr().(*net.TCPAddr).Port), "AGENT", agent, "BOOTER", booter, "CLASSES", classes)
			command := javatest.Jdbg(t, "run")
			for word := range strings.FieldsSeq(line) {
				command.Args = append(command.Args, values.Replace(word))
			}
			if line == till {
				command.Env = append(command.Env, "JAVA_TOOL_OPTIONS=-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=0")
			}
			program, _ := process(t, command)
			var p peer
			if strings.Contains(line, "PORT") {
				conn, err := listener.Accept()
				ensure(t, err)
				p = program.greet(conn)
			} else {
				p = program.attach(program.port())
			}
			if s := p.runToMain(); strings.Contains(line, "AGENT") {
				p.stopDespiteRetransformation(s)
				program.await("transformed\ntransformed\n")
			}
			p.get(1, 6)
			program.await("total 60\n")
		})
	}
}

func (p peer) stopDespiteRetransformation(s stop) {
	p.get(15, 1, byte(2), byte(2), 1, byte(7), byte(1), s.class, s.total, uint64(0))
	agent := binary.BigEndian.Uint64(p.get(1, 2, "LTransformer;").data[5:])
	p.get(3, 3, agent, s.thread, p.method(agent, "retransform"), 0, 1)
	p.get(1, 9)
	if event := p.event().data; !bytes.Equal(event, pack(s.thread, byte(1), s.class, s.total, uint64(0))) {
		p.Errorf("after a retransformation, the next event is %x", event)
	}
}

func waits(t *testing.T, options string) (*served, io.Closer) {
	t.Parallel()
	return process(t, javatest.Jdbg(t, "run", "-agentlib:jdwp=transport=dt_socket,server=y,"+options, "-cp", javatest.Compile(t, "testdata/Waits.java"), "Waits"))
}

func TestAClientCanAttachToARunningProgramAgainAndAgain(t *testing.T) {
	program, input := waits(t, "suspend=n,allow=127.0.0.0/8")
	for range 3 {
		p := program.attach(program.port())
		threads := p.get(1, 4)
		threads.int()
		main := threads.long()
		if count := p.get(11, 12, main).int(); count != 0 {
			t.Fatalf("a new client finds %d suspensions", count)
		}
		p.get(1, 8)
		p.get(11, 2, main)
		p.Close()
	}
	input.Close()
	program.await("done\n")
}

func TestAPeerThatIsNotAllowedIsRefused(t *testing.T) {
	program, _ := waits(t, "allow=127.0.0.2")
	if said, _ := io.ReadAll(program.dial(program.port(), "")); len(said) > 0 {
		t.Errorf("it answered %q", said)
	}
	program.await("refused a debugger at 127.0.0.1")
}

func TestOnThrowLaunchesACommandAndReportsTheException(t *testing.T) {
	program, input := waits(t, "onthrow=java.io.EOFException,launch=echo launched")
	p := program.attach(program.await(`launched dt_socket (\d+)\n`))
	if event := p.receive()[headerSize:]; !bytes.HasPrefix(event, pack(byte(2), 1, byte(4), 0)) {
		t.Errorf("the first event is %x", event)
	}
	p.get(1, 9)
	input.Close()
	program.await("running\ndone\n")
}
