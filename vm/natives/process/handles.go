package process

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
	"jdbg/vm/sys"
)

// status is what /proc says of a process. A start time, in milliseconds since 1970, tells it from others that had its number.
type status struct {
	PID, Parent, Started int64
	CPU                  time.Duration
}

// details is the rest of ProcessHandle.Info.
type details struct {
	User, Command string
	Arguments     []string // the first is the program's own name
}

// procFS reads /proc. Its one field belongs to the world.
type procFS struct{ bootTime int64 }

func (p *procFS) status(pid int64) (status, error) {
	const clockTick = 10 * time.Millisecond                   // USER_HZ is 100 everywhere
	const parent, userTime, systemTime, start = 1, 11, 12, 19 // fields after the name
	if p.bootTime == 0 {
		system, _ := os.ReadFile("/proc/stat")
		_, line, _ := strings.Cut(string(system), "\nbtime ")
		_, _ = fmt.Sscan(line, &p.bootTime)
	}
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := strings.Fields(string(text[1+strings.LastIndexByte(string(text), ')'):]))
	if len(fields) <= start {
		return status{PID: pid, Parent: -1, Started: -1}, unix.ESRCH
	}
	number := func(i int) int64 {
		n, _ := strconv.ParseInt(fields[i], 10, 64)
		return n
	}
	return status{
		PID: pid, Parent: number(parent), Started: 1000*p.bootTime + number(start)*clockTick.Milliseconds(),
		CPU: time.Duration(number(userTime)+number(systemTime)) * clockTick,
	}, nil
}

// children lists the children of a process, or for 0 all processes.
func (p *procFS) children(parent int64) (found []status) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.ParseInt(entry.Name(), 10, 64); err == nil {
			if s, err := p.status(pid); err == nil && (parent == 0 || s.Parent == parent) {
				found = append(found, s)
			}
		}
	}
	return found
}

func describe(pid int64) (d details) {
	directory := fmt.Sprintf("/proc/%d", pid)
	var stat unix.Stat_t
	if unix.Stat(directory, &stat) == nil {
		d.User = userName(stat.Uid)
	}
	d.Command, _ = os.Readlink(directory + "/exe") // not for another user's process
	if line, _ := os.ReadFile(directory + "/cmdline"); len(line) > 0 {
		d.Arguments = strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00")
	}
	return d
}

func bindHandles(t *bind.Table) {
	p := &procFS{}
	ask := func(c *rt.Call, i int) (status, error) {
		return c.World.Ask("process status", func() (status, error) { return p.status(c.Long(i)) })
	}
	// stillRuns finds the process that the first two arguments name: a number and a start time, or 0 for any.
	stillRuns := func(c *rt.Call) (status, bool) {
		s, err := ask(c, 0)
		return s, err == nil && (c.Long(1) == 0 || c.Long(1) == s.Started)
	}
	t.Natives("java/lang/ProcessHandleImpl", bind.Methods{
		"initNative":          bind.Nothing,
		"getCurrentPid0":      func(c *rt.Call) error { return c.ReturnLong(int64(c.World.Get("pid", os.Getpid))) },
		"waitForProcessExit0": awaitExit,
		"isAlive0": func(c *rt.Call) error {
			s, _ := ask(c, 0)
			return c.ReturnLong(s.Started)
		},
		"parent0": func(c *rt.Call) error {
			if s, ok := stillRuns(c); ok {
				return c.ReturnLong(s.Parent)
			}
			return c.ReturnLong(-1)
		},
		"destroy0": func(c *rt.Call) error {
			signal := unix.SIGTERM
			if c.Bool(2) {
				signal = unix.SIGKILL
			}
			s, ok := stillRuns(c)
			return c.ReturnBool(ok && c.World.Do("kill", func() error { return unix.Kill(int(s.PID), signal) }) == nil)
		},
		"getProcessPids0": func(c *rt.Call) error {
			found := c.World.Get("processes", func() []status { return p.children(c.Long(0)) })
			for i, s := range found[:min(len(found), c.Heap.Length(c.Ref(1)))] {
				for column, value := range []int64{s.PID, s.Parent, s.Started} {
					if array := c.Ref(1 + column); array != 0 {
						c.Heap.Elements[int64](array)[i] = value
					}
				}
			}
			return c.ReturnInt(int32(len(found)))
		},
	})
	t.Natives("java/lang/ProcessHandleImpl$Info", bind.Methods{
		"initIDs": bind.Nothing,
		"info0": func(c *rt.Call) error {
			if s, err := ask(c, 1); err == nil {
				fillInfo(c, s, c.World.Get("process details", func() details { return describe(s.PID) }))
			}
			return nil
		},
	})
}

func fillInfo(c *rt.Call, s status, d details) {
	info := c.Fields(0)
	info.Set("startTime", rt.Long(s.Started))
	info.Set("totalTime", rt.Long(int64(s.CPU)))
	if d.User != "" {
		info.SetRef("user", c.NewString(d.User))
	}
	if len(d.Arguments) == 0 {
		return
	}
	command, arguments := cmp.Or(d.Command, d.Arguments[0]), d.Arguments[1:]
	info.SetRef("command", c.NewString(command))
	info.SetRef("commandLine", c.NewString(strings.Join(append([]string{command}, arguments...), " ")))
	if len(arguments) > 0 {
		info.SetRef("arguments", c.NewStrings(arguments))
	}
}

func awaitExit(c *rt.Call) error {
	const notAChild = -2
	pid, reap := int(c.Long(0)), c.Bool(1)
	return c.Await(func() (int, error) { return sys.AwaitExit(pid, reap) }, func(c *rt.Call, exitStatus int, err error) error {
		if err != nil {
			return c.ReturnInt(notAChild)
		}
		return c.ReturnInt(int32(exitStatus))
	})
}
