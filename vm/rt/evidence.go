package rt

import (
	"errors"
	"slices"
	"strings"

	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/verify"
)

// Evidence is what the machine knew as it threw. It travels beside the
// throwable, whose message stays HotSpot's. It is a pointer to one of the types below.
type Evidence any

// Missing says that no loader found a class.
type Missing struct {
	Name  string
	Why   Cause
	Asked []*Loader // in the order of delegation
	// ByContext says that the first is the thread's context loader.
	ByContext bool
}

// Unusable says that a class was used after its initialisation had failed.
type Unusable struct {
	Class *Class
	Why   Cause
}

// Rejected says that some bytes are not a class file of the expected name that the machine can run.
type Rejected struct {
	Definition
	Why Cause
}

// NoMember says that resolution found no such field or method in Class.
type NoMember struct {
	Class            *Class
	Name, Descriptor string
}

// Unimplemented says that a receiver's class has no code for a method.
type Unimplemented struct {
	Receiver *Class
	Method   *Method
}

// Changed says that Class is not what User was compiled against. A nil User is the code that was running.
type Changed struct {
	Class, User *Class
	// Was and Is complete "it was…" and "it is…".
	Was, Is string
}

// Unverifiable says that the verifier refused a class, because the answer to Question was no, if that is set.
type Unverifiable struct {
	Class    *Class
	Question *verify.Question
}

// Miscast says that a cast failed between types that only look the same.
type Miscast struct {
	Object *Class
	// Has is the supertype of Object that resembles Wanted.
	Has, Wanted *Class
}

// Tie is a member that two classes share, which makes their loaders agree on the types in its descriptor.
type Tie struct {
	User, Holder *Class
	Member       *classfile.Member
}

// Conflict says that two loaders that a Tie binds have different classes of one name.
type Conflict struct {
	Ours, Theirs *Class
	Tie          *Tie
}

// Denied says that From may not use To, or Member of it if that is set.
type Denied struct {
	From, To *Class
	Member   *classfile.Member
}

// NoLibrary says that native code is not to be had: the file at Path, or else that of Method.
type NoLibrary struct {
	Path   string
	Method *Method
}

// Raised holds the arguments of the class library's method that threw.
type Raised struct {
	Method  *Method
	Classes []*Class
	Texts   []string
}

// WithEvidence attaches evidence to err, if it is an exception.
func WithEvidence(evidence Evidence, err error) error {
	if e, ok := errors.AsType[*Exception](err); ok {
		e.evidence = evidence
	}
	return err
}

// evidenceOf returns what is known of a throwable that is being thrown, and whether it starts a failure.
func (t *Thread) evidenceOf(throwable heap.Ref) (evidence Evidence, isAboutClasses bool) {
	class := t.Machine.ClassOf(throwable)
	if e := t.raising; e != nil && e.Class == class.Name {
		t.raising = nil
		return e.evidence, true
	}
	for ; class != nil; class = class.Super {
		if startsFailure(class.Name) {
			return t.raised(), true
		}
		switch class.Name {
		case "java/lang/VirtualMachineError": // it may have cut short the making of the one awaited
			t.raising = nil
		case classCastException:
			if t.Machine.ThrowsWithEvidence(t.Top().Code) {
				if args := t.arguments(); len(args) == 2 && args[0] != 0 && args[1] != 0 {
					evidence = miscast(t.Machine.ClassOf(args[1]), t.Machine.Mirrored(args[0]))
				}
			}
			return evidence, evidence != nil
		}
	}
	return nil, false
}

func startsFailure(class string) bool {
	switch class {
	case LinkageError, "java/util/ServiceConfigurationError", "java/lang/reflect/InaccessibleObjectException", "java/lang/IllegalAccessException":
		return true
	}
	return false
}

// isNotable reports whether the history may care about an instance that has no cause and carries no failure.
func (c *Class) isNotable() bool {
	for ; c != nil; c = c.Super {
		if startsFailure(c.Name) || c.Name == classNotFound || c.Name == invocationTarget { // whose cause is in another field
			return true
		}
	}
	return false
}

// ThrowsWithEvidence reports whether the history reads code's frame, whatever it throws.
func (m *Machine) ThrowsWithEvidence(code *Code) bool {
	return code.Method.Class == m.Known.Class && code.Method.Name == "cast"
}

// arguments returns the references among the arguments of the top frame, if it is interpreted.
func (t *Thread) arguments() (refs []heap.Ref) {
	top := t.Top()
	if top.Flags&Compiled != 0 {
		return nil
	}
	end := top.FP + heap.Addr(top.Code.Method.ArgSlots())*SlotSize
	Location{top.Code, top.PC}.EachSlot(top.FP, end, func(at heap.Addr, kind bytecode.Kind) {
		if kind == bytecode.Ref {
			refs = append(refs, *t.Machine.Heap.RefAt(at))
		}
	})
	return refs
}

func (t *Thread) raised() Evidence {
	m, code := t.Machine, t.Top().Code
	if code.Hidden || code.Method.Class.Loader != m.Boot {
		return nil
	}
	raised := &Raised{Method: code.Method}
	for _, arg := range t.arguments() {
		switch {
		case arg == 0:
		case m.ClassOf(arg) == m.Known.Class:
			raised.Classes = append(raised.Classes, m.Mirrored(arg))
		case m.ClassOf(arg) == m.Known.String:
			raised.Texts = append(raised.Texts, m.GoString(arg))
		}
	}
	return raised
}

// Twin returns the name that a class has on the other side of the move from javax to jakarta, or "".
func Twin(name string) string {
	if rest, ok := strings.CutPrefix(name, "javax/"); ok {
		return "jakarta/" + rest
	} else if rest, ok := strings.CutPrefix(name, "jakarta/"); ok {
		return "javax/" + rest
	}
	return ""
}

// miscast returns the evidence for a failed cast, or nil for an ordinary one.
func miscast(object, wanted *Class) Evidence {
	wanted = wanted.Element()
	twin := Twin(wanted.Name)
	resembles := func(c *Class) bool { return c != wanted && (c.Name == wanted.Name || c.Name == twin) }
	for c := range object.Element().Ancestry() {
		if resembles(c) {
			return &Miscast{object, c, wanted}
		}
	}
	if all := object.Element().AllInterfaces; slices.ContainsFunc(all, resembles) {
		return &Miscast{object, all[slices.IndexFunc(all, resembles)], wanted}
	}
	return nil
}

// changedKind is the evidence that c went from class to interface, or back, since user was compiled.
func changedKind(c, user *Class) *Changed {
	if c.IsInterface() {
		return &Changed{c, user, "a class", "an interface"}
	}
	return &Changed{c, user, "an interface", "a class"}
}

// changedStaticness is the evidence that a member of c has gained or lost its static.
func changedStaticness(c *Class, member *classfile.Member) *Changed {
	static := member.Flags.Has(classfile.Static)
	return &Changed{Class: c, Was: "a type whose " + member.Name + " is " + staticness(!static), Is: "one where it is " + staticness(static)}
}
