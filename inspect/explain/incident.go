package explain

import (
	"cmp"
	"fmt"
	"slices"

	"jdbg/inspect"
	"jdbg/vm/classfile"
	"jdbg/vm/rt"
)

// incident is the failures that share a root cause.
type incident struct {
	// roots are alike: the same class missing for different code, say.
	roots []*rt.Failure
	// refusals holds the later uses of each class that they left unusable.
	refusals map[*rt.Class][]*rt.Failure
	all      []*rt.Failure
}

// rootOf follows a failure back through the classes that were unusable.
func rootOf(f *rt.Failure) *rt.Failure {
	for {
		unusable, ok := f.Evidence.(*rt.Unusable)
		if !ok {
			return f
		}
		f = unusable.Class.History.Death.Failure
	}
}

// likeness is equal for the roots that one explanation serves.
type likeness struct {
	class  *rt.Class
	text   string
	loader *rt.Loader
}

func likenessOf(root *rt.Failure) likeness {
	switch evidence := root.Evidence.(type) {
	case *rt.Missing:
		return likeness{text: evidence.Name, loader: evidence.Asked[0]}
	case nil:
		return likeness{class: root.Thrown[0].Class, text: fmt.Sprintf("%p", root)}
	}
	return likeness{class: root.Thrown[0].Class, text: root.Thrown[0].Message}
}

// incidents groups the journal's failures, and any others.
func (e *Explainer) incidents(others ...*rt.Failure) []*incident {
	var incidents []*incident
	byLikeness, seen := map[likeness]*incident{}, map[*rt.Failure]bool{}
	var add func(f *rt.Failure) *incident
	add = func(f *rt.Failure) *incident {
		key := likenessOf(rootOf(f))
		in := byLikeness[key]
		if in == nil {
			in = &incident{refusals: map[*rt.Class][]*rt.Failure{}}
			byLikeness[key], incidents = in, append(incidents, in)
		}
		if seen[f] {
			return in
		}
		if unusable, ok := f.Evidence.(*rt.Unusable); ok {
			add(unusable.Class.History.Death.Failure)
			in.refusals[unusable.Class] = append(in.refusals[unusable.Class], f)
		} else {
			in.roots = append(in.roots, f)
		}
		seen[f], in.all = true, append(in.all, f)
		return in
	}
	for _, f := range slices.Concat(e.machine.Journal.Failures, others) {
		add(f)
	}
	return incidents
}

func lastOf(f *rt.Failure, kind rt.PassageKind) *rt.Passage {
	for i := range slices.Backward(f.Trail) {
		if f.Trail[i].Kind == kind {
			return &f.Trail[i]
		}
	}
	return nil
}

// catcher is the handler that has a failure now, or zero.
func catcher(f *rt.Failure) rt.Location {
	for _, passage := range slices.Backward(f.Trail) {
		if passage.Kind == rt.Caught {
			return passage.At
		} else if passage.Kind != rt.Printed {
			break
		}
	}
	return rt.Location{}
}

// isFuture reports whether a handler keeps what it catches for whoever asks for the result.
func isFuture(handler rt.Location) bool {
	return handler.Code != nil && slices.ContainsFunc(handler.Code.Method.Class.AllInterfaces, func(c *rt.Class) bool {
		return c.Name == "java/util/concurrent/Future"
	})
}

func harmOf(f *rt.Failure) harm {
	if lastOf(f, rt.Escaped) != nil || lastOf(f, rt.Exited) != nil {
		return fatal
	}
	if lastOf(f, rt.Printed) != nil || isFuture(catcher(f)) {
		return suspect
	}
	// A probe that is repeated is caught where it was before. Any other code expected the class to work.
	if _, refused := f.Evidence.(*rt.Unusable); refused && catcher(f) != catcher(rootOf(f)) {
		return suspect
	}
	return harmless
}

func (in *incident) harm() harm {
	worst := harmless
	for _, f := range in.all {
		worst = max(worst, harmOf(f))
	}
	return worst
}

func (in *incident) killed() (classes []*rt.Class) {
	for _, f := range in.all {
		for _, passage := range f.Trail {
			if passage.Kind == rt.Killed {
				classes = append(classes, passage.Class)
			}
		}
	}
	return classes
}

func (in *incident) killsProgramClass() bool {
	return slices.ContainsFunc(in.killed(), func(c *rt.Class) bool { return !c.Loader.IsJDK() })
}

// classes lists the internal names of those that the incident is about.
func (in *incident) classes() (names []string) {
	classes := in.killed()
	for _, root := range in.roots {
		var why rt.Cause
		switch evidence := root.Evidence.(type) {
		case *rt.Missing:
			names, why = append(names, evidence.Name), evidence.Why
		case *rt.Rejected:
			names, why = append(names, evidence.Name), evidence.Why
		case *rt.NoMember:
			classes = append(classes, evidence.Class)
		case *rt.Unimplemented:
			classes = append(classes, evidence.Receiver, evidence.Method.Class)
		case *rt.Changed:
			classes = append(classes, evidence.Class, evidence.User)
		case *rt.Unverifiable:
			classes = append(classes, evidence.Class)
		case *rt.Miscast:
			classes = append(classes, evidence.Object, evidence.Wanted)
		case *rt.Conflict:
			classes = append(classes, evidence.Ours)
		case *rt.Denied:
			classes = append(classes, evidence.From, evidence.To)
		case *rt.Raised:
			classes = append(classes, evidence.Classes...)
		}
		for ; why.Reason == rt.AsSupertype; why = why.For.History.Loaded {
			classes = append(classes, why.For)
		}
		if why.Reason == rt.ByVerifier || why.Reason == rt.ByReflection {
			classes = append(classes, why.For)
		}
	}
	for _, c := range classes {
		if c != nil {
			names = append(names, c.Name)
		}
	}
	return names
}

// maxBranches is how many failures that killed no class are drawn below one link.
const maxBranches = 6

// worthDrawing picks all the failures that killed a class, and the most harmful of the others, in their order.
func worthDrawing(failures []*rt.Failure) []*rt.Failure {
	ranked := slices.Clone(failures)
	slices.SortStableFunc(ranked, func(a, b *rt.Failure) int { return int(harmOf(b) - harmOf(a)) })
	top := ranked[:min(len(ranked), maxBranches)]
	return slices.DeleteFunc(slices.Clone(failures), func(f *rt.Failure) bool { return lastOf(f, rt.Killed) == nil && !slices.Contains(top, f) })
}

func (e *Explainer) explainIncident(in *incident) *Explanation {
	b := e.begin(OtherFailure)
	first := in.roots[0]
	b.Thrown, b.Times = describeThrown(first.Thrown), 0
	for _, f := range in.all {
		b.Times += 1 + f.Repeats
	}
	tip := b.diagnose(first)
	for _, root := range worthDrawing(in.roots) {
		node, need := b.approach(tip, root)
		b.follow(in, root, node, need)
	}
	for _, passage := range first.Trail {
		if raised, ok := passage.Evidence.(*rt.Raised); ok && isServiceError(passage.Thrown.Class) {
			b.checkRegistrations(raised)
		}
	}
	if killed := in.killed(); len(killed) > 1 {
		var lines []string
		for _, c := range killed {
			lines = append(lines, b.withSource(c))
		}
		b.facts("Classes that stay unusable", lines...)
	}
	worst := first
	for _, f := range in.all {
		if harmOf(f) >= max(suspect, harmOf(worst)) && harmOf(worst) < fatal {
			worst = f
		}
	}
	b.Symptom = symptom(worst)
	return b.Explanation
}

// outermost is the last carrier of a failure that is about classes, or else the last that the program made.
func outermost(f *rt.Failure) rt.Throwable {
	thrown := f.Thrown[0]
	for _, passage := range f.Trail {
		if passage.Kind == rt.Wrapped && (isAboutClasses(passage.Thrown.Class) || !isAboutClasses(thrown.Class) && passage.At.Code != nil && passage.At.Code.IsProgram()) {
			thrown = *passage.Thrown
		}
	}
	return thrown
}

func isAboutClasses(throwable *rt.Class) bool {
	return throwable.Extends(rt.LinkageError) || isServiceError(throwable)
}

func symptom(f *rt.Failure) string {
	thrown := outermost(f)
	if at := ownFrame(thrown.Trace); at.Code != nil && at.Code.IsProgram() {
		return headline(thrown) + ", at " + placeOf(at).String()
	}
	return headline(thrown)
}

// approach draws the way from the root cause to the code that met it. That code's use is left for follow to draw.
func (b builder) approach(node int, f *rt.Failure) (int, use) {
	switch evidence := f.Evidence.(type) {
	case *rt.Missing:
		return b.wanted(node, evidence.Name, evidence.Why)
	case *rt.Rejected:
		return b.wanted(node, cmp.Or(evidence.Name, "the class"), evidence.Why)
	case *rt.Unverifiable:
		return node, useAt(ownFrame(f.Thrown[0].Trace), evidence.Class.String())
	case *rt.Changed:
		return b.usedBy(node, f, evidence.User, evidence.Class)
	case *rt.Denied:
		return b.usedBy(node, f, evidence.From, evidence.To)
	case *rt.NoMember, *rt.Unimplemented, *rt.Miscast, *rt.Conflict, *rt.Raised, *rt.NoLibrary:
		return node, useAt(ownFrame(f.Thrown[0].Trace), "it")
	}
	return node, use{}
}

// usedBy is approach for a class that another either inherits from, and so cannot be defined, or uses in its code.
func (b builder) usedBy(node int, f *rt.Failure, user, used *rt.Class) (int, use) {
	if user != nil && user.State == rt.Parsed {
		return b.wanted(node, used.Name, rt.Cause{Reason: rt.AsSupertype, For: user})
	}
	return node, useAt(ownFrame(f.Thrown[0].Trace), used.String())
}

// wanted draws the classes that could not be loaded, verified or inspected for want of the one named.
func (b builder) wanted(node int, name string, why rt.Cause) (int, use) {
	java := classfile.JavaName(name)
	switch c := why.For; why.Reason {
	case rt.AsSupertype:
		node = b.link(node, b.about(c, Step, c.String()+" could not be loaded").because("it "+inherits(c, java)))
		return b.wanted(node, c.Name, c.History.Loaded)
	case rt.ByVerifier:
		q := why.Question
		link := b.about(c, Step, c.String()+" could not be verified").because(describeQuestion(c, q))
		link.Place = placeOfQuestion(c, q)
		node = b.link(node, link)
		b.note(node, "Every method of a class is verified before any runs, even one that is never called.")
		if b.untraced {
			b.fix("If %s is meant to be optional, move the code of %v.%s that uses it into a class of its own.", java, c, q.Method.Name)
		}
		return node, useAt(cmp.Or(why.Caller, why.At), c.String())
	case rt.ByReflection:
		node = b.link(node, b.about(c, Step, "The members of "+c.String()+" could not be listed").because(mentions(c, name)))
		if b.untraced {
			b.fix("If %s is meant to be optional, keep it out of the signatures of %v: reflection loads every type in all of them.", java, c)
		}
		return node, useAt(cmp.Or(why.Caller, why.At), c.String())
	}
	return node, useOf(why, java)
}

// follow draws what became of a failure, from the use that met it, if any, onwards.
func (b builder) follow(in *incident, f *rt.Failure, node int, need use) {
	var victim *rt.Class
	if i := slices.IndexFunc(f.Trail, func(p rt.Passage) bool { return p.Kind == rt.Killed }); i >= 0 {
		victim = f.Trail[i].Class
	}
	if need.at.Code != nil && need.at.Code.Body != nil && classAt(need.at).Package() != "sun/launcher" && (victim == nil || need.at.Code.Method != victim.Initializer()) {
		node = b.link(node, b.at(need.at, Step, need.at.Code.Method.String()+" failed").because("it "+need.verb).during(f.Moment))
		need = use{}
	}
	if f.Repeats > 0 {
		b.note(node, "This happened %s.", plural(f.Repeats, "more time", "more times"))
	}
	var killed []int
	var last *rt.Class
	carrier := f.Thrown[0]
	for i, passage := range f.Trail {
		switch passage.Kind {
		case rt.Killed:
			node = b.link(node, b.death(passage.Class, carrier, need))
			b.explainDeath(f, passage.Class)
			last, killed = passage.Class, append(killed, node)
			need = useOf(last.History.Initialized, last.String())
		case rt.Wrapped:
			if carrier = *passage.Thrown; passage.At.Code != nil && passage.At.Code.IsProgram() && !isAboutClasses(carrier.Class) {
				b.note(node, "%v passed it on as %s", placeOf(passage.At), headline(carrier))
			}
		default:
			b.fate(f, i, node, carrier)
		}
	}
	if last != nil {
		b.note(node, "It was being initialised because %s.", trigger(last))
	}
	b.noteTask(f, node)
	for _, passage := range f.Trail {
		if passage.Kind == rt.Killed {
			b.aftermath(in, passage.Class, killed[0])
			killed = killed[1:]
		}
	}
}

// death is the link for a class whose initialisation failed, as need met the failure.
func (b builder) death(c *rt.Class, carrier rt.Throwable, need use) Link {
	link := b.about(c, Failed, c.String()+".<clinit> failed").during(c.History.Death.Moment)
	at := initializerFrame(carrier.Trace, c)
	link.Place = placeOf(at)
	switch {
	case need.at.Code == nil && need.verb != "":
		link.Title, link.Reason = c.String()+" could not initialise", need.sentence()
	case need.at.Code != nil && need.at.Code.Method == c.Initializer():
		link.Place, link.Reason = placeOf(need.at), "it "+need.verb
	case need.at.Code != nil:
		link.Reason = "it leads to " + placeOf(need.at).String() + ", which " + need.verb
	case at.Code != nil && at != carrier.Trace[0]:
		link.Reason = "it " + useAt(at, "it").verb
	default:
		link.Reason = "nothing in it catches that"
	}
	return link
}

// aftermath draws the later uses of a class that failed.
func (b builder) aftermath(in *incident, c *rt.Class, node int) {
	refusals := worthDrawing(in.refusals[c])
	for _, f := range refusals {
		b.follow(in, f, node, useOf(f.Evidence.(*rt.Unusable).Why, c.String()))
	}
	if more := len(in.refusals[c]) - len(refusals); more > 0 {
		b.note(node, "%s failed too.", plural(more, "other use of it", "other uses of it"))
	}
}

// fate draws a passage that stops a failure, for a while or for good.
func (b builder) fate(f *rt.Failure, i, node int, carrier rt.Throwable) {
	passage, rest := f.Trail[i], f.Trail[i+1:]
	var link Link
	switch passage.Kind {
	case rt.Escaped:
		b.link(node, Link{Role: Symptom, Title: "Uncaught " + inspect.ShortName(carrier.Class.String()), Reason: "it ends thread " + passage.ThreadName})
		return
	case rt.Caught:
		method := inspect.ShortName(classAt(passage.At).String()) + "." + passage.At.Code.Method.Name
		link = b.at(passage.At, Caught, "Caught by "+method)
		switch later := func(kind rt.PassageKind) bool {
			return slices.ContainsFunc(rest, func(p rt.Passage) bool { return p.Kind == kind })
		}; {
		case later(rt.Caught) || later(rt.Escaped) || later(rt.Killed):
			if passage.At.Code.IsProgram() || isFuture(passage.At) {
				b.note(node, "%v caught it, and it was thrown again later.", link.Place)
			}
			return
		case later(rt.Exited):
			link.Role, link.Reason = Symptom, "it then ends the program"
		case later(rt.Printed):
			link.Reason = "its stack trace is printed, and the program goes on"
		case isFuture(passage.At):
			link.Reason = "it is kept in a Future whose result nobody has asked for"
		default:
			link.Title, link.Reason = "Caught and dropped by "+method, "the "+inspect.ShortName(carrier.Class.String())+" goes no further"
		}
	default:
		return
	}
	link.Thread = passage.ThreadName
	b.link(node, link)
}

func (b builder) noteTask(f *rt.Failure, node int) {
	if f.Task != nil {
		b.note(node, "The task was submitted %s.", describeMoment(f.Task))
	} else if started := f.Thread.Started; started != nil && ownClass(started.Stack) != nil && !ownClass(started.Stack).Loader.IsJDK() {
		b.note(node, "Thread %s was started %s.", f.ThreadName, describeMoment(started))
	}
}

// diagnose sets the kind, the cause, the facts and the fixes, and draws the root. It returns the last link drawn.
func (b builder) diagnose(f *rt.Failure) int {
	switch evidence := f.Evidence.(type) {
	case *rt.Missing:
		return b.missingClass(f, evidence)
	case *rt.Rejected:
		return b.rejectedClass(f, evidence)
	case *rt.NoMember:
		return b.missingMember(f, evidence)
	case *rt.Unimplemented:
		return b.unimplemented(evidence)
	case *rt.Changed:
		return b.changedClass(f, evidence)
	case *rt.Unverifiable:
		return b.unverifiable(f, evidence)
	case *rt.Miscast:
		return b.miscast(f, evidence)
	case *rt.Conflict:
		return b.conflict(evidence)
	case *rt.Denied:
		return b.denied(evidence)
	case *rt.NoLibrary:
		return b.unloadableLibrary(evidence)
	case *rt.Raised:
		if node, ok := b.raisedByLibrary(f, evidence); ok {
			return node
		}
	}
	return b.plainThrowable(f)
}

// root sets the kind and the cause, and draws a root that is about a class, which may be nil.
func (b builder) root(kind Kind, c *rt.Class, format string, args ...any) int {
	b.Kind, b.Cause = kind, fmt.Sprintf(format, args...)
	return b.link(noParent, b.about(c, Root, b.Cause))
}

// plainThrowable draws a throwable's causes, the deepest first.
func (b builder) plainThrowable(f *rt.Failure) int {
	const drawn = 6
	if lastOf(f, rt.Killed) != nil {
		b.Kind = InitializerFailed
	}
	node := noParent
	for i, thrown := range slices.Backward(f.Thrown) {
		link := b.at(ownFrame(thrown.Trace), Step, headline(thrown))
		if node == noParent {
			b.Cause, node = link.Title, b.link(node, link.during(f.Moment))
		} else if i < drawn {
			link.Title = "Wrapped in " + link.Title
			node = b.link(node, link)
		}
	}
	return node
}
