package javatest

import (
	"path/filepath"
	"strings"
	"testing"
)

// Scenario is a program made of several jars, from a file in testdata/failures. The file's format is in docs/testing.md.
type Scenario struct {
	Name string
	// Dir holds its jars and folders. It is shared and read-only.
	Dir string
	// Headers holds the values of the lines before the first file, by their names.
	Headers map[string][]string
}

// Args returns the JAVA_ARGS that run the scenario in its Dir.
func (s Scenario) Args() []string { return strings.Fields(s.Headers["run"][0]) }

// Scenarios returns those whose names contain a text. One JVM builds them all, since starting a javac for each jar would take minutes.
func Scenarios(t testing.TB, name string) []Scenario {
	t.Helper()
	builder := Path("testdata", "failures", "Builder.java")
	files, err := filepath.Glob(Path("testdata", "failures", "*.txt"))
	Must(t, err)
	key := []string{JDK(t).Home, JDK(t).Version, ReadFile(t, builder)}
	for _, file := range files {
		key = append(key, filepath.Base(file), ReadFile(t, file))
	}
	root := cached(t, "scenarios", key, func(dir string) {
		Java(t, append([]string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", builder, dir}, files...)...).Output(t)
	})
	var scenarios []Scenario
	for _, file := range files {
		s := Scenario{Name: strings.TrimSuffix(filepath.Base(file), ".txt"), Headers: map[string][]string{}}
		s.Dir = filepath.Join(root, s.Name)
		head, _, _ := strings.Cut(ReadFile(t, file), "\n-- ")
		for line := range strings.Lines(head) {
			if header, value, ok := strings.Cut(strings.TrimSpace(line), ": "); ok {
				s.Headers[header] = append(s.Headers[header], value)
			}
		}
		if strings.Contains(s.Name, name) {
			scenarios = append(scenarios, s)
		}
	}
	if len(scenarios) == 0 {
		t.Fatalf("no scenario is called %s", name)
	}
	return scenarios
}
