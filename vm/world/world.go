// Package world is the machine's one door to everything that can differ
// between two runs: clocks, files, sockets, entropy, and when slow operations
// finish.
//
// A live world performs each operation, and writes its outcome to a Log if it
// has one. A replaying world performs nothing and answers from the Log. The
// rest of the machine is deterministic, so the same answers give the same run.
//
// Outcomes are shared with the Log: treat them as immutable. A World belongs
// to the machine's goroutine, except for Interrupt.
package world

import (
	"os"
	"syscall"
	"time"
)

// Streams are the program's standard input, output and error.
type Streams struct{ In, Out, Err *os.File }

// Config chooses how a World behaves.
type Config struct {
	Streams Streams
	Record  Recorder // receives every outcome
	Replay  *Log     // supplies every outcome
	// Echo has a replay write to Streams what the program wrote to its standard output and error, the first time that it gets there.
	Echo bool
	// OwnsProcess says that the program has the process to itself, as under
	// java: it receives the process's signals, and closes its streams for good.
	OwnsProcess bool
}

// World performs, records or replays the outside effects of one machine.
type World struct {
	config  Config
	ticks   func() int64
	replay  *Log
	cursor  int    // the entries recorded or replayed so far
	nextAct int    // no entry from cursor up to this is an Act
	echoed  int    // the cursor at the last Echo
	scratch []byte // for Fill

	epoch    time.Time // zero of the monotonic clock, moved forward by pauses
	pausedAt time.Time
	leftAt   time.Time // when Rewind left the live world
	waits
}

// New returns a world for a machine whose tick count is read by ticks.
func New(config Config, ticks func() int64) *World {
	w := &World{config: config, replay: config.Replay, ticks: ticks, epoch: time.Now()}
	w.wake = make(chan struct{}, 1)
	return w
}

// OwnsProcess reports Config.OwnsProcess.
func (w *World) OwnsProcess() bool { return w.config.OwnsProcess }

// Ask performs a quick operation, named op in the log.
func (w *World) Ask[T any](op string, perform func() (T, error)) (T, error) {
	if w.Replaying() {
		entry := w.next(op)
		return As[T](entry.Value), entry.Err
	}
	value, err := perform()
	if w.config.Record != nil { // checked here too, so that value is not boxed for nothing
		w.record(op, value, err)
	}
	return value, err
}

// Get is Ask for an operation that cannot fail.
func (w *World) Get[T any](op string, perform func() T) T {
	value, _ := w.Ask(op, func() (T, error) { return perform(), nil })
	return value
}

// Do is Ask for an operation with no result.
func (w *World) Do(op string, perform func() error) error {
	_, err := w.Ask(op, func() (struct{}, error) { return struct{}{}, perform() })
	return err
}

// Streams returns the program's standard streams.
func (w *World) Streams() Streams { return w.config.Streams }

// HostFD translates a descriptor that Java holds: 0, 1 and 2 name the
// program's streams, which need not be this process's.
func (w *World) HostFD(fd int) int {
	if s := w.config.Streams; fd >= 0 && fd <= 2 {
		return int([...]*os.File{s.In, s.Out, s.Err}[fd].Fd())
	}
	return fd
}

// Wrote tells the world that the program wrote data to fd, for Config.Echo.
func (w *World) Wrote(fd int, data []byte) {
	if (fd == 1 || fd == 2) && w.config.Echo && w.cursor > w.echoed {
		w.echoed = w.cursor
		_, _ = [...]*os.File{w.config.Streams.Out, w.config.Streams.Err}[fd-1].Write(data)
	}
}

// Now is the wall clock, in nanoseconds since 1970.
func (w *World) Now() int64 {
	return w.Get("now", func() int64 { return time.Now().UnixNano() })
}

// NowMillis is Now in milliseconds. It takes half as long, since time.Now reads the monotonic clock too.
func (w *World) NowMillis() int64 {
	return w.Get("now", func() int64 {
		var now syscall.Timeval
		_ = syscall.Gettimeofday(&now) // only a bad address fails
		return now.Nano()
	}) / int64(time.Millisecond)
}

// Elapsed is the monotonic clock. It stands still while the world is paused.
func (w *World) Elapsed() time.Duration { return w.Get("elapsed", w.elapsed) }

// Stopwatch reads the monotonic clock without logging it, for figures that Java sees only through Get.
func (w *World) Stopwatch() time.Duration { return w.elapsed() }

func (w *World) elapsed() time.Duration {
	if !w.pausedAt.IsZero() {
		return w.pausedAt.Sub(w.epoch)
	}
	return time.Since(w.epoch)
}

// Paused stops the monotonic clock, and so every timer, while wait runs.
func (w *World) Paused(wait func()) {
	if w.Replaying() { // the clock is stopped already
		wait()
		return
	}
	w.pausedAt = time.Now()
	wait()
	w.epoch = w.epoch.Add(time.Since(w.pausedAt))
	w.pausedAt = time.Time{}
}
