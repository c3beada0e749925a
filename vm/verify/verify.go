// Package verify proves that a class's bytecode is type-safe (JVMS 4.10).
//
// Class files from version 50 carry stack maps, and are checked against them in
// one pass. Older ones have their types inferred, as do those of version 50 that
// fail the check. Both drivers share one set of typing rules.
//
// The verifier loads nothing. Where a rule depends on the class hierarchy, it
// assumes the best and records a Question; the class is safe once every question
// is answered yes. Questions come in the order in which HotSpot meets them, so
// answering them loads the same classes. Progress does that for a runtime.
//
// A question carries no error message. To word the error for a "no", the method
// is verified again with that one assumption refused.
package verify

import "jdbg/vm/classfile"

// Subject is a class file, and the one leniency on which releases of HotSpot differ.
type Subject struct {
	*classfile.Class
	// SkipsEmptyStackMaps overlooks bytes after a StackMapTable with no frames.
	SkipsEmptyStackMaps bool
}

// Verify checks a class that passed classfile.ParseChecked. It returns the
// questions that arose before any error, which is a *classfile.Error.
func Verify(c Subject) (questions []Question, err error) {
	v, err := verifyClass(c, c.Major < classfile.Java6)
	if err == nil || c.Major != classfile.Java6 || v.unreadable {
		return v.questions, err
	}
	more, err := failOver(c, err)
	return append(v.questions, more...), err
}

// failOver gives a class of version 50 its second chance. If that fails too, the first error stands.
func failOver(c Subject, first error) ([]Question, error) {
	v, err := verifyClass(c, true)
	for i := range v.questions {
		v.questions[i].refusal = first
	}
	if err != nil {
		return v.questions, first
	}
	return v.questions, nil
}

func verifyClass(c Subject, inferring bool) (*verifier, error) {
	v := newVerifier(c, inferring)
	for i := range c.Methods {
		if err := v.verifyMethod(&c.Methods[i]); err != nil {
			return v, err
		}
	}
	return v, nil
}

// verifier verifies the methods of one class. A fault ends a method with a panic
// of *classfile.Error, which verifyMethod recovers.
type verifier struct {
	class     Subject
	inferring bool
	names     nameTable
	this      vtype
	poolTypes []vtype // a cache, by pool index

	questions []Question
	asked     map[Claim]bool
	refused   Claim // the one assumption not to make

	unreadable bool // a StackMapTable is garbled, which inference does not excuse

	method *classfile.Member
	code   *classfile.Code
	result vtype  // top for void
	starts []bool // by offset: whether an instruction starts there
	maps   []stackMap
	spent  int // see maxWork
	bci    int
	frame  frame
	mark   int // the stack's depth before the current instruction
	params []vtype
}

func newVerifier(c Subject, inferring bool) *verifier {
	v := &verifier{class: c, inferring: inferring, poolTypes: make([]vtype, c.Pool.Len()), asked: map[Claim]bool{}}
	v.names.init()
	v.this = v.names.intern(reference, c.Name)
	return v
}

func (v *verifier) verifyMethod(m *classfile.Member) (err error) {
	if v.code = m.Code(); v.code == nil {
		return nil
	}
	defer classfile.Catch(&err)
	v.method, v.bci, v.maps, v.spent, v.mark = m, 0, v.maps[:0], 0, 0
	v.enterMethod()
	v.findInstructions()
	if v.inferring {
		v.inferTypes()
	} else {
		v.checkTypes()
	}
	return nil
}

// maxWork bounds the slots and handlers that are visited for one method, and so
// the time that verifying takes. Keeping a slot costs more, to bound the memory.
const (
	maxWork     = 1 << 29
	keepingCost = 8
	matchCost   = 16 // for comparing two frames, beyond their slots
)

func (v *verifier) spend(work int) {
	if v.spent += work; v.spent > maxWork {
		v.failPlain(verifyError, "Method %s%s is too complex to verify in %d steps", v.method.Name, v.method.Descriptor, maxWork)
	}
}

// keep returns a copy of some slots, for a frame that outlives an instruction.
func (v *verifier) keep(slots []vtype) []vtype {
	v.spend(keepingCost * len(slots))
	return append([]vtype(nil), slots...)
}
