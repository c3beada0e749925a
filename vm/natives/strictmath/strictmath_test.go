package strictmath

import (
	"bytes"
	"encoding/binary"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"jdbg/internal/javatest"
)

// oracle applies each named method of StrictMath to every pair of doubles on standard input.
const oracle = `
import java.io.*;
import java.nio.*;
import java.util.*;

class Oracle {
    public static void main(String[] names) throws Exception {
        DoubleBuffer in = ByteBuffer.wrap(System.in.readAllBytes()).asDoubleBuffer();
        var out = new DataOutputStream(new BufferedOutputStream(System.out));
        for (String name : names) {
            var method = Arrays.stream(StrictMath.class.getMethods()).filter(m -> m.getName().equals(name)).findAny().get();
            for (in.rewind(); in.hasRemaining(); ) {
                Object[] pair = {in.get(), in.get()};
                out.writeDouble((Double) method.invoke(null, Arrays.copyOf(pair, method.getParameterCount())));
            }
        }
        out.flush();
    }
}`

// arguments covers special values, every scale, and the edges at which an algorithm changes.
func arguments(count int) (pairs [][2]float64) {
	special := []float64{0, math.Copysign(0, -1), 1, -1, 0.5, -0.5, 2, 22, 1000, math.Inf(1), math.Inf(-1), math.NaN(),
		math.MaxFloat64, math.SmallestNonzeroFloat64, largestExponent, 710.4758600739439, 710.475860073944, 6381956970095103 * 0x1p797}
	for _, x := range special {
		for _, y := range special {
			pairs = append(pairs, [2]float64{x, y})
		}
	}
	edges := []float64{0.3, 0.4375, 0.5, 0.6744, 0.78125, 0.975, 1, 2, 22, math.Sqrt2, math.Sqrt2 - 1, 1 - math.Sqrt2/2,
		1.38, 1.42, math.Ln2 / 2, 1.5 * math.Ln2, 56 * math.Ln2, largestExponent, math.Pi / 4, 3 * math.Pi / 4}
	random := rand.New(rand.NewPCG(1, 2))
	near := func(x float64) float64 { return x * (1 + math.Ldexp(random.Float64()-0.5, -random.IntN(56))) }
	draw := func() float64 {
		x := [...]float64{
			math.Float64frombits(random.Uint64()), math.Ldexp(random.Float64(), random.IntN(130)-65), 3 * random.Float64(),
			800 * random.Float64(), near(edges[random.IntN(len(edges))]), near(float64(random.IntN(1<<random.IntN(30))) * math.Pi / 2),
		}[random.IntN(6)]
		return x * float64(random.IntN(2)*2-1)
	}
	for range count {
		pairs = append(pairs, [2]float64{draw(), draw()})
	}
	return pairs
}

func TestResultsEqualHotSpotsToTheBit(t *testing.T) {
	functions := maps.Clone(dyadic)
	for name, f := range monadic {
		functions[name] = func(x, _ float64) float64 { return f(x) }
	}
	names, pairs := slices.Sorted(maps.Keys(functions)), arguments(50_000)
	input, _ := binary.Append(nil, binary.BigEndian, pairs)
	java := javatest.Java(t, append([]string{"-cp", javatest.CompileSources(t, map[string]string{"Oracle.java": oracle}), "Oracle"}, names...)...)
	java.Stdin = string(input)
	output, expected := bytes.NewBufferString(java.Output(t)), make([]float64, len(pairs))
	for _, name := range names {
		if err := binary.Read(output, binary.BigEndian, expected); err != nil {
			t.Fatal(err)
		}
		for i, pair := range pairs {
			got, want := functions[name](pair[0], pair[1]), expected[i]
			if math.Float64bits(got) != math.Float64bits(want) && (!math.IsNaN(got) || !math.IsNaN(want)) {
				t.Errorf("%s%x = %x, want %x", name, pair, got, want)
				break
			}
		}
	}
}
