package classfile

import "math/bits"

// members checks the table of fields or of methods.
func (k *checker) members(what string, check func() Member) {
	type key struct{ name, descriptor string }
	count := k.u2()
	seen := make(map[key]bool, min(count, k.in.left()/8))
	var duplicate key
	for range count {
		k.need(8)
		m := check()
		id := key{m.Name, m.Descriptor}
		if seen[id] && duplicate == (key{}) {
			duplicate = id
		}
		seen[id] = true
	}
	if duplicate != (key{}) {
		k.failIn(`Duplicate %s name "%s" with signature "%s"`, what, duplicate.name, JavaName(duplicate.descriptor))
	}
}

func (f Flags) conflictingAccess() bool {
	return bits.OnesCount16(uint16(f&(Public|Private|Protected))) > 1
}

func (k *checker) field() (f Member) {
	f.Flags = Flags(k.u2()) & (Public | Private | Protected | Static | Final | Volatile | Transient | Synthetic | Enum)
	illegal := f.Flags.conflictingAccess() || f.Flags.Has(Final) && f.Flags.Has(Volatile)
	if k.Flags.Has(Interface) {
		illegal = f.Flags&^(Synthetic|Enum) != Public|Static|Final || k.Major >= Java5 && f.Flags.Has(Enum)
	}
	if illegal {
		k.fail("Illegal field modifiers in class %[2]s: 0x%[1]X", f.Flags)
	}
	f.Name = k.utf8(badIndex + " for field name")
	k.legalFieldName(f.Name)
	f.Descriptor = k.utf8(badIndex + " for field signature")
	k.legalFieldDescriptor(f.Name, f.Descriptor)
	k.attributes(fieldSite, func(a *attribute) bool {
		if a.name != "ConstantValue" || !f.Flags.Has(Static) {
			return false
		}
		if a.repeated() {
			k.failIn("Duplicate ConstantValue attribute")
		}
		k.expectLength(a, 2, "Invalid ConstantValue field attribute length %d")
		k.constantValue(k.u2(), f.Descriptor)
		return true
	})
	return f
}

func (k *checker) constantValue(index int, descriptor string) {
	if index == 0 || index >= k.Pool.Len() {
		k.failIn("Bad initial value index %d in ConstantValue attribute", index)
	}
	wanted := TagInteger
	switch descriptor[0] {
	case 'J':
		wanted = TagLong
	case 'F':
		wanted = TagFloat
	case 'D':
		wanted = TagDouble
	case 'L':
		if wanted = TagString; k.Pool.Tag(index) != wanted || descriptor != "Ljava/lang/String;" {
			k.failIn("Bad string initial value")
		}
	case '[':
		k.failIn("Unable to set initial value %d", index)
	}
	if k.Pool.Tag(index) != wanted {
		k.failIn("Inconsistent constant value type")
	}
}

func (k *checker) illegalMethodFlags(name string, flags Flags) bool {
	notWithAbstract := Private | Static | Final | Native
	if k.Major >= Java5 {
		notWithAbstract |= Synchronized
		if k.Major < Java17 {
			notWithAbstract |= Strict
		}
	}
	switch {
	case !k.Flags.Has(Interface):
		return flags.conflictingAccess() || flags.Has(Abstract) && flags.Has(notWithAbstract) ||
			name == "<init>" && (flags.Has(Static|Final|Synchronized|Native|Abstract) || k.Major >= Java5 && flags.Has(Bridge))
	case k.Major >= Java8:
		return flags.Has(Public) == flags.Has(Private) || flags.Has(Native|Protected|Final|Synchronized) ||
			flags.Has(Abstract) && flags.Has(notWithAbstract)
	case k.Major >= Java5:
		return !flags.Has(Public) || !flags.Has(Abstract) || flags.Has(notWithAbstract|Protected)
	default:
		return !flags.Has(Public) || !flags.Has(Abstract) || flags.Has(Static|Final|Native)
	}
}

const maxArgSlots = 255

func (k *checker) method() (m Member) {
	m.Flags = Flags(k.u2())
	m.Name = k.utf8("Illegal constant pool index %d for method name")
	k.legalMethodName(m.Name)
	m.Descriptor = k.utf8("Illegal constant pool index %d for method signature")
	switch {
	case m.Name == "<clinit>":
		if k.Major >= Java7 && !m.Flags.Has(Static) {
			k.failIn("Method <clinit> is not static")
		}
		m.Flags = Static
	case k.illegalMethodFlags(m.Name, m.Flags):
		k.fail("Method %s in class %[3]s has illegal modifiers: 0x%[2]X", m.Name, m.Flags)
	case m.Name == "<init>" && k.Flags.Has(Interface):
		k.fail("Interface cannot have a method named <init>, class file %s")
	}
	k.legalMethodDescriptor(m.Name, m.Descriptor)
	k.legalInitializer(m.Name, m.Descriptor)
	if m.ArgSlots() > maxArgSlots {
		k.failIn("Too many arguments in method signature")
	}
	k.methodAttributes(&m)
	return m
}

func (k *checker) methodAttributes(m *Member) {
	var code *codeChecker
	k.attributes(methodSite, func(a *attribute) bool {
		switch a.name {
		case "Code":
			if m.Flags.Has(Native | Abstract) {
				k.failIn("Code attribute in native or abstract methods")
			}
			k.single(a)
			code = &codeChecker{checker: k}
			code.check(m.ArgSlots())
			k.expectEnd(a, "Code segment has wrong length")
		case "Exceptions":
			k.single(a)
			for range k.count(2) {
				k.className("Exception name has bad type at constant pool %d")
			}
			k.expectEnd(a, "Exceptions attribute has wrong length")
		case "MethodParameters":
			k.single(a)
			if n := k.u1(); a.length != 4*n+1 {
				panic(formatError("Invalid MethodParameters method attribute length %d in class file", a.length))
			}
			k.skip(a.length - 1)
		default:
			return false
		}
		return true
	})
	if code != nil {
		code.matchVariables()
	} else if !m.Flags.Has(Native | Abstract) {
		k.failIn("Absent Code attribute in method that is not native or abstract")
	}
}

// MaxCodeLength is the most bytes of code that a method may have.
const MaxCodeLength = 65535

type codeChecker struct {
	*checker
	length, maxLocals int
	variables, typed  []variableKey // from LocalVariableTable and LocalVariableTypeTable
}

type variableKey struct{ start, length, name, slot int }

func (k *codeChecker) check(argSlots int) {
	k.need(8)
	k.u2()
	k.maxLocals, k.length = k.u2(), k.u4()
	if argSlots > k.maxLocals {
		k.failIn("Arguments can't fit into locals")
	}
	if k.length == 0 || k.length > MaxCodeLength {
		k.failIn("Invalid method Code length %d", k.length)
	}
	k.skip(k.length)
	for range k.count(8) {
		switch h := (Handler{k.u2(), k.u2(), k.u2(), k.u2()}); {
		case h.Start >= h.End || h.End > k.length:
			k.failIn("Illegal exception table range")
		case h.Target >= k.length:
			k.failIn("Illegal exception table handler")
		case h.CatchType != 0 && k.Pool.Tag(h.CatchType) != TagClass:
			k.failIn("Catch type in exception table has bad constant type")
		}
	}
	k.attributes(codeSite, func(a *attribute) bool {
		switch {
		case a.name == "LineNumberTable":
			for range k.tableOf(a, 4, "LineNumberTable attribute") {
				if k.u4()>>16 >= k.length {
					k.failIn("Invalid pc in LineNumberTable")
				}
			}
		case a.name == "LocalVariableTable":
			k.variables = k.variableTable(a, k.variables)
		case a.name == "LocalVariableTypeTable" && k.Major >= Java5:
			k.typed = k.variableTable(a, k.typed)
		case a.name == "StackMapTable" && k.Major >= Java6:
			k.single(a)
			k.skip(a.length)
		default:
			return false
		}
		return true
	})
}

// tableOf reads the count of a table that must fill its attribute.
func (k *codeChecker) tableOf(a *attribute, size int, what string) int {
	n := k.u2()
	if a.length != 2+n*size {
		k.failIn("%s has wrong length", what)
	}
	k.need(n * size)
	return n
}

func (k *codeChecker) variableTable(a *attribute, keys []variableKey) []variableKey {
	for range k.tableOf(a, 10, a.name) {
		start, length, name, typ, slot := k.u2(), k.u2(), k.u2(), k.u2(), k.u2()
		switch {
		case start >= k.length:
			k.failIn("Invalid start_pc %d in %s", start, a.name)
		case start+length > k.length:
			k.failIn("Invalid length %d in %s", length, a.name)
		case k.Pool.Tag(name) != TagUtf8:
			k.failIn("Name index %d in %s has bad constant type", name, a.name)
		case k.Pool.Tag(typ) != TagUtf8:
			k.failIn("Signature index %d in %s has bad constant type", typ, a.name)
		}
		k.legalFieldName(k.Pool.Utf8(name))
		slots := 1
		if a.name == "LocalVariableTable" {
			k.legalFieldDescriptor(k.Pool.Utf8(name), k.Pool.Utf8(typ))
			slots = Slots(k.Pool.Utf8(typ))
		}
		if slot+slots > k.maxLocals {
			k.failIn("Invalid index %d in %s", slot, a.name)
		}
		keys = append(keys, variableKey{start, length, name, slot})
	}
	return keys
}

// matchVariables checks that no variable is listed twice, and that each generic type belongs to one.
func (k *codeChecker) matchVariables() {
	if len(k.variables) == 0 || k.Major < Java5 {
		return
	}
	hasType := make(map[variableKey]bool, len(k.variables))
	for _, v := range k.variables {
		if _, listed := hasType[v]; listed {
			k.failIn("Duplicated LocalVariableTable attribute entry for '%s'", k.Pool.Utf8(v.name))
		}
		hasType[v] = false
	}
	for _, v := range k.typed {
		switch typed, listed := hasType[v]; {
		case !listed:
			k.fail("LVTT entry for '%s' in class file %s does not match any LVT entry", k.Pool.Utf8(v.name))
		case typed:
			k.failIn("Duplicated LocalVariableTypeTable attribute entry for '%s'", k.Pool.Utf8(v.name))
		}
		hasType[v] = true
	}
}
