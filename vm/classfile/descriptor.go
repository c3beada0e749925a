package classfile

import (
	"iter"
	"strings"
)

// typeEnd returns the offset just past the field descriptor that starts at d[i].
func typeEnd(d string, i int) int {
	for i < len(d)-1 && d[i] == '[' {
		i++
	}
	if d[i] != 'L' {
		return i + 1
	}
	if n := strings.IndexByte(d[i:], ';'); n >= 0 {
		return i + n + 1
	}
	return len(d)
}

// Params yields the descriptor of each parameter of a method.
func Params(methodDescriptor string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 1; i < len(methodDescriptor) && methodDescriptor[i] != ')'; {
			end := typeEnd(methodDescriptor, i)
			if !yield(methodDescriptor[i:end]) {
				return
			}
			i = end
		}
	}
}

// SplitDescriptor returns both ArgSlots and Result.
func SplitDescriptor(methodDescriptor string) (argSlots int, result string) {
	// A class name may contain ')', so the parameters have to be walked.
	start := len("()")
	for param := range Params(methodDescriptor) {
		start, argSlots = start+len(param), argSlots+Slots(param)
	}
	return argSlots, methodDescriptor[min(start, len(methodDescriptor)):]
}

// Result returns the descriptor of a method's result, "V" if it has none.
func Result(methodDescriptor string) string {
	_, result := SplitDescriptor(methodDescriptor)
	return result
}

// ArgSlots counts the slots that a method's arguments take, without the receiver.
func ArgSlots(methodDescriptor string) int {
	slots, _ := SplitDescriptor(methodDescriptor)
	return slots
}

// ArgSlots counts the slots that the method's arguments take, with the receiver.
func (m *Member) ArgSlots() int {
	if m.Flags.Has(Static) {
		return ArgSlots(m.Descriptor)
	}
	return ArgSlots(m.Descriptor) + 1
}

// Slots counts the slots that a value of the type takes: 0 for "V".
func Slots(fieldDescriptor string) int {
	switch fieldDescriptor {
	case "V":
		return 0
	case "J", "D":
		return 2
	}
	return 1
}

var primitiveNames = [256]string{
	'B': "byte", 'C': "char", 'D': "double", 'F': "float", 'I': "int", 'J': "long", 'S': "short", 'Z': "boolean", 'V': "void",
}

// JavaType spells a descriptor as Java source does: java.lang.String[].
func JavaType(fieldDescriptor string) string {
	element := strings.TrimLeft(fieldDescriptor, "[")
	brackets := strings.Repeat("[]", len(fieldDescriptor)-len(element))
	if len(element) == 1 && primitiveNames[element[0]] != "" {
		return primitiveNames[element[0]] + brackets
	}
	return JavaName(strings.TrimSuffix(strings.TrimPrefix(element, "L"), ";")) + brackets
}

// JavaName turns an internal name into the one that Class.getName returns.
func JavaName(internalName string) string { return strings.ReplaceAll(internalName, "/", ".") }

// JavaParams spells the parameters of a method: "int, java.lang.String[]".
func JavaParams(methodDescriptor string) string {
	var params []string
	for param := range Params(methodDescriptor) {
		params = append(params, JavaType(param))
	}
	return strings.Join(params, ", ")
}

// External spells a method of a class as HotSpot's messages do: "int Main.add(int, int)".
func (m *Member) External(className string) string {
	return JavaType(Result(m.Descriptor)) + " " + JavaName(className) + "." + m.Name + "(" + JavaParams(m.Descriptor) + ")"
}
