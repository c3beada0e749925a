package dap

import (
	"strings"

	protocol "github.com/google/go-dap"

	"jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/inspect"
	"jdbg/inspect/explain"
	"jdbg/vm/heap"
	"jdbg/web"
)

// explainFeature adds a request and an event that are not the protocol's, both
// called classFailures. The event comes as a program that had some ends, since the request would then be too late.
func explainFeature(f *features) {
	f.handlers["classFailures"] = onMachine(func(g *debuggee, args *struct{ All bool }) (any, error) {
		report := g.Explainer().Report(args.All)
		if g.stop != nil && g.stop.Thread != nil {
			report.Lead(g.Explainer().Throwable(g.stop.Thread.Exception))
		}
		return describeFailures(report), nil
	})
	f.addExceptionFilter(protocol.ExceptionBreakpointsFilter{
		Filter: "clinit", Label: "Failing Class Initialisers", Description: "At the original throw, before the class becomes unusable",
	}, func(g *debuggee, typeName string) *breakpoints.Request { return g.CatchInitializers(typeName) })
	f.onStart = append(f.onStart, func(g *debuggee) { g.PauseOnDeadlock() })
}

// classFailures is a report in each of its forms.
type classFailures struct {
	Report *explain.Report `json:"report"`
	Text   string          `json:"text"`
	HTML   string          `json:"html"`
}

func describeFailures(report *explain.Report) classFailures {
	var page strings.Builder
	_ = web.WriteReport(&page, report) // a Builder takes anything
	return classFailures{report, report.Text(""), page.String()}
}

// announceFailures sends the event, if there is anything to tell.
func (g *debuggee) announceFailures() {
	_ = debugger.Guard(func() error { // the exit must be reported whatever comes of this
		if report := g.Explainer().Report(false); len(report.Explanations) > 0 {
			g.emit("classFailures", describeFailures(report))
		}
		return nil
	})
}

// explainException adds to an exception's details the explanation of the class failure that it carries, if any.
func (g *debuggee) explainException(exception heap.Ref, body *protocol.ExceptionInfoResponseBody) {
	if x := g.Explainer().Throwable(exception); x != nil {
		body.Description = strings.TrimSpace(body.Description + "\nRoot cause: " + inspect.Printable(x.Cause))
		body.Details.StackTrace += "\n" + explain.Text(x)
	}
}
