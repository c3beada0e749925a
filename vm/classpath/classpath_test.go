package classpath_test

import (
	"archive/zip"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"jdbg/internal/classtest"
	"jdbg/internal/javatest"
	"jdbg/vm/classpath"
)

func TestFindJDK(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	javatest.WriteFiles(t, dir, map[string]string{
		"é 21/release": "IMPLEMENTOR=\"x\"\r\nJAVA_VERSION=\"21.0.2\"\r\n", "é 21/lib/modules": "", "é 21/bin/java": "",
		"old/release": `JAVA_VERSION="1.8.0_402"`, "hollow/release": `JAVA_VERSION="25"`, "links/other": "", "shims/java": "",
	})
	in := func(name string) string { return filepath.Join(dir, name) }
	if err := errors.Join(os.Chmod(in("é 21/bin/java"), 0o755), os.Chmod(in("shims/java"), 0o755), os.Symlink(in("é 21/bin/java"), in("links/java"))); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ flag, home, path, problem string }{
		{flag: in("é 21"), home: in("old")},
		{home: in("é 21"), path: in("old")},
		{path: in("old") + ":" + in("links")},
		{path: in("old"), problem: "no JDK found"},
		{home: in("old"), problem: "(from JAVA_HOME) is Java 1.8.0_402; jdbg needs JDK 17, 21 or 25"},
		{path: in("shims"), problem: "shims/java, is not inside a JDK: set JAVA_HOME"},
		{flag: in("é 21/bin/java"), problem: "(from --jdk) is not a JDK: name the folder"},
		{flag: in("absent"), problem: "there is no such folder"},
		{flag: in("hollow"), problem: "has no class library"},
	} {
		jdk, err := classpath.FindJDK(c.flag, func(name string) string { return map[string]string{"JAVA_HOME": c.home, "PATH": c.path}[name] })
		if c.problem == "" && jdk != (classpath.JDK{Home: in("é 21"), Feature: 21, Version: "21.0.2"}) ||
			c.problem != "" && (err == nil || !strings.Contains(err.Error(), c.problem)) {
			t.Errorf("%+v: got %v, %v", c, jdk, err)
		}
	}
}

func TestImageFindsWhatItLists(t *testing.T) {
	image, count := classtest.Image(t, javatest.JDK(t)), 0
	for listed := range image.Classes() {
		data, module, ok := image.Class(listed.Name)
		if !ok || module != listed.Module || &data[0] != &listed.Data[0] {
			t.Fatalf("%s is listed in %s, but found in %q", listed.Name, listed.Module, module)
		}
		count++
	}
	if _, ok := image.Resource("java.base", "module-info.class"); !ok || count < 10_000 {
		t.Errorf("%d classes; java.base has a descriptor: %v", count, ok)
	}
	for _, name := range []string{"", "Object", "java/Object", "java/lang/Absent", "java.lang/Object", "java/lang/"} {
		if _, _, ok := image.Class(name); ok {
			t.Errorf("found %q", name)
		}
	}
}

// tinyImage holds one location, for /m/p/C.class.
func tinyImage() []byte {
	const names = "\x00m\x00p\x00C\x00class\x00"
	var data []byte
	for _, word := range []uint32{0xCAFEDADA, 1 << 16, 0, 1, 1, 11, uint32(len(names)), 0xFFFFFFFF, 0} {
		data = append(data, byte(word), byte(word>>8), byte(word>>16), byte(word>>24))
	}
	return append(data, "\x08\x01\x10\x03\x18\x05\x20\x07\x38\x02\x00"+names+"hi"...)
}

func search(_ *testing.T, data []byte) {
	if image, err := classpath.ParseImage(data); err == nil {
		image.Resource("m", "p/C.class")
		for listed := range image.Classes() {
			image.Class(listed.Name)
		}
	}
}

func TestMangledImagesNeverPanic(t *testing.T) {
	image, err := classpath.ParseImage(tinyImage())
	if err != nil {
		t.Fatal(err)
	}
	if data, _ := image.Resource("m", "p/C.class"); string(data) != "hi" {
		t.Fatalf("the resource is %q", data)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		search(t, classtest.Mangle(random, tinyImage()))
	}
}

func FuzzImage(f *testing.F) {
	f.Add(tinyImage())
	f.Fuzz(search)
}

func TestPath(t *testing.T) {
	var jar strings.Builder
	archive := zip.NewWriter(&jar)
	if err := errors.Join(archive.AddFS(os.DirFS(filepath.Dir(javatest.Path("testdata", "examples", "bill", "Main.java")))), archive.Close()); err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	t.Chdir(dir)
	javatest.WriteFiles(t, dir, map[string]string{"lib/b.jar": jar.String(), "lib/a.JAR": jar.String(), "lib/c.txt": "", "out/p/A.class": "A", "bad.jar": "?"})
	if got := classpath.ExpandWildcards([]string{"lib/*", "out/*", "*"}); !slices.Equal(got, []string{"lib/a.JAR", "lib/b.jar", "out/*", "bad.jar"}) {
		t.Errorf("the wildcards became %q", got)
	}
	path := classpath.NewPath([]string{"absent", "out", "lib/*"})
	defer path.Close()
	for name, want := range map[string]string{"p/A.class": "out", "Main.java": "lib/a.JAR", "p/B.class": "", "../bad.jar": "", "p/A.class/x": ""} {
		if _, source, err := path.Find(name); source != want || errors.Is(err, fs.ErrNotExist) != (want == "") {
			t.Errorf("%s: found in %q, error %v", name, source, err)
		}
	}
	if _, _, err := classpath.NewPath([]string{"bad.jar"}).Find("A.class"); !errors.Is(err, zip.ErrFormat) {
		t.Errorf("a damaged jar gives %v", err)
	}
}
