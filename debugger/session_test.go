package debugger_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	bp "jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/debugger/launch"
	"jdbg/internal/javatest"
	"jdbg/vm/rt"
	"jdbg/vm/world"
)

// fixture is a session on a program in testdata.
type fixture struct {
	*testing.T
	*debugger.Session
	events *debugger.Queue[*debugger.EventSet]
	output string
	last   *debugger.EventSet
}

func start(t *testing.T, source string, options ...string) *fixture {
	t.Parallel()
	out, err := os.Create(filepath.Join(t.TempDir(), "out"))
	javatest.Must(t, err)
	classes := javatest.Compile(t, "testdata/"+source+".java")
	args := append(options, "--jdk", javatest.JDK(t).Home, "-cp", classes, source)
	config, err := launch.Configure(args, javatest.Getenv, world.Streams{In: os.Stdin, Out: out, Err: out})
	javatest.Must(t, err)
	program, err := launch.New(config)
	javatest.Must(t, err)
	program.Records = true
	session, err := program.Start()
	javatest.Must(t, err)
	t.Cleanup(func() { session.Close(); out.Close() })
	return &fixture{T: t, Session: session, events: session.Subscribe(), output: out.Name(), last: &debugger.EventSet{Suspended: bp.SuspendAll}}
}

func (f *fixture) do(action func(*debugger.Target) error) {
	f.Helper()
	javatest.Must(f.T, f.Do(action))
}

func (f *fixture) add(r *bp.Request) *bp.Request {
	f.Helper()
	r.Suspend = bp.SuspendAll
	f.do(func(d *debugger.Target) error { return d.Add(r) })
	return r
}

func (f *fixture) breakAt(text string, filters ...bp.Filter) *bp.Request {
	f.Helper()
	place, err := bp.ParsePlace(text)
	javatest.Must(f.T, err)
	return f.add(&bp.Request{Place: place, Filters: filters})
}

// next continues, and returns the first event of the next set that stops the program or ends it.
func (f *fixture) next() debugger.Event {
	f.do(func(d *debugger.Target) error { d.Continue(f.last); return nil })
	for {
		if f.last, _ = f.events.Next(nil); f.last.Events[0].Kind != bp.Rebound {
			return f.last.Events[0]
		}
	}
}

func where(l rt.Location) string {
	if l.Code == nil {
		return "nowhere"
	}
	return fmt.Sprintf("%v:%d", l.Code.Method, l.Line())
}

func (f *fixture) expect(want string) debugger.Event {
	f.Helper()
	event := f.next()
	if got := where(event.Location); got != want {
		f.Fatalf("stopped at %s, want %s\n%v\n%s", got, want, event.Err, javatest.ReadFile(f, f.output))
	}
	return event
}

func (f *fixture) step(depth bp.Depth, want string) debugger.Event {
	f.Helper()
	f.do(func(d *debugger.Target) error {
		_, err := d.Step(bp.Stride{Thread: f.last.Thread, Depth: depth, SkipPlumbing: true}, bp.SuspendAll, bp.ClassExclude("java.*"), bp.ClassExclude("jdk.*"), bp.ClassExclude("sun.*"))
		return err
	})
	return f.expect(want)
}

func (f *fixture) finish(wantOutput string) {
	f.Helper()
	f.do(func(d *debugger.Target) error { d.Detach(); return nil })
	status, err := f.Wait()
	if got := javatest.ReadFile(f, f.output); err != nil || status != 0 || got != wantOutput {
		f.Fatalf("status %d, error %v, output %q, want %q", status, err, got, wantOutput)
	}
}

func TestStepsFollowCallsCallbacksAndThrows(t *testing.T) {
	f := start(t, "Walk")
	f.breakAt("Walk.main")
	f.expect("Walk.main:13")
	f.step(bp.Into, "Walk.twice:5")
	if event := f.step(bp.Out, "Walk.main:13"); event.Returned == nil || event.Value != (debugger.Value{Type: 'I', Bits: 42}) {
		t.Errorf("stepping out gave %v from %v", event.Value, event.Returned)
	}
	f.step(bp.Over, "Walk.main:14")
	f.step(bp.Into, "Walk.lambda$main$0:15")
	f.step(bp.Over, "Walk.lambda$main$0:16")
	f.step(bp.Over, "Walk.main:18")
	f.step(bp.Into, "Walk.fail:9")
	f.step(bp.Over, "Walk.main:19")
	f.finish("7\n42\n")
}
