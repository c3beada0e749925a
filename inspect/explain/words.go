package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"jdbg/inspect"
	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/npe"
	"jdbg/vm/rt"
)

// How places, throwables and the uses of a class are put into words.

func placeOf(at rt.Location) *Place {
	if at.Code == nil {
		return nil
	}
	return &Place{Method: at.Code.Method.String(), Offset: at.BCI(), File: at.Code.Pool.File.SourceFile(), Line: max(0, at.Line())}
}

// ownFrame returns the innermost location in the program's own code, or else the innermost.
func ownFrame(stack []rt.Location) rt.Location {
	if i := slices.IndexFunc(stack, func(at rt.Location) bool { return at.Code.IsProgram() }); i >= 0 {
		return stack[i]
	} else if len(stack) > 0 {
		return stack[0]
	}
	return rt.Location{}
}

// ownClass returns the class of ownFrame, or nil.
func ownClass(stack []rt.Location) *rt.Class { return classAt(ownFrame(stack)) }

func classAt(at rt.Location) *rt.Class {
	if at.Code == nil {
		return nil
	}
	return at.Code.Method.Class
}

// initializerFrame returns where a class's initialiser is on a stack, or zero.
func initializerFrame(stack []rt.Location, c *rt.Class) rt.Location {
	if i := slices.IndexFunc(stack, func(at rt.Location) bool { return at.Code.Method == c.Initializer() }); i >= 0 {
		return stack[i]
	}
	return rt.Location{}
}

// about starts a link that is about a class.
func (e *Explainer) about(c *rt.Class, role Role, title string) Link {
	link := Link{Role: role, Title: title}
	if c != nil {
		link.Class, link.Source, link.Loader = c.String(), e.files.labelOf(c), e.loaderName(c.Loader)
	}
	return link
}

// at starts a link that is about what some code did.
func (e *Explainer) at(at rt.Location, role Role, title string) Link {
	link := e.about(classAt(at), role, title)
	link.Place = placeOf(at)
	return link
}

func (l Link) because(reason string) Link {
	l.Reason = reason
	return l
}

func (l Link) during(m rt.Moment) Link {
	l.Thread, l.Millis = m.ThreadName, millis(m.Time)
	return l
}

func (e *Explainer) loaderName(l *rt.Loader) string {
	return strings.ReplaceAll(e.machine.LoaderName(l), "'", "")
}

// withSource spells a class and where it came from.
func (e *Explainer) withSource(c *rt.Class) string {
	return fmt.Sprintf("%v (%s)", c, e.files.labelOf(c))
}

// describeMoment says who did something, where and when.
func describeMoment(m *rt.Moment) string {
	return fmt.Sprintf("at %v, on thread %s, %s into the run", placeOf(ownFrame(m.Stack)), m.ThreadName, describeMillis(millis(m.Time)))
}

func describeMillis(ms float64) string {
	if ms >= 10_000 {
		return fmt.Sprintf("%.1f s", ms/1000)
	}
	return fmt.Sprintf("%.0f ms", ms)
}

// message is what getMessage would say, if it is not overridden.
func message(t rt.Throwable) string {
	if t.Message == "" && t.Class.Name == "java/lang/NullPointerException" && len(t.Trace) > 0 && t.Trace[0].Code.Body != nil {
		return npe.Message(t.Trace[0].Code.Body, t.Trace[0].BCI())
	}
	return t.Message
}

// headline spells a throwable on one line.
func headline(t rt.Throwable) string {
	const width = 240
	name := inspect.ShortName(t.Class.String())
	text, _, _ := strings.Cut(message(t), "\n")
	if chars := []rune(text); len(chars) > width {
		text = string(chars[:width]) + inspect.Ellipsis
	}
	if text == "" {
		return name
	}
	return name + ": " + text
}

func describeThrown(thrown []rt.Throwable) []Throwable {
	const frames = 40
	described := make([]Throwable, len(thrown))
	for i, t := range thrown {
		described[i] = Throwable{Class: t.Class.String(), Message: message(t), Stack: []*Place{}, Omitted: max(0, len(t.Trace)-frames)}
		for _, at := range t.Trace[:min(frames, len(t.Trace))] {
			described[i].Stack = append(described[i].Stack, placeOf(at))
		}
	}
	return described
}

// use is some code's need of a class or member.
type use struct {
	at   rt.Location // zero if no code was involved
	verb string      // such as "reads Config.URL"
}

// useAt describes what the instruction at a location does, or else says that it needs a class.
func useAt(at rt.Location, name string) use {
	if at.Code == nil || at.Code.Body == nil {
		return use{at, "needs " + name}
	}
	in, pool := at.Code.Body.Instrs[at.PC], &at.Code.Pool.File.Pool
	member := func() string {
		class, member, _ := pool.Ref(int(in.A))
		return classfile.JavaName(pool.Text(class)) + "." + member
	}
	class := func() string { return classfile.JavaName(pool.Text(int(in.A))) }
	switch in.Op {
	case bytecode.Getstatic, bytecode.Getfield:
		return use{at, "reads " + member()}
	case bytecode.Putstatic, bytecode.Putfield:
		return use{at, "assigns " + member()}
	case bytecode.Invokestatic, bytecode.Invokevirtual, bytecode.Invokespecial, bytecode.Invokeinterface:
		return use{at, "calls " + member()}
	case bytecode.New:
		return use{at, "makes a new " + class()}
	case bytecode.Checkcast:
		return use{at, "casts to " + class()}
	case bytecode.Instanceof:
		return use{at, "tests for an instance of " + class()}
	case bytecode.Invokedynamic:
		return use{at, "links a call site that needs " + name}
	}
	return use{at, "refers to " + name}
}

// useOf describes why a class was wanted.
func useOf(why rt.Cause, name string) use {
	by := cmp.Or(why.Caller, why.At)
	switch {
	case why.Reason == rt.AsSupertype:
		return use{verb: inherits(why.For, name)}
	case why.Reason == rt.ByMachine || why.At.Code == nil:
		return use{verb: "is needed by the machine"}
	case by.Code.Body == nil && why.Caller.Code == nil && (why.Reason == rt.ByName || why.Reason == rt.ByDefinition):
		return use{verb: "is asked for by name, by the JDK"}
	case why.Reason == rt.ByVerifier:
		return use{by, "has " + why.For.String() + " verified, which loads " + name}
	case why.Reason == rt.ByReflection:
		return use{by, "inspects " + why.For.String() + ", whose members mention " + name}
	case why.Reason == rt.ByName || why.Reason == rt.ByDefinition || why.At.Code.Method.Name == "forName0":
		return use{by, "asks for " + name + " by name"}
	case why.At != by && why.At.Code.Body == nil:
		return use{by, useAt(by, name).verb + ", which needs " + name}
	}
	return useAt(why.At, name)
}

func inherits(c *rt.Class, super string) string {
	direct := slices.ContainsFunc(c.File.Interfaces, func(name string) bool { return classfile.JavaName(name) == super })
	if c.IsInterface() || !direct && classfile.JavaName(c.File.Super) == super {
		return "extends " + super
	}
	return "implements " + super
}

// sentence spells the use with its subject.
func (u use) sentence() string {
	if u.at.Code == nil {
		return "it " + u.verb
	}
	if class := classAt(u.at); class.Hidden && class.History.Loaded.Caller.Code != nil {
		return "a lambda or method reference from " + placeOf(class.History.Loaded.Caller).String() + " " + u.verb
	}
	return placeOf(u.at).String() + " " + u.verb
}

// trigger says what started a class's initialisation.
func trigger(c *rt.Class) string {
	switch why := c.History.Initialized; {
	case why.Reason == rt.AsSupertype:
		return why.For.String() + " " + inherits(why.For, c.String())
	case why.At.Code == nil:
		return "the machine needs it to start the program"
	default:
		return useOf(why, c.String()).sentence()
	}
}

// signature spells a field or method of a class.
func signature(class, name, descriptor string) string {
	if strings.HasPrefix(descriptor, "(") {
		return rt.Signature(class+"."+name, descriptor)
	}
	return classfile.JavaType(descriptor) + " " + class + "." + name
}

// javaRelease names the release whose class files have a major version.
func javaRelease(major uint16) int { return int(major) - 44 }

// list joins names as a sentence does.
func list(names []string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
