package bytecode_test

import (
	"testing"

	"jdbg/vm/bytecode"
)

// A method that fails this analysis is never compiled.
func TestJavacBalancesMonitors(t *testing.T) {
	locking := 0
	for class, method := range javaBaseMethods(t) {
		if len(method.Code().Handlers) == 0 {
			continue
		}
		body, err := bytecode.Decode(class, method)
		if err != nil || !body.BalancesMonitors() {
			t.Errorf("%s.%s: %v", class.Name, method.Name, err)
		}
		for _, in := range body.Instrs {
			if in.Op == bytecode.Monitorenter {
				locking++
			}
		}
	}
	if locking < 500 {
		t.Errorf("only %d synchronized statements were seen", locking)
	}
}
