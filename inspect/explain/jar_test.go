package explain

import (
	"archive/zip"
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func archive(t *testing.T, namesAndTexts ...string) []byte {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for i := 0; i < len(namesAndTexts); i += 2 {
		file, err := w.CreateHeader(&zip.FileHeader{Name: namesAndTexts[i]})
		if err == nil {
			_, err = file.Write([]byte(namesAndTexts[i+1]))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func library(t *testing.T) []byte {
	return archive(t, "a/B.class", "", "a/b/C.class", "",
		"META-INF/MANIFEST.MF", "Class-Path: one.jar t\r\n wo.jar\r\nImplementation-Version: 1.2\r\n\r\nName: a/\r\nClass-Path: not.jar\r\n",
		"META-INF/maven/g/lib/pom.xml", "\uFEFF<project><artifactId>lib</artifactId><version>${v}</version></project>")
}

func TestJarsAreFoundByTheURLsOfLaunchersThatNestThem(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "é d")
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	outer := archive(t, "BOOT-INF/lib/x.jar", string(library(t)), "BOOT-INF/classes/a/B.class", "")
	if err := os.WriteFile(filepath.Join(dir, "app.jar"), outer, 0o644); err != nil {
		t.Fatal(err)
	}
	f := &files{jars: map[string]*jar{}, bySource: map[string]*jar{}}
	defer f.close()
	app := strings.ReplaceAll(dir, " ", "%20") + "/app.jar"
	for _, source := range []string{
		"jar:file:" + app + "!/BOOT-INF/lib/x.jar!/", "jar:nested:" + app + "/!BOOT-INF/lib/x.jar!/", "jar:file:" + app + "!/BOOT-INF/classes!/",
	} {
		if j := f.atURL(source); !j.has("a/B.class") || j.countIn("a") != 1 {
			t.Errorf("%s holds %q", source, j.list())
		}
	}
	j := f.atURL("jar:file:" + app + "!/BOOT-INF/lib/x.jar!/")
	if got := j.describe().Name + " " + j.version() + " " + j.manifest("class-path"); got != "lib 1.2 one.jar two.jar" {
		t.Errorf("it is described as %q", got)
	}
}

func TestADamagedJarIsReadAsFarAsItCanBe(t *testing.T) {
	random, path := rand.New(rand.NewPCG(7, 0)), filepath.Join(t.TempDir(), "lib-3.jar")
	for range 300 {
		data := library(t)
		for range 1 + random.IntN(6) {
			data[random.IntN(len(data))] = byte(random.Uint32())
		}
		if err := os.WriteFile(path, data[:len(data)-random.IntN(2)*random.IntN(40)], 0o644); err != nil {
			t.Fatal(err)
		}
		j := &jar{path: path}
		if j.version() != "3" || j.moduleName() != "lib" || j.class("a/B") != nil || j.trouble() != "" && len(j.list()) > 0 {
			t.Fatalf("version %q, module %q, trouble %q, files %q", j.version(), j.moduleName(), j.trouble(), j.list())
		}
		j.close()
	}
}
