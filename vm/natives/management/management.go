// Package management holds the natives of java.management and jdk.management: the platform's MXBeans.
//
// A figure that depends on the collector, the compilers or a clock differs
// between two runs, so it reaches Java through the world, as a list of numbers.
package management

import (
	"os"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/lang"
	"jdbg/vm/rt"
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
		return c.ReturnLong(c.World.Get(c.Code.Method.Name, func() int64 { return read(c) }))
	}
}

// figures is figure for several numbers that belong together.
func figures(c *rt.Call, read func() []int64) []int64 {
	return c.World.Get(c.Code.Method.Name, read)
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
		"getProcessId":           func(c *rt.Call) error { return c.ReturnInt(int32(c.World.Get("getpid", os.Getpid))) },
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

// construction describes a constructor call to the helper's constructAll.
func construction(c *rt.Call, class, descriptor string, args ...rt.Value) heap.Ref {
	call := c.ConstructorCall(c.BootClass(class), descriptor, args...)
	return c.NewArrayOf(c.Known.Object, []heap.Ref{call[0].Ref(), c.Box('I', call[1]), call[2].Ref()})
}

// constructAll returns the arguments with which the helper fills an array. A null construction leaves its element alone.
func constructAll(c *rt.Call, array heap.Ref, constructions []heap.Ref) []rt.Value {
	return []rt.Value{rt.Ref(array), rt.Ref(c.NewArrayOf(c.ArrayOf(c.Known.Object), constructions))}
}
