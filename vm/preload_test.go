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
	"jdbg/vm/world"
)

const starter = `public class Starter {
    public static void main(String[] args) {
        if (args.length > 0) {
            java.util.function.Supplier<String> greeting = () -> "Hello " + args[0] + args.length;
            greeting.get();
        }
        System.out.println("Hello");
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

// start is what one run uses, in order, and the methods that it runs often.
type start struct {
	uses []use
	hot  map[use]bool
}

// hotRuns is the calls and iterations at which compiling a method pays.
const hotRuns = 60

func startOf(t *testing.T, args ...string) start {
	var uses []use
	codes := map[use]*rt.Code{}
	commandLine, err := options.Parse(append([]string{"-Xint"}, args...), os.Getenv, io.Discard)
	javatest.Must(t, err)
	nowhere, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	javatest.Must(t, err)
	defer nowhere.Close()
	machine, err := New(Config{JDK: javatest.JDK(t), Options: commandLine, World: world.Config{Streams: world.Streams{Out: nowhere, Err: os.Stderr}}})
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
			codes[uses[len(uses)-1]] = code
		}
	}
	_, err = machine.Run()
	javatest.Must(t, err)
	hot := map[use]bool{}
	for u, code := range codes {
		hot[u] = machine.InitialCountdown(code)-code.Countdown >= hotRuns
	}
	return start{uses, hot}
}

// writeSection appends the uses that are new, starting at a class.
func writeSection(list *strings.Builder, s start, listed map[use]bool) {
	previous := ""
	for _, u := range s.uses {
		if listed[u] || previous == "" && u.method != "" {
			continue
		}
		if listed[u] = true; u.class != previous {
			list.WriteString("\n" + u.class)
		}
		if previous = u.class; u.method != "" {
			list.WriteString(" " + u.method)
		}
		if s.hot[u] {
			list.WriteString("!")
		}
	}
	list.WriteString("\n")
}

func TestThePreloadListHasMostOfWhatStartUpUses(t *testing.T) {
	jdk, classes := javatest.JDK(t), javatest.CompileSources(t, map[string]string{"Starter.java": starter})
	path := fmt.Sprintf("rt/preload/%d.txt", jdk.Feature)
	hello, lambdas := startOf(t, "-cp", classes, "Starter"), startOf(t, "-cp", classes, "Starter", "lambdas")
	if *update {
		jar := filepath.Join(t.TempDir(), "starter.jar")
		javatest.Must(t, exec.Command(jdk.Tool("jar"), "cf", jar, "-C", classes, ".").Run())
		var list strings.Builder
		listed := map[use]bool{}
		for _, s := range []start{hello, lambdas, startOf(t, "-cp", jar, "Starter")} {
			writeSection(&list, s, listed)
		}
		javatest.WriteFiles(t, ".", map[string]string{path: list.String()[1:]})
	}
	listed := map[use]bool{}
	for line := range strings.Lines(javatest.ReadFile(t, path)) {
		class, methods, _ := strings.Cut(strings.TrimSpace(line), " ")
		for _, method := range append(strings.Fields(methods), "") {
			listed[use{class, strings.TrimSuffix(method, "!")}] = true
		}
	}
	missing := 0
	for _, u := range lambdas.uses {
		if !listed[u] {
			missing++
		}
	}
	if missing > len(lambdas.uses)/4 { // builds of one release differ a little
		t.Errorf("%s lacks %d of the %d classes and methods used: run go test ./vm -update", path, missing, len(lambdas.uses))
	}
}
