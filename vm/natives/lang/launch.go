package lang

import (
	"fmt"
	"os"
	"slices"

	"jdbg/vm/natives/bind"
	"jdbg/vm/options"
	"jdbg/vm/rt"
)

// bindLaunch binds the helper's natives for booting, launching and exiting.
func bindLaunch(table *bind.Table) {
	table.Natives(rt.HelperName, bind.Methods{
		"groupsFindTheirThreads": func(c *rt.Call) error { return c.ReturnBool(c.Release.GroupsFindTheirThreads) },
		"linksWithoutPoolIndex":  func(c *rt.Call) error { return c.ReturnBool(c.Release.LinksWithoutPoolIndex) },
		"isDryRun":               func(c *rt.Call) error { return c.ReturnBool(c.Options.DryRun) },
		"mainReceiver":           mainReceiver,
		"bootClass":              func(c *rt.Call) error { return c.ReturnClass(c.BootClass(c.Text(0))) },
		"setUnsafeConstants":     setUnsafeConstants,
		"bootFailed":             bootFailed,
		"agentFailed":            agentFailed,
		"questionCount":          func(c *rt.Call) error { return c.ReturnInt(int32(len(questions(c)))) },
		"answerQuestion":         answerQuestion,
		"launchMode":             launchMode,
		"launchTarget":           func(c *rt.Call) error { return c.ReturnString(launchOptions(c).Main) },
		"callMain":               callMain,
		"startDestroyer":         startDestroyer,
		"awaitLastThread":        awaitLastThread,
		"halt":                   halt,
		"threadConstructed":      func(c *rt.Call) error { c.Thread.Publish(false); return nil },
		"markEnded":              func(c *rt.Call) error { c.Thread.MarkEnded(); return nil },
		"milestone":              func(c *rt.Call) error { c.Thread.Reach(rt.Milestone(c.Int(0))); return nil },
		"handlerFailed": func(c *rt.Call) error {
			return complain(c, 2, "\nException: %v thrown from the UncaughtExceptionHandler in thread \"%s\"\n", c.ClassOf(c.Ref(0)), c.Thread.Name())
		},
	})
	table.Natives("java/lang/Shutdown", bind.Methods{"beforeHalt": bind.Nothing, "halt0": halt})
}

func launchOptions(c *rt.Call) *options.Options { return c.Options.ForRelease(c.JDK.Feature) }

// halt reports the exit in one run and halts in the next, so that a debugger can stop between the two.
func halt(c *rt.Call) error {
	c.Thread.NoteExit(int(c.Int(0)))
	c.Thread.Reach(rt.Exiting)
	return c.Continue(func(c *rt.Call) error {
		c.Halt(int(c.Int(0)))
		return nil
	})
}

// complain writes a message of the machine's own to descriptor 1 or 2.
func complain(c *rt.Call, fd int, format string, args ...any) error {
	stream := c.World.Streams().Out
	if fd == 2 {
		stream = c.World.Streams().Err
	}
	_ = c.World.Do("complain", func() error { _, _ = fmt.Fprintf(stream, format, args...); return nil })
	return nil
}

func bootFailed(c *rt.Call) error {
	report := "Error occurred during initialization of VM\n"
	for failure, depth := c.Fields(0), 0; depth < 8; depth++ {
		report += c.ClassOf(failure.Self).String()
		if message := failure.Ref("detailMessage"); message != 0 {
			report += ": " + c.GoString(message)
		}
		for _, at := range c.Backtrace(failure.Ref("backtrace")) {
			report += fmt.Sprintf("\n\tat %v(%s:%d)", at.Code.Method, at.Code.Pool.File.SourceFile(), at.Line())
		}
		cause := failure.Ref("cause")
		if cause == 0 || cause == failure.Self {
			break
		}
		failure, report = c.Object(cause), report+"\nCaused by: "
	}
	c.Halt(1)
	return complain(c, 1, "%s\n", report)
}

func agentFailed(c *rt.Call) error {
	c.Halt(1)
	_ = complain(c, 2, "%s\n", c.Text(0))
	return complain(c, 1, "Error occurred during initialization of VM\nagent library failed to init: instrument\n")
}

func setUnsafeConstants(c *rt.Call) error {
	constants := c.BootClass("jdk/internal/misc/UnsafeConstants")
	if err := c.Thread.Initialize(constants); err != nil {
		return err
	}
	c.SetStatic(constants, "ADDRESS_SIZE0", rt.Int(8))
	c.SetStatic(constants, "PAGE_SIZE", rt.Int(int32(c.World.Get("page size", os.Getpagesize))))
	c.SetStatic(constants, "UNALIGNED_ACCESS", rt.Bool(true))
	return nil
}

func launchMode(c *rt.Call) error {
	if c.Options.OnlyAsks() {
		return c.ReturnInt(0)
	}
	return c.ReturnInt(int32(c.Options.Mode))
}

// mainMethod is the one that the library's launcher chose, and has checked.
func mainMethod(c *rt.Call, class *rt.Class) *rt.Method {
	const withoutArguments = 2 // in mainType
	launcher := c.BootClass("sun/launcher/LauncherHelper")
	if launcher.FieldNamed("noArgMain") != nil && c.Static(launcher, "noArgMain").Bool() ||
		launcher.FieldNamed("mainType") != nil && c.Static(launcher, "mainType").Int()&withoutArguments != 0 {
		return class.LookupMethod("main", "()V")
	}
	return class.LookupMethod("main", "([Ljava/lang/String;)V")
}

// mainReceiver initialises the main class, and returns a new instance if its main method needs one.
func mainReceiver(c *rt.Call) error {
	class := c.Class(0)
	if err := c.Thread.Initialize(class); err != nil {
		return err
	}
	switch main := mainMethod(c, class); {
	case main == nil:
		return rt.Throw("java/lang/NoSuchMethodError", "main")
	case main.IsStatic():
		return c.ReturnRef(0)
	}
	return c.BecomeHelper("construct", c.ConstructorCall(class, "()V")...)
}

func callMain(c *rt.Call) error {
	main := mainMethod(c, c.Class(0))
	var args []rt.Value
	if !main.IsStatic() {
		args = append(args, c.Arg(1))
	}
	if len(args) < main.ArgSlots() {
		args = append(args, rt.Ref(c.NewStrings(launchOptions(c).Args)))
	}
	return c.Become(main, args...)
}

func startDestroyer(c *rt.Call) error {
	if self := c.Fields(0); self.Has("priority") {
		self.SetInt("priority", c.Thread.Java().Int("priority"))
	}
	t, err := c.NewThread(c.Ref(0), 0)
	if err == nil {
		t.Run("runDestroyer", c.Arg(0), c.Arg(1), c.Arg(2))
	}
	return err
}

func awaitLastThread(c *rt.Call) error {
	if slices.ContainsFunc(c.Threads, func(t *rt.Thread) bool { return t != c.Thread && !t.Daemon }) {
		return c.Thread.WaitIn(&c.ExitWaiters, rt.AwaitingWorld)
	}
	return nil
}
