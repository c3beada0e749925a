package files

import (
	"golang.org/x/sys/unix"

	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
)

func (f *files) bindPreferences(t *bind.Table) {
	t.Natives("java/util/prefs/FileSystemPreferences", bind.Methods{
		"chmod": func(c *rt.Call) error {
			return returnErrno(c, c.World.Do("chmod", func() error { return unix.Chmod(c.Text(0), uint32(c.Int(1))) }))
		},
		"lockFile0":   f.lockPreferences,
		"unlockFile0": func(c *rt.Call) error { return returnErrno(c, f.Close(c, int(c.Int(0)))) }, // which drops its lock
	})
}

// lockPreferences returns a descriptor that holds the lock, or 0, and errno.
func (f *files) lockPreferences(c *rt.Call) error {
	request, kind := opening{directory: unix.AT_FDCWD, path: c.Text(0)}, int16(unix.F_RDLCK)
	if shared := c.Bool(2); !shared {
		request.flags, request.mode, kind = unix.O_WRONLY|unix.O_CREAT, uint32(c.Int(1)), unix.F_WRLCK
	}
	fd, err := f.Open(c, "open lock", host.Immediate, func() (int, error) {
		fd, err := request.perform()
		if err == nil && kind == unix.F_WRLCK {
			_ = unix.Fchmod(fd, request.mode) // the umask must not apply; the file may be another user's
		}
		return fd, err
	})
	if err == nil {
		if err = f.setLock(c, fd, kind, 0, 0); err != nil {
			_ = f.Close(c, fd)
		}
	}
	if err != nil {
		fd = 0
	}
	return c.ReturnRef(c.NewPrimitives('I', []int32{int32(fd), int32(host.Errno(err))}))
}
