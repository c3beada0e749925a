package jit

import (
	"fmt"
	"slices"
	"time"

	"jdbg/vm/heap"
	"jdbg/vm/jit/mach"
	"jdbg/vm/options"
	"jdbg/vm/rt"
)

// method is what the compiler keeps in a Code's Tier.
type method struct {
	profile  *mach.Profile
	baseline *unit
	// optimized has the optimised units, finished or not, by the PC that they are entered at.
	optimized map[int32]*unit
	// whole is the installed one for atEntry.
	whole *unit
	// misses counts the exits of baseline code at instructions that were unresolved when it was compiled.
	misses, recompiles int
	hopeless           bool // the optimising compiler gave up
	discards           int  // of optimised code
}

// thresholds say how much a method runs in one tier before the next, and how many exceptions make them common.
type thresholds struct{ interpreted, calls, loops, throws int32 }

func (c *Compiler) thresholds() thresholds {
	if c.options.Execution == options.CompileAll {
		return thresholds{0, 40, 200, 1}
	}
	return thresholds{150, 4000, 20000, 50}
}

// Threshold implements rt.Compiler.
func (c *Compiler) Threshold(code *rt.Code) int32 {
	const toResolve = 4 // enough runs for the usual paths to have been taken
	if code.ExpectedHot {
		return min(toResolve, c.thresholds().interpreted)
	}
	return c.thresholds().interpreted
}

func methodOf(code *rt.Code) *method {
	if code.Tier == nil {
		code.Tier = &method{}
	}
	return code.Tier.(*method)
}

func (c *Compiler) profileOf(code *rt.Code) *mach.Profile {
	m := methodOf(code)
	if m.profile == nil && !c.options.BaselineOnly {
		m.profile = mach.NewProfile(c.machine.Heap, code)
		c.rewind(m.profile)
	}
	return m.profile
}

func (c *Compiler) rewind(p *mach.Profile) {
	*p.Countdown(p.Calls), *p.Countdown(p.Loops) = c.thresholds().calls, c.thresholds().loops
}

func (m *method) installed(pc int32) *unit {
	if u := m.optimized[pc]; u != nil && u.start != 0 {
		return u
	}
	return nil
}

// unitForCall returns the best code for a call of hot code, or nil.
func (c *Compiler) unitForCall(code *rt.Code) *unit {
	m := methodOf(code)
	c.installFinished()
	if p := m.profile; p != nil && *p.Countdown(p.Calls) <= 0 {
		*p.Countdown(p.Calls) = c.thresholds().calls
		c.optimize(code, atEntry)
	}
	if m.whole != nil {
		return m.whole
	}
	return c.baselineOf(code, atEntry)
}

// unitForLoop returns the best code to enter at the head of a loop, or nil.
func (c *Compiler) unitForLoop(code *rt.Code, pc int32) *unit {
	m := methodOf(code)
	c.installFinished()
	if u := m.installed(pc); u != nil {
		return u
	}
	// This iteration counts too: baseline code never sees the end of one that meets a hook or an exception.
	if p := m.profile; p != nil && p.CountLoop() && !c.postpone(p, pc) {
		*p.Countdown(p.Loops) = c.thresholds().loops
		// A method that is called now and then is better compiled whole. If it is still in this loop next time, that was not enough.
		if m.optimized[atEntry] == nil && *p.Countdown(p.Calls) < c.thresholds().calls-2 {
			c.optimize(code, atEntry)
		} else if m.optimized[atEntry] == nil || m.whole != nil {
			c.optimize(code, pc)
		}
	}
	if u := m.installed(pc); u != nil {
		return u
	}
	return c.baselineOf(code, pc)
}

// postpone lets baseline code run on if it has only just come to a loop, whose profile would make it look short.
func (c *Compiler) postpone(p *mach.Profile, pc int32) bool {
	enough := c.thresholds().loops / 4
	count, counted := p.Iterations(pc)
	if !counted || count == 0 || count >= uint32(enough) {
		return false
	}
	*p.Countdown(p.Loops) = enough - int32(count)
	return true
}

func (c *Compiler) baselineOf(code *rt.Code, pc int32) *unit {
	m := methodOf(code)
	if m.baseline == nil && !c.cache.full && !code.Irregular {
		defer c.spendSince(time.Now())
		u := c.newUnit(code, Baseline, pc)
		c.dependOn(u, code)
		if u.Unit = c.workspace.Compile(c.machine, code, c.profileOf(code)); c.install(u) {
			m.baseline, m.misses = u, 0
			c.link(code)
		}
	}
	return m.baseline
}

func (c *Compiler) newUnit(code *rt.Code, tier Tier, loop int32) *unit {
	c.lastID++
	return &unit{id: c.lastID, code: code, tier: tier, loop: loop}
}

// install puts a unit's code in the cache, and reports whether there was room.
func (c *Compiler) install(u *unit) bool {
	wasFull := c.cache.full
	if u.start = c.cache.add(u.Text); u.start == 0 {
		if !wasFull {
			_, _ = fmt.Fprintln(c.machine.World.Streams().Err, "jdbg warning: CodeCache is full. Compiler has been disabled.\n"+
				"jdbg warning: Try increasing the code cache size using -XX:ReservedCodeCacheSize=")
		}
		return false
	}
	c.cache.units = slices.Insert(c.cache.units, c.cache.search(u.start), u)
	c.largestExtent = max(c.largestExtent, heap.Addr(u.Extent))
	c.report(u, "")
	u.length, u.Text = len(u.Text), nil
	return true
}

// link points calls of a method at the best code that it has.
func (c *Compiler) link(code *rt.Code) {
	m, entry := methodOf(code), c.stubs[mach.StubCall]
	if m.whole = m.installed(atEntry); m.whole != nil {
		entry = m.whole.start
	} else if m.baseline != nil {
		entry = m.baseline.start
	}
	if code.Method.Code == code || entry == c.stubs[mach.StubCall] { // else it has been redefined, and only finishes its frames
		*c.machine.Heap.U64(code.Method.Record + rt.RecordEntry) = uint64(entry)
	}
}

// retire stops a unit from being entered. Its activations go on.
func (c *Compiler) retire(u *unit, why string) {
	if u.retired {
		return
	}
	u.retired = true
	c.retiredUnits++
	m := methodOf(u.code)
	if m.baseline == u {
		m.baseline = nil
	} else if m.optimized[u.loop] == u {
		delete(m.optimized, u.loop)
	}
	if u.start != 0 {
		c.report(u, why)
		c.link(u.code)
	}
}

// mostDiscards ends a cycle of guessing wrong, in case one guess escapes being remembered.
const mostDiscards = 100

// learn draws the lesson from code having left at a site.
func (c *Compiler) learn(u *unit, site *mach.Site) {
	m := methodOf(u.code)
	switch {
	case site.Reason == mach.Throws || site.Reason == mach.Unwinding:
		c.reconsider(u, site.Optimized.Origin, site.Reason)
	case site.Reason < mach.Unresolved || u.retired:
	case u.tier == Baseline:
		if m.misses++; m.misses > c.bearableMisses(u.code) {
			m.recompiles++
			c.retire(u, site.Reason.String())
		}
	case u.code.Native == nil:
		origin := site.Optimized.Origin
		c.profileOf(origin.Code).Distrust(origin.PC, site.Reason)
		c.discard(u, site.Reason, origin)
	}
}

// bearableMisses is how many cost as much as compiling again. It doubles each time, so that a method that warms up slowly costs little.
func (c *Compiler) bearableMisses(code *rt.Code) int {
	const instrsPerMiss = 8
	doubled := 1 << min(methodOf(code).recompiles, 12)
	if c.options.Execution == options.CompileAll {
		return doubled
	}
	return doubled + len(code.Instrs)/instrsPerMiss
}

// discard retires optimised code, and lets baseline code count for a while before the next is made.
func (c *Compiler) discard(u *unit, reason mach.Reason, at rt.Location) {
	m := methodOf(u.code)
	c.retire(u, fmt.Sprintf("%v at %v@%d", reason, at.Code.Method, at.BCI()))
	c.rewind(m.profile)
	m.discards++
	m.hopeless = m.discards > mostDiscards
}
