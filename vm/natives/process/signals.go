package process

import (
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
	"jdbg/vm/world"
)

// What Signal.handle0 takes and returns.
const (
	refused     = -1
	byDefault   = 0
	ignored     = 1
	javaHandler = 2
)

// signals feeds the Signal Dispatcher thread, and belongs to the world. A
// machine that does not own its process receives only what its program raises.
type signals struct {
	dispositions map[syscall.Signal]int64
	arrived      chan os.Signal
	attachment   *attachment
	// booting counts the boot's subscriptions that are under way. Each waits for another
	// thread of Go's, which can take milliseconds, and none matters until the program starts.
	booting sync.WaitGroup
}

func bindSignals(t *bind.Table) {
	const backlog = 64
	s := &signals{dispositions: map[syscall.Signal]int64{}, arrived: make(chan os.Signal, backlog), attachment: bindAttachment(t)}
	t.OnClose(func() {
		s.booting.Wait()
		signal.Stop(s.arrived)
		s.raise(0) // ends the dispatcher's wait
	})
	t.Natives("jdk/internal/misc/Signal", bind.Methods{
		"findSignal0": func(c *rt.Call) error {
			if number := unix.SignalNum("SIG" + c.Text(0)); number != 0 {
				return c.ReturnInt(int32(number))
			}
			return c.ReturnInt(refused)
		},
		"handle0": func(c *rt.Call) error {
			return c.ReturnLong(c.World.Get("sigaction", func() int64 { return s.handle(c.Machine, syscall.Signal(c.Int(0)), c.Long(1)) }))
		},
		"raise0": func(c *rt.Call) error {
			return c.World.Do("raise", func() error { s.raise(syscall.Signal(c.Int(0))); return nil })
		},
	})
	t.Natives(rt.HelperName, bind.Methods{
		"startSignalDispatcher": func(c *rt.Call) error {
			_ = c.World.Do("sigaction", func() error { s.finishBoot(c.World); return nil })
			return c.StartService("Signal Dispatcher", "awaitSignal")
		},
		"awaitSignal": s.await,
	})
}

func (s *signals) raise(number syscall.Signal) {
	select {
	case s.arrived <- number:
	default: // the kernel too merges signals that come too fast
	}
}

// handle sets a signal's disposition, and returns what it was.
func (s *signals) handle(m *rt.Machine, number syscall.Signal, disposition int64) int64 {
	old, known := s.dispositions[number]
	if !known && signal.Ignored(number) {
		old = ignored
	}
	switch number {
	case unix.SIGKILL, unix.SIGSTOP, unix.SIGQUIT, unix.SIGFPE, unix.SIGILL, unix.SIGSEGV:
		return refused
	case unix.SIGHUP, unix.SIGINT, unix.SIGTERM:
		if old == ignored { // as under nohup
			return ignored
		}
	}
	s.subscribe(m, number, disposition)
	return old
}

func (s *signals) subscribe(m *rt.Machine, number syscall.Signal, disposition int64) {
	switch s.dispositions[number] = disposition; {
	case !m.World.OwnsProcess():
	case disposition == byDefault:
		signal.Reset(number)
	case disposition == ignored:
		signal.Ignore(number)
	case m.Booted:
		signal.Notify(s.arrived, number)
	default:
		s.booting.Go(func() { signal.Notify(s.arrived, number, unix.SIGQUIT) })
	}
}

// finishBoot makes sure of the boot's subscriptions, and of the one for thread dumps.
func (s *signals) finishBoot(w *world.World) {
	if s.booting.Wait(); w.OwnsProcess() {
		signal.Notify(s.arrived, unix.SIGQUIT)
	}
}

// await deals with the next signal.
func (s *signals) await(c *rt.Call) error {
	next := func() (int, error) { return int((<-s.arrived).(syscall.Signal)), nil }
	return c.Await(next, func(c *rt.Call, number int, _ error) error {
		if number != int(unix.SIGQUIT) {
			return c.BecomeHelper("dispatchSignal", rt.Int(int32(number)))
		}
		if s.attachment.open(c) {
			return c.StartService("Attach Listener", "awaitAgent")
		}
		text := threadDump(c.Machine) // also in a replay, since it can load a class
		_ = c.World.Do("thread dump", func() error { _, _ = io.WriteString(c.World.Streams().Out, text); return nil })
		return nil
	})
}
