package rt

import (
	"fmt"

	"jdbg/vm/heap"
)

// Module is the machine's record of a named or unnamed module.
type Module struct {
	ID                      int32
	Name, Version, Location string
	Loader                  *Loader
	Object                  heap.Handle // 0 until Java has made the module
	Open                    bool
	Reads                   map[*Module]bool
	ReadsAllUnnamed         bool
}

// Package is a package of a named module.
type Package struct {
	Module                         *Module
	ExportedToAll, ExportedUnnamed bool
	ExportedTo                     map[*Module]bool
}

func (m *Machine) newModule(name string, l *Loader) *Module {
	module := &Module{ID: int32(len(m.Modules)), Name: name, Loader: l}
	m.Modules = append(m.Modules, module)
	if l.life != nil {
		l.life.modules = append(l.life.modules, module)
	}
	return module
}

const javaBaseName = "java.base"

// javaBase is java.base, which has classes before Java defines it.
func (m *Machine) javaBase() *Module {
	const id = 2 // after the boot loader's unnamed module
	if len(m.Modules) == id {
		m.newModule(javaBaseName, m.Boot)
	}
	return m.Modules[id]
}

func (m *Machine) isInJavaBase(pkg string) bool {
	name, _ := m.Image.ModuleOf(pkg)
	return name == javaBaseName
}

// DefineModule records a named module that Java has made, with its packages' internal names.
func (m *Machine) DefineModule(object heap.Ref, packages []string) (*Module, error) {
	name := m.GoString(m.Object(object).Ref("name"))
	loader := m.LoaderOf(m.Object(object).Ref("loader"))
	if err := loader.checkPackagesAreNew(name, packages); err != nil {
		return nil, err
	}
	module := m.javaBase()
	if name != module.Name || loader != m.Boot {
		module = m.newModule(name, loader)
	}
	records := make([]Package, len(packages))
	for i, pkg := range packages {
		records[i].Module, loader.Packages[pkg] = module, &records[i]
	}
	m.BindModule(module, object)
	return module, nil
}

func (l *Loader) checkPackagesAreNew(module string, packages []string) error {
	const taken = "Package %s for module %s is already in %s defined to the class loader"
	unnamed := map[string]bool{}
	if !l.IsJDK() { // whose classes wait for their modules
		for _, c := range l.Classes {
			unnamed[c.Package()] = unnamed[c.Package()] || c.Module == l.Unnamed
		}
	}
	for _, pkg := range packages {
		switch other := l.Packages[pkg]; {
		case other != nil && other.Module.Name == module:
			return Throw(IllegalStateException, "Module %s is already defined", module)
		case other != nil:
			return Throw(IllegalStateException, taken, pkg, module, "another module, "+other.Module.Name+",")
		case unnamed[pkg]:
			return Throw(IllegalStateException, taken, pkg, module, "the unnamed module")
		}
	}
	return nil
}

// BindModule ties a module to its Java object, and tells the classes that it already has.
func (m *Machine) BindModule(module *Module, object heap.Ref) {
	if object == 0 {
		return
	}
	module.Object = m.newHandle(module.Loader.life, object)
	m.Object(object).SetInt(injectedID, module.ID)
	if module != m.javaBase() && module != m.Boot.Unnamed {
		return
	}
	for _, c := range m.Classes[1:] {
		if c.Module == module && c.Mirror != 0 {
			m.Object(c.Mirror).SetRef("module", object)
		}
	}
}

// ModuleOf returns the record of a java.lang.Module.
func (m *Machine) ModuleOf(object heap.Ref) *Module {
	if id := m.Object(object).Int(injectedID); id != 0 {
		return m.Modules[id]
	}
	return m.LoaderOf(m.Object(object).Ref("loader")).Unnamed
}

func (m *Machine) moduleAndLoader(c *Class) string {
	module := "unnamed module"
	if c.Module.Name != "" {
		module = "module " + c.Module.Name
		if c.Module.Version != "" && !c.Loader.IsJDK() {
			module += "@" + c.Module.Version
		}
	}
	return module + " of loader " + m.LoaderName(c.Loader)
}

// Whereabouts says where one or two classes are, as HotSpot's errors do.
func (m *Machine) Whereabouts(c *Class, other ...*Class) string {
	switch {
	case len(other) == 0:
		return fmt.Sprintf("%v is in %s", c, m.moduleAndLoader(c))
	case c.Module == other[0].Module:
		return fmt.Sprintf("%v and %v are in %s", c, other[0], m.moduleAndLoader(c))
	}
	return m.Whereabouts(c) + "; " + m.Whereabouts(other[0])
}
