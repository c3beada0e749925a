package inspect

import (
	"context"

	"jdbg/vm"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// ViewOn returns a View that also calls toString, and iterates over collections that it cannot read, in the
// sandbox on a stopped thread. A method that is refused is not called again, so a list of such objects costs no more than one.
func ViewOn(ctx context.Context, t *rt.Thread) View {
	refused := map[*rt.Method]bool{}
	return View{Machine: t.Machine, call: func(method *rt.Method, args ...rt.Value) vm.Outcome {
		if refused[method] {
			return vm.Outcome{}
		}
		outcome, err := vm.Evaluate(ctx, t, vm.Evaluation{Method: method, Args: args, Sandboxed: true})
		refused[method] = err != nil
		return outcome
	}}
}

// ask calls an object's method that has no parameters.
func (v View) ask(object heap.Ref, name, descriptor string) heap.Ref {
	if object == 0 {
		return 0
	}
	method := v.ClassOf(object).LookupMethod(name, descriptor)
	if method == nil || method.IsStatic() {
		return 0
	}
	return v.call(method, rt.Ref(object)).Result.Ref()
}
