package lang

import (
	"os"
	"time"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
)

func bindSystem(table *bind.Table) {
	table.Natives("java/lang/System", bind.Methods{
		"arraycopy":         notNull(arraycopy, 0, 2),
		"identityHashCode":  identityHash,
		"currentTimeMillis": func(c *rt.Call) error { return c.ReturnLong(c.World.NowMillis()) },
		"nanoTime":          func(c *rt.Call) error { return c.ReturnLong(int64(nanoTimeOrigin + c.World.Elapsed())) },
		"mapLibraryName":    notNull(mapLibraryName, 0),
		"setIn0":            setStream("in"),
		"setOut0":           setStream("out"),
		"setErr0":           setStream("err"),
	})
	table.Natives("jdk/internal/misc/VM", bind.Methods{
		"initialize":            bind.Nothing,
		"getNanoTimeAdjustment": nanoTimeAdjustment,
		"getRuntimeArguments":   func(c *rt.Call) error { return c.ReturnRef(c.NewStrings(c.Options.VMArgs)) },
		"getuid":                asked("getuid", os.Getuid),
		"geteuid":               asked("geteuid", os.Geteuid),
		"getgid":                asked("getgid", os.Getgid),
		"getegid":               asked("getegid", os.Getegid),
	})
}

// nanoTimeOrigin is arbitrary, but programs take a time of zero, or a little less than now, to mean "never".
const nanoTimeOrigin = 1000 * time.Hour

func asked(op string, ask func() int) rt.Native {
	return func(c *rt.Call) error { return c.ReturnLong(int64(c.World.Get(op, ask))) }
}

func mapLibraryName(c *rt.Call) error {
	const longest = 240
	if len(c.Chars(c.Ref(0))) > longest {
		return rt.Throw(rt.IllegalArgumentException, "name too long")
	}
	return c.ReturnString("lib" + c.Text(0) + ".so")
}

func setStream(field string) rt.Native {
	return func(c *rt.Call) error {
		c.SetStatic(c.Code.Method.Class, field, c.Arg(0))
		return nil
	}
}

func nanoTimeAdjustment(c *rt.Call) error {
	now := c.World.Now()
	seconds := now/int64(time.Second) - c.Long(0)
	if seconds >= 1<<32 || seconds <= -1<<32 {
		return c.ReturnLong(-1)
	}
	return c.ReturnLong(seconds*int64(time.Second) + now%int64(time.Second))
}

// AvailableProcessors is Runtime.availableProcessors.
func AvailableProcessors(c *rt.Call) error { return c.ReturnInt(int32(c.Processors)) }

func bindRuntime(table *bind.Table) {
	figure := func(read func(*heap.Heap) int64) rt.Native {
		return func(c *rt.Call) error {
			return c.ReturnLong(c.World.Get("memory", func() int64 { return read(c.Heap) }))
		}
	}
	table.Natives("java/lang/Runtime", bind.Methods{
		"availableProcessors": AvailableProcessors,
		"freeMemory":          figure(func(h *heap.Heap) int64 { return h.Committed() - h.Used() }),
		"totalMemory":         figure((*heap.Heap).Committed),
		"maxMemory":           figure((*heap.Heap).Max),
		"gc": func(c *rt.Call) error {
			if c.Options.IgnoreExplicitGC {
				return nil
			}
			if err := c.CollectAll(); err != nil {
				return err
			}
			c.Yield() // to the reference handler
			return nil
		},
	})
}
