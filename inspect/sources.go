package inspect

import (
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"jdbg/internal/lazy"
	"jdbg/vm/classpath"
	"jdbg/vm/rt"
)

// Source is the text of a source file.
type Source struct {
	// Path is the file, or for one in an archive, archive!/entry.
	Path      string
	InArchive bool
	// Lines has no line ends and no byte order mark. It is not escaped.
	Lines []string
}

// OpenSource reads a file. If it cannot, the source has no lines.
func OpenSource(file string) *Source {
	source := &Source{Path: filepath.Clean(file)}
	if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && info.Size() <= classpath.MaxResourceSize {
		data, _ := os.ReadFile(file)
		source.Lines = splitLines(data)
	}
	return source
}

func splitLines(data []byte) []string {
	if len(data) == 0 {
		return nil
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(string(data), "\uFEFF"))
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

var packageDeclaration = lazy.Regexp(`^\s*(?:/\*.*\*/\s*)?package\s+([^\s;]+)\s*;`)

// Name returns the SourceName.File of the classes in a source, wherever it lies. It is sure only of Java that could be read.
func (s *Source) Name() (file string, sure bool) {
	file = filepath.Base(s.Path)
	for _, line := range s.Lines {
		if declared := packageDeclaration().FindStringSubmatch(line); declared != nil {
			return strings.ReplaceAll(declared[1], ".", "/") + "/" + file, true
		}
	}
	return file, len(s.Lines) > 0 && path.Ext(file) == ".java"
}

// Line returns a line, counted from 1, or "" if there is no such line or no source.
func (s *Source) Line(n int) string {
	if s == nil || n < 1 || n > len(s.Lines) {
		return ""
	}
	return s.Lines[n-1]
}

// SourceName says which source a class came from. Unlike a class, it may leave the machine's goroutine.
type SourceName struct {
	File   string // with its package's folders: com/example/Main.java
	Module string // for a class of the JDK
	Origin string // the jar or folder that the class came from, if any
}

// SourceFile is where a class's source lies below a source root, or "" if the class does not say.
func SourceFile(class *rt.Class) string {
	if class.File == nil || class.File.SourceFile() == "" {
		return ""
	}
	return path.Join(class.Package(), path.Base(class.File.SourceFile()))
}

// SourceOf returns the name of a class's source.
func SourceOf(class *rt.Class) SourceName {
	name := SourceName{File: SourceFile(class), Origin: OriginOf(class)}
	if module, ok := strings.CutPrefix(class.History.Source, "jrt:/"); ok {
		name.Module = module
	}
	return name
}

// OriginOf returns the jar or folder that a class came from, or "".
func OriginOf(class *rt.Class) string {
	if origin, err := url.Parse(class.History.Source); err == nil && origin.Scheme == "file" {
		return filepath.Clean(origin.Path)
	}
	return ""
}

// Sources finds source files. It looks in its roots, then near the class as
// Maven and Gradle lay things out, and for the JDK's classes in its src.zip. It is safe for concurrent use.
type Sources struct {
	jdk string

	mu        sync.Mutex
	roots     []string
	searched  map[string]*classpath.Path
	found     map[SourceName]*Source
	suggested map[string]string // paths, by SourceName.File
}

// NewSources returns a finder whose roots are folders and jars.
func NewSources(jdk classpath.JDK, roots ...string) *Sources {
	return &Sources{
		jdk: filepath.Join(jdk.Home, "lib", "src.zip"), roots: classpath.ExpandWildcards(roots),
		searched: map[string]*classpath.Path{}, found: map[SourceName]*Source{}, suggested: map[string]string{},
	}
}

// Add puts roots before the others, and forgets the files read so far, which may have changed.
func (s *Sources) Add(roots ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.roots = append(classpath.ExpandWildcards(roots), s.roots...)
	clear(s.found)
}

// Roots returns the roots in the order that they are searched.
func (s *Sources) Roots() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.roots)
}

// Suggest offers a file that the user has open, for the classes whose source is found nowhere else.
func (s *Sources) Suggest(source *Source) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if file, sure := source.Name(); sure && !source.InArchive {
		s.suggested[file] = source.Path
		maps.DeleteFunc(s.found, func(name SourceName, found *Source) bool { return name.File == file && found == nil })
	}
}

// Close closes the archives that are open.
func (s *Sources) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, root := range s.searched {
		_ = root.Close() // it was only read
	}
}

// Find returns a source, or nil.
func (s *Sources) Find(name SourceName) *Source {
	s.mu.Lock()
	defer s.mu.Unlock()
	source, known := s.found[name]
	if !known && name.File != "" {
		source = s.search(name)
		s.found[name] = source
	}
	return source
}

func (s *Sources) search(name SourceName) *Source {
	if name.Module != "" {
		if source := s.read(s.jdk, path.Join(name.Module, name.File)); source != nil {
			return source
		}
	}
	for _, root := range slices.Concat(s.roots, rootsNear(name.Origin)) {
		if source := s.read(root, name.File); source != nil {
			return source
		}
	}
	// A lone file need not be in its package's folder, but then it must say that it is in that package.
	for _, root := range s.roots {
		if source := s.read(root, path.Base(name.File)); source != nil {
			if file, _ := source.Name(); file == name.File {
				return source
			}
		}
	}
	if file := s.suggested[name.File]; file != "" {
		return OpenSource(file)
	}
	return nil
}

// rootsNear guesses where the sources of a jar or a folder of classes are.
func rootsNear(origin string) []string {
	if origin == "" {
		return nil
	}
	roots := []string{origin}
	if base, ok := strings.CutSuffix(origin, ".jar"); ok {
		roots = append(roots, base+"-sources.jar")
	}
	const deepestOutput = 4 // build/classes/java/main
	for range deepestOutput {
		origin = filepath.Dir(origin)
		for _, folder := range []string{"src/main/java", "src/test/java", "src/main/kotlin", "src"} {
			roots = append(roots, filepath.Join(origin, folder))
		}
	}
	return roots
}

func (s *Sources) read(root, file string) *Source {
	info, err := os.Stat(root)
	if err != nil {
		return nil
	}
	if s.searched[root] == nil {
		s.searched[root] = classpath.NewPath([]string{root})
	}
	data, _, err := s.searched[root].Find(file)
	if err != nil {
		return nil
	}
	if absolute, err := filepath.Abs(root); err == nil {
		root = absolute
	}
	source := &Source{Path: filepath.Join(root, file), InArchive: !info.IsDir(), Lines: splitLines(data)}
	if source.InArchive {
		source.Path = root + "!/" + file
	}
	return source
}
