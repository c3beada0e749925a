package rt

import "jdbg/vm/classfile"

// Outline is what reflection and stack traces ask of a class file so often that searching its attributes would show.
type Outline struct {
	Name, SourceFile string
	// Inner is the class's own entry in InnerClasses, or zero.
	Inner classfile.InnerClass
	// The pool indexes of EnclosingMethod.
	EnclosingClass, EnclosingMethod int
	// Declarer is the class that Inner names as the outer one, once that has been found to agree.
	Declarer *Class
}

// Outline describes the pool's version of its class.
func (p *Pool) Outline() *Outline {
	if p.outline == nil {
		o := &Outline{Name: p.Class.String(), SourceFile: p.File.SourceFile()}
		o.Inner, _ = p.Class.InnerClassEntry()
		o.EnclosingClass, o.EnclosingMethod = p.File.EnclosingMethod()
		p.outline = o
	}
	return p.outline
}
