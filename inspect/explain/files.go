package explain

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"jdbg/inspect"
	"jdbg/vm/classpath"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// files knows which jars and folders each loader searches. The machine keeps no
// such index: it is read from the loaders' fields and from the disk when something needs explaining.
type files struct {
	machine *rt.Machine
	dir     string // the working directory
	jars    map[string]*jar
	// bySource and paths are caches for one report.
	bySource map[string]*jar
	paths    map[*rt.Loader][]*jar
	sources  map[*rt.Loader][]string
	named    map[string]int // how many of the jars searched have each file name
}

func newFiles(m *rt.Machine) *files {
	dir, _ := os.Getwd() // without it, paths are shown in full
	f := &files{machine: m, dir: dir, jars: map[string]*jar{}}
	f.refresh()
	return f
}

// refresh forgets what the loaders searched, since the program may have run on.
func (f *files) refresh() {
	f.bySource, f.paths, f.sources, f.named = map[string]*jar{}, map[*rt.Loader][]*jar{}, nil, nil
}

func (f *files) close() {
	for _, j := range f.jars {
		j.close()
	}
}

// at returns the jar or folder with a path, which need not exist.
func (f *files) at(path string) *jar {
	if !filepath.IsAbs(path) {
		path = filepath.Join(f.dir, path)
	}
	path = filepath.Clean(path)
	outer, inner, nested := strings.Cut(path, nestedSeparator)
	real := path
	if resolved, err := filepath.EvalSymlinks(outer); err == nil && !nested {
		real = resolved
	}
	if f.jars[real] == nil {
		f.jars[real] = &jar{path: real}
		if nested {
			f.jars[real].outer, f.jars[real].inner = f.at(outer), inner
		}
	}
	return f.jars[real]
}

// atURL returns the jar or folder that a code source names, or nil.
func (f *files) atURL(source string) *jar {
	j, known := f.bySource[source]
	if known {
		return j
	}
	path := source
	for _, scheme := range []string{"jar:", "file:", "nested:"} {
		path = strings.TrimPrefix(path, scheme)
	}
	if strings.HasPrefix(path, "/") || path != source || slices.Contains(f.machine.Options.BootAppend, source) {
		if unescaped, err := url.PathUnescape(path); err == nil {
			path = unescaped
		}
		j = f.at(strings.TrimSuffix(strings.ReplaceAll(path, "/!", nestedSeparator), nestedSeparator))
	}
	f.bySource[source] = j
	return j
}

// of returns where a class came from, or nil if that is the JDK or no file.
func (f *files) of(c *rt.Class) *jar {
	if c == nil {
		return nil
	}
	return f.atURL(c.Element().History.Source)
}

// path spells where a jar is, briefly if it is below the working directory.
func (f *files) path(j *jar) string {
	if compiled := f.machine.Options.CompiledInto; compiled != "" && j == f.at(compiled) {
		return "the program's source"
	}
	if relative, err := filepath.Rel(f.dir, j.path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return j.path
}

// label names a jar as briefly as is clear, with its version.
func (f *files) label(j *jar) string {
	if f.named == nil {
		f.named = map[string]int{}
		for _, other := range f.everywhere() {
			f.named[filepath.Base(other.path)]++
		}
	}
	label := filepath.Base(j.path)
	if f.named[label] > 1 || j.isFolder() {
		label = f.path(j)
	}
	if label == "." {
		return "the working directory"
	}
	if version := j.version(); version != "" && !strings.Contains(label, version) {
		label += " " + version
	}
	return label
}

// labelOf says where a class came from.
func (f *files) labelOf(c *rt.Class) string {
	source := c.Element().History.Source
	if j := f.of(c); j != nil {
		return f.label(j)
	} else if module, ok := strings.CutPrefix(source, "jrt:/"); ok {
		return "the JDK's " + module
	} else if strings.Contains(source, ":") {
		return source
	}
	return "bytes in memory"
}

// searchedBy lists the jars and folders that a loader itself looks in, in order.
func (f *files) searchedBy(l *rt.Loader) []*jar {
	if jars, known := f.paths[l]; known {
		return jars
	}
	var jars []*jar
	seen := map[*jar]bool{nil: true}
	var add func(j *jar)
	add = func(j *jar) {
		if seen[j] {
			return
		}
		seen[j], jars = true, append(jars, j)
		for relative := range strings.FieldsSeq(j.manifest("Class-Path")) {
			if !strings.HasPrefix(relative, "/") && !strings.Contains(relative, ":") {
				relative = filepath.Join(filepath.Dir(j.path), relative)
			}
			if listed := f.atURL(relative); listed != nil && !seen[listed] {
				listed.listedBy = j
				add(listed)
			}
		}
	}
	for _, module := range f.machine.Modules[1:] {
		if module.Loader == l {
			add(f.atURL(module.Location))
		}
	}
	if l == f.machine.Boot {
		for _, path := range f.machine.Options.BootAppend {
			add(f.at(path))
		}
	} else if !l.IsUnloaded() {
		for _, source := range f.urlsOf(f.machine.Heap.Get(l.Object)) {
			add(f.atURL(source))
		}
	}
	for _, source := range f.sourcesOf(l) { // for a loader that keeps its path in a way of its own
		add(f.atURL(source))
	}
	f.paths[l] = jars
	return jars
}

func (f *files) sourcesOf(l *rt.Loader) []string {
	if f.sources == nil {
		f.sources = map[*rt.Loader][]string{}
		for _, c := range f.machine.Classes[1:] {
			if !c.Loader.IsJDK() && !c.Hidden {
				f.sources[c.Loader] = appendNew(f.sources[c.Loader], c.History.Source)
			}
		}
	}
	return f.sources[l]
}

// urlsOf returns the URLs in the lists and arrays that an object holds, itself or through a URLClassPath.
func (f *files) urlsOf(holder heap.Ref) (urls []string) {
	const longest = 1 << 14
	m, view := f.machine, inspect.View{Machine: f.machine}
	for _, field := range view.Fields(holder) {
		if field.Object() == 0 {
			continue
		}
		if m.ClassOf(field.Object()).Name == "jdk/internal/loader/URLClassPath" {
			urls = append(urls, f.urlsOf(field.Object())...)
			continue
		}
		for i := range longest {
			element := view.Elements(field.Value, i, 1)
			if len(element) == 0 || element[0].Object() == 0 || m.ClassOf(element[0].Object()).Name != "java/net/URL" {
				break
			}
			if u := m.Object(element[0].Object()); slices.Contains([]string{"file", "jar"}, m.GoString(u.Ref("protocol"))) {
				urls = append(urls, "jar:"+m.GoString(u.Ref("file")))
			}
		}
	}
	return urls
}

func (f *files) parentOf(l *rt.Loader) *rt.Loader {
	if l == f.machine.Boot || l.IsUnloaded() {
		return nil
	}
	return f.machine.KnownLoader(f.machine.Object(f.machine.Heap.Get(l.Object)).Ref("parent"))
}

// visibleTo lists what a loader and its ancestors search, the oldest ancestor first.
func (f *files) visibleTo(l *rt.Loader) (jars []*jar) {
	for ; l != nil; l = f.parentOf(l) {
		jars = slices.Concat(f.searchedBy(l), jars)
	}
	return distinct(jars)
}

// everywhere lists what any loader searches.
func (f *files) everywhere() (jars []*jar) {
	for _, l := range f.machine.Loaders {
		if !l.IsReflective() && !l.IsUnloaded() {
			jars = append(jars, f.searchedBy(l)...)
		}
	}
	return distinct(jars)
}

func distinct(jars []*jar) []*jar {
	seen := map[*jar]bool{}
	return slices.DeleteFunc(jars, func(j *jar) (again bool) {
		again, seen[j] = seen[j], true
		return again
	})
}

// beside lists the jars that lie in the same folders as some, and are not among them.
func (f *files) beside(jars []*jar) (others []*jar) {
	const most = 1000
	var dirs []string
	for _, j := range jars {
		if j.outer == nil && !j.isFolder() {
			dirs = appendNew(dirs, filepath.Join(filepath.Dir(j.path), "*"))
		}
	}
	for _, path := range classpath.ExpandWildcards(dirs) {
		if other := f.at(path); len(others) < most && !slices.Contains(jars, other) {
			others = appendNew(others, other)
		}
	}
	return others
}

// modulePath lists the modules that --module-path offers, resolved or not.
func (f *files) modulePath() (modules []*jar) {
	path, _ := f.machine.Options.Property("jdk.module.path")
	for _, entry := range filepath.SplitList(path) {
		if j := f.at(entry); !j.isFolder() || j.has("module-info.class") {
			modules = append(modules, j)
			continue
		}
		children, _ := os.ReadDir(entry) // an unreadable folder offers none
		for _, child := range children {
			if j := f.at(filepath.Join(entry, child.Name())); strings.HasSuffix(child.Name(), ".jar") || j.has("module-info.class") {
				modules = append(modules, j)
			}
		}
	}
	return modules
}

// having picks the jars that hold a class.
func having(jars []*jar, class string) []*jar {
	return slices.DeleteFunc(slices.Clone(jars), func(j *jar) bool { return !j.has(class + ".class") })
}
