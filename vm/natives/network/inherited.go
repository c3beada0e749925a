package network

import (
	"golang.org/x/sys/unix"

	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
)

// bindInheritedChannel binds what System.inheritedChannel needs to adopt a socket on standard input.
func (n *network) bindInheritedChannel(t *bind.Table) {
	const unknown = -1
	first := func(c *rt.Call) int { return int(c.Int(0)) }
	classify := func(name int, classes map[int]int32) rt.Native {
		return func(c *rt.Call) error {
			value, err := n.getOption(c, first(c), unix.SOL_SOCKET, name)
			if class, ok := classes[value]; ok && err == nil {
				return c.ReturnInt(class)
			}
			return c.ReturnInt(unknown)
		}
	}
	t.Natives("sun/nio/ch/InheritedChannel", bind.Methods{
		"initIDs":          bind.Nothing,
		"addressFamily":    classify(unix.SO_DOMAIN, map[int]int32{unix.AF_INET: 1, unix.AF_INET6: 2, unix.AF_UNIX: 3}),
		"soType0":          classify(unix.SO_TYPE, map[int]int32{unix.SOCK_STREAM: 1, unix.SOCK_DGRAM: 2}),
		"inetPeerAddress0": n.addressOf(first, unix.Getpeername), "peerPort0": n.portOf(first, unix.Getpeername),
		"unixPeerAddress0": n.nameOf(first, unix.Getpeername, returnPath),
		"isConnected": func(c *rt.Call) error {
			_, err := n.name(c, first(c), unix.Getpeername)
			return c.ReturnBool(err == nil)
		},
		"dup": func(c *rt.Call) error {
			fd, err := n.Dup(c, first(c))
			return returnInt(c, fd, host.IOError(err))
		},
		"dup2":   func(c *rt.Call) error { return host.IOError(n.Replace(c, int(c.Int(1)), first(c))) },
		"close0": func(c *rt.Call) error { return host.IOError(n.Close(c, first(c))) },
		"open0": func(c *rt.Call) error { // its access modes are the system's
			fd, err := n.Open(c, "open", host.Immediate, func() (int, error) { return unix.Open(c.Text(0), int(c.Int(1))|unix.O_CLOEXEC, 0) })
			return returnInt(c, fd, host.IOError(err))
		},
	})
}
