package javatest

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"jdbg/vm/classpath"
)

// Compile compiles Java files with `javac -g` and returns the folder of classes, which is shared and read-only.
func Compile(t testing.TB, paths ...string) string {
	t.Helper()
	return CompileWith(t, JDK(t), readSources(t, paths))
}

// CompileSources is Compile for sources given as text, by file name: {"Main.java": "class Main {}"}.
func CompileSources(t testing.TB, sources map[string]string) string {
	t.Helper()
	return CompileWith(t, JDK(t), sources)
}

// Example returns the classes of a folder in testdata/examples. Its main class is Main.
func Example(t testing.TB, name string) string {
	t.Helper()
	return Compile(t, Path("testdata", "examples", name, "Main.java"))
}

// CompileWith is CompileSources with a given JDK, and more options for javac. Files that the options name are not
// part of the cache's key, only their paths.
func CompileWith(t testing.TB, jdk classpath.JDK, sources map[string]string, options ...string) string {
	t.Helper()
	names := slices.Sorted(maps.Keys(sources))
	key := append([]string{jdk.Home, jdk.Version}, options...)
	for _, name := range names {
		key = append(key, name, sources[name])
	}
	return cached(t, "classes", key, func(classes string) {
		dir := t.TempDir()
		WriteFiles(t, dir, sources)
		always := []string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-g", "-encoding", "UTF-8", "-d", classes}
		Command{Path: jdk.Tool("javac"), Args: slices.Concat(always, options, names), Dir: dir}.Output(t)
	})
}

func readSources(t testing.TB, paths []string) map[string]string {
	t.Helper()
	sources := map[string]string{}
	for _, path := range paths {
		name := filepath.Base(path)
		if _, taken := sources[name]; taken {
			name = filepath.Join("copy", filepath.Clean("/"+path))
		}
		sources[name] = ReadFile(t, path)
	}
	return sources
}
