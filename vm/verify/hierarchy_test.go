package verify_test

import (
	"path"

	"jdbg/vm/classfile"
	"jdbg/vm/classpath"
	"jdbg/vm/release"
	"jdbg/vm/verify"
)

// loader stands in for the runtime. Like Oracle.java, it prefers its library to the JDK.
type loader struct {
	release release.Traits
	library map[string][]byte
	image   *classpath.Image
	loaded  map[string]verify.Class
}

type class struct {
	file   *classfile.Class
	loader *loader
	inJDK  bool
}

func (c *class) File() *classfile.Class   { return c.file }
func (c *class) Superclass() verify.Class { return c.loader.load(c.file.Super) }

func (c *class) Superinterfaces() (supers []verify.Class) {
	for _, name := range c.file.Interfaces {
		if super := c.loader.load(name); super != nil {
			supers = append(supers, super)
		}
	}
	return supers
}

func (c *class) SamePackage(other verify.Class) bool {
	return c.inJDK == other.(*class).inJDK && path.Dir(c.file.Name) == path.Dir(other.File().Name)
}

func (l *loader) load(name string) verify.Class {
	if c, ok := l.loaded[name]; ok {
		return c
	}
	data, own := l.library[name]
	if !own {
		data, _, _ = l.image.Class(name)
	}
	file, err := classfile.Parse(data)
	if err != nil {
		return nil
	}
	l.loaded[name] = &class{file, l, !own}
	return l.loaded[name]
}

// link verifies a class to the end, and returns the names that it had to look up.
func (l *loader) link(c verify.Class) (loads []string, err error) {
	visible := map[string]verify.Class{}
	progress := verify.Start(c, l.release.SkipsEmptyStackMaps)
	for {
		name, _, err := progress.Continue(func(name string) verify.Class { return visible[name] })
		if name == "" {
			return loads, err
		}
		if loads, visible[name] = append(loads, name), l.load(name); visible[name] == nil {
			return loads, &classfile.Error{Class: "java/lang/NoClassDefFoundError", Message: name}
		}
	}
}
