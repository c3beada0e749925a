package explain

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"jdbg/vm/classfile"
	"jdbg/vm/rt"
	"jdbg/vm/verify"
)

// absence is the inquiry into a class that no loader found.
type absence struct {
	builder
	*rt.Missing
	failure  *rt.Failure
	java     string
	user     *rt.Class // whose code or hierarchy needs it; may be nil
	searched []*jar
}

func (b builder) missingClass(f *rt.Failure, evidence *rt.Missing) int {
	a := absence{builder: b, Missing: evidence, failure: f, java: classfile.JavaName(evidence.Name), user: userOf(evidence.Why)}
	node := b.root(MissingClass, nil, "%s is in none of the places that were searched", a.java)
	a.listSearch()
	// The first of these that finds something has the story. The order is from the surest to the least sure.
	for _, inquire := range []func() bool{a.closedLoader, a.changedJar, a.unresolvedModule, a.otherLoader, a.twin, a.absentJar, a.otherVersion, a.nearMisses} {
		if inquire() {
			break
		}
	}
	if b.untraced = len(b.Fixes) == 0; b.untraced {
		b.fix("Add the library that has %s to %s%s.", a.java, a.classPath(), a.neededBy())
	}
	root := &b.Chain[node]
	root.Title, root.Class, root.Loader, root.Thread, root.Millis = b.Cause, a.java, b.loaderName(evidence.Asked[0]), f.ThreadName, millis(f.Time)
	return node
}

func userOf(why rt.Cause) *rt.Class {
	if why.For != nil && !why.For.Loader.IsJDK() {
		return why.For
	}
	return classAt(why.Caller)
}

// classPath says where the class should have been.
func (a *absence) classPath() string {
	if l := a.Asked[0]; !l.IsJDK() && a.loaderName(l) != "app" {
		return "the jars of loader " + a.loaderName(l)
	}
	return "the class path"
}

func (a *absence) neededBy() string {
	if a.files.of(a.user) == nil {
		return ""
	}
	return "; " + a.files.labelOf(a.user) + " needs it"
}

func (a *absence) listSearch() {
	loaders := slices.Clone(a.Asked)
	for l := a.files.parentOf(loaders[0]); l != nil; l = a.files.parentOf(l) {
		loaders = appendNew(loaders, l)
	}
	for _, l := range loaders {
		var lines []string
		for _, j := range a.files.searchedBy(l) {
			a.searched = appendNew(a.searched, j)
			if trouble := j.trouble(); trouble == "" {
				lines = append(lines, a.files.path(j))
			} else { // first, so that a long list still shows it
				lines = slices.Insert(lines, 0, a.files.path(j)+" ("+trouble+")")
			}
		}
		if l == a.machine.Boot {
			lines = append(lines, "the modules of the JDK at "+a.machine.JDK.Home)
		} else if len(lines) == 0 && !l.IsJDK() {
			lines = []string{"no jar or folder that jdbg can see"}
		}
		a.facts("Searched by loader "+a.loaderName(l), lines...)
	}
}

func (a *absence) closedLoader() bool {
	for _, l := range a.Asked {
		if jars := having(a.files.searchedBy(l), a.Name); l.Closed != nil && l.Closed.Time <= a.failure.Time && len(jars) > 0 {
			a.Cause = fmt.Sprintf("%s is in %s, but its loader had been closed", a.java, a.files.label(jars[0]))
			a.facts("Loader "+a.loaderName(l), append(a.describeLoader(l), "asked for "+a.java+" "+describeMillis(millis(a.failure.Time))+" into the run")...)
			a.fix("Close the loader only when its threads and shutdown hooks have finished, or load %s before then.", a.java)
			return true
		}
	}
	return false
}

func (e *Explainer) describeLoader(l *rt.Loader) (lines []string) {
	if l.Made != nil && ownFrame(l.Made.Stack).Code.IsProgram() {
		lines = append(lines, "created "+describeMoment(l.Made))
	} else {
		lines = append(lines, "created by the JDK")
	}
	if l.Closed != nil {
		lines = append(lines, "closed "+describeMoment(l.Closed))
	}
	return lines
}

// changedJar looks for a jar that was replaced or deleted after a class had been read from it.
func (a *absence) changedJar() bool {
	for _, c := range a.machine.Classes[1:] {
		j := a.files.of(c)
		if j == nil || !slices.Contains(a.Asked, c.Loader) || j.outer != nil {
			continue
		}
		opened, what := c.History.Loaded.Time, ""
		if changed := j.changed().Sub(a.machine.Born()); j.trouble() != "" {
			what = "was deleted or damaged"
		} else if changed > opened && (j.has(a.Name+".class") || c.Package() == path.Dir(a.Name) || c == a.user) {
			what = "was replaced " + describeMillis(millis(changed)) + " into the run,"
		} else {
			continue
		}
		a.Cause = fmt.Sprintf("%s %s after %v had been loaded from it", a.files.path(j), what, c)
		a.facts("The jar changed while it was open", fmt.Sprintf("it was opened %s into the run", describeMillis(millis(opened))),
			fmt.Sprintf("the file there now %s %s", hasOrLacks(j.has(a.Name+".class")), a.java))
		a.fix("Restart the program after replacing %s, or run it from a copy that builds do not touch.", filepath.Base(j.path))
		return true
	}
	return false
}

func hasOrLacks(has bool) string {
	if has {
		return "has"
	}
	return "lacks"
}

func (a *absence) unresolvedModule() bool {
	module, where := "", "the JDK"
	if _, name, ok := a.machine.Image.Class(a.Name); ok {
		module = name
	} else if jars := having(a.files.modulePath(), a.Name); len(jars) > 0 {
		module, where = jars[0].moduleName(), a.files.path(jars[0])+" on the module path"
	}
	if module == "" || slices.ContainsFunc(a.machine.Modules[1:], func(m *rt.Module) bool { return m.Name == module }) {
		return false
	}
	a.Cause = fmt.Sprintf("%s is in module %s, from %s, but that module was not resolved", a.java, module, where)
	if a.user != nil && a.user.Module.Name != "" {
		a.fix("Add `requires %s;` to module %s.", module, a.user.Module.Name)
		a.fix("Or run with --add-modules %s --add-reads %s=%[1]s.", module, a.user.Module.Name)
	} else {
		a.fix("Run with --add-modules %s.", module)
	}
	return true
}

func (a *absence) otherLoader() bool {
	var lines []string
	var owner *rt.Loader
	for _, l := range a.machine.Loaders {
		if slices.Contains(a.Asked, l) || l.IsReflective() {
			continue
		}
		if c := l.Classes[a.Name]; c != nil && c.Loader == l {
			owner, lines = cmp.Or(owner, l), append(lines, fmt.Sprintf("%s has loaded it from %s", a.loaderName(l), a.files.labelOf(c)))
		} else if jars := having(a.files.searchedBy(l), a.Name); len(jars) > 0 {
			owner, lines = cmp.Or(owner, l), append(lines, fmt.Sprintf("%s can load it from %s", a.loaderName(l), a.files.label(jars[0])))
		}
	}
	if owner == nil {
		return false
	}
	asked := a.loaderName(a.Asked[0])
	a.Cause = fmt.Sprintf("%s was asked of loader %s, but only loader %s has it", a.java, asked, a.loaderName(owner))
	a.facts("Loaders that have it", lines...)
	if byName := a.Why.Reason == rt.ByName || a.Why.Reason == rt.ByDefinition; byName && a.ByContext && (a.user == nil || a.user.Loader != a.Asked[0] || a.failure.Thread.Started != nil) {
		a.facts("Why that loader was asked", fmt.Sprintf("%s is the context class loader of thread %s", asked, a.failure.ThreadName))
		a.fix("Set the context class loader of thread %s around the task, or pass the loader that has %s.", a.failure.ThreadName, a.java)
	} else if a.user != nil && a.user.Loader == a.Asked[0] {
		a.facts("Why that loader was asked", fmt.Sprintf("it loaded %s, and a class sees only what its own loader does", a.withSource(a.user)))
		a.fix("Put %s and the jar that has %s under the same loader.", a.files.labelOf(a.user), a.java)
	} else {
		a.fix("Ask loader %s for %s.", a.loaderName(owner), a.java)
	}
	return true
}

func (a *absence) twin() bool {
	twin := rt.Twin(a.Name)
	jars := having(a.searched, twin)
	if twin == "" || len(jars) == 0 {
		return false
	}
	user := "the program"
	if a.user != nil {
		user = a.files.labelOf(a.user)
	}
	a.Cause = fmt.Sprintf("%s wants %s, but %s supplies %s", user, a.java, a.files.label(jars[0]), classfile.JavaName(twin))
	a.fixNamespace(user, a.Name, a.files.label(jars[0]))
	return true
}

func (b builder) fixNamespace(user, wanted, supplier string) {
	old, _, _ := strings.Cut(wanted, "/")
	other, _, _ := strings.Cut(rt.Twin(wanted), "/")
	b.fix("Use a version of %s that is built for %s, or a version of %s that supplies %s.", user, other, supplier, old)
}

// absentJar looks for the jar that should have been searched: beside the others, named on the path, or in a pom.xml.
func (a *absence) absentJar() bool {
	var lines []string
	nearby := having(a.files.beside(a.searched), a.Name)
	for _, j := range nearby {
		lines = append(lines, a.files.path(j))
	}
	a.facts("Not searched, but they have it", lines...)
	broken := slices.DeleteFunc(slices.Clone(a.searched), func(j *jar) bool { return j.trouble() == "" })
	// Manifests list jars that are optional, so one of those counts only if its name fits.
	broken = slices.DeleteFunc(broken, func(j *jar) bool { return j.listedBy != nil && a.fit(j.describe().artifact) == 0 })
	slices.SortStableFunc(broken, func(x, y *jar) int { return a.fit(y.describe().artifact) - a.fit(x.describe().artifact) })
	declared, declares := a.declaredDependency()
	// If some jar has the package, it is more likely the wrong version than that another is missing.
	split := slices.ContainsFunc(a.searched, func(j *jar) bool { return j.countIn(path.Dir(a.Name)) > 0 })
	switch {
	case split && (len(broken) == 0 || a.fit(broken[0].describe().artifact) == 0):
		return false
	case len(broken) > 0 && (len(nearby) == 0 && !declares || a.fit(broken[0].describe().artifact) > 0):
		a.Cause = fmt.Sprintf("%s was not found, and %s, which is on the path, %s", a.java, a.files.path(broken[0]), broken[0].trouble())
		a.fix("Restore %s, or correct its path%s.", a.files.path(broken[0]), a.neededBy())
	case len(nearby) > 0:
		a.Cause = fmt.Sprintf("%s is in %s, which is not on the class path", a.java, filepath.Base(nearby[0].path))
		a.fix("Add %s to %s%s.", a.files.path(nearby[0]), a.classPath(), a.neededBy())
	case declares:
		a.Cause = fmt.Sprintf("%s was not found, and %s depends on %s, which is not on the class path", a.java, a.files.labelOf(a.user), declared.Name)
		a.fix("Add %v to %s. The pom.xml in %s names it.", declared, a.classPath(), a.files.labelOf(a.user))
	default:
		return false
	}
	return true
}

// fit scores how well the words of an artifact's name match the missing class's package.
func (a *absence) fit(candidate artifact) (score int) {
	pkg := strings.ToLower(path.Dir(a.Name)) + "/"
	for _, word := range notAlphanumeric().Split(strings.ToLower(candidate.Name), -1) {
		if word = strings.TrimRight(word, "s0123456789"); len(word) > 1 && strings.Contains("/"+pkg, "/"+word) {
			score += 2
		}
	}
	if candidate.Group != "" && strings.HasPrefix(pkg, strings.ReplaceAll(candidate.Group, ".", "/")+"/") {
		score++
	}
	return score
}

func (a *absence) declaredDependency() (best artifact, found bool) {
	user := a.files.of(a.user)
	if user == nil {
		return best, false
	}
	for _, dependency := range user.describe().Dependencies {
		present := slices.ContainsFunc(a.searched, func(j *jar) bool { return j.trouble() == "" && j.describe().Name == dependency.Name })
		if !present && dependency.Scope != "test" && a.fit(dependency) > a.fit(best) {
			best, found = dependency, true
		}
	}
	return best, found
}

// otherVersion looks for a jar that has the class's package, and so is probably another version of the right one.
func (a *absence) otherVersion() bool {
	pkg := path.Dir(a.Name)
	var best *jar
	for _, j := range a.searched {
		if j.countIn(pkg) > 0 && (best == nil || j.countIn(pkg) > best.countIn(pkg)) {
			best = j
		}
	}
	if best == nil {
		return false
	}
	a.nearMisses()
	a.Cause = fmt.Sprintf("%s has package %s, but no class %s", a.files.label(best), classfile.JavaName(pkg), path.Base(a.Name))
	if nearby := having(a.files.beside(a.searched), a.Name); len(nearby) > 0 {
		verb := "Add " + a.files.path(nearby[0]) + " to the class path"
		if nearby[0].describe().Name == best.describe().Name {
			verb = "Use " + a.files.path(nearby[0]) + " in place of " + a.files.label(best)
		}
		a.fix("%s: it has %s.", verb, a.java)
	} else if user := a.files.of(a.user); user != best && user != nil && a.Why.Reason != rt.ByName && a.Why.Reason != rt.ByDefinition {
		a.fixVersion(a.user, best)
	} else if len(a.Fixes) == 0 {
		a.fix("Check the name, and that %s is complete and of the right version.", a.files.label(best))
	}
	return true
}

// nearMisses lists the classes whose names are almost the one wanted.
func (a *absence) nearMisses() bool {
	const most = 8
	flat := strings.NewReplacer("$", "/")
	wanted, simple := flat.Replace(a.Name), "/"+path.Base(a.Name)
	var lines []string
	for _, j := range a.searched {
		for name := range j.classes {
			line := fmt.Sprintf("%s in %s", classfile.JavaName(name), a.files.path(j))
			switch {
			case name == a.Name:
				lines = append(lines, line+", which the loader did not return")
			case len(name) == len(a.Name) && strings.EqualFold(flat.Replace(name), wanted),
				path.Dir(name) == path.Dir(a.Name) && len(simple) > 4 && oneEditApart(name, a.Name):
				lines = slices.Insert(lines, 0, line)
				a.fix("Did you mean %s?", classfile.JavaName(name))
			case strings.HasSuffix(name, "/"+a.Name):
				lines = slices.Insert(lines, 0, line)
				if c := j.class(name); c != nil && c.Name == a.Name {
					a.fix("The class is below %s: put that on the class path.", filepath.Join(a.files.path(j), strings.TrimSuffix(name, "/"+a.Name)))
				} else {
					a.fix("Use the class's full name, %s; if it was shaded, relocate this reference too.", classfile.JavaName(name))
				}
			case strings.HasSuffix("/"+name, simple):
				lines = append(lines, line)
			}
		}
	}
	a.facts("Near misses", lines[:min(len(lines), most)]...)
	return len(lines) > 0
}

// oneEditApart reports whether adding, dropping or changing a letter, or swapping two, turns one name into the other.
func oneEditApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 && !strings.ContainsAny(a+b, "0123456789") || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}

// mentions says which members of a class name another in their signatures.
func mentions(c *rt.Class, name string) string {
	const most = 4
	var members []string
	for _, m := range slices.Concat(c.File.Fields, c.File.Methods) {
		throws := slices.ContainsFunc(m.Attributes.Exceptions(), func(index int) bool { return c.File.Pool.Text(index) == name })
		if (throws || strings.Contains(m.Descriptor, "L"+name+";")) && len(members) < most {
			members = append(members, signature(c.String(), m.Name, m.Descriptor))
		}
	}
	return classfile.JavaName(name) + " is in the signature of " + list(members)
}

func describeQuestion(c *rt.Class, q *verify.Question) string {
	return fmt.Sprintf("at offset %d of %v.%s, the verifier must know whether a %s can be used as a %s",
		q.Offset, c, q.Method.Name, classfile.JavaName(cmp.Or(q.From, c.Name)), classfile.JavaName(q.To))
}

func placeOfQuestion(c *rt.Class, q *verify.Question) *Place {
	return &Place{Method: c.String() + "." + q.Method.Name, Offset: q.Offset, File: c.File.SourceFile(), Line: max(0, q.Method.Code().LineAt(q.Offset))}
}

// rejectedClass explains a class file that was found and refused.
func (b builder) rejectedClass(f *rt.Failure, evidence *rt.Rejected) (node int) {
	const headerSize = 8
	java, source := classfile.JavaName(evidence.Name), "memory"
	j := b.files.atURL(evidence.Source)
	if j != nil {
		source = b.files.label(j)
	}
	file, err := classfile.Parse(evidence.Data)
	switch {
	case f.Thrown[0].Class.Name == "java/lang/UnsupportedClassVersionError" && len(evidence.Data) >= headerSize:
		release, running := javaRelease(binary.BigEndian.Uint16(evidence.Data[6:])), b.machine.JDK.Feature
		if release <= running {
			node = b.root(TooNew, nil, "%s, in %s, uses preview features of Java %d", java, source, release)
			b.fix("Run it on Java %d with --enable-preview.", release)
			break
		}
		node = b.root(TooNew, nil, "%s, in %s, is compiled for Java %d, and this is Java %d", java, source, release, running)
		b.fix("Run on Java %d or later, or use a version of %s that is built for Java %d.", release, source, running)
	case err == nil && evidence.Name != "" && file.Name != evidence.Name:
		node = b.wrongName(evidence.Name, file.Name, j)
	default:
		node = b.root(Malformed, nil, "the class file of %s, in %s, is malformed: %s", java, source, f.Thrown[0].Message)
		b.fix("Rebuild or download %s again, and check any tool that rewrites its classes.", source)
	}
	root := &b.Chain[node]
	root.Class, root.Source, root.Loader = java, source, b.loaderName(evidence.Loader)
	return node
}

func (b builder) wrongName(wanted, declared string, j *jar) int {
	file := wanted + ".class"
	if j.isFolder() {
		file = filepath.Join(b.files.path(j), file)
	} else if j != nil {
		file = b.files.path(j) + nestedSeparator + file
	}
	asked, actual := classfile.JavaName(wanted), classfile.JavaName(declared)
	switch {
	case strings.EqualFold(wanted, declared):
		b.fix("%s and %s differ only in case, so on a disk that ignores case one file stands for both. Correct or rename one.", asked, actual)
	case j.isFolder() && strings.HasSuffix(filepath.Join(j.path, wanted), "/"+declared):
		root := b.files.at(strings.TrimSuffix(filepath.Join(j.path, wanted), declared))
		b.fix("The class path must name the folder above the packages, and the class needs its package: -cp %s %s", b.files.path(root), actual)
	default:
		b.fix("Move the file to %s.class, and ask for %s.", declared, actual)
	}
	return b.root(WrongName, nil, "the file %s was opened for %s, but declares %s", file, asked, actual)
}
