import java.io.FileInputStream;
import java.lang.invoke.*;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.concurrent.atomic.*;

public class Indirect {
    static final AtomicInteger count = new AtomicInteger();
    static final int[] cells = new int[10_000];
    static final byte[] buffer = new byte[8];
    static String name = "first";
    volatile boolean left, right;

    static void churn(int[] from, int[] to, AtomicInteger counter) {
        System.arraycopy(from, 0, to, 5, 2);
        counter.incrementAndGet();
    }

    public static void main(String[] args) throws Throwable {
        Indirect flags = new Indirect();
        int[] source = {41, 42};
        AtomicInteger other = new AtomicInteger();
        for (int i = 0; i < 100_000; i++) {
            churn(source, i == 99_999 ? cells : new int[8], i == 99_999 ? count : other);
        }
        count.compareAndSet(7, 8);
        count.compareAndSet(1, 2);
        Arrays.fill(cells, -3);
        Array.setShort(cells, 6, (short) 9);
        Indirect.class.getDeclaredField("name").set(null, "second");
        MethodHandles.lookup().findVarHandle(Indirect.class, "left", boolean.class).compareAndSet(flags, false, true);
        MethodHandles.lookup().findVarHandle(Indirect.class, "right", boolean.class).compareAndSet(flags, false, true);
        new FileInputStream("/dev/zero").read(buffer);
        if (args.length > 0) {
            System.exit(100 / Integer.parseInt(args[0]));
        }
    }
}
