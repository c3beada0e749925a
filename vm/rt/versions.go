package rt

import (
	"slices"

	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/heap"
)

// What a redefinition replaces must stay for as long as a frame runs it, or the
// heap names it by ID: in a backtrace, a frozen stack or a StackFrameInfo. Once
// enough has been replaced to pay for a walk of the heap, the rest is dropped.
type versions struct {
	obsolete   []*Code
	oldPools   []*Pool
	superseded int64 // bytes of class files, since the last walk
}

// supersede takes note of a class's old pool and code.
func (m *Machine) supersede(pool *Pool, replaced []*Code) {
	const fewestBytes, heapShare = 64 << 10, 256
	m.obsolete, m.oldPools = append(m.obsolete, replaced...), append(m.oldPools, pool)
	if m.superseded += int64(len(pool.File.Bytes)); m.superseded > max(fewestBytes, m.Heap.Used()/heapShare) {
		m.superseded = 0
		m.Post(m.dropOldVersions)
	}
}

func (m *Machine) dropOldVersions() {
	named, needed := m.namedCodes(), map[*Pool]bool{}
	m.obsolete = slices.DeleteFunc(m.obsolete, func(code *Code) bool {
		if named[code.ID] {
			needed[code.Pool] = true
			return false
		}
		m.Codes[code.ID] = m.tombstone().Code
		m.forget(code)
		return true
	})
	m.oldPools = slices.DeleteFunc(m.oldPools, func(p *Pool) bool {
		inUse := needed[p] || slices.ContainsFunc(p.Class.removed, func(method *Method) bool { return method.Code.Pool == p })
		if inUse && !p.Class.IsUnloaded() {
			return false
		}
		for _, handle := range p.handles {
			m.Heap.ReleaseFrom(p.Class.life.heapGroup(), handle)
		}
		m.Pools[p.ID] = nil
		return true
	})
}

// namedCodes reports, by ID, the code that a frame runs or an object names.
func (m *Machine) namedCodes() []bool {
	named := make([]bool, len(m.Codes))
	for _, t := range m.Threads {
		for a := range t.Activations {
			named[a.Code.ID] = true
		}
	}
	continuation, frameInfo := m.Boot.Classes[continuationClass], m.Boot.Classes["java/lang/StackFrameInfo"]
	for object := range m.Heap.Objects() {
		switch class := m.ClassOf(object); {
		case class.IsSubtypeOf(m.Known.Throwable):
			for _, at := range m.Backtrace(*m.Heap.RefAt(object.Addr() + m.Known.Backtrace)) {
				named[at.Code.ID] = true
			}
		case continuation != nil && class.IsSubtypeOf(continuation):
			stack := m.frozenStack(object)
			for i := range len(stack.frames) / 2 {
				named[stack.frame(m, i, 0).Code.ID] = true
			}
		case frameInfo != nil && class.IsSubtypeOf(frameInfo):
			if code := m.Unpack(m.Object(object).Get(InjectedLocation).Long()).Code; code != nil {
				named[code.ID] = true
			}
		}
	}
	return named
}

// forget tells the compiler and the debugger that some code will never run again.
func (m *Machine) forget(code *Code) {
	if m.Compiler != nil {
		m.Compiler.Forget(code)
	}
	if hook := m.Hooks.CodeDropped; hook != nil {
		hook(code)
	}
}

// Hold returns a handle that holds r for as long as the pool is in use.
func (m *Machine) Hold(p *Pool, r heap.Ref) heap.Handle {
	p.handles = append(p.handles, m.newHandle(p.Class.life, r))
	return p.handles[len(p.handles)-1]
}

// inheritCallSites spares a class's new pool the linking of the lambdas and
// concatenations that have not changed. Each would define classes that live as long as the loader.
func (m *Machine) inheritCallSites(p, old *Pool, replaced []*Code) {
	linked := map[string]*Entry{}
	for index, entry := range old.inherited {
		linked[spellConstant(old.File, index, 0)] = entry
	}
	for _, code := range replaced {
		for pc, in := range code.Instrs {
			if source := code.Body.Instrs[pc]; source.Op == bytecode.Invokedynamic && in.Quick == OpCallAppendix {
				linked[spellConstant(code.Pool.File, int(source.A), 0)] = code.Pool.Resolved(int(in.A))
			}
		}
	}
	p.inherited = map[int]*Entry{}
	for index := 1; index < p.File.Pool.Len(); index++ {
		if p.File.Pool.Tag(index) != classfile.TagInvokeDynamic || !hasPureBootstrap(p.File, index) {
			continue
		}
		if entry := linked[spellConstant(p.File, index, 0)]; entry != nil {
			p.inherited[index] = m.LinkedEntry(p, entry.Method, m.Heap.Get(entry.Object))
		}
	}
}

// hasPureBootstrap reports whether linking a call site again would give one that does the same.
func hasPureBootstrap(file *classfile.Class, index int) bool {
	which, _, _ := file.Pool.Dynamic(index)
	_, ref := file.Pool.MethodHandle(file.BootstrapMethods()[which].Handle)
	class, _, _ := file.Pool.Ref(ref)
	name := file.Pool.Text(class)
	return name == "java/lang/invoke/LambdaMetafactory" || name == "java/lang/invoke/StringConcatFactory"
}
