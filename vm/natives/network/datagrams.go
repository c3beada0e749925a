package network

import (
	"encoding/binary"
	"errors"
	"slices"

	"golang.org/x/sys/unix"

	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
	"jdbg/vm/sys"
)

const portUnreachable = "java/net/PortUnreachableException"

// refusedOr words the failures of a datagram socket.
func refusedOr(throw func(error) error) func(error) error {
	return func(err error) error {
		if errors.Is(err, unix.ECONNREFUSED) {
			return rt.Throw(portUnreachable, "")
		}
		return throw(err)
	}
}

func (n *network) bindDatagrams(t *bind.Table) {
	t.Natives("sun/nio/ch/DatagramDispatcher", n.Dispatcher(refusedOr(host.IOError), refusedOr(host.IOError)))
	t.Natives("sun/nio/ch/DatagramChannelImpl", bind.Methods{
		"disconnect0": func(c *rt.Call) error { return socketError(n.Do(c, "disconnect", host.FD(c, 0), sys.Disconnect)) },
		"receive0": n.Native(host.Transfer{Events: unix.POLLIN, NoEnd: true, Throw: refusedOr(socketError), Attempt: func(c *rt.Call, fd int) (int, error) {
			for {
				count, sender, err := n.receive(c, fd, host.Memory(c, 1), 0)
				if connected := c.Bool(4); errors.Is(err, unix.ECONNREFUSED) && !connected {
					continue
				}
				if err == nil && !sender.IP.IsValid() { // the channel was closed, and the library is about to see that
					return host.StatusInterrupted, nil
				}
				if err == nil {
					storeRawAddress(c, 3, sender)
				}
				return count, err
			}
		}}),
		"send0": n.Native(host.Transfer{Events: unix.POLLOUT, Throw: refusedOr(socketError), Attempt: func(c *rt.Call, fd int) (int, error) {
			return n.send(c, fd, host.Memory(c, 1), 0, loadRawAddress(c, 3).sockaddr())
		}}),
	})
	t.Natives("sun/nio/ch/Net", bind.Methods{
		"joinOrDrop4": func(c *rt.Call) error {
			if c.Int(4) == 0 {
				return n.membership(c, unix.IPPROTO_IP, unix.IP_ADD_MEMBERSHIP, unix.IP_DROP_MEMBERSHIP, request4(c)[:8])
			}
			return n.membership(c, unix.IPPROTO_IP, unix.IP_ADD_SOURCE_MEMBERSHIP, unix.IP_DROP_SOURCE_MEMBERSHIP, request4(c))
		},
		"blockOrUnblock4": func(c *rt.Call) error {
			return n.membership(c, unix.IPPROTO_IP, unix.IP_BLOCK_SOURCE, unix.IP_UNBLOCK_SOURCE, request4(c))
		},
		"joinOrDrop6": func(c *rt.Call) error {
			if c.Ref(4) == 0 {
				request := binary.NativeEndian.AppendUint32(host.Bytes(c, 2), uint32(c.Int(3)))
				return n.membership(c, unix.IPPROTO_IPV6, unix.IPV6_JOIN_GROUP, unix.IPV6_LEAVE_GROUP, request)
			}
			return n.membership(c, unix.IPPROTO_IPV6, unix.MCAST_JOIN_SOURCE_GROUP, unix.MCAST_LEAVE_SOURCE_GROUP, request6(c))
		},
		"blockOrUnblock6": func(c *rt.Call) error {
			return n.membership(c, unix.IPPROTO_IPV6, unix.MCAST_BLOCK_SOURCE, unix.MCAST_UNBLOCK_SOURCE, request6(c))
		},
		"setInterface4": func(c *rt.Call) error {
			address := ipv4(c.Int(1))
			return socketError(n.setStructure(c, host.FD(c, 0), unix.IPPROTO_IP, unix.IP_MULTICAST_IF, address[:]))
		},
		"getInterface4": func(c *rt.Call) error {
			address, err := n.multicastSource(c, host.FD(c, 0))
			return returnInt(c, int(address), socketError(err))
		},
		"setInterface6": func(c *rt.Call) error {
			return socketError(n.setOption(c, host.FD(c, 0), option{unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF, int(c.Int(1))}))
		},
		"getInterface6": func(c *rt.Call) error {
			index, err := n.getOption(c, host.FD(c, 0), unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF)
			return returnInt(c, index, socketError(err))
		},
	})
}

// multicastSource returns the IPv4 address of the interface that a socket multicasts from.
func (n *network) multicastSource(c *rt.Call, fd int) (int32, error) {
	return host.Ask(n.Descriptors, c, "get option", fd, func(fd int) (int32, error) {
		address, err := unix.GetsockoptInet4Addr(fd, unix.IPPROTO_IP, unix.IP_MULTICAST_IF)
		return ipv4Number(address), err
	})
}

// membership serves the natives that take whether to add, a descriptor, a group, an interface and a source.
func (n *network) membership(c *rt.Call, level, add, remove int, request []byte) error {
	name := remove
	if c.Bool(0) {
		name = add
	}
	switch err := n.setStructure(c, host.FD(c, 1), level, name, request); {
	case name == add && (errors.Is(err, unix.ENOPROTOOPT) || errors.Is(err, unix.EOPNOTSUPP)):
		return c.ReturnInt(host.StatusUnavailable)
	case err != nil:
		return rt.Throw(socketException, "%s", host.Strerror(err))
	}
	return c.ReturnInt(0)
}

// request4 makes a struct ip_mreq_source, which starts like a struct ip_mreq.
func request4(c *rt.Call) []byte {
	group, device, source := ipv4(c.Int(2)), ipv4(c.Int(3)), ipv4(c.Int(4))
	return slices.Concat(group[:], device[:], source[:])
}

// request6 makes a struct group_source_req: an interface's index, and two struct sockaddr_storage.
func request6(c *rt.Call) []byte {
	const storageSize, addressOffset = 128, 8
	request := binary.NativeEndian.AppendUint64(nil, uint64(c.Int(3)))
	for _, argument := range []int{2, 4} {
		var storage [storageSize]byte
		binary.NativeEndian.PutUint16(storage[:], unix.AF_INET6)
		copy(storage[addressOffset:], host.Bytes(c, argument))
		request = append(request, storage[:]...)
	}
	return request
}
