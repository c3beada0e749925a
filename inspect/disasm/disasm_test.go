package disasm_test

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"jdbg/inspect/disasm"
	"jdbg/internal/classtest"
	"jdbg/internal/javatest"
	"jdbg/vm/classfile"
	"jdbg/vm/classpath"
)

const source = `class Main {
    static long add(long a, int b) {
        long sum = a + b;
        return sum;
    }
    static int add(int a, int b) { return a + b; }
    static class Inner {
        Object parse(String text, int n) {
            try {
                switch (n) { case 1: n += 1000; case 7: return "\033[0m\"é\ud800"; }
                Runnable task = () -> {};
                return new double[][] {{1e100, 2.0f}};
            } catch (RuntimeException e) {
                return text + "!";
            }
        }
    }
}`

func finder(t *testing.T) disasm.Finder {
	classes := javatest.CompileSources(t, map[string]string{"Main.java": source})
	return disasm.Finder{ClassPath: []string{classes}, JDK: func() (classpath.JDK, error) { return javatest.JDK(t), nil }}
}

func listing(t *testing.T, name string, options disasm.Options) string {
	target, err := finder(t).Find(name)
	if err != nil {
		return err.Error()
	}
	return disasm.Listing(target.Class, target.Methods, options)
}

func TestMethodListing(t *testing.T) {
	_, got, _ := strings.Cut(listing(t, "Main.add(long,int)", disasm.Options{
		Source: func(line int) string { return map[int]string{3: "\tlong sum = a + b;\r"}[line] },
		Marker: func(offset int) string { return map[int]string{3: "→"}[offset] },
	}), "\n\n")
	const want = `static long add(long, int)
  stack=4, locals=5, args=3
   3 │ long sum = a + b;
         0  lload_0         a
         1  iload_2         b                             [long]
         2  i2l                                           [long, int]
   →     3  ladd                                          [long, long]
         4  lstore_3        sum                           [long]
  line 4
         5  lload_3         sum
         6  lreturn                                       [long]
`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestNamesAndOperands(t *testing.T) {
	for name, wanted := range map[string][]string{
		"Main.Inner": {
			"wide iinc       2 n +1000", "lookupswitch    1: 28, 7: 34, default: 37", `"\u001b[0m\"é\ud800"`, "1.0E100",
			"with Main$Inner.lambda$parse$0(): void", `with "\u0001!"`, "Exception table", "  RuntimeException\n",
			"Constant pool", "Bootstrap methods", "invokeStatic java.lang.invoke.LambdaMetafactory.metafactory(",
		},
		"Main.add":                         {"static long add(long, int)", "static int add(int, int)"},
		"Main$Inner.parse(String, int)":    {"Object parse(String, int)"},
		"java.util.Map.Entry.getKey":       {"public abstract Object getKey()"},
		"java/lang/String.valueOf(char[])": {"public static String valueOf(char[])"},
		"Main.add(int)":                    {"Main has no method add(int); it has add(long, int), add(int, int)"},
		"Main.absent":                      {"Main has no method absent"},
		"absent.Class":                     {"no class for absent.Class"},
		filepath.Join(finder(t).ClassPath[0], "Main.class"): {"compiled from Main.java"},
	} {
		got := listing(t, name, disasm.Options{Verbose: true})
		for _, want := range wanted {
			if !strings.Contains(got, want) {
				t.Errorf("%s lacks %q:\n%s", name, want, got)
			}
		}
	}
}

func TestMangledClassesListAsPlainText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, sample := range classtest.Samples(t) {
		for range 100 {
			c, err := classfile.Parse(classtest.MangleClass(random, sample))
			if err != nil {
				continue
			}
			text := disasm.Listing(c, nil, disasm.Options{Verbose: true})
			if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
				t.Fatalf("not plain text: %q", text)
			}
		}
	}
}
