package files

import (
	"errors"
	"io"
	"math"
	"strings"

	"golang.org/x/sys/unix"

	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
)

// onStream is a native of a stream or a RandomAccessFile that is open.
type onStream func(c *rt.Call, fd int) error

func whileOpen(native onStream) rt.Native {
	return func(c *rt.Call) error {
		if descriptor := c.Fields(0).Ref("fd"); descriptor != 0 {
			if fd := c.Object(descriptor).Int("fd"); fd != -1 {
				return native(c, int(fd))
			}
		}
		return rt.Throw(host.IOException, "Stream Closed")
	}
}

func (f *files) bindStreams(t *bind.Table) {
	sync := func(c *rt.Call) error {
		return f.sync(c, host.FD(c, 0), unix.Fsync, func(_ *rt.Call, err error) error {
			if err != nil {
				return rt.Throw("java/io/SyncFailedException", "sync failed")
			}
			return nil
		})
	}
	t.Natives("java/io/FileDescriptor", bind.Methods{
		"initIDs": bind.Nothing, "getHandle": bind.Constant(rt.Long(-1)), "sync": sync, "sync0": sync,
		"getAppend": func(c *rt.Call) error {
			flags, err := host.Ask(f.Descriptors, c, "get flags", int(c.Int(0)), func(fd int) (int, error) {
				return unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
			})
			return c.ReturnBool(err == nil && flags&unix.O_APPEND != 0)
		},
		"close0": func(c *rt.Call) error {
			fd := host.FD(c, 0)
			c.Fields(0).SetInt("fd", -1)
			return f.closeFD(c, fd)
		},
	})
	t.Natives("java/io/FileCleanable", bind.Methods{"cleanupClose0": f.closeNumber})

	readByte, readBytes := whileOpen(f.readByte), f.readBytes
	length, position := whileOpen(f.length), whileOpen(f.position)
	t.Natives("java/io/FileInputStream", bind.Methods{
		"initIDs": bind.Nothing,
		"open0":   func(c *rt.Call) error { return f.openStream(c, unix.O_RDONLY) },
		"read0":   readByte, "readBytes": readBytes, "length0": length, "position0": position,
		"skip0": whileOpen(func(c *rt.Call, fd int) error {
			from, err := f.Seek(c, fd, 0, io.SeekCurrent)
			if err != nil {
				return host.IOError(err)
			}
			to, err := f.Seek(c, fd, c.Long(1), io.SeekCurrent)
			return returnLong(c, to-from, err)
		}),
		"available0": whileOpen(f.available),
		"isRegularFile0": func(c *rt.Call) error {
			stat, err := f.Stat(c, host.FD(c, 1))
			return c.ReturnBool(err == nil && stat.Mode&unix.S_IFMT == unix.S_IFREG)
		},
	})
	t.Natives("java/io/FileOutputStream", bind.Methods{
		"initIDs": bind.Nothing, "write": f.writeByte, "writeBytes": f.writeBytes,
		"open0": func(c *rt.Call) error {
			if c.Bool(2) {
				return f.openStream(c, unix.O_WRONLY|unix.O_CREAT|unix.O_APPEND)
			}
			return f.openStream(c, unix.O_WRONLY|unix.O_CREAT|unix.O_TRUNC)
		},
	})
	setLength := whileOpen(f.setLength)
	t.Natives("java/io/RandomAccessFile", bind.Methods{
		"initIDs": bind.Nothing, "open0": f.openRandomAccess,
		"read0": readByte, "readBytes": readBytes, "readBytes0": readBytes,
		"write0": f.writeByte, "writeBytes": f.writeBytes, "writeBytes0": f.writeBytes,
		"length": length, "length0": length, "setLength": setLength, "setLength0": setLength,
		"getFilePointer": position,
		"seek0": whileOpen(func(c *rt.Call, fd int) error {
			_, err := f.Seek(c, fd, c.Long(1), io.SeekStart)
			return host.IOError(err)
		}),
	})
}

func (f *files) openRandomAccess(c *rt.Call) error {
	const readOnly, syncAll, syncData = 1, 4, 8
	flags := unix.O_RDWR | unix.O_CREAT
	switch mode := c.Int(2); {
	case mode&readOnly != 0:
		flags = unix.O_RDONLY
	case mode&syncAll != 0:
		flags |= unix.O_SYNC
	case mode&syncData != 0:
		flags |= unix.O_DSYNC
	}
	return f.openStream(c, flags)
}

func (f *files) openStream(c *rt.Call, flags int) error {
	if c.Ref(1) == 0 {
		return rt.NullPointer()
	}
	path := c.Text(1)
	if trimmed := strings.TrimRight(path, "/"); trimmed != "" {
		path = trimmed
	}
	request := opening{directory: unix.AT_FDCWD, path: path, flags: flags, mode: 0o666, refuseDirectory: true}
	return f.open(c, request, func(c *rt.Call, fd int, err error) error {
		if err != nil {
			return rt.Throw("java/io/FileNotFoundException", "%s (%s)", path, host.Strerror(err))
		}
		descriptor := c.Object(c.Fields(0).Ref("fd"))
		descriptor.SetInt("fd", int32(fd))
		descriptor.Set("append", rt.Bool(flags&unix.O_APPEND != 0))
		return nil
	})
}

// awaitInput waits to run a read again. On HotSpot a read outlives its
// descriptor's closing, and usually ends with the pipe, so that counts as the end.
func (f *files) awaitInput(c *rt.Call, fd int, read rt.Native) error {
	return f.Wait(c, host.Forever, func(c *rt.Call, why host.Wake) error {
		if why == host.Closed {
			return c.ReturnInt(-1)
		}
		return read(c)
	}, host.Interest{FD: fd, Events: unix.POLLIN})
}

func (f *files) readByte(c *rt.Call, fd int) error {
	var one [1]byte
	switch n, err := f.Read(c, fd, one[:]); {
	case errors.Is(err, host.MustWait):
		return f.awaitInput(c, fd, whileOpen(f.readByte))
	case err != nil:
		return host.IOError(err)
	case n == 0:
		return c.ReturnInt(-1)
	}
	return c.ReturnInt(int32(one[0]))
}

func (f *files) readBytes(c *rt.Call) error {
	buffer, err := c.ByteRange(1)
	if len(buffer) == 0 {
		return err
	}
	return whileOpen(func(c *rt.Call, fd int) error {
		switch n, err := f.Read(c, fd, buffer); {
		case errors.Is(err, host.MustWait):
			return f.awaitInput(c, fd, f.readBytes)
		case err != nil:
			return host.IOError(err)
		case n == 0:
			return c.ReturnInt(-1)
		default:
			return c.ReturnInt(int32(n))
		}
	})(c)
}

func (f *files) writeByte(c *rt.Call) error {
	return f.writeAll(c, 0, func(c *rt.Call) ([]byte, error) { return []byte{byte(c.Int(1))}, nil })
}

func (f *files) writeBytes(c *rt.Call) error {
	return f.writeAll(c, 0, func(c *rt.Call) ([]byte, error) { return c.ByteRange(1) })
}

// writeAll writes what source gives, from done on. It asks again after a wait, since an array may have moved.
func (f *files) writeAll(c *rt.Call, done int, source func(*rt.Call) ([]byte, error)) error {
	data, err := source(c)
	if len(data) == 0 {
		return err
	}
	return whileOpen(func(c *rt.Call, fd int) error {
		for done < len(data) {
			n, err := f.Write(c, fd, data[done:])
			if errors.Is(err, host.MustWait) {
				written := done
				return f.Retry(c, fd, unix.POLLOUT, func(c *rt.Call) error { return f.writeAll(c, written, source) })
			}
			if err != nil {
				return host.IOError(err)
			}
			done += n
		}
		return nil
	})(c)
}

func (f *files) position(c *rt.Call, fd int) error {
	position, err := f.Seek(c, fd, 0, io.SeekCurrent)
	return returnLong(c, position, err)
}

func (f *files) length(c *rt.Call, fd int) error {
	size, err := host.Ask(f.Descriptors, c, "size", fd, sizeOf)
	return returnLong(c, size, err)
}

func sizeOf(fd int) (int64, error) {
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil || stat.Mode&unix.S_IFMT != unix.S_IFBLK {
		return stat.Size, err
	}
	size, err := unix.IoctlGetInt(fd, unix.BLKGETSIZE64)
	return int64(size), err
}

func (f *files) setLength(c *rt.Call, fd int) error {
	length := c.Long(1)
	return host.IOError(f.Do(c, "set length", fd, func(fd int) error {
		position, err := unix.Seek(fd, 0, io.SeekCurrent)
		if err == nil {
			err = unix.Ftruncate(fd, length)
		}
		if err == nil && position > length {
			_, err = unix.Seek(fd, 0, io.SeekEnd)
		}
		return err
	}))
}

func (f *files) available(c *rt.Call, fd int) error {
	stat, err := f.Stat(c, fd)
	if err == nil && host.KindOf(stat.Mode) == host.Shared {
		if n, err := f.Available(c, fd); err == nil {
			return c.ReturnInt(int32(n))
		}
	}
	left, err := host.Ask(f.Descriptors, c, "remaining", fd, func(fd int) (int64, error) {
		position, err := unix.Seek(fd, 0, io.SeekCurrent)
		end := stat.Size
		if err == nil && (stat.Mode&unix.S_IFMT != unix.S_IFREG || end < position) {
			if end, err = unix.Seek(fd, 0, io.SeekEnd); err == nil {
				_, err = unix.Seek(fd, position, io.SeekStart)
			}
		}
		return end - position, err
	})
	if err != nil {
		return host.IOError(err)
	}
	return c.ReturnInt(int32(min(max(left, 0), math.MaxInt32)))
}
