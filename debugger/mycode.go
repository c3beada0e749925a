package debugger

import (
	"jdbg/breakpoints"
	"jdbg/vm/rt"
)

// IsMyCode reports whether a class is the program's, and not the JDK's.
func IsMyCode(c *rt.Class) bool { return !c.Loader.IsJDK() && !c.Loader.IsReflective() }

// StayInMyCode returns the filters that keep a step out of the JDK, unless it starts there or asks for something exact.
// A virtual thread with no carrier is deep in the JDK's scheduling, so its step starts in its own code, if it has any.
func (d *Target) StayInMyCode(stride breakpoints.Stride) []breakpoints.Filter {
	at := innermost(stride.Thread)
	if stride.Thread.IsCopy {
		at = ownActivation(stride.Thread)
	}
	if stride.Instruction || stride.Call.Code != nil || at.Code == nil || !IsMyCode(at.Code.Method.Class) {
		return nil
	}
	return []breakpoints.Filter{breakpoints.Classes(IsMyCode)}
}

// Catch returns a request, not yet added, for exceptions of a type, or of any if that is empty.
// Their fate is "caught", "uncaught", "escaping" the program's code, or else does not matter.
func Catch(fate, typeName string) *breakpoints.Request {
	r := &breakpoints.Request{Kind: breakpoints.Exception, Suspend: breakpoints.SuspendAll}
	r.Filters = []breakpoints.Filter{breakpoints.Thrown{Name: typeName, Caught: fate != "uncaught", Uncaught: fate != "caught"}}
	switch fate {
	case "uncaught":
		r.Filters = append(r.Filters, breakpoints.Condition(staysUncaught))
	case "escaping":
		r.Filters = append(r.Filters, breakpoints.Escaping(func(m *rt.Method) bool { return IsMyCode(m.Class) }))
	}
	return r
}

// ReachesMyCode is the breakpoints.Condition that an exception is thrown in the program's code, passes through it or is caught there.
func ReachesMyCode(o *breakpoints.Occurrence) (bool, error) {
	for a := range o.Thread.Activations {
		if a.FP < o.CatchFP {
			break
		} else if IsMyCode(a.Code.Method.Class) {
			return true, nil
		}
	}
	return false, nil
}

// staysUncaught is the breakpoints.Condition that no handler takes an exception
// in the wrapper that it gets on leaving an initialiser or a reflective call.
func staysUncaught(o *breakpoints.Occurrence) (bool, error) {
	m := o.Thread.Machine
	class := m.ClassOf(o.Object)
	for a := range o.Thread.Activations {
		switch method := a.Code.Method; {
		case method.Name == "<clinit>" && !class.Extends("java/lang/Error"):
			class = m.BootClass("java/lang/ExceptionInInitializerError")
		case method == m.Helper("invokeReflectively"):
			class = m.BootClass("java/lang/reflect/InvocationTargetException")
		case !m.IsHelper(method.Class) && class != m.ClassOf(o.Object):
			if _, caught := a.Handler(class); caught {
				return false, nil
			}
		}
	}
	return true, nil
}
