package explain

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"jdbg/internal/lazy"
	"jdbg/vm/classfile"
	"jdbg/vm/classpath"
)

// nestedSeparator comes between a jar and a jar or folder inside it.
const nestedSeparator = "!/"

// jar is an archive or a folder of classes, opened when it is first looked into.
type jar struct {
	path     string
	outer    *jar // holds it, as inner, if it is nested
	inner    string
	listedBy *jar // names it in its manifest

	opened  bool
	files   fs.FS // nil if it cannot be read
	problem error
	folder  bool
	names   []string // sorted
	project *project
}

func (j *jar) open() fs.FS {
	if !j.opened {
		j.opened = true
		j.files, j.problem = j.openFiles()
	}
	return j.files
}

func (j *jar) openFiles() (fs.FS, error) {
	if j.outer != nil {
		if data := j.outer.read(j.inner); data != nil {
			return asFS(zip.NewReader(bytes.NewReader(data), int64(len(data))))
		} else if j.outer.open() == nil {
			return nil, j.outer.problem
		}
		return fs.Sub(j.outer.open(), j.inner)
	}
	info, err := os.Stat(j.path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		j.folder = true
		return os.DirFS(j.path), nil
	case !info.Mode().IsRegular():
		return nil, zip.ErrFormat
	}
	return asFS(zip.OpenReader(j.path))
}

func asFS[T fs.FS](files T, err error) (fs.FS, error) {
	if err != nil {
		return nil, err
	}
	return files, nil
}

func (j *jar) close() {
	if archive, ok := j.files.(io.Closer); ok {
		_ = archive.Close() // it was only read
	}
}

func (j *jar) isFolder() bool { return j != nil && j.open() != nil && j.folder }

// trouble says why the jar cannot be searched, or is "".
func (j *jar) trouble() string {
	switch {
	case j.open() != nil:
		return ""
	case errors.Is(j.problem, fs.ErrNotExist):
		return "does not exist"
	}
	return "cannot be read: " + j.problem.Error()
}

func (j *jar) has(name string) bool {
	if j.isFolder() {
		info, err := fs.Stat(j.files, name)
		return err == nil && info.Mode().IsRegular()
	}
	_, found := slices.BinarySearch(j.list(), name)
	return found
}

// read returns a file, or nil.
func (j *jar) read(name string) []byte {
	if !j.has(name) {
		return nil
	}
	file, err := j.files.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, classpath.MaxResourceSize)) // a damaged file is as good as a short one
	return data
}

// class returns a class file, or nil.
func (j *jar) class(name string) *classfile.Class {
	c, err := classfile.Parse(j.read(name + ".class"))
	if err != nil {
		return nil
	}
	return c
}

// list returns the names of the files. A folder may be anything, the root of the disk included, so only so many are.
func (j *jar) list() []string {
	const mostInFolder = 50_000
	if j.names != nil || j.open() == nil {
		return j.names
	}
	j.names = []string{}
	if archive, ok := j.files.(*zip.ReadCloser); ok {
		for _, file := range archive.File {
			j.names = append(j.names, file.Name)
		}
	} else {
		visited := 0
		_ = fs.WalkDir(j.files, ".", func(name string, entry fs.DirEntry, err error) error {
			if visited++; visited > mostInFolder {
				return fs.SkipAll
			} else if err == nil && !entry.IsDir() {
				j.names = append(j.names, name)
			}
			return nil
		})
	}
	slices.Sort(j.names)
	return j.names
}

// classes yields the internal names of the classes.
func (j *jar) classes(yield func(string) bool) {
	for _, file := range j.list() {
		if name, ok := strings.CutSuffix(file, ".class"); ok && !yield(name) {
			return
		}
	}
}

// countIn counts the classes of a package.
func (j *jar) countIn(pkg string) (count int) {
	names := j.list()
	start, _ := slices.BinarySearch(names, pkg+"/")
	for _, name := range names[start:] {
		rest, inside := strings.CutPrefix(name, pkg+"/")
		if !inside {
			break
		} else if strings.HasSuffix(rest, ".class") && !strings.Contains(rest, "/") {
			count++
		}
	}
	return count
}

// changed returns when the file was last written or replaced, or zero.
func (j *jar) changed() time.Time {
	var stat unix.Stat_t
	if j.isFolder() || unix.Stat(j.path, &stat) != nil {
		return time.Time{}
	}
	return time.Unix(stat.Ctim.Unix())
}

// manifest returns a main attribute of an archive's manifest, or "".
func (j *jar) manifest(attribute string) string {
	if j.isFolder() {
		return ""
	}
	text := strings.NewReplacer("\r\n ", "", "\n ", "", "\r ", "", "\r\n", "\n", "\r", "\n").Replace(string(j.read("META-INF/MANIFEST.MF")))
	main, _, _ := strings.Cut(text, "\n\n")
	for line := range strings.Lines(main) {
		if name, value, _ := strings.Cut(line, ":"); strings.EqualFold(name, attribute) {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// project is what Maven leaves in a jar of its pom.xml.
type project struct {
	artifact
	Dependencies []artifact `xml:"dependencies>dependency"`
}

type artifact struct {
	Group   string `xml:"groupId"`
	Name    string `xml:"artifactId"`
	Version string `xml:"version"`
	Scope   string `xml:"scope"`
}

// isLiteral reports whether a version from a pom.xml is one, rather than a property or a placeholder.
func isLiteral(version string) bool {
	return version != "" && strings.Trim(version[:1], "0123456789") == "" && !strings.HasSuffix(version, ".x")
}

func (a artifact) String() string {
	if isLiteral(a.Version) {
		return a.Group + ":" + a.Name + ":" + a.Version
	}
	return a.Group + ":" + a.Name
}

var versionSuffix = lazy.Regexp(`-(\d+(\.|$).*)$`)

// describe returns the jar's project, from its one pom.xml, and else from its manifest and its name.
func (j *jar) describe() *project {
	if j.project != nil {
		return j.project
	}
	j.project = &project{}
	if j.isFolder() {
		return j.project
	}
	poms := slices.DeleteFunc(slices.Clone(j.list()), func(name string) bool {
		return !strings.HasPrefix(name, "META-INF/maven/") || path.Base(name) != "pom.xml"
	})
	if len(poms) == 1 { // a shaded jar has many
		_ = xml.Unmarshal(j.read(poms[0]), j.project) // what was read before a fault still helps
	}
	name, version := strings.TrimSuffix(filepath.Base(j.path), ".jar"), ""
	if match := versionSuffix().FindStringSubmatch(name); match != nil {
		name, version = strings.TrimSuffix(name, match[0]), match[1]
	}
	if !isLiteral(j.project.Version) {
		j.project.Version = ""
	}
	j.project.Name = cmp.Or(j.project.Name, name)
	j.project.Version = cmp.Or(version, j.project.Version, j.manifest("Implementation-Version"), j.manifest("Bundle-Version"))
	return j.project
}

func (j *jar) version() string { return j.describe().Version }

var notAlphanumeric = lazy.Regexp(`[^\pL\d]+`)

// moduleName is the name that the jar has on the module path.
func (j *jar) moduleName() string {
	if info := j.class("module-info"); info != nil {
		if attribute := info.Attributes.Get("Module"); len(attribute) >= 2 {
			return info.Pool.Text(int(binary.BigEndian.Uint16(attribute)))
		}
	}
	name := versionSuffix().ReplaceAllString(strings.TrimSuffix(filepath.Base(j.path), ".jar"), "")
	return cmp.Or(j.manifest("Automatic-Module-Name"), notAlphanumeric().ReplaceAllString(name, "."))
}
