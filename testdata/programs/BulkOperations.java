import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;

/** Strings, arrays and big numbers at the lengths where the machine switches to its own routines. */
public class BulkOperations {
    static long hash;

    static void note(long value) {
        hash = hash * 1_000_003 + value;
    }

    static void attempt(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            System.out.println(e.getClass().getName() + " in " + e.getStackTrace()[0].getMethodName());
        }
    }

    static class Pair implements Cloneable {
        long number = 7;
        Object text = "text";

        Pair copy() throws CloneNotSupportedException {
            return (Pair) clone();
        }
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(1);
        for (int length : new int[] {0, 1, 31, 63, 64, 65, 127, 128, 129, 255, 256, 263, 511, 513, 1100, 8203}) {
            for (int round = 0; round < 12; round++) {
                char[] chars = new char[length];
                for (int i = 0; i < length; i++) {
                    chars[i] = (char) ('a' + random.nextInt(4));
                }
                String plain = new String(chars);
                char odd = "zé€".charAt(round % 3);
                if (length > 0) {
                    chars[round < 3 ? length - 1 : random.nextInt(length)] = odd;
                }
                String text = new String(chars);
                note(text.hashCode());
                note(text.equals(plain) || !text.equals(new String(chars)) ? 1 : 0);
                note(text.compareTo(plain) * 31L + plain.compareTo(text + "a") * 7L + plain.compareTo(plain + "ab"));
                note(text.indexOf(odd) * 31L + text.indexOf(odd, round) * 7L + plain.indexOf('€'));
                note(text.indexOf(odd + "a") * 31L + text.indexOf("abcd", round) * 7L + new StringBuilder(text).indexOf("dd" + odd) + text.indexOf(""));
                note(Arrays.hashCode(text.toCharArray()));
                note(new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8).hashCode());
                note(Arrays.mismatch(chars, plain.toCharArray()));

                int[] ints = new int[length];
                double[] doubles = new double[length];
                boolean[] flags = new boolean[length];
                Arrays.fill(ints, round - 1);
                Arrays.fill(doubles, round == 0 ? -0.0 : round);
                Arrays.fill(flags, round % 2 == 0);
                Arrays.fill(chars, odd);
                note(Arrays.hashCode(ints.clone()) + Arrays.hashCode(doubles) + Arrays.hashCode(flags) + Arrays.hashCode(chars));
                note(Arrays.copyOf(new String[] {text}, length % 70).length + new Pair().copy().number);
                note(Arrays.deepHashCode(new long[length % 5][round]));
            }
            BigInteger x = new BigInteger(2 * length + 5, random), y = new BigInteger(3 * length + 70, random);
            note(x.multiply(y).hashCode());
            note(x.modPow(BigInteger.valueOf(65537 + length), y.setBit(0)).hashCode());
            System.out.println(length + " " + hash);
        }
        attempt(() -> Arrays.fill((int[]) null, 1));
        attempt(() -> note(new int[2][-1].length));
        attempt(() -> "a".repeat(100).getChars(0, 100, new char[99], 0));
    }
}
