package jdwp

import (
	"errors"
	"strings"

	"jdbg/debugger"
	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// The commands on threads, their groups and their frames.

func threadName(x *exchange) { x.out.string(x.GoString(x.Object(x.readThreadObject()).Ref("name"))) }

func suspendThread(x *exchange) { x.SuspendObject(x.readThreadObject()) }

func resumeThread(x *exchange) { x.ResumeObject(x.readThreadObject()) }

func threadStatus(x *exchange) {
	const notStarted, zombie, running, sleeping, monitor, waiting = -1, 0, 1, 2, 3, 4
	thread := x.readThreadObject()
	switch state, started := x.StateOf(thread); {
	case !started:
		x.out.int(notStarted)
	case state == rt.Terminated:
		x.out.int(zombie)
	case state == rt.Sleeping:
		x.out.int(sleeping)
	case state == rt.EnteringMonitor:
		x.out.int(monitor)
	case state == rt.WaitingOnMonitor || state == rt.Parked:
		x.out.int(waiting)
	default:
		x.out.int(running)
	}
	x.out.int(min(1, x.SuspendCount(thread)))
}

func frames(x *exchange) {
	t, first, count := x.readThread(), x.in.int(), x.in.int()
	all := must(x.Frames(t))
	if count == -1 {
		count = len(all) - first
	}
	if count != 0 {
		require(first >= 0 && first < len(all), errInvalidIndex)
		require(count > 0 && first+count <= len(all), errInvalidLength)
	}
	x.out.int(count)
	for depth := first; depth < first+count; depth++ {
		x.out.long(x.frameID(t, depth))
		x.writeLocation(all[depth].Location)
	}
}

func ownedMonitors(x *exchange, withDepth bool) {
	list(&x.out, must(x.OwnedMonitors(x.readThread())), func(owned debugger.Monitor) {
		if x.writeTagged(owned.Object); withDepth {
			x.out.int(owned.Frame)
		}
	})
}

func contendedMonitor(x *exchange) {
	const firstWithoutWaits = 23
	t := x.readThread()
	require(t.Suspensions() > 0, errNotSuspended)
	if t.State == rt.WaitingOnMonitor && x.JDK.Feature >= firstWithoutWaits {
		x.writeTagged(0)
		return
	}
	x.writeTagged(t.AwaitedMonitor)
}

func stopThread(x *exchange) {
	x.Throw(x.readThread(), x.readInstance("java/lang/Throwable", errInvalidObject))
}

func interruptThread(x *exchange) {
	t := x.readThread()
	t.Java().Set("interrupted", rt.Bool(true))
	t.Interrupt()
}

func (x *exchange) readGroup() rt.Object {
	return x.Object(x.readInstance("java/lang/ThreadGroup", errInvalidThreadGroup))
}

func groupChildren(x *exchange) {
	threads, groups := x.GroupChildren(x.readGroup().Self)
	list(&x.out, threads, x.writeObject)
	list(&x.out, groups, x.writeObject)
}

func getSlots(x *exchange) {
	frame, depth := x.readFrame()
	count := x.in.count()
	x.out.int(count)
	for range count {
		index, tag := x.in.int(), x.in.byte()
		if strings.IndexByte(referenceTags, tag) >= 0 {
			tag = 'L'
		}
		require(strings.IndexByte("LZBCSIJFD", tag) >= 0, errInvalidTag)
		kind := bytecode.KindOf(string(tag))
		slot, err := debugger.FrameSlot(frame, index, kind)
		if errors.Is(err, debugger.ErrNoSuchSlot) && x.client.agent.options.operands && depth > 0 {
			slot, err = x.Argument(frame, depth, index, kind)
		}
		x.writeValue(tag, *must(slot, err))
	}
}

func setSlots(x *exchange) {
	frame, _ := x.readFrame()
	values := map[*rt.Value]rt.Value{}
	for range x.in.count() {
		slot, value, err := x.CheckSlot(frame, x.in.int(), x.readValue())
		check(err)
		values[slot] = value
	}
	for slot, value := range values {
		*slot = value
	}
}

func thisObject(x *exchange) {
	var this heap.Ref
	if frame, _ := x.readFrame(); !frame.Code.Method.Flags.Has(classfile.Native) {
		this = frame.Receiver(x.Machine, frame.FP)
	}
	x.writeTagged(this)
}

func popFrames(x *exchange) {
	frame, depth := x.readFrame()
	check(x.PopFrames(frame.Thread, depth+1))
}
