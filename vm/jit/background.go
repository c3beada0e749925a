package jit

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"jdbg/vm/heap"
	"jdbg/vm/jit/back"
	"jdbg/vm/jit/front"
	"jdbg/vm/jit/ir"
	"jdbg/vm/jit/mach"
	"jdbg/vm/jit/optimize"
	"jdbg/vm/options"
	"jdbg/vm/rt"
)

// background is the goroutine that finishes optimising compilations. It sees
// only their IR. The machine's goroutine builds that, and installs the result
// unless something that it assumed has changed meanwhile.
type background struct {
	jobs, finished chan *job
	pending        int
	worker         sync.WaitGroup
}

type job struct {
	unit  *unit
	graph *ir.Func
	// show, if set, gets the IR after each pass.
	show    *strings.Builder
	checked bool
	result  *mach.Unit
	refusal error
	fault   any
}

// mostPending bounds the IR that waits for the worker. A method that finds no room stays hot, and asks again.
const mostPending = 16

func (c *Compiler) stop() {
	if c.jobs != nil {
		close(c.jobs)
		c.worker.Wait()
	}
}

// optimize starts to compile code, to be entered at a loop or atEntry.
func (c *Compiler) optimize(code *rt.Code, loop int32) {
	const largest = 6000 // instructions
	m := methodOf(code)
	if m.optimized[loop] != nil || m.hopeless || c.pending == mostPending || c.cache.full ||
		len(code.Instrs) > largest || code.Irregular || code.Method.IsPrivilegedCall() {
		return
	}
	if !c.machine.Booted && c.options.Execution != options.CompileAll { // it would compete with preloading
		return
	}
	defer c.spendSince(time.Now())
	u := c.newUnit(code, Optimized, loop)
	if m.optimized == nil {
		m.optimized = map[int32]*unit{}
	}
	m.optimized[loop] = u // it stays, never installed, if the code is unsupported
	graph, err := front.Build(c.machine, &compilation{c, u, map[any]bool{}}, code, loop)
	if err != nil {
		if _, unsupported := errors.AsType[front.Unsupported](err); !unsupported && c.options.Execution == options.CompileAll {
			panic(err)
		}
		c.giveUp(u, err)
		return
	}
	if len(u.constants) > 0 {
		c.constants = append(c.constants, u)
	}
	j := &job{unit: u, graph: graph, checked: c.options.Execution == options.CompileAll}
	if c.options.PrintIR == code.Method.String() {
		j.show = &strings.Builder{}
	}
	if c.options.Execution == options.CompileAll {
		j.run()
		c.finish(j)
		return
	}
	if c.jobs == nil {
		c.jobs, c.finished = make(chan *job, mostPending), make(chan *job, mostPending)
		c.worker.Go(func() {
			for j := range c.jobs {
				start := time.Now()
				j.run()
				c.spendSince(start)
				c.finished <- j
			}
		})
	}
	c.pending++
	c.jobs <- j
}

func (j *job) run() {
	defer func() {
		if cause := recover(); cause != nil {
			j.fault = fmt.Sprintf("optimising %v: %v\n%s", j.unit.code.Method, cause, debug.Stack())
		}
	}()
	var after func(pass string)
	if j.checked || j.show != nil {
		after = func(pass string) {
			if j.show != nil {
				fmt.Fprintf(j.show, "== %v after %s\n%v", j.unit.code.Method, pass, j.graph)
			}
		}
	}
	optimize.Run(j.graph, after)
	j.result, j.refusal = back.Compile(j.graph)
}

func (c *Compiler) installFinished() {
	for c.pending > 0 && len(c.finished) > 0 {
		c.pending--
		c.finish(<-c.finished)
	}
}

func (c *Compiler) finish(j *job) {
	if j.show != nil {
		_, _ = fmt.Fprint(c.machine.Log, j.show)
	}
	switch u := j.unit; {
	case j.fault != nil && j.checked:
		panic(j.fault)
	case j.fault != nil: // the program is no worse off in baseline code
		c.giveUp(u, j.fault)
	case j.refusal != nil:
		c.giveUp(u, j.refusal)
	case !u.retired:
		if u.Unit = j.result; c.install(u) {
			c.link(u.code)
		}
	}
}

func (c *Compiler) giveUp(u *unit, why any) {
	c.freeConstants(u)
	c.history = append(c.history, Event{At: c.machine.Uptime(), ID: u.id, Method: u.code.Method, Tier: Optimized, LoopBCI: -1, Discarded: fmt.Sprint("not compiled: ", why)})
	if c.options.PrintCompilation {
		_, _ = fmt.Fprintf(c.machine.Log, "%v::%s   COMPILE SKIPPED: %v\n", u.code.Method.Class, u.code.Method.Name, why)
	}
}

// countNativeCall gives a native machine code of its own, if there is any, once it has been called enough.
func (c *Compiler) countNativeCall(code *rt.Code) {
	if code.IsHooked() || code.Countdown > 0 || code.Countdown < -c.thresholds().interpreted {
		return
	}
	if code.Countdown--; code.Countdown >= -c.thresholds().interpreted {
		return
	}
	if stub, ok := stubOf(code.Method); ok {
		if stub >= mach.StubTrace {
			c.needMemos()
		}
		*c.machine.Heap.U64(code.Method.Record + rt.RecordEntry) = uint64(c.stubs[stub])
	} else if front.HasIntrinsic(code) && !c.options.BaselineOnly {
		if c.optimize(code, atEntry); methodOf(code).optimized[atEntry] == nil {
			code.Countdown = 0 // the compiler is busy, or the JDK is booting: ask again later
		}
	}
}

func stubOf(native *rt.Method) (mach.Stub, bool) {
	switch native.String() {
	case "java.lang.System.arraycopy":
		return mach.StubArrayCopy, true
	case "jdk.internal.misc.Unsafe.copyMemory0":
		return mach.StubCopyMemory, true
	case "java.lang.Object.clone":
		return mach.StubClone, true
	case "java.lang.reflect.Array.newArray", "java.lang.VMHelper.newArray":
		return mach.StubNewArray, true
	case "java.lang.Throwable.fillInStackTrace":
		return mach.StubTrace, true
	case "java.lang.VMHelper.describeIndex":
		return mach.StubDescribeIndex, true
	case "java.lang.VMHelper.describeCast":
		return mach.StubDescribeCast, true
	}
	return 0, false
}

// compilation is the front.Host of one unit.
type compilation struct {
	*Compiler
	unit    *unit
	assumed map[any]bool
}

func (c *compilation) Profile(code *rt.Code) *mach.Profile { return methodOf(code).profile }

func (c *compilation) OptimizedSize(code *rt.Code) int {
	if u := methodOf(code).whole; u != nil {
		return int(u.Size)
	}
	return 0
}

func (c *compilation) Assume(dependency any) {
	if !c.assumed[dependency] {
		c.assumed[dependency] = true
		c.dependOn(c.unit, dependency)
	}
}

func (c *compilation) Constant(object heap.Ref) heap.Addr {
	word := c.machine.Heap.NewProfile(4)
	*c.machine.Heap.RefAt(word) = object
	c.unit.constants = append(c.unit.constants, word)
	return word
}

func (c *compilation) Inlined(method *rt.Method, depth int) {
	c.unit.inlined = append(c.unit.inlined, Inlining{method, depth})
}
