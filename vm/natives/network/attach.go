package network

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"

	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
)

// bindAttachClient binds jdk.attach, with which a program reaches another JVM or its own.
func (n *network) bindAttachClient(t *bind.Table) {
	t.Natives("sun/tools/attach/VirtualMachineImpl", bind.Methods{
		"sendQuitTo": func(c *rt.Call) error {
			return host.IOError(c.World.Do("kill", func() error {
				if pid := int(c.Int(0)); pid != os.Getpid() || c.World.OwnsProcess() {
					return unix.Kill(pid, unix.SIGQUIT)
				}
				return unix.ENOTSUP // it would end the embedder
			}))
		},
		"checkPermissions": func(c *rt.Call) error {
			if c.World.Get("stat", func() bool { return isPrivate(c.Text(0)) }) {
				return nil
			}
			return rt.Throw(host.IOException, "well-known file %s is not secure", c.Text(0))
		},
		"socket": func(c *rt.Call) error {
			fd, err := n.newSocket(c, unix.AF_UNIX, unix.SOCK_STREAM)
			return returnInt(c, fd, host.IOError(err))
		},
		"connect": func(c *rt.Call) error { return n.connect(c, int(c.Int(0)), endpoint{Path: c.Text(1)}) },
		"close":   func(c *rt.Call) error { return host.IOError(n.Close(c, int(c.Int(0)))) },
		"read":    n.readAttached,
		"write": func(c *rt.Call) error {
			fd := int(c.Int(0))
			return n.Send(c, fd, 0, func(c *rt.Call, done int) (int, error) {
				data, _ := c.ByteRange(1) // the library has checked it
				return n.Write(c, fd, data[done:])
			}, func(_ *rt.Call, err error) error { return host.IOError(err) })
		},
	})
}

// isPrivate reports whether a file is the user's own, and closed to others.
func isPrivate(path string) bool {
	var stat unix.Stat_t
	user := os.Geteuid()
	return unix.Stat(path, &stat) == nil && stat.Mode&0o066 == 0 && (user == 0 || int(stat.Uid) == user)
}

func (n *network) readAttached(c *rt.Call) error {
	buffer, _ := c.ByteRange(1) // the library has checked it
	count, err := n.Read(c, int(c.Int(0)), buffer)
	if errors.Is(err, host.MustWait) {
		return n.Retry(c, int(c.Int(0)), unix.POLLIN, n.readAttached)
	}
	if count == 0 {
		count = host.StatusEOF
	}
	return returnInt(c, count, host.IOError(err))
}
