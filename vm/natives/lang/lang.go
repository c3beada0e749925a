// Package lang holds the natives that reach into the machine itself: objects,
// classes, reflection, method handles, threads and Unsafe.
package lang

import (
	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
)

// Bind adds the package's natives to a table.
func Bind(table *bind.Table) {
	for _, subject := range []func(*bind.Table){
		bindLaunch, bindHelper, bindObject, bindSystem, bindProperties, bindRuntime, bindThread, bindReferences,
		bindClass, bindLoaders, bindModules, bindReflection, bindReflectiveCalls, bindArrays, bindConstantPool,
		bindMethodHandles, bindUnsafe, bindStacks, bindStackWalker, bindVirtualThreads, bindNullPointer, bindLibraries,
	} {
		subject(table)
	}
	for _, class := range []string{
		"java/lang/Class", "java/lang/ClassLoader", "java/lang/System", "java/lang/Thread", "java/lang/invoke/MethodHandleNatives",
		"jdk/internal/misc/Unsafe", "jdk/internal/misc/ScopedMemoryAccess", "jdk/internal/perf/Perf",
	} {
		table.Natives(class, bind.Methods{"registerNatives": bind.Nothing})
	}
}

// internalName reads a String argument that holds a binary name with dots.
func internalName(c *rt.Call, i int) string { return c.InternalName(c.Ref(i)) }

// notNull wraps a native so that it throws NullPointerException if one of the listed arguments is null.
func notNull(native rt.Native, args ...int) rt.Native {
	return func(c *rt.Call) error {
		for _, i := range args {
			if c.Ref(i) == 0 {
				return rt.NullPointer()
			}
		}
		return native(c)
	}
}
