package network

import (
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
	"jdbg/vm/world"
)

const socketException = "java/net/SocketException"

// socketError throws the subclass of SocketException that goes with an error.
func socketError(err error) error {
	switch host.Errno(err) {
	case unix.EPROTO:
		return host.Throw("java/net/ProtocolException", err)
	case unix.ECONNREFUSED, unix.ETIMEDOUT, unix.ENOTCONN:
		return host.Throw("java/net/ConnectException", err)
	case unix.EHOSTUNREACH:
		return host.Throw("java/net/NoRouteToHostException", err)
	case unix.EADDRINUSE, unix.EADDRNOTAVAIL, unix.EACCES:
		return host.Throw("java/net/BindException", err)
	}
	return host.Throw(socketException, err)
}

func readError(err error) error {
	if errors.Is(err, unix.ECONNRESET) {
		return rt.Throw("sun/net/ConnectionResetException", "Connection reset")
	}
	return host.IOError(err)
}

func (n *network) bindSockets(t *bind.Table) {
	yes, no := bind.Constant(rt.Bool(true)), bind.Constant(rt.Bool(false))
	first := func(c *rt.Call) int { return host.FD(c, 0) }
	t.Natives("sun/nio/ch/SocketDispatcher", n.Dispatcher(readError, host.IOError))
	t.Natives("sun/nio/ch/Net", bind.Methods{
		"initIDs": bind.Nothing, "isIPv6Available0": ipv6Available, "isReusePortAvailable0": yes,
		"isExclusiveBindAvailable": host.Constant(-1), "shouldShutdownWriteBeforeClose0": no,
		"shouldSetBothIPv4AndIPv6Options0": yes, "canIPv6SocketJoinIPv4Group0": yes,
		"canJoin6WithIPv4Group0": no, "canUseIPv6OptionsWithIPv4LocalAddress0": yes,
		"pollinValue": host.Constant(unix.POLLIN), "polloutValue": host.Constant(unix.POLLOUT),
		"pollerrValue": host.Constant(unix.POLLERR), "pollhupValue": host.Constant(unix.POLLHUP),
		"pollnvalValue": host.Constant(unix.POLLNVAL), "pollconnValue": host.Constant(unix.POLLOUT),

		"socket0": func(c *rt.Call) error {
			fd, err := n.newInetSocket(c, c.Bool(0), c.Bool(1), c.Bool(2))
			return returnInt(c, fd, socketError(err))
		},
		"bind0": func(c *rt.Call) error {
			local, err := readAddress(c, c.Ref(3), c.Int(4)).forSocket(c.Bool(1))
			if err != nil {
				return err
			}
			return socketError(n.bind(c, first(c), local))
		},
		"listen": func(c *rt.Call) error { return socketError(n.listen(c, first(c), c.Int(1))) },
		"connect0": func(c *rt.Call) error {
			remote, err := readAddress(c, c.Ref(2), c.Int(3)).forSocket(c.Bool(0))
			if err != nil {
				return err
			}
			return n.connect(c, host.FD(c, 1), remote)
		},
		"accept": makingAddresses(n.acceptor(newSocketAddress)),
		"shutdown": func(c *rt.Call) error {
			if err := n.shutdown(c, first(c), c.Int(1)); !errors.Is(err, unix.ENOTCONN) {
				return socketError(err)
			}
			return nil
		},
		"localPort": n.portOf(first, unix.Getsockname), "localInetAddress": n.addressOf(first, unix.Getsockname),
		"remotePort": n.portOf(first, unix.Getpeername), "remoteInetAddress": n.addressOf(first, unix.Getpeername),
		"poll": func(c *rt.Call) error {
			return n.pollOne(c, host.Interest{FD: first(c), Events: int16(c.Int(1))}, millis(c.Long(2)), returnPolled)
		},
		"pollConnect": n.pollConnect,
		"available": func(c *rt.Call) error {
			count, err := n.Available(c, first(c))
			return returnInt(c, count, socketError(err))
		},
		"sendOOB": n.Native(host.Transfer{Events: unix.POLLOUT, Throw: host.IOError, Attempt: func(c *rt.Call, fd int) (int, error) {
			return n.send(c, fd, []byte{byte(c.Int(1))}, unix.MSG_OOB, nil)
		}}),
		"discardOOB": func(c *rt.Call) error {
			discarded := false
			for {
				if count, _, _ := n.receive(c, first(c), make([]byte, 8), unix.MSG_OOB); count == 0 {
					return c.ReturnBool(discarded)
				}
				discarded = true
			}
		},
	})
	t.Natives("sun/nio/ch/UnixAsynchronousSocketChannelImpl", bind.Methods{
		"checkConnect": func(c *rt.Call) error { return socketError(n.pendingError(c, int(c.Int(0)))) },
	})
	t.Natives("sun/nio/ch/UnixDomainSockets", bind.Methods{
		"init": yes,
		"socket0": func(c *rt.Call) error {
			fd, err := n.newSocket(c, unix.AF_UNIX, unix.SOCK_STREAM)
			return returnInt(c, fd, socketError(err))
		},
		"bind0":    withPath(func(c *rt.Call, local endpoint) error { return socketError(n.bind(c, first(c), local)) }),
		"connect0": withPath(func(c *rt.Call, remote endpoint) error { return n.connect(c, first(c), remote) }),
		"accept0":  n.acceptor(newPath), "localAddress0": n.nameOf(first, unix.Getsockname, returnPath),
	})
	t.Natives("sun/net/PortConfig", bind.Methods{"getLower0": ephemeralPort(0), "getUpper0": ephemeralPort(1)})
}

// ipv6Available also heeds java.net.preferIPv4Stack, which programs may set as they run.
func ipv6Available(c *rt.Call) error {
	if !c.World.Get("has IPv6", func() bool {
		addresses, _ := os.ReadFile("/proc/net/if_inet6")
		return len(addresses) > 0 && hasFamily(unix.AF_INET6)
	}) {
		return c.ReturnBool(false)
	}
	return c.BecomeHelper("allowsIPv6")
}

func hasFamily(family int) bool {
	fd, err := unix.Socket(family, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	return err == nil && unix.Close(fd) == nil
}

func ephemeralPort(end int) rt.Native {
	return func(c *rt.Call) error {
		return c.ReturnInt(c.World.Get("port range", func() int32 {
			ends := [2]int32{-1, -1}
			text, _ := os.ReadFile("/proc/sys/net/ipv4/ip_local_port_range")
			_, _ = fmt.Sscan(string(text), &ends[0], &ends[1])
			return ends[end]
		}))
	}
}

func withPath(native func(*rt.Call, endpoint) error) rt.Native {
	return func(c *rt.Call) error {
		path := string(host.Bytes(c, 1))
		if len(path)+1 >= len(unix.RawSockaddrUnix{}.Path) {
			return rt.Throw(socketException, "Unix domain path too long")
		}
		return native(c, endpoint{Path: path})
	}
}

func newPath(c *rt.Call, e endpoint) heap.Ref {
	return c.NewPrimitives('B', []byte(e.Path))
}

func returnPath(c *rt.Call, e endpoint) error { return c.ReturnRef(newPath(c, e)) }

type option struct{ level, name, value int }

// newSocket opens a socket and sets options, ignoring those that the kernel lacks.
func (n *network) newSocket(c *rt.Call, family, kind int, options ...option) (int, error) {
	return n.Open(c, "socket", host.Private, func() (int, error) {
		fd, err := unix.Socket(family, kind|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
		for _, o := range options {
			_ = unix.SetsockoptInt(fd, o.level, o.name, o.value)
		}
		return fd, err
	})
}

func (n *network) newInetSocket(c *rt.Call, ipv6, stream, reuse bool) (int, error) {
	family, kind := unix.AF_INET, unix.SOCK_STREAM
	var options []option
	if reuse {
		options = append(options, option{unix.SOL_SOCKET, unix.SO_REUSEADDR, 1})
	}
	if !stream {
		kind, options = unix.SOCK_DGRAM, append(options, option{unix.IPPROTO_IP, unix.IP_MULTICAST_ALL, 0})
	}
	if ipv6 {
		family, options = unix.AF_INET6, append(options, option{unix.IPPROTO_IPV6, unix.IPV6_V6ONLY, 0})
	}
	if ipv6 && !stream {
		options = append(options, option{unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_HOPS, 1}, option{unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_ALL, 0})
	}
	return n.newSocket(c, family, kind, options...)
}

func (n *network) bind(c *rt.Call, fd int, local endpoint) error {
	return n.Do(c, "bind", fd, func(fd int) error { return unix.Bind(fd, local.sockaddr()) })
}

func (n *network) listen(c *rt.Call, fd int, backlog int32) error {
	return n.Do(c, "listen", fd, func(fd int) error { return unix.Listen(fd, int(backlog)) })
}

// shutdown takes the system's numbers for reading, writing and both, which are Java's too.
func (n *network) shutdown(c *rt.Call, fd int, how int32) error {
	return n.Do(c, "shutdown", fd, func(fd int) error { return unix.Shutdown(fd, int(how)) })
}

func (n *network) name(c *rt.Call, fd int, get func(int) (unix.Sockaddr, error)) (endpoint, error) {
	return host.Ask(n.Descriptors, c, "socket name", fd, func(fd int) (endpoint, error) {
		address, err := get(fd)
		return endpointOf(address), err
	})
}

// nameOf makes a native that returns something of a socket's own or its peer's address.
func (n *network) nameOf(fd func(*rt.Call) int, get func(int) (unix.Sockaddr, error), finish func(*rt.Call, endpoint) error) rt.Native {
	return func(c *rt.Call) error {
		e, err := n.name(c, fd(c), get)
		if err != nil {
			return socketError(err)
		}
		return finish(c, e)
	}
}

func (n *network) portOf(fd func(*rt.Call) int, get func(int) (unix.Sockaddr, error)) rt.Native {
	return n.nameOf(fd, get, func(c *rt.Call, e endpoint) error { return c.ReturnInt(int32(e.Port)) })
}

func (n *network) addressOf(fd func(*rt.Call) int, get func(int) (unix.Sockaddr, error)) rt.Native {
	return makingAddresses(n.nameOf(fd, get, func(c *rt.Call, e endpoint) error { return c.ReturnRef(newAddress(c, e, 0).Self) }))
}

// pendingError fetches the outcome of a connection attempt.
func (n *network) pendingError(c *rt.Call, fd int) error {
	errno, err := n.getOption(c, fd, unix.SOL_SOCKET, unix.SO_ERROR)
	if err == nil && errno != 0 {
		return unix.Errno(errno)
	}
	return err
}

// startConnecting fails with EAGAIN or MustWait if the connection is under way.
func (n *network) startConnecting(c *rt.Call, fd int, remote endpoint) error {
	return c.World.Do("connect", func() error {
		_, err := n.Attempt(c, fd, unix.POLLOUT, func(fd int) (int, error) {
			if err := unix.Connect(fd, remote.sockaddr()); !errors.Is(err, unix.EINPROGRESS) {
				return 0, err
			}
			return 0, unix.EAGAIN
		})
		return err
	})
}

// connect returns 1, or a status.
func (n *network) connect(c *rt.Call, fd int, remote endpoint) error {
	err := n.startConnecting(c, fd, remote)
	if errors.Is(err, unix.EAGAIN) && remote.IP.IsValid() {
		return c.ReturnInt(host.StatusUnavailable)
	}
	if !errors.Is(err, host.MustWait) {
		return returnInt(c, 1, socketError(err))
	}
	if !remote.IP.IsValid() { // the listener's queue is full, and nothing can be polled for that
		const pause = 5 * time.Millisecond
		return n.Wait(c, pause, func(c *rt.Call, _ host.Wake) error { return n.connect(c, fd, remote) })
	}
	return n.pollOne(c, host.Interest{FD: fd, Events: unix.POLLOUT}, host.Forever, func(c *rt.Call, events int, _ error) error {
		if events == 0 {
			return c.ReturnInt(host.StatusInterrupted)
		}
		return returnInt(c, 1, socketError(n.connectionResult(c, fd, events)))
	})
}

func (n *network) connectionResult(c *rt.Call, fd, events int) error {
	err := n.pendingError(c, fd)
	if err == nil && events&unix.POLLHUP != 0 {
		return unix.ENOTCONN
	}
	return err
}

func (n *network) pollConnect(c *rt.Call) error {
	fd := host.FD(c, 0)
	return n.pollOne(c, host.Interest{FD: fd, Events: unix.POLLOUT}, millis(c.Long(1)), func(c *rt.Call, events int, _ error) error {
		if events == 0 {
			return c.ReturnBool(false)
		}
		return returnInt(c, 1, socketError(n.connectionResult(c, fd, events)))
	})
}

// accept attempts to take a connection.
func (n *network) accept(c *rt.Call, listener int) (int, endpoint, error) {
	var peer unix.Sockaddr
	fd, err := n.Open(c, "accept", host.Private, func() (int, error) {
		return n.Attempt(c, listener, unix.POLLIN, func(listener int) (fd int, err error) {
			if fd, peer, err = unix.Accept4(listener, unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC); errors.Is(err, unix.ECONNABORTED) {
				err = unix.EINTR // so that Attempt tries the next
			}
			return fd, err
		})
	})
	if err != nil {
		return 0, endpoint{}, err
	}
	return fd, c.World.Get("peer", func() endpoint { return endpointOf(peer) }), nil
}

// acceptor makes a native that fills in a FileDescriptor, and an array of one address.
func (n *network) acceptor(describe func(*rt.Call, endpoint) heap.Ref) rt.Native {
	return n.Native(host.Transfer{Events: unix.POLLIN, Throw: host.IOError, Attempt: func(c *rt.Call, listener int) (int, error) {
		fd, peer, err := n.accept(c, listener)
		if err == nil {
			c.Fields(1).SetInt("fd", int32(fd))
			c.Heap.SetElement(c.Ref(2), 0, describe(c, peer))
		}
		return 1, err
	}})
}

// receive attempts to take one message, and says where it came from.
func (n *network) receive(c *rt.Call, fd int, buffer []byte, flags int) (int, endpoint, error) {
	var sender unix.Sockaddr
	count, err := world.Fill(c.World, "receive", buffer, func(buffer []byte) (int, error) {
		return n.Attempt(c, fd, unix.POLLIN, func(fd int) (count int, err error) {
			count, sender, err = unix.Recvfrom(fd, buffer, flags)
			return count, err
		})
	})
	if err != nil {
		return 0, endpoint{}, err
	}
	return count, c.World.Get("peer", func() endpoint { return endpointOf(sender) }), nil
}

// send attempts to send one message. The address may be nil.
func (n *network) send(c *rt.Call, fd int, data []byte, flags int, to unix.Sockaddr) (int, error) {
	return c.World.Ask("send", func() (int, error) {
		return n.Attempt(c, fd, unix.POLLOUT, func(fd int) (int, error) { return len(data), unix.Sendto(fd, data, flags, to) })
	})
}
