package rt

import (
	"cmp"
	"slices"

	"jdbg/vm/classfile"
)

// checkInheritance fails if a class may not have its supertypes, or overrides a final method (JVMS 5.3.5).
func (m *Machine) checkInheritance(c *Class) error {
	if c.mayAccessAnything() || c.Super == nil {
		return nil
	}
	if err := m.checkSupertype(c, c.Super); err != nil {
		return err
	}
	for _, super := range slices.Backward(c.Interfaces) {
		if err := m.checkSupertype(c, super); err != nil {
			return err
		}
	}
	for super := range c.Super.Ancestry() {
		for _, final := range super.Methods {
			if final.Flags&(classfile.Final|classfile.Private) != classfile.Final || !c.reaches(super, super, final.Flags) {
				continue
			}
			if slices.ContainsFunc(c.File.Methods, func(own classfile.Member) bool {
				return own.Is(final.Name, final.Descriptor) && !own.Flags.Has(classfile.Private|classfile.Static)
			}) {
				changed := &Changed{super, c, "a class whose " + final.Name + " can be overridden", "one where it is final"}
				return WithEvidence(changed, Throw(IncompatibleClassChangeError, "class %v overrides final method %v%s", c, final, final.Descriptor))
			}
		}
	}
	return nil
}

func (m *Machine) checkSupertype(c, super *Class) error {
	if err := m.checkPermitted(c, super); err != nil {
		return err
	}
	role, check := "superclass", "superclass access check"
	if super.IsInterface() {
		role, check = "superinterface", "superinterface check"
	} else if super.Flags.Has(classfile.Abstract) {
		role = "abstract superclass"
	}
	switch allowed, problem := m.classAccess(c, super); {
	case allowed:
		return nil
	case problem != "":
		return WithEvidence(&Denied{From: c, To: super}, Throw(IllegalAccessError, "%s failed: %s", check, problem))
	default:
		return WithEvidence(&Denied{From: c, To: super}, Throw(IllegalAccessError, "class %v cannot access its %s %v (%s)", c, role, super, m.Whereabouts(c, super)))
	}
}

// checkPermitted fails if super is sealed against c.
func (m *Machine) checkPermitted(c, super *Class) error {
	permitted, sealed := super.File.PermittedSubclasses()
	var detailed error
	switch {
	case !sealed:
		return nil
	case c.Module != super.Module:
		detailed = Throw(IncompatibleClassChangeError,
			"Failed same module check: subclass %v is in module '%s' with loader %s, and sealed class %v is in module '%s' with loader %s",
			c, cmp.Or(c.Module.Name, "unnamed module"), m.LoaderName(c.Loader), super, cmp.Or(super.Module.Name, "unnamed module"), m.LoaderName(super.Loader))
	case !c.Flags.Has(classfile.Public) && !c.SamePackage(super):
		detailed = Throw(IncompatibleClassChangeError,
			"Failed same package check: non-public subclass %v is in package '%s' with classloader %s, and sealed class %v is in package '%s' with classloader %s",
			c, cmp.Or(c.Package(), "unnamed"), m.LoaderName(c.Loader), super, cmp.Or(super.Package(), "unnamed"), m.LoaderName(super.Loader))
	case !slices.ContainsFunc(permitted, c.isNamedBy(super)):
		detailed = Throw(IncompatibleClassChangeError, "Failed listed permitted subclass check: class %v is not a permitted subclass of %v", c, super)
	default:
		return nil
	}
	switch {
	case m.Release.ExplainsSealing:
		return detailed
	case !super.IsInterface():
		return Throw(IncompatibleClassChangeError, "class %v cannot inherit from sealed class %v", c, super)
	case c.IsInterface():
		return Throw(IncompatibleClassChangeError, "class %v cannot extend sealed interface %v", c, super)
	default:
		return Throw(IncompatibleClassChangeError, "class %v cannot implement sealed interface %v", c, super)
	}
}
