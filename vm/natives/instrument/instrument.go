// Package instrument holds the natives of java.instrument, which serves -javaagent.
//
// The helper class starts the agents and calls their transformers. This package
// keeps the list of agents, and applies what the transformers return.
package instrument

import (
	"slices"
	"strings"

	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/lang"
	"jdbg/vm/rt"
)

const instrumentationClass = "sun/instrument/InstrumentationImpl"

// Agents are those that a machine has started. Java knows each by its index.
type Agents struct{ started []*agent }

type agent struct {
	jar             string
	instrumentation heap.Handle
	canRetransform  bool
	// These two are indexed by whether the transformers take part in a retransformation.
	hasTransformers [2]bool
	prefixes        [2][]string
}

// Bind adds the package's natives to a table.
func Bind(table *bind.Table) *Agents {
	a := &Agents{}
	of := func(c *rt.Call) *agent { return a.started[c.Long(1)] }
	setHas := func(retransforming int) rt.Native {
		return func(c *rt.Call) error {
			of(c).hasTransformers[retransforming] = c.Bool(2)
			c.HasTransformers = slices.ContainsFunc(a.started, func(a *agent) bool { return a.hasTransformers != [2]bool{} })
			return nil
		}
	}
	table.Natives(instrumentationClass, bind.Methods{
		"loadAgent0": func(c *rt.Call) error {
			return c.BecomeHelper("startAgent", c.Arg(0), rt.Ref(c.NewString("")), rt.Ref(c.NewString("Launcher-Agent-Class")))
		},
		"jarFile":                           func(c *rt.Call) error { return c.ReturnString(of(c).jar) },
		"isRetransformClassesSupported0":    func(c *rt.Call) error { return c.ReturnBool(of(c).canRetransform) },
		"setHasTransformers":                setHas(0),
		"setHasRetransformableTransformers": setHas(1),
		"setNativeMethodPrefixes": func(c *rt.Call) error {
			prefixes := &of(c).prefixes[c.Int(3)]
			*prefixes = nil
			for _, prefix := range c.Refs(c.Ref(2)) {
				*prefixes = append(*prefixes, c.UTFString(prefix))
			}
			return nil
		},

		"isModifiableClass0":   func(c *rt.Call) error { return c.ReturnBool(c.IsModifiable(c.Class(2))) },
		"getObjectSize0":       func(c *rt.Call) error { return c.ReturnLong(int64(c.Heap.SizeOf(c.Ref(2)))) },
		"getAllLoadedClasses0": func(c *rt.Call) error { return returnClasses(c, loadedClasses(c)) },
		"getInitiatedClasses0": initiatedClasses,
		"retransformClasses0":  retransform,
		"redefineClasses0":     redefine,
		"appendToClassLoaderSearch0": func(c *rt.Call) error {
			return c.BecomeHelper("appendToSearch", c.Arg(2), c.Arg(3))
		},
	})
	a.bindSteps(table)
	return a
}

// bindSteps binds the helper's natives.
func (a *Agents) bindSteps(table *bind.Table) {
	table.Natives(rt.HelperName, bind.Methods{
		"agentOptions": func(c *rt.Call) error {
			var texts []heap.Ref
			for _, given := range c.Options.Agents {
				if texts = append(texts, c.NewString(given.Jar), 0); given.HasOptions {
					texts[len(texts)-1] = c.NewString(given.Options)
				}
			}
			return c.ReturnRef(c.NewArrayOf(c.Known.String, texts))
		},
		"newInstrumentation": a.newInstrumentation,
		"agentReady": func(c *rt.Call) error {
			a.started[c.Fields(0).Get("mNativeAgent").Long()].instrumentation = c.Heap.NewHandle(c.Ref(0))
			return nil
		},
		"transformingAgents": func(c *rt.Call) error {
			var transforming []heap.Ref
			for _, agent := range a.started {
				if agent.hasTransformers[c.Int(0)] {
					transforming = append(transforming, c.Heap.Get(agent.instrumentation))
				}
			}
			return c.ReturnRef(c.NewArrayOf(c.Known.Object, transforming))
		},
		"moduleOfName": func(c *rt.Call) error {
			return c.ReturnRef(c.Heap.Get(c.ModuleOfName(c.LoaderOf(c.Ref(0)), c.UTFString(c.Ref(1))).Object))
		},
		"bootClassTransformed": func(c *rt.Call) error {
			c.SettleBootTransform(c.UTFString(c.Ref(0)), lang.TransformedOf(c, c.Ref(1)))
			return nil
		},
		"applyRedefinitions": applyRedefinitions,
		"appendToBootPath":   func(c *rt.Call) error { c.AppendToBootPath(c.Text(0)); return nil },
		"appendToClassPath": func(c *rt.Call) error {
			method := c.ClassOf(c.Ref(0)).LookupMethod("appendToClassPathForInstrumentation", "(Ljava/lang/String;)V")
			if method == nil {
				return rt.Throw("java/lang/UnsupportedOperationException", "Not supported")
			}
			return c.Become(method, c.Arg(0), c.Arg(1))
		},
	})
}

// newInstrumentation takes a jar, then whether its agent can redefine, retransform and set prefixes.
func (a *Agents) newInstrumentation(c *rt.Call) error {
	c.PrepareForTransformers()
	a.started = append(a.started, &agent{jar: c.Text(0), canRetransform: c.Bool(2)})
	descriptor := "(JZZ)V"
	if c.BootClass(instrumentationClass).DeclaredMethod("<init>", descriptor) == nil {
		descriptor = "(JZZZ)V" // with whether to warn that the agent came late
	}
	return c.Construct(instrumentationClass, descriptor, rt.Long(int64(len(a.started)-1)), c.Arg(1), c.Arg(3), rt.Bool(false))
}

// Unwrap returns a native method as it was named before agents put prefixes on it, to give its name to a wrapper.
func (a *Agents) Unwrap(method *classfile.Member) *classfile.Member {
	if len(a.started) == 0 || !method.Flags.Has(classfile.Native) {
		return method
	}
	unwrapped := *method
	for _, kind := range [...]int{1, 0} {
		for _, agent := range slices.Backward(a.started) {
			for _, prefix := range slices.Backward(agent.prefixes[kind]) {
				unwrapped.Name = strings.TrimPrefix(unwrapped.Name, prefix)
			}
		}
	}
	return &unwrapped
}

// loadedClasses asks the world which array types and classes of the boot loader there
// are, because compilers and debuggers make those too, and so a replay may have others.
func loadedClasses(c *rt.Call) (classes []*rt.Class) {
	var boot []string
	for _, class := range c.Classes[1:] {
		switch {
		case class.State < rt.Loaded || class.IsArray() || c.IsHelper(class) || class.IsTrusted():
		case class.Loader == c.Boot && class.File != nil && !class.Hidden:
			boot = append(boot, class.Name)
		default:
			classes = append(classes, class)
		}
	}
	for _, name := range c.World.Get("boot classes", func() []string { return boot }) {
		classes = append(classes, c.BootClass(name))
	}
	dimensions := c.World.Get("array types", func() []byte {
		counts := make([]byte, len(classes))
		for i, class := range classes {
			for array := class.KnownArray(); array != nil; array = array.KnownArray() {
				counts[i]++
			}
		}
		return counts
	})
	for i, class := range classes[:min(len(classes), len(dimensions))] {
		for range dimensions[i] {
			class = c.ArrayOf(class)
			classes = append(classes, class)
		}
	}
	return slices.DeleteFunc(classes, (*rt.Class).IsPrimitive)
}

func returnClasses(c *rt.Call, classes []*rt.Class) error {
	return c.ReturnRef(lang.Mirrors(c, classes))
}

func initiatedClasses(c *rt.Call) error {
	loader := c.LoaderOf(c.Ref(2))
	return returnClasses(c, slices.DeleteFunc(loadedClasses(c), func(class *rt.Class) bool {
		element := class.Element()
		return !element.IsPrimitive() && loader.Classes[element.Name] != element
	}))
}

func retransform(c *rt.Call) error {
	return beginRedefinitions(c, true, func(mirror heap.Ref) (heap.Ref, heap.Ref) {
		if mirror == 0 {
			return 0, 0
		}
		return mirror, c.NewBytes(c.Mirrored(mirror).Bytes)
	})
}

func redefine(c *rt.Call) error {
	return beginRedefinitions(c, false, func(definition heap.Ref) (heap.Ref, heap.Ref) {
		return c.Object(definition).Ref("mClass"), c.Object(definition).Ref("mClassFile")
	})
}

// beginRedefinitions has the helper transform and apply the class file that each element of argument 2 gives for a class.
func beginRedefinitions(c *rt.Call, retransforming bool, read func(heap.Ref) (mirror, file heap.Ref)) error {
	var mirrors, files []heap.Ref
	for _, element := range c.Refs(c.Ref(2)) {
		mirror, file := read(element)
		if mirror == 0 {
			return rt.NullPointer()
		}
		if !c.IsModifiable(c.Mirrored(mirror)) {
			return rt.Throw(rt.UnmodifiableClass, "")
		}
		mirrors, files = append(mirrors, mirror), append(files, file)
	}
	return c.BecomeHelper("redefine", rt.Ref(c.NewArrayOf(c.Known.Class, mirrors)), rt.Ref(c.NewArrayOf(c.BootClass("[B"), files)), rt.Bool(retransforming))
}

// applyRedefinitions takes the classes, and what the transformers made of each.
func applyRedefinitions(c *rt.Call) error {
	var redefinitions []rt.Redefinition
	for i, mirror := range c.Refs(c.Ref(0)) {
		transformed := lang.TransformedOf(c, c.Refs(c.Ref(1))[i])
		redefinitions = append(redefinitions, rt.Redefinition{Class: c.Mirrored(mirror), Data: transformed.Final, Base: transformed.Base})
	}
	return c.Thread.Redefine(redefinitions)
}
