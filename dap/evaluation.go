package dap

import (
	"fmt"
	"strings"
	"unicode/utf16"

	protocol "github.com/google/go-dap"

	"jdbg/inspect"
	"jdbg/inspect/expr"
	"jdbg/internal/lazy"
)

func evaluationFeature(f *features) {
	f.SupportsEvaluateForHovers, f.SupportsClipboardContext = true, true
	f.SupportsSetVariable, f.SupportsSetExpression = true, true
	f.SupportsCompletionsRequest, f.CompletionTriggerCharacters = true, []string{"."}
	f.handlers["evaluate"] = onMachine((*debuggee).evaluate)
	f.handlers["setVariable"] = onMachine((*debuggee).setVariable)
	f.handlers["setExpression"] = onMachine((*debuggee).setExpression)
	f.handlers["completions"] = onMachine((*debuggee).completions)
}

// frameOrTop returns the frame with an ID, or for 0 the one that has stopped.
func (g *debuggee) frameOrTop(id int) (frameHandle, error) {
	if g.stop == nil {
		return frameHandle{}, errRunning
	} else if id == 0 {
		return frameHandle{thread: g.stop.Thread.ID}, nil
	}
	return handle[frameHandle](g, "frameId", id)
}

func (g *debuggee) compute(h frameHandle, text string, sandboxed bool) (inspect.Value, error) {
	scope, err := g.scope(h)
	if err != nil {
		return inspect.Value{}, err
	}
	if scope.Sandboxed = sandboxed; !sandboxed {
		defer g.adapter.progress(g.request, "Evaluating", true)()
		defer g.adapter.Output.flush()
		g.invalidate("variables")
	}
	return g.Evaluate(g.request, text, scope, "")
}

// path matches the expressions that a member can follow without brackets.
var path = lazy.Regexp(`^[\pL\pN_$#.\[\]]+$`)

// evaluate lets only the console change the program. What an editor asks unbidden must not.
func (g *debuggee) evaluate(args *protocol.EvaluateArguments) (any, error) {
	h, err := g.frameOrTop(args.FrameId)
	if err != nil {
		return nil, err
	}
	value, err := g.compute(h, args.Expression, args.Context != "repl")
	if err != nil {
		return nil, err
	}
	result, width := child{Value: value}, pageWidth
	if path().MatchString(args.Expression) {
		result.evaluateName = args.Expression
	}
	if args.Context == "clipboard" {
		width = clipboardWidth
	}
	v := g.variable(g.view(h.thread), h, result, width, args.Format)
	return protocol.EvaluateResponseBody{
		Result: v.Value, Type: v.Type, VariablesReference: v.VariablesReference, NamedVariables: v.NamedVariables, IndexedVariables: v.IndexedVariables,
	}, nil
}

// assigned is the body of the response to both of the requests that set something.
func (g *debuggee) assigned(h frameHandle, c child, format *protocol.ValueFormat) any {
	v := g.variable(g.view(h.thread), h, c, valueWidth, format)
	return protocol.SetVariableResponseBody{
		Value: v.Value, Type: v.Type, VariablesReference: v.VariablesReference, NamedVariables: v.NamedVariables, IndexedVariables: v.IndexedVariables,
	}
}

// setVariable evaluates an assignment or a call, so that Java's rules decide what fits.
func (g *debuggee) setVariable(args *protocol.SetVariableArguments) (any, error) {
	c, found, err := g.findChild(args.VariablesReference, args.Name)
	if err == nil {
		err = expr.CheckSyntax(args.Value)
	}
	switch {
	case err != nil:
	case found.target != "":
		_, err = g.compute(c.frame, found.target+" = "+args.Value, false)
	case found.setter != "":
		_, err = g.compute(c.frame, found.setter+args.Value+")", false)
	default:
		err = fmt.Errorf("%s cannot be set", args.Name)
	}
	if err == nil {
		_, found, err = g.findChild(args.VariablesReference, args.Name)
	}
	if err != nil {
		return nil, err
	}
	return g.assigned(c.frame, found, args.Format), nil
}

func (g *debuggee) setExpression(args *protocol.SetExpressionArguments) (any, error) {
	h, err := g.frameOrTop(args.FrameId)
	if err != nil {
		return nil, err
	}
	value, err := g.compute(h, args.Expression+" = "+args.Value, false)
	if err != nil {
		return nil, err
	}
	return g.assigned(h, child{Value: value, evaluateName: args.Expression}, args.Format), nil
}

func (g *debuggee) completions(args *protocol.CompletionsArguments) (any, error) {
	body := protocol.CompletionsResponseBody{Targets: []protocol.CompletionItem{}}
	if g.stop == nil {
		return body, nil
	}
	h, err := g.frameOrTop(args.FrameId)
	if err != nil {
		return nil, err
	}
	scope, err := g.scope(h)
	if err != nil {
		return nil, err
	}
	typed := g.adapter.client.textBefore(args.Text, args.Line, args.Column)
	_, names := expr.Complete(g.request, typed, scope)
	for _, name := range names {
		item := protocol.CompletionItem{Label: name, Type: "variable"}
		if method, ok := strings.CutSuffix(name, "("); ok {
			item = protocol.CompletionItem{Label: method, Type: "method"}
		}
		body.Targets = append(body.Targets, item)
	}
	return body, nil
}

// textBefore cuts a text at a position whose column counts UTF-16 units.
func (c *client) textBefore(text string, line, column int) string {
	lines := strings.Split(text, "\n")
	lines = lines[:min(max(line-c.lineShift(), 1), len(lines))]
	last := utf16.Encode([]rune(lines[len(lines)-1]))
	lines[len(lines)-1] = string(utf16.Decode(last[:min(max(column-c.columnShift(), 1)-1, len(last))]))
	return strings.Join(lines, "\n")
}
