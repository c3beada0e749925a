package lang

import (
	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
)

func bindReferences(table *bind.Table) {
	references := bind.Methods{
		"refersTo0": func(c *rt.Call) error { return c.ReturnBool(c.Heap.Referent(c.Ref(0)) == c.Ref(1)) },
		"clear0":    func(c *rt.Call) error { c.Fields(0).SetRef("referent", 0); return nil },
		"hasReferencePendingList": func(c *rt.Call) error {
			return c.ReturnBool(c.Heap.Get(c.Heap.References.Pending) != 0)
		},
		"getAndClearReferencePendingList": func(c *rt.Call) error {
			pending := c.Heap.Get(c.Heap.References.Pending)
			c.Heap.Set(c.Heap.References.Pending, 0)
			return c.ReturnRef(pending)
		},
		"waitForReferencePendingList": func(c *rt.Call) error {
			if c.Heap.Get(c.Heap.References.Pending) == 0 {
				return c.Thread.WaitIn(&c.ReferenceWaiters, rt.AwaitingWorld)
			}
			return nil
		},
	}
	table.Natives("java/lang/ref/Finalizer", bind.Methods{
		"isFinalizationEnabled": func(c *rt.Call) error { return c.ReturnBool(!c.Options.NoFinalizers) },
		"reportComplete":        bind.Nothing, // to HotSpot's flight recorder
	})
	table.Natives("java/lang/ref/Reference", references)
	table.Natives("java/lang/ref/PhantomReference", references)
}
