package repl

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"jdbg/internal/javatest"
)

var update = flag.Bool("update", false, "rewrite the transcripts from what the REPL prints")

// steady replaces what differs between JDKs and between runs.
func steady(output string) string {
	for _, rule := range [][2]string{
		{`((?:java|jdk|sun)\.[\w.$<>]+)@\d+ \(\w+\.java:\d+\)`, "$1"},
		{`(?m)^[ →] +\d+ +(Reference Handler|Finalizer|Signal Dispatcher|Common-Cleaner|Notification Thread).*\n`, ""},
		{`(?m)^([ →]) +\d+( +\S+ +(?:runnable|blocked|waiting|sleeping|parked))`, "$1 N$2"},
		{`(?m)^[ →] +\d{3,} │.*\n`, ""},        // only the JDK's sources are that long
		{`(?m)^  line \d{3,}\n(   .*\n)+`, ""}, // and where it has none, its bytecode is shown
		{`(?s)Paused, \w+ thread[^\n]*\n(Deadlock between).*?\n\(jdbg\)`, "$1 …\n(jdbg)"},
		{`Thread \d+,`, "Thread N,"},
		{`tick \d+`, "tick N"},
		{`takes [\d.]+ MB`, "takes N MB"},
		{`\d+ classes`, "N classes"},
		{`(?m)^(.*(?:N classes|runnable|blocked|waiting|sleeping|parked).*)$`, "\x00$1"},
		{`\(jdbg\) \n$`, ""},
	} {
		output = regexp.MustCompile(rule[0]).ReplaceAllString(output, rule[1])
	}
	return regexp.MustCompile(`\x00.*`).ReplaceAllStringFunc(output, func(row string) string {
		return regexp.MustCompile(`(\S) +`).ReplaceAllString(row[1:], "$1 ")
	})
}

func shopClasses(t *testing.T) string {
	sources, _ := filepath.Glob("testdata/shop/*.java")
	return javatest.Compile(t, sources...)
}

// converse runs jdbg debug from the repository's root, and returns all that it prints.
func converse(t *testing.T, commands string, args ...string) string {
	command := javatest.Jdbg(t, append([]string{"debug"}, args...)...)
	command.Stdin, command.Dir = commands, javatest.Path()
	result := command.Run(t)
	return result.Stdout + result.Stderr
}

// A transcript is the arguments of jdbg debug, and then the session. SHOP stands for
// the options that find testdata/shop, and BARE for its classes without names or lines.
func TestTranscripts(t *testing.T) {
	files, _ := filepath.Glob("testdata/transcripts/*.txt")
	bare := javatest.CompileWith(t, javatest.JDK(t), map[string]string{"Shop.java": javatest.ReadFile(t, "testdata/shop/Shop.java")}, "-g:source")
	options := strings.NewReplacer("$ jdbg debug", "", "SHOP", "--source-path repl/testdata/shop -cp "+shopClasses(t), "BARE", bare,
		"LEDGER", "--source-path debugger/testdata -cp "+javatest.Compile(t, javatest.Path("debugger", "testdata", "Ledger.java"), javatest.Path("debugger", "testdata", "Indirect.java")))
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txt"), func(t *testing.T) {
			t.Parallel()
			header, want, _ := strings.Cut(javatest.ReadFile(t, file), "\n")
			var commands strings.Builder
			for line := range strings.Lines(want) {
				if command, ok := strings.CutPrefix(line, prompt); ok {
					commands.WriteString(command)
				}
			}
			got := steady(converse(t, commands.String(), strings.Fields(options.Replace(header))...))
			if *update {
				if err := os.WriteFile(file, []byte(header+"\n"+got), 0o644); err != nil {
					t.Fatal(err)
				}
				return
			}
			gotLines, wantLines := strings.Split(got+"\x00", "\n"), strings.Split(want+"\x00", "\n")
			for i := range min(len(gotLines), len(wantLines)) {
				if gotLines[i] != wantLines[i] {
					t.Fatalf("%s:%d\n got: %s\nwant: %s\n\n%s", file, i+2, gotLines[i], wantLines[i], got)
				}
			}
		})
	}
}
