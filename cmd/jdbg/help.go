package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

func helpCommand(args arguments, env environment) (int, error) {
	if len(args.rest) == 0 {
		printOverview(env.stdout)
		return 0, nil
	}
	c, err := findCommand(args.rest[0])
	if err == nil {
		c.printHelp(env.stdout)
	}
	return 0, err
}

func printColumns[T any](w io.Writer, rows []T, cells func(T) (left, right string)) {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	for _, row := range rows {
		left, right := cells(row)
		fmt.Fprintf(table, "  %s\t%s\n", left, right)
	}
	_ = table.Flush() // There is nowhere else to report a failure.
}

func printOverview(w io.Writer) {
	fmt.Fprint(w, "jdbg is a Java virtual machine made for debugging.\n\nUsage: jdbg COMMAND [ARGUMENTS]\n\n")
	printColumns(w, commands(), func(c command) (string, string) { return c.name + " " + c.operands, c.summary })
	fmt.Fprint(w, "\nJAVA_ARGS is what `java` takes. `jdbg help COMMAND` lists a command's options.\nTo begin: jdbg debug Main.java\n")
}

func (c command) usage() string {
	line := "jdbg " + c.name
	for _, o := range c.options {
		if o.summary != "" {
			line += " [" + o.name() + o.value + "]"
		}
	}
	return strings.TrimSpace(line + " " + c.operands)
}

const javaArgsHelp = `
JAVA_ARGS is options, then what to run, then the program's arguments. What to run is a CLASS,
a FILE.java, -jar FILE or -m MODULE. @FILE stands for the arguments in that file.
The options of java that are not listed here are accepted too.
`

func (c command) printHelp(w io.Writer) {
	fmt.Fprintf(w, "Usage: %s\n\n%s.\n", c.usage(), c.summary)
	if c.operands == javaArgs {
		fmt.Fprint(w, javaArgsHelp)
	}
	if options := c.described(); len(options) > 0 {
		fmt.Fprint(w, "\nOptions:\n")
		printColumns(w, options, func(o option) (string, string) { return o.name() + o.value, o.summary })
	}
	if c.example != "" {
		fmt.Fprintf(w, "\nExample: jdbg %s %s\n", c.name, c.example)
	}
}
