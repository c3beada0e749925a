package inspect

import (
	"path/filepath"
	"slices"
	"testing"

	"jdbg/internal/javatest"
)

func TestSignatures(t *testing.T) {
	const text = "Ljava/util/Map<+[I-Ljava/util/Map<TK;*>.Entry<TV;>;>;"
	if s, ok := ParseSignature(text); !ok || s.String() != "Map<? extends int[], ? super Map.Entry<V>>" {
		t.Errorf("got %v, %v", s, ok)
	}
	const method = "<T::Ljava/lang/Comparable<TT;>;U:Ljava/lang/Object;:La/B;>(TT;[J)TU;^TX;"
	if d, ok := ParseDeclaration(method); !ok || !slices.Equal(d.TypeParameters, []string{"T", "U"}) || len(d.Types) != 2 || d.Result.Name != "U" {
		t.Errorf("got %+v, %v", d, ok)
	}
	for cut := range len(text) {
		if _, ok := ParseSignature(text[:cut]); ok {
			t.Errorf("%q is accepted", text[:cut])
		}
		if s, ok := ParseSignature(text[:cut] + text[cut+1:]); ok && s.String() == "" {
			t.Errorf("no spelling without byte %d", cut)
		}
		ParseDeclaration(method[:cut] + method[cut+1:])
	}
}

func TestSourcesAreFoundNearTheClasses(t *testing.T) {
	dir := t.TempDir()
	javatest.WriteFiles(t, dir, map[string]string{
		"app/src/main/java/a/Maven.java": "\uFEFFone\r\ntwo\r\n", "loose/Lone.java": "package a;\ntwo", "loose/Other.java": "package b;\ntwo",
		"lib-sources.jar": javatest.Jar(t, map[string]string{"a/Library.java": "one\rtwo"}),
	})
	sources := NewSources(javatest.JDK(t), filepath.Join(dir, "loose"))
	defer sources.Close()
	for name, want := range map[SourceName][]string{
		{File: "a/Maven.java", Origin: filepath.Join(dir, "app/target/classes")}: {"one", "two"},
		{File: "a/Library.java", Origin: filepath.Join(dir, "lib.jar")}:          {"one", "two"},
		{File: "a/Lone.java"}:  {"package a;", "two"},
		{File: "a/Other.java"}: {"", ""},
	} {
		if source := sources.Find(name); source.Line(1) != want[0] || source.Line(2) != want[1] || source.Line(3) != "" {
			t.Errorf("%v: got %+v", name, source)
		}
	}
}
