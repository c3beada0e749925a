package rt

import (
	"slices"

	"jdbg/vm/heap"
)

// Some facts of the history arise in the class library, not in the machine. The
// methods concerned have their first instruction hooked, as for a breakpoint.
// One that a program may call at any rate is let go after its first calls:
// classes fail early in a run, and hot code must not pay.

// observer watches the entry of a method, given its receiver and first argument slot.
type observer struct {
	see  func(t *Thread, receiver heap.Ref, argument *Value)
	left int
}

// ServiceLookup is the first use of a ServiceLoader for some service and loader.
type ServiceLookup struct {
	Moment
	Service *Class
	Loader  *Loader
}

const (
	observedTasks = 1000
	observedCalls = 100_000
)

func observerOf(method *Method) *observer {
	switch method.Class.Name {
	case "java/lang/ClassLoader":
		if method.Name == "<init>" && method.Descriptor == "(Ljava/lang/Void;Ljava/lang/String;Ljava/lang/ClassLoader;)V" {
			return &observer{seeMade, observedCalls}
		}
	case "java/net/URLClassLoader":
		if method.Name == "close" {
			return &observer{seeClosed, observedCalls}
		}
	case "java/util/concurrent/FutureTask", "java/util/concurrent/ForkJoinTask", "java/util/TimerTask":
		if method.Name == "<init>" {
			return &observer{seeMade, observedTasks}
		}
	case "java/util/concurrent/ThreadPoolExecutor":
		if method.Name == "execute" {
			return &observer{func(t *Thread, _ heap.Ref, task *Value) { seeMade(t, task.Ref(), nil) }, observedTasks}
		}
	case "java/util/ServiceLoader":
		if method.Name == "iterator" || method.Name == "stream" {
			return &observer{seeLookup, observedTasks}
		}
	}
	return nil
}

func (m *Machine) observe(code *Code) {
	if code.Body != nil && code.Method.Class.Loader == m.Boot {
		if code.observer = observerOf(code.Method); code.observer != nil {
			m.Hook(Location{code, 0})
		}
	}
}

// Arrive reports the top frame's instruction, which is hooked or stepped, to the history and to Hooks.Instruction.
func (t *Thread) Arrive() {
	m, frame := t.Machine, t.Top()
	frame.Flags |= Reported
	if code, o := frame.Code, frame.Code.observer; o != nil && frame.PC == 0 {
		o.see(t, m.Slot(frame.FP).Ref(), m.Slot(frame.FP+SlotSize))
		if o.left--; o.left == 0 {
			code.observer = nil
			m.Unhook(Location{code, 0})
		}
	}
	if hook := m.Hooks.Instruction; hook != nil {
		hook(t)
		m.Heed()
	}
}

func seeMade(t *Thread, object heap.Ref, _ *Value) {
	if object != 0 {
		t.Machine.Journal.origins[object] = new(t.moment(momentDepth))
	}
}

func seeClosed(t *Thread, loader heap.Ref, _ *Value) {
	if l := t.Machine.LoaderOf(loader); l.Closed == nil {
		l.Closed = new(t.moment(momentDepth))
	}
}

func seeLookup(t *Thread, serviceLoader heap.Ref, _ *Value) {
	m, fields := t.Machine, t.Machine.Object(serviceLoader)
	service, loader := m.Mirrored(fields.Ref("service")), m.LoaderOf(fields.Ref("loader"))
	if !slices.ContainsFunc(m.Journal.Lookups, func(l *ServiceLookup) bool { return l.Service == service && l.Loader == loader }) {
		m.Journal.Lookups = append(m.Journal.Lookups, &ServiceLookup{t.moment(momentDepth), service, loader})
	}
}
