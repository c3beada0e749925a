package rt

import (
	"strings"

	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/heap"
)

// Quicken resolves the instruction at the top frame's PC, initialises the
// class that it needs, and rewrites it to a quick operation. The rewritten
// instruction is only a cache: what Java can observe is kept in the pool.
func (t *Thread) Quicken() error {
	frame := t.Top()
	code, pc := frame.Code, frame.PC
	var q quickener // filled in place: copying a freshly built one would stall on its narrow fields
	q.Thread, q.code, q.pool, q.pc, q.in, q.index = t, code, code.Pool, pc, code.Instrs[pc], int(code.Instrs[pc].A)
	var err error
	switch op := q.in.Quick; op {
	case bytecode.Ldc:
		err = q.constant()
	case bytecode.Getstatic, bytecode.Putstatic, bytecode.Getfield, bytecode.Putfield:
		err = q.field(op)
	case bytecode.Invokedynamic:
		err = q.callSite()
	case bytecode.Invokevirtual, bytecode.Invokespecial, bytecode.Invokestatic, bytecode.Invokeinterface:
		err = q.call(op)
	case bytecode.Newarray:
		const byArrayType = "    ZCFDBSIJ"
		q.in.Quick, q.in.A = OpNewArray, int32(t.Machine.ArrayOf(t.Machine.Primitive(byArrayType[q.index])).Shape)
	default:
		err = q.classOperand(op)
	}
	if err == nil {
		code.set(pc, &q.in)
		if hook := t.Machine.Hooks.Resolved; hook != nil && code.Instrs[pc].Op == OpHook {
			hook(t)
		}
	}
	return err
}

type quickener struct {
	*Thread
	code  *Code
	pool  *Pool
	pc    int32
	in    Instr
	index int // the instruction's operand in the class file
}

func (q *quickener) require(c *Class) error {
	if err := q.Initialize(c); err != nil {
		return err
	}
	// An initialiser's own code is never run by another thread.
	if method := q.code.Method; c.State != Initialized && (method.Class != c || method.Name != "<clinit>") {
		q.Machine.provisional = append(q.Machine.provisional, provisionalLink{q.code, q.pc, c})
	}
	return nil
}

func (q *quickener) constant() error {
	handle, err := q.ResolveConstant(q.pool, q.index)
	if err != nil {
		return err
	}
	q.in.Quick, q.in.Type, q.in.A = OpGetStatic, 'L', int32(handle)
	if file := &q.pool.File.Pool; file.Tag(q.index) == classfile.TagDynamic {
		if _, _, descriptor := file.Dynamic(q.index); !IsReference(descriptor[0]) {
			value, _ := q.Machine.Unbox(q.Machine.Heap.Get(handle), descriptor[0])
			q.in.setConstant(descriptor[0], value)
		}
	}
	return nil
}

func staticness(static bool) string {
	if static {
		return "static"
	}
	return "non-static"
}

func (q *quickener) field(op bytecode.Op) error {
	entry, err := q.ResolveField(q.pool, q.index)
	if err != nil {
		return err
	}
	f := entry.Field
	static := op == bytecode.Getstatic || op == bytecode.Putstatic
	if f.IsStatic() != static {
		return WithEvidence(changedStaticness(f.Class, f.Member), Throw(IncompatibleClassChangeError, "Expected %s field %v.%s", staticness(static), entry.Class, f.Name))
	}
	if op == bytecode.Putstatic || op == bytecode.Putfield {
		if err := checkFinalUpdate(q.code.Method, entry.Class, f); err != nil {
			return err
		}
	}
	if static {
		if err := q.require(f.Class); err != nil {
			return err
		}
		if f.Class.State == Initializing {
			q.noteStaticAccess(f, Location{q.code, q.pc}, op == bytecode.Putstatic)
		}
	}
	if err := q.Machine.constrainUse(q.pool.Class, entry.Class, f.Class, f.Member); err != nil {
		return err
	}
	q.in.Type, q.in.A = f.Type, int32(f.Offset)
	if f.Type == '[' {
		q.in.Type = 'L'
	}
	switch {
	case op == bytecode.Getstatic:
		q.in.Quick = OpGetStatic
	case op == bytecode.Putstatic:
		q.in.Quick = OpPutStatic
	case op == bytecode.Putfield:
		q.in.Quick = OpPutField
	case SizeOfType(f.Type) == 4:
		q.in.Quick = OpGetField32
	default:
		q.in.Quick = OpGetField
	}
	return nil
}

func (q *quickener) classOperand(op bytecode.Op) error {
	m := q.Machine
	c, err := q.ResolveClass(q.pool, q.index)
	if err != nil {
		return err
	}
	switch op {
	case bytecode.New:
		if c.Flags.Has(classfile.Abstract | classfile.Interface) {
			return WithEvidence(&Changed{Class: c, Was: "a concrete class", Is: "an " + c.Kind()}, Throw("java/lang/InstantiationError", "%v", c))
		}
		if err := q.require(c); err != nil {
			return err
		}
		q.in.Quick, q.in.A, q.in.B = OpNew, int32(c.Shape), int32(m.Heap.InstanceSize(c.Shape))
		if c.Finalizable {
			q.callHelper(m.Helper("newFinalizable"), c, 0)
		} else if m.IsNumbered(c) {
			q.callHelper(m.Helper("allocatePlain"), c, 0)
		}
	case bytecode.Anewarray:
		q.in.Quick, q.in.A = OpNewArray, int32(m.ArrayOf(c).Shape)
	case bytecode.Multianewarray:
		maker := m.Helper("fast$newMatrix")
		if q.in.B != 2 {
			maker = m.multiArrayMaker(int(q.in.B))
		}
		q.callHelper(maker, c, q.in.B)
	case bytecode.Checkcast:
		q.in.Quick, q.in.A = OpCheckCast, int32(c.Shape)
	case bytecode.Instanceof:
		q.in.Quick, q.in.A = OpInstanceOf, int32(c.Shape)
	}
	return nil
}

// callHelper turns an allocation that is too intricate for every tier to repeat into a call, with the class as its last argument.
func (q *quickener) callHelper(method *Method, c *Class, args int32) {
	site := q.pool.newCallSite()
	q.pool.Settle(site, &Entry{Method: method, Object: q.Machine.mirrorHandle(c)})
	q.in.Quick, q.in.Type, q.in.A, q.in.B = OpCallAppendix, 'L', int32(site), args*SlotSize
}

func (q *quickener) setResult(descriptor string) {
	if q.in.Type = classfile.Result(descriptor)[0]; q.in.Type == '[' {
		q.in.Type = 'L'
	}
}

func (q *quickener) callSite() error {
	q.index = int(q.code.Body.Instrs[q.pc].A) // since A is the site's own entry
	if q.in.A == 0 {
		q.in.A = int32(q.pool.newCallSite())
		q.code.set(q.pc, &q.in)
	}
	site := int(q.in.A)
	if entry := q.pool.inherited[q.index]; entry != nil {
		q.pool.Settle(site, entry)
	}
	if _, err := q.pool.resolve(site, func() (*Entry, error) { return nil, q.bootstrap(q.pool, site, q.index) }); err != nil {
		return err
	}
	_, _, descriptor := q.pool.File.Pool.Dynamic(q.index)
	q.setResult(descriptor)
	q.in.Quick = OpCallAppendix
	return nil
}

func (q *quickener) call(op bytecode.Op) error {
	entry, err := q.ResolveMethod(q.pool, q.index, op)
	if err != nil {
		return err
	}
	class, name, descriptor := q.pool.File.Pool.Ref(q.index)
	q.setResult(descriptor)
	method := entry.Method
	switch static := op == bytecode.Invokestatic; {
	case entry.Class == nil && op != bytecode.Invokevirtual:
		return NoSuchMethod(q.pool.Resolved(class).Class, name, descriptor)
	case entry.Class == nil: // linked by java.lang.invoke
		q.in.Quick = OpCallAppendix
		return nil
	case method.IsPolymorphic():
		return q.methodHandlePrimitive(method.Name)
	case method.IsStatic() != static && (op == bytecode.Invokespecial || op == bytecode.Invokeinterface):
		return NotAnInstanceMethod(method, descriptor)
	case method.IsStatic() != static:
		return WithEvidence(changedStaticness(method.Class, method.Member), WrongStaticness(method, descriptor))
	case static:
		if method.Class == q.Machine.helper.class {
			method = q.Machine.aliased(method)
		} else if method.Class.Name == "java/lang/StrictMath" && q.pool.Class.Name == "java/lang/Math" {
			method = q.Machine.moreExact(method)
		}
		if err := q.require(method.Class); err != nil {
			return err
		}
		if !q.Machine.IsHelper(q.pool.Class) {
			method = q.Machine.shortcut(method)
		}
		q.in.Quick = OpCallStatic
	case op == bytecode.Invokespecial:
		if method, err = selectSpecial(q.pool.Class, entry.Class, method); err != nil {
			return err
		}
		q.in.Quick = OpCallSpecial
	case method.Class.IsInterface() && method.IsVirtual():
		q.in.Quick = OpCallInterface
	case method.VTableSlot == 0 || method.Flags.Has(classfile.Final):
		q.in.Quick = OpCallSpecial
	case op == bytecode.Invokeinterface && q.code.checked: // of a method of Object
		q.in.Quick = OpCallInterface
	default:
		q.in.Quick = OpCallVirtual
	}
	if q.in.Quick == OpCallSpecial && q.needsReceiverCheck(op, method) {
		q.in.Quick = OpCallChecked
	}
	if q.in.Quick == OpCallSpecial {
		method = q.Machine.shortcut(method)
	}
	q.in.A = method.ID
	return nil
}

func (q *quickener) methodHandlePrimitive(name string) error {
	q.Machine.LoadInvokeOffsets()
	switch name {
	case "invokeBasic":
		q.in.Quick = OpInvokeBasic
	case "linkToStatic", "linkToSpecial":
		q.in.Quick = OpLinkDirect
	case "linkToVirtual", "linkToInterface":
		q.in.Quick = OpLinkVirtual
	default:
		return Throw("java/lang/UnsatisfiedLinkError", "jdbg does not make foreign-function calls")
	}
	return nil
}

// multiArrayMaker returns a hidden native that takes that many lengths and an array class.
func (m *Machine) multiArrayMaker(dimensions int) *Method {
	const name = "newMultiArray"
	class := m.helper.class
	descriptor := "(" + strings.Repeat("I", dimensions) + "Ljava/lang/Class;)Ljava/lang/Object;"
	if method := class.DeclaredMethod(name, descriptor); method != nil {
		return method
	}
	method := m.newHiddenNative(name, descriptor, func(c *Call) error {
		lengths := make([]int32, dimensions)
		for i := range lengths {
			lengths[i] = c.Int(i)
		}
		return c.ReturnRefOr(c.Thread.NewMultiArray(c.Class(dimensions), lengths))
	})
	class.Methods = append(class.Methods, method)
	return method
}

// Callee returns the method that the quick call in runs, given the address of
// its arguments. It appends the appendix, if there is one.
func (t *Thread) Callee(code *Code, in *Instr, args heap.Addr) (*Method, error) {
	m := t.Machine
	end := args + heap.Addr(in.B)
	var method *Method
	switch in.Quick {
	case OpCallStatic:
		return m.Methods[in.A], nil
	case OpCallAppendix:
		method, appendix := code.Appendix(in)
		if code.HasReceiver(in) && *m.Heap.RefAt(args) == 0 {
			return nil, NullPointer()
		}
		*m.Heap.U64(end) = uint64(m.Heap.Get(appendix))
		return method, nil
	case OpLinkDirect, OpLinkVirtual:
		if method = m.MemberMethod(*m.Heap.RefAt(end - SlotSize)); method.IsStatic() {
			return method, nil
		}
	case OpCallSpecial, OpCallChecked, OpCallVirtual, OpCallInterface:
		method = m.Methods[in.A]
	}
	receiver := *m.Heap.RefAt(args)
	switch {
	case receiver == 0:
		return nil, NullPointer()
	case in.Quick == OpInvokeBasic:
		return m.HandleEntry(receiver), nil
	case in.Quick == OpCallSpecial || in.Quick == OpLinkDirect:
		return method, nil
	}
	if err := t.checkReceiver(m.ClassOf(receiver)); err != nil || in.Quick == OpCallChecked {
		return method, err
	}
	return t.Dispatch(m.ClassOf(receiver), method)
}

// HasReceiver reports whether an OpCallAppendix was an invokevirtual, whose first argument must not be null.
func (c *Code) HasReceiver(in *Instr) bool { return int(in.A) < c.Pool.File.Pool.Len() }
