import java.util.*;
import java.util.function.*;
import java.util.stream.*;

/** The frame in which generated expressions are evaluated. Oracle copies the marked lines. */
public class Fixture {
    record Point(int x, long y) {}

    enum Colour { RED, GREEN }

    static class Box<T> {
        T held;
        Box(T held) { this.held = held; }
        <R> Box<R> map(Function<? super T, ? extends R> f) { return new Box<>(f.apply(held)); }
        @Override public String toString() { return "Box " + held; }
    }

    static final int SMALL = 65, LARGE = 70000;
    static final String TEXT = "ab";
    static long total;
    int count = 3;
    double ratio = -0.5;
    Integer boxed = 1000;
    byte[] bytes = {-128, 0, 127};
    long[] longs = {1, Long.MIN_VALUE, 3};
    char[] chars = {'x', 'y', 'z'};
    String[] names = {"p", "q", null};
    Box<String> box = new Box<>("inside");
    List<Integer> numbers = new ArrayList<>(List.of(5, 3, 8, 1));
    List<String> words = new ArrayList<>(List.of("pear", "fig", "apple"));
    List<Point> points = List.of(new Point(2, 20), new Point(1, 30));
    Map<String, List<Integer>> table = new TreeMap<>(Map.of("a", List.of(1, 2), "b", List.of(3)));

    Fixture() { total = 7; }

    static String show(boolean v) { return "boolean " + v; }
    static String show(byte v) { return "byte " + v; }
    static String show(char v) { return "char " + (int) v; }
    static String show(short v) { return "short " + v; }
    static String show(int v) { return "int " + v; }
    static String show(long v) { return "long " + v; }
    static String show(float v) { return "float " + Integer.toHexString(Float.floatToIntBits(v)); }
    static String show(double v) { return "double " + Long.toHexString(Double.doubleToLongBits(v)); }
    static String show(Object v) { return v == null ? "null" : v.getClass().getName() + " " + Arrays.deepToString(new Object[] {v}); }

    static String pick(int v) { return "int"; }
    static String pick(long v) { return "long"; }
    static String pick(double v) { return "double"; }
    static String pick(Number v) { return "Number"; }
    static String pick(Object v) { return "Object"; }
    static String pick(long a, Integer b) { return "long, Integer"; }
    static String pick(Integer a, double b) { return "Integer, double"; }
    static String pick(Object a, Object... rest) { return "Object... " + (rest == null ? -1 : rest.length); }
    static long sum(long... all) { return LongStream.of(all).sum(); }

    String state(Object... locals) {
        return Arrays.deepToString(new Object[] {locals, total, count, ratio, boxed, bytes, longs, chars, names, box, numbers, words});
    }

    void frame() {
        boolean z = true; byte b = -7; short s = 300; char c = 'A'; int i = 41; long j = 1L << 40; float f = 1.5f; double d = 2.25; // locals
        Integer wi = 7; Long wj = -9L; Character wc = 'w'; Byte wb = 2; Double wd = 0.1; Boolean wz = false; Integer none = null; // locals
        String text = "ab"; Object o = 12; Object os = "obj"; int k = 2; // locals
        stop();
    }

    static void stop() {}

    public static void main(String[] args) {
        Colour.values(); // the sandbox would not initialise it
        while (true) {
            new Fixture().frame();
        }
    }
}
