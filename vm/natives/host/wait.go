package host

import (
	"errors"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"jdbg/vm/rt"
)

// Wake is why a wait ended. Its values are ints so that any log can hold them.
type Wake = int

const (
	// Ready says that the operation is worth trying again.
	Ready Wake = iota
	// TimedOut says that the timeout passed.
	TimedOut
	// Signalled stands for EINTR: another thread called Signal.
	Signalled
	// Closed says that the descriptor was closed or replaced.
	Closed
)

// Forever is the timeout of a wait that has none.
const Forever time.Duration = -1

// Interest is a descriptor and the poll events that are awaited on it.
type Interest struct {
	FD     int
	Events int16
}

// Wait is the error that blocks the thread until a descriptor is ready. As
// with Call.Await, resume must capture no reference.
func (d *Descriptors) Wait(c *rt.Call, timeout time.Duration, resume func(*rt.Call, Wake) error, interests ...Interest) error {
	w := &waiter{thread: c.Thread.ID, woken: make(chan Wake, 1)}
	if !c.World.Replaying() {
		for _, interest := range interests {
			w.interests = append(w.interests, Interest{d.Host(c, interest.FD), interest.Events})
		}
		d.poller.add(w)
	}
	return c.Await(func() (Wake, error) {
		if timeout != Forever {
			defer time.AfterFunc(timeout, func() { d.poller.signal(w, TimedOut) }).Stop()
		}
		return <-w.woken, nil
	}, func(c *rt.Call, why Wake, _ error) error { return resume(c, why) })
}

// Retry is the error that runs native again once a descriptor is ready, has been closed, or the thread is signalled.
func (d *Descriptors) Retry(c *rt.Call, fd int, events int16, native rt.Native) error {
	return d.Wait(c, Forever, func(c *rt.Call, _ Wake) error { return native(c) }, Interest{fd, events})
}

// Signal ends a thread's Wait, if it is in one.
func (d *Descriptors) Signal(c *rt.Call, thread int64) {
	if p := &d.poller; !c.World.Replaying() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if w := p.byThread[thread]; w != nil {
			p.wake(w, Signalled)
		}
	}
}

type waiter struct {
	thread    int64
	interests []Interest
	woken     chan Wake
}

// poller watches descriptors for all of a machine's waiters, with one epoll
// instance that Go's own poller watches in turn. It starts at the first wait.
type poller struct {
	mu       sync.Mutex
	file     *os.File
	epoll    int
	byFD     map[int][]*waiter
	byThread map[int64]*waiter
}

func (p *poller) start() error {
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return err
	}
	_ = unix.SetNonblock(epoll, true) // which is what makes os.File poll it
	p.epoll, p.file = epoll, os.NewFile(uintptr(epoll), "epoll")
	p.byFD, p.byThread = map[int][]*waiter{}, map[int64]*waiter{}
	raw, err := p.file.SyscallConn()
	if err == nil {
		go func() { _ = raw.Read(func(uintptr) bool { p.dispatch(); return false }) }() // until the file closes
	}
	return err
}

func (p *poller) dispatch() {
	p.mu.Lock()
	defer p.mu.Unlock()
	var events [64]unix.EpollEvent
	for {
		n, err := unix.EpollWait(p.epoll, events[:], 0)
		for _, event := range events[:max(n, 0)] {
			fd := int(event.Fd)
			for _, w := range slices.Clone(p.byFD[fd]) {
				if event.Events&(w.events(fd)|unix.EPOLLERR|unix.EPOLLHUP) != 0 {
					p.wake(w, Ready)
				}
			}
			if len(p.byFD[fd]) > 0 {
				_ = p.arm(fd)
			}
		}
		if n < len(events) && !errors.Is(err, unix.EINTR) {
			return
		}
	}
}

func (w *waiter) events(fd int) (events uint32) {
	for _, interest := range w.interests {
		if interest.FD == fd {
			events |= uint32(interest.Events)
		}
	}
	return events
}

// arm asks for one report of what a descriptor's waiters want.
func (p *poller) arm(fd int) error {
	event := unix.EpollEvent{Events: unix.EPOLLONESHOT, Fd: int32(fd)}
	for _, w := range p.byFD[fd] {
		event.Events |= w.events(fd)
	}
	err := unix.EpollCtl(p.epoll, unix.EPOLL_CTL_MOD, fd, &event)
	if errors.Is(err, unix.ENOENT) {
		err = unix.EpollCtl(p.epoll, unix.EPOLL_CTL_ADD, fd, &event)
	}
	return err
}

// add registers a waiter. If it cannot, the waiter's next attempt will say why.
func (p *poller) add(w *waiter) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.file == nil && p.start() != nil {
		w.woken <- Ready
		return
	}
	p.byThread[w.thread] = w
	for _, interest := range w.interests {
		p.byFD[interest.FD] = append(p.byFD[interest.FD], w)
		if p.arm(interest.FD) != nil {
			p.wake(w, Ready)
			return
		}
	}
}

func (p *poller) signal(w *waiter, why Wake) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.wake(w, why)
}

// wake ends a wait, unless it has ended. The caller holds mu.
func (p *poller) wake(w *waiter, why Wake) {
	if p.byThread[w.thread] != w {
		return
	}
	delete(p.byThread, w.thread)
	for _, interest := range w.interests {
		fd := interest.FD
		if p.byFD[fd] = slices.DeleteFunc(p.byFD[fd], func(other *waiter) bool { return other == w }); len(p.byFD[fd]) == 0 {
			delete(p.byFD, fd)
		}
	}
	w.woken <- why
}

// forget wakes the waiters on a descriptor that is about to close.
func (p *poller) forget(fd int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.byFD[fd]) > 0 {
		p.wake(p.byFD[fd][0], Closed)
	}
}

func (p *poller) close() {
	p.mu.Lock()
	for _, w := range p.byThread {
		p.wake(w, Closed)
	}
	p.mu.Unlock()
	if p.file != nil {
		_ = p.file.Close() // waits for dispatch, so mu must be free
	}
}
