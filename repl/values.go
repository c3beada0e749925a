package repl

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"jdbg/inspect"
	"jdbg/inspect/expr"
	"jdbg/internal/lazy"
	"jdbg/vm/heap"
)

// How much of a value is shown: in a list of them, and alone.
const (
	lineWidth = 120
	pageWidth = 1000
	pageSize  = 50
)

func valueVerbs() []verb {
	return []verb{
		{"print p eval", "EXPR", "Evaluate a Java expression", `  print price * cups
  print orders.stream().filter(o -> o.total() > 10).count()
  print $op0 + $slot2    the top operand, and local slot 2
  print #3.name          the object that was shown as #3
Its calls run for real, on this thread alone, for at most five seconds.`, look(stopped.print), completeExpression},
		{"dump x", "[-fields] EXPR [from N]", "List the fields of an object, or a page of its elements", `  dump order
  dump orders from 5000
  dump -fields orders    the fields of the list itself
  dump Config            a class's static fields`, look(stopped.dump), completeExpression},
		{"set", "TARGET = EXPR", "Change a variable, a field, an element or an operand", "  set cups = 4\n  set order.name = \"tea\"\n  set $op0 = 7", look(stopped.set), completeExpression},
		{"locals", "", "Show the frame's variables", "", look(stopped.locals), nil},
		{"operands", "", "Show the frame's operand stack", "In an expression, $op0 is the top operand and $op1 the next.", look(stopped.operands), nil},
		{"display", "[EXPR]", "Show an expression at every stop", "It runs in the sandbox, so it cannot change the program.\n  display queue.size()", look(stopped.display), completeExpression},
		{"undisplay", "[NUMBER]", "Stop showing an expression, or all of them", "", (*REPL).undisplay, nil},
	}
}

func (s stopped) scope() (expr.Scope, error) { return s.Scope(s.thread, s.depth) }

func (s stopped) evaluate(text, descriptor string, sandboxed bool) (inspect.Value, error) {
	if text == "" {
		return inspect.Value{}, errUsage
	}
	scope, err := s.scope()
	if err != nil {
		return inspect.Value{}, err
	}
	scope.Sandboxed = sandboxed
	value, err := s.Evaluate(s.ctx, text, scope, descriptor)
	return value, blame(text, err)
}

// object evaluates an expression that must give an object.
func (s stopped) object(text string) (heap.Ref, error) {
	value, err := s.evaluate(text, "", false)
	if err == nil && value.Object() == 0 {
		err = fmt.Errorf("an object is needed, and this is %s", s.view.Text(value, lineWidth))
	}
	return value.Object(), err
}

// label names an object so that it can be used again: ArrayList #3.
func (s stopped) label(object heap.Ref) string {
	return fmt.Sprintf("%s #%d", s.view.TypeName(inspect.Reference(object)), s.Objects.ID(object))
}

// described is a value's text and, if there is more to it, how to get at that.
func (s stopped) described(value inspect.Value, width int) string {
	text := s.view.Text(value, width)
	if s.view.IsAtom(value) {
		return text
	}
	about := s.label(value.Object())
	if name, number, _ := strings.Cut(about[strings.LastIndexByte(about, '.')+1:], " "); strings.HasPrefix(text, name) || s.IsInstance(value.Object(), s.Known.Throwable) {
		about = number // the text has the class
	}
	if size, ok := s.view.Size(value); ok && !s.ClassOf(value.Object()).IsArray() {
		about += ", size " + strconv.Itoa(size)
	}
	return text + "  " + s.dim("("+about+")")
}

func (s stopped) print(text string) error {
	value, err := s.evaluate(text, "", false)
	switch {
	case err != nil || value.Kind == 'V':
	case s.view.IsAtom(value) && value != inspect.Reference(0):
		s.printf("%s  %s", s.view.Text(value, 10*pageWidth), s.dim("("+s.view.TypeName(value)+")"))
	default:
		s.printf("%s", s.described(value, pageWidth))
	}
	return err
}

func (s stopped) set(text string) error {
	if !strings.Contains(text, "=") && !strings.Contains(text, "++") && !strings.Contains(text, "--") {
		return errUsage
	}
	return s.print(text)
}

func (s stopped) showVariables(variables []inspect.Variable) {
	for _, v := range variables {
		if strings.HasPrefix(v.Name, "[") {
			s.printf("  %s = %s", v.Name, s.described(v.Value, lineWidth))
		} else {
			s.printf("  %s %s = %s", s.dim(v.TypeName()), v.Name, s.described(v.Value, lineWidth))
		}
	}
}

var dumpPattern = lazy.Regexp(`^(-fields\s+)?(.*?)(?:\s+from\s+(\d{1,10}))?$`)

func (s stopped) dump(arg string) error {
	parts := dumpPattern().FindStringSubmatch(arg)
	if parts == nil {
		return errUsage
	}
	text, raw := parts[2], parts[1] != ""
	value, err := s.evaluate(text, "", false)
	if _, faulty := errors.AsType[*faultyText](err); faulty {
		if class, notClass := s.findClass(text); notClass == nil {
			s.printf("%s", s.bold(inspect.Printable(class.TypeName())))
			s.showVariables(s.view.Statics(class))
			return nil
		}
	}
	if err != nil {
		return err
	}
	object := value.Object()
	size, hasElements := s.view.Size(value)
	switch {
	case object == 0 || s.view.IsAtom(value) && !raw:
		s.printf("%s", s.view.Text(value, 1<<30))
	case hasElements && !raw:
		start, _ := strconv.Atoi(parts[3])
		s.printf("%s, size %d", s.bold(s.label(object)), size)
		if s.showVariables(s.view.Elements(value, start, pageSize)); start+pageSize < size {
			s.again = fmt.Sprintf("dump #%d from %d", s.Objects.ID(object), start+pageSize)
			s.printf("  %s", s.dim(fmt.Sprintf("%s %d more: %s", inspect.Ellipsis, size-start-pageSize, s.again)))
		}
	case s.IsInstance(object, s.Known.Throwable) && !raw:
		s.showThrowable(object)
	default:
		s.printf("%s", s.bold(s.label(object)))
		s.showVariables(s.view.Fields(object))
	}
	return nil
}

func (s stopped) showThrowable(throwable heap.Ref) {
	const shown = 20
	for i, cause := range s.view.Causes(throwable) {
		s.printf("%s%s", strings.Repeat("Caused by: ", min(i, 1)), s.described(inspect.Reference(cause), pageWidth))
		trace := s.view.StackTrace(cause)
		for _, at := range trace[:min(len(trace), shown)] {
			s.printf("  at %s", inspect.Where(at))
		}
		if len(trace) > shown {
			s.printf("  %s %d more", inspect.Ellipsis, len(trace)-shown)
		}
	}
}

func (s stopped) locals(string) error {
	f, err := s.frame()
	if err != nil {
		return err
	}
	locals, note := inspect.Variables(f)
	if s.showVariables(locals); note != "" {
		s.notef("%s", note)
	} else if len(locals) == 0 {
		s.printf("No variable is in scope here.")
	}
	return nil
}

func (s stopped) operands(string) error {
	f, err := s.frame()
	if err != nil {
		return err
	}
	operands := inspect.Operands(f)
	if len(operands) == 0 {
		s.printf("The operand stack is empty.")
	}
	for i, operand := range operands {
		position := "top"
		if i > 0 {
			position = ""
		}
		if text := s.view.Text(operand.Value, lineWidth); operand.Value == inspect.Reference(0) {
			s.printf("  %3s  %s", position, text)
		} else {
			s.printf("  %3s  %s %s", position, s.dim(s.view.TypeName(operand.Value)), text)
		}
	}
	return nil
}

func (s stopped) display(text string) error {
	switch err := expr.CheckSyntax(text); {
	case text == "" && len(s.displays) == 0:
		s.printf("Nothing is displayed.")
	case text == "":
		s.showDisplays()
	case err != nil:
		return blame(text, err)
	default:
		s.displays = append(s.displays, text)
		s.showDisplay(len(s.displays) - 1)
	}
	return nil
}

func (s stopped) showDisplays() {
	for i := range s.displays {
		s.showDisplay(i)
	}
}

func (s stopped) showDisplay(i int) {
	text := inspect.Printable(s.displays[i])
	if value, err := s.evaluate(s.displays[i], "", true); err != nil {
		s.printf("%s", s.dim(fmt.Sprintf("%d: %s: %s", i+1, text, inspect.Printable(err.Error()))))
	} else {
		s.printf("%d: %s = %s", i+1, text, s.described(value, lineWidth))
	}
}

func (r *REPL) undisplay(arg string) error {
	switch n, _ := strconv.Atoi(arg); {
	case arg == "":
		r.displays = nil
	case n < 1 || n > len(r.displays):
		return fmt.Errorf("there is no display %s", arg)
	default:
		r.displays = slices.Delete(r.displays, n-1, n)
	}
	return nil
}
