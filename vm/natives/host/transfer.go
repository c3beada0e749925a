package host

import (
	"bytes"
	"errors"

	"golang.org/x/sys/unix"

	"jdbg/vm/heap"
	"jdbg/vm/rt"
	"jdbg/vm/world"
)

// MustWait is the error of an attempt on a descriptor that is in blocking mode and not ready.
const MustWait = unix.ERESTART

// atomicWrite is PIPE_BUF: what a pipe that polls as writable takes without blocking.
const atomicWrite = 4096

// Poll returns which of events, and of the error conditions, hold now.
func Poll(fd int, events int16) int16 {
	polled := [1]unix.PollFd{{Fd: int32(fd), Events: events}}
	for {
		if _, err := unix.Poll(polled[:], 0); !errors.Is(err, unix.EINTR) {
			return polled[0].Revents
		}
	}
}

// Attempt makes, inside an operation of the world, a system call that needs
// a descriptor to be ready for events. It does not block.
func (d *Descriptors) Attempt(c *rt.Call, fd int, events int16, call func(fd int) (int, error)) (int, error) {
	entry := d.entry(c.World, fd)
	n, err := 0, error(unix.EAGAIN)
	if entry.kind != Shared || Poll(entry.host, events) != 0 {
		for n, err = call(entry.host); errors.Is(err, unix.EINTR); {
			n, err = call(entry.host)
		}
	}
	if errors.Is(err, unix.EAGAIN) && !entry.nonBlocking {
		err = MustWait
	}
	return max(n, 0), err
}

// Read attempts one read.
func (d *Descriptors) Read(c *rt.Call, fd int, buffer []byte) (int, error) {
	return world.Fill(c.World, "read", buffer, func(buffer []byte) (int, error) {
		return d.Attempt(c, fd, unix.POLLIN, func(fd int) (int, error) { return unix.Read(fd, buffer) })
	})
}

// Write writes as much as it can without blocking. It fails only if that is nothing.
func (d *Descriptors) Write(c *rt.Call, fd int, data []byte) (int, error) {
	n, err := c.World.Ask("write", func() (int, error) {
		if d.entry(c.World, fd).kind != Shared {
			return d.Attempt(c, fd, unix.POLLOUT, func(fd int) (int, error) { return unix.Write(fd, data) })
		}
		written := 0
		for written < len(data) {
			piece := data[written:min(len(data), written+atomicWrite)]
			n, err := d.Attempt(c, fd, unix.POLLOUT, func(fd int) (int, error) { return unix.Write(fd, piece) })
			if err != nil && written == 0 {
				return 0, err
			}
			if written += n; n == 0 {
				break
			}
		}
		return written, nil
	})
	c.World.Wrote(fd, data[:n])
	return n, err
}

// Available returns how many bytes a pipe, socket or terminal holds.
func (d *Descriptors) Available(c *rt.Call, fd int) (int, error) {
	return Ask(d, c, "available", fd, func(fd int) (int, error) {
		n, err := unix.IoctlGetUint32(fd, unix.TIOCINQ) // FIONREAD
		return int(n), err
	})
}

// Memory views direct memory, given as two arguments from i on: an address and an int length.
func Memory(c *rt.Call, i int) []byte { return c.Heap.Bytes(heap.Addr(c.Long(i)), int(c.Int(i+1))) }

// CString reads the NUL-terminated string at the address that is argument i.
func CString(c *rt.Call, i int) string {
	start := heap.Addr(c.Long(i))
	end := start
	for *c.Heap.U8(end) != 0 {
		end++
	}
	return string(c.Heap.Bytes(start, int(end-start)))
}

// Bytes copies a byte[] argument; null gives nil.
func Bytes(c *rt.Call, i int) []byte {
	if c.Ref(i) == 0 {
		return nil
	}
	return bytes.Clone(c.Heap.Elements[byte](c.Ref(i)))
}

// ReturnBytes sets a byte[] result.
func ReturnBytes(c *rt.Call, text string) error {
	return c.ReturnRef(c.NewPrimitives('B', []byte(text)))
}
