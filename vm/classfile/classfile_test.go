package classfile_test

import (
	"errors"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"jdbg/internal/classtest"
	"jdbg/internal/javatest"
	"jdbg/vm/classfile"
)

const shapeSource = `import java.util.List;
public sealed interface Shape<T> permits Shape.Box {
    long LIMIT = -2;
    record Box(int side, List<String> tags) implements Shape<String> {
        @SuppressWarnings("all") @Deprecated(since = "1") @SafeVarargs
        static <E> String label(List<E> items, E... more) throws Exception {
            int n = items.size();
            return "n=" + n;
        }
    }
}`

func TestAttributes(t *testing.T) {
	dir := javatest.CompileSources(t, map[string]string{"Shape.java": shapeSource})
	read := func(name string) *classfile.Class {
		return classtest.Parse(t, []byte(javatest.ReadFile(t, filepath.Join(dir, name+".class"))))
	}
	shape, box := read("Shape"), read("Shape$Box")
	label := &box.Methods[slices.IndexFunc(box.Methods, func(m classfile.Member) bool { return m.Name == "label" })]
	permitted, _ := shape.PermittedSubclasses()
	_, boxIsSealed := box.PermittedSubclasses()
	components, _ := box.RecordComponents()
	parameters, _ := box.Methods[0].Attributes.Parameters()
	variables, _ := label.Code().Variables()
	for i, c := range []struct{ got, want any }{
		{box.Super, "java/lang/Record"},
		{box.Interfaces[0], "Shape"},
		{box.SourceFile(), "Shape.java"},
		{box.Pool.Text(box.NestHost()), "Shape"},
		{shape.Pool.Text(shape.NestMembers()[0]), "Shape$Box"},
		{shape.Pool.Text(permitted[0]), "Shape$Box"},
		{boxIsSealed, false},
		{shape.InnerClasses()[0].Name, "Box"},
		{int64(shape.Pool.Bits(shape.Fields[0].Attributes.ConstantValue())), int64(-2)},
		{components[1].Attributes.Signature(), "Ljava/util/List<Ljava/lang/String;>;"},
		{box.Pool.Utf8(parameters[0].NameIndex), "side"},
		{box.Pool.Text(box.BootstrapMethods()[0].Args[0]), "n=\x01"},
		{box.Pool.Text(label.Attributes.Exceptions()[0]), "java/lang/Exception"},
		{label.Attributes.HasAnnotation("Ljava/lang/SafeVarargs;"), true},
		{label.Attributes.HasAnnotation("Ljava/lang/SuppressWarnings;"), false},
		{label.Attributes.Get("Deprecated") != nil, true},
		{label.Code().Lines()[1], classfile.Line{BCI: 7, Line: 8}},
		{label.Code().LineAt(6), 7},
		{variables[0], classfile.Variable{Length: 14, Name: "items", Descriptor: "Ljava/util/List;", Signature: "Ljava/util/List<TE;>;"}},
		{label.External("a/Box"), "java.lang.String a.Box.label(java.util.List, java.lang.Object[])"},
	} {
		if c.got != c.want {
			t.Errorf("case %d: got %v, want %v", i, c.got, c.want)
		}
	}
}

func TestDescriptors(t *testing.T) {
	const descriptor = "(J[[DLodd)name;Z)[I"
	if got := slices.Collect(classfile.Params(descriptor)); !slices.Equal(got, []string{"J", "[[D", "Lodd)name;", "Z"}) {
		t.Errorf("the parameters are %q", got)
	}
	if result, slots := classfile.Result(descriptor), classfile.ArgSlots(descriptor); result != "[I" || slots != 5 {
		t.Errorf("the result is %q after %d slots", result, slots)
	}
}

func TestEveryCharSurvivesModifiedUTF8(t *testing.T) {
	chars := make([]uint16, 1<<16)
	for i := range chars {
		chars[i] = uint16(i)
	}
	if encoded := classfile.EncodeUTF(chars); strings.Contains(encoded, "\x00") || !slices.Equal(classfile.DecodeUTF(encoded), chars) {
		t.Error("the encoding has a zero byte, or does not decode to the same chars")
	}
}

func TestEveryPrefixIsTruncated(t *testing.T) {
	for _, data := range classtest.Samples(t) {
		for n := range data {
			_, err := classfile.Parse(data[:n])
			_, checked := classfile.ParseChecked(data[:n], classfile.Rules{MaxMajor: 0xFF})
			for _, err := range []error{err, checked} {
				if err == nil || err.Error() != "java.lang.ClassFormatError: Truncated class file" {
					t.Fatalf("%d bytes of %d: %v", n, len(data), err)
				}
			}
		}
	}
}

func TestPreviewNeedsItsFlag(t *testing.T) {
	data := classtest.NewBuilder("Main", classfile.Java17).Bytes()
	copy(data[4:], classtest.Words(0xFFFF))
	for _, preview := range []bool{false, true} {
		_, err := classfile.ParseChecked(data, classfile.Rules{MaxMajor: classfile.Java17, Preview: preview})
		if (err == nil) != preview {
			t.Errorf("with preview %v: %v", preview, err)
		}
	}
}

// readAll uses every accessor. None may panic, and a class that passes the checks must parse.
func readAll(t *testing.T, data []byte) {
	c, err := classfile.Parse(data)
	_, checked := classfile.ParseChecked(data, classfile.Rules{MaxMajor: 0xFF})
	for _, err := range []error{err, checked} {
		if fault := (*classfile.Error)(nil); err != nil && !errors.As(err, &fault) {
			t.Fatalf("%v is not an *Error", err)
		}
	}
	if err != nil {
		return
	}
	for i := -1; i <= c.Pool.Len(); i++ {
		_, _, _ = c.Pool.Utf8(i), c.Pool.Text(i), c.Pool.Bits(i)
		c.Pool.Ref(i)
		c.Pool.Dynamic(i)
		c.Pool.MethodHandle(i)
	}
	_, _, _, _, _, _ = c.Pool.Raw(), c.SourceFile(), c.BootstrapMethods(), c.InnerClasses(), c.NestHost(), c.NestMembers()
	c.EnclosingMethod()
	c.PermittedSubclasses()
	components, _ := c.RecordComponents()
	for _, m := range slices.Concat(c.Fields, c.Methods, components) {
		a := m.Attributes
		_, _, _, _, _ = a.Signature(), a.ConstantValue(), a.Exceptions(), a.HasAnnotation("LA;"), m.External(c.Name)
		a.Parameters()
		if code := m.Code(); code != nil {
			_, _ = code.Lines(), code.LineAt(3)
			code.Variables()
		}
	}
}

func TestMangledClassesNeverPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, sample := range classtest.Samples(t) {
		for range 1000 {
			readAll(t, classtest.Mangle(random, sample))
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, sample := range classtest.Samples(f) {
		f.Add(sample)
	}
	f.Fuzz(readAll)
}

func BenchmarkParse(b *testing.B) {
	data, _, _ := classtest.Image(b, javatest.JDK(b)).Class("java/lang/String")
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		classtest.Parse(b, data)
	}
}
