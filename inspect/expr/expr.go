// Package expr evaluates Java expressions in a stopped frame.
//
// An expression is parsed, checked against the classes in the machine, and
// compiled to a hidden class, so the interpreter does its arithmetic, and a
// compiler can inline it as a condition. No project or source is needed. The
// frame's variables are the method's arguments, and its references arrive
// resolved, so every member is accessible.
//
// Where Java would need a cast to reach a member, the checker looks at the
// object that is there now, by running that much in the sandbox, and supplies the cast.
//
// Everything here must be called on the machine's goroutine. Compiling may
// load classes, and so may collect unless the scope is sandboxed.
package expr

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"jdbg/inspect"
	"jdbg/vm"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// Scope is where an expression is evaluated.
type Scope struct {
	Thread *rt.Thread
	// Frame is one of the thread's. If it is nil, Loader finds the classes.
	Frame  *vm.Frame
	Loader *rt.Loader
	// Named, which may be nil, gives the values of further names, such as $exception and #3.
	Named func(name string) (inspect.Value, bool)
	// Sandboxed evaluations cannot change or hang the program.
	Sandboxed bool
}

// Error is a fault in the text of an expression.
type Error struct {
	// Start and End are offsets in bytes. Both are 0 if no part is to blame.
	Start, End int
	Message    string
	// Suggestion is what was probably meant there, or "".
	Suggestion string
}

func (e *Error) Error() string {
	if e.Suggestion != "" {
		return e.Message + ". Did you mean " + e.Suggestion + "?"
	}
	return e.Message
}

func newError(at span, format string, args ...any) *Error {
	return &Error{Start: at.start, End: at.end, Message: fmt.Sprintf(format, args...)}
}

func fail(at span, format string, args ...any) { panic(newError(at, format, args...)) }

// try returns the fault at which f fails, or nil.
func try(f func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Error:
			err = cause
		default:
			panic(cause)
		}
	}()
	f()
	return nil
}

// Thrown is the error of an expression that threw.
type Thrown struct {
	Exception heap.Ref // stale after a collection
	Text      string   // the exception's, in a line
}

func (t *Thrown) Error() string { return "the evaluation threw " + t.Text }

// CheckSyntax reports the first fault that needs no scope to find. Any goroutine may call it.
func CheckSyntax(text string) error { return try(func() { parse(text) }) }

// Program is a compiled expression. It can run in any frame at the same location.
type Program struct {
	// Calls and Assigns say whether it has a call, and whether it has an assignment.
	Calls, Assigns bool

	method    *rt.Method
	result    byte
	arguments []*variable
	assigned  []*variable // each has a static field, in this order
	finals    []*rt.Field
}

// Compile compiles an expression. If descriptor is not empty, its value is converted to that type, as by assignment.
func Compile(ctx context.Context, text string, scope Scope, descriptor string) (p *Program, err error) {
	err = try(func() {
		c := newChecker(ctx, scope)
		if o := c.unsettled(parse(text)); descriptor == "" {
			p = c.program(c.settle(o, nil))
		} else {
			p = c.program(c.assigned(o, c.declared(descriptor, nil, c.loader, nil)))
		}
	})
	return p, err
}

func (c *checker) program(o *operand) *Program {
	a := c.newAssembler()
	o.emit(a)
	a.exit(o.typ)
	var descriptor strings.Builder
	for _, v := range a.captured {
		descriptor.WriteString(v.descriptor())
	}
	class := a.define(nil, "evaluate", len(a.captured), "("+descriptor.String()+")"+o.descriptor())
	return &Program{c.calls, c.assigns, class.Methods[0], o.letter(), a.captured, a.fields, c.finals}
}

// Discard frees a program that will not be run again.
func (p *Program) Discard(m *rt.Machine) { m.Recycle(p.method.Class) }

// IsIn reports whether the program can still run. Going back in time can take its class away.
func (p *Program) IsIn(m *rt.Machine) bool {
	class := p.method.Class
	return int(class.ID) < len(m.Classes) && m.Classes[class.ID] == class
}

// Run evaluates the expression. An error is a *Thrown, or one from vm.Evaluate.
func (p *Program) Run(ctx context.Context, scope Scope) (inspect.Value, error) {
	m := scope.Thread.Machine
	slot := func(v *variable) *rt.Value { return m.Slot(scope.Frame.FP + scope.Frame.Code.SlotOffset(v.slot)) }
	var args []rt.Value
	for _, v := range p.arguments {
		if v.slot >= 0 {
			args = append(args, *slot(v))
		} else if named, ok := scope.Named(v.name); ok && named.Kind == v.letter() {
			args = append(args, named.Bits)
		} else {
			return inspect.Value{}, newError(span{}, "%s is no longer there", v.name)
		}
		args = append(args, make([]rt.Value, v.slots()-1)...)
	}
	for i, v := range p.assigned {
		m.Store(p.method.Class.Fields[i].Offset, v.letter(), *slot(v))
	}
	outcome, err := vm.Evaluate(ctx, scope.Thread, vm.Evaluation{Method: p.method, Args: args, Sandboxed: scope.Sandboxed})
	for i, v := range p.assigned {
		at := p.method.Class.Fields[i].Offset
		*slot(v) = m.Load(at, v.letter())
		m.Store(at, v.letter(), 0)
	}
	for _, f := range p.finals {
		if m.Compiler != nil && !scope.Sandboxed {
			m.Compiler.Invalidate(f)
		}
	}
	if err == nil && outcome.Thrown != 0 {
		const width = 400
		err = &Thrown{outcome.Thrown, inspect.ViewOn(ctx, scope.Thread).Text(inspect.Reference(outcome.Thrown), width)}
	}
	return inspect.NewValue(p.result, outcome.Result), err
}

// Condition returns the program in the form that a compiler can inline, if it only reads and compares.
func (p *Program) Condition(m *rt.Machine) (*rt.Condition, bool) {
	var slots []int
	for _, v := range p.arguments {
		slots = append(slots, v.slot)
	}
	if p.result != 'Z' || p.Assigns || slices.Contains(slots, -1) {
		return nil, false
	}
	return m.NewCondition(p.method, slots)
}
