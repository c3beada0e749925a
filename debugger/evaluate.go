package debugger

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"jdbg/breakpoints"
	"jdbg/inspect"
	"jdbg/inspect/expr"
	"jdbg/vm"
	"jdbg/vm/rt"
)

// EvaluationLimit is how long Evaluate lets an expression run. The sandbox counts ticks instead, so its answer does not depend on the host's load.
const EvaluationLimit = 5 * time.Second

// Scope returns the scope of a suspended thread's frame, or a global one if it
// has no frames. There, #3 is the object with that ID, and $exception is the one being thrown.
func (d *Target) Scope(t *rt.Thread, depth int) (expr.Scope, error) {
	frames, err := d.InnerFrames(t, depth+1)
	scope := d.scopeOn(t)
	if err == nil && depth < len(frames) {
		scope.Frame = &frames[depth]
	} else if system := d.Static(d.BootClass("java/lang/ClassLoader"), "scl").Ref(); system != 0 {
		scope.Loader = d.LoaderOf(system)
	}
	return scope, err
}

func (d *Target) scopeOn(t *rt.Thread) expr.Scope {
	return expr.Scope{Thread: t, Sandboxed: t.IsCopy, Loader: d.Boot, Named: func(name string) (inspect.Value, bool) {
		if name == "$exception" {
			return inspect.Reference(t.Exception), t.Exception != 0
		}
		id, err := strconv.ParseUint(strings.TrimPrefix(name, "#"), 10, 64)
		object, _ := d.Objects.Ref(ObjectID(id))
		return inspect.Reference(object), err == nil && object != 0
	}}
}

// Evaluate evaluates an expression, converting it to the type of descriptor if
// that is not empty. Set scope.Sandboxed for a hover. A thread that is waiting
// makes its calls in the sandbox too. It may collect.
func (d *Target) Evaluate(ctx context.Context, text string, scope expr.Scope, descriptor string) (inspect.Value, error) {
	if scope.Sandboxed = scope.Sandboxed || scope.Thread.IsCopy; !scope.Sandboxed {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, EvaluationLimit, vm.Refusal(fmt.Sprintf("did not finish within %v", EvaluationLimit)))
		defer cancel()
	}
	program, err := expr.Compile(ctx, text, scope, descriptor)
	if err != nil {
		return inspect.Value{}, err
	}
	defer program.Discard(d.Machine)
	if program.Assigns && scope.Thread.IsCopy {
		return inspect.Value{}, ErrNoCarrier
	}
	scope.Sandboxed = scope.Sandboxed || program.Calls && !program.Assigns && scope.Thread.State != rt.Runnable
	if !scope.Sandboxed && (program.Assigns || program.Calls && !d.InPast()) { // what a call does in the past, the next move discards
		if err := d.Alter(); err != nil {
			return inspect.Value{}, err
		}
	}
	if !scope.Sandboxed {
		d.Evaluations++
	}
	return program.Run(ctx, scope)
}

// siteExpression is an expression that is evaluated in the sandbox at each
// occurrence. It is compiled for each site when a frame first gets there.
type siteExpression struct {
	text, descriptor string
	programs         map[rt.Location]*compiled
}

type compiled struct {
	*expr.Program
	inline *rt.Condition // or nil
}

func newSiteExpression(text, descriptor string) (*siteExpression, error) {
	return &siteExpression{text, descriptor, map[rt.Location]*compiled{}}, expr.CheckSyntax(text)
}

// discardWith frees an expression's programs whenever a request is removed.
func (d *Target) discardWith(r *breakpoints.Request, e *siteExpression) {
	r.OnRemove = append(r.OnRemove, func() {
		for _, program := range e.programs {
			program.Discard(d.Machine)
		}
		clear(e.programs)
	})
}

func (d *Target) evaluateAt(e *siteExpression, o *breakpoints.Occurrence) (inspect.Value, error) {
	program, scope := e.programs[o.Location], d.scopeOn(o.Thread)
	if program != nil && !program.IsIn(d.Machine) {
		program = nil
	}
	scope.Sandboxed, scope.Frame = true, &vm.Frame{Location: o.Location, FP: o.FP, Thread: o.Thread}
	if o.Native != nil {
		frames := vm.Frames(o.Thread)
		scope.Frame = &frames[max(0, slices.IndexFunc(frames, func(f vm.Frame) bool { return f.FP == o.FP && f.Code == o.Location.Code }))]
	} else if program == nil || o.Kind > breakpoints.LocalWrite { // the frame may be compiled
		if frames := vm.InnerFrames(o.Thread, 1); len(frames) > 0 {
			scope.Frame = &frames[0]
		}
	}
	if program == nil {
		p, err := expr.Compile(context.Background(), e.text, scope, e.descriptor)
		if err != nil {
			return inspect.Value{}, err
		}
		program = &compiled{Program: p}
		program.inline, _ = p.Condition(d.Machine)
		e.programs[o.Location] = program
	}
	if program.inline == nil && o.Kind == breakpoints.Breakpoint {
		// The sandbox never collects, and the program may not either. This occurrence holds no reference.
		const likelyGarbage = 16 << 10
		d.Heap.MakeRoom(likelyGarbage)
	}
	return program.Run(context.Background(), scope)
}

// SetCondition makes a request, which is not yet added, match only when a Java
// expression is true. Its hit counts count only those. An error is an *expr.Error.
func (d *Target) SetCondition(r *breakpoints.Request, text string) error {
	e, err := newSiteExpression(text, "Z")
	if err != nil {
		return err
	}
	d.discardWith(r, e)
	condition := breakpoints.Condition(func(o *breakpoints.Occurrence) (bool, error) {
		value, err := d.evaluateAt(e, o)
		if program := e.programs[o.Location]; program != nil && program.inline != nil && r.Kind == breakpoints.Breakpoint {
			d.table.Inline(r, o.Location, program.inline)
		}
		return value.Bits.Bool(), err
	})
	counts := func(f breakpoints.Filter) bool {
		switch f.(type) {
		case *breakpoints.Count, *breakpoints.HitCount:
			return true
		}
		return false
	}
	at := slices.IndexFunc(r.Filters, counts)
	if at < 0 {
		at = len(r.Filters)
	}
	r.Filters = slices.Insert(r.Filters, at, breakpoints.Filter(condition))
	return nil
}

// SetMessage gives a request a log message, in which each {expression} stands for its value. An empty one lists the frame's variables.
func (d *Target) SetMessage(r *breakpoints.Request, template string) error {
	const width = 1000
	if template == "" {
		r.Log = listVariables
		return nil
	}
	var texts []string
	var holes []*siteExpression
	for {
		before, rest, found := strings.Cut(template, "{")
		if texts = append(texts, before); !found {
			break
		}
		hole, end, err := readHole(rest)
		if err != nil {
			return err
		}
		d.discardWith(r, hole)
		holes, template = append(holes, hole), rest[end+1:]
	}
	r.Log = func(o *breakpoints.Occurrence) string {
		message := texts[0]
		for i, hole := range holes {
			if value, err := d.evaluateAt(hole, o); err != nil {
				message += "<" + err.Error() + ">"
			} else {
				message += inspect.ViewOn(context.Background(), o.Thread).Plain(value, width)
			}
			message += texts[i+1]
		}
		return message
	}
	return nil
}

// readHole reads an expression up to the first closing brace that is not its own.
func readHole(text string) (hole *siteExpression, end int, err error) {
	err = fmt.Errorf("the { before %q is never closed", text)
	for end = range len(text) {
		if text[end] == '}' {
			if hole, err = newSiteExpression(text[:end], ""); err == nil {
				return hole, end, nil
			}
			err = fmt.Errorf("{%s}: %s", text[:end], err.Error())
		}
	}
	return nil, 0, err
}

func listVariables(o *breakpoints.Occurrence) string {
	const width = 60
	var texts []string
	view := inspect.ViewOn(context.Background(), o.Thread)
	locals, _ := inspect.Variables(vm.InnerFrames(o.Thread, 1)[0])
	for _, local := range locals {
		texts = append(texts, local.Name+"="+view.Text(local.Value, width))
	}
	return inspect.MethodName(o.Location.Code.Method) + "(" + strings.Join(texts, ", ") + ")"
}
