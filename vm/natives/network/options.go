package network

import (
	"golang.org/x/sys/unix"

	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
)

func (n *network) bindOptions(t *bind.Table) {
	t.Natives("sun/nio/ch/Net", bind.Methods{
		"getIntOption0": func(c *rt.Call) error {
			value, err := n.getOption(c, host.FD(c, 0), int(c.Int(2)), int(c.Int(3)))
			return returnInt(c, value, host.Throw(socketException, err))
		},
		"setIntOption0": func(c *rt.Call) error {
			o := option{int(c.Int(2)), int(c.Int(3)), int(c.Int(4))}
			if ipv6 := c.Bool(5); ipv6 && o.level == unix.IPPROTO_IPV6 && o.name == unix.IPV6_TCLASS {
				_ = n.setOption(c, host.FD(c, 0), option{unix.IPPROTO_IP, unix.IP_TOS, o.value}) // for its IPv4 traffic
			}
			return host.Throw(socketException, n.setOption(c, host.FD(c, 0), o))
		},
	})

	yes := bind.Constant(rt.Bool(true))
	methods := bind.Methods{
		"keepAliveOptionsSupported0": yes, "quickAckSupported0": yes, "incomingNapiIdSupported0": yes,
		"getSoPeerCred0": func(c *rt.Call) error {
			ids, err := host.Ask(n.Descriptors, c, "peer credentials", int(c.Int(0)), func(fd int) (int64, error) {
				peer, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
				if err == nil && int32(peer.Uid) == -1 {
					err = unix.ENOTCONN
				}
				return int64(peer.Uid)<<32 | int64(peer.Gid), err
			})
			if err != nil {
				return rt.Throw(socketException, "get SO_PEERCRED failed")
			}
			return c.ReturnLong(ids)
		},
		"setIpDontFragment0": func(c *rt.Call) error {
			o := pathDiscovery(c.Bool(2))
			if c.Bool(1) {
				o.value = unix.IP_PMTUDISC_DO
			}
			return extendedError("set", "IP_DONTFRAGMENT", n.setOption(c, int(c.Int(0)), o))
		},
		"getIpDontFragment0": func(c *rt.Call) error {
			o := pathDiscovery(c.Bool(1))
			value, err := n.getOption(c, int(c.Int(0)), o.level, o.name)
			if err != nil {
				return extendedError("get", "IP_DONTFRAGMENT", err)
			}
			return c.ReturnBool(value == unix.IP_PMTUDISC_DO)
		},
	}
	for _, o := range []struct {
		method, label string
		level, name   int
	}{
		{"TcpKeepAliveProbes0", "TCP_KEEPCNT", unix.IPPROTO_TCP, unix.TCP_KEEPCNT},
		{"TcpKeepAliveTime0", "TCP_KEEPIDLE", unix.IPPROTO_TCP, unix.TCP_KEEPIDLE},
		{"TcpKeepAliveIntvl0", "TCP_KEEPINTVL", unix.IPPROTO_TCP, unix.TCP_KEEPINTVL},
		{"QuickAck0", "TCP_QUICKACK", unix.IPPROTO_TCP, unix.TCP_QUICKACK},
		{"IncomingNapiId0", "SO_INCOMING_NAPI_ID", unix.SOL_SOCKET, unix.SO_INCOMING_NAPI_ID},
	} {
		methods["get"+o.method] = func(c *rt.Call) error {
			value, err := n.getOption(c, int(c.Int(0)), o.level, o.name)
			return returnInt(c, value, extendedError("get", o.label, err))
		}
		methods["set"+o.method] = func(c *rt.Call) error {
			return extendedError("set", o.label, n.setOption(c, int(c.Int(0)), option{o.level, o.name, int(c.Int(1))}))
		}
	}
	t.Natives("jdk/net/LinuxSocketOptions", methods)
}

func pathDiscovery(ipv6 bool) option {
	if ipv6 {
		return option{unix.IPPROTO_IPV6, unix.IPV6_MTU_DISCOVER, unix.IPV6_PMTUDISC_DONT}
	}
	return option{unix.IPPROTO_IP, unix.IP_MTU_DISCOVER, unix.IP_PMTUDISC_DONT}
}

func extendedError(verb, label string, err error) error {
	switch host.Errno(err) {
	case 0:
		return nil
	case unix.ENOPROTOOPT:
		return rt.Throw("java/lang/UnsupportedOperationException", "unsupported socket option")
	}
	return rt.Throw(socketException, "%s option %s failed: %s", verb, label, host.Strerror(err))
}

// getOption reads an option as Java knows it: a linger of -1 is off, and a buffer's size leaves out the kernel's doubling.
func (n *network) getOption(c *rt.Call, fd, level, name int) (int, error) {
	return host.Ask(n.Descriptors, c, "get option", fd, func(fd int) (int, error) {
		if level == unix.SOL_SOCKET && name == unix.SO_LINGER {
			linger, err := unix.GetsockoptLinger(fd, level, name)
			if linger.Onoff == 0 {
				return -1, err
			}
			return int(linger.Linger), err
		}
		value, err := unix.GetsockoptInt(fd, level, name)
		if level == unix.SOL_SOCKET && (name == unix.SO_SNDBUF || name == unix.SO_RCVBUF) {
			value /= 2
		}
		return value, err
	})
}

func (n *network) setOption(c *rt.Call, fd int, o option) error {
	const typeOfServiceBits = 0xfe
	return n.Do(c, "set option", fd, func(fd int) error {
		switch {
		case o.level == unix.SOL_SOCKET && o.name == unix.SO_LINGER:
			var linger unix.Linger
			if o.value >= 0 {
				linger = unix.Linger{Onoff: 1, Linger: int32(o.value)}
			}
			return unix.SetsockoptLinger(fd, o.level, o.name, &linger)
		case o.level == unix.IPPROTO_IP && o.name == unix.IP_TOS:
			o.value &= typeOfServiceBits
		}
		return unix.SetsockoptInt(fd, o.level, o.name, o.value)
	})
}

// setStructure sets an option whose value is a C structure.
func (n *network) setStructure(c *rt.Call, fd, level, name int, value []byte) error {
	return n.Do(c, "set option", fd, func(fd int) error { return unix.SetsockoptString(fd, level, name, string(value)) })
}
