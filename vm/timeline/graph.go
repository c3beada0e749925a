package timeline

import (
	"bytes"
	"hash/maphash"
	"reflect"
	"unsafe"
)

// graph keeps Go values and puts them back in place, so that every pointer to
// one stays good. A cell is a value, the elements of a slice, or a map; a
// version is what a cell once held, and is shared while that does not change.
type graph struct {
	planner
	cells map[place]*cell
	round int
	work  []place
	saved snapshot
	seed  maphash.Seed
	size  int64
}

type place struct {
	at    unsafe.Pointer
	plan  *plan
	count int // of elements; isMap for a map
}

const isMap = -1

type cell struct {
	latest *version
	round  int // in which it was last met
}

type version struct {
	place
	copy  unsafe.Pointer // of the elements
	table *table         // or else of a map
	users int
}

type table struct {
	self, keys, values reflect.Value
	sum                uint64
}

type snapshot []*version

func newGraph() *graph {
	return &graph{planner: planner{map[reflect.Type]*plan{}, treatments()}, cells: map[place]*cell{}, seed: maphash.MakeSeed()}
}

func (p place) bytesAt(at unsafe.Pointer) []byte {
	return unsafe.Slice((*byte)(at), uintptr(p.count)*p.plan.typ.Size())
}

func (p place) sliceAt(at unsafe.Pointer) reflect.Value {
	return reflect.SliceAt(p.plan.typ, at, p.count)
}

func (v *version) isCurrent() bool { return bytes.Equal(v.bytesAt(v.at), v.bytesAt(v.copy)) }

func (v *version) size() int64 {
	if v.table != nil {
		return int64(unsafe.Sizeof(*v)) + int64(v.table.keys.Len())*int64(v.plan.typ.Key().Size()+v.plan.typ.Elem().Size())
	}
	return int64(unsafe.Sizeof(*v)) + int64(len(v.bytesAt(v.copy)))
}

// save keeps all that some pointers lead to.
func (g *graph) save(roots []any) snapshot {
	g.round++
	g.saved = make(snapshot, 0, len(g.cells))
	for _, root := range roots {
		g.followValue(reflect.ValueOf(root))
	}
	for len(g.work) > 0 {
		p := g.work[len(g.work)-1]
		g.work = g.work[:len(g.work)-1]
		g.scan(p)
	}
	if len(g.cells) > len(g.saved)*5/4 {
		for p, c := range g.cells {
			if c.round != g.round {
				delete(g.cells, p)
			}
		}
	}
	g.size += int64(len(g.saved)) * int64(unsafe.Sizeof(g.saved[0]))
	return g.saved
}

// meet returns the cell at a place, or nil if this round has met it already.
func (g *graph) meet(p place) *cell {
	c := g.cells[p]
	if c == nil {
		c = &cell{}
		g.cells[p] = c
	} else if c.round == g.round {
		return nil
	}
	c.round = g.round
	return c
}

func (g *graph) keep(v *version) {
	if v.users++; v.users == 1 {
		g.size += v.size()
	}
	g.saved = append(g.saved, v)
}

func (g *graph) visit(p place) {
	if p.at == nil || p.count == 0 || p.plan.typ.Size() == 0 {
		return
	}
	c := g.meet(p)
	if c == nil {
		return
	}
	if p.plan.parts != nil {
		for _, part := range p.plan.parts {
			g.visit(place{unsafe.Add(p.at, part.offset), part.plan, 1})
		}
		return
	}
	if c.latest == nil || !c.latest.isCurrent() {
		elements := p.sliceAt(p.at)
		copied := reflect.MakeSlice(elements.Type(), p.count, p.count)
		reflect.Copy(copied, elements)
		c.latest = &version{place: p, copy: copied.UnsafePointer()}
	}
	if g.keep(c.latest); len(p.plan.links) > 0 {
		g.work = append(g.work, p)
	}
}

// scan visits what the elements at a place lead to.
func (g *graph) scan(p place) {
	for i := range uintptr(p.count) {
		for _, l := range p.plan.links {
			at := unsafe.Add(p.at, i*p.plan.typ.Size()+l.offset)
			switch first := *(*unsafe.Pointer)(at); {
			case first == nil:
			case l.kind == reflect.Pointer:
				g.visit(place{first, l.plan, 1})
			case l.kind == reflect.Slice:
				g.visit(place{first, l.plan, len(*(*[]struct{})(at))})
			case l.kind == reflect.Map:
				g.visitMap(reflect.NewAt(l.plan.typ, at).Elem())
			default:
				g.followValue(reflect.NewAt(l.plan.typ, at).Elem().Elem())
			}
		}
	}
}

// followValue visits what a value leads to, which itself cannot change.
func (g *graph) followValue(v reflect.Value) {
	if plan := g.plan(v.Type()); len(plan.links) > 0 {
		boxed := reflect.New(v.Type())
		boxed.Elem().Set(v)
		g.work = append(g.work, place{boxed.UnsafePointer(), plan, 1})
	}
}

func (g *graph) visitMap(m reflect.Value) {
	p := place{m.UnsafePointer(), g.plan(m.Type()), isMap}
	c := g.meet(p)
	if c == nil {
		return
	}
	if sum := g.sum(m); c.latest == nil || c.latest.table.sum != sum {
		slice := func(of reflect.Type) reflect.Value { return reflect.MakeSlice(reflect.SliceOf(of), m.Len(), m.Len()) }
		t := &table{reflect.ValueOf(m.Interface()), slice(m.Type().Key()), slice(m.Type().Elem()), sum}
		for i, entries := 0, m.MapRange(); entries.Next(); i++ {
			t.keys.Index(i).SetIterKey(entries)
			t.values.Index(i).SetIterValue(entries)
		}
		c.latest = &version{place: p, table: t}
	}
	g.keep(c.latest)
	for _, column := range []reflect.Value{c.latest.table.keys, c.latest.table.values} {
		g.work = append(g.work, place{column.UnsafePointer(), g.plan(column.Type().Elem()), column.Len()})
	}
}

// sum hashes the bits of a map's entries, in any order.
func (g *graph) sum(m reflect.Value) (sum uint64) {
	if m.Len() == 0 {
		return 0
	}
	key, value := reflect.New(m.Type().Key()), reflect.New(m.Type().Elem())
	bits := func(v reflect.Value) []byte { return unsafe.Slice((*byte)(v.UnsafePointer()), v.Type().Elem().Size()) }
	keyBits, valueBits := bits(key), bits(value)
	key, value = key.Elem(), value.Elem()
	var both []byte
	for entries := m.MapRange(); entries.Next(); {
		key.SetIterKey(entries)
		value.SetIterValue(entries)
		both = append(append(both[:0], keyBits...), valueBits...)
		sum += maphash.Bytes(g.seed, both)
	}
	return sum
}

func (g *graph) load(s snapshot) {
	for _, v := range s {
		switch t := v.table; {
		case t == nil && !v.isCurrent():
			reflect.Copy(v.sliceAt(v.at), v.sliceAt(v.copy))
		case t != nil && (t.self.Len() != t.keys.Len() || g.sum(t.self) != t.sum):
			t.self.Clear()
			for i := range t.keys.Len() {
				t.self.SetMapIndex(t.keys.Index(i), t.values.Index(i))
			}
		}
	}
}

func (g *graph) release(s snapshot) {
	g.size -= int64(len(s)) * int64(unsafe.Sizeof(s[0]))
	for _, v := range s {
		if v.users--; v.users > 0 {
			continue
		}
		g.size -= v.size()
		if c := g.cells[v.place]; c != nil && c.latest == v { // a table that grows is a new cell each time, and a large one
			delete(g.cells, v.place)
		}
	}
}
