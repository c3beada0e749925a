package debugger

import (
	"os"
	"os/signal"
	"syscall"
)

// EndedBy returns the exit status of a program that a signal ended.
func EndedBy(number os.Signal) int { return 128 + int(number.(syscall.Signal)) }

// EndOnSignal lets Ctrl-C, SIGTERM and SIGHUP end a program that owns its process, until stop is called. It is for
// the wait for a first client, while the thread that would handle them is suspended.
func (s *Session) EndOnSignal() (stop func()) {
	arrived, stopped := make(chan os.Signal, 1), make(chan struct{})
	for _, number := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if s.target.World.OwnsProcess() && !signal.Ignored(number) {
			signal.Notify(arrived, number)
		}
	}
	go func() {
		defer signal.Stop(arrived)
		select {
		case number := <-arrived:
			s.Kill(EndedBy(number))
		case <-stopped:
		case <-s.ended:
		}
	}()
	return func() { close(stopped) }
}
