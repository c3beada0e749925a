package network

import (
	"encoding/binary"
	"errors"
	"net/netip"

	"golang.org/x/sys/unix"

	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
	"jdbg/vm/sys"
)

func (n *network) bindPlainDatagrams(t *bind.Table) {
	setHops := whileOpen(func(c *rt.Call, fd int) error {
		hops := int(uint8(c.Int(1)))
		_ = n.setOption(c, fd, option{unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_HOPS, hops}) // if it is of that family
		return socketError(n.setOption(c, fd, option{unix.IPPROTO_IP, unix.IP_MULTICAST_TTL, hops}))
	})
	getHops := func(narrow func(int) int) rt.Native {
		return whileOpen(func(c *rt.Call, fd int) error {
			hops, err := n.getOption(c, fd, unix.IPPROTO_IP, unix.IP_MULTICAST_TTL)
			return returnInt(c, narrow(hops), socketError(err))
		})
	}
	t.Natives("java/net/PlainDatagramSocketImpl", bind.Methods{
		"init": bind.Nothing,
		"datagramSocketCreate": func(c *rt.Call) error {
			fd, err := n.createPlain(c, false, false)
			if err != nil {
				return err
			}
			return socketError(n.setOption(c, fd, option{unix.SOL_SOCKET, unix.SO_BROADCAST, 1}))
		},
		"datagramSocketClose": quietlyIfClosed(n.closePlain),
		"bind0": withAddress(2, 1, func(c *rt.Call, fd int, local endpoint) error {
			if err := n.bind(c, fd, local); err != nil {
				return failedTo("Bind", err)
			}
			return n.notePort(c, fd, "localPort")
		}),
		"connect0": withAddress(1, 2, func(c *rt.Call, fd int, remote endpoint) error {
			return failedTo("connect", n.startConnecting(c, fd, remote))
		}),
		"disconnect0": quietlyIfClosed(n.disconnectPlain),
		"send0":       whileOpen(n.sendPacket),
		"receive0":    n.packetReceiver(0, "Receive", fillPacket),
		"peekData":    n.packetReceiver(unix.MSG_PEEK, "Peek", fillPacket),
		"peek": n.packetReceiver(unix.MSG_PEEK, "Peek", func(c *rt.Call, _ []byte, sender endpoint) {
			c.Fields(1).SetRef("holder", newAddress(c, sender, 0).Ref("holder"))
		}),
		"dataAvailable": whileOpen(func(c *rt.Call, fd int) error {
			count, err := n.Available(c, fd)
			return returnInt(c, count, socketError(err))
		}),
		"setTTL": setHops, "setTimeToLive": setHops,
		"getTTL": getHops(func(hops int) int { return int(int8(hops)) }), "getTimeToLive": getHops(func(hops int) int { return hops }),
		"join":             n.plainMembership(unix.IP_ADD_MEMBERSHIP, unix.IPV6_JOIN_GROUP),
		"leave":            n.plainMembership(unix.IP_DROP_MEMBERSHIP, unix.IPV6_LEAVE_GROUP),
		"socketSetOption0": whileOpen(n.setDatagramOption),
		"socketGetOption":  makingAddresses(whileOpen(n.getDatagramOption), interfaceClass, bindingClass, "java/lang/Integer", "java/lang/Boolean"),
	})
}

// disconnectPlain binds the socket again if the kernel took its port away.
func (n *network) disconnectPlain(c *rt.Call, fd int) error {
	_ = n.Do(c, "disconnect", fd, sys.Disconnect) // an unconnected socket is as wanted
	local, err := n.name(c, fd, unix.Getsockname)
	if err != nil || local.Port != 0 {
		return err
	}
	local.Port = int(c.Fields(0).Int("localPort"))
	return n.bind(c, fd, local)
}

func packetError(err error) error {
	if errors.Is(err, unix.ECONNREFUSED) {
		return rt.Throw(portUnreachable, "ICMP Port Unreachable")
	}
	return host.IOError(err)
}

func packetBytes(c *rt.Call, length string) []byte {
	packet := c.Fields(1)
	return c.Heap.Elements[byte](packet.Ref("buf"))[packet.Int("offset"):][:packet.Int(length)]
}

func (n *network) sendPacket(c *rt.Call, fd int) error {
	var to unix.Sockaddr
	if !c.Fields(0).Get("connected").Bool() {
		remote, err := readAddress(c, c.Fields(1).Ref("address"), c.Fields(1).Int("port")).forSocket(usesIPv6(c))
		if err != nil {
			return err
		}
		to = remote.sockaddr()
	}
	_, err := n.send(c, fd, packetBytes(c, "length"), 0, to)
	if errors.Is(err, host.MustWait) {
		return n.Retry(c, fd, unix.POLLOUT, whileOpen(n.sendPacket))
	}
	return packetError(err)
}

// packetReceiver makes a native that gives the next packet to deliver, and returns the sender's port.
func (n *network) packetReceiver(flags int, activity string, deliver func(c *rt.Call, data []byte, sender endpoint)) rt.Native {
	const largestPacket = 1 << 16
	var native rt.Native
	native = makingAddresses(whileOpen(func(c *rt.Call, fd int) error {
		data := make([]byte, largestPacket)
		count, sender, err := n.receive(c, fd, data, flags)
		if errors.Is(err, host.MustWait) {
			return n.whenReady(c, host.Interest{FD: fd, Events: unix.POLLIN}, c.Fields(0).Int("timeout"), activity, native)
		}
		if err == nil {
			deliver(c, data[:count], sender)
		}
		return returnInt(c, sender.Port, packetError(err))
	}))
	return native
}

func fillPacket(c *rt.Call, data []byte, sender endpoint) {
	packet := c.Fields(1)
	packet.SetInt("length", int32(copy(packetBytes(c, "bufLength"), data)))
	packet.SetInt("port", int32(sender.Port))
	packet.SetRef("address", newAddress(c, sender, 0).Self)
}

// interfaceRequest makes a struct ip_mreqn.
func interfaceRequest(group netip.Addr, local [4]byte, index int32) []byte {
	return binary.NativeEndian.AppendUint32(append(group.AsSlice(), local[:]...), uint32(index))
}

func (n *network) plainMembership(name4, name6 int) rt.Native {
	return whileOpen(func(c *rt.Call, fd int) error {
		group := readAddress(c, c.Ref(1), 0).IP
		source, _ := n.multicastSource(c, fd) // 0 lets the kernel choose
		index, _ := n.getOption(c, fd, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF)
		if c.Ref(2) != 0 {
			source, index = 0, int(c.Fields(2).Int("index"))
		}
		if group.Is4() {
			return host.Throw(socketException, n.setStructure(c, fd, unix.IPPROTO_IP, name4, interfaceRequest(group, ipv4(source), int32(index))))
		}
		return host.Throw(socketException, n.setStructure(c, fd, unix.IPPROTO_IPV6, name6, binary.NativeEndian.AppendUint32(group.AsSlice(), uint32(index))))
	})
}

func (n *network) setDatagramOption(c *rt.Call, fd int) error {
	matches := func(c *rt.Call, d device) bool { return d.owns(readAddress(c, c.Ref(2), 0).IP) }
	switch c.Int(1) {
	case multicastInterface:
		matches = func(c *rt.Call, d device) bool { return d.Index == int(c.Fields(2).Int("index")) }
	case multicastAddress:
	default:
		return n.setPlainOption(c, fd, int(c.Fields(2).Int("value")))
	}
	return withDevice(matches, func(c *rt.Call, d *device) error {
		if d == nil {
			return host.Throw(socketException, unix.EADDRNOTAVAIL)
		}
		var local [4]byte
		for _, prefix := range d.Prefixes {
			if prefix.Addr().Is4() {
				local = prefix.Addr().As4()
			}
		}
		_ = n.setOption(c, fd, option{unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF, d.Index}) // if it is of that family
		return socketError(n.setStructure(c, fd, unix.IPPROTO_IP, unix.IP_MULTICAST_IF, interfaceRequest(netip.IPv4Unspecified(), local, int32(d.Index))))
	})(c)
}

func (n *network) getDatagramOption(c *rt.Call, fd int) error {
	switch id := c.Int(1); id {
	case boundAddressOption:
		return n.addressOf(func(*rt.Call) int { return fd }, unix.Getsockname)(c)
	case multicastAddress, multicastInterface:
		source, err := n.multicastSource(c, fd)
		ip := netip.AddrFrom4(ipv4(source))
		if err != nil || id == multicastAddress {
			return c.ReturnRefOr(newAddress(c, endpoint{IP: ip}, 0).Self, socketError(err))
		}
		return withDevice(func(_ *rt.Call, d device) bool { return d.owns(ip) }, returnInterface)(c)
	}
	value, err := n.getPlainOption(c, fd)
	if plainOptions[c.Int(1)].isNumber {
		return c.ReturnRefOr(c.Box('I', rt.Int(int32(value))), err)
	}
	return c.ReturnRefOr(c.Box('Z', rt.Bool(value != 0)), err)
}
