package process

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// dump writes what SIGQUIT prints, in HotSpot's format so that tools can read it.
type dump struct {
	*rt.Machine
	strings.Builder
}

func (d *dump) printf(format string, args ...any) { fmt.Fprintf(&d.Builder, format, args...) }

func threadDump(m *rt.Machine) string {
	d := &dump{Machine: m}
	d.printf("%s\nFull thread dump jdbg (%s):\n\n", time.Now().Format(time.DateTime), m.JDK.Version)
	for _, t := range m.Threads {
		if t.Java().Ref("name") != 0 {
			d.heading(t)
			d.stack(t)
			d.printf("\n")
		}
	}
	cycles := m.Deadlocks()
	for _, cycle := range cycles {
		d.deadlock(cycle)
	}
	if len(cycles) == 1 {
		d.printf("Found 1 deadlock.\n\n")
	} else if len(cycles) > 1 {
		d.printf("Found %d deadlocks.\n\n", len(cycles))
	}
	return d.String()
}

func (d *dump) heading(t *rt.Thread) {
	fields := d.ThreadFields(t.Java().Self)
	waiting, daemon := "WAITING", ""
	if t.Status()&rt.StatusWithTimeout != 0 {
		waiting = "TIMED_WAITING"
	}
	if t.Daemon {
		daemon = " daemon"
	}
	activity, state := "runnable", "RUNNABLE"
	switch t.State {
	case rt.EnteringMonitor:
		activity, state = "waiting for monitor entry", "BLOCKED (on object monitor)"
	case rt.WaitingOnMonitor:
		activity, state = "in Object.wait()", waiting+" (on object monitor)"
	case rt.Sleeping:
		activity, state = "waiting on condition", waiting+" (sleeping)"
	case rt.Parked:
		activity, state = "waiting on condition", waiting+" (parking)"
	case rt.AwaitingClass:
		activity = "in Object.wait()"
	}
	d.printf("\"%s\" #%d%s prio=%d os_prio=0 tid=0x%016x nid=%#x %s\n   java.lang.Thread.State: %s\n",
		t.Name(), t.Java().Get("tid").Long(), daemon, fields.Int("priority"), t.StackStart, t.ID, activity, state)
}

func (d *dump) object(r heap.Ref) string {
	kind := d.ClassOf(r).String()
	if d.ClassOf(r) == d.Known.Class {
		kind += " for " + d.Mirrored(r).String()
	}
	return fmt.Sprintf("<0x%016x> (a %s)", r.Addr(), kind)
}

func (d *dump) stack(t *rt.Thread) {
	locks, top := t.Locks(), true
	for a := range t.Activations {
		if d.IsHelper(a.Code.Method.Class) {
			continue
		}
		d.printf("\tat %v.%s(%s)\n", a.Code.Method.Class, a.Code.Method.Name, place(a.Location))
		if top {
			d.awaited(t)
		}
		top = false
		for _, lock := range slices.Backward(locks) {
			if t.FrameOf(lock) == a.FP {
				d.printf("\t- locked %s\n", d.object(lock.Object))
			}
		}
	}
}

func place(at rt.Location) (text string) {
	if module := at.Code.Method.Class.Module; module.Name != "" {
		text = strings.TrimSuffix(module.Name+"@"+module.Version, "@") + "/"
	}
	switch file := at.Code.Pool.File.SourceFile(); {
	case at.Code.Method.Flags.Has(classfile.Native):
		return text + "Native Method"
	case file == "":
		return text + "Unknown Source"
	case at.Line() < 0:
		return text + file
	default:
		return fmt.Sprintf("%s%s:%d", text, file, at.Line())
	}
}

func (d *dump) awaited(t *rt.Thread) {
	switch lock, _ := t.Obstacle(); {
	case t.State == rt.WaitingOnMonitor:
		d.printf("\t- waiting on %s\n", d.object(t.AwaitedMonitor))
	case t.State == rt.AwaitingClass && t.AwaitedClass != nil:
		d.printf("\t- waiting on the Class initialization monitor for %v\n", t.AwaitedClass)
	case t.State == rt.EnteringMonitor:
		d.printf("\t- waiting to lock %s\n", d.object(lock))
	case lock != 0:
		d.printf("\t- parking to wait for  %s\n", d.object(lock))
	}
}

func (d *dump) deadlock(cycle []*rt.Thread) {
	d.printf("\nFound one Java-level deadlock:\n=============================\n")
	for _, t := range cycle {
		lock, owner := t.Obstacle()
		format := "waiting to lock monitor 0x%016[1]x (object 0x%016[1]x, a %[2]v)"
		if t.State == rt.Parked {
			format = "waiting for ownable synchronizer 0x%016x, (a %v)"
		}
		d.printf("\"%s\":\n  %s,\n  which is held by \"%s\"\n\n", t.Name(), fmt.Sprintf(format, lock.Addr(), d.ClassOf(lock)), owner.Name())
	}
	d.printf("Java stack information for the threads listed above:\n===================================================\n")
	for _, t := range cycle {
		d.printf("\"%s\":\n", t.Name())
		d.stack(t)
	}
	d.printf("\n")
}
