// Package front turns bytecode into the optimising compiler's IR, inlining as it goes.
//
// It is the only part of that compiler that reads the machine, so it runs on
// the machine's goroutine; and it only looks, resolving nothing. It follows
// the paths that the profile has seen, and puts a guard in place of each other one.
//
// Ticks are counted at compile time. Those of inlined calls are charged in a
// lump at the next merge, loop, call or return, and an exit notes how many are
// still owed, so the count is exact whenever anything can see it.
package front

import (
	"fmt"
	"runtime/debug"
	"slices"

	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/jit/ir"
	"jdbg/vm/jit/mach"
	"jdbg/vm/rt"
)

// Host is what the builder asks of the runtime.
type Host interface {
	// Profile returns nil for code that baseline code has not counted.
	Profile(code *rt.Code) *mach.Profile
	// OptimizedSize is the bytes of the code's own optimised version, or 0.
	OptimizedSize(code *rt.Code) int
	// Assume ties the compilation to something that rt.Compiler.Invalidate may name.
	Assume(dependency any)
	// Constant returns the address of a word that will follow an object.
	Constant(object heap.Ref) heap.Addr
	// Inlined reports a decision, for people to read.
	Inlined(method *rt.Method, depth int)
}

// Unsupported is the error for code that this compiler leaves to the baseline.
type Unsupported string

func (u Unsupported) Error() string { return string(u) }

type builder struct {
	*ir.Scope // its Block is nil where nothing can reach
	machine   *rt.Machine
	host      Host
	frame     *frame
	ticks     int         // owed at this point
	monitors  *ir.Monitor // held at this point
	// inlinedCalls and size, the instructions translated so far, are spent from the budgets in inline.go.
	inlinedCalls, size int

	refined map[*ir.Value][]*ir.Value // the Pis of each reference
	objects map[heap.Ref]*ir.Value
	stable  map[*ir.Value]int // how many levels of a constant array's elements are constant once set
	finals  map[finalField]*ir.Value
	aliases map[any]int32
	graphs  map[*rt.Code]*graph
	doomed  map[*ir.Block]bool // by a guard that always fails
	// elsewhere, if set, is the exit to take in place of any other.
	elsewhere *ir.Exit
}

// frame is a method that is being translated.
type frame struct {
	caller      *frame
	callerState *ir.State
	code        *rt.Code
	profile     *mach.Profile
	fp          int32
	depth       int

	pc    int32
	slots []*ir.Value // the locals, then the operands
	state *ir.State   // before the instruction at pc, once something has needed it

	graph   *graph
	arrived [][]path    // for each node of the graph
	headers []*loopHead // likewise
	node    *node       // the one that pc is in
	// returns and throws gather the paths that go back to an inlining caller.
	returns, throws []path
	// monitors is the latest that is held when the method starts, its own included.
	monitors *ir.Monitor
}

// Build returns the IR of some code, entered by a call if loop is negative and else at that PC.
// An error that is not Unsupported is a bug here.
func Build(machine *rt.Machine, host Host, code *rt.Code, loop int32) (f *ir.Func, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case Unsupported:
			err = cause
		default:
			err = fmt.Errorf("translating %v: %v\n%s", code.Method, cause, debug.Stack())
		}
	}()
	f = &ir.Func{Code: code, Loop: loop, Aliases: ir.FirstAlias}
	b := &builder{
		Scope: ir.NewScope(f), machine: machine, host: host,
		refined: map[*ir.Value][]*ir.Value{}, objects: map[heap.Ref]*ir.Value{}, stable: map[*ir.Value]int{},
		finals: map[finalField]*ir.Value{}, aliases: map[any]int32{}, graphs: map[*rt.Code]*graph{}, doomed: map[*ir.Block]bool{},
	}
	b.Block = f.NewBlock(1)
	if code.Native != nil {
		b.wholeIntrinsic(code)
		return f, nil
	}
	b.frame = b.newFrame(code, 0)
	if loop < 0 {
		copy(b.frame.slots, b.parameters(code.Method))
		b.frame.graph = b.graphOf(code)
	} else {
		b.enterLoop(loop)
	}
	b.translate()
	return f, nil
}

func (b *builder) newFrame(code *rt.Code, fp int32) *frame {
	b.host.Assume(code)
	b.Extent = max(b.Extent, fp+code.FrameSize)
	return &frame{code: code, profile: b.host.Profile(code), fp: fp, slots: slotsFor(code)}
}

func slotsFor(code *rt.Code) []*ir.Value {
	return make([]*ir.Value, code.Body.Code.MaxLocals+code.Body.Code.MaxStack+1)
}

func (b *builder) parameter(typ byte, slot int) *ir.Value {
	v := b.Block.Append(b.NewValue(ir.Param, typ))
	v.Aux = int64(slot) * rt.SlotSize
	return v
}

// parameters returns a method's arguments, one to a slot.
func (b *builder) parameters(method *rt.Method) (slots []*ir.Value) {
	if !method.IsStatic() {
		slots = append(slots, b.parameter('L', 0))
		slots[0].Known = knownAs(method.Class)
		slots[0].NonNull = true
	}
	for param := range classfile.Params(method.Descriptor) {
		v := b.parameter(ir.TypeOf(param[0]), len(slots))
		v.Known = b.declared(method.Class, param)
		slots = append(slots, []*ir.Value{v, nil}[:classfile.Slots(param)]...)
	}
	return slots
}

func (b *builder) enterLoop(pc int32) {
	body := b.frame.code.Body
	if body.Instrs[pc].Depth != 0 {
		panic(Unsupported("the loop has operands on the stack"))
	}
	for slot, kind := range body.KindsAt(int(pc), nil) {
		if typ := typeOfKind(kind); typ != 0 && body.Keeps(int(pc), slot) {
			b.frame.slots[slot] = b.parameter(typ, slot)
		}
	}
	b.frame.graph = newGraph(body, b.frame.profile, pc)
}

// typeOfKind is 0 for a slot that holds nothing worth keeping.
func typeOfKind(kind bytecode.Kind) byte {
	return [...]byte{bytecode.Int: 'I', bytecode.Long: 'J', bytecode.Float: 'F', bytecode.Double: 'D', bytecode.Ref: 'L', bytecode.ReturnAddress: 0}[kind]
}

func (f *frame) location() rt.Location { return rt.Location{Code: f.code, PC: f.pc} }

// height is the number of slots in use before the instruction at pc.
func (f *frame) height(pc int32) int {
	return f.code.Body.Code.MaxLocals + int(f.code.Body.Instrs[pc].Depth)
}

// at returns the operand n slots down; 1 is the top.
func (f *frame) at(n int) *ir.Value { return f.slots[f.height(f.pc)-n] }

// set replaces the operand n slots down; 0 is the first free one. An instruction makes its guards first.
func (f *frame) set(n int, v *ir.Value) {
	if v != nil {
		f.assign(f.height(f.pc)-n, v)
	}
}

func (f *frame) assign(slot int, v *ir.Value) {
	if f.slots[slot] = v; v != nil && slotsOf(v.Type) == 2 {
		f.slots[slot+1] = nil
	}
}

func slotsOf(typ byte) int { return int(mach.SizeOf(typ)) / 4 }

// keptSlots copies the slots that matter at pc, less some operands from the top.
func (f *frame) keptSlots(pc int32, without int) []*ir.Value {
	slots := slices.Clone(f.slots[:f.height(pc)-without])
	for local, v := range slots[:f.code.Body.Code.MaxLocals] {
		if v != nil && !f.code.Body.Keeps(int(pc), local) {
			slots[local] = nil
		}
	}
	return slots
}

func (b *builder) stateAt(pc int32, without int) *ir.State {
	f := b.frame
	state := &ir.State{Caller: f.callerState, Code: f.code, PC: pc, FP: f.fp, Slots: f.keptSlots(pc, without), Monitors: b.monitors}
	b.States = append(b.States, state)
	return state
}

// exit returns an exit that has the interpreter do the current instruction from its start.
func (b *builder) exit(reason mach.Reason) *ir.Exit {
	if b.elsewhere != nil {
		exit := *b.elsewhere
		return &exit
	}
	f := b.frame
	if f.state == nil {
		f.state = b.stateAt(f.pc, 0)
	}
	return &ir.Exit{State: f.state, Ticks: b.ticks, Reason: reason, Origin: f.location()}
}

// effect adds a value that is not pure.
func (b *builder) effect(op ir.Op, typ byte, aux int64, exit *ir.Exit, args ...*ir.Value) *ir.Value {
	v := b.Block.Append(b.NewValue(op, typ, args...))
	v.Aux, v.Exit = aux, exit
	return v
}

// leave ends the path.
func (b *builder) leave(exit *ir.Exit) {
	b.effect(ir.Leave, 'V', 0, exit)
	b.Block = nil
}

// chargeTicks charges all but keep of the ticks that are owed.
func (b *builder) chargeTicks(keep int) {
	if b.ticks > keep {
		b.effect(ir.Tick, 'V', int64(b.ticks-keep), nil)
	}
	b.ticks = keep
}

func (b *builder) trusts(guess mach.Reason) bool { return b.frame.profile.Trusts(b.frame.pc, guess) }
