package expr

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"jdbg/internal/lazy"
	"jdbg/vm/rt"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	wordToken
	numberToken
	charToken
	stringToken
	symbolToken
)

type token struct {
	span
	kind  tokenKind
	text  string
	chars []uint16 // of a char or a string
}

// span is a range of bytes in the expression.
type span struct{ start, end int }

var (
	numberPattern = lazy.Regexp(`^(?i)(0x[\da-f_]*\.?[\da-f_]*p[+-]?[\d_]+|0x\w*|([\d_]+\.?[\d_]*|\.[\d_]+)(e[+-]?[\d_]+)?)\w*`)
	// A > is always a token of its own, because it may close type arguments.
	symbolPattern = lazy.Regexp(`^(<<=|<<|\+\+|--|&&|\|\||->|::|[-+*/%&|^<!=]=?|[>~?:.,;()\[\]{}])`)
	labelPattern  = lazy.Regexp(`^#\d+`)
	escapePattern = lazy.Regexp(`^\\(u+[\da-fA-F]{4}|[0-3][0-7]{0,2}|[4-7][0-7]?|[btnfrs"'\\])`)
)

func isWordPart(r rune) bool {
	return r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Sc, unicode.Mark)
}

func scan(text string) []token {
	var tokens []token
	for at := 0; ; {
		rest := strings.TrimLeftFunc(text[at:], unicode.IsSpace)
		at = len(text) - len(rest)
		t := token{span: span{at, at}}
		first, size := utf8.DecodeRuneInString(rest)
		switch isDigit := func(s string) bool { return s != "" && '0' <= s[0] && s[0] <= '9' }; {
		case rest == "":
			return append(tokens, t)
		case isDigit(rest) || first == '.' && isDigit(rest[1:]):
			t.kind, t.text = numberToken, numberPattern().FindString(rest)
		case isWordPart(first):
			t.kind, t.text = wordToken, rest[:len(rest)-len(strings.TrimLeftFunc(rest, isWordPart))]
		case first == '#':
			t.kind, t.text = wordToken, labelPattern().FindString(rest)
		case first == '"' || first == '\'':
			t.scanQuoted(rest)
		default:
			t.kind, t.text = symbolToken, symbolPattern().FindString(rest)
		}
		if t.text == "" {
			fail(span{at, at + size}, "%q has no meaning here", first)
		}
		at += len(t.text)
		t.end = at
		tokens = append(tokens, t)
	}
}

func (t *token) scanQuoted(text string) {
	at := 1
	for at < len(text) && text[at] != text[0] {
		r, size := utf8.DecodeRuneInString(text[at:])
		if r != '\\' {
			t.chars, at = utf16.AppendRune(t.chars, r), at+size
			continue
		}
		escape := escapePattern().FindString(text[at:])
		if escape == "" {
			fail(span{t.start + at, t.start + at + 1}, "this is not one of Java's escapes")
		}
		t.chars, at = append(t.chars, unescape(escape[1:])), at+len(escape)
	}
	if at == len(text) {
		fail(span{t.start, t.start + 1}, "this quote is never closed")
	}
	if t.kind, t.text = stringToken, text[:at+1]; text[0] == '\'' {
		if t.kind = charToken; len(t.chars) != 1 {
			fail(span{t.start, t.start + at + 1}, "a char is one character: put a string in double quotes")
		}
	}
}

func unescape(escape string) uint16 {
	if i := strings.Index(`btnfrs"'\`, escape); i >= 0 {
		return uint16("\b\t\n\f\r \"'\\"[i])
	}
	digits, base := strings.TrimLeft(escape, "u"), 8
	if digits != escape {
		base = 16
	}
	char, _ := strconv.ParseUint(digits, base, 16) // the pattern allows nothing else
	return uint16(char)
}

// number returns the type and value of a numeric literal, which may follow a minus sign.
func (t token) number(negated bool) (typ byte, bits rt.Value) {
	text := strings.ToLower(strings.ReplaceAll(t.text, "_", ""))
	var err error
	if hex := strings.HasPrefix(text, "0x"); hex && strings.Contains(text, "p") || !hex && strings.ContainsAny(text, ".efd") {
		typ, bits, err = parseFloating(text)
	} else {
		typ, bits, err = parseInteger(text, negated)
	}
	switch {
	case errors.Is(err, strconv.ErrRange) && typ == 'I':
		fail(t.span, "this is too large for an int: write %sL for a long", t.text)
	case errors.Is(err, strconv.ErrRange):
		fail(t.span, "this number is out of range")
	case err != nil || strings.HasSuffix(t.text, "_"):
		fail(t.span, "this is not a number")
	}
	return typ, bits
}

func parseFloating(text string) (byte, rt.Value, error) {
	if digits, ok := strings.CutSuffix(text, "f"); ok {
		x, err := strconv.ParseFloat(digits, 32)
		return 'F', rt.Float(float32(x)), err
	}
	x, err := strconv.ParseFloat(strings.TrimSuffix(text, "d"), 64)
	return 'D', rt.Double(x), err
}

func parseInteger(text string, negated bool) (byte, rt.Value, error) {
	typ, size, largest := byte('I'), 32, uint64(math.MaxInt32)
	if digits, ok := strings.CutSuffix(text, "l"); ok {
		typ, size, largest, text = 'J', 64, math.MaxInt64, digits
	}
	if negated {
		largest++
	}
	n, err := strconv.ParseUint(text, 0, size)
	if err == nil && text[0] != '0' && n > largest {
		err = strconv.ErrRange
	}
	return typ, rt.Value(n), err
}
