package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"jdbg/internal/javatest"
	"jdbg/vm/options"
)

func TestOwnOptionsStandAmongJavasAndNeverAmongThePrograms(t *testing.T) {
	debug, _ := findCommand("debug")
	for line, want := range map[string]string{
		"-ea --init a -cp lib --init=b Main --init c": "[a b] [-ea -cp lib Main --init c]",
		"-jar --init a app.jar --help":                "[a] [-jar app.jar --help]",
		"-p mods -m shop --init a":                    "[] [-p mods -m shop --init a]",
		"--module=shop --init a":                      "[] [--module=shop --init a]",
		"--class-path=lib --init a @file --init b":    "[a] [--class-path=lib @file --init b]",
		"-cp": "[] [-cp]",
	} {
		args, err := debug.parse(strings.Fields(line))
		if got := fmt.Sprint(args.given["--init"], args.rest); err != nil || got != want {
			t.Errorf("%s gives %s, %v", line, got, err)
		}
	}
}

func TestEveryDescribedOptionIsKnownAndInTheManual(t *testing.T) {
	manual := javatest.ReadFile(t, javatest.Path("docs", "running.md"))
	for _, o := range slices.Concat(javaOptions, attachOptions) {
		_, err := options.Parse([]string{o.name(), "1"}, func(string) string { return "" }, io.Discard)
		if err != nil && strings.Contains(err.Error(), "Unrecognized") || !strings.Contains(manual, "`"+o.name()) {
			t.Errorf("%s is unknown, or not in the manual: %v", o.name(), err)
		}
	}
}

func TestTheVersionIsTheSameEverywhere(t *testing.T) {
	for file, want := range map[string]string{"CHANGELOG.md": "\n## " + version + "\n", "editors/vscode/package.json": `"version": "` + version + `"`} {
		if !strings.Contains(javatest.ReadFile(t, javatest.Path(file)), want) {
			t.Errorf("%s has no %q", file, want)
		}
	}
}
