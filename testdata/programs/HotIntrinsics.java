import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.zip.Adler32;

/** Library methods that the machine replaces or expands, called often enough to reach every tier. */
public class HotIntrinsics {
    static final Random RANDOM = new Random(11);
    static final float[] EDGES = {0f, -0f, 1f, -1.5f, Float.MIN_VALUE, Float.MAX_VALUE, Float.NaN, Float.NEGATIVE_INFINITY};
    static final Class<?>[] CLASSES = {Object.class, int.class, Runnable.class, String[].class, Integer.class, Map.Entry.class, Thread.State.class};
    static long hash;

    static void note(long value) {
        hash = hash * 31 + value;
    }

    static String text(int longest, String letters) {
        char[] chars = new char[RANDOM.nextInt(longest)];
        for (int i = 0; i < chars.length; i++) {
            chars[i] = letters.charAt(RANDOM.nextInt(20) == 0 ? RANDOM.nextInt(letters.length()) : 0);
        }
        return new String(chars);
    }

    static void strings(int round) {
        String letters = round % 3 == 0 ? "ab\0\u20ac" : "ab\0\1\u00e9";
        String a = text(round % 50 == 0 ? 600 : 30, letters), b = text(30, letters), wanted = text(4, letters);
        int from = RANDOM.nextInt(24) - 2;
        note(a.equals(b) ? 1 : a.compareTo(b));
        note(a.compareTo(a.substring(0, a.length() / 2) + wanted));
        note(a.indexOf(letters.charAt(round % letters.length()), from));
        note(a.indexOf(wanted) * 1000 + a.indexOf(wanted, from) + new StringBuilder(a).indexOf(wanted, from));
        note(a.hashCode() + Arrays.hashCode(a.toCharArray()));
    }

    static float number() {
        return RANDOM.nextBoolean() ? EDGES[RANDOM.nextInt(EDGES.length)] : RANDOM.nextFloat();
    }

    static void numbers() {
        float a = number(), b = number();
        note(Float.floatToIntBits(Math.min(a, b)) + 3L * Float.floatToIntBits(Math.max(a, b)));
        note(Double.doubleToLongBits(Math.min((double) a, b)) + 3 * Double.doubleToLongBits(Math.max((double) a, b)));
        note(Float.floatToIntBits(Math.fma(a, b, number())));
    }

    /** Nothing may be read from the superclass before it is known to be there, however invariant it is. */
    static int ancestors(Class<?> c, int times) {
        int count = 0;
        for (int i = 0; i < times; i++) {
            Class<?> parent = c.getSuperclass();
            if (parent != null) {
                count += parent.getSuperclass() == null ? 1 : 2;
            }
        }
        return count;
    }

    static void objects(int round) {
        Class<?> c = CLASSES[round % CLASSES.length];
        note(c.getModifiers() + String.valueOf(c.getSuperclass()).hashCode());
        note(ancestors(c, 3));
        synchronized (c) {
            try {
                (round % 1000 == 999 ? RANDOM : c).notifyAll();
            } catch (IllegalMonitorStateException notHeld) {
                note(round);
            }
        }
    }

    static void bytes(ByteBuffer direct) {
        byte[] bytes = new byte[RANDOM.nextInt(90)];
        RANDOM.nextBytes(bytes);
        direct.put(RANDOM.nextInt(30), bytes).get(RANDOM.nextInt(30), bytes);
        Adler32 checksum = new Adler32();
        checksum.update(bytes);
        note(checksum.getValue());
    }

    public static void main(String[] args) throws Exception {
        ByteBuffer direct = ByteBuffer.allocateDirect(128);
        for (int round = 1; round <= 8000; round++) {
            strings(round);
            numbers();
            objects(round);
            bytes(direct);
            if (round % 1000 == 0) {
                System.out.println(hash);
            }
        }
        for (Method method : Long.class.getMethods()) { // from JDK 19
            if (method.getName().equals("compress") || method.getName().equals("expand")) {
                Method narrow = Integer.class.getMethod(method.getName(), int.class, int.class);
                for (long i = 1; i < 1000; i++) {
                    long x = i * 0x9e3779b97f4a7c15L, mask = x * x >> i;
                    hash += (Long) method.invoke(null, x, mask) + (Integer) narrow.invoke(null, (int) x, (int) mask);
                }
            }
        }
        System.out.println(hash);
    }
}
