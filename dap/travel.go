package dap

import (
	protocol "github.com/google/go-dap"

	"jdbg/breakpoints"
)

func travelFeature(f *features) {
	f.SupportsStepBack = true
	f.handlers["stepBack"] = onMachine(func(g *debuggee, args *protocol.StepInArguments) (any, error) {
		stride, err := g.stride(breakpoints.Over, args)
		if err != nil {
			return nil, err
		}
		if stride.Instruction {
			stride.Depth = breakpoints.Into
		}
		defer g.adapter.progress(g.request, "Stepping back", true)()
		return nil, g.ReverseStep(g.request, stride, g.stepFilters(stride)...)
	})
	f.handlers["reverseContinue"] = onMachine(func(g *debuggee, _ *protocol.ReverseContinueArguments) (any, error) {
		if g.stop == nil {
			return nil, errRunning
		}
		defer g.adapter.progress(g.request, "Running backwards", true)()
		return nil, g.ReverseContinue(g.request)
	})
}
