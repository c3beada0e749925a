import java.util.Arrays;

public class LongArithmetic {
    static final long[] CORNERS = {0, 1, -1, 3, -10, 63, 64, 65, Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 32,
        0xFFFFFFFFL, 3037000500L, Long.MAX_VALUE, Long.MIN_VALUE};

    static String divide(long a, long b) {
        try {
            return a / b + " " + a % b;
        } catch (ArithmeticException e) {
            return e.getMessage();
        }
    }

    public static void main(String[] args) {
        for (long a : CORNERS) {
            for (long b : CORNERS) {
                long[] results = {a + b, a - b, a * b, a & b, a | b, a ^ b, a << b, a >> b, a >>> b};
                System.out.println(Arrays.toString(results) + " " + divide(a, b) + " " + (a < b) + (a == b) + (a >= b));
            }
            long[] byConstants = {-a, ~a, a / -1, a % -1, a / 2, a % 2, a / 10, a % 10, a / -16, a % 1_000_000_007L,
                a / Long.MIN_VALUE, a + 0x80000000L, a & 0xFFFFFFFFL, a | -0x80000001L, a * 0x9E3779B97F4A7C15L, a << 65, a >>> 32};
            System.out.println(Arrays.toString(byConstants));
        }
    }
}
