package lang

import (
	"math"
	"slices"
	"strings"

	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
)

func bindClass(table *bind.Table) {
	test := func(holds func(*rt.Class) bool) rt.Native {
		return func(c *rt.Call) error { return c.ReturnBool(holds(c.Class(0))) }
	}
	table.Natives("java/lang/Class", bind.Methods{
		"forName0":          notNull(forName, 0),
		"getPrimitiveClass": primitiveClass,
		"isArray":           test((*rt.Class).IsArray),
		"isInterface":       test((*rt.Class).IsInterface),
		"isPrimitive":       test((*rt.Class).IsPrimitive),
		"isRecord0":         test((*rt.Class).IsRecord),
		"isHidden":          test(func(class *rt.Class) bool { return class.Hidden }),
		"isInstance":        func(c *rt.Call) error { return c.ReturnBool(c.Ref(1) != 0 && c.IsInstance(c.Ref(1), c.Class(0))) },
		"isAssignableFrom":  notNull(func(c *rt.Call) error { return c.ReturnBool(c.Class(1).IsSubtypeOf(c.Class(0))) }, 1),
		"getModifiers":      func(c *rt.Call) error { return c.ReturnInt(int32(c.PublishModifiers(c.Class(0)))) },
		"initClassName": func(c *rt.Call) error {
			name := c.Literal(c.Class(0).String())
			c.Fields(0).SetRef("name", name)
			return c.ReturnRef(name)
		},
		"getSuperclass": func(c *rt.Call) error {
			if c.Class(0).IsInterface() {
				return c.ReturnRef(0)
			}
			return c.ReturnClass(c.Class(0).Super)
		},
		"getInterfaces0":          func(c *rt.Call) error { return c.ReturnRef(Mirrors(c, c.Class(0).Interfaces)) },
		"getProtectionDomain0":    protectionDomain,
		"getSigners":              signers,
		"setSigners":              setSigners,
		"desiredAssertionStatus0": desiredAssertionStatus,

		"getClassAccessFlagsRaw0": func(c *rt.Call) error { return c.ReturnInt(int32(c.Class(0).Flags)) },
		"getClassFileVersion0":    classFileVersion,

		"getDeclaredClasses0": declaredClasses,
		"getDeclaringClass0":  ofClassFile(declaringClass),
		"getEnclosingMethod0": ofClassFile(enclosingMethod),
		"getSimpleBinaryName0": ofClassFile(func(c *rt.Call, class *rt.Class) error {
			return c.ReturnRef(optionalString(c, class.Pool.Outline().Inner.Name))
		}),
		"getGenericSignature0": ofClassFile(func(c *rt.Call, class *rt.Class) error {
			return c.ReturnRef(optionalString(c, class.File.Attributes.Signature()))
		}),
		"getRawAnnotations":       classAttribute(annotations),
		"getRawTypeAnnotations":   classAttribute(typeAnnotations),
		"getPermittedSubclasses0": ofClassFile(permittedSubclasses),
		"getNestMembers0":         nestMembers,
		"getNestHost0": func(c *rt.Call) error {
			host, err := c.Thread.NestHost(c.Class(0))
			if err != nil {
				return err
			}
			return c.ReturnClass(host)
		},
	})
	table.Natives("jdk/internal/reflect/Reflection", bind.Methods{
		"getClassAccessFlags": func(c *rt.Call) error { return c.ReturnInt(int32(c.Class(0).Flags)) },
		"areNestMates": func(c *rt.Call) error {
			mates, err := c.Thread.AreNestmates(c.Class(0), c.Class(1))
			if err != nil {
				return err
			}
			return c.ReturnBool(mates)
		},
	})
	table.Natives("java/security/AccessController", bind.Methods{"getProtectionDomain": protectionDomain})
}

// Mirrors makes a Class[].
func Mirrors(c *rt.Call, classes []*rt.Class) heap.Ref {
	array := c.NewArray(c.Known.Class, len(classes))
	for i, class := range classes {
		c.Heap.SetElement(array, i, class.Mirror)
	}
	return array
}

// optionalString gives null for "".
func optionalString(c *rt.Call, modified string) heap.Ref {
	if modified == "" {
		return 0
	}
	return c.NewUTFString(modified)
}

// ofClassFile makes a native of Class that returns null for arrays and primitives.
func ofClassFile(native func(*rt.Call, *rt.Class) error) rt.Native {
	return func(c *rt.Call) error {
		if c.Class(0).File == nil {
			return c.ReturnRef(0)
		}
		return native(c, c.Class(0))
	}
}

func classAttribute(name string) rt.Native {
	return ofClassFile(func(c *rt.Call, class *rt.Class) error {
		return c.ReturnRef(c.NewBytes(class.File.Attributes.Get(name)))
	})
}

const classNotFound = "java/lang/ClassNotFoundException"

func forName(c *rt.Call) error {
	name := internalName(c, 0)
	switch element := strings.TrimLeft(name, "["); {
	case len(name) > math.MaxUint16:
		return rt.Throw(classNotFound, "Class name exceeds maximum length of %d: %s", math.MaxUint16, name)
	case name == "" || strings.Contains(c.Text(0), "/"):
		return &rt.Exception{Class: classNotFound, Constructor: "(Ljava/lang/String;)V", Args: []rt.Value{c.Arg(0)}}
	case name[0] == '/' || strings.Contains(name, "//") || strings.Contains(element, "[") || strings.Contains(strings.TrimSuffix(element, ";"), ";"),
		element == name && strings.HasSuffix(name, ";"), c.Ref(2) == 0 && rt.IsOwnClass(name):
		return rt.Throw(classNotFound, "%s", name)
	}
	class, err := c.Thread.LoadClass(c.LoaderOf(c.Ref(2)), name, rt.Cause{Reason: rt.ByName, For: c.Class(3)})
	if err == nil && c.Bool(1) {
		err = c.Thread.Initialize(class)
	}
	if err != nil {
		return err
	}
	return c.ReturnClass(class)
}

func classFileVersion(c *rt.Call) error {
	file := c.Class(0).Element().File
	if file == nil {
		file = c.Known.Object.File // a primitive type is as new as the library
	}
	return c.ReturnInt(int32(file.Minor)<<16 | int32(file.Major))
}

func primitiveClass(c *rt.Call) error {
	for _, typ := range []byte(rt.PrimitiveTypes) {
		if c.Primitive(typ).Name == c.Text(0) {
			return c.ReturnClass(c.Primitive(typ))
		}
	}
	return rt.Throw(classNotFound, "%s", c.Text(0))
}

func protectionDomain(c *rt.Call) error {
	return c.ReturnRef(c.Object(c.Class(0).Element().Mirror).Ref("protectionDomain"))
}

func setSigners(c *rt.Call) error {
	if c.Class(0).File != nil {
		c.Fields(0).SetRef("signers", c.Ref(1))
	}
	return nil
}

func signers(c *rt.Call) error {
	if array := c.Fields(0).Ref("signers"); array != 0 {
		return c.ReturnRef(c.Heap.Clone(array))
	}
	return c.ReturnRef(0)
}

func desiredAssertionStatus(c *rt.Call) error {
	class := c.Class(0)
	name, pkg := class.String(), classfile.JavaName(class.Package())
	enabled, precision := class.Loader == c.Boot && c.Options.SystemAssertions, 0
	for _, a := range c.Options.Assertions {
		prefix, isPackage := strings.CutSuffix(a.Name, "...")
		matches := a.Name == name || a.Name == "" && class.Loader != c.Boot ||
			isPackage && (pkg == prefix || strings.HasPrefix(pkg, prefix+"."))
		rank := len(a.Name)
		if a.Name == name {
			rank += len("...")
		}
		if matches && rank >= precision {
			enabled, precision = a.Enable, rank
		}
	}
	return c.ReturnBool(enabled)
}

func declaredClasses(c *rt.Call) error {
	var members []*rt.Class
	if class := c.Class(0); class.File != nil {
		for _, inner := range class.File.InnerClasses() {
			if inner.Outer != 0 && class.File.Pool.Text(inner.Outer) == class.Name {
				member, err := c.Thread.ResolveClass(class.Pool, inner.Inner)
				if err == nil {
					err = checkNesting(c, class, member)
				}
				if err != nil {
					return err
				}
				members = append(members, member)
			}
		}
	}
	return c.ReturnRef(Mirrors(c, members))
}

func declaringClass(c *rt.Call, class *rt.Class) error {
	outline := class.Pool.Outline()
	if outline.Inner.Outer != 0 && outline.Declarer == nil {
		outer, err := c.Thread.ResolveClass(class.Pool, outline.Inner.Outer)
		if err == nil {
			err = checkNesting(c, outer, class)
		}
		if err != nil {
			return err
		}
		outline.Declarer = outer
	}
	return c.ReturnClass(outline.Declarer)
}

// checkNesting fails unless outer lists this very class as a member, and not just one of its name.
func checkNesting(c *rt.Call, outer, inner *rt.Class) error {
	var listed []classfile.InnerClass
	if outer.File != nil {
		listed = outer.File.InnerClasses()
	}
	if i := slices.IndexFunc(listed, func(e classfile.InnerClass) bool { return e.Outer != 0 && outer.File.Pool.Text(e.Inner) == inner.Name }); i >= 0 {
		if member, err := c.Thread.ResolveClass(outer.Pool, listed[i].Inner); err != nil || member == inner {
			return err
		}
	}
	return rt.Throw(rt.IncompatibleClassChangeError, "%v and %v disagree on InnerClasses attribute", outer, inner)
}

func enclosingMethod(c *rt.Call, class *rt.Class) error {
	classIndex, methodIndex := class.Pool.Outline().EnclosingClass, class.Pool.Outline().EnclosingMethod
	if classIndex == 0 {
		return c.ReturnRef(0)
	}
	outer, err := c.Thread.ResolveClass(class.Pool, classIndex)
	if err != nil {
		return err
	}
	name, descriptor := class.File.Pool.NameAndType(methodIndex)
	return c.ReturnRef(c.NewArrayOf(c.Known.Object, []heap.Ref{outer.Mirror, optionalString(c, name), optionalString(c, descriptor)}))
}

// resolvable resolves class constants, leaving out those that fail.
func resolvable(c *rt.Call, pool *rt.Pool, indexes []int) ([]*rt.Class, error) {
	var classes []*rt.Class
	for _, index := range indexes {
		class, err := c.Thread.TryResolveClass(pool, index)
		if err != nil {
			return nil, err
		}
		if class != nil {
			classes = append(classes, class)
		}
	}
	return classes, nil
}

func permittedSubclasses(c *rt.Call, class *rt.Class) error {
	indexes, sealed := class.File.PermittedSubclasses()
	if !sealed {
		return c.ReturnRef(0)
	}
	permitted, err := resolvable(c, class.Pool, indexes)
	return c.ReturnRefOr(Mirrors(c, permitted), err)
}

func nestMembers(c *rt.Call) error {
	host, err := c.Thread.NestHost(c.Class(0))
	if err != nil {
		return err
	}
	claimed, err := resolvable(c, host.Pool, host.File.NestMembers())
	if err != nil {
		return err
	}
	members := []*rt.Class{host}
	for _, member := range claimed {
		if itsHost, err := c.Thread.NestHost(member); err != nil {
			return err
		} else if itsHost == host {
			members = append(members, member)
		}
	}
	return c.ReturnRef(Mirrors(c, members))
}
