package repl

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"jdbg/internal/javatest"
	"jdbg/vm/jit"
)

// user types at a running jdbg debug, and reads what it prints.
type user struct {
	*testing.T
	keys   io.Writer
	screen *os.File
	unread string
}

// expect reads up to the end of the first match of a pattern, and returns all that it passed.
func (u *user) expect(pattern string) string {
	u.Helper()
	_ = u.screen.SetReadDeadline(time.Now().Add(time.Minute))
	for buffer := make([]byte, 4096); ; {
		if at := regexp.MustCompile(pattern).FindStringIndex(u.unread); at != nil {
			passed := u.unread[:at[1]]
			u.unread = u.unread[at[1]:]
			return passed
		}
		n, err := u.screen.Read(buffer)
		if u.unread += string(buffer[:n]); err != nil {
			u.Fatalf("%v while waiting for %q in %q", err, pattern, u.unread)
		}
	}
}

func (u *user) press(keys string) {
	if _, err := io.WriteString(u.keys, keys); err != nil {
		u.Fatal(err)
	}
}

// say gives a command at the next prompt, and expects some patterns in order.
func (u *user) say(keys string, patterns ...string) {
	u.Helper()
	u.expect(regexp.QuoteMeta(prompt))
	u.press(keys + "\n")
	for _, pattern := range patterns {
		u.expect(pattern)
	}
}

func onPipes(t *testing.T, args ...string) *user {
	cmd := javatest.Jdbg(t, append([]string{"debug"}, args...)...).Prepare(t)
	u := &user{T: t, keys: javatest.Value(cmd.StdinPipe()), screen: javatest.Value(cmd.StdoutPipe()).(*os.File)}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return u
}

const spinner = `
public class Spinner {
    static volatile boolean on = true;
    public static void main(String[] args) throws Exception {
        int counter = 0;
        System.out.println("say " + "something");
        System.out.println("heard " + (char) System.in.read());
        while (on) { counter++; }
    }
    static void forEver() { System.out.println("lo" + "oping"); while (true) {} }
}`

func TestOnATerminal(t *testing.T) {
	t.Parallel()
	master := javatest.Value(os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0))
	defer master.Close()
	var number int
	_ = javatest.Value(master.SyscallConn()).Control(func(fd uintptr) {
		_ = unix.IoctlSetPointerInt(int(fd), unix.TIOCSPTLCK, 0)
		_ = unix.IoctlSetWinsize(int(fd), unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 100})
		number = javatest.Value(unix.IoctlGetInt(int(fd), unix.TIOCGPTN))
	})
	terminal := javatest.Value(os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0))
	defer terminal.Close()
	history := filepath.Join(t.TempDir(), "history")
	javatest.WriteFiles(t, filepath.Dir(history), map[string]string{"history": "print 6 * 7\n"})
	command := javatest.Jdbg(t, "debug", "-cp", javatest.CompileSources(t, map[string]string{"Spinner.java": spinner}), "Spinner")
	command.Env = append(command.Env, "TERM=xterm", "NO_COLOR=", "JDBG_HISTORY="+history)
	cmd := command.Prepare(t)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal, terminal, terminal
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	const up, interrupt, end, bold = "\x1b[A", "\x03", "\x04", `\x1b\[1m`
	u := &user{T: t, keys: master, screen: master}
	u.say(up, `42 `)
	u.say("brea\t Spin\t.ma\t", `at Spinner\.main`)
	u.say("cont\t", bold+`Breakpoint 1, main thread`)
	u.say("next", `Spinner\.java:6`)
	u.say("", `say something`, `Spinner\.java:7`)
	u.say("print coun\t + 1", `\n1 `)
	u.say("continue", `continue\r?\n`)
	u.press("x\n")
	u.expect(`heard x`)
	u.press(interrupt)
	u.expect(`Paused, main thread, Spinner\.main`)
	u.say("break Spinner.java:8")
	u.say("continue", `Breakpoint 2`)
	u.say("clear")
	u.say("print forEver()", `looping`)
	u.press(interrupt)
	u.expect(`interrupted`)
	u.say("set on = false", `\nfalse`)
	u.say("continue", `exited with status 0`)
	u.expect(regexp.QuoteMeta(prompt))
	u.press(end)
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
	if saved := javatest.ReadFile(t, history); !strings.Contains(saved, "set on = false\n") {
		t.Errorf("the history is %q", saved)
	}
}

func TestReloadInASourceFileWithCRLFAndSpaces(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "café menu")
	write := func(price string) {
		javatest.WriteFiles(t, dir, map[string]string{"Main.java": strings.Join([]string{
			"public class Main {", "  static int price() {", "    return " + price + ";", "  }",
			"  public static void main(String[] args) { System.out.println(\"price \" + price()); }", "}",
		}, "\r\n")})
	}
	write("1")
	u := onPipes(t, filepath.Join(dir, "Main.java"))
	u.say("break Main.price")
	u.say("continue", `→ +3 │     return 1;\n`)
	write("2")
	u.say("reload", `Reloaded Main\.`)
	u.say("bt", `Main\.price.*\[old code\]`)
	u.say("pop")
	u.say("continue", `return 2;`)
	u.say("continue", `price 2\n`)
}

func TestConditionInCompiledCode(t *testing.T) {
	t.Parallel()
	classes := javatest.CompileSources(t, map[string]string{"Hot.java": `public class Hot {
		static Integer bias = 1;
		public static void main(String[] args) {
			long sum = 0;
			for (int i = 0; i < 400_000; i++) {
				sum += i;
			}
			System.out.println(sum);
		}
	}`})
	u := onPipes(t, "-cp", classes, "Hot")
	u.say("break Hot.java:6 if sum > 0L && i + bias == 300_000 && args.length == 0")
	u.say("continue", `Breakpoint 1`)
	u.say("print i", `\n299999 `)
	u.say("jit", `Hot\.main.*compiled|only interprets`)
	u.say("memory", `heap +[\d.]+ [KM]B`, `stacks`, `metaspace`, `code cache`, `direct memory`, `byte\[\]`)
	u.say("help", `Stop\n  break +Stop at a line`, `\n  quit `)
	u.say("break Hot.java:6 hits 2")
	u.say("continue", `Breakpoint 2`)
	u.say("print i", `\n300001 `)
	u.say("clear 2")
	u.say("set sum = 0")
	u.say("continue", `\n34999650000\n`)
}

func TestCompiledFramesAreMarked(t *testing.T) {
	t.Parallel()
	classes := javatest.CompileSources(t, map[string]string{"Hot.java": `public class Hot {
		static void rare() {}
		public static void main(String[] args) { for (int i = 0; ; i++) { if (i % 100_000 == 0) rare(); } }
	}`})
	u := onPipes(t, "-XX:TieredStopAtLevel=1", "-cp", classes, "Hot")
	u.say("break rare hits 9")
	u.say("continue")
	u.say("bt", `Hot\.rare.*\)\n.*Hot\.main.*\)`+map[bool]string{true: `  \[compiled\]`}[jit.Supported()]+`\n`)
}

func TestNothingToDebug(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	javatest.WriteFiles(t, dir, map[string]string{"Broken.java": "class Broken { int x = ; }"})
	for args, want := range map[string]string{
		"Broken.java":     "Broken.java:1: error: illegal start of expression",
		"Absent.java":     "there is no file Absent.java",
		"Absent":          "Could not find or load main class Absent",
		"-jar absent.jar": "Unable to access jarfile absent.jar",
		"-Xmx1g":          "name a main class",
	} {
		command := javatest.Jdbg(t, append([]string{"debug"}, strings.Fields(args)...)...)
		command.Dir = dir
		if result := command.Run(t); result.Exit != 1 || !strings.Contains(result.Stderr, want) {
			t.Errorf("%s: want %q, got %v", args, want, result)
		}
	}
}

func TestEveryVerbIsTestedAndDocumented(t *testing.T) {
	read := func(pattern string) (text string) {
		for _, file := range javatest.Value(filepath.Glob(pattern)) {
			text += javatest.ReadFile(t, file)
		}
		return text
	}
	sessions, manual := read("testdata/transcripts/*.txt")+read("*_test.go"), read("../docs/*.md")
	for _, g := range groups() {
		for _, v := range g.verbs {
			if !regexp.MustCompile(`(\(jdbg\) |"|\\n)` + v.name() + `\b`).MatchString(sessions) {
				t.Errorf("no session uses %s", v.name())
			}
			if !strings.Contains(manual, "`"+v.name()) {
				t.Errorf("the manual leaves out %s", v.name())
			}
		}
	}
}
