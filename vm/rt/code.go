package rt

import (
	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/slab"
)

// Code is one version of a method's body, ready to run.
//
// A frame of it is a run of eight-byte slots on the thread's value stack: the
// locals, two spare slots, then the operands. A long or a double takes two
// slots and lives in the first. A callee's frame starts at its arguments, and
// leaves its result in its first slot.
type Code struct {
	ID     int32
	Method *Method
	Pool   *Pool
	Body   *bytecode.Body // nil if Native is not
	Instrs []Instr        // one for each of Body.Instrs
	Native Native

	// In bytes from the start of the frame.
	StackBase, FrameSize int32
	// Countdown is the calls and loop iterations left before the interpreter
	// gives the compiler a say. At zero or less every call takes the slow path, unless it is Brief.
	Countdown    int32
	Result       byte // the first character of the result's descriptor
	Synchronized bool
	// Hidden code is left out of stack traces.
	Hidden bool
	// Irregular code needs checks that only the interpreter makes: see checks.go.
	Irregular bool
	checked   bool // it is not trusted to keep the rules
	isEntry   bool // of a continuation
	// Rebuilt is set once a frame has come back from optimised code, which keeps only the locals that Body.Keeps.
	Rebuilt bool
	// Brief code takes less to interpret than to enter compiled, so an interpreted caller does not.
	Brief bool
	// ExpectedHot is set if start-up usually runs the code often enough to pay for compiling it.
	ExpectedHot bool
	// Tier belongs to the compiler.
	Tier any

	args       []argument
	hooks      map[int32]int
	observer   *observer
	ordinary   []bool // by PC: whether it can be reached without a throw
	conditions map[int32][]*Condition
	slotMaps   []*slotMap // by PC, for those that have been asked for
}

// argument is where a parameter starts out; the receiver is the first.
type argument struct {
	offset heap.Addr
	isRef  bool
}

// SlotSize is the bytes in a slot of a frame.
const SlotSize = 8

const spareSlots = 2

// Instr is an instruction as the interpreter and the compilers see it.
type Instr struct {
	// Op is what the interpreter dispatches on: Quick, or OpHook.
	Op bytecode.Op
	// Quick is the bytecode's operation until it is resolved, and then one of those below.
	Quick bytecode.Op
	// Type is the descriptor letter of a field, constant or call result, or what an ireturn must narrow to.
	Type byte
	// Top is the offset in the frame of the first free operand slot.
	Top int32
	// A and B are as in bytecode.Instr, but locals are byte offsets and B of a call is its arguments' bytes.
	// A of a bastore that must keep one bit of a boolean is the shape of boolean[].
	A, B int32
}

// The quick operations.
const (
	OpHook      bytecode.Op = 0xd0 + iota // a debugger wants to see this instruction
	OpStop                                // ends a single step
	OpConst                               // A, B: the low and high bits
	OpGetStatic                           // A: the address; reference constants too
	OpPutStatic                           // A: the address
	OpGetField                            // A: the offset
	OpGetField32
	OpPutField
	OpNew           // A: the shape; B: the size
	OpNewArray      // A: the array's shape
	OpCheckCast     // A: the class's shape
	OpInstanceOf    // A: the class's shape
	OpCheckedReturn // any return, in a method that may unbalance its monitors
	OpCallStatic    // A: the method's ID
	OpCallSpecial   // as OpCallStatic, after a null check
	OpCallChecked   // as OpCallSpecial, after checking for Code.RequiredReceiver
	OpCallVirtual   // A: the resolved method's ID
	OpCallInterface
	OpCallAppendix // A: an index for Code.Appendix
	OpInvokeBasic
	OpLinkDirect  // the last argument is a MemberName, which is not passed on
	OpLinkVirtual // the same, with dispatch
)

// IsCall reports whether a quick operation is a call.
func IsCall(op bytecode.Op) bool { return op >= OpCallStatic && op <= OpLinkVirtual }

// IsUnresolved reports whether an operation must go through Thread.Quicken before it can run.
func IsUnresolved(op bytecode.Op) bool {
	return op == bytecode.Ldc || op >= bytecode.Getstatic && op <= bytecode.Anewarray ||
		op == bytecode.Checkcast || op == bytecode.Instanceof || op == bytecode.Multianewarray
}

// NoteNull marks a checkcast or instanceof that has met null, which passes without resolving its class.
func (in *Instr) NoteNull() { in.B = 1 }

// HasOnlyMetNull reports whether an instruction is still unresolved after NoteNull.
func (in *Instr) HasOnlyMetNull() bool {
	return (in.Quick == bytecode.Checkcast || in.Quick == bytecode.Instanceof) && in.B != 0
}

// Appendix returns the method that an OpCallAppendix calls, and the extra last argument.
func (c *Code) Appendix(in *Instr) (*Method, heap.Handle) {
	entry := c.Pool.entry(int(in.A))
	return entry.Method, entry.Object
}

// Prepare returns a method's code, decoding it if need be. It has no effect that Java can see.
func (m *Machine) Prepare(method *Method) (*Code, error) {
	if method.Code != nil {
		return method.Code, nil
	}
	code, err := m.makeCode(method)
	if err != nil {
		return nil, err
	}
	class := method.Class
	code.Method, code.Pool, code.Result = method, class.Pool, method.ResultType()
	code.Synchronized = method.Flags.Has(classfile.Synchronized)
	code.Hidden = code.Hidden || class.Hidden || class.isHelper || method.isSwitch()
	if code.Native != nil {
		code.describeArguments()
		code.isEntry = method.Name == "enterSpecial" && method.isSwitch()
	} else {
		m.addChecks(code)
		code.ExpectedHot = code.ExpectedHot || class.isHelper && method.IsShortcut()
		code.Countdown = m.InitialCountdown(code)
	}
	code.ID = int32(len(m.Codes))
	m.Codes = append(m.Codes, code)
	method.Code = code
	m.observe(code)
	if m.Hooks.CodePrepared != nil {
		m.Hooks.CodePrepared(code)
	}
	return code, nil
}

const hiddenAnnotation = "Ljdk/internal/vm/annotation/Hidden;"

func (m *Machine) makeCode(method *Method) (*Code, error) {
	switch native := m.runners.Bind(method); {
	case native != nil && !method.rewritten:
		return &Code{Native: native, Hidden: method.HasJDKAnnotation(hiddenAnnotation)}, nil
	case method.Flags.Has(classfile.Native):
		return &Code{Native: unbound}, nil
	case method.Flags.Has(classfile.Abstract):
		return &Code{Native: abstract, Hidden: true}, nil
	}
	if code := m.preloader.take(method); code != nil {
		return code, nil
	}
	code, err := decoder{}.decode(method.Class.File, method.Member, method.Class.Loader.IsJDK())
	if err != nil {
		return nil, Throw("java/lang/VerifyError", "(class: %s, method: %s signature: %s) %v", method.Class.Name, method.Name, method.Descriptor, err)
	}
	return code, nil
}

// InitialCountdown is the Countdown of code that has not run yet.
func (m *Machine) InitialCountdown(code *Code) int32 {
	if m.Compiler != nil {
		return m.Compiler.Threshold(code)
	}
	return 1 << 30
}

func unbound(c *Call) error {
	method := c.Code.Method
	if method.Class.Loader.IsJDK() {
		return Throw("java/lang/UnsatisfiedLinkError", "jdbg does not implement '%s'", Signature(method.String(), method.Descriptor))
	}
	return WithEvidence(&NoLibrary{Method: method}, Throw("java/lang/UnsatisfiedLinkError", "'%s'", Signature(method.String(), method.Descriptor)))
}

func abstract(c *Call) error { return abstractMethod(c.ClassOf(c.Ref(0)), c.Code.Method) }

func (c *Code) describeArguments() {
	var offset heap.Addr
	if !c.Method.IsStatic() {
		c.args, offset = append(c.args, argument{0, true}), SlotSize
	}
	for param := range classfile.Params(c.Method.Descriptor) {
		c.args = append(c.args, argument{offset, IsReference(param[0])})
		offset += heap.Addr(classfile.Slots(param)) * SlotSize
	}
	c.StackBase = int32(offset) + spareSlots*SlotSize
	c.FrameSize = c.StackBase
}

// decoder has the slabs to decode into, which may be nil.
type decoder struct {
	sources *slab.Of[bytecode.Instr]
	instrs  *slab.Of[Instr]
	codes   *slab.Of[Code]
}

// decode fills in what depends on the class file alone.
func (d decoder) decode(file *classfile.Class, method *classfile.Member, inJDK bool) (*Code, error) {
	body, err := bytecode.DecodeIn(d.sources, file, method)
	if err != nil {
		return nil, err
	}
	c := d.codes.New(Code{Body: body, Hidden: inJDK && method.Attributes.HasAnnotation(hiddenAnnotation)})
	c.StackBase = int32(body.Code.MaxLocals+spareSlots) * SlotSize
	c.FrameSize = c.StackBase + int32(body.Code.MaxStack+1)*SlotSize // with room for an appendix
	c.Instrs = d.instrs.Make(len(body.Instrs))
	for pc := range c.Instrs {
		c.unresolve(&c.Instrs[pc], int32(pc))
	}
	c.Brief = isBrief(body)
	return c, nil
}

// isBrief allows one call, since that only moves the cost of entering compiled code.
func isBrief(body *bytecode.Body) bool {
	const most = 16
	if len(body.Instrs) > most {
		return false
	}
	calls := 0
	for pc, in := range body.Instrs {
		if in.Op.IsInvoke() {
			calls++
		} else if in.Op.IsBranch() && int(in.A) <= pc {
			return false
		}
	}
	return calls <= 1
}

func (c *Code) unquicken(pc int32) {
	var in Instr
	c.unresolve(&in, pc)
	c.set(pc, &in)
}

// unresolve gives a zero Instr the form that an instruction has before it first runs.
func (c *Code) unresolve(in *Instr, pc int32) {
	source := &c.Body.Instrs[pc]
	in.Quick, in.Top, in.A, in.B = source.Op, c.StackBase+int32(source.Depth)*SlotSize, source.A, int32(source.B)
	constant := func(typ byte, v Value) { in.setConstant(typ, v) }
	switch op := source.Op; op {
	case bytecode.Iload, bytecode.Lload, bytecode.Fload, bytecode.Dload, bytecode.Aload, bytecode.Iinc,
		bytecode.Istore, bytecode.Lstore, bytecode.Fstore, bytecode.Dstore, bytecode.Astore:
		in.A *= SlotSize
	case bytecode.AconstNull:
		constant('L', 0)
	case bytecode.Sipush:
		constant('I', Int(source.A))
	case bytecode.Lconst0, bytecode.Lconst1:
		constant('J', Long(int64(op-bytecode.Lconst0)))
	case bytecode.Fconst0, bytecode.Fconst1, bytecode.Fconst2:
		constant('F', Float(float32(op-bytecode.Fconst0)))
	case bytecode.Dconst0, bytecode.Dconst1:
		constant('D', Double(float64(op-bytecode.Dconst0)))
	case bytecode.Ldc:
		pool := c.Body.Pool
		if typ := numericType(pool.Tag(int(in.A))); typ != 0 {
			constant(typ, Value(pool.Bits(int(in.A))))
		}
	case bytecode.Invokedynamic:
		in.A = 0 // its entry in the pool, once it has one
		fallthrough
	case bytecode.Invokevirtual, bytecode.Invokespecial, bytecode.Invokestatic, bytecode.Invokeinterface:
		in.B *= SlotSize
	}
	in.Op = in.Quick
}

func (in *Instr) setConstant(typ byte, v Value) {
	in.Quick, in.Type, in.A, in.B = OpConst, typ, int32(v), int32(v>>32)
}

// Constant is the value of an OpConst.
func (in *Instr) Constant() Value { return Value(uint32(in.A)) | Value(in.B)<<32 }

// set replaces an instruction, keeping its hook.
func (c *Code) set(pc int32, to *Instr) {
	in := &c.Instrs[pc]
	if in.Op != OpHook {
		in.Op = to.Quick
	}
	in.Quick, in.Type, in.A, in.B = to.Quick, to.Type, to.A, to.B
}

// Location is an instruction. In native code PC means nothing.
type Location struct {
	Code *Code
	PC   int32 // an index into Code.Instrs
}

// BCI is the bytecode offset, or -1 in native code.
func (l Location) BCI() int {
	if l.Code.Body == nil {
		return -1
	}
	return int(l.Code.Body.Instrs[l.PC].BCI)
}

// Line is the source line, -1 if unknown, or -2 in native code.
func (l Location) Line() int {
	if l.Code.Body == nil {
		return -2
	}
	return l.Code.Body.Code.LineAt(l.BCI())
}
