package timeline

import (
	"reflect"
	"slices"
	"strings"
)

// A checkpoint keeps every Go value that the machine's state leads to, so what
// is added to that state is kept without being mentioned here. This file lists
// the exceptions. State that only a closure holds is out of reach: see bind.Table.Keep.

type treatment uint8

const (
	// shallow fields are put back, but what they point to never changes, or is a cache.
	shallow treatment = iota + 1
	// untouched fields belong to the host, and stay as they are.
	untouched
)

func treatments() map[string]treatment {
	return map[string]treatment{
		"rt.Machine.Hooks": untouched, "rt.Machine.Pilot": untouched, "rt.Machine.Compiler": untouched, "rt.Machine.Log": untouched,
		"rt.Machine.config": untouched, "rt.Machine.runners": untouched, "rt.Machine.slabs": untouched, "rt.Machine.preloader": untouched, "rt.Machine.traceBuffer": untouched, "rt.Machine.refBuffer": untouched,
		"rt.scheduler.Stalled": untouched, "rt.scheduler.postMu": untouched, "rt.scheduler.posts": untouched, "rt.scheduler.hasPost": untouched,
		"heap.Heap.mapping": untouched, "heap.Heap.starts": untouched, "heap.Heap.profiles": untouched, "heap.Heap.files": untouched,
		"heap.Heap.freeProfiles": untouched, "heap.Heap.weakTables": untouched, "heap.Heap.work": untouched,

		"rt.Class.Bytes": shallow, "rt.Class.fieldsByName": shallow, "rt.Class.layout": shallow, "rt.Definition.Data": shallow,
		"rt.Pool.slabs": shallow, "rt.Class.fromImage": shallow, "rt.Definition.fromImage": shallow,
		"rt.Machine.recentFields": shallow,
		"rt.Code.Tier":            shallow, "rt.Code.args": shallow, "rt.Code.conditions": shallow, "rt.Code.ordinary": shallow,
		"rt.Code.slotMaps": shallow, "rt.Thread.Tier": shallow,
	}
}

// isFollowed reports whether the values of a type can hold state of the machine.
func isFollowed(t reflect.Type) bool {
	own, isOwn := strings.CutPrefix(t.PkgPath(), "jdbg/vm/")
	if !isOwn {
		return t.PkgPath() == "" || t.PkgPath() == "container/list"
	}
	return !slices.Contains([]string{"classfile", "bytecode", "classpath", "options", "release", "world"}, own)
}

// plan says how to keep a value of one type.
type plan struct {
	typ reflect.Type
	// links are the parts that lead to other values.
	links []link
	// parts, if set, are kept one by one, because others must stay untouched.
	parts []link
}

type link struct {
	offset uintptr
	kind   reflect.Kind
	plan   *plan // of what a pointer or slice points to, or else of the part itself
}

type planner struct {
	plans      map[reflect.Type]*plan
	treatments map[string]treatment
}

func (p *planner) plan(t reflect.Type) *plan {
	made := p.plans[t]
	if made == nil {
		made = &plan{typ: t}
		p.plans[t] = made
		made.links = p.links(t, 0)
		if p.hasUntouched(t) {
			made.parts = p.parts(t)
		}
	}
	return made
}

func (p *planner) treatment(t reflect.Type, field reflect.StructField) treatment {
	return p.treatments[t.String()+"."+field.Name]
}

func (p *planner) links(t reflect.Type, offset uintptr) (links []link) {
	switch kind := t.Kind(); {
	case kind == reflect.Interface:
		return []link{{offset, kind, &plan{typ: t}}}
	case !isFollowed(t):
	case kind == reflect.Pointer && isFollowed(t.Elem()), kind == reflect.Slice:
		return []link{{offset, kind, p.plan(t.Elem())}}
	case kind == reflect.Map:
		return []link{{offset, kind, &plan{typ: t}}}
	case kind == reflect.Array:
		for i := range uintptr(t.Len()) {
			links = append(links, p.links(t.Elem(), offset+i*t.Elem().Size())...)
		}
	case kind == reflect.Struct:
		for field := range t.Fields() {
			if p.treatment(t, field) == 0 {
				links = append(links, p.links(field.Type, offset+field.Offset)...)
			}
		}
	}
	return links
}

func (p *planner) hasUntouched(t reflect.Type) bool {
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if p.treatment(t, field) == untouched || p.hasUntouched(field.Type) {
				return true
			}
		}
	}
	return false
}

func (p *planner) parts(t reflect.Type) (parts []link) {
	for field := range t.Fields() {
		switch p.treatment(t, field) {
		case shallow:
			parts = append(parts, link{offset: field.Offset, plan: &plan{typ: field.Type}})
		case 0:
			parts = append(parts, link{offset: field.Offset, plan: p.plan(field.Type)})
		}
	}
	return parts
}
