package ir

import (
	"fmt"
	"slices"
	"strings"
)

func (op Op) String() string {
	return strings.Fields(`const object param phi anchor virtual pi add sub mul div rem and or xor shl sar shr rotate mulhigh min max neg
		convert reinterpret order sqrt abs round fma bitcount leadingzeros trailingzeros reversebytes compress expand holds select box meta
		load store address new guard tick poll call lock unlock raise stride vector currentthread jump if switch return throw leave`)[op]
}

func (c Cond) String() string {
	return strings.Fields("== != < >= > <= u< !u< f== !f== f< !f< f<= !f<= instance !instance castable !castable subshape !subshape storable !storable")[c]
}

func (b *Block) String() string { return fmt.Sprintf("b%d", b.ID) }

// String names the value as an argument.
func (v *Value) String() string {
	switch {
	case v == nil:
		return "_"
	case v.Op == Const && v.Class != nil:
		return v.Class.String()
	case v.Op == Const:
		return fmt.Sprint(v.Aux)
	case v.Op == Object:
		return fmt.Sprintf("<%v>", v.Class)
	}
	return fmt.Sprintf("v%d", v.ID)
}

// IsTest reports whether the value's Cond and first two arguments are a test.
func (v *Value) IsTest() bool { return v.Op == Holds || v.Op == Select || v.Op == Guard || v.Op == If }

func (v *Value) line() string {
	var line strings.Builder
	if line.WriteString("  "); v.Type != 'V' || v.Op == Guard || v.Op == Anchor {
		fmt.Fprintf(&line, "%v:%c = ", v, v.Type)
	}
	line.WriteString(v.Op.String())
	if v.Mem != 0 {
		fmt.Fprintf(&line, ".%c", v.Mem)
	}
	for i, arg := range v.Args {
		if fmt.Fprintf(&line, " %v", arg); i == 0 && v.IsTest() {
			fmt.Fprintf(&line, " %v", v.Cond)
		}
	}
	if v.Aux != 0 {
		fmt.Fprintf(&line, " [%d]", v.Aux)
	}
	if v.Op == New || v.Op == Virtual {
		fmt.Fprintf(&line, " %v", v.Class)
	}
	if v.Op == Vector {
		fmt.Fprintf(&line, " %v", v.Kernel)
	}
	if v.Op >= Jump && len(v.Block.Succs) > 0 {
		fmt.Fprintf(&line, " -> %v", v.Block.Succs)
	}
	if v.Exit != nil {
		at := v.Exit.State
		fmt.Fprintf(&line, "  ; %v@%d %v", at.Code.Method, at.BCI(), at.Slots)
	}
	return line.String()
}

// String is the function's text form.
func (f *Func) String() string {
	var text strings.Builder
	for _, b := range f.Blocks {
		fmt.Fprintf(&text, "%v: from %v, runs %.3g\n", b, b.Preds, b.Freq)
		for v := range b.All {
			text.WriteString(v.line() + "\n")
		}
	}
	return text.String()
}

// Check returns an error if a tidy function breaks a rule of the form.
func (f *Func) Check() error {
	defined := make([]bool, f.NumValues())
	available := func(v *Value, at *Block) bool { return v.IsConstant() || defined[v.ID] && v.Block.Dominates(at) }
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			defined[phi.ID] = true
		}
		for i, v := range b.Values {
			if v.Block != b || v.Op >= Jump != (i == len(b.Values)-1) {
				return fmt.Errorf("%v is out of place in %v", v, b)
			}
			for _, arg := range slices.AppendSeq(slices.Clone(v.Args), v.Exit.Values) {
				if !available(arg, b) {
					return fmt.Errorf("%v uses %v, which does not dominate it", v, arg)
				}
			}
			defined[v.ID] = true
		}
		for _, succ := range b.Succs {
			if len(b.Succs) > 1 && len(succ.Preds) > 1 {
				return fmt.Errorf("the edge from %v to %v is critical", b, succ)
			}
			for _, phi := range succ.Phis {
				if arg := phi.Args[slices.Index(succ.Preds, b)]; !available(arg, b) || arg.Type != phi.Type {
					return fmt.Errorf("%v cannot take %v from %v", phi, arg, b)
				}
			}
		}
	}
	return nil
}
