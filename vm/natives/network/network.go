// Package network binds the natives for sockets, selectors, network
// interfaces and name lookup.
//
// Every socket is opened non-blocking, and package host imitates the blocking
// mode. A wait for a selector is a wait for its epoll descriptor to be readable.
package network

import (
	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
)

type network struct{ *host.Descriptors }

// Bind adds the package's natives to a table.
func Bind(t *bind.Table, descriptors *host.Descriptors) {
	n := &network{descriptors}
	n.bindSelectors(t)
	n.bindSockets(t)
	n.bindOptions(t)
	n.bindDatagrams(t)
	n.bindInheritedChannel(t)
	n.bindPlainSockets(t)
	n.bindPlainDatagrams(t)
	n.bindAttachClient(t)
	bindRawAddresses(t)
	bindNames(t)
	bindInterfaces(t)
}

// returnInt sets an int result, unless there is something to throw.
func returnInt(c *rt.Call, n int, thrown error) error {
	if thrown != nil {
		return thrown
	}
	return c.ReturnInt(int32(n))
}
