package dap

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"jdbg/debugger"
	"jdbg/inspect"
	"jdbg/vm/heap"
)

// container is what a variablesReference names: a scope, an object, or a range of an object's elements.
type container struct {
	frame frameHandle // the one that expressions about it are evaluated in
	// named lists the children that are not elements. It may be nil.
	named func(inspect.View) []child

	object     debugger.ObjectID
	expression string // that gives the object
	// first and count pick its elements, and indexes has the position of each that was shown.
	first, count int
	indexes      map[string]int
}

// child is a variable, with the expressions that reach it. Those that it lacks are empty.
type child struct {
	inspect.Variable
	// evaluateName is for people, and target is the storage itself, whatever happens to the path to it.
	evaluateName, target string
	// setter, for an element of a collection, is the call that replaces it, short of the last argument.
	setter string
	// A child that is no value has text instead, and may have a group under it.
	text  string
	group *container
}

// label returns the expression that names an object for as long as it lives.
func (g *debuggee) label(object heap.Ref) string {
	if object == 0 {
		return "null"
	}
	return fmt.Sprint("#", g.Objects.ID(object))
}

func slotChildren(slots []inspect.Variable) []child {
	children := make([]child, len(slots))
	for i, slot := range slots {
		children[i] = child{Variable: slot, evaluateName: slot.Name, target: slot.Name}
	}
	return children
}

// locals lists a frame's variables, after what has just been returned or thrown there.
func (g *debuggee) locals(h frameHandle) (children []child) {
	if h.thread == g.stop.Thread.ID && h.depth == 0 {
		for _, e := range g.stop.Events {
			if e.Returned != nil && e.Value.Type != 'V' {
				children = append(children, child{Name: inspect.Printable(e.Returned.Name) + "() returned", Value: g.Value(e.Value)})
			}
		}
		if _, exception := g.thrown(int(h.thread)); exception != 0 {
			children = append(children, child{Name: "thrown exception", Value: inspect.Reference(exception), evaluateName: "$exception"})
		}
	}
	frame, _ := g.frame(h) // a handle lasts no longer than its frame
	locals, note := inspect.Variables(frame)
	if children = append(children, slotChildren(locals)...); note != "" {
		children = append(children, child{Name: "(note)", text: note})
	}
	return children
}

func (g *debuggee) statics(view inspect.View, h frameHandle) []child {
	frame, _ := g.frame(h)
	locals, _ := inspect.Variables(frame)
	children := slotChildren(view.Statics(frame.Code.Method.Class))
	for i, static := range children {
		if slices.ContainsFunc(locals, func(local inspect.Variable) bool { return local.Name == static.Name }) {
			qualified := frame.Code.Method.Class.String() + "." + static.Name
			children[i].evaluateName, children[i].target = qualified, qualified
		}
	}
	return children
}

// open returns the container for an object's fields. A collection's has its elements, and its fields in a group.
func (g *debuggee) open(view inspect.View, h frameHandle, object heap.Ref, expression string) *container {
	fields := container{frame: h, object: g.Objects.ID(object), expression: cmp.Or(expression, g.label(object))}
	fields.named = func(view inspect.View) []child { return g.fields(view, &fields) }
	size, hasElements := view.Size(inspect.Reference(object))
	if !hasElements {
		return &fields
	}
	elements := fields
	if elements.count, elements.named = size, nil; !g.ClassOf(object).IsArray() {
		elements.named = func(inspect.View) []child {
			return []child{{Name: "fields", text: g.ClassOf(g.objectOf(&fields)).String(), group: &fields}}
		}
	}
	return &elements
}

func (g *debuggee) objectOf(c *container) heap.Ref {
	object, _ := g.Objects.Ref(c.object) // a stop keeps it alive
	return object
}

func (g *debuggee) fields(view inspect.View, c *container) (children []child) {
	label := g.label(g.objectOf(c))
	for _, field := range view.Fields(g.objectOf(c)) {
		of := func(holder string) string {
			if class, name, hidden := strings.Cut(field.Name, "."); hidden {
				return "((" + class + ") " + holder + ")." + name
			}
			return holder + "." + field.Name
		}
		children = append(children, child{Variable: field, evaluateName: of(c.expression), target: of(label)})
	}
	return children
}

// elements lists some of an object's elements, counting from its first and not the container's.
func (g *debuggee) elements(view inspect.View, c *container, from, to int) (children []child) {
	object := g.objectOf(c)
	label, isArray := g.label(object), g.ClassOf(object).IsArray()
	isList, isMap := g.IsInstance(object, g.BootClass("java/util/List")), g.IsInstance(object, g.BootClass("java/util/Map"))
	if c.indexes == nil {
		c.indexes = map[string]int{}
	}
	for i, element := range view.Elements(inspect.Reference(object), from, to-from) {
		e, index := child{Variable: element}, strconv.Itoa(from+i)
		switch {
		case isArray:
			e.evaluateName, e.target = c.expression+e.Name, label+e.Name
		case isList:
			e.evaluateName, e.setter = c.expression+".get("+index+")", label+".set("+index+", "
		case isMap:
			key := g.label(element.Key.Object())
			if e.setter = label + ".put(" + key + ", "; strings.HasSuffix(e.Name, `"]`) && view.TypeName(element.Key) == "String" {
				key = e.Name[1 : len(e.Name)-1]
			}
			e.evaluateName = c.expression + ".get(" + key + ")"
			if earlier, taken := c.indexes[e.Name]; taken && earlier != from+i { // keys can look alike
				e.Name += " " + index
			}
			c.indexes[e.Name] = from + i
		}
		children = append(children, e)
	}
	return children
}

// maxRows is the most elements that an editor gets without asking for a page.
const maxRows = 10_000

// ranges divides a container's elements among groups.
func (c *container) ranges() (children []child) {
	size := maxRows
	for c.count > size*100 {
		size *= 100
	}
	for start := 0; start < c.count; start += size {
		part := &container{frame: c.frame, object: c.object, expression: c.expression, first: c.first + start, count: min(size, c.count-start)}
		children = append(children, child{Name: fmt.Sprintf("[%d..%d]", part.first, part.first+part.count-1), group: part})
	}
	return children
}

// findChild returns the child of a container that the editor knows by a name.
func (g *debuggee) findChild(reference int, name string) (*container, child, error) {
	c, err := handle[*container](g, "variablesReference", reference)
	if err != nil {
		return nil, child{}, err
	}
	view := g.view(c.frame.thread)
	var candidates []child
	if c.named != nil {
		candidates = c.named(view)
	}
	if c.count > 0 {
		index, shown := c.indexes[name]
		if !shown {
			index, _ = strconv.Atoi(strings.Trim(name, "[]"))
			candidates = append(candidates, g.elements(view, c, c.first, c.first+min(c.count, maxRows))...)
		}
		candidates = append(candidates, g.elements(view, c, index, index+1)...)
	}
	if i := slices.IndexFunc(candidates, func(other child) bool { return other.Name == name }); i >= 0 {
		return c, candidates[i], nil
	}
	return nil, child{}, fmt.Errorf("there is no variable %q there", name)
}
