package dap

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	protocol "github.com/google/go-dap"

	"jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/inspect"
	"jdbg/vm/rt"
)

// breakpoint is one that the editor has set, of any kind. It outlasts a run, and its requests do not.
type breakpoint struct {
	id     int
	reason string // for the stopped event
	// key is what the editor sent. An editor always sends a whole group, and those that come again keep their IDs and hits.
	key any
	clauses
	build func(*debuggee) ([]*breakpoints.Request, error)
	// where holds the fields that say where it is, in the editor's terms.
	where protocol.Breakpoint

	requests []*breakpoints.Request
	err      error // why there are none
}

// clauses are what any kind of breakpoint can add to its place.
type clauses struct{ condition, hitCondition, logMessage string }

// breakpointSet holds the breakpoints, in the groups that the editor replaces whole: one to a source, and one to each other kind.
type breakpointSet struct {
	groups    map[string][]*breakpoint
	byRequest map[*breakpoints.Request]*breakpoint
	lastID    int
}

func breakpointsFeature(f *features) {
	f.SupportsConditionalBreakpoints, f.SupportsHitConditionalBreakpoints, f.SupportsLogPoints = true, true, true
	f.SupportsFunctionBreakpoints, f.SupportsInstructionBreakpoints, f.SupportsBreakpointLocationsRequest = true, true, true
	f.handlers["setBreakpoints"] = onMachine((*debuggee).setSourceBreakpoints)
	f.handlers["setFunctionBreakpoints"] = onMachine((*debuggee).setFunctionBreakpoints)
	f.handlers["setInstructionBreakpoints"] = onMachine((*debuggee).setInstructionBreakpoints)
	f.handlers["breakpointLocations"] = onAdapter((*adapter).breakpointLocations)
}

// replace makes a group hold what is wanted, and returns the body of the response that says so.
func (g *debuggee) replace(group string, wanted []*breakpoint) protocol.SetBreakpointsResponseBody {
	set := &g.adapter.breakpoints
	old := map[any][]*breakpoint{}
	for _, b := range set.groups[group] {
		old[b.key] = append(old[b.key], b)
	}
	body := protocol.SetBreakpointsResponseBody{Breakpoints: []protocol.Breakpoint{}}
	for i, b := range wanted {
		if same := old[b.key]; len(same) > 0 && same[0].err == nil {
			wanted[i], old[b.key] = same[0], same[1:]
		} else {
			set.lastID++
			b.id = set.lastID
			g.install(b)
		}
		body.Breakpoints = append(body.Breakpoints, wanted[i].describe())
	}
	for _, b := range slices.Concat(slices.Collect(maps.Values(old))...) {
		for _, r := range b.requests {
			g.Remove(r)
			delete(set.byRequest, r)
		}
	}
	set.groups[group] = wanted
	return body
}

func (g *debuggee) install(b *breakpoint) {
	b.requests, b.err = b.build(g)
	for _, r := range b.requests {
		b.err = cmp.Or(b.err, g.narrow(r, b.clauses))
	}
	if g.run.settings.NoDebug {
		b.err = errors.New("the program is running without debugging")
	}
	if b.err != nil {
		b.requests = nil
	}
	for _, r := range b.requests {
		_ = g.Add(r) // only a step can be refused
		g.adapter.breakpoints.byRequest[r] = b
		if caveat := g.Caveat(r); caveat != "" {
			g.print("console", caveat+"\n")
		}
	}
}

func (g *debuggee) narrow(r *breakpoints.Request, c clauses) error {
	r.Suspend = breakpoints.SuspendAll
	if strings.TrimSpace(c.condition) != "" {
		if err := g.SetCondition(r, c.condition); err != nil {
			return fmt.Errorf("in the condition: %w", err)
		}
	}
	if strings.TrimSpace(c.hitCondition) != "" {
		count, err := breakpoints.ParseHitCount(c.hitCondition)
		if err != nil {
			return err
		}
		r.Filters = append(r.Filters, count)
	}
	if c.logMessage != "" {
		r.Suspend = breakpoints.SuspendNone
		return g.SetMessage(r, c.logMessage)
	}
	return nil
}

// restoreBreakpoints sets the last run's breakpoints in this one.
func (g *debuggee) restoreBreakpoints() {
	set := &g.adapter.breakpoints
	clear(set.byRequest)
	all := slices.Concat(slices.Collect(maps.Values(set.groups))...)
	slices.SortFunc(all, func(a, b *breakpoint) int { return a.id - b.id })
	for _, b := range all {
		g.install(b)
		g.announce(b)
	}
}

func (b *breakpoint) describe() protocol.Breakpoint {
	described := b.where
	described.Id = b.id
	if b.err != nil {
		described.Message = b.err.Error()
	} else if why := b.requests[0].Unbound(); why != nil {
		described.Message = why.Message
	}
	described.Verified = described.Message == ""
	return described
}

func (g *debuggee) announce(b *breakpoint) {
	g.emit("breakpoint", protocol.BreakpointEventBody{Reason: "changed", Breakpoint: b.describe()})
}

func (g *debuggee) rebound(r *breakpoints.Request) {
	if b := g.adapter.breakpoints.byRequest[r]; b != nil {
		g.announce(b)
	}
}

// log shows what an event has to say, apart from stopping.
func (g *debuggee) log(e debugger.Event) {
	if e.Err != nil {
		g.print("important", fmt.Sprintf("The condition of the breakpoint at %s failed: %v\n", inspect.SourcePosition(e.Location), e.Err))
	}
	if e.Request != nil && e.Request.Log != nil {
		g.adapter.out.awaitRoom()
		g.emit("output", protocol.OutputEventBody{
			Category: "console", Output: e.Message + "\n", Source: g.source(e.Class), Line: g.adapter.client.line(e.Location.Line()),
		})
	}
}

// atPlace is the build of a breakpoint whose place is known by name, or else could not be read.
func atPlace(place *breakpoints.Place, err error) func(*debuggee) ([]*breakpoints.Request, error) {
	return func(*debuggee) ([]*breakpoints.Request, error) {
		return []*breakpoints.Request{{Kind: breakpoints.Breakpoint, Place: place}}, err
	}
}

// openSource returns the source that the editor means. Its lines are missing if it cannot be read.
func (a *adapter) openSource(named protocol.Source) (*inspect.Source, error) {
	path := a.client.readPath(named.Path)
	if source := a.references.find(path, named.SourceReference); source != nil {
		return source, nil
	} else if path == "" {
		return nil, errors.New(`"source" needs a "path", or a "sourceReference" that jdbg gave`)
	}
	return inspect.OpenSource(path), nil
}

func (g *debuggee) setSourceBreakpoints(args *protocol.SetBreakpointsArguments) (any, error) {
	source, err := g.adapter.openSource(args.Source)
	if err != nil {
		return nil, err
	}
	if len(args.Breakpoints) == 0 {
		for _, line := range args.Lines {
			args.Breakpoints = append(args.Breakpoints, protocol.SourceBreakpoint{Line: line})
		}
	}
	if len(args.Breakpoints) > 0 {
		g.run.sources.Suggest(source)
	}
	client, foreign := g.adapter.client, g.run.program.Shadows(source)
	var wanted []*breakpoint
	for _, asked := range args.Breakpoints {
		place, column, err := breakpoints.PlaceInSource(source, asked.Line-client.lineShift(), asked.Column-client.columnShift())
		b := &breakpoint{
			reason: "breakpoint", key: asked, clauses: clauses{asked.Condition, asked.HitCondition, asked.LogMessage},
			build: atPlace(place, cmp.Or(err, foreign)), where: protocol.Breakpoint{Source: &args.Source, Line: asked.Line},
		}
		if column > 0 {
			b.where.Column = column + client.columnShift()
		}
		wanted = append(wanted, b)
	}
	return g.replace("source "+source.Path, wanted), nil
}

// breakpointLocations offers each line's start and its lambdas. Editors draw a dot for each, so calls would be too many.
func (a *adapter) breakpointLocations(_ *request, args *protocol.BreakpointLocationsArguments) (any, error) {
	source, err := a.openSource(args.Source)
	if err != nil {
		return nil, err
	}
	locations := []protocol.BreakpointLocation{}
	last := max(args.Line, args.EndLine)
	for i, text := range source.Lines {
		line := a.client.line(i + 1)
		if line < args.Line || line > last {
			continue
		}
		for _, column := range breakpoints.Columns(text) {
			column += a.client.columnShift()
			if (line > args.Line || column >= args.Column) && (line < last || args.EndColumn == 0 || column <= args.EndColumn) {
				locations = append(locations, protocol.BreakpointLocation{Line: line, Column: column})
			}
		}
	}
	return protocol.BreakpointLocationsResponseBody{Breakpoints: locations}, nil
}

func (g *debuggee) setFunctionBreakpoints(args *protocol.SetFunctionBreakpointsArguments) (any, error) {
	var wanted []*breakpoint
	for _, asked := range args.Breakpoints {
		name := strings.Replace(asked.Name, "#", ".", 1) // as Javadoc spells a method
		wanted = append(wanted, &breakpoint{
			reason: "function breakpoint", key: asked, condition: asked.Condition, hitCondition: asked.HitCondition,
			build: atPlace(breakpoints.ParsePlace(name)),
		})
	}
	return g.replace("function", wanted), nil
}

func (g *debuggee) setInstructionBreakpoints(args *protocol.SetInstructionBreakpointsArguments) (any, error) {
	var wanted []*breakpoint
	for _, asked := range args.Breakpoints {
		b := &breakpoint{reason: "instruction breakpoint", key: asked, condition: asked.Condition, hitCondition: asked.HitCondition}
		var place *breakpoints.Place
		code, offset, err := g.readAddress(asked.InstructionReference, asked.Offset)
		if err == nil {
			place, err = placeInCode(code, offset)
		}
		if b.build = atPlace(place, err); err == nil {
			b.where.InstructionReference = g.address(code, offset)
		}
		wanted = append(wanted, b)
	}
	return g.replace("instruction", wanted), nil
}

func placeInCode(code *rt.Code, offset int) (*breakpoints.Place, error) {
	switch {
	case code.IsObsolete():
		return nil, errors.New("a hot swap has replaced this code")
	case offset < 0 || offset >= len(code.Body.Code.Bytes):
		return nil, fmt.Errorf("offset %d is outside %s", offset, inspect.MethodName(code.Method))
	}
	return breakpoints.PlaceInMethod(code.Method, offset), nil
}
