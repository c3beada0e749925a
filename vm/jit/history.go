package jit

import (
	"fmt"
	"strings"
	"time"

	"jdbg/vm/rt"
)

// Tier is what runs a method. The values are the levels that HotSpot prints for its nearest equivalents.
type Tier int

// The tiers.
const (
	Interpreted Tier = 0
	Baseline    Tier = 3
	Optimized   Tier = 4
)

func (t Tier) String() string {
	switch t {
	case Baseline:
		return "baseline"
	case Optimized:
		return "optimised"
	}
	return "interpreted"
}

// TierOf returns the highest tier that has code for a method, at its entry or in a loop.
func TierOf(code *rt.Code) Tier {
	m, _ := code.Tier.(*method)
	if m == nil {
		return Interpreted
	}
	for pc := range m.optimized {
		if m.installed(pc) != nil {
			return Optimized
		}
	}
	if m.baseline != nil {
		return Baseline
	}
	return Interpreted
}

// Event is the making or the discarding of one piece of machine code.
type Event struct {
	At     time.Duration
	ID     int
	Method *rt.Method
	Tier   Tier
	// LoopBCI is the loop that the code was compiled to take over, or -1.
	LoopBCI int
	// Discarded says why the code was thrown away. It is empty when the code is made.
	Discarded string
	Inlined   []Inlining
}

// Inlining is a method that was inlined, so many calls below the compiled one's own.
type Inlining struct {
	Method *rt.Method
	Depth  int
}

func (i Inlining) String() string { return strings.Repeat("  ", i.Depth) + i.Method.String() }

// History returns the events so far, oldest first. A long one keeps only the latest few of each method.
func (c *Compiler) History() []Event { return c.history }

// LoopEntries counts how often compiled code has taken over a loop from the interpreter.
func (c *Compiler) LoopEntries() int { return c.loopEntries }

func (c *Compiler) report(u *unit, discarded string) {
	e := Event{At: c.machine.Uptime(), ID: u.id, Method: u.code.Method, Tier: u.tier, LoopBCI: -1, Discarded: discarded}
	if u.loop != atEntry {
		e.LoopBCI = rt.Location{Code: u.code, PC: u.loop}.BCI()
	}
	if discarded == "" {
		e.Inlined = u.inlined
		c.mapForPerf(u)
	}
	c.history = append(c.history, e)
	if c.options.PrintCompilation {
		_, _ = fmt.Fprintln(c.machine.Log, e.line(u.code))
	}
}

// line is the event as -XX:+PrintCompilation prints it.
func (e Event) line(code *rt.Code) string {
	marks := []byte("     ")
	for i, set := range []bool{e.LoopBCI >= 0, code.Synchronized, code.Body != nil && len(code.Body.Handlers) > 0, false, code.Native != nil} {
		if set {
			marks[i] = "%s!bn"[i]
		}
	}
	var line strings.Builder
	fmt.Fprintf(&line, "%7d %4d %s %d       %v::%s", e.At.Milliseconds(), e.ID, marks, e.Tier, e.Method.Class, e.Method.Name)
	if e.LoopBCI >= 0 {
		fmt.Fprintf(&line, " @ %d", e.LoopBCI)
	}
	if code.Body == nil {
		line.WriteString(" (native)")
	} else {
		fmt.Fprintf(&line, " (%d bytes)", len(code.Body.Code.Bytes))
	}
	if e.Discarded != "" {
		line.WriteString("   made not entrant")
	}
	return line.String()
}

// mapForPerf names a unit for Linux's perf, in the file where that looks.
func (c *Compiler) mapForPerf(u *unit) {
	if c.perfMap != nil {
		_, _ = fmt.Fprintf(c.perfMap, "%x %x %v [%v]\n", u.start, len(u.Text), u.code.Method, u.tier)
	}
}

// CodeSize is the bytes of the code cache that are in use.
func (c *Compiler) CodeSize() int64 { return int64(c.cache.occupied()) }

// TimeSpent implements rt.Compiler.
func (c *Compiler) TimeSpent() time.Duration { return time.Duration(c.spent.Load()) }

func (c *Compiler) spendSince(start time.Time) { c.spent.Add(int64(time.Since(start))) }
