// Package disasm describes bytecode for people.
//
// Describe turns a method into plain data, with constants resolved and
// variables named, for a front end to lay out. Listing and Excerpt lay it out
// as text. Every string from the class file is escaped on the way in, so the
// results are valid UTF-8 without control characters.
package disasm

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
)

// Method is a disassembled method.
type Method struct {
	Declaration                   string // as in Java: static int add(int, int)
	HasCode                       bool
	MaxStack, MaxLocals, ArgSlots int // ArgSlots includes the receiver
	Instructions                  []Instruction
	Handlers                      []Handler
	// Problem says what is wrong with malformed code, or is empty. Instructions
	// then holds what can be read, without stacks.
	Problem string
}

// Instruction is one instruction as it stands in the class file.
type Instruction struct {
	Offset   int
	Mnemonic string // such as iload_1, or "wide iinc"
	Operands string
	Line     int // -1 if unknown
	// Stack holds the kind of each operand before the instruction runs, top last.
	// A long or double appears once.
	Stack       []bytecode.Kind
	Unreachable bool
	Bytes       []byte
}

// Handler is an entry of the exception table, in bytecode offsets.
type Handler struct {
	Start, End, Target int
	Type               string // "any" for a finally clause
}

type describer struct {
	class      *classfile.Class
	code       *classfile.Code
	variables  []classfile.Variable
	bootstraps []classfile.Bootstrap
}

// Describe disassembles a method of c.
func Describe(c *classfile.Class, m *classfile.Member) *Method {
	method := &Method{Declaration: methodDeclaration(c, m), ArgSlots: m.ArgSlots()}
	code := m.Code()
	if code == nil {
		return method
	}
	method.HasCode, method.MaxStack, method.MaxLocals = true, code.MaxStack, code.MaxLocals
	d := describer{class: c, code: code, bootstraps: c.BootstrapMethods()}
	d.variables, _ = code.Variables()
	method.Instructions = d.instructions()
	if body, err := bytecode.Decode(c, m); err != nil {
		method.Problem = Escape(err.Error())
	} else {
		addStacks(method.Instructions, body)
	}
	for _, h := range code.Handlers {
		caught := "any"
		if h.CatchType != 0 {
			caught = Constant(c, h.CatchType)
		}
		method.Handlers = append(method.Handlers, Handler{Start: h.Start, End: h.End, Target: h.Target, Type: caught})
	}
	return method
}

func (d *describer) instructions() []Instruction {
	var list []Instruction
	code, lineAt := d.code.Bytes, d.code.LineFinder()
	for offset := 0; offset < len(code); {
		in, length := bytecode.Read(code, offset)
		if length == 0 {
			break
		}
		mnemonic := bytecode.Op(code[offset]).String()
		if bytecode.Op(code[offset]) == bytecode.Wide {
			mnemonic += " " + in.Op.String()
		}
		list = append(list, Instruction{
			Offset: offset, Mnemonic: mnemonic, Operands: d.operands(in, offset, length),
			Line: lineAt(offset), Bytes: code[offset : offset+length],
		})
		offset += length
	}
	return list
}

func addStacks(list []Instruction, body *bytecode.Body) {
	var frame []bytecode.Kind
	for i := range list {
		in := &list[i]
		copies := body.At(in.Offset)
		live := slices.IndexFunc(copies, func(index int) bool { return body.Instrs[index].Depth != bytecode.Unreachable })
		if in.Unreachable = live < 0; in.Unreachable {
			continue
		}
		frame = body.KindsAt(copies[live], frame)
		for slot := body.Code.MaxLocals; slot < len(frame); slot += max(1, frame[slot].Slots()) {
			in.Stack = append(in.Stack, frame[slot])
		}
	}
}

func (d *describer) operands(in bytecode.Instr, offset, length int) string {
	a := int(in.A)
	switch {
	case in.Op.UsesLocal():
		return d.local(in, offset, length)
	case in.Op == bytecode.Multianewarray:
		return fmt.Sprintf("%s, %d dimensions", Constant(d.class, a), in.B)
	case in.Op == bytecode.Invokedynamic:
		return Constant(d.class, a) + d.callSiteHint(a)
	case in.Op.UsesPool():
		return Constant(d.class, a)
	case in.Op == bytecode.Newarray:
		return strings.TrimSuffix(classfile.JavaType(bytecode.ArrayDescriptor(a)), "[]")
	case in.Op == bytecode.Lookupswitch:
		var text strings.Builder
		s := bytecode.ReadSwitch(d.code.Bytes, offset)
		for i, key := range s.Keys {
			fmt.Fprintf(&text, "%d: %d, ", key, s.Targets[i])
		}
		return fmt.Sprintf("%sdefault: %d", &text, s.Default)
	case length > 1:
		return strconv.Itoa(a)
	default:
		return ""
	}
}

// local gives the slot, unless the mnemonic has it, and the variable's name.
func (d *describer) local(in bytecode.Instr, offset, length int) string {
	var parts []string
	if length > 1 {
		parts = append(parts, strconv.Itoa(int(in.A)))
	}
	// A variable's scope starts after the store that first gives it a value.
	for _, v := range d.variables {
		if v.Slot == int(in.A) && (v.InScope(offset) || in.Op.IsStore() && v.Start == offset+length) {
			parts = append(parts, Escape(v.Name))
			break
		}
	}
	if in.Op == bytecode.Iinc {
		parts = append(parts, fmt.Sprintf("%+d", in.B))
	}
	return strings.Join(parts, " ")
}

// callSiteHint shows the static argument that tells most about a call site: the
// method behind a lambda, or the recipe of a string concatenation.
func (d *describer) callSiteHint(index int) string {
	pool := &d.class.Pool
	number, _, _ := pool.Dynamic(index)
	if number >= len(d.bootstraps) {
		return ""
	}
	for _, arg := range d.bootstraps[number].Args {
		if pool.Tag(arg) == classfile.TagMethodHandle {
			_, arg = pool.MethodHandle(arg)
		} else if pool.Tag(arg) != classfile.TagString {
			continue
		}
		return " with " + Constant(d.class, arg)
	}
	return ""
}
