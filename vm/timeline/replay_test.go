package timeline_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"jdbg/internal/javatest"
	"jdbg/vm"
	"jdbg/vm/options"
	"jdbg/vm/timeline"
	"jdbg/vm/world"
)

// outcome is what two runs of one log must agree on.
type outcome struct {
	status   int
	ticks    int64
	checksum uint64
	output   string
}

// newMachine makes one for a command line, and returns the file that gets its output.
func newMachine(t testing.TB, door world.Config, args ...string) (*vm.VM, string) {
	t.Helper()
	out, err := os.Create(filepath.Join(t.TempDir(), "out"))
	javatest.Must(t, err)
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	javatest.Must(t, err)
	parsed, err := options.Parse(args, javatest.Getenv, io.Discard)
	javatest.Must(t, err)
	door.Streams, door.Echo = world.Streams{In: null, Out: out, Err: null}, door.Replay != nil
	machine, err := vm.New(vm.Config{JDK: javatest.JDK(t), Options: parsed, World: door})
	javatest.Must(t, err)
	t.Cleanup(func() { machine.Close(); out.Close(); null.Close() })
	return machine, out.Name()
}

func run(t testing.TB, door world.Config, args ...string) outcome {
	t.Helper()
	machine, output := newMachine(t, door, args...)
	status, err := machine.Run()
	javatest.Must(t, err)
	return outcome{status, machine.Ticks(), timeline.Checksum(machine.Machine), javatest.ReadFile(t, output)}
}

func racy(t testing.TB, rounds int, options ...string) []string {
	return append(options, "-Xmx24m", "-cp", javatest.Compile(t, "testdata/Racy.java"), "Racy", fmt.Sprint(rounds))
}

func TestARunReplaysInEveryOtherTier(t *testing.T) {
	tiers := []string{"-Xint", "-Xmixed", "-Xcomp"}
	for _, recorded := range tiers {
		t.Run(recorded, func(t *testing.T) {
			t.Parallel()
			log := &world.Log{}
			want := run(t, world.Config{Record: log}, racy(t, 25, recorded)...)
			if !strings.HasSuffix(want.output, "collected true 0\n") || strings.Contains(want.output, " -1 ") {
				t.Fatalf("recording keeps references from being cleared: %s", want.output)
			}
			for _, replayed := range tiers {
				if replayed == recorded {
					continue
				}
				if got := run(t, world.Config{Replay: log}, racy(t, 25, replayed)...); got != want {
					t.Errorf("%s gives\n%v, not\n%v", replayed, got, want)
				}
			}
		})
	}
}

func TestSpinningAloneReplays(t *testing.T) {
	classes := javatest.CompileSources(t, map[string]string{"Main.java": `
public class Main {
    static volatile int round;

    public static void main(String[] args) {
        new Thread(() -> {
            for (; round < 5; round++) java.util.concurrent.locks.LockSupport.parkNanos(1_000_000);
        }).start();
        long spins = 0;
        for (; round < 5; spins++) Thread.onSpinWait();
        System.out.println(spins);
    }
}`})
	log := &world.Log{}
	want := run(t, world.Config{Record: log}, "-cp", classes, "Main")
	if got := run(t, world.Config{Replay: log}, "-Xint", "-cp", classes, "Main"); got != want {
		t.Errorf("it replays as\n%v, not\n%v", got, want)
	}
}

func TestUnloadingReplaysInAnotherTier(t *testing.T) {
	for program, option := range map[string]string{"ClassUnloading": "-Xmx48m", "MetaspaceLimit": "-XX:MaxMetaspaceSize=1m"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			args := []string{option, "-cp", javatest.Compile(t, javatest.Path("testdata", "programs", program+".java")), program}
			plain := run(t, world.Config{}, args...)
			for _, tiers := range [][2]string{{"-Xmixed", "-Xint"}, {"-Xint", "-Xmixed"}} {
				log := &world.Log{}
				want := run(t, world.Config{Record: log}, append([]string{tiers[0]}, args...)...)
				if want.output != plain.output || want.status != 0 {
					t.Fatalf("recorded with %s, it gives\n%v, not\n%v", tiers[0], want, plain)
				}
				if got := run(t, world.Config{Replay: log}, append([]string{tiers[1]}, args...)...); got != want {
					t.Errorf("%s replays it as\n%v, not\n%v", tiers[1], got, want)
				}
			}
		})
	}
}

func TestSeededRunsDifferAndEachReplays(t *testing.T) {
	t.Parallel()
	lostUpdates := map[string]bool{}
	for seed := 1; seed <= 3; seed++ {
		tiers := []string{"-Xint", "-Xmixed"}
		log, flag := &world.Log{}, fmt.Sprint("--seed=", seed)
		want := run(t, world.Config{Record: log}, racy(t, 8, flag, tiers[seed%2])...)
		if got := run(t, world.Config{Replay: log}, racy(t, 8, flag, tiers[1-seed%2])...); got != want {
			t.Errorf("seed %d replays as\n%v, not\n%v", seed, got, want)
		}
		lostUpdates[strings.Fields(want.output)[0]] = true
	}
	if len(lostUpdates) < 2 {
		t.Errorf("every seed counted to %v", lostUpdates)
	}
}

func TestAReplayOfAnotherProgramDiverges(t *testing.T) {
	t.Parallel()
	log := &world.Log{}
	run(t, world.Config{Record: log}, racy(t, 2)...)
	machine, _ := newMachine(t, world.Config{Replay: log}, racy(t, 3)...)
	if _, err := machine.Run(); !errors.As(err, new(*world.Divergence)) {
		t.Errorf("the replay ended with %v", err)
	}
}
