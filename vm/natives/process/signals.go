package process

import (
	"golang.org/x/sys/unix"

	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
	"jdbg/vm/world"
)

func bindSignals(t *bind.Table) {
	dispositions := map[int32]int64{}
	t.Natives("jdk/internal/misc/Signal", bind.Methods{
		"findSignal0": func(c *rt.Call) error {
			if number := unix.SignalNum("SIG" + c.Text(0)); number != 0 {
				return c.ReturnInt(int32(number))
			}
			return c.ReturnInt(-1)
		},
		"handle0": func(c *rt.Call) error {
			return c.ReturnLong(world.Get(c.World, "sigaction", func() int64 {
				old := dispositions[c.Int(0)]
				dispositions[c.Int(0)] = c.Long(1)
				return old
			}))
		},
	})
}
