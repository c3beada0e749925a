package verify

import "jdbg/vm/classfile"

// ClaimKind is the form of a claim.
type ClaimKind uint8

// The forms of claim.
const (
	// Assignable claims that a From may be used as a To. From may be an array.
	Assignable ClaimKind = iota + 1
	// ProtectedField and ProtectedMethod claim that the class being verified may
	// reach a member of To through an object of type From.
	ProtectedField
	ProtectedMethod
	// Ancestor claims that To is a superclass of the class being verified.
	Ancestor
	// Mergeable claims only that the classes can be loaded, as HotSpot does where
	// paths meet in an old class file.
	Mergeable
)

// Claim is something about the class hierarchy that safety depends on.
type Claim struct {
	Kind               ClaimKind
	From, To           string // internal names
	Member, Descriptor string // for the protected kinds
}

// Question asks whether a claim holds, and says where it was first needed.
type Question struct {
	Claim
	Method *classfile.Member
	Offset int

	class     Subject
	inferring bool
	refusal   error // set if the error is already known
}

// assume records a claim, and reports whether to go on as if it held.
func (v *verifier) assume(claim Claim) bool {
	if !v.asked[claim] {
		v.asked[claim] = true
		v.questions = append(v.questions, Question{Claim: claim, Method: v.method, Offset: v.bci, class: v.class, inferring: v.inferring})
	}
	return claim != v.refused
}

// Refusal returns the VerifyError to throw if the answer is no.
func (q *Question) Refusal() error {
	if q.refusal != nil {
		return q.refusal
	}
	v := newVerifier(q.class, q.inferring)
	v.refused = q.Claim
	return v.verifyMethod(q.Method)
}

// Class is a loaded class or interface. Values for the same class must be equal.
type Class interface {
	File() *classfile.Class
	Superclass() Class // nil for java.lang.Object
	Superinterfaces() []Class
	SamePackage(Class) bool // the same run-time package
}

// Lookup returns the class that a name means to the class being verified, or nil
// if its loader has yet to load it.
type Lookup func(name string) Class

// Progress verifies one class in steps, between which its caller loads classes.
type Progress struct {
	class     Class
	questions []Question
	err       error
}

// Start does the part of verification that needs no other class.
func Start(c Class, skipsEmptyStackMaps bool) Progress {
	questions, err := Verify(Subject{c.File(), skipsEmptyStackMaps})
	return Progress{class: c, questions: questions, err: err}
}

// Continue answers questions until one needs a class that is not loaded. It then
// returns that name, to be loaded before the next call, and the question. Once
// the name is empty, err is the verdict, and the question is the one answered no, if any.
func (p *Progress) Continue(lookup Lookup) (load string, why *Question, err error) {
	for len(p.questions) > 0 {
		q := &p.questions[0]
		a := answerer{class: p.class, lookup: lookup}
		switch yes := a.holds(&q.Claim); {
		case a.missing != "":
			return a.missing, q, nil
		case yes:
			p.questions = p.questions[1:]
		case !q.inferring && q.class.Major == classfile.Java6:
			p.questions, p.err = failOver(q.class, q.Refusal())
		default:
			p.questions, p.err = nil, q.Refusal()
			return "", q, p.err
		}
	}
	return "", nil, p.err
}

// answerer decides one claim. Its answer means nothing if it sets missing.
type answerer struct {
	class   Class
	lookup  Lookup
	missing string
}

func (a *answerer) load(name string) Class {
	if name == a.class.File().Name {
		return a.class
	}
	c := a.lookup(name)
	if c == nil {
		a.missing = name
	}
	return c
}

func isInterface(c Class) bool { return c.File().Flags.Has(classfile.Interface) }

func (a *answerer) holds(claim *Claim) bool {
	switch claim.Kind {
	case Assignable:
		return a.assignable(claim.From, claim.To)
	case Ancestor:
		return a.ancestor(claim.To) != nil
	case Mergeable:
		to := a.load(claim.To)
		return to != nil && (isInterface(to) || a.load(claim.From) != nil)
	}
	if !a.needsOwnReceiver(claim) {
		return true
	}
	// An Object passes for any interface, but not here: its protected methods would be open to all.
	return claim.From != objectName && a.assignable(claim.From, a.class.File().Name)
}

// assignable treats interfaces like Object: calls through them are checked when they run.
func (a *answerer) assignable(from, to string) bool {
	target := a.load(to)
	switch {
	case target == nil:
		return false
	case isArray(from):
		return isArrayInterface(to)
	case isInterface(target):
		return true
	}
	for c := a.load(from); c != nil; c = c.Superclass() {
		if c == target {
			return true
		}
	}
	return false
}

func (a *answerer) ancestor(name string) Class {
	super := a.class.Superclass()
	for super != nil && super.File().Name != name {
		super = super.Superclass()
	}
	return super
}

// needsOwnReceiver reports whether the member is a protected one that the class
// inherits from another package (JVMS 4.10.1.8).
func (a *answerer) needsOwnReceiver(claim *Claim) bool {
	super := a.ancestor(claim.To)
	if super == nil || a.load(claim.To) != super {
		return false
	}
	for c := super; c != nil; c = c.Superclass() {
		if member := declared(c, claim); member != nil {
			return member.Flags.Has(classfile.Protected) && !a.class.SamePackage(c)
		}
		if claim.Kind == ProtectedField && inheritsConstant(c, claim, map[Class]bool{}) {
			return false
		}
	}
	return false
}

func declared(c Class, claim *Claim) *classfile.Member {
	members := c.File().Methods
	if claim.Kind == ProtectedField {
		members = c.File().Fields
	}
	for i := range members {
		if m := &members[i]; m.Is(claim.Member, claim.Descriptor) {
			return m
		}
	}
	return nil
}

// inheritsConstant reports whether an interface has the field, which hides a superclass's.
func inheritsConstant(c Class, claim *Claim, seen map[Class]bool) bool {
	for _, super := range c.Superinterfaces() {
		if seen[super] {
			continue
		}
		if seen[super] = true; declared(super, claim) != nil || inheritsConstant(super, claim, seen) {
			return true
		}
	}
	return false
}
