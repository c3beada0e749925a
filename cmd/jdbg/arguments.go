package main

import (
	"flag"
	"fmt"
	"slices"
	"strings"

	"jdbg/inspect"
	"jdbg/vm/options"
)

// option is a line of a command's help.
type option struct {
	names   string // separated by spaces; the first is the proper one
	value   string // what follows the name, starting with a space if it is the next word
	summary string // empty if only jdbg itself gives the option
}

func (o option) name() string { return strings.Fields(o.names)[0] }

func (o option) takesWord() bool { return strings.HasPrefix(o.value, " ") }

var jdkOption = option{"--jdk", " HOME", "the JDK whose class library to use (default: JAVA_HOME, then the java on PATH)"}

// javaOptions describes the main options in JAVA_ARGS, which package options reads.
var javaOptions = []option{
	jdkOption,
	{"--web", "[=[HOST:]PORT]", "serve a live page of the machine: stepper, class failures, loaders"},
	{"--record", " FILE", "save the run, for jdbg replay"},
	{"--no-record", "", "debug without a past to go back to"},
	{"--history", " SIZE", "the memory for that past, beyond twice the heap in use (default: 1g)"},
	{"--seed", " N", "vary the schedule of threads, in the same way for the same N"},
	{"-cp -classpath --class-path", " PATH", "the class path; DIR/* stands for the jars in DIR"},
	{"-jar", " FILE", "run a jar's Main-Class"},
	{"-p --module-path", " PATH", "the module path; --add-modules, --add-opens and the like work as in java"},
	{"-m", " MODULE[/CLASS]", "run a module's main class"},
	{"-D", "NAME=VALUE", "set a system property"},
	{"-ea", "", "enable assertions"},
	{"-Xmx", "SIZE", "limit the heap, as in -Xmx512m"},
	{"-Xss", "SIZE", "limit each thread's stack"},
	{"-Xint", "", "interpret only"},
	{"-XX:+PrintCompilation", "", "print each method as it is compiled"},
	{"-Xlog:class+load", "", "print each class as it is loaded"},
}

// attachOptions are the ones in JAVA_ARGS that only `jdbg run` takes.
var attachOptions = []option{
	{"--dap", " [HOST:]PORT", "let an editor attach, at any time"},
	{"--dap-wait", "", "with --dap, wait for an editor before starting"},
	{"-agentlib:jdwp=", "OPTIONS", "let a Java debugger connect"},
}

// described returns the options that the command's help shows.
func (c command) described() []option {
	shown := slices.DeleteFunc(slices.Clone(c.options), func(o option) bool { return o.summary == "" })
	if c.name == "run" {
		shown = append(shown, attachOptions...)
	}
	if c.operands == javaArgs {
		return append(shown, javaOptions...)
	}
	return shown
}

func (c command) findOption(name string) (option, bool) {
	i := slices.IndexFunc(c.options, func(o option) bool { return slices.Contains(strings.Fields(o.names), name) })
	if i < 0 {
		return option{}, false
	}
	return c.options[i], true
}

// arguments is a command line, with the command's own options taken out.
type arguments struct {
	given map[string][]string // the values of each option, by its proper name
	rest  []string
}

func (a arguments) has(name string) bool { return a.given[name] != nil }

// value returns the last value of an option, or "".
func (a arguments) value(name string) string {
	if values := a.given[name]; values != nil {
		return values[len(values)-1]
	}
	return ""
}

// parse takes the command's own options from anywhere before the words that may be the program's.
func (c command) parse(words []string) (arguments, error) {
	args := arguments{given: map[string][]string{}}
	for len(words) > 0 {
		name, value, joined := strings.Cut(words[0], "=")
		o, own := c.findOption(name)
		length := 1
		switch {
		case isHelpFlag(words[0]):
			return args, flag.ErrHelp
		case own && joined && !o.takesWord():
			return args, usageError(name + " takes no value")
		case own:
			if o.takesWord() && !joined && len(words) > 1 {
				value, length = words[1], 2
			}
			if o.takesWord() && value == "" {
				return args, usageError(name + " needs a value")
			}
			args.given[o.name()] = append(args.given[o.name()], value)
		case c.operands == javaArgs:
			length = options.OptionLength(words)
			args.rest = append(args.rest, words[:length]...)
		case strings.HasPrefix(name, "-"):
			return args, usageError(strings.TrimSpace(fmt.Sprintf("there is no option %s. %s", name, c.adviseOn(name))))
		default:
			args.rest = append(args.rest, words[0])
		}
		words = words[length:]
	}
	return args, nil
}

// adviseOn says what may have been meant by an option that was not understood, or returns "".
func (c command) adviseOn(word string) string {
	name, _, _ := strings.Cut(word, "=")
	if _, own := c.findOption(name); own {
		return name + " must come before any @FILE, and cannot be in one."
	}
	var names []string
	for _, o := range c.described() {
		names = append(names, strings.Fields(o.names)...)
	}
	if closest := inspect.Closest(name, slices.Values(names)); closest != "" && len(name) > len("-cp") {
		return "Did you mean " + closest + "?"
	}
	for _, other := range commands() {
		if _, found := other.findOption(name); found {
			return fmt.Sprintf("%s is an option of `jdbg %s`.", name, other.name)
		}
	}
	return ""
}
