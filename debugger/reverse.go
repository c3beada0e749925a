package debugger

import (
	"context"

	"jdbg/breakpoints"
	"jdbg/vm/bytecode"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
	"jdbg/vm/timeline"
	"jdbg/vm/world"
)

// stops reports whether a request ends a move backwards.
func stops(r *breakpoints.Request) bool {
	return r.Suspend != breakpoints.SuspendNone && (r.Kind <= breakpoints.LocalWrite || r.Kind == breakpoints.Exception)
}

// ReverseContinue goes back to the last moment at which a request would have stopped the program, in any thread.
func (d *Target) ReverseContinue(ctx context.Context) error {
	return d.travel(ctx, func(origin world.Moment) (landing, error) {
		for end := origin; d.Timeline.Start().Before(end); {
			last, err := d.watched.lastSeen(ctx, d, end)
			if err != nil {
				return last, err
			}
			if found, err := d.searchBetween(ctx, &d.watched, last.at, end, stops); err != nil || found.request != nil {
				return found, err
			}
			if end = last.at; last.request != nil {
				return last, nil
			}
		}
		return d.atStart(), nil
	})
}

func (d *Target) searchBack(ctx context.Context, tr *trail, origin world.Moment, wants func(*breakpoints.Request) bool) (landing, error) {
	return d.searchBetween(ctx, tr, d.Timeline.Start(), origin, wants)
}

func (d *Target) searchBetween(ctx context.Context, tr *trail, from, to world.Moment, wants func(*breakpoints.Request) bool) (found landing, err error) {
	wanted := false
	for _, r := range d.Requests() {
		wanted = wanted || wants(r)
	}
	for stretch := range d.Timeline.Backwards(from, to, timeline.ShortestStretch) {
		if !wanted {
			break
		}
		if found, err = tr.replay(ctx, d, stretch, wants, nil); err != nil || found.request != nil {
			break
		}
	}
	return found, err
}

// ReverseStep undoes a step: it goes back to where one like it would have started, or to a request
// that matches on the way. A step out goes to the call. The filters say which classes it may end in.
// From a program's exit, it is ReverseFromEnd.
func (d *Target) ReverseStep(ctx context.Context, stride breakpoints.Stride, filters ...breakpoints.Filter) error {
	if d.IsAtExit(stride.Thread) {
		return d.ReverseFromEnd(ctx)
	}
	return d.reverseStep(ctx, stride, filters...)
}

func (d *Target) reverseStep(ctx context.Context, stride breakpoints.Stride, filters ...breakpoints.Filter) error {
	if t := stride.Thread; t.IsCopy && innermost(t).Code != nil && innermost(t).Code.Body == nil { // to the call in which it left its carrier
		stride.Depth = breakpoints.Out
	} else if err := checkSuspended(t); err != nil && !t.IsCopy {
		return err
	}
	request := &breakpoints.Request{Kind: breakpoints.Step, Step: stride, Suspend: breakpoints.SuspendAll, ID: -1, Filters: filters}
	b := &backstep{d: d, request: request, stride: stride, thread: stride.Thread.JavaID()}
	if b.aim(stride.Thread); b.own.method == nil || stride.Depth == breakpoints.Out && b.caller.method == nil {
		return ErrNoCaller
	}
	return d.travel(ctx, func(origin world.Moment) (landing, error) {
		best, match, err := b.search(ctx, origin, visit{})
		if err == nil && best.elsewhere && (match.request == nil || match.at.Before(best.start)) && !stride.Instruction && stride.Depth != breakpoints.Out {
			if err = d.Timeline.Seek(ctx, best.start); err == nil { // and on to the start of its line
				b.aim(d.Current())
				best, match, err = b.search(ctx, best.start, visit{found: true, start: best.start, line: b.lineAt(top(d.Current()).Location)})
			}
		}
		switch {
		case match.request != nil && (!best.found || !match.at.Before(best.start)):
			return match, err
		case best.found:
			return landing{at: best.start, request: request}, err
		}
		return landing{at: origin, note: "The recording has no earlier step of this thread."}, err
	})
}

// backstep is the probe of a step backwards. What the thread last did in code that a step may end in was
// in its own frame; or the call that made that frame; or, for a step into, a return or a throw.
type backstep struct {
	step
	d           *Target
	thread      int64
	own, caller position
	lines       map[*rt.Code][]int
	last        visit
}

// position names a frame in any replay.
type position struct {
	method *rt.Method
	depth  heap.Addr
	pc     int
}

func positionOf(t *rt.Thread, a rt.Activation) position {
	return position{a.Code.Method, a.FP - baseOf(t), int(a.PC)}
}

// baseOf is where the frames of the thread start, or of the virtual thread that it carries.
func baseOf(t *rt.Thread) heap.Addr {
	base := t.StackStart
	if t.Virtual() != 0 {
		for a := range t.MountedActivations {
			base = a.FP
		}
	}
	return base
}

func (p position) isFrame(other position) bool {
	return p.method != nil && p.depth == other.depth && isSameMethod(p.method, other.method)
}

// visit is a run of instructions on one line of the step's own frame, or else one instruction elsewhere.
type visit struct {
	found, elsewhere bool
	start            world.Moment
	line             int
	complete         bool // it is known not to have started earlier
}

func (b *backstep) aim(t *rt.Thread) {
	b.own, b.caller, b.lines = position{}, position{}, map[*rt.Code][]int{}
	for a := range t.MountedActivations {
		switch {
		case a.Code.Body == nil || b.d.IsHelper(a.Code.Method.Class) || t.Frames[a.Frame].Flags&rt.Entering != 0:
		case b.own.method == nil:
			b.own = positionOf(t, a)
		case b.d.stopsIn(&b.step, a.Code):
			b.caller = positionOf(t, a)
			return
		}
	}
}

func (b *backstep) lineAt(l rt.Location) int {
	if b.lines[l.Code] == nil {
		b.lines[l.Code] = breakpoints.LineKeys(l.Code, b.stride.Stratum)
	}
	return b.lines[l.Code][l.PC]
}

func leavesFrame(op bytecode.Op) bool {
	return op >= bytecode.Ireturn && op <= bytecode.Return || op == bytecode.Athrow
}

func (b *backstep) sites(code *rt.Code, yield func(pc int)) {
	if b.caller.method != nil && isSameMethod(code.Method, b.caller.method) && b.caller.pc < len(code.Instrs) {
		yield(b.caller.pc)
	}
	own := b.stride.Depth != breakpoints.Out && isSameMethod(code.Method, b.own.method)
	if own || b.stride.Depth == breakpoints.Into && b.d.stopsIn(&b.step, code) {
		for pc, in := range code.Body.Instrs {
			if own || leavesFrame(in.Op) {
				yield(pc)
			}
		}
	}
}

func (b *backstep) arrive(t *rt.Thread) {
	if t.JavaID() != b.thread {
		return
	}
	at := top(t)
	switch here := positionOf(t, at); {
	case b.own.isFrame(here) && b.stride.Depth != breakpoints.Out:
		line := b.lineAt(at.Location)
		alone := b.stride.Instruction || line < 0 || at.PC == 0 && !at.Code.Body.IsTarget(0)
		if alone || !b.last.found || b.last.elsewhere || b.last.line != line {
			b.last = visit{found: true, start: b.d.Now(), line: line, complete: alone || b.last.found}
		}
	case b.caller.isFrame(here) && here.pc == b.caller.pc,
		b.stride.Depth == breakpoints.Into && leavesFrame(at.Code.Body.Instrs[at.PC].Op) && b.d.stopsIn(&b.step, at.Code) && !b.isInLinkage(t):
		b.last = visit{found: true, elsewhere: true, start: b.d.Now(), complete: true}
	}
}

func (b *backstep) isInLinkage(t *rt.Thread) bool {
	for i, own := len(t.Frames)-1, baseOf(t)+b.own.depth; i >= 0 && t.Frames[i].FP > own; i-- {
		if b.d.isLinkage(t, i) {
			return true
		}
	}
	return false
}

// search returns the last visit before a moment, or extends one backwards, and the last match of a request on the way.
func (b *backstep) search(ctx context.Context, end world.Moment, best visit) (visit, landing, error) {
	var match landing
	for stretch := range b.d.Timeline.Backwards(b.d.Timeline.Start(), end, timeline.ShortestStretch) {
		b.last = visit{}
		found, err := b.d.watched.replay(ctx, b.d, stretch, stops, b)
		if err != nil {
			return best, match, err
		}
		if match.request == nil {
			match = found
		}
		switch last := b.last; {
		case !last.found:
		case !best.found || !last.elsewhere && last.line == best.line:
			best = last
		default:
			best.complete = true
		}
		if best.complete || match.request != nil && (!best.found || best.start.Before(match.at)) {
			break
		}
	}
	return best, match, nil
}
