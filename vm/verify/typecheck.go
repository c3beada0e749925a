package verify

import (
	"cmp"
	"fmt"
	"slices"

	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
)

// findInstructions notes where each instruction starts.
func (v *verifier) findInstructions() {
	code := v.code.Bytes
	v.starts = append(v.starts[:0], make([]bool, len(code))...)
	for length := 0; v.bci < len(code); v.bci += length {
		if _, length = bytecode.Read(code, v.bci); length == 0 {
			old := "Code stops in the middle of instruction  starting at offset"
			if op := bytecode.Op(code[v.bci]); op > bytecode.JsrW || op == bytecode.Tableswitch || op == bytecode.Lookupswitch || op == bytecode.Wide {
				old = "Illegal instruction found at offset"
			}
			v.failCode("Bad instruction", fmt.Sprint(old, " ", v.bci))
		}
		v.starts[v.bci] = true
	}
	v.bci = 0
}

func (v *verifier) startsAt(offset int) bool {
	return offset >= 0 && offset < len(v.starts) && v.starts[offset]
}

// endsAt reports whether a range of instructions can end at the offset.
func (v *verifier) endsAt(offset int) bool { return v.startsAt(offset) || offset == len(v.starts) }

func (v *verifier) isNew(offset int) bool {
	return v.startsAt(offset) && bytecode.Op(v.code.Bytes[offset]) == bytecode.New
}

// checkTypes verifies a method against its stack maps, in one pass (JVMS 4.10.1).
func (v *verifier) checkTypes() {
	v.checkTables()
	v.readStackMaps()
	next, reachable := 0, true
	for v.bci < len(v.code.Bytes) {
		in, length := bytecode.Read(v.code.Bytes, v.bci)
		v.mark = len(v.frame.stack)
		if next < len(v.maps) && v.maps[next].offset == v.bci {
			if reachable {
				v.match(&v.frame, &v.maps[next], "Instruction type does not match stack map%.0s")
			}
			v.setFrame(&v.maps[next].frame)
			v.mark = len(v.frame.stack)
			next++
		} else if !reachable {
			f := fault{message: "Expecting a stack map frame"}
			if next < len(v.maps) {
				f.reason = missingMap
			}
			v.fail(f)
		}
		v.checkInstruction(in)
		reachable = in.Op.FallsThrough()
		v.bci += length
	}
	if reachable {
		v.failCode("Control flow falls through code end", "")
	}
}

const (
	missingMap    = "Expected stackmap frame at this location."
	depthMismatch = "Current frame's stack size doesn't match stackmap."
)

// checkTables checks the offsets in the tables of handlers and local variables.
func (v *verifier) checkTables() {
	for _, h := range v.code.Handlers {
		switch {
		case !v.startsAt(h.Start):
			v.failTable("exception table start_pc", h.Start)
		case !v.endsAt(h.End):
			v.failTable("exception table end_pc", h.End)
		case !v.startsAt(h.Target):
			v.failTable("exception table handler_pc", h.Target)
		}
		v.checkCatchType(h.CatchType, h.Target)
	}
	variables, _ := v.code.Variables()
	for _, local := range variables {
		if !v.startsAt(local.Start) {
			v.failTable("local variable table start_pc", local.Start)
		}
		if !v.endsAt(local.Start + local.Length) {
			v.failTable("local variable table length", local.Length)
		}
	}
}

func (v *verifier) failTable(what string, value int) {
	v.failFormat(fmt.Sprintf("Illegal %s %d", what, value))
}

func (v *verifier) checkCatchType(index, target int) {
	v.bci = target
	if caught := v.catchType(index); !v.assignable(caught, throwableType) {
		v.fail(fault{
			message: fmt.Sprint("Catch type is not a subclass of Throwable in exception handler ", target),
			old:     "catch_type not a subclass of Throwable",
			reason:  fmt.Sprintf("Type %s (constant pool %d) is not assignable to 'java/lang/Throwable'", v.names.describe(caught), index),
		})
	}
	v.bci = 0
}

func (v *verifier) catchType(index int) vtype { return cmp.Or(v.poolType(index), throwableType) }

func (v *verifier) checkInstruction(in bytecode.Instr) {
	// A handler sees the locals from before a store, and from both sides of a
	// constructor call. Nothing else changes them.
	if in.Op.IsStore() {
		v.checkHandlers(false)
	}
	if in.Op == bytecode.Jsr || in.Op == bytecode.Ret {
		v.failCode(fmt.Sprintf("Bad instruction: %02x", v.code.Bytes[v.bci]), "")
	}
	v.checkOperands(in)
	wasUnfinished := v.frame.thisUnfinished
	v.execute(in)
	if in.Op.IsBranch() {
		v.checkJump(int(in.A))
	} else if in.Op == bytecode.Lookupswitch {
		s := bytecode.ReadSwitch(v.code.Bytes, v.bci)
		v.checkJump(int(s.Default))
		for _, target := range s.Targets {
			v.checkJump(int(target))
		}
	}
	if !in.Op.IsStore() {
		v.checkHandlers(wasUnfinished)
	}
}

func (v *verifier) mapAt(offset int) *stackMap {
	i, ok := slices.BinarySearchFunc(v.maps, offset, func(m stackMap, offset int) int { return m.offset - offset })
	if !ok {
		v.fail(fault{message: fmt.Sprint("Expecting a stackmap frame at branch target ", offset), reason: missingMap})
	}
	return &v.maps[i]
}

func (v *verifier) checkJump(target int) {
	if offset := int32(target - v.bci); offset < -classfile.MaxCodeLength || offset > classfile.MaxCodeLength {
		v.failCode(fmt.Sprintf("Illegal target of jump or branch (bci %d + offset %d)", v.bci, offset), "")
	}
	v.match(&v.frame, v.mapAt(target), "Inconsistent stackmap frames at branch target %s")
}

// checkHandlers checks the handlers that guard the current instruction.
func (v *verifier) checkHandlers(thisUnfinished bool) {
	v.spend(len(v.code.Handlers))
	for _, h := range v.code.Handlers {
		if h.Start <= v.bci && v.bci < h.End {
			caught := [...]vtype{v.catchType(h.CatchType)}
			thrown := frame{v.frame.locals, caught[:], v.frame.thisUnfinished || thisUnfinished}
			v.match(&thrown, v.mapAt(h.Target), "Stack map does not match the one at exception handler %s")
		}
	}
}

// match checks that a frame may flow to a stack map. The message may show the map's offset.
func (v *verifier) match(from *frame, to *stackMap, message string) {
	v.spend(matchCost + len(to.locals) + len(to.stack))
	reason := v.mismatch(from, &to.frame)
	if reason == "" {
		return
	}
	current := &stackMap{frame: *from, offset: v.bci}
	if from == &v.frame {
		current = v.before()
	}
	v.fail(fault{message: fmt.Sprintf(message, fmt.Sprint(to.offset)), reason: reason, current: current, target: to})
}

func (v *verifier) mismatch(from, to *frame) string {
	differ := func(part string, slot int, found, wanted vtype) string {
		return fmt.Sprintf("Type %s (current frame, %s[%d]) is not assignable to %s (stack map, %[2]s[%[3]d])",
			v.names.describe(found), part, slot, v.names.describe(wanted))
	}
	if len(from.stack) != len(to.stack) {
		return depthMismatch
	}
	for slot, wanted := range to.locals {
		if found := from.local(slot); found != wanted && !v.assignable(found, wanted) {
			return differ("locals", slot, found, wanted)
		}
	}
	for slot, wanted := range to.stack {
		if found := from.stack[slot]; !v.assignable(found, wanted) {
			return differ("stack", slot, found, wanted)
		}
	}
	if from.thisUnfinished && !to.thisUnfinished {
		return "Current frame's flags are not assignable to stack map frame's."
	}
	return ""
}
