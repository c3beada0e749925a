package verify_test

import (
	"slices"
	"strings"
	"testing"

	"jdbg/internal/classtest"
	"jdbg/internal/javatest"
	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/classpath"
	"jdbg/vm/verify"
)

// acceptImage checks and verifies the classes of a module, or of all if it is "".
func acceptImage(t *testing.T, jdk classpath.JDK, module string) {
	c, count := newCourt(t, jdk), 0
	for found := range c.image.Classes() {
		if module != "" && found.Module != module {
			continue
		}
		_, err := classfile.ParseChecked(found.Data, classfile.Rules{Name: found.Name, MaxMajor: jdk.MaxMajor(), Preview: true})
		if err == nil {
			_, err = c.link(c.load(found.Name))
		}
		if count++; err != nil {
			t.Errorf("%s: %v", found.Name, err)
		}
	}
	if t.Logf("%d classes", count); count < 5000 {
		t.Error("too few classes")
	}
}

func TestAcceptsJavaBase(t *testing.T) { acceptImage(t, javatest.JDK(t), "java.base") }

// converter has a method from one type to another that returns its argument.
func converter(major int, descriptors ...string) []byte {
	b := classtest.NewBuilder("Converter", major)
	for _, descriptor := range descriptors {
		b.Method("convert", descriptor, classfile.Code{MaxStack: 1, MaxLocals: 1, Bytes: classtest.Assemble(bytecode.Aload0, bytecode.Areturn)})
	}
	return b.Bytes()
}

func TestQuestionsAreOrderedAndUnique(t *testing.T) {
	c := classtest.Parse(t, converter(classfile.Java8, "(LB;)LA;", "([LB;)[LA;", "(LC;)Ljava/lang/Object;", "(LD;)LC;", "(I)LA;", "(LE;)LA;"))
	questions, err := verify.Verify(verify.Subject{Class: c})
	var got []string
	for _, q := range questions {
		got = append(got, q.From+" to "+q.To+" in "+q.Method.Descriptor)
	}
	if want := []string{"B to A in (LB;)LA;", "D to C in (LD;)LC;"}; !slices.Equal(got, want) {
		t.Errorf("questions are %q, want %q", got, want)
	}
	if err == nil || !strings.HasPrefix(err.Error(), "java.lang.VerifyError: Bad local variable type") {
		t.Errorf("the error is %v", err)
	}
}

func TestAnInterfaceTargetSparesLoadingTheSource(t *testing.T) {
	c := newCourt(t, javatest.JDK(t))
	file := classtest.Parse(t, converter(classfile.Java8, "(LAbsent;)Ljava/util/List;", "(Ljava/lang/Long;)Ljava/lang/Number;"))
	loads, err := c.link(&class{file: file, loader: &c.loader})
	if want := []string{"java/util/List", "java/lang/Number", "java/lang/Long"}; err != nil || !slices.Equal(loads, want) {
		t.Errorf("loaded %q, want %q; error %v", loads, want, err)
	}
}

func TestRefusalsAreHotSpotsToTheLetter(t *testing.T) {
	method := func(major int, name, descriptor string, code func(b *classtest.Builder) []any) specimen {
		b := classtest.NewBuilder("Converter", major)
		return specimen{"Converter", b.Method(name, descriptor, classfile.Code{MaxStack: 2, MaxLocals: 2, Bytes: classtest.Assemble(code(b)...)}).Bytes()}
	}
	var specimens []specimen
	for _, major := range []int{classfile.Java5, classfile.Java6, classfile.Java8} {
		specimens = append(specimens,
			specimen{"Converter", converter(major, "(Ljava/lang/String;)Ljava/lang/Number;")},
			specimen{"Converter", converter(major, "([I)[J")},
			method(major, "<init>", "()V", func(*classtest.Builder) []any { return []any{bytecode.Return} }),
			method(major, "split", "()V", func(*classtest.Builder) []any { return []any{bytecode.Lconst0, bytecode.Pop, bytecode.Return} }),
			method(major, "forge", "(I)I", func(*classtest.Builder) []any { return []any{bytecode.Iload0, bytecode.Arraylength, bytecode.Ireturn} }),
			method(major, "steal", "(Ljava/lang/String;)Ljava/lang/Object;", func(b *classtest.Builder) []any {
				clone := b.Ref(classfile.TagMethodref, "java/lang/Object", "clone", "()Ljava/lang/Object;")
				return []any{bytecode.Aload0, bytecode.Invokevirtual, clone, bytecode.Areturn}
			}),
		)
	}
	c := newCourt(t, javatest.JDK(t))
	for i, want := range c.hotSpot(t, specimens) {
		if got := c.judge(specimens[i]); got != want || got == "ok" {
			t.Errorf("class %d:\nHotSpot: %s\n   ours: %s", i, want, got)
		}
	}
}

func TestAMethodThatWouldTakeMinutesIsRefused(t *testing.T) {
	const length, last = 60_000, 65_000
	code := classfile.Code{MaxStack: 1, MaxLocals: last + 1, Handlers: slices.Repeat([]classfile.Handler{{Start: 5, End: length, Target: length + 6}}, 60_000)}
	code.Bytes = classtest.Assemble(bytecode.Iconst0, bytecode.Wide, bytecode.Istore, classtest.Words(last), make([]byte, length), bytecode.Return, bytecode.Athrow)
	_, err := verify.Verify(verify.Subject{Class: classtest.Parse(t, classtest.NewBuilder("Slow", classfile.Java5).Method("m", "()V", code).Bytes())})
	if err == nil || !strings.Contains(err.Error(), "too complex to verify") {
		t.Errorf("the error is %v", err)
	}
}

func FuzzVerify(f *testing.F) {
	for _, data := range classtest.Samples(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := classfile.ParseChecked(data, classfile.Rules{MaxMajor: 0xFF, AnyNames: true})
		if err != nil {
			return
		}
		questions, _ := verify.Verify(verify.Subject{Class: c})
		for _, q := range questions {
			if q.Kind != verify.Mergeable && q.Refusal() == nil {
				t.Errorf("nothing depends on %+v", q.Claim)
			}
		}
	})
}

func BenchmarkVerify(b *testing.B) {
	data, _, _ := classtest.Image(b, javatest.JDK(b)).Class("java/util/concurrent/ConcurrentHashMap")
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		c, err := classfile.ParseChecked(data, classfile.Rules{MaxMajor: 0xFF})
		if err == nil {
			_, err = verify.Verify(verify.Subject{Class: c})
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
