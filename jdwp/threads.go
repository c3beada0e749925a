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

func frames(x *exchange, s debugger.Stack) {
	first, count := x.in.int(), x.in.int()
	all := s.Inner(max(1, first+count))
	if count == -1 {
		all = s.Frames()
		count = len(all) - first
	}
	if count != 0 {
		require(first >= 0 && first < len(all), errInvalidIndex)
		require(count > 0 && first+count <= len(all), errInvalidLength)
	}
	x.out.int(count)
	for depth := first; depth < first+count; depth++ {
		x.out.long(frameID(s, depth))
		x.writeLocation(all[depth].Location)
	}
}

func ownedMonitors(x *exchange, s debugger.Stack) {
	list(&x.out, s.Monitors(), func(owned debugger.Monitor) { x.writeTagged(owned.Object) })
}

func ownedMonitorsWithDepth(x *exchange, s debugger.Stack) {
	list(&x.out, s.Monitors(), func(owned debugger.Monitor) {
		x.writeTagged(owned.Object)
		x.out.int(owned.Frame)
	})
}

func contendedMonitor(x *exchange, s debugger.Stack) {
	if s.Thread.State == rt.WaitingOnMonitor && x.Release.WaitingIsNotContending {
		x.writeTagged(0)
		return
	}
	x.writeTagged(s.Thread.AwaitedMonitor)
}

func stopThread(x *exchange) {
	x.Throw(x.readCarrier(errOpaqueFrame), x.readInstance("java/lang/Throwable", errInvalidObject))
}

func interruptThread(x *exchange) { x.Interrupt(x.readLiveThread()) }

func (x *exchange) readGroup() rt.Object {
	return x.Object(x.readInstance("java/lang/ThreadGroup", errInvalidThreadGroup))
}

func groupChildren(x *exchange) {
	threads, groups := x.GroupChildren(x.readGroup().Self)
	list(&x.out, threads, x.writeObject)
	list(&x.out, groups, x.writeObject)
}

func getSlots(x *exchange, s debugger.Stack) {
	depth, count := x.readDepth(s), x.in.count()
	x.out.int(count)
	for range count {
		index, tag := x.in.int(), x.in.byte()
		if strings.IndexByte(referenceTags, tag) >= 0 {
			tag = 'L'
		}
		require(strings.IndexByte("LZBCSIJFD", tag) >= 0, errInvalidTag)
		kind := bytecode.KindOf(string(tag))
		slot, err := debugger.FrameSlot(s.Frame(depth), index, kind)
		if errors.Is(err, debugger.ErrNoSuchSlot) && x.client.agent.options.operands && depth > 0 {
			slot, err = s.Argument(depth, index, kind)
		}
		x.writeValue(tag, *must(slot, err))
	}
}

func setSlots(x *exchange, s debugger.Stack) {
	frame := s.Frame(x.readDepth(s))
	require(s.Live, errOpaqueFrame)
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

func thisObject(x *exchange, s debugger.Stack) {
	var this heap.Ref
	if frame := s.Frame(x.readDepth(s)); !frame.Code.Method.Flags.Has(classfile.Native) {
		this = frame.Receiver(x.Machine, frame.FP)
	}
	x.writeTagged(this)
}

func popFrames(x *exchange, s debugger.Stack) {
	depth := x.readDepth(s)
	require(s.Live, errOpaqueFrame)
	check(x.PopFrames(s.Thread, depth+1))
}
