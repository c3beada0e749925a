package classfile

// DecodeUTF turns modified UTF-8 into Java chars. A byte that starts no valid
// sequence stands for itself.
func DecodeUTF(modified string) []uint16 {
	chars := make([]uint16, 0, len(modified))
	for len(modified) > 0 {
		char, size := decodeChar(modified)
		chars, modified = append(chars, char), modified[size:]
	}
	return chars
}

func decodeChar(s string) (char uint16, size int) {
	switch b := uint16(s[0]); {
	case b&0xE0 == 0xC0 && len(s) > 1 && s[1]&0xC0 == 0x80:
		return b&0x1F<<6 | uint16(s[1]&0x3F), 2
	case b&0xF0 == 0xE0 && len(s) > 2 && s[1]&0xC0 == 0x80 && s[2]&0xC0 == 0x80:
		return b&0x0F<<12 | uint16(s[1]&0x3F)<<6 | uint16(s[2]&0x3F), 3
	default:
		return b, 1
	}
}

// EncodeUTF turns Java chars into modified UTF-8.
func EncodeUTF(chars []uint16) string {
	out := make([]byte, 0, len(chars))
	for _, c := range chars {
		switch {
		case c != 0 && c < 0x80:
			out = append(out, byte(c))
		case c < 0x800:
			out = append(out, 0xC0|byte(c>>6), 0x80|byte(c&0x3F))
		default:
			out = append(out, 0xE0|byte(c>>12), 0x80|byte(c>>6&0x3F), 0x80|byte(c&0x3F))
		}
	}
	return string(out)
}
