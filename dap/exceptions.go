package dap

import (
	"fmt"
	"slices"
	"strings"

	protocol "github.com/google/go-dap"

	"jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/inspect"
	"jdbg/vm/heap"
)

// exceptionFilter makes the request behind a box in the editor's list of breakpoints. typeName may be empty.
type exceptionFilter func(g *debuggee, typeName string) *breakpoints.Request

func (f *features) addExceptionFilter(filter protocol.ExceptionBreakpointsFilter, build exceptionFilter) {
	filter.SupportsCondition, filter.ConditionDescription = true, "Types, such as IOException, java.sql.SQLException"
	f.ExceptionBreakpointFilters = append(f.ExceptionBreakpointFilters, filter)
	f.exceptionFilters[filter.Filter] = build
}

func exceptionsFeature(f *features) {
	f.SupportsExceptionInfoRequest, f.SupportsExceptionFilterOptions = true, true
	f.handlers["setExceptionBreakpoints"] = onMachine((*debuggee).setExceptionBreakpoints)
	f.handlers["exceptionInfo"] = onMachine((*debuggee).exceptionInfo)
	for _, filter := range []protocol.ExceptionBreakpointsFilter{
		{Filter: "uncaught", Label: "Uncaught Exceptions", Default: true},
		{Filter: "caught", Label: "Caught Exceptions"},
		{Filter: "escaping", Label: "Exceptions That Leave My Code", Description: "Also those that the JDK then catches, as an executor does"},
	} {
		f.addExceptionFilter(filter, func(g *debuggee, typeName string) *breakpoints.Request {
			r := debugger.Catch(filter.Filter, typeName)
			if filter.Filter == "caught" && g.run.settings.justMyCode() {
				r.Filters = append(r.Filters, breakpoints.Condition(debugger.ReachesMyCode))
			}
			return r
		})
	}
	f.ExceptionBreakpointFilters = append(f.ExceptionBreakpointFilters, protocol.ExceptionBreakpointsFilter{
		Filter: "exit", Label: exitLabel, Description: "Stop when the program has run to its end, to go back from there",
	})
	f.exceptionFilters["exit"] = func(*debuggee, string) *breakpoints.Request { return &breakpoints.Request{Kind: breakpoints.Exiting} }
}

const exitLabel = "Program Exit"

func (g *debuggee) setExceptionBreakpoints(args *protocol.SetExceptionBreakpointsArguments) (any, error) {
	var options []protocol.ExceptionFilterOptions
	for _, filter := range args.Filters {
		options = append(options, protocol.ExceptionFilterOptions{FilterId: filter})
	}
	var wanted []*breakpoint
	for _, asked := range append(options, args.FilterOptions...) {
		build := g.adapter.features.exceptionFilters[asked.FilterId]
		if build == nil {
			return nil, fmt.Errorf("there is no exception filter %q", asked.FilterId)
		}
		types := strings.Fields(strings.ReplaceAll(asked.Condition, ",", " "))
		if len(types) == 0 {
			types = []string{""}
		}
		wanted = append(wanted, &breakpoint{reason: "exception", key: asked, build: func(g *debuggee) (requests []*breakpoints.Request, _ error) {
			for _, name := range types {
				requests = append(requests, build(g, name))
			}
			return requests, nil
		}})
	}
	return g.replace("exception", wanted), nil
}

// thrown returns the event of the exception that has stopped a thread, and that exception or else 0.
func (g *debuggee) thrown(thread int) (debugger.Event, heap.Ref) {
	if g.stop != nil && threadID(g.stop.Thread) == thread {
		for _, e := range g.stop.Events {
			if e.Kind == breakpoints.Exception {
				exception, _ := g.Objects.Ref(e.Object) // a stop keeps it alive
				return e, exception
			}
		}
	}
	return debugger.Event{}, 0
}

func (g *debuggee) exceptionInfo(args *protocol.ExceptionInfoArguments) (any, error) {
	const deepestCause = 50
	e, exception := g.thrown(args.ThreadId)
	if exception == 0 {
		return nil, fmt.Errorf("no exception has stopped the thread with threadId %d", args.ThreadId)
	}
	view := g.view(g.stop.Thread.ID)
	causes := view.Causes(exception)
	var inner []protocol.ExceptionDetails
	for _, cause := range slices.Backward(causes[:min(len(causes), deepestCause)]) {
		inner = []protocol.ExceptionDetails{g.exceptionDetails(view, cause, inner)}
	}
	details := &inner[0]
	for cause := details.InnerException; len(cause) > 0; cause = cause[0].InnerException {
		details.StackTrace += "Caused by: " + cause[0].StackTrace // most editors show only the outermost
	}
	body := protocol.ExceptionInfoResponseBody{ExceptionId: details.FullTypeName, Description: details.Message, BreakMode: "always", Details: details}
	if g.explainException(exception, &body); e.Catch.Code == nil {
		body.BreakMode = "unhandled"
	}
	return body, nil
}

func (g *debuggee) exceptionDetails(view inspect.View, exception heap.Ref, causes []protocol.ExceptionDetails) protocol.ExceptionDetails {
	name := inspect.Printable(g.ClassOf(exception).String())
	text := view.Text(inspect.Reference(exception), pageWidth)
	var trace strings.Builder
	fmt.Fprintln(&trace, text)
	for _, at := range view.StackTrace(exception) {
		fmt.Fprintf(&trace, "\tat %s(%s)\n", inspect.MethodName(at.Code.Method), inspect.SourcePosition(at))
	}
	return protocol.ExceptionDetails{
		Message: strings.TrimPrefix(strings.TrimPrefix(text, name), ": "), TypeName: inspect.ShortName(name), FullTypeName: name,
		EvaluateName: g.label(exception), StackTrace: trace.String(), InnerException: causes,
	}
}
