package jit

import (
	"unsafe"

	"jdbg/vm/rt"
)

// A run can move to another place on any thread's stacks, as a continuation's do. Machine
// frames hold no address of either stack, but for the FP at the end of each run.

// TakeRuns implements rt.Compiler. Each run's MachineSP becomes an offset in the bytes, and the FP there one from the run's own.
func (c *Compiler) TakeRuns(t *rt.Thread, first int, buffer []byte) []byte {
	s, _ := t.Tier.(*machineStack)
	if s == nil {
		return buffer
	}
	end := s.start + uintptr(len(s.memory))
	frames := t.Frames
	for i := len(frames) - 1; i >= 0; i-- {
		if run := &frames[i]; run.Flags&rt.Compiled != 0 {
			if i < first {
				end = run.MachineSP
				break
			}
			*s.word(run.MachineSP) -= c.host(run.FP)
			run.MachineSP -= s.top
		}
	}
	buffer, s.top = append(buffer, s.memory[s.top-s.start:end-s.start]...), end
	return buffer
}

// PutRuns implements rt.Compiler.
func (c *Compiler) PutRuns(t *rt.Thread, first int, taken []byte) bool {
	if len(taken) == 0 {
		return true
	}
	var s *machineStack
	if t.IsCopy { // it only deoptimises them, which needs no more room
		start := uintptr(unsafe.Pointer(&taken[0]))
		s = &machineStack{taken, start, start}
		t.Tier = s
	} else {
		// Code checks for overflow as it is entered, for all that it inlines. That must hold in the new place too.
		if s = stackOf(t); s == nil || s.top-uintptr(len(taken)) <= s.limit() || t.Top().FP+c.largestExtent > t.StackLimit {
			return false
		}
		s.top -= uintptr(len(taken))
		copy(s.memory[s.top-s.start:], taken)
	}
	frames := t.Frames[first:]
	for i := range frames {
		if run := &frames[i]; run.Flags&rt.Compiled != 0 {
			run.MachineSP += s.top
			*s.word(run.MachineSP) += c.host(run.FP)
		}
	}
	return true
}
