import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;

/** Prints what depends on the schedule, the clocks and the collector. Its argument is how long it works. */
public class Racy {
    static int unguarded;
    static long mixed;
    static final List<String> order = new ArrayList<>();
    static final Map<Object, Integer> weak = Collections.synchronizedMap(new WeakHashMap<>());
    static volatile int finalised;

    static class Mortal {
        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            finalised++;
        }
    }

    record Point(int x, long y) {}

    static int next(int value) {
        return value + 1;
    }

    static void work(String name, int rounds, BlockingQueue<Integer> queue) throws InterruptedException {
        for (int round = 0; round < rounds; round++) {
            long sum = 0;
            for (int i = 0; i < 3000; i++) {
                unguarded = next(unguarded);
                Point point = new Point(i, sum);
                sum += point.x() ^ point.y();
            }
            mixed = mixed * 31 + System.nanoTime() + System.currentTimeMillis() + new Object().hashCode() + sum;
            weak.put(new byte[100_000], round);
            new Mortal();
            synchronized (order) {
                order.add(name + weak.size());
            }
            try {
                queue.add(round / (round % 5));
            } catch (ArithmeticException | IllegalStateException e) {
                queue.poll(100, TimeUnit.MICROSECONDS);
            }
            if (round % 16 == 0) {
                Thread.sleep(1);
            }
        }
    }

    static int exhaust() {
        SoftReference<byte[]> soft = new SoftReference<>(new byte[1 << 20]);
        List<long[]> hoard = new LinkedList<>();
        try {
            while (true) {
                hoard.add(hoard.size() % 2 == 0 ? new long[20_000] : hoard.get(0).clone());
            }
        } catch (OutOfMemoryError e) {
            int count = hoard.size();
            hoard = null;
            return soft.get() == null ? count : -1;
        }
    }

    public static void main(String[] args) throws Exception {
        int rounds = Integer.parseInt(args[0]);
        BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(4);
        ExecutorService pool = Executors.newFixedThreadPool(3);
        List<Future<?>> results = new ArrayList<>();
        for (String name : List.of("a", "b", "c")) {
            results.add(pool.submit(() -> {
                work(name, rounds, queue);
                return null;
            }));
        }
        for (Future<?> result : results) {
            result.get();
        }
        pool.shutdown();
        System.out.println(unguarded + " " + mixed + " " + order + " " + finalised + " " + exhaust() + " " + Runtime.getRuntime().freeMemory());
        ReferenceQueue<Object> dead = new ReferenceQueue<>();
        Reference<Object> phantom = new PhantomReference<>(new Object(), dead);
        System.gc();
        System.out.println("collected " + (dead.remove() == phantom) + " " + weak.size());
    }
}
