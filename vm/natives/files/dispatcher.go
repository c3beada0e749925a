package files

import (
	"errors"
	"maps"
	"os"

	"golang.org/x/sys/unix"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
	"jdbg/vm/sys"
	"jdbg/vm/world"
)

// The natives of sun.nio.fs are system calls by other names. They take paths
// as addresses of C strings, and fail with a UnixException that holds errno.

const unixException = "sun/nio/fs/UnixException"

func unixError(err error) error {
	if err == nil {
		return nil
	}
	return &rt.Exception{Class: unixException, Constructor: "(I)V", Args: []rt.Value{rt.Int(int32(host.Errno(err)))}}
}

// returnErrno finishes a native that some releases have return errno, where others throw.
func returnErrno(c *rt.Call, err error) error {
	if descriptor := c.Code.Method.Descriptor; descriptor[len(descriptor)-1] == 'V' {
		return unixError(err)
	}
	return c.ReturnInt(int32(host.Errno(err)))
}

func returnNumber(c *rt.Call, n int, err error) error {
	if err != nil {
		return unixError(err)
	}
	return c.ReturnInt(int32(n))
}

// bytesFrom makes a native that returns some text of the world as a byte[].
func bytesFrom(op string, perform func(c *rt.Call) (string, error)) rt.Native {
	return func(c *rt.Call) error {
		text, err := c.World.Ask(op, func() (string, error) {
			text, err := perform(c)
			return text, host.Plain(err)
		})
		if err != nil {
			return unixError(err)
		}
		return host.ReturnBytes(c, text)
	}
}

// systemCalls returns the natives that change something and have no result, by the call's name.
func (f *files) systemCalls() map[string]rt.Native {
	path := host.CString
	fd := func(c *rt.Call, i int) int { return f.Host(c, int(c.Int(i))) }
	number := func(c *rt.Call, i int) int { return int(c.Int(i)) }
	mode := func(c *rt.Call, i int) uint32 { return uint32(c.Int(i)) }
	times := func(c *rt.Call, i int, perSecond int64) []unix.Timespec { // the library deals with the refusal of those before 1970
		convert := func(n int64) unix.Timespec {
			return unix.Timespec{Sec: n / perSecond, Nsec: n % perSecond * (1e9 / perSecond)}
		}
		return []unix.Timespec{convert(c.Long(i)), convert(c.Long(i + 1))}
	}
	return map[string]rt.Native{
		"access":   func(c *rt.Call) error { return unix.Access(path(c, 0), mode(c, 1)) },
		"chmod":    func(c *rt.Call) error { return unix.Chmod(path(c, 0), mode(c, 1)) },
		"fchmod":   func(c *rt.Call) error { return unix.Fchmod(fd(c, 0), mode(c, 1)) },
		"fchmodat": func(c *rt.Call) error { return unix.Fchmodat(number(c, 0), path(c, 1), mode(c, 2), number(c, 3)) },
		"chown":    func(c *rt.Call) error { return unix.Chown(path(c, 0), number(c, 1), number(c, 2)) },
		"lchown":   func(c *rt.Call) error { return unix.Lchown(path(c, 0), number(c, 1), number(c, 2)) },
		"fchown":   func(c *rt.Call) error { return unix.Fchown(fd(c, 0), number(c, 1), number(c, 2)) },
		"link":     func(c *rt.Call) error { return unix.Link(path(c, 0), path(c, 1)) },
		"symlink":  func(c *rt.Call) error { return unix.Symlink(path(c, 0), path(c, 1)) },
		"unlink":   func(c *rt.Call) error { return unix.Unlink(path(c, 0)) },
		"unlinkat": func(c *rt.Call) error { return unix.Unlinkat(number(c, 0), path(c, 1), number(c, 2)) },
		"mkdir":    func(c *rt.Call) error { return unix.Mkdir(path(c, 0), mode(c, 1)) },
		"mknod":    func(c *rt.Call) error { return unix.Mknod(path(c, 0), mode(c, 1), int(c.Long(2))) },
		"rmdir":    func(c *rt.Call) error { return unix.Rmdir(path(c, 0)) },
		"rename":   func(c *rt.Call) error { return unix.Rename(path(c, 0), path(c, 1)) },
		"renameat": func(c *rt.Call) error { return unix.Renameat(number(c, 0), path(c, 1), number(c, 2), path(c, 3)) },
		"utimes":   func(c *rt.Call) error { return unix.UtimesNanoAt(unix.AT_FDCWD, path(c, 0), times(c, 1, 1e6), 0) },
		"lutimes": func(c *rt.Call) error {
			return unix.UtimesNanoAt(unix.AT_FDCWD, path(c, 0), times(c, 1, 1e6), unix.AT_SYMLINK_NOFOLLOW)
		},
		"utimensat": func(c *rt.Call) error {
			return unix.UtimesNanoAt(number(c, 0), path(c, 1), times(c, 2, 1e9), number(c, 4))
		},
		"futimes":      func(c *rt.Call) error { return sys.Futimens(fd(c, 0), times(c, 1, 1e6)) },
		"futimens":     func(c *rt.Call) error { return sys.Futimens(fd(c, 0), times(c, 1, 1e9)) },
		"fsetxattr":    func(c *rt.Call) error { return unix.Fsetxattr(fd(c, 0), path(c, 1), host.Memory(c, 2), 0) },
		"fremovexattr": func(c *rt.Call) error { return unix.Fremovexattr(fd(c, 0), path(c, 1)) },
	}
}

func (f *files) bindDispatcher(t *bind.Table) {
	methods := bind.Methods{
		"init":                      capabilities,
		"fchmodatNoFollowSupported": bind.Constant(rt.Bool(false)),
		"strerror":                  func(c *rt.Call) error { return host.ReturnBytes(c, host.Strerror(unix.Errno(c.Int(0)))) },
		"getcwd":                    bytesFrom("getcwd", func(*rt.Call) (string, error) { return unix.Getwd() }),
		"readlink":                  bytesFrom("readlink", func(c *rt.Call) (string, error) { return os.Readlink(host.CString(c, 0)) }),
		"realpath":                  bytesFrom("realpath", func(c *rt.Call) (string, error) { return realPath(host.CString(c, 0)) }),
		"open":                      func(c *rt.Call) error { return f.openAt(c, unix.AT_FDCWD, 0) },
		"openat":                    func(c *rt.Call) error { return f.openAt(c, int(c.Int(0)), 1) },
		"close":                     func(c *rt.Call) error { return unixError(f.Close(c, int(c.Int(0)))) },
		"dup": func(c *rt.Call) error {
			fd, err := f.Dup(c, int(c.Int(0)))
			return returnNumber(c, fd, err)
		},
		"read": f.readRaw, "write": f.writeRaw,
		"stat": func(c *rt.Call) error { return fillAttributes(c, 1, unix.AT_FDCWD, host.CString(c, 0), 0) },
		"lstat": func(c *rt.Call) error {
			return fillAttributes(c, 1, unix.AT_FDCWD, host.CString(c, 0), unix.AT_SYMLINK_NOFOLLOW)
		},
		"fstat":   func(c *rt.Call) error { return fillAttributes(c, 1, int(c.Int(0)), "", unix.AT_EMPTY_PATH) },
		"fstatat": func(c *rt.Call) error { return fillAttributes(c, 3, int(c.Int(0)), host.CString(c, 1), int(c.Int(2))) },
		"stat1": func(c *rt.Call) error {
			stat, _ := statAt(c, unix.AT_FDCWD, host.CString(c, 0), 0) // a mode of 0 says that it failed
			return c.ReturnInt(int32(stat.Mode))
		},
		"exists": func(c *rt.Call) error {
			return c.ReturnBool(c.World.Do("access", func() error { return unix.Access(host.CString(c, 0), unix.F_OK) }) == nil)
		},
		"statvfs": fillStoreAttributes,
		"fgetxattr": func(c *rt.Call) error {
			return f.fillXattr(c, host.Memory(c, 2), func(fd int, value []byte) (int, error) { return unix.Fgetxattr(fd, host.CString(c, 1), value) })
		},
		"flistxattr": func(c *rt.Call) error { return f.fillXattr(c, host.Memory(c, 1), unix.Flistxattr) },
	}
	for name, call := range f.systemCalls() {
		methods[name] = func(c *rt.Call) error {
			return returnErrno(c, c.World.Do(name, func() error { return call(c) }))
		}
	}
	maps.Copy(methods, f.directoryMethods())
	maps.Copy(methods, accountMethods())
	t.Natives("sun/nio/fs/UnixNativeDispatcher", withSuffixes(methods))

	t.Natives("sun/nio/fs/UnixCopyFile", bind.Methods{"transfer": func(c *rt.Call) error { return f.copyFile(c, 2) }})
	t.Natives("sun/nio/fs/UnixFileSystem", bind.Methods{"bufferedCopy0": func(c *rt.Call) error { return f.copyFile(c, 4) }})
	t.Natives("sun/nio/fs/LinuxNativeDispatcher", bind.Methods{
		"init":        bind.Nothing,
		"directCopy0": func(c *rt.Call) error { return f.copyFile(c, 2) },
		"posix_fadvise": func(c *rt.Call) error {
			return returnErrno(c, f.Do(c, "fadvise", int(c.Int(0)), func(fd int) error { return unix.Fadvise(fd, c.Long(1), c.Long(2), int(c.Int(3))) }))
		},
	})
}

// withSuffixes binds each name also with the 0 that releases add as they come to wrap a native.
func withSuffixes(methods bind.Methods) bind.Methods {
	both := maps.Clone(methods)
	for name, native := range methods {
		both[name+"0"] = native
	}
	return both
}

// capabilities claims every SUPPORTS_ bit that the release defines. All are below 1<<17.
func capabilities(c *rt.Call) error { return c.ReturnInt(1<<17 - 1) }

func (f *files) openAt(c *rt.Call, directory, first int) error {
	request := opening{directory: directory, path: host.CString(c, first), flags: int(c.Int(first + 1)), mode: uint32(c.Int(first + 2))}
	return f.open(c, request, returnNumber)
}

func (f *files) readRaw(c *rt.Call) error {
	n, err := f.Read(c, int(c.Int(0)), host.Memory(c, 1))
	if errors.Is(err, host.MustWait) {
		return f.Retry(c, int(c.Int(0)), unix.POLLIN, f.readRaw)
	}
	return returnNumber(c, n, err)
}

func (f *files) writeRaw(c *rt.Call) error {
	n, err := f.Write(c, int(c.Int(0)), host.Memory(c, 1))
	if errors.Is(err, host.MustWait) {
		return f.Retry(c, int(c.Int(0)), unix.POLLOUT, f.writeRaw)
	}
	return returnNumber(c, n, err)
}

func (f *files) fillXattr(c *rt.Call, buffer []byte, get func(fd int, buffer []byte) (int, error)) error {
	fd := int(c.Int(0))
	if len(buffer) == 0 { // asks for the size
		size, err := host.Ask(f.Descriptors, c, "xattr size", fd, func(fd int) (int, error) { return get(fd, nil) })
		return returnNumber(c, size, err)
	}
	n, err := world.Fill(c.World, "xattr", buffer, func(buffer []byte) (int, error) { return get(f.Host(c, fd), buffer) })
	return returnNumber(c, n, err)
}

// fillAttributes fills the UnixFileAttributes that is argument target.
func fillAttributes(c *rt.Call, target, directory int, path string, flags int) error {
	stat, err := c.World.Ask("statx", func() (stat unix.Statx_t, err error) {
		err = unix.Statx(directory, path, flags, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &stat)
		return stat, err
	})
	if err != nil {
		return returnErrno(c, err)
	}
	attributes := c.Fields(target)
	attributes.SetInt("st_mode", int32(stat.Mode))
	attributes.SetInt("st_nlink", int32(stat.Nlink))
	attributes.SetInt("st_uid", int32(stat.Uid))
	attributes.SetInt("st_gid", int32(stat.Gid))
	attributes.Set("st_ino", rt.Long(int64(stat.Ino)))
	attributes.Set("st_size", rt.Long(int64(stat.Size)))
	attributes.Set("st_dev", rt.Long(int64(unix.Mkdev(stat.Dev_major, stat.Dev_minor))))
	attributes.Set("st_rdev", rt.Long(int64(unix.Mkdev(stat.Rdev_major, stat.Rdev_minor))))
	born := stat.Mask&unix.STATX_BTIME != 0
	if !born {
		stat.Btime = stat.Mtime
	}
	if attributes.Has("birthtime_available") {
		attributes.Set("birthtime_available", rt.Bool(born))
	}
	setTime := func(seconds, nanos string, time unix.StatxTimestamp) {
		attributes.Set(seconds, rt.Long(time.Sec))
		if attributes.Has(nanos) {
			attributes.Set(nanos, rt.Long(int64(time.Nsec)))
		}
	}
	setTime("st_atime_sec", "st_atime_nsec", stat.Atime)
	setTime("st_mtime_sec", "st_mtime_nsec", stat.Mtime)
	setTime("st_ctime_sec", "st_ctime_nsec", stat.Ctime)
	setTime("st_birthtime_sec", "st_birthtime_nsec", stat.Btime)
	return nil
}

func fillStoreAttributes(c *rt.Call) error {
	stat, err := statFS(c, host.CString(c, 0))
	attributes := c.Fields(1)
	attributes.Set("f_frsize", rt.Long(stat.Frsize))
	attributes.Set("f_blocks", rt.Long(int64(stat.Blocks)))
	attributes.Set("f_bfree", rt.Long(int64(stat.Bfree)))
	attributes.Set("f_bavail", rt.Long(int64(stat.Bavail)))
	return unixError(err)
}

// copyFile copies from the descriptor that is argument 1 to argument 0, a
// piece at a time so that other threads run. They cancel it through the
// address, if not 0, that is argument cancel.
func (f *files) copyFile(c *rt.Call, cancel int) error {
	const piece = 1 << 20
	target, source := int(c.Int(0)), int(c.Int(1))
	n, err := c.World.Ask("copy", func() (int, error) {
		n, err := unix.Sendfile(target, source, nil, piece)
		if !errors.Is(err, unix.EINVAL) && !errors.Is(err, unix.ENOSYS) {
			return n, err
		}
		buffer := make([]byte, piece) // some files, as under /proc, can only be read
		if n, err = unix.Read(source, buffer); n <= 0 {
			return n, err
		}
		written, err := unix.Write(target, buffer[:n])
		if err == nil && written < n {
			err = unix.ENOSPC
		}
		return n, err
	})
	if n <= 0 || err != nil {
		return unixError(err)
	}
	if flag := heap.Addr(c.Long(cancel)); flag != 0 && *c.Heap.U32(flag) != 0 {
		return unixError(unix.ECANCELED)
	}
	if n == piece {
		c.Yield()
	}
	return c.Continue(func(c *rt.Call) error { return f.copyFile(c, cancel) })
}
