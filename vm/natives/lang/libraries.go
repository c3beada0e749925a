package lang

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
)

// builtInLibraries are the JDK's own native libraries, whose methods jdbg implements.
const builtInLibraries = "java nio net zip jimage extnet management management_ext instrument prefs rmi jaas attach awt"

// bindLibraries binds what the library asks about the machine's facilities.
func bindLibraries(table *bind.Table) {
	bindDesktopValues(table)
	table.Natives("sun/rmi/transport/GC", bind.Methods{"maxObjectInspectionAge": func(c *rt.Call) error {
		return c.ReturnLong(c.World.Get("time since collection", func() int64 {
			return min(c.Uptime(), time.Since(c.Heap.Stats.LastFull.Start)).Milliseconds()
		}))
	}})
	table.Natives("jdk/internal/loader/NativeLibraries", bind.Methods{
		"findBuiltinLib": func(c *rt.Call) error {
			if name := strings.TrimSuffix(strings.TrimPrefix(c.Text(0), "lib"), ".so"); slices.Contains(strings.Fields(builtInLibraries), name) {
				return c.ReturnString(name)
			}
			return c.ReturnRef(0)
		},
		"load":   loadLibrary,
		"unload": bind.Nothing,
	})
	table.Natives("jdk/internal/jimage/NativeImageBuffer", bind.Methods{"getNativeMap": func(c *rt.Call) error {
		if filepath.Clean(c.Text(0)) != c.World.Get("image path", c.JDK.Modules) { // a replay may have the JDK elsewhere
			return c.ReturnRef(0)
		}
		return DirectBuffer(c, c.ImageAt, c.ImageSize)
	}})
	table.Natives("jdk/internal/perf/Perf", bind.Methods{
		"createLong": func(c *rt.Call) error { // nothing outside reads these counters
			counter := c.Heap.NewStatic()
			*c.Slot(counter) = c.Arg(4)
			return DirectBuffer(c, counter, 8)
		},
		"createByteArray": notNull(func(c *rt.Call) error {
			size := int64(max(c.Int(5), 0))
			counter := c.Heap.Direct.Allocate(size)
			if counter == 0 {
				return rt.Throw("java/lang/OutOfMemoryError", "")
			}
			bytes := c.Heap.Bytes(counter, int(size))
			clear(bytes[copy(bytes, c.Heap.Elements[byte](c.Ref(4))):])
			return DirectBuffer(c, counter, size)
		}, 4),
		"highResCounter":   func(c *rt.Call) error { return c.ReturnLong(int64(c.World.Elapsed())) },
		"highResFrequency": bind.Constant(rt.Long(int64(time.Second))),
	})
	table.Natives("jdk/internal/vm/VMSupport", bind.Methods{
		"getVMTemporaryDirectory": func(c *rt.Call) error { return c.ReturnString("/tmp") },
		"initAgentProperties": func(c *rt.Call) error {
			return c.BecomeHelper("describeLaunch", c.Arg(0), rt.Ref(c.NewStrings(c.Options.VMArgs)))
		},
	})
	// No vector operation is compiled specially, so the library's own loops serve.
	table.Natives("jdk/internal/vm/vector/VectorSupport", bind.Methods{
		"registerNatives": bind.Nothing, "getMaxLaneCount": bind.Constant(rt.Int(-1)),
		"getCPUFeatures": func(c *rt.Call) error { return c.ReturnString("") },
	})
	table.Natives("jdk/internal/misc/PreviewFeatures", bind.Methods{"isPreviewEnabled": func(c *rt.Call) error { return c.ReturnBool(c.Options.Preview) }})
	table.Natives("jdk/internal/vm/ForeignLinkerSupport", bind.Methods{"isSupported0": bind.Constant(rt.Bool(false))})
	// There is no archive of shared classes.
	no := bind.Constant(rt.Bool(false))
	table.Natives("jdk/internal/misc/CDS", bind.Methods{
		"isDumpingClassList0": no, "isDumpingArchive0": no, "isSharingEnabled0": no,
		"getCDSConfigStatus": bind.Constant(0), "needsClassInitBarrier0": no,
		"getRandomSeedForDumping": bind.Constant(0), "initializeFromArchive": bind.Nothing,
	})
}

func loadLibrary(c *rt.Call) error {
	if builtIn := c.Bool(2); !builtIn {
		return rt.WithEvidence(&rt.NoLibrary{Path: c.Text(1)}, rt.Throw("java/lang/UnsatisfiedLinkError", "%s: jdbg does not load JNI libraries", c.Text(1)))
	}
	c.Fields(0).Set("handle", rt.Long(-1))
	return c.ReturnBool(true)
}

// DirectBuffer finishes a native by returning a ByteBuffer over memory in the arena.
func DirectBuffer(c *rt.Call, at heap.Addr, size int64) error {
	const class = "java/nio/DirectByteBuffer"
	descriptor := "(JI)V"
	if c.BootClass(class).DeclaredMethod("<init>", descriptor) == nil {
		descriptor = "(JJ)V"
	}
	return c.Construct(class, descriptor, rt.Long(int64(at)), rt.Long(size))
}
