package dap

import (
	"context"
	"fmt"

	protocol "github.com/google/go-dap"

	"jdbg/inspect"
)

// About how many characters of a value are shown in a row, in the console, and on the clipboard.
const (
	valueWidth     = 200
	pageWidth      = 10_000
	clipboardWidth = 1 << 20
)

func variablesFeature(f *features) {
	f.SupportsValueFormattingOptions = true
	f.handlers["scopes"] = onMachine((*debuggee).scopes)
	f.handlers["variables"] = onMachine((*debuggee).variables)
}

// view reads values on a stopped thread, for as long as the current request is wanted.
func (g *debuggee) view(thread int64) inspect.View {
	if g.request == nil {
		return inspect.ViewOn(context.Background(), g.Thread(thread))
	}
	return inspect.ViewOn(g.request, g.Thread(thread))
}

func (g *debuggee) scopes(args *protocol.ScopesArguments) (any, error) {
	h, frame, err := g.frameByID(args.FrameId)
	if err != nil {
		return nil, err
	}
	scope := func(name, hint string, list func(inspect.View) []child) protocol.Scope {
		return protocol.Scope{Name: name, PresentationHint: hint, VariablesReference: g.newHandle(&container{frame: h, named: list})}
	}
	locals := scope("Locals", "locals", func(inspect.View) []child { return g.locals(h) })
	if first, last := lineRange(frame.Code); first > 0 {
		locals.Source, locals.Line, locals.EndLine = g.source(frame.Code.Method.Class), g.adapter.client.line(first), g.adapter.client.line(last)
	}
	return protocol.ScopesResponseBody{Scopes: []protocol.Scope{
		locals,
		scope("Operand Stack", "registers", func(inspect.View) []child {
			frame, _ := g.frame(h)
			return slotChildren(inspect.Operands(frame))
		}),
		scope("Statics", "", func(view inspect.View) []child { return g.statics(view, h) }),
	}}, nil
}

func (g *debuggee) variables(args *protocol.VariablesArguments) (any, error) {
	c, err := handle[*container](g, "variablesReference", args.VariablesReference)
	if err != nil {
		return nil, err
	}
	view := g.view(c.frame.thread)
	var children []child
	switch from, to := page(args.Start, args.Count, c.count); {
	case args.Filter == "named" || c.count == 0:
	case args.Start <= 0 && args.Count <= 0 && c.count > maxRows:
		children = c.ranges()
	default:
		children = g.elements(view, c, c.first+from, c.first+to)
	}
	// A page is of the elements, if there are any.
	if isPage := args.Filter == "" && c.count > 0 && args.Count > 0; args.Filter != "indexed" && c.named != nil && !isPage {
		named := c.named(view)
		from, to := page(args.Start, args.Count, len(named))
		children = append(children, named[from:to]...)
	}
	variables := make([]protocol.Variable, len(children))
	for i, child := range children {
		variables[i] = g.variable(view, c.frame, child, valueWidth, args.Format)
	}
	return protocol.VariablesResponseBody{Variables: variables}, nil
}

func (g *debuggee) variable(view inspect.View, h frameHandle, c child, width int, format *protocol.ValueFormat) protocol.Variable {
	v := protocol.Variable{Name: c.Name, Value: c.text, EvaluateName: c.evaluateName}
	if c.Kind != 0 {
		v.Value, v.Type = spell(view, c.Value, width, format), view.TypeName(c.Value)
		if c.Kind == 'L' && c.Object() == 0 && c.Descriptor != "" {
			v.Type = c.TypeName()
		}
		if isEmpty := c.Object() != 0 && g.ClassOf(c.Object()).IsArray() && g.Heap.Length(c.Object()) == 0; !isEmpty && !view.IsAtom(c.Value) {
			c.group = g.open(view, h, c.Object(), c.evaluateName)
		}
	}
	if c.target == "" && c.setter == "" {
		v.PresentationHint = &protocol.VariablePresentationHint{Attributes: []string{"readOnly"}}
	}
	if c.group != nil {
		if v.VariablesReference, v.IndexedVariables = g.newHandle(c.group), c.group.count; c.group.count > 0 && c.group.named != nil {
			v.NamedVariables = 1
		}
	}
	return v
}

func spell(view inspect.View, value inspect.Value, width int, format *protocol.ValueFormat) string {
	if bits, integral := map[byte]int{'B': 8, 'S': 16, 'I': 32, 'J': 64}[value.Kind]; integral && format != nil && format.Hex {
		return fmt.Sprintf("%#x", uint64(value.Bits)&(1<<bits-1))
	}
	return view.Text(value, width)
}
