package verify

import (
	"errors"
	"fmt"
	"slices"

	"jdbg/vm/bytecode"
)

// Inference (JVMS 4.10.2) runs the typing rules to a fixed point. It works on
// the decoded body, in which subroutines are already copied for each caller, so
// it proves safe exactly the code that will run.
//
// Where two classes meet, the result is their union, not their common
// superclass: a union is assignable to whatever all its members are, which gives
// the same verdicts without knowing the hierarchy.

// maxUnion bounds the classes that may meet in one slot.
const maxUnion = 1024

type inference struct {
	*verifier
	body    *bytecode.Body
	entries []*entry // for the first instruction and each target that has been reached
	again   bool
	// doomed says that this path caught an exception from the call of super() or
	// this(), and so may never return the half-made object.
	doomed bool
}

type entry struct {
	frame
	doomed, dirty bool
}

func (v *verifier) inferTypes() {
	for v.bci < len(v.code.Bytes) {
		in, length := bytecode.Read(v.code.Bytes, v.bci)
		v.checkOperands(in)
		v.bci += length
	}
	body, err := bytecode.Decode(v.class.Class, v.method)
	if fault := (*bytecode.Error)(nil); errors.As(err, &fault) {
		v.failCode(fault.Rule, "")
	}
	for _, h := range v.code.Handlers {
		if h.Target == 0 {
			v.failCode("Illegal exception table handler", "")
		}
		v.checkCatchType(h.CatchType, h.Target)
	}
	v.checkCopies(body)
	p := inference{verifier: v, body: body, entries: make([]*entry, len(body.Instrs))}
	p.flow(0, &v.frame, false)
	for p.again {
		p.again = false
		p.spend(len(p.entries))
		for index, e := range p.entries {
			if e != nil && e.dirty {
				e.dirty = false
				p.run(index, e)
			}
		}
	}
}

// run follows straight-line code from an entry.
func (p *inference) run(index int, e *entry) {
	p.setFrame(&e.frame)
	p.doomed = e.doomed
	for ; ; index++ {
		in := p.body.Instrs[index]
		p.bci = int(in.BCI)
		p.flowToHandlers(index, false)
		wasUnfinished := p.frame.thisUnfinished
		p.step(in)
		if in.Op == bytecode.Invokespecial {
			p.flowToHandlers(index, wasUnfinished && !p.frame.thisUnfinished)
		}
		for next := range p.body.Successors(index) {
			if p.body.IsTarget(next) {
				p.flow(next, &p.frame, p.doomed)
			}
		}
		if !in.Op.FallsThrough() || p.body.IsTarget(index+1) {
			return
		}
	}
}

func (p *inference) step(in bytecode.Instr) {
	original, length := bytecode.Read(p.code.Bytes, p.bci)
	switch {
	case in.Op == bytecode.Jsr:
		p.push(returnAddress.with(p.bci + length))
	case original.Op == bytecode.Ret:
		// The body has fixed where this goes. The program must agree.
		if p.frame.local(int(original.A)) != returnAddress.with(int(p.body.Instrs[in.A].BCI)) {
			p.failCode(fmt.Sprintf("Register %d does not contain return address", original.A), "")
		}
	case in.Op == bytecode.New && slices.Contains(p.frame.stack, uninitialized.with(p.bci)):
		p.failCode("Uninitialized object on stack at creating point", "")
	case bytecode.Ireturn <= in.Op && in.Op <= bytecode.Return && p.doomed:
		p.failCode("Cannot return normally", "")
	case in.Op == bytecode.New:
		// An older object from the same instruction, in another copy of a subroutine, must not be confused with this one.
		p.frame.initialize(uninitialized.with(p.bci), top)
		fallthrough
	default:
		p.execute(in)
	}
}

func (p *inference) flowToHandlers(index int, dooms bool) {
	p.spend(1 + len(p.body.Handlers))
	for _, h := range p.body.Handlers {
		if h.Covers(index) {
			thrown := frame{p.frame.locals, []vtype{p.catchType(h.CatchType)}, p.frame.thisUnfinished}
			p.flow(int(h.Target), &thrown, p.doomed || dooms)
		}
	}
}

// flow merges a frame into an instruction's entry. Decode has checked that the stacks are equally deep.
func (p *inference) flow(index int, from *frame, doomed bool) {
	p.spend(matchCost + len(from.locals) + len(from.stack))
	e := p.entries[index]
	if e == nil {
		p.entries[index] = &entry{frame{p.keep(from.locals), p.keep(from.stack), from.thisUnfinished}, doomed, true}
		p.again = true
		return
	}
	changed := doomed && !e.doomed || from.thisUnfinished && !e.thisUnfinished || len(from.locals) < len(e.locals)
	e.doomed, e.thisUnfinished = e.doomed || doomed, e.thisUnfinished || from.thisUnfinished
	e.locals = e.locals[:min(len(e.locals), len(from.locals))]
	for slot, old := range e.locals {
		e.locals[slot] = p.join(from.locals[slot], old)
		changed = changed || e.locals[slot] != old
	}
	for slot, old := range e.stack {
		if e.stack[slot] = p.join(from.stack[slot], old); e.stack[slot] == top {
			p.failCode("Mismatched stack types", "")
		}
		changed = changed || e.stack[slot] != old
	}
	if changed {
		e.dirty, p.again = true, true
	}
}

func (p *inference) join(a, b vtype) vtype {
	switch {
	case a == b:
		return a
	case !a.isObject() || !b.isObject():
		return top
	}
	names := slices.Concat(p.names.members(a), p.names.members(b))
	if p.spend(matchCost * len(names)); len(names) > maxUnion {
		p.failCode(fmt.Sprintf("Too complex to verify: more than %d classes meet in one slot", maxUnion), "")
	}
	if a == null || b == null {
		return p.names.oneOf(names)
	}
	// The members of a union have one shape, so the first and the last speak for all.
	from, to, brackets := names[0], names[len(names)-1], ""
	for holdsReferences(from) && holdsReferences(to) {
		from, to, brackets = referenceName(from[1:]), referenceName(to[1:]), brackets+"["
	}
	if isArray(from) || isArray(to) || from == objectName || to == objectName {
		if brackets == "" {
			return objectType
		}
		return p.names.descriptor(brackets + "L" + objectName + ";")
	}
	if len(names) == 2 {
		p.assume(Claim{Kind: Mergeable, From: from, To: to})
	}
	return p.names.oneOf(names)
}

// checkCopies demands one stack depth at each offset, whichever subroutine call leads there.
func (v *verifier) checkCopies(body *bytecode.Body) {
	depths := make([]int, len(v.code.Bytes)) // plus one
	for i, in := range body.Instrs {
		if in.Depth == bytecode.Unreachable || i > 0 && body.Instrs[i-1].BCI == in.BCI {
			continue
		}
		if other := depths[in.BCI] - 1; other >= 0 && other != int(in.Depth) {
			v.failCode(fmt.Sprintf("Inconsistent stack height %d != %d", in.Depth, other), "")
		}
		depths[in.BCI] = int(in.Depth) + 1
	}
}
