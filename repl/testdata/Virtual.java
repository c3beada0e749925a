import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.locks.ReentrantLock;

/** Two virtual threads deadlock, with no carrier. */
public class Virtual {
    static final ThreadLocal<String> user = new ThreadLocal<>();
    static final CyclicBarrier both = new CyclicBarrier(2);

    static void take(ReentrantLock first, ReentrantLock second, int amount) {
        user.set(Names.prefix + amount);
        first.lock();
        try {
            both.await();
        } catch (Exception e) {
            throw new AssertionError(e);
        }
        second.lock();
    }

    static class Names {
        static String prefix = "user ";
    }

    static void stuck() {}

    public static void main(String[] args) throws Exception {
        ReentrantLock a = new ReentrantLock(), b = new ReentrantLock();
        Thread one = Thread.ofVirtual().name("one").start(() -> take(a, b, 1));
        Thread two = Thread.ofVirtual().name("two").start(() -> take(b, a, 2));
        while (!a.hasQueuedThreads() || !b.hasQueuedThreads() || !(one + " " + two).matches("\\S+/waiting \\S+/waiting")) {
            Thread.sleep(5);
        }
        stuck();
        System.gc();
        stuck();
    }
}
