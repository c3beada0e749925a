package classfile

import "fmt"

// The checker reads a class file once, front to back, as HotSpot does, so that a
// file with several faults is refused for the same one. It trusts no length that
// it has not compared with the contents. The first fault ends the walk with a
// panic of *Error, which Rules.check recovers.

// Rules say what a JVM demands of a class file.
type Rules struct {
	Name     string // the internal name that the class must have, or "" for any
	MaxMajor uint16 // the JDK's own class file version
	Preview  bool   // --enable-preview
	AnyNames bool   // -Xverify:none, which admits any text as the name of a class or member
}

// ParseChecked is Parse for a class that is not trusted. Any error is an *Error:
// ClassFormatError, UnsupportedClassVersionError or NoClassDefFoundError.
func ParseChecked(data []byte, rules Rules) (*Class, error) {
	if err := rules.check(data); err != nil {
		return nil, err
	}
	return Parse(data)
}

type checker struct {
	Class        // the header, pool, flags and name, as far as they have been read
	rules        Rules
	in           reader
	maxBootstrap int // the highest that the pool uses, or -1
}

func (rules Rules) check(data []byte) (err error) {
	defer Catch(&err)
	k := checker{rules: rules, in: reader{data: data}, maxBootstrap: -1}
	if k.Name = rules.Name; k.Name == "" {
		k.Name = unknownName
	}
	k.class()
	return nil
}

// fail ends the check. The class's name is the last argument of the format.
func (k *checker) fail(format string, args ...any) {
	panic(formatError(format, append(args, k.Name)...))
}

// failIn is fail for the many messages that end by naming the class file.
func (k *checker) failIn(format string, args ...any) { k.fail(format+" in class file %s", args...) }

func throw(class, format string, args ...any) {
	panic(&Error{Class: "java/lang/" + class, Message: fmt.Sprintf(format, args...)})
}

func (k *checker) need(n int) {
	if k.in.left() < n {
		panic(formatError(truncated))
	}
}

func (k *checker) u1() int    { k.need(1); return k.in.u1() }
func (k *checker) u2() int    { k.need(2); return k.in.u2() }
func (k *checker) u4() int    { k.need(4); return k.in.u4() }
func (k *checker) skip(n int) { k.need(n); k.in.bytes(n) }

// count reads the length of a table, all of whose entries must be there.
func (k *checker) count(size int) int {
	n := k.u2()
	k.need(n * size)
	return n
}

// expect fails unless a pool entry has the tag. The message may show the index.
func (k *checker) expect(index int, tag Tag, message string) {
	if k.Pool.Tag(index) != tag {
		k.failIn(message, index)
	}
}

// utf8 reads the index of a Utf8 entry and returns its text.
func (k *checker) utf8(message string) string {
	index := k.u2()
	k.expect(index, TagUtf8, message)
	return k.Pool.Utf8(index)
}

// className reads the index of a Class entry and returns its name.
func (k *checker) className(message string) string {
	index := k.u2()
	k.expect(index, TagClass, message)
	return k.Pool.Text(index)
}

const objectName = "java/lang/Object"

func (k *checker) class() {
	if err := k.readHeader(&k.in, k.Name); err != nil {
		panic(err)
	}
	k.version()
	moduleTag := k.pool()
	k.need(8)
	k.Flags = k.classFlags(0)
	if moduleTag != 0 {
		k.failIn("Unknown constant tag %d", moduleTag)
	}
	k.thisClass()
	k.supertypes()
	k.members("field", k.field)
	k.members("method", k.method)
	k.classAttributes()
	if k.in.left() > 0 {
		k.fail("Extra bytes at the end of class file %s")
	}
	if k.Flags.Has(Interface) && k.Super != objectName {
		k.failIn("Interfaces must have java.lang.Object as superclass")
	}
}

const previewMinor = 0xFFFF

func (k *checker) version() {
	const unsupported = "UnsupportedClassVersionError"
	newest := k.rules.MaxMajor
	version := func() string { return fmt.Sprintf("(class file version %d.%d)", k.Major, k.Minor) }
	switch {
	case k.Major < Java1:
		throw(unsupported, "%s %s was compiled with an invalid major version", k.Name, version())
	case k.Major > newest:
		throw(unsupported, "%s has been compiled by a more recent version of the Java Runtime %s, "+
			"this version of the Java Runtime only recognizes class file versions up to %d.0", k.Name, version(), newest)
	case k.Major < Java12 || k.Minor == 0:
	case k.Minor != previewMinor:
		throw(unsupported, "%s %s was compiled with an invalid non-zero minor version", k.Name, version())
	case k.Major != newest:
		throw(unsupported, "%s %s was compiled with preview features that are unsupported. This version of the "+
			"Java Runtime only recognizes preview features for class file version %d.%d", k.Name, version(), newest, previewMinor)
	case !k.rules.Preview:
		throw(unsupported, "Preview features are not enabled for %s %s. Try running with '--enable-preview'", k.Name, version())
	}
}

// classFlags reads the flags of the class or, with the extra ones it may have, of a nested class.
func (k *checker) classFlags(extra Flags) Flags {
	known := Public | Final | Super | Interface | Abstract | Synthetic | Annotation | Enum | extra
	if k.Major >= Java9 {
		known |= Module
	}
	flags := k.impliedFlags(Flags(k.u2()) & known)
	if flags.Has(Module) {
		throw("NoClassDefFoundError", "%s is not a class because access_flag ACC_MODULE is set", k.Name)
	}
	illegal := flags.Has(Abstract) && flags.Has(Final)
	if flags.Has(Interface) {
		illegal = illegal || !flags.Has(Abstract) || k.Major >= Java5 && flags.Has(Super|Enum)
	} else {
		illegal = illegal || k.Major >= Java5 && flags.Has(Annotation)
	}
	if illegal {
		k.fail("Illegal class modifiers in class %[2]s: 0x%[1]X", flags)
	}
	return flags
}

func isArray(name string) bool { return name != "" && name[0] == '[' }

func (k *checker) thisClass() {
	name := k.className("Invalid this class index %d in constant pool")
	if isArray(name) {
		k.failIn("Bad class name")
	}
	if wanted := k.rules.Name; wanted != "" && wanted != name {
		throw("NoClassDefFoundError", "%s (wrong name: %s)", wanted, name)
	}
	k.Name = name
}

func (k *checker) supertypes() {
	if index := k.u2(); index != 0 || k.Name != objectName {
		k.expect(index, TagClass, "Invalid superclass index %d")
		if k.Super = k.Pool.Text(index); isArray(k.Super) {
			k.failIn("Bad superclass name")
		}
	}
	seen := map[string]bool{}
	for range k.u2() {
		name := k.className("Interface name has bad constant pool index %d")
		switch {
		case isArray(name):
			k.failIn("Bad interface name")
		case seen[name]:
			k.failIn(`Duplicate interface name "%s"`, name)
		case k.Name == objectName:
			k.failIn("java.lang.Object cannot implement an interface")
		}
		seen[name] = true
	}
}
