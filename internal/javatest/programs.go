package javatest

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"jdbg/vm/classpath"
)

// Program is a file of testdata/programs: a deterministic program whose right output is HotSpot's. Comment lines at
// its top may say more about how it runs:
//
//	// options: -Xmx32m -ea
//	// stdin: one line of standard input
//	// jdk: 21
type Program struct {
	Name    string // the main class
	Source  string
	Options []string
	Stdin   string
	Release int // the oldest JDK that it runs on

	JDK     classpath.JDK
	Classes string // the class path
}

// Programs returns the programs that run on a JDK, compiled by it.
func Programs(t testing.TB, jdk classpath.JDK) []Program {
	t.Helper()
	paths, err := filepath.Glob(Path("testdata", "programs", "*.java"))
	Must(t, err)
	var programs []Program
	sources := map[string]string{}
	for _, path := range paths {
		if p := readProgram(t, path); p.Release <= jdk.Feature {
			programs = append(programs, p)
			sources[p.Name+".java"] = p.Source
		}
	}
	classes := CompileWith(t, jdk, sources)
	for i := range programs {
		programs[i].JDK, programs[i].Classes = jdk, classes
	}
	return programs
}

func readProgram(t testing.TB, path string) Program {
	t.Helper()
	p := Program{Name: strings.TrimSuffix(filepath.Base(path), ".java"), Source: ReadFile(t, path)}
	for line := range strings.Lines(p.Source) {
		key, value, _ := strings.Cut(line, ": ")
		switch key {
		case "// options":
			p.Options = strings.Fields(value)
		case "// stdin":
			p.Stdin += value
		case "// jdk":
			var err error
			p.Release, err = strconv.Atoi(strings.TrimSpace(value))
			Must(t, err)
		}
	}
	return p
}

// Args returns what follows `java` to run the program.
func (p Program) Args() []string {
	return slices.Concat(p.Options, []string{"-cp", p.Classes, p.Name})
}

// Expected returns the result of the program on HotSpot.
func (p Program) Expected(t testing.TB) Result {
	t.Helper()
	// The folder of classes is named after the JDK and every source, since one program may call another.
	dir := cached(t, "hotspot", []string{p.Classes, p.Name}, func(dir string) {
		// HotSpot's compiler otherwise drops the messages and traces of exceptions that are thrown often.
		args := append([]string{"-XX:-OmitStackTraceInFastThrow"}, p.Args()...)
		text, err := json.Marshal(Command{Path: p.JDK.Tool("java"), Args: args, Stdin: p.Stdin}.Run(t))
		Must(t, err)
		WriteFiles(t, dir, map[string]string{"result.json": string(text)})
	})
	var result Result
	Must(t, json.Unmarshal([]byte(ReadFile(t, filepath.Join(dir, "result.json"))), &result))
	return result
}
