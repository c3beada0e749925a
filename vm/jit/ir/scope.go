package ir

// Scope adds values to blocks, in an order that has dominators first. It folds
// what it can, reuses what a dominator has computed, and remembers which tests
// have passed. Graphs are built through one, and rebuilt through another.
type Scope struct {
	*Func
	// Block receives the values.
	Block *Block

	*tables
}

// tables are large, so a function's scopes, which follow one another, share them.
type tables struct {
	numbered map[number]*Value
	// facts leads to the latest proof of each, counting from 1.
	facts  map[fact]int32
	proofs []passed
}

type passed struct {
	*Value  // a Guard or an Anchor
	earlier int32
}

// number identifies a computation.
type number struct {
	op       Op
	typ, mem byte
	cond     Cond
	isLength bool
	version  int32 // of memory
	args     [4]int32
	aux      int64
}

type fact struct {
	cond Cond
	x, y int32
}

// NewScope returns a scope that knows nothing yet. The function's last scope must not be used again.
func NewScope(f *Func) *Scope {
	if f.tables.numbered == nil {
		f.tables = tables{numbered: map[number]*Value{}, facts: map[fact]int32{}}
	}
	clear(f.tables.numbered)
	clear(f.tables.facts)
	f.tables.proofs = f.tables.proofs[:0]
	return &Scope{Func: f, tables: &f.tables}
}

// Make adds a pure operation, and returns it or its equal.
func (s *Scope) Make(op Op, typ byte, args ...*Value) *Value {
	return s.Add(s.NewValue(op, typ, args...))
}

// Add adds a pure value or an immutable load, and returns it or its equal.
func (s *Scope) Add(v *Value) *Value {
	if simpler := s.simplify(v); simpler != nil {
		return simpler
	}
	return s.Number(v, 0)
}

func numberOf(v *Value, args []*Value, version int32) number {
	key := number{op: v.Op, typ: v.Type, mem: v.Mem, cond: v.Cond, isLength: v.isLength, version: version, aux: v.Aux}
	for i, arg := range args {
		key.args[i] = arg.Plain().ID + 1
	}
	if v.Op == Pi {
		key.args[0] = args[0].ID + 1
	}
	return key
}

// Number adds a value unless an equal one is at hand, and returns the one to use. Loads are equal only within a version of memory.
func (s *Scope) Number(v *Value, version int32) *Value {
	key := numberOf(v, v.Args, version)
	if old := s.numbered[key]; old != nil && old.Block.Dominates(s.Block) {
		return old
	}
	s.numbered[key] = v
	return s.Block.Append(v)
}

// Stored notes that a load from where store wrote, in the version of memory that it made, gives its value.
func (s *Scope) Stored(store *Value, version int32) {
	last := len(store.Args) - 1
	value := store.Args[last]
	if narrowed := s.Narrowing(store); narrowed != nil {
		value = s.Add(narrowed)
	}
	load := Value{Op: Load, Type: value.Type, Mem: store.Mem, Aux: store.Aux}
	s.numbered[numberOf(&load, store.Args[:last], version)] = value
}

// Test is a condition and its arguments.
type Test struct {
	Cond Cond
	X, Y *Value
}

// Not is the opposite test.
func (t Test) Not() Test { return Test{t.Cond.Not(), t.X, t.Y} }

// Swapped is the same comparison of integers or references, with its arguments exchanged.
func (t Test) Swapped() Test { return Test{[...]Cond{Eq, Ne, Gt, Le, Lt, Ge}[t.Cond], t.Y, t.X} }

// TestFor returns the test that has passed when a block that ends with an If goes to succ.
func (b *Block) TestFor(succ *Block) Test {
	if b.Succs[0] == succ {
		return b.Control().Test()
	}
	return b.Control().Test().Not()
}

func (t Test) fact() fact { return fact{t.Cond, t.X.Plain().ID, t.Y.Plain().ID} }

// Test returns the test that a value makes.
func (v *Value) Test() Test { return Test{v.Cond, v.Args[0], v.Args[1]} }

// NewTest makes a value that makes a test, and has more arguments after its two.
func (f *Func) NewTest(op Op, typ byte, t Test, more ...*Value) *Value {
	v := f.NewValue(op, typ, append([]*Value{t.X.Plain(), t.Y.Plain()}, more...)...)
	v.Cond = t.Cond
	return v
}

// Learn notes that a test holds wherever a Guard or an Anchor has been passed.
func (s *Scope) Learn(t Test, by *Value) {
	s.proofs = append(s.proofs, passed{by, s.facts[t.fact()]})
	s.facts[t.fact()] = int32(len(s.proofs))
	if t.Cond == Instance {
		s.Learn(Test{Ne, t.X, s.Constant(Const, 'L', 0)}, by)
		s.Learn(Test{Castable, t.X, t.Y}, by)
	}
}

func (s *Scope) proofOf(t Test) *Value {
	for i := s.facts[t.fact()]; i > 0; i = s.proofs[i-1].earlier {
		if p := s.proofs[i-1]; p.Block.Dominates(s.Block) {
			return p.Value
		}
	}
	return nil
}

// Verdict is what is known of a test.
type Verdict uint8

// The verdicts.
const (
	Unknown Verdict = iota
	Passes
	Fails
)

func verdict(holds bool) Verdict {
	if holds {
		return Passes
	}
	return Fails
}

func (v Verdict) not() Verdict { return [...]Verdict{Unknown, Fails, Passes}[v] }

// Decide returns the simplest form of a test and what is known of it here.
// If that rests on an earlier test, proof is its Guard or Anchor.
func (s *Scope) Decide(t Test) (simplest Test, outcome Verdict, proof *Value) {
	t = s.canonical(t)
	if outcome = Evaluate(t); outcome != Unknown {
		return t, outcome, nil
	}
	if proof = s.proofOf(t); proof != nil {
		return t, Passes, proof
	}
	if proof = s.proofOf(t.Not()); proof != nil {
		return t, Fails, proof
	}
	if t.Cond == Below { // the library checks many indexes itself
		upper, lower := s.proofOf(Test{Lt, t.X, t.Y}), s.proofOf(Test{Ge, t.X, s.Int(0)})
		if upper != nil && (lower != nil || isNatural(t.X)) {
			return t, Passes, s.Block.Append(s.NewValue(Anchor, 'V'))
		}
	}
	return t, Unknown, nil
}

// Narrowing returns a new value, in no block yet, for what is left of a store's value when it is loaded again; or nil if that is all of it.
func (f *Func) Narrowing(store *Value) *Value {
	if TypeOf(store.Mem) == store.Mem || store.Mem == 'Z' {
		return nil
	}
	narrowed := f.NewValue(Convert, 'I', store.Args[len(store.Args)-1])
	narrowed.Mem = store.Mem
	return narrowed
}
