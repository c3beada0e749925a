package rt

import (
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"jdbg/vm/heap"
)

// Throwables that are named in many places.
const (
	IllegalAccessError           = "java/lang/IllegalAccessError"
	IllegalArgumentException     = "java/lang/IllegalArgumentException"
	IllegalStateException        = "java/lang/IllegalStateException"
	IncompatibleClassChangeError = "java/lang/IncompatibleClassChangeError"
	IndexException               = "java/lang/ArrayIndexOutOfBoundsException"
	InternalError                = "java/lang/InternalError"
	LinkageError                 = "java/lang/LinkageError"
	NoClassDefFoundError         = "java/lang/NoClassDefFoundError"
)

// Exception is a throwable of the class library that is yet to be constructed.
type Exception struct {
	Class   string
	Message string // empty for null
	Cause   heap.Handle
	// Constructor, if set, is the descriptor of a constructor to call with Args in place of Message.
	Constructor string
	Args        []Value

	evidence Evidence
	class    *Class // overrides Class, for one that the boot loader does not have
	raiser   string // if set, the helper's method that makes and throws it, given Args
}

func (e *Exception) Error() string { return e.Class + ": " + e.Message }

// Throw is the error that throws a new exception.
func Throw(class, format string, args ...any) error {
	return &Exception{Class: class, Message: fmt.Sprintf(format, args...)}
}

// The methods of the helper that throw for a failed check. Optimised code calls them too, so the ticks are the same.
const (
	RaiseNullPointer    = "raiseNullPointer"
	RaiseOutOfBounds    = "raiseOutOfBounds" // takes the index and the length
	RaiseDivisionByZero = "raiseDivisionByZero"
	RaiseBadCast        = "raiseBadCast" // takes the object and the Class that it is not
)

// NullPointer is the error that throws a NullPointerException with no message of its own.
func NullPointer() error {
	return &Exception{Class: nullPointerException, raiser: RaiseNullPointer}
}

// DivisionByZero is the error for an integer divisor of zero.
func DivisionByZero() error {
	return &Exception{Class: "java/lang/ArithmeticException", raiser: RaiseDivisionByZero}
}

// OutOfBounds is the error for an array index.
func OutOfBounds(index int32, length int) error {
	return &Exception{Class: IndexException, raiser: RaiseOutOfBounds, Args: []Value{Int(index), Int(int32(length))}}
}

// BadCast is the error for a failed checkcast.
func BadCast(object heap.Ref, to *Class) error {
	return &Exception{Class: classCastException, raiser: RaiseBadCast, Args: []Value{Ref(object), Ref(to.Mirror)}}
}

const classCastException = "java/lang/ClassCastException"

// badCast is the latest failed checkcast, which a loop is apt to repeat.
type badCast struct {
	from, to *Class
	evidence Evidence
	coder    byte
	message  []byte
}

// DescribeBadCast returns the message for a failed checkcast, and keeps any evidence for the throw that follows.
func (t *Thread) DescribeBadCast(from, to *Class) heap.Ref {
	m, last := t.Machine, &t.Machine.badCast
	if last.from != from || last.to != to {
		*last = badCast{from: from, to: to, evidence: miscast(from, to)}
		last.coder, last.message = encodeChars(utf16.Encode([]rune(fmt.Sprintf("class %v cannot be cast to class %v (%s)", from, to, m.Whereabouts(from, to)))))
	}
	if last.evidence != nil {
		t.raising = &Exception{Class: classCastException, evidence: last.evidence}
	}
	return m.newStringOf(last.coder, last.message)
}

// DescribeIndex returns the message for an array index that is out of bounds.
func (m *Machine) DescribeIndex(index, length int32) heap.Ref {
	text := strconv.AppendInt(append(make([]byte, 0, 64), "Index "...), int64(index), 10)
	return m.newStringOf(latin1Coder, strconv.AppendInt(append(text, " out of bounds for length "...), int64(length), 10))
}

type thrownObject heap.Ref

func (thrownObject) Error() string { return "a Java exception" }

// Rethrow is the error that throws an existing throwable.
func Rethrow(throwable heap.Ref) error { return thrownObject(throwable) }

// handover is the error that runs a Java method.
type handover struct {
	method  *Method
	args    []Value
	returns FrameFlags
}

func (h *handover) Error() string { return "must first call " + h.method.String() }

// First is the error that calls a method of the helper, and then starts the
// failed operation afresh. The method must throw, or remove the obstacle for good.
func (m *Machine) First(helperMethod string, args ...Value) error {
	return &handover{m.Helper(helperMethod), args, ReturnRetries}
}

// pause is an error that sets the operation aside.
type pause string

func (p pause) Error() string { return string(p) }

// errBlocked says that the thread must wait; it starts the operation afresh when it wakes.
const errBlocked = pause("the thread must wait")

// errFreeze says that the thread must leave its innermost continuation, which is not pinned.
const errFreeze = pause("the continuation must yield")

// Fail acts on an error from an operation of the thread's top frame.
func (t *Thread) Fail(err error) {
	m := t.Machine
	top := t.interpretedTop()
	switch e := err.(type) { //nolint:errorlint // never wrapped
	case thrownObject:
		t.Raise(heap.Ref(e))
		return
	case *handover:
		top.Flags |= Reported
		err = t.push(e.method, e.args, e.returns)
	case *Exception:
		if e.raiser != "" {
			err = t.push(m.Helper(e.raiser), e.Args, 0)
			break
		}
		if e.evidence != nil {
			t.raising = e
		}
		err = t.push(m.Helper("raise"), append(m.constructorCall(e), Ref(m.Heap.Get(e.Cause))), ReturnRetries)
	case pause:
		if top.Flags |= Reported; e == errFreeze {
			t.leaveContinuation()
		}
		return
	default:
		err = Throw(InternalError, "%v", err)
	}
	if err != nil {
		t.Fail(err)
	}
}

func (m *Machine) constructorCall(e *Exception) []Value {
	class := e.class
	if class == nil {
		class = m.BootClass(e.Class)
	}
	const withMessage = "(Ljava/lang/String;)V"
	switch {
	case e.Constructor != "":
		return m.ConstructorCall(class, e.Constructor, e.Args...)
	case e.Message == "" || class.DeclaredMethod("<init>", withMessage) == nil:
		return m.ConstructorCall(class, "()V")
	}
	return m.ConstructorCall(class, withMessage, Ref(m.newMessage(e.Message)))
}

// newMessage is NewString for text that may quote names from class files, which are in modified UTF-8.
func (m *Machine) newMessage(text string) heap.Ref {
	if utf8.ValidString(text) {
		return m.NewString(text)
	}
	return m.NewUTFString(text)
}
