package debugger

import (
	"syscall"

	"jdbg/breakpoints"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// StopAtMain asks to suspend every thread when the program first enters a method of its own called main.
func (d *Target) StopAtMain() *breakpoints.Request {
	isMain := func(o *breakpoints.Occurrence) (bool, error) { return o.Location.Code.Method.Name == "main", nil }
	r := &breakpoints.Request{ID: -1, Kind: breakpoints.MethodEntry, Suspend: breakpoints.SuspendAll, Filters: []breakpoints.Filter{
		breakpoints.Classes(IsMyCode), breakpoints.Condition(isMain), &breakpoints.Count{N: 1},
	}}
	d.table.Add(r)
	return r
}

// Terminate detaches, and has the program do what it does on SIGTERM: by default, run its shutdown hooks and exit.
func (d *Target) Terminate() {
	d.Detach()
	if d.InPast() && d.Timeline.Recover() != nil || d.Alter() != nil { // a saved recording has no present
		d.Halt(EndedBy(syscall.SIGTERM))
		return
	}
	dispatch := d.BootClass("jdk/internal/misc/Signal").DeclaredMethod("dispatch", "(I)V")
	_, err := d.RunAside(d.LiveThreads()[0], func(c *rt.Call) error { return c.Become(dispatch, rt.Int(int32(syscall.SIGTERM))) }, func(thrown heap.Ref) {
		if thrown != 0 { // there was no room for the handler's thread
			d.Halt(EndedBy(syscall.SIGTERM))
		}
	})
	if err != nil {
		d.Halt(EndedBy(syscall.SIGTERM))
	}
}
