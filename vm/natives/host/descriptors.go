// Package host is what the natives for files, sockets and processes share:
// the table of open descriptors, waiting on them, and the wording of errors.
//
// No system call may block the machine's goroutine for long. So a descriptor
// that can block is first tried in a way that cannot. If it is not ready, the
// attempt fails with MustWait, the thread waits for readiness alone, and the
// native tries again. Data therefore moves only on the machine's goroutine,
// straight to or from the arena, and a blocked thread costs no host thread.
//
// Everything in this package's tables belongs to the world: it is read and
// changed only inside operations that a replay leaves out.
package host

import (
	"os"

	"golang.org/x/sys/unix"

	"jdbg/vm/rt"
	"jdbg/vm/world"
)

// Kind says how a descriptor is kept from blocking.
type Kind uint8

const (
	// Immediate descriptors, such as regular files, never wait.
	Immediate Kind = iota
	// Private ones have O_NONBLOCK set whatever mode Java asks for.
	Private
	// Shared ones may be in use by other processes, which would see O_NONBLOCK. They are polled first.
	Shared
)

// KindOf classifies a file that was not opened as Private.
func KindOf(mode uint32) Kind {
	switch mode & unix.S_IFMT {
	case unix.S_IFIFO, unix.S_IFSOCK, unix.S_IFCHR:
		return Shared
	}
	return Immediate
}

type descriptor struct {
	host        int // differs from Java's number only for the standard streams
	kind        Kind
	owned       bool // the machine opened it
	nonBlocking bool // the mode that Java asked for
}

// Descriptors is one machine's open descriptors.
type Descriptors struct {
	open    map[int]*descriptor
	poller  poller
	scratch []byte
}

// NewDescriptors returns an empty table.
func NewDescriptors() *Descriptors { return &Descriptors{open: map[int]*descriptor{}} }

// CloseAll ends every wait, and closes what the program left open.
func (d *Descriptors) CloseAll() {
	d.poller.close()
	for _, entry := range d.open {
		if entry.owned {
			_ = unix.Close(entry.host)
		}
	}
	clear(d.open)
}

// Adopt enters a descriptor that an operation of the world has just opened.
func (d *Descriptors) Adopt(fd int, kind Kind) {
	d.open[fd] = &descriptor{host: fd, kind: kind, owned: true}
}

// Open performs an operation that makes a descriptor.
func (d *Descriptors) Open(c *rt.Call, op string, kind Kind, open func() (int, error)) (int, error) {
	return c.World.Ask(op, func() (int, error) {
		fd, err := open()
		if err == nil {
			d.Adopt(fd, kind)
		}
		return fd, err
	})
}

// entry finds a descriptor, or describes one that the process inherited.
func (d *Descriptors) entry(w *world.World, fd int) *descriptor {
	entry := d.open[fd]
	if entry == nil {
		entry = &descriptor{host: w.HostFD(fd)}
		var stat unix.Stat_t
		if unix.Fstat(entry.host, &stat) == nil {
			entry.kind, d.open[fd] = KindOf(stat.Mode), entry
		}
	}
	return entry
}

// Host translates Java's number for a descriptor, inside an operation of the world.
func (d *Descriptors) Host(c *rt.Call, fd int) int {
	if fd > unix.Stderr {
		return fd
	}
	return d.entry(c.World, fd).host
}

// Ask performs a quick operation on a descriptor.
func Ask[T any](d *Descriptors, c *rt.Call, op string, fd int, perform func(fd int) (T, error)) (T, error) {
	return c.World.Ask(op, func() (T, error) { return perform(d.Host(c, fd)) })
}

// Do is Ask for an operation with no result.
func (d *Descriptors) Do(c *rt.Call, op string, fd int, perform func(fd int) error) error {
	return c.World.Do(op, func() error { return perform(d.Host(c, fd)) })
}

// Stat describes an open file.
func (d *Descriptors) Stat(c *rt.Call, fd int) (unix.Stat_t, error) {
	return Ask(d, c, "fstat", fd, func(fd int) (stat unix.Stat_t, err error) {
		err = unix.Fstat(fd, &stat)
		return stat, err
	})
}

// Seek moves a descriptor's position.
func (d *Descriptors) Seek(c *rt.Call, fd int, offset int64, whence int) (int64, error) {
	return Ask(d, c, "lseek", fd, func(fd int) (int64, error) { return unix.Seek(fd, offset, whence) })
}

// Dup copies a descriptor.
func (d *Descriptors) Dup(c *rt.Call, fd int) (int, error) {
	return c.World.Ask("dup", func() (int, error) {
		entry := d.entry(c.World, fd)
		duplicate, err := unix.FcntlInt(uintptr(entry.host), unix.F_DUPFD_CLOEXEC, unix.Stderr+1)
		if err == nil {
			d.Adopt(duplicate, entry.kind)
		}
		return duplicate, err
	})
}

// SetBlocking chooses whether Attempt reports MustWait or EAGAIN.
func (d *Descriptors) SetBlocking(c *rt.Call, fd int, blocking bool) error {
	return c.World.Do("set blocking", func() error {
		if fd < 0 {
			return unix.EBADF
		}
		d.entry(c.World, fd).nonBlocking = !blocking
		return nil
	})
}

// Close closes a descriptor, and wakes the threads that wait on it.
func (d *Descriptors) Close(c *rt.Call, fd int) error {
	return c.World.Do("close", func() error {
		if fd >= 0 && fd <= unix.Stderr { // keep the number taken
			null, err := unix.Open(os.DevNull, unix.O_RDWR|unix.O_CLOEXEC, 0)
			if err != nil {
				return err
			}
			return d.replace(c.World, fd, null, Immediate)
		}
		d.release(d.entry(c.World, fd))
		delete(d.open, fd)
		return unix.Close(fd)
	})
}

// Replace is dup2: it makes fd name what source names, and wakes the threads that wait on it.
func (d *Descriptors) Replace(c *rt.Call, fd, source int) error {
	return c.World.Do("dup2", func() error {
		entry := d.entry(c.World, source)
		duplicate, err := unix.FcntlInt(uintptr(entry.host), unix.F_DUPFD_CLOEXEC, unix.Stderr+1)
		if err != nil {
			return err
		}
		return d.replace(c.World, fd, duplicate, entry.kind)
	})
}

// PreClose ends a descriptor's connection while its number stays taken: reads then find the end, and writes fail.
func (d *Descriptors) PreClose(c *rt.Call, fd int) error {
	return c.World.Do("pre-close", func() error {
		pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0)
		if err != nil {
			return err
		}
		_ = unix.Close(pair[1])
		return d.replace(c.World, fd, pair[0], Private)
	})
}

// release readies a descriptor for closing. A socket must not linger, since its
// reader may be a thread of this machine; the kernel still sends what is left.
func (d *Descriptors) release(entry *descriptor) {
	d.poller.forget(entry.host)
	if entry.kind != Private {
		return
	}
	if linger, err := unix.GetsockoptLinger(entry.host, unix.SOL_SOCKET, unix.SO_LINGER); err == nil && linger.Linger > 0 {
		_ = unix.SetsockoptLinger(entry.host, unix.SOL_SOCKET, unix.SO_LINGER, &unix.Linger{})
	}
}

// replace takes over with, which it may close.
func (d *Descriptors) replace(w *world.World, fd, with int, kind Kind) error {
	entry := d.entry(w, fd)
	d.release(entry)
	entry.kind = kind
	flags := unix.O_CLOEXEC
	if fd >= 0 && fd <= unix.Stderr && !entry.owned {
		if flags = 0; !w.OwnsProcess() { // the stream is still of use to the embedder
			entry.host, entry.owned = with, true
			return nil
		}
	}
	defer func() { _ = unix.Close(with) }()
	return unix.Dup3(with, entry.host, flags)
}

// FD reads a java.io.FileDescriptor argument.
func FD(c *rt.Call, i int) int { return int(c.Fields(i).Int("fd")) }

// KindOf returns a descriptor's kind, inside an operation of the world.
func (d *Descriptors) KindOf(c *rt.Call, fd int) Kind { return d.entry(c.World, fd).kind }

// OpenPair performs an operation that makes two Private descriptors.
func (d *Descriptors) OpenPair(c *rt.Call, op string, open func() ([2]int, error)) ([]int, error) {
	return c.World.Ask(op, func() ([]int, error) {
		pair, err := open()
		if err == nil {
			d.Adopt(pair[0], Private)
			d.Adopt(pair[1], Private)
		}
		return pair[:], err
	})
}
