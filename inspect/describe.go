package inspect

import (
	"context"

	"jdbg/vm"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// ViewOn returns a View that runs toString in the sandbox, on a stopped thread.
// A class whose toString is refused is not asked again, so a list of them costs no more than one.
func ViewOn(ctx context.Context, t *rt.Thread) View {
	m := t.Machine
	refused := map[*rt.Class]bool{}
	return View{Machine: m, Describe: func(object heap.Ref) (heap.Ref, bool) {
		class := m.ClassOf(object)
		toString, err := m.Select(class, m.Known.Object.DeclaredMethod("toString", "()Ljava/lang/String;"))
		if err != nil || refused[class] {
			return 0, false
		}
		outcome, err := vm.Evaluate(ctx, t, vm.Evaluation{Method: toString, Args: []rt.Value{rt.Ref(object)}, Sandboxed: true})
		refused[class] = err != nil
		return outcome.Result.Ref(), err == nil && outcome.Thrown == 0
	}}
}
