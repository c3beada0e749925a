//go:build heavy

package debugger_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"jdbg/debugger"
	"jdbg/debugger/launch"
	"jdbg/internal/applications"
	"jdbg/internal/javatest"
	"jdbg/internal/walk"
	"jdbg/vm"
	"jdbg/vm/classpath"
	"jdbg/vm/world"
)

// wander samples a run under the debugger, walks among the samples, and then replays the run's file in another tier.
func wander(t *testing.T, jdk classpath.JDK, stdin string, every time.Duration, changes []string, args ...string) {
	dir := t.TempDir()
	javatest.WriteFiles(t, dir, map[string]string{"in": stdin})
	in, err := os.Open(filepath.Join(dir, "in"))
	javatest.Must(t, err)
	defer in.Close()
	out, err := os.Create(filepath.Join(dir, "out"))
	javatest.Must(t, err)
	defer out.Close()
	file, streams := filepath.Join(dir, "run.jdbg"), world.Streams{In: in, Out: out, Err: out}
	config, err := launch.Configure(slices.Concat([]string{"--jdk", jdk.Home, "--record", file}, args), javatest.Getenv, streams)
	javatest.Must(t, err)
	session, err := (&launch.Program{Config: config}).Start()
	javatest.Must(t, err)
	w := walk.New(t, session, session.Subscribe(), rand.New(rand.NewPCG(1, 2)))
	func() {
		defer session.Close()
		w.Sample(every, changes...)
		w.Wander(4)
	}()

	saved, config, err := vm.OpenRecording(file, jdk)
	javatest.Must(t, err)
	config.World.Streams, config.Options.BaselineOnly = streams, !config.Options.BaselineOnly
	machine, err := vm.New(config)
	javatest.Must(t, err)
	defer machine.Close()
	javatest.Must(t, debugger.Guard(func() error {
		for machine.ReplayTowards(saved.End) {
		}
		return nil
	}))
	if saved.CutShort || machine.Ticks() < saved.End.Tick {
		t.Errorf("the file replays to tick %d of %d", machine.Ticks(), saved.End.Tick)
	}
}

// These reach most natives, so they notice state that is out of a checkpoint's reach, and values that no file can hold.
func TestHeavyWalksOverEveryProgram(t *testing.T) {
	jdk := javatest.JDKs(t)[2]
	for _, p := range javatest.Programs(t, jdk) {
		if p.Name == "Signals" || p.Name == "ShrunkenFile" { // one needs a process of its own, and one changes a file under its mapping
			continue
		}
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			wander(t, jdk, p.Stdin, 40*time.Millisecond, nil, p.Args()...)
		})
	}
}

func TestHeavyWalksOverApplications(t *testing.T) {
	for _, a := range applications.All() {
		if a.Name != "h2" && a.Name != "tomcat" {
			continue
		}
		changes := []string{"java.lang.Thread.threadInitNumber = 1000", `System.setProperty("walked", "yes")`}
		for _, run := range []struct {
			tier    string
			changes []string // a file ends at the first
		}{{"-Xmixed", nil}, {"-Xmixed", changes}, {"-XX:TieredStopAtLevel=1", changes}, {"-Xint", changes}} {
			t.Run(a.Name+run.tier, func(t *testing.T) {
				t.Parallel()
				args, err := a.Prepare(javatest.JDK(t), javatest.Path(), t.TempDir())
				javatest.Must(t, err)
				wander(t, javatest.JDK(t), "", 300*time.Millisecond, run.changes, append([]string{run.tier}, args...)...)
			})
		}
	}
}
