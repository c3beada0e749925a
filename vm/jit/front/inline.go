package front

import (
	"jdbg/vm/jit/ir"
	"jdbg/vm/jit/mach"
	"jdbg/vm/rt"
)

// The limits of inlining. Sizes are in instructions.
const (
	// Each inlined call may add a tick that nothing checks, and the margin must cover them all.
	mostInlinedCalls = mach.TickMargin - ir.MostTicksPerPoll - 16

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
	if method.Class.Name == rt.HelperName && !method.IsShortcut() {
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
	if b.machine.IsHelper(method.Class) { // its arithmetic is long, but constant arguments prune it
		size /= 2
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
		b.lock(monitor, s.fp|rt.LockOfMethod)
	}
	callee.monitors = b.monitors
	b.ticks++
	b.inlinedCalls++
	b.host.Inlined(code.Method, caller.depth)
	b.frame = callee
	b.translate()
	b.frame = caller
	if thrown := b.join(callee.throws); b.Block != nil {
		b.throw(thrown[0])
	}
	if isBoxing(code.Method) {
		b.box(s, callee)
	} else {
		s.results = append(s.results, callee.returns...)
	}
}

func isBoxing(method *rt.Method) bool {
	return method.Name == "valueOf" && method.Class.Loader.ID == 0 &&
		(method.Descriptor == "(I)Ljava/lang/Integer;" || method.Descriptor == "(J)Ljava/lang/Long;")
}

// box ends an inlined valueOf. If that chooses between a shared object and a new one, it notes what either holds.
func (b *builder) box(s *site, valueOf *frame) {
	results := b.join(valueOf.returns)
	if b.Block == nil {
		return
	}
	result, class := results[0], valueOf.code.Method.Class
	if result.Op == ir.Phi {
		result = b.Block.Append(b.NewValue(ir.Box, 'L', result, s.args[0]))
		result.Aux, result.Mem, result.Known = int64(class.Offset("value")), s.args[0].Type, ir.Known{Class: class, Exact: true, NonNull: true}
	}
	s.results = append(s.results, b.suspend(result))
}
