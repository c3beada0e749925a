package rt

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"jdbg/internal/javatest"
)

func TestHelperClassesAreNotStale(t *testing.T) {
	recorded := javatest.ReadFile(t, "helper/SHA256SUMS")
	sources, _ := filepath.Glob("helper/src/java/lang/*.java")
	classes, _ := filepath.Glob("helper/*.class")
	if len(sources) == 0 || len(sources) != len(classes) {
		t.Errorf("the sources are %v, and the classes %v", sources, classes)
	}
	for _, path := range append(sources, classes...) {
		line := fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(javatest.ReadFile(t, path))), strings.TrimPrefix(path, "helper/"))
		if !strings.Contains(recorded, line) {
			t.Errorf("%s has changed: run go generate ./vm/rt", path)
		}
	}
}
