package jdwp

import (
	"fmt"

	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/rt"
)

// operandVariables describes a method's operand stack as local variables,
// stack$0 at the bottom, in the slots that follow the real ones. Clients cache
// the table and type each entry, so there is one for each run of instructions
// over which a position keeps its slot and kind.
func operandVariables(code *rt.Code) []classfile.Variable {
	body := code.Body
	if body == nil {
		return nil
	}
	descriptors := map[bytecode.Kind]string{bytecode.Int: "I", bytecode.Long: "J", bytecode.Float: "F", bytecode.Double: "D", bytecode.Ref: "Ljava/lang/Object;"}
	var variables []classfile.Variable
	latest := map[int]int{} // by position, an index in variables
	for pc, in := range body.Instrs {
		bci, position := int(in.BCI), 0
		if body.At(bci)[0] != pc { // a second copy of a subroutine
			continue
		}
		_, length := bytecode.Read(body.Code.Bytes, bci)
		for slot, kind := range body.KindsAt(pc, nil) {
			descriptor := descriptors[kind]
			if slot < body.Code.MaxLocals || descriptor == "" {
				continue
			}
			if i, ok := latest[position]; ok && variables[i].Start+variables[i].Length == bci && variables[i].Slot == slot && variables[i].Descriptor == descriptor {
				variables[i].Length += length
			} else {
				latest[position] = len(variables)
				variables = append(variables, classfile.Variable{Start: bci, Length: length, Slot: slot, Name: fmt.Sprint("stack$", position), Descriptor: descriptor})
			}
			position++
		}
	}
	return variables
}
