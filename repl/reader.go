package repl

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-delve/liner"

	"jdbg/inspect"
)

const prompt = "(jdbg) "

// maxScript is the size of the largest file of commands, and of the longest line on standard input.
const maxScript = 4 << 20

// lineReader gives commands, and then io.EOF.
type lineReader interface {
	read() (string, error)
	isTerminal() bool
	close()
}

func newLineReader(r *REPL) lineReader {
	cooked, err := liner.TerminalMode()
	if err != nil || r.In != os.Stdin || !isTerminal(r.Out) {
		return &scriptReader{r.screen, bufio.NewReaderSize(r.In, maxScript)}
	}
	t := &terminalReader{State: liner.NewLiner(), cooked: cooked, history: historyFile(r.Getenv)}
	t.raw, _ = liner.TerminalMode() // it has just worked
	_ = cooked.ApplyMode()
	t.SetCtrlCAborts(true)
	t.SetCtrlZStop(true)
	t.SetTabCompletionStyle(liner.TabPrints)
	t.SetWordCompleter(r.completeLine)
	if file, err := os.Open(t.history); err == nil {
		_, _ = t.ReadHistory(file)
		_ = file.Close()
	}
	r.printf("%s", r.dim("The program is about to start. Try `break Main.main` and `continue`, or `help`."))
	return t
}

// scriptReader echoes each command, so that its output reads as a session.
type scriptReader struct {
	screen
	lines *bufio.Reader
}

func (s *scriptReader) isTerminal() bool { return false }
func (s *scriptReader) close()           {}

func (s *scriptReader) read() (string, error) {
	_, _ = io.WriteString(s.out, prompt)
	data, err := s.lines.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		return "", fmt.Errorf("a command is longer than %d MiB", maxScript>>20)
	}
	line := string(data)
	if line != "" {
		err = nil
	}
	s.printf("%s", inspect.Printable(strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF"))))
	return line, err
}

// terminalReader leaves the terminal in its usual mode, except while a command is typed.
type terminalReader struct {
	*liner.State
	cooked, raw liner.ModeApplier
	history     string
}

func (t *terminalReader) isTerminal() bool { return true }

func (t *terminalReader) read() (string, error) {
	_ = t.raw.ApplyMode()
	defer func() { _ = t.cooked.ApplyMode() }()
	for {
		line, err := t.Prompt(prompt)
		switch {
		case errors.Is(err, liner.ErrPromptAborted):
			continue
		case err != nil:
			_, _ = os.Stdout.WriteString("\n")
		case strings.TrimSpace(line) != "":
			t.AppendHistory(line)
		}
		return line, err
	}
}

// close saves the history if it can. It makes no folder for it.
func (t *terminalReader) close() {
	if file, err := os.OpenFile(t.history, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err == nil {
		_, _ = t.WriteHistory(file)
		_ = file.Close()
	}
	_ = t.Close()
}

func historyFile(getenv func(string) string) string {
	if home := getenv("HOME"); home != "" {
		return cmp.Or(getenv("JDBG_HISTORY"), filepath.Join(home, ".jdbg_history"))
	}
	return getenv("JDBG_HISTORY")
}
