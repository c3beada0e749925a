package jdwp_test

import (
	"bufio"
	"io"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"jdbg/internal/javatest"
)

// process is a child that a test talks to.
type process struct {
	t     testing.TB
	cmd   *exec.Cmd
	input io.Writer
	// output has both of its streams.
	output *bufio.Reader
}

func spawn(t testing.TB, command javatest.Command) *process {
	cmd := command.Prepare(t)
	input, err := cmd.StdinPipe()
	javatest.Must(t, err)
	output, err := cmd.StdoutPipe()
	javatest.Must(t, err)
	cmd.Stderr = cmd.Stdout
	javatest.Must(t, cmd.Start())
	return &process{t, cmd, input, bufio.NewReader(output)}
}

// await reads until the output so far matches a pattern, and returns the groups.
func (p *process) await(pattern string) []string {
	p.t.Helper()
	wanted := regexp.MustCompile("(?s)" + pattern)
	var seen strings.Builder
	for !wanted.MatchString(seen.String()) {
		next, err := p.output.ReadByte()
		if err != nil {
			p.t.Fatalf("wanted %q, but the output ended:\n%s", pattern, &seen)
		}
		seen.WriteByte(next)
	}
	return wanted.FindStringSubmatch(seen.String())
}

func (p *process) port() string {
	p.t.Helper()
	return p.await(`Listening for transport dt_socket at address: (\d+)\n`)[1]
}

func (p *process) say(line, answer string) {
	p.t.Helper()
	_, err := io.WriteString(p.input, line+"\n")
	javatest.Must(p.t, err)
	p.await(answer)
}

func (p *process) exitStatus() int {
	_, _ = io.Copy(io.Discard, p.output)
	_ = p.cmd.Wait() // the status is what matters
	return p.cmd.ProcessState.ExitCode()
}

func listening(t testing.TB, options string, args ...string) *process {
	return spawn(t, javatest.Jdbg(t, append([]string{"run", "-agentlib:jdwp=transport=dt_socket,server=y,address=0" + options}, args...)...))
}

func TestJdbStopsStepsAndShowsTheStack(t *testing.T) {
	t.Parallel()
	program := listening(t, ",operands=y", "-cp", javatest.Compile(t, "testdata/Till.java"), "Till")
	jdb := spawn(t, javatest.Command{Path: javatest.JDK(t).Tool("jdb"), Args: []string{"-J-XX:TieredStopAtLevel=1", "-attach", "127.0.0.1:" + program.port()}})
	const prompt = `.*main\[1\] $`
	jdb.await("VM Started" + prompt)
	jdb.say("stop at Till:9", "Deferring breakpoint"+prompt)
	jdb.say("run", `Breakpoint hit: .*Till.main\(\), line=9 `+prompt)
	jdb.say("locals", `cups = 3`+prompt)
	jdb.say("step", `Step completed: .*Till.total\(\), line=3 bci=0`+prompt)
	jdb.say("where", `\[1\] Till.total \(Till.java:3\)\s+\[2\] Till.main \(Till.java:9\)`+prompt)
	jdb.say("stepi", `bci=1`+prompt)
	jdb.say("stepi", `bci=2`+prompt)
	jdb.say("locals", `price = 20\s+cups = 3.*stack\$0 = 20\s+stack\$1 = 3`+prompt)
	jdb.say("print Till.total(6, 7)", `= 42`+prompt)
	jdb.say("set stack$1 = 5", `= 5`+prompt)
	jdb.say("cont", "The application exited")
	program.await("total 100\n")
	if status := program.exitStatus(); status != 0 {
		t.Errorf("the program exited with status %d", status)
	}
}
