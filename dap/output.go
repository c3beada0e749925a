package dap

import (
	"errors"
	"os"
	"runtime/debug"
	"sync"
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"jdbg/vm/world"
)

// Output is what a program writes to its standard output and error, on its way to the editor.
type Output struct {
	mu    sync.Mutex
	pipes []*pipe
	out   *writer
	chunk [16 << 10]byte
}

type pipe struct {
	category string
	fd       int
	partial  []byte // the start of a character whose rest has not come yet
}

// TakeStandardStreams moves this process's standard streams to where
// nothing else can reach them, and returns them. From then on descriptor 0 is
// empty, and 1 and 2 lead to the Output, whoever writes to them and by whatever name.
func TakeStandardStreams() (taken world.Streams, output *Output, err error) {
	var outErr, errErr error
	output = &Output{}
	if taken.In, _, err = divert(0); err != nil {
		return taken, nil, err
	}
	stdout, stderr := &pipe{category: "stdout"}, &pipe{category: "stderr"}
	taken.Out, stdout.fd, outErr = divert(1)
	taken.Err, stderr.fd, errErr = divert(2)
	if err = errors.Join(outErr, errErr); err != nil {
		return taken, nil, err
	}
	output.pipes = []*pipe{stdout, stderr}
	return taken, output, debug.SetCrashOutput(taken.Err, debug.CrashOptions{})
}

// divert puts a new pipe at a standard descriptor. It returns what was there, and for an output the pipe's reading end.
func divert(fd int) (was *os.File, reading int, err error) {
	moved, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 3)
	if err != nil {
		return nil, 0, err
	}
	was = os.NewFile(uintptr(moved), "the editor's stream")
	var ends [2]int
	if err = unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return nil, 0, err
	}
	if fd == 0 {
		return was, -1, errors.Join(unix.Dup3(ends[0], fd, 0), unix.Close(ends[0]), unix.Close(ends[1]))
	}
	return was, ends[0], errors.Join(unix.Dup3(ends[1], fd, 0), unix.Close(ends[1]), unix.SetNonblock(ends[0], true))
}

// sendTo turns all output into events, for as long as the process lives.
func (o *Output) sendTo(out *writer) {
	o.out = out
	polled := make([]unix.PollFd, len(o.pipes))
	for i, p := range o.pipes {
		polled[i] = unix.PollFd{Fd: int32(p.fd), Events: unix.POLLIN}
	}
	go func() {
		for {
			out.awaitRoom()
			_, _ = unix.Poll(polled, -1) // an interruption only costs a look
			o.flush()
			for i := range polled {
				if polled[i].Revents == unix.POLLHUP {
					polled[i].Fd = -1
				}
			}
		}
	}()
}

// flush sends what has been written so far, so that it comes before the event that the caller is about to send.
func (o *Output) flush() {
	const pipeCapacity = 64 << 10 // more than this was written since the call, perhaps by another process without end
	if o == nil {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, p := range o.pipes {
		for taken := 0; taken < pipeCapacity; {
			n, _ := unix.Read(p.fd, o.chunk[:])
			if n <= 0 {
				break
			}
			taken += n
			if text := p.whole(o.chunk[:n]); text != "" {
				o.out.output(p.category, text)
			}
		}
	}
}

// whole returns the characters that data completes.
func (p *pipe) whole(data []byte) string {
	data = append(p.partial, data...)
	end := len(data)
	for start := max(0, end-utf8.UTFMax+1); start < end; start++ {
		if !utf8.FullRune(data[start:]) {
			end = start
		}
	}
	p.partial = data[end:]
	return string(data[:end])
}
