package lang

import (
	"jdbg/vm/natives/bind"
	"jdbg/vm/npe"
	"jdbg/vm/rt"
)

func bindNullPointer(table *bind.Table) {
	table.Natives("java/lang/NullPointerException", bind.Methods{"getExtendedNPEMessage": describeNullPointer})
}

// describeNullPointer words the message from the instruction at the top of the exception's trace.
func describeNullPointer(c *rt.Call) error {
	trace := c.Backtrace(c.Fields(0).Ref("backtrace"))
	if c.Options.TerseNPE || len(trace) == 0 || trace[0].Code.Body == nil {
		return c.ReturnRef(0)
	}
	top := trace[0]
	message := npe.Message(top.Code.Body, top.BCI())
	if message == "" {
		return c.ReturnRef(0)
	}
	return c.ReturnRef(c.NewUTFString(message))
}
