package classfile

import "iter"

// Attributes is a table of attributes, still in its class file form.
type Attributes struct {
	pool       *Pool
	start, end uint32 // of the entries in the file, without their count
}

// readAttributes skips a table. The reader's positions must be those of the pool's file.
func readAttributes(r *reader, pool *Pool) Attributes {
	n := r.count(6)
	start := r.pos
	for range n {
		r.u2()
		r.bytes(r.u4())
	}
	if r.short {
		return Attributes{pool: pool}
	}
	return Attributes{pool, uint32(start), uint32(r.pos)}
}

// each yields each attribute's name, and a reader of the file that holds just its contents.
func (a Attributes) each(yield func(string, reader) bool) {
	if a.start == a.end {
		return
	}
	for r := (reader{data: a.pool.data[:a.end], pos: int(a.start)}); r.left() > 0; {
		name, size := a.pool.Utf8(r.u2()), len(r.bytes(r.u4()))
		if !yield(name, reader{data: r.data[:r.pos:r.pos], pos: r.pos - size}) {
			return
		}
	}
}

// open returns a reader of the first attribute with the name, whose data is nil if there is none.
func (a Attributes) open(name string) reader {
	for found, r := range a.each {
		if found == name {
			return r
		}
	}
	return reader{}
}

// All yields each attribute's name and contents, in file order.
func (a Attributes) All() iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		a.each(func(name string, r reader) bool { return yield(name, r.data[r.pos:]) })
	}
}

// Get returns the contents of the first attribute with the name. It is nil only
// if there is none.
func (a Attributes) Get(name string) []byte {
	r := a.open(name)
	return r.data[r.pos:]
}

// index reads an attribute that starts with a pool index.
func (a Attributes) index(name string) int {
	r := a.open(name)
	return r.u2()
}

// indexes reads an attribute that is a table of pool indexes.
func (a Attributes) indexes(name string) ([]int, bool) {
	r := a.open(name)
	if r.data == nil {
		return nil, false
	}
	return r.indexes(), true
}

func (a Attributes) text(name string) string {
	if i := a.index(name); i != 0 {
		return a.pool.Utf8(i)
	}
	return ""
}

// Signature returns the generic signature, or "".
func (a Attributes) Signature() string { return a.text("Signature") }

// ConstantValue returns the pool index of a field's initial value, or 0.
func (a Attributes) ConstantValue() int { return a.index("ConstantValue") }

// Exceptions returns the pool indexes of the classes in a method's throws clause.
func (a Attributes) Exceptions() []int {
	classes, _ := a.indexes("Exceptions")
	return classes
}

// Parameter is an entry of MethodParameters.
type Parameter struct {
	NameIndex int // 0 if the parameter has no name
	Flags     Flags
}

// Parameters returns a method's MethodParameters, and whether it has the attribute.
func (a Attributes) Parameters() ([]Parameter, bool) {
	r := a.open("MethodParameters")
	parameters := make([]Parameter, r.u1())
	for i := range parameters {
		parameters[i] = Parameter{NameIndex: r.u2(), Flags: Flags(r.u2())}
	}
	return parameters, r.data != nil
}

// HasAnnotation reports whether RuntimeVisibleAnnotations holds one of the type.
func (a Attributes) HasAnnotation(descriptor string) bool {
	r := a.open("RuntimeVisibleAnnotations")
	for range r.count(4) {
		if a.pool.Utf8(r.u2()) == descriptor {
			return true
		}
		skipElements(&r, true, 0)
	}
	return false
}

// maxAnnotationDepth bounds the nesting of annotation values that is followed.
const maxAnnotationDepth = 256

// skipElements skips a counted list of annotation values, each perhaps after its name.
func skipElements(r *reader, named bool, depth int) {
	if depth > maxAnnotationDepth {
		r.exhaust()
	}
	for n := r.u2(); n > 0 && !r.short; n-- {
		if named {
			r.u2()
		}
		switch r.u1() {
		case 'e':
			r.u4()
		case '@':
			r.u2()
			skipElements(r, true, depth+1)
		case '[':
			skipElements(r, false, depth+1)
		default:
			r.u2()
		}
	}
}

// SourceFile returns the name of the source file, or "".
func (c *Class) SourceFile() string { return c.Attributes.text("SourceFile") }

// Bootstrap is a bootstrap method: the pool indexes of its handle and its static arguments.
type Bootstrap struct {
	Handle int
	Args   []int
}

// BootstrapMethods returns the table that Dynamic and InvokeDynamic entries index.
func (c *Class) BootstrapMethods() []Bootstrap {
	r := c.Attributes.open("BootstrapMethods")
	methods := make([]Bootstrap, r.count(4))
	for i := range methods {
		methods[i] = Bootstrap{Handle: r.u2(), Args: r.indexes()}
	}
	return methods
}

// InnerClass is an entry of InnerClasses.
type InnerClass struct {
	Inner, Outer int    // pool indexes; Outer is 0 for a local or anonymous class
	Name         string // "" for an anonymous class
	Flags        Flags
}

// InnerClasses returns the nested classes that the class declares or mentions.
func (c *Class) InnerClasses() []InnerClass {
	r := c.Attributes.open("InnerClasses")
	classes := make([]InnerClass, r.count(8))
	for i := range classes {
		classes[i] = InnerClass{Inner: r.u2(), Outer: r.u2(), Name: c.Pool.Utf8(r.u2()), Flags: Flags(r.u2())}
	}
	return classes
}

// EnclosingMethod says where a local or anonymous class is declared. Both
// indexes are 0 for other classes, and the second is 0 outside a method.
func (c *Class) EnclosingMethod() (classIndex, nameAndTypeIndex int) {
	r := c.Attributes.open("EnclosingMethod")
	return r.u2(), r.u2()
}

// attributesSince hides the attributes of an older file, which may use a newer
// attribute's name for anything.
func (c *Class) attributesSince(major uint16) Attributes {
	if c.Major < major {
		return Attributes{}
	}
	return c.Attributes
}

// NestHost returns the pool index of the nest host that the class claims, or 0.
func (c *Class) NestHost() int { return c.attributesSince(Java11).index("NestHost") }

// NestMembers returns the pool indexes of the classes admitted to the class's nest.
func (c *Class) NestMembers() []int {
	members, _ := c.attributesSince(Java11).indexes("NestMembers")
	return members
}

// PermittedSubclasses returns their pool indexes, and whether the class is sealed.
func (c *Class) PermittedSubclasses() ([]int, bool) {
	return c.attributesSince(Java17).indexes("PermittedSubclasses")
}

// RecordComponents returns the components, and whether the class has a Record attribute.
func (c *Class) RecordComponents() ([]Member, bool) {
	r := c.attributesSince(Java16).open("Record")
	components := make([]Member, r.count(6))
	for i := range components {
		components[i] = readMember(&r, &c.Pool, 0)
	}
	return components, r.data != nil
}
