package options

import (
	"fmt"
	"io"
	"os"
	"strings"
)

const (
	maxArgFile = 64 << 20
	spaces     = " \t\n\r\f\v"
)

func isSpace(c byte) bool { return strings.IndexByte(spaces, c) >= 0 }

// SplitWords splits text, such as an environment variable, at white space. Quotes group, and there are no escapes.
// It fails on an unmatched quote.
func SplitWords(text string) (words []string, ok bool) {
	for text = strings.TrimLeft(text, spaces); text != ""; text = strings.TrimLeft(text, spaces) {
		var word strings.Builder
		for text != "" && !isSpace(text[0]) {
			first, rest := text[:1], text[1:]
			if first == `"` || first == "'" {
				if first, rest, ok = strings.Cut(rest, first); !ok {
					return nil, false
				}
			}
			word.WriteString(first)
			text = rest
		}
		words = append(words, word.String())
	}
	return words, true
}

var argFileTooLarge = launcherError(fmt.Sprintf("Argument file size should not be larger than %d.", maxArgFile))

func readArgFile(path string) ([]string, *Error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, launcherError("could not open `" + path + "'")
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxArgFile+1))
	if err != nil {
		return nil, launcherError("Failed to read " + path)
	}
	if len(text) > maxArgFile {
		return nil, argFileTooLarge
	}
	return splitArgFile(strings.TrimPrefix(string(text), "\uFEFF")), nil
}

// splitArgFile splits an argument file into words. Outside quotes, # starts a comment and drops the word that it
// touches.
func splitArgFile(text string) (words []string) {
	for text = strings.TrimLeft(text, spaces); text != ""; text = strings.TrimLeft(text, spaces) {
		var word strings.Builder
		for text != "" && !isSpace(text[0]) && text[0] != '#' {
			if c := text[0]; c == '"' || c == '\'' {
				text = unquote(&word, text[1:], c)
			} else {
				word.WriteByte(c)
				text = text[1:]
			}
		}
		if !strings.HasPrefix(text, "#") {
			words = append(words, word.String())
		} else if end := strings.IndexAny(text, "\r\n"); end >= 0 {
			text = text[end:]
		} else {
			break
		}
	}
	return words
}

// unquote copies text to word up to the closing quote or the end of the line, and returns the rest. A backslash
// escapes a character, or joins the next line without its indentation.
func unquote(word *strings.Builder, text string, quote byte) string {
	for text != "" && text[0] != '\n' && text[0] != '\r' {
		c := text[0]
		text = text[1:]
		switch {
		case c == quote:
			return text
		case c != '\\':
			word.WriteByte(c)
		case text == "":
		case text[0] == '\n' || text[0] == '\r':
			text = strings.TrimLeft(text, spaces)
		default:
			c, text = text[0], text[1:]
			if i := strings.IndexByte("nrtf", c); i >= 0 {
				c = "\n\r\t\f"[i]
			}
			word.WriteByte(c)
		}
	}
	return text
}
