// Package lang holds the natives that reach into the machine itself: objects,
// classes, reflection, method handles, threads and Unsafe.
package lang

import "jdbg/vm/natives/bind"

// Bind adds the package's natives to a table.
func Bind(*bind.Table) {}
