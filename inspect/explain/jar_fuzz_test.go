package explain

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"
)

// FuzzJar describes a jar from its manifest, its pom.xml and its module-info.class.
func FuzzJar(f *testing.F) {
	f.Add("Class-Path: one.jar t\r\n wo.jar\r\nAutomatic-Module-Name: m\n\nName: a/\n", "<project><version>1</version></project>", "")
	f.Add("", "", "\xca\xfe\xba\xbe\x00\x00\x00\x35\x00\x04\x01\x00\x0bmodule-info\x07\x00\x01\x01\x00\x06Module"+
		"\x80\x00\x00\x02\x00\x00\x00\x00\x00\x00\x00\x00\x00\x01\x00\x03\x00\x00\x00\x02\x00\x02")
	f.Fuzz(func(t *testing.T, manifest, pom, descriptor string) {
		data := archive(t, "META-INF/MANIFEST.MF", manifest, "META-INF/maven/g/a/pom.xml", pom, "module-info.class", descriptor)
		j := &jar{path: "lib.jar", opened: true}
		j.files, j.problem = asFS(zip.NewReader(bytes.NewReader(data), int64(len(data))))
		j.moduleName()
		if name, path := j.describe().String(), j.manifest("Class-Path"); name == "" || strings.ContainsAny(path, "\r\n") {
			t.Errorf("it is called %q, and its class path is %q", name, path)
		}
	})
}
