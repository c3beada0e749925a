// Package classtest makes class files that javac would not: by hand, and by damaging good ones.
package classtest

import (
	"encoding/binary"
	"slices"

	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
)

// Builder assembles a public class, without checking anything.
type Builder struct {
	Flags              classfile.Flags
	major, this, super int
	interfaces         []int
	pool               [][]byte
	methods            [][]byte
}

// NewBuilder starts a class that extends Object.
func NewBuilder(name string, major int) *Builder {
	b := &Builder{Flags: classfile.Public | classfile.Super, major: major}
	b.this, b.super = b.Class(name), b.Class("java/lang/Object")
	return b
}

// Extend sets the superclass.
func (b *Builder) Extend(name string) *Builder {
	b.super = b.Class(name)
	return b
}

// Implement adds superinterfaces.
func (b *Builder) Implement(names ...string) *Builder {
	for _, name := range names {
		b.interfaces = append(b.interfaces, b.Class(name))
	}
	return b
}

// Words encodes 16-bit values.
func Words(values ...int) (out []byte) {
	for _, value := range values {
		out = binary.BigEndian.AppendUint16(out, uint16(value))
	}
	return out
}

func (b *Builder) constant(tag classfile.Tag, contents ...byte) int {
	b.pool = append(b.pool, append([]byte{byte(tag)}, contents...))
	return len(b.pool)
}

func (b *Builder) utf8(text string) int {
	return b.constant(classfile.TagUtf8, append(Words(len(text)), text...)...)
}

// Class adds a Class entry, and returns its index.
func (b *Builder) Class(name string) int {
	return b.constant(classfile.TagClass, Words(b.utf8(name))...)
}

// Ref adds a reference to a field or method, and returns its index as an operand.
func (b *Builder) Ref(tag classfile.Tag, class, name, descriptor string) []byte {
	nameAndType := b.constant(classfile.TagNameAndType, Words(b.utf8(name), b.utf8(descriptor))...)
	return Words(b.constant(tag, Words(b.Class(class), nameAndType)...))
}

// Handle adds a method handle constant for a reference, and returns its index as an operand.
func (b *Builder) Handle(kind int, ref []byte) []byte {
	return Words(b.constant(classfile.TagMethodHandle, append([]byte{byte(kind)}, ref...)...))
}

// Assemble joins opcodes, ints (a byte each) and byte slices.
func Assemble(parts ...any) (code []byte) {
	for _, part := range parts {
		switch part := part.(type) {
		case bytecode.Op:
			code = append(code, byte(part))
		case int:
			code = append(code, byte(part))
		default:
			code = append(code, part.([]byte)...)
		}
	}
	return code
}

func sized(contents []byte) []byte {
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(contents))), contents...)
}

// Method adds a public method, static unless it is a constructor.
func (b *Builder) Method(name, descriptor string, code classfile.Code) *Builder {
	flags := classfile.Public | classfile.Static
	if name == "<init>" {
		flags = classfile.Public
	}
	return b.MethodWith(flags, name, descriptor, code)
}

// MethodWith adds any method. An abstract one gets no code.
func (b *Builder) MethodWith(flags classfile.Flags, name, descriptor string, code classfile.Code) *Builder {
	if flags.Has(classfile.Abstract) {
		b.methods = append(b.methods, Words(int(flags), b.utf8(name), b.utf8(descriptor), 0))
		return b
	}
	body := slices.Concat(Words(code.MaxStack, code.MaxLocals), sized(code.Bytes), Words(len(code.Handlers)))
	for _, h := range code.Handlers {
		body = append(body, Words(h.Start, h.End, h.Target, h.CatchType)...)
	}
	header := Words(int(flags), b.utf8(name), b.utf8(descriptor), 1, b.utf8("Code"))
	b.methods = append(b.methods, append(header, sized(append(body, Words(0)...))...))
	return b
}

// Bytes returns the class file.
func (b *Builder) Bytes() []byte {
	return slices.Concat(
		Words(0xCAFE, 0xBABE, 0, b.major, len(b.pool)+1), slices.Concat(b.pool...),
		Words(int(b.Flags), b.this, b.super, len(b.interfaces)), Words(b.interfaces...), Words(0, len(b.methods)), slices.Concat(b.methods...), Words(0))
}
