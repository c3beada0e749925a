import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

/** The program that Scenarios debugs. Each scenario is a method; a comment of the form "// @name" names a line. */
public class Subject {
    interface Shape<T extends Comparable<T>> {
        int SIDES = 4;

        int area();

        default String describe() { return "area " + area(); }

        static int unit() { return 1; }
    }

    static class Box implements Shape<String> {
        static long made = 0;
        final List<String> labels = new ArrayList<>();
        int width;
        double weight;
        Box inner;

        Box(int width) {
            this.width = width;
            made++;
        }

        public int area() {
            return width * width; // @area
        }

        @Override
        public String toString() { return "box " + width; }
    }

    static class Crate extends Box {
        Crate(int width) { super(width); }

        public int area() { return 6 * super.area(); }
    }

    static class Lazy {
        static int value = compute();

        static int compute() { return 7; }
    }

    enum Colour { RED }

    record Point(int x, int y) {}

    static Object kept;
    static volatile boolean go; // set by the debugger

    public static void main(String[] args) throws Throwable {
        values();
        steps();
        exceptions();
        watches();
        natives();
        shortcuts();
        calls();
        rewinds();
        hot();
        monitors();
        threads();
        objects();
        swaps();
        if (Runtime.version().feature() >= 21) {
            virtual();
        }
    }

    static void values() {
        boolean z = true;
        byte b = -2;
        char c = '\u00e9';
        short s = -300;
        int i = 1 << 20;
        long j = -1L << 40;
        float f = 1.5f;
        double d = -0.25;
        String text = "caf\u00e9";
        int[] numbers = {1, 2, 3};
        Object[][] grid = {{null, "x"}};
        Box box = new Crate(3);
        Object[] tagged = {Thread.currentThread(), Thread.currentThread().getThreadGroup(), Box.class, Box.class.getClassLoader(), Colour.RED, new Point(1, 2)};
        System.out.println(z + " " + b + " " + (int) c + " " + s + " " + i + " " + j + " " + f + " " + d); // @values
        System.out.println(text + " " + Arrays.toString(numbers) + " " + Arrays.deepToString(grid) + " " + box + " " + Box.made);
    }

    static int twice(int n) {
        return 2 * n; // @twice
    }

    static int countDown(int n) {
        while (n > 0) {
            n--;
        }
        return n;
    }

    static void fail(String why) {
        throw new IllegalStateException(why);
    }

    static void steps() {
        int sum = twice(1) + twice(2); // @steps
        for (int i = 0; i < 2; i++) {
            sum += i;
        }
        for (int i = 0; i < 3; i++) sum++;
        IntUnaryOperator next = n -> {
            return n + 1;
        };
        sum = next.applyAsInt(sum);
        try {
            fail("stepped");
        } catch (IllegalStateException expected) {
            sum--;
        } finally {
            sum *= 2;
        }
        sum += Lazy.value;
        List<Integer> many = new ArrayList<>(Collections.nCopies(30_000, 1));
        Optional.of(many).map(List::hashCode).ifPresent(Subject::twice);
        sum += new Crate(2).area(); // @crate
        sum += twice(sum);
        System.out.println(sum); // @stepped
    }

    static void exceptions() throws Exception {
        int[] none = null; // @exceptions
        try {
            fail("direct");
        } catch (RuntimeException expected) {
        }
        try {
            none[0]++;
        } catch (NullPointerException expected) {
        }
        try {
            Subject.class.getDeclaredMethod("fail", String.class).invoke(null, "reflected");
        } catch (ReflectiveOperationException expected) {
        }
        Thread doomed = new Thread(() -> fail("uncaught"), "doomed");
        doomed.setUncaughtExceptionHandler((thread, thrown) -> {});
        doomed.start();
        doomed.join();
    } // @thrown

    static void watches() {
        Box box = new Box(1), other = new Crate(2);
        box.weight = 2.5; // @watches
        other.weight = box.weight + 1;
        box.inner = other;
        Box.made += 10;
        countDown(3);
        twice(other.area());
        box.area();
    } // @watched

    static long mix(byte b, long j, double d, String text, int... rest) {
        return b + j + (long) d + text.length() + rest.length;
    }

    static void natives() {
        String[] names = {"first"};
        int length = 0;
        for (int i = 0; i <= 100_000; i++) {
            if (i == 100_000) {
                length++; // @natives
            }
            length += java.lang.reflect.Array.getLength(names);
        }
        Object copy = java.lang.reflect.Array.newInstance(String.class, 2), first = java.lang.reflect.Array.get(names, 0);
        try {
            java.lang.reflect.Array.get(names, 1);
        } catch (IndexOutOfBoundsException e) {
            length++;
        }
        System.out.println(length + " " + first + " " + copy.getClass()); // @native
    }

    static void shortcuts() {
        long[] numbers = new long[9000];
        Arrays.fill(numbers, 1); // @shortcuts
        Arrays.fill(numbers, 2);
        Arrays.fill(numbers, 3);
        System.out.println(numbers[8999]); // @filled
    }

    static void calls() {
        Box box = new Crate(2);
        System.out.println(box); // @calls
    }

    static int depth(int n, Object lock) {
        synchronized (lock) {
            return n == 0 ? bottom() : depth(n - 1, lock) + 1;
        }
    }

    static int bottom() {
        return 100; // @bottom
    }

    static void rewinds() {
        Object lock = new Object();
        System.out.println(depth(2, lock) + " " + Thread.holdsLock(lock));
    }

    static long rarely(long total) {
        return total; // @rarely
    }

    static void hot() {
        long total = 0;
        double half = 0;
        Box box = new Box(5);
        for (int i = 0; i < 3_000_000; i++) {
            total += box.area() ^ i;
            half += 0.5;
            if (i == 2_500_000) {
                rarely(total);
            }
        }
        System.out.println(total + " " + half);
    }

    static void monitors() throws Exception {
        Box lock = new Box(9);
        Thread rival = new Thread(() -> {
            synchronized (lock) {
                lock.notify();
            }
        }, "rival");
        synchronized (lock) {
            lock.wait(1); // @monitors
            rival.start();
            while (!go || rival.getState() != Thread.State.BLOCKED) Thread.yield();
            Thread.sleep(500); // HotSpot calls the rival running until its agent has finished with the event
            twice(0); // @blocked
            lock.wait();
        }
        rival.join();
    } // @unlocked

    static void nap() {
        try {
            Thread.sleep(600_000);
        } catch (InterruptedException | IllegalStateException woken) {
            System.out.println(woken);
        }
    }

    static void threads() throws Exception {
        ThreadGroup group = new ThreadGroup("crew");
        Thread sleeper = new Thread(group, Subject::nap, "sleeper"), victim = new Thread(group, Subject::nap, "victim");
        Exception stop = new IllegalStateException("stopped");
        sleeper.start(); // @unstarted
        victim.start();
        while (sleeper.getState() != Thread.State.TIMED_WAITING || victim.getState() != Thread.State.TIMED_WAITING) Thread.yield();
        sleeper.join(); // @threads
        victim.join(); // @interrupted
    } // @ended

    static void objects() {
        Point point = new Point(3, 4);
        Object[] holder = {point, new Point(5, 6), new Point(7, 8)};
        kept = point;
        holder[1] = holder[2] = null; // @objects
        System.gc();
    } // @collected

    static void swaps() {
        Swapped swapped = new Swapped();
        System.out.println(swapped.outer());
        System.out.println(swapped.outer());
    }

    static void pause() {} // @pause

    static void virtual() throws Exception {
        CountDownLatch latch = new CountDownLatch(1);
        Runnable task = () -> {
            int local = 41;
            try {
                latch.await(); // @virtual
                Thread.sleep(1);
            } catch (InterruptedException unexpected) {
            }
            System.out.println(local + 1);
        };
        Thread thread = (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
        while (thread.getState() != Thread.State.WAITING) Thread.yield();
        latch.countDown(); // @parked
        thread.join();
    }
}

class Swapped {
    String outer() {
        return same() + " old outer";
    }

    String same() {
        Subject.pause();
        return inner();
    }

    String inner() {
        return "old inner";
    }
}
