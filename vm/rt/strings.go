package rt

import (
	"slices"
	"unicode/utf16"
	"unsafe"

	"jdbg/vm/classfile"
	"jdbg/vm/heap"
)

// The values of String.coder.
const (
	latin1Coder = 0
	utf16Coder  = 1
)

func isASCII[T string | []byte](text T) bool {
	for i := range len(text) {
		if text[i] >= 0x80 || text[i] == 0 { // NUL differs between the two UTF-8s
			return false
		}
	}
	return true
}

func (m *Machine) newStringOf(coder byte, value []byte) heap.Ref {
	s, array := m.Heap.New(m.Known.String.Shape), m.NewPrimitives('B', value)
	m.Heap.StoreRef(s.Addr()+m.Known.StringValue, array)
	*m.Heap.U8(s.Addr() + m.Known.StringCoder) = coder
	return s
}

func encodeChars(chars []uint16) (coder byte, value []byte) {
	if slices.ContainsFunc(chars, func(c uint16) bool { return c > 0xff }) {
		return utf16Coder, unsafe.Slice((*byte)(unsafe.Pointer(&chars[0])), 2*len(chars))
	}
	value = make([]byte, len(chars))
	for i, c := range chars {
		value[i] = byte(c)
	}
	return latin1Coder, value
}

func encodeUTF(modified string) (coder byte, value []byte) {
	if isASCII(modified) {
		return latin1Coder, unsafe.Slice(unsafe.StringData(modified), len(modified))
	}
	return encodeChars(classfile.DecodeUTF(modified))
}

// NewStringOfChars allocates a String without collecting.
func (m *Machine) NewStringOfChars(chars []uint16) heap.Ref { return m.newStringOf(encodeChars(chars)) }

// NewString allocates a String from UTF-8 without collecting.
func (m *Machine) NewString(text string) heap.Ref {
	if isASCII(text) {
		return m.NewUTFString(text)
	}
	return m.NewStringOfChars(utf16.Encode([]rune(text)))
}

// NewUTFString allocates a String from a class file's modified UTF-8 without collecting.
func (m *Machine) NewUTFString(modified string) heap.Ref { return m.newStringOf(encodeUTF(modified)) }

// NewStrings allocates a String[] from UTF-8 without collecting.
func (m *Machine) NewStrings(texts []string) heap.Ref {
	array := m.NewArray(m.Known.String, len(texts))
	for i, text := range texts {
		m.Heap.SetElement(array, i, m.NewString(text))
	}
	return array
}

func (m *Machine) stringParts(s heap.Ref) (coder byte, value []byte) {
	if s == 0 {
		return latin1Coder, nil
	}
	array := *m.Heap.RefAt(s.Addr() + m.Known.StringValue)
	if array == 0 { // its constructor has not run
		return latin1Coder, nil
	}
	return *m.Heap.U8(s.Addr() + m.Known.StringCoder), m.Heap.Elements[byte](array)
}

// Chars returns a copy of a String's characters.
func (m *Machine) Chars(s heap.Ref) []uint16 {
	coder, value := m.stringParts(s)
	chars := make([]uint16, len(value)>>coder)
	for i := range chars {
		if chars[i] = uint16(value[i<<coder]); coder == utf16Coder {
			chars[i] |= uint16(value[2*i+1]) << 8
		}
	}
	return chars
}

// GoString returns a String as UTF-8; null gives "".
func (m *Machine) GoString(s heap.Ref) string {
	if coder, value := m.stringParts(s); coder == latin1Coder && isASCII(value) {
		return string(value)
	}
	return string(utf16.Decode(m.Chars(s)))
}

// UTFString returns a String as modified UTF-8, to compare with names in class files; null gives "".
func (m *Machine) UTFString(s heap.Ref) string {
	if coder, value := m.stringParts(s); coder == latin1Coder && isASCII(value) {
		return string(value)
	}
	return classfile.EncodeUTF(m.Chars(s))
}

// InternalName is UTFString for the name of a class or a package, with slashes for its dots.
func (m *Machine) InternalName(s heap.Ref) string {
	name := append(make([]byte, 0, 128), m.UTFString(s)...)
	for i, char := range name {
		if char == '.' {
			name[i] = '/'
		}
	}
	return string(name)
}

// stringTable holds the interned strings. The literals of classes that are never
// unloaded are held by a handle; the others may be collected.
type stringTable struct {
	byCoder [2]map[string]*interned
	young   []*interned
}

type interned struct {
	ref    heap.Ref
	handle heap.Handle
}

func (s *stringTable) find(coder byte, value []byte, make func() heap.Ref) *interned {
	entry := s.byCoder[coder][string(value)]
	if entry == nil {
		entry = &interned{}
		s.byCoder[coder][string(value)] = entry
	}
	if entry.ref == 0 {
		entry.ref = make()
		s.young = append(s.young, entry)
	}
	return entry
}

func (s *stringTable) move(forward func(heap.Ref) heap.Ref, full bool) {
	if !full {
		s.young = slices.DeleteFunc(s.young, func(entry *interned) bool {
			entry.ref = forward(entry.ref)
			return heap.IsTenured(entry.ref)
		})
		return
	}
	for _, table := range s.byCoder {
		for text, entry := range table {
			if entry.ref = forward(entry.ref); entry.ref == 0 {
				delete(table, text)
			}
		}
	}
}

func (m *Machine) pin(entry *interned) heap.Handle {
	if entry.handle == 0 {
		entry.handle = m.Heap.NewHandle(entry.ref)
	}
	return entry.handle
}

func (m *Machine) literal(modified string) *interned {
	coder, value := encodeUTF(modified)
	return m.strings.find(coder, value, func() heap.Ref { return m.newStringOf(coder, value) })
}

// Literal returns the interned String for modified UTF-8.
func (m *Machine) Literal(modified string) heap.Ref { return m.share(m.literal(modified)) }

// Intern is String.intern.
func (m *Machine) Intern(s heap.Ref) heap.Ref {
	coder, value := m.stringParts(s)
	return m.share(m.strings.find(coder, value, func() heap.Ref { return s }))
}

func (m *Machine) share(entry *interned) heap.Ref {
	if m.World.Logged() { // else which String is the interned one would depend on the collector
		m.pin(entry)
	}
	return entry.ref
}
