// Package management holds the natives of java.management and jdk.management: the platform's MXBeans.
//
// A figure that depends on the collector, the compilers or a clock differs
// between two runs, so it reaches Java through the world, as a list of numbers.
package management

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/lang"
	"jdbg/vm/rt"
	"jdbg/vm/world"
)

const (
	machineClass = "sun/management/VMManagementImpl"
	extensions   = "com/sun/management/internal/"
)

// Bind adds the package's natives to a table.
func Bind(table *bind.Table) {
	bindRuntime(table)
	bindThreads(table)
	bindMemory(table)
	bindSystem(table)
	bindFlags(table)
}

// figure makes a native that returns a number which may differ between runs.
func figure(read func(c *rt.Call) int64) rt.Native {
	return func(c *rt.Call) error {
		return c.ReturnLong(world.Get(c.World, c.Code.Method.Name, func() int64 { return read(c) }))
	}
}

// figures is figure for several numbers that belong together.
func figures(c *rt.Call, read func() []int64) []int64 {
	return world.Get(c.World, c.Code.Method.Name, read)
}

// setting makes the natives that read and write a switch.
func setting(place func(c *rt.Call) *bool) (get, set rt.Native) {
	return func(c *rt.Call) error { return c.ReturnBool(*place(c)) },
		func(c *rt.Call) error { *place(c) = c.Bool(c.ArgCount() - 1); return nil }
}

func bindRuntime(table *bind.Table) {
	verboseClass, setVerboseClass := setting(func(c *rt.Call) *bool { return &c.Options.LogClassLoad })
	verboseGC, setVerboseGC := setting(func(c *rt.Call) *bool { return &c.Options.LogGC })
	table.Natives("sun/management/ClassLoadingImpl", bind.Methods{"setVerboseClass": setVerboseClass})
	table.Natives("sun/management/MemoryImpl", bind.Methods{"setVerboseGC": setVerboseGC})
	table.Natives(machineClass, bind.Methods{
		"getVersion0":               interfaceVersion,
		"initOptionalSupportFields": declareSupport,
		"getVerboseClass":           verboseClass,
		"getVerboseGC":              verboseGC,

		"getVmArguments0":        func(c *rt.Call) error { return c.ReturnRef(c.NewStrings(c.Options.VMArgs)) },
		"getProcessId":           func(c *rt.Call) error { return c.ReturnInt(int32(world.Get(c.World, "getpid", os.Getpid))) },
		"getAvailableProcessors": lang.AvailableProcessors,
		"getStartupTime":         figure(func(c *rt.Call) int64 { return c.Born().UnixMilli() }),
		"getUptime0":             figure(func(c *rt.Call) int64 { return c.Uptime().Milliseconds() }),

		"getTotalCompileTime": figure(func(c *rt.Call) int64 {
			if c.Compiler == nil {
				return 0
			}
			return c.Compiler.TimeSpent().Milliseconds()
		}),

		"getTotalClassCount":    figure(func(c *rt.Call) int64 { return c.Metaspace.Loaded }),
		"getUnloadedClassCount": figure(func(c *rt.Call) int64 { return c.Metaspace.Unloaded }),
	})
}

func interfaceVersion(c *rt.Call) error {
	if c.Release.ManagementVersion4 {
		return c.ReturnString("4.0")
	}
	return c.ReturnString("3.0")
}

func declareSupport(c *rt.Call) error {
	for _, feature := range []string{
		"compTimeMonitoring", "threadContentionMonitoring", "currentThreadCpuTime", "otherThreadCpuTime",
		"objectMonitorUsage", "synchronizerUsage", "threadAllocatedMemory", "gcNotification",
	} {
		c.SetStatic(c.Code.Method.Class, feature+"Support", rt.Bool(true))
	}
	return nil
}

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

// construction describes a constructor call to the helper's constructAll.
func construction(c *rt.Call, class, descriptor string, args ...rt.Value) heap.Ref {
	call := c.ConstructorCall(c.BootClass(class), descriptor, args...)
	return c.NewArrayOf(c.Known.Object, []heap.Ref{call[0].Ref(), c.Box('I', call[1]), call[2].Ref()})
}

// constructAll returns the arguments with which the helper fills an array. A null construction leaves its element alone.
func constructAll(c *rt.Call, array heap.Ref, constructions []heap.Ref) []rt.Value {
	return []rt.Value{rt.Ref(array), rt.Ref(c.NewArrayOf(c.ArrayOf(c.Known.Object), constructions))}
}
