package jit_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// generator writes random Java methods that lean on what the optimiser does:
// folding, inlining, guesses that later fail, objects and boxes that barely
// escape, exceptions both rare and common, and loops whose indexes almost fit.
type generator struct {
	*rand.Rand
	text    strings.Builder
	scope   []variable
	names   int
	callees []string // earlier methods, each (int, long, double, Cell, int[]) to int
	loops   int      // around the current statement
}

type variable struct {
	name, typ string
	fixed     bool // a loop's counter
}

const prelude = `
interface Shape { int area(int x); default int twice(int x) { return area(x) + area(x + 1); } }
class Cell implements Shape {
    int i; long l; double d; byte b; Cell next; final int key;
    Cell(int key) { this.key = key; i = key + 1; }
    public int area(int x) { return i + x; }
    synchronized int bump() { return ++i; }
    synchronized int take(int n) { if ((n & 3) == 1) throw new Failure(n); return i -= n; }
    synchronized int copy(int[] from, int n) { System.arraycopy(from, n & 7, Shared.SCRATCH, 0, 7); return i++ + Shared.SCRATCH[3]; }
    boolean between(int low, int high) { return i >= low && i < high; }
}
class Square extends Cell { Square(int key) { super(key); } public int area(int x) { return i * x; } }
final class Cube extends Square { Cube(int key) { super(key); } public int area(int x) { l += x; return super.area(x) * key; } }
class Failure extends RuntimeException {
    static final Failure SHARED = new Failure(0);
    final int code;
    Failure(int code) { super(null, code % 4 == 0 ? new ArithmeticException() : null, false, code % 2 != 0); this.code = code; }
}
class Shared {
    static final int[] SCRATCH = new int[7];
    static final class Data {
        int[] i = new int[90], j = new int[90]; long[] l = new long[90]; double[] d = new double[90], e = new double[90]; float[] f = new float[90];
        byte[] b = new byte[90]; char[] c = new char[90]; short[] s = new short[90];
        Data() { for (int k = 0; k < 90; k++) { i[k] = j[89 - k] = k * -1640531535; l[k] = (long) i[k] * j[k / 2] - k; d[k] = f[k] = k - 20.5f; e[k] = 1.0 / (k - 3); b[k] = (byte) i[k]; c[k] = (char) i[k]; s[k] = (short) i[k]; } }
        long sum() { long h = 0; for (int k = 0; k < 90; k++) h = h * 31 + i[k] + j[k] + l[k] + Double.doubleToLongBits(d[k]) + Double.doubleToLongBits(e[k]) + Float.floatToIntBits(f[k]) + b[k] + c[k] + s[k]; return h; }
    }
    static final String WIDE = "caf\u00e9 \u20ac".repeat(15);
    static Data data = new Data();
    static int describe(RuntimeException e) {
        StackTraceElement[] trace = count++ % 8 == 0 ? e.getStackTrace() : new StackTraceElement[0];
        int hash = e instanceof Failure ? ((Failure) e).code : trace.length == 0 ? 1 : String.valueOf(e.getMessage()).hashCode();
        return trace.length == 0 ? hash : hash + trace.length + trace[0].getLineNumber();
    }
    static int relay(int depth, int n) { if (depth > 0) return relay(depth - 1, n) + 1; return 100 / (n & 3); }
    static int count; static long total; static Cell kept = new Cell(3);
    static final int[] TABLE = {3, 1, 4, 1, 5, 9, 2, 6};
    static final Cell[] CELLS = {new Cell(1), new Square(2), new Cube(3), null};
    static final java.util.concurrent.atomic.AtomicInteger ATOM = new java.util.concurrent.atomic.AtomicInteger();
    interface Case { int run(int n, long m, double x, Cell c, int[] a); }

    // Early rounds are alike, so that the compiler guesses; late ones are not.
    static long hash(Case method) {
        long hash = 0;
        data = new Data();
        for (int round = 0; round < 190; round++) {
            boolean late = round >= 160;
            int[] a = new int[late ? round % 11 : 12];
            Cell c = !late ? new Cell(round) : round % 7 == 0 ? null : round % 2 == 0 ? new Square(round) : new Cube(-round);
            try {
                hash = hash * 31 + method.run(late ? (round - 175) * (round % 3 == 0 ? 143165577 : 1) : round % 8, late ? hash : round, late ? hash / 7.0 : round, c, a);
            } catch (RuntimeException e) {
                hash = hash * 31 + e.getClass().getName().length() + describe(e);
            }
            for (int element : a) hash = hash * 3 + element;
            hash += count + total + kept.i + (c == null ? 0 : c.i + c.l + c.b + Double.doubleToLongBits(c.d));
            if (round % 32 == 29) { hash += data.sum(); data = new Data(); }
        }
        return hash;
    }
}
`

// randomPrograms returns the source of a class Main that prints one line for each of count programs.
func randomPrograms(seed uint64, count int) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1))}
	g.text.WriteString(prelude)
	for program := range count {
		g.line("class P%d implements Shared.Case {", program)
		g.callees = nil
		for range g.IntN(3) {
			g.method("static", g.fresh("f"), 3)
		}
		g.method("public", "run", 7)
		g.line("}")
	}
	g.line("public class Main { static void observed() {} public static void main(String[] args) throws Exception {")
	g.line(`Thread other = new Thread() { public void run() { for (;;) { observed(); Thread.yield(); } } }; other.setDaemon(true); other.start();`)
	g.line(`for (int i = 0; i < %d; i++) System.out.println(Shared.hash((Shared.Case) Class.forName("P".concat(Integer.toString(i))).getDeclaredConstructor().newInstance()));`, count)
	g.line("} }")
	return g.text.String()
}

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.text, format+"\n", args...) }

func (g *generator) fresh(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) oneOf(choices string) string {
	all := strings.Split(choices, " ¦ ")
	return all[g.IntN(len(all))]
}

func (g *generator) method(modifier, name string, statements int) {
	g.scope = []variable{{name: "n", typ: "int"}, {name: "m", typ: "long"}, {name: "x", typ: "double"}, {name: "c", typ: "Cell"}, {name: "a", typ: "int[]"}, {name: "box", typ: "Integer"}}
	g.line("%s int %s(int n, long m, double x, Cell c, int[] a) { float y = n; Integer box = n * 37;", modifier, name)
	g.scope = append(g.scope, variable{name: "y", typ: "float"})
	for range 1 + g.IntN(statements) {
		g.statement(3)
	}
	sum := g.expression("int", 2)
	for _, v := range g.scope {
		if !strings.ContainsAny(v.typ, "C[I") && g.IntN(4) > 0 {
			sum += " + (int) " + v.name
		}
	}
	g.line("return %s; }", sum)
	g.callees = append(g.callees, name)
}

func (g *generator) variable(typ string, assignable bool) string {
	for {
		// Later declarations are likelier, so that counters and fresh objects get used.
		if v := g.scope[max(g.IntN(len(g.scope)), g.IntN(len(g.scope)))]; v.typ == typ && (!assignable || !v.fixed) {
			return v.name
		}
	}
}

func (g *generator) block(depth int, declared ...variable) {
	outer := len(g.scope)
	g.scope = append(g.scope, declared...)
	g.line("{")
	for range 1 + g.IntN(3) {
		g.statement(depth - 1)
	}
	g.line("}")
	g.scope = g.scope[:outer]
}

func (g *generator) statement(depth int) {
	typ := g.oneOf("int ¦ int ¦ int ¦ long ¦ double ¦ float ¦ Cell ¦ Cell ¦ int[] ¦ Integer")
	switch kind := g.IntN(6 + 13*min(depth, 1)); {
	case kind < 2:
		name := g.fresh("v")
		g.line("%s %s = %s;", typ, name, g.expression(typ, 3))
		g.scope = append(g.scope, variable{name: name, typ: typ})
	case kind < 4:
		g.line("%s = %s;", g.variable(typ, true), g.expression(typ, 3))
	case kind < 6:
		g.line("%s;", g.fill(g.oneOf("$c.i += $I ¦ $c.l ^= $J ¦ $c.d = $D ¦ $c.b += $I ¦ $c.next = $C ¦ $a[$i] += $I ¦ $a[$X] = $I ¦ "+
			"Shared.count += $I ¦ Shared.total += $J ¦ if ($Z) Shared.kept = new Square($I) ¦ if ($Z && n > 9) Shared.CELLS[$I & 1] = $c ¦ "+
			g.oneOf(throwing)+" ¦ if ($Z && n < 0) throw new IllegalStateException() ¦ if ($Z) return $I"), 2))
	case kind < 8:
		g.line("if (%s)", g.expression("boolean", 2))
		if g.block(depth); g.IntN(2) == 0 {
			g.line("else")
			g.block(depth)
		}
	case kind < 11 && g.loops < 2:
		g.loop(depth)
	case kind < 13 && g.loops == 0:
		g.arrayLoop()
	case kind < 16:
		g.try(depth)
	case kind < 17:
		g.line("switch (%s %% 9) {", g.expression("int", 2))
		for label := range strings.SplitSeq(g.oneOf("case 0,case 1,case 2,case 3,default ¦ case -3,case 5 ¦ case 1,default,case 700,case 4,case -9000"), ",") {
			g.line("%s:", label)
			g.block(1)
			g.line("%s", g.oneOf("break; ¦ break; ¦ "))
		}
		g.line("}")
	default:
		name := g.fresh("v")
		g.line("Cell %s = %s; synchronized (%[1]s)", name, g.fill(g.oneOf("$c ¦ new Cell($I)"), 1))
		g.block(depth, variable{name, "Cell", true})
	}
}

// throwing lists statements that throw in some rounds, early ones included.
const throwing = "if ((n & 3) == 2) throw new Failure($I) ¦ if ($Z) throw Failure.SHARED ¦ n += $c.take($I) ¦ n += new Cell($I).take(n) ¦ m += 12 / ($I & 3) ¦ " +
	"m %= $J & 3 ¦ n ^= $a[$I & 15] ¦ m += Shared.CELLS[$I & 3].i ¦ m += Shared.CELLS[$I & 3].area(n) ¦ m += ((Square) Shared.CELLS[$I & 1]).key ¦ " +
	"m += Shared.relay($I & 7, $I) ¦ m += new Cell(n).copy($a, $I) ¦ if (n == 5) throw null"

func (g *generator) try(depth int) {
	g.line("try {")
	g.block(depth)
	g.line("%s;", g.fill(g.oneOf(throwing), 2))
	g.block(1)
	g.line("}")
	for caught := range strings.SplitSeq(g.oneOf("RuntimeException ¦ RuntimeException ¦ Failure,RuntimeException ¦ ArithmeticException ¦ "+
		"NullPointerException | ClassCastException,IndexOutOfBoundsException,finally ¦ RuntimeException,finally ¦ finally"), ",") {
		if caught == "finally" {
			g.line("finally")
			g.block(1)
			continue
		}
		name := g.fresh("e")
		g.line("catch (%s %s) {", caught, name)
		g.block(depth)
		g.line("%s }", strings.ReplaceAll(g.oneOf(" ¦  ¦ m += Shared.describe(#); ¦ if (n > 5) throw #; ¦ if (n == 3) throw new IllegalStateException(#);"), "#", name))
	}
}

func (g *generator) loop(depth int) {
	counter := g.fresh("i")
	header := g.oneOf("int # = 0; # < a.length; #++ ¦ int # = 0; # < 12; #++ ¦ int # = 1; # <= (n & 15); #++ ¦ int # = a.length - 1; # >= 0; #-- ¦ " +
		"int # = 11; # > (n & 3); # -= 2 ¦ int # = n & 3; # < 10; # += 3")
	g.line("for (%s) {", strings.ReplaceAll(strings.ReplaceAll(header, "a.length", "Math.min(12, a.length)"), "#", counter))
	g.loops++
	g.block(depth, variable{counter, "int", true})
	g.line("%s", strings.ReplaceAll(g.fill(g.oneOf("n += a[#]; ¦ a[#] += n; ¦ m += Shared.TABLE[# & 7]; ¦ if ($Z) break; ¦ if ($Z) continue; n ^= a[# - 1]; ¦ "), 1), "#", counter))
	g.loops--
	g.line("}")
}

// arrayLoop writes a long loop with a straight body, which is unrolled or made vector code.
func (g *generator) arrayLoop() {
	g.line("{ Shared.Data z = Shared.data; int[] p = z.i, q = %s; int o = %s, u = 3;", g.oneOf("z.j ¦ z.i ¦ n == 3 ? z.i : z.j"), g.oneOf("n & 7 ¦ (n & 7) * 2 ¦ 9"))
	g.line("for (%s) {", g.oneOf("int k = 1; k < 70; k++ ¦ int k = 1; k < 70; k++ ¦ int k = 1 + (n & 3); k <= 66 + (n & 7); k++ ¦ int k = 2; k < n + 60 && n < 900; k++ ¦ "+
		"int k = 1; k < p.length - 20; k++, u++ ¦ int k = 70; k > (n & 7); k-- ¦ int k = 72; k >= 1; k -= 2 ¦ int k = 1; k < 74; k += 3"))
	for range 1 + g.IntN(2) {
		g.line("%s;", g.lanewise(g.oneOf("p[#] = $I ¦ q[#] += $I ¦ p[k] ^= $I ¦ z.l[#] = $J ¦ z.d[#] = $D ¦ z.e[k] += $D ¦ z.f[#] = $F ¦ z.b[#] = (byte) $I ¦ z.c[#] = (char) $I ¦ z.s[#] += $I ¦ "+
			"n = 31 * n + $I ¦ n = $I + n * -7 ¦ n = Math.max(n, $I) ¦ n = Math.min($I, n) ¦ n += $I ¦ n -= $I ¦ n = $I + n - $I ¦ n &= $I | 0xffff00 ¦ m += $J ¦ m ^= $J ¦ m |= $I & 1 << k ¦ m = $J - m ¦ m = m * 31 + $I ¦ x += $D ¦ m += new Cell($I).area(k) ¦ "+
			"if ($I == $I) { m += k; break; } ¦ if (z.b[#] == 77 + o) return k ¦ if (p[k] != q[k] || k > 50 + o) break ¦ if (z.c[#] > 65000) { u = k; break; } ¦ if (z.s[k] == z.s[#] && o > 3) break ¦ "+
			"z.b[k] ^= z.b[#] + o ¦ z.c[#] -= z.c[k] & 0x1ff ¦ z.s[k] = (short) (z.s[k] == z.s[k + 16] ? 3 : o) ¦ if (z.c[k] == z.c[k + 1]) break ¦ m += Shared.WIDE.charAt(#) ¦ m += p[$I & 63] / (k - o - 60 | n & 8)"), 3))
	}
	g.line("} m += u; }")
}

// lanewise expands a template as fill does, with what vector code can compute. # is an index.
func (g *generator) lanewise(template string, depth int) string {
	choices := map[string][2]string{
		"#":  {"k ¦ k ¦ k ¦ k ¦ k ¦ k ¦ k + 1 ¦ k - 1 ¦ k + o ¦ o + k - 1 ¦ 80 - k ¦ u ¦ o"},
		"$I": {"p[#] ¦ q[#] ¦ z.b[#] ¦ z.c[#] ¦ z.s[#] ¦ k ¦ o ¦ 77", "$I + $I ¦ $I - $I ¦ $I * $I ¦ $I & $I ¦ $I ^ $I ¦ $I << $I ¦ $I >> 3 ¦ $I >>> $I ¦ -$I ¦ (byte) $I ¦ (char) $I ¦ (short) $I ¦ Math.max($I, $I) ¦ $I <= $I ? 1 : 0 ¦ $I == $I ? 5 : 9 ¦ Integer.rotateLeft($I, 7)"},
		"$J": {"z.l[#] ¦ z.l[#] ¦ (long) o ¦ -5L", "$J + $J ¦ $J - $J ¦ $J | $J ¦ $J << 35 ¦ $J >>> $I ¦ -$J ¦ (long) $I ¦ (long) $I ¦ Long.rotateRight($J, 9)"},
		"$D": {"z.d[#] ¦ z.e[#] ¦ x ¦ 0.25", "$D + $D ¦ $D - $D ¦ $D * $D ¦ $D / $D ¦ -$D ¦ Math.abs($D) ¦ Math.sqrt($D) ¦ Math.min($D, $D) ¦ Math.max($D, $D) ¦ Math.fma($D, $D, $D) ¦ (double) $I ¦ (double) $F"},
		"$F": {"z.f[#] ¦ y ¦ 1.5f", "$F + $F ¦ $F * $F ¦ $F / $F ¦ -$F ¦ Math.abs($F) ¦ Math.max($F, $F) ¦ Math.fma($F, $F, $F) ¦ (float) $I ¦ (float) $D"},
	}
	return regexp.MustCompile(`#|\$.`).ReplaceAllStringFunc(template, func(name string) string {
		if name == "#" || depth == 0 || g.IntN(3) == 0 {
			return "(" + g.lanewise(g.oneOf(choices[name][0]), 0) + ")"
		}
		return "(" + g.lanewise(g.oneOf(choices[name][1]), depth-1) + ")"
	})
}

// fill expands a template. $I, $J, $F, $D, $Z, $C, $B and $A are expressions, and in lower case variables. $X is an index that usually fits.
func (g *generator) fill(template string, depth int) string {
	types := map[byte]string{'I': "int", 'J': "long", 'F': "float", 'D': "double", 'Z': "boolean", 'C': "Cell", 'B': "Integer", 'A': "int[]"}
	var text strings.Builder
	for i := 0; i < len(template); i++ {
		if template[i] != '$' {
			text.WriteByte(template[i])
			continue
		}
		switch i++; {
		case template[i] == 'X':
			text.WriteString(g.fill(g.oneOf("$I & 7 ¦ $I & 1 ¦ 0 ¦ 1"), depth))
		case template[i] >= 'a':
			text.WriteString(g.variable(types[template[i]-'a'+'A'], false))
		default:
			text.WriteString(g.expression(types[template[i]], depth-1))
		}
	}
	return text.String()
}

func (g *generator) expression(typ string, depth int) string {
	const operators = "+ ¦ - ¦ * ¦ & ¦ | ¦ ^"
	var leaves, branches string
	switch op := g.oneOf(operators); typ {
	case "int":
		leaves = "$i ¦ $i ¦ $i ¦ $i ¦ 0 ¦ 1 ¦ -1 ¦ 7 ¦ 255 ¦ 33 ¦ Integer.MIN_VALUE ¦ Integer.MAX_VALUE ¦ $c.i ¦ $c.key ¦ Shared.count ¦ (int) $b"
		branches = "$I " + op + " $I ¦ $I " + op + " $I ¦ $I " + g.oneOf("<< ¦ >> ¦ >>>") + " $I ¦ $I " + g.oneOf("/ ¦ %") + " " + g.oneOf("($I | 1) ¦ 2 ¦ 3 ¦ 7 ¦ 10 ¦ 16 ¦ -5 ¦ 1000003 ¦ 2147483647 ¦ (n + 1)") +
			" ¦ -$I ¦ (int) $J ¦ (int) $D ¦ (int) $F ¦ (int) (byte) $I ¦ (int) (char) $I ¦ (int) (short) $I ¦ $Z ? $I : $I ¦ $a[$X] ¦ $A.length ¦ (int) $c.b ¦ $C.area($I) ¦ ((Shape) $C).twice($I) ¦ $c.bump() ¦ " +
			"Math.max($I, $I) ¦ Math.abs($I) ¦ Integer.compare($I, $I) ¦ Long.compare($J, $J) ¦ Double.compare($D, $D) ¦ Integer.bitCount($I) ¦ Long.numberOfLeadingZeros($J) ¦ " +
			"Integer.numberOfTrailingZeros($I) ¦ Integer.reverseBytes($I) ¦ $B.intValue() ¦ Long.valueOf($J).hashCode() ¦ new Cell($I).bump() ¦ Float.floatToIntBits($F) ¦ Shared.ATOM.addAndGet($I)"
		if len(g.callees) > 0 && g.loops < 2 {
			branches += strings.Repeat(" ¦ "+g.callees[g.IntN(len(g.callees))]+"($I, $J, $D, $C, $A)", 4)
		}
	case "long":
		leaves = "$j ¦ $j ¦ $j ¦ 0L ¦ -1L ¦ 0xffffffffL ¦ 1234567890123L ¦ Long.MIN_VALUE ¦ $c.l"
		branches = "$J " + op + " $J ¦ $J " + op + " $J ¦ $J " + g.oneOf("<< ¦ >> ¦ >>>") + " $I ¦ $J " + g.oneOf("/ ¦ %") + " " + g.oneOf("($J | 1) ¦ 2 ¦ 3 ¦ 7 ¦ 1024 ¦ 1000000007 ¦ 9223372036854775807L ¦ -3") +
			" ¦ -$J ¦ (long) $I ¦ (long) $D ¦ (long) $F ¦ $Z ? $J : $J ¦ Math.multiplyHigh($J, $J) ¦ Math.min($J, $J) ¦ Long.rotateLeft($J, 13) ¦ Double.doubleToLongBits($D) ¦ Long.reverseBytes($J)"
	case "double":
		leaves = "$d ¦ $d ¦ $d ¦ 0.0 ¦ -0.0 ¦ 1.5 ¦ Double.NaN ¦ 1e300 ¦ $c.d"
		branches = "$D " + g.oneOf("+ ¦ - ¦ * ¦ / ¦ %") + " $D ¦ $D + $D ¦ -$D ¦ Math.min($D, $D) ¦ Math.max($D, $D) ¦ (double) $I ¦ (double) $J ¦ (double) $F ¦ $Z ? $D : $D ¦ Math." + g.oneOf("sqrt ¦ abs ¦ floor ¦ ceil ¦ rint") + "($D) ¦ Math.fma($D, $D, $D)"
	case "float":
		leaves = "$f ¦ $f ¦ 0f ¦ -2.5f ¦ Float.NaN ¦ 3e38f"
		branches = "$F " + g.oneOf("+ ¦ - ¦ * ¦ / ¦ %") + " $F ¦ -$F ¦ (float) $I ¦ (float) $J ¦ (float) $D ¦ Math.abs($F) ¦ Math.min($F, $F) ¦ Math.fma($F, $F, $F) ¦ Math.max($F, $F)"
	case "boolean":
		relation := g.oneOf("< ¦ <= ¦ > ¦ >= ¦ == ¦ !=")
		leaves = "n > 3 ¦ n > 9 ¦ n >= 0 ¦ $i " + relation + " $i ¦ $c != null ¦ $c == $c ¦ $c instanceof Square ¦ $b == $b"
		branches = "$I " + relation + " $I ¦ $J " + relation + " $J ¦ $D " + relation + " $D ¦ $F " + relation + " $F ¦ $Z && $Z ¦ $Z || $Z ¦ !$Z ¦ $C instanceof Cube ¦ " +
			"$C.between($I, 50) ¦ $c.getClass() == Cell.class ¦ Shape.class.isInstance($C) ¦ Shared.ATOM.compareAndSet($I, $I)"
	case "Integer":
		leaves, branches = "$b ¦ Integer.valueOf(n * 29)", "Integer.valueOf($I) ¦ Integer.valueOf($I % 200) ¦ $Z ? $B : $B"
	case "Cell":
		leaves = "$c ¦ $c ¦ Shared.kept ¦ new Cell(n)"
		branches = "new Cell($I) ¦ new Cell($I) ¦ new Cube($I) ¦ $Z ? $C : $C ¦ c.next == null ? c : c.next ¦ Shared.CELLS[n > 9 ? n & 3 : 0] ¦ (Cell) (n < -5 ? (Square) $c : $c)"
	default:
		leaves = "$a ¦ $a ¦ new int[8]"
		branches = "$a ¦ new int[] {$I, $I, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11} ¦ new int[12 + ($I & 3)] ¦ $a.clone() ¦ java.util.Arrays.copyOf($a, 13)"
	}
	if depth <= 0 || g.IntN(5) == 0 {
		branches = leaves
	}
	return "(" + g.fill(g.oneOf(branches), depth) + ")"
}
