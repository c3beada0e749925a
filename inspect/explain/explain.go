// Package explain turns the machine's history of its classes into explanations
// for people. It is the one model behind the explain command, the REPL's why,
// DAP's exception details and the web page.
//
// An Explanation is plain data: a tree of links that starts at the root cause,
// the facts that bear on it, and what would fix it. It is made from recorded
// evidence and from the files on the class path, never from the wording of a
// message. Its strings are the program's, unescaped: Text, JSON and the page
// each make them safe in their own way.
//
// Libraries provoke failures to find out what is installed. So a failure is
// reported only if it did harm (see harm); the rest are counted, and explained when asked for.
//
// An Explainer belongs to the machine's goroutine, or to any once the machine
// has halted. What it returns is good until the machine is closed.
package explain

import (
	"fmt"
	"slices"
	"time"

	"jdbg/vm/rt"
)

// Report is all that there is to explain about a run so far.
type Report struct {
	Program      string         `json:"program"`
	JDK          string         `json:"jdk"`
	Explanations []*Explanation `json:"explanations"`
	// Harmless counts what is left out because it did no harm.
	Harmless int `json:"harmless"`
}

// Kind names a sort of explanation.
type Kind string

// The kinds.
const (
	InitializerFailed Kind = "initializer-failed"
	Exhausted         Kind = "stack-or-memory-exhausted"
	EarlyRead         Kind = "early-read"
	Deadlock          Kind = "deadlock"
	DeadlockRisk      Kind = "deadlock-risk"
	MissingLibrary    Kind = "missing-native-library"
	MissingClass      Kind = "missing-class"
	WrongName         Kind = "wrong-name"
	TooNew            Kind = "class-file-too-new"
	Malformed         Kind = "malformed-class"
	MissingMember     Kind = "missing-member"
	Unimplemented     Kind = "unimplemented-method"
	ChangedClass      Kind = "changed-class"
	TwoCopies         Kind = "two-copies"
	LoaderConflict    Kind = "loader-constraint"
	BrokenService     Kind = "broken-service"
	Inaccessible      Kind = "inaccessible"
	OtherFailure      Kind = "other"
	ClassHistory      Kind = "history"
)

// Explanation is one root cause and all that followed from it.
type Explanation struct {
	Kind Kind `json:"kind"`
	// Symptom is what the user saw, or would have liked to, and Cause is the root of it.
	Symptom string `json:"symptom"`
	Cause   string `json:"cause"`
	// Harmless is set for what is explained only because it was asked for.
	Harmless bool `json:"harmless,omitempty"`
	// Times counts the occurrences that the explanation stands for.
	Times int `json:"times"`
	// Chain is a tree, root first, in which a parent comes before its children.
	Chain []Link `json:"chain"`
	// Thrown is the first throwable, then its causes.
	Thrown []Throwable `json:"thrown,omitempty"`
	Facts  []Facts     `json:"facts,omitempty"`
	Fixes  []string    `json:"fixes,omitempty"`

	// untraced says that a missing class is nowhere to be seen, so it may be meant to be absent.
	untraced bool
}

// Role says what part a link plays.
type Role string

// The roles.
const (
	Root    Role = "root"
	Step    Role = "step"
	Failed  Role = "failed" // a class that is unusable from then on
	Caught  Role = "caught"
	Symptom Role = "symptom"
	Waiting Role = "waiting"
)

// Link is one step from a cause to its symptoms.
type Link struct {
	// Parent indexes the chain, and is -1 for the root. Reason says how the parent led here.
	Parent int    `json:"parent"`
	Reason string `json:"reason,omitempty"`
	Role   Role   `json:"role"`
	Title  string `json:"title"`
	// ClosesCycle says that this link leads back to the root.
	ClosesCycle bool `json:"closesCycle,omitempty"`

	Class  string   `json:"class,omitempty"`
	Place  *Place   `json:"place,omitempty"`
	Source string   `json:"source,omitempty"` // the jar or folder
	Loader string   `json:"loader,omitempty"`
	Thread string   `json:"thread,omitempty"`
	Millis float64  `json:"millis,omitempty"` // since the machine started
	Notes  []string `json:"notes,omitempty"`
}

// Place is an instruction.
type Place struct {
	Method string `json:"method"` // with its class
	Offset int    `json:"offset"`
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
}

// String spells the place as a stack trace would: App.main (App.java:14).
func (p *Place) String() string {
	switch {
	case p == nil:
		return "an unknown place"
	case p.File == "":
		return p.Method
	case p.Line == 0:
		return fmt.Sprintf("%s (%s)", p.Method, p.File)
	}
	return fmt.Sprintf("%s (%s:%d)", p.Method, p.File, p.Line)
}

// Throwable is an exception as it was when first thrown.
type Throwable struct {
	Class   string   `json:"class"`
	Message string   `json:"message,omitempty"`
	Stack   []*Place `json:"stack"`
	// Omitted counts the outer frames that Stack leaves out.
	Omitted int `json:"omitted,omitempty"`
}

// Facts is a list under a heading.
type Facts struct {
	Title string   `json:"title"`
	Lines []string `json:"lines"`
}

// Explainer explains one machine.
type Explainer struct {
	machine   *rt.Machine
	files     *files
	deadlocks []*deadlock  // those that were seen to form
	copies    []*rt.Thread // see threadOf
}

// New returns an explainer, which must be closed. It can say less of a class that is unloaded: see Machine.KeepsClasses.
func New(m *rt.Machine) *Explainer {
	return &Explainer{machine: m, files: newFiles(m)}
}

// Close closes the jars that were looked into.
func (e *Explainer) Close() { e.files.close() }

// maxExplanations bounds a report, for a program that fails in thousands of ways.
const maxExplanations = 200

// Report explains what has done harm so far, or with all set, everything that the history holds.
func (e *Explainer) Report(all bool) *Report {
	e.files.refresh()
	report := &Report{Program: e.machine.Options.Main, JDK: e.machine.JDK.Version, Explanations: []*Explanation{}}
	findings := e.findings()
	slices.SortStableFunc(findings, func(a, b finding) int { return int(b.harm - a.harm) })
	for _, f := range findings {
		if (all || f.harm > harmless) && len(report.Explanations) < maxExplanations {
			report.Explanations = append(report.Explanations, f.build())
		} else if f.harm == harmless {
			report.Harmless++
		}
	}
	return report
}

// Lead puts an explanation first, in place of any with the same cause. It may be nil.
func (r *Report) Lead(x *Explanation) {
	if x != nil {
		r.Explanations = slices.Insert(slices.DeleteFunc(r.Explanations, func(other *Explanation) bool { return other.Cause == x.Cause }), 0, x)
	}
}

// harm ranks findings.
type harm int

const (
	harmless harm = iota // the program dealt with it
	suspect              // it was printed, or left something broken behind
	fatal                // it ended a thread or the program, or stopped one for good
)

// finding is something that can be explained. Explaining reads jars, so it is put off until it is wanted.
type finding struct {
	harm    harm
	classes []string // the internal names that it is about
	explain func() *Explanation
}

func (f finding) build() *Explanation {
	x := f.explain()
	x.Harmless = f.harm == harmless
	return x
}

func (e *Explainer) findings() []finding {
	var findings []finding
	for _, d := range e.allDeadlocks() {
		findings = append(findings, finding{fatal, d.classes, func() *Explanation { return d.explanation }})
	}
	incidents := e.incidents()
	status, _ := e.machine.Halted()
	failed := len(e.machine.Journal.Uncaught) > 0 || status > 0 && status < firstSignalStatus
	// When the program has failed and nothing accounts for it, what was merely odd becomes a lead.
	unexplained := failed && len(findings) == 0 && !slices.ContainsFunc(incidents, func(in *incident) bool { return in.harm() == fatal })
	for _, in := range incidents {
		harm := in.harm()
		if harm == harmless && unexplained && len(e.machine.Journal.Uncaught) > 0 && in.killsProgramClass() {
			harm = suspect
		}
		findings = append(findings, finding{harm, in.classes(), func() *Explanation { return e.explainIncident(in) }})
	}
	return slices.Concat(findings, e.earlyReads(unexplained), e.deadlockRisks(), e.unregisteredServices(unexplained))
}

// firstSignalStatus is the least exit status that says a signal ended the program.
const firstSignalStatus = 128

// builder makes one explanation.
type builder struct {
	*Explainer
	*Explanation
}

func (e *Explainer) begin(kind Kind) builder { return builder{e, &Explanation{Kind: kind, Times: 1}} }

// noParent is the Parent of a root.
const noParent = -1

// link adds a link, and returns its index.
func (b builder) link(parent int, link Link) int {
	if link.Parent = parent; parent == noParent {
		link.Role = Root
	}
	b.Chain = append(b.Chain, link)
	return len(b.Chain) - 1
}

func (b builder) note(link int, format string, args ...any) {
	b.Chain[link].Notes = appendNew(b.Chain[link].Notes, fmt.Sprintf(format, args...))
}

// maxFacts is the longest list that is worth reading.
const maxFacts = 40

// facts adds a list, unless it is empty or there already.
func (b builder) facts(title string, lines ...string) {
	if len(lines) > maxFacts {
		lines = append(lines[:maxFacts-1:maxFacts-1], fmt.Sprintf("and %d more", len(lines)-maxFacts+1))
	}
	if len(lines) > 0 && !slices.ContainsFunc(b.Facts, func(f Facts) bool { return f.Title == title }) {
		b.Facts = append(b.Facts, Facts{title, lines})
	}
}

func (b builder) fix(format string, args ...any) {
	b.Fixes = appendNew(b.Fixes, fmt.Sprintf(format, args...))
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func millis(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
