package management

import (
	"slices"
	"strconv"
	"strings"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/lang"
	"jdbg/vm/rt"
)

// flag is one of HotSpot's -XX flags that is also true of jdbg. Libraries read these to estimate the sizes of objects.
type flag struct {
	name  string
	typ   byte
	value rt.Value
	given bool
}

const fixedSwitches = `+UseCompressedOops +UseCompressedClassPointers +CompactStrings -HeapDumpOnOutOfMemoryError -OmitStackTraceInFastThrow
	+UseSerialGC -UseParallelGC -UseG1GC -UseZGC -UseShenandoahGC`

func flags(c *rt.Call) []flag {
	size := func(name string, given, fallback int64) flag {
		if given == 0 {
			return flag{name, 'J', rt.Long(fallback), false}
		}
		return flag{name, 'J', rt.Long(given), true}
	}
	o := c.Options
	text, _ := o.Property("sun.nio.MaxDirectMemorySize")
	direct, _ := strconv.ParseInt(text, 10, 64)
	var fixed []flag
	for setting := range strings.FieldsSeq(fixedSwitches) {
		fixed = append(fixed, flag{setting[1:], 'Z', rt.Bool(setting[0] == '+'), false})
	}
	return append(fixed, []flag{
		{"ExitOnOutOfMemoryError", 'Z', rt.Bool(o.ExitOnOutOfMemory), o.ExitOnOutOfMemory},
		size("ObjectAlignmentInBytes", 0, 1<<heap.RefShift),
		size("MaxHeapSize", o.MaxHeap, c.Heap.Max()),
		size("InitialHeapSize", o.InitialHeap, 0),
		size("MaxMetaspaceSize", o.MaxMetaspace, -1),
		size("MaxDirectMemorySize", direct, 0),
		size("ThreadStackSize", o.StackSize>>10, rt.DefaultStackSize>>10),
		size("ActiveProcessorCount", int64(o.Processors), -1),
	}...)
}

const originClass = "com/sun/management/VMOption$Origin"

func bindFlags(table *bind.Table) {
	table.Natives(extensions+"Flag", bind.Methods{
		"initialize":           bind.Nothing,
		"getInternalFlagCount": func(c *rt.Call) error { return c.ReturnInt(int32(len(flags(c)))) },
		"getFlags":             lang.Initializing(describeFlags, originClass),
		"getAllFlagNames": func(c *rt.Call) error {
			var names []string
			for _, f := range flags(c) {
				names = append(names, f.name)
			}
			return c.ReturnRef(c.NewStrings(names))
		},
	})
}

// describeFlags fills argument 1 with the flags named in argument 0, or with all if that is null.
func describeFlags(c *rt.Call) error {
	var count int32
	for _, f := range flags(c) {
		if c.Ref(0) != 0 && !slices.ContainsFunc(c.Refs(c.Ref(0)), func(name heap.Ref) bool { return c.GoString(name) == f.name }) {
			continue
		}
		origin := "DEFAULT"
		if f.given {
			origin = "VM_CREATION"
		}
		described := c.New(c.Code.Method.Class)
		described.SetRef("name", c.NewString(f.name))
		described.SetRef("value", c.Box(f.typ, f.value))
		described.Set("origin", c.Static(c.BootClass(originClass), origin))
		described.Set("external", rt.Bool(true))
		c.Heap.SetElement(c.Ref(1), int(count), described.Self)
		count++
	}
	return c.ReturnInt(count)
}
