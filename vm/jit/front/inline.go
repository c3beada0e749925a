package front

import (
	"jdbg/vm/jit/ir"
	"jdbg/vm/jit/mach"
	"jdbg/vm/rt"
)

// The limits of inlining. Sizes are in instructions.
const (
	// Each inlined call may add a tick that nothing checks, and the margin must cover them all.
	mostInlinedCalls = mach.TickMargin - 32

	trivialSize = 8
	smallSize   = 24
	hotSize     = 220
	hotFreq     = 0.1
	coldFreq    = 0.002
	// A method whose own optimised code is larger than this many bytes is better called.
	largeCode   = 3000
	totalSize   = 3000
	deepest     = 14
	deepestEver = 48
)

func (b *builder) isWorthInlining(code *rt.Code) bool {
	method, size := code.Method, len(code.Instrs)
	if b.frame.depth >= deepestEver || code.Irregular || method.IsPrivilegedCall() ||
		method.HasJDKAnnotation("Ljdk/internal/vm/annotation/DontInline;") || method.HasJDKAnnotation("Ljdk/internal/vm/annotation/ChangesCurrentThread;") {
		return false
	}
	if b.machine.IsHelper(method.Class) && !method.IsShortcut() {
		return false // the machine finds those by their frames
	}
	if size <= trivialSize && code != b.frame.code || method.HasJDKAnnotation("Ljdk/internal/vm/annotation/ForceInline;") {
		return b.size < 2*totalSize && b.Block.Freq > coldFreq/100
	}
	depth, recursions := 0, 0
	for f := b.frame; f != nil; f = f.caller {
		if !f.code.Hidden {
			depth++
		}
		if f.code == code {
			recursions++
		}
	}
	switch {
	case depth > deepest || recursions > 1 || b.size+size > totalSize || b.Block.Freq < coldFreq:
		return false
	case b.host.OptimizedSize(code) > largeCode:
		return false
	}
	return size <= smallSize || size <= hotSize && b.Block.Freq >= hotFreq && b.host.Profile(code) != nil
}

func (b *builder) inline(s *site, code *rt.Code) {
	caller, callee := b.frame, b.newFrame(code, s.fp)
	callee.caller, callee.callerState, callee.depth, callee.graph = caller, s.state, caller.depth+1, b.graphOf(code)
	copy(callee.slots, s.args)
	if method := code.Method; code.Synchronized {
		monitor := b.object(method.Class.Mirror)
		if !method.IsStatic() {
			monitor = s.args[0]
		}
		b.effect(ir.Lock, 'V', int64(s.fp|rt.LockOfMethod), b.exit(mach.Rare), monitor)
	}
	b.ticks++
	b.inlinedCalls++
	b.host.Inlined(code.Method, caller.depth)
	b.frame = callee
	b.translate()
	b.frame, s.results = caller, append(s.results, callee.returns...)
}
