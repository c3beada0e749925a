// Package options turns the command line of `java` into plain data, shared by every front end.
//
// It keeps the two layers of the real thing, because they accept different options and fail differently. The
// launcher (launcher.go) reads JDK_JAVA_OPTIONS and the arguments, expands @argfiles, finds what to run, and passes
// the other options on. The machine (machine.go, flags.go) then reads JAVA_TOOL_OPTIONS, what the launcher passed,
// and _JAVA_OPTIONS, in that order, a later option overriding an earlier one.
package options

import (
	"io"
	"slices"
	"strings"

	"jdbg/vm/release"
)

// Options is a parsed command line. The zero value asks for every default and runs nothing.
type Options struct {
	JDKHome string // --jdk
	Seed    uint64 // --seed
	Web     string // --web: the address that the page is served on

	Record   string // --record
	NoRecord bool   // --no-record
	History  int64  // --history, in bytes; zero means the default

	DAP         string // --dap
	AwaitEditor bool   // --dap-wait

	Mode Mode
	Main string   // the class, jar, module[/class] or source file; see ForRelease
	Args []string // the program's arguments
	// CompiledInto is the temporary folder of classes, if the program was given as a source file and compiled beforehand.
	CompiledInto string

	Properties []Property          // all that the class library reads as a property; each key once
	VMArgs     []string            // what RuntimeMXBean.getInputArguments reports
	BootAppend []string            // the entries of -Xbootclasspath/a
	Patches    map[string][]string // the entries of --patch-module, by module

	// Limits in bytes. Zero means the default.
	InitialHeap, MaxHeap, StackSize, MaxMetaspace, CodeCache int64

	MaxRAM            int64   // the memory that the host is taken to have; zero means what it has
	IgnoreExplicitGC  bool    // -XX:+DisableExplicitGC
	RefuseAttach      bool    // -XX:+DisableAttachMechanism
	RefuseLateAgents  bool    // -XX:-EnableDynamicAgentLoading
	MaxRAMPercent     float64 // the share of memory that the default MaxHeap takes; zero means the default
	MinRAMPercent     float64 // the share that a small host gives instead
	Processors        int     // -XX:ActiveProcessorCount; zero means the host's
	ExitOnOutOfMemory bool    // -XX:+ExitOnOutOfMemoryError

	Assertions       []Assertion // in the order given
	SystemAssertions bool
	Preview          bool
	NoFinalizers     bool // --finalization=disabled
	NoVerify         bool
	TerseNPE         bool // -XX:-ShowCodeDetailsInExceptionMessages
	TraceDepth       int  // -XX:MaxJavaStackTraceDepth, or 0 for the default

	Execution    Execution
	BaselineOnly bool  // -XX:TieredStopAtLevel=1, 2 or 3
	TimeSlice    int64 // -XX:TimeSlice: the most ticks that a thread runs while another is ready; zero means the default
	CollectEvery int   // -XX:CollectEvery: a collection each time this many bytes have been allocated

	PrintCompilation, LogClassLoad, LogGC bool

	PerfMap bool   // -XX:+PerfMap: name compiled code for Linux's perf
	PrintIR string // -XX:PrintIR=Class.method: show the optimising compiler's passes

	Agents []Agent
	JDWP   string // the raw options of -agentlib:jdwp= or -Xrunjdwp:

	// Questions that the launcher answers.
	Version        VersionRequest
	Help           bool
	ShowSettings   string // the whole -XshowSettings option
	ListModules    bool
	DescribeModule string
	CheckModules   bool // --validate-modules
	DryRun         bool // load the main class and stop
}

// Mode says what Options.Main names. The numbers are those of sun.launcher.LauncherHelper.
type Mode int

// The modes. Zero means that there is nothing to run.
const (
	MainClass Mode = iota + 1
	Jar
	Module
	Source
)

// Execution says which tiers run the program.
type Execution int

// The ways to execute.
const (
	Mixed      Execution = iota
	Interpret            // -Xint
	CompileAll           // -Xcomp
)

// VersionRequest says whether and how the version is printed.
type VersionRequest int

// The version requests.
const (
	None              VersionRequest = iota
	Version                          // -version
	VersionStdout                    // --version
	ShowVersion                      // -showversion
	ShowVersionStdout                // --show-version
)

// ToStdout reports whether the version goes to standard output, in the short form, and not to standard error.
func (v VersionRequest) ToStdout() bool { return v == VersionStdout || v == ShowVersionStdout }

// Property is a system property.
type Property struct{ Key, Value string }

// Assertion is one -ea or -da. Name is "" for every class of the program, "pkg..." for a package and those below
// it ("..." for the unnamed package), or a class.
type Assertion struct {
	Name   string
	Enable bool
}

// Agent is one -javaagent.
type Agent struct {
	Jar, Options string
	HasOptions   bool // else the agent is given null
}

// Error is a refused command line. `java` prints Message and a line break, and exits with status 1.
type Error struct {
	Message string
	Stdout  bool // HotSpot reports this one on standard output
	// Unrecognized is the option, if the fault is that there is none such.
	Unrecognized string
}

func (e *Error) Error() string { return e.Message }

// launcherError is a refusal by the launcher.
func launcherError(message string) *Error { return &Error{Message: "Error: " + message} }

// machineError is an option that the machine cannot read.
func machineError(message string) *Error {
	return &Error{Message: message + "\nError: Could not create the Java Virtual Machine." +
		"\nError: A fatal exception has occurred. Program will exit."}
}

// startError is an option that the machine can read but not start with.
func startError(message string) *Error {
	return &Error{Message: "Error occurred during initialization of VM\n" + message, Stdout: true}
}

// Parse reads what follows `java` on a command line, and the environment variables that add to it. Notes and
// warnings go to notices. Any error is an *Error.
func Parse(args []string, getenv func(string) string, notices io.Writer) (*Options, error) {
	o := &Options{}
	l := launcher{Options: o, getenv: getenv, notices: notices}
	if err := l.parse(args); err != nil {
		return nil, err
	}
	m := machine{Options: o, getenv: getenv, notices: notices}
	if err := m.parse(l.passed); err != nil {
		return nil, err
	}
	return o, nil
}

// OnlyAsks reports whether the command line asks a question whose answer replaces running a program.
func (o *Options) OnlyAsks() bool {
	return o.Version == Version || o.Version == VersionStdout || o.Help || o.ListModules || o.CheckModules || o.DescribeModule != "" ||
		o.JDWP == "help"
}

// Property returns the value of a system property that the command line set.
func (o *Options) Property(key string) (value string, ok bool) {
	if i := o.propertyIndex(key); i >= 0 {
		return o.Properties[i].Value, true
	}
	return "", false
}

// SetProperty sets a system property, replacing any earlier value.
func (o *Options) SetProperty(key, value string) {
	if i := o.propertyIndex(key); i >= 0 {
		o.Properties[i].Value = value
		return
	}
	o.Properties = append(o.Properties, Property{key, value})
}

func (o *Options) propertyIndex(key string) int {
	return slices.IndexFunc(o.Properties, func(p Property) bool { return p.Key == key })
}

// ForRelease returns the options as LauncherHelper of the given feature release wants them. Only Source mode
// changes: what runs is the JDK's source launcher, whose name depends on the release, and the file becomes its first
// argument.
func (o *Options) ForRelease(feature int) *Options {
	if o.Mode != Source {
		return o
	}
	launch := *o
	launch.Main = "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher"
	if !release.Of(feature).HasSourceLauncher {
		launch.Main = "jdk.compiler/com.sun.tools.javac.launcher.Main"
	}
	launch.Args = append([]string{o.Main}, o.Args...)
	launch.Properties = slices.Clone(o.Properties)
	launch.SetProperty(commandProperty, launch.command())
	return &launch
}

const (
	commandProperty   = "sun.java.command"
	classPathProperty = "java.class.path"
)

func (o *Options) command() string { return strings.Join(append([]string{o.Main}, o.Args...), " ") }
