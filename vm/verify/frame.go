package verify

import (
	"fmt"

	"jdbg/vm/classfile"
)

// frame holds the types before an instruction. Locals past the end of the slice are top.
type frame struct {
	locals, stack []vtype
	// thisUnfinished is set until a constructor has called another.
	thisUnfinished bool
}

func (f *frame) local(slot int) vtype {
	if slot < len(f.locals) {
		return f.locals[slot]
	}
	return top
}

// setFrame makes the current frame a copy of f.
func (v *verifier) setFrame(f *frame) {
	v.frame = frame{append(v.frame.locals[:0], f.locals...), append(v.frame.stack[:0], f.stack...), f.thisUnfinished}
}

func (v *verifier) enterMethod() {
	v.setFrame(&frame{})
	f := &v.frame
	if !v.method.Flags.Has(classfile.Static) {
		f.locals = append(f.locals, v.this)
		if v.method.Name == "<init>" && v.this != objectType {
			f.locals[0], f.thisUnfinished = uninitializedThis, true
		}
	}
	for param := range classfile.Params(v.method.Descriptor) {
		f.locals = appendType(f.locals, v.names.descriptor(param))
	}
	v.result = v.names.descriptor(classfile.Result(v.method.Descriptor))
}

func (v *verifier) push(t vtype) {
	if v.frame.stack = appendType(v.frame.stack, t); len(v.frame.stack) > v.code.MaxStack {
		v.fail(fault{message: "Operand stack overflow", reason: "Exceeded max stack size.", current: v.before()})
	}
}

func (v *verifier) popSlot() vtype {
	depth := len(v.frame.stack) - 1
	if depth < 0 {
		v.fail(fault{message: "Operand stack underflow", reason: "Attempt to pop empty stack.", current: v.before()})
	}
	t := v.frame.stack[depth]
	v.frame.stack = v.frame.stack[:depth]
	return t
}

// pop pops a value that must be assignable to wanted, and returns its own type.
func (v *verifier) pop(wanted vtype) vtype { return v.popAs(wanted, "") }

// popAs is pop with the words that inference uses for an object of the wrong class.
func (v *verifier) popAs(wanted vtype, incompatible string) vtype {
	if wanted.isWide() {
		v.popSlot() // a first half always has its second above it
	}
	t := v.popSlot()
	if t != wanted && !v.assignable(t, wanted) {
		if incompatible == "" || !t.isObject() || !wanted.isObject() {
			incompatible = expectingOnStack(wanted)
		}
		v.failType("Bad type on operand stack", incompatible, v.popped(t), v.names.describe(wanted))
	}
	return t
}

func expectingOnStack(wanted vtype) string {
	what := "object/array"
	switch wanted {
	case anySingle:
		return "Attempt to split long or double on the stack"
	case integer:
		what = "integer"
	case float:
		what = "float"
	case long:
		what = "long"
	case double:
		what = "double"
	}
	return "Expecting to find " + what + " on stack"
}

// popped describes the value that was popped last.
func (v *verifier) popped(t vtype) string {
	return fmt.Sprintf("%s (current frame, stack[%d])", v.names.describe(t), len(v.frame.stack))
}

// load returns the type of a local that must be assignable to wanted.
func (v *verifier) load(slot int, wanted vtype) vtype {
	switch {
	case wanted.isWide() && slot+1 >= len(v.frame.locals) && !v.inferring:
		v.failLocal("get long/double overflows locals", slot)
	case slot >= v.code.MaxLocals:
		v.failLocal("Local variable table overflow", slot)
	}
	t := v.loadSlot(slot, wanted)
	if wanted.isWide() {
		v.loadSlot(slot+1, wanted.second())
	}
	return t
}

func (v *verifier) loadSlot(slot int, wanted vtype) vtype {
	t := v.frame.local(slot)
	if !v.assignable(t, wanted) {
		register := fmt.Sprint(slot)
		if wanted.isWide() {
			register = fmt.Sprintf("pair %d/%d", slot, slot+1)
		}
		old := "Register " + register + " contains wrong type"
		if t.sort() == returnAddress && wanted == anyReference {
			old = "Cannot load return address from register " + register
		} else if slot >= len(v.frame.locals) {
			old = "Accessing value from uninitialized register " + register
		}
		v.failType("Bad local variable type", old,
			fmt.Sprintf("%s (current frame, locals[%d])", v.names.describe(t), slot), v.names.describe(wanted))
	}
	return t
}

func (v *verifier) failLocal(message string, slot int) {
	v.fail(fault{message: message, reason: fmt.Sprintf("Local index %d is invalid", slot)})
}

// store sets a local, and spoils any long or double that it overlaps.
func (v *verifier) store(slot int, t vtype) {
	f, last := &v.frame, slot
	if t.isWide() {
		last++
	}
	if last >= v.code.MaxLocals {
		v.failLocal("Local variable table overflow", slot)
	}
	if missing := last + 1 - len(f.locals); missing > 0 {
		f.locals = append(f.locals, make([]vtype, missing)...)
	}
	if f.locals[slot].isSecond() {
		f.locals[slot-1] = top
	}
	if f.locals[last].isWide() {
		f.locals[last+1] = top
	}
	appendType(f.locals[:slot], t)
}

// initialize gives every copy of a new object its finished type.
func (f *frame) initialize(unfinished, finished vtype) {
	for _, slots := range [...][]vtype{f.locals, f.stack} {
		for i, t := range slots {
			if t == unfinished {
				slots[i] = finished
			}
		}
	}
	if unfinished == uninitializedThis {
		f.thisUnfinished = false
	}
}
