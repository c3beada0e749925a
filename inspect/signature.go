package inspect

import (
	"strings"

	"jdbg/inspect/disasm"
	"jdbg/vm/classfile"
)

// Signature is a generic type as a class file writes it (JVMS 4.7.9.1). A descriptor is one too.
type Signature struct {
	// Kind is a primitive's letter, L for a class, [ for an array, T for a
	// type variable, or for a wildcard * (unbounded), + (extends) or - (super).
	Kind byte
	Name string       // of a class, internal, or of a variable
	Args []*Signature // a class's arguments, or else the component or the bound
}

// Declaration is the generic signature of a class or a method.
type Declaration struct {
	TypeParameters []string
	// Types are the supertypes of a class, or the parameters of a method.
	Types  []*Signature
	Result *Signature // nil for a class
}

// ParseSignature reads the type of a field or a variable, and reports whether it is well formed.
func ParseSignature(text string) (*Signature, bool) {
	r := signatureReader{rest: text}
	s := r.typ()
	return s, !r.bad && r.rest == ""
}

// ParseDeclaration reads the signature of a class or a method, and reports whether it is well formed.
func ParseDeclaration(text string) (Declaration, bool) {
	r := signatureReader{rest: text}
	var d Declaration
	for open := r.take('<'); open && !r.bad && !r.take('>'); {
		d.TypeParameters = append(d.TypeParameters, r.until(":"))
		for r.take(':') {
			r.take(':') // there is no class bound
			r.typ()
		}
	}
	isMethod := r.take('(')
	for r.rest != "" && !r.bad && !r.take(')') {
		d.Types = append(d.Types, r.typ())
	}
	if isMethod {
		d.Result = r.typ()
	}
	return d, !r.bad && text != ""
}

type signatureReader struct {
	rest string
	bad  bool
}

func (r *signatureReader) take(c byte) bool {
	if r.rest == "" || r.rest[0] != c {
		return false
	}
	r.rest = r.rest[1:]
	return true
}

func (r *signatureReader) until(stops string) (name string) {
	end := strings.IndexAny(r.rest, stops)
	if end <= 0 {
		r.bad = true
		return ""
	}
	name, r.rest = r.rest[:end], r.rest[end:]
	return name
}

func (r *signatureReader) typ() *Signature {
	if r.rest == "" {
		r.bad = true
		return &Signature{Kind: '*'}
	}
	s := &Signature{Kind: r.rest[0]}
	r.rest = r.rest[1:]
	switch s.Kind {
	case '[', '+', '-':
		s.Args = []*Signature{r.typ()}
	case 'T':
		s.Name = r.until(";")
		r.take(';')
	case 'L':
		for separator := ""; !r.bad && (separator == "" || r.take('.')); separator = "$" {
			s.Name, s.Args = s.Name+separator+r.until("<.;"), nil
			for open := r.take('<'); open && !r.bad && !r.take('>'); {
				s.Args = append(s.Args, r.typ())
			}
		}
		r.bad = !r.take(';') || r.bad
	default:
		r.bad = r.bad || !strings.ContainsRune("*ZBCSIJFDV", rune(s.Kind))
	}
	return s
}

// String spells the type as source does, without packages.
func (s *Signature) String() string {
	switch s.Kind {
	case '[':
		return s.Args[0].String() + "[]"
	case '*':
		return "?"
	case '+':
		return "? extends " + s.Args[0].String()
	case '-':
		return "? super " + s.Args[0].String()
	case 'T':
		return disasm.Escape(s.Name)
	case 'L':
		var args []string
		for _, arg := range s.Args {
			args = append(args, arg.String())
		}
		if args == nil {
			return ShortName(classfile.JavaName(s.Name))
		}
		return ShortName(classfile.JavaName(s.Name)) + "<" + strings.Join(args, ", ") + ">"
	}
	return classfile.JavaType(string(s.Kind))
}
