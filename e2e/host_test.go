package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"jdbg/internal/javatest"
)

func hostPrograms(t *testing.T) string {
	return javatest.CompileSources(t, map[string]string{
		"Stuck.java": `import java.util.concurrent.locks.*;
			class Stuck {
				public static void main(String[] args) throws Exception {
					Lock lock = new ReentrantLock();
					Thread other = new Thread(() -> { synchronized (Stuck.class) { lock.lock(); } }, "other");
					Thread main = Thread.currentThread();
					lock.lock();
					other.start();
					while (other.getState() != Thread.State.WAITING) Thread.yield();
					new Thread(() -> {
						while (main.getState() != Thread.State.BLOCKED) Thread.yield();
						System.out.println("stuck");
					}).start();
					Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
					synchronized (Stuck.class) {}
				}
			}`,
		"Nap.java": `class Nap { public static void main(String[] args) throws Exception { Thread.sleep(Long.MAX_VALUE); } }`,
		"Login.java": `class Login {
				public static void main(String[] args) {
					char[] password = System.console().readPassword("password? ");
					System.console().printf("%s has %d%n", System.console().readLine("name? "), password.length);
				}
			}`,
	})
}

// readThrough returns what comes up to and including a text.
func readThrough(t *testing.T, r *bufio.Reader, end string) string {
	t.Helper()
	var text strings.Builder
	for !strings.HasSuffix(text.String(), end) {
		next, err := r.ReadByte()
		if err != nil {
			t.Fatalf("no %q in:\n%s", end, text.String())
		}
		text.WriteByte(next)
	}
	return text.String()
}

func orFatal(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestQuitDumpsThreadsAndTermRunsHooks(t *testing.T) {
	t.Parallel()
	cmd := javatest.Jdbg(t, "run", "-cp", hostPrograms(t), "Stuck").Prepare(t)
	pipe, err := cmd.StdoutPipe()
	orFatal(t, err)
	orFatal(t, cmd.Start())
	output := bufio.NewReader(pipe)
	readThrough(t, output, "stuck\n")
	orFatal(t, cmd.Process.Signal(syscall.SIGQUIT))
	dump := readThrough(t, output, "Found 1 deadlock.\n")
	for _, want := range []string{
		"\n\"main\" #", "java.lang.Thread.State: BLOCKED (on object monitor)\n\tat Stuck.main(Stuck.java:15)\n\t- waiting to lock <0x",
		"\tat Stuck.lambda$main$0(Stuck.java:5)\n\t- locked <0x", "(a java.lang.Class for Stuck)",
		"(a java.util.concurrent.locks.ReentrantLock$NonfairSync),\n  which is held by \"main\"",
	} {
		if !strings.Contains(dump, want) {
			t.Errorf("no %q in:\n%s", want, dump)
		}
	}
	orFatal(t, cmd.Process.Signal(syscall.SIGTERM))
	readThrough(t, output, "hook\n")
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 128+int(syscall.SIGTERM) {
		t.Errorf("it ended with %v", cmd.ProcessState)
	}
}

func TestASignalEndsAWaitAndLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	for line, ready := range map[string]string{
		"run -agentlib:jdwp=transport=dt_socket,server=y": "address: ",
		"run --dap 0 --dap-wait":                          "Listening for DAP",
		"seeds --timeout 1h":                              "",
	} {
		cmd := javatest.Jdbg(t, append(strings.Fields(line), "-cp", hostPrograms(t), "Nap")...).Prepare(t)
		pipe, err := cmd.StdoutPipe()
		orFatal(t, err)
		cmd.Dir, cmd.Stderr = t.TempDir(), cmd.Stdout
		orFatal(t, cmd.Start())
		left := func() []os.DirEntry { entries, _ := os.ReadDir(cmd.Dir); return entries }
		for readThrough(t, bufio.NewReader(pipe), ready); ready == "" && len(left()) == 0; {
			time.Sleep(10 * time.Millisecond)
		}
		go func() { // one that comes while the machine boots may wait for the program
			for cmd.Process.Signal(syscall.SIGTERM) == nil && ready != "" {
				time.Sleep(50 * time.Millisecond)
			}
		}()
		if _ = cmd.Wait(); cmd.ProcessState.Success() || len(left()) > 0 || cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() == syscall.SIGKILL {
			t.Errorf("%s ended with %v, and left %v", line, cmd.ProcessState, left())
		}
	}
}

func TestTheConsoleHidesAPassword(t *testing.T) {
	t.Parallel()
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	orFatal(t, err)
	defer keyboard.Close()
	orFatal(t, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetUint32(int(keyboard.Fd()), unix.TIOCGPTN)
	orFatal(t, err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	orFatal(t, err)
	cmd := javatest.Jdbg(t, "run", "-cp", hostPrograms(t), "Login").Prepare(t)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal, terminal, terminal
	orFatal(t, cmd.Start())
	orFatal(t, terminal.Close())

	screen, shown := bufio.NewReader(keyboard), ""
	for _, answer := range []string{"secret\n", "Ada\n"} {
		shown += readThrough(t, screen, "? ")
		_, err = io.WriteString(keyboard, answer)
		orFatal(t, err)
	}
	if shown += readThrough(t, screen, "6\r\n"); shown != "password? \r\nname? Ada\r\nAda has 6\r\n" {
		t.Errorf("the terminal shows %q", shown)
	}
	orFatal(t, cmd.Wait())
}
