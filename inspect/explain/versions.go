package explain

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"jdbg/vm/classfile"
	"jdbg/vm/rt"
	"jdbg/vm/verify"
)

// Code that meets another version of a class than it was compiled against.

// fixVersion advises on a supplier that is not the version which a user, who may be nil, expects.
func (b builder) fixVersion(user *rt.Class, supplier *jar) {
	from := b.files.of(user)
	switch {
	case supplier == nil && from != nil:
		b.fix("Use a version of %s that supports Java %d.", b.files.label(from), b.machine.JDK.Feature)
	case supplier == nil:
	case from == nil:
		b.fix("Use another version of %s.", b.files.label(supplier))
	case from == supplier:
		b.fix("The classes in %s were not all compiled together: rebuild it from clean.", b.files.label(from))
	default:
		for _, dependency := range from.describe().Dependencies {
			if dependency.Name == supplier.describe().Name && isLiteral(dependency.Version) && dependency.Version != supplier.version() {
				b.fix("Use %v in place of %s: the pom.xml in %s asks for it.", dependency, b.files.label(supplier), b.files.label(from))
				return
			}
		}
		b.fix("Use the version of %s that %s was built against, or rebuild %[2]s against this one.", b.files.label(supplier), b.files.label(from))
	}
}

// copies lists the other copies of a class, on its path and beside it, with a
// verdict on each. It advises one that suits, and reports whether there was any.
func (b builder) copies(c *rt.Class, judge func(*classfile.Class) (verdict string, suits bool)) (advised bool) {
	own := b.files.of(c)
	if own == nil {
		return false
	}
	visible := b.files.visibleTo(c.Loader)
	var lines []string
	for _, j := range having(slices.Concat(visible, b.files.beside(visible)), c.Name) {
		file := j.class(c.Name)
		if j == own || file == nil {
			continue
		}
		verdict, suits := judge(file)
		if bytes.Equal(file.Bytes, c.File.Bytes) {
			verdict = "is identical"
		}
		shadowed := slices.Contains(visible, j)
		if shadowed {
			lines = append(lines, fmt.Sprintf("%s is shadowed by %s, and its copy %s", b.files.path(j), b.files.label(own), verdict))
		} else if suits {
			lines = append(lines, fmt.Sprintf("%s is not on the class path, and its copy %s", b.files.path(j), verdict))
		}
		if suits && !advised && shadowed {
			b.fix("Remove %s from the class path, or put %s before it.", b.files.label(own), b.files.label(j))
		} else if suits && !advised {
			b.fix("Use %s in place of %s.", b.files.path(j), b.files.label(own))
		}
		advised = advised || suits
	}
	b.facts("Other copies of "+c.String(), lines...)
	return advised
}

func differs(*classfile.Class) (string, bool) { return "differs", false }

func membersOf(file *classfile.Class) []classfile.Member {
	return slices.Concat(file.Fields, file.Methods)
}

func declares(file *classfile.Class, name, descriptor string) bool {
	return slices.ContainsFunc(membersOf(file), func(m classfile.Member) bool {
		return m.Is(name, descriptor) && (!m.Flags.Has(classfile.Abstract) || file.Flags.Has(classfile.Abstract))
	})
}

// supertypes lists a class and all that it inherits from, but Object.
func supertypes(c *rt.Class) []*rt.Class {
	return slices.DeleteFunc(slices.Concat(slices.Collect(c.Ancestry()), c.AllInterfaces), func(c *rt.Class) bool { return c.Super == nil || c.File == nil })
}

func (b builder) hierarchy(c *rt.Class) {
	var lines []string
	for _, super := range supertypes(c) {
		lines = append(lines, super.Kind()+" "+b.withSource(super))
	}
	b.facts("The hierarchy of "+c.String()+", as loaded", lines...)
}

func (b builder) missingMember(f *rt.Failure, evidence *rt.NoMember) int {
	c, user := evidence.Class, ownClass(f.Thrown[0].Trace)
	wanted := signature(c.String(), evidence.Name, evidence.Descriptor)
	node := b.root(MissingMember, c, "%s has no %s", b.files.labelOf(c), wanted)
	params, _, isMethod := strings.Cut(evidence.Descriptor, ")")
	var nearest []string
	var otherResult string
	for _, super := range supertypes(c) {
		for _, m := range membersOf(super.File) {
			alike := strings.EqualFold(m.Name, evidence.Name) || m.Descriptor == evidence.Descriptor && oneEditApart(m.Name, evidence.Name)
			if !alike || m.Name == "<init>" && super != c {
				continue
			}
			nearest = append(nearest, signature(super.String(), m.Name, m.Descriptor))
			if isMethod && m.Name == evidence.Name && strings.HasPrefix(m.Descriptor, params+")") {
				otherResult = cmp.Or(otherResult, classfile.JavaType(classfile.Result(m.Descriptor)))
			}
		}
	}
	b.facts("Nearest signatures", nearest...)
	if otherResult != "" {
		b.Cause += fmt.Sprintf("; only the return type differs, which there is %s", otherResult)
		b.Chain[node].Title = b.Cause
	}
	b.hierarchy(c)
	advised := false
	for _, super := range supertypes(c) {
		advised = b.copies(super, func(file *classfile.Class) (string, bool) {
			has := declares(file, evidence.Name, evidence.Descriptor)
			return hasOrLacks(has) + " " + evidence.Name, has
		}) || advised
	}
	switch {
	case advised:
	case c.Loader.IsJDK() && b.files.of(user) != nil:
		b.fix("%s was compiled against another JDK's class library. Rebuild it with `javac --release %d`: -source and -target alone do not choose the library.",
			b.files.labelOf(user), min(b.machine.JDK.Feature, max(8, javaRelease(user.File.Major))))
	default:
		b.fixVersion(user, b.files.of(c))
	}
	return node
}

func (b builder) unimplemented(evidence *rt.Unimplemented) int {
	receiver, method := evidence.Receiver, evidence.Method
	node := b.root(Unimplemented, method.Class, "%s declares %s, which %s does not implement",
		b.files.labelOf(method.Class), signature(method.Class.String(), method.Name, method.Descriptor), b.withSource(receiver))
	b.hierarchy(receiver)
	implementer := receiver
	if receiver.Hidden && receiver.History.Loaded.Caller.Code != nil { // a lambda is as old as the code that made it
		implementer = classAt(receiver.History.Loaded.Caller)
	}
	advised := b.copies(receiver, func(file *classfile.Class) (string, bool) {
		has := declares(file, method.Name, method.Descriptor)
		return hasOrLacks(has) + " " + method.Name, has
	})
	b.copies(method.Class, differs)
	if behind, api := b.files.labelOf(implementer), b.files.labelOf(method.Class); behind == api {
		b.fixVersion(implementer, b.files.of(method.Class))
	} else if !advised {
		b.fix("%s is behind: it was built against an older %v. Upgrade it to match %s.", behind, method.Class, api)
	}
	return b.link(node, b.about(receiver, Step, receiver.String()+" has no code for "+method.Name).because("it was compiled before the method was added"))
}

func (b builder) changedClass(f *rt.Failure, evidence *rt.Changed) int {
	c, user := evidence.Class, cmp.Or(evidence.User, ownClass(f.Thrown[0].Trace))
	node := b.root(ChangedClass, c, "%v was %s when %v was compiled, but in %s it is %s", c, evidence.Was, user, b.files.labelOf(c), evidence.Is)
	advised := b.copies(c, func(file *classfile.Class) (string, bool) {
		if file.Flags.Has(classfile.Interface) == c.IsInterface() {
			return differs(file)
		} else if c.IsInterface() {
			return "is a class", true
		}
		return "is an interface", true
	})
	if !advised {
		b.fixVersion(user, b.files.of(c))
	}
	return node
}

func (b builder) unverifiable(f *rt.Failure, evidence *rt.Unverifiable) int {
	c, q := evidence.Class, evidence.Question
	var from, to *rt.Class
	if q != nil && (q.Kind == verify.Assignable || q.Kind == verify.Ancestor) {
		from, to = c.Loader.Classes[cmp.Or(q.From, c.Name)], c.Loader.Classes[q.To]
	}
	if from == nil || to == nil {
		b.fix("Rebuild %s, and check any tool that generates or rewrites its classes.", b.files.labelOf(c))
		return b.root(Malformed, c, "the bytecode of %s is not safe: %s", b.withSource(c), headline(f.Thrown[0]))
	}
	// The supplier is the last class in the ancestry that is not the user's or the JDK's: its superclass is what changed.
	supplier := from
	for super := range from.Ancestry() {
		if !super.Loader.IsJDK() && b.files.of(super) != b.files.of(c) {
			supplier = super
			break
		}
	}
	node := b.root(ChangedClass, from, "a version mismatch, not corrupt bytecode: %v was a subclass of %v when %v was compiled, but with %s it is not",
		from, to, c, b.files.labelOf(supplier))
	b.hierarchy(from)
	b.facts("The type expected", to.Kind()+" "+b.withSource(to))
	advised := b.copies(supplier, func(file *classfile.Class) (string, bool) {
		return "extends " + classfile.JavaName(file.Super), file.Super != supplier.File.Super
	})
	if !advised {
		b.fixVersion(c, b.files.of(supplier))
	}
	link := b.about(c, Step, c.String()+" could not be verified").because(describeQuestion(c, q))
	link.Place = placeOfQuestion(c, q)
	return b.link(node, link)
}

func (b builder) denied(evidence *rt.Denied) int {
	from, to := evidence.From, evidence.To
	switch {
	case evidence.Member != nil || !to.Flags.Has(classfile.Public):
	case !from.Module.CanRead(to.Module):
		reads := cmp.Or(to.Module.Name, allUnnamed)
		if to.Module.Name != "" {
			b.fix("Add `requires %s;` to module %s.", reads, from.Module.Name)
		}
		b.fix("Run with --add-reads %s=%s.", from.Module.Name, reads)
		where := "on the class path"
		if b.files.of(to) != nil && slices.Contains(b.files.modulePath(), b.files.of(to)) {
			where = "on the module path"
		} else if to.Module.Name != "" {
			where = "resolved"
		}
		return b.root(Inaccessible, to, "module %s does not read %s, which is %s and has %s", from.Module.Name, moduleName(to.Module), where, b.withSource(to))
	default:
		return b.closedPackage(from, to, "export")
	}
	what := to.String()
	if m := evidence.Member; m != nil {
		what = signature(to.String(), m.Name, m.Descriptor)
	}
	if from.Package() == to.Package() && from.Loader != to.Loader {
		b.fix("Put %s and %s under the same loader.", b.files.labelOf(from), b.files.labelOf(to))
		return b.root(Inaccessible, to, "%v and %v have one package name but two loaders, %s and %s, so %s is out of reach",
			from, to, b.loaderName(from.Loader), b.loaderName(to.Loader), what)
	}
	b.copies(to, differs)
	b.fixVersion(from, b.files.of(to))
	return b.root(ChangedClass, to, "%s was accessible when %v was compiled, but in %s it is not", what, from, b.files.labelOf(to))
}

const allUnnamed = "ALL-UNNAMED"

func moduleName(m *rt.Module) string {
	if m.Name == "" {
		return "the unnamed module"
	}
	return "module " + m.Name
}

// closedPackage explains a module's refusal to export or open a package.
func (b builder) closedPackage(from, to *rt.Class, verb string) int {
	pkg := classfile.JavaName(to.Package())
	b.fix("Run with --add-%ss %s/%s=%s.", verb, to.Module.Name, pkg, cmp.Or(from.Module.Name, allUnnamed))
	if to.Loader.IsJDK() {
		b.fix("Or upgrade %s to a version that does not reach into the JDK's internals.", b.files.labelOf(from))
	} else {
		b.fix("Or add `%ss %s;` to module %s.", verb, pkg, to.Module.Name)
	}
	return b.root(Inaccessible, to, "module %s does not %s %s to %s, from which %s uses %v", to.Module.Name, verb, pkg, moduleName(from.Module), b.withSource(from), to)
}
