package natives

import (
	_ "embed"
	"path"
	"slices"
	"strings"
	"testing"

	"jdbg/internal/classtest"
	"jdbg/internal/javatest"
	"jdbg/vm/classfile"
	"jdbg/vm/classpath"
)

// unsupported lists the natives that jdbg leaves out, and why.
//
//go:embed unsupported.txt
var unsupported string

func unsupportedPatterns() (patterns []string) {
	for line := range strings.Lines(unsupported) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			patterns = append(patterns, line)
		}
	}
	return patterns
}

// takeInventory checks that each native method of a JDK is either written or listed, and returns the patterns that it used.
func takeInventory(t *testing.T, jdk classpath.JDK) (used []string) {
	library, image, patterns := NewLibrary(), classtest.Image(t, jdk), unsupportedPatterns()
	defer library.Close()
	for _, module := range []string{"java.base", "java.management", "jdk.management", "java.instrument"} {
		var written, left int
		for entry := range image.Classes() {
			if entry.Module != module {
				continue
			}
			class := classtest.Parse(t, entry.Data)
			for _, method := range class.Methods {
				if !method.Flags.Has(classfile.Native) || isLinkedAway(class, method) {
					continue
				}
				name := classfile.JavaName(class.Name) + "." + method.Name
				listed := slices.IndexFunc(patterns, func(pattern string) bool { matches, _ := path.Match(pattern, name); return matches })
				switch bound := library.Find(class.Name, &method) != nil; {
				case bound:
					written++
				case listed >= 0:
					left, used = left+1, append(used, patterns[listed])
					t.Logf("unsupported: %s%s", name, method.Descriptor)
				default:
					t.Errorf("JDK %d: %s%s is neither written nor listed as unsupported", jdk.Feature, name, method.Descriptor)
				}
			}
		}
		if t.Logf("JDK %d, %s: %d written, %d unsupported", jdk.Feature, module, written, left); written == 0 {
			t.Errorf("found no natives in %s", module)
		}
	}
	return used
}

// isLinkedAway reports whether a method is one that the machine turns into an instruction, and that reflection cannot call.
func isLinkedAway(class *classfile.Class, method classfile.Member) bool {
	return class.Name == "java/lang/invoke/MethodHandle" && !method.Flags.Has(classfile.Public)
}

func TestEveryNativeIsWrittenOrListed(t *testing.T) { takeInventory(t, javatest.JDK(t)) }
