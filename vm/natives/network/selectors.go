package network

import (
	"encoding/binary"
	"errors"
	"math"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
	"jdbg/vm/world"
)

func (n *network) bindSelectors(t *bind.Table) {
	const maxVectors = 1024 // IOV_MAX
	t.Natives("sun/nio/ch/IOUtil", bind.Methods{
		"initIDs": bind.Nothing, "iovMax": host.Constant(maxVectors), "writevMax": bind.Constant(rt.Long(math.MaxInt32)),
		"fdVal":             func(c *rt.Call) error { return c.ReturnInt(int32(host.FD(c, 0))) },
		"setfdVal":          func(c *rt.Call) error { c.Fields(0).SetInt("fd", c.Int(1)); return nil },
		"configureBlocking": func(c *rt.Call) error { return host.IOError(n.SetBlocking(c, host.FD(c, 0), c.Bool(1))) },
		"fdLimit": func(c *rt.Call) error {
			limit, err := c.World.Ask("file limit", func() (uint64, error) {
				var limit unix.Rlimit
				err := unix.Getrlimit(unix.RLIMIT_NOFILE, &limit)
				return limit.Max, err
			})
			return returnInt(c, int(min(limit, math.MaxInt32)), host.IOError(err))
		},
		"makePipe": n.makePipe,
		"write1":   func(c *rt.Call) error { return n.nudge(c, []byte{byte(c.Int(1))}) },
		"drain":    n.drain,
		"drain1": func(c *rt.Call) error {
			count, err := n.Read(c, int(c.Int(0)), make([]byte, 1))
			return returnInt(c, count, unlessUnready(err))
		},
	})
	current := func(c *rt.Call) error { return c.ReturnLong(c.Thread.ID) }
	signal := func(c *rt.Call) error { n.Signal(c, c.Long(0)); return nil }
	t.Natives("sun/nio/ch/NativeThread", bind.Methods{
		"init": bind.Nothing, "current": current, "current0": current, "signal": signal, "signal0": signal,
		"supportPendingSignals0": bind.Constant(rt.Bool(false)),
	})
	t.Natives("sun/nio/ch/EventFD", bind.Methods{
		"eventfd0": func(c *rt.Call) error {
			fd, err := n.Open(c, "eventfd", host.Private, func() (int, error) { return unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK) })
			return returnInt(c, fd, host.IOError(err))
		},
		"set0": func(c *rt.Call) error { return n.nudge(c, binary.NativeEndian.AppendUint64(nil, 1)) },
	})
	t.Natives("sun/nio/ch/EPoll", bind.Methods{
		"eventSize": host.Constant(epollEventSize), "eventsOffset": host.Constant(0),
		"dataOffset": host.Constant(int(unsafe.Offsetof(unix.EpollEvent{}.Fd))),
		"create": func(c *rt.Call) error {
			fd, err := n.Open(c, "epoll", host.Private, func() (int, error) { return unix.EpollCreate1(unix.EPOLL_CLOEXEC) })
			return returnInt(c, fd, host.IOError(err))
		},
		"ctl": func(c *rt.Call) error {
			return c.ReturnInt(int32(host.Errno(n.Do(c, "epoll control", int(c.Int(2)), func(fd int) error {
				return unix.EpollCtl(int(c.Int(0)), int(c.Int(1)), fd, &unix.EpollEvent{Events: uint32(c.Int(3)), Fd: c.Int(2)})
			}))))
		},
		"wait": func(c *rt.Call) error {
			return n.pollWithin(c, millis(int64(c.Int(3))), epollNow, returnPolled, host.Interest{FD: int(c.Int(0)), Events: unix.POLLIN})
		},
	})
	t.Natives("sun/nio/ch/PollSelectorImpl", bind.Methods{"poll": n.pollArray})
}

// unlessUnready words any failure but that a descriptor was not ready.
func unlessUnready(err error) error {
	if errors.Is(err, unix.EAGAIN) || errors.Is(err, host.MustWait) {
		return nil
	}
	return host.IOError(err)
}

// nudge wakes whoever polls a pipe or an eventfd. One that is full is ready already.
func (n *network) nudge(c *rt.Call, data []byte) error {
	count, err := n.Write(c, int(c.Int(0)), data)
	return returnInt(c, count, unlessUnready(err))
}

func (n *network) drain(c *rt.Call) error {
	var buffer [16]byte
	for drained := false; ; drained = true {
		count, err := n.Read(c, int(c.Int(0)), buffer[:])
		if failure := unlessUnready(err); failure != nil {
			return failure
		}
		if count < len(buffer) {
			return c.ReturnBool(drained || count > 0)
		}
	}
}

func (n *network) makePipe(c *rt.Call) error {
	ends, err := n.OpenPair(c, "pipe", func() (ends [2]int, err error) {
		err = unix.Pipe2(ends[:], unix.O_CLOEXEC|unix.O_NONBLOCK)
		return ends, err
	})
	if err != nil {
		return host.IOError(err)
	}
	for _, fd := range ends {
		_ = n.SetBlocking(c, fd, c.Bool(0)) // it is open
	}
	return c.ReturnLong(int64(ends[0])<<32 | int64(ends[1]))
}

// millis converts a timeout of poll(2).
func millis(timeout int64) time.Duration {
	if timeout < 0 {
		return host.Forever
	}
	return time.Duration(min(timeout, math.MaxInt32)) * time.Millisecond
}

// polled finishes a native with what a poll found: 0 if it timed out or was signalled.
type polled func(c *rt.Call, found int, err error) error

func returnPolled(c *rt.Call, found int, err error) error {
	return returnInt(c, found, host.IOError(err))
}

// pollWithin asks now until it finds something, waiting up to timeout in all.
func (n *network) pollWithin(c *rt.Call, timeout time.Duration, now func(*rt.Call) (int, error), finish polled, interests ...host.Interest) error {
	found, err := now(c)
	if found != 0 || err != nil {
		return finish(c, found, err)
	}
	if timeout == 0 {
		c.Yield() // a thread that spins on this waits for the others
		return finish(c, 0, nil)
	}
	var began time.Duration
	if timeout != host.Forever {
		began = c.World.Elapsed()
	}
	return n.Wait(c, timeout, func(c *rt.Call, why host.Wake) error {
		left := timeout
		switch {
		case why == host.Signalled:
			left = 0
		case timeout != host.Forever: // by the world's clock, which stops while a debugger has the machine
			left = max(0, timeout-(c.World.Elapsed()-began))
		}
		return n.pollWithin(c, left, now, finish, interests...)
	}, interests...)
}

// pollOne finds the events that hold for one descriptor.
func (n *network) pollOne(c *rt.Call, interest host.Interest, timeout time.Duration, finish polled) error {
	now := func(c *rt.Call) (int, error) { return int(n.pollNow(c, interest)), nil }
	return n.pollWithin(c, timeout, now, finish, interest)
}

const epollEventSize = int(unsafe.Sizeof(unix.EpollEvent{}))

func epollNow(c *rt.Call) (int, error) {
	capacity := int(c.Int(2))
	size, err := world.Fill(c.World, "epoll wait", c.Heap.Bytes(heap.Addr(c.Long(1)), capacity*epollEventSize), func(buffer []byte) (int, error) {
		count, err := unix.EpollWait(int(c.Int(0)), unsafe.Slice((*unix.EpollEvent)(unsafe.Pointer(&buffer[0])), capacity), 0)
		if errors.Is(err, unix.EINTR) {
			return 0, nil
		}
		return count * epollEventSize, err
	})
	return size / epollEventSize, err
}

func (n *network) pollArray(c *rt.Call) error {
	array := unsafe.Slice((*unix.PollFd)(c.Heap.Pointer(heap.Addr(c.Long(0)))), c.Int(1)) // direct memory does not move
	interests := make([]host.Interest, len(array))
	for i, entry := range array {
		interests[i] = host.Interest{FD: int(entry.Fd), Events: entry.Events}
	}
	return n.pollWithin(c, millis(int64(c.Int(2))), func(c *rt.Call) (ready int, _ error) {
		for i, interest := range interests {
			if array[i].Revents = n.pollNow(c, interest); array[i].Revents != 0 {
				ready++
			}
		}
		return ready, nil
	}, returnPolled, interests...)
}

func (n *network) pollNow(c *rt.Call, interest host.Interest) int16 {
	return c.World.Get("poll", func() int16 { return host.Poll(n.Host(c, interest.FD), interest.Events) })
}
