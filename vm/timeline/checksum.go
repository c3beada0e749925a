package timeline

import (
	"encoding/binary"
	"hash/crc64"
	"maps"
	"slices"
	"strconv"
	"strings"

	"jdbg/vm/bytecode"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// Checksum sums up what a program can observe: its threads, and the objects that statics and the
// variables in scope lead to. Objects are named by the order in which they are met, never by address,
// so two runs of one log agree on it whatever their tiers. Every thread moves to the interpreter.
func Checksum(m *rt.Machine) uint64 {
	sum := crc64.New(crc64.MakeTable(crc64.ISO))
	s := summer{Machine: m, order: map[heap.Ref]uint64{0: 0}}
	for root := range roots(m) {
		if s.text = append(s.text, root.name...); rt.IsReference(root.typ) {
			s.addReference(*m.Heap.RefAt(root.at))
		} else if root.typ != 0 {
			s.addNumber(uint64(m.Load(root.at, root.typ)))
		}
	}
	for i := 0; i < len(s.met); i++ {
		s.addObject(s.met[i])
		_, _ = sum.Write(s.text) // a hash never fails
		s.text = s.text[:0]
	}
	return sum.Sum64()
}

type summer struct {
	*rt.Machine
	text  []byte
	met   []heap.Ref
	order map[heap.Ref]uint64
}

func (s *summer) addNumber(n uint64) { s.text = binary.AppendUvarint(s.text, n) }

func (s *summer) addReference(object heap.Ref) {
	if _, met := s.order[object]; !met {
		s.met = append(s.met, object)
		s.order[object] = uint64(len(s.met))
	}
	s.addNumber(s.order[object])
}

func (s *summer) addObject(object heap.Ref) {
	class := s.ClassOf(object)
	s.text = append(s.text, class.Name...)
	s.addNumber(uint64(*s.Heap.Mark(object) >> heap.MarkHashShift))
	switch {
	case class == s.Known.Class:
		s.text = append(s.text, s.Mirrored(object).Name...)
	case !class.IsArray():
	case class.Component.IsPrimitive():
		s.text = append(s.text, s.Heap.Bytes(object.Addr()+heap.ArrayBase, s.Heap.Length(object)*rt.SizeOfType(class.Component.Type))...)
	default:
		for _, element := range s.Refs(object) {
			s.addReference(element)
		}
	}
	for super := range class.Ancestry() {
		for _, f := range super.Fields {
			switch at := object.Addr() + f.Offset; {
			case f.IsStatic() || f.Injected || f.Name == "backtrace" && super == s.Known.Throwable: // the machine's own numbers
			case rt.IsReference(f.Type):
				s.addReference(*s.Heap.RefAt(at))
			default:
				s.addNumber(uint64(s.Load(at, f.Type)))
			}
		}
	}
}

// root is a variable that every tier has. One with no type only marks a place.
type root struct {
	name string // unique, and the same in every replay
	at   heap.Addr
	typ  byte
}

// roots yields the variables of each thread, and then the statics.
func roots(m *rt.Machine) func(yield func(root) bool) {
	return func(yield func(root) bool) {
		m.FreezeChilled()
		for _, t := range m.Threads {
			if slices.ContainsFunc(threadRoots(t), func(r root) bool { return !yield(r) }) {
				return
			}
		}
		for _, c := range initializedClasses(m) {
			for _, f := range c.Fields {
				if f.IsStatic() && !yield(root{strings.Join([]string{c.Name, f.Name, itoa(c.Loader.ID)}, " "), f.Offset, f.Type}) {
					return
				}
			}
		}
	}
}

// initializedClasses lists, by loader and name, the classes that have run an initialiser. Which others are loaded is not observable.
func initializedClasses(m *rt.Machine) (classes []*rt.Class) {
	for _, loader := range m.Loaders {
		if loader == nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(loader.Classes)) {
			c := loader.Classes[name]
			if c.Loader == loader && (c.State >= rt.Initializing && c.Initializer() != nil || hasAssignedStatic(m, c)) {
				classes = append(classes, c)
			}
		}
	}
	return classes
}

func hasAssignedStatic(m *rt.Machine, c *rt.Class) bool {
	return slices.ContainsFunc(c.Fields, func(f *rt.Field) bool {
		return f.IsStatic() && f.Attributes.ConstantValue() == 0 && m.Load(f.Offset, f.Type) != 0
	})
}

func threadRoots(t *rt.Thread) []root {
	t.Deoptimize()
	thread := "thread " + itoa(t.ID)
	found := []root{{thread, heap.Addr(t.Mounted), 'L'}, {name: thread + " is " + itoa(t.State)}}
	limit := ^heap.Addr(0)
	for a := range t.Activations {
		if t.Frames[a.Frame].Flags&rt.Entering != 0 {
			a.PC = 0
		}
		found = append(found, root{name: thread + " " + a.Code.Method.String() + "@" + itoa(a.BCI())})
		a.EachSlot(a.FP, limit, func(at heap.Addr, kind bytecode.Kind) {
			body, local := a.Code.Body, int(at-a.FP)/rt.SlotSize
			kept := body == nil || local >= body.Code.MaxLocals || body.Keeps(int(a.PC), local)
			if kept && (kind == bytecode.Ref || !t.Machine.IsHelper(a.Code.Method.Class)) { // the helper's numbers are the machine's own
				found = append(found, root{thread + "+" + itoa(at-t.StackStart), at, typeOf(kind)})
			}
		})
		limit = a.FP
	}
	return found
}

func typeOf(kind bytecode.Kind) byte {
	switch {
	case kind == bytecode.Ref:
		return 'L'
	case kind.Slots() == 2:
		return 'J'
	}
	return 'I'
}

func itoa[T ~int | ~int32 | ~int64 | ~uint8 | ~uint64](n T) string {
	return strconv.FormatInt(int64(n), 10)
}
