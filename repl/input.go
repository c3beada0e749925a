package repl

import (
	"os"

	"golang.org/x/sys/unix"

	"jdbg/debugger"
)

// programInput is the program's standard input. It is a pipe, so that the program never takes a command for its own.
type programInput struct {
	reading *os.File
	queue   *debugger.Queue[[]byte]
}

func newProgramInput() (*programInput, error) {
	reading, writing, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p := &programInput{reading, debugger.NewQueue[[]byte]()}
	go func() {
		defer writing.Close()
		for data, ok := p.queue.Next(nil); ok; data, ok = p.queue.Next(nil) {
			_, _ = writing.Write(data) // it fails only once the program cannot read
		}
	}()
	return p, nil
}

// end gives the program the end of its input, after what is queued.
func (p *programInput) end() { p.queue.Close() }

func (p *programInput) close() {
	p.end()
	_ = p.reading.Close()
}

// forward passes on what is typed at a terminal, until stop returns. It polls, since a read could not be taken back.
func (p *programInput) forward(terminal *os.File) (stop func()) {
	stopped, stopping, err := os.Pipe()
	if err != nil {
		return func() {}
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		fds := []unix.PollFd{{Fd: int32(stopped.Fd()), Events: unix.POLLIN}, {Fd: int32(terminal.Fd()), Events: unix.POLLIN}}
		for {
			if _, err := unix.Poll(fds, -1); err != nil {
				continue // a signal
			}
			if fds[0].Revents != 0 {
				return
			}
			line := make([]byte, 4096)
			n, err := terminal.Read(line)
			if p.queue.Put(line[:n]); err != nil {
				p.end()
				return
			}
		}
	}()
	return func() {
		_ = stopping.Close()
		<-done
		_ = stopped.Close()
	}
}
