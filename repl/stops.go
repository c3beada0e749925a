package repl

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/inspect"
	"jdbg/inspect/expr"
	"jdbg/internal/lazy"
	"jdbg/vm/rt"
)

// stopPoint is a breakpoint, tracepoint, watchpoint or catchpoint. Its number is its request's ID.
type stopPoint struct {
	request *breakpoints.Request
	subject string // what is watched or caught
	command string // that made it
	// build makes the request afresh for a new run. It is nil if that depends on objects or frames.
	build func(stopped) (*breakpoints.Request, error)
}

const clausesHelp = `Clauses narrow it, in any order, with if last:
  thread NAME   only on that thread; NAME may start or end with *
  this EXPR     only when this is that object
  hits N        only the Nth time; also >N, <=N, or %N for every Nth
  if EXPR       only when a Java expression is true; it cannot change the program`

func stopVerbs() []verb {
	return []verb{
		{"break b stop", "PLACE [if EXPR]", "Stop at a line, a method or a bytecode offset", `  break Main.java:5
  break 12                      a line of the current file
  break Main.main@7             a bytecode offset
  break Main.add(int,int)       one overload
  break Main.java:9 lambda 2    the line's second lambda
  break Main.java:9 call add    just before the line calls add
  break Main.java:5 if i == 1000
` + clausesHelp, beforeMove(stopped.breakAt), completePlace},
		{"trace", "PLACE [MESSAGE]", "Print a message at a place, without stopping", `  trace Main.add                     prints the frame's variables
  trace Main.java:5 total is {total}
  trace Main.java:5 "i = {i}" if i % 100 == 0
A message in quotes can be followed by the clauses of break.`, beforeMove(stopped.trace), completePlace},
		{"watch", "[read] EXPR", "Stop before a field, an element or a local is written", `  watch total          a local of this frame
  watch order.state    that field of that object
  watch Order.state    that field of every Order
  watch counts[3]
  watch read Config.url
` + clausesHelp, look(stopped.watch), completeExpression},
		{"catch", "[caught|uncaught|escaping] TYPE", "Stop when an exception is thrown", `  catch IOException                  and its subclasses, caught or not
  catch escaping RuntimeException    only those that leave the program's code for the JDK's
  catch clinit                       only those that will fail a class's initialiser
  catch SQLException if $exception.getErrorCode() == 42102
The program stops at every uncaught exception, until ` + "`clear uncaught`.\n" + clausesHelp, beforeMove(stopped.catch), completeClass},
		{"breakpoints", "", "List the stops, with their hits, and why any is not set", "", (*REPL).listStops, nil},
		{"clear delete", "[NUMBER…|PLACE|uncaught]", "Remove some stops, or all", "  clear 2 3\n  clear Main.java:5", (*REPL).clear, completePlace},
		{"disable", "[NUMBER…]", "Keep some stops, or all, from stopping", "", look(stopped.disable), nil},
		{"enable", "[NUMBER…]", "Undo disable", "", look(stopped.enable), nil},
	}
}

// beforeMove is look for a verb that prepares for a move. After the program's end, the user may mean to go
// back or to run it again, so the recording stays until a move forwards restarts it.
func beforeMove(f func(stopped, string) error) func(*REPL, string) error {
	return func(r *REPL, arg string) error {
		r.mayRestart = r.ended
		return r.session.Inspect(func(d *debugger.Target) error { return f(r.stoppedIn(d), arg) })
	}
}

var (
	clausePattern  = lazy.Regexp(`(?:^|\s+)(thread|this|hits|if)\s+`)
	placePattern   = lazy.Regexp(`^(?:.+?\.(?:java|kt):\d+|[^\s(]+(?:\([^()]*\))?\S*)(?:\s+(?:lambda\s+\d+|call\s+\S+))?`)
	messagePattern = lazy.Regexp(`^"((?:\{[^}]*\}|[^"])*)"(.*)$`)
	linePattern    = lazy.Regexp(`^\d+(\s|$)`)
)

// cutClauses parts a subject from the clauses after it.
func cutClauses(text string) (subject, clauses string) {
	for _, at := range clausePattern().FindAllStringIndex(text, -1) {
		if at[0] > 0 {
			return text[:at[0]], text[at[0]:]
		}
	}
	return text, ""
}

// narrow applies clauses to a request, and reports whether they would mean the same in another run.
func (s stopped) narrow(r *breakpoints.Request, clauses string) (portable bool, err error) {
	portable = true
	var hits []breakpoints.Filter
	for clauses = strings.TrimSpace(clauses); clauses != "" && err == nil; clauses = strings.TrimSpace(clauses) {
		keyword, value := cutWord(clauses)
		if clauses = ""; keyword != "if" {
			value, clauses = cutClauses(value)
		}
		switch {
		case value == "":
			err = errUsage
		case keyword == "if":
			err = blame(value, s.SetCondition(r, value))
		case keyword == "thread":
			r.Filters = append(r.Filters, breakpoints.NamedThread(strings.Trim(value, `"`)))
		case keyword == "hits":
			var count *breakpoints.HitCount
			count, err = breakpoints.ParseHitCount(value)
			hits = append(hits, count)
		case keyword == "this":
			object, failure := s.object(value)
			r.Filters, portable, err = append(r.Filters, s.OnInstance(s.Objects.ID(object))), false, failure
		default:
			err = errUsage
		}
	}
	r.Filters = append(r.Filters, hits...)
	return portable, err
}

// add makes a stop point of what build returns, narrowed by clauses.
func (s stopped) add(stop stopPoint, clauses string, build func(stopped) (*breakpoints.Request, error)) error {
	portable := true
	narrowed := func(s stopped) (r *breakpoints.Request, err error) {
		if r, err = build(s); err == nil {
			portable, err = s.narrow(r, clauses)
		}
		return r, err
	}
	r, err := narrowed(s)
	if err != nil {
		return err
	}
	if portable && (r.Kind == breakpoints.Breakpoint || r.Kind == breakpoints.Exception) {
		stop.build = narrowed
	}
	s.lastStop++
	r.ID, stop.request = s.lastStop, r
	s.stops = append(s.stops, &stop)
	if err = s.Add(r); r.Place == nil {
		s.printf("%s on %s", title(r), stop.subject)
	} else {
		s.printf("%s at %s", title(r), s.sites(r))
	}
	if caveat := s.Caveat(r); caveat != "" {
		s.notef("%s", caveat)
	}
	return err
}

func title(r *breakpoints.Request) string {
	kind := "Watchpoint"
	switch {
	case r.Log != nil:
		kind = "Tracepoint"
	case r.Kind == breakpoints.Breakpoint:
		kind = "Breakpoint"
	case r.Kind == breakpoints.Exception:
		kind = "Catchpoint"
	}
	return fmt.Sprint(kind, " ", r.ID)
}

func (s screen) sites(r *breakpoints.Request) string {
	switch sites := r.Sites(); {
	case len(sites) == 0:
		return fmt.Sprintf("%s %s", inspect.Printable(r.Place.String()), s.dim("(pending: "+inspect.Printable(r.Unbound().Message)+")"))
	case len(sites) > 1:
		return inspect.Where(sites[0]) + " and " + plural(len(sites)-1, "other place")
	default:
		return inspect.Where(sites[0])
	}
}

// place reads the place that text starts with. A bare line or method is in the current class.
func (s stopped) place(text string) (place *breakpoints.Place, rest string, err error) {
	if word, after := cutWord(text); word == "at" || word == "in" {
		text = after
	}
	spelled := placePattern().FindString(text)
	if rest = strings.TrimSpace(text[len(spelled):]); spelled == "" {
		return nil, "", errUsage
	}
	class, file := s.Program.MainClass(), ""
	if f, err := s.frame(); err == nil {
		class, file = f.Code.Method.Class.String(), inspect.SourceFile(f.Code.Method.Class)
	}
	switch name, _, _ := strings.Cut(spelled, "("); {
	case linePattern().MatchString(spelled) && file != "":
		spelled = file + ":" + spelled
	case linePattern().MatchString(spelled) && class == "":
		return nil, "", errors.New("name the file too, since the main class is not known yet. `next` runs to it")
	case linePattern().MatchString(spelled):
		spelled = class + ":" + spelled
	case !strings.ContainsAny(name, ".:"):
		spelled = cmp.Or(class, breakpoints.AnyClass) + "." + spelled
	}
	place, err = breakpoints.ParsePlace(spelled)
	return place, rest, err
}

// stopPlace is place, except that a bare method which the current class lacks is in any class.
func (s stopped) stopPlace(text string) (place *breakpoints.Place, rest string, err error) {
	if place, rest, err = s.place(text); err == nil && place.Method != "" && !strings.Contains(text, "."+place.Method) {
		if f, err := s.frame(); err != nil || !slices.ContainsFunc(f.Code.Method.Class.Methods, func(m *rt.Method) bool { return m.Name == place.Method }) {
			place.Class = breakpoints.AnyClass
		}
	}
	return place, rest, err
}

func (s stopped) breakAt(arg string) error {
	place, clauses, err := s.stopPlace(arg)
	if err != nil {
		return err
	}
	return s.add(stopPoint{command: "break " + strings.TrimSpace(place.String()+" "+clauses)}, clauses, func(stopped) (*breakpoints.Request, error) {
		return &breakpoints.Request{Kind: breakpoints.Breakpoint, Place: place, Suspend: breakpoints.SuspendAll}, nil
	})
}

func (s stopped) trace(arg string) error {
	place, message, err := s.stopPlace(arg)
	if err != nil {
		return err
	}
	clauses := ""
	if parts := messagePattern().FindStringSubmatch(message); parts != nil {
		message, clauses = parts[1], parts[2]
	} else if strings.HasPrefix(message, "if ") {
		message, clauses = "", message
	}
	return s.add(stopPoint{command: "trace " + arg}, clauses, func(s stopped) (*breakpoints.Request, error) {
		r := &breakpoints.Request{Kind: breakpoints.Breakpoint, Place: place}
		return r, s.SetMessage(r, message)
	})
}

func (s stopped) watch(arg string) error {
	word, rest := cutWord(arg)
	reads := word == "read" && rest != ""
	if !reads {
		rest = arg
	}
	subject, clauses := cutClauses(rest)
	scope, err := s.scope()
	if subject == "" || err != nil {
		return errors.Join(err, errUsage)
	}
	storage, err := expr.Locate(s.ctx, subject, scope)
	if err != nil {
		return blame(subject, err)
	}
	return s.add(stopPoint{subject: subject, command: "watch " + arg}, clauses, func(s stopped) (*breakpoints.Request, error) {
		return s.Watch(storage, scope, reads)
	})
}

func (s stopped) catch(arg string) error {
	subject, clauses := cutClauses(arg)
	if subject == "clinit" {
		return s.catchInitializers(arg, clauses)
	}
	fate, name := cutWord(subject)
	if !slices.Contains([]string{"caught", "uncaught", "escaping", "all"}, fate) {
		fate, name = "", subject
	}
	if subject == "" || strings.ContainsAny(name, " \t") {
		return errUsage
	}
	if err := s.checkThrowable(name); err != nil {
		return err
	}
	return s.add(stopPoint{subject: subject, command: "catch " + arg}, clauses, func(stopped) (*breakpoints.Request, error) {
		return debugger.Catch(fate, name), nil
	})
}

// checkThrowable refuses a class that cannot be thrown, and warns of a name that looks like a typo. A class need not be loaded to be caught.
func (s stopped) checkThrowable(name string) error {
	scope, err := s.scope()
	if name == "" || err != nil {
		return err
	}
	scope.Sandboxed = true
	class, err := expr.FindClass(s.ctx, name, scope)
	if err != nil {
		s.notef("It applies if such a class is loaded later, but as yet %s", inspect.Printable(err.Error()))
	} else if !class.IsSubtypeOf(s.Known.Throwable) {
		return fmt.Errorf("%v is not an exception", class)
	}
	return nil
}

func (r *REPL) listStops(string) error {
	list := func() {
		var rows [][]string
		for _, stop := range r.stops {
			state := ""
			if request := stop.request; !request.Active() {
				state = "disabled"
			} else if request.Place != nil {
				state = r.sites(request)
			}
			rows = append(rows, []string{fmt.Sprintf("%3d", stop.request.ID), inspect.Printable(stop.command), plural(stop.request.Hits, "hit"), state})
		}
		if r.table(rows); rows == nil {
			r.printf("There are no breakpoints.")
		}
	}
	return r.session.Inspect(func(*debugger.Target) error { list(); return nil })
}

// numbered returns the stop points that arg lists, or all of them.
func (r *REPL) numbered(arg string) (chosen []*stopPoint, err error) {
	if arg == "" || arg == "all" {
		return slices.Clone(r.stops), nil
	}
	for word := range strings.FieldsSeq(arg) {
		i := slices.IndexFunc(r.stops, func(stop *stopPoint) bool { return strconv.Itoa(int(stop.request.ID)) == word })
		if i < 0 {
			return nil, fmt.Errorf("there is no breakpoint %s. `breakpoints` lists them", word)
		}
		chosen = append(chosen, r.stops[i])
	}
	return chosen, nil
}

func (r *REPL) clear(arg string) error {
	chosen, err := r.numbered(arg)
	if place, notPlace := breakpoints.ParsePlace(arg); notPlace == nil {
		for _, stop := range r.stops {
			if stop.request.Place != nil && *stop.request.Place == *place {
				chosen, err = append(chosen, stop), nil
			}
		}
	}
	if err != nil && arg != "uncaught" {
		return err
	}
	return r.session.Inspect(func(d *debugger.Target) error {
		if arg == "uncaught" {
			d.Remove(r.uncaught)
			r.printf("The program no longer stops at uncaught exceptions.")
		}
		for _, stop := range chosen {
			d.Remove(stop.request)
			r.stops = slices.DeleteFunc(r.stops, func(other *stopPoint) bool { return other == stop })
			r.printf("%s is cleared.", title(stop.request))
		}
		return nil
	})
}

func (s stopped) disable(arg string) error {
	chosen, err := s.numbered(arg)
	for _, stop := range chosen {
		s.Remove(stop.request)
		s.printf("%s is disabled.", title(stop.request))
	}
	return err
}

func (s stopped) enable(arg string) error {
	chosen, err := s.numbered(arg)
	for _, stop := range chosen {
		err = errors.Join(err, s.Add(stop.request))
		s.printf("%s is enabled.", title(stop.request))
	}
	return err
}

// renewStops makes the stop points again, in a new run.
func (s stopped) renewStops() (err error) {
	s.stops = slices.DeleteFunc(s.stops, func(stop *stopPoint) bool {
		if stop.build == nil {
			s.notef("%s is cleared, because it belongs to the last run.", title(stop.request))
		}
		return stop.build == nil
	})
	for _, stop := range s.stops {
		old := stop.request
		stop.request, _ = stop.build(s) // it has succeeded once
		if stop.request.ID = old.ID; old.Active() {
			err = errors.Join(err, s.Add(stop.request))
		}
	}
	return err
}
