package repl

import (
	"strings"
	"testing"

	"jdbg/internal/javatest"
)

func wantInOrder(t *testing.T, output string, wants ...string) {
	t.Helper()
	rest := output
	for _, want := range wants {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing, or out of order, in\n%s", want, output)
		}
	}
}

func TestWhyExplainsBeforeAndAfterTheEnd(t *testing.T) {
	output := converse(t, "why Absent\ncontinue\nwhy\nwhy Main\ncontinue\nwhy Config\n", "-cp", javatest.Example(t, "clinit"), "Main")
	wantInOrder(t, output, `root cause: NumberFormatException: For input string: "eighty"`, "Caught and dropped by Main.warmUp",
		"Main is initialised, from", "exited with status 1", "it ends thread main")
	wantInOrder(t, output, "nothing has asked for a class called Absent")
}

func TestCatchClinitStopsOnceAtTheOriginalThrow(t *testing.T) {
	classes := javatest.CompileSources(t, map[string]string{"Main.java": `
class Config {
    static { try { Integer.parseInt("handled"); } catch (NumberFormatException e) { } }
    static int port = read("db.properties");
    static int read(String file) {
        try (var in = new java.io.StringReader("")) { return parse(file + ":3"); } finally { System.out.println("closed"); }
    }
    static int parse(String line) { throw new IllegalStateException("bad"); }
}
class Store { static int port = Config.port; }
public class Main { public static void main(String[] args) { try { Store.port++; } catch (Error e) { } } }`})
	output := converse(t, "catch clinit\ncontinue\nprint line\ncontinue\n", "-cp", classes, "Main")
	wantInOrder(t, output, "Catchpoint 1, main thread, Config.parse", `"db.properties:3"`, "closed", "exited with status 0")
}

func TestADeadlockPausesTheProgram(t *testing.T) {
	output := converse(t, "continue\n", "-cp", javatest.Scenarios(t, "06-joins-lambda")[0].Dir+"/app.jar", "App")
	wantInOrder(t, output, "Paused", "Deadlock between threads", "is a method of Table")
}
