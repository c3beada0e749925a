package rt

import (
	"bytes"
	"slices"

	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/heap"
)

// Some rules of the JVMS are left to run time, and compilers keep them anyway.
// An instruction is marked for such a check only where its method does not show
// that it would pass, and never in trusted code. A method that may unbalance its
// monitors, or that catches a class which it may not use, is Irregular: only the
// interpreter runs it.

// addChecks marks the instructions of newly decoded code.
func (m *Machine) addChecks(code *Code) {
	if class := code.Pool.Class; class.Loader.isTrusted() || class.IsTrusted() {
		return
	}
	body, balanced := code.Body, code.Body.BalancesMonitors()
	code.checked = true
	code.Irregular = !balanced || slices.ContainsFunc(body.Handlers, func(h bytecode.Handler) bool { return code.forbiddenCatch(h) != nil })
	narrows, hasBooleans := slices.Contains([]byte("ZBCS"), code.Result), code.mayHoldBooleanArrays()
	for pc := range code.Instrs {
		switch in := &code.Instrs[pc]; {
		case in.Quick >= bytecode.Ireturn && in.Quick <= bytecode.Return && !balanced:
			in.Op, in.Quick = OpCheckedReturn, OpCheckedReturn
		case in.Quick == bytecode.Ireturn && narrows && !body.TopFits(pc, code.Result):
			in.Type = code.Result
		case in.Quick == bytecode.Bastore && hasBooleans && !body.TopFits(pc, 'Z'):
			in.A = int32(m.ArrayOf(m.Primitive('Z')).Shape)
		}
	}
}

// mayHoldBooleanArrays is false if the code stores no bytes, or the verifier could not have given any value that type.
func (c *Code) mayHoldBooleanArrays() bool {
	has := func(test func(bytecode.Instr) bool) bool { return slices.ContainsFunc(c.Body.Instrs, test) }
	return has(func(in bytecode.Instr) bool { return in.Op == bytecode.Bastore }) && (bytes.Contains(c.Body.Pool.Raw(), []byte("[Z")) ||
		has(func(in bytecode.Instr) bool {
			return in.Op == bytecode.Newarray && bytecode.ArrayDescriptor(int(in.A)) == "[Z"
		}))
}

// RequiredReceiver is the interface that the receiver of a quick call must be checked for, or nil.
// Dispatch checks only for the interface that declares the method, and a call may name one that inherits it, even from Object.
func (c *Code) RequiredReceiver(pc int32) *Class {
	quick := c.Instrs[pc].Quick
	if !c.checked || quick != OpCallChecked && quick != OpCallInterface {
		return nil
	}
	source := &c.Body.Instrs[pc]
	if source.Op == bytecode.Invokespecial {
		return c.Pool.Class
	}
	if named := c.Pool.Resolved(int(source.A)); source.Op == bytecode.Invokeinterface && (quick == OpCallChecked || named.Class != named.Method.Class) {
		return named.Class
	}
	return nil
}

// needsReceiverCheck reports whether a call without dispatch takes a receiver whose type is an interface.
// The verifier lets any object pass for that.
func (q *quickener) needsReceiverCheck(op bytecode.Op, method *Method) bool {
	if !q.code.checked {
		return false
	}
	if op == bytecode.Invokeinterface {
		return true
	}
	return op == bytecode.Invokespecial && q.pool.Class.IsInterface() && method.Name != "<init>"
}

// checkReceiver makes any check of the call that the top frame is at.
func (t *Thread) checkReceiver(receiver *Class) error {
	frame := t.Top()
	switch required := frame.Code.RequiredReceiver(frame.PC); {
	case required == nil || receiver.IsSubtypeOf(required):
		return nil
	case frame.Code.Body.Instrs[frame.PC].Op == bytecode.Invokeinterface:
		return doesNotImplement(receiver, required)
	default:
		return Throw(IllegalAccessError, "Receiver class %v must be the current class or a subtype of interface %v", receiver, required)
	}
}

// CheckedReturn is OpCheckedReturn.
func (t *Thread) CheckedReturn() error {
	frame := t.Top()
	if !t.holdsOnlyMethodMonitor(frame) {
		return Throw(illegalMonitorState, "")
	}
	code := frame.Code
	top := frame.FP + heap.Addr(code.Instrs[frame.PC].Top)
	result := *t.Machine.Slot(top - heap.Addr(classfile.Slots(string(code.Result)))*SlotSize)
	if code.Body.Instrs[frame.PC].Op == bytecode.Ireturn {
		result = Int(bytecode.Narrow(result.Int(), code.Result))
	}
	*t.Machine.Slot(frame.FP) = result
	t.Return()
	return nil
}

// holdsOnlyMethodMonitor reports whether the top frame has the monitors that it started with.
func (t *Thread) holdsOnlyMethodMonitor(frame *Frame) bool {
	own := t.Locks()[t.firstLockOf(frame.FP):]
	if frame.Code.Synchronized {
		return len(own) == 1 && own[0].owner&LockOfMethod != 0
	}
	return len(own) == 0
}

// forbiddenCatch returns a handler's class if the code may not use it, or else nil. Verifying has loaded it.
func (c *Code) forbiddenCatch(h bytecode.Handler) *Class {
	if h.CatchType == 0 {
		return nil
	}
	from := c.Pool.Class
	if caught := from.Loader.Classes[c.Body.Pool.Text(h.CatchType)]; caught != nil && !from.canAccess(caught) {
		return caught
	}
	return nil
}

// checkCatch fails if the top frame, which is Irregular, has come to a handler from pc only because it could not resolve its class.
func (t *Thread) checkCatch(pc int32) error {
	frame := t.Top()
	for _, h := range frame.Code.Body.Handlers {
		if class := frame.Code.forbiddenCatch(h); class != nil && h.Covers(int(pc)) && h.Target == frame.PC {
			return t.Machine.CheckClassAccess(frame.Code.Pool.Class, class)
		}
	}
	return nil
}
