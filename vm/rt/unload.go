package rt

import (
	"maps"
	"slices"

	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/world"
)

// Classes are unloaded a lifetime at a time, by the full collection that finds
// it unreachable. A lifetime is a loader that the program made, with its
// classes, or one hidden class that is not tied to its loader, as those of
// method handles are not. Its statics, constants and mirrors form a heap.Group.
// Instances, mirrors, frames, frozen frames, backtraces and other loaders that
// know its classes all keep it alive.
//
// IDs are never used again. Those of what is unloaded lead to tombstones, since
// a compiler's profiles may still hold them.
//
// Machine code can hold a lifetime too, by a constant. The collector tells when
// nothing else does; the code is then thrown away, and the next one finds it dead.
//
// So when a lifetime ends depends on the tier, and a recording logs it. The
// collections of a replay end none: the log does. A checkpoint from before holds
// the classes, and restoring it brings them back.

// lifetime is nil for what is never unloaded.
type lifetime struct {
	group       *heap.Group
	loader      *Loader // nil for a hidden class's
	classes     []*Class
	modules     []*Module
	weight      int64 // about how much memory the classes take
	lostItsCode bool
	// number names it in a log. It is 0 until the program defines a class in it, since a debugger's look can make a loader's.
	number uint32
}

type unloading struct {
	// KeepsClasses turns unloading off, for a tool that reads the history of classes.
	KeepsClasses bool

	mortal   []*lifetime // the living ones
	lastLife uint32      // the latest number of one
	gone     *Class      // the tombstone, with its loader and module
	// A collection cannot touch machine code, which may be what is collecting. It leaves these for finishUnloading.
	doomed []*lifetime // which only machine code holds
	buried []*Class
	// The weights of the lifetimes that the last full collection left, and of the classes since.
	oldWeight, newWeight int64
}

func (m *Machine) newLifetime(anchor heap.Ref, l *Loader) *lifetime {
	life := &lifetime{group: m.Heap.NewGroup(anchor), loader: l}
	m.mortal = append(m.mortal, life)
	return life
}

// heapGroup is nil if life is.
func (life *lifetime) heapGroup() *heap.Group {
	if life == nil {
		return nil
	}
	return life.group
}

func (life *lifetime) isOver() bool { return life != nil && life.group.Dead }

// IsUnloaded reports whether the loader has been collected.
func (l *Loader) IsUnloaded() bool { return l.life.isOver() }

// IsUnloaded reports whether c has been unloaded, or is the tombstone of classes that have.
func (c *Class) IsUnloaded() bool { return c.life.isOver() }

// enlist puts a class in a lifetime.
func (m *Machine) enlist(c *Class, life *lifetime) {
	const weightPerClass, weightPerByte = 4 << 10, 4 // with its decoded and compiled code
	if c.life = life; life != nil {
		weight := weightPerClass + weightPerByte*int64(len(c.Bytes))
		life.classes, life.weight, m.newWeight = append(life.classes, c), life.weight+weight, m.newWeight+weight
	}
}

// numberLifetime is told of each class as it becomes Loaded.
func (m *Machine) numberLifetime(c *Class) {
	if c.life != nil && c.life.number == 0 && !c.IsTrusted() {
		m.lastLife++
		c.life.number = m.lastLife
	}
}

// liveAlone gives a hidden class a lifetime of its own. Its mirror must be made before the next collection.
func (m *Machine) liveAlone(c *Class) {
	m.enlist(c, m.newLifetime(m.Heap.New(m.Known.Object.Shape), nil))
	if c.nestHost != nil {
		m.newHandle(c.life, c.nestHost.Mirror)
	}
}

// newHandle returns a handle that holds r for a lifetime.
func (m *Machine) newHandle(life *lifetime, r heap.Ref) heap.Handle {
	return m.Heap.NewHandleIn(life.heapGroup(), r)
}

// visitRunningClasses visits the mirrors of the classes that have a frame.
func (m *Machine) visitRunningClasses(visit func(heap.Ref)) {
	m.Heap.KeepGroups = m.keepsClasses()
	for _, t := range m.Threads {
		for a := range t.Activations {
			if class := a.Code.Method.Class; class.life != nil {
				visit(class.Mirror)
			}
		}
	}
}

func (m *Machine) keepsClasses() bool { return m.KeepsClasses || m.World.Replaying() }

// appendKeeper adds to a list an object that keeps code's class loaded, unless the last one does or none is needed.
func (m *Machine) appendKeeper(refs []heap.Ref, code *Code) []heap.Ref {
	if life := code.Method.Class.life; life != nil && refs[len(refs)-1] != m.Heap.Get(life.group.Anchor) {
		return append(refs, m.Heap.Get(life.group.Anchor))
	}
	return refs
}

// unloadClasses follows a full collection.
func (m *Machine) unloadClasses() {
	var numbers []uint32
	m.oldWeight, m.newWeight = 0, 0
	for _, life := range m.mortal {
		switch {
		case life.isOver() && life.number != 0:
			numbers = append(numbers, life.number)
		case life.isOver():
		case life.group.OnlyCached && !life.lostItsCode:
			life.lostItsCode, m.doomed = true, append(m.doomed, life)
		default:
			m.oldWeight += life.weight
		}
	}
	if numbers != nil {
		m.note(world.Act{Kind: world.Unload, Numbers: numbers})
	}
	m.buryTheDead()
}

func (m *Machine) redoUnloading(numbers []uint32) {
	sorted := slices.Sorted(slices.Values(numbers))
	var dead []*heap.Group
	for _, life := range m.mortal {
		if _, found := slices.BinarySearch(sorted, life.number); found {
			dead = append(dead, life.group)
		}
	}
	if len(dead) != len(numbers) {
		m.World.Diverge("lacks a class that was unloaded")
	}
	m.Heap.BuryGroups(dead)
	m.buryTheDead()
}

// DiscardDoomedCode throws away the machine code that alone holds a lifetime. None may be running.
func (m *Machine) DiscardDoomedCode() {
	for _, life := range m.doomed {
		for _, c := range life.classes {
			for _, code := range c.codes() {
				m.discardCompiled(code)
			}
		}
	}
	m.doomed = nil
}

// finishUnloading is posted, and so may come after a move through time: it must hold nothing of its own.
func (m *Machine) finishUnloading() {
	m.DiscardDoomedCode()
	classes := m.buried
	m.buried = nil
	for _, c := range classes {
		for _, code := range c.codes() {
			m.forget(code)
		}
	}
	if hook := m.Hooks.ClassesUnloaded; hook != nil && classes != nil {
		hook(classes)
	}
}

// codes lists the current code of each method that has any, even of one that a redefinition removed.
func (c *Class) codes() (codes []*Code) {
	for _, method := range c.methodsEver() {
		if method.Code != nil {
			codes = append(codes, method.Code)
		}
	}
	return codes
}

// buryTheDead takes the lifetimes that are over out of the machine's tables.
func (m *Machine) buryTheDead() {
	anyLoader := false
	m.mortal = slices.DeleteFunc(m.mortal, func(life *lifetime) bool {
		if !life.isOver() {
			return false
		}
		for _, c := range life.classes {
			m.bury(c)
		}
		for _, module := range life.modules {
			m.Modules[module.ID] = m.classTombstone().Module
		}
		if l := life.loader; l != nil {
			m.Loaders[l.ID], anyLoader = m.classTombstone().Loader, true
			l.Classes, l.Packages, l.constraints, l.spare = nil, nil, nil, nil
		}
		m.buried, life.classes, life.modules = append(m.buried, life.classes...), nil, nil
		return true
	})
	if anyLoader {
		m.dropDeadConstraints()
	}
	if m.buried != nil || m.doomed != nil {
		m.Post(m.finishUnloading)
	}
}

func (m *Machine) dropDeadConstraints() {
	for _, l := range m.Loaders {
		maps.DeleteFunc(l.constraints, func(_ string, limit constraint) bool { return limit.class != nil && limit.class.IsUnloaded() })
		for name, limit := range l.constraints {
			limit.peers = slices.DeleteFunc(limit.peers, (*Loader).IsUnloaded)
			l.constraints[name] = limit
		}
	}
}

// classTombstone is the class, and its Loader and Module those, that the IDs of unloaded ones lead to.
func (m *Machine) classTombstone() *Class {
	if m.gone == nil {
		const name = "<unloaded>"
		l := &Loader{ID: -1, name: name, class: m.Known.Object, life: &lifetime{group: &heap.Group{Dead: true}}}
		l.Unnamed = &Module{Loader: l}
		m.gone = &Class{
			Name: name, Type: 'L', Flags: classfile.Final | classfile.Abstract, Loader: l, Module: l.Unnamed, Super: m.Known.Object, depth: 1, life: l.life,
		}
	}
	return m.gone
}

// tombstone is the method, and its Code the code, that the IDs of those that are gone lead to.
func (m *Machine) tombstone() *Method { return m.hiddenNative("unloaded", abstract) }

// bury makes the IDs of a class, and of its methods and code, lead to tombstones.
func (m *Machine) bury(c *Class) {
	if m.Classes[c.ID] = m.classTombstone(); c.Pool == nil {
		return
	}
	m.Metaspace.remove(c)
	if m.Options.LogClassLoad {
		m.logf("class,unload", "unloading class %v", c)
	}
	m.Pools[c.Pool.ID] = nil
	gone := m.tombstone()
	for _, method := range c.methodsEver() {
		if m.Methods[method.ID] = gone; method.Code != nil {
			m.Codes[method.Code.ID] = gone.Code
		}
	}
}

// retryAfterDiscarding is the error that starts an operation afresh, once the code that alone holds a lifetime is gone.
// That takes no tick and no turn, so a replay need not do the same.
func (m *Machine) retryAfterDiscarding() error {
	m.Recall()
	return errBlocked
}

// CollectAll is System.gc.
func (m *Machine) CollectAll() error {
	if m.Heap.Collect(); m.doomed != nil {
		return m.retryAfterDiscarding()
	}
	return nil
}

// isUnloadingDue reports whether the classes that might be garbage outweigh the work of finding out.
func (m *Machine) isUnloadingDue() bool {
	const lightest = 24 << 20
	return !m.keepsClasses() && m.newWeight > max(lightest, m.oldWeight, m.Heap.Occupancy()[heap.Old])
}

// ReserveMetaspace makes room for a class file of some size, or fails with OutOfMemoryError. It may collect.
func (t *Thread) ReserveMetaspace(size int) error {
	m := t.Machine
	exceeds := func(limit int64) bool { return limit != 0 && m.Metaspace.Used+metadataPerClass+int64(size) > limit }
	if exceeds(m.Options.MaxMetaspace) || m.isUnloadingDue() {
		m.Heap.CollectForMetadata(false)
	}
	if exceeds(m.Options.MaxMetaspace) && m.doomed == nil {
		m.Heap.CollectForMetadata(true)
	}
	switch {
	case !exceeds(m.Options.MaxMetaspace) && m.Heap.HasRoomForAClass():
		return nil
	case m.doomed != nil:
		return m.retryAfterDiscarding()
	}
	return t.outOfMemory("Metaspace")
}
