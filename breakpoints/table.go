package breakpoints

import (
	"slices"

	"jdbg/vm"
	"jdbg/vm/bytecode"
	"jdbg/vm/rt"
)

// Table holds the active requests of one machine, and their sites.
type Table struct {
	machine *rt.Machine
	lastID  int32
	// The lists of requests are replaced rather than changed, so that one can end while they are matched.
	byKind [kindCount][]*Request
	sites  map[rt.Location][]*Request
}

// NewTable returns an empty table. Its owner passes on those of the machine's hooks that it has methods for.
func NewTable(m *rt.Machine) *Table { return &Table{machine: m, sites: map[rt.Location][]*Request{}} }

// Add makes a request active, and hooks its sites.
func (t *Table) Add(r *Request) {
	if r.active {
		return
	}
	if r.ID == 0 {
		t.lastID++
		r.ID = t.lastID
	}
	r.active = true
	t.byKind[r.Kind] = append(slices.Clip(t.byKind[r.Kind]), r)
	t.Bind(r)
}

// Bind hooks a request's sites in the code that there is now. Add calls it.
func (t *Table) Bind(r *Request) {
	switch {
	case r.Place != nil:
		r.unbound = r.Place.notLoaded()
		for _, c := range t.machine.Classes[1:] {
			if c.State >= rt.Linked {
				t.bindPlace(r, c)
			}
		}
	case r.Kind == Breakpoint:
		t.hookOffset(r, r.Location.Code, r.Location.BCI())
	case r.Kind <= LocalWrite:
		for _, code := range t.machine.Codes[1:] {
			t.bindCode(r, code)
		}
	}
}

// Remove ends a request, if it is active.
func (t *Table) Remove(r *Request) {
	if r.active {
		r.active = false
		t.byKind[r.Kind] = without(t.byKind[r.Kind], r)
		t.Unbind(r)
		for _, release := range r.OnRemove {
			release()
		}
	}
}

// Unbind unhooks a request's sites.
func (t *Table) Unbind(r *Request) {
	for _, l := range r.sites {
		if t.sites[l] = without(t.At(l), r); len(t.At(l)) == 0 {
			delete(t.sites, l)
		}
		t.machine.RemoveCondition(l, r.inlined[l])
		t.machine.Unhook(l)
	}
	r.sites, r.inlined = nil, nil
}

func without(requests []*Request, r *Request) []*Request {
	return slices.DeleteFunc(slices.Clone(requests), func(other *Request) bool { return other == r })
}

// Of lists the active requests of a kind, oldest first.
func (t *Table) Of(kind Kind) []*Request { return t.byKind[kind] }

// All lists the active requests by ID.
func (t *Table) All() []*Request {
	all := slices.Concat(t.byKind[:]...)
	slices.SortFunc(all, func(a, b *Request) int { return int(a.ID - b.ID) })
	return all
}

// At lists the requests that have a site at l.
func (t *Table) At(l rt.Location) []*Request { return t.sites[l] }

// Match appends those of the candidates that an occurrence satisfies. It ends the requests whose Count runs out.
func (t *Table) Match(matches []Match, candidates []*Request, o *Occurrence) []Match {
	for _, r := range candidates {
		if !r.isAbout(o) || !r.active || !t.filter(r, o) {
			continue
		}
		r.Hits++
		match := Match{Request: r, Err: o.failure}
		if r.Log != nil {
			match.Message = r.Log(o)
		}
		matches = append(matches, match)
	}
	return matches
}

func (t *Table) filter(r *Request, o *Occurrence) bool {
	o.failure = nil
	for _, filter := range r.Filters {
		if !filter.passes(o) {
			return false
		}
		if _, spent := filter.(*Count); spent {
			t.Remove(r)
		}
	}
	return true
}

// CodePrepared hooks new code.
func (t *Table) CodePrepared(code *rt.Code) {
	for _, requests := range t.byKind[MethodEntry : LocalWrite+1] {
		for _, r := range requests {
			t.bindCode(r, code)
		}
	}
}

// FieldExposed hooks the natives that can now reach a watched field.
func (t *Table) FieldExposed(field *rt.Field) {
	for _, r := range slices.Concat(t.byKind[FieldRead], t.byKind[FieldWrite]) {
		if r.Natives && r.Field == field {
			t.Bind(r)
		}
	}
}

// CodeDropped forgets the sites in code that will never run again.
func (t *Table) CodeDropped(code *rt.Code) {
	for pc := 0; code.IsHooked() && pc < max(1, len(code.Instrs)); pc++ {
		site := rt.Location{Code: code, PC: int32(pc)}
		for _, r := range t.sites[site] {
			r.sites = slices.DeleteFunc(r.sites, func(l rt.Location) bool { return l.Code == code })
			delete(r.inlined, site)
			r.orphaned = r.Place != nil && len(r.sites) == 0
		}
		delete(t.sites, site)
	}
}

// Orphans returns the requests with a Place that have lost their last site since it was last called.
func (t *Table) Orphans() (orphans []*Request) {
	for _, r := range t.byKind[Breakpoint] {
		if r.orphaned && len(r.sites) == 0 {
			r.unbound, orphans = r.Place.notLoaded(), append(orphans, r)
		}
		r.orphaned = false
	}
	return orphans
}

// ClassPrepared binds the places that lie in a new class. It returns the requests whose sites, or reason for having none, changed.
func (t *Table) ClassPrepared(c *rt.Class) (changed []*Request) {
	for _, r := range t.byKind[Breakpoint] {
		if sites, why := len(r.sites), r.Unbound(); r.Place != nil {
			if t.bindPlace(r, c); len(r.sites) != sites || r.Unbound() != why {
				changed = append(changed, r)
			}
		}
	}
	return changed
}

func (t *Table) bindPlace(r *Request, c *rt.Class) {
	locations, why := r.Place.In(t.machine, c)
	for _, l := range locations {
		t.hook(r, l)
	}
	if why != nil && why.Reason > r.unbound.Reason {
		r.unbound = why
	}
}

func (t *Table) hookOffset(r *Request, code *rt.Code, bci int) {
	for _, pc := range code.Body.At(bci) {
		t.hook(r, rt.Location{Code: code, PC: int32(pc)})
	}
}

func (t *Table) hook(r *Request, l rt.Location) {
	if slices.Contains(t.At(l), r) {
		return
	}
	t.sites[l] = append(slices.Clip(t.At(l)), r)
	r.sites = append(r.sites, l)
	t.machine.Hook(l)
}

func (t *Table) bindCode(r *Request, code *rt.Code) {
	if code.Native != nil && r.canMatchIn(code) {
		t.hook(r, rt.Location{Code: code})
	}
	if class := code.Method.Class; code.Body == nil || t.machine.IsHelper(class) || !r.Admits(class) {
		return
	}
	if r.Kind == MethodEntry {
		t.bindEntry(r, code)
		return
	}
	for pc := range code.Instrs {
		if l := (rt.Location{Code: code, PC: int32(pc)}); r.canMatchAt(l) {
			t.hook(r, l)
		}
	}
}

// bindEntry hooks the first instruction. If a loop starts there too, it also
// hooks the branches back and wherever else they lead, so that a thread's
// previous hooked instruction tells a call from an iteration: see LoopsToStart.
func (t *Table) bindEntry(r *Request, code *rt.Code) {
	t.hook(r, rt.Location{Code: code})
	if !code.Body.IsTarget(0) {
		return
	}
	for pc := range code.Instrs {
		if l := (rt.Location{Code: code, PC: int32(pc)}); LoopsToStart(l) {
			t.hook(r, l)
			for next := range code.Body.Successors(pc) {
				t.hook(r, rt.Location{Code: code, PC: int32(next)})
			}
		}
	}
}

// LoopsToStart reports whether the instruction at l can branch to the first of its method.
func LoopsToStart(l rt.Location) bool {
	for next := range l.Code.Body.Successors(int(l.PC)) {
		if next == 0 {
			return true
		}
	}
	return false
}

// canMatchIn is canMatchAt for a native. None can reach a field whose offset Java does not know.
func (r *Request) canMatchIn(native *rt.Code) bool {
	if r.Kind == MethodEntry || r.Kind == MethodExit {
		return !native.Hidden && r.Admits(native.Method.Class)
	}
	accessor, ok := vm.AccessorOf(native.Method)
	switch {
	case !ok || !r.Natives || r.Field != nil && (!r.Field.Exposed || !accessor.Fields):
		return false
	case r.Kind == FieldRead:
		return accessor.Reads
	}
	return accessor.Writes
}

func (r *Request) canMatchAt(l rt.Location) bool {
	in := &l.Code.Body.Instrs[l.PC]
	if kind, ok := Effect(in.Op); !ok || kind != r.Kind {
		return false
	}
	switch r.Kind {
	case FieldRead, FieldWrite:
		return mayAccess(l.Code.Pool, int(in.A), r.Field)
	case ElementWrite:
		return in.Op == elementStore(r.Element)
	case LocalWrite:
		return l.Code == r.Location.Code && int(in.A) == r.Slot
	}
	return true
}

// Effect returns the kind of occurrence that running an instruction is, if it is one.
func Effect(op bytecode.Op) (kind Kind, ok bool) {
	switch {
	case op >= bytecode.Ireturn && op <= bytecode.Return:
		return MethodExit, true
	case op == bytecode.Getfield || op == bytecode.Getstatic:
		return FieldRead, true
	case op == bytecode.Putfield || op == bytecode.Putstatic:
		return FieldWrite, true
	case op >= bytecode.Iastore && op <= bytecode.Sastore:
		return ElementWrite, true
	case op.IsStore() || op == bytecode.Iinc:
		return LocalWrite, true
	}
	return 0, false
}

func elementStore(typ byte) bytecode.Op {
	return map[byte]bytecode.Op{
		'I': bytecode.Iastore, 'J': bytecode.Lastore, 'F': bytecode.Fastore, 'D': bytecode.Dastore, 'L': bytecode.Aastore,
		'[': bytecode.Aastore, 'B': bytecode.Bastore, 'Z': bytecode.Bastore, 'C': bytecode.Castore, 'S': bytecode.Sastore,
	}[typ]
}

// mayAccess reports whether a field reference is, or could yet be, resolved to field. It loads nothing.
func mayAccess(pool *rt.Pool, index int, field *rt.Field) bool {
	classIndex, name, descriptor := pool.File.Pool.Ref(index)
	if name != field.Name || descriptor != field.Descriptor {
		return false
	}
	named := pool.Class.Loader.Classes[pool.File.Pool.Text(classIndex)]
	return named == nil || named.LookupField(name, descriptor) == field
}
