package inspect

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"jdbg/inspect/disasm"
	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// Ellipsis stands for what a text leaves out.
const Ellipsis = "…"

// maxNesting is how deep Text follows references.
const maxNesting = 3

// Text spells a value on one line, and stops once it has about width
// characters. Its cost depends on width, not on the size of the value.
func (v View) Text(value Value, width int) string {
	p := printer{View: v, width: width}
	p.value(value)
	return p.out.String()
}

// Plain is Text as string concatenation would give it: a string or a char has no quotes.
func (v View) Plain(value Value, width int) string {
	switch object := value.Object(); {
	case value.Kind == 'C':
		return escape([]uint16{uint16(value.Bits)}, 0)
	case object != 0 && v.ClassOf(object) == v.Known.String:
		p := printer{View: v, width: width}
		p.string(object, 0)
		return p.out.String()
	}
	return v.Text(value, width)
}

// primitive spells a primitive value as the program's Java prints it, and a char in quotes.
func (v View) primitive(value Value) string {
	switch value.Kind {
	case 'Z':
		return strconv.FormatBool(value.Bits.Bool())
	case 'C':
		return "'" + escape([]uint16{uint16(value.Bits)}, '\'') + "'"
	case 'J':
		return strconv.FormatInt(value.Bits.Long(), 10)
	case 'F':
		return v.decimal(value, disasm.Decimal(float64(value.Bits.Float()), 32), 6)
	case 'D':
		return v.decimal(value, disasm.Decimal(value.Bits.Double(), 64), 15)
	case 'V':
		return "void"
	}
	return strconv.Itoa(int(value.Bits.Int()))
}

// decimal asks an old class library for its digits, since they are not always the shortest.
// They are for a number with no exponent and no more digits than its type keeps for sure.
func (v View) decimal(value Value, shortest string, sure int) string {
	digits := strings.TrimLeft(strings.Replace(strings.TrimSuffix(shortest, ".0"), ".", "", 1), "-0")
	if v.Release.PrintsShortestDecimals || v.call == nil || len(digits) <= sure && !strings.Contains(digits, "E") {
		return shortest
	}
	descriptor := string(value.Kind)
	toString := v.BootClass(rt.BoxName(value.Kind)).DeclaredMethod("toString", "("+descriptor+")Ljava/lang/String;")
	return cmp.Or(v.GoString(v.call(toString, []rt.Value{value.Bits, 0}[:classfile.Slots(descriptor)]...).Result.Ref()), shortest)
}

// Printable makes UTF-8, such as a line of source, safe to print.
func Printable(text string) string {
	return escape(utf16.Encode([]rune(strings.ReplaceAll(text, "\t", "    "))), 0)
}

// escape makes characters safe to print, and to stand between two quotes unless quote is 0.
func escape(chars []uint16, quote byte) string {
	text := classfile.EncodeUTF(chars)
	if quote != 0 {
		text = strings.NewReplacer(`\`, `\\`, string(quote), `\`+string(quote)).Replace(text)
	}
	return disasm.Escape(text)
}

type printer struct {
	View
	out   strings.Builder
	width int
	open  []heap.Ref // the objects being printed, outermost first
}

func (p *printer) write(texts ...string) {
	for _, text := range texts {
		p.out.WriteString(text)
	}
}

func (p *printer) room() int { return p.width - p.out.Len() }

func (p *printer) value(value Value) {
	object := value.Object()
	switch {
	case value.Kind != 'L':
		p.write(p.primitive(value))
	case object == 0:
		p.write("null")
	case !p.atom(object):
		if slices.Contains(p.open, object) {
			p.write("(cycle: ", p.TypeName(value), ")")
			return
		}
		p.open = append(p.open, object)
		p.compound(object)
		p.open = p.open[:len(p.open)-1]
	}
}

// IsAtom reports whether a value's text says all there is to say, as for a number, a string or an enum constant.
func (v View) IsAtom(value Value) bool {
	return value.Object() == 0 || (&printer{View: v}).atom(value.Object())
}

// atom prints an object if it is one.
func (p *printer) atom(object heap.Ref) bool {
	class, fields := p.ClassOf(object), p.Object(object)
	switch box := class.FieldNamed("value"); {
	case class == p.Known.String:
		p.string(object, '"')
	case class == p.Known.Class:
		p.write(disasm.Escape(p.Mirrored(object).TypeName()), ".class")
	case class.Name == "java/lang/StringBuilder" || class.Name == "java/lang/StringBuffer":
		p.chars(fields, int(fields.Int("count")), '"')
	case box != nil && !rt.IsReference(box.Type) && class.Name == rt.BoxName(box.Type):
		p.value(p.field(object, box).Value)
	case class.Flags.Has(classfile.Enum) && class.FieldNamed("ordinal") != nil:
		p.string(fields.Ref("name"), 0)
	default:
		return false
	}
	return true
}

func (p *printer) string(s heap.Ref, quote byte) {
	if s != 0 {
		p.chars(p.Object(s), math.MaxInt32, quote)
	}
}

// chars prints up to count characters of a string or a string builder.
func (p *printer) chars(holder rt.Object, count int, quote byte) {
	const leastShown = 24
	var data []byte
	if array := holder.Ref("value"); array != 0 {
		data = p.Heap.Elements[byte](array)
	}
	coder := holder.Int("coder")
	count = max(0, min(count, len(data)>>coder))
	chars := make([]uint16, min(count, max(p.room(), leastShown)))
	for i := range chars {
		if chars[i] = uint16(data[i<<coder]); coder != 0 {
			chars[i] |= uint16(data[2*i+1]) << 8
		}
	}
	mark := strings.Trim(string(quote), "\x00")
	p.write(mark, escape(chars, quote), mark)
	if len(chars) < count {
		p.write(Ellipsis, " (", strconv.Itoa(count), " chars)")
	}
}

func (p *printer) compound(object heap.Ref) {
	class := p.ClassOf(object)
	name := ShortName(class.String())
	name = name[strings.LastIndexByte(name, '.')+1:]
	if contents, ok := p.contentsOf(object); ok {
		p.elements(contents)
		return
	}
	switch {
	case class.IsSubtypeOf(p.Known.Throwable):
		p.throwable(object)
	case class.Name == "java/util/Optional":
		if held := p.Object(object).Ref("value"); held != 0 {
			p.write("Optional[")
			p.value(Reference(held))
			p.write("]")
		} else {
			p.write("Optional.empty")
		}
	case class.IsRecord():
		if hasImplicitToString(class) || !p.described(object) {
			p.fields(object, name+"[", "]")
		}
	case class.Hidden && strings.Contains(name, "$$Lambda"):
		p.fields(object, "lambda in "+name[:strings.Index(name, "$$Lambda")]+"{", "}")
	case !p.described(object):
		p.fields(object, name+"{", "}")
	}
}

// hasImplicitToString reports whether a record's is the compiler's, which only passes this to a call site.
func hasImplicitToString(record *rt.Class) bool {
	code := record.LookupMethod("toString", "()Ljava/lang/String;").Member.Code()
	return code == nil || len(code.Bytes) == 7 && bytecode.Op(code.Bytes[1]) == bytecode.Invokedynamic
}

// described prints an object's toString, if its class has one and it can be had. An identity hash that the program would not see is left out.
func (p *printer) described(object heap.Ref) bool {
	toString := p.ClassOf(object).LookupMethod("toString", "()Ljava/lang/String;")
	if p.call == nil || p.room() <= 0 || toString.Class == p.Known.Object {
		return false
	}
	outcome, inner := p.call(toString, rt.Ref(object)), printer{View: p.View, width: p.room()}
	inner.string(outcome.Result.Ref(), 0)
	text := inner.out.String()
	for _, hash := range outcome.Withdrawn {
		text = strings.ReplaceAll(text, "@"+strconv.FormatUint(hash, 16), "@?")
	}
	p.write(text)
	return outcome.Result.Ref() != 0
}

// throwable prefers toString, since some messages are computed, as a NullPointerException's is.
func (p *printer) throwable(object heap.Ref) {
	if p.described(object) {
		return
	}
	p.write(disasm.Escape(p.ClassOf(object).String()))
	if message := p.Object(object).Ref("detailMessage"); message != 0 {
		p.write(": ")
		p.string(message, 0)
	}
}

// item starts the ith item of a list, and reports false, having said so, if there is no room for it.
func (p *printer) item(i int) bool {
	if i > 0 {
		p.write(", ")
	}
	if p.room() <= 0 || len(p.open) > maxNesting {
		p.write(Ellipsis)
		return false
	}
	return true
}

func (p *printer) fields(object heap.Ref, open, close string) {
	p.write(open)
	for i, field := range p.Fields(object) {
		if !p.item(i) {
			break
		}
		p.write(field.Name, "=")
		p.value(field.Value)
	}
	p.write(close)
}

func (p *printer) elements(c contents) {
	brackets := "[]"
	if c.keyed {
		brackets = "{}"
	}
	p.write(brackets[:1])
	i := 0
	for element := range c.page(0) {
		if !p.item(i) {
			if i > 0 {
				p.write(" ", strconv.Itoa(c.size-i), " more")
			}
			break
		}
		if c.keyed {
			p.value(element.key)
			p.write("=")
		}
		p.value(element.value)
		i++
	}
	p.write(brackets[1:])
}
