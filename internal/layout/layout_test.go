// Package layout holds one test: that the repository's imports point down its layers.
package layout

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"jdbg/internal/javatest"
)

// layers lists the packages from the top down. A package may import its own layer and those below. A folder
// belongs to the nearest listed folder above it, but each folder directly under vm must be listed.
var layers = [][]string{
	{"cmd", "bench", "e2e", "editors"},
	{"jdwp", "dap", "repl", "web"},
	{"debugger"},
	{"breakpoints"},
	{"inspect"},
	{"vm"},
	{"vm/timeline", "vm/recording"},
	{"vm/natives", "vm/jit", "vm/interp"},
	{"vm/rt"},
	{"vm/options", "vm/verify", "vm/npe", "vm/classpath", "vm/heap"},
	{"vm/bytecode", "vm/classfile", "vm/world"},
	{"vm/slab"},
	{"vm/release", "vm/sys"},
}

// tiers return to the machine's loop, and never import each other.
var tiers = []string{"vm/jit", "vm/interp"}

// locate returns the listed folder that dir belongs to and its depth in layers, or -1.
func locate(dir string) (listed string, depth int) {
	parts := strings.Split(dir, "/")
	listed = parts[0]
	if listed == "vm" && len(parts) > 1 {
		listed += "/" + parts[1]
	}
	return listed, slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, listed) })
}

func isSupport(dir string) bool { return slices.Contains(strings.Split(dir, "/"), "internal") }

func TestImportsPointDown(t *testing.T) {
	err := fs.WalkDir(os.DirFS(javatest.Path()), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case slices.Contains([]string{".git", "node_modules", "testdata", "internal"}, entry.Name()):
			return fs.SkipDir
		case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
			checkImports(t, name)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func checkImports(t *testing.T, name string) {
	from, fromDepth := locate(path.Dir(name))
	if fromDepth < 0 {
		t.Errorf("%s is in no layer", from)
		return
	}
	file, err := parser.ParseFile(token.NewFileSet(), javatest.Path(name), nil, parser.ImportsOnly)
	if err != nil {
		t.Fatal(err)
	}
	for _, spec := range file.Imports {
		dir, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "jdbg/")
		if !ours || isSupport(dir) {
			continue
		}
		to, toDepth := locate(dir)
		if toDepth < fromDepth || to != from && slices.Contains(tiers, from) && slices.Contains(tiers, to) {
			t.Errorf("%s must not import %s", name, dir)
		}
	}
}
