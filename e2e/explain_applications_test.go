//go:build heavy

package e2e

import (
	"archive/zip"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"jdbg/inspect/explain"
	"jdbg/internal/applications"
	"jdbg/internal/javatest"
)

func explainApplication(t *testing.T, args []string) *explain.Report {
	result := javatest.Jdbg(t, append([]string{"explain", "--json"}, args...)...).Run(t)
	var report explain.Report
	if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil {
		t.Fatalf("%v\n%v", err, result)
	}
	return &report
}

// copyJar copies a jar without its manifest, whose Class-Path would bring back
// the jars that a test takes away, and without the entries that start with a prefix.
func copyJar(t *testing.T, from, to, without string) {
	in, err := zip.OpenReader(from)
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	file, err := os.Create(to)
	if err != nil {
		t.Fatal(err)
	}
	out := zip.NewWriter(file)
	for _, entry := range in.File {
		if entry.Name != "META-INF/MANIFEST.MF" && (without == "" || !strings.HasPrefix(entry.Name, without)) && err == nil {
			err = out.Copy(entry)
		}
	}
	for _, closer := range []io.Closer{out, file} {
		if closer.Close() != nil || err != nil {
			t.Fatal("cannot copy", from, err)
		}
	}
}

// damage is something done to one jar of an application, and what the root cause must then say.
type damage struct {
	application, jar string
	// how is "deleted" from the disk, "dropped" from the class path too, "unlisted" but left beside
	// the others, or else the path of an older jar or the prefix of classes to take out.
	how  string
	want []string
}

func (d damage) apply(t *testing.T, classPath string) string {
	lib := t.TempDir()
	var entries []string
	for _, entry := range filepath.SplitList(classPath) {
		copied := filepath.Join(lib, filepath.Base(entry))
		switch {
		case !strings.HasSuffix(entry, ".jar"):
			copied = entry
		case filepath.Base(entry) != d.jar:
			copyJar(t, entry, copied, "")
		case d.how == "unlisted":
			copyJar(t, entry, copied, "")
			continue
		case d.how == "dropped":
			continue
		case d.how == "deleted":
		case filepath.IsAbs(d.how):
			copied = filepath.Join(lib, filepath.Base(d.how))
			copyJar(t, d.how, copied, "")
		default:
			copyJar(t, entry, copied, d.how)
		}
		entries = append(entries, copied)
	}
	return strings.Join(entries, string(filepath.ListSeparator))
}

func TestHeavyExplainsRealApplications(t *testing.T) {
	damages := []damage{
		{"jackson", "jackson-annotations.jar", "dropped", []string{"jackson-databind.jar", "depends on jackson-annotations"}},
		{"jackson", "jackson-core.jar", "deleted", []string{"jackson-core.jar, which is on the path, does not exist"}},
		{"jackson", "jackson-core.jar", "com/fasterxml/jackson/core/util/JacksonFeature", []string{"jackson-core.jar", "no class JacksonFeature"}},
		{"spring", "commons-logging.jar", "unlisted", []string{"is in commons-logging.jar, which is not on the class path"}},
		{"spring", "spring3-expression.jar", "deleted", []string{"spring3-expression.jar, which is on the path, does not exist"}},
		{"spring", "spring3-core.jar", "org/springframework/core/ResolvableType", []string{"spring3-core.jar", "no class ResolvableType"}},
		{"tomcat", "tomcat10-annotations-api.jar", "unlisted", []string{"is in tomcat10-annotations-api.jar"}},
		{"tomcat", "tomcat10-annotations-api.jar", "/usr/share/java/tomcat9-annotations-api.jar", []string{"tomcat10-embed-core.jar", "tomcat9-annotations-api.jar", "supplies javax.annotation"}},
	}
	for _, a := range applications.All() {
		t.Run(a.Name, func(t *testing.T) {
			t.Parallel()
			args, err := a.Prepare(javatest.JDK(t), javatest.Path(), t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			if report := explainApplication(t, args); len(report.Explanations) > 0 {
				t.Errorf("a false alarm:\n%s", report.Text(""))
			}
			for _, d := range damages {
				if d.application != a.Name {
					continue
				}
				report := explainApplication(t, slices.Concat([]string{"-cp", d.apply(t, args[1])}, args[2:]))
				if len(report.Explanations) == 0 || slices.ContainsFunc(d.want, func(want string) bool { return !strings.Contains(report.Explanations[0].Cause, want) }) {
					t.Errorf("%+v", d)
				}
				t.Log("\n" + report.Text(""))
			}
		})
	}
}
