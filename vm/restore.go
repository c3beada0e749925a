package vm

import (
	"jdbg/vm/jit"
	"jdbg/vm/world"
)

// State lists the Go values that, with the arena, hold all that a program can observe.
func (v *VM) State() []any { return append([]any{v.Machine}, v.natives.State()...) }

// Restore calls load, which puts back an earlier State and arena, and then starts compiling afresh:
// machine code is full of assumptions that going back can undo.
func (v *VM) Restore(load func()) error {
	if v.JIT == nil {
		load()
		v.Restored(0)
		return nil
	}
	options := *v.Options
	options.PerfMap = false // its file is taken
	compiler, err := jit.New(&options)
	if err != nil {
		return err
	}
	v.JIT.Close()
	v.Heap.ForgetProfiles()
	load()
	v.JIT = compiler
	compiler.Attach(v.Machine)
	v.Restored(compiler.MethodEntry())
	return nil
}

// ReplayTowards runs a replay some way towards a goal, without looking at posts. It reports false once there is nothing more to run.
func (v *VM) ReplayTowards(goal world.Moment) bool {
	t := v.Replay(goal)
	if t != nil {
		v.runSlice(t)
	}
	return t != nil
}
