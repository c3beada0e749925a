package repl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"jdbg/debugger"
	"jdbg/inspect"
)

func machineVerbs() []verb {
	return []verb{
		{"loaders", "", "Show the tree of class loaders", "", look(stopped.loaders), nil},
		{"memory", "", "Show how memory is used, and the classes that fill the heap", "", look(stopped.memory), nil},
		{"instances", "CLASS", "List the live objects of a class and its subclasses", "  instances Order", look(stopped.instances), completeClass},
		{"retainers", "EXPR", "Show the references that keep an object alive", "  retainers order\n  retainers #4    an object from instances, or a loader from loaders", look(stopped.retainers), completeExpression},
		{"jit", "[TEXT]", "Show what was compiled and discarded", "  jit             the program's own methods\n  jit HashMap.    those whose names contain that", look(stopped.jit), completePlace},
	}
}

func (s stopped) loaders(string) error {
	var rows [][]string
	for _, l := range s.LoaderTree() {
		name, label := "bootstrap", ""
		if l.Object != 0 {
			name, label = cmp.Or(inspect.Printable(s.GoString(s.Object(l.Object).Ref("name"))), "(unnamed)"), s.label(l.Object)
		}
		rows = append(rows, []string{strings.Repeat("  ", l.Depth) + name, plural(l.Classes, "class"), label})
	}
	s.table(rows)
	return nil
}

func size(bytes int64) string {
	if bytes < 1<<20 {
		return fmt.Sprintf("%6.1f KB", float64(bytes)/(1<<10))
	}
	return fmt.Sprintf("%6.1f MB", float64(bytes)/(1<<20))
}

func (s stopped) memory(string) error {
	const largest = 8
	m := s.Memory()
	s.table([][]string{
		{"heap", size(m.Heap), fmt.Sprintf("of %s; %d young and %d full collections", strings.TrimSpace(size(s.Heap.Max())), s.Heap.Stats.Young, s.Heap.Stats.Full)},
		{"stacks", size(m.Stacks), plural(len(s.LiveThreads()), "thread")},
		{"metaspace", size(m.Metaspace), plural(len(s.LoadedClasses()), "class")},
		{"code cache", size(m.Code), ""},
		{"direct memory", size(m.Direct), ""},
	})
	var rows [][]string
	census := s.Census()
	for _, c := range census[:min(largest, len(census))] {
		rows = append(rows, []string{size(c.Bytes), fmt.Sprintf("%9d", c.Count), inspect.Printable(c.Class.TypeName())})
	}
	s.printf("\nThe live objects that take the most room:")
	s.table(rows)
	return nil
}

func (s stopped) instances(name string) error {
	class, err := s.findClass(name)
	if err != nil {
		return err
	}
	first, total := s.InstancesOf(class, pageSize)
	s.printf("%s of %s", plural(total, "instance"), inspect.Printable(class.TypeName()))
	for _, object := range first {
		s.printf("  #%d  %s", s.Objects.ID(object), s.view.Text(inspect.Reference(object), lineWidth))
	}
	if total > len(first) {
		s.printf("  %s %d more", inspect.Ellipsis, total-len(first))
	}
	return nil
}

func (s stopped) retainers(text string) error {
	const ends = 15 // of a long path, such as one down a linked list
	object, err := s.object(text)
	if err != nil {
		return err
	}
	path := s.view.Retainers(object)
	if path == nil {
		s.printf("No strong reference of the program's leads to %s.", s.label(object))
	}
	for i, link := range path {
		if i >= ends && i < len(path)-ends {
			if i == ends {
				s.printf("  %s %d more", inspect.Ellipsis, len(path)-2*ends)
			}
			continue
		}
		name := s.view.Text(inspect.Reference(link.Object), 0)
		if s.ClassOf(link.Object) != s.Known.Class {
			name = s.label(link.Object)
		}
		if i == 0 {
			s.printf("%s  %s", name, s.dim("("+link.Via+")"))
		} else {
			s.printf("  %s → %s", link.Via, name)
		}
	}
	return nil
}

func (s stopped) jit(text string) error {
	if s.JIT == nil {
		s.printf("The machine only interprets.")
		return nil
	}
	var rows [][]string
	for _, e := range s.JIT.History() {
		name := inspect.MethodName(e.Method)
		if !strings.Contains(name, text) || text == "" && !debugger.IsMyCode(e.Method.Class) {
			continue
		}
		if e.LoopBCI >= 0 {
			name += fmt.Sprintf(", from the loop at %d", e.LoopBCI)
		}
		var inlined []string
		for _, callee := range e.Inlined {
			inlined = append(inlined, inspect.Printable(callee.Method.Name))
		}
		what := "compiled"
		if slices.Sort(inlined); e.Discarded != "" {
			what = "discarded: " + e.Discarded
		} else if inlined != nil {
			what += ", inlining " + strings.Join(slices.Compact(inlined), ", ")
		}
		rows = append(rows, []string{fmt.Sprintf("%8.3fs", e.At.Seconds()), e.Tier.String(), name, what})
	}
	if len(rows) > pageSize {
		s.printf("%s %d earlier", inspect.Ellipsis, len(rows)-pageSize)
	} else if rows == nil {
		s.printf("No such method has been compiled yet.")
	}
	s.table(rows[max(0, len(rows)-pageSize):])
	return nil
}
