package rt

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"jdbg/vm/classfile"
	"jdbg/vm/heap"
)

// Loader is the machine's record of a class loader.
type Loader struct {
	ID     int32
	Object heap.Handle // 0 for the boot loader
	// Classes holds those that the loader defined or was asked for, by internal name.
	Classes  map[string]*Class
	Packages map[string]*Package // of its named modules
	Unnamed  *Module
	// Made and Closed say where it was constructed and closed, if that was seen.
	Made, Closed *Moment

	class       *Class // of Object
	constraints map[string]constraint
	spare       []*Class  // see Recycle
	life        *lifetime // nil for the loaders that the JDK made
	name        string    // which outlasts Object
}

func (m *Machine) newLoader(object heap.Ref) *Loader {
	l := &Loader{ID: int32(len(m.Loaders)), Classes: map[string]*Class{}, Packages: map[string]*Package{}, constraints: map[string]constraint{}}
	m.Loaders = append(m.Loaders, l)
	if object != 0 {
		if l.class = m.ClassOf(object); l.IsJDK() || l.isApplication() {
			l.Object = m.Heap.NewHandle(object)
		} else {
			l.life = m.newLifetime(object, l)
			l.Object = l.life.group.Anchor
		}
		l.name = m.GoString(m.Object(object).Ref("nameAndId"))
		l.Made = m.Journal.origins[object]
		m.Object(object).SetInt(injectedID, l.ID)
	}
	if l.Unnamed = m.newModule("", l); object != 0 {
		m.BindModule(l.Unnamed, m.Object(object).Ref("unnamedModule"))
	}
	return l
}

// LoaderOf returns the record of a ClassLoader object; null is the boot loader.
func (m *Machine) LoaderOf(object heap.Ref) *Loader {
	if object == 0 {
		return m.Boot
	}
	if id := m.Object(object).Int(injectedID); id != 0 {
		return m.Loaders[id]
	}
	return m.newLoader(object)
}

// KnownLoader is LoaderOf for one who only looks: it passes over a loader that has no record yet, to its parent.
func (m *Machine) KnownLoader(object heap.Ref) *Loader {
	for object != 0 && m.Object(object).Int(injectedID) == 0 {
		object = m.Object(object).Ref("parent")
	}
	return m.LoaderOf(object)
}

// IsJDK reports whether l is the boot or the platform loader.
func (l *Loader) IsJDK() bool {
	return l.class == nil || l.class.Name == "jdk/internal/loader/ClassLoaders$PlatformClassLoader"
}

// IsReflective reports whether l holds an accessor that reflection generated.
func (l *Loader) IsReflective() bool {
	return l.class != nil && l.class.Name == "jdk/internal/reflect/DelegatingClassLoader"
}

// LoaderName names a loader as HotSpot's errors do.
func (m *Machine) LoaderName(l *Loader) string {
	if l == m.Boot {
		return "'bootstrap'"
	}
	if l.IsUnloaded() {
		return l.name
	}
	return m.GoString(m.Object(m.Heap.Get(l.Object)).Ref("nameAndId"))
}

// FindLoaded returns the class that a loader knows by an internal name or array descriptor, or nil. It loads nothing.
func (m *Machine) FindLoaded(l *Loader, name string) *Class {
	if !strings.HasPrefix(name, "[") {
		return l.Classes[name]
	}
	if component := m.FindLoadedType(l, name[1:]); component != nil && component.Type != 'V' {
		return m.ArrayOf(component)
	}
	return nil
}

// FindLoadedType is FindLoaded for a field descriptor.
func (m *Machine) FindLoadedType(l *Loader, descriptor string) *Class {
	if len(descriptor) == 1 {
		return m.Primitive(descriptor[0])
	}
	if name, ok := nameOfType(descriptor); ok {
		return m.FindLoaded(l, name)
	}
	return nil
}

// PeekType returns the class of a reference type's descriptor as c sees it, or nil. It does not even make an array class.
func (m *Machine) PeekType(c *Class, descriptor string) *Class {
	if descriptor[0] == 'L' {
		return c.Loader.Classes[descriptor[1:len(descriptor)-1]]
	}
	if descriptor[0] != '[' {
		return m.Primitive(descriptor[0])
	}
	if component := m.PeekType(c, descriptor[1:]); component != nil {
		return component.array
	}
	return nil
}

// KnownArray returns the array type whose component is c, or nil if nothing has needed it yet.
func (c *Class) KnownArray() *Class { return c.array }

// nameOfType returns the class name or array descriptor that a reference type's descriptor stands for.
func nameOfType(descriptor string) (string, bool) {
	if len(descriptor) > 2 && descriptor[0] == 'L' && descriptor[len(descriptor)-1] == ';' && descriptor[1] != '[' {
		return descriptor[1 : len(descriptor)-1], true
	}
	return descriptor, strings.HasPrefix(descriptor, "[")
}

// LoadType is LoadClass for a field descriptor.
func (t *Thread) LoadType(l *Loader, descriptor string, why Cause) (*Class, error) {
	if name, ok := nameOfType(descriptor); ok {
		return t.LoadClass(l, name, why)
	}
	return t.Machine.Primitive(descriptor[0]), nil
}

// LoadClass returns the class that a loader gives for an internal name or array descriptor.
func (t *Thread) LoadClass(l *Loader, name string, why Cause) (*Class, error) {
	m := t.Machine
	element := strings.TrimLeft(name, "[")
	if len(name)-len(element) > MaxDimensions {
		return nil, notFound(name, why)
	}
	if c := m.FindLoaded(l, name); c != nil {
		return c, nil
	}
	if element != name {
		var valid bool
		if element, valid = nameOfType(element); !valid {
			return nil, notFound(name, why)
		}
	}
	why = t.stamp(why)
	if l == m.Boot {
		if _, err := t.loadBoot(element, why); errors.Is(err, fs.ErrNotExist) {
			return nil, WithEvidence(&Missing{Name: element, Why: why, Asked: []*Loader{l}}, notFound(name, why))
		} else if err != nil {
			return nil, err
		}
		return m.FindLoaded(l, name), nil
	}
	if t.wanted == nil {
		t.wanted = map[string]Cause{}
	}
	if _, pending := t.wanted[element]; !pending || !t.isDelegating() {
		t.wanted[element] = why
	}
	t.NoteSearch(l, element, false)
	loader := m.Heap.Get(l.Object)
	args := []Value{Ref(loader), Ref(m.NewUTFString(classfile.JavaName(element))), Bool(m.Object(loader).Ref("parallelLockMap") == 0)}
	if why.Reason == ByName {
		return nil, m.First("load", args...)
	}
	var pool int32
	if why.pool != nil {
		pool = why.pool.ID
	}
	return nil, m.First("loadReferenced", append(args, Ref(m.NewUTFString(name)), Int(pool), Int(int32(why.index)))...)
}

func notFound(name string, why Cause) error {
	if why.Reason == ByName {
		return Throw("java/lang/ClassNotFoundException", "%s", name)
	}
	return Throw(NoClassDefFoundError, "%s", name)
}

// Initiated records that a loader answered a request for name with c.
func (t *Thread) Initiated(l *Loader, name string, c *Class) error {
	delete(t.wanted, name)
	t.NoteSearch(l, name, true)
	if known := l.Classes[name]; known != nil && known != c {
		return t.Machine.duplicateDefinition(l, known)
	}
	if err := t.Machine.admit(l, c); err != nil {
		return err
	}
	if l.Classes[name] == nil && c.life != nil {
		t.Machine.newHandle(l.life, c.Mirror) // its code may now use the class
	}
	l.Classes[name] = c
	return nil
}

// BootClass returns a class that every supported JDK has.
func (m *Machine) BootClass(name string) *Class {
	if strings.HasPrefix(name, "[") {
		if component, ok := nameOfType(name[1:]); ok {
			return m.ArrayOf(m.BootClass(component))
		}
		return m.ArrayOf(m.Primitive(name[1]))
	}
	c, err := m.loadBoot(name, Cause{})
	if err != nil {
		panic(fmt.Sprintf("cannot load %s: %v", name, err))
	}
	return c
}

// FindBootClass loads a class with the boot loader, and returns nil if it has none.
func (t *Thread) FindBootClass(name string) (*Class, error) {
	c, err := t.loadBoot(name, t.causeOfDefining(name))
	if t.NoteSearch(t.Machine.Boot, name, err == nil); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return c, err
}

// loadBoot is the boot loader. It runs no Java, and fails with fs.ErrNotExist if it has no such class.
func (m *Machine) loadBoot(name string, why Cause) (*Class, error) {
	if c := m.Boot.Classes[name]; c != nil {
		if c.State == Parsed {
			return nil, Throw("java/lang/ClassCircularityError", "%s", name)
		}
		return c, nil
	}
	d, err := m.readBootClass(name)
	if err != nil {
		return nil, err
	}
	if transformed, ok := m.transformedBoot[name]; ok {
		d.Data, d.Base, d.fromImage = transformed.Final, transformed.Base, nil
	}
	c, err := m.parse(d)
	if err != nil {
		return nil, err
	}
	c.History.Loaded = why
	return c, m.completeBoot(c)
}

// completeBoot loads the supertypes of a class of the boot loader, and completes it.
func (m *Machine) completeBoot(c *Class) error {
	m.Boot.Classes[c.Name] = c
	var err error
	for name := range c.supertypeNames {
		if _, err = m.loadBoot(name, Cause{Reason: AsSupertype, For: c}); err != nil {
			if errors.Is(err, fs.ErrNotExist) {
				err = Throw(NoClassDefFoundError, "%s", name)
			}
			break
		}
	}
	delete(m.Boot.Classes, c.Name)
	if err != nil {
		return err
	}
	return m.Complete(c)
}

func (m *Machine) readBootClass(name string) (Definition, error) {
	d := Definition{Loader: m.Boot, Name: name}
	if name == mathName {
		d.Data, d.Source = m.config.Classes.Math, helperSource
		return d, nil
	}
	found, err := m.preloader.want(name)
	if err != nil {
		return d, err
	}
	if found != nil && found.module == javaBaseName { // which saves a search of the image
		d.module = m.javaBase()
	} else {
		d.module = m.ModuleOfName(m.Boot, name)
	}
	if d.module == m.Boot.Unnamed {
		if d.Data, d.Source, err = m.bootPath.Find(name + ".class"); err != nil {
			return d, fs.ErrNotExist
		}
		return d, nil
	}
	if patch := m.patches[d.module.Name]; patch != nil {
		if d.Data, d.Source, err = patch.Find(name + ".class"); err == nil {
			return d, nil
		}
	}
	if found == nil || found.module != d.module.Name {
		return d, fs.ErrNotExist
	}
	d.Data, d.Source, d.fromImage = found.file.Bytes, "jrt:/"+found.module, found
	return d, nil
}
