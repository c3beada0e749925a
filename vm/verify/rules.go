package verify

import (
	"fmt"
	"slices"
	"strings"

	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
)

// execute changes the current frame as an instruction does, if its types allow.
// The instruction has passed checkOperands; where it goes next is the caller's concern.
func (v *verifier) execute(in bytecode.Instr) {
	pops, pushes := in.Op.Effect()
	a := int(in.A)
	switch op := in.Op; {
	case op.IsLoad():
		v.push(v.load(a, letterType(pushes[0])))
	case op == bytecode.Astore && v.topIsReturnAddress():
		v.store(a, v.popSlot())
	case op.IsStore():
		v.store(a, v.pop(letterType(pops[0])))
	case op.IsInvoke():
		v.invoke(op, a)
	case bytecode.Getstatic <= op && op <= bytecode.Putfield:
		v.accessField(op, a)
	case bytecode.Iaload <= op && op <= bytecode.Saload:
		v.loadElement(op)
	case bytecode.Iastore <= op && op <= bytecode.Sastore:
		v.storeElement(op)
	case bytecode.Pop <= op && op <= bytecode.Swap:
		v.shuffle(op)
	case bytecode.Ireturn <= op && op <= bytecode.Return:
		v.leave(pops)
	default:
		v.executeOther(in)
	}
}

func letterType(letter byte) vtype { return kindTypes[bytecode.KindOf(string(letter))] }

func (v *verifier) topIsReturnAddress() bool {
	stack := v.frame.stack
	return len(stack) > 0 && stack[len(stack)-1].sort() == returnAddress
}

func (v *verifier) executeOther(in bytecode.Instr) {
	a := int(in.A)
	switch in.Op {
	case bytecode.AconstNull:
		v.push(null)
	case bytecode.Ldc:
		v.push(v.constantType(a))
	case bytecode.Iinc:
		v.load(a, integer)
	case bytecode.New:
		v.push(uninitialized.with(v.bci))
	case bytecode.Newarray:
		v.pop(integer)
		v.push(v.names.descriptor(bytecode.ArrayDescriptor(a)))
	case bytecode.Anewarray:
		v.pop(integer)
		element := v.class.Pool.Text(a)
		if !isArray(element) {
			element = "L" + element + ";"
		}
		v.push(v.names.descriptor("[" + element))
	case bytecode.Multianewarray:
		for range in.B {
			v.pop(integer)
		}
		v.push(v.poolType(a))
	case bytecode.Arraylength:
		v.popArray(in.Op, "", isArray)
		v.push(integer)
	case bytecode.Athrow:
		v.popAs(throwableType, "Can only throw Throwable objects")
	case bytecode.Checkcast:
		v.pop(objectType)
		v.push(v.poolType(a))
	default:
		v.applyEffect(in.Op)
	}
}

// applyEffect executes an instruction that the opcode table describes fully.
func (v *verifier) applyEffect(op bytecode.Op) {
	pops, pushes := op.Effect()
	for i := len(pops) - 1; i >= 0; i-- {
		wanted := letterType(pops[i])
		// Only the type checker lets an uninitialised object be compared or locked.
		if wanted == anyReference && (op == bytecode.Instanceof || v.inferring && op != bytecode.Ifnull && op != bytecode.Ifnonnull) {
			wanted = objectType
		}
		v.pop(wanted)
	}
	if pushes != "" {
		v.push(letterType(pushes[0]))
	}
}

func (v *verifier) constantType(index int) vtype {
	switch pool := &v.class.Pool; pool.Tag(index) {
	case classfile.TagString:
		return v.names.intern(reference, "java/lang/String")
	case classfile.TagClass:
		return v.names.intern(reference, "java/lang/Class")
	case classfile.TagMethodType:
		return v.names.intern(reference, "java/lang/invoke/MethodType")
	case classfile.TagMethodHandle:
		return v.names.intern(reference, "java/lang/invoke/MethodHandle")
	case classfile.TagDynamic:
		_, _, descriptor := pool.Dynamic(index)
		return v.names.descriptor(descriptor)
	default:
		return kindTypes[bytecode.ConstantKind(pool, index)]
	}
}

// shuffle executes pop, dup, swap and their variants. Each takes one or two
// groups of slots, and no group may split a long or double.
func (v *verifier) shuffle(op bytecode.Op) {
	pops, pushes := op.Effect()
	var taken [4]vtype
	copy(taken[:], v.frame.stack[max(0, len(v.frame.stack)-len(pops)):])
	first := 1
	if op == bytecode.Pop2 || bytecode.Dup2 <= op && op <= bytecode.Dup2X2 {
		first = 2
	}
	v.popGroup(op, first)
	v.popGroup(op, len(pops)-first)
	for i := range len(pushes) {
		if t := taken[pushes[i]-'a']; !t.isSecond() {
			v.push(t)
		}
	}
}

func (v *verifier) popGroup(op bytecode.Op, slots int) {
	if slots == 2 {
		t := v.popSlot()
		if t.isSecond() {
			v.popSlot()
			return
		}
		if !v.assignable(t, anySingle) {
			v.failInvalid("Bad type on operand stack in "+op.String(), expectingOnStack(anySingle), v.popped(t))
		}
	}
	if slots > 0 {
		v.pop(anySingle)
	}
}

// popReference pops a value that the caller goes on to examine. Inference has one message for all that can be wrong with it.
func (v *verifier) popReference() vtype {
	if v.inferring {
		return v.popSlot()
	}
	return v.pop(anyReference)
}

// popArray pops null or an array that suits an instruction.
func (v *verifier) popArray(op bytecode.Op, of string, suits func(name string) bool) vtype {
	t := v.popReference()
	if !t.isObject() || slices.ContainsFunc(v.names.members(t), func(name string) bool { return !suits(name) }) {
		message, old := "Bad type on operand stack in "+op.String(), "Expecting to find array"+of+" on stack"
		if op == bytecode.Baload || op == bytecode.Bastore || op == bytecode.Arraylength {
			v.failInvalid(message, old, v.popped(t))
		}
		v.failType(message, old, v.popped(t), arrayAccesses[(op-bytecode.Iaload)%(bytecode.Iastore-bytecode.Iaload)].wanted)
	}
	return t
}

// arrayAccesses describes iaload to saload, and likewise the stores.
var arrayAccesses = [...]struct{ elements, wanted, of string }{
	{"I", "'[I'", " of ints"}, {"J", "'[J'", " of longs"}, {"F", "'[F'", " of floats"}, {"D", "'[D'", " of doubles"},
	{"L[", "reference type", " of objects or arrays"}, {"BZ", "", " of bytes or Booleans"},
	{"C", "'[C'", " of chars"}, {"S", "'[S'", " of shorts"},
}

func (v *verifier) popElementAddress(op, first bytecode.Op) vtype {
	access := &arrayAccesses[op-first]
	v.pop(integer)
	return v.popArray(op, access.of, func(name string) bool { return isArray(name) && strings.Contains(access.elements, name[1:2]) })
}

func (v *verifier) loadElement(op bytecode.Op) {
	array := v.popElementAddress(op, bytecode.Iaload)
	if _, pushes := op.Effect(); op != bytecode.Aaload {
		v.push(letterType(pushes[0]))
		return
	}
	var elements []string
	for _, name := range v.names.members(array) {
		elements = append(elements, referenceName(name[1:]))
	}
	v.push(v.names.oneOf(elements))
}

func (v *verifier) storeElement(op bytecode.Op) {
	if pops, _ := op.Effect(); op != bytecode.Aastore {
		v.pop(letterType(pops[2]))
	} else {
		v.pop(objectType)
	}
	v.popElementAddress(op, bytecode.Iastore)
}

// leave executes a return instruction that pops the given value, if any.
func (v *verifier) leave(pops string) {
	const old = "Wrong return type in function"
	if pops == "" {
		if v.result != top {
			v.failCode("Method expects a return value", old)
		}
		if v.frame.thisUnfinished && v.method.Name == "<init>" {
			v.failCode("Constructor must call super() or this() before return", "Constructor must call super() or this()")
		}
		return
	}
	t := v.pop(letterType(pops[0]))
	if v.result == top {
		v.failType("Method does not expect a return value", old, v.popped(t), "top (from method signature)")
	}
	if !v.assignable(t, v.result) {
		v.failType("Bad return type", old, v.popped(t), v.names.describe(v.result)+" (from method signature)")
	}
}

func (v *verifier) accessField(op bytecode.Op, index int) {
	const badValue, badObject = "Bad type in putfield/putstatic", "Incompatible type for getting or setting field"
	classIndex, name, descriptor := v.class.Pool.Ref(index)
	class, value := v.poolType(classIndex), v.names.descriptor(descriptor)
	switch op {
	case bytecode.Getstatic:
		v.push(value)
	case bytecode.Putstatic:
		v.popAs(value, badValue)
	case bytecode.Getfield:
		v.checkProtected(op, v.popAs(class, badObject), class, name, descriptor)
		v.push(value)
	default:
		v.popAs(value, badValue)
		object := v.popSlot()
		// A constructor may set its own class's fields before it calls another.
		if object == uninitializedThis && class == v.this && slices.ContainsFunc(v.class.Fields, func(f classfile.Member) bool {
			return f.Is(name, descriptor)
		}) {
			return
		}
		if !v.assignable(object, class) {
			v.failType("Bad type on operand stack in putfield", badObject, v.popped(object), fmt.Sprintf("%s (constant pool %d)", v.names.describe(class), index))
		}
		v.checkProtected(op, object, class, name, descriptor)
	}
}

// checkProtected asks whether a member may be reached through an object, in case it is protected.
func (v *verifier) checkProtected(op bytecode.Op, object, class vtype, name, descriptor string) {
	// Only a superclass's members can be restricted, and one superclass is known.
	if class == v.this || class != objectType && v.class.Super == objectName {
		return
	}
	claim := Claim{Kind: ProtectedField, To: v.names.name(class), Member: name, Descriptor: descriptor}
	if op.IsInvoke() {
		claim.Kind = ProtectedMethod
	}
	for _, claim.From = range v.names.members(object) {
		// An array's clone is public.
		if claim.From == v.class.Name || class == objectType && name == "clone" && isArray(claim.From) || v.assume(claim) {
			continue
		}
		message, found := "Bad access to protected data in "+op.String(), v.popped(object)
		if name == "<init>" {
			message, found = "Bad access to protected <init> method", v.names.describe(object)
		}
		v.failType(message, "Bad access to protected data", found, v.names.describe(v.this))
	}
}

func (v *verifier) invoke(op bytecode.Op, index int) {
	const badReceiver = "Incompatible object argument for function call"
	class, name, descriptor := v.callee(op, index)
	v.params = v.params[:0]
	for param := range classfile.Params(descriptor) {
		v.params = append(v.params, v.names.descriptor(param))
	}
	for _, param := range slices.Backward(v.params) {
		v.popAs(param, "Incompatible argument to function")
	}
	switch {
	case name == "<init>":
		v.construct(class, descriptor)
	case op == bytecode.Invokespecial:
		v.popAs(v.this, "Incompatible object argument for invokespecial")
	case op == bytecode.Invokevirtual:
		v.checkProtected(op, v.popAs(class, badReceiver), class, name, descriptor)
	case op == bytecode.Invokeinterface:
		v.popAs(class, badReceiver)
	}
	if result := v.names.descriptor(classfile.Result(descriptor)); result != top {
		v.push(result)
	}
}

// construct executes the call of a constructor whose arguments have been popped.
func (v *verifier) construct(class vtype, descriptor string) {
	const wrong = "Call to wrong initialization method"
	object, finished := v.popReference(), v.this
	switch object.sort() {
	case uninitializedThis:
		if class != v.this && v.names.name(class) != v.class.Super {
			v.fail(fault{message: "Bad <init> method call", old: wrong,
				reason: fmt.Sprintf("Type %s is not assignable to %s", v.names.describe(class), v.names.describe(v.this))})
		}
	case uninitialized:
		creation, _ := bytecode.Read(v.code.Bytes, object.payload())
		finished = v.poolType(int(creation.A))
		v.checkEntry(int(creation.A), finished != top)
		if class != finished {
			call, _ := bytecode.Read(v.code.Bytes, v.bci)
			v.fail(fault{message: "Call to wrong <init> method", old: wrong, reason: fmt.Sprintf(
				"Type %s (constant pool %d) is not assignable to %s (constant pool %d)", v.names.describe(finished), creation.A, v.names.describe(class), call.A)})
		}
		v.checkProtected(bytecode.Invokespecial, finished, class, "<init>", descriptor)
	default:
		v.failInvalid("Bad operand type when invoking <init>", "Expecting to find unitialized object on stack", v.popped(object))
	}
	if !v.inferring {
		v.checkHandlers(object == uninitializedThis)
	}
	v.frame.initialize(object, finished)
}
