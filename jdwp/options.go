package jdwp

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"time"
)

// Help describes the agent's options.
const Help = `Usage: -agentlib:jdwp=OPTION=VALUE,...

  transport=dt_socket      the only transport; required
  address=[HOST:]PORT      a port alone is on loopback, and *:PORT on every interface
  server=y|n               listen for a debugger, or else connect to one (n)
  suspend=y|n              wait for the debugger before the main class loads (y)
  timeout=MILLISECONDS     how long to wait for a connection (for ever)
  allow=ADDRESS+NET/BITS   who may connect, or * for anyone (*)
  quiet=y|n                do not print the port (n)
  launch=COMMAND           run this, with the transport and the address, once listening
  onthrow=CLASS            start only when this exception is thrown; needs launch
  onuncaught=y|n           start only when an exception is not caught; needs launch (n)
  includevirtualthreads=y|n  list virtual threads among all threads (n)
  operands=y|n             show the operand stack as variables named stack$0, stack$1... (n)
  wirelog=FILE             write every packet to a file
`

// ErrHelp is what Parse returns when the options ask for Help.
var ErrHelp = errors.New("help was asked for")

// Options are the agent's.
type Options struct {
	address                            string // host:port
	server, suspend, quiet             bool
	operands, onUncaught, listsVirtual bool
	timeout                            time.Duration
	allow                              []netip.Prefix // nil allows anyone
	onThrow, launch, wireLog           string
}

// Parse reads what follows -agentlib:jdwp= or -Xrunjdwp:.
func Parse(text string) (Options, error) {
	o := Options{suspend: true}
	var transport, address, timeout, allow string
	var ignored bool // options that tune only HotSpot's agent
	flags := map[string]*bool{
		"server": &o.server, "suspend": &o.suspend, "quiet": &o.quiet, "operands": &o.operands, "onuncaught": &o.onUncaught,
		"includevirtualthreads": &o.listsVirtual, "strict": &ignored, "mutf8": &ignored,
	}
	texts := map[string]*string{
		"transport": &transport, "address": &address, "timeout": &timeout, "allow": &allow,
		"onthrow": &o.onThrow, "launch": &o.launch, "wirelog": &o.wireLog,
	}
	for option := range strings.SplitSeq(strings.TrimSuffix(text, ","), ",") {
		switch key, value, _ := strings.Cut(option, "="); {
		case option == "help":
			return o, ErrHelp
		case flags[key] != nil && (value == "y" || value == "n"):
			*flags[key] = value == "y"
		case flags[key] != nil:
			return o, fmt.Errorf("%s must be y or n, not %q", key, value)
		case texts[key] == nil:
			return o, fmt.Errorf("there is no option %q; -agentlib:jdwp=help lists them", key)
		default:
			*texts[key] = value
		}
	}
	switch {
	case transport != "dt_socket":
		return o, fmt.Errorf("transport must be dt_socket, not %q", transport)
	case address == "" && !o.server:
		return o, errors.New("an address is needed, unless server=y")
	case (o.onThrow != "" || o.onUncaught) && strings.TrimSpace(o.launch) == "":
		return o, errors.New("onthrow and onuncaught need launch=COMMAND")
	}
	return o, errors.Join(o.setAddress(address), o.setTimeout(timeout), o.setAllowed(allow))
}

func (o *Options) setAddress(text string) error {
	host, port := "", text
	if colon := strings.LastIndexByte(text, ':'); colon >= 0 {
		host, port = strings.Trim(text[:colon], "[]"), text[colon+1:]
	}
	if text == "" {
		port = "0"
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return fmt.Errorf("address %q does not end with a port number", text)
	}
	switch {
	case host == "" && o.server:
		host = "127.0.0.1"
	case host == "":
		host = "localhost"
	case host == "*" && o.server:
		host = ""
	}
	o.address = net.JoinHostPort(host, port)
	return nil
}

func (o *Options) setTimeout(text string) error {
	if text == "" {
		return nil
	}
	milliseconds, err := strconv.ParseUint(text, 10, 32)
	if o.timeout = time.Duration(milliseconds) * time.Millisecond; err != nil {
		return fmt.Errorf("timeout %q is not a number of milliseconds", text)
	}
	return nil
}

func (o *Options) setAllowed(text string) error {
	if text == "" || text == "*" {
		return nil
	}
	for item := range strings.SplitSeq(text, "+") {
		if address, err := netip.ParseAddr(item); err == nil {
			item = fmt.Sprintf("%s/%d", item, address.BitLen())
		}
		prefix, err := netip.ParsePrefix(item)
		if err != nil {
			return fmt.Errorf("allow: %q is neither an address nor a network", item)
		}
		o.allow = append(o.allow, prefix)
	}
	return nil
}
