package debugger

import (
	"slices"

	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// These know a thread by its java.lang.Thread, which may not have started, or may have ended.

// IsVirtual reports whether a java.lang.Thread is a virtual thread.
func (d *Target) IsVirtual(thread heap.Ref) bool {
	base := d.Boot.Classes["java/lang/BaseVirtualThread"]
	return base != nil && d.IsInstance(thread, base)
}

// StateOf returns what a thread is doing, and whether it has been started.
func (d *Target) StateOf(thread heap.Ref) (state rt.ThreadState, started bool) {
	if t := d.ThreadOf(thread); t != nil {
		return t.State, true
	}
	fields := d.ThreadFields(thread)
	return rt.Terminated, fields.Self != 0 && fields.Int("threadStatus") != 0
}

// SuspendObject is Suspend for a thread that need not have started: it then starts suspended.
func (d *Target) SuspendObject(thread heap.Ref) {
	if t := d.ThreadOf(thread); t != nil {
		d.Suspend(t)
	} else if _, started := d.StateOf(thread); !started {
		d.owed[d.javaID(thread)]++
	}
}

// ResumeObject undoes one SuspendObject.
func (d *Target) ResumeObject(thread heap.Ref) {
	if t := d.ThreadOf(thread); t != nil {
		d.Resume(t)
	} else {
		d.forgive(d.javaID(thread))
	}
}

func (d *Target) forgive(id int64) {
	if d.owed[id]--; d.owed[id] <= 0 {
		delete(d.owed, id)
	}
}

// SuspendCount counts the suspensions of a thread.
func (d *Target) SuspendCount(thread heap.Ref) int {
	if t := d.ThreadOf(thread); t != nil {
		return t.Suspensions()
	}
	if _, started := d.StateOf(thread); started {
		return 0
	}
	return d.allSuspended + d.owed[d.javaID(thread)]
}

func (d *Target) javaID(thread heap.Ref) int64 { return d.Object(thread).Get("tid").Long() }

// GroupOf returns a thread's group, which is null once it has ended.
func (d *Target) GroupOf(thread heap.Ref) heap.Ref {
	if state, started := d.StateOf(thread); started && state == rt.Terminated {
		return 0
	}
	if d.IsVirtual(thread) {
		return d.Static(d.BootClass("java/lang/Thread$Constants"), "VTHREAD_GROUP").Ref()
	}
	if fields := d.ThreadFields(thread); fields.Self != 0 {
		return fields.Ref("group")
	}
	return 0
}

// RootGroup returns the thread group that has no parent.
func (d *Target) RootGroup() heap.Ref {
	var root heap.Ref
	for _, t := range d.LiveThreads() {
		for group := d.GroupOf(t.Java().Self); group != 0; group = d.Object(group).Ref("parent") {
			root = group
		}
	}
	return root
}

// GroupChildren returns the live threads and the groups directly in a thread group.
func (d *Target) GroupChildren(group heap.Ref) (threads, groups []heap.Ref) {
	for _, t := range d.LiveThreads() {
		if thread := t.Java().Self; d.GroupOf(thread) == group {
			threads = append(threads, thread)
		}
	}
	fields := d.Object(group)
	used := func(array, count string) []heap.Ref {
		elements := d.Refs(fields.Ref(array))
		return elements[:min(len(elements), max(0, int(fields.Int(count))))]
	}
	groups = slices.Clone(used("groups", "ngroups"))
	if fields.Has("weaks") {
		for _, weak := range used("weaks", "nweaks") {
			if weak != 0 {
				groups = append(groups, d.Heap.Referent(weak))
			}
		}
	}
	return threads, slices.DeleteFunc(groups, func(child heap.Ref) bool { return child == 0 })
}
