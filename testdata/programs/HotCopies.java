import java.nio.*;
import java.util.Arrays;

/** Copies that check each element's class, or swap each one's bytes. */
public class HotCopies {
    public static void main(String[] args) {
        Object[] source = {"a", null, "b", new StringBuilder("c"), "d", 1, new int[0]};
        int hash = 0, refused = 0;
        for (int i = 0; i < 6000; i++) {
            Object target = switch (i % 5) {
                case 0 -> new String[8];
                case 1 -> new CharSequence[8];
                case 2 -> new Comparable<?>[8];
                case 3 -> new int[8][];
                default -> new int[8];
            };
            int from = i / 5 % 7, count = i / 35 % (8 - from);
            try {
                System.arraycopy(source, from, target, 1, count);
            } catch (ArrayStoreException e) {
                refused++;
            }
            hash = hash * 31 + Arrays.deepToString(new Object[] {target}).hashCode();
        }
        System.out.println(hash + " " + refused);

        byte[] bytes = new byte[200];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (i * 37);
        }
        for (int count = 7; count < 12; count++) {
            ByteBuffer buffer = ByteBuffer.allocateDirect(bytes.length).put(bytes).position(count % 3);
            short[] shorts = new short[count];
            int[] ints = new int[count];
            long[] longs = new long[count];
            buffer.asShortBuffer().get(shorts);
            buffer.asIntBuffer().get(ints);
            buffer.asLongBuffer().get(longs);
            System.out.println(Arrays.deepToString(new Object[] {shorts, ints, longs}));
        }
    }
}
