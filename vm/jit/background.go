package jit

import (
	"jdbg/vm/jit/mach"
	"jdbg/vm/rt"
)

type background struct{}

func (c *Compiler) stop()                    {}
func (c *Compiler) installFinished()         {}
func (c *Compiler) optimize(*rt.Code, int32) {}

// countNativeCall gives System.arraycopy its machine code.
func (c *Compiler) countNativeCall(code *rt.Code) {
	if code.Tier != nil {
		return
	}
	if methodOf(code); code.Method.Name == "arraycopy" && code.Method.Class.Name == "java/lang/System" {
		*c.machine.Heap.U64(code.Method.Record + rt.RecordEntry) = uint64(c.stubs[mach.StubArrayCopy])
	}
}
