// Package classfile reads the class file format (JVMS chapter 4).
//
// A Class is a view of immutable bytes. Parse only finds where things are:
// strings alias the bytes and stay in modified UTF-8, and an attribute is
// decoded each time somebody asks for it. Nothing is cached, so a Class is safe
// for concurrent use.
//
// Parse accepts anything with the right outline, and accessors answer a
// malformed part with zero values. ParseChecked applies the rules that HotSpot
// applies to classes it does not trust.
package classfile

import (
	"fmt"

	"jdbg/vm/slab"
	"jdbg/vm/sys"
)

// Flags are the access flags of a class, field, method or parameter.
type Flags uint16

// Some bits mean different things on a class, a field and a method.
const (
	Public       Flags = 0x0001
	Private      Flags = 0x0002
	Protected    Flags = 0x0004
	Static       Flags = 0x0008
	Final        Flags = 0x0010
	Synchronized Flags = 0x0020
	Super        Flags = 0x0020
	Volatile     Flags = 0x0040
	Bridge       Flags = 0x0040
	Transient    Flags = 0x0080
	Varargs      Flags = 0x0080
	Native       Flags = 0x0100
	Interface    Flags = 0x0200
	Abstract     Flags = 0x0400
	Strict       Flags = 0x0800
	Synthetic    Flags = 0x1000
	Annotation   Flags = 0x2000
	Enum         Flags = 0x4000
	Module       Flags = 0x8000
)

// Has reports whether any bit of mask is set.
func (f Flags) Has(mask Flags) bool { return f&mask != 0 }

// The major versions at which the rules for class files changed.
const (
	Java1  = 45
	Java4  = 48
	Java5  = 49
	Java6  = 50
	Java7  = 51
	Java8  = 52
	Java9  = 53
	Java11 = 55
	Java12 = 56
	Java16 = 60
	Java17 = 61
)

// Class is a parsed class file. Names are in internal form: java/lang/String.
type Class struct {
	Minor, Major    uint16
	Pool            Pool
	Flags           Flags
	ThisIndex       uint16
	Name, Super     string
	Interfaces      []string
	Fields, Methods []Member
	Attributes      Attributes
	Bytes           []byte
}

// Member is a field, a method or a record component.
type Member struct {
	Flags            Flags
	Name, Descriptor string
	Attributes       Attributes
}

// Is reports whether the member has a name and a descriptor. It compares both lengths first, since the texts are seldom in the cache.
func (m *Member) Is(name, descriptor string) bool {
	return len(m.Name) == len(name) && len(m.Descriptor) == len(descriptor) && m.Name == name && m.Descriptor == descriptor
}

// Error is a fault in a class file, as the Java error that reports it.
type Error struct {
	Class   string // internal name, such as java/lang/ClassFormatError
	Message string
}

func (e *Error) Error() string { return JavaName(e.Class) + ": " + e.Message }

func formatError(format string, args ...any) *Error {
	return &Error{Class: "java/lang/ClassFormatError", Message: fmt.Sprintf(format, args...)}
}

const (
	magic = 0xCAFEBABE

	// unknownName stands for the class in messages when nobody said what to expect.
	unknownName = "<Unknown>"
	truncated   = "Truncated class file"
)

// Parse finds the parts of a class file. The result aliases data, which must
// never change afterwards. Any error is an *Error.
func Parse(data []byte) (*Class, error) { return Slabs{}.Parse(data) }

// Slabs hold the tables of classes that will never be freed. Either may be nil.
type Slabs struct {
	Offsets *slab.Of[uint32]
	Members *slab.Of[Member]
}

// Parse is the function Parse, with the class's tables in the slabs.
func (s Slabs) Parse(data []byte) (*Class, error) {
	c := &Class{Bytes: data}
	r := reader{data: data}
	if err := c.readHeader(&r, unknownName); err != nil {
		return nil, err
	}
	sys.Prefetch(data) // the header has brought its pages in
	if err := c.Pool.read(&r, unknownName, s.Offsets, nil); err != nil {
		return nil, err
	}
	c.Flags = Flags(r.u2())
	c.ThisIndex = uint16(r.u2())
	c.Name = c.Pool.Text(int(c.ThisIndex))
	c.Super = c.Pool.Text(r.u2())
	c.Interfaces = make([]string, r.count(2))
	for i := range c.Interfaces {
		c.Interfaces[i] = c.Pool.Text(r.u2())
	}
	c.Fields = readMembers(&r, &c.Pool, s.Members)
	c.Methods = readMembers(&r, &c.Pool, s.Members)
	c.Attributes = readAttributes(&r, &c.Pool)
	c.Flags = c.impliedFlags(c.Flags)
	for i := range c.Methods {
		if m := &c.Methods[i]; m.Name == "<clinit>" {
			m.Flags = Static // its other flags mean nothing, and old compilers omit this one
		}
	}
	if r.short {
		return nil, formatError(truncated)
	}
	if r.left() > 0 {
		return nil, formatError("Extra bytes at the end of class file %s", c.Name)
	}
	return c, nil
}

// Prefetch hints that a class which another core parsed is about to be linked on this one.
func (c *Class) Prefetch() {
	sys.Prefetch(c.Methods)
	sys.Prefetch(c.Fields)
	sys.Prefetch(c.Pool.Raw())
	sys.Prefetch(c.Pool.offsets)
}

// impliedFlags completes a class's flags: old compilers do not mark interfaces abstract.
func (c *Class) impliedFlags(flags Flags) Flags {
	if flags.Has(Interface) && c.Major < Java6 {
		return flags | Abstract
	}
	return flags
}

func (c *Class) readHeader(r *reader, name string) *Error {
	found := r.u4()
	c.Minor, c.Major = uint16(r.u2()), uint16(r.u2())
	if r.short {
		return formatError(truncated)
	}
	if found != magic {
		return formatError("Incompatible magic value %d in class file %s", found, name)
	}
	return nil
}

func readMembers(r *reader, pool *Pool, memory *slab.Of[Member]) []Member {
	members := memory.Make(r.count(8))
	for i := range members {
		members[i] = readMember(r, pool, Flags(r.u2()))
	}
	return members
}

func readMember(r *reader, pool *Pool, flags Flags) Member {
	return Member{Flags: flags, Name: pool.Utf8(r.u2()), Descriptor: pool.Utf8(r.u2()), Attributes: readAttributes(r, pool)}
}

// Catch, when deferred, turns a panic with an *Error into the error returned.
// Checks that stop at the first of many possible faults unwind that way.
func Catch(err *error) {
	switch fault := recover().(type) {
	case nil:
	case *Error:
		*err = fault
	default:
		panic(fault)
	}
}
