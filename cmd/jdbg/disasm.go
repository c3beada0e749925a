package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"

	"jdbg/inspect/disasm"
	"jdbg/vm/classpath"
)

const disasmUsage = "[-v] [-cp PATH] [--jdk HOME] CLASS[.METHOD]"

func disasmCommand(args []string, env environment) int {
	flags := flag.NewFlagSet("disasm", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	verbose := flags.Bool("v", false, "")
	home := flags.String("jdk", "", "")
	path := cmp.Or(env.getenv("CLASSPATH"), ".")
	for _, spelling := range []string{"cp", "classpath", "class-path"} {
		flags.StringVar(&path, spelling, path, "")
	}
	names, err := parseInterleaved(flags, args)
	if err == nil && len(names) == 0 {
		err = errors.New("name a class, a method or a .class file")
	}
	if err != nil {
		fmt.Fprintf(env.stderr, "jdbg: %v\nUsage: jdbg disasm %s\n", err, disasmUsage)
		return exitUsage
	}
	finder := disasm.Finder{
		ClassPath: strings.Split(path, ":"),
		JDK:       func() (classpath.JDK, error) { return classpath.FindJDK(*home, env.getenv) },
	}
	for _, name := range names {
		target, err := finder.Find(name)
		if err != nil {
			fmt.Fprintf(env.stderr, "jdbg: %v\n", err)
			return 1
		}
		fmt.Fprint(env.stdout, disasm.Listing(target.Class, target.Methods, disasm.Options{Source: target.SourceLine, Verbose: *verbose}))
	}
	return 0
}

// parseInterleaved parses flags that may stand before, between or after the operands it returns.
func parseInterleaved(flags *flag.FlagSet, args []string) (operands []string, err error) {
	for {
		if err := flags.Parse(args); err != nil || flags.NArg() == 0 {
			return operands, err
		}
		operands, args = append(operands, flags.Arg(0)), flags.Args()[1:]
	}
}
