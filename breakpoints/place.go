package breakpoints

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"jdbg/inspect"
	"jdbg/inspect/disasm"
	"jdbg/internal/lazy"
	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/rt"
)

// Place is where a user wants to stop, by name. It stands for every loader's
// copy of its class, and for classes that are not loaded yet.
type Place struct {
	// File and a class's own path, its package and source file, must be such that one ends with the other.
	File string
	// Exact says that they must be equal.
	Exact bool
	// Class is used if File is empty. It may lack its package, and may have dots for dollars.
	Class string

	// Line is in any method, lambda or nested class, unless Method narrows it.
	Line   int
	Method string
	// Parameters picks among overloads. It is "" or a list in brackets: (int,String).
	Parameters string
	// Offset is the bytecode offset in Method, if there is no Line.
	Offset int

	// With a Line, Lambda picks one of its lambdas, counted from 1, and Call picks its calls of a method.
	Lambda int
	Call   string
}

// AnyClass, as a Place's Class, stands for each of the program's classes that has the Method.
const AnyClass = "*"

var (
	linePlace   = lazy.Regexp(`^(.+):(\d{1,9})$`)
	methodPlace = lazy.Regexp(`^([^\s():@]+)\.([^\s.():@]+)\s*(\([^()]*\))?(?:@(\d{1,9}))?$`)
	sourceName  = lazy.Regexp(`/|\.(java|kt|kts|scala|groovy|clj)$`)
)

// ParsePlace reads Main.java:5, Main:5, Main.main, Main.main@7 or Main.add(int,int)@2.
func ParsePlace(text string) (*Place, error) {
	text = strings.TrimSpace(text)
	if parts := partOfLine().FindStringSubmatch(text); parts != nil {
		return parsePartOfLine(parts)
	}
	if parts := linePlace().FindStringSubmatch(text); parts != nil {
		line, _ := strconv.Atoi(parts[2])
		switch {
		case line == 0:
			return nil, fmt.Errorf("%s: lines are counted from 1", text)
		case sourceName().MatchString(parts[1]):
			return &Place{File: path.Clean(parts[1]), Line: line}, nil
		}
		return &Place{Class: parts[1], Line: line}, nil
	}
	if parts := methodPlace().FindStringSubmatch(text); parts != nil && !sourceName().MatchString(parts[1]+"."+parts[2]+parts[3]) {
		offset, _ := strconv.Atoi(parts[4])
		return &Place{Class: parts[1], Method: parts[2], Parameters: parts[3], Offset: offset}, nil
	}
	return nil, fmt.Errorf("%q is not a place: write Main.java:5, Main.main, Main.main@7 or Main.add(int,int)", text)
}

func (p *Place) String() string {
	switch {
	case p.Line != 0:
		return fmt.Sprintf("%s%s:%d%s", p.File, p.Class, p.Line, p.part())
	case p.Offset != 0:
		return fmt.Sprintf("%s.%s%s@%d", p.Class, p.Method, p.Parameters, p.Offset)
	}
	return p.Class + "." + p.Method + p.Parameters
}

// Reason is why a place has no instruction.
type Reason uint8

// The reasons. A later one tells the user more than an earlier one.
const (
	NotLoaded Reason = iota
	NoLineTable
	NoSuchMethod
	NoBytecode
	NoCodeThere
	NestedNotLoaded // the line is in a nested class, so the place will be set once that is loaded
)

// Unbound says why a place has no instruction in the classes loaded so far.
type Unbound struct {
	Reason  Reason
	Message string
}

func (u *Unbound) Error() string { return u.Message }

func unbound(reason Reason, format string, args ...any) *Unbound {
	return &Unbound{reason, fmt.Sprintf(format, args...)}
}

func (p *Place) notLoaded() *Unbound {
	if p.Class == AnyClass {
		return unbound(NotLoaded, "no class with a method %s is loaded yet", p.Method)
	} else if p.File != "" {
		return unbound(NotLoaded, "no class from %s is loaded yet", path.Base(p.File))
	}
	return unbound(NotLoaded, "class %s is not loaded yet", p.Class)
}

func endsWith(name, tail, separator string) bool {
	return strings.HasSuffix(separator+name, separator+tail)
}

func isCalled(c *rt.Class, name string) bool {
	return endsWith(c.String(), name, ".") || endsWith(strings.ReplaceAll(c.String(), "$", "."), name, ".")
}

func (p *Place) covers(c *rt.Class) bool {
	if p.File != "" {
		source := inspect.SourceFile(c)
		return source == p.File || source != "" && !p.Exact && (endsWith(source, p.File, "/") || endsWith(p.File, source, "/"))
	}
	if p.Class == AnyClass {
		return !c.Loader.IsJDK() && !c.Hidden && slices.ContainsFunc(c.Methods, func(m *rt.Method) bool { return m.Name == p.Method && m.Member.Code() != nil })
	}
	outer, _, _ := strings.Cut(c.String(), "$")
	return isCalled(c, p.Class) || p.Line != 0 && endsWith(outer, p.Class, ".")
}

// In returns the place's instructions in one class. If there are none though
// the place names that class, it says why.
func (p *Place) In(m *rt.Machine, c *rt.Class) ([]rt.Location, *Unbound) {
	if c.File == nil || m.IsHelper(c) || !p.covers(c) {
		return nil, nil
	}
	methods, why := p.methods(c)
	var locations []rt.Location
	for _, method := range methods {
		found, whyNot := p.inMethod(m, method)
		if locations = append(locations, found...); whyNot != nil && (why == nil || whyNot.Reason > why.Reason) {
			why = whyNot
		}
	}
	if len(locations) > 0 {
		return p.narrow(locations)
	}
	if why != nil && why.Reason == NoCodeThere && p.Line != 0 {
		if nested := nestedClassAt(m, c, p.Line); nested != "" {
			return nil, unbound(NestedNotLoaded, "class %s is not loaded yet", classfile.JavaName(nested))
		}
	}
	return nil, why
}

func (p *Place) methods(c *rt.Class) ([]*rt.Method, *Unbound) {
	// A bridge shares its target's name and its class's first line, and would stop a second time.
	methods := slices.DeleteFunc(slices.Clone(c.Methods), func(method *rt.Method) bool { return method.Flags.Has(classfile.Bridge) })
	if p.Method == "" {
		return methods, nil
	}
	name := p.Method
	if isCalled(c, name) {
		name = "<init>"
	}
	named, err := disasm.SelectMethods(c.File, name, strings.Trim(p.Parameters, "()"), p.Parameters != "")
	if err != nil {
		return nil, unbound(NoSuchMethod, "%v", err)
	}
	return slices.DeleteFunc(methods, func(method *rt.Method) bool { return !slices.Contains(named, method.Member) }), nil
}

func (p *Place) inMethod(m *rt.Machine, method *rt.Method) ([]rt.Location, *Unbound) {
	offsets := []int{p.Offset}
	if p.Line != 0 {
		var why *Unbound
		if offsets, why = p.lineStarts(method); len(offsets) == 0 {
			return nil, why
		}
	}
	code, err := m.Prepare(method)
	switch {
	case err != nil:
		return nil, unbound(NoBytecode, "%v", err)
	case method.Member.Code() == nil:
		return nil, unbound(NoBytecode, "%v is abstract or native", method)
	case code.Body == nil:
		return nil, unbound(NoBytecode, "jdbg runs its own version of %v, which has no bytecode", method)
	}
	var locations []rt.Location
	for _, bci := range offsets {
		for _, pc := range code.Body.At(bci) {
			if len(locations) == 0 || reachableAvoiding(code.Body, pc, locations) {
				locations = append(locations, rt.Location{Code: code, PC: int32(pc)})
			}
		}
	}
	return locations, unbound(NoCodeThere, "no instruction of %v starts at offset %d", method, p.Offset)
}

func (p *Place) lineStarts(method *rt.Method) (offsets []int, why *Unbound) {
	code := method.Member.Code()
	if code == nil {
		return nil, nil
	}
	lines := code.Lines()
	if len(lines) == 0 {
		return nil, unbound(NoLineTable, "%v has no line numbers: compile it with javac -g", method.Class)
	}
	for _, entry := range lines {
		if entry.Line == p.Line {
			offsets = append(offsets, entry.BCI)
		}
	}
	slices.Sort(offsets)
	return offsets, unbound(NoCodeThere, "no code on line %d in the classes loaded so far", p.Line)
}

// reachableAvoiding reports whether a method can get to an instruction without
// passing any of some others. A line that starts in several places stops at
// each copy of a finally block, but only once for a statement or a for loop.
func reachableAvoiding(body *bytecode.Body, target int, avoid []rt.Location) bool {
	seen := make([]bool, len(body.Instrs))
	for _, l := range avoid {
		seen[l.PC] = true
	}
	for work := []int{0}; len(work) > 0; {
		pc := work[len(work)-1]
		if work = work[:len(work)-1]; seen[pc] {
			continue
		}
		if seen[pc] = true; pc == target {
			return true
		}
		work = slices.AppendSeq(work, body.Successors(pc))
		for _, handler := range body.Handlers {
			if handler.Covers(pc) {
				work = append(work, int(handler.Target))
			}
		}
	}
	return false
}
