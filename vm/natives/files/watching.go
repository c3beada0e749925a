package files

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
)

func (f *files) bindWatching(t *bind.Table) {
	t.Natives("sun/nio/fs/LinuxWatchService", bind.Methods{
		"eventSize": host.Constant(unix.SizeofInotifyEvent),
		"eventOffsets": func(c *rt.Call) error {
			var e unix.InotifyEvent
			return c.ReturnRef(c.NewPrimitives('I', []int32{
				int32(unsafe.Offsetof(e.Wd)), int32(unsafe.Offsetof(e.Mask)), int32(unsafe.Offsetof(e.Cookie)),
				int32(unsafe.Offsetof(e.Len)), unix.SizeofInotifyEvent,
			}))
		},
		"inotifyInit": func(c *rt.Call) error {
			fd, err := f.Open(c, "inotify", host.Private, func() (int, error) { return unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK) })
			return returnNumber(c, fd, err)
		},
		"inotifyAddWatch": func(c *rt.Call) error {
			watch, err := c.World.Ask("add watch", func() (int, error) {
				return unix.InotifyAddWatch(int(c.Int(0)), host.CString(c, 1), uint32(c.Int(2)))
			})
			return returnNumber(c, watch, err)
		},
		"inotifyRmWatch": func(c *rt.Call) error {
			return unixError(f.Do(c, "remove watch", int(c.Int(0)), func(fd int) error {
				_, err := unix.InotifyRmWatch(fd, uint32(c.Int(1)))
				return err
			}))
		},
		"configureBlocking": func(c *rt.Call) error { return unixError(f.SetBlocking(c, int(c.Int(0)), c.Bool(1))) },
		"socketpair": func(c *rt.Call) error {
			pair, err := f.OpenPair(c, "socketpair", func() ([2]int, error) {
				return unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0)
			})
			copy(c.Heap.Elements[int32](c.Ref(0)), []int32{int32(pair[0]), int32(pair[1])})
			return unixError(err)
		},
		"poll": f.awaitWatchEvents,
	})
}

// awaitWatchEvents waits until one of two descriptors can be read, and returns how many can.
func (f *files) awaitWatchEvents(c *rt.Call) error {
	interests := []host.Interest{{FD: int(c.Int(0)), Events: unix.POLLIN}, {FD: int(c.Int(1)), Events: unix.POLLIN}}
	ready := c.World.Get("poll", func() (ready int32) {
		for _, interest := range interests {
			if host.Poll(interest.FD, interest.Events) != 0 {
				ready++
			}
		}
		return ready
	})
	if ready > 0 {
		return c.ReturnInt(ready)
	}
	return f.Wait(c, host.Forever, func(c *rt.Call, _ host.Wake) error { return f.awaitWatchEvents(c) }, interests...)
}
