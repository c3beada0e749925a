package front

import (
	"slices"

	"jdbg/vm/classfile"
	"jdbg/vm/jit/ir"
	"jdbg/vm/jit/mach"
	"jdbg/vm/rt"
)

// Where the profile has not seen many exceptions, the code leaves for the
// interpreter to throw one. Where it has, an exception is a path like any other:
// from a call, an athrow or a failed check, past the tests of each frame's
// handlers, to one of them or out of the compiled method.

// throwShare is taken for how often an instruction throws, if it does. The profile does not count the rest.
const throwShare = 0.15

func (b *builder) expectsThrows() bool { return b.frame.profile.Throws(b.frame.pc) != nil }

// require has a method of the helper throw unless a test holds. It returns the proof, or nil if none is needed.
func (b *builder) require(t ir.Test, raiser string, args ...*ir.Value) *ir.Value {
	if !b.expectsThrows() {
		return b.guard(t, mach.Throws)
	}
	if simplest, outcome, _ := b.decide(t); outcome != ir.Passes {
		if outcome == ir.Fails { // callers go on regardless, so they get a block that nothing reaches
			simplest = ir.Test{Cond: ir.Ne, X: b.Int(0), Y: b.Int(0)}
		}
		var passed []path
		b.split(simplest, 1-throwShare, func() { passed = append(passed, b.suspend()) }, func() {
			f := b.frame
			b.addCall(&site{args: args, fp: f.fp + f.code.FrameSize, state: b.stateAt(f.pc, 0)}, rt.OpCallStatic, b.machine.Helper(raiser), 'V')
			thrown := b.thrown()
			thrown.NonNull = true
			b.take(thrown)
		})
		b.join(passed)
	}
	return b.guard(t, mach.Rare)
}

// checked returns v for use once it has passed require.
func (b *builder) checked(v *ir.Value, t ir.Test, raiser string, args ...*ir.Value) *ir.Value {
	if proof := b.require(t, raiser, args...); proof != nil {
		return b.Make(ir.Pi, v.Type, v, proof)
	}
	return v
}

// nonNull checks a reference, and returns it for use.
func (b *builder) nonNull(v *ir.Value) *ir.Value {
	b.require(ir.Test{Cond: ir.Ne, X: v, Y: b.null()}, rt.RaiseNullPointer)
	return b.best(v)
}

func (b *builder) athrow() {
	if !b.expectsThrows() {
		b.leave(b.exit(mach.Throws))
		return
	}
	exception := b.nonNull(b.frame.at(1))
	b.effect(ir.Raise, 'V', int64(b.machine.Known.Cause), b.exit(mach.Raise), exception)
	b.throw(exception)
}

// thrown returns what the call just made has thrown, or null.
func (b *builder) thrown() *ir.Value {
	v := b.load('L', ir.AnyMemory, int64(mach.WordThrown))
	v.Class = b.machine.Known.Throwable
	return v
}

// take goes on with the exception that a call has thrown.
func (b *builder) take(thrown *ir.Value) {
	b.store('L', b.aliasOf("thrown"), int64(mach.WordThrown), b.null())
	b.throw(b.best(thrown))
}

// throw ends the path by sending an exception from the current instruction to its handler.
func (b *builder) throw(exception *ir.Value) {
	f := b.frame
	for _, handler := range f.code.Body.Handlers {
		if !handler.Covers(int(f.pc)) {
			continue
		}
		class := b.machine.Known.Object
		if handler.CatchType != 0 {
			class = f.code.Pool.Class.Loader.Classes[f.code.Pool.File.Pool.Text(handler.CatchType)]
		}
		if class == nil || class.Flags.Has(classfile.Interface) {
			b.leave(b.unwinding(exception))
			return
		}
		catches := ir.Test{Cond: ir.Instance, X: exception, Y: b.Shape(class)}
		var others []path
		goOn := func() { others = append(others, b.suspend()) }
		if slices.Contains(f.profile.Handlers(f.pc), handler.Target) {
			b.fork(catches, 1-throwShare, func() { b.enterHandler(handler.Target, exception) }, goOn)
		} else {
			b.fork(catches, coldFreq, func() { b.leave(b.unwinding(exception)) }, goOn)
		}
		if b.join(others); b.Block == nil {
			return
		}
	}
	b.throwOut(exception)
}

func (b *builder) enterHandler(target int32, exception *ir.Value) {
	operand := &b.frame.slots[b.frame.code.Body.Code.MaxLocals]
	before := *operand // the instruction's other paths still need it
	*operand = exception
	b.goTo(target)
	*operand = before
}

// throwOut takes an exception out of the current frame.
func (b *builder) throwOut(exception *ir.Value) {
	f := b.frame
	if b.monitors != f.monitors || b.wasRunning() { // it may hold monitors, which the runtime releases
		b.leave(b.unwinding(exception))
		return
	}
	if f.code.Synchronized {
		b.unlock(b.unwinding(exception))
	}
	if f.caller != nil {
		f.throws = append(f.throws, b.suspend(exception))
		return
	}
	b.effect(ir.Throw, 'V', int64(b.ticks), nil, exception)
	b.Block = nil
}

// unwinding returns an exit that has the runtime find the handler for what the current instruction has thrown.
func (b *builder) unwinding(exception *ir.Value) *ir.Exit {
	f := b.frame
	state := b.stateAt(f.pc, int(f.code.Body.Instrs[f.pc].Depth))
	state.Slots = append(state.Slots, exception)
	return &ir.Exit{State: state, Ticks: b.ticks, Reason: mach.Unwinding, Origin: f.location()}
}
