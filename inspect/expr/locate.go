package expr

import (
	"context"
	"slices"
	"strings"

	"jdbg/inspect"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// Storage is what an expression names: a field, an element, or else a slot of the frame.
type Storage struct {
	Field *rt.Field
	// Object holds the field or the element. With a field that is not static, 0 stands for every object.
	Object heap.Ref
	Index  int32
	Slot   int
	Type   byte // as Value.Kind
}

// Locate finds the storage that an expression names, in the sandbox. Type.field names that field of every object.
func Locate(ctx context.Context, text string, scope Scope) (s Storage, err error) {
	scope.Sandboxed = true
	err = try(func() { s = newChecker(ctx, scope).storage(parse(text)) })
	return s, err
}

func (c *checker) storage(n *node) Storage {
	if n.kind == selectNode {
		if _, t := c.qualifier(n.kids[0]); t != nil && findField(t.class, n.text) != nil {
			f := findField(t.class, n.text)
			return Storage{Field: f, Type: inspect.NewValue(f.Type, 0).Kind}
		}
	}
	o := c.value(n)
	if o.place == nil {
		fail(n.span, "this is not a variable, a field or an element")
	}
	s := Storage{Field: o.place.field, Type: o.letter()}
	if v := o.place.variable; v != nil && c.scope.Thread.IsCopy {
		fail(n.span, "this virtual thread has no carrier, so its locals cannot be followed")
	} else if v != nil {
		s.Slot = v.slot
	}
	for i, part := range o.place.parts {
		program := c.program(part)
		value, err := program.Run(c.ctx, c.scope)
		switch program.Discard(c.m); {
		case err != nil:
			fail(part.where, "%v", err)
		case i == 0:
			if s.Object = value.Object(); s.Object == 0 {
				fail(part.where, "this is null")
			}
		default:
			if s.Index = value.Bits.Int(); s.Index < 0 || int(s.Index) >= c.m.Heap.Length(s.Object) {
				fail(part.where, "the array's length is %d", c.m.Heap.Length(s.Object))
			}
		}
	}
	return s
}

// FindClass returns the class that a name means in a scope. It loads it if need be.
func FindClass(ctx context.Context, name string, scope Scope) (class *rt.Class, err error) {
	err = try(func() {
		p := parser{tokens: scan(name)}
		n := p.typ()
		if p.peek().kind != endToken {
			fail(p.peek().span, "a class's name ends before this")
		}
		class = newChecker(ctx, scope).typeNamed(n).class
	})
	return class, err
}

// Complete returns the names that can finish the word at the end of text, and
// where that word starts. A method's name ends with an opening bracket.
func Complete(ctx context.Context, text string, scope Scope) (start int, names []string) {
	scope.Sandboxed = true
	start = len(strings.TrimRightFunc(text, isWordPart))
	c := newChecker(ctx, scope)
	addMethods := func(class *rt.Class) {
		for name := range methodNames(class) {
			names = append(names, name+"(")
		}
	}
	_ = try(func() { // what cannot be checked has no members to offer
		before, isMember := strings.CutSuffix(text[:start], ".")
		if !isMember {
			names = slices.Collect(c.visibleNames())
			for class := range c.enclosing {
				addMethods(class)
			}
			return
		}
		o, t := c.qualifier(parse(before[receiverStart(before):]))
		if o != nil {
			t = c.refined(o).typ
		}
		if t.class != nil {
			names = slices.Collect(fieldNames(t.class))
			addMethods(t.class)
		}
	})
	names = slices.DeleteFunc(names, func(name string) bool {
		return !strings.HasPrefix(name, text[start:]) || start == len(text) && strings.HasPrefix(name, "$")
	})
	slices.Sort(names)
	return start, slices.Compact(names)
}

// receiverStart finds the start of the chain of names, calls and indexes that text ends with.
func receiverStart(text string) int {
	tokens := scan(text)
	depth := 0
	for _, t := range slices.Backward(tokens[:len(tokens)-1]) {
		switch {
		case t.text == ")" || t.text == "]":
			depth++
		case depth > 0 && (t.text == "(" || t.text == "["):
			depth--
		case depth == 0 && t.kind == symbolToken && t.text != ".":
			return t.end
		}
	}
	return 0
}
