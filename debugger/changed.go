package debugger

import (
	"bytes"

	"jdbg/inspect"
	"jdbg/vm/classpath"
	"jdbg/vm/rt"
)

// ChangedClasses returns the program's loaded classes whose files, in folders or jars, are now different.
func (d *Target) ChangedClasses() (changed []rt.Redefinition) {
	origins := map[string]*classpath.Path{}
	for _, c := range d.Classes[1:] {
		origin := inspect.OriginOf(c)
		if c.State < rt.Loaded || origin == "" || !d.IsModifiable(c) {
			continue
		}
		if origins[origin] == nil {
			origins[origin] = classpath.NewPath([]string{origin})
			defer origins[origin].Close()
		}
		if data, _, err := origins[origin].Find(c.Name + ".class"); err == nil && !bytes.Equal(data, c.File.Bytes) {
			changed = append(changed, rt.Redefinition{Class: c, Data: data})
		}
	}
	return changed
}
