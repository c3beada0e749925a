package rt

import (
	"fmt"
	"slices"
	"strings"

	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
)

// Access control (JVMS 5.4.4), in HotSpot's words.

// mayAccessAnything reports whether c is exempt: the boot loader's classes were
// compiled together, and reflection's accessors exist to get round the rules.
func (c *Class) mayAccessAnything() bool {
	return c.Loader.ID == 0 || c.Loader.IsReflective() || c.IsTrusted()
}

// CanRead reports whether the module reads another.
func (from *Module) CanRead(to *Module) bool {
	return from == to || from.Name == "" || to.Name == "java.base" || from.Reads[to] || to.Name == "" && from.ReadsAllUnnamed
}

// ExportsTo reports whether c's package is exported to a module.
func (c *Class) ExportsTo(module *Module) bool {
	if c.Module == module || c.Module.Name == "" || c.Module.Open {
		return true
	}
	pkg := c.Loader.Packages[c.Package()]
	return pkg != nil && (pkg.ExportedToAll || pkg.ExportedTo[module] || pkg.ExportedUnnamed && module.Name == "")
}

func (c *Class) canAccess(to *Class) bool {
	return c.mayAccessAnything() || to.File == nil || c.SamePackage(to) ||
		to.Flags.Has(classfile.Public) && c.Module.CanRead(to.Module) && to.ExportsTo(c.Module)
}

// classAccess reports whether from may use a class. If modules forbid it, it also says why.
func (m *Machine) classAccess(from, to *Class) (allowed bool, moduleProblem string) {
	var because string
	switch {
	case from.canAccess(to):
		return true, ""
	case !to.Flags.Has(classfile.Public):
		return false, ""
	case !from.Module.CanRead(to.Module):
		because = m.moduleName(from.Module) + " does not read " + m.moduleName(to.Module)
	default:
		because = m.moduleName(to.Module) + " does not export " + classfile.JavaName(to.Package()) + " to " + m.moduleName(from.Module)
	}
	return false, fmt.Sprintf("class %v (in %s) cannot access class %v (in %s) because %s", from, m.moduleName(from.Module), to, m.moduleName(to.Module), because)
}

func (m *Machine) moduleName(module *Module) string {
	if module.Name != "" {
		return "module " + module.Name
	}
	return fmt.Sprintf("unnamed module @0x%x", m.IdentityHash(m.Heap.Get(module.Object)))
}

// CheckClassAccess fails if from may not use a class or array type.
func (m *Machine) CheckClassAccess(from, to *Class) error {
	to = to.Element()
	switch allowed, problem := m.classAccess(from, to); {
	case allowed:
		return nil
	case problem != "":
		return WithEvidence(&Denied{From: from, To: to}, Throw(IllegalAccessError, "%s", problem))
	default:
		return WithEvidence(&Denied{From: from, To: to}, Throw(IllegalAccessError, "failed to access class %v from class %v (%s)", to, from, m.Whereabouts(to, from)))
	}
}

// reaches reports whether c may use a member of holder that is not private, named through a class.
func (c *Class) reaches(named, holder *Class, flags classfile.Flags) bool {
	if flags.Has(classfile.Public) || c.SamePackage(holder) {
		return true
	}
	return flags.Has(classfile.Protected) && c.IsSubtypeOf(holder) &&
		(flags.Has(classfile.Static) || c.IsSubtypeOf(named) || named.IsSubtypeOf(c))
}

// CheckMemberAccess fails if from may not use a field or method of holder that
// it looked up in named. For a method it also imposes loader constraints; a
// field's wait until its class is initialised.
func (t *Thread) CheckMemberAccess(from, named, holder *Class, member *classfile.Member) error {
	if from == holder || from.mayAccessAnything() {
		return nil
	}
	allowed := named.IsArray() && member.Name == "clone" || from.reaches(named, holder, member.Flags)
	if member.Flags.Has(classfile.Private) {
		var err error
		if allowed, err = t.AreNestmates(from, holder); err != nil {
			return err
		}
	}
	if !allowed {
		return t.Machine.deniedMember(from, holder, member)
	}
	if !isMethod(member) {
		return nil
	}
	return t.Machine.constrainUse(from, named, holder, member)
}

// AreNestmates reports whether two classes have the same nest host.
func (t *Thread) AreNestmates(a, b *Class) (bool, error) {
	first, err := t.NestHost(a)
	if err != nil {
		return false, err
	}
	second, err := t.NestHost(b)
	return first == second, err
}

func isMethod(member *classfile.Member) bool { return member.Descriptor[0] == '(' }

func (m *Machine) deniedMember(from, holder *Class, member *classfile.Member) error {
	what := "field " + holder.String() + "." + member.Name
	if isMethod(member) {
		what = "method '" + member.External(holder.String()) + "'"
	}
	var nestProblems []string
	switch {
	case member.Flags.Has(classfile.Protected):
		what = "protected " + what
	case member.Flags.Has(classfile.Private):
		what = "private " + what
		nestProblems = slices.DeleteFunc([]string{from.nestProblem, holder.nestProblem}, func(s string) bool { return s == "" })
	}
	if member.Flags.Has(classfile.Abstract) {
		what = "abstract " + what
	}
	message := fmt.Sprintf("class %v tried to access %s (%s)", from, what, m.Whereabouts(from, holder))
	if len(nestProblems) > 0 {
		message += ", (" + strings.Join(nestProblems, ", ") + ")"
	}
	return WithEvidence(&Denied{from, holder, member}, Throw(IllegalAccessError, "%s", message))
}

// whyNotInNest returns what is wrong with c's claim to a host, which is nil if it failed to resolve, or "".
func (m *Machine) whyNotInNest(c, host *Class) string {
	reason := "current type is not listed as a nest member"
	switch index := c.File.NestHost(); {
	case host == nil:
		_, failure := c.Pool.outcome(index)
		class, message, _ := strings.Cut(failure.Error(), ": ")
		return fmt.Sprintf("Nest host resolution of %v with host %s failed: %s: %s", c, c.File.Pool.Text(index), classfile.JavaName(class), message)
	case !host.SamePackage(c):
		reason = "types are in different packages"
	case host.File != nil && slices.ContainsFunc(host.File.NestMembers(), c.isNamedBy(host)):
		return ""
	}
	return fmt.Sprintf("Type %v (loader: %s) is not a nest member of type %v (loader: %s): %s", c, m.LoaderName(c.Loader), host, m.LoaderName(host.Loader), reason)
}

// isNamedBy returns a test of whether an index in another class's pool has c's name.
func (c *Class) isNamedBy(other *Class) func(index int) bool {
	return func(index int) bool { return other.File.Pool.Text(index) == c.Name }
}

// checkHandleTarget resolves the member behind a method handle constant, so that
// a failure is the one that an instruction would meet. java.lang.invoke rewords them.
func (t *Thread) checkHandleTarget(p *Pool, index int, holder *Class) error {
	kind, ref := p.File.Pool.MethodHandle(index)
	_, name, descriptor := p.File.Pool.Ref(ref)
	switch tag := p.File.Pool.Tag(ref); {
	case tag == classfile.TagFieldref && holder.LookupField(name, descriptor) == nil:
		if holder.IsArray() {
			holder = holder.Super
		}
		return WithEvidence(&NoMember{holder, name, descriptor}, t.Machine.NoSuchField(holder, name, descriptor))
	case tag == classfile.TagFieldref:
		return nil
	case holder.IsInterface() != (tag == classfile.TagInterfaceMethodref):
		tags := map[bool]string{false: "CONSTANT_MethodRef", true: "CONSTANT_InterfaceMethodRef"}
		return WithEvidence(changedKind(holder, p.Class), Throw(IncompatibleClassChangeError,
			"Inconsistent constant pool data in classfile for class %s. Method '%s' at index %d is %s and should be %s",
			holder.Name, Signature(name, descriptor), index, tags[!holder.IsInterface()], tags[holder.IsInterface()]))
	case p.Class.mayAccessAnything() || p.Class.Loader.IsJDK() && holder.Package() == "java/lang/invoke":
		return nil
	}
	if method := holder.LookupMethod(name, descriptor); method != nil && method.IsPolymorphic() { // which java.lang.invoke knows by name
		if kind == classfile.RefInvokeVirtual {
			return nil
		}
		return NoSuchMethod(holder, name, descriptor)
	}
	op := bytecode.Invokestatic
	switch kind {
	case classfile.RefInvokeVirtual:
		op = bytecode.Invokevirtual
	case classfile.RefInvokeInterface:
		op = bytecode.Invokeinterface
	}
	entry, err := t.ResolveMethod(p, ref, op)
	if err != nil {
		return err
	}
	switch method := entry.Method; {
	case method.IsStatic() && kind != classfile.RefInvokeStatic && holder.IsInterface():
		return NotAnInstanceMethod(method, descriptor)
	case method.IsStatic() != (kind == classfile.RefInvokeStatic):
		return WrongStaticness(method, descriptor)
	case kind != classfile.RefInvokeSpecial:
		return nil
	case holder.IsInterface() && holder != p.Class && !slices.Contains(p.Class.Interfaces, holder):
		where := "in an indirect"
		if t.Machine.Release.AsksForDirectSuperinterface {
			where = "not in a direct"
		}
		return Throw(IncompatibleClassChangeError, "Interface method reference: '%s', is %s superinterface of %v", Signature(method.String(), descriptor), where, p.Class)
	}
	_, err = selectSpecial(p.Class, holder, entry.Method)
	return err
}

// checkFinalUpdate fails if a method may not assign a field that it looked up in named.
func checkFinalUpdate(method *Method, named *Class, f *Field) error {
	from, initializer := method.Class, "<init>"
	if f.IsStatic() {
		initializer = "<clinit>"
	}
	const update = "Update to %s final field %v.%s attempted from a different "
	switch {
	case !f.Flags.Has(classfile.Final) || from.mayAccessAnything():
		return nil
	case from != f.Class:
		return Throw(IllegalAccessError, update+"class (%v) than the field's declaring class", staticness(f.IsStatic()), named, f.Name, from)
	case from.File.Major >= classfile.Java9 && method.Name != initializer:
		return Throw(IllegalAccessError, update+"method (%s) than the initializer method %s ", staticness(f.IsStatic()), named, f.Name, method.Name, initializer)
	}
	return nil
}
