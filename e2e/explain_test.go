package e2e

import (
	"bufio"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"jdbg/inspect/explain"
	"jdbg/internal/javatest"
)

func explainScenario(t *testing.T, s javatest.Scenario, options ...string) javatest.Command {
	command := javatest.Jdbg(t, slices.Concat([]string{"explain"}, options, []string{"-Djava.io.tmpdir=" + t.TempDir()}, s.Args())...)
	command.Dir, command.Timeout = s.Dir, time.Minute
	return command
}

// checkExplanation holds a scenario's report to its kind, want and never lines.
func checkExplanation(t *testing.T, s javatest.Scenario, options ...string) {
	result := explainScenario(t, s, append(options, "--json")...).Run(t)
	var report explain.Report
	if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil {
		t.Fatalf("%v\n%v", err, result)
	}
	var kinds []string
	for _, x := range report.Explanations {
		kinds = append(kinds, string(x.Kind))
	}
	if !slices.Equal(kinds, s.Headers["kind"]) {
		t.Errorf("the kinds are %q, want %q", kinds, s.Headers["kind"])
	}
	text := report.Text("")
	for _, want := range s.Headers["want"] {
		if !strings.Contains(text, want) {
			t.Errorf("the report lacks %q", want)
		}
	}
	for _, never := range s.Headers["never"] {
		if strings.Contains(text, never) {
			t.Errorf("the report has %q", never)
		}
	}
	t.Log("\n" + text)
}

func TestExplainsClassFailures(t *testing.T) {
	for _, s := range javatest.Scenarios(t, "") {
		t.Run(s.Name, func(t *testing.T) {
			t.Parallel()
			checkExplanation(t, s)
		})
	}
}

func TestExplainShowsHarmlessFailuresWhenAsked(t *testing.T) {
	result := explainScenario(t, javatest.Scenarios(t, "quiet-probes")[0], "--all").Run(t)
	for _, want := range []string{"UnsupportedOperationException: no epoll", "optional.Gone", "This happened 299 more times"} {
		if !strings.Contains(result.Stdout, want) || result.Exit != 2 {
			t.Errorf("want %q and the program's exit status, got %v", want, result)
		}
	}
}

func TestExplainEndsAProgramThatIsDeadlocked(t *testing.T) {
	result := explainScenario(t, javatest.Scenarios(t, "06-joins-lambda")[0]).Run(t)
	if strings.Count(result.Stdout, "Deadlock between threads") != 1 || result.Exit != 1 {
		t.Errorf("want one report and status 1, got %v", result)
	}
}

func TestExplainReportsOnInterrupt(t *testing.T) {
	classes := javatest.CompileSources(t, map[string]string{"Server.java": `
class Config { static int port = Integer.parseInt("x"); }
public class Server {
    public static void main(String[] args) throws Exception {
        try { Config.port++; } catch (Throwable t) { t.printStackTrace(); }
        System.out.println("serving");
        Thread.sleep(Long.MAX_VALUE);
    }
}`})
	process := javatest.Jdbg(t, "explain", "-cp", classes, "Server").Prepare(t)
	pipe, err := process.StdoutPipe()
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	var output string
	for lines := bufio.NewScanner(pipe); lines.Scan(); output += lines.Text() + "\n" {
		if lines.Text() == "serving" {
			_ = process.Process.Signal(os.Interrupt)
		}
	}
	_ = process.Wait()
	if !strings.Contains(output, "Root cause: NumberFormatException") || process.ProcessState.ExitCode() != 130 {
		t.Errorf("status %d, output:\n%s", process.ProcessState.ExitCode(), output)
	}
}
