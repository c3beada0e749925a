package rt

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/verify"
)

// ClassState is how far a class has come.
type ClassState uint8

// A class passes through these in order, ending Initialized or Failed.
const (
	Parsed ClassState = iota // its supertypes are being loaded
	Loaded
	Linked
	Initializing
	Initialized
	Failed
)

// Class is a class, interface, array type or primitive type.
type Class struct {
	ID int32
	// Name is internal: java/lang/String, [I, int. A hidden class has a suffix: App$$Lambda$1+0x….
	Name  string
	Flags classfile.Flags
	File  *classfile.Class // nil for arrays and primitives
	// Bytes is the class file that a retransformation starts from.
	Bytes  []byte
	Pool   *Pool
	Loader *Loader
	Module *Module
	Hidden bool

	Super      *Class // Object for interfaces and arrays
	Interfaces []*Class
	// AllInterfaces is every interface that the class is a subtype of, itself excepted.
	AllInterfaces []*Class
	Fields        []*Field // in declaration order, then the injected ones
	Methods       []*Method
	Component     *Class // of an array
	// Type is the first character of the descriptor: L, [ or a primitive's letter.
	Type byte

	Shape       heap.Shape
	Mirror      heap.Ref // pinned
	Finalizable bool

	State   ClassState
	History History

	fromImage    *imageClass
	life         *lifetime
	untied       bool // see Definition
	isHelper     bool
	hasModifiers bool
	modifiers    classfile.Flags // a cache
	initializer  *Thread
	initWaiters  []*Thread
	verifying    *verify.Progress // while linking waits for a class to load
	nestHost     *Class
	nestProblem  string // why the host that the class names was refused
	array        *Class
	vtable       []*Method
	removed      []*Method // by redefinition
	depth        int
	layout       heap.Layout
	fieldsByName map[string]*Field
}

// IsInterface reports whether c is an interface.
func (c *Class) IsInterface() bool { return c.Flags.Has(classfile.Interface) }

// IsArray reports whether c is an array type.
func (c *Class) IsArray() bool { return c.Type == '[' }

// IsPrimitive reports whether c is a primitive type or void.
func (c *Class) IsPrimitive() bool { return !IsReference(c.Type) }

// IsReference reports whether the first character of a descriptor names a reference type.
func IsReference(typ byte) bool { return typ == 'L' || typ == '[' }

// IsLeaf reports whether no other type can ever be a subtype of c.
func (c *Class) IsLeaf() bool { return c.Element().Flags.Has(classfile.Final) }

// Element is the innermost component of an array type, or else c.
func (c *Class) Element() *Class {
	for c.Component != nil {
		c = c.Component
	}
	return c
}

// Descriptor is the class's field descriptor.
func (c *Class) Descriptor() string {
	switch c.Type {
	case 'L':
		return "L" + c.Name + ";"
	case '[':
		return c.Name
	}
	return string(c.Type)
}

// String is the name that Class.getName gives.
func (c *Class) String() string {
	name := classfile.JavaName(c.Name)
	if c.Element().Hidden {
		plus := strings.LastIndexByte(name, '+')
		return name[:plus] + "/" + name[plus+1:]
	}
	return name
}

// TypeName is the name that Java source would use: int[] rather than [I.
func (c *Class) TypeName() string {
	if c.IsArray() {
		return c.Component.TypeName() + "[]"
	}
	return c.String()
}

// Package is the internal name of the class's package.
func (c *Class) Package() string { return packageOf(c.Element().Name) }

func packageOf(name string) string { return name[:max(0, strings.LastIndexByte(name, '/'))] }

// SamePackage reports whether two classes are in one run-time package.
func (c *Class) SamePackage(other *Class) bool {
	return c.Loader == other.Loader && c.Package() == other.Package()
}

// Ancestry yields c and then each superclass.
func (c *Class) Ancestry() iter.Seq[*Class] {
	return func(yield func(*Class) bool) {
		for ; c != nil && yield(c); c = c.Super {
		}
	}
}

// IsSubtypeOf reports whether a value of type c can be assigned to super.
func (c *Class) IsSubtypeOf(super *Class) bool {
	switch {
	case c == super:
		return true
	case super.IsInterface():
		return slices.Contains(c.AllInterfaces, super)
	case super.IsArray():
		return c.IsArray() && !c.Component.IsPrimitive() && c.Component.IsSubtypeOf(super.Component)
	}
	for c.depth > super.depth {
		c = c.Super
	}
	return c == super
}

// DeclaredMethod returns the method that c itself declares, or nil.
func (c *Class) DeclaredMethod(name, descriptor string) *Method {
	for _, method := range c.Methods {
		if method.Is(name, descriptor) {
			return method
		}
	}
	return nil
}

// FieldNamed returns the field of that name in c or a superclass, or nil. It
// is for fields of the class library, so a superclass's wins: a program's
// subclass may reuse the name.
func (c *Class) FieldNamed(name string) *Field {
	found, known := c.fieldsByName[name]
	if known {
		return found
	}
	for class := range c.Ancestry() {
		if i := slices.IndexFunc(class.Fields, func(f *Field) bool { return f.Name == name }); i >= 0 {
			found = class.Fields[i]
		}
	}
	if c.fieldsByName == nil {
		c.fieldsByName = map[string]*Field{}
	}
	c.fieldsByName[name] = found
	return found
}

// MustField is FieldNamed for a field that every supported JDK has.
func (c *Class) MustField(name string) *Field {
	field := c.FieldNamed(name)
	if field == nil {
		panic(fmt.Sprintf("%v has no field %s", c, name))
	}
	return field
}

// Offset is where an instance holds the field of that name.
func (c *Class) Offset(name string) heap.Addr { return c.MustField(name).Offset }

// Field is a field of a class.
type Field struct {
	*classfile.Member
	Class *Class
	Index int  // in Class.Fields
	Type  byte // the first character of the descriptor
	// Offset is from the start of an instance; for a static field it is the address.
	Offset heap.Addr
	// Injected fields belong to the machine, and are hidden from reflection.
	Injected bool
	// Exposed is set once Java knows the offset, and so can reach the field through Unsafe.
	Exposed bool
}

// IsStatic reports whether the field is static.
func (f *Field) IsStatic() bool { return f.Flags.Has(classfile.Static) }

// IsTrustedFinal reports whether not even reflection may change the field.
func (f *Field) IsTrustedFinal() bool {
	return f.Flags.Has(classfile.Final) && (f.IsStatic() || f.Class.Hidden || f.Class.IsRecord())
}

func (f *Field) String() string { return f.Class.String() + "." + f.Name }

// IsRecord reports whether c is a record class.
func (c *Class) IsRecord() bool {
	if c.Super == nil || c.Super.Name != "java/lang/Record" || !c.Flags.Has(classfile.Final) {
		return false
	}
	_, ok := c.File.RecordComponents()
	return ok
}

// Method is a method or constructor. Calls reach its Code through it, so the code can be replaced.
type Method struct {
	*classfile.Member
	Class *Class
	ID    int32
	Index int32 // in Class.Methods
	// Code is nil until the method is first called or looked at: see Machine.Prepare.
	Code *Code
	// Record is the address of what machine code knows about the method.
	Record heap.Addr
	// VTableSlot is the offset in a shape of the method's entry, or 0 if calls need none.
	VTableSlot int32
	// Overridden is set once a loaded class overrides the method.
	Overridden bool
	// rewritten is set once a redefinition has changed the bytecode of an intrinsic, which then is one no more.
	rewritten bool
}

// IsStatic reports whether the method is static.
func (m *Method) IsStatic() bool { return m.Flags.Has(classfile.Static) }

// ResultType is the first character of the result's descriptor.
func (m *Method) ResultType() byte { return classfile.Result(m.Descriptor)[0] }

// HasJDKAnnotation reports whether a method of the JDK carries an annotation that is addressed to the machine.
func (m *Method) HasJDKAnnotation(descriptor string) bool {
	return m.Class.Loader.IsJDK() && m.Attributes.HasAnnotation(descriptor)
}

// IsPrivilegedCall reports whether the method marks a doPrivileged. Stack
// walks read its arguments from its frame, so it is never optimised.
func (m *Method) IsPrivilegedCall() bool {
	return m.Name == "executePrivileged" && m.Class.Name == "java/security/AccessController"
}

func (m *Method) String() string { return m.Class.String() + "." + m.Name }

// Signature spells a method as HotSpot's errors do: 'int a.B.f(long, java.lang.String)'.
func Signature(qualifiedName, descriptor string) string {
	return classfile.JavaType(classfile.Result(descriptor)) + " " + qualifiedName + "(" + classfile.JavaParams(descriptor) + ")"
}
