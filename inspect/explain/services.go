package explain

import (
	"fmt"
	"slices"
	"strings"

	"jdbg/vm/classfile"
	"jdbg/vm/rt"
)

// A ServiceLoader finds providers through the files in META-INF/services. These
// are read again here, and set against the classes that are really there.

func isServiceError(throwable *rt.Class) bool {
	return throwable.Name == "java/util/ServiceConfigurationError"
}

// registration is a line of a services file.
type registration struct {
	where    string // the file and line
	provider string // an internal name
}

// service is the inquiry into one service, as one loader sees it.
type service struct {
	*Explainer
	class   *rt.Class
	visible []*jar
}

func (e *Explainer) serviceOf(class *rt.Class, l *rt.Loader) service {
	return service{e, class, e.files.visibleTo(l)}
}

func (s service) file() string { return "META-INF/services/" + s.class.String() }

func (s service) registrations() (all []registration) {
	for _, j := range s.visible {
		for i, line := range strings.Split(string(j.read(s.file())), "\n") {
			if name, _, _ := strings.Cut(line, "#"); strings.TrimSpace(name) != "" {
				where := fmt.Sprintf("%s%s%s line %d", s.files.path(j), nestedSeparator, s.file(), i+1)
				all = append(all, registration{where, strings.ReplaceAll(strings.TrimSpace(name), ".", "/")})
			}
		}
	}
	return all
}

func (s service) find(name string) *classfile.Class {
	for _, j := range s.visible {
		if file := j.class(name); file != nil {
			return file
		}
	}
	return nil
}

// implements reports whether a class file inherits from the service, as far as the jars and the loaded JDK tell.
func (s service) implements(file *classfile.Class, seen map[string]bool) bool {
	for _, super := range append(slices.Clone(file.Interfaces), file.Super) {
		if super == s.class.Name {
			return true
		}
		if known := s.machine.Boot.Classes[super]; known != nil {
			if known.IsSubtypeOf(s.class) {
				return true
			}
		} else if !seen[super] {
			seen[super] = true
			if parent := s.find(super); parent != nil && s.implements(parent, seen) {
				return true
			}
		}
	}
	return false
}

func isConstructible(file *classfile.Class) bool {
	return file.Flags.Has(classfile.Public) && !file.Flags.Has(classfile.Abstract) && slices.ContainsFunc(file.Methods, func(m classfile.Member) bool {
		return m.Name == "<init>" && m.Descriptor == "()V" && m.Flags.Has(classfile.Public)
	})
}

// fault says what is wrong with a provider, or is "".
func (s service) fault(provider string) string {
	switch file := s.find(provider); {
	case file == nil:
		return "does not exist"
	case !s.implements(file, map[string]bool{}):
		return "is not a subtype of " + s.class.String()
	case !isConstructible(file):
		return "is not a public class with a public constructor that takes nothing"
	}
	return ""
}

// unregistered lists the classes that could be providers and are not. It reads
// the jars that register some, or if there are none, as many classes as is quick.
func (s service) unregistered(registered []registration) (lines []string) {
	budget := 20_000
	for _, j := range s.visible {
		if len(registered) > 0 && !j.has(s.file()) {
			continue
		}
		for name := range j.classes {
			if budget--; budget < 0 {
				return lines
			}
			if slices.ContainsFunc(registered, func(r registration) bool { return r.provider == name }) {
				continue
			}
			if file := j.class(name); file != nil && isConstructible(file) && s.implements(file, map[string]bool{}) {
				lines = append(lines, fmt.Sprintf("%s in %s", classfile.JavaName(name), s.files.label(j)))
			}
		}
	}
	return lines
}

// describeService lists the registrations and what they leave out. It returns the first that is faulty, in words.
func (b builder) describeService(s service) (faulty string) {
	registered := s.registrations()
	var lines []string
	for _, r := range registered {
		line := r.where + " names " + classfile.JavaName(r.provider)
		if fault := s.fault(r.provider); fault != "" {
			if line += ", which " + fault; faulty == "" {
				faulty = line
				b.Fixes = nil
				b.fix("Correct or remove %s.", r.where)
			}
		}
		lines = append(lines, line)
	}
	b.facts("Registered providers of "+s.class.String(), lines...)
	if others := s.unregistered(registered); len(others) > 0 {
		b.facts("Implementations that are present but not registered", others...)
		b.fix("List the providers in %s. A build that merges or shades jars must merge and relocate these files too, as Maven Shade's ServicesResourceTransformer does.", s.file())
	}
	return faulty
}

// checkRegistrations adds to a failure that a ServiceLoader threw or passed on.
func (b builder) checkRegistrations(raised *rt.Raised) {
	for _, lookup := range slices.Backward(b.machine.Journal.Lookups) {
		if len(raised.Classes) > 0 && lookup.Service == raised.Classes[0] {
			if faulty := b.describeService(b.serviceOf(lookup.Service, lookup.Loader)); faulty != "" {
				b.Kind, b.Cause = BrokenService, faulty
			}
			return
		}
	}
}

// unregisteredServices looks, in a program that failed for no known reason, for providers that its look-ups could not see.
func (e *Explainer) unregisteredServices(unexplained bool) (findings []finding) {
	for _, lookup := range e.machine.Journal.Lookups {
		if !unexplained {
			break
		}
		s := e.serviceOf(lookup.Service, lookup.Loader)
		registered := s.registrations()
		// The JDK looks for many services that no program means to provide.
		if byProgram := len(lookup.Stack) > 1 && lookup.Stack[1].Code.IsProgram(); (byProgram || len(registered) > 0 || !s.class.Loader.IsJDK()) && len(s.unregistered(registered)) > 0 {
			findings = append(findings, finding{suspect, []string{s.class.Name}, func() *Explanation { return e.explainUnregistered(s, lookup) }})
		}
	}
	return findings
}

func (e *Explainer) explainUnregistered(s service, lookup *rt.ServiceLookup) *Explanation {
	b := e.begin(BrokenService)
	node := b.root(BrokenService, s.class, "%v has implementations that no services file registers", s.class)
	b.Symptom = fmt.Sprintf("A ServiceLoader may have missed providers of %v", s.class)
	b.describeService(s)
	at := ownFrame(lookup.Stack)
	node = b.link(node, b.at(at, Step, at.Code.Method.String()+" does not see them").because("it asks a ServiceLoader").during(lookup.Moment))
	for _, uncaught := range e.machine.Journal.Uncaught[:min(1, len(e.machine.Journal.Uncaught))] {
		b.link(node, b.at(ownFrame(uncaught.Thrown[0].Trace), Symptom, headline(uncaught.Thrown[0])).because("this may follow from it").during(uncaught.Moment))
	}
	return b.Explanation
}
