package classtest

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"jdbg/internal/javatest"
	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/classpath"
)

// Image opens a JDK's run-time image until the test ends.
func Image(t testing.TB, jdk classpath.JDK) *classpath.Image {
	t.Helper()
	image, err := classpath.OpenImage(jdk.Modules())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = image.Close() })
	return image
}

// Parse parses a class that must be well formed.
func Parse(t testing.TB, data []byte) *classfile.Class {
	t.Helper()
	c, err := classfile.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// Samples returns a few class files that between them use most of the format.
func Samples(t testing.TB) [][]byte {
	t.Helper()
	image := Image(t, javatest.JDK(t))
	samples := [][]byte{Subroutines()}
	for _, name := range []string{
		"java/util/Optional", "java/util/StringJoiner", "java/lang/constant/ConstantDesc", "java/lang/Deprecated",
		"java/util/concurrent/CountDownLatch$Sync", "java/time/DayOfWeek", "jdk/net/UnixDomainPrincipal", "java/io/StringReader",
	} {
		data, _, ok := image.Class(name)
		if !ok {
			t.Fatalf("the JDK has no %s", name)
		}
		samples = append(samples, slices.Clone(data))
	}
	return samples
}

// Subroutines returns a class in the style of compilers before Java 6, named Subroutines.
//
// Its method `int twice(int)` calls one subroutine with an int in local 1, and
// again with a reference there. `int nested(int)` has a finally clause within another.
func Subroutines() []byte {
	return NewBuilder("Subroutines", classfile.Java4).
		Method("twice", "(I)I", classfile.Code{MaxStack: 1, MaxLocals: 3, Bytes: Assemble(
			bytecode.Iconst1, bytecode.Istore1, bytecode.Jsr, Words(14), bytecode.Iload1, bytecode.Pop, // 0
			bytecode.AconstNull, bytecode.Astore1, bytecode.Jsr, Words(7), bytecode.Aload1, bytecode.Pop, // 7
			bytecode.Iload0, bytecode.Ireturn, // 14
			bytecode.Astore2, bytecode.Iinc, 0, 1, bytecode.Ret, 2, // 16
		)}).
		Method("nested", "(I)I", classfile.Code{MaxStack: 2, MaxLocals: 4, Bytes: Assemble(
			bytecode.Bipush, 100, bytecode.Iload0, bytecode.Idiv, bytecode.Istore0, bytecode.Jsr, Words(11), bytecode.Iload0, bytecode.Ireturn, // 0
			bytecode.Astore1, bytecode.Jsr, Words(5), bytecode.Aload1, bytecode.Athrow, // 10
			bytecode.Astore2, bytecode.Jsr, Words(5), bytecode.Ret, 2, // 16
			bytecode.Astore3, bytecode.Iinc, 0, 7, bytecode.Ret, 3, // 22
		), Handlers: []classfile.Handler{{Start: 0, End: 5, Target: 10}}}).
		Bytes()
}

// Mangle returns a copy of data with a few bytes changed, added or removed.
func Mangle(random *rand.Rand, data []byte) []byte {
	data = slices.Clone(data)
	switch at := random.IntN(len(data)); random.IntN(20) {
	case 0:
		return data[:at]
	case 1:
		return slices.Delete(data, at, at+1)
	case 2:
		return slices.Insert(data, at, byte(random.Uint32()))
	}
	damage(random, data)
	return data
}

func damage(random *rand.Rand, part []byte) {
	for more := len(part) > 0; more; more = random.IntN(4) == 0 {
		switch b := &part[random.IntN(len(part))]; random.IntN(5) {
		case 0:
			*b = byte(random.Uint32())
		case 1:
			*b ^= 1 << random.IntN(8)
		case 2:
			*b += byte(random.IntN(9) - 4)
		case 3:
			*b = part[random.IntN(len(part))]
		default:
			*b = byte(random.IntN(9))
		}
	}
}

// MangleClass is Mangle for a well-formed class file. It aims most of the damage
// at what a blind choice would seldom hit: instructions, stack maps and tables.
func MangleClass(random *rand.Rand, data []byte) []byte {
	mutant := slices.Clone(data)
	c, err := classfile.Parse(mutant)
	if err != nil || len(c.Methods) == 0 {
		return Mangle(random, data)
	}
	m := &c.Methods[random.IntN(len(c.Methods))]
	switch code, choice := m.Code(), random.IntN(10); {
	case choice < 2:
		return Mangle(random, data)
	case choice < 4 || code == nil:
		damage(random, mutant[bytes.Index(mutant, c.Pool.Raw())+len(c.Pool.Raw()):])
	case choice < 5:
		damage(random, m.Attributes.Get("Code"))
	case choice < 7 && c.Major >= classfile.Java6 && code.Attributes.Get("StackMapTable") != nil:
		damage(random, code.Attributes.Get("StackMapTable"))
	default:
		damage(random, code.Bytes)
	}
	return mutant
}
