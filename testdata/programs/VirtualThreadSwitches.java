// jdk: 21
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.locks.LockSupport;

/** Virtual threads that switch in compiled code, and what can happen to them while they are away. */
public class VirtualThreadSwitches {
    static class Step {
        long next(long value) { return value * 31 + 1; }
    }

    static class Other extends Step {
        @Override long next(long value) { return value * 17 - 1; }
    }

    record Pair(long sum, double half) {}

    static Step step = new Step();
    static volatile boolean released;
    static volatile WeakReference<Object> held;

    static long descend(int depth, boolean parks, int[] cell) {
        Pair local = new Pair(cell[0] + depth, depth / 2.0);
        Thread before = Thread.currentThread();
        long below = 0;
        if (depth > 0) {
            below = descend(depth - 1, parks, new int[] {depth});
        } else if (!parks) {
            Thread.yield();
        }
        while (depth == 0 && parks && !released) {
            LockSupport.park();
        }
        return step.next(below) + local.sum() + (long) local.half() + cell[0] + (before == Thread.currentThread() ? 0 : 1);
    }

    static long locked(Object lock, int depth) {
        synchronized (lock) {
            return (depth == 0 ? descend(2, false, new int[1]) : locked(new Object(), depth - 1)) + (Thread.holdsLock(lock) ? 1 : 0);
        }
    }

    /** Starts threads that switch often and then park, and does something while all are parked. */
    static void round(String name, java.util.function.Consumer<Thread> meanwhile) throws InterruptedException {
        long[] results = new long[8];
        List<Thread> threads = new ArrayList<>();
        released = false;
        for (int i = 0; i < results.length; i++) {
            int which = i;
            threads.add(Thread.startVirtualThread(() -> {
                Object mine = new StringBuilder("mine");
                held = new WeakReference<>(mine);
                for (int j = 0; j <= 300; j++) {
                    results[which] += descend(j % 7 + which, j == 300, new int[] {j}) + (j % 16 == 0 ? locked(mine, 2) : 0);
                }
                results[which] += mine.toString().length();
            }));
        }
        for (Thread thread : threads) {
            while (thread.getState() != Thread.State.WAITING) {
                Thread.sleep(1);
            }
        }
        meanwhile.accept(threads.get(3));
        released = true;
        threads.forEach(LockSupport::unpark);
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(name + " " + Arrays.toString(results));
    }

    public static void main(String[] args) throws Exception {
        round("nothing", thread -> {});
        round("collection", thread -> {
            System.gc();
            System.out.println(held.get());
        });
        round("trace", thread -> System.out.println(Arrays.stream(thread.getStackTrace()).filter(e -> e.getMethodName().equals("descend")).count()));
        round("subclass", thread -> {
            try {
                step = (Step) Class.forName("VirtualThreadSwitches$Other").getDeclaredConstructor().newInstance();
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        });
    }
}
