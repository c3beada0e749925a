// Package npe words the message of a NullPointerException that the machine
// throws, exactly as HotSpot does (JEP 358):
//
//	Cannot invoke "String.length()" because "this.names[i]" is null
//
// The first half comes from the instruction that failed. The second comes from
// following its null operand back to the instructions that produced it.
package npe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
)

// Message describes a null dereference at a bytecode offset, in modified UTF-8.
// It is "" if the instruction there cannot have one, as when the program made
// the exception itself.
func Message(body *bytecode.Body, bci int) string {
	copies := body.At(bci)
	if len(copies) == 0 {
		return ""
	}
	t := tracer{Body: body}
	action := t.action(body.Instrs[copies[0]])
	if action == "" {
		return ""
	}
	t.trace(copies[0])
	// The null is always the deepest operand.
	pops, _ := body.StackEffect(copies[0])
	cause := t.expression(copies[0], pops, maxDetail)
	switch {
	case cause == "":
		return action
	case body.Instrs[t.source(copies[0], pops)].Op.IsInvoke():
		return action + ` because the return value of "` + cause + `" is null`
	default:
		return action + ` because "` + cause + `" is null`
	}
}

// maxDetail is how many steps of a chain such as a.b[0].c are shown.
const maxDetail = 5

func (t *tracer) action(in bytecode.Instr) string {
	elements := [...]string{"int", "long", "float", "double", "object", "byte/boolean", "char", "short"}
	_, member, _ := t.Pool.Ref(int(in.A))
	switch op := in.Op; {
	case bytecode.Iaload <= op && op <= bytecode.Saload:
		return "Cannot load from " + elements[op-bytecode.Iaload] + " array"
	case bytecode.Iastore <= op && op <= bytecode.Sastore:
		return "Cannot store to " + elements[op-bytecode.Iastore] + " array"
	case op == bytecode.Arraylength:
		return "Cannot read the array length"
	case op == bytecode.Athrow:
		return "Cannot throw exception"
	case op == bytecode.Monitorenter:
		return "Cannot enter synchronized block"
	case op == bytecode.Monitorexit:
		return "Cannot exit synchronized block"
	case op == bytecode.Getfield:
		return `Cannot read field "` + member + `"`
	case op == bytecode.Putfield:
		return `Cannot assign field "` + member + `"`
	case op == bytecode.Invokevirtual || op == bytecode.Invokeinterface || op == bytecode.Invokespecial && member != "<init>":
		return `Cannot invoke "` + t.member(in) + `"`
	default:
		return ""
	}
}

// member spells the static field or the method that an instruction names.
func (t *tracer) member(in bytecode.Instr) string {
	classIndex, name, descriptor := t.Pool.Ref(int(in.A))
	class := classfile.JavaName(t.Pool.Text(classIndex))
	if class == "java.lang.Object" || class == "java.lang.String" {
		class = strings.TrimPrefix(class, "java.lang.")
	}
	if !in.Op.IsInvoke() {
		return class + "." + name
	}
	shorten := strings.NewReplacer(" java.lang.Object", " Object", " java.lang.String", " String")
	return class + "." + name + "(" + shorten.Replace(" " + classfile.JavaParams(descriptor))[1:] + ")"
}

// expression spells an operand of the instruction at index, counted from 1 at
// the top of the stack. It is "" if it cannot be told.
func (t *tracer) expression(index, operand, detail int) string {
	source := t.source(index, operand)
	if source == unknown || detail == 0 {
		return ""
	}
	switch in := t.Instrs[source]; in.Op {
	case bytecode.Iload, bytecode.Aload:
		return t.local(in, t.states[index].written)
	case bytecode.AconstNull:
		return "null"
	case bytecode.Sipush:
		return fmt.Sprint(in.A)
	case bytecode.Iaload, bytecode.Aaload:
		return cmp.Or(t.expression(source, 2, detail-1), "<array>") + "[" + cmp.Or(t.expression(source, 1, detail), "...") + "]"
	case bytecode.Getfield:
		_, name, _ := t.Pool.Ref(int(in.A))
		if object := t.expression(source, 1, detail-1); object != "" {
			return object + "." + name
		}
		return name
	case bytecode.Getstatic, bytecode.Invokevirtual, bytecode.Invokespecial, bytecode.Invokestatic, bytecode.Invokeinterface:
		return t.member(in)
	default:
		return ""
	}
}

// local names the variable that an instruction loads.
func (t *tracer) local(load bytecode.Instr, written uint64) string {
	slot, bci := int(load.A), int(load.BCI)
	variables, _ := t.Code.Variables()
	for _, v := range variables {
		if v.Slot == slot && v.Start <= bci && bci <= v.Start+v.Length {
			return v.Name
		}
	}
	if slot >= 64 || written>>slot&1 != 0 || slot >= t.Method.ArgSlots() {
		return fmt.Sprintf("<local%d>", slot)
	}
	number, end := 0, t.Method.ArgSlots()-classfile.ArgSlots(t.Method.Descriptor)
	if slot < end {
		return "this"
	}
	for param := range classfile.Params(t.Method.Descriptor) {
		if number, end = number+1, end+classfile.Slots(param); slot < end {
			break
		}
	}
	return fmt.Sprintf("<parameter%d>", number)
}

// tracer finds which instruction pushed each operand.
type tracer struct {
	*bytecode.Body
	states []*state // before each instruction; nil until it is reached
}

type state struct {
	sources []int  // for each operand slot, an instruction's index, or unknown
	written uint64 // the locals that no longer hold their arguments
}

const unknown = -1

func (t *tracer) source(index, operand int) int {
	if s := t.states[index]; s != nil && operand <= len(s.sources) {
		return s.sources[len(s.sources)-operand]
	}
	return unknown
}

// maxTraced bounds the operand slots that are recorded; beyond it the cause is left out.
const maxTraced = 1 << 20

// trace makes passes over the code until one reaches the goal. Like HotSpot, it
// does not go on to a fixed point.
func (t *tracer) trace(goal int) {
	t.states = make([]*state, len(t.Instrs))
	t.states[0] = &state{}
	for _, h := range t.Handlers {
		t.states[h.Target] = &state{sources: []int{unknown}}
	}
	for traced, before := 0, -1; t.states[goal] == nil && traced > before && traced < maxTraced; {
		before = traced
		for index := 0; index < len(t.Instrs) && t.states[goal] == nil || index < goal; index++ {
			if t.states[index] != nil && t.Instrs[index].Depth != bytecode.Unreachable && traced < maxTraced {
				traced += t.step(index)
			}
		}
	}
}

// step passes an instruction's state on, and returns the size of the states that this creates.
func (t *tracer) step(index int) (created int) {
	in, from := t.Instrs[index], t.states[index]
	pops, pushes := t.StackEffect(index)
	base := len(from.sources) - pops
	after := state{slices.Clone(from.sources[:base]), from.written}
	_, letters := in.Op.Effect()
	for i := range pushes {
		switch {
		case in.Op == bytecode.Checkcast:
			after.sources = append(after.sources, from.sources[base])
		case bytecode.Dup <= in.Op && in.Op <= bytecode.Swap:
			after.sources = append(after.sources, from.sources[base+int(letters[i]-'a')])
		default:
			after.sources = append(after.sources, index)
		}
	}
	if in.Op.IsStore() {
		after.written |= (1<<pops - 1) << in.A
	}
	for next := range t.Successors(index) {
		old := t.states[next]
		if old == nil {
			t.states[next] = &state{slices.Clone(after.sources), after.written}
			created += 1 + len(after.sources)
			continue
		}
		old.written |= after.written
		for slot, source := range after.sources {
			if old.sources[slot] != source {
				old.sources[slot] = unknown
			}
		}
	}
	return created
}
