package debugger

import (
	"slices"

	"jdbg/breakpoints"
	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// A step slows one frame of one thread: its origin, which is flagged Watched
// and Stepping. Callees run at full speed. When the origin ends, its caller
// becomes the origin and the step is over at the next instruction there, so a
// step out simply starts with the caller, and the frame that it leaves stays fast.
//
// A step into also flags the origin SteppingInto, which callees inherit, until
// one is worth stopping in. If that takes long, as when a sort never calls back,
// it lets them go and hooks the entries of the methods that it would stop in.
// Doing that from the start would throw away compiled code at every step.
//
// A step that completes starts again from where it is, until its request ends.
// So one that completes in an excluded class just goes on.
type step struct {
	request *breakpoints.Request
	stride  breakpoints.Stride
	lines   []int // of the origin's instructions
	line    int   // where it started

	// left is the method that the first origin ran, once that is not the origin.
	// If it returns, the new origin goes on at resumePC.
	left     *rt.Method
	resumePC int32

	patience int                  // instructions left to follow in callees
	entries  *breakpoints.Request // holds the hooks once that has run out
	enters   string               // the class of a method with a shortcut that it has come to a call of
}

const (
	stepFlags    = rt.Stepping | rt.SteppingInto | rt.Watched
	stepPatience = 50_000
)

// Step asks for one step, in place of any that the thread has. It happens once
// the thread is resumed. The filters say which classes it may end in.
// A copy's step starts when its virtual thread next gets a carrier.
func (d *Target) Step(stride breakpoints.Stride, suspend breakpoints.Policy, filters ...breakpoints.Filter) (*breakpoints.Request, error) {
	if t := stride.Thread; t.IsCopy {
		stride.Thread, stride.JavaID = nil, t.JavaID()
	} else if err := checkSuspended(t); err != nil {
		return nil, err
	}
	r := &breakpoints.Request{Kind: breakpoints.Step, Step: stride, Suspend: suspend, ID: -1}
	r.Filters = append(slices.Clip(filters), &breakpoints.Count{N: 1})
	return r, d.Add(r)
}

// CancelStep ends a thread's step, if it has one. A breakpoint on the way does not.
func (d *Target) CancelStep(t *rt.Thread) {
	if s := d.stepOf(t); s != nil {
		d.Remove(s.request)
	}
}

func (d *Target) cancelSteps() {
	for _, s := range d.steps {
		d.Remove(s.request)
	}
}

func (d *Target) stepOf(t *rt.Thread) *step {
	if len(d.steps) == 0 || t.State == rt.Terminated {
		return nil
	}
	return d.steps[t.JavaID()]
}

func (d *Target) beginStep(r *breakpoints.Request) error {
	t, id := r.Step.Thread, r.Step.JavaID
	if t != nil && t.State == rt.Terminated {
		return ErrThreadEnded
	} else if t != nil {
		id = t.JavaID()
	}
	if earlier := d.steps[id]; earlier != nil {
		d.Remove(earlier.request)
	}
	s := &step{request: r, stride: r.Step}
	if d.steps[id] = s; t == nil {
		return nil
	}
	d.arm(s, t)
	if frame := t.Top(); frame.Flags&(rt.Watched|rt.Entering) == rt.Watched && s.left == nil {
		frame.Flags |= rt.Reported // a thread that was paused here has arrived too
	}
	return nil
}

func (d *Target) endStep(r *breakpoints.Request) {
	for id, s := range d.steps {
		if s.request != r {
			continue
		}
		for _, t := range d.Threads { // the flags of frames that are in the heap are cleared as they next run
			if t.JavaID() == id {
				unflag(t)
			}
		}
		d.reset(s)
		delete(d.steps, id)
		d.reviewShortcuts()
	}
}

func unflag(t *rt.Thread) {
	for i := range t.Frames {
		t.Frames[i].Flags &^= stepFlags
	}
}

func (d *Target) reset(s *step) {
	if s.entries != nil {
		d.table.Remove(s.entries)
	}
	s.entries, s.left, s.patience = nil, nil, stepPatience
}

// arm starts the step from where the thread is.
func (d *Target) arm(s *step, t *rt.Thread) {
	unflag(t)
	d.reset(s)
	t.Deoptimize() // any frame may become the origin
	at := innermost(t)
	switch {
	case at.Code == nil:
		if s.stride.Depth == breakpoints.Into { // to the first method that the thread runs
			d.hookEntries(s)
		}
	case at.Code.Body == nil || s.stride.Depth == breakpoints.Out:
		d.leave(s, t, at.Frame)
	default:
		s.lines = breakpoints.LineKeys(at.Code, s.stride.Stratum)
		s.line = s.lines[at.PC]
		s.flag(&t.Frames[at.Frame])
		d.revealCallee(s, &t.Frames[at.Frame])
	}
}

func (s *step) flag(origin *rt.Frame) {
	origin.Flags = origin.Flags&^stepFlags | rt.Watched | rt.Stepping
	here := rt.Location{Code: origin.Code, PC: origin.PC}
	if s.stride.Depth == breakpoints.Into && s.entries == nil && (s.stride.Call.Code == nil || s.stride.Call == here) {
		origin.Flags |= rt.SteppingInto
	}
}

// leave makes the nearest visible caller of a frame the origin.
func (d *Target) leave(s *step, t *rt.Thread, frame int) {
	s.left, s.resumePC, s.stride.Call = t.Frames[frame].Code.Method, -1, rt.Location{}
	for i := frame - 1; i >= 0; i-- {
		if caller := &t.Frames[i]; caller.Code.Body != nil && !d.IsHelper(caller.Code.Method.Class) && !s.skips(caller.Code) {
			if t.Frames[i+1].Flags&rt.ReturnFlags == 0 && caller.Code.Instrs[caller.PC].Type == stackType(s.left.ResultType()) {
				s.resumePC = caller.PC + 1
			}
			s.flag(caller)
			return
		}
	}
}

func stackType(typ byte) byte {
	if rt.IsReference(typ) {
		return 'L'
	}
	return typ
}

func (d *Target) framePopped(t *rt.Thread, _ heap.Ref) {
	if s := d.stepOf(t); s != nil {
		d.leave(s, t, len(t.Frames)-1)
	}
}

func (s *step) skips(code *rt.Code) bool {
	return s.stride.SkipPlumbing && (code.Hidden || code.Method.Flags.Has(classfile.Bridge))
}

// advanceStep appends the event of the thread's step, if it ends at the top frame's instruction.
func (d *Target) advanceStep(events []Event, t *rt.Thread) []Event {
	s := d.stepOf(t)
	if s == nil {
		t.Top().Flags &^= stepFlags
		return events
	}
	at := top(t)
	if !d.completes(s, t, at) {
		d.revealCallee(s, t.Top())
		return events
	}
	o := d.occur(breakpoints.Step, t, at)
	if s.left != nil && t.Top().Flags&rt.Watched != 0 && at.PC == s.resumePC {
		stack := operands{d.Machine, at.FP + heap.Addr(at.Code.Instrs[at.PC].Top)}
		stack.popValue(o, s.left.ResultType())
		o.Returned = s.left
	}
	events = d.match(events, []*breakpoints.Request{s.request}, o)
	if s.stride.Call = (rt.Location{}); s.request.Active() {
		d.arm(s, t)
	} else {
		d.endStep(s.request)
	}
	return events
}

func (d *Target) completes(s *step, t *rt.Thread, at rt.Activation) bool {
	frame := t.Top()
	if frame.Flags&rt.Watched != 0 {
		s.flag(frame)
		return s.left != nil || s.stride.Instruction || s.line < 0 || s.lines[at.PC] != s.line
	}
	if frame.Flags&rt.Stepping == 0 {
		return s.entries != nil && at.PC == 0 && d.stopsIn(s, at.Code) && !d.isLinking(t)
	}
	switch s.patience--; {
	case at.PC == 0 && d.stopsIn(s, at.Code) && !d.isLinking(t):
		return true
	case d.isLinkage(t, at.Frame):
		frame.Flags &^= stepFlags
	case s.patience <= 0:
		d.hookEntries(s)
		for i := len(t.Frames) - 1; i >= 0; i-- {
			if t.Frames[i].Flags&rt.Watched != 0 {
				s.flag(&t.Frames[i])
				break
			}
			t.Frames[i].Flags &^= stepFlags
		}
	}
	return false
}

// stopsIn reports whether a step into ends on entering some code.
func (d *Target) stopsIn(s *step, code *rt.Code) bool {
	class := code.Method.Class
	return !d.IsHelper(class) && !s.skips(code) && s.request.Admits(class) && (s.stride.Instruction || code.Body.Code.LineAt(0) >= 0)
}

func (d *Target) hookEntries(s *step) {
	never := breakpoints.Condition(func(*breakpoints.Occurrence) (bool, error) { return false, nil })
	s.entries = &breakpoints.Request{ID: -1, Kind: breakpoints.MethodEntry, Filters: []breakpoints.Filter{breakpoints.Classes(s.request.Admits), never}}
	d.table.Add(s.entries)
	d.reviewShortcuts()
}

// isLinkage reports whether a frame does what its caller's instruction needs
// first, which a step does not enter. As on HotSpot, it does enter the
// initialiser that a new instruction runs.
func (d *Target) isLinkage(t *rt.Thread, i int) bool {
	if i == 0 || t.Frames[i].Flags&(rt.ReturnRetries|rt.ReturnsToHost) == 0 {
		return false
	}
	if caller := &t.Frames[i-1]; t.Frames[i].Code.Method == d.Helper("initialize") && caller.Flags&rt.Compiled == 0 {
		return caller.Code.Body != nil && caller.Code.Body.Instrs[caller.PC].Op != bytecode.New
	}
	return true
}

// isLinking reports whether any frame above the origin is linkage.
func (d *Target) isLinking(t *rt.Thread) bool {
	for i := len(t.Frames) - 1; i >= 0 && t.Frames[i].Flags&rt.Watched == 0; i-- {
		if d.isLinkage(t, i) {
			return true
		}
	}
	return false
}
