package lang

import (
	"slices"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
)

// bindStacks binds the natives that look at a thread's stack.
func bindStacks(table *bind.Table) {
	table.Natives("java/lang/Throwable", bind.Methods{"fillInStackTrace": func(c *rt.Call) error {
		c.Thread.FillInStackTrace(c.Ref(0))
		return c.ReturnRef(c.Ref(0))
	}})
	table.Natives("java/lang/StackTraceElement", bind.Methods{
		"initStackTraceElements([LStackTraceElement;LThrowable;)V": func(c *rt.Call) error {
			return describeBacktrace(c, c.Fields(1).Ref("backtrace"))
		},
		"initStackTraceElements([LStackTraceElement;LObject;I)V": func(c *rt.Call) error { return describeBacktrace(c, c.Ref(1)) },
	})
	table.Natives("java/lang/Thread", bind.Methods{
		"dumpThreads":    Initializing(dumpThreads, ElementClass),
		"getStackTrace0": Initializing(func(c *rt.Call) error { return c.ReturnRef(stackTraceOf(c, c.Ref(0))) }, ElementClass),
	})
	table.Natives(snapshotClass, bind.Methods{"create": Initializing(createSnapshot, ElementClass, snapshotLockClass)})
	table.Natives("jdk/internal/misc/ScopedMemoryAccess", bind.Methods{"closeScope0": closeScope})
	table.Natives("jdk/internal/reflect/Reflection", bind.Methods{"getCallerClass": callerClass})
	table.Natives("java/lang/SecurityManager", bind.Methods{"getClassContext": func(c *rt.Call) error {
		return c.ReturnRef(Mirrors(c, callers(c, func(code *rt.Code) bool { return code.Native == nil })))
	}})
	table.Natives("jdk/internal/misc/VM", bind.Methods{"latestUserDefinedLoader0": func(c *rt.Call) error {
		for _, class := range callers(c, func(code *rt.Code) bool { return !code.Method.Class.Loader.IsJDK() }) {
			return c.ReturnRef(c.Heap.Get(class.Loader.Object))
		}
		return c.ReturnRef(0)
	}})
	table.Natives("java/security/AccessController", bind.Methods{
		"ensureMaterializedForStackWalk": bind.Nothing,
		"getStackAccessControlContext":   stackAccessControlContext,
		"getInheritedAccessControlContext": func(c *rt.Call) error {
			return c.ReturnRef(c.Thread.Java().Ref("inheritedAccessControlContext"))
		},
	})
}

// callers lists the classes of the frames that are wanted and are not plumbing, innermost first.
func callers(c *rt.Call, wanted func(*rt.Code) bool) []*rt.Class {
	var classes []*rt.Class
	for a := range c.Thread.Activations {
		if wanted(a.Code) && !c.IsPlumbing(a.Code) {
			classes = append(classes, a.Code.Method.Class)
		}
	}
	return classes
}

func callerClass(c *rt.Call) error {
	depth := 0 // this native, then the method that asks
	for a := range c.Thread.Activations {
		if depth++; depth > 2 && !c.IsPlumbing(a.Code) {
			return c.ReturnClass(a.Code.Method.Class)
		}
	}
	return c.ReturnRef(0)
}

// describeBacktrace fills in the StackTraceElements of argument 0.
func describeBacktrace(c *rt.Call, backtrace heap.Ref) error {
	c.Thread.NoteTraceRead(backtrace)
	for i, at := range c.Backtrace(backtrace) {
		DescribeFrame(c, c.Object(c.Refs(c.Ref(0))[i]), at)
	}
	return nil
}

// DescribeFrame fills in a StackTraceElement.
func DescribeFrame(c *rt.Call, element rt.Object, at rt.Location) {
	class, outline := at.Code.Method.Class, at.Code.Pool.Outline()
	literal := func(field, text string) {
		if text != "" {
			element.SetRef(field, c.Literal(text))
		}
	}
	element.SetRef("declaringClassObject", class.Mirror)
	if class.Loader != c.Boot {
		element.SetRef("classLoaderName", c.Object(c.Heap.Get(class.Loader.Object)).Ref("name"))
	}
	literal("moduleName", class.Module.Name)
	literal("moduleVersion", class.Module.Version)
	literal("declaringClass", outline.Name)
	literal("methodName", at.Code.Method.Name)
	literal("fileName", outline.SourceFile)
	element.SetInt("lineNumber", int32(at.Line()))
}

// stackAccessControlContext gathers the protection domains on the stack, down to the latest doPrivileged.
func stackAccessControlContext(c *rt.Call) error {
	var domains []heap.Ref
	add := func(class *rt.Class) {
		if domain := c.Object(class.Mirror).Ref("protectionDomain"); domain != 0 && !slices.Contains(domains, domain) {
			domains = append(domains, domain)
		}
	}
	privileged, given := false, heap.Ref(0)
	for a := range c.Thread.Activations {
		if privileged = a.Code.Method.IsPrivilegedCall(); privileged {
			given = c.Slot(a.FP + 1*rt.SlotSize).Ref()
			if caller := c.Mirrored(c.Slot(a.FP + 2*rt.SlotSize).Ref()); caller != nil {
				add(caller)
			}
			break
		}
		add(a.Code.Method.Class)
	}
	if len(domains) == 0 && privileged && given == 0 {
		return c.ReturnRef(0)
	}
	class := c.BootClass("java/security/AccessControlContext")
	if err := c.Thread.Initialize(class); err != nil {
		return err
	}
	context := c.New(class)
	if len(domains) > 0 {
		context.SetRef("context", c.NewArrayOf(c.BootClass("java/security/ProtectionDomain"), domains))
	}
	context.SetRef("privilegedContext", given)
	context.Set("isPrivileged", rt.Bool(privileged))
	context.Set("isAuthorized", rt.Bool(true))
	return c.ReturnRef(context.Self)
}
