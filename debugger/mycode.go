package debugger

import (
	"jdbg/breakpoints"
	"jdbg/vm/rt"
)

// IsMyCode reports whether a class is the program's, and not the JDK's.
func IsMyCode(c *rt.Class) bool { return !c.Loader.IsJDK() && !c.Loader.IsReflective() }

// StayInMyCode returns the filters that keep a step out of the JDK, unless it starts there or asks for something exact.
func (d *Target) StayInMyCode(stride breakpoints.Stride) []breakpoints.Filter {
	at := innermost(stride.Thread)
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
	if fate == "escaping" {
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
