// options: -Xmx16m
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;

public class OutOfMemoryRecovery {
    record Block(Block previous, long[] data) {}

    static void fill(int size) {
        for (Block last = null; ; ) {
            last = new Block(last, new long[size]);
        }
    }

    public static void main(String[] args) {
        for (int size : new int[] {100_000_000, 50_000, 2000}) {
            try {
                fill(size);
            } catch (OutOfMemoryError e) {
                System.out.println(e);
            }
        }
        List<SoftReference<byte[]>> cache = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            cache.add(new SoftReference<>(new byte[400_000]));
        }
        Runtime runtime = Runtime.getRuntime();
        System.out.println("soft references gave way: " + cache.stream().anyMatch(r -> r.get() == null));
        System.out.println((runtime.maxMemory() <= 16 << 20) + " " + (runtime.freeMemory() <= runtime.totalMemory()));
    }
}
