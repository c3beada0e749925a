package rt

import (
	"errors"

	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/heap"
)

// Pool is a class's run-time constant pool.
type Pool struct {
	ID    int32
	Class *Class
	File  *classfile.Class
	// An index is one in the file's pool, or after those a call site's. Few constants are
	// ever resolved, so places has each one's position in constants, plus one.
	places    []uint16
	constants []*Entry
	sites     []*Entry
	handles   []heap.Handle // see Hold
	slabs     *slabs
	// inherited has the call sites that an earlier version of the class linked, by their constant's index.
	inherited map[int]*Entry
	outline   *Outline
}

// Entry is the outcome of resolving a constant. It never changes once it is there.
type Entry struct {
	Class  *Class
	Field  *Field
	Method *Method
	// Object is a loadable constant, or the appendix of a call linked by java.lang.invoke.
	Object heap.Handle

	failure *Exception
}

func (m *Machine) newPool(c *Class) *Pool {
	p := &Pool{ID: int32(len(m.Pools)), Class: c, File: c.File, slabs: m.slabsFor(c)}
	m.Pools = append(m.Pools, p)
	return p
}

// Resolved returns the entry at an index if resolving it has succeeded, or else nil.
func (p *Pool) Resolved(index int) *Entry {
	if entry, err := p.outcome(index); err == nil {
		return entry
	}
	return nil
}

// entry returns the outcome at an index, or nil if it has none yet.
func (p *Pool) entry(index int) *Entry {
	if site := index - p.File.Pool.Len(); site >= 0 && site < len(p.sites) {
		return p.sites[site]
	}
	if index >= len(p.places) || p.places[index] == 0 {
		return nil
	}
	return p.constants[p.places[index]-1]
}

func (p *Pool) setEntry(index int, entry *Entry) {
	if site := index - p.File.Pool.Len(); site >= 0 {
		p.sites[site] = entry
		return
	}
	if p.places == nil {
		p.places, p.constants = p.slabs.places.Make(p.File.Pool.Len()), make([]*Entry, 0, 8)
	} else if place := p.places[index]; place != 0 {
		p.constants[place-1] = entry
		return
	}
	p.constants = append(p.constants, entry)
	p.places[index] = uint16(len(p.constants))
}

func (p *Pool) outcome(index int) (*Entry, error) {
	entry := p.entry(index)
	if entry != nil && entry.failure != nil {
		return nil, entry.failure
	}
	return entry, nil
}

// Settle records an outcome, unless another thread got there first, and returns the one that stands.
func (p *Pool) Settle(index int, entry *Entry) *Entry {
	if first := p.entry(index); first != nil {
		return first
	}
	p.setEntry(index, entry)
	return entry
}

// newCallSite reserves an entry for an invokedynamic instruction.
func (p *Pool) newCallSite() int {
	p.sites = append(p.sites, nil)
	return p.File.Pool.Len() + len(p.sites) - 1
}

// SettleFailure makes later attempts to resolve a constant fail as this one did.
func (m *Machine) SettleFailure(p *Pool, index int, thrown heap.Ref) {
	e := m.Object(thrown)
	failure := &Exception{Class: m.ClassOf(thrown).Name, Message: m.GoString(e.Ref("detailMessage")), class: m.ClassOf(thrown)}
	if cause := e.Ref("cause"); cause != thrown && cause != 0 {
		failure.Cause = m.Hold(p, cause)
	}
	p.Settle(index, &Entry{failure: failure})
}

// resolve returns the entry at an index, computing it the first time.
func (p *Pool) resolve(index int, compute func() (*Entry, error)) (*Entry, error) {
	if entry, err := p.outcome(index); entry != nil || err != nil {
		return entry, err
	}
	entry, err := compute()
	if failure, ok := errors.AsType[*Exception](err); ok {
		p.Settle(index, &Entry{failure: failure})
	}
	if err != nil {
		return nil, err
	}
	return p.Settle(index, entry), nil
}

// ResolveClass resolves a class constant.
func (t *Thread) ResolveClass(p *Pool, index int) (*Class, error) {
	entry, err := p.resolve(index, func() (*Entry, error) {
		name := p.File.Pool.Text(index)
		if name == p.File.Name { // the only way that a hidden class can name itself
			return p.slabs.entries.New(Entry{Class: p.Class}), nil
		}
		c, err := t.LoadClass(p.Class.Loader, name, Cause{Reason: ByResolution, For: p.Class, pool: p, index: index})
		if err != nil {
			return nil, err
		}
		return p.slabs.entries.New(Entry{Class: c}), t.Machine.CheckClassAccess(p.Class, c)
	})
	if err != nil {
		return nil, err
	}
	return entry.Class, nil
}

// TryResolveClass is ResolveClass that gives nil for a linkage error.
func (t *Thread) TryResolveClass(p *Pool, index int) (*Class, error) {
	c, err := t.ResolveClass(p, index)
	if _, failed := errors.AsType[*Exception](err); failed {
		return nil, nil
	} else if err != nil {
		return nil, t.Machine.First("resolveQuietly", Int(p.ID), Int(int32(index)))
	}
	return c, nil
}

// ResolveField resolves a field reference.
func (t *Thread) ResolveField(p *Pool, index int) (*Entry, error) {
	return p.resolve(index, func() (*Entry, error) {
		classIndex, name, descriptor := p.File.Pool.Ref(index)
		c, err := t.ResolveClass(p, classIndex)
		if err != nil {
			return nil, err
		}
		field := c.LookupField(name, descriptor)
		if field == nil {
			return nil, WithEvidence(&NoMember{c, name, descriptor}, t.Machine.NoSuchField(c, name, descriptor))
		}
		return p.slabs.entries.New(Entry{Class: c, Field: field}), t.CheckMemberAccess(p.Class, c, field.Class, field.Member)
	})
}

// NoSuchField is the error for a field that resolution did not find.
func (m *Machine) NoSuchField(c *Class, name, descriptor string) error {
	if !m.Release.DescribesMissingFields {
		return Throw("java/lang/NoSuchFieldError", "%s", name)
	}
	return Throw("java/lang/NoSuchFieldError", "Class %v does not have member field '%s %s'", c, classfile.JavaType(descriptor), name)
}

// ResolveMethod resolves a method or interface method reference for an invoke instruction.
func (t *Thread) ResolveMethod(p *Pool, index int, op bytecode.Op) (*Entry, error) {
	return p.resolve(index, func() (*Entry, error) {
		classIndex, name, descriptor := p.File.Pool.Ref(index)
		c, err := t.ResolveClass(p, classIndex)
		if err != nil {
			return nil, err
		}
		if c.IsInterface() != (p.File.Pool.Tag(index) == classfile.TagInterfaceMethodref) {
			return nil, WithEvidence(changedKind(c, p.Class), wrongReferenceKind(op, c, name, descriptor))
		}
		method := c.LookupMethod(name, descriptor)
		if method == nil {
			if inherited := c.inheritedConstructor(name, descriptor); inherited != nil {
				if err := t.CheckMemberAccess(p.Class, c, inherited.Class, inherited.Member); err != nil {
					return nil, err
				}
			}
			return nil, WithEvidence(&NoMember{c, name, descriptor}, NoSuchMethod(c, name, descriptor))
		}
		if method.IsPolymorphic() && method.Flags.Has(classfile.Public) {
			return nil, t.linkInJava(p, index, index, linkage{holder: c.Mirror, name: name, descriptor: descriptor})
		}
		return p.slabs.entries.New(Entry{Class: c, Method: method}), t.CheckMemberAccess(p.Class, c, method.Class, method.Member)
	})
}

// inheritedConstructor returns the constructor of a superclass that HotSpot finds, and then refuses, or nil.
func (c *Class) inheritedConstructor(name, descriptor string) *Method {
	for super := range c.Ancestry() {
		if method := super.DeclaredMethod(name, descriptor); method != nil && name == "<init>" {
			return method
		}
	}
	return nil
}

// NoSuchMethod is the error for a method that resolution did not find.
func NoSuchMethod(c *Class, name, descriptor string) error {
	if c.inheritedConstructor(name, descriptor) != nil {
		return Throw("java/lang/NoSuchMethodError", "%v: method '%s' not found", c, Signature(name, descriptor))
	}
	return Throw("java/lang/NoSuchMethodError", "'%s'", Signature(c.String()+"."+name, descriptor))
}

// WrongClassKind is the error for a class where an interface was expected, or the reverse.
func WrongClassKind(c *Class) error {
	if c.IsInterface() {
		return Throw(IncompatibleClassChangeError, "Found interface %v, but class was expected", c)
	}
	return Throw(IncompatibleClassChangeError, "Found class %v, but interface was expected", c)
}

// wrongReferenceKind is WrongClassKind for an instruction, some of which take either kind of constant.
func wrongReferenceKind(op bytecode.Op, c *Class, name, descriptor string) error {
	if op == bytecode.Invokevirtual || op == bytecode.Invokeinterface {
		return WrongClassKind(c)
	}
	wanted := classfile.TagMethodref
	if c.IsInterface() {
		wanted = classfile.TagInterfaceMethodref
	}
	return Throw(IncompatibleClassChangeError, "Method '%s' must be %v constant", Signature(c.String()+"."+name, descriptor), wanted)
}

// NotAnInstanceMethod is the error for a special or interface call of a static method.
func NotAnInstanceMethod(method *Method, descriptor string) error {
	return Throw(IncompatibleClassChangeError, "Expected instance not static method '%s'", Signature(method.String(), descriptor))
}

// WrongStaticness is the error for a static call of an instance method, or the reverse.
func WrongStaticness(method *Method, descriptor string) error {
	if method.IsStatic() {
		return Throw(IncompatibleClassChangeError, "Expecting non-static method '%s'", Signature(method.String(), descriptor))
	}
	return Throw(IncompatibleClassChangeError, "Expected static method '%s'", Signature(method.String(), descriptor))
}
