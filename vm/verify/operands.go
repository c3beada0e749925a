package verify

import (
	"fmt"
	"slices"
	"strings"

	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
)

// checkOperands applies the rules that need no frame (JVMS 4.9.1).
func (v *verifier) checkOperands(in bytecode.Instr) {
	index := int(in.A)
	switch in.Op {
	case bytecode.Ldc:
		v.checkConstant(index)
	case bytecode.Getstatic, bytecode.Putstatic, bytecode.Getfield, bytecode.Putfield:
		v.checkEntry(index, v.class.Pool.Tag(index) == classfile.TagFieldref)
		class, _, _ := v.class.Pool.Ref(index)
		if isArray(v.class.Pool.Text(class)) && !v.inferring {
			v.fail(fault{
				message: fmt.Sprintf("Expecting reference to class in class %s at constant pool index %d", classfile.JavaName(v.class.Name), index),
				reason:  fmt.Sprintf("Invalid type: '%s' (constant pool %d)", v.class.Pool.Text(class), index),
			})
		}
	case bytecode.Invokevirtual, bytecode.Invokespecial, bytecode.Invokestatic, bytecode.Invokeinterface, bytecode.Invokedynamic:
		v.checkInvoke(in.Op, index)
	case bytecode.New, bytecode.Anewarray, bytecode.Multianewarray, bytecode.Checkcast, bytecode.Instanceof:
		v.checkEntry(index, v.poolType(index) != top)
		v.checkCreation(in)
	case bytecode.Newarray:
		if bytecode.ArrayDescriptor(index) == "" {
			v.failCode("Illegal newarray instruction", "Bad type passed to newarray")
		}
	case bytecode.Lookupswitch:
		v.checkSwitch()
	}
}

// poolType returns the type that a Class entry names, or top for any other index.
func (v *verifier) poolType(index int) vtype {
	if v.class.Pool.Tag(index) != classfile.TagClass {
		return top
	}
	if v.poolTypes[index] == top {
		v.poolTypes[index] = v.names.intern(reference, v.class.Pool.Text(index))
	}
	return v.poolTypes[index]
}

// checkEntry fails unless a pool index is in range and its entry suitable.
func (v *verifier) checkEntry(index int, suitable bool) {
	if suitable {
		return
	}
	message, old := "Illegal type at constant pool entry", "Illegal type in constant pool"
	if index == 0 || index >= v.class.Pool.Len() {
		message, old = "Illegal constant pool index", "Illegal constant pool index"
	}
	v.fail(fault{
		message: fmt.Sprintf("%s %d in class %s", message, index, classfile.JavaName(v.class.Name)),
		old:     old, reason: fmt.Sprintf("Constant pool index %d is invalid", index),
	})
}

func (v *verifier) checkConstant(index int) {
	slots := 1
	if bytecode.Op(v.code.Bytes[v.bci]) == bytecode.Ldc2W {
		slots = 2
	}
	tooNew := v.class.Major < classfile.Java5 && v.class.Pool.Tag(index) == classfile.TagClass
	v.checkEntry(index, bytecode.ConstantKind(&v.class.Pool, index).Slots() == slots && !tooNew)
}

func dimensions(name string) int { return len(name) - len(strings.TrimLeft(name, "[")) }

func (v *verifier) checkCreation(in bytecode.Instr) {
	name := v.class.Pool.Text(int(in.A))
	switch {
	case in.Op == bytecode.New && isArray(name):
		v.fail(fault{
			message: "Illegal new instruction", old: "Illegal creation of multi-dimensional array",
			reason: fmt.Sprintf("Invalid type: '%s' (constant pool %d)", name, in.A),
		})
	case in.Op == bytecode.Anewarray && dimensions(name) >= classfile.MaxDimensions:
		v.failCode("Illegal anewarray instruction, array has more than 255 dimensions", "Array with too many dimensions")
	case in.Op == bytecode.Multianewarray && !isArray(name):
		v.failCode("Illegal constant pool index in multianewarray instruction", "Illegal dimension argument")
	case in.Op == bytecode.Multianewarray && (in.B == 0 || int(in.B) > dimensions(name)):
		v.failCode(fmt.Sprint("Illegal dimension in multianewarray instruction: ", in.B), "Illegal dimension argument")
	}
}

func (v *verifier) checkSwitch() {
	padding := v.code.Bytes[v.bci+1 : (v.bci+4)&^3]
	if v.class.Major < classfile.Java7 && slices.ContainsFunc(padding, func(b byte) bool { return b != 0 }) {
		v.failCode("Nonzero padding byte in lookupswitch or tableswitch", "Non zero padding bytes in switch")
	}
	keys := bytecode.ReadSwitch(v.code.Bytes, v.bci).Keys
	for i := 1; i < len(keys); i++ {
		if keys[i-1] >= keys[i] {
			v.failCode("Bad lookupswitch instruction", "Unsorted lookup switch")
		}
	}
}

// callee returns what an invoke names. A call site has no class.
func (v *verifier) callee(op bytecode.Op, index int) (class vtype, name, descriptor string) {
	if op == bytecode.Invokedynamic {
		_, name, descriptor = v.class.Pool.Dynamic(index)
		return top, name, descriptor
	}
	classIndex, name, descriptor := v.class.Pool.Ref(index)
	return v.poolType(classIndex), name, descriptor
}

func (v *verifier) checkInvoke(op bytecode.Op, index int) {
	tag := v.class.Pool.Tag(index)
	switch op {
	case bytecode.Invokeinterface:
		v.checkEntry(index, tag == classfile.TagInterfaceMethodref)
	case bytecode.Invokedynamic:
		v.checkEntry(index, tag == classfile.TagInvokeDynamic)
	default:
		v.checkEntry(index, tag == classfile.TagMethodref ||
			tag == classfile.TagInterfaceMethodref && op != bytecode.Invokevirtual && v.class.Major >= classfile.Java8)
	}
	class, name, descriptor := v.callee(op, index)
	switch extra := v.code.Bytes[v.bci+3:]; {
	case op == bytecode.Invokeinterface && int(extra[0]) != classfile.ArgSlots(descriptor)+1:
		v.failCode("Inconsistent args count operand in invokeinterface", "Inconsistent args_size for invokeinterface")
	case op == bytecode.Invokeinterface && extra[1] != 0:
		v.failCode("Fourth operand byte of invokeinterface must be zero", "")
	case op == bytecode.Invokedynamic && extra[0]|extra[1] != 0:
		v.failCode("Third and fourth operand bytes of invokedynamic must be zero", "")
	case name == "<init>" && op != bytecode.Invokespecial:
		v.failCode("Illegal call to internal method", "Must call initializers using invokespecial")
	case name == "<init>":
		if classfile.Result(descriptor) != "V" {
			v.failCode("Return type must be void in <init> method", "")
		}
	case name[0] == '<':
		v.failCode("Illegal call to internal method", "")
	case op == bytecode.Invokespecial:
		v.checkSuperCall(v.names.name(class), tag)
	}
}

func (v *verifier) checkSuperCall(class string, tag classfile.Tag) {
	if class == v.class.Name || class == v.class.Super || !v.inferring && slices.Contains(v.class.Interfaces, class) {
		return
	}
	if v.inferring {
		if !v.assume(Claim{Kind: Ancestor, To: class}) {
			v.failCode("Illegal use of nonvirtual function call", "")
		}
		return
	}
	if !v.nameAssignable(v.class.Name, class) {
		v.failCode("Bad invokespecial instruction: current class isn't assignable to reference class.", "")
	}
	if tag == classfile.TagInterfaceMethodref {
		v.failCode("Bad invokespecial instruction: interface method reference is in an indirect superinterface.", "")
	}
}
