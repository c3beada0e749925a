package rt

import "jdbg/vm/heap"

// StacksInUse lists the parts of the threads' stacks that a checkpoint must keep. Every thread moves to the interpreter.
func (m *Machine) StacksInUse() (spans []heap.Span) {
	m.FreezeChilled()
	m.chilled, m.spareChilled = nil, nil // or the checkpoint would keep their buffers
	for _, t := range m.Threads {
		if t.Deoptimize(); len(t.Frames) > 0 {
			spans = append(spans, heap.Span{Start: t.StackStart, End: t.Top().FP + heap.Addr(t.Top().Code.FrameSize)})
		}
		spans = append(spans, heap.Span{Start: t.lockStart, End: *t.lockPointer()})
	}
	return spans
}

// Restored removes, from the state that a checkpoint has brought back, what was a debugger's
// or a compiler's. Calls go to methodEntry, as in Runners, until they are compiled again.
func (m *Machine) Restored(methodEntry uintptr) {
	m.runners.MethodEntry, m.doomed, m.buried = methodEntry, nil, nil
	m.slabs = newSlabs() // else each abandoned future would keep the one before it alive
	for _, method := range m.Methods {
		if method != nil {
			*m.Heap.U64(method.Record + RecordEntry) = uint64(methodEntry)
		}
	}
	for _, code := range m.Codes {
		if code == nil {
			continue
		}
		for pc := range code.hooks {
			Location{code, pc}.restore()
		}
		if code.Tier, code.hooks, code.conditions, code.Countdown = nil, nil, nil, 0; code.Body != nil {
			code.Countdown = m.InitialCountdown(code)
		}
		if code.observer != nil {
			m.Hook(Location{code, 0})
		}
	}
	for _, t := range m.Threads {
		t.Tier = nil
	}
	m.Unleash()
}

// Unleash ends a debugger's suspensions and steps, and lets the instruction at hand be reported afresh.
func (m *Machine) Unleash() {
	for _, t := range m.Threads {
		for t.DebuggerSuspensions() > 0 {
			t.Resume()
		}
		for i := range t.Frames {
			t.Frames[i].Flags &^= Stepping | SteppingInto | Watched
		}
	}
	if t := m.current; t != nil && len(t.Frames) > 0 && t.State == Runnable {
		t.Top().Flags &^= Reported
	}
}
