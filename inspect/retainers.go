package inspect

import (
	"slices"
	"strconv"

	"jdbg/vm"
	"jdbg/vm/heap"
)

// Link is one step on a path of references: how an object is reached from the one before, or from a root.
type Link struct {
	Via    string
	Object heap.Ref
}

// Retainers returns a shortest path of strong references to an object, or nil
// if there is none. A path from a static field is preferred to one from a
// stack, where the object is likely to be only because somebody is asking about it.
//
// The classes of the built-in loaders are roots. Any other class is kept by its
// instances and its loader, and keeps its loader: that is how a loader leaks.
func (v View) Retainers(target heap.Ref) []Link {
	s := search{View: v, target: target, seen: v.Heap.NewSet()}
	for _, class := range v.Classes[1:] {
		if loader := class.Loader; class.File != nil && !class.IsTrusted() &&
			(loader.IsJDK() || v.ClassOf(v.Heap.Get(loader.Object)).Name == "jdk/internal/loader/ClassLoaders$AppClassLoader") {
			s.root(class.Mirror, "a class that is never unloaded")
		}
	}
	if path := s.run(); path != nil {
		return path
	}
	for _, t := range v.Threads {
		s.root(t.Java().Self, "a live thread")
		s.root(t.Exception, "an exception that is being thrown")
		for _, f := range vm.Frames(t) {
			locals, _ := Locals(f)
			for _, local := range slices.Concat(locals, Slots(f), Operands(f)) {
				s.root(local.Object(), local.Name+" in "+Where(f.Location)+", "+ThreadName(t)+" thread")
			}
		}
	}
	return s.run()
}

// search is breadth first.
type search struct {
	View
	target heap.Ref
	seen   *heap.Set
	queue  []reached
	next   int
	found  bool // the target, which is then last in the queue
	roots  []string
}

type reached struct {
	object heap.Ref
	from   int32 // an index into the queue, or the complement of one into roots
}

func (s *search) reach(object heap.Ref, from int) {
	if !s.found && s.seen.Add(object) {
		s.found = object == s.target
		s.queue = append(s.queue, reached{object, int32(from)})
	}
}

func (s *search) root(object heap.Ref, why string) {
	s.reach(object, ^len(s.roots))
	s.roots = append(s.roots, why)
}

func (s *search) run() []Link {
	for ; !s.found; s.next++ {
		if s.next == len(s.queue) {
			return nil
		}
		object := s.queue[s.next].object
		class := s.ClassOf(object)
		weak := s.Heap.KindOf(class.Shape) >= heap.Weak
		s.Heap.Slots(object, func(slot heap.Addr) {
			if offset := slot - object.Addr(); !weak || offset != s.Heap.References.Referent && offset != s.Heap.References.Discovered {
				s.reach(*s.Heap.RefAt(slot), s.next)
			}
		})
		if s.reach(class.Mirror, s.next); class == s.Known.Class {
			for _, static := range s.Statics(s.Mirrored(object)) {
				s.reach(static.Object(), s.next)
			}
		}
	}
	return s.path()
}

func (s *search) path() (path []Link) {
	for at := s.queue[len(s.queue)-1]; ; at = s.queue[at.from] {
		if at.from < 0 {
			path = append(path, Link{s.roots[^at.from], at.object})
			slices.Reverse(path)
			return path
		}
		path = append(path, Link{s.via(s.queue[at.from].object, at.object), at.object})
	}
}

func (v View) via(holder, held heap.Ref) string {
	class := v.ClassOf(holder)
	if class.IsArray() && !class.Component.IsPrimitive() && slices.Contains(v.Refs(holder), held) {
		return "[" + strconv.Itoa(slices.Index(v.Refs(holder), held)) + "]"
	}
	holds := func(field Variable) bool { return field.Object() == held }
	if class == v.Known.Class {
		if statics := v.Statics(v.Mirrored(holder)); slices.ContainsFunc(statics, holds) {
			return "static " + statics[slices.IndexFunc(statics, holds)].Name
		}
	}
	switch fields := v.Fields(holder); {
	case slices.ContainsFunc(fields, holds):
		return "." + fields[slices.IndexFunc(fields, holds)].Name
	case held == class.Mirror:
		return "its class"
	}
	return "a hidden field"
}
