package lang

import (
	"jdbg/vm/bytecode"
	"jdbg/vm/natives/bind"
	"jdbg/vm/npe"
	"jdbg/vm/rt"
)

func bindNullPointer(table *bind.Table) {
	table.Natives("java/lang/NullPointerException", bind.Methods{"getExtendedNPEMessage": nullMessages{}.describe})
}

// nullMessages remembers some, since working one out means tracing the whole method.
type nullMessages map[nullSite]string

type nullSite struct {
	body *bytecode.Body
	bci  int
}

// describe words the message from the instruction at the top of the exception's trace.
func (known nullMessages) describe(c *rt.Call) error {
	trace := c.Backtrace(c.Fields(0).Ref("backtrace"))
	if c.Options.TerseNPE || len(trace) == 0 || trace[0].Code.Body == nil {
		return c.ReturnRef(0)
	}
	const most = 256
	site := nullSite{trace[0].Code.Body, trace[0].BCI()}
	message, found := known[site]
	if !found {
		if len(known) == most {
			clear(known)
		}
		message = npe.Message(site.body, site.bci)
		known[site] = message
	}
	return c.ReturnRef(optionalString(c, message))
}
