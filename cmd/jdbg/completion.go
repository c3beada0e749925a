package main

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// Each script offers the commands, then a command's options after a dash or its few operands, and else file names.

func shells() map[string]func(io.Writer) {
	return map[string]func(io.Writer){"bash": completeBash, "zsh": completeZsh, "fish": completeFish}
}

func completionCommand(args arguments, env environment) (int, error) {
	write := shells()[strings.Join(args.rest, " ")]
	if write == nil {
		return 0, usageError("name one shell: bash, zsh or fish")
	}
	script := bufio.NewWriter(env.stdout)
	write(script)
	return 0, script.Flush()
}

// choice is a word to offer.
type choice struct{ word, summary string }

func commandChoices() (choices []choice) {
	for _, c := range commands() {
		choices = append(choices, choice{c.name, c.summary})
	}
	return choices
}

// operandChoices returns nil if the operands are not from a fixed list.
func (c command) operandChoices() (choices []choice) {
	switch c.operands {
	case "[COMMAND]":
		return commandChoices()
	case "SHELL":
		for _, name := range slices.Sorted(maps.Keys(shells())) {
			choices = append(choices, choice{name, "the script for " + name})
		}
	}
	return choices
}

// choices returns what may follow a command, and the pattern of the words that it is offered for.
func (c command) choices() (pattern string, choices []choice) {
	if operands := c.operandChoices(); operands != nil {
		return "*", operands
	}
	for _, o := range c.described() {
		choices = append(choices, choice{o.name(), o.summary})
	}
	return "-*", choices
}

// quote makes text one word in all three shells.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// writeCases writes the arms of a case on "COMMAND WORD", which bash and zsh spell alike.
func writeCases(w io.Writer, spell func(choice) string) {
	arm := func(pattern string, choices []choice) {
		fmt.Fprintf(w, "\t%s) choices=(\n", pattern)
		for _, c := range choices {
			fmt.Fprintf(w, "\t\t%s\n", quote(spell(c)))
		}
		fmt.Fprint(w, "\t) ;;\n")
	}
	arm("' '*", commandChoices())
	for _, c := range commands() {
		pattern, choices := c.choices()
		arm(quote(c.name+" ")+pattern, choices)
	}
}

func completeBash(w io.Writer) {
	fmt.Fprint(w, `_jdbg() {
	local choices=() command=
	((COMP_CWORD > 1)) && command=${COMP_WORDS[1]}
	case "$command $2" in
`)
	writeCases(w, func(c choice) string { return c.word })
	fmt.Fprint(w, `	esac
	mapfile -t COMPREPLY < <(compgen -W "${choices[*]}" -- "$2")
}
complete -o default -F _jdbg jdbg
`)
}

func completeZsh(w io.Writer) {
	fmt.Fprint(w, `#compdef jdbg
_jdbg() {
	local -a choices
	local command=
	((CURRENT > 2)) && command=$words[2]
	case "$command $PREFIX" in
`)
	writeCases(w, func(c choice) string { return strings.ReplaceAll(c.word, ":", `\:`) + ":" + c.summary })
	fmt.Fprint(w, `	esac
	_describe jdbg choices || _files
}
if [[ $funcstack[1] == _jdbg ]]; then _jdbg "$@"; else compdef _jdbg jdbg; fi
`)
}

func completeFish(w io.Writer) {
	offer := func(condition string, choices []choice) {
		for _, c := range choices {
			fmt.Fprintf(w, "complete -c jdbg -n %s -f -a %s -d %s\n", quote(condition), quote(c.word), quote(c.summary))
		}
	}
	fmt.Fprint(w, `function __jdbg_at
	set -l words (commandline -opc)
	string match -q -- $argv[1] "$words[2] "(commandline -ct)
end
`)
	offer(`__jdbg_at " *"`, commandChoices())
	for _, c := range commands() {
		pattern, choices := c.choices()
		offer(`__jdbg_at "`+c.name+" "+pattern+`"`, choices)
	}
}
