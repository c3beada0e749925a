package explain

import (
	"fmt"
	"slices"
	"strings"

	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// Throwable explains a throwable that carries a class failure, and returns nil for any other.
func (e *Explainer) Throwable(throwable heap.Ref) *Explanation {
	f := e.machine.FailureOf(throwable)
	if f == nil {
		return nil
	}
	e.files.refresh()
	incidents := e.incidents(f)
	x := e.explainIncident(incidents[slices.IndexFunc(incidents, func(in *incident) bool { return slices.Contains(in.all, f) })])
	x.Symptom = symptom(f)
	return x
}

// Why explains the classes of a name, which may lack its package: every failure
// that involves them, harmless or not, and how each that did not fail came to be loaded.
func (e *Explainer) Why(name string) ([]*Explanation, error) {
	const most = 20
	e.files.refresh()
	flat := strings.NewReplacer("/", ".", "$", ".")
	wanted := flat.Replace(name)
	findings := e.findings()
	for _, c := range e.machine.Classes[1:] {
		if c.File != nil && c.State != rt.Parsed && c.State != rt.Failed && !e.machine.IsHelper(c) && strings.HasSuffix(flat.Replace(c.Name), wanted) {
			findings = append(findings, finding{suspect, []string{c.Name}, func() *Explanation { return e.history(c) }})
		}
	}
	for _, matches := range []func(string) bool{
		func(class string) bool { return flat.Replace(class) == wanted },
		func(class string) bool { return strings.HasSuffix(flat.Replace(class), "."+wanted) },
	} {
		var explanations []*Explanation
		for _, f := range findings {
			if len(explanations) < most && slices.ContainsFunc(f.classes, matches) {
				explanations = append(explanations, f.build())
			}
		}
		if len(explanations) > 0 {
			return explanations, nil
		}
	}
	if jars := having(e.files.everywhere(), strings.ReplaceAll(name, ".", "/")); len(jars) > 0 {
		return nil, fmt.Errorf("nothing has asked for %s yet; it is in %s", name, e.files.path(jars[0]))
	}
	return nil, fmt.Errorf("nothing has asked for a class called %s", name)
}

// Class is Why for one loader's class.
func (e *Explainer) Class(c *rt.Class) *Explanation {
	e.files.refresh()
	for _, in := range e.incidents() {
		if c.State == rt.Failed && slices.Contains(in.killed(), c) || c.State == rt.Parsed && slices.Contains(in.classes(), c.Name) {
			return e.explainIncident(in)
		}
	}
	return e.history(c)
}

// stateNames is indexed by rt.ClassState.
var stateNames = [...]string{"not loaded", "loaded", "linked", "initialising", "initialised", "failed"}

// history draws the classes whose need of each other led to one being loaded.
func (e *Explainer) history(c *rt.Class) *Explanation {
	const longest = 12
	b := e.begin(ClassHistory)
	b.Symptom = fmt.Sprintf("%v is %s, from %s, by loader %s", c, stateNames[c.State], e.files.labelOf(c), e.loaderName(c.Loader))
	b.Cause = whyLoaded(c)
	chain := []*rt.Class{c}
	for len(chain) < longest {
		why := chain[0].History.Loaded
		before := classAt(useOf(why, "").at)
		if why.Reason == rt.AsSupertype {
			before = why.For
		}
		if before == nil || slices.Contains(chain, before) || before.Loader.IsJDK() && !c.Loader.IsJDK() {
			break
		}
		chain = slices.Insert(chain, 0, before)
	}
	node := noParent
	for _, step := range chain {
		link := b.about(step, Step, step.String()+" is loaded").because(whyLoaded(step))
		node = b.link(node, link.by(step.History.Loaded))
	}
	if h := c.History; h.Initialized.Thread != nil && c.State >= rt.Initializing {
		node = b.link(node, b.about(c, Step, c.String()+" is "+stateNames[c.State]).because(trigger(c)).by(h.Initialized))
		if h.Ended > 0 {
			b.note(node, "That took %.2f ms.", millis(h.Ended-h.Initialized.Time))
		}
	}
	if j := e.files.of(c); j != nil {
		b.facts("Loaded from", e.files.path(j)+", compiled for Java "+fmt.Sprint(javaRelease(c.File.Major)))
	}
	b.copies(c, differs)
	var others []string
	for _, l := range e.machine.Loaders {
		if other := l.Classes[c.Name]; other != nil && other != c && other.Loader == l {
			others = append(others, fmt.Sprintf("%s, from %s", e.loaderName(l), e.files.labelOf(other)))
		}
	}
	b.facts("Other loaders that define "+classfile.JavaName(c.Name), others...)
	return b.Explanation
}

func (l Link) by(why rt.Cause) Link {
	if l.Millis = millis(why.Time); why.Thread != nil {
		l.Thread = why.ThreadName()
	}
	return l
}
