package breakpoints

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf16"

	"jdbg/inspect"
	"jdbg/internal/lazy"
	"jdbg/vm/classfile"
	"jdbg/vm/rt"
)

// Class files have no columns, so a column is turned into a lambda or a call by
// reading the text of its line. Columns count UTF-16 units from 1, as editors do.

var (
	notCode  = lazy.Regexp(`//.*|/\*.*?(?:\*/|$)|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'`)
	arrow    = lazy.Regexp(`(\b(?:case\b.*?|default\s*))?->[\s{]*`)
	callName = lazy.Regexp(`([\pL_$][\pL\pN_$]*)(?:<[^()]*>)?\s*\(`)
	keywords = strings.Fields("if for while switch catch try synchronized return throw else assert yield this super")
)

// span is a range of bytes in a line.
type span struct{ start, end int }

// codeOf blanks a line's comments and fills in its literals, keeping each byte's position.
func codeOf(line string) string {
	return notCode().ReplaceAllStringFunc(line, func(text string) string {
		if text[0] == '/' {
			return strings.Repeat(" ", len(text))
		}
		return strings.Repeat("0", len(text))
	})
}

// lambdaBodies returns those that start in some code, in the order that they end, as Place.Lambda counts them.
func lambdaBodies(code string) (bodies []span) {
	starts := map[int]int{} // of each body, by where its arrow is
	for _, at := range arrow().FindAllStringSubmatchIndex(code, -1) {
		if isCase := at[2] >= 0; !isCase && at[1] < len(code) {
			starts[at[0]] = at[1]
		}
	}
	type lambda struct{ start, depth int }
	var open []lambda
	depth := 0
	for i, c := range []byte(code) {
		if start, ok := starts[i]; ok {
			open = append(open, lambda{start, depth})
		}
		for strings.IndexByte(")]},;", c) >= 0 && len(open) > 0 && open[len(open)-1].depth == depth {
			bodies, open = append(bodies, span{open[len(open)-1].start, i}), open[:len(open)-1]
		}
		if strings.IndexByte("([{", c) >= 0 {
			depth++
		} else if strings.IndexByte(")]}", c) >= 0 {
			depth--
		}
	}
	for _, unfinished := range slices.Backward(open) {
		bodies = append(bodies, span{unfinished.start, len(code)})
	}
	return bodies
}

// columnsOf returns the column of each byte of a line, and of its end.
func columnsOf(line string) []int {
	columns, next := make([]int, len(line)+1), 1
	for i, r := range line {
		columns[i] = next
		next += utf16.RuneLen(r)
	}
	columns[len(line)] = next
	return columns
}

func indentOf(code string) int { return len(code) - len(strings.TrimLeft(code, " \t")) }

// Columns lists where a line's code and the bodies of its lambdas start.
func Columns(line string) []int {
	code, columns := codeOf(line), columnsOf(line)
	if indentOf(code) == len(code) {
		return nil
	}
	found := []int{columns[indentOf(code)]}
	for _, body := range lambdaBodies(code) {
		found = append(found, columns[body.start])
	}
	slices.Sort(found)
	return found
}

// PlaceInSource returns the place for a position in a source: the call whose name is there, or else the
// lambda that it is in, with the column at which that starts. Otherwise it is the whole line, and 0.
func PlaceInSource(source *inspect.Source, line, column int) (place *Place, start int, err error) {
	if line < 1 {
		return nil, 0, errors.New("the line is before the file's first")
	}
	place = &Place{File: source.Path, Line: line}
	if name, ok := source.Name(); ok {
		place.File, place.Exact = name, true
	}
	code, columns := codeOf(source.Line(line)), columnsOf(source.Line(line))
	if column <= columns[indentOf(code)] {
		return place, 0, nil
	}
	holds := func(s span) bool { return column >= columns[s.start] && column < columns[s.end] }
	bodies := lambdaBodies(code)
	for _, at := range callName().FindAllStringSubmatchIndex(code, -1) {
		startsLambda := func(body span) bool { return body.start == at[2] }
		if name := code[at[2]:at[3]]; holds(span{at[2], at[3]}) && !slices.Contains(keywords, name) && !slices.ContainsFunc(bodies, startsLambda) {
			place.Call = name
			return place, columns[at[2]], nil
		}
	}
	if i := slices.IndexFunc(bodies, holds); i >= 0 {
		place.Lambda = i + 1
		return place, columns[bodies[i].start], nil
	}
	return place, 0, nil
}

// PlaceInMethod returns the place of a bytecode offset in a method. It holds nothing of the machine's.
func PlaceInMethod(method *rt.Method, offset int) *Place {
	var parameters []string
	for descriptor := range classfile.Params(method.Descriptor) {
		parameters = append(parameters, classfile.JavaType(descriptor))
	}
	return &Place{Class: strings.Clone(method.Class.String()), Method: strings.Clone(method.Name), Parameters: "(" + strings.Join(parameters, ",") + ")", Offset: offset}
}
