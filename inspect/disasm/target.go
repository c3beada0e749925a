package disasm

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"jdbg/vm/classfile"
	"jdbg/vm/classpath"
)

// Finder finds the classes that a user names, without running anything.
type Finder struct {
	ClassPath []string
	// JDK finds the JDK. It is called only for a class that is not on the class path.
	JDK func() (classpath.JDK, error)
}

// Target is a class to disassemble.
type Target struct {
	Class   *classfile.Class
	Methods []*classfile.Member // empty if the whole class was named
	source  []string
}

// SourceLine returns a line of the class's source, or "" if that was not found.
func (t *Target) SourceLine(line int) string {
	if line < 1 || line > len(t.source) {
		return ""
	}
	return t.source[line-1]
}

// Find takes the path of a class file, a class such as java.util.Map.Entry, or
// methods such as Main.add or Main.add(int,int).
func (f Finder) Find(name string) (*Target, error) {
	if strings.HasSuffix(name, ".class") {
		return load([]string{filepath.Dir(name)}, filepath.Base(name))
	}
	qualified, parameters, hasParameters := strings.Cut(name, "(")
	if !hasParameters {
		if target, err := f.findClass(qualified); !errors.Is(err, fs.ErrNotExist) {
			return target, err
		}
	}
	if dot := strings.LastIndexByte(qualified, '.'); dot > 0 {
		target, err := f.findClass(qualified[:dot])
		if err == nil {
			target.Methods, err = SelectMethods(target.Class, qualified[dot+1:], strings.TrimSuffix(parameters, ")"), hasParameters)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return target, err
		}
	}
	return nil, fmt.Errorf("no class for %s in the JDK or on the class path (%s)", name, strings.Join(f.ClassPath, ":"))
}

// binaryNames returns the classes that a dotted name can mean: a.B.C is a/B/C, a/B$C or a$B$C.
func binaryNames(name string) []string {
	names := []string{strings.ReplaceAll(name, ".", "/")}
	for {
		last := names[len(names)-1]
		slash := strings.LastIndexByte(last, '/')
		if slash < 0 {
			return names
		}
		names = append(names, last[:slash]+"$"+last[slash+1:])
	}
}

func (f Finder) findClass(name string) (*Target, error) {
	for _, candidate := range binaryNames(name) {
		if target, err := load(f.ClassPath, candidate+".class"); !errors.Is(err, fs.ErrNotExist) {
			return target, err
		}
	}
	jdk, err := f.JDK()
	if err != nil {
		return nil, fmt.Errorf("%s is not on the class path, and %s", name, err.Error())
	}
	image, err := classpath.OpenImage(jdk.Modules())
	if err != nil {
		return nil, err
	}
	defer image.Close()
	for _, candidate := range binaryNames(name) {
		if data, module, ok := image.Class(candidate); ok {
			sources := classpath.NewPath([]string{filepath.Join(jdk.Home, "lib", "src.zip")})
			defer sources.Close()
			return newTarget(slices.Clone(data), sources, path.Join(module, candidate))
		}
	}
	return nil, fs.ErrNotExist
}

func load(entries []string, resource string) (*Target, error) {
	files := classpath.NewPath(entries)
	defer files.Close()
	data, _, err := files.Find(resource)
	if err != nil {
		return nil, err
	}
	return newTarget(data, files, resource)
}

// newTarget parses a class, and takes its source from beside the resource if it is there.
func newTarget(data []byte, sources *classpath.Path, resource string) (*Target, error) {
	c, err := classfile.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %s", resource, Escape(err.Error()))
	}
	target := &Target{Class: c}
	if file := c.SourceFile(); strings.HasSuffix(file, ".java") || strings.HasSuffix(file, ".kt") {
		if text, _, err := sources.Find(path.Join(path.Dir(resource), path.Base(file))); err == nil {
			target.source = strings.Split(string(text), "\n")
		}
	}
	return target, nil
}

// SelectMethods returns the methods of c with a name. If exact is set, they must
// also have the parameters, given as Java types with or without packages.
func SelectMethods(c *classfile.Class, name, parameters string, exact bool) ([]*classfile.Member, error) {
	wanted := strings.FieldsFunc(strings.ReplaceAll(parameters, "...", "[]"), func(r rune) bool { return r == ',' || r == ' ' })
	var selected []*classfile.Member
	var overloads []string
	for i := range c.Methods {
		m := &c.Methods[i]
		if Escape(m.Name) != name {
			continue
		}
		overloads = append(overloads, name+parameterList(m.Descriptor))
		if !exact || slices.EqualFunc(slices.Collect(classfile.Params(m.Descriptor)), wanted, namesType) {
			selected = append(selected, m)
		}
	}
	switch class := Escape(classfile.JavaName(c.Name)); {
	case len(overloads) == 0:
		return nil, fmt.Errorf("%s has no method %s", class, name)
	case len(selected) == 0:
		return nil, fmt.Errorf("%s has no method %s(%s); it has %s", class, name, parameters, strings.Join(overloads, ", "))
	default:
		return selected, nil
	}
}

func namesType(descriptor, name string) bool {
	dotted := func(s string) string { return "." + strings.ReplaceAll(s, "$", ".") }
	return strings.HasSuffix(dotted(Escape(classfile.JavaType(descriptor))), dotted(name))
}
