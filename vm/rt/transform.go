package rt

import (
	"os"
	"slices"
	"strings"

	"jdbg/vm/classfile"
	"jdbg/vm/classpath"
)

// An agent's transformers are Java, so the helper calls them before a class is
// parsed. The boot loader runs no Java: a thread that is about to use it has the
// class and its supertypes transformed first, and leaves the results for it to find.

// Transformed is a class file that has been through the transformers.
type Transformed struct {
	// Base has been through those that a retransformation does not run again, and Final through all.
	// Base is nil if they are the same.
	Base, Final []byte
}

type transformation struct {
	// HasTransformers is set while an agent has any.
	HasTransformers bool
	transformedBoot map[string]Transformed
}

// Transforms reports whether a class that the thread defines now goes to the
// transformers. As on HotSpot, those that a transformer itself needs do not.
func (t *Thread) Transforms() bool {
	m := t.Machine
	if !m.HasTransformers {
		return false
	}
	transform, transformBoot := m.Helper("transform"), m.Helper("transformBootClass")
	for a := range t.Activations {
		if a.Code.Method == transform || a.Code.Method == transformBoot {
			return false
		}
	}
	return true
}

// loadBoot is Machine.loadBoot for a class that the program asked for.
func (t *Thread) loadBoot(name string, why Cause) (*Class, error) {
	if t.Machine.Boot.Classes[name] == nil && t.Transforms() {
		if err := t.Machine.transformBoot(name, nil); err != nil {
			return nil, err
		}
	}
	return t.Machine.loadBoot(name, why)
}

// transformBoot leaves a class that is missing, malformed or its own supertype for the boot loader to report.
func (m *Machine) transformBoot(name string, subtypes []string) error {
	if m.Boot.Classes[name] != nil || slices.Contains(subtypes, name) {
		return nil
	}
	transformed, done := m.transformedBoot[name]
	if !done {
		if d, err := m.readBootClass(name); err == nil {
			return m.First("transformBootClass", Ref(m.NewUTFString(name)), Ref(m.NewBytes(d.Data)))
		}
		return nil
	}
	if file, err := classfile.Parse(transformed.Final); err == nil {
		for super := range (&Class{File: file}).supertypeNames {
			if err := m.transformBoot(super, append(subtypes, name)); err != nil {
				return err
			}
		}
	}
	return nil
}

// SettleBootTransform records what the boot loader is to define under a name.
func (m *Machine) SettleBootTransform(name string, transformed Transformed) {
	if m.transformedBoot == nil {
		m.transformedBoot = map[string]Transformed{}
	}
	m.transformedBoot[name] = transformed
}

// ModuleOfName returns the module that a class would be in, if a loader defined it under an internal name.
func (m *Machine) ModuleOfName(l *Loader, name string) *Module {
	if pkg := l.Packages[packageOf(name)]; pkg != nil {
		return pkg.Module
	}
	if l == m.Boot && m.isInJavaBase(packageOf(name)) {
		return m.javaBase()
	}
	return l.Unnamed
}

// AppendToBootPath has the boot loader search one more jar or folder. A log gets the
// whole jar now, since a debugger may load from it at moments that a replay does not share.
func (m *Machine) AppendToBootPath(entry string) {
	var contents []byte
	if m.World.Logged() {
		contents = m.World.Get("boot jar", func() (data []byte) {
			if info, err := os.Stat(entry); err == nil && info.Mode().IsRegular() && info.Size() <= classpath.MaxResourceSize {
				data, _ = os.ReadFile(entry) // if it cannot be read, it has no classes
			}
			return data
		})
	}
	m.bootPath.Append(entry, contents)
}

// CommonExceptions loads those that HotSpot has before a program starts, and that debuggers expect to find.
func (m *Machine) CommonExceptions() (classes []*Class) {
	for name := range strings.FieldsSeq("NullPointer Arithmetic ClassCast ArrayStore IllegalMonitorState IllegalArgument") {
		classes = append(classes, m.BootClass("java/lang/"+name+"Exception"))
	}
	return classes
}

// PrepareForTransformers loads the classes that a debugger may load at any time. Otherwise
// the transformers would see one in a recorded run, and not when that is replayed.
func (m *Machine) PrepareForTransformers() {
	m.CommonExceptions()
	m.BootClass("java/lang/reflect/InvocationTargetException")
	for _, typ := range []byte(strings.TrimSuffix(PrimitiveTypes, "V")) {
		m.BootClass(BoxName(typ))
	}
}
