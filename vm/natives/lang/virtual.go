package lang

import (
	"slices"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
)

// bindVirtualThreads binds continuations, on which the library builds virtual threads, and scoped values.
func bindVirtualThreads(table *bind.Table) {
	table.Natives("jdk/internal/vm/ContinuationSupport", bind.Methods{"isSupported0": bind.Constant(rt.Bool(true))})
	table.Natives("jdk/internal/vm/Continuation", bind.Methods{
		"registerNatives": bind.Nothing,
		"enterSpecial":    enterContinuation,
		"doYield":         (*rt.Call).YieldContinuation,
		"pin":             changePins(+1),
		"unpin":           changePins(-1),
		"isPinned0": func(c *rt.Call) error {
			found, pin := c.Thread.PinOf(func(continuation heap.Ref) bool { return c.Object(continuation).Ref("scope") == c.Ref(0) })
			if found == 0 {
				pin = rt.NotPinned
			}
			return c.ReturnInt(int32(pin))
		},
	})
	virtual := bind.Methods{"takeVirtualThreadListToUnblock": func(c *rt.Call) error { return c.ReturnRefOr(c.Thread.TakeUnblocked()) }}
	virtual["notifyJvmtiStart"] = func(c *rt.Call) error { c.Thread.Reach(rt.ThreadStarted); return nil }
	virtual["notifyJvmtiEnd"] = func(c *rt.Call) error { c.Thread.Reach(rt.ThreadEnding); return nil }
	// These tell HotSpot's tool interface and its flight recorder.
	for _, name := range []string{
		"registerNatives", "notifyJvmtiMount", "notifyJvmtiUnmount",
		"notifyJvmtiHideFrames", "notifyJvmtiDisableSuspend", "postPinnedEvent",
	} {
		virtual[name] = bind.Nothing
	}
	table.Natives("java/lang/VirtualThread", virtual)
	table.Natives("java/lang/Thread", bind.Methods{
		"currentCarrierThread": func(c *rt.Call) error { return c.ReturnRef(c.Thread.Java().Self) },
		"setCurrentThread":     func(c *rt.Call) error { c.Heap.Set(c.Thread.Mounted, c.Ref(1)); return nil },

		"scopedValueCache":               func(c *rt.Call) error { return c.ReturnRef(c.Thread.Java().Ref(rt.InjectedCache)) },
		"setScopedValueCache":            func(c *rt.Call) error { c.Thread.Java().SetRef(rt.InjectedCache, c.Ref(0)); return nil },
		"findScopedValueBindings":        findScopedValueBindings,
		"ensureMaterializedForStackWalk": bind.Nothing,
	})
}

func enterContinuation(c *rt.Call) error {
	if resumes := c.Bool(1); resumes {
		return c.Thaw()
	}
	return c.Become(c.Code.Method.Class.DeclaredMethod("enter", "(Ljdk/internal/vm/Continuation;Z)V"), c.Arg(0), c.Arg(1))
}

func changePins(by int32) rt.Native {
	return func(c *rt.Call) error {
		continuation := c.Object(c.Thread.Java().Ref("cont"))
		if continuation.Self == 0 {
			return nil
		}
		pins := continuation.Int(rt.InjectedPins) + by
		if pins < 0 {
			return rt.Throw(rt.IllegalStateException, "Not pinned")
		}
		continuation.SetInt(rt.InjectedPins, pins)
		return nil
	}
}

// findScopedValueBindings recovers the bindings from the innermost frame that was given some.
func findScopedValueBindings(c *rt.Call) error {
	binders := []string{"java/lang/Thread", "java/lang/VirtualThread", "java/lang/ScopedValue$Carrier"}
	c.Thread.Deoptimize()
	for a := range c.Thread.MountedActivations {
		if method := a.Code.Method; method.Name == "runWith" && slices.Contains(binders, method.Class.Name) {
			return c.Return(*c.Slot(a.FP + rt.SlotSize))
		}
	}
	return c.ReturnRef(0)
}
