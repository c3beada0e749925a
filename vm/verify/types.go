package verify

import (
	"fmt"
	"slices"
	"strings"

	"jdbg/vm/bytecode"
)

// vtype is the type of one slot: a sort in the low bits, and above them a name's
// number or a bytecode offset. Equal types are equal values.
type vtype uint32

// The sorts up to uninitialized have the numbers that StackMapTable gives them.
const (
	top vtype = iota
	integer
	float
	double
	long
	null
	uninitializedThis
	reference     // with a name
	uninitialized // with the offset of the new
	doubleSecond
	longSecond
	union         // with a name that joins those of several references; inference only
	returnAddress // with the offset to return to; inference only

	// These two are only ever expected, never held.
	anyReference // initialised or not
	anySingle    // any value of one slot

	sortBits = 4
)

func (t vtype) sort() vtype        { return t & (1<<sortBits - 1) }
func (t vtype) payload() int       { return int(t >> sortBits) }
func (t vtype) with(n int) vtype   { return t | vtype(n)<<sortBits }
func (t vtype) isWide() bool       { return t == long || t == double }
func (t vtype) isSecond() bool     { return t == longSecond || t == doubleSecond }
func (t vtype) second() vtype      { return t + doubleSecond - double }
func (t vtype) isObject() bool     { return t == null || t.sort() == reference || t.sort() == union }
func (t vtype) isUnfinished() bool { return t == uninitializedThis || t.sort() == uninitialized }

// appendType appends the one or two slots of a value.
func appendType(slots []vtype, t vtype) []vtype {
	if t.isWide() {
		return append(slots, t, t.second())
	}
	return append(slots, t)
}

// kindTypes gives the type of each primitive kind.
var kindTypes = [...]vtype{bytecode.Int: integer, bytecode.Float: float, bytecode.Long: long, bytecode.Double: double, bytecode.Ref: anyReference}

const objectName = "java/lang/Object"

// The types whose names every table starts with.
const (
	objectType vtype = reference | iota<<sortBits
	throwableType
)

// nameTable numbers the names of classes and arrays.
type nameTable struct {
	names   []string
	numbers map[string]int
}

func (n *nameTable) init() {
	n.numbers = make(map[string]int, 32)
	n.intern(reference, objectName)
	n.intern(reference, "java/lang/Throwable")
}

func (n *nameTable) intern(sort vtype, name string) vtype {
	number, ok := n.numbers[name]
	if !ok {
		number = len(n.names)
		n.names, n.numbers[name] = append(n.names, name), number
	}
	return sort.with(number)
}

func (n *nameTable) name(t vtype) string { return n.names[t.payload()] }

// descriptor returns the type of a field descriptor, and top for "V".
func (n *nameTable) descriptor(d string) vtype {
	if kind := bytecode.KindOf(d); kind != bytecode.Ref {
		return kindTypes[kind]
	}
	return n.intern(reference, referenceName(d))
}

// referenceName turns the descriptor of a class or array into its name.
func referenceName(descriptor string) string {
	if descriptor[0] == 'L' {
		return descriptor[1 : len(descriptor)-1]
	}
	return descriptor
}

func isArray(name string) bool { return strings.HasPrefix(name, "[") }

// holdsReferences reports whether the name is that of an array of objects or arrays.
func holdsReferences(name string) bool {
	return strings.HasPrefix(name, "[L") || strings.HasPrefix(name, "[[")
}

// unionSeparator never occurs in modified UTF-8.
const unionSeparator = "\x00"

// members returns the names that an initialised reference may have: none for null.
func (n *nameTable) members(t vtype) []string {
	switch t.sort() {
	case reference:
		return n.names[t.payload() : t.payload()+1 : t.payload()+1]
	case union:
		return strings.Split(n.name(t), unionSeparator)
	default:
		return nil
	}
}

// oneOf is the inverse of members. It may reorder names.
func (n *nameTable) oneOf(names []string) vtype {
	slices.Sort(names)
	switch names = slices.Compact(names); {
	case len(names) == 0:
		return null
	case len(names) == 1:
		return n.intern(reference, names[0])
	default:
		return n.intern(union, strings.Join(names, unionSeparator))
	}
}

// describe spells a type as HotSpot's messages do.
func (n *nameTable) describe(t vtype) string {
	switch t.sort() {
	case reference, union:
		return "'" + strings.Join(n.members(t), "' or '") + "'"
	case uninitialized:
		return fmt.Sprint("uninitialized ", t.payload())
	default:
		return [...]string{
			top: "top", integer: "integer", float: "float", double: "double", long: "long", null: "null",
			uninitializedThis: "uninitializedThis", doubleSecond: "double_2nd", longSecond: "long_2nd",
			returnAddress: "returnAddress", anyReference: "reference type", anySingle: "category1 type",
		}[t.sort()]
	}
}

// assignable reports whether a value of one type may stand for another, assuming
// the best of the class hierarchy.
func (v *verifier) assignable(from, to vtype) bool {
	switch {
	case from == to || to == top:
		return true
	case to == anyReference:
		return from.isObject() || from.isUnfinished()
	case to == anySingle:
		return from != top && !from.isWide() && !from.isSecond()
	case to.sort() != reference || !from.isObject():
		return false
	}
	for _, name := range v.names.members(from) {
		if !v.nameAssignable(name, v.names.name(to)) {
			return false
		}
	}
	return true
}

func (v *verifier) nameAssignable(from, to string) bool {
	for holdsReferences(from) && holdsReferences(to) {
		from, to = referenceName(from[1:]), referenceName(to[1:])
	}
	switch {
	case from == to || to == objectName:
		return true
	case isArray(to):
		return false
	case !v.inferring || !isArray(from):
		return v.assume(Claim{Kind: Assignable, From: from, To: to})
	case len(from) == len("[I"):
		// Inference takes an array of primitives for a plain object, which any interface accepts.
		return v.assume(Claim{Kind: Assignable, From: objectName, To: to})
	default:
		return isArrayInterface(to)
	}
}

func isArrayInterface(name string) bool {
	return name == "java/lang/Cloneable" || name == "java/io/Serializable"
}
