package rt

import (
	"maps"
	"slices"

	"jdbg/vm/classfile"
	"jdbg/vm/heap"
)

// The classes of a loader that the program made are unloaded together, by the
// full collection that finds the loader unreachable. Its statics, constants and
// mirrors form a heap.Group. Instances, mirrors, frames, frozen frames,
// backtraces and other loaders that know its classes all keep it alive.
//
// IDs are never used again. Those of an unloaded class lead to its loader's
// tombstone, since a compiler's profiles may still hold them.
//
// Machine code can hold a loader too, by a constant. The collector tells when
// nothing else does; the code is then thrown away, and the next one finds it dead.

type unloading struct {
	// KeepsClasses turns unloading off, for a tool that reads the history of classes.
	// So does a recording.
	KeepsClasses bool

	mortal        []*Loader // the living loaders that have a group
	discarding    bool      // the code that alone holds some loader is about to go
	nextMetaspace int64     // the size that brings a collection
}

const firstMetaspaceCollection = 32 << 20

// NewHandle returns a handle that holds r for as long as the loader's classes stay loaded.
func (m *Machine) NewHandle(l *Loader, r heap.Ref) heap.Handle { return m.Heap.NewHandleIn(l.group, r) }

// visitRunningClasses visits the mirrors of the classes that have a frame.
func (m *Machine) visitRunningClasses(visit func(heap.Ref)) {
	m.Heap.KeepGroups = m.KeepsClasses || m.World.Logged()
	for _, t := range m.Threads {
		for a := range t.Activations {
			if class := a.Code.Method.Class; class.Loader.group != nil {
				visit(class.Mirror)
			}
		}
	}
}

// appendKeeper adds to a list an object that keeps code's class loaded, unless the last one does or none is needed.
func (m *Machine) appendKeeper(refs []heap.Ref, code *Code) []heap.Ref {
	if l := code.Method.Class.Loader; l.group != nil && refs[len(refs)-1] != m.Heap.Get(l.Object) {
		return append(refs, m.Heap.Get(l.Object))
	}
	return refs
}

// unloadClasses follows a full collection.
func (m *Machine) unloadClasses() {
	before := len(m.mortal)
	var cached []*Loader
	m.mortal = slices.DeleteFunc(m.mortal, func(l *Loader) bool {
		if l.group.OnlyCached && !l.lostItsCode {
			l.lostItsCode, cached = true, append(cached, l)
		}
		return l.group.Dead
	})
	if len(m.mortal) < before {
		m.forgetDeadLoaders()
	}
	m.nextMetaspace = 2 * m.Metaspace.Used
	if cached != nil {
		m.discarding = true
		m.Post(func() { m.discardCodeOf(cached) }) // compiled code may be what is collecting
	}
}

func (m *Machine) discardCodeOf(loaders []*Loader) {
	doomed := map[*Loader]bool{}
	for _, l := range loaders {
		doomed[l] = true
	}
	for _, code := range m.Codes[1:] {
		if doomed[code.Method.Class.Loader] {
			m.discardCompiled(code)
		}
	}
	m.discarding = false
}

// IsUnloaded reports whether the loader has been collected.
func (l *Loader) IsUnloaded() bool { return l.group != nil && l.group.Dead }

// IsUnloaded reports whether c has been unloaded, or is the tombstone of classes that have.
func (c *Class) IsUnloaded() bool { return c.Loader.IsUnloaded() }

func (m *Machine) forgetDeadLoaders() {
	var classes []*Class
	var codes []*Code
	tombstones := map[*Loader]*Class{}
	for _, c := range m.Classes[1:] {
		if !c.IsUnloaded() || c.Loader.Classes == nil {
			continue
		}
		if tombstones[c.Loader] == nil {
			tombstones[c.Loader] = &Class{
				ID: c.ID, Name: "<unloaded>", Type: 'L', Flags: classfile.Final | classfile.Abstract, Loader: c.Loader, Module: c.Loader.Unnamed,
				Super: m.Known.Object, Shape: c.Shape, Mirror: c.Mirror, depth: 1,
			}
		}
		m.Classes[c.ID] = tombstones[c.Loader]
		classes, codes = append(classes, c), append(codes, m.bury(c)...)
	}
	for _, l := range m.Loaders {
		if l.IsUnloaded() {
			l.Classes, l.Packages, l.constraints, l.spare = nil, nil, nil, nil
			continue
		}
		maps.DeleteFunc(l.constraints, func(_ string, limit constraint) bool { return limit.class != nil && limit.class.IsUnloaded() })
		for name, limit := range l.constraints {
			limit.peers = slices.DeleteFunc(limit.peers, (*Loader).IsUnloaded)
			l.constraints[name] = limit
		}
	}
	m.Post(func() {
		for _, code := range codes {
			m.forget(code)
		}
		if hook := m.Hooks.ClassesUnloaded; hook != nil {
			hook(classes)
		}
	})
}

// tombstone is the method, and its Code the code, that the IDs of those that are gone lead to.
func (m *Machine) tombstone() *Method { return m.hiddenNative("unloaded", abstract) }

// bury replaces a class's methods by tombstones, and returns the code that they had.
func (m *Machine) bury(c *Class) (codes []*Code) {
	if c.Pool == nil {
		return nil
	}
	m.Metaspace.remove(c)
	if m.Options.LogClassLoad {
		m.logf("class,unload", "unloading class %v", c)
	}
	m.Pools[c.Pool.ID] = nil
	gone := m.tombstone()
	for _, method := range slices.Concat(c.Methods, c.removed) {
		if m.Methods[method.ID] = gone; method.Code != nil {
			m.Codes[method.Code.ID], codes = gone.Code, append(codes, method.Code)
		}
	}
	return codes
}

// retryAfterDiscarding is the error that starts an operation afresh, once the code that alone holds a loader is gone.
func (m *Machine) retryAfterDiscarding() error {
	m.Yield()
	return errBlocked
}

// CollectAll is System.gc.
func (m *Machine) CollectAll() error {
	if m.Heap.Collect(); m.discarding {
		return m.retryAfterDiscarding()
	}
	return nil
}

// ReserveMetaspace makes room for a class file of some size, or fails with OutOfMemoryError. It may collect.
func (t *Thread) ReserveMetaspace(size int) error {
	m := t.Machine
	exceeds := func(limit int64) bool { return limit != 0 && m.Metaspace.Used+metadataPerClass+int64(size) > limit }
	if exceeds(m.Options.MaxMetaspace) || m.Heap.HasGroups() && exceeds(max(m.nextMetaspace, firstMetaspaceCollection)) {
		m.Heap.CollectForMetadata(false)
	}
	if exceeds(m.Options.MaxMetaspace) && !m.discarding {
		m.Heap.CollectForMetadata(true)
	}
	switch {
	case !exceeds(m.Options.MaxMetaspace) && m.Heap.HasRoomForAClass():
		return nil
	case m.discarding:
		return m.retryAfterDiscarding()
	}
	return t.outOfMemory("Metaspace")
}
