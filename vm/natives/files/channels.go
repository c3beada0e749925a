package files

import (
	"errors"
	"io"
	"math"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
	"jdbg/vm/world"
)

// maxTransfer is the most that sendfile moves in one call.
const maxTransfer = 0x7ffff000

func (f *files) bindChannels(t *bind.Table) {
	closeDescriptor := func(c *rt.Call) error { return f.closeFD(c, host.FD(c, 0)) }
	methods := bind.Methods{
		"init": bind.Nothing, "init0": bind.Nothing,
		"close0": closeDescriptor, "closeIntFD": f.closeNumber,
		"preClose0": func(c *rt.Call) error { return host.IOError(f.PreClose(c, host.FD(c, 0))) },
		"dup0":      func(c *rt.Call) error { return host.IOError(f.Replace(c, host.FD(c, 1), host.FD(c, 0))) },
		"pread0": f.Native(host.Transfer{Events: unix.POLLIN, Throw: host.IOError, Attempt: func(c *rt.Call, fd int) (int, error) {
			return world.Fill(c.World, "pread", host.Memory(c, 1), func(buffer []byte) (int, error) {
				return unix.Pread(f.Host(c, fd), buffer, c.Long(3))
			})
		}}),
		"pwrite0": f.Native(host.Transfer{Events: unix.POLLOUT, Throw: host.IOError, Attempt: func(c *rt.Call, fd int) (int, error) {
			return host.Ask(f.Descriptors, c, "pwrite", fd, func(fd int) (int, error) { return unix.Pwrite(fd, host.Memory(c, 1), c.Long(3)) })
		}}),
		"seek0": func(c *rt.Call) error {
			if c.Long(1) < 0 {
				return f.position(c, host.FD(c, 0))
			}
			position, err := f.Seek(c, host.FD(c, 0), c.Long(1), io.SeekStart)
			return returnLong(c, position, err)
		},
		"size0":      func(c *rt.Call) error { return f.length(c, host.FD(c, 0)) },
		"available0": func(c *rt.Call) error { return f.available(c, host.FD(c, 0)) },
		"isOther0": func(c *rt.Call) error {
			stat, err := f.Stat(c, host.FD(c, 0))
			if err != nil {
				return host.IOError(err)
			}
			format := stat.Mode & unix.S_IFMT
			return c.ReturnBool(format != unix.S_IFREG && format != unix.S_IFDIR && format != unix.S_IFLNK)
		},
		"truncate0": func(c *rt.Call) error {
			return host.IOError(f.Do(c, "truncate", host.FD(c, 0), func(fd int) error { return unix.Ftruncate(fd, c.Long(1)) }))
		},
		"force0": func(c *rt.Call) error {
			flush := unix.Fdatasync
			if c.Bool(1) {
				flush = unix.Fsync
			}
			return f.sync(c, host.FD(c, 0), flush, func(_ *rt.Call, err error) error { return host.IOError(err) })
		},
		"lock0": func(c *rt.Call) error { return f.lock(c, time.Millisecond) },
		"release0": func(c *rt.Call) error {
			return host.IOError(f.setLock(c, host.FD(c, 0), unix.F_UNLCK, c.Long(1), c.Long(2)))
		},
		"setDirect0":                      f.setDirect,
		"allocationGranularity0":          pageSize,
		"map0":                            func(c *rt.Call) error { return f.mapFile(c, host.FD(c, 0)) },
		"unmap0":                          unmap,
		"canTransferToFromOverlappedMap0": bind.Constant(rt.Bool(true)),
		"transferTo0":                     func(c *rt.Call) error { return f.transferTo(c, 0) },
		"transferFrom0":                   f.transferFrom,
	}
	for _, class := range []string{"FileDispatcherImpl", "UnixFileDispatcherImpl", "UnixDispatcher"} {
		t.Natives("sun/nio/ch/"+class, methods)
		t.Natives("sun/nio/ch/"+class, f.Dispatcher(host.IOError, host.IOError))
	}
	t.Natives("sun/nio/ch/DatagramDispatcher", bind.Methods{"dup0": methods["dup0"]})
	t.Natives("sun/nio/ch/FileChannelImpl", bind.Methods{
		"initIDs": pageSize, "unmap0": unmap, "maxDirectTransferSize0": host.Constant(maxTransfer),
		"map0":        func(c *rt.Call) error { return f.mapFile(c, int(c.Object(c.Fields(0).Ref("fd")).Int("fd"))) },
		"transferTo0": func(c *rt.Call) error { return f.transferTo(c, 1) },
	})
	t.Natives("sun/nio/ch/FileKey", bind.Methods{
		"initIDs": bind.Nothing,
		"init(LFileDescriptor;)V": func(c *rt.Call) error {
			stat, err := f.Stat(c, host.FD(c, 1))
			c.Fields(0).Set("st_dev", rt.Long(int64(stat.Dev)))
			c.Fields(0).Set("st_ino", rt.Long(int64(stat.Ino)))
			return host.IOError(err)
		},
		"init": func(c *rt.Call) error {
			stat, err := f.Stat(c, host.FD(c, 0))
			copy(c.Heap.Elements[uint64](c.Ref(1)), []uint64{stat.Dev, stat.Ino})
			return host.IOError(err)
		},
	})
}

func pageSize(c *rt.Call) error {
	return c.ReturnLong(int64(c.World.Get("page size", os.Getpagesize)))
}

func (f *files) setLock(c *rt.Call, fd int, kind int16, start, length int64) error {
	if length == math.MaxInt64 {
		length = 0 // to the end, however far that moves
	}
	return f.Do(c, "lock", fd, func(fd int) error {
		return unix.FcntlFlock(uintptr(fd), unix.F_SETLK, &unix.Flock_t{Type: kind, Start: start, Len: length})
	})
}

// lock asks again after growing pauses, because nothing but a signal could end a wait in the kernel.
func (f *files) lock(c *rt.Call, pause time.Duration) error {
	const noLock, locked, interrupted = -1, 0, 2
	const longestPause = 100 * time.Millisecond
	kind := int16(unix.F_WRLCK)
	if shared := c.Bool(4); shared {
		kind = unix.F_RDLCK
	}
	switch err := f.setLock(c, host.FD(c, 0), kind, c.Long(2), c.Long(3)); {
	case err == nil:
		return c.ReturnInt(locked)
	case !errors.Is(err, unix.EAGAIN) && !errors.Is(err, unix.EACCES):
		return host.IOError(err)
	case !c.Bool(1):
		return c.ReturnInt(noLock)
	}
	return f.Wait(c, pause, func(c *rt.Call, why host.Wake) error {
		if why == host.Signalled {
			return c.ReturnInt(interrupted)
		}
		return f.lock(c, min(2*pause, longestPause))
	})
}

func (f *files) setDirect(c *rt.Call) error {
	blockSize, err := host.Ask(f.Descriptors, c, "set direct", host.FD(c, 0), func(fd int) (int64, error) {
		var stat unix.Statfs_t
		flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
		if err == nil {
			_, err = unix.FcntlInt(uintptr(fd), unix.F_SETFL, flags|unix.O_DIRECT)
		}
		if err == nil {
			err = unix.Fstatfs(fd, &stat)
		}
		return stat.Frsize, err
	})
	if err != nil {
		return host.IOError(err)
	}
	return c.ReturnInt(int32(blockSize))
}

// transferTo takes a source, a position, a count and a target from argument first on.
func (f *files) transferTo(c *rt.Call, first int) error {
	source, start, count, target := host.FD(c, first), c.Long(first+1), int(min(c.Long(first+2), maxTransfer)), host.FD(c, first+3)
	return f.Send(c, target, 0, func(c *rt.Call, done int) (int, error) {
		return c.World.Ask("sendfile", func() (int, error) {
			if target <= unix.Stderr || f.KindOf(c, target) == host.Shared {
				return 0, unix.EINVAL // the library then reads and writes, which cannot block the machine
			}
			return f.Attempt(c, target, unix.POLLOUT, func(target int) (int, error) {
				position := start + int64(done)
				return unix.Sendfile(target, f.Host(c, source), &position, count-done)
			})
		})
	}, func(c *rt.Call, err error) error {
		if errors.Is(err, unix.EINVAL) {
			return c.ReturnLong(host.StatusUnsupportedCase)
		}
		return host.IOError(err)
	})
}

func (f *files) transferFrom(c *rt.Call) error {
	position := c.Long(2)
	n, err := c.World.Ask("copy range", func() (int, error) {
		return unix.CopyFileRange(f.Host(c, host.FD(c, 0)), nil, f.Host(c, host.FD(c, 1)), &position, int(min(c.Long(3), maxTransfer)), 0)
	})
	if cannotCopyInKernel(err) {
		return c.ReturnLong(host.StatusUnsupportedCase)
	}
	return returnLong(c, int64(n), err)
}

func cannotCopyInKernel(err error) bool {
	return slices.Contains([]unix.Errno{unix.EBADF, unix.EINVAL, unix.EXDEV, unix.ENOSYS, unix.EOPNOTSUPP, unix.EPERM}, host.Errno(err))
}
