package network

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
)

// JDK 17 still has the sockets that came before java.nio, for programs that
// set jdk.net.usePlainSocketImpl or jdk.net.usePlainDatagramSocketImpl.

// onSocket is a native whose receiver holds an open socket.
type onSocket func(c *rt.Call, fd int) error

func socketClosed() error { return rt.Throw(socketException, "Socket closed") }

// whileOpen finds the FileDescriptor in the receiver's field fd.
func whileOpen(native onSocket) rt.Native {
	return func(c *rt.Call) error { return ifOpen(c, c.Fields(0).Ref("fd"), native) }
}

func ifOpen(c *rt.Call, descriptor heap.Ref, native onSocket) error {
	if descriptor == 0 || c.Object(descriptor).Int("fd") == -1 {
		return socketClosed()
	}
	return native(c, int(c.Object(descriptor).Int("fd")))
}

// whenReady runs then once a socket is ready, or throws if it closes or a timeout that is not 0 passes first.
func (n *network) whenReady(c *rt.Call, interest host.Interest, timeoutMillis int32, activity string, then rt.Native) error {
	timeout := host.Forever
	if timeoutMillis > 0 {
		timeout = time.Duration(timeoutMillis) * time.Millisecond
	}
	return n.Wait(c, timeout, func(c *rt.Call, why host.Wake) error {
		switch why {
		case host.TimedOut:
			return rt.Throw("java/net/SocketTimeoutException", "%s timed out", activity)
		case host.Closed:
			return socketClosed()
		}
		return then(c)
	}, interest)
}

// failedTo words an error with what was being done.
func failedTo(activity string, err error) error {
	thrown, _ := errors.AsType[*rt.Exception](socketError(err))
	if thrown == nil {
		return nil
	}
	thrown.Message += " (" + activity + " failed)"
	return thrown
}

func usesIPv6(c *rt.Call) bool {
	return c.ClassOf(c.Static(c.BootClass("java/net/InetAddress"), "impl").Ref()).Name == "java/net/Inet6AddressImpl"
}

func (n *network) createPlain(c *rt.Call, stream, reuse bool) (int, error) {
	if err := c.Thread.Initialize(c.BootClass("java/net/InetAddress")); err != nil {
		return 0, err
	}
	fd, err := n.newInetSocket(c, usesIPv6(c), stream, reuse)
	if err == nil {
		c.Object(c.Fields(0).Ref("fd")).SetInt("fd", int32(fd))
	}
	return fd, socketError(err)
}

// withAddress makes a native that is given an InetAddress and a port as the two arguments named.
func withAddress(address, port int, native func(c *rt.Call, fd int, e endpoint) error) rt.Native {
	return whileOpen(func(c *rt.Call, fd int) error {
		if c.Ref(address) == 0 {
			return rt.NullPointer()
		}
		e, err := readAddress(c, c.Ref(address), c.Int(port)).forSocket(usesIPv6(c))
		if err != nil {
			return err
		}
		return native(c, fd, e)
	})
}

// notePort stores a socket's local port in a field of the receiver.
func (n *network) notePort(c *rt.Call, fd int, field string) error {
	local, err := n.name(c, fd, unix.Getsockname)
	c.Fields(0).SetInt(field, int32(local.Port))
	return socketError(err)
}

func (n *network) closePlain(c *rt.Call, fd int) error {
	c.Object(c.Fields(0).Ref("fd")).SetInt("fd", -1)
	_ = n.Close(c, fd) // these report no failure to close
	return nil
}

// quietlyIfClosed is whileOpen for a native that has nothing to do once the socket is closed.
func quietlyIfClosed(native onSocket) rt.Native {
	return func(c *rt.Call) error {
		_ = whileOpen(native)(c)
		return nil
	}
}

func (n *network) bindPlainSockets(t *bind.Table) {
	for _, class := range []string{"java/net/AbstractPlainSocketImpl", "java/net/AbstractPlainDatagramSocketImpl"} {
		t.Natives(class, bind.Methods{"isReusePortAvailable0": bind.Constant(rt.Bool(true))})
	}
	t.Natives("java/net/SocketCleanable", bind.Methods{"cleanupClose0": func(c *rt.Call) error { return host.IOError(n.Close(c, int(c.Int(0)))) }})
	t.Natives("java/net/SocketInputStream", bind.Methods{"init": bind.Nothing, "socketRead0": n.readPlain})
	t.Natives("java/net/SocketOutputStream", bind.Methods{"init": bind.Nothing, "socketWrite0": func(c *rt.Call) error { return n.writePlain(c, 0) }})
	t.Natives("java/net/PlainSocketImpl", bind.Methods{
		"initProto": bind.Nothing,
		"socketCreate": func(c *rt.Call) error {
			_, err := n.createPlain(c, c.Bool(1), c.Bool(2))
			return err
		},
		"socketBind": withAddress(1, 2, func(c *rt.Call, fd int, local endpoint) error {
			if err := n.bind(c, fd, local); err != nil {
				return failedTo("Bind", err)
			}
			c.Fields(0).SetRef("address", c.Ref(1))
			return n.notePort(c, fd, "localport")
		}),
		"socketListen":  whileOpen(func(c *rt.Call, fd int) error { return failedTo("Listen", n.listen(c, fd, c.Int(1))) }),
		"socketConnect": withAddress(1, 2, n.connectPlain),
		"socketAccept":  makingAddresses(whileOpen(n.acceptPlain)),
		"socketAvailable": whileOpen(func(c *rt.Call, fd int) error {
			count, err := n.Available(c, fd)
			return returnInt(c, count, socketError(err))
		}),
		"socketShutdown": quietlyIfClosed(func(c *rt.Call, fd int) error { return n.shutdown(c, fd, c.Int(1)) }),
		"socketClose0": quietlyIfClosed(func(c *rt.Call, fd int) error {
			if deferred := c.Bool(1); deferred {
				return n.PreClose(c, fd)
			}
			return n.closePlain(c, fd)
		}),
		"socketSendUrgentData": whileOpen(func(c *rt.Call, fd int) error {
			_, err := n.send(c, fd, []byte{byte(c.Int(1))}, unix.MSG_OOB, nil)
			return host.IOError(err)
		}),
		"socketSetOption0": whileOpen(func(c *rt.Call, fd int) error {
			value := int(c.Int(2))
			if id := c.Int(1); plainOptions[id].isNumber && (id != lingerOption || c.Bool(2)) {
				value = int(c.Fields(3).Int("value"))
			} else if id == lingerOption {
				value = -1
			}
			return n.setPlainOption(c, fd, value)
		}),
		"socketGetOption": makingAddresses(whileOpen(func(c *rt.Call, fd int) error {
			if c.Int(1) == boundAddressOption {
				local, err := n.name(c, fd, unix.Getsockname)
				if err == nil {
					c.Fields(2).SetRef("addr", newAddress(c, local, 0).Self)
				}
				return socketError(err)
			}
			value, err := n.getPlainOption(c, fd)
			if value == 0 && !plainOptions[c.Int(1)].isNumber {
				value = -1
			}
			return returnInt(c, value, err)
		})),
	})
}

func (n *network) connectPlain(c *rt.Call, fd int, remote endpoint) error {
	finish := func(c *rt.Call, err error) error {
		if thrown, failed := errors.AsType[*rt.Exception](socketError(err)); failed {
			thrown.Message += " (" + thrown.Message + ")"
			return thrown
		}
		c.Fields(0).SetRef("address", c.Ref(1))
		c.Fields(0).SetInt("port", c.Int(2))
		return n.notePort(c, fd, "localport")
	}
	if err := n.startConnecting(c, fd, remote); !errors.Is(err, host.MustWait) {
		return finish(c, err)
	}
	return n.whenReady(c, host.Interest{FD: fd, Events: unix.POLLOUT}, c.Int(3), "connect", func(c *rt.Call) error {
		return finish(c, n.pendingError(c, fd))
	})
}

func (n *network) acceptPlain(c *rt.Call, listener int) error {
	fd, peer, err := n.accept(c, listener)
	if errors.Is(err, host.MustWait) {
		return n.whenReady(c, host.Interest{FD: listener, Events: unix.POLLIN}, c.Fields(0).Int("timeout"), "Accept", whileOpen(n.acceptPlain))
	}
	if err != nil {
		return failedTo("Accept", err)
	}
	accepted := c.Fields(1)
	c.Object(accepted.Ref("fd")).SetInt("fd", int32(fd))
	accepted.SetRef("address", newAddress(c, peer, 0).Self)
	accepted.SetInt("port", int32(peer.Port))
	accepted.SetInt("localport", c.Fields(0).Int("localport"))
	return nil
}

func (n *network) readPlain(c *rt.Call) error {
	return ifOpen(c, c.Ref(1), func(c *rt.Call, fd int) error {
		buffer, err := c.ByteRange(2)
		if err != nil {
			return err
		}
		switch count, err := n.Read(c, fd, buffer); host.Errno(err) {
		case host.MustWait:
			return n.whenReady(c, host.Interest{FD: fd, Events: unix.POLLIN}, c.Int(5), "Read", n.readPlain)
		case unix.ECONNRESET, unix.EPIPE:
			return readError(unix.ECONNRESET)
		default:
			return returnInt(c, count, failedTo("Read", err))
		}
	})
}

func (n *network) writePlain(c *rt.Call, done int) error {
	return ifOpen(c, c.Ref(1), func(c *rt.Call, fd int) error {
		data, err := c.ByteRange(2)
		for done < len(data) {
			count, err := n.Write(c, fd, data[done:])
			if errors.Is(err, host.MustWait) {
				return n.Retry(c, fd, unix.POLLOUT, func(c *rt.Call) error { return n.writePlain(c, done) })
			}
			if done += count; err != nil {
				return failedTo("Write", err)
			}
		}
		return err
	})
}

// The numbers of java.net.SocketOptions that need more than plainOptions.
const (
	boundAddressOption   = 0x0f
	multicastAddress     = 0x10
	multicastLoopbackOff = 0x12
	multicastInterface   = 0x1f
	trafficClassOption   = 0x03
	lingerOption         = 0x80
	timeoutOption        = 0x1006
)

var plainOptions = map[int32]struct {
	level, name int
	isNumber    bool
}{
	0x01:                 {unix.IPPROTO_TCP, unix.TCP_NODELAY, false},
	0x04:                 {unix.SOL_SOCKET, unix.SO_REUSEADDR, false},
	0x08:                 {unix.SOL_SOCKET, unix.SO_KEEPALIVE, false},
	0x0e:                 {unix.SOL_SOCKET, unix.SO_REUSEPORT, false},
	0x20:                 {unix.SOL_SOCKET, unix.SO_BROADCAST, false},
	0x1001:               {unix.SOL_SOCKET, unix.SO_SNDBUF, true},
	0x1002:               {unix.SOL_SOCKET, unix.SO_RCVBUF, true},
	0x1003:               {unix.SOL_SOCKET, unix.SO_OOBINLINE, false},
	lingerOption:         {unix.SOL_SOCKET, unix.SO_LINGER, true},
	trafficClassOption:   {unix.IPPROTO_IP, unix.IP_TOS, true},
	multicastLoopbackOff: {unix.IPPROTO_IP, unix.IP_MULTICAST_LOOP, false},
}

// setPlainOption sets the option whose number is argument 1.
func (n *network) setPlainOption(c *rt.Call, fd, value int) error {
	switch c.Int(1) {
	case timeoutOption: // the library keeps it
		return nil
	case trafficClassOption:
		_ = n.setOption(c, fd, option{unix.IPPROTO_IPV6, unix.IPV6_TCLASS, value}) // if it is of that family
	case multicastLoopbackOff:
		value = 1 - value
		_ = n.setOption(c, fd, option{unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_LOOP, value})
	}
	o := plainOptions[c.Int(1)]
	return host.Throw(socketException, n.setOption(c, fd, option{o.level, o.name, value}))
}

func (n *network) getPlainOption(c *rt.Call, fd int) (int, error) {
	o := plainOptions[c.Int(1)]
	value, err := n.getOption(c, fd, o.level, o.name)
	if c.Int(1) == multicastLoopbackOff {
		value = 1 - value
	}
	return value, host.Throw(socketException, err)
}
