package lang

import (
	"path/filepath"
	"slices"
	"strings"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
)

// builtInLibraries are the JDK's own native libraries, whose methods jdbg implements.
const builtInLibraries = "java nio net zip jimage extnet management management_ext instrument prefs rmi jaas"

// bindLibraries binds what the library asks about the machine's facilities.
func bindLibraries(table *bind.Table) {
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
		if filepath.Clean(c.Text(0)) != c.JDK.Modules() {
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
