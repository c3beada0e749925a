package debugger

import (
	"cmp"
	"slices"

	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// Memory is the bytes in use, by purpose.
type Memory struct{ Heap, Stacks, Metaspace, Code, Direct int64 }

// Memory measures the machine. Metaspace counts class files, and the records and statics of their classes.
func (d *Target) Memory() Memory {
	m := Memory{Heap: d.Heap.Used(), Direct: d.Heap.Direct.Used() - d.Heap.Direct.SizeOf(d.ImageAt)}
	for _, space := range d.Heap.Spaces() {
		m.Metaspace += space.Used
	}
	m.Metaspace -= m.Heap + d.Heap.Stacks.Used() + d.Heap.Direct.Used()
	for _, c := range d.Classes[1:] {
		if c.File != nil {
			m.Metaspace += int64(len(c.File.Bytes))
		}
	}
	for _, t := range d.Threads {
		for a := range t.Activations {
			m.Stacks += int64(a.FP-t.StackStart) + int64(a.Code.FrameSize)
			break
		}
	}
	if d.JIT != nil {
		m.Code = d.JIT.CodeSize()
	}
	return m
}

// Population is the reachable objects of one class.
type Population struct {
	Class        *rt.Class
	Count, Bytes int64
}

// Census returns the classes that have reachable objects, those that take the most room first.
func (d *Target) Census() []Population {
	census := make([]Population, len(d.Classes))
	for object := range d.Heap.Reachable {
		class := d.ClassOf(object)
		p := &census[class.ID]
		p.Class, p.Count, p.Bytes = class, p.Count+1, p.Bytes+int64(d.Heap.SizeOf(object))
	}
	census = slices.DeleteFunc(census, func(p Population) bool { return p.Count == 0 })
	slices.SortStableFunc(census, func(a, b Population) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return census
}

// InstancesOf counts the reachable instances of a class, and returns up to limit
// of them. Subclasses count, and so do other loaders' classes of the same name.
func (d *Target) InstancesOf(c *rt.Class, limit int) (some []heap.Ref, total int) {
	wanted := make([]bool, len(d.Classes))
	for _, named := range d.Classes[1:] {
		if named.Name == c.Name && named.State >= rt.Loaded {
			for _, class := range d.Classes[1:] {
				wanted[class.ID] = wanted[class.ID] || class.State >= rt.Loaded && class.IsSubtypeOf(named)
			}
		}
	}
	for object := range d.Heap.Reachable {
		if wanted[d.ClassOf(object).ID] {
			if total++; total <= limit {
				some = append(some, object)
			}
		}
	}
	slices.Sort(some)
	return some, total
}
