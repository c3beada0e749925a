package rt

import (
	"fmt"
	"strings"

	"jdbg/vm/classfile"
	"jdbg/vm/slab"
)

// Definition is a request to turn bytes into a class.
type Definition struct {
	Loader *Loader
	Name   string // the expected internal name, or empty
	Data   []byte // kept, so never a view of a Java array
	Base   []byte // what a retransformation starts from, if not Data
	Source string
	// A hidden class is unknown to its loader. It joins NestHost's nest, if that is set.
	Hidden   bool
	NestHost *Class
	// An Untied hidden class can be unloaded before its loader is.
	Untied bool

	// The boot loader may know more.
	module    *Module
	fromImage *imageClass // Data, parsed
}

// parse checks a class file's format and returns its class, Parsed.
func (m *Machine) parse(d Definition) (*Class, error) {
	file, err := m.readClassFile(d)
	if err != nil {
		return nil, err
	}
	if d.Name != "" && d.Name != file.Name && !d.Hidden {
		return nil, Throw(NoClassDefFoundError, "%s (wrong name: %s)", d.Name, file.Name)
	}
	var memory *slab.Of[Class]
	if d.fromImage != nil { // any other may yet fail, or be unloaded
		memory = m.slabs.classes
	}
	c := memory.New(Class{Name: file.Name, Type: 'L', Flags: file.Flags, File: file, Bytes: d.Data, Loader: d.Loader, Hidden: d.Hidden, nestHost: d.NestHost})
	c.fromImage, c.untied = d.fromImage, d.Untied
	if d.Base != nil {
		c.Bytes = d.Base
	}
	m.register(c)
	if d.Hidden {
		if d.Name != "" {
			c.Name = d.Name
		}
		m.hiddenCount++ // unlike its ID, this does not depend on what a compiler or a debugger has loaded
		c.Name = fmt.Sprintf("%s+0x%016x", c.Name, 0x800000000+m.hiddenCount<<10)
	}
	if c.Module = d.module; c.Module == nil {
		c.Module = m.ModuleOfName(d.Loader, c.Name)
	}
	c.History.Source, c.isHelper = d.Source, d.Loader == m.Boot && d.Source == helperSource
	return c, nil
}

// BeginDefinition parses a class. Its supertypes are then loaded with
// LoadSupertypes, and Complete makes it usable.
func (t *Thread) BeginDefinition(d Definition) (*Class, error) {
	t.NoteSearch(d.Loader, d.Name, true)
	c, err := t.Machine.parse(d)
	if err != nil {
		return nil, WithEvidence(&Rejected{d, t.causeOfDefining(d.Name)}, err)
	}
	if strings.HasPrefix(c.Name, "java/") && !d.Loader.IsJDK() {
		return nil, Throw("java/lang/SecurityException", "Class loader (instance of): %s tried to load prohibited package name: %s",
			t.Machine.LoaderName(d.Loader), classfile.JavaName(c.Package()))
	}
	for _, outer := range t.defining {
		if outer.Loader == c.Loader && outer.Name == c.Name {
			return nil, Throw("java/lang/ClassCircularityError", "%s", c.Name)
		}
	}
	c.History.Loaded = t.causeOfDefining(c.Name)
	t.defining = append(t.defining, c)
	return c, nil
}

// EndDefinition balances the thread's latest BeginDefinition, whatever came of it.
func (t *Thread) EndDefinition() { t.defining = t.defining[:len(t.defining)-1] }

func (t *Thread) causeOfDefining(name string) Cause {
	if why, ok := t.wanted[name]; ok {
		return why
	}
	return t.stamp(Cause{Reason: ByDefinition})
}

// supertypeNames yields the direct supertypes in the order that HotSpot loads them.
func (c *Class) supertypeNames(yield func(string) bool) {
	for _, name := range c.File.Interfaces {
		if !yield(name) {
			return
		}
	}
	if c.File.Super != "" {
		yield(c.File.Super)
	}
}

// LoadSupertypes loads the direct supertypes of a Parsed class.
func (t *Thread) LoadSupertypes(c *Class) error {
	for name := range c.supertypeNames {
		if _, err := t.LoadClass(c.Loader, name, Cause{Reason: AsSupertype, For: c}); err != nil {
			return err
		}
	}
	return nil
}

// Complete takes a Parsed class whose supertypes are loaded to Loaded.
func (m *Machine) Complete(c *Class) error {
	if err := m.attachSupertypes(c); err != nil {
		return err
	}
	if known := c.Loader.Classes[c.Name]; known != nil {
		return m.duplicateDefinition(c.Loader, known)
	}
	c.collectInterfaces()
	if err := m.checkInheritance(c); err != nil {
		return err
	}
	if err := m.admit(c.Loader, c); err != nil {
		return err
	}
	if c.untied {
		m.liveAlone(c)
	}
	c.Pool = m.newPool(c)
	m.makeFields(c)
	m.makeMethods(c)
	m.layOutInstance(c)
	m.buildVTable(c)
	c.Finalizable = c.Super != nil && c.Super.Finalizable
	if finalize := c.DeclaredMethod("finalize", "()V"); finalize != nil && finalize.IsVirtual() && !c.IsInterface() {
		code := finalize.Member.Code()
		c.Finalizable = (code == nil || len(code.Bytes) > 1) && !m.Options.NoFinalizers
	}
	m.makeShape(c)
	if m.Known.MirrorClass != 0 { // else java.lang.Class itself is not loaded yet
		m.makeMirror(c)
	}
	c.State = Loaded
	m.Metaspace.add(c)
	m.numberLifetime(c)
	if !c.Hidden {
		c.Loader.Classes[c.Name] = c
	}
	if m.Options.LogClassLoad && !c.isHelper {
		m.logf("class,load", "%v source: %s", c, c.History.Source)
	}
	return nil
}

func (m *Machine) attachSupertypes(c *Class) error {
	for _, name := range c.File.Interfaces {
		super := c.Loader.Classes[name]
		if !super.IsInterface() {
			return WithEvidence(changedKind(super, c),
				Throw(IncompatibleClassChangeError, "class %v can not implement %v, because it is not an interface (%s)", c, super, m.Whereabouts(super)))
		}
		c.Interfaces = append(c.Interfaces, super)
	}
	if c.File.Super == "" {
		return nil
	}
	c.Super = c.Loader.Classes[c.File.Super]
	switch {
	case c.Super.IsInterface():
		return WithEvidence(changedKind(c.Super, c), Throw(IncompatibleClassChangeError, "class %v has interface %v as super class", c, c.Super))
	case c.Super.Flags.Has(classfile.Final):
		return WithEvidence(&Changed{c.Super, c, "open to subclasses", "final"}, Throw(IncompatibleClassChangeError, "class %v cannot inherit from final class %v", c, c.Super))
	}
	return nil
}

func (m *Machine) duplicateDefinition(l *Loader, known *Class) error {
	return Throw(LinkageError, "loader %s attempted duplicate %s definition for %v. (%s)",
		m.LoaderName(l), known.Kind(), known, m.lineage(known))
}

// Kind is "interface", "abstract class" or "class", as HotSpot's errors say.
func (c *Class) Kind() string {
	switch {
	case c.IsInterface():
		return "interface"
	case c.Flags.Has(classfile.Abstract):
		return "abstract class"
	}
	return "class"
}

// NestHost returns the host of c's nest, which is c if it names none or its claim is invalid.
func (t *Thread) NestHost(c *Class) (*Class, error) {
	if c.nestHost != nil {
		return c.nestHost, nil
	}
	if c.File == nil || c.Hidden || c.File.NestHost() == 0 {
		return c, nil
	}
	host, err := t.TryResolveClass(c.Pool, c.File.NestHost())
	if err != nil {
		return nil, err
	}
	if c.nestHost, c.nestProblem = host, t.Machine.whyNotInNest(c, host); c.nestProblem != "" {
		c.nestHost = c
	}
	return c.nestHost, nil
}
