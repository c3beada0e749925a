package rt

import (
	"slices"

	"jdbg/vm/bytecode"
)

// Condition says when a hook is wanted, in a form that a compiler can inline.
// It is only a hint: Hooks.Instruction may still be called when it is false.
type Condition struct {
	// Code is a static method that returns a boolean. It has no calls, loops,
	// allocations or stores to the heap, and every instruction is quickened.
	Code *Code
	// Slots lists the slot of the hooked frame that each argument comes from, as for Code.SlotOffset.
	Slots []int
}

// Conditions returns the conditions of the hooks at l, and whether every hook
// has one. If so, code need only stop there when one is true, or would throw.
func (l Location) Conditions() ([]*Condition, bool) {
	conditions := l.Code.conditions[l.PC]
	return conditions, len(conditions) > 0 && len(conditions) == l.Code.hooks[l.PC]
}

// AddCondition says that one of the hooks at l is wanted only when c is true.
func (m *Machine) AddCondition(l Location, c *Condition) {
	if l.Code.conditions == nil {
		l.Code.conditions = map[int32][]*Condition{}
	}
	l.Code.conditions[l.PC] = append(slices.Clip(l.Code.conditions[l.PC]), c)
	m.discardCompiled(l.Code)
}

// RemoveCondition undoes AddCondition. Call it before the hook's Unhook.
func (m *Machine) RemoveCondition(l Location, c *Condition) {
	if i := slices.Index(l.Code.conditions[l.PC], c); i >= 0 {
		l.Code.conditions[l.PC] = slices.Delete(slices.Clone(l.Code.conditions[l.PC]), i, i+1)
		m.discardCompiled(l.Code)
	}
}

// NewCondition quickens a method of a class from DefineTrusted, and reports
// whether it is fit to be a Condition. It has no effect that Java can see.
func (m *Machine) NewCondition(method *Method, slots []int) (*Condition, bool) {
	code, err := m.Prepare(method)
	if err != nil {
		return nil, false
	}
	for pc, in := range code.Body.Instrs {
		switch op := in.Op; {
		case op == bytecode.Getstatic && code.Pool.Resolved(int(in.A)).Field.Class.State != Initialized,
			op >= bytecode.Iastore && op <= bytecode.Sastore, op == bytecode.Putstatic, op == bytecode.Putfield,
			op >= bytecode.Invokevirtual && op <= bytecode.Anewarray, op == bytecode.Multianewarray:
			return nil, false
		case IsUnresolved(code.Instrs[pc].Quick):
			standIn := Thread{Machine: m, Frames: []Frame{{Code: code, PC: int32(pc)}}}
			if standIn.Quicken() != nil {
				return nil, false
			}
		}
	}
	return &Condition{code, slots}, true
}
