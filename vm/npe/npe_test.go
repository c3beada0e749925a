package npe_test

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"jdbg/internal/classtest"
	"jdbg/internal/javatest"
	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/npe"
)

// messages returns the message for every offset of every method, by the method's name.
func messages(c *classfile.Class, into map[string][]string) {
	for i := range c.Methods {
		m := &c.Methods[i]
		body, err := bytecode.Decode(c, m)
		for bci := 0; err == nil && bci < len(body.Code.Bytes); bci++ {
			if text := npe.Message(body, bci); text != "" {
				into[m.Name] = append(into[m.Name], text)
			}
		}
	}
}

func TestMessagesAreHotSpots(t *testing.T) {
	source := map[string]string{"NullMessages.java": javatest.ReadFile(t, javatest.Path("testdata", "programs", "NullMessages.java"))}
	named := javatest.CompileSources(t, source)
	// Renaming the tables of local variables hides them from both machines.
	bare := t.TempDir()
	for _, name := range []string{"NullMessages.class", "NullMessages$Node.class"} {
		data := javatest.ReadFile(t, filepath.Join(named, name))
		javatest.WriteFiles(t, bare, map[string]string{name: strings.ReplaceAll(data, "LocalVariableT", "UnknownToJavaT")})
	}
	for _, dir := range []string{named, bare} {
		ours := map[string][]string{}
		for _, name := range []string{"NullMessages.class", "NullMessages$Node.class"} {
			messages(classtest.Parse(t, []byte(javatest.ReadFile(t, filepath.Join(dir, name)))), ours)
		}
		for line := range strings.Lines(javatest.Java(t, "-cp", dir, "NullMessages").Output(t)) {
			method, want, _ := strings.Cut(strings.TrimSpace(line), ": ")
			if want != "null" && want != "its own" && !slices.Contains(ours[method], want) {
				t.Errorf("HotSpot: %sours: %q", line, ours[method])
			}
		}
	}
}

func TestMangledCodeIsDescribedWithoutPanic(t *testing.T) {
	random, found := rand.New(rand.NewPCG(1, 2)), map[string][]string{}
	for _, sample := range classtest.Samples(t) {
		for range 50 {
			if c, err := classfile.Parse(classtest.MangleClass(random, sample)); err == nil {
				messages(c, found)
			}
		}
	}
	if len(found) == 0 {
		t.Error("no instruction had a message")
	}
}
