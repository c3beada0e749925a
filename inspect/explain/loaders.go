package explain

import (
	"bytes"
	"fmt"
	"strings"

	"jdbg/vm/bytecode"
	"jdbg/vm/rt"
)

// One name that means two classes.

// twoCopies lists where each of two classes of one name came from, and whether they are alike.
func (b builder) twoCopies(copies ...*rt.Class) {
	for _, c := range copies {
		lines := []string{"loaded it from " + b.files.labelOf(c) + ", because " + whyLoaded(c)}
		if j := b.files.of(c); j != nil {
			lines[0] = "loaded it from " + b.files.path(j) + ", because " + whyLoaded(c)
		}
		b.facts("Loader "+b.loaderName(c.Loader), append(lines, b.describeLoader(c.Loader)...)...)
	}
	if bytes.Equal(copies[0].File.Bytes, copies[1].File.Bytes) {
		b.facts("The two class files", "are identical: only their loaders differ")
	} else {
		b.facts("The two class files", "differ: they are different versions")
	}
}

func whyLoaded(c *rt.Class) string {
	if why := c.History.Loaded; why.Reason == rt.AsSupertype {
		return why.For.String() + " " + inherits(why.For, c.String())
	}
	return useOf(c.History.Loaded, c.String()).sentence()
}

// below returns whichever of two classes has a loader that descends from the other's, or else nil.
func (b builder) below(x, y *rt.Class) (lower, upper *rt.Class) {
	for _, pair := range [][2]*rt.Class{{x, y}, {y, x}} {
		for l := pair[0].Loader; l != nil; l = b.files.parentOf(l) {
			if l == pair[1].Loader {
				return pair[0], pair[1]
			}
		}
	}
	return nil, nil
}

func (b builder) fixCopies(x, y *rt.Class) {
	lower, upper := b.below(x, y)
	switch {
	case lower == nil:
		b.fix("Load %v once, in a loader that both delegate to, or keep its instances from passing between them, as through a cache.", x)
	case b.files.of(lower) != nil && b.files.of(lower) != b.files.of(upper):
		b.fix("Remove the copy of %v in %s, so that loader %s uses the one in %s.", lower, b.files.label(b.files.of(lower)), b.loaderName(lower.Loader), b.files.labelOf(upper))
	default:
		b.fix("Have loader %s leave %v to its parent.", b.loaderName(lower.Loader), lower)
	}
}

func (b builder) miscast(f *rt.Failure, evidence *rt.Miscast) (node int) {
	object, has, wanted := evidence.Object, evidence.Has, evidence.Wanted
	if has.Name != wanted.Name {
		node = b.root(TwoCopies, has, "%s is built on %s, where %s is wanted", b.withSource(object), b.withSource(has), b.withSource(wanted))
		b.fixNamespace(b.files.labelOf(object), has.Name, b.files.labelOf(ownClass(f.Thrown[0].Trace)))
		return node
	}
	node = b.root(TwoCopies, wanted, "%v was loaded twice, by loader %s and by loader %s", wanted, b.loaderName(has.Loader), b.loaderName(wanted.Loader))
	b.twoCopies(has, wanted)
	b.fixCopies(has, wanted)
	link := b.about(object, Step, fmt.Sprintf("The object is a %v of loader %s", object, b.loaderName(object.Loader)))
	node = b.link(node, link.because("the cast wants the copy of loader "+b.loaderName(wanted.Loader)))
	b.noteMakers(node, object)
	if at := ownFrame(f.Thrown[0].Trace); at.Code != nil && at.PC > 0 {
		if from := useAt(rt.Location{Code: at.Code, PC: at.PC - 1}, ""); from.verb != "refers to " {
			b.note(node, "It reaches the cast when %s.", from.sentence())
		}
	}
	return node
}

// noteMakers says where the objects of a class come from. An object does not record that, but only code that has run can have made one.
func (b builder) noteMakers(node int, class *rt.Class) {
	const most = 5
	var makers []string
	for _, code := range b.machine.Codes {
		if code == nil || code.Body == nil {
			continue
		}
		for pc, in := range code.Body.Instrs {
			if in.Op != bytecode.New {
				continue
			}
			if made := code.Pool.Resolved(int(in.A)); made != nil && made.Class == class && len(makers) < most {
				makers = append(makers, useAt(rt.Location{Code: code, PC: int32(pc)}, "").sentence())
			}
		}
	}
	if makers != nil {
		b.note(node, "It can come from where %s.", strings.Join(makers, ", or "))
	} else if class.History.Initialized.Thread != nil {
		b.note(node, "No instruction has made one. Its class was first used when %s.", trigger(class))
	}
}

func (b builder) conflict(evidence *rt.Conflict) int {
	ours, theirs, tie := evidence.Ours, evidence.Theirs, evidence.Tie
	node := b.root(LoaderConflict, ours, "%v is in both %s and %s, whose loaders must agree on it", ours, b.files.labelOf(ours), b.files.labelOf(theirs))
	b.twoCopies(ours, theirs)
	b.fixCopies(ours, theirs)
	shared := signature(tie.Holder.String(), tie.Member.Name, tie.Member.Descriptor)
	link := b.about(tie.User, Step, fmt.Sprintf("Loaders %s and %s are tied together", b.loaderName(tie.User.Loader), b.loaderName(tie.Holder.Loader)))
	return b.link(node, link.because(fmt.Sprintf("%v was linked to %s, from %s", tie.User, shared, b.files.labelOf(tie.Holder))))
}
