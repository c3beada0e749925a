// Package optimize holds the passes that improve the IR. They read nothing
// that the machine changes, so they can run on any goroutine.
package optimize

import (
	"fmt"

	"jdbg/vm/jit/ir"
)

// A pass takes a tidy function, and reports whether it changed it.
type pass struct {
	name string
	run  func(*ir.Func) bool
	// reveals is set if a change may let renumber do more.
	reveals bool
}

func passes() []pass {
	escapes := pass{"remove allocations", removeAllocations, true}
	return []pass{
		{"thread jumps", threadJumps, false},
		{"renumber", renumber, false},
		escapes, escapes, escapes, // an object that only a removed one held can go next
		{"hoist", hoistInvariants, true},
		{"unite counters", uniteCounters, true},
		{"remove range checks", removeRangeChecks, true},
		{"vectorise and unroll", widenLoops, true},
		{"hoist addresses", hoistAddresses, false},
	}
}

// Run optimises a function. If after is not nil, the IR is checked after each pass that changes it, and shown to after.
func Run(f *ir.Func, after func(pass string)) {
	tidy := func(name string) {
		if f.Tidy(); after == nil {
			return
		}
		after(name)
		if err := f.Check(); err != nil {
			panic(fmt.Sprintf("after %s: %v", name, err))
		}
	}
	tidy("build")
	for _, p := range passes() {
		if !p.run(f) {
			continue
		}
		if tidy(p.name); p.reveals {
			renumber(f)
			tidy("renumber")
		}
	}
}

// writes is the alias classes that some code may write.
type writes struct {
	all     bool
	aliases []bool
}

func (w writes) has(alias int32) bool {
	return alias != ir.Immutable && (w.all || alias == ir.AnyMemory || w.aliases[alias])
}

func writesAll(v *ir.Value) bool {
	return v.Op == ir.Call || v.Op == ir.Vector || v.Op == ir.Store && v.Alias == ir.AnyMemory
}

func writesOf(f *ir.Func, loop *ir.Loop) writes {
	w := writes{aliases: make([]bool, f.Aliases)}
	for _, b := range loop.Blocks {
		for _, v := range b.Values {
			if writesAll(v) {
				return writes{all: true}
			} else if v.Op == ir.Store {
				w.aliases[v.Alias] = true
			}
		}
	}
	return w
}
