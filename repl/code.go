package repl

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"jdbg/breakpoints"
	"jdbg/inspect"
	"jdbg/inspect/disasm"
	"jdbg/inspect/expr"
	"jdbg/vm/classfile"
	"jdbg/vm/rt"
)

func codeVerbs() []verb {
	return []verb{
		{"list l", "[PLACE]", "Show source, or bytecode if there is none", "Again, it goes on from where it ended.\n  list 40\n  list Main.add", look(stopped.list), completePlace},
		{"disasm disassemble", "[CLASS.METHOD]", "Show a method's bytecode, with the operand stack's types", "  disasm\n  disasm String.hashCode", look(stopped.disassemble), completePlace},
		{"sourcepath use", "[PATH]", "Add folders and jars of source, or list them", "  sourcepath src/main/java:lib/h2-sources.jar", (*REPL).sourcePath, nil},
	}
}

func (r *REPL) sourcePath(arg string) error {
	for _, root := range filepath.SplitList(arg) {
		if _, err := os.Stat(strings.TrimSuffix(root, "*")); err != nil {
			return err
		}
	}
	r.sources.Add(filepath.SplitList(arg)...)
	r.printf("Source is sought in %s, beside the classes, and in the JDK.", inspect.Printable(strings.Join(r.sources.Roots(), ", ")))
	return nil
}

func (s stopped) findClass(name string) (*rt.Class, error) {
	scope, err := s.scope()
	if name == "" || err != nil {
		return nil, errors.Join(err, errUsage)
	}
	class, err := expr.FindClass(s.ctx, name, scope)
	return class, blame(name, err)
}

func (s stopped) sourceOf(class *rt.Class) *inspect.Source {
	return s.sources.Find(inspect.SourceOf(class))
}

// showPosition shows the selected frame's line among its neighbours, or else its instructions.
func (s stopped) showPosition(byInstruction bool) {
	const around = 2
	f, err := s.frame()
	if err != nil || f.Code.Body == nil {
		return
	}
	if source := s.sourceOf(f.Code.Method.Class); !byInstruction && source.Line(f.Line()) != "" {
		s.showLines(source, f.Line()-around, f.Line()+around, f.Line())
	} else {
		s.showInstructions(f.Location, 2*around, true)
	}
}

func (s stopped) showLines(source *inspect.Source, first, last, current int) {
	for n := max(first, 1); n <= min(last, len(source.Lines)); n++ {
		text := strings.TrimRight(" "+inspect.Printable(source.Line(n)), " ")
		if n == current {
			s.printf("%s", s.accent(fmt.Sprintf("→ %4d │%s", n, text)))
		} else {
			s.printf("%s%s", s.dim(fmt.Sprintf("  %4d │", n)), text)
		}
	}
}

// showInstructions shows those up to some distance from a location, and perhaps only on its line.
func (s stopped) showInstructions(at rt.Location, distance int, oneLine bool) {
	all := disasm.Describe(at.Code.Pool.File, at.Code.Body.Method).Instructions
	here := slices.IndexFunc(all, func(in disasm.Instruction) bool { return in.Offset == at.BCI() })
	first, end := here, here+1
	for first > max(0, here-distance) && (!oneLine || all[first-1].Line == at.Line()) {
		first--
	}
	for end < min(len(all), here+distance+1) && (!oneLine || all[end].Line == at.Line()) {
		end++
	}
	for i := first; i < end; i++ {
		all[i].Stack = nil // operands has the values
	}
	s.showListing(disasm.Excerpt(all[first:end], s.listingOptions(at.Code.Method.Class, at.BCI())))
}

func (s stopped) listingOptions(class *rt.Class, current int) disasm.Options {
	return disasm.Options{Source: s.sourceOf(class).Line, Marker: func(offset int) string {
		return strings.TrimSpace(marked(offset == current, ""))
	}}
}

func (s stopped) showListing(listing string) {
	lines := strings.Split(strings.TrimSuffix(listing, "\n"), "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, "   →") {
			lines[i] = s.accent(line)
		}
	}
	s.printLines(lines)
}

// locate returns the class of a place, loading it if need be, and the methods that it names.
func (s stopped) locate(place *breakpoints.Place) (*rt.Class, []*classfile.Member, error) {
	name := place.Class
	if place.File != "" {
		for _, class := range s.LoadedClasses() {
			if file := inspect.SourceFile(class); file != "" && strings.HasSuffix("/"+file, "/"+place.File) {
				return class, nil, nil
			}
		}
		name = strings.TrimSuffix(filepath.Base(place.File), filepath.Ext(place.File))
	}
	class, err := s.findClass(name)
	switch {
	case name == breakpoints.AnyClass:
		return nil, nil, errors.New("the main class is not known yet. `next` runs to it")
	case err != nil && place.File != "":
		return nil, nil, fmt.Errorf("no class from %s is loaded yet", place.File)
	case err != nil:
		return nil, nil, err
	case class.File == nil:
		return nil, nil, fmt.Errorf("%s has no code", class.TypeName())
	case place.Method == "":
		return class, nil, nil
	}
	methods, err := disasm.SelectMethods(class.File, place.Method, strings.Trim(place.Parameters, "()"), place.Parameters != "")
	return class, methods, err
}

func (s stopped) list(arg string) error {
	const before, count = 5, 12
	f, noFrame := s.frame()
	var class *rt.Class
	var methods []*classfile.Member
	first, current := s.listed+1, 0
	if arg == "" && noFrame == nil {
		if class, methods = f.Code.Method.Class, []*classfile.Member{f.Code.Method.Member}; s.listed == 0 {
			first = f.Line() - before
		}
	} else {
		place, _, err := s.place(cmp.Or(arg, "main"))
		if err == nil {
			class, methods, err = s.locate(place)
		}
		if err != nil {
			return err
		}
		if first = place.Line - before; methods != nil && methods[0].Code() != nil {
			first = methods[0].Code().LineAt(place.Offset) - 2
		}
	}
	source := s.sourceOf(class)
	if source == nil || arg == "" && noFrame == nil && f.Line() < 0 {
		s.notef("There is no source for %s. `sourcepath` says where to look.", inspect.Printable(class.String()))
		if arg == "" && noFrame == nil && f.Code.Body != nil {
			s.showInstructions(f.Location, count, false)
		} else {
			s.showMethods(class, methods)
		}
		return nil
	}
	if first = max(first, 1); first > len(source.Lines) {
		return fmt.Errorf("%s has only %s", filepath.Base(source.Path), plural(len(source.Lines), "line"))
	}
	if noFrame == nil && s.sourceOf(f.Code.Method.Class) == source {
		current, s.listed, s.again = f.Line(), first+count-1, "list"
	}
	s.showLines(source, first, first+count-1, current)
	return nil
}

func (s stopped) showMethods(class *rt.Class, methods []*classfile.Member) {
	for i, method := range methods {
		current := -1
		if f, err := s.frame(); err == nil && f.Code.Body != nil && f.Code.Body.Method == method {
			current = f.BCI()
		}
		s.showListing(strings.Repeat("\n", min(i, 1)) + disasm.Describe(class.File, method).Listing(s.listingOptions(class, current)))
	}
}

func (s stopped) disassemble(arg string) error {
	if f, err := s.frame(); arg == "" && err == nil && f.Code.Body != nil {
		s.showListing(disasm.Describe(f.Code.Pool.File, f.Code.Body.Method).Listing(s.listingOptions(f.Code.Method.Class, f.BCI())))
		return nil
	} else if arg == "" && err == nil {
		return fmt.Errorf("%s is native, and has no bytecode", inspect.MethodName(f.Code.Method))
	}
	if class, err := s.findClass(arg); err == nil && class.File != nil {
		s.showListing(disasm.Listing(class.File, nil, s.listingOptions(class, -1)))
		return nil
	}
	place, _, err := s.place(cmp.Or(arg, "main"))
	if err != nil || place.Method == "" {
		return errUsage
	}
	class, methods, err := s.locate(place)
	s.showMethods(class, methods)
	return err
}
