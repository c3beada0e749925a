public class HotArithmetic {
    static long mix(int a, long b, float c, double d) {
        long hash = a / 7 + a % -13 + (a >>> b) + (b << a) + b / (a | 1) + b % 1_000_003;
        hash = hash * 31 + (int) c + (long) d + (byte) a + (char) b + (short) (a * a);
        hash = hash * 31 + (c < d ? 1 : 0) + (c >= d ? 2 : 0) + Long.compare(a, b) + Math.abs(a) + Math.min(a, b);
        return hash ^ Double.doubleToLongBits(c * d - a / d + Math.sqrt(d)) ^ Float.floatToIntBits(c / a + b);
    }

    public static void main(String[] args) {
        long state = 88172645463325252L, total = 0;
        for (int i = 0; i < 100_000; i++) {
            state ^= state << 13;
            state ^= state >>> 7;
            state ^= state << 17;
            total = total * 3 + mix((int) state >> i, state >> (i >> 5), (float) (state >> 40) / 8, (state >> 20) / 64.0);
        }
        System.out.println(total);
        System.out.println(mix(-1, Long.MIN_VALUE, Float.NaN, Double.NaN));
        System.out.println(mix(Integer.MIN_VALUE, -1, Float.NEGATIVE_INFINITY, 1e300));
        System.out.println(mix(0, 0, -0f, 0));
        int laps = 0;
        for (int i = Integer.MAX_VALUE - 300_000; i > 0; i += 3) {
            laps++;
        }
        System.out.println(laps);
    }
}
