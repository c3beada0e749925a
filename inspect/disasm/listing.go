package disasm

import (
	"fmt"
	"strings"

	"jdbg/vm/classfile"
)

// Options say what a listing shows besides the instructions.
type Options struct {
	// Source returns the text of a source line, counted from 1, or "". It may be nil.
	Source func(line int) string
	// Marker returns the mark, such as "→", that goes before an offset, or "". It may be nil.
	Marker func(offset int) string
	// Verbose adds a class's constant pool and bootstrap methods.
	Verbose bool
}

// Listing lays out a class, with only the given methods if there are any.
func Listing(c *classfile.Class, methods []*classfile.Member, options Options) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n  class file %d.%d", classDeclaration(c), c.Major, c.Minor)
	if source := c.SourceFile(); source != "" {
		fmt.Fprintf(&text, ", compiled from %s", Escape(source))
	}
	text.WriteString("\n")
	if options.Verbose {
		writeConstants(&text, c)
	}
	if len(methods) == 0 {
		if len(c.Fields) > 0 {
			text.WriteString("\n")
		}
		for i := range c.Fields {
			fmt.Fprintln(&text, fieldDeclaration(c, &c.Fields[i]))
		}
		for i := range c.Methods {
			methods = append(methods, &c.Methods[i])
		}
	}
	for _, m := range methods {
		text.WriteString("\n" + Describe(c, m).Listing(options))
	}
	return text.String()
}

func writeConstants(text *strings.Builder, c *classfile.Class) {
	text.WriteString("\nConstant pool\n")
	for i := range c.Pool.Len() {
		if tag := c.Pool.Tag(i); tag != 0 {
			fmt.Fprintf(text, "%7s  %-18s  %s\n", fmt.Sprint("#", i), tag, Constant(c, i))
		}
	}
	for i, bootstrap := range c.BootstrapMethods() {
		if i == 0 {
			text.WriteString("\nBootstrap methods\n")
		}
		fmt.Fprintf(text, "%7d  %s\n", i, Constant(c, bootstrap.Handle))
		for _, arg := range bootstrap.Args {
			fmt.Fprintf(text, "%11s%s\n", "", Constant(c, arg))
		}
	}
}

// Listing lays out the whole method.
func (m *Method) Listing(options Options) string {
	var text strings.Builder
	fmt.Fprintln(&text, m.Declaration)
	if !m.HasCode {
		return text.String()
	}
	fmt.Fprintf(&text, "  stack=%d, locals=%d, args=%d\n", m.MaxStack, m.MaxLocals, m.ArgSlots)
	text.WriteString(Excerpt(m.Instructions, options))
	for i, h := range m.Handlers {
		if i == 0 {
			text.WriteString("  Exception table\n       from     to  target  type\n")
		}
		fmt.Fprintf(&text, "%11d %6d %7d  %s\n", h.Start, h.End, h.Target, h.Type)
	}
	if m.Problem != "" {
		fmt.Fprintf(&text, "  Malformed code: %s\n", m.Problem)
	}
	return text.String()
}

// stackColumn is where stacks start, after instructions that are short enough.
const stackColumn = 56

// Excerpt lays out some instructions, each run of them under its source line.
func Excerpt(instructions []Instruction, options Options) string {
	var text strings.Builder
	line := -1
	for _, in := range instructions {
		if in.Line != line && in.Line >= 0 {
			writeSourceLine(&text, in.Line, options)
		}
		line = in.Line
		marker := ""
		if options.Marker != nil {
			marker = options.Marker(in.Offset)
		}
		row := fmt.Sprintf("%4s %5d  %-15s %s", marker, in.Offset, in.Mnemonic, in.Operands)
		fmt.Fprintln(&text, strings.TrimRight(fmt.Sprintf("%-*s  %s", stackColumn, row, in.StackText()), " "))
	}
	return text.String()
}

func writeSourceLine(text *strings.Builder, line int, options Options) {
	source := ""
	if options.Source != nil {
		source = strings.TrimSpace(strings.TrimPrefix(options.Source(line), "\uFEFF"))
	}
	if source == "" {
		fmt.Fprintf(text, "  line %d\n", line)
		return
	}
	fmt.Fprintf(text, "%4d │ ", line)
	for _, r := range strings.ReplaceAll(source, "\t", " ") {
		writeRune(text, r)
	}
	text.WriteString("\n")
}

// StackText spells the stack before the instruction, as in "[ref, int]". It is
// empty for an empty stack.
func (in *Instruction) StackText() string {
	switch {
	case in.Unreachable:
		return "(unreachable)"
	case len(in.Stack) == 0:
		return ""
	default:
		return strings.ReplaceAll(fmt.Sprintf("%v", in.Stack), " ", ", ")
	}
}
