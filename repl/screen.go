package repl

import (
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"jdbg/inspect"
	"jdbg/inspect/expr"
)

// screen is where the REPL writes. A failure to write has nowhere to be reported.
type screen struct {
	out    io.Writer
	colour bool
}

func newScreen(out *os.File, getenv func(string) string) screen {
	return screen{out, isTerminal(out) && getenv("NO_COLOR") == "" && getenv("TERM") != "dumb"}
}

func isTerminal(file *os.File) bool {
	size, err := unix.IoctlGetWinsize(int(file.Fd()), unix.TIOCGWINSZ)
	return err == nil && size.Col > 0 // a line cannot be edited on one that has no width
}

func (s screen) styled(code, text string) string {
	if !s.colour || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

func (s screen) bold(text string) string   { return s.styled("1", text) }
func (s screen) dim(text string) string    { return s.styled("2", text) }
func (s screen) accent(text string) string { return s.styled("1;36", text) }

// printf writes a line.
func (s screen) printf(format string, args ...any) { _, _ = fmt.Fprintf(s.out, format+"\n", args...) }

// printLines writes many lines at once.
func (s screen) printLines(lines []string) {
	if len(lines) > 0 {
		s.printf("%s", strings.Join(lines, "\n"))
	}
}

func (s screen) notef(format string, args ...any) {
	s.printf("%s", s.styled("33", fmt.Sprintf(format, args...)))
}

func (s screen) complain(err error) {
	lines := strings.Split(strings.TrimSpace(err.Error()), "\n")
	for i, line := range lines {
		lines[i] = inspect.Printable(line)
	}
	s.printf("%s %s", s.styled("1;31", "Error:"), strings.Join(lines, "\n"))
}

// caret shows the part of an expression that is at fault.
func (s screen) caret(text string, fault *expr.Error) {
	width := func(end int) int { return utf8.RuneCountInString(inspect.Printable(text[:min(end, len(text))])) }
	s.printf("  %s", inspect.Printable(text))
	s.printf("  %s%s", strings.Repeat(" ", width(fault.Start)), s.styled("1;31", strings.Repeat("^", max(1, width(fault.End)-width(fault.Start)))))
}

// table writes rows in columns. Within a column, either every cell is styled or none is, except in the last.
func (s screen) table(rows [][]string) {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		_, _ = fmt.Fprintln(w, strings.Join(row, "\t"))
	}
	_ = w.Flush()
	var lines []string
	for line := range strings.Lines(text.String()) {
		lines = append(lines, strings.TrimRight(line, " \n"))
	}
	s.printLines(lines)
}

// marked returns a column that points at the current row.
func marked(current bool, text string) string {
	if current {
		return "→ " + text
	}
	return "  " + text
}

func plural(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "s"):
		noun += "e"
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
