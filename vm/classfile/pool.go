package classfile

import (
	"encoding/binary"
	"unsafe"

	"jdbg/vm/slab"
)

// Tag is the type of a constant pool entry. It is zero for index 0, for the
// slot after a long or double, and outside the pool.
type Tag uint8

// The tags of JVMS table 4.4-B.
const (
	TagUtf8               Tag = 1
	TagInteger            Tag = 3
	TagFloat              Tag = 4
	TagLong               Tag = 5
	TagDouble             Tag = 6
	TagClass              Tag = 7
	TagString             Tag = 8
	TagFieldref           Tag = 9
	TagMethodref          Tag = 10
	TagInterfaceMethodref Tag = 11
	TagNameAndType        Tag = 12
	TagMethodHandle       Tag = 15
	TagMethodType         Tag = 16
	TagDynamic            Tag = 17
	TagInvokeDynamic      Tag = 18
	TagModule             Tag = 19
	TagPackage            Tag = 20
)

// tags gives each tag's name and the size of what follows it.
var tags = [256]struct {
	name string
	size int
}{
	TagUtf8: {"Utf8", 2}, TagInteger: {"Integer", 4}, TagFloat: {"Float", 4}, TagLong: {"Long", 8},
	TagDouble: {"Double", 8}, TagClass: {"Class", 2}, TagString: {"String", 2}, TagFieldref: {"Fieldref", 4},
	TagMethodref: {"Methodref", 4}, TagInterfaceMethodref: {"InterfaceMethodref", 4},
	TagNameAndType: {"NameAndType", 4}, TagMethodHandle: {"MethodHandle", 3}, TagMethodType: {"MethodType", 2},
	TagDynamic: {"Dynamic", 4}, TagInvokeDynamic: {"InvokeDynamic", 4}, TagModule: {"Module", 2},
	TagPackage: {"Package", 2},
}

func (t Tag) String() string { return tags[t].name }

// The kinds of method handle (JVMS table 5.4.3.5-A).
const (
	RefGetField = iota + 1
	RefGetStatic
	RefPutField
	RefPutStatic
	RefInvokeVirtual
	RefInvokeStatic
	RefInvokeSpecial
	RefNewInvokeSpecial
	RefInvokeInterface
)

// Pool is a constant pool. An accessor given an index that holds another type
// of entry returns zero values.
type Pool struct {
	data    []byte   // the class file
	offsets []uint32 // of each entry's tag in data; 0 for an unusable slot
	end     int
}

// poolStart is the offset of the first entry in a class file.
const poolStart = 10

// read finds the entries, and calls visit, unless it is nil, with the index of each.
func (p *Pool) read(r *reader, name string, memory *slab.Of[uint32], visit func(i int)) *Error {
	count := r.u2()
	p.data, p.offsets = r.data, memory.Make(count)
	for i := 1; i < count; i++ {
		at := r.pos
		tag := Tag(r.u1())
		size := tags[tag].size
		switch {
		case tag == TagUtf8:
			size = r.u2()
		case size == 0 && !r.short:
			return formatError("Unknown constant tag %d in class file %s", tag, name)
		}
		if r.bytes(size); r.short {
			break
		}
		p.offsets[i] = uint32(at)
		if visit != nil {
			visit(i)
		}
		if tag == TagLong || tag == TagDouble {
			i++
		}
	}
	if r.short {
		return formatError(truncated)
	}
	p.end = r.pos
	return nil
}

// Len is one more than the highest index.
func (p *Pool) Len() int { return len(p.offsets) }

// Raw returns the entries as they stand in the class file, without their count.
func (p *Pool) Raw() []byte { return p.data[min(poolStart, p.end):p.end] }

// entry returns the tag at i and the bytes from there on.
func (p *Pool) entry(i int) (Tag, []byte) {
	if uint(i) >= uint(len(p.offsets)) || p.offsets[i] == 0 {
		return 0, nil
	}
	at := p.offsets[i]
	return Tag(p.data[at]), p.data[at+1:]
}

// Tag returns the type of entry i.
func (p *Pool) Tag(i int) Tag {
	tag, _ := p.entry(i)
	return tag
}

// Utf8 returns the text of a Utf8 entry, in modified UTF-8.
func (p *Pool) Utf8(i int) string {
	tag, b := p.entry(i)
	if tag != TagUtf8 || be16(b) == 0 {
		return ""
	}
	return unsafe.String(&b[2], be16(b))
}

// Bits returns the bits of a number; those of an int or float are zero-extended.
func (p *Pool) Bits(i int) uint64 {
	switch tag, b := p.entry(i); tag {
	case TagInteger, TagFloat:
		return uint64(binary.BigEndian.Uint32(b))
	case TagLong, TagDouble:
		return binary.BigEndian.Uint64(b)
	default:
		return 0
	}
}

// Text returns the Utf8 that a Class, String, MethodType, Module or Package entry names.
func (p *Pool) Text(i int) string {
	switch tag, b := p.entry(i); tag {
	case TagClass, TagString, TagMethodType, TagModule, TagPackage:
		return p.Utf8(be16(b))
	default:
		return ""
	}
}

// NameAndType returns the two halves of a NameAndType entry.
func (p *Pool) NameAndType(i int) (name, descriptor string) {
	tag, b := p.entry(i)
	if tag != TagNameAndType {
		return "", ""
	}
	return p.Utf8(be16(b)), p.Utf8(be16(b[2:]))
}

// Ref returns the parts of a Fieldref, Methodref or InterfaceMethodref entry.
func (p *Pool) Ref(i int) (classIndex int, name, descriptor string) {
	tag, b := p.entry(i)
	if tag < TagFieldref || tag > TagInterfaceMethodref {
		return 0, "", ""
	}
	name, descriptor = p.NameAndType(be16(b[2:]))
	return be16(b), name, descriptor
}

// NameAndTypeIndex returns the entry that names a reference to a member, a dynamic constant or a call site.
func (p *Pool) NameAndTypeIndex(i int) int {
	tag, b := p.entry(i)
	if (tag < TagFieldref || tag > TagInterfaceMethodref) && tag != TagDynamic && tag != TagInvokeDynamic {
		return 0
	}
	return be16(b[2:])
}

// MethodHandle returns a handle's kind, such as RefGetField, and the index of its member.
func (p *Pool) MethodHandle(i int) (kind, refIndex int) {
	tag, b := p.entry(i)
	if tag != TagMethodHandle {
		return 0, 0
	}
	return int(b[0]), be16(b[1:])
}

// Dynamic returns the parts of a Dynamic or InvokeDynamic entry. The bootstrap
// is an index in the class's BootstrapMethods.
func (p *Pool) Dynamic(i int) (bootstrap int, name, descriptor string) {
	tag, b := p.entry(i)
	if tag != TagDynamic && tag != TagInvokeDynamic {
		return 0, "", ""
	}
	name, descriptor = p.NameAndType(be16(b[2:]))
	return be16(b), name, descriptor
}
