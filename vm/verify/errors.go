package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
)

const (
	verifyError = "java/lang/VerifyError"
	formatError = "java/lang/ClassFormatError"
)

// fault is a broken rule, at the current instruction.
type fault struct {
	message string
	old     string // the message when inferring, if HotSpot words that differently
	reason  string // by default, that the bytecode has an error
	// The frames to show in the details. Most faults with a target are located there.
	current, target *stackMap
}

func (v *verifier) fail(f fault) {
	if v.inferring {
		v.failPlain(verifyError, "(class: %s, method: %s signature: %s) %s", v.class.Name, v.method.Name, v.method.Descriptor, cmp.Or(f.old, f.message))
	}
	v.failPlain(verifyError, "%s\n%s", f.message, v.details(&f))
}

// failPlain fails without details.
func (v *verifier) failPlain(class, format string, args ...any) {
	panic(&classfile.Error{Class: class, Message: fmt.Sprintf(format, args...)})
}

func (v *verifier) failFormat(message string) {
	class := formatError
	if v.class.Major == classfile.Java6 {
		class = verifyError // it is reported only after inference has failed too
	}
	v.failPlain(class, "%s in method '%s'", message, v.method.External(v.class.Name))
}

// failCode reports a fault that does not depend on types.
func (v *verifier) failCode(message, old string) { v.fail(fault{message: message, old: old}) }

// failType reports a value, described with its origin, where another type is wanted.
func (v *verifier) failType(message, old, found, wanted string) {
	v.fail(fault{message: message, old: old, reason: "Type " + found + " is not assignable to " + wanted, current: v.before()})
}

// failInvalid reports a value that is wrong without any one type being right.
func (v *verifier) failInvalid(message, old, found string) {
	v.fail(fault{message: message, old: old, reason: "Invalid type: " + found, current: v.before()})
}

// before returns the frame as the current instruction found it: popping leaves the slots in place.
func (v *verifier) before() *stackMap {
	return &stackMap{frame: frame{v.frame.locals, v.frame.stack[:v.mark], v.frame.thisUnfinished}, offset: v.bci}
}

// details lays out HotSpot's "Exception Details".
func (v *verifier) details(f *fault) string {
	var text strings.Builder
	if f.target != nil && f.reason != depthMismatch {
		v.bci = f.target.offset
	}
	mnemonic := "<invalid>"
	if v.bci < len(v.code.Bytes) {
		if mnemonic = "<illegal>"; bytecode.Op(v.code.Bytes[v.bci]) <= bytecode.JsrW {
			mnemonic = bytecode.Op(v.code.Bytes[v.bci]).String()
		}
	}
	fmt.Fprintf(&text, "Exception Details:\n  Location:\n    %s.%s%s @%d: %s\n  Reason:\n    %s\n",
		v.class.Name, v.method.Name, v.method.Descriptor, v.bci, mnemonic, cmp.Or(f.reason, "Error exists in the bytecode"))
	v.writeFrame(&text, "Current Frame", f.current)
	v.writeFrame(&text, "Stackmap Frame", f.target)
	text.WriteString("  Bytecode:\n")
	for at := 0; at <= len(v.code.Bytes); at += 16 {
		var row []byte
		for pair := range slices.Chunk(v.code.Bytes[at:min(at+16, len(v.code.Bytes))], 2) {
			row = fmt.Appendf(row, " %x", pair)
		}
		fmt.Fprintf(&text, "    %07x:%-40s\n", at, row)
	}
	for i, h := range v.code.Handlers {
		if i == 0 {
			text.WriteString("  Exception Handler Table:\n")
		}
		fmt.Fprintf(&text, "    bci [%d, %d] => handler: %d\n", h.Start, h.End, h.Target)
	}
	_ = writeStackMaps(&text, v.code.Attributes.Get("StackMapTable")) // a garbled table is shown as far as it goes
	return text.String()
}

func (v *verifier) writeFrame(text *strings.Builder, title string, f *stackMap) {
	if f == nil {
		return
	}
	list := func(slots []vtype) string {
		var names []string
		for _, t := range slots {
			names = append(names, " "+v.names.describe(t))
		}
		return strings.Join(names, ",")
	}
	flags := ""
	if f.thisUnfinished {
		flags = " flagThisUninit"
	}
	fmt.Fprintf(text, "  %s:\n    bci: @%d\n    flags: {%s }\n    locals: {%s }\n    stack: {%s }\n", title, f.offset, flags, list(f.locals), list(f.stack))
}
