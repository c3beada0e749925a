package inspect

import (
	"iter"
	"math/bits"
	"strconv"
	"strings"

	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// Arrays and the class library's collections are read from their fields. The
// program may be stopped in the middle of changing one, so no walk trusts what
// it finds: each is bounded by the size that the collection claims.

type element struct {
	key, value Value
	at         heap.Addr // of the value, if it may be assigned
}

type contents struct {
	size  int
	keyed bool
	// at reads the element at a position. That is its index, unless walk is set and yields the positions in order.
	at   func(position int) element
	walk iter.Seq[int]
}

// page yields the elements from an index on.
func (c contents) page(start int) iter.Seq[element] {
	return func(yield func(element) bool) {
		if c.walk == nil {
			for i := start; i < c.size && yield(c.at(i)); i++ {
			}
			return
		}
		i := 0
		for position := range c.walk {
			if i >= c.size || i >= start && !yield(c.at(position)) {
				return
			}
			i++
		}
	}
}

// Size returns how many elements or entries an array, a collection or a map has, and false for any other value.
func (v View) Size(value Value) (int, bool) {
	c, ok := v.contentsOf(value.Object())
	return c.size, ok
}

// Elements returns up to count elements or entries of a value that has a Size, from index start on.
func (v View) Elements(value Value, start, count int) []Variable {
	const keyWidth = 60
	c, ok := v.contentsOf(value.Object())
	if !ok || start < 0 {
		return nil
	}
	descriptor := "Ljava/lang/Object;"
	if class := v.ClassOf(value.Object()); class.IsArray() {
		descriptor = class.Component.Descriptor()
	}
	var page []Variable
	for e := range c.page(start) {
		if len(page) >= count {
			break
		}
		name := strconv.Itoa(start + len(page))
		if c.keyed {
			name = v.Text(e.key, keyWidth)
		}
		page = append(page, Variable{Name: "[" + name + "]", Value: e.value, Key: e.key, At: e.at, Descriptor: descriptor})
	}
	return page
}

// maxWrappers bounds a chain of views of views.
const maxWrappers = 32

func (v View) contentsOf(object heap.Ref) (contents, bool) {
	return collectionReader{View: v}.read(object)
}

type collectionReader struct {
	View
	wrappers int
}

func (r collectionReader) read(object heap.Ref) (contents, bool) {
	if r.wrappers++; object == 0 || r.wrappers > maxWrappers {
		return contents{}, false
	}
	if r.ClassOf(object).IsArray() {
		return r.slice(object, 0, r.Heap.Length(object)), true
	}
	for class := range r.ClassOf(object).Ancestry() {
		if name, ok := strings.CutPrefix(class.Name, "java/util/"); ok {
			if c, ok := r.readAs(name, r.Object(object)); ok {
				c.size = max(c.size, 0)
				return c, true
			}
		}
	}
	return r.askFor(object)
}

// askFor has any other collection or map copy itself into an array.
func (r collectionReader) askFor(object heap.Ref) (contents, bool) {
	implements := func(name string) bool {
		return r.call != nil && r.Boot.Classes[name] != nil && r.IsInstance(object, r.Boot.Classes[name])
	}
	keyed := implements("java/util/Map")
	if keyed {
		object = r.ask(object, "entrySet", "()Ljava/util/Set;")
	} else if !implements("java/util/Collection") {
		return contents{}, false
	}
	array := r.ask(object, "toArray", "()[Ljava/lang/Object;")
	items := r.Refs(array)
	if !keyed {
		return listed(false, items...), array != 0
	}
	part := func(i int, name string) Value { return Reference(r.ask(items[i], name, "()Ljava/lang/Object;")) }
	return contents{size: len(items), keyed: true, at: func(i int) element { return element{key: part(i, "getKey"), value: part(i, "getValue")} }}, array != 0
}

func (r collectionReader) readAs(class string, o rt.Object) (contents, bool) {
	count := func(field string) int { return int(o.Int(field)) }
	whole := func(field string) contents { return r.slice(o.Ref(field), 0, len(r.Refs(o.Ref(field)))) }
	switch class {
	case "ArrayList":
		return r.slice(o.Ref("elementData"), 0, count("size")), true
	case "Vector":
		return r.slice(o.Ref("elementData"), 0, count("elementCount")), true
	case "PriorityQueue", "concurrent/PriorityBlockingQueue":
		return r.slice(o.Ref("queue"), 0, count("size")), true
	case "Arrays$ArrayList":
		return whole("a"), true
	case "concurrent/CopyOnWriteArrayList":
		return whole("array"), true
	case "ImmutableCollections$ListN":
		return whole("elements"), true
	case "ArrayDeque":
		capacity := max(1, len(r.Refs(o.Ref("elements"))))
		return r.slice(o.Ref("elements"), count("head"), (count("tail")-count("head")+capacity)%capacity), true
	case "concurrent/ArrayBlockingQueue":
		return r.slice(o.Ref("items"), count("takeIndex"), count("count")), true
	case "LinkedList", "concurrent/LinkedBlockingDeque":
		size := map[bool]string{true: "size", false: "count"}[class == "LinkedList"]
		return r.nodes(count(size), r.chain(o.Ref("first"), "next"), "", "item"), true
	case "LinkedHashMap":
		return r.nodes(count("size"), r.chain(o.Ref("head"), "after"), "key", "value"), true
	case "HashMap":
		return r.nodes(count("size"), r.buckets(o.Ref("table")), "key", "value"), true
	case "concurrent/ConcurrentHashMap":
		return r.nodes(r.concurrentSize(o), r.buckets(o.Ref("table")), "key", "val"), true
	case "TreeMap":
		return r.nodes(count("size"), r.inOrder(o.Ref("root")), "key", "value"), true
	case "ImmutableCollections$List12", "ImmutableCollections$Set12":
		if empty := r.Static(r.BootClass("java/util/ImmutableCollections"), "EMPTY").Ref(); o.Ref("e1") != empty {
			return listed(false, o.Ref("e0"), o.Ref("e1")), true
		}
		return listed(false, o.Ref("e0")), true
	case "ImmutableCollections$SetN":
		return r.probed(count("size"), o.Ref("elements"), 1), true
	case "ImmutableCollections$MapN":
		return r.probed(count("size"), o.Ref("table"), 2), true
	case "ImmutableCollections$Map1":
		return listed(true, o.Ref("k0"), o.Ref("v0")), true
	case "Collections$SingletonMap":
		return listed(true, o.Ref("k"), o.Ref("v")), true
	case "Collections$SingletonList", "Collections$SingletonSet":
		return listed(false, o.Ref("element")), true
	case "Collections$EmptyList", "Collections$EmptySet", "Collections$EmptyMap":
		return listed(class == "Collections$EmptyMap"), true
	case "RegularEnumSet":
		var members []heap.Ref
		for rest, universe := uint64(o.Get("elements")), r.Refs(o.Ref("universe")); rest != 0 && bits.TrailingZeros64(rest) < len(universe); rest &= rest - 1 {
			members = append(members, universe[bits.TrailingZeros64(rest)])
		}
		return listed(false, members...), true
	case "Collections$UnmodifiableCollection", "Collections$SynchronizedCollection":
		return r.read(o.Ref("c"))
	case "Collections$UnmodifiableMap", "Collections$SynchronizedMap":
		return r.read(o.Ref("m"))
	case "Properties":
		return r.read(o.Ref("map"))
	case "concurrent/CopyOnWriteArraySet":
		return r.read(o.Ref("al"))
	case "HashSet", "concurrent/ConcurrentHashMap$KeySetView":
		return r.keys(o.Ref("map"))
	case "TreeSet", "Collections$SetFromMap":
		return r.keys(o.Ref("m"))
	}
	return contents{}, false
}

// slice is size elements of an array from first on, wrapping round its end.
func (r collectionReader) slice(array heap.Ref, first, size int) contents {
	if array == 0 || first < 0 {
		return contents{}
	}
	typ, length := r.ClassOf(array).Component.Type, r.Heap.Length(array)
	return contents{size: min(size, length), at: func(i int) element {
		at := ElementAddress(array, typ, (first+i)%length)
		return element{value: NewValue(typ, r.Load(at, typ)), at: at}
	}}
}

// ElementAddress is where an array whose components have the descriptor letter typ holds an element.
func ElementAddress(array heap.Ref, typ byte, index int) heap.Addr {
	return array.Addr() + heap.ArrayBase + heap.Addr(index)*heap.Addr(rt.SizeOfType(typ))
}

// listed holds the given elements, or alternating keys and values.
func listed(keyed bool, objects ...heap.Ref) contents {
	if keyed {
		return contents{size: len(objects) / 2, keyed: true, at: func(i int) element {
			return element{key: Reference(objects[2*i]), value: Reference(objects[2*i+1])}
		}}
	}
	return contents{size: len(objects), at: func(i int) element { return element{value: Reference(objects[i])} }}
}

// probed is an open-addressed table whose entries take stride elements.
func (r collectionReader) probed(size int, table heap.Ref, stride int) contents {
	slots := r.Refs(table)
	return contents{size: size, keyed: stride == 2, walk: func(yield func(int) bool) {
		for i := 0; i+stride <= len(slots) && (slots[i] == 0 || yield(i)); i += stride {
		}
	}, at: func(i int) element { return element{key: Reference(slots[i]), value: Reference(slots[i+stride-1])} }}
}

func (r collectionReader) keys(table heap.Ref) (contents, bool) {
	entries, ok := r.read(table)
	return contents{size: entries.size, walk: entries.walk, at: func(i int) element { return element{value: entries.at(i).key} }}, ok
}

// nodes is a linked structure, in which a position is a node.
func (r collectionReader) nodes(size int, walk iter.Seq[int], key, value string) contents {
	return contents{size: size, keyed: key != "", walk: walk, at: func(position int) element {
		node := heap.Ref(position)
		held := r.field(node, r.ClassOf(node).MustField(value))
		e := element{value: held.Value, at: held.At}
		if key != "" {
			e.key = Reference(r.Object(node).Ref(key))
		}
		return e
	}}
}

// link returns a function that reads a field which every node has in the same place.
func (r collectionReader) link(name string) func(node heap.Ref) heap.Ref {
	var offset heap.Addr
	return func(node heap.Ref) heap.Ref {
		if offset == 0 {
			offset = r.ClassOf(node).Offset(name)
		}
		return *r.Heap.RefAt(node.Addr() + offset)
	}
}

func (r collectionReader) chain(first heap.Ref, link string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for node, next := first, r.link(link); node != 0 && yield(int(node)); node = next(node) {
		}
	}
}

func (r collectionReader) buckets(table heap.Ref) iter.Seq[int] {
	return func(yield func(int) bool) {
		next, treeBin := r.link("next"), r.Boot.Classes["java/util/concurrent/ConcurrentHashMap$TreeBin"]
		for _, node := range r.Refs(table) {
			if node != 0 && treeBin != nil && r.ClassOf(node) == treeBin {
				node = r.Object(node).Ref("first")
			}
			for ; node != 0; node = next(node) {
				if !yield(int(node)) {
					return
				}
			}
		}
	}
}

func (r collectionReader) inOrder(root heap.Ref) iter.Seq[int] {
	const maxHeight = 64 // of a red-black tree whose size is an int
	return func(yield func(int) bool) {
		var path []heap.Ref
		left, right := r.link("left"), r.link("right")
		for node := root; (node != 0 || len(path) > 0) && len(path) <= maxHeight; {
			if node != 0 {
				path, node = append(path, node), left(node)
				continue
			}
			node, path = path[len(path)-1], path[:len(path)-1]
			if !yield(int(node)) {
				return
			}
			node = right(node)
		}
	}
}

func (r collectionReader) concurrentSize(table rt.Object) int {
	size := table.Get("baseCount").Long()
	for _, cell := range r.Refs(table.Ref("counterCells")) {
		if cell != 0 {
			size += r.Object(cell).Get("value").Long()
		}
	}
	return int(size)
}
