package dap

import (
	"errors"
	"fmt"
	"os"
	"slices"

	protocol "github.com/google/go-dap"

	"jdbg/breakpoints"
	"jdbg/inspect/expr"
)

// watchable is some storage that has a dataId. Its requests are patterns, made while its frame and object were at hand.
type watchable struct {
	name        string
	write, read *breakpoints.Request // read may be nil
}

func dataBreakpointsFeature(f *features) {
	f.SupportsDataBreakpoints = true
	f.handlers["dataBreakpointInfo"] = onMachine((*debuggee).dataBreakpointInfo)
	f.handlers["setDataBreakpoints"] = onMachine((*debuggee).setDataBreakpoints)
}

func (g *debuggee) dataBreakpointInfo(args *protocol.DataBreakpointInfoArguments) (any, error) {
	frame, target, err := g.watchTarget(args)
	if err != nil {
		return nil, err
	}
	w, err := g.newWatchable(frame, target)
	if err != nil {
		return protocol.DataBreakpointInfoResponseBody{Description: err.Error()}, nil
	}
	w.name = args.Name
	id := fmt.Sprintf("%d.%d", os.Getpid(), g.newHandle(nil))
	g.watchables[id] = w
	body := protocol.DataBreakpointInfoResponseBody{DataId: id, Description: w.name, AccessTypes: []protocol.DataBreakpointAccessType{"write"}}
	if w.read != nil {
		body.AccessTypes = append(body.AccessTypes, "read", "readWrite")
	}
	return body, nil
}

// watchTarget returns an expression for what the editor has named: a variable, or else an expression of its own.
func (g *debuggee) watchTarget(args *protocol.DataBreakpointInfoArguments) (frameHandle, string, error) {
	if args.VariablesReference == 0 {
		frame, err := g.frameOrTop(args.FrameId)
		return frame, args.Name, err
	}
	c, found, err := g.findChild(args.VariablesReference, args.Name)
	if err != nil {
		return frameHandle{}, "", err
	}
	return c.frame, found.target, nil
}

func (g *debuggee) newWatchable(frame frameHandle, target string) (w watchable, err error) {
	if target == "" {
		return w, errors.New("only a field, an element of an array or a local can be watched")
	}
	scope, err := g.scope(frame)
	if err != nil {
		return w, err
	}
	storage, err := expr.Locate(g.request, target, scope)
	if err == nil {
		w.read, _ = g.Watch(storage, scope, true)
		w.write, err = g.Watch(storage, scope, false)
	}
	return w, err
}

func (g *debuggee) setDataBreakpoints(args *protocol.SetDataBreakpointsArguments) (any, error) {
	var wanted []*breakpoint
	for _, asked := range args.Breakpoints {
		wanted = append(wanted, &breakpoint{
			reason: "data breakpoint", key: asked, condition: asked.Condition, hitCondition: asked.HitCondition,
			build: func(g *debuggee) ([]*breakpoints.Request, error) { return g.watchRequests(asked) },
		})
	}
	return g.replace("data", wanted), nil
}

func (g *debuggee) watchRequests(asked protocol.DataBreakpoint) (requests []*breakpoints.Request, err error) {
	w, ok := g.watchables[asked.DataId]
	if !ok {
		return nil, fmt.Errorf("dataId %q is not from this run of the program", asked.DataId)
	}
	patterns := map[protocol.DataBreakpointAccessType][]*breakpoints.Request{
		"": {w.write}, "write": {w.write}, "read": {w.read}, "readWrite": {w.write, w.read},
	}[asked.AccessType]
	if patterns == nil || slices.Contains(patterns, nil) {
		return nil, fmt.Errorf("%s cannot be watched with accessType %q", w.name, asked.AccessType)
	}
	for _, pattern := range patterns {
		r := *pattern
		r.Filters = slices.Clone(r.Filters)
		requests = append(requests, &r)
	}
	return requests, nil
}
