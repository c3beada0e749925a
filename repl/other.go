package repl

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"jdbg/inspect"
)

func otherVerbs() []verb {
	return []verb{
		{"input", "TEXT|-end", "Give the program a line of standard input, or its end", `On a terminal, you can also type while the program runs.
Otherwise, its input ends when it asks for more than it has been given.`, (*REPL).giveInput, nil},
		{"source read", "FILE", "Run the commands in a file", "It stops at the first that fails. A line that starts with # is a comment.", (*REPL).runFile, nil},
		{"info i", "break|locals|frame|stack|threads|display", "Show one of those, as gdb spells it", "", (*REPL).info, nil},
		{"help h ?", "[COMMAND]", "List the commands, or describe one", "", (*REPL).help, completeVerb},
		{"quit q exit", "", "End the program, and leave", "", func(r *REPL, _ string) error { r.quitting = true; return nil }, nil},
	}
}

func (r *REPL) info(arg string) error {
	name := map[string]string{
		"b": "breakpoints", "break": "breakpoints", "breakpoints": "breakpoints", "watchpoints": "breakpoints",
		"locals": "locals", "args": "locals", "frame": "frame", "stack": "bt", "threads": "threads", "display": "display",
	}[arg]
	if name == "" {
		return errUsage
	}
	v, _ := findVerb(name)
	return v.run(r, "")
}

func (r *REPL) giveInput(text string) error {
	if text == "-end" {
		r.input.end()
	} else if !r.input.queue.Put([]byte(text + "\n")) {
		return errors.New("the program's input has ended")
	}
	return nil
}

func (r *REPL) runFile(path string) error {
	const deepest = 16
	if path == "" {
		return errUsage
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxScript+1))
	if err != nil {
		return err
	} else if len(text) > maxScript {
		return fmt.Errorf("%s is larger than %d MiB, the most for a file of commands", path, maxScript>>20)
	}
	r.scripts++
	defer func() { r.scripts-- }()
	if r.scripts > deepest {
		return fmt.Errorf("command files are nested more than %d deep", deepest)
	}
	for i, line := range strings.Split(strings.TrimPrefix(string(text), "\uFEFF"), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' || r.quitting {
			continue
		}
		if r.printf("%s", inspect.Printable(fmt.Sprintf("(%s:%d) %s", filepath.Base(path), i+1, line))); !r.execute(line) || r.ctx.Err() != nil {
			r.notef("Stopped reading %s at line %d.", inspect.Printable(path), i+1)
			break
		}
	}
	return nil
}

func (r *REPL) help(name string) error {
	if name == "" {
		for _, g := range groups() {
			r.printf("%s", r.bold(g.title))
			for _, v := range g.verbs {
				r.printf("  %-13s%s", v.name(), v.summary)
			}
		}
		r.printf("`help COMMAND` has examples. On a terminal, Tab completes, and Enter repeats a step.")
		return nil
	}
	v, err := findVerb(name)
	if err != nil {
		return err
	}
	r.printf("%s\n%s.", r.bold(strings.TrimSpace(v.name()+" "+v.usage)), v.summary)
	if v.details != "" {
		r.printf("%s", v.details)
	}
	if others := strings.Fields(v.names)[1:]; len(others) > 0 {
		r.printf("Also spelled %s.", strings.Join(others, ", "))
	}
	return nil
}
