package timeline

import (
	"container/list"
	"reflect"
	"testing"

	"jdbg/vm/rt"
)

func TestEachExceptionNamesAField(t *testing.T) {
	g := newGraph()
	g.plan(reflect.TypeFor[rt.Machine]())
	g.plan(reflect.TypeFor[rt.Rejected]())
	unmatched := treatments()
	var visit func(reflect.Type)
	visit = func(typ reflect.Type) {
		if typ.Kind() == reflect.Struct {
			for field := range typ.Fields() {
				delete(unmatched, typ.String()+"."+field.Name)
				visit(field.Type)
			}
		}
	}
	for typ := range g.plans {
		visit(typ)
	}
	if len(unmatched) > 0 {
		t.Errorf("these have been renamed or removed: %v", unmatched)
	}
}

func TestValuesComeBackInPlace(t *testing.T) {
	type node = struct {
		number int
		others map[string][]*int
		boxed  any
		queue  list.List
	}
	inMap, inBox := new(1), new(2)
	root := &node{3, map[string][]*int{"kept": {inMap}}, struct{ p *int }{inBox}, list.List{}}
	root.queue.PushBack(4)
	g := newGraph()
	first := g.save([]any{root})
	sizeOfOne := g.size

	*inMap, *inBox, root.number, root.boxed = 10, 20, 30, nil
	root.others["kept"][0], root.others["added"] = nil, nil
	root.queue.PushFront(40)
	second := g.save([]any{root})

	g.load(first)
	if len(root.others) != 1 || root.others["kept"][0] != inMap || *inMap != 1 || *inBox != 2 || root.number != 3 || root.queue.Front().Value != 4 {
		t.Errorf("the first state came back as %+v", root)
	}
	if g.load(second); len(root.others) != 2 || root.number != 30 || root.boxed != nil || root.queue.Front().Value != 40 {
		t.Errorf("the second state came back as %+v", root)
	}
	if g.release(second); g.size != sizeOfOne {
		t.Errorf("one snapshot took %d bytes, and now takes %d", sizeOfOne, g.size)
	}
}

func TestATableThatGrowsLeavesNoCopiesBehind(t *testing.T) {
	root := &struct{ steady, growing []*int }{}
	for i := range 1000 {
		root.steady = append(root.steady, &i)
	}
	g := newGraph()
	last := g.save([]any{root})
	for range 100 {
		root.growing = append(root.growing, nil)
		next := g.save([]any{root})
		g.release(last)
		last = next
	}
	if len(g.cells) > len(last) {
		t.Errorf("there are %d cells for %d values", len(g.cells), len(last))
	}
}
