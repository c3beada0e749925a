// Command jdbg is a Java virtual machine made for debugging. This package only reads flags and wires packages
// together. Each command is a file and a line in the table below, from which its help, its parsing and its shell
// completions all come.
//
// Host names are resolved in Go whether or not the build has cgo, so that every build behaves alike.
//
//go:debug netdns=go
package main

// A release is built with the profile release.pgo, which gains some 3%. As default.pgo it would have `go test` compile everything twice.
//go:generate env CGO_ENABLED=0 go run -trimpath jdbg/bench/profile

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"jdbg/inspect"
	"jdbg/vm/options"
)

// environment is all that a command takes from the process.
type environment struct {
	stdin, stdout, stderr *os.File
	getenv                func(string) string
}

// command is one verb of jdbg.
type command struct {
	name, operands string
	summary        string
	options        []option // its own, which may stand among java's
	example        string   // of arguments
	run            func(args arguments, env environment) (status int, err error)
}

// javaArgs, as a command's operands, is what follows `java` on a command line.
const javaArgs = "JAVA_ARGS"

func commands() []command {
	return []command{
		{"run", javaArgs, "Run a program, as java does", nil, "-Xmx512m -jar app.jar", runCommand},
		{"debug", javaArgs, "Debug a program from the command line", replOptions, "Main.java", debugCommand},
		{"explain", javaArgs, "Run a program, then explain its class failures and deadlocks", explainOptions, "-jar app.jar", explainCommand},
		{"dap", "", "Be an editor's debug adapter, on the standard streams by default", dapOptions, "--listen 4711", dapCommand},
		{"replay", "FILE", "Debug a run that --record saved", replayOptions, "--source-path src run.jdbg", replayCommand},
		{"seeds", javaArgs, "Try thread schedules until the program fails, and save that run in failure.jdbg", seedsOptions, "--tries 50 Race.java", seedsCommand},
		{"disasm", "CLASS[.METHOD]", "Show bytecode with source lines and the operand stack's types", disasmOptions, "java.util.Objects.equals", disasmCommand},
		{"home", "DIR", "Make a JDK home whose java is jdbg, for IDEs, Maven and Gradle", []option{jdkOption}, "~/jdks/jdbg", homeCommand},
		{"completion", "SHELL", "Print the completion script for bash, zsh or fish", nil, "fish > ~/.config/fish/completions/jdbg.fish", completionCommand},
		{"version", "", "Print jdbg's version, and the JDK that it would use", []option{jdkOption}, "", versionCommand},
		{"help", "[COMMAND]", "Describe jdbg or one of its commands", nil, "debug", helpCommand},
	}
}

// exitUsage is the status for a command line that jdbg cannot make sense of.
const exitUsage = 2

// usageError is a mistake in a command's own arguments.
type usageError string

func (e usageError) Error() string { return string(e) }

func main() {
	tuneGoCollector()
	os.Exit(dispatch(os.Args, environment{os.Stdin, os.Stdout, os.Stderr, os.Getenv}))
}

// dispatch runs the command that argv, which starts with the program's own name, asks for.
func dispatch(argv []string, env environment) int {
	words := argv[1:]
	if filepath.Base(argv[0]) == "java" {
		words = slices.Concat([]string{"run"}, ownHomeOptions(), words)
	}
	if len(words) == 0 {
		printOverview(env.stderr)
		return exitUsage
	}
	name := words[0]
	switch {
	case isHelpFlag(name):
		name = "help"
	case name == "--version" || name == "-version":
		name = "version"
	}
	c, err := findCommand(name)
	if err != nil {
		env.warn(err)
		return exitUsage
	}
	status := 0
	args, err := c.parse(words[1:])
	if err == nil {
		status, err = c.run(args, env)
	}
	if err != nil {
		return c.fail(err, env)
	}
	return status
}

func isHelpFlag(word string) bool { return word == "-h" || word == "-help" || word == "--help" }

func findCommand(name string) (command, error) {
	var names []string
	for _, c := range commands() {
		if names = append(names, c.name); c.name == name {
			return c, nil
		}
	}
	advice := "`jdbg help` lists the commands."
	if closest := inspect.Closest(name, slices.Values(names)); closest != "" {
		advice = "Did you mean " + closest + "?"
	} else if name != strings.ToLower(name) || strings.ContainsAny(name, "-.@") {
		advice = "What `java` takes goes after `jdbg run` or `jdbg debug`."
	}
	return command{}, usageError(fmt.Sprintf("there is no command %q. %s", name, advice))
}

func (env environment) warn(message any) { fmt.Fprintln(env.stderr, "jdbg:", message) }

// fail reports an error, in java's words if it is about java's options, and returns the exit status.
func (c command) fail(err error, env environment) int {
	_, misused := errors.AsType[usageError](err)
	switch refused, ok := errors.AsType[*options.Error](err); {
	case errors.Is(err, flag.ErrHelp):
		c.printHelp(env.stdout)
		return 0
	case misused:
		env.warn(err)
		fmt.Fprintln(env.stderr, "Usage:", c.usage())
		return exitUsage
	case !ok:
		env.warn(err)
	case refused.Stdout:
		fmt.Fprintln(env.stdout, refused.Message)
	default:
		fmt.Fprintln(env.stderr, refused.Message)
		if advice := c.adviseOn(refused.Unrecognized); advice != "" {
			env.warn(advice)
		}
	}
	return 1
}
