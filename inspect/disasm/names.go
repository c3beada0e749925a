package disasm

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"jdbg/vm/classfile"
)

// Escape turns modified UTF-8 into UTF-8 that is safe to print. What is not
// printable, a lone surrogate included, becomes a Java escape.
func Escape(modified string) string {
	if !strings.ContainsFunc(modified, func(r rune) bool { return r < ' ' || r > '~' }) {
		return strings.Clone(modified) // which may lie in a mapped file
	}
	var text strings.Builder
	for chars := classfile.DecodeUTF(modified); len(chars) > 0; chars = chars[1:] {
		r := rune(chars[0])
		if len(chars) > 1 {
			if pair := utf16.DecodeRune(r, rune(chars[1])); pair != unicode.ReplacementChar {
				r, chars = pair, chars[1:]
			}
		}
		writeRune(&text, r)
	}
	return text.String()
}

func writeRune(text *strings.Builder, r rune) {
	switch short := strings.IndexRune("\b\t\n\f\r", r); {
	case unicode.IsPrint(r):
		text.WriteRune(r)
	case short >= 0:
		text.WriteString(`\` + "btnfr"[short:short+1])
	case r <= 0xFFFF:
		fmt.Fprintf(text, `\u%04x`, r)
	default:
		high, low := utf16.EncodeRune(r)
		fmt.Fprintf(text, `\u%04x\u%04x`, high, low)
	}
}

func quote(modified string) string {
	return `"` + Escape(strings.ReplaceAll(strings.ReplaceAll(modified, `\`, `\\`), `"`, `\"`)) + `"`
}

// typeName spells a descriptor as source does, where java.lang needs no import.
func typeName(descriptor string) string {
	name := classfile.JavaType(descriptor)
	if simple, ok := strings.CutPrefix(name, "java.lang."); ok && !strings.Contains(simple, ".") {
		name = simple
	}
	return Escape(name)
}

func className(internalName string) string {
	if strings.HasPrefix(internalName, "[") {
		return typeName(internalName)
	}
	return typeName("L" + internalName + ";")
}

func parameterList(descriptor string) string {
	var types []string
	for param := range classfile.Params(descriptor) {
		types = append(types, typeName(param))
	}
	return "(" + strings.Join(types, ", ") + ")"
}

// typed spells a field as "count: int" and a method as "add(int, int): int".
func typed(name, descriptor string) string {
	if strings.HasPrefix(descriptor, "(") {
		return Escape(name) + parameterList(descriptor) + ": " + typeName(classfile.Result(descriptor))
	}
	return Escape(name) + ": " + typeName(descriptor)
}

// Decimal spells a float or a double, by its bits, as Double.toString is specified to: with the fewest digits that identify it, but at least two.
func Decimal(x float64, bits int) string {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return strings.NewReplacer("+Inf", "Infinity", "Inf", "Infinity").Replace(strconv.FormatFloat(x, 'f', 0, bits))
	}
	if size := math.Abs(x); x == 0 || size >= 1e-3 && size < 1e7 {
		text := strconv.FormatFloat(x, 'f', -1, bits)
		if !strings.Contains(text, ".") {
			text += ".0"
		}
		return text
	}
	text := strconv.FormatFloat(x, 'e', -1, bits)
	if !strings.Contains(text, ".") {
		text = strconv.FormatFloat(x, 'e', 1, bits)
	}
	digits, power, _ := strings.Cut(text, "e")
	exponent, _ := strconv.Atoi(power)
	return digits + "E" + strconv.Itoa(exponent)
}

func handleKind(kind int) string {
	kinds := []string{"getField", "getStatic", "putField", "putStatic", "invokeVirtual", "invokeStatic", "invokeSpecial", "newInvokeSpecial", "invokeInterface"}
	if kind < classfile.RefGetField || kind > classfile.RefInvokeInterface {
		return fmt.Sprintf("kind %d", kind)
	}
	return kinds[kind-classfile.RefGetField]
}

func memberRef(pool *classfile.Pool, index int) string {
	class, name, descriptor := pool.Ref(index)
	return className(pool.Text(class)) + "." + typed(name, descriptor)
}

// Constant spells an entry of c's constant pool.
func Constant(c *classfile.Class, index int) string {
	pool := &c.Pool
	switch bits := pool.Bits(index); pool.Tag(index) {
	case classfile.TagUtf8:
		return Escape(pool.Utf8(index))
	case classfile.TagInteger:
		return strconv.Itoa(int(int32(bits)))
	case classfile.TagLong:
		return strconv.FormatInt(int64(bits), 10) + "L"
	case classfile.TagFloat:
		return Decimal(float64(math.Float32frombits(uint32(bits))), 32) + "f"
	case classfile.TagDouble:
		return Decimal(math.Float64frombits(bits), 64)
	case classfile.TagString:
		return quote(pool.Text(index))
	case classfile.TagClass:
		return className(pool.Text(index))
	case classfile.TagModule, classfile.TagPackage:
		return Escape(pool.Text(index))
	case classfile.TagMethodType:
		return typed("", pool.Text(index))
	case classfile.TagNameAndType:
		return typed(pool.NameAndType(index))
	case classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref:
		return memberRef(pool, index)
	case classfile.TagMethodHandle:
		kind, member := pool.MethodHandle(index)
		return handleKind(kind) + " " + memberRef(pool, member)
	case classfile.TagDynamic, classfile.TagInvokeDynamic:
		bootstrap, name, descriptor := pool.Dynamic(index)
		return fmt.Sprintf("bootstrap %d, %s", bootstrap, typed(name, descriptor))
	default:
		return fmt.Sprintf("#%d (no such constant)", index)
	}
}

// modifiers spells flags, given the word for each bit from the lowest; "-" skips one.
func modifiers(flags classfile.Flags, words string) string {
	var text strings.Builder
	for bit, word := range strings.Fields(words) {
		if word != "-" && flags.Has(1<<bit) {
			text.WriteString(word + " ")
		}
	}
	return text.String()
}

func methodDeclaration(c *classfile.Class, m *classfile.Member) string {
	text := modifiers(m.Flags, "public private protected static final synchronized bridge - native - abstract strictfp synthetic") +
		typeName(classfile.Result(m.Descriptor)) + " " + Escape(m.Name) + parameterList(m.Descriptor)
	separator := " throws "
	for _, thrown := range m.Attributes.Exceptions() {
		text, separator = text+separator+Constant(c, thrown), ", "
	}
	return text
}

func fieldDeclaration(c *classfile.Class, f *classfile.Member) string {
	text := modifiers(f.Flags, "public private protected static final - volatile transient - - - - synthetic") +
		typeName(f.Descriptor) + " " + Escape(f.Name)
	if value := f.Attributes.ConstantValue(); value != 0 {
		text += " = " + Constant(c, value)
	}
	return text
}

func classDeclaration(c *classfile.Class) string {
	text, separator := modifiers(c.Flags, "public - - - final - - - - - abstract - synthetic")+"class ", " implements "
	if c.Flags.Has(classfile.Interface) {
		text, separator = modifiers(c.Flags, "public")+"interface ", " extends "
	}
	text += Escape(classfile.JavaName(c.Name))
	if c.Super != "" && c.Super != "java/lang/Object" {
		text += " extends " + className(c.Super)
	}
	for _, name := range c.Interfaces {
		text, separator = text+separator+className(name), ", "
	}
	return text
}
