package lang

import (
	"time"

	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
)

func bindThread(table *bind.Table) {
	table.Natives("java/lang/Thread", bind.Methods{
		"currentThread":         func(c *rt.Call) error { return c.ReturnRef(c.Heap.Get(c.Thread.Mounted)) },
		"start0":                startThread,
		"yield":                 yield,
		"yield0":                yield,
		"sleep0":                sleepNanos,
		"sleepNanos0":           sleepNanos,
		"getNextThreadIdOffset": threadIDCounter,
		"sleep":                 func(c *rt.Call) error { return sleep(c, time.Millisecond) },
		"holdsLock":             notNull(func(c *rt.Call) error { return c.ReturnBool(c.Thread.Holds(c.Ref(0))) }, 0),
		"interrupt0":            onLiveThread(0, (*rt.Thread).Interrupt),
		"getThreads":            liveThreads,
		"stop0":                 stopThread,
		"suspend0":              onLiveThread(0, func(t *rt.Thread) { t.SetSuspendedByProgram(true) }),
		"resume0":               onLiveThread(0, func(t *rt.Thread) { t.SetSuspendedByProgram(false) }),
		// The scheduler has no priorities, and there is no native thread to name.
		"setPriority0":        bind.Nothing,
		"setNativeName":       bind.Nothing,
		"clearInterruptEvent": bind.Nothing,
	})
	table.Natives(rt.HelperName, bind.Methods{"startServiceThread": startService})
	table.Intrinsics("java/lang/Thread", bind.Methods{"onSpinWait": yield})
	table.Natives("jdk/internal/misc/Unsafe", bind.Methods{"park": park, "unpark": onLiveThread(1, (*rt.Thread).Unpark)})
}

func onLiveThread(arg int, act func(*rt.Thread)) rt.Native {
	return func(c *rt.Call) error {
		if c.Ref(arg) != 0 {
			if t := c.ThreadOf(c.Ref(arg)); t != nil {
				act(t)
			}
		}
		return nil
	}
}

func stopThread(c *rt.Call) error {
	t := c.ThreadOf(c.Ref(0))
	switch t {
	case nil:
		return nil
	case c.Thread:
		return rt.Rethrow(c.Ref(1))
	}
	if t.Deoptimize(); t.State == rt.Runnable && t.Suspensions() == 0 && c.IsHelper(t.Top().Code.Method.Class) {
		c.Yield() // the helper's sequences must not be cut short
		return c.Continue(stopThread)
	}
	t.Inject(c.Ref(1))
	return nil
}

func startThread(c *rt.Call) error {
	fields := c.ThreadFields(c.Ref(0))
	t, err := c.NewThread(c.Ref(0), fields.Get("stackSize").Long())
	if err == nil {
		t.Daemon = fields.Get("daemon").Bool()
		t.Run("runThread", c.Arg(0))
	}
	return err
}

// startService starts a thread of the machine's own, which calls a method of the helper for ever.
func startService(c *rt.Call) error {
	t, err := c.NewThread(c.Ref(0), 0)
	if err == nil {
		t.Daemon = true
		t.Run("runService", c.Arg(1))
	}
	return err
}

func liveThreads(c *rt.Call) error { return c.ReturnRef(c.ThreadObjects(c.LiveThreads())) }

func yield(c *rt.Call) error {
	c.Thread.GiveWay()
	return nil
}

// threadIDCounter makes the word from which the library draws thread IDs. It is asked for once.
func threadIDCounter(c *rt.Call) error {
	mainID := int64(1)
	if c.Known.Thread.FieldNamed("PRIMORDIAL_TID") != nil {
		mainID = c.Static(c.Known.Thread, "PRIMORDIAL_TID").Long()
	}
	counter := c.Heap.NewStatic()
	*c.Slot(counter) = rt.Long(mainID + 1)
	return c.ReturnLong(int64(counter))
}

func sleepNanos(c *rt.Call) error { return sleep(c, time.Nanosecond) }

func sleep(c *rt.Call, unit time.Duration) error {
	if c.Long(0) < 0 {
		return negativeTimeout()
	}
	if err := checkSleepInterrupted(c); err != nil {
		return err
	}
	if c.Long(0) == 0 {
		return yield(c)
	}
	return c.Block(rt.Sleeping, duration(c.Long(0), unit), checkSleepInterrupted)
}

func checkSleepInterrupted(c *rt.Call) error {
	if c.Thread.Interrupted(true) {
		return rt.Throw("java/lang/InterruptedException", "sleep interrupted")
	}
	return nil
}

func park(c *rt.Call) error {
	absolute, timeout := c.Bool(1), time.Duration(c.Long(2))
	if c.Thread.TakePermit() || c.Thread.Interrupted(false) || timeout < 0 {
		return nil
	}
	if absolute {
		if timeout = duration(c.Long(2), time.Millisecond) - time.Duration(c.World.Now()); timeout <= 0 {
			return nil
		}
	}
	return c.Block(rt.Parked, timeout, bind.Nothing)
}
