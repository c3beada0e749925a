package classfile

import (
	"strings"
	"unicode"
	"unicode/utf16"
)

// validUTF reports whether s is modified UTF-8. Old files may spell a char in more bytes than it needs.
func validUTF(s string, overlong bool) bool {
	for i := 0; i < len(s); {
		if s[i]-1 < 0x7F {
			i++
			continue
		}
		char, size := decodeChar(s[i:])
		if size == 1 || !overlong && (size == 2 && char != 0 && char < 0x80 || size == 3 && char < 0x800) {
			return false
		}
		i += size
	}
	return true
}

// identifierLength measures the Java identifier at the start of s, which may be
// qualified with slashes. Before Java 5, names had to be identifiers.
func identifierLength(s string, qualified bool) int {
	for i := 0; i < len(s); {
		char, size := decodeChar(s[i:])
		r := rune(char)
		if utf16.IsSurrogate(r) && i+size < len(s) {
			low, lowSize := decodeChar(s[i+size:])
			r, size = utf16.DecodeRune(r, rune(low)), size+lowSize
		}
		switch {
		case r == '/' && qualified:
			if i > 0 && s[i-1] == '/' {
				return 0
			}
		case unicode.In(r, unicode.L, unicode.Nl, unicode.Sc, unicode.Pc):
		case i > 0 && (unicode.In(r, unicode.Nd, unicode.Mc, unicode.Mn, unicode.Cf) || size > 1 && unicode.IsControl(r)):
		default:
			return i
		}
		i += size
	}
	return len(s)
}

// validName reports whether name is legal, where slashes separate the parts of a qualified one.
func (k *checker) validName(name string, qualified bool) bool {
	if k.Major < Java5 {
		return name != "" && identifierLength(name, qualified) == len(name)
	}
	for i := range len(name) {
		switch name[i] {
		case '.', ';', '[':
			return false
		case '/':
			if !qualified || i == 0 || i+1 == len(name) || name[i+1] == '/' {
				return false
			}
		}
	}
	return name != ""
}

func (k *checker) legalClassName(name string) {
	// An array's name is a descriptor, which the rest of the machine takes apart, so it is always checked.
	if isArray(name) && k.descriptorLength(name) != len(name) || !isArray(name) && !k.rules.AnyNames && !k.validName(name, true) {
		k.failIn(`Illegal class name "%s"`, name)
	}
}

func (k *checker) legalFieldName(name string) {
	if !k.rules.AnyNames && !k.validName(name, false) {
		k.fail(`Illegal field name "%s" in class %s`, name)
	}
}

func (k *checker) legalMethodName(name string) {
	if !k.rules.AnyNames && name != "<init>" && name != "<clinit>" && (!k.validName(name, false) || strings.ContainsAny(name, "<>")) {
		k.fail(`Illegal method name "%s" in class %s`, name)
	}
}

// MaxDimensions is the most dimensions that an array type may have.
const MaxDimensions = 255

// descriptorLength measures the field descriptor at the start of s. It is 0 if there is none.
func (k *checker) descriptorLength(s string) int {
	dimensions := 0
	for dimensions < len(s) && s[dimensions] == '[' {
		dimensions++
	}
	if dimensions > MaxDimensions {
		k.failIn("Array type descriptor has more than 255 dimensions")
	}
	element := s[dimensions:]
	if element == "" || element[0] == 'V' {
		return 0
	}
	if primitiveNames[element[0]] != "" {
		return dimensions + 1
	}
	end := strings.IndexByte(element, ';')
	if element[0] != 'L' || end < 0 {
		return 0
	}
	if !k.validName(element[1:end], true) {
		if k.Major < Java5 {
			return 0
		}
		k.failIn("Class name is empty or contains illegal character in descriptor")
	}
	return dimensions + end + 1
}

func (k *checker) illegalDescriptor(what, name, descriptor string) {
	k.fail(`%s "%s" in class %[4]s has illegal signature "%[3]s"`, what, name, descriptor)
}

func (k *checker) legalFieldDescriptor(name, descriptor string) {
	if descriptor == "" || k.descriptorLength(descriptor) != len(descriptor) {
		k.illegalDescriptor("Field", name, descriptor)
	}
}

func (k *checker) legalMethodDescriptor(name, descriptor string) {
	if rest, ok := strings.CutPrefix(descriptor, "("); ok {
		for n := k.descriptorLength(rest); n > 0; n = k.descriptorLength(rest) {
			rest = rest[n:]
		}
		if result, ok := strings.CutPrefix(rest, ")"); ok && (result == "V" || result != "" && k.descriptorLength(result) == len(result)) {
			return
		}
	}
	k.illegalDescriptor("Method", name, descriptor)
}

// legalInitializer checks the descriptor of a method that may be <init> or <clinit>.
func (k *checker) legalInitializer(name, descriptor string) {
	if strings.HasPrefix(name, "<") && Result(descriptor) != "V" || name == "<clinit>" && k.Major >= Java7 && descriptor != "()V" {
		k.illegalDescriptor("Method", name, descriptor)
	}
}
