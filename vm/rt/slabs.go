package rt

import "jdbg/vm/slab"

// slabs hold what linking makes. Those of a zero value are nil, and so allocate as usual.
type slabs struct {
	classes     *slab.Of[Class]
	methods     *slab.Of[Method]
	methodLists *slab.Of[*Method]
	fields      *slab.Of[Field]
	places      *slab.Of[uint16]
	entries     *slab.Of[Entry]
}

func newSlabs() slabs {
	return slabs{&slab.Of[Class]{}, &slab.Of[Method]{}, &slab.Of[*Method]{}, &slab.Of[Field]{}, &slab.Of[uint16]{}, &slab.Of[Entry]{}}
}

// slabsFor returns the machine's slabs for the first version of a class that cannot be unloaded.
func (m *Machine) slabsFor(c *Class) *slabs {
	if c.life != nil || c.State != Parsed {
		return &slabs{}
	}
	return &m.slabs
}
