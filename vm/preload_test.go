package vm

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"jdbg/internal/javatest"
	"jdbg/vm/options"
	"jdbg/vm/rt"
)

const starter = `public class Starter {
    public static void main(String[] args) {
        if (args.length > 0) {
            java.util.function.Supplier<String> greeting = () -> "Hello " + args[0] + args.length;
            greeting.get();
        }
        System.out.print("");
    }
}`

// use is a class of the image that a run loads, or with a method, one that it decodes.
type use struct{ class, method string }

func listedName(method *rt.Method) string {
	overloads := 0
	for _, earlier := range method.Class.Methods[:method.Index] {
		if earlier.Name == method.Name {
			overloads++
		}
	}
	if overloads == 0 {
		return method.Name
	}
	return fmt.Sprint(method.Name, ":", overloads)
}

func usesOf(t *testing.T, args ...string) (uses []use) {
	commandLine, err := options.Parse(append([]string{"-Xint"}, args...), os.Getenv, io.Discard)
	javatest.Must(t, err)
	machine, err := New(Config{JDK: javatest.JDK(t), Options: commandLine})
	javatest.Must(t, err)
	defer machine.Close()
	isInImage := func(c *rt.Class) bool { return c.Loader == machine.Boot && strings.HasPrefix(c.History.Source, "jrt:") }
	seen := 1
	machine.Hooks.CodePrepared = func(code *rt.Code) {
		for ; seen < len(machine.Classes); seen++ {
			if c := machine.Classes[seen]; isInImage(c) {
				uses = append(uses, use{class: strings.Clone(c.Name)})
			}
		}
		if c := code.Method.Class; isInImage(c) && code.Body != nil {
			uses = append(uses, use{strings.Clone(c.Name), strings.Clone(listedName(code.Method))})
		}
	}
	_, err = machine.Run()
	javatest.Must(t, err)
	return uses
}

// writeSection appends the uses that are new, starting at a class.
func writeSection(list *strings.Builder, uses []use, listed map[use]bool) {
	previous := ""
	for _, u := range uses {
		if listed[u] || previous == "" && u.method != "" {
			continue
		}
		if listed[u] = true; u.class != previous {
			list.WriteString("\n" + u.class)
		}
		if previous = u.class; u.method != "" {
			list.WriteString(" " + u.method)
		}
	}
	list.WriteString("\n")
}

func TestThePreloadListHasMostOfWhatStartUpUses(t *testing.T) {
	jdk, classes := javatest.JDK(t), javatest.CompileSources(t, map[string]string{"Starter.java": starter})
	path := fmt.Sprintf("rt/preload/%d.txt", jdk.Feature)
	hello, lambdas := usesOf(t, "-cp", classes, "Starter"), usesOf(t, "-cp", classes, "Starter", "lambdas")
	if *update {
		jar := filepath.Join(t.TempDir(), "starter.jar")
		javatest.Must(t, exec.Command(jdk.Tool("jar"), "cf", jar, "-C", classes, ".").Run())
		var list strings.Builder
		listed := map[use]bool{}
		for _, uses := range [][]use{hello, lambdas, usesOf(t, "-cp", jar, "Starter")} {
			writeSection(&list, uses, listed)
		}
		javatest.WriteFiles(t, ".", map[string]string{path: list.String()[1:]})
	}
	listed := map[use]bool{}
	for line := range strings.Lines(javatest.ReadFile(t, path)) {
		class, methods, _ := strings.Cut(strings.TrimSpace(line), " ")
		for _, method := range append(strings.Fields(methods), "") {
			listed[use{class, method}] = true
		}
	}
	missing := 0
	for _, u := range lambdas {
		if !listed[u] {
			missing++
		}
	}
	if missing > len(lambdas)/4 { // builds of one release differ a little
		t.Errorf("%s lacks %d of the %d classes and methods used: run go test ./vm -update", path, missing, len(lambdas))
	}
}
