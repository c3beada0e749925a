import java.io.Serializable;
import java.lang.reflect.Array;
import java.util.Arrays;

public class ArrayShapes {
    public static void main(String[] args) {
        Object[] all = {new boolean[] {true, false}, new byte[] {-128, 127}, new char[] {'\uffff', 'a'}, new short[] {-1, 2},
            new int[] {1, 2}, new long[] {1L << 40, -1}, new float[] {0.5f, -0f}, new double[] {1e300, 2}, new String[] {"a", null},
            new int[2][1][0], new Runnable[2][], new long[2][2][]};
        for (Object array : all) {
            Class<?> type = array.getClass();
            Object copy = Array.newInstance(type.getComponentType(), 3);
            System.arraycopy(array, 0, copy, 1, 2);
            Array.set(copy, 0, Array.get(array, 1));
            System.out.println(type.getName() + " " + type.getSimpleName() + " " + type.getModifiers() + " " + type.getSuperclass()
                + " " + (array instanceof Object[]) + (array instanceof Serializable[]) + (array instanceof Cloneable)
                + (array instanceof Comparable[]) + (array instanceof Object[][]) + (array instanceof int[])
                + " " + Arrays.deepHashCode(new Object[] {copy}));
        }
        for (int length = 0; length < 40; length += 3) {
            byte[] bytes = new byte[length + 9];
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] = (byte) (i * 37);
            }
            byte[] up = bytes.clone(), down = bytes.clone();
            System.arraycopy(up, 1, up, 4, length);
            System.arraycopy(down, 4, down, 1, length);
            System.out.println(Arrays.hashCode(up) + " " + Arrays.hashCode(down) + " " + Arrays.mismatch(up, bytes)
                + " " + Arrays.compare(up, down) + " " + Arrays.equals(up, bytes));
        }
        double[] reals = {3, Double.NaN, -0.0, 0, -7, 1e9};
        Arrays.sort(reals);
        System.out.println(Arrays.toString(reals) + Arrays.binarySearch(reals, 3) + Array.getDouble(all[2], 0));
        System.out.println(Arrays.deepToString((Object[]) Array.newInstance(short.class, 2, 1, 2)));
        System.out.println(Arrays.copyOf(new Object[] {"x"}, 2, String[].class).getClass() + Arrays.toString(int[].class.getInterfaces()));
    }
}
