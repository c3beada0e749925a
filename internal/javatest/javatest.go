// Package javatest is the test support that every package shares: the JDKs under test, compiled Java, the jdbg
// binary, and running a process to its end.
//
// Whatever is slow to make is made once, in a cache under os.TempDir. An entry is named by a hash of all that went
// into it and appears by a rename, so that test packages running at the same time can share it. A missing tool fails
// the test.
package javatest

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"jdbg/vm/classpath"
)

// Path returns the absolute path of a file in the repository, or with no elements the repository's root.
func Path(elements ...string) string {
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{thisFile, "..", "..", ".."}, elements...)...)
}

// JDK returns the JDK under test: the one at JAVA_HOME, or else on PATH.
func JDK(t testing.TB) classpath.JDK {
	t.Helper()
	jdk, err := classpath.FindJDK("", os.Getenv)
	Must(t, err)
	return jdk
}

// JDKs returns one JDK of each supported release, for heavy tests: the JDK under test and those at JDK17_HOME,
// JDK21_HOME and JDK25_HOME.
func JDKs(t testing.TB) []classpath.JDK {
	t.Helper()
	jdks := slices.Repeat([]classpath.JDK{JDK(t)}, 3)
	for i, feature := range []int{17, 21, 25} {
		if jdks[i].Feature == feature {
			continue
		}
		variable := fmt.Sprintf("JDK%d_HOME", feature)
		jdk, err := classpath.FindJDK(os.Getenv(variable), os.Getenv)
		if err != nil || jdk.Feature != feature {
			t.Fatalf("%s must name a JDK %d", variable, feature)
		}
		jdks[i] = jdk
	}
	return jdks
}

// WriteFiles writes files, named by slash-separated paths, below dir.
func WriteFiles(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		Must(t, os.WriteFile(path, []byte(text), 0o644))
	}
}

// Jar returns the bytes of an archive of files.
func Jar(t testing.TB, files map[string]string) string {
	t.Helper()
	var text strings.Builder
	archive := zip.NewWriter(&text)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := archive.Create(name)
		Must(t, err)
		_, err = io.WriteString(entry, files[name])
		Must(t, err)
	}
	Must(t, archive.Close())
	return text.String()
}

// ReadFile returns a file's text.
func ReadFile(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	Must(t, err)
	return string(text)
}

// Value is Must for a call that also has a result. It panics, since Go lets such a call take no other argument.
func Value[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Must ends the test if there is an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// lockEntry returns the path of the cache entry for key, which the caller holds until it calls unlock.
func lockEntry(t testing.TB, kind string, key ...string) (path string, unlock func()) {
	t.Helper()
	root := filepath.Join(os.TempDir(), fmt.Sprintf("jdbg-test-%d", os.Getuid()))
	Must(t, os.MkdirAll(root, 0o700))
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", key))
	path = filepath.Join(root, kind+"-"+hex.EncodeToString(sum[:12]))
	lock, err := os.Create(path + ".lock")
	Must(t, err)
	Must(t, unix.Flock(int(lock.Fd()), unix.LOCK_EX))
	return path, func() { _ = lock.Close() }
}

// cached returns the folder that build filled for key, calling build only if no test has yet. Tests must not write
// to it.
func cached(t testing.TB, kind string, key []string, build func(dir string)) string {
	t.Helper()
	path, unlock := lockEntry(t, kind, key...)
	defer unlock()
	if _, err := os.Stat(path); err != nil {
		draft := path + ".draft"
		Must(t, os.RemoveAll(draft))
		Must(t, os.Mkdir(draft, 0o755))
		build(draft)
		Must(t, os.Rename(draft, path))
	}
	return path
}
