// Package lazy defers work that a package would otherwise do as the process
// starts, which every `jdbg run` would pay for.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp is regexp.MustCompile at the first use.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
