// Command jdbg is a Java virtual machine made for debugging. This package only reads flags and wires packages
// together: each command is a file, and a line in the table below.
package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"text/tabwriter"
)

// environment is all that a command takes from the process.
type environment struct {
	stdin, stdout, stderr *os.File
	getenv                func(string) string
}

// command is one verb of jdbg. Its run returns the exit status.
type command struct {
	name, usage, summary string
	run                  func(args []string, env environment) int
}

func commands() []command {
	return []command{
		{"run", "JAVA_ARGS", "Run a program, as java does", runCommand},
		{"debug", debugUsage, "Debug a program from the command line", debugCommand},
		{"explain", explainUsage, "Run a program, then explain its class failures and deadlocks", explainCommand},
		{"dap", dapUsage, "Be an editor's debug adapter, on the standard streams by default", dapCommand},
		{"replay", replayUsage, "Debug a run that --record saved", replayCommand},
		{"seeds", seedsUsage, "Try thread schedules until the program fails, and save that run", seedsCommand},
		{"disasm", disasmUsage, "Show bytecode with source lines and the operand stack's types", disasmCommand},
		{"home", homeUsage, "Make a JDK home whose java is jdbg, for IDEs, Maven and Gradle", homeCommand},
		{"version", "", "Print jdbg's version", versionCommand},
		{"help", "[COMMAND]", "Describe jdbg or one of its commands", helpCommand},
	}
}

// exitUsage is the status for a command line that jdbg cannot make sense of.
const exitUsage = 2

func main() {
	tuneGoCollector()
	os.Exit(dispatch(os.Args, environment{os.Stdin, os.Stdout, os.Stderr, os.Getenv}))
}

// dispatch runs the command that argv, which starts with the program's own name, asks for.
func dispatch(argv []string, env environment) int {
	args := argv[1:]
	if filepath.Base(argv[0]) == "java" {
		args = slices.Concat([]string{"run"}, ownHomeOptions(), args)
	}
	if len(args) == 0 {
		printOverview(env.stderr)
		return exitUsage
	}
	name := args[0]
	switch {
	case isHelpFlag(name):
		name = "help"
	case name == "--version" || name == "-version":
		name = "version"
	}
	c, ok := findCommand(name, env)
	if !ok {
		return exitUsage
	}
	if len(args) == 2 && isHelpFlag(args[1]) {
		c.printHelp(env.stdout)
		return 0
	}
	return c.run(args[1:], env)
}

func isHelpFlag(arg string) bool { return arg == "-h" || arg == "-help" || arg == "--help" }

// findCommand looks a command up, and tells the user when there is none.
func findCommand(name string, env environment) (command, bool) {
	table := commands()
	i := slices.IndexFunc(table, func(c command) bool { return c.name == name })
	if i < 0 {
		fmt.Fprintf(env.stderr, "jdbg: there is no command %q. `jdbg help` lists the commands.\n", name)
		return command{}, false
	}
	return table[i], true
}

func versionCommand(_ []string, env environment) int {
	version := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		version = info.Main.Version
	}
	fmt.Fprintf(env.stdout, "jdbg %s %s/%s\n", version, runtime.GOOS, runtime.GOARCH)
	return 0
}

func helpCommand(args []string, env environment) int {
	if len(args) == 0 {
		printOverview(env.stdout)
		return 0
	}
	c, ok := findCommand(args[0], env)
	if !ok {
		return exitUsage
	}
	c.printHelp(env.stdout)
	return 0
}

func printOverview(w io.Writer) {
	fmt.Fprint(w, "jdbg is a Java virtual machine made for debugging.\n\nUsage: jdbg COMMAND [ARGUMENTS]\n\n")
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	for _, c := range commands() {
		fmt.Fprintf(table, "  %s %s\t%s\n", c.name, c.usage, c.summary)
	}
	_ = table.Flush() // There is nowhere else to report a failure.
	fmt.Fprint(w, "\nJAVA_ARGS is what `java` takes. `jdbg help run` lists the options.\n")
}

func (c command) printHelp(w io.Writer) {
	fmt.Fprintf(w, "Usage: jdbg %s %s\n\n%s.\n", c.name, c.usage, c.summary)
	if strings.Contains(c.usage, "JAVA_ARGS") {
		fmt.Fprint(w, javaArgsHelp)
	}
}

const javaArgsHelp = `
JAVA_ARGS is options, then what to run, then the program's arguments.

What to run:
  CLASS                   a main class on the class path
  -jar FILE               a jar's Main-Class
  -m MODULE[/CLASS]       a module's main class
  FILE.java               a source file

Options:
  --jdk HOME              the JDK whose class library to use (default: JAVA_HOME, then the java on PATH)
  --dap [HOST:]PORT       let an editor attach, at any time; with --dap-wait, wait for one before starting
  --web[=[HOST:]PORT]     serve a live page of the machine: stepper, class failures, loaders
  --record FILE           save the run, for jdbg replay
  --no-record             debug without a past to go back to
  --history SIZE          the memory for that past, beyond twice the heap in use (default: 1g)
  --seed N                vary the schedule of threads, in the same way for the same N
  -cp PATH                the class path; DIR/* stands for the jars in DIR
  -p PATH                 the module path; --add-modules, --add-opens and the like work as in java
  -DNAME=VALUE            set a system property
  -ea                     enable assertions
  -Xmx512m, -Xss2m        limit the heap, and each thread's stack
  -Xint                   interpret only
  -agentlib:jdwp=OPTIONS  let a Java debugger connect
  -XX:+PrintCompilation   print each method as it is compiled
  -Xlog:class+load        print each class as it is loaded
  @FILE                   read more arguments from FILE

The other options of java are accepted too.
`
