package debugger

import (
	"slices"

	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// Instances returns the reachable objects of exactly one class: at most limit of them, unless that is 0.
func (d *Target) Instances(c *rt.Class, limit int) []heap.Ref {
	arena, shape := d.Heap.Arena, c.Shape
	return d.reachable(limit, func(object heap.Ref) bool { return arena.ShapeOf(object) == shape })
}

// InstanceCounts counts the reachable objects of exactly each class, by Class.ID.
func (d *Target) InstanceCounts() []int64 {
	counts := make([]int64, len(d.Classes))
	for object := range d.Heap.Reachable {
		counts[*d.Heap.U32(heap.Addr(d.Heap.ShapeOf(object)) + rt.ShapeClassID)]++
	}
	return counts
}

// Referrers returns the reachable objects that refer to one, with a limit as
// for Instances. A class's mirror stands for its static fields.
func (d *Target) Referrers(target heap.Ref, limit int) []heap.Ref {
	var refers bool
	look := func(slot heap.Addr) { refers = refers || *d.Heap.RefAt(slot) == target }
	return d.reachable(limit, func(object heap.Ref) bool {
		refers = false
		if d.Heap.Slots(object, look); refers || d.Heap.ShapeOf(object) != d.Known.Class.Shape {
			return refers
		}
		return slices.ContainsFunc(d.Mirrored(object).Fields, func(f *rt.Field) bool {
			return f.IsStatic() && rt.IsReference(f.Type) && *d.Heap.RefAt(f.Offset) == target
		})
	})
}

func (d *Target) reachable(limit int, wanted func(heap.Ref) bool) []heap.Ref {
	var found []heap.Ref
	for object := range d.Heap.Reachable {
		if wanted(object) {
			if found = append(found, object); len(found) == limit {
				break
			}
		}
	}
	return found
}
