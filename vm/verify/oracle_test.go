package verify_test

import (
	"encoding/binary"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"jdbg/internal/classtest"
	"jdbg/internal/javatest"
	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/classpath"
	"jdbg/vm/release"
	"jdbg/vm/verify"
)

type specimen struct {
	name string
	data []byte
}

// court tries class files both here and on HotSpot.
type court struct {
	jdk classpath.JDK
	loader
}

func newCourt(t *testing.T, jdk classpath.JDK) *court {
	return &court{jdk, loader{release: release.Of(jdk.Feature), library: map[string][]byte{}, image: classtest.Image(t, jdk), loaded: map[string]verify.Class{}}}
}

func (c *court) hotSpot(t *testing.T, specimens []specimen) []string {
	return c.ask(t, specimens, c.jdk.Tool("java"), "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:MetaspaceSize=128m")
}

// ask returns Oracle.java's verdicts on a JVM.
func (c *court) ask(t *testing.T, specimens []specimen, jvm string, args ...string) []string {
	var library []specimen
	for name, data := range c.library {
		library = append(library, specimen{name, data})
	}
	var input []byte
	for _, list := range [][]specimen{library, specimens} {
		input = binary.BigEndian.AppendUint32(input, uint32(len(list)))
		for _, s := range list {
			input = append(append(input, classtest.Words(len(s.name))...), classfile.JavaName(s.name)...)
			input = append(binary.BigEndian.AppendUint32(input, uint32(len(s.data))), s.data...)
		}
	}
	dir := t.TempDir()
	javatest.WriteFiles(t, dir, map[string]string{"input": string(input)})
	args = append(args, "-cp", javatest.Compile(t, "testdata/Oracle.java"), "Oracle", "input")
	output := javatest.Command{Path: jvm, Args: args, Dir: dir, Timeout: 10 * time.Minute}.Output(t)
	verdicts := strings.Split(strings.TrimSuffix(output, "\n"), "\n")
	if len(verdicts) != len(specimens) {
		t.Fatalf("%d verdicts for %d classes", len(verdicts), len(specimens))
	}
	return verdicts
}

// judge gives our verdict, in Oracle.java's form.
func (c *court) judge(s specimen) string {
	stage := "define "
	file, err := classfile.ParseChecked(s.data, classfile.Rules{Name: s.name, MaxMajor: c.jdk.MaxMajor()})
	if err == nil {
		stage = "link "
		c.loaded = map[string]verify.Class{s.name: &class{file: file, loader: &c.loader}}
		_, err = c.link(c.loaded[s.name])
	}
	if err != nil {
		return stage + strings.Map(func(r rune) rune {
			if r == '\n' || r == '\t' {
				return '\t'
			} else if r < ' ' || r > '~' {
				return '?'
			}
			return r
		}, err.Error())
	}
	for i := range file.Methods {
		if m := &file.Methods[i]; m.Code() != nil {
			if _, err := bytecode.Decode(file, m); err != nil {
				return "verified, but not decoded: " + err.Error()
			}
		}
	}
	return "ok"
}

// seeds fills the library, and returns the classes to mutate: hand-written ones
// at each version that verifies differently, and small ones from the JDK's tools.
func (c *court) seeds(t *testing.T) []specimen {
	seeds := slices.Repeat([]specimen{{"Subroutines", classtest.Subroutines()}}, 3)
	source := map[string]string{"Specimen.java": javatest.ReadFile(t, "testdata/Specimen.java")}
	paths, _ := filepath.Glob(filepath.Join(javatest.CompileWith(t, c.jdk, source, "--release", "8"), "*.class"))
	for _, path := range paths {
		name, data := strings.TrimSuffix(filepath.Base(path), ".class"), []byte(javatest.ReadFile(t, path))
		c.library[name] = data
		for _, major := range []uint16{classfile.Java4, classfile.Java5, classfile.Java6, classfile.Java8, classfile.Java8, c.jdk.MaxMajor()} {
			seeds = append(seeds, specimen{name, slices.Concat(data[:6], classtest.Words(int(major)), data[8:])})
		}
	}
	tools := map[string][]byte{}
	for found := range c.image.Classes() {
		if found.Module == "jdk.jshell" || found.Module == "jdk.jartool" || found.Module == "jdk.httpserver" {
			tools[found.Name] = found.Data
		}
	}
	maps.Copy(c.library, tools)
	// Half of all mutants come from the hand-written classes.
	seeds = slices.Repeat(seeds, 8)
	for _, name := range slices.Sorted(maps.Keys(tools)) {
		if len(tools[name]) < 3000 {
			seeds = append(seeds, specimen{name, tools[name]})
		}
	}
	return seeds
}

func (c *court) mutants(t *testing.T, count int) []specimen {
	seeds := c.seeds(t)
	random := rand.New(rand.NewPCG(uint64(c.jdk.Feature), uint64(count)))
	mutants := make([]specimen, count)
	for i := range mutants {
		seed := seeds[random.IntN(len(seeds))]
		mutants[i] = specimen{seed.name, classtest.MangleClass(random, seed.data)}
	}
	return mutants
}

// beyondVerifier reports whether HotSpot refused a class for its supertypes, which the runtime checks.
func beyondVerifier(verdict string) bool {
	return strings.HasPrefix(verdict, "define") && !strings.Contains(verdict, "ClassFormatError") &&
		!strings.Contains(verdict, "UnsupportedClassVersionError") && !strings.Contains(verdict, "wrong name") ||
		strings.Contains(verdict, "IllegalAccessError")
}

func firstLine(verdict string) string {
	line, _, _ := strings.Cut(verdict, "\t")
	return line
}

// compareMutants demands HotSpot's verdict on every mutant, and its words on most.
// The rest have several faults, and HotSpot visits methods in an order of its own.
func compareMutants(t *testing.T, jdk classpath.JDK, count int) {
	c := newCourt(t, jdk)
	mutants := c.mutants(t, count)
	var accepted, refused, sameLine, sameText int
	for i, want := range c.hotSpot(t, mutants) {
		got := c.judge(mutants[i])
		switch {
		case beyondVerifier(want):
		case (got == "ok") != (want == "ok") || strings.HasPrefix(got, "verified"):
			t.Errorf("mutant %d of %s:\nHotSpot: %s\n   ours: %s", i, mutants[i].name, firstLine(want), firstLine(got))
		case got == "ok":
			accepted++
		default:
			if refused++; firstLine(got) == firstLine(want) {
				sameLine++
			}
			if got == want {
				sameText++
			}
		}
	}
	t.Logf("%d accepted and %d refused: %d with HotSpot's first line, %d with its whole message", accepted, refused, sameLine, sameText)
	if accepted < count/20 || refused < count/2 || sameLine < refused*8/10 {
		t.Error("too few mutants were accepted, refused, or refused in HotSpot's words")
	}
}

func TestMutantsGetHotSpotsVerdict(t *testing.T) { compareMutants(t, javatest.JDK(t), 4000) }
