package lang

import (
	"math"
	"time"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
)

func bindObject(table *bind.Table) {
	table.Natives("java/lang/Object", bind.Methods{
		"getClass":  func(c *rt.Call) error { return c.ReturnClass(c.ClassOf(c.Ref(0))) },
		"hashCode":  identityHash,
		"clone":     clone,
		"notify":    func(c *rt.Call) error { return c.Thread.Notify(c.Ref(0), false) },
		"notifyAll": func(c *rt.Call) error { return c.Thread.Notify(c.Ref(0), true) },
		"wait":      wait,
		"wait0":     wait,
	})
	table.Natives("java/lang/String", bind.Methods{"intern": func(c *rt.Call) error { return c.ReturnRef(c.Intern(c.Ref(0))) }})
	table.Natives("java/lang/StringUTF16", bind.Methods{"isBigEndian": bind.Constant(rt.Bool(false))})
	table.Natives("java/lang/Float", bind.Methods{"floatToRawIntBits": sameBits, "intBitsToFloat": sameBits})
	table.Natives("java/lang/Double", bind.Methods{"doubleToRawLongBits": sameBits, "longBitsToDouble": sameBits})
	table.Natives("java/util/concurrent/atomic/AtomicLong", bind.Methods{"VMSupportsCS8": bind.Constant(rt.Bool(true))})
	table.Natives("java/io/ObjectStreamClass", bind.Methods{
		"initNative":           bind.Nothing,
		"hasStaticInitializer": func(c *rt.Call) error { return c.ReturnBool(c.Class(0).Initializer() != nil) },
	})
}

func sameBits(c *rt.Call) error { return c.Return(c.Arg(0)) }

func identityHash(c *rt.Call) error {
	if c.Ref(0) == 0 {
		return c.ReturnInt(0)
	}
	return c.ReturnInt(c.IdentityHash(c.Ref(0)))
}

func clone(c *rt.Call) error {
	class := c.ClassOf(c.Ref(0))
	if !class.IsSubtypeOf(c.Known.Cloneable) || c.Heap.KindOf(class.Shape) >= heap.Weak {
		return rt.Throw("java/lang/CloneNotSupportedException", "%v", class)
	}
	if err := c.Thread.Reserve(c.Heap.SizeOf(c.Ref(0))); err != nil {
		return err
	}
	copied := c.Heap.Clone(c.Ref(0))
	if class.Finalizable {
		return c.BecomeHelper("finalizable", rt.Ref(copied))
	}
	return c.ReturnRef(copied)
}

// duration multiplies without overflowing.
func duration(count int64, unit time.Duration) time.Duration {
	return time.Duration(min(count, math.MaxInt64/int64(unit))) * unit
}

func negativeTimeout() error {
	return rt.Throw(rt.IllegalArgumentException, "timeout value is negative")
}

func wait(c *rt.Call) error {
	if c.Long(1) < 0 {
		return negativeTimeout()
	}
	return c.Wait(duration(c.Long(1), time.Millisecond))
}
