package classfile

// Code is a method's Code attribute.
type Code struct {
	MaxStack, MaxLocals int
	Bytes               []byte
	Handlers            []Handler
	Attributes          Attributes
}

// Handler covers the bytecode offsets from Start up to End. CatchType is the
// pool index of a class, or 0 to catch everything.
type Handler struct{ Start, End, Target, CatchType int }

// Code decodes the method's Code attribute. It is nil if there is none.
func (m *Member) Code() *Code {
	r := m.Attributes.open("Code")
	if r.data == nil {
		return nil
	}
	c := &Code{MaxStack: r.u2(), MaxLocals: r.u2(), Bytes: r.bytes(r.u4())}
	c.Handlers = make([]Handler, r.count(8))
	for i := range c.Handlers {
		c.Handlers[i] = Handler{Start: r.u2(), End: r.u2(), Target: r.u2(), CatchType: r.u2()}
	}
	c.Attributes = readAttributes(&r, m.Attributes.pool)
	return c
}

// Line says that a source line starts at a bytecode offset.
type Line struct{ BCI, Line int }

// entries calls visit with r at each entry of every table with the name.
func (c *Code) entries(table string, size int, visit func(r *reader)) (present bool) {
	for name, r := range c.Attributes.each {
		if name != table {
			continue
		}
		present = true
		for range r.count(size) {
			visit(&r)
		}
	}
	return present
}

// Lines returns the entries of all line number tables, in file order.
func (c *Code) Lines() []Line {
	var lines []Line
	c.entries("LineNumberTable", 4, func(r *reader) { lines = append(lines, Line{BCI: r.u2(), Line: r.u2()}) })
	return lines
}

// LineAt returns the source line of an offset, or -1. Like HotSpot, it takes
// the first entry at exactly that offset, or else the last of the nearest before it.
func (c *Code) LineAt(bci int) int {
	best := Line{Line: -1}
	exact := false
	c.entries("LineNumberTable", 4, func(r *reader) {
		if entry := (Line{BCI: r.u2(), Line: r.u2()}); !exact && best.BCI <= entry.BCI && entry.BCI <= bci {
			best, exact = entry, entry.BCI == bci
		}
	})
	return best.Line
}

// Variable is a local variable, in scope for Length bytes of code from Start.
type Variable struct {
	Start, Length, Slot int
	Name, Descriptor    string
	Signature           string // "" unless the type is generic
}

// InScope reports whether the variable has a value before the instruction at bci runs.
func (v Variable) InScope(bci int) bool { return v.Start <= bci && bci < v.Start+v.Length }

// Variables returns the local variables, and whether the method has a table of them.
func (c *Code) Variables() (variables []Variable, present bool) {
	pool := c.Attributes.pool
	read := func(r *reader) (v Variable, typ string) {
		v.Start, v.Length, v.Name, typ, v.Slot = r.u2(), r.u2(), pool.Utf8(r.u2()), pool.Utf8(r.u2()), r.u2()
		return v, typ
	}
	signatures := map[Variable]string{}
	c.entries("LocalVariableTypeTable", 10, func(r *reader) {
		v, signature := read(r)
		signatures[v] = signature
	})
	present = c.entries("LocalVariableTable", 10, func(r *reader) {
		v, descriptor := read(r)
		v.Signature, v.Descriptor = signatures[v], descriptor
		variables = append(variables, v)
	})
	return variables, present
}
