package expr

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"jdbg/vm"
	"jdbg/vm/classfile"
	"jdbg/vm/rt"
)

// importedPackages are those whose classes every expression can call by their simple names.
func importedPackages() []string {
	return []string{
		"java/lang", "java/util", "java/util/function", "java/util/stream", "java/util/concurrent", "java/util/concurrent/atomic",
		"java/util/regex", "java/math", "java/io", "java/nio/file", "java/nio/charset", "java/time",
	}
}

type classKey struct {
	loader *rt.Loader
	name   string
}

// load returns the class that a loader gives for an internal name, or nil. It initialises nothing.
func (c *checker) load(loader *rt.Loader, name string) *rt.Class {
	if class := loader.Classes[name]; class != nil || c.missing[classKey{loader, name}] {
		return class
	}
	if loader == c.m.Boot || strings.HasPrefix(name, "java/") {
		if class, _ := c.scope.Thread.FindBootClass(name); class != nil || loader == c.m.Boot {
			return class
		}
	}
	for _, sandboxed := range []bool{true, false} {
		object := c.m.Heap.Get(loader.Object)
		args := []rt.Value{rt.Ref(object), rt.Ref(c.m.NewUTFString(classfile.JavaName(name))), rt.Bool(c.m.Object(object).Ref("parallelLockMap") == 0)}
		_, err := vm.Evaluate(c.ctx, c.scope.Thread, vm.Evaluation{Method: c.m.Helper("load"), Args: args, Sandboxed: sandboxed})
		if _, refused := errors.AsType[vm.Refusal](err); !refused || c.scope.Sandboxed {
			break
		}
	}
	c.missing[classKey{loader, name}] = loader.Classes[name] == nil
	return loader.Classes[name]
}

// isTypeName follows Java's convention, which spares the loaders a search for every package and typo.
func isTypeName(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

func simpleName(internal string) string { return internal[strings.LastIndexAny(internal, "/$")+1:] }

func (c *checker) isPackage(first string) bool {
	for _, class := range c.m.Classes[1:] {
		if strings.HasPrefix(class.Name, first+"/") {
			return true
		}
	}
	return false
}

// typeIn returns the class whose internal name is prefix and name, or nil.
func (c *checker) typeIn(prefix, name string) *typ {
	class := c.loader.Classes[prefix+name]
	if class == nil && isTypeName(name) {
		class = c.load(c.loader, prefix+name)
	}
	if class == nil {
		return c.loadedType(func(internal string) bool { return internal == prefix+name })
	}
	return plain(class)
}

// loadedType returns a class that any loader has defined, preferring the program's to the JDK's.
func (c *checker) loadedType(matches func(internal string) bool) (found *typ) {
	for _, class := range c.m.Classes[1:] {
		if class.State >= rt.Loaded && matches(class.Name) && (found == nil || found.class.Loader.IsJDK() && !class.Loader.IsJDK()) {
			found = plain(class)
		}
	}
	return found
}

func (c *checker) nestedType(outer *rt.Class, name string) *typ {
	for _, super := range supertypes(outer) {
		if super.File == nil {
			continue
		}
		for _, inner := range super.File.InnerClasses() {
			if inner.Name == name && (inner.Outer == 0 || super.File.Pool.Text(inner.Outer) == super.File.Name) {
				if class := c.load(super.Loader, super.File.Pool.Text(inner.Inner)); class != nil {
					return plain(class)
				}
			}
		}
	}
	return nil
}

// simpleType finds a type by its simple name, or returns nil. A class file has
// no imports, but it mentions the classes that its code uses, which serves as well.
func (c *checker) simpleType(n *node) *typ {
	if letter := primitiveLetter(n); letter != 0 {
		return c.primitive(letter)
	}
	called := func(internal string) bool {
		return strings.HasSuffix("/"+internal, "/"+n.text) || strings.HasSuffix(internal, "$"+n.text) && isTypeName(n.text)
	}
	own := ""
	for class := range c.enclosing {
		if t := c.nestedType(class, n.text); t != nil {
			return t
		}
		for i, pool := 0, &class.File.Pool; i < pool.Len(); i++ {
			if pool.Tag(i) == classfile.TagClass && called(pool.Text(i)) && c.load(class.Loader, pool.Text(i)) != nil {
				return plain(c.load(class.Loader, pool.Text(i)))
			}
		}
		own = strings.TrimPrefix(class.Package()+"/", "/")
	}
	if class := c.loader.Classes[own+n.text]; class != nil {
		return plain(class)
	}
	if !isTypeName(n.text) {
		return nil
	}
	for _, pkg := range importedPackages() {
		if class := c.load(c.m.Boot, pkg+"/"+n.text); class != nil && class.Flags.Has(classfile.Public) {
			return plain(class)
		}
	}
	if t := c.typeIn(own, n.text); t != nil {
		return t
	}
	if t := c.loadedType(called); t != nil {
		return t
	}
	return c.libraryType(n.text)
}

// libraryType returns the JDK's class with a simple name, if its java packages have just one.
func (c *checker) libraryType(name string) *typ {
	var found []string
	for class := range c.m.Image.Classes() {
		if strings.HasPrefix(class.Name, "java/") && class.Name[strings.LastIndexByte(class.Name, '/')+1:] == name {
			found = append(found, class.Name)
		}
	}
	if len(found) != 1 || c.load(c.loader, found[0]) == nil {
		return nil
	}
	return plain(c.load(c.loader, found[0]))
}

// typeNamed checks what can only be a type.
func (c *checker) typeNamed(n *node) *typ {
	switch n.kind {
	case arrayTypeNode:
		component := c.typeNamed(n.kids[0])
		if component.letter() == 'V' || strings.Count(component.class.Name, "[") >= rt.MaxDimensions {
			fail(n.span, "there is no such array type")
		}
		return c.arrayOf(component)
	case wildcardNode:
		if len(n.kids) == 0 {
			return nil
		}
		bound := c.boxed(c.typeNamed(n.kids[0]))
		return &typ{class: bound.class, args: bound.args, atLeast: n.text == "super"}
	case genericNode:
		t := plain(c.typeNamed(n.kids[0]).class)
		for _, kid := range n.kids[1:] {
			arg := c.typeNamed(kid)
			if arg != nil && !arg.isReference() {
				fail(kid.span, "a type argument cannot be primitive: write %v", c.boxed(arg))
			}
			t.args = append(t.args, arg)
		}
		return t
	}
	t, _ := c.typeOrPackage(n)
	if t == nil {
		suggest(n, c.visibleNames(), "there is no class %s", n.text)
	}
	return t
}

func (c *checker) typeOrPackage(n *node) (t *typ, pkg string) {
	if n.kind == nameNode {
		return c.simpleType(n), n.text
	}
	if t, pkg = c.typeOrPackage(n.kids[0]); t != nil {
		return c.nestedType(t.class, n.text), ""
	}
	return c.typeIn(pkg+"/", n.text), pkg + "/" + n.text
}
