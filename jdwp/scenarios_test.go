package jdwp_test

import (
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"jdbg/internal/javatest"
	"jdbg/vm/classpath"
)

// jdi is an implementation of the Java Debug Interface.
type jdi struct {
	bootstrap string
	classPath []string
}

var jdkJDI = jdi{bootstrap: "com.sun.jdi.Bootstrap"}

func sources(t testing.TB, names ...string) map[string]string {
	files := map[string]string{}
	for _, name := range names {
		files[name] = javatest.ReadFile(t, filepath.Join("testdata", name))
	}
	return files
}

// swaps makes the folders of class files that Scenarios.swaps offers as new versions of Swapped.
func swaps(t testing.TB) string {
	const bodies = `class Swapped {
		String outer() { return same() + " new outer"; }
		String same() { Subject.pause(); return inner(); }
		String inner() { return "new inner"; }
	} class Other {} class Subject { static void pause() {} }`
	compiled := func(name, from, to string) string {
		classes := javatest.CompileSources(t, map[string]string{"Swapped.java": strings.Replace(bodies, from, to, 1)})
		return javatest.ReadFile(t, filepath.Join(classes, name+".class"))
	}
	good, dir := compiled("Swapped", "", ""), t.TempDir()
	const areturn, ireturn = "\xb0\x00\x00\x00\x02", "\xac\x00\x00\x00\x02" // and the counts of handlers and attributes that follow
	javatest.WriteFiles(t, dir, map[string]string{
		"bodies/Swapped.class":       good,
		"bodies/Other.class":         compiled("Other", "", ""),
		"truncated/Swapped.class":    good[:len(good)/2],
		"unverifiable/Swapped.class": strings.Replace(good, areturn, ireturn, 1),
		"field/Swapped.class":        compiled("Swapped", "{", "{ int added;"),
		"super/Swapped.class":        compiled("Swapped", "{", "extends Exception {"),
		"modifier/Swapped.class":     compiled("Swapped", "String inner", "public String inner"),
	})
	return dir
}

// transcript runs the scenarios against a machine, and returns what they and then the program printed.
func transcript(t *testing.T, jdk classpath.JDK, client jdi, machine javatest.Command) string {
	classes := javatest.CompileWith(t, jdk, sources(t, "Subject.java", "Driver.java", "Scenarios.java"))
	machine.Args = append(machine.Args, "-agentlib:jdwp=transport=dt_socket,server=y,address=127.0.0.1:0", "-cp", classes, "Subject")
	program := spawn(t, machine)
	said := javatest.Command{Path: jdk.Tool("java"), Args: []string{
		"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", strings.Join(append(client.classPath, classes), ":"),
		"Scenarios", client.bootstrap, program.port(), "testdata/Subject.java", swaps(t),
	}}.Run(t)
	if said.Exit != 0 {
		javatest.Must(t, program.cmd.Process.Kill())
	}
	printed, err := io.ReadAll(program.output)
	javatest.Must(t, err)
	if status := program.exitStatus(); said.Exit != 0 || status != 0 {
		t.Errorf("%s exited with status %d after printing\n%s\nThe scenarios said:\n%s", machine.Path, status, printed, said.Stderr)
	}
	// Only jdbg says why it refuses a swap.
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(string(printed))), func(line string) bool {
		return !strings.HasSuffix(machine.Path, "java") && strings.Contains(line, "hot swap refused")
	})
	return said.Stdout + strings.Join(lines, "")
}

func compareWithHotSpot(t *testing.T, jdk classpath.JDK, client jdi, modes ...string) {
	want := transcript(t, jdk, client, javatest.Command{Path: jdk.Tool("java")})
	for _, mode := range modes {
		if got := transcript(t, jdk, client, javatest.Jdbg(t, "run", "--jdk", jdk.Home, mode)); got != want {
			dir := t.TempDir()
			javatest.WriteFiles(t, dir, map[string]string{"HotSpot": want, "jdbg": got})
			t.Errorf("with %s, the transcripts differ:\n%s", mode, javatest.Command{Path: "diff", Args: []string{"-U1", "HotSpot", "jdbg"}, Dir: dir}.Run(t).Stdout)
		}
	}
}

func TestScenariosMatchHotSpot(t *testing.T) {
	t.Parallel()
	compareWithHotSpot(t, javatest.JDK(t), jdkJDI, "-Xmixed")
}
