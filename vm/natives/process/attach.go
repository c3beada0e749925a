package process

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
)

// attachment serves the part of HotSpot's attach mechanism that programs rely
// on: mocking libraries load their agents through it, and jstack gets its dump.
//
// A client leaves a file named for our process and sends SIGQUIT. We then
// listen on a Unix-domain socket, for our own user alone. It belongs to the world.
type attachment struct {
	listener *net.UnixListener
	client   *net.UnixConn // whose request is being served
}

func socketPath() string { return fmt.Sprintf("/tmp/.java_pid%d", os.Getpid()) }

func bindAttachment(t *bind.Table) *attachment {
	a := &attachment{}
	t.OnHalt(a.close)
	t.OnClose(a.close)
	t.Natives(rt.HelperName, bind.Methods{
		"awaitAgent": a.serve,
		"agentLoaded": func(c *rt.Call) error {
			a.answer(c, 0, fmt.Sprintf("return code: %d\n", c.Int(0)))
			return nil
		},
	})
	return a
}

// open starts to listen, and reports true, if that is what a SIGQUIT asked for.
func (a *attachment) open(c *rt.Call) bool {
	return !c.Options.RefuseAttach && c.World.Get("attach", func() bool {
		trigger := fmt.Sprintf(".attach_pid%d", os.Getpid())
		var stat unix.Stat_t
		if a.listener != nil || unix.Stat(trigger, &stat) != nil && unix.Stat("/tmp/"+trigger, &stat) != nil || !isTrusted(stat.Uid) {
			return false
		}
		draft := socketPath() + ".tmp" // a client must not see it until it is private
		_ = os.Remove(draft)
		listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: draft})
		if err != nil {
			return false
		}
		if os.Chmod(draft, 0o600) != nil || os.Rename(draft, socketPath()) != nil {
			_ = listener.Close()
			return false
		}
		a.listener = listener
		return true
	})
}

func isTrusted(uid uint32) bool { return uid == 0 || int(uid) == os.Geteuid() }

func (a *attachment) close() {
	if a.listener != nil && a.listener.Close() == nil {
		_ = os.Remove(socketPath())
	}
}

// next returns a command and its three arguments.
func (a *attachment) next() ([]string, error) {
	for {
		client, err := a.listener.AcceptUnix()
		if err != nil {
			return nil, host.Plain(err)
		}
		if request := readRequest(client); request != nil {
			a.client = client
			return request, nil
		}
		_ = client.Close()
	}
}

// readRequest returns nil unless our own user sends version 1 of the protocol: five strings that end in NUL.
func readRequest(client *net.UnixConn) (request []string) {
	const patience, longestRequest = 10 * time.Second, 1 << 16
	trusted := false
	if raw, err := client.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			peer, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
			trusted = err == nil && isTrusted(peer.Uid)
		})
	}
	_ = client.SetReadDeadline(time.Now().Add(patience))
	for reader := bufio.NewReader(io.LimitReader(client, longestRequest)); trusted; {
		word, err := reader.ReadString(0)
		if request = append(request, strings.TrimSuffix(word, "\x00")); err != nil || request[0] != "1" {
			break
		}
		if len(request) == 5 {
			return request[1:]
		}
	}
	return nil
}

// answer does not wait for the client, which may be a thread of this machine.
func (a *attachment) answer(c *rt.Call, status int, text string) {
	_ = c.World.Do("answer", func() error {
		go func(client net.Conn) {
			_, _ = fmt.Fprintf(client, "%d\n%s", status, text)
			_ = client.Close()
		}(a.client)
		return nil
	})
}

// serve deals with the next request.
func (a *attachment) serve(c *rt.Call) error {
	return c.Await(a.next, func(c *rt.Call, request []string, err error) error {
		if err != nil {
			return c.Block(rt.AwaitingWorld, time.Second, bind.Nothing) // as when descriptors have run out
		}
		switch command, argument := request[0], request[1]; {
		case command == "load" && argument == "instrument" && c.Options.RefuseLateAgents:
			a.answer(c, -1, "Dynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading to launch target VM.\n")
		case command == "load" && argument == "instrument":
			return c.BecomeHelper("attachAgent", rt.Ref(c.NewString(request[3])))
		case command == "threaddump" || command == "jcmd" && strings.HasPrefix(argument, "Thread.print"):
			a.answer(c, 0, threadDump(c.Machine))
		default:
			a.answer(c, -1, "jdbg does not support this request: it loads Java agents and dumps threads\n")
		}
		return nil
	})
}
