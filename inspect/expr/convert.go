package expr

import (
	"slices"
	"strings"

	bc "jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/rt"
)

func isNumeric(letter byte) bool  { return strings.IndexByte("BSCIJFD", letter) >= 0 }
func isIntegral(letter byte) bool { return strings.IndexByte("BSCIJ", letter) >= 0 }

func widens(from, to byte) bool {
	_, ok := rt.Widen(0, from, to)
	return ok
}

// promoted is the type in which arithmetic on some types is done.
func promoted(letters ...byte) byte {
	widest := byte('I')
	for _, letter := range letters {
		if widens(widest, letter) {
			widest = letter
		}
	}
	return widest
}

// isSubtype reports whether a value converts by widening alone.
func isSubtype(from, to *typ) bool {
	switch {
	case from.isReference() != to.isReference() || from.letter() == 'V':
		return false
	case !from.isReference():
		return widens(from.letter(), to.letter())
	}
	return from.class == nil || to.class != nil && from.class.IsSubtypeOf(to.class)
}

// isCompatible also allows boxing and unboxing.
func (c *checker) isCompatible(from, to *typ) bool {
	switch {
	case from.letter() == 'V':
		return false
	case to.isReference():
		return isSubtype(c.boxed(from), to)
	}
	return widens(from.unboxed(), to.letter())
}

// convert changes the value on the stack from one type to another, which is known to be possible.
func (a *assembler) convert(from, to *typ) {
	switch {
	case from.isReference() && to.isReference():
		if !isSubtype(from, to) && to.class != nil {
			a.withClass(bc.Checkcast, to.class)
		}
	case to.isReference():
		box := a.boxed(from).class
		a.invokeKnown(box.Name, "valueOf", "("+from.descriptor()+")"+box.Descriptor())
	case from.isReference():
		held := from.unboxed()
		if held == 'L' {
			held = to.letter()
		}
		box := a.boxed(a.primitive(held))
		a.convert(from, box)
		a.withField(bc.Getfield, box.class.MustField("value")) // not a call, so that a condition can be compiled
		a.convertNumber(held, to.letter())
	default:
		a.convertNumber(from.letter(), to.letter())
	}
}

func (a *assembler) convertNumber(from, to byte) {
	const onStack = "IJFD"
	i, j := strings.IndexByte(onStack, promoted(from)), strings.IndexByte(onStack, promoted(to))
	if j > i {
		a.op(bc.I2l + bc.Op(3*i+j-1))
	} else if j < i {
		a.op(bc.I2l + bc.Op(3*i+j))
	}
	if narrow := strings.IndexByte("BCS", to); narrow >= 0 && from != to {
		a.op(bc.I2b + bc.Op(narrow))
	}
}

// as returns an operand converted to a type, which is known to be possible.
func (c *checker) as(o *operand, to *typ) *operand {
	return &operand{typ: to, where: o.where, constant: o.constant && (!to.isReference() || to.class == c.m.Known.String), emit: func(a *assembler) {
		o.emit(a)
		a.convert(o.typ, to)
	}}
}

// assigned converts an operand as assignment does.
func (c *checker) assigned(o *operand, to *typ) *operand {
	switch o = c.settle(o, to); {
	case c.isCompatible(o.typ, to):
		return c.as(o, to)
	case strings.IndexByte("BSCI", o.letter()) >= 0 && c.fits(o, to.unboxed()):
		return c.as(c.as(o, c.primitive(to.unboxed())), to)
	case o.letter() == 'V':
		fail(o.where, "this has no value")
	case c.canCast(o.typ, to):
		fail(o.where, "this is %s, and %s is needed: cast it", article(o.typ), article(to))
	}
	fail(o.where, "this is %s, and %s is needed", article(o.typ), article(to))
	return nil
}

func article(t *typ) string {
	switch name := t.String(); {
	case t.class == nil || t.letter() == 'V':
		return name
	case strings.ContainsAny(name[:1], "AEIOUaeiou"):
		return "an " + name
	default:
		return "a " + name
	}
}

// fits reports whether an operand is a constant within the range of byte, short or char.
func (c *checker) fits(o *operand, letter byte) bool {
	if !o.constant || strings.IndexByte("BSC", letter) < 0 {
		return false
	}
	value, ok := c.peek(o)
	n := value.Bits.Int()
	return ok && n == map[byte]int32{'B': int32(int8(n)), 'S': int32(int16(n)), 'C': int32(uint16(n))}[letter]
}

func (c *checker) canCast(from, to *typ) bool {
	switch {
	case from.letter() == 'V' || to.letter() == 'V':
		return false
	case c.isCompatible(from, to):
		return true
	case !from.isReference():
		return isNumeric(from.letter()) && isNumeric(to.letter())
	case from.class == nil || to.class == nil:
		return false
	case !to.isReference():
		return isSubtype(c.boxed(to), from)
	case from.isArray() && to.isArray():
		return from.component().isReference() && to.component().isReference() && c.canCast(from.component(), to.component())
	}
	open := func(iface, other *typ) bool {
		return iface.class.IsInterface() && !other.class.Flags.Has(classfile.Final)
	}
	return isSubtype(to, from) || open(from, to) || open(to, from)
}

func (c *checker) cast(n *node) *operand {
	to := c.typeNamed(n.kids[0])
	o := c.settle(c.unsettled(n.kids[1]), to)
	if !c.canCast(o.typ, to) {
		fail(n.at, "%s cannot be cast to %v", article(o.typ), to)
	}
	return c.as(o, c.keepArguments(o.typ, to))
}

// keepArguments gives a raw subtype the arguments of the type that it is cast from, if they correspond one to one.
func (c *checker) keepArguments(from, to *typ) *typ {
	if to.args != nil || from.args == nil || to.class == nil || to.isArray() {
		return to
	}
	guess := &typ{class: to.class, args: from.args}
	if view := c.asSuper(guess, from.class); view != nil && len(declarationOf(to.class).TypeParameters) == len(from.args) && slices.Equal(view.args, from.args) {
		return guess
	}
	return to
}
