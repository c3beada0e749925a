package network

import (
	"encoding/binary"
	"math/bits"
	"net/netip"
	"unsafe"

	"golang.org/x/sys/unix"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
)

// endpoint is a socket's address in any family, as a log can hold it.
type endpoint struct {
	IP          netip.Addr // as the system has it, so perhaps IPv4 within IPv6
	Scope, Port int
	Path        string // of a Unix-domain socket
}

func endpointOf(address unix.Sockaddr) endpoint {
	switch a := address.(type) {
	case *unix.SockaddrInet4:
		return endpoint{IP: netip.AddrFrom4(a.Addr), Port: a.Port}
	case *unix.SockaddrInet6:
		return endpoint{IP: netip.AddrFrom16(a.Addr), Scope: int(a.ZoneId), Port: a.Port}
	case *unix.SockaddrUnix:
		if a.Name != "@" { // which is how an unnamed one reads
			return endpoint{Path: a.Name}
		}
	}
	return endpoint{}
}

func (e endpoint) sockaddr() unix.Sockaddr {
	switch {
	case e.IP.Is4():
		return &unix.SockaddrInet4{Addr: e.IP.As4(), Port: e.Port}
	case e.IP.Is6():
		return &unix.SockaddrInet6{Addr: e.IP.As16(), ZoneId: uint32(e.Scope), Port: e.Port}
	}
	return &unix.SockaddrUnix{Name: e.Path}
}

// forSocket puts an address into a socket's family.
func (e endpoint) forSocket(ipv6 bool) (endpoint, error) {
	switch {
	case ipv6 && e.IP.IsUnspecified():
		e.IP = netip.IPv6Unspecified()
	case ipv6:
		e.IP = netip.AddrFrom16(e.IP.As16())
	case !e.IP.Is4():
		return e, rt.Throw(socketException, "Protocol family unavailable")
	}
	return e, nil
}

// The values of InetAddressHolder.family.
const (
	familyIPv4 = 1
	familyIPv6 = 2
)

func ipv4(address int32) [4]byte {
	return [4]byte(binary.BigEndian.AppendUint32(nil, uint32(address)))
}

func ipv4Number(address [4]byte) int32 { return int32(binary.BigEndian.Uint32(address[:])) }

// readAddress reads an InetAddress.
func readAddress(c *rt.Call, address heap.Ref, port int32) endpoint {
	holder := c.Object(c.Object(address).Ref("holder"))
	if holder.Int("family") == familyIPv4 {
		return endpoint{IP: netip.AddrFrom4(ipv4(holder.Int("address"))), Port: int(port)}
	}
	holder = c.Object(c.Object(address).Ref("holder6"))
	ip := [16]byte(c.Heap.Elements[byte](holder.Ref("ipaddress")))
	return endpoint{IP: netip.AddrFrom16(ip), Scope: int(holder.Int("scope_id")), Port: int(port)}
}

// ipArgument reads a byte[] of 4 or 16 bytes; null gives no address.
func ipArgument(c *rt.Call, i int) netip.Addr {
	ip, _ := netip.AddrFromSlice(host.Bytes(c, i))
	return ip
}

const (
	inet4Class         = "java/net/Inet4Address"
	inet6Class         = "java/net/Inet6Address"
	holderClass        = "java/net/InetAddress$InetAddressHolder"
	holder6Class       = "java/net/Inet6Address$Inet6AddressHolder"
	socketAddressClass = "java/net/InetSocketAddress"
	socketHolderClass  = "java/net/InetSocketAddress$InetSocketAddressHolder"
)

// makingAddresses wraps a native that calls newAddress or newSocketAddress, whose classes must be ready beforehand.
func makingAddresses(native rt.Native, more ...string) rt.Native {
	classes := append([]string{inet4Class, inet6Class, holderClass, holder6Class, socketAddressClass, socketHolderClass}, more...)
	return func(c *rt.Call) error {
		for _, name := range classes {
			if err := c.Thread.Initialize(c.BootClass(name)); err != nil {
				return err
			}
		}
		return native(c)
	}
}

// newAddress makes an InetAddress. The host name may be null.
func newAddress(c *rt.Call, e endpoint, hostName heap.Ref) rt.Object {
	holder := c.New(c.BootClass(holderClass))
	holder.SetRef("hostName", hostName)
	holder.SetRef("originalHostName", hostName)
	var address rt.Object
	if ip := e.IP.Unmap(); ip.Is4() {
		address = c.New(c.BootClass(inet4Class))
		holder.SetInt("family", familyIPv4)
		holder.SetInt("address", ipv4Number(ip.As4()))
	} else {
		address = c.New(c.BootClass(inet6Class))
		holder.SetInt("family", familyIPv6)
		holder6 := c.New(c.BootClass(holder6Class))
		holder6.SetRef("ipaddress", c.NewBytes(ip.AsSlice()))
		holder6.SetInt("scope_id", int32(e.Scope))
		holder6.Set("scope_id_set", rt.Bool(e.Scope > 0))
		address.SetRef("holder6", holder6.Self)
	}
	address.SetRef("holder", holder.Self)
	return address
}

func newSocketAddress(c *rt.Call, e endpoint) heap.Ref {
	address, holder := c.New(c.BootClass(socketAddressClass)), c.New(c.BootClass(socketHolderClass))
	holder.SetRef("addr", newAddress(c, e, 0).Self)
	holder.SetInt("port", int32(e.Port))
	address.SetRef("holder", holder.Self)
	return address.Self
}

// Datagram channels keep addresses in direct memory, as the system's structures.

func bindRawAddresses(t *bind.Table) {
	var v4 unix.RawSockaddrInet4
	var v6 unix.RawSockaddrInet6
	methods := bind.Methods{}
	for name, value := range map[string]uintptr{
		"AFINET": unix.AF_INET, "AFINET6": unix.AF_INET6,
		"sizeofSockAddr4": unsafe.Sizeof(v4), "sizeofSockAddr6": unsafe.Sizeof(v6),
		"sizeofFamily": unsafe.Sizeof(v4.Family), "offsetFamily": unsafe.Offsetof(v4.Family),
		"offsetSin4Port": unsafe.Offsetof(v4.Port), "offsetSin4Addr": unsafe.Offsetof(v4.Addr),
		"offsetSin6Port": unsafe.Offsetof(v6.Port), "offsetSin6Addr": unsafe.Offsetof(v6.Addr),
		"offsetSin6ScopeId": unsafe.Offsetof(v6.Scope_id), "offsetSin6FlowInfo": unsafe.Offsetof(v6.Flowinfo),
	} {
		methods[name] = host.Constant(int(value))
	}
	t.Natives("sun/nio/ch/NativeSocketAddress", methods)
}

func rawAddress(c *rt.Call, i int) (*unix.RawSockaddrInet4, *unix.RawSockaddrInet6) {
	at := c.Heap.Pointer(heap.Addr(c.Long(i)))
	return (*unix.RawSockaddrInet4)(at), (*unix.RawSockaddrInet6)(at)
}

func loadRawAddress(c *rt.Call, i int) endpoint {
	v4, v6 := rawAddress(c, i)
	port := int(bits.ReverseBytes16(v4.Port))
	if v4.Family == unix.AF_INET {
		return endpoint{IP: netip.AddrFrom4(v4.Addr), Port: port}
	}
	return endpoint{IP: netip.AddrFrom16(v6.Addr), Scope: int(v6.Scope_id), Port: port}
}

func storeRawAddress(c *rt.Call, i int, e endpoint) {
	v4, v6 := rawAddress(c, i)
	if port := bits.ReverseBytes16(uint16(e.Port)); e.IP.Is4() {
		*v4 = unix.RawSockaddrInet4{Family: unix.AF_INET, Port: port, Addr: e.IP.As4()}
	} else {
		*v6 = unix.RawSockaddrInet6{Family: unix.AF_INET6, Port: port, Addr: e.IP.As16(), Scope_id: uint32(e.Scope)}
	}
}
