// Package repl is jdbg's command line: a table of verbs over package debugger.
//
// One goroutine reads a command and runs its verb. A verb that looks at the
// program does so inside Session.Do, and one that moves it waits there for the
// next stop, so the program runs only while no command is being read. Every
// stop suspends all threads. To add verbs, write a file with a function that
// returns them, and name that in groups.
package repl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"

	"jdbg/debugger"
	"jdbg/debugger/launch"
	"jdbg/inspect"
	"jdbg/inspect/expr"
)

// Config says what to debug, and where the user is.
type Config struct {
	Program *launch.Program
	// In gives the commands. The program's own input is a pipe: see the input verb.
	In, Out *os.File
	Getenv  func(string) string
	// SourcePath lists folders and jars of source, and CommandFiles are run before In is read.
	SourcePath, CommandFiles []string
	// Share, if set, gives each run of the program to another front end too.
	Share func(*debugger.Session)
}

// REPL is the state that outlasts a restart of the program.
type REPL struct {
	Config
	*run
	screen
	reader   lineReader
	sources  *inspect.Sources
	stops    []*stopPoint
	lastStop int32
	displays []string

	// ctx ends when the user interrupts the current command.
	ctx      context.Context
	again    string // what an empty line does
	scripts  int    // how many command files are open
	quitting bool
}

// verb is one command.
type verb struct {
	names    string // the first is the proper one
	usage    string // of its argument
	summary  string
	details  string // with examples
	run      func(r *REPL, arg string) error
	complete completer
}

func (v verb) name() string { return strings.Fields(v.names)[0] }

type group struct {
	title string
	verbs []verb
}

func groups() []group {
	return []group{
		{"Stop", stopVerbs()},
		{"Move", moveVerbs()},
		{"Go back", travelVerbs()},
		{"Look at values", valueVerbs()},
		{"Look at code and threads", slices.Concat(codeVerbs(), threadVerbs())},
		{"Look at the machine", slices.Concat(whyVerbs(), machineVerbs())},
		{"Other", otherVerbs()},
	}
}

func findVerb(name string) (verb, error) {
	var known []string
	for _, g := range groups() {
		for _, v := range g.verbs {
			if known = append(known, strings.Fields(v.names)...); slices.Contains(known, name) {
				return v, nil
			}
		}
	}
	if closest := inspect.Closest(name, slices.Values(known)); closest != "" {
		return verb{}, fmt.Errorf("there is no command %q. Did you mean %s?", name, closest)
	}
	return verb{}, fmt.Errorf("there is no command %q. `help` lists the commands, and `print` evaluates an expression", name)
}

// Run debugs the program until the user quits. It returns the program's exit status if that has ended, and else 0.
func Run(config Config) (status int, err error) {
	r := &REPL{Config: config, screen: newScreen(config.Out, config.Getenv), ctx: context.Background()}
	r.sources = config.Program.Sources(config.SourcePath...)
	defer r.sources.Close()
	if err := r.start(); err != nil {
		return 0, err
	}
	defer func() { r.close() }()
	if config.Program.IsMissing() { // the launcher says so, in java's words
		r.session.Post(func(d *debugger.Target) { d.Detach() })
		return r.session.Wait()
	}
	r.reader = newLineReader(r)
	defer r.reader.close()
	for _, file := range config.CommandFiles {
		if err := r.runFile(file); err != nil {
			return 0, err
		}
	}
	for !r.quitting {
		line, err := r.reader.read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return 0, err
		}
		r.execute(line)
	}
	return r.status, nil
}

// execute runs one command, and reports whether it succeeded.
func (r *REPL) execute(line string) bool {
	line = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF"))
	if line == "" && r.reader.isTerminal() && r.scripts == 0 {
		line = r.again
	}
	if line == "" || strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") {
		return true
	}
	outer := r.ctx
	ctx, stop := signal.NotifyContext(outer, os.Interrupt)
	defer func() { stop(); r.ctx = outer }()
	r.ctx, r.again = ctx, ""
	name, arg := cutWord(line)
	v, err := findVerb(name)
	if err == nil && r.Share != nil {
		err = r.catchUp()
	}
	if err == nil {
		err = v.run(r, arg)
	}
	switch faulty, isFaulty := errors.AsType[*faultyText](err); {
	case err == nil:
		return true
	case errors.Is(err, errUsage):
		err = fmt.Errorf("write %s. `help %s` has examples", strings.TrimSpace(v.name()+" "+v.usage), v.name())
	case errors.Is(err, debugger.ErrEnded) && r.recorded:
		err = errors.New("the program has ended. `rev next` goes back into it, and `restart` runs it again")
	case errors.Is(err, debugger.ErrEnded):
		err = errors.New("the program has ended. `restart` runs it again")
	case errors.Is(err, context.Canceled):
		err = errors.New("interrupted")
	case isFaulty:
		r.caret(faulty.text, faulty.fault)
	}
	r.complain(err)
	return false
}

var errUsage = errors.New("the argument is wrong")

// faultyText is an expression with a fault that can be pointed at.
type faultyText struct {
	text  string
	fault *expr.Error
}

func (f *faultyText) Error() string { return f.fault.Error() }

// blame attaches an expression to an error that is about its text.
func blame(text string, err error) error {
	if fault, ok := errors.AsType[*expr.Error](err); ok && fault.End > 0 {
		return &faultyText{text, fault}
	}
	return err
}

func cutWord(text string) (word, rest string) {
	if i := strings.IndexAny(text, " \t"); i >= 0 {
		return text[:i], strings.TrimSpace(text[i:])
	}
	return text, ""
}

// stopped is the program, for the length of a call on the machine's goroutine.
type stopped struct {
	*REPL
	*debugger.Target
	view inspect.View
}

// look adapts a verb that needs the stopped program.
func look(f func(s stopped, arg string) error) func(*REPL, string) error {
	return func(r *REPL, arg string) error { return r.do(func(s stopped) error { return f(s, arg) }) }
}

func (r *REPL) do(f func(stopped) error) error {
	return r.session.Do(func(d *debugger.Target) error { return f(r.stoppedIn(d)) })
}

func (r *REPL) stoppedIn(d *debugger.Target) stopped {
	if r.thread = d.Thread(r.thread.ID); r.thread == nil { // it has ended, or belongs to another time
		r.thread, r.depth = d.LiveThreads()[0], 0
	}
	return stopped{r, d, inspect.ViewOn(r.ctx, r.thread)}
}
