package bytecode_test

import (
	"testing"

	"jdbg/internal/classtest"
	"jdbg/internal/javatest"
	"jdbg/vm/bytecode"
)

// A method that fails this analysis is never compiled.
func TestJavacBalancesMonitors(t *testing.T) {
	locking := 0
	for entry := range classtest.Image(t, javatest.JDK(t)).Classes() {
		if entry.Module != "java.base" {
			continue
		}
		class := classtest.Parse(t, entry.Data)
		for i := range class.Methods {
			if code := class.Methods[i].Code(); code == nil || len(code.Handlers) == 0 {
				continue
			}
			body, err := bytecode.Decode(class, &class.Methods[i])
			if err != nil || !body.BalancesMonitors() {
				t.Errorf("%s.%s: %v", class.Name, class.Methods[i].Name, err)
			}
			for _, in := range body.Instrs {
				if in.Op == bytecode.Monitorenter {
					locking++
				}
			}
		}
	}
	if locking < 500 {
		t.Errorf("only %d synchronized statements were seen", locking)
	}
}
