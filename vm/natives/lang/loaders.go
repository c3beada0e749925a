package lang

import (
	"bytes"
	"iter"
	"maps"
	"slices"
	"strings"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
)

func bindLoaders(table *bind.Table) {
	table.Natives("java/lang/ClassLoader", bind.Methods{
		"defineClass0": defineForLookup,
		"defineClass1": func(c *rt.Call) error {
			return defineFromArray(c, 2, definition{loader: 0, name: 1, domain: 5, source: c.Text(6)})
		},
		"defineClass2": func(c *rt.Call) error {
			data := c.Heap.Bytes(heap.Addr(c.Fields(2).Get("address").Long()+int64(c.Int(3))), int(c.Int(4)))
			return define(c, data, definition{loader: 0, name: 1, domain: 5, source: c.Text(6)})
		},
		"findBootstrapClass": func(c *rt.Call) error {
			if rt.IsOwnClass(internalName(c, 0)) {
				return c.ReturnRef(0)
			}
			class, err := c.Thread.FindBootClass(internalName(c, 0))
			if err != nil {
				return err
			}
			return c.ReturnClass(class)
		},
		"findLoadedClass0": func(c *rt.Call) error {
			loader, name := c.LoaderOf(c.Ref(0)), internalName(c, 1)
			class := c.FindLoaded(loader, name)
			c.Thread.NoteSearch(loader, name, class != nil)
			return c.ReturnClass(class)
		},
		"retrieveDirectives": assertionDirectives,
	})
	table.Natives("jdk/internal/misc/Unsafe", bind.Methods{
		"defineClass0": func(c *rt.Call) error { return defineFromArray(c, 2, definition{name: 1, loader: 5, domain: 6}) },
	})
	table.Natives("jdk/internal/loader/BootLoader", bind.Methods{
		"setBootLoaderUnnamedModule0": func(c *rt.Call) error { c.BindModule(c.Boot.Unnamed, c.Ref(0)); return nil },
		// These two ask the world, since compilers and debuggers load such classes too.
		"getSystemPackageNames": func(c *rt.Call) error {
			return c.ReturnRef(c.NewStrings(c.World.Get("boot packages", func() []string {
				packages := map[string]bool{}
				for class := range packagedBootClasses(c) {
					packages[class.Package()] = true
				}
				return slices.Sorted(maps.Keys(packages))
			})))
		},
		"getSystemPackageLocation": func(c *rt.Call) error {
			name := c.UTFString(c.Ref(0))
			return c.ReturnRef(optionalString(c, c.World.Get("boot package", func() string {
				for class := range packagedBootClasses(c) {
					if strings.HasPrefix(class.Name, name) && class.Package() == name {
						return class.History.Source
					}
				}
				return ""
			})))
		},
	})
}

// packagedBootClasses leaves out jdbg's own, which come from nowhere.
func packagedBootClasses(c *rt.Call) iter.Seq[*rt.Class] {
	return func(yield func(*rt.Class) bool) {
		for _, class := range c.Classes[1:] {
			if class.Loader == c.Boot && class.File != nil && !class.Hidden && !c.IsHelper(class) && strings.Contains(class.Name, "/") && !yield(class) {
				return
			}
		}
	}
}

// definition says how to define a class; loader, name, domain and classData (unless 0) number the native's arguments.
type definition struct {
	loader, name, domain, classData int
	source                          string
	hidden, untied                  bool
	nestHost                        *rt.Class
	then                            int32
}

func (d definition) classDataIn(c *rt.Call) rt.Value {
	if d.classData == 0 {
		return 0
	}
	return c.Arg(d.classData)
}

// What the helper's define does with the new class.
const (
	thenLink = iota + 1
	thenInitialize
)

func defineFromArray(c *rt.Call, array int, d definition) error {
	data, err := c.ByteRange(array)
	switch offset, length := int(c.Int(array+1)), int(c.Int(array+2)); {
	case err == nil:
		return define(c, data, d)
	case c.Ref(array) == 0:
		return err
	case length < 0:
		return rt.Throw(rt.IndexException, "")
	default:
		return rt.Throw(rt.IndexException, "Array region %d..%d out of bounds for length %d", offset, offset+length, c.Heap.Length(c.Ref(array)))
	}
}

func define(c *rt.Call, data []byte, d definition) error {
	if d.source == "" {
		d.source = "__JVM_DefineClass__"
	}
	if !d.hidden && c.Thread.Transforms() {
		return c.BecomeHelper("transformAndDefine", c.Arg(d.loader), c.Arg(d.name), rt.Ref(c.NewBytes(data)), c.Arg(d.domain),
			rt.Ref(c.NewString(d.source)), d.classDataIn(c), rt.Int(d.then))
	}
	return beginDefinition(c, rt.Transformed{Final: c.Keep(data)}, d)
}

// defineTransformed takes the arguments of the helper's transformAndDefine, with the transformers' outcome for the class file.
func defineTransformed(c *rt.Call) error {
	return beginDefinition(c, TransformedOf(c, c.Ref(2)), definition{loader: 0, name: 1, domain: 3, source: c.Text(4), classData: 5, then: c.Int(6)})
}

// TransformedOf copies what the helper's transform returns.
func TransformedOf(c *rt.Call, outcome heap.Ref) rt.Transformed {
	base, final := c.Refs(outcome)[0], c.Refs(outcome)[1]
	transformed := rt.Transformed{Final: bytes.Clone(c.Heap.Elements[byte](final))}
	if base != final {
		transformed.Base = bytes.Clone(c.Heap.Elements[byte](base))
	}
	return transformed
}

func beginDefinition(c *rt.Call, file rt.Transformed, d definition) error {
	if err := c.Thread.ReserveMetaspace(len(file.Final)); err != nil {
		return err
	}
	class, err := c.Thread.BeginDefinition(rt.Definition{
		Loader: c.LoaderOf(c.Ref(d.loader)), Name: internalName(c, d.name), Data: file.Final, Base: file.Base,
		Source: d.source, Hidden: d.hidden, Untied: d.untied, NestHost: d.nestHost,
	})
	if err != nil {
		return err
	}
	return c.BecomeHelper("define", rt.Int(class.ID), c.Arg(d.loader), c.Arg(d.domain), d.classDataIn(c), rt.Int(d.then))
}

func defineForLookup(c *rt.Call) error {
	const nestmate, hidden, strong = 1, 2, 4
	flags := c.Int(8)
	d := definition{loader: 0, name: 2, domain: 6, source: c.Class(1).String(), hidden: flags&hidden != 0, classData: 9, then: thenLink}
	d.untied = d.hidden && flags&strong == 0
	if c.Bool(7) {
		d.then = thenInitialize
	}
	if flags&nestmate != 0 {
		var err error
		if d.nestHost, err = c.Thread.NestHost(c.Class(1)); err != nil {
			return err
		}
	}
	return defineFromArray(c, 3, d)
}

func completeDefinition(c *rt.Call) error {
	class := c.Classes[c.Int(0)]
	if err := c.Thread.LoadSupertypes(class); err != nil {
		return err
	}
	if err := c.Complete(class); err != nil {
		return err
	}
	c.Object(class.Mirror).SetRef("protectionDomain", c.Ref(1))
	c.Object(class.Mirror).SetRef("classData", c.Ref(2))
	return c.ReturnClass(class)
}

func assertionDirectives(c *rt.Call) error {
	class := c.BootClass("java/lang/AssertionStatusDirectives")
	if err := c.Thread.Initialize(class); err != nil {
		return err
	}
	directives := c.New(class)
	var classes, packages []string
	var classEnabled, packageEnabled []byte
	for _, a := range c.Options.Assertions {
		switch name, isPackage := strings.CutSuffix(a.Name, "..."); {
		case isPackage:
			packages, packageEnabled = append(packages, name), append(packageEnabled, byte(rt.Bool(a.Enable)))
		case name != "":
			classes, classEnabled = append(classes, name), append(classEnabled, byte(rt.Bool(a.Enable)))
		default:
			directives.Set("deflt", rt.Bool(a.Enable))
		}
	}
	directives.SetRef("classes", c.NewStrings(classes))
	directives.SetRef("classEnabled", c.NewPrimitives('Z', classEnabled))
	directives.SetRef("packages", c.NewStrings(packages))
	directives.SetRef("packageEnabled", c.NewPrimitives('Z', packageEnabled))
	return c.ReturnRef(directives.Self)
}
