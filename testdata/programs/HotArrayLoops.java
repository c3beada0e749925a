import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToLongFunction;

/** Loops that become vector code or are unrolled, at every length near a whole number of lanes, and on arrays that overlap. */
public class HotArrayLoops {
    static final int SIZE = 160;
    static final Random RANDOM = new Random(3);
    static final int[] I = new int[SIZE], J = new int[SIZE];
    static final long[] L = new long[SIZE];
    static final float[] F = new float[SIZE];
    static final double[] D = new double[SIZE];
    static final byte[] B = new byte[SIZE];
    static final char[] C = new char[SIZE];

    static long shift(int[] to, int[] from, int by, int n) {
        for (int i = 0; i < n; i++) to[i + by] = from[i + 9] * 3 + i;
        return 0;
    }

    static long scale(double[] to, double[] factors, int n) {
        for (int i = 0; i < n; i++) to[i] *= factors[5];
        return 0;
    }

    static long countFrom(int first, int n) {
        long sum = 0;
        for (int i = first; i < first + n; i++) sum = sum * 3 + i;
        for (int i = first + n; i > first; i--) sum = sum * 5 + i;
        return sum;
    }

    static final IntToLongFunction[] LOOPS = {
        n -> { for (int i = 0; i < n; i++) D[i] = Math.sqrt(Math.abs(D[i])) / I[i] - F[i]; return 0; },
        n -> { for (int i = 0; i < n; i++) F[i] = (float) Math.fma(D[i], D[i], -D[i + 1]) + I[i]; return 0; },
        n -> { for (int i = 0; i < n; i++) F[i] = Math.fma(Math.min(F[i], 0f), I[i], Math.max(-F[i], -0f)); return 0; },
        n -> { for (int i = 0; i < n; i++) D[i] = Math.max(D[i], Math.min(F[i], 0.5)); return 0; },
        n -> { for (int i = 0; i < n; i++) L[i] = Long.rotateLeft(L[i], 5) - I[i] ^ L[i] >>> J[i]; return 0; },
        n -> { for (int i = 0; i < n; i++) { B[i] = (byte) (C[i] >> 3); L[i] += B[i]; } return 0; },
        n -> { for (int i = 0; i < n; i++) C[i] = (char) (B[i] * I[i]); return 0; },
        n -> { for (int i = 0; i < n; i++) B[i] += n; return 0; },
        n -> { for (int i = 0; i < n; i++) C[i] -= n; return 0; },
        n -> { int h = n; for (int i = 0; i < n; i++) h = 31 * h + C[i]; return h; },
        n -> { int h = n; for (int i = 0; i < n; i++) { h = 31 * h + B[i]; L[i] = i; } return h; },
        n -> { int least = 7; for (int i = 0; i < n; i++) least = Math.min(least, I[i]); return least; },
        n -> { long sum = n; for (int i = 0; i < n; i++) sum += I[i]; return sum; },
        n -> { int i = 0; while (i < n && B[i] != 17) i++; return i; },
        n -> shift(I, n % 2 == 0 ? I : J, n % 19, n),
        n -> scale(D, n % 3 == 0 ? D : D.clone(), n),
        n -> countFrom(n % 2 == 0 ? Integer.MAX_VALUE - n : Integer.MIN_VALUE, n % 7 == 0 ? 1 : n),
    };

    static void refill() {
        for (int i = 0; i < SIZE; i++) {
            L[i] = RANDOM.nextLong();
            B[i] = (byte) (C[i] = (char) (I[i] = (int) L[i]));
            J[i] = (int) (L[i] >> 32);
            D[i] = F[i] = i % 23 == 0 ? Float.NaN : i % 11 == 0 ? 0f * I[i] : I[i] * 1e-9f;
        }
    }

    public static void main(String[] args) {
        for (IntToLongFunction loop : LOOPS) {
            long hash = 0;
            for (int round = 0; round < 500; round++) {
                refill();
                hash = hash * 31 + loop.applyAsLong(140 - round % 141);
                hash += Arrays.deepHashCode(new Object[] {I, L, F, D, B, C});
            }
            System.out.println(hash);
        }
    }
}
