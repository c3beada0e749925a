package network

import (
	"net"
	"net/netip"
	"slices"

	"golang.org/x/sys/unix"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
)

const (
	interfaceClass = "java/net/NetworkInterface"
	bindingClass   = "java/net/InterfaceAddress"
)

// device is a network interface that has addresses.
type device struct {
	net.Interface
	Prefixes []netip.Prefix
}

func (d device) owns(ip netip.Addr) bool {
	return slices.ContainsFunc(d.Prefixes, func(p netip.Prefix) bool { return p.Addr() == ip })
}

// devices lists interfaces and their addresses as HotSpot does: the last that the system names comes first.
func devices(c *rt.Call) ([]device, error) {
	list, err := c.World.Ask("interfaces", func() (list []device, _ error) {
		interfaces, err := net.Interfaces()
		for _, found := range slices.Backward(interfaces) {
			d := device{Interface: found}
			addresses, _ := found.Addrs() // it may have gone since
			for _, address := range slices.Backward(addresses) {
				if prefix, err := netip.ParsePrefix(address.String()); err == nil {
					d.Prefixes = append(d.Prefixes, prefix)
				}
			}
			if len(d.Prefixes) > 0 {
				list = append(list, d)
			}
		}
		return list, host.Plain(err)
	})
	if onlyIPv4(c) {
		list = withoutIPv6(list)
	}
	return list, host.Throw(socketException, err)
}

// onlyIPv4 reports whether the library has settled on IPv4, as it does under java.net.preferIPv4Stack.
func onlyIPv4(c *rt.Call) bool {
	chosen := c.Static(c.BootClass("java/net/InetAddress"), "impl").Ref()
	return chosen != 0 && c.ClassOf(chosen).Name == "java/net/Inet4AddressImpl"
}

// withoutIPv6 returns a copy, since a recording keeps the list.
func withoutIPv6(all []device) (list []device) {
	for _, d := range all {
		if d.Prefixes = slices.DeleteFunc(slices.Clone(d.Prefixes), func(p netip.Prefix) bool { return p.Addr().Is6() }); len(d.Prefixes) > 0 {
			list = append(list, d)
		}
	}
	return list
}

// withDevice makes a native that finishes with the first interface that matches, or nil.
func withDevice(matches func(*rt.Call, device) bool, finish func(*rt.Call, *device) error) rt.Native {
	return func(c *rt.Call) error {
		list, err := devices(c)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(list, func(d device) bool { return matches(c, d) }); i >= 0 {
			return finish(c, &list[i])
		}
		return finish(c, nil)
	}
}

func makingInterfaces(native rt.Native) rt.Native {
	return makingAddresses(native, interfaceClass, bindingClass)
}

func returnInterface(c *rt.Call, d *device) error {
	if d == nil {
		return c.ReturnRef(0)
	}
	return c.ReturnRef(newInterface(c, *d))
}

func bindInterfaces(t *bind.Table) {
	named := func(c *rt.Call, d device) bool { return d.Name == c.Text(0) }
	owning := func(c *rt.Call, d device) bool { return d.owns(readAddress(c, c.Ref(0), 0).IP) }
	property := func(matches func(*rt.Call, device) bool, get func(*rt.Call, *device) rt.Value) rt.Native {
		return withDevice(matches, func(c *rt.Call, d *device) error {
			if d == nil {
				return host.Throw(socketException, unix.ENODEV)
			}
			return c.Return(get(c, d))
		})
	}
	has := func(flags net.Flags) rt.Native {
		return property(named, func(_ *rt.Call, d *device) rt.Value { return rt.Bool(d.Flags&flags == flags) })
	}
	t.Natives(interfaceClass, bind.Methods{
		"init": bind.Nothing,
		"getAll": makingInterfaces(func(c *rt.Call) error {
			list, err := devices(c)
			if len(list) == 0 {
				return c.ReturnRefOr(0, err)
			}
			var all []heap.Ref
			for _, d := range list {
				all = append(all, newInterface(c, d))
			}
			return c.ReturnRef(c.NewArrayOf(c.BootClass(interfaceClass), all))
		}),
		"getByName0":        makingInterfaces(withDevice(named, returnInterface)),
		"getByIndex0":       makingInterfaces(withDevice(func(c *rt.Call, d device) bool { return d.Index == int(c.Int(0)) }, returnInterface)),
		"getByInetAddress0": makingInterfaces(withDevice(owning, returnInterface)),
		"boundInetAddress0": withDevice(owning, func(c *rt.Call, d *device) error { return c.ReturnBool(d != nil) }),
		"isUp0":             has(net.FlagUp | net.FlagRunning), "isLoopback0": has(net.FlagLoopback),
		"isP2P0": has(net.FlagPointToPoint), "supportsMulticast0": has(net.FlagMulticast),
		"getMTU0": property(named, func(_ *rt.Call, d *device) rt.Value { return rt.Int(int32(d.MTU)) }),
		"getMacAddr0": property(func(c *rt.Call, d device) bool { return d.Name == c.Text(1) },
			func(c *rt.Call, d *device) rt.Value { return rt.Ref(c.NewBytes(d.HardwareAddr)) }),
	})
}

func newInterface(c *rt.Call, d device) heap.Ref {
	class := c.BootClass(interfaceClass)
	self, name := c.New(class), c.NewString(d.Name)
	var addresses, bindings []heap.Ref
	for _, prefix := range d.Prefixes {
		address, binding := newAddress(c, endpoint{IP: prefix.Addr(), Scope: d.Index}, 0), c.New(c.BootClass(bindingClass))
		binding.SetRef("address", address.Self)
		binding.SetInt("maskLength", int32(prefix.Bits()))
		if prefix.Addr().Is6() {
			c.Object(address.Ref("holder6")).SetRef("scope_ifname", self.Self)
		} else if d.Flags&net.FlagBroadcast != 0 {
			broadcast := ipv4(ipv4Number(prefix.Addr().As4()) | int32(^uint32(0)>>prefix.Bits()))
			binding.SetRef("broadcast", newAddress(c, endpoint{IP: netip.AddrFrom4(broadcast)}, 0).Self)
		}
		addresses, bindings = append(addresses, address.Self), append(bindings, binding.Self)
	}
	self.SetRef("name", name)
	self.SetRef("displayName", name)
	self.SetInt("index", int32(d.Index))
	self.SetRef("addrs", c.NewArrayOf(c.BootClass("java/net/InetAddress"), addresses))
	self.SetRef("bindings", c.NewArrayOf(c.BootClass(bindingClass), bindings))
	self.SetRef("childs", c.NewArray(class, 0))
	return self.Self
}
