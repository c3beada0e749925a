package breakpoints

import (
	"slices"
	"strconv"
	"strings"

	"jdbg/inspect"
	"jdbg/internal/lazy"
	"jdbg/vm/classfile"
	"jdbg/vm/classpath"
	"jdbg/vm/rt"
)

var partOfLine = lazy.Regexp(`^(.+:\d+)\s+(?:lambda\s+([1-9]\d{0,3})|call\s+(\S+))$`)

// parsePartOfLine reads "Main.java:5 lambda 2" or "Main.java:5 call add".
func parsePartOfLine(parts []string) (*Place, error) {
	p, err := ParsePlace(parts[1])
	if err == nil {
		p.Lambda, _ = strconv.Atoi(parts[2])
		p.Call = parts[3]
	}
	return p, err
}

func (p *Place) part() string {
	switch {
	case p.Lambda != 0:
		return " lambda " + strconv.Itoa(p.Lambda)
	case p.Call != "":
		return " call " + p.Call
	}
	return ""
}

// narrow takes the starts of a line in one class, and gives the part of it that the place asks for.
func (p *Place) narrow(starts []rt.Location) ([]rt.Location, *Unbound) {
	if p.part() == "" {
		return starts, nil
	}
	var found []rt.Location
	for _, start := range slices.CompactFunc(starts, func(a, b rt.Location) bool { return a.Code == b.Code }) {
		if p.Lambda != 0 && strings.HasPrefix(start.Code.Method.Name, "lambda$") {
			found = append(found, start)
		}
		for _, call := range inspect.CallsOnLine(start) {
			if call.Name == p.Call {
				found = append(found, call.Location)
			}
		}
	}
	number := func(l rt.Location) int { // javac numbers lambdas in the order that they end
		name := l.Code.Method.Name
		n, _ := strconv.Atoi(name[strings.LastIndexByte(name, '$')+1:])
		return n
	}
	if slices.SortStableFunc(found, func(a, b rt.Location) int { return number(a) - number(b) }); p.Lambda != 0 {
		found = found[min(p.Lambda-1, len(found)):min(p.Lambda, len(found))]
	}
	if len(found) == 0 {
		return nil, unbound(NoCodeThere, "line %d has no%s", p.Line, p.part())
	}
	return found, nil
}

// nestedClassAt returns the name of a class in c's nest that has code on a line, or "". It reads their files, and loads nothing.
func nestedClassAt(m *rt.Machine, c *rt.Class, line int) string {
	files := classpath.NewPath([]string{inspect.OriginOf(c)})
	defer files.Close()
	read := func(name string) *classfile.Class {
		data, _, ok := m.Image.Class(name)
		if !ok {
			data, _, _ = files.Find(name + ".class")
		}
		if file, err := classfile.Parse(data); err == nil {
			return file
		}
		return &classfile.Class{}
	}
	host := c.File
	if index := host.NestHost(); index != 0 {
		host = read(host.Pool.Text(index))
	}
	names := []string{host.Name}
	for _, inner := range host.InnerClasses() {
		names = append(names, host.Pool.Text(inner.Inner))
	}
	for _, index := range host.NestMembers() {
		names = append(names, host.Pool.Text(index))
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if name != host.Name && !strings.HasPrefix(name, host.Name+"$") || name == c.Name {
			continue
		}
		for _, method := range read(name).Methods {
			if code := method.Code(); code != nil && slices.ContainsFunc(code.Lines(), func(l classfile.Line) bool { return l.Line == line }) {
				return name
			}
		}
	}
	return ""
}
