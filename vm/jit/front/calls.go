package front

import (
	"slices"

	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/jit/ir"
	"jdbg/vm/jit/mach"
	"jdbg/vm/rt"
)

// site is a call that is being translated.
type site struct {
	in   *rt.Instr
	args []*ir.Value // one to a slot
	// fp is where the arguments start, from the outermost frame.
	fp    int32
	state *ir.State // the caller during the call
	// results gathers the paths that come back, each with its result.
	results []path
}

func (b *builder) call(in *rt.Instr) {
	f, m := b.frame, b.machine
	count := int(in.B / rt.SlotSize)
	s := &site{in: in, args: slices.Clone(f.slots[f.height(f.pc)-count : f.height(f.pc)]), fp: f.fp + in.Top - in.B, state: b.stateAt(f.pc, count)}
	if mach.NeedsReceiver(f.code, f.pc) {
		b.nonNull(s.args[0])
	}
	switch in.Quick {
	case rt.OpCallStatic, rt.OpCallSpecial, rt.OpCallChecked:
		b.callKnown(s, m.Methods[in.A])
	case rt.OpCallVirtual, rt.OpCallInterface:
		b.callVirtual(s, m.Methods[in.A], f.profile)
	case rt.OpCallAppendix:
		method, appendix := f.code.Appendix(in)
		if method.ArgSlots() > count {
			s.args = append(s.args, b.object(m.Heap.Get(appendix)))
		}
		b.callKnown(s, method)
	case rt.OpInvokeBasic:
		b.invokeBasic(s)
	default:
		b.link(s)
	}
	if result := b.join(s.results); b.Block != nil {
		f.set(count, result[0])
	}
}

func (b *builder) invokeBasic(s *site) {
	m := b.machine
	if handle := s.args[0]; b.peek(handle) != 0 {
		if form := b.expect(handle.Plain().Class.MustField("form"), handle); b.peek(form) != 0 {
			// A form's entry changes once, when the library stops interpreting it.
			if m.Object(b.peek(form)).Get("isCompiled").Bool() {
				b.callKnown(s, m.HandleEntry(b.peek(handle)))
				return
			}
		}
	}
	b.emitCall(s, rt.OpInvokeBasic, nil)
}

// link translates linkToStatic and its kin, whose last argument names the method.
func (b *builder) link(s *site) {
	last := len(s.args) - 1
	member := b.peek(s.args[last])
	if member == 0 {
		b.emitCall(s, s.in.Quick, nil)
		return
	}
	if s.args = s.args[:last]; s.in.Quick == rt.OpLinkDirect {
		b.callKnown(s, b.machine.MemberMethod(member))
	} else {
		b.callVirtual(s, b.machine.MemberMethod(member), nil)
	}
}

// selectFor returns the method that a call runs on a class, or nil if it would throw.
func (b *builder) selectFor(class *rt.Class, resolved *rt.Method) *rt.Method {
	if class == nil || class.IsInterface() || !class.IsSubtypeOf(resolved.Class) {
		return nil
	}
	selected, err := b.machine.Select(class, resolved)
	if err != nil || selected.Flags.Has(classfile.Abstract) {
		return nil
	}
	return selected
}

// onlyTarget returns the one method that a call can run while no class is loaded that overrides it, or nil.
func (b *builder) onlyTarget(receiver *ir.Value, resolved *rt.Method) *rt.Method {
	if !resolved.IsVirtual() || resolved.VTableSlot == 0 && !resolved.Class.IsInterface() {
		return resolved
	}
	class := resolved.Class
	if receiver.Class != nil && receiver.Class.IsSubtypeOf(class) {
		class = receiver.Class
	}
	target := b.selectFor(class, resolved)
	if target == nil || receiver.Exact {
		return target
	}
	if target.Overridden || target.Class.IsInterface() {
		return nil
	}
	b.host.Assume(target)
	return target
}

func (b *builder) callVirtual(s *site, resolved *rt.Method, profile *mach.Profile) {
	receiver := b.best(s.args[0])
	if target := b.onlyTarget(receiver, resolved); target != nil {
		b.callKnown(s, target)
		return
	}
	seen, others := profile.Receivers(b.frame.pc)
	seen = slices.DeleteFunc(seen, func(r mach.Receiver) bool {
		class := b.machine.ClassOfShape(r.Shape)
		return receiver.Class != nil && !class.IsSubtypeOf(receiver.Class) || b.selectFor(class, resolved) == nil
	})
	b.callByClass(s, resolved, seen, others)
}

// callByClass tests for the classes that the call has seen, and calls their methods directly.
func (b *builder) callByClass(s *site, resolved *rt.Method, seen []mach.Receiver, others uint32) {
	total := float64(others)
	for _, r := range seen {
		total += float64(r.Count)
	}
	const leastShare = 0.3
	if len(seen) == 0 || float64(seen[0].Count) < leastShare*total {
		op := rt.OpCallVirtual
		if resolved.Class.IsInterface() {
			op = rt.OpCallInterface
		}
		b.checkReceiver(s)
		b.emitCall(s, op, resolved)
		return
	}
	class := b.machine.ClassOfShape(seen[0].Shape)
	b.object(class.Mirror) // keeps it loaded
	isClass := ir.Test{Cond: ir.Eq, X: b.ShapeOf(b.best(s.args[0])), Y: b.Shape(class)}
	callIt := func() { b.callKnown(s, b.selectFor(class, resolved)) }
	if len(seen) == 1 && others == 0 && b.trusts(mach.OtherClass) {
		b.guard(isClass, mach.OtherClass)
		callIt()
		return
	}
	b.fork(isClass, float64(seen[0].Count)/(total+1), callIt, func() { b.callByClass(s, resolved, seen[1:], others) })
}

// checkReceiver comes after any test of the receiver's class, which makes it free.
func (b *builder) checkReceiver(s *site) {
	if required := b.frame.code.RequiredReceiver(b.frame.pc); required != nil {
		b.guard(ir.Test{Cond: ir.Castable, X: s.args[0], Y: b.Shape(required)}, mach.Rare)
	}
}

// callKnown translates a call of exactly one method.
func (b *builder) callKnown(s *site, method *rt.Method) {
	b.checkReceiver(s)
	code := method.Code
	switch {
	case code == nil || b.inlinedCalls >= mostInlinedCalls:
	case code.Native != nil:
		if b.intrinsic(s, code) {
			return
		}
	case isIntegerExtreme(code) && b.intrinsic(s, code):
		b.newFrame(code, s.fp) // for the stack that it would take, and in case it gets a hook
		return
	case b.isWorthInlining(code):
		b.inline(s, code)
		return
	}
	b.emitCall(s, rt.OpCallStatic, method)
}

func (b *builder) emitCall(s *site, op bytecode.Op, method *rt.Method) {
	v := b.addCall(s, op, method, ir.TypeOf(s.in.Type))
	if method != nil && v.Type == 'L' {
		v.Known = b.declared(method.Class, classfile.Result(method.Descriptor))
	}
	result := v
	if v.Type == 'V' {
		result = nil
	}
	returned := func() { s.results = append(s.results, b.suspend(result)) }
	if !v.Catches {
		returned()
		return
	}
	thrown := b.thrown()
	b.split(ir.Test{Cond: ir.Eq, X: thrown, Y: b.null()}, 1-throwShare, returned, func() { b.take(thrown) })
}

func (b *builder) addCall(s *site, op bytecode.Op, method *rt.Method, result byte) *ir.Value {
	b.chargeTicks(0)
	callee := mach.CalleeOf(b.machine, op, method, int32(len(s.args))*rt.SlotSize)
	args := slices.DeleteFunc(slices.Clone(s.args), func(v *ir.Value) bool { return v == nil })
	v := b.effect(ir.Call, result, int64(s.fp), &ir.Exit{State: s.state, Reason: mach.Call}, args...)
	v.Callee, v.Catches = &callee, b.expectsThrows()
	if method == nil || !b.onlyMovesData(method) {
		b.exposeMonitors()
	}
	return v
}
