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
	m := t.Machine
	refused := map[*rt.Method]bool{}
	return View{Machine: m, ask: func(object heap.Ref, name, descriptor string) heap.Ref {
		if object == 0 {
			return 0
		}
		method := m.ClassOf(object).LookupMethod(name, descriptor)
		if method == nil || method.IsStatic() || refused[method] {
			return 0
		}
		outcome, err := vm.Evaluate(ctx, t, vm.Evaluation{Method: method, Args: []rt.Value{rt.Ref(object)}, Sandboxed: true})
		refused[method] = err != nil
		return outcome.Result.Ref()
	}}
}
