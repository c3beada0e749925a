package options

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"jdbg/vm/classpath"
)

// launcher reads the options that come before the main class.
type launcher struct {
	*Options
	getenv  func(string) string
	notices io.Writer

	pending      []argument
	passed       []string // options for the machine, each one word
	noArgFiles   bool
	hasClassPath bool
}

// argument is a word of the command line and where it came from.
type argument struct {
	text    string
	literal bool // from an argument file: an @ in it means nothing
	fromEnv bool // from JDK_JAVA_OPTIONS
}

const launcherVariable = "JDK_JAVA_OPTIONS"

// valueOption is an option whose value is the next word or, for a name that starts with "--", follows an "=".
type valueOption struct {
	names    []string
	requires string // completes "NAME requires ..."
	apply    func(l *launcher, value string) *Error
}

var valueOptions = []valueOption{
	{[]string{"-cp", "-classpath", "--class-path"}, "class path specification", (*launcher).setClassPath},
	{[]string{"-p", "--module-path"}, "module path specification", passAs("--module-path")},
	{[]string{"--upgrade-module-path"}, "module path specification", passAs("--upgrade-module-path")},
	moduleOption("--add-modules"),
	moduleOption("--limit-modules"),
	moduleOption("--add-reads"),
	moduleOption("--add-exports"),
	moduleOption("--add-opens"),
	moduleOption("--patch-module"),
	moduleOption("--enable-native-access"),
	{[]string{"-m", "--module"}, "module name", (*launcher).setModule},
	{[]string{"--source"}, "source version", (*launcher).setSource},
	{[]string{"-d", "--describe-module"}, "module name", func(l *launcher, name string) *Error {
		l.DescribeModule = name
		return nil
	}},
	{[]string{"--jdk"}, "the home folder of a JDK", func(l *launcher, home string) *Error {
		l.JDKHome = home
		return nil
	}},
	{[]string{"--dap"}, "an address", func(l *launcher, address string) *Error {
		l.DAP = address
		return nil
	}},
	{[]string{"--record"}, "a file name", func(l *launcher, file string) *Error {
		l.Record = file
		return nil
	}},
	{[]string{"--history"}, "a size", (*launcher).setHistory},
	{[]string{"--seed"}, "a number", (*launcher).setSeed},
}

func findValueOption(name string) int {
	return slices.IndexFunc(valueOptions, func(o valueOption) bool { return slices.Contains(o.names, name) })
}

// OptionLength returns how many of some words the first one's option takes. If
// the words after that may be the program's arguments, it takes them all.
func OptionLength(words []string) int {
	switch name, _, _ := strings.Cut(words[0], "="); {
	case !strings.HasPrefix(name, "-") || name == "-m" || name == "--module":
		return len(words)
	case findValueOption(words[0]) >= 0:
		return min(2, len(words))
	}
	return 1
}

func moduleOption(name string) valueOption {
	return valueOption{[]string{name}, "modules to be specified", passAs(name)}
}

func passAs(name string) func(*launcher, string) *Error {
	return func(l *launcher, value string) *Error {
		if value == "" {
			return launcherError(name + "= requires modules to be specified")
		}
		l.pass(name + "=" + value)
		return nil
	}
}

// oldSpellings maps options that the launcher renames for the machine.
var oldSpellings = map[string]string{
	"-noverify":                "-Xverify:none",
	"-verify":                  "-Xverify:all",
	"-verifyremote":            "-Xverify:remote",
	"-verbosegc":               "-verbose:gc",
	"-noclassgc":               "-Xnoclassgc",
	"-debug":                   "-Xdebug",
	"-Xdiag":                   "-Dsun.java.launcher.diag=true",
	"--show-module-resolution": "-Djdk.module.showModuleResolution=true",
}

// finalOptions choose what is run or printed, which the environment may not do.
var finalOptions = []string{
	"-jar", "-m", "--module", "--dry-run", "-h", "-help", "--help", "-?", "-X", "--help-extra", "-version", "--version",
}

func (l *launcher) parse(args []string) *Error {
	if err := l.queue(args); err != nil {
		return err
	}
	if path := l.getenv("CLASSPATH"); path != "" {
		_ = l.setClassPath(path) // It cannot fail.
	}
	for l.Main == "" && l.Version != Version && l.Version != VersionStdout && !l.Help {
		arg, ok, err := l.next()
		if err != nil {
			return err
		}
		if !ok {
			return l.finishWithoutMain()
		}
		if !strings.HasPrefix(arg.text, "-") {
			return l.finishWithMain(arg)
		}
		if err := l.option(arg); err != nil {
			return err
		}
	}
	if l.Mode == Module {
		l.finish()
	} else {
		l.Mode = 0
	}
	return nil
}

func (l *launcher) queue(args []string) *Error {
	if text := l.getenv(launcherVariable); text != "" {
		fmt.Fprintf(l.notices, "NOTE: Picked up %s: %s\n", launcherVariable, text)
		words, ok := SplitWords(text)
		if !ok {
			return launcherError("Unmatched quote in environment variable " + launcherVariable)
		}
		for _, word := range words {
			l.pending = append(l.pending, argument{text: word, fromEnv: true})
		}
	}
	for _, arg := range args {
		l.pending = append(l.pending, argument{text: arg})
	}
	return nil
}

// next takes the next word, expanding an argument file in its place.
func (l *launcher) next() (arg argument, ok bool, err *Error) {
	for len(l.pending) > 0 {
		arg, l.pending = l.pending[0], l.pending[1:]
		path, isFile := strings.CutPrefix(arg.text, "@")
		if !isFile || path == "" || arg.literal || l.noArgFiles {
			return arg, true, nil
		}
		if strings.HasPrefix(path, "@") {
			arg.text = path
			return arg, true, nil
		}
		words, err := readArgFile(path)
		if err != nil {
			return arg, false, err
		}
		expanded := make([]argument, len(words))
		for i, word := range words {
			expanded[i] = argument{text: word, literal: true, fromEnv: arg.fromEnv}
		}
		l.pending = append(expanded, l.pending...)
	}
	return arg, false, nil
}

func (l *launcher) pass(option string) { l.passed = append(l.passed, option) }

func (l *launcher) option(arg argument) *Error {
	name, value, joined := arg.text, "", false
	if strings.HasPrefix(name, "--") {
		name, value, joined = strings.Cut(name, "=")
	}
	if arg.fromEnv && slices.Contains(finalOptions, name) {
		return launcherError("Option " + arg.text + " is not allowed in environment variable " + launcherVariable)
	}
	i := findValueOption(name)
	if i < 0 {
		return l.plainOption(arg.text)
	}
	if !joined {
		next, ok, err := l.next()
		if err != nil {
			return err
		}
		if !ok || strings.HasPrefix(next.text, "-") {
			return launcherError(name + " requires " + valueOptions[i].requires)
		}
		value = next.text
	}
	if value == "" && (name == "--record" || name == "--dap") { // an unset variable must not turn these off unnoticed
		return launcherError(name + " requires " + valueOptions[i].requires)
	}
	return valueOptions[i].apply(l, value)
}

func (l *launcher) plainOption(option string) *Error {
	switch option {
	case "-jar":
		if l.Mode == Source {
			return launcherError("option -jar is not allowed with --source")
		}
		l.Mode = Jar
	case "--no-record":
		l.NoRecord = true
	case "--dap-wait":
		l.AwaitEditor = true
	case "-version":
		l.Version = Version
	case "--version":
		l.Version = VersionStdout
	case "-showversion":
		l.Version = ShowVersion
	case "--show-version":
		l.Version = ShowVersionStdout
	case "-h", "-help", "--help", "-?", "-X", "--help-extra":
		l.Help = true
	case "--list-modules":
		l.ListModules = true
	case "--validate-modules":
		l.CheckModules = true
		l.pass("-Djdk.module.validation=true")
	case "--dry-run":
		l.DryRun = true
	case "--disable-@files":
		l.noArgFiles = true
	case "-server", "-client": // There is one machine.
	default:
		switch {
		case option == "--web" || strings.HasPrefix(option, "--web="):
			l.Web = cmp.Or(strings.TrimPrefix(option[len("--web"):], "="), "0")
		case option == "-XshowSettings" || strings.HasPrefix(option, "-XshowSettings:"):
			l.ShowSettings = option
		case strings.HasPrefix(option, "-splash:"): // A headless `java` shows none either.
		case oldSpellings[option] != "":
			l.pass(oldSpellings[option])
		case strings.HasPrefix(option, "-mx"), strings.HasPrefix(option, "-ms"), strings.HasPrefix(option, "-ss"):
			l.pass("-X" + option[1:])
		default:
			l.hasClassPath = l.hasClassPath || strings.HasPrefix(option, "-D"+classPathProperty+"=")
			l.pass(option)
		}
	}
	return nil
}

func (l *launcher) setClassPath(path string) *Error {
	l.hasClassPath = true
	entries := classpath.ExpandWildcards(filepath.SplitList(path))
	l.pass("-D" + classPathProperty + "=" + strings.Join(entries, string(filepath.ListSeparator)))
	return nil
}

func (l *launcher) setModule(target string) *Error {
	if l.Mode == Source {
		return launcherError("option --module is not allowed with --source")
	}
	if target == "" {
		return launcherError("--module requires module name")
	}
	module, _, _ := strings.Cut(target, "/")
	l.pass("-Djdk.module.main=" + module)
	l.Mode, l.Main = Module, target
	return nil
}

func (l *launcher) setSource(release string) *Error {
	if l.Mode == Jar {
		return launcherError("option -jar is not allowed with --source")
	}
	l.Mode = Source
	l.pass("-Djdk.internal.javac.source=" + release)
	return nil
}

func (l *launcher) setHistory(text string) *Error {
	size, ok := parseSize(text)
	if l.History = size; !ok || size == 0 {
		return launcherError("--history requires a size, such as 512m, not " + strconv.Quote(text))
	}
	return nil
}

func (l *launcher) setSeed(text string) *Error {
	seed, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return launcherError("--seed requires a number, not " + strconv.Quote(text))
	}
	l.Seed = seed
	return nil
}

func (l *launcher) finishWithoutMain() *Error {
	if l.Mode == Jar {
		return launcherError("-jar requires jar file specification")
	}
	l.Mode = 0
	return nil
}

func (l *launcher) finishWithMain(main argument) *Error {
	if main.fromEnv {
		return launcherError("Cannot specify main class in environment variable " + launcherVariable)
	}
	if _, err := strconv.Atoi(main.text[strings.LastIndexByte(main.text, ':')+1:]); err == nil && l.Web != "" {
		return launcherError("the address of --web follows an equals sign: --web=" + main.text)
	}
	l.Main = main.text
	if l.Mode == 0 {
		if !l.hasClassPath {
			l.pass("-D" + classPathProperty + "=.")
		}
		l.Mode = MainClass
		if strings.HasSuffix(l.Main, ".java") {
			if _, err := os.Stat(l.Main); err == nil {
				l.Mode = Source
			}
		}
	}
	switch l.Mode {
	case Jar:
		if err := checkJar(l.Main); err != nil {
			return err
		}
		l.pass("-D" + classPathProperty + "=" + l.Main)
	case Source:
		l.pass("--add-modules=ALL-DEFAULT")
	}
	l.finish()
	return nil
}

// finish gives the remaining words to the program.
func (l *launcher) finish() {
	for _, arg := range l.pending {
		l.Args = append(l.Args, arg.text)
	}
	l.pass("-D" + commandProperty + "=" + l.command())
}

func checkJar(path string) *Error {
	jar, err := zip.OpenReader(path)
	if errors.Is(err, os.ErrNotExist) || errors.Is(err, os.ErrPermission) {
		return launcherError("Unable to access jarfile " + path)
	}
	if err != nil {
		return launcherError("Invalid or corrupt jarfile " + path)
	}
	_ = jar.Close() // Nothing was written.
	return nil
}
