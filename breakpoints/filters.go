package breakpoints

import (
	"slices"
	"strings"

	"jdbg/vm/rt"
)

// Filter narrows a request.
type Filter interface{ passes(*Occurrence) bool }

// classFilter is a filter that looks only at the class, and so can spare whole classes their hooks.
type classFilter interface{ admits(*rt.Class) bool }

// Admits reports whether an occurrence in a class could have any effect on the request.
func (r *Request) Admits(c *rt.Class) bool {
	for _, filter := range r.Filters {
		switch filter := filter.(type) {
		case *Count, *HitCount: // these must see all that reaches them
			return true
		case classFilter:
			if !filter.admits(c) {
				return false
			}
		}
	}
	return true
}

// Count lets only the Nth occurrence that reaches it pass, and then ends the request.
type Count struct{ N int }

func (c *Count) passes(*Occurrence) bool {
	c.N--
	return c.N == 0
}

// HitCount numbers the occurrences that reach it from 1, and passes those that When accepts.
type HitCount struct {
	When func(hit int) bool
	hits int
}

func (h *HitCount) passes(*Occurrence) bool {
	h.hits++
	return h.When(h.hits)
}

// Condition passes what it says is true. It is held to the rules of rt.Hooks.
// If it fails, the occurrence passes and the error is reported with it.
type Condition func(*Occurrence) (bool, error)

func (c Condition) passes(o *Occurrence) bool {
	holds, err := c(o)
	if err != nil {
		o.failure = err
	}
	return holds || err != nil
}

// OnThread passes what happens on the thread that has this rt.Thread.JavaID.
type OnThread int64

func (id OnThread) passes(o *Occurrence) bool {
	return o.Thread != nil && o.Thread.JavaID() == int64(id)
}

// At passes what happens at a bytecode offset of a method.
type At struct {
	Method *rt.Method
	BCI    int
}

func (a At) passes(o *Occurrence) bool {
	return o.Location.Code != nil && o.Location.Code.Method == a.Method && o.Location.BCI() == a.BCI
}

// InClass passes a class and its subtypes.
type InClass struct{ Class *rt.Class }

func (f InClass) admits(c *rt.Class) bool   { return c.IsSubtypeOf(f.Class) }
func (f InClass) passes(o *Occurrence) bool { return o.Class != nil && f.admits(o.Class) }

// ClassMatch passes the classes whose dotted name fits a pattern, which may start or end with *.
type ClassMatch string

func (f ClassMatch) admits(c *rt.Class) bool   { return fits(c.String(), string(f)) }
func (f ClassMatch) passes(o *Occurrence) bool { return o.Class != nil && f.admits(o.Class) }

// ClassExclude passes the classes that ClassMatch would not.
type ClassExclude string

func (f ClassExclude) admits(c *rt.Class) bool   { return !ClassMatch(f).admits(c) }
func (f ClassExclude) passes(o *Occurrence) bool { return !ClassMatch(f).passes(o) }

// Classes passes the classes that it says yes to. It must always say the same of a class.
type Classes func(*rt.Class) bool

func (f Classes) admits(c *rt.Class) bool   { return f(c) }
func (f Classes) passes(o *Occurrence) bool { return o.Class != nil && f(o.Class) }

func fits(name, pattern string) bool {
	if suffix, ok := strings.CutPrefix(pattern, "*"); ok {
		return strings.HasSuffix(name, suffix)
	}
	if prefix, ok := strings.CutSuffix(pattern, "*"); ok {
		return strings.HasPrefix(name, prefix)
	}
	return name == pattern
}

// SourceMatch passes the classes that have a source file, in any stratum, whose name fits a pattern.
type SourceMatch string

func (f SourceMatch) passes(o *Occurrence) bool {
	return o.Class != nil && o.Class.File != nil &&
		slices.ContainsFunc(append(sourceMapOf(o.Class.File).files, o.Class.File.SourceFile()), func(name string) bool { return name != "" && fits(name, string(f)) })
}

// Thrown passes exceptions by their type and their fate.
type Thrown struct {
	// The exception must be an instance of Class, if that is set, and of a class
	// called Name, if that is. The name may lack its package, and need not be loaded.
	Class            *rt.Class
	Name             string
	Caught, Uncaught bool
}

func (f Thrown) passes(o *Occurrence) bool {
	if caught := o.Catch.Code != nil; caught && !f.Caught || !caught && !f.Uncaught {
		return false
	}
	class := o.Thread.Machine.ClassOf(o.Object)
	if f.Class != nil && !class.IsSubtypeOf(f.Class) {
		return false
	}
	for super := range class.Ancestry() {
		if f.Name == "" || isCalled(super, f.Name) {
			return true
		}
	}
	return false
}

// MayInterest reports whether an exception has a type and a fate that a request asks for. It counts nothing.
func (o *Occurrence) MayInterest(r *Request) bool {
	for _, filter := range r.Filters {
		switch filter.(type) {
		case Thrown, Escaping:
			if !filter.passes(o) {
				return false
			}
		default: // it may count what a later one refuses
			return true
		}
	}
	return true
}

// Escaping passes an exception that will leave a method which it says yes to,
// and that no such method will catch: one that escapes my code, or an initialiser.
type Escaping func(*rt.Method) bool

func (inside Escaping) passes(o *Occurrence) bool {
	if o.Catch.Code != nil && inside(o.Catch.Code.Method) {
		return false
	}
	for a := range o.Thread.Activations {
		if a.FP <= o.CatchFP {
			break
		}
		if inside(a.Code.Method) {
			return true
		}
	}
	return false
}
