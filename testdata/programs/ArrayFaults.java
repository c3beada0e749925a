import java.lang.reflect.Array;
import java.util.Arrays;

public class ArrayFaults {
    static void attempt(Runnable action) {
        try {
            action.run();
            System.out.println("ok");
        } catch (RuntimeException | OutOfMemoryError e) {
            System.out.println(e instanceof NullPointerException ? "null" : e);
        }
    }

    public static void main(String[] args) {
        int[] ints = {1, 2, 3};
        Object[] strings = new String[3];
        for (int i : new int[] {-1, 3, Integer.MIN_VALUE, Integer.MAX_VALUE}) {
            attempt(() -> ints[i]++);
            attempt(() -> strings[i] = 1);
            attempt(() -> (new byte[0])[i] = 1);
            attempt(() -> System.out.println((new double[2])[i]));
            attempt(() -> System.arraycopy(ints, i, ints, 0, 1));
            attempt(() -> System.arraycopy(strings, 0, strings, i, 1));
            attempt(() -> System.arraycopy(ints, 1, ints, 0, i));
        }
        int negative = -2;
        attempt(() -> strings[0] = 1);
        attempt(() -> strings[0] = null);
        attempt(() -> ((Object[]) new int[1][])[0] = new long[0]);
        attempt(() -> new long[negative].clone());
        attempt(() -> new String[negative].clone());
        attempt(() -> new int[0][negative].clone());
        attempt(() -> new long[Integer.MAX_VALUE].clone());
        attempt(() -> System.arraycopy(ints, 0, new long[3], 0, 1));
        attempt(() -> System.arraycopy(ints, 0, strings, 0, 1));
        attempt(() -> System.arraycopy(strings, 0, ints, 0, 1));
        attempt(() -> System.arraycopy("text", 0, ints, 0, 1));
        attempt(() -> System.arraycopy(ints, 0, "text", 0, 1));
        attempt(() -> System.arraycopy(null, 0, ints, 0, 1));
        attempt(() -> System.arraycopy(ints, 3, ints, 3, 0));
        attempt(() -> System.arraycopy(new Integer[] {1}, 0, strings, 0, 1));
        attempt(() -> System.arraycopy(new Object[] {"a", 2, "c"}, 0, strings, 0, 3));
        System.out.println(Arrays.toString(strings));
        attempt(() -> Array.set(ints, 0, "x"));
        attempt(() -> Array.set(strings, 0, 1));
        attempt(() -> Array.getByte(ints, 0));
        attempt(() -> Array.setInt(strings, 0, 1));
        attempt(() -> Array.getLength("x"));
        attempt(() -> Array.newInstance(int.class, new int[0]));
        attempt(() -> Array.newInstance(int.class, negative));
        attempt(() -> Array.newInstance(void.class, 1));
        attempt(() -> Array.newInstance(void.class, negative));
    }
}
