package rt

import (
	"cmp"
	"slices"
	"strings"

	"jdbg/vm/classfile"
)

// The verifier compares types by name. So when classes of two loaders share a
// field or method, each name in its descriptor must mean one class to both, or
// an object could be taken for one with another layout (JVMS 5.3.4).

// constraint limits what a name may come to mean to a loader that has not loaded it yet.
type constraint struct {
	class *Class    // the only meaning left, or else nil and
	peers []*Loader // the loaders that must agree, none of which has one
	tie   *Tie      // the first link that imposed it
}

func (l *Loader) meaning(name string) *Class {
	if c := l.Classes[name]; c != nil && c.State != Parsed {
		return c
	}
	return l.constraints[name].class
}

// bind fixes the meaning of c's name for the loader and all that must agree with it.
func (l *Loader) bind(c *Class, tie *Tie) {
	old := l.constraints[c.Name]
	l.constraints[c.Name] = constraint{class: c, tie: cmp.Or(old.tie, tie)}
	for _, peer := range old.peers {
		if peer.constraints[c.Name].class == nil {
			peer.bind(c, tie)
		}
	}
}

// agree makes two loaders agree on a name, unless it is too late.
func agree(tie *Tie, name string) bool {
	a, b := tie.User.Loader, tie.Holder.Loader
	switch ours, theirs := a.meaning(name), b.meaning(name); {
	case ours != nil && theirs != nil:
		return ours == theirs
	case ours != nil:
		b.bind(ours, tie)
	case theirs != nil:
		a.bind(theirs, tie)
	case !slices.Contains(a.constraints[name].peers, b):
		a.constraints[name] = constraint{peers: append(a.constraints[name].peers, b), tie: cmp.Or(a.constraints[name].tie, tie)}
		b.constraints[name] = constraint{peers: append(b.constraints[name].peers, a), tie: cmp.Or(b.constraints[name].tie, tie)}
	}
	return true
}

// contestedTypes lists the descriptors within a member's that loaders could
// disagree on. Only the JDK defines classes in java.*.
func contestedTypes(member *classfile.Member) (types []string) {
	add := func(descriptor string) {
		if element := strings.TrimLeft(descriptor, "["); element[0] == 'L' && !strings.HasPrefix(element, "Ljava/") {
			types = append(types, descriptor)
		}
	}
	if !isMethod(member) {
		add(member.Descriptor)
		return types
	}
	for param := range classfile.Params(member.Descriptor) {
		add(param)
	}
	add(classfile.Result(member.Descriptor))
	return types
}

// constrain makes two classes' loaders agree on a member's types. It returns the first on which they cannot, or "".
func constrain(a, b *Class, member *classfile.Member) string {
	if a.Loader == b.Loader || a.IsTrusted() {
		return ""
	}
	for _, descriptor := range contestedTypes(member) {
		if element, _ := nameOfType(strings.TrimLeft(descriptor, "[")); !agree(&Tie{a, b, member}, element) {
			name, _ := nameOfType(descriptor)
			return classfile.JavaName(name)
		}
	}
	return ""
}

// conflict is the evidence for a contested type that constrain returned.
func conflict(user, holder *Class, member *classfile.Member, contested string) *Conflict {
	name, _ := strings.CutSuffix(strings.ReplaceAll(contested, ".", "/"), ";")
	if strings.HasPrefix(name, "[") {
		name = strings.TrimLeft(name, "[")[1:]
	}
	return &Conflict{user.Loader.meaning(name), holder.Loader.meaning(name), &Tie{user, holder, member}}
}

// admit fails if a loader may not know c by its name, and otherwise holds its peers to that.
func (m *Machine) admit(l *Loader, c *Class) error {
	switch limit, constrained := l.constraints[c.Name]; {
	case !constrained || c.Hidden:
	case limit.class == nil || limit.class == c:
		l.bind(c, nil)
	default:
		return WithEvidence(&Conflict{c, limit.class, limit.tie}, Throw(LinkageError, "loader constraint violation: loader %s wants to load %s %v. A different %s with the same name was previously loaded by %s. (%s)",
			m.LoaderName(l), c.Kind(), c, limit.class.Kind(), m.LoaderName(limit.class.Loader), m.lineage(limit.class)))
	}
	return nil
}

// lineage says where classes are, with their loaders' parents.
func (m *Machine) lineage(classes ...*Class) string {
	places := make([]string, len(classes))
	for i, c := range classes {
		if places[i] = m.Whereabouts(c); !c.Loader.IsJDK() && !c.Loader.isApplication() {
			parent := m.LoaderOf(m.Object(m.Heap.Get(c.Loader.Object)).Ref("parent"))
			places[i] += ", parent loader " + m.LoaderName(parent)
		}
	}
	return strings.Join(places, "; ")
}

// constrainUse imposes the constraints for from's use of a member of holder, looked up in named.
func (m *Machine) constrainUse(from, named, holder *Class, member *classfile.Member) error {
	contested := constrain(from, holder, member)
	if contested == "" {
		return nil
	}
	ours, theirs, places := m.LoaderName(from.Loader), m.LoaderName(holder.Loader), m.lineage(from, holder)
	if !isMethod(member) {
		return WithEvidence(conflict(from, holder, member, contested), Throw(LinkageError, `loader constraint violation: when resolving field "%s" of type %s, the class loader %s of the current class, %v, `+
			"and the class loader %s for the field's defining %s, %v, have different Class objects for type %[2]s (%[8]s)",
			member.Name, contested, ours, from, theirs, holder.Kind(), holder, places))
	}
	what := "method"
	if named.IsInterface() {
		what = "interface method"
	}
	return WithEvidence(conflict(from, holder, member, contested), Throw(LinkageError, "loader constraint violation: when resolving %s '%s' the class loader %s of the current class, %v, "+
		"and the class loader %s for the method's defining class, %v, have different Class objects for the type %s used in the signature (%s)",
		what, member.External(named.String()), ours, from, theirs, holder, contested, places))
}

// constrainOverrides imposes the constraints between the methods that c selects and those that they stand in for.
func (m *Machine) constrainOverrides(c *Class) error {
	if c.mayAccessAnything() || c.IsInterface() || c.Super == nil {
		return nil
	}
	for i, inherited := range c.Super.vtable {
		own, super := c.vtable[i], inherited.Class
		if contested := constrain(own.Class, super, own.Member); contested != "" {
			return WithEvidence(conflict(own.Class, super, own.Member, contested), Throw(LinkageError, "loader constraint violation for class %v: when selecting overriding method '%s' the class loader %s of the selected method's type %[1]v, "+
				"and the class loader %[4]s for its super type %v have different Class objects for the type %s used in the signature (%s)",
				c, own.External(c.String()), m.LoaderName(c.Loader), m.LoaderName(super.Loader), super, contested, m.lineage(c, super)))
		}
	}
	for _, super := range c.AllInterfaces {
		for _, declared := range super.Methods {
			if err := m.constrainImplementation(c, declared); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *Machine) constrainImplementation(c *Class, declared *Method) error {
	if !declared.IsVirtual() || len(contestedTypes(declared.Member)) == 0 {
		return nil
	}
	selected, _ := c.selectInterfaceMethod(declared) // a call reports why there is none
	if selected == nil {
		return nil
	}
	super, holder := declared.Class, selected.Class
	if contested := constrain(holder, super, declared.Member); contested != "" {
		return WithEvidence(conflict(holder, super, declared.Member, contested), Throw(LinkageError, "loader constraint violation in interface itable initialization for class %v: when selecting method '%s' the class loader %s for super interface %v, "+
			"and the class loader %s of the selected method's %s, %v have different Class objects for the type %s used in the signature (%s)",
			c, declared.External(super.String()), m.LoaderName(super.Loader), super, m.LoaderName(holder.Loader), holder.Kind(), holder, contested, m.lineage(super, holder)))
	}
	return nil
}
