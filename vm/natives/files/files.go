// Package files binds the natives for files: java.io's streams and File,
// java.nio's file system and file channels, and the console.
//
// Regular files are read and written on the machine's goroutine. Whatever can
// wait for another process, such as a pipe or a lock, follows package host.
package files

import (
	"errors"

	"golang.org/x/sys/unix"

	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
)

type files struct {
	*host.Descriptors
	// These belong to the world, like the descriptors.
	directories map[int]*listing
	mountTables host.Handles[*listing]
}

// Bind adds the package's natives to a table.
func Bind(t *bind.Table, descriptors *host.Descriptors) {
	f := &files{Descriptors: descriptors, directories: map[int]*listing{}}
	f.bindStreams(t)
	f.bindConsole(t)
	f.bindChannels(t)
	f.bindDispatcher(t)
	f.bindMounts(t)
	f.bindWatching(t)
	f.bindPreferences(t)
	bindFile(t)
	bindMappedMemory(t)
}

type opening struct {
	directory       int
	path            string
	flags           int
	mode            uint32
	refuseDirectory bool
}

func (o opening) perform() (int, error) {
	for {
		if fd, err := unix.Openat(o.directory, o.path, o.flags|unix.O_CLOEXEC, o.mode); !errors.Is(err, unix.EINTR) {
			return fd, err
		}
	}
}

// open finishes a native with then, after waiting for the other end if the file is a named pipe.
func (f *files) open(c *rt.Call, o opening, then func(c *rt.Call, fd int, err error) error) error {
	fd, err := c.World.Ask("open", func() (int, error) {
		var stat unix.Stat_t
		_ = unix.Fstatat(o.directory, o.path, &stat, 0) // the open will report a failure
		switch format := stat.Mode & unix.S_IFMT; {
		case format == unix.S_IFIFO:
			return -1, host.MustWait
		case format == unix.S_IFDIR && o.refuseDirectory:
			return -1, unix.EISDIR
		}
		fd, err := o.perform()
		if err == nil {
			f.Adopt(fd, host.KindOf(stat.Mode))
		}
		return fd, err
	})
	if !errors.Is(err, host.MustWait) {
		return then(c, fd, err)
	}
	return c.Await(o.perform, func(c *rt.Call, fd int, err error) error {
		fd, err = f.Open(c, "open pipe", host.Shared, func() (int, error) { return fd, err })
		return then(c, fd, err)
	})
}

// sync flushes a file while other threads run. Should one of them close the
// descriptor meanwhile, the worst outcome is that another file is flushed.
func (f *files) sync(c *rt.Call, fd int, flush func(fd int) error, then func(*rt.Call, error) error) error {
	target := c.World.Get("sync", func() int { return f.Host(c, fd) })
	return c.Await(func() (bool, error) { return true, flush(target) },
		func(c *rt.Call, _ bool, err error) error { return then(c, err) })
}

func (f *files) closeFD(c *rt.Call, fd int) error {
	if fd == -1 {
		return nil
	}
	return host.IOError(f.Close(c, fd))
}

// closeNumber closes the descriptor whose number is the first argument.
func (f *files) closeNumber(c *rt.Call) error { return f.closeFD(c, int(c.Int(0))) }

func returnLong(c *rt.Call, result int64, err error) error {
	if err != nil {
		return host.IOError(err)
	}
	return c.ReturnLong(result)
}
