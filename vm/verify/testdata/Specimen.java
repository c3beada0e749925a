import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;

/** Small classes that exercise each typing rule, and need nothing newer than Java 5's class files. */
public class Specimen {
    static class Numbers {
        static final long BIG = 1L << 40;
        static final String NAME = "numbers";
        long total;
        double mean;

        long mix(int i, long l, float f, double d) {
            long copy = total += l;
            mean = d = d * f + i;
            for (byte b = 0; b < i; b++) {
                copy ^= (long) d >>> b;
            }
            return copy > 0 && f < d ? total++ : (char) i;
        }

        static int choose(int key) {
            switch (key) {
                case 1: case 2: key++;
                case 3: break;
                default: key = -key;
            }
            switch (key) {
                case -5: return 1;
                case 1000: return 2;
                default: return key;
            }
        }
    }

    static class Arrays {
        static Object fill(int n, boolean[] flags, long[] longs, char[] chars, String[][] table) {
            double[][] grid = new double[n][n];
            grid[0][0] = longs[n]++ + chars[n]--;
            flags[n] = table[n][0] == null;
            Object[] row = flags[0] ? table[0] : new Integer[n];
            Serializable any = n > 1 ? new short[] {1} : new float[] {2};
            Cloneable copy = longs.clone();
            return row.length > 0 ? row[0] : any instanceof int[] ? (int[]) any : copy;
        }
    }

    static class Protected extends ByteArrayOutputStream implements Cloneable {
        Protected(boolean large) {
            super(large ? 1024 : 16);
        }

        Protected() {
            this(new Object().hashCode() > 0);
        }

        int peek(Protected other, ByteArrayOutputStream plain, Object any) throws CloneNotSupportedException {
            super.count = other.count + plain.size() + any.hashCode();
            super.clone();
            return super.buf[count] + other.clone().hashCode() + super.size();
        }
    }

    static class Control {
        static Object guard(Object lock, List<String> list) throws IOException {
            long started = System.nanoTime();
            synchronized (lock) {
                try {
                    AbstractList<String> copy = list.isEmpty() ? new ArrayList<String>(list) : new LinkedList<String>();
                    return new StringBuilder(copy.size() > 1 ? copy.get(0) : null).append(started);
                } catch (IllegalStateException | ClassCastException e) {
                    throw new IOException(e);
                } finally {
                    list.clear();
                }
            }
        }
    }

    class Inner implements Comparable<Inner> {
        public int compareTo(Inner other) {
            return other == this ? 0 : Specimen.this.hashCode() + Inner.class.hashCode();
        }
    }
}
