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
	if last := len(l.spare) - 1; last >= 0 && trusted.Interface == nil && len(file.Fields) == 0 {
		c := l.spare[last]
		l.spare = l.spare[:last]
		m.refill(c, file)
		c.Pool.settleAll(trusted.Links)
		return c, nil
	}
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
	c.Pool.settleAll(trusted.Links)
	c.State = Initialized
	return c, nil
}

func (p *Pool) settleAll(entries map[int]*Entry) {
	for index, entry := range entries {
		p.Settle(index, entry)
	}
}

// Recycle takes back a trusted class of one static method, which will not be called again. A class
// can go only with its loader, so the next such class takes its place, and its IDs and records.
func (m *Machine) Recycle(c *Class) {
	if len(c.Fields) > 0 || m.World.Logged() || c.IsUnloaded() {
		return
	}
	if code := c.Methods[0].Code; code != nil {
		m.Codes[code.ID] = m.tombstone().Code
		m.forget(code)
	}
	c.Loader.spare = append(c.Loader.spare, c)
}

func (m *Machine) refill(c *Class, file *classfile.Class) {
	c.Name, c.File, c.Pool = file.Name+"+0", file, &Pool{ID: c.Pool.ID, Class: c, File: file, slabs: m.slabsFor(c)}
	m.Pools[c.Pool.ID] = c.Pool
	c.Methods[0].Member, c.Methods[0].Code = &file.Methods[0], nil
}

const trustedSource = "an evaluated expression"

// IsTrusted reports whether a class came from DefineTrusted.
func (c *Class) IsTrusted() bool { return c.Hidden && c.History.Source == trustedSource }
