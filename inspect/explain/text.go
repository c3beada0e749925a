package explain

import (
	"fmt"
	"strings"

	"jdbg/inspect"
)

// Text lays the report out for a terminal. How is what the reader should do to see the harmless failures.
func (r *Report) Text(how string) string {
	text := Text(r.Explanations...)
	if len(r.Explanations) == 0 {
		text = "No class failure to explain.\n"
	}
	if r.Harmless > 0 {
		text += fmt.Sprintf("\n%s no harm, such as a library's probe for an optional class. %s\n", plural(r.Harmless, "other event did", "other events did"), how)
	}
	return text
}

// Text lays explanations out for a terminal. Nothing in it can act on one.
func Text(explanations ...*Explanation) string {
	var w textWriter
	for i, x := range explanations {
		if i > 0 {
			w.line("\n"+strings.Repeat("─", 72)+"\n", "")
		}
		w.explanation(x)
	}
	return w.String()
}

type textWriter struct{ strings.Builder }

// line writes the program's text, escaped, after a prefix of our own.
func (w *textWriter) line(prefix, text string) {
	w.WriteString(prefix + inspect.Printable(text) + "\n")
}

func (w *textWriter) explanation(x *Explanation) {
	w.line("", x.Symptom)
	first := "\n  "
	if x.Cause == x.Chain[0].Title {
		first = "\nRoot cause: "
	} else if x.Kind != ClassHistory {
		w.line("\nRoot cause: ", x.Cause)
	}
	children := make([][]int, len(x.Chain))
	for i, link := range x.Chain[1:] {
		children[link.Parent] = append(children[link.Parent], i+1)
	}
	w.link(x, children, 0, first, "  ")
	for _, facts := range x.Facts {
		w.line("\n", facts.Title+":")
		for _, line := range facts.Lines {
			w.line("  ", line)
		}
	}
	if x.Kind == InitializerFailed || x.Kind == OtherFailure {
		w.thrown(x.Thrown)
	}
	for i, fix := range x.Fixes {
		if i == 0 {
			w.line("\nFix: ", fix)
		} else {
			w.line("     ", fix)
		}
	}
}

// link writes a link after first, and its details and descendants after rest.
func (w *textWriter) link(x *Explanation, children [][]int, i int, first, rest string) {
	const deepest = 60 // bytes of indentation
	link, details := x.Chain[i], rest+"    "
	if len(children[i]) > 0 {
		details = rest + "│   "
	}
	if link.Reason == "" {
		w.line(first, link.Title)
	} else {
		w.line(first, link.Title+": "+link.Reason)
	}
	if where := link.where(); where != "" {
		w.line(details, where)
	}
	for _, note := range link.Notes {
		w.line(details, note)
	}
	if link.ClosesCycle {
		w.line(details, "↺ This closes the cycle.")
	}
	for n, child := range children[i] {
		switch {
		case n < len(children[i])-1:
			w.link(x, children, child, rest+"├ ", rest+"│ ")
		case len(rest) < deepest:
			w.link(x, children, child, rest+"└ ", rest+"  ")
		default:
			w.link(x, children, child, rest+"↓ ", rest)
		}
	}
}

// where spells a link's place, source, loader, thread and time. The loaders that every program has go without saying.
func (l Link) where() string {
	var parts []string
	add := func(prefix, text string) {
		if text != "" {
			parts = append(parts, prefix+text)
		}
	}
	if l.Place != nil {
		add("at ", l.Place.String())
	}
	add("from ", l.Source)
	if l.Loader != "app" && l.Loader != "bootstrap" && l.Loader != "platform" {
		add("loader ", l.Loader)
	}
	add("thread ", l.Thread)
	if l.Millis > 0 {
		add("after ", describeMillis(l.Millis))
	}
	return strings.Join(parts, ", ")
}

func (w *textWriter) thrown(thrown []Throwable) {
	const frames = 8
	w.line("\n", "As first thrown:")
	for i, t := range thrown {
		prefix := "  "
		if i > 0 {
			prefix = "  Caused by: "
		}
		w.line(prefix, strings.TrimSuffix(t.Class+": "+t.Message, ": "))
		for _, place := range t.Stack[:min(frames, len(t.Stack))] {
			w.line("      at ", place.String())
		}
		if more := len(t.Stack) + t.Omitted - frames; more > 0 {
			w.line("      ", fmt.Sprintf("… %d more", more))
		}
	}
}
