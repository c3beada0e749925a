package inspect

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"jdbg/inspect/disasm"
	"jdbg/vm"
	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/rt"
)

// The names of slots that have none of their own. A number follows: the local's, or the operand's depth below the top.
const (
	SlotPrefix    = "$slot"
	OperandPrefix = "$op"
)

// Locals returns the variables in scope in a frame, in slot order. If the class
// file names none, it returns the slots that hold a value, and a note that says why.
func Locals(f vm.Frame) (locals []Variable, note string) {
	if f.Code.Body == nil {
		return nil, "This method is native, so it has no local variables."
	}
	table, present := f.Code.Body.Code.Variables()
	if !present && !hasVariableNames(f.Code.Pool.File) {
		if locals = Slots(f); slices.ContainsFunc(locals, func(v Variable) bool { return strings.HasPrefix(v.Name, SlotPrefix) }) {
			note = "Names are missing because " + ShortName(f.Code.Method.Class.String()) + " was compiled without javac -g."
		}
		return locals, note
	}
	for _, slot := range f.Locals() {
		i := slices.IndexFunc(table, func(v classfile.Variable) bool { return v.Slot == slot.Index && v.InScope(f.BCI()) })
		if i >= 0 && bytecode.KindOf(table[i].Descriptor) == slot.Kind {
			local := slotVariable(f, slot, slot.Index, disasm.Escape(table[i].Name), table[i].Descriptor)
			local.Signature = table[i].Signature
			locals = append(locals, local)
		}
	}
	return locals, ""
}

// hasVariableNames reports whether a class was compiled with them. Even then, a method with no variables has no table.
func hasVariableNames(class *classfile.Class) bool {
	return slices.ContainsFunc(class.Methods, func(method classfile.Member) bool {
		code := method.Code()
		return code != nil && code.Attributes.Get("LocalVariableTable") != nil
	})
}

// Variables is Locals, and then the variables that a local or anonymous class has captured from the method round it.
func Variables(f vm.Frame) (variables []Variable, note string) {
	variables, note = Locals(f)
	if len(variables) == 0 || variables[0].Name != "this" || variables[0].Object() == 0 {
		return variables, note
	}
	for _, field := range f.Code.Method.Class.Fields {
		name, captured := strings.CutPrefix(field.Name, "val$")
		if name = disasm.Escape(name); captured && !slices.ContainsFunc(variables, func(v Variable) bool { return v.Name == name }) {
			variable := View{Machine: f.Thread.Machine}.field(variables[0].Object(), field)
			variable.Name = name
			variables = append(variables, variable)
		}
	}
	return variables, note
}

// Slots returns every local that holds a value, whatever its name. The receiver
// and the parameters have their declared types, and their names if the method records them.
func Slots(f vm.Frame) []Variable {
	declared := parameters(f.Code.Method)
	var slots []Variable
	for _, slot := range f.Locals() {
		parameter := declared[slot.Index]
		if parameter.Descriptor == "" || bytecode.KindOf(parameter.Descriptor) != slot.Kind {
			parameter = Variable{}
		}
		if slot.Kind != bytecode.ReturnAddress {
			name := cmp.Or(parameter.Name, SlotPrefix+strconv.Itoa(slot.Index))
			slots = append(slots, slotVariable(f, slot, slot.Index, name, parameter.Descriptor))
		}
	}
	return slots
}

func parameters(method *rt.Method) map[int]Variable {
	bySlot, slot := map[int]Variable{}, 0
	if !method.IsStatic() {
		bySlot[0], slot = Variable{Name: "this", Descriptor: method.Class.Descriptor()}, 1
	}
	names, _ := method.Attributes.Parameters()
	for descriptor := range classfile.Params(method.Descriptor) {
		parameter := Variable{Descriptor: descriptor}
		if len(names) > 0 {
			parameter.Name, names = disasm.Escape(method.Class.File.Pool.Utf8(names[0].NameIndex)), names[1:]
		}
		bySlot[slot] = parameter
		slot += classfile.Slots(descriptor)
	}
	return bySlot
}

// Operands returns a frame's operand stack, top first.
func Operands(f vm.Frame) []Variable {
	var operands []Variable
	for _, slot := range slices.Backward(f.Operands()) {
		name := OperandPrefix + strconv.Itoa(len(operands))
		operands = append(operands, slotVariable(f, slot, f.Code.Body.Code.MaxLocals+slot.Index, name, ""))
	}
	return operands
}

// slotVariable describes a slot. Without a descriptor, a reference has the type of the object that it holds.
func slotVariable(f vm.Frame, slot vm.Slot, index int, name, descriptor string) Variable {
	switch {
	case descriptor != "":
	case slot.Kind == bytecode.Ref && slot.Value.Ref() != 0:
		descriptor = f.Thread.Machine.ClassOf(slot.Value.Ref()).Descriptor()
	default:
		descriptor = cmp.Or(map[bytecode.Kind]string{
			bytecode.Ref: "Ljava/lang/Object;", bytecode.Long: "J", bytecode.Float: "F", bytecode.Double: "D",
		}[slot.Kind], "I")
	}
	return Variable{
		Name: name, Value: NewValue(descriptor[0], *slot.Value), Descriptor: descriptor,
		Slot: index, At: f.FP + f.Code.SlotOffset(index), inFrame: true,
	}
}

// MethodName spells a method with its class: com.example.Main.add.
func MethodName(method *rt.Method) string { return disasm.Escape(method.String()) }

// ShortMethodName is MethodName without the package.
func ShortMethodName(method *rt.Method) string {
	return ShortName(method.Class.String()) + "." + disasm.Escape(method.Name)
}

// SourcePosition spells where a location is, as a stack trace does: Main.java:5.
func SourcePosition(l rt.Location) string {
	file := disasm.Escape(l.Code.Pool.File.SourceFile())
	switch {
	case l.Code.Body == nil:
		return "native"
	case file == "":
		return "no source"
	case l.Line() < 0:
		return file
	}
	return file + ":" + strconv.Itoa(l.Line())
}

// Where spells a location in full: Main.main@7 (Main.java:5). It is empty for none.
func Where(l rt.Location) string {
	if l.Code == nil {
		return ""
	} else if l.Code.Body == nil {
		return MethodName(l.Code.Method) + " (native)"
	}
	return MethodName(l.Code.Method) + "@" + strconv.Itoa(l.BCI()) + " (" + SourcePosition(l) + ")"
}
