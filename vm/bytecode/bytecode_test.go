package bytecode_test

import (
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"testing"

	"jdbg/internal/classtest"
	"jdbg/internal/javatest"
	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
)

func decode(t *testing.T, code classfile.Code) (*bytecode.Body, error) {
	c := classtest.Parse(t, classtest.NewBuilder("T", classfile.Java5).Method("m", "(I)V", code).Bytes())
	return bytecode.Decode(c, &c.Methods[0])
}

func wantKinds(t *testing.T, b *bytecode.Body, bci int, want ...string) {
	t.Helper()
	var got []string
	for _, index := range b.At(bci) {
		got = append(got, fmt.Sprintf("%v", b.KindsAt(index, nil)))
	}
	if !slices.Equal(got, want) {
		t.Errorf("at %d the kinds are %q, want %q", bci, got, want)
	}
}

// checkKinds demands that each instruction finds the kinds of operand and local that it uses.
func checkKinds(t *testing.T, b *bytecode.Body, name string) {
	var frame []bytecode.Kind
	for i, in := range b.Instrs {
		if in.Depth == bytecode.Unreachable {
			continue
		}
		frame = b.KindsAt(i, frame)
		pops, pushes := in.Op.Effect()
		slots, _ := b.StackEffect(i)
		found, letters := frame[len(frame)-slots:], pops
		if in.Op.IsLoad() {
			found, letters = frame[in.A:], pushes
		}
		for ; letters != "" && letters[0] < 'a'; letters = letters[1:] {
			want := bytecode.KindOf(letters)
			if found[0] != want {
				t.Fatalf("%s: %s at %d meets %v", name, in.Op, in.BCI, frame)
			}
			found = found[want.Slots():]
		}
	}
}

// javaBaseMethods yields each method of java.base that has code, with its class.
func javaBaseMethods(t *testing.T) iter.Seq2[*classfile.Class, *classfile.Member] {
	return func(yield func(*classfile.Class, *classfile.Member) bool) {
		for found := range classtest.Image(t, javatest.JDK(t)).Classes() {
			if found.Module != "java.base" {
				continue
			}
			c := classtest.Parse(t, found.Data)
			for i := range c.Methods {
				if m := &c.Methods[i]; m.Code() != nil && !yield(c, m) {
					return
				}
			}
		}
	}
}

func TestJavaBaseDecodes(t *testing.T) {
	methods := 0
	for c, m := range javaBaseMethods(t) {
		b, err := bytecode.Decode(c, m)
		if err != nil {
			t.Fatal(err)
		}
		checkKinds(t, b, c.Name+"."+m.Name)
		methods++
	}
	if methods < 40_000 {
		t.Errorf("only %d methods", methods)
	}
}

func TestNormalForms(t *testing.T) {
	w := classtest.Words
	b, err := decode(t, classfile.Code{MaxStack: 1, MaxLocals: 301, Bytes: classtest.Assemble(
		bytecode.IconstM1, bytecode.Wide, bytecode.Istore, w(300), bytecode.Wide, bytecode.Iinc, w(300, -1000), // 0
		bytecode.Iload0, bytecode.Tableswitch, 0, 0, 0, w(0, 29, -1, -1, -1, -1, 0, 23), // 11
		bytecode.Nop, bytecode.Nop, bytecode.Nop, bytecode.GotoW, w(0, 6), bytecode.Nop, bytecode.Return, // 32
	)})
	if err != nil {
		t.Fatal(err)
	}
	const never = "65535"
	want := "[[sipush 0 0 -1 0] [istore 1 1 300 0] [iinc 0 5 300 -1000] [iload 0 11 0 0] [lookupswitch 1 12 0 0] " +
		"[nop " + never + " 32 0 0] [nop " + never + " 33 0 0] [nop " + never + " 34 0 0] [goto 0 35 10 0] [nop " + never + " 40 0 0] [return 0 41 0 0]] [{[-1] [8] 10}]"
	var instrs [][]any
	for _, in := range b.Instrs {
		instrs = append(instrs, []any{in.Op, in.Depth, in.BCI, in.A, in.B})
	}
	if got := fmt.Sprint(instrs, b.Switches); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if !b.IsTarget(8) || b.IsTarget(9) || len(b.At(2)) != 0 || !slices.Equal(slices.Collect(b.Successors(4)), []int{8, 10}) {
		t.Error("the targets, offsets or successors are wrong")
	}
}

func TestKindsWherePathsMeet(t *testing.T) {
	b, err := decode(t, classfile.Code{MaxStack: 2, MaxLocals: 4, Bytes: classtest.Assemble(
		bytecode.AconstNull, bytecode.Astore1, bytecode.Lconst0, bytecode.Lstore2, // 0
		bytecode.Nop, bytecode.Iconst0, bytecode.Istore1, bytecode.Nop, // 4
		bytecode.Fconst0, bytecode.Fstore3, bytecode.Return, // 8
		bytecode.Athrow, bytecode.Athrow, // 11
	), Handlers: []classfile.Handler{{Start: 4, End: 7, Target: 11}, {Start: 4, End: 8, Target: 12}}})
	if err != nil {
		t.Fatal(err)
	}
	wantKinds(t, b, 3, "[int ref dead dead long dead]")
	wantKinds(t, b, 10, "[int int dead float]")
	wantKinds(t, b, 11, "[int ref long dead ref]")
	wantKinds(t, b, 12, "[int dead long dead ref]")
}

func TestEachCallOfASubroutineHasItsOwnKinds(t *testing.T) {
	c := classtest.Parse(t, classtest.Subroutines())
	twice, err := bytecode.Decode(c, &c.Methods[0])
	nested, nestedErr := bytecode.Decode(c, &c.Methods[1])
	if err := errors.Join(err, nestedErr); err != nil {
		t.Fatal(err)
	}
	wantKinds(t, twice, 17, "[int int returnAddress]", "[int ref returnAddress]")
	wantKinds(t, nested, 23, "[int dead returnAddress returnAddress]", "[int ref returnAddress returnAddress]")
}

func TestMalformedCode(t *testing.T) {
	// Each level calls the next twice, which would make 2^40 copies.
	var bomb []byte
	for range 40 {
		bomb = append(bomb, classtest.Assemble(bytecode.Jsr, classtest.Words(8), bytecode.Jsr, classtest.Words(5), bytecode.Ret, 0, bytecode.Astore0)...)
	}
	for rule, code := range map[string][]any{
		"Bad instruction":                          {bytecode.Sipush, 0},
		"Illegal local variable number":            {bytecode.Lload0, bytecode.Return},
		"Illegal type in constant pool":            {bytecode.Ldc, 1, bytecode.Return},
		"Illegal target of jump or branch":         {bytecode.Goto, 0, 1},
		"Unable to pop operand off an empty stack": {bytecode.Pop, bytecode.Return},
		"Stack size too large":                     {bytecode.Dconst0, bytecode.Return},
		"Inconsistent stack height 1 != 0":         {bytecode.Iconst0, bytecode.Goto, classtest.Words(-1)},
		"Falling off the end of the code":          {bytecode.Nop},
		"Illegal return from subroutine":           {bytecode.Ret, 0},

		"Subroutines nest deeper than 256, expand to more than 262144 instructions or have too many handlers": {bomb, bytecode.Ret, 0},
	} {
		_, err := decode(t, classfile.Code{MaxStack: 1, MaxLocals: 1, Bytes: classtest.Assemble(code...)})
		if fault := (*bytecode.Error)(nil); !errors.As(err, &fault) || fault.Rule != rule {
			t.Errorf("got %v, want %s", err, rule)
		}
	}
}

// decodeAll demands that whatever decodes has a frame of the right size everywhere.
func decodeAll(t *testing.T, data []byte) {
	c, err := classfile.Parse(data)
	if err != nil {
		return
	}
	for i := range c.Methods {
		b, err := bytecode.Decode(c, &c.Methods[i])
		if err != nil {
			continue
		}
		var frame []bytecode.Kind
		for index, in := range b.Instrs {
			if frame = b.KindsAt(index, frame); in.Depth != bytecode.Unreachable && len(frame) != b.Code.MaxLocals+int(in.Depth) {
				t.Fatalf("%d kinds at %v", len(frame), in)
			}
		}
	}
}

func TestMangledCodeNeverPanics(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, sample := range classtest.Samples(t) {
		for range 2_000_000 / len(sample) {
			decodeAll(t, classtest.MangleClass(random, sample))
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, sample := range classtest.Samples(f) {
		f.Add(sample)
	}
	f.Fuzz(decodeAll)
}

func TestInlinedSubroutinesRunAsOnHotSpot(t *testing.T) {
	dir := t.TempDir()
	javatest.WriteFiles(t, dir, map[string]string{"Subroutines.class": string(classtest.Subroutines())})
	path := dir + ":" + javatest.CompileSources(t, map[string]string{"Main.java": `public class Main {
    public static void main(String[] args) throws Exception {
        for (String name : new String[] {"twice", "nested"}) {
            for (int n : new int[] {4, 0}) {
                try {
                    System.out.println(Class.forName("Subroutines").getMethod(name, int.class).invoke(null, n));
                } catch (java.lang.reflect.InvocationTargetException e) {
                    System.out.println(e.getCause());
                }
            }
        }
    }
}`})
	if got, want := javatest.Jdbg(t, "run", "-cp", path, "Main").Output(t), javatest.Java(t, "-cp", path, "Main").Output(t); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
