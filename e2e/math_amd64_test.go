package e2e

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"jdbg/internal/javatest"
	"jdbg/vm/classpath"
)

// mathSamples prints a line for each function: its name, then the bits of its results on special values and at every scale.
const mathSamples = `import java.util.*;
import java.util.function.DoubleBinaryOperator;
class Samples {
	static final double[] SPECIAL = {0, -0.0, 1, -1, 0.5, -0.5, 2, -3, 10, 22, 1000, 709.9, -745, -708.5, 1 / 0.0, -1 / 0.0, 0 / 0.0,
		Double.MAX_VALUE, Double.MIN_VALUE, Math.PI, Math.PI / 2, Math.E};
	static double draw(Random random) {
		double x = random.nextDouble() * 2 - 1;
		return switch (random.nextInt(6)) {
			case 0 -> Double.longBitsToDouble(random.nextLong());
			case 1 -> Math.scalb(x, random.nextInt(130) - 65);
			case 2 -> 800 * x;
			case 3 -> 1 + Math.scalb(x, -random.nextInt(53));
			case 4 -> random.nextInt(1 << random.nextInt(30)) * Math.PI / 2;
			default -> 3 * x;
		};
	}
	static void sample(String name, DoubleBinaryOperator f) {
		StringBuilder line = new StringBuilder(name);
		DoubleBinaryOperator print = (x, y) -> line.append(' ').append(Double.doubleToLongBits(f.applyAsDouble(x, y))).length();
		for (double x : SPECIAL) for (double y : SPECIAL) print.applyAsDouble(x, y);
		Random random = new Random(1);
		for (int i = 0; i < 20_000; i++) print.applyAsDouble(draw(random), draw(random));
		System.out.println(line);
	}
	public static void main(String[] args) {
		sample("sin", (x, y) -> Math.sin(x));
		sample("cos", (x, y) -> Math.cos(x));
		sample("tan", (x, y) -> Math.tan(x));
		sample("exp", (x, y) -> Math.exp(x));
		sample("log", (x, y) -> Math.log(x));
		sample("log10", (x, y) -> Math.log10(x));
		sample("pow", Math::pow);
		sample("tanh", (x, y) -> Math.tanh(x));
		sample("cbrt", (x, y) -> Math.cbrt(x));
		sample("exact:powers-of-two", (x, y) -> Math.pow(-2, (int) (1.5 * x)));
		sample("exact:powers-of-ten", (x, y) -> Math.pow(10, (int) x % 40));
		sample("exact:digits", (x, y) -> Math.log10(Double.parseDouble("1e" + (int) x % 300)));
	}
}`

// compareMath allows one result in 300 to differ from HotSpot's, and only in the last place.
func compareMath(t *testing.T, jdk classpath.JDK) {
	args := []string{"-cp", javatest.CompileSources(t, map[string]string{"Samples.java": mathSamples}), "Samples"}
	ours := strings.Split(javatest.Jdbg(t, append([]string{"run", "--jdk", jdk.Home}, args...)...).Output(t), "\n")
	for i, line := range strings.Split(strings.TrimSpace(javatest.Command{Path: jdk.Tool("java"), Args: args}.Output(t)), "\n") {
		want, got, differing := strings.Fields(line), strings.Fields(ours[i]), 0
		for at := range want {
			if got[at] == want[at] {
				continue
			}
			differing++
			a, _ := strconv.ParseInt(got[at], 10, 64)
			b, _ := strconv.ParseInt(want[at], 10, 64)
			if a != b+1 && a != b-1 || strings.HasPrefix(line, "exact:") {
				t.Fatalf("%s gave %v for sample %d, and HotSpot %v", want[0], math.Float64frombits(uint64(a)), at, math.Float64frombits(uint64(b)))
			}
		}
		if t.Logf("%s: %d of %d differ", want[0], differing, len(want)-1); differing > len(want)/300 {
			t.Fail()
		}
	}
}

func TestMathNearlyAlwaysEqualsHotSpots(t *testing.T) {
	t.Parallel()
	compareMath(t, javatest.JDK(t))
}
