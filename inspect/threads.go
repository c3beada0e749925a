package inspect

import (
	"slices"
	"strings"

	"jdbg/inspect/disasm"
	"jdbg/vm/bytecode"
	"jdbg/vm/rt"
)

// ThreadName is the name of a thread, or of the virtual thread that it carries.
func ThreadName(t *rt.Thread) string { return Printable(t.MountedName()) }

// Activity says in a few words what a thread is doing.
func Activity(t *rt.Thread) string {
	switch t.State {
	case rt.EnteringMonitor:
		return "blocked"
	case rt.WaitingOnMonitor:
		return "waiting"
	case rt.Sleeping:
		return "sleeping"
	case rt.Parked:
		return "parked"
	case rt.AwaitingClass:
		return "awaiting " + ShortName(t.AwaitedClass.String())
	case rt.AwaitingWorld:
		return "in native code"
	case rt.Terminated:
		return "ended"
	}
	return "runnable"
}

// Call is an instruction that calls a method. A constructor is named after its class.
type Call struct {
	rt.Location
	Name string
}

// CallsOnLine returns the calls in the method and on the line of a location, in the order of their instructions.
func CallsOnLine(l rt.Location) (calls []Call) {
	if l.Code.Body == nil {
		return nil
	}
	pool, line, lineAt := &l.Code.Pool.File.Pool, l.Line(), l.Code.Body.Code.LineFinder()
	for pc, in := range l.Code.Body.Instrs {
		if at := (rt.Location{Code: l.Code, PC: int32(pc)}); in.Op >= bytecode.Invokevirtual && in.Op <= bytecode.Invokeinterface && lineAt(at.BCI()) == line {
			class, name, _ := pool.Ref(int(in.A))
			if name == "<init>" {
				name = pool.Text(class)[strings.LastIndexAny(pool.Text(class), "/$")+1:]
			}
			calls = append(calls, Call{at, disasm.Escape(name)})
		}
	}
	return calls
}

// CallsAhead returns those of CallsOnLine that are at a location or after it.
func CallsAhead(l rt.Location) []Call {
	return slices.DeleteFunc(CallsOnLine(l), func(call Call) bool { return call.PC < l.PC })
}
