// Package listen opens the ports that front ends serve on.
package listen

import (
	"cmp"
	"errors"
	"net"
	"strconv"
	"strings"
)

// Loopback is the host that is meant when none is named.
const Loopback = "127.0.0.1"

// TCP listens at [HOST:]PORT. Without a host that is on loopback, and with * on every interface.
func TCP(address string) (*net.TCPListener, error) {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return nil, errors.New("write [HOST:]PORT, with a port number up to 65535")
	}
	resolved, err := net.ResolveTCPAddr("tcp", net.JoinHostPort(strings.TrimPrefix(cmp.Or(host, Loopback), "*"), port))
	if err != nil {
		return nil, err
	}
	return net.ListenTCP("tcp", resolved)
}
