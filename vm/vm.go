// Package vm is a Java virtual machine that can be embedded in a Go program,
// stopped at any bytecode offset and looked into.
//
// New makes a machine, and Run runs it on the calling goroutine. Its state is
// an rt.Machine: set that machine's Hooks to watch it, Hook the instructions
// of interest, and use Frames to read and change a stopped thread. Other
// goroutines reach it through Post. The package knows no debugger.
//
// The tiers never call each other. Each runs until it meets something that is
// not its job, and returns to the loop in this file, which looks at the top of
// the thread's stack to see who is next.
package vm

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"jdbg/vm/classpath"
	"jdbg/vm/heap"
	"jdbg/vm/interp"
	"jdbg/vm/jit"
	"jdbg/vm/natives"
	"jdbg/vm/options"
	"jdbg/vm/recording"
	"jdbg/vm/rt"
	"jdbg/vm/world"
)

// Config says what to run, and where.
type Config struct {
	JDK     classpath.JDK
	Options *options.Options
	// World gives the standard streams, by default the process's, and a log to record or replay.
	World world.Config
	// Builtins, if not nil, are used in place of this jdbg's own.
	Builtins *recording.Builtins
}

// VM is a machine together with the tiers that run it.
type VM struct {
	*rt.Machine
	// JIT is nil when the machine only interprets.
	JIT *jit.Compiler

	interpreter interp.Interpreter
	natives     *natives.Library
}

// New makes a machine whose main thread is about to boot the class library.
func New(config Config) (*VM, error) {
	if config.World.Streams == (world.Streams{}) {
		config.World.Streams = world.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}
	}
	library := make(chan *natives.Library, 1)
	go func() { library <- natives.NewLibrary() }() // the other core is idle until the image is mapped
	classes := rt.EmbeddedClasses()
	if b := config.Builtins; b != nil {
		classes = rt.OwnClasses{Helper: b.Helper, Math: b.Math}
	}
	machine, err := rt.New(rt.Config{JDK: config.JDK, Options: config.Options, World: config.World, Classes: classes})
	if err != nil {
		return nil, err
	}
	v := &VM{Machine: machine, natives: <-library}
	if b := config.Builtins; b != nil {
		v.natives.OnlyIntrinsics(b.Intrinsics)
	}
	if err := v.prepareMain(); err != nil {
		v.Close()
		return nil, err
	}
	return v, nil
}

func (v *VM) prepareMain() (err error) {
	runners := rt.Runners{Bind: v.natives.Bind}
	if v.Options.Execution != options.Interpret && jit.Supported() {
		if v.JIT, err = jit.New(v.Options); err != nil {
			return err
		}
		runners.MethodEntry = v.JIT.MethodEntry()
	}
	if err := v.LoadCore(runners); err != nil {
		return err
	}
	if v.JIT != nil {
		v.JIT.Attach(v.Machine)
	}
	return natives.StartMain(v.Machine)
}

// Close frees the machine's memory. Nothing that came from it may be used afterwards.
func (v *VM) Close() {
	v.natives.Close()
	if v.JIT != nil {
		v.JIT.Close()
	}
	v.Machine.Close()
}

// Run runs the program until it halts, and returns its exit code. An error
// means that the machine itself could not go on: see Fault and world.Divergence.
func (v *VM) Run() (exitCode int, err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer v.StopCountingCPU()
	for halted := false; !halted; exitCode, halted = v.Halted() {
		if err := v.runToHaltOrFault(); err != nil {
			return 1, err
		}
	}
	v.natives.Halted()
	return exitCode, nil
}

func (v *VM) runToHaltOrFault() (err error) {
	defer func() {
		if cause := recover(); v.isPastEndOfFile(cause) {
			v.Current().InjectMemoryFault()
		} else if cause != nil {
			err = v.explainPanic(cause)
		}
	}()
	for t := v.Schedule(); t != nil; t = v.Schedule() {
		v.runSlice(t)
	}
	return nil
}

// isPastEndOfFile reports whether a panic is that of a native which touched a mapped file that has shrunk.
func (v *VM) isPastEndOfFile(cause any) bool {
	fault, ok := cause.(interface{ Addr() uintptr })
	if t := v.Current(); !ok || t == nil || t.State != rt.Runnable || t.Top().Code.Native == nil {
		return false
	}
	at := heap.Addr(fault.Addr() - uintptr(v.Heap.Pointer(0)))
	return slices.ContainsFunc(v.Heap.Mappings(), func(file heap.Span) bool { return at >= file.Start && at < file.End })
}

// runSlice runs a thread that the scheduler has chosen, until that must choose again.
func (v *VM) runSlice(t *rt.Thread) {
	if v.Budget <= 0 {
		v.interpret(t, true)
	}
	for t.CanRun() {
		v.advance(t)
	}
	if v.JIT != nil && t.State != rt.Terminated {
		v.JIT.Settle(t)
	}
}

// runMachinery does what no tier does, if that is next, and reports whether it was: unwinding, starting a method or running a native.
func runMachinery(t *rt.Thread) bool {
	switch frame := t.Top(); {
	case t.Exception != 0:
		t.Unwind(false)
	case frame.Flags&rt.Entering != 0:
		t.Start()
	case frame.Code.Native != nil:
		t.RunNative()
	default:
		return false
	}
	return true
}

// interpret moves a thread on without compiled code, by as little as it can if single is set. It reports stopping at the head of a loop.
func (v *VM) interpret(t *rt.Thread, single bool) (atLoop bool) {
	if runMachinery(t) {
		return false
	}
	frame := t.Top()
	switch watched := frame.Flags&rt.Stepping != 0 || frame.Code.Instrs[frame.PC].Op == rt.OpHook; {
	case watched && frame.Flags&rt.Reported == 0:
		t.Arrive()
		return false
	case watched || single:
		return v.interpreter.Step(t)
	}
	return v.interpreter.Run(t)
}

// runCompiled moves a thread on in compiled code, if that is next, and reports whether it was.
func runCompiled(t *rt.Thread, compiler *jit.Compiler) bool {
	switch flags := t.Top().Flags; {
	case t.Exception != 0:
		if pending := t.Unwind(true); pending != 0 {
			compiler.Catch(t, pending)
		}
	case flags&rt.Compiled != 0:
		compiler.Resume(t)
	default:
		return flags&(rt.Entering|rt.Stepping) == rt.Entering && compiler.Call(t)
	}
	return true
}

// advance hands the thread to whichever tier its top frame needs.
func (v *VM) advance(t *rt.Thread) {
	switch {
	case v.JIT != nil && runCompiled(t, v.JIT):
	case !v.interpret(t, false):
	case v.JIT != nil:
		v.JIT.Loop(t)
	default:
		t.Top().Code.Countdown = v.InitialCountdown(t.Top().Code)
	}
}

// Fault is a bug in jdbg, or a program's misuse of Unsafe.
type Fault struct {
	Cause              any
	JavaStack, GoStack string
}

func (f *Fault) Error() string {
	return fmt.Sprintf("internal error: %v\nThis is a bug in jdbg, unless the program misuses sun.misc.Unsafe.\n\n%s\n%s", f.Cause, f.JavaStack, f.GoStack)
}

func (v *VM) explainPanic(cause any) (explained error) {
	if err, ok := cause.(error); ok {
		_, diverged := errors.AsType[*world.Divergence](err)
		if _, exhausted := errors.AsType[heap.Exhausted](err); diverged || exhausted {
			return err
		}
	}
	fault := &Fault{Cause: cause, GoStack: string(debug.Stack())}
	var stack strings.Builder
	defer func() {
		_ = recover() // the stack may be what is broken
		fault.JavaStack, explained = stack.String(), fault
	}()
	if t := v.Current(); t != nil {
		for a := range t.Activations {
			if fmt.Fprintf(&stack, "\tat %v@%d (line %d)\n", a.Code.Method, a.BCI(), a.Line()); stack.Len() > 8<<10 {
				break
			}
		}
	}
	return fault
}
