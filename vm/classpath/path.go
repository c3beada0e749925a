package classpath

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

// MaxResourceSize is the largest file that a Path reads.
const MaxResourceSize = 256 << 20

// Path is a list of jars and directories, searched in order. An entry is opened
// when a search first gets to it. A Path is safe for concurrent use.
type Path struct {
	mu      sync.Mutex
	entries []pathEntry
}

type pathEntry struct {
	name  string
	files fs.FS // nil until opened
}

// NewPath returns a path over the entries, with their wildcards expanded.
func NewPath(entries []string) *Path {
	p := &Path{}
	for _, name := range ExpandWildcards(entries) {
		p.entries = append(p.entries, pathEntry{name: filepath.Clean(name)})
	}
	return p
}

// Append adds an entry at the end. If contents are a jar, they stand for its file.
func (p *Path) Append(name string, contents []byte) {
	entry := pathEntry{name: filepath.Clean(name)}
	if jar, err := zip.NewReader(bytes.NewReader(contents), int64(len(contents))); err == nil {
		entry.files = jar
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.entries = append(p.entries, entry)
}

// ExpandWildcards replaces each entry of the form dir/* by the jars in dir, in
// name order. As with java, one that matches no jar stays as it is.
func ExpandWildcards(entries []string) []string {
	var expanded []string
	for _, entry := range entries {
		before := len(expanded)
		if dir, base := filepath.Split(entry); base == "*" {
			files, _ := os.ReadDir(filepath.Clean(dir)) // an unreadable directory has no jars
			for _, file := range files {
				if strings.HasSuffix(file.Name(), ".jar") || strings.HasSuffix(file.Name(), ".JAR") {
					expanded = append(expanded, dir+file.Name())
				}
			}
		}
		if len(expanded) == before {
			expanded = append(expanded, entry)
		}
	}
	return expanded
}

// Find returns a resource, such as com/example/Main.class, and the entry that
// has it. If none does, the error is fs.ErrNotExist, or else says why the first
// unreadable entry could not be searched.
func (p *Path) Find(resourceName string) (data []byte, source string, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var unreadable error
	for i := range p.entries {
		entry := &p.entries[i]
		data, err := entry.read(resourceName)
		if err == nil {
			return data, entry.name, nil
		}
		absent := errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) || errors.Is(err, syscall.ENOTDIR)
		if !absent && unreadable == nil {
			unreadable = fmt.Errorf("%s: %w", entry.name, err)
		}
	}
	if unreadable != nil {
		return nil, "", unreadable
	}
	return nil, "", fmt.Errorf("%s: %w", resourceName, fs.ErrNotExist)
}

func (e *pathEntry) open() error {
	info, err := os.Stat(e.name)
	if err != nil {
		return err
	}
	if info.IsDir() {
		e.files = os.DirFS(e.name)
		return nil
	}
	jar, err := zip.OpenReader(e.name)
	if err == nil {
		e.files = jar
	}
	return err
}

func (e *pathEntry) read(name string) ([]byte, error) {
	if e.files == nil {
		if err := e.open(); err != nil {
			return nil, err
		}
	}
	file, err := e.files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() < 0 || info.Size() > MaxResourceSize {
		return nil, fmt.Errorf("%s is larger than %d MiB", name, MaxResourceSize>>20)
	}
	return io.ReadAll(io.LimitReader(file, MaxResourceSize))
}

// Close closes the jars that are open.
func (p *Path) Close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	var errs []error
	for i := range p.entries {
		if jar, ok := p.entries[i].files.(io.Closer); ok {
			errs = append(errs, jar.Close())
		}
		p.entries[i].files = nil
	}
	return errors.Join(errs...)
}
