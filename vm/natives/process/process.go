// Package process binds the natives for this process and others: the
// environment, signals, child processes and ProcessHandle.
package process

import (
	"os"
	"strings"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
)

// Bind adds the package's natives to a table.
func Bind(t *bind.Table, descriptors *host.Descriptors) {
	t.Natives("java/lang/ProcessEnvironment", bind.Methods{"environ": environ})
	bindSignals(t)
	bindChildren(t, descriptors)
	bindHandles(t)
	bindSystem(t)
	bindTimeZone(t)
}

// environ returns names and values in turn.
func environ(c *rt.Call) error {
	var parts []heap.Ref
	for _, variable := range c.World.Get("environment", os.Environ) {
		if name, value, ok := strings.Cut(variable, "="); ok {
			parts = append(parts, c.NewPrimitives('B', []byte(name)), c.NewPrimitives('B', []byte(value)))
		}
	}
	return c.ReturnRef(c.NewArrayOf(c.ArrayOf(c.Primitive('B')), parts))
}
