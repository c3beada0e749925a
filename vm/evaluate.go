package vm

import (
	"context"
	"errors"
	"fmt"

	"jdbg/vm/heap"
	"jdbg/vm/interp"
	"jdbg/vm/jit"
	"jdbg/vm/rt"
	"jdbg/vm/world"
)

// Evaluation is a call on a stopped thread, made from a hook or a posted
// function. No other thread runs, and no hook sees it. When
// it is over the thread is as it was, however it ended.
type Evaluation struct {
	Method *rt.Method
	Args   []rt.Value // one to a slot
	// Sandboxed calls leave no trace: see sandbox.go. They never collect. Others may, and their effects stay.
	Sandboxed bool
}

// Outcome is how an evaluation ended: with a result, or else with Thrown.
type Outcome struct {
	Result rt.Value
	Thrown heap.Ref
	// Withdrawn lists the identity hashes that the sandbox drew and took back. The program will draw others.
	Withdrawn []uint64
}

// Refusal says why an evaluation was given up. It completes "the evaluation…".
type Refusal string

func (r Refusal) Error() string { return "the evaluation " + string(r) }

func refuse(format string, args ...any) error { return Refusal(fmt.Sprintf(format, args...)) }

// How often an evaluation looks at its context. To do so it must leave compiled code.
const (
	pollTicks         = 20_000
	compiledPollTicks = 500_000
)

// Evaluate makes a call on t. An error is a Refusal, or the cause of ctx's end.
// If the method itself stores to the program's state, call Machine.Alter first.
func Evaluate(ctx context.Context, t *rt.Thread, e Evaluation) (outcome Outcome, err error) {
	m := t.Machine
	r, footprint, calls := evaluator{Thread: t, ctx: ctx, stride: pollTicks}, m.Footprint(), false
	defer func() {
		if r.sandbox == nil && calls || r.sandbox != nil && r.sandbox.ranErrand || m.Footprint() != footprint {
			m.Disturb()
		}
	}()
	defer refuseTheWorld(&err)
	if compiler, compiles := m.Compiler.(*jit.Compiler); compiles && !e.Sandboxed {
		t.Deoptimize() // else the call might have the frames below it deoptimised
		r.compiler, r.stride = compiler, compiledPollTicks
	}
	r.detour = t.BeginDetour()
	defer r.detour.End()
	defer r.leaveCompiledCode()
	defer func(start int64) { calls = m.Ticks() > start+1 }(m.Ticks())
	r.detour.Grant(r.stride)
	if e.Sandboxed {
		r.sandbox = newSandbox(t)
		defer r.sandbox.close(&err)
	}
	t.Call(e.Method, e.Args, func(result rt.Value, thrown heap.Ref) {
		outcome, r.done = Outcome{result, thrown, r.sandbox.drawnHashes()}, true
	})
	for !r.done && err == nil {
		err = r.advance()
	}
	if !r.done && r.sandbox == nil {
		r.leaveCompiledCode()
		r.windUp(err)
		return Outcome{}, err
	}
	return outcome, err
}

// refuseTheWorld must be deferred: it turns the panic of a replay that is asked for something new into *err.
func refuseTheWorld(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *world.Divergence:
		*err = refuse("needs a clock, a file or something else outside the program, which the past does not have")
	default:
		panic(cause)
	}
}

type evaluator struct {
	*rt.Thread
	ctx         context.Context
	detour      rt.Detour
	sandbox     *sandbox      // or nil
	compiler    *jit.Compiler // nil if the call is only interpreted
	interpreter interp.Interpreter
	stride      int64 // the ticks between looks at ctx
	done        bool
}

// advance is VM.advance without hooks. In the sandbox it runs one instruction at most.
func (r *evaluator) advance() error {
	t, m := r.Thread, r.Machine
	if _, halted := m.Halted(); halted {
		return refuse("ended the program")
	}
	if m.DiscardDoomedCode(); t.State != rt.Runnable { // System.gc waits for that, and no post runs here
		return r.wait()
	}
	if m.Budget <= 0 {
		r.detour.Grant(r.stride)
		if r.sandbox != nil {
			return errors.Join(context.Cause(r.ctx), r.sandbox.charge(pollTicks))
		}
		return context.Cause(r.ctx)
	}
	if r.sandbox != nil {
		if err := r.sandbox.admit(); err != nil {
			return err
		}
	}
	switch frame := t.Top(); {
	case frame.Code.Native != nil && t.Exception == 0 && needsOtherThreads(frame.Code.Method):
		return refuse("calls %v, which needs other threads to run", frame.Code.Method)
	case r.compiler != nil && runCompiled(t, r.compiler):
	case runMachinery(t):
	case r.sandbox != nil || frame.Code.Instrs[frame.PC].Op == rt.OpHook:
		r.interpreter.Step(t)
	case r.interpreter.Run(t) && r.compiler != nil:
		r.compiler.Loop(t)
	}
	return nil
}

// leaveCompiledCode has the rest of the call interpreted.
func (r *evaluator) leaveCompiledCode() {
	if r.compiler != nil && !r.done {
		r.compiler.Settle(r.Thread)
		r.Deoptimize()
	}
	r.compiler, r.stride = nil, pollTicks
}

func needsOtherThreads(native *rt.Method) bool {
	switch native.Class.Name {
	case "java/lang/Object":
		return native.Name == "wait" || native.Name == "wait0"
	case "jdk/internal/vm/Continuation":
		return native.Name == "doYield" || native.Name == "enterSpecial"
	}
	return false
}

func (r *evaluator) wait() error {
	switch m := r.Machine; {
	case r.State == rt.EnteringMonitor && m.MonitorOwner(r.AwaitedMonitor) != nil:
		return refuse("needs the lock of a %v, which thread %q holds", m.ClassOf(r.AwaitedMonitor), m.MonitorOwner(r.AwaitedMonitor).Name())
	case r.State == rt.AwaitingClass:
		return refuse("needs %v, which thread %q is initialising", r.AwaitedClass, r.AwaitedClass.InitializingThread().Name())
	case !r.detour.CanWait():
		return refuse("waits for another thread, and none runs during an evaluation")
	}
	defer context.AfterFunc(r.ctx, r.Machine.World.Interrupt)()
	r.detour.Wait()
	return context.Cause(r.ctx)
}
