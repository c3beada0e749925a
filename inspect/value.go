// Package inspect reads a stopped machine for people: frames, values, sources and the heap.
//
// It only looks. Nothing here runs Java, loads a class or collects, except
// that a View from ViewOn uses the sandbox. Everything must be called
// on the machine's goroutine, and a Value that holds a reference is stale once
// the program runs: keep a handle, or a debugger's ID, to find it again.
// All text that comes from the program is escaped, and safe to print.
package inspect

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"jdbg/inspect/disasm"
	"jdbg/vm"
	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// Value is a primitive or a reference.
type Value struct {
	// Kind is a descriptor letter: L for every reference, and V for no value.
	Kind byte
	Bits rt.Value
}

// NewValue makes a Value, given the first character of its descriptor.
func NewValue(typ byte, bits rt.Value) Value {
	if typ == '[' {
		typ = 'L'
	}
	if typ != 'J' && typ != 'D' { // the upper half of a narrow slot is undefined
		bits = rt.Value(uint32(bits))
	}
	return Value{typ, bits}
}

// Reference makes the Value of an object, or of null.
func Reference(object heap.Ref) Value { return Value{'L', rt.Ref(object)} }

// Object returns the object that the value refers to; it is 0 for null and for primitives.
func (v Value) Object() heap.Ref {
	if v.Kind != 'L' {
		return 0
	}
	return v.Bits.Ref()
}

// Variable is a local, an operand, a field or an element, and its value.
type Variable struct {
	// Name is an identifier, an index such as [3], or the text of a map's key.
	Name string
	Value
	// Descriptor is the declared type, and Signature its generic form or "".
	Descriptor, Signature string
	// Slot is the place of a local or an operand in its frame, as for rt.Code.SlotOffset.
	Slot int
	// Field is set for a field.
	Field *rt.Field
	// At is where the value is stored, or 0 if it is computed.
	At heap.Addr
	// Key is the key of a map's entry.
	Key Value

	inFrame bool
}

// TypeName spells the declared type without packages: Map<String, int[]>.
func (v Variable) TypeName() string {
	if generic, ok := ParseSignature(v.Signature); ok {
		return generic.String()
	}
	return ShortName(classfile.JavaType(v.Descriptor))
}

// ShortName spells the name of a type without its package: Map.Entry.
func ShortName(javaName string) string {
	name := []byte(javaName[strings.LastIndexByte(javaName, '.')+1:])
	for i := 1; i < len(name); i++ {
		if next, _ := utf8.DecodeRune(name[i+1:]); name[i] == '$' && name[i-1] != '$' && unicode.IsUpper(next) {
			name[i] = '.'
		}
	}
	return disasm.Escape(string(name))
}

// View reads the values of one machine.
type View struct {
	*rt.Machine
	// call, which ViewOn sets, has no result if a method cannot be called harmlessly.
	call func(method *rt.Method, args ...rt.Value) vm.Outcome
}

// TypeName spells the run-time type of a value without its package: int, ArrayList, String[3], null.
func (v View) TypeName(value Value) string {
	object := value.Object()
	switch {
	case value.Kind != 'L':
		return classfile.JavaType(string(value.Kind))
	case object == 0:
		return "null"
	}
	class := v.ClassOf(object)
	if class.Super != nil && class.Super.Flags.Has(classfile.Enum) { // a constant with a body
		class = class.Super
	}
	name := ShortName(class.TypeName())
	if class.IsArray() {
		return strings.Replace(name, "[]", "["+strconv.Itoa(v.Heap.Length(object))+"]", 1)
	}
	return name
}

// Assign changes a variable whose At is set. The value must already have the variable's type.
func (v View) Assign(variable Variable, value Value) {
	if variable.inFrame {
		*v.Slot(variable.At) = value.Bits
	} else {
		v.Store(variable.At, variable.Kind, value.Bits)
	}
}

func (v View) field(object heap.Ref, f *rt.Field) Variable {
	at := f.Offset
	if !f.IsStatic() {
		at += object.Addr()
	}
	return Variable{
		Name: disasm.Escape(f.Name), Value: NewValue(f.Type, v.Load(at, f.Type)),
		Descriptor: f.Descriptor, Signature: f.Attributes.Signature(), Field: f, At: at,
	}
}

// Fields returns the instance fields of an object, the inherited ones first. One that is hidden is named Super.field.
func (v View) Fields(object heap.Ref) []Variable {
	var fields []Variable
	seen := map[string]bool{}
	for class := range v.ClassOf(object).Ancestry() {
		var own []Variable
		for _, f := range class.Fields {
			if f.IsStatic() || f.Injected {
				continue
			}
			variable := v.field(object, f)
			if seen[f.Name] {
				variable.Name = ShortName(class.String()) + "." + variable.Name
			}
			seen[f.Name], own = true, append(own, variable)
		}
		fields = append(own, fields...)
	}
	return fields
}

// Statics returns the static fields that a class declares, without the compiler's own.
func (v View) Statics(class *rt.Class) []Variable {
	var statics []Variable
	for _, f := range class.Fields {
		if f.IsStatic() && !f.Injected && !f.Flags.Has(classfile.Synthetic) {
			statics = append(statics, v.field(0, f))
		}
	}
	return statics
}

// Causes returns a throwable and then its causes, each once.
func (v View) Causes(throwable heap.Ref) []heap.Ref {
	var chain []heap.Ref
	for seen := (map[heap.Ref]bool{0: true}); !seen[throwable]; throwable = v.CauseOf(throwable) {
		seen[throwable], chain = true, append(chain, throwable)
	}
	return chain
}

// StackTrace returns where a throwable was made, innermost first.
func (v View) StackTrace(throwable heap.Ref) []rt.Location {
	return v.Backtrace(v.Object(throwable).Ref("backtrace"))
}
