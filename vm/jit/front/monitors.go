package front

import (
	"jdbg/vm/classfile"
	"jdbg/vm/jit/ir"
	"jdbg/vm/jit/mach"
	"jdbg/vm/rt"
)

// The builder knows which monitors are held at each point, which lets an
// exception leave a frame, and a removed object go unlocked. Every compiler
// of Java balances its locking. Code that does not is left to the baseline.

const unbalanced = Unsupported("its monitors are not balanced")

func (b *builder) requireMonitors(latest *ir.Monitor) {
	if b.monitors != latest {
		panic(unbalanced)
	}
}

func (b *builder) lock(object *ir.Value, owner int32) {
	v := b.effect(ir.Lock, 'V', int64(owner), b.exit(mach.Rare), object)
	b.monitors = &ir.Monitor{Earlier: b.monitors, Object: object, Owner: owner}
	v.Monitor = b.monitors
}

// unlock releases the latest monitor, which is the given object's if there is one.
func (b *builder) unlock(exit *ir.Exit, object ...*ir.Value) {
	if v := b.effect(ir.Unlock, 'V', 0, exit, object...); b.monitors != nil {
		v.Monitor, b.monitors = b.monitors, b.monitors.Earlier
	}
}

func (b *builder) monitorExit(object *ir.Value) {
	takenHere := b.monitors != b.frame.monitors
	if takenHere && b.monitors.Object.Plain() != object.Plain() || !takenHere && !b.wasRunning() {
		panic(unbalanced)
	}
	b.unlock(b.exit(mach.Rare), object)
}

// wasRunning reports whether the current frame was there before the code was entered, at a loop.
func (b *builder) wasRunning() bool { return b.frame.caller == nil && b.Loop >= 0 }

func (b *builder) exposeMonitors() {
	for held := b.monitors; held != nil; held = held.Earlier {
		held.Exposed = true
	}
}

// onlyMovesData reports whether a method is a native that does not look at the thread's monitors.
// If it does not return at once, the runtime takes those that were elided.
func (b *builder) onlyMovesData(method *rt.Method) bool {
	return method.Flags.Has(classfile.Native) && method.Class.Loader.ID == 0 &&
		(method.Name == "arraycopy" || b.frame.code.Method.IsShortcut() && b.machine.IsHelper(method.Class))
}
