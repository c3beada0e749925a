package network

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
)

const unknownHost = "java/net/UnknownHostException"

// The bits of InetAddressResolver.LookupPolicy.
const (
	wantIPv4 = 1 << iota
	wantIPv6
	ipv4First
	ipv6First
)

func bindNames(t *bind.Table) {
	for _, class := range []string{"InetAddress", "Inet4Address", "Inet6Address", "DatagramPacket"} {
		t.Natives("java/net/"+class, bind.Methods{"init": bind.Nothing})
	}
	t.Natives("java/net/InetAddressImplFactory", bind.Methods{"isIPv6Supported": ipv6Available})
	t.Natives("java/net/InetAddress", bind.Methods{
		"isIPv6Supported": ipv6Available,
		"isIPv4Available": func(c *rt.Call) error {
			return c.ReturnBool(c.World.Get("has IPv4", func() bool { return hasFamily(unix.AF_INET) }))
		},
	})
	t.Natives("java/net/Inet4AddressImpl", bind.Methods{
		"getLocalHostName": localHostName, "getHostByAddr": reverseLookup,
		"lookupAllHostAddr": lookup(func(*rt.Call) int32 { return wantIPv4 }),
		"isReachable0":      func(c *rt.Call) error { return isReachable(c, 2) },
	})
	t.Natives("java/net/Inet6AddressImpl", bind.Methods{
		"getLocalHostName": localHostName, "getHostByAddr": reverseLookup,
		"lookupAllHostAddr": lookup(func(c *rt.Call) int32 { return c.Int(2) }),
		"lookupAllHostAddr(LString;)[LInetAddress;": lookup(func(c *rt.Call) int32 {
			preference := c.Static(c.BootClass("java/net/InetAddress"), "preferIPv6Address").Int()
			return wantIPv4 | wantIPv6 | [...]int32{ipv4First, ipv6First, 0}[preference]
		}),
		"isReachable0": func(c *rt.Call) error { return isReachable(c, 3) },
	})
	t.Natives("sun/net/dns/ResolverConfigurationImpl", bind.Methods{"fallbackDomain0": func(c *rt.Call) error {
		if _, domain, ok := strings.Cut(hostName(c), "."); ok {
			return c.ReturnString(domain)
		}
		return c.ReturnRef(0)
	}})
	// Desktop settings are not read, as on a host without GNOME's libraries.
	t.Natives("sun/net/spi/DefaultProxySelector", bind.Methods{"init": bind.Constant(rt.Bool(false)), "getSystemProxies": bind.Constant(0)})
}

func hostName(c *rt.Call) string {
	return c.World.Get("host name", func() string {
		if name, err := os.Hostname(); err == nil {
			return name
		}
		return "localhost"
	})
}

func localHostName(c *rt.Call) error { return c.ReturnString(hostName(c)) }

// lookupFailure reduces a resolver's error to whether it is worth asking again.
func lookupFailure(err error) error {
	switch failure, ok := errors.AsType[*net.DNSError](err); {
	case err == nil:
		return nil
	case ok && !failure.IsNotFound:
		return unix.EAGAIN
	}
	return unix.ENOENT
}

func lookup(policyOf func(*rt.Call) int32) rt.Native {
	return makingAddresses(func(c *rt.Call) error {
		if c.Ref(1) == 0 {
			return rt.Throw("java/lang/NullPointerException", "host argument is null")
		}
		name, policy := c.Text(1), policyOf(c)
		return c.Await(func() ([]endpoint, error) { return resolve(name, policy) }, func(c *rt.Call, found []endpoint, err error) error {
			if errors.Is(err, unix.EAGAIN) {
				return rt.Throw(unknownHost, "%s: Temporary failure in name resolution", name)
			} else if err != nil {
				return rt.Throw(unknownHost, "%s: Name or service not known", name)
			}
			addresses := make([]heap.Ref, len(found))
			for i, e := range found {
				addresses[i] = newAddress(c, e, c.Ref(1)).Self
			}
			return c.ReturnRef(c.NewArrayOf(c.BootClass("java/net/InetAddress"), addresses))
		})
	})
}

func resolve(name string, policy int32) ([]endpoint, error) {
	family := map[int32]string{wantIPv4: "ip4", wantIPv6: "ip6", wantIPv4 | wantIPv6: "ip"}[policy&(wantIPv4|wantIPv6)]
	ips, err := net.DefaultResolver.LookupNetIP(context.Background(), family, name)
	var preferred, others []endpoint
	for _, ip := range ips {
		list, e := &preferred, endpoint{IP: ip.Unmap().WithZone("")}
		if e.IP.Is4() && policy&ipv6First != 0 || e.IP.Is6() && policy&ipv4First != 0 {
			list = &others
		}
		if !slices.Contains(*list, e) {
			*list = append(*list, e)
		}
	}
	return append(preferred, others...), lookupFailure(err)
}

func reverseLookup(c *rt.Call) error {
	ip := ipArgument(c, 1)
	return c.Await(func() ([]string, error) {
		names, err := net.LookupAddr(ip.String())
		return names, lookupFailure(err)
	}, func(c *rt.Call, names []string, _ error) error {
		if len(names) == 0 {
			return rt.Throw(unknownHost, "")
		}
		return c.ReturnString(strings.TrimSuffix(names[0], "."))
	})
}

// isReachable tries the echo port, as HotSpot does without the privilege to
// ping. A timeout, a local address and a time to live follow from argument first on.
func isReachable(c *rt.Call, first int) error {
	const echoPort = 7
	target, local, hops := ipArgument(c, 1), ipArgument(c, first+1), int(c.Int(first+2))
	dialer := net.Dialer{Timeout: max(time.Duration(c.Int(first)), 1) * time.Millisecond}
	if local.IsValid() {
		dialer.LocalAddr = net.TCPAddrFromAddrPort(netip.AddrPortFrom(local, 0))
	}
	if hops > 0 {
		dialer.Control = func(_, _ string, socket syscall.RawConn) error {
			return socket.Control(func(fd uintptr) { // the one of the other family fails
				_ = unix.SetsockoptInt(int(fd), unix.IPPROTO_IP, unix.IP_TTL, hops)
				_ = unix.SetsockoptInt(int(fd), unix.IPPROTO_IPV6, unix.IPV6_UNICAST_HOPS, hops)
			})
		}
	}
	return c.Await(func() (bool, error) {
		connection, err := dialer.Dial("tcp", netip.AddrPortFrom(target, echoPort).String())
		if err == nil {
			_ = connection.Close()
		}
		return err == nil || host.Errno(err) == unix.ECONNREFUSED, nil
	}, func(c *rt.Call, reached bool, _ error) error { return c.ReturnBool(reached) })
}
