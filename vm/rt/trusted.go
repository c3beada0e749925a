package rt

import "jdbg/vm/classfile"

// TrustedClass is code that a debugger made, to be linked as it says.
type TrustedClass struct {
	// Data is a class file that names no supertypes, and has no initialiser.
	Data      []byte
	Loader    *Loader
	Interface *Class // that it implements, or nil
	// Links gives each class, field and method reference in its pool, by index.
	Links map[int]*Entry
}

// DefineTrusted makes a hidden, initialised class. It is not verified, and its
// references arrive resolved, so no loader is asked and no access is checked.
func (m *Machine) DefineTrusted(trusted TrustedClass) (*Class, error) {
	file, err := classfile.Parse(trusted.Data)
	if err != nil {
		return nil, err
	}
	l := trusted.Loader
	c := &Class{Name: file.Name, Type: 'L', Flags: file.Flags, File: file, Loader: l, Module: l.Unnamed, Hidden: true, Super: m.Known.Object}
	m.register(c)
	c.Name += "+0"
	c.History.Source = trustedSource
	if trusted.Interface != nil {
		c.Interfaces = []*Class{trusted.Interface}
	}
	if err := m.Complete(c); err != nil {
		return nil, err
	}
	for index, entry := range trusted.Links {
		c.Pool.Settle(index, entry)
	}
	c.State = Initialized
	return c, nil
}

const trustedSource = "an evaluated expression"

// IsTrusted reports whether a class came from DefineTrusted.
func (c *Class) IsTrusted() bool { return c.Hidden && c.History.Source == trustedSource }
