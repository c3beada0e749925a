package debugger

import (
	"jdbg/vm/rt"
)

// AwaitsInput reports whether some thread is waiting for the program's standard input.
func (d *Target) AwaitsInput() bool {
	for _, t := range d.Threads {
		if t.State != rt.AwaitingWorld || t.Top().Code.Method.Class.Name != "java/io/FileInputStream" || t.Top().Code.Method.IsStatic() {
			continue
		}
		if stream := d.Object(d.Slot(t.Top().FP).Ref()); d.Object(stream.Ref("fd")).Int("fd") == 0 {
			return true
		}
	}
	return false
}
