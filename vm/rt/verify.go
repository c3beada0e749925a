package rt

import (
	"errors"

	"jdbg/vm/classfile"
	"jdbg/vm/verify"
)

// The JDK's own classes, and the accessors that its reflection generates, are
// trusted. Every other class is checked when it is defined and verified when it
// is linked, so that nothing after that can corrupt the arena.

func (l *Loader) isTrusted() bool { return l.IsJDK() || l.IsReflective() }

func (l *Loader) isApplication() bool {
	return l.class != nil && l.class.Name == "jdk/internal/loader/ClassLoaders$AppClassLoader"
}

// readClassFile parses a definition's bytes, and checks their format unless its loader is trusted.
func (m *Machine) readClassFile(d Definition) (*classfile.Class, error) {
	if d.fromImage != nil {
		return d.fromImage.file, nil
	}
	if d.Loader.isTrusted() {
		file, err := classfile.Parse(d.Data)
		return file, asException(err)
	}
	rules := classfile.Rules{MaxMajor: m.JDK.MaxMajor(), Preview: m.Options.Preview, AnyNames: m.Options.NoVerify}
	if !d.Hidden {
		rules.Name = d.Name
	}
	file, err := classfile.ParseChecked(d.Data, rules)
	return file, asException(err)
}

// asException turns a fault in a class file into the error that throws it.
func asException(err error) error {
	if fault, ok := errors.AsType[*classfile.Error](err); ok {
		return Throw(fault.Class, "%s", fault.Message)
	}
	return err
}

// verify proves a class's code safe. It keeps its place while the class's
// loader loads what the proof needs.
func (t *Thread) verify(c *Class) error {
	if c.File == nil || c.Loader.isTrusted() || t.Machine.Options.NoVerify {
		return nil
	}
	if c.verifying == nil {
		c.verifying = new(verify.Start(hierarchy{c}, t.Machine.Release.SkipsEmptyStackMaps))
	}
	lookup := func(name string) verify.Class { return inHierarchy(c.Loader.Classes[name]) }
	for {
		name, question, err := c.verifying.Continue(lookup)
		if name == "" {
			c.verifying = nil
			return WithEvidence(&Unverifiable{c, question}, asException(err))
		}
		if _, err := t.LoadClass(c.Loader, name, Cause{Reason: ByVerifier, For: c, Question: new(*question)}); err != nil {
			return err
		}
	}
}

// hierarchy shows a class to the verifier.
type hierarchy struct{ class *Class }

func inHierarchy(c *Class) verify.Class {
	if c == nil {
		return nil
	}
	return hierarchy{c}
}

func (h hierarchy) File() *classfile.Class   { return h.class.File }
func (h hierarchy) Superclass() verify.Class { return inHierarchy(h.class.Super) }

func (h hierarchy) Superinterfaces() []verify.Class {
	supers := make([]verify.Class, len(h.class.Interfaces))
	for i, super := range h.class.Interfaces {
		supers[i] = hierarchy{super}
	}
	return supers
}

func (h hierarchy) SamePackage(other verify.Class) bool {
	return h.class.SamePackage(other.(hierarchy).class)
}
