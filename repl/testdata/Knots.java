import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** Ties the deadlock that its argument names, through virtual threads. */
public class Knots {
    static final CountDownLatch holding = new CountDownLatch(2);
    static final ReentrantLock a = new ReentrantLock(), b = new ReentrantLock();
    static final Object x = new Object(), y = new Object();

    interface Work {
        void run() throws InterruptedException;
    }

    static void hold(Object lock, Work work) throws InterruptedException {
        if (lock instanceof ReentrantLock explicit) {
            explicit.lock();
            work.run();
        } else {
            synchronized (lock) {
                work.run();
            }
        }
    }

    static Thread start(Thread.Builder builder, Object first, Work then) {
        return builder.start(() -> {
            try {
                hold(first, () -> {
                    holding.countDown();
                    holding.await();
                    then.run();
                });
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
    }

    static void cross(Thread.Builder second, Object one, Object other) throws InterruptedException {
        Thread first = start(Thread.ofVirtual().name("one"), one, () -> hold(other, () -> {}));
        start(second.name("two"), other, () -> hold(one, () -> {}));
        first.join();
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "locks" -> cross(Thread.ofVirtual(), a, b);
            case "monitors" -> cross(Thread.ofVirtual(), x, y);
            case "both" -> cross(Thread.ofVirtual(), a, x);
            case "platform" -> cross(Thread.ofPlatform(), x, a);
            default -> {
                Thread.currentThread().setName("two");
                hold(a, () -> Thread.ofVirtual().name("one").start(a::lock).join());
            }
        }
    }
}
