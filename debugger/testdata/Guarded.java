import java.util.concurrent.*;
import java.util.concurrent.locks.*;

public class Guarded {
    static final ReentrantLock own = new ReentrantLock(), taken = new ReentrantLock();
    static final BlockingQueue<String> queue = new LinkedBlockingQueue<>();
    static volatile boolean endless = true;
    static int cleaned;

    static class Slow {
        static int value = spin();
    }

    static int spin() {
        try {
            while (endless) {
                own.lock();
                try {
                    own.getHoldCount();
                } finally {
                    own.unlock();
                }
            }
            return 7;
        } finally {
            cleaned++;
        }
    }

    static void stubborn() {
        while (true) {
            try {
                spin();
            } catch (Throwable ignored) {
                cleaned += 10;
            }
        }
    }

    static void pause() {}

    public static void main(String[] args) throws Exception {
        Semaphore release = new Semaphore(0);
        Thread holder = new Thread(() -> {
            taken.lock();
            release.acquireUninterruptibly();
            taken.unlock();
        });
        holder.start();
        while (!release.hasQueuedThreads()) {
            Thread.yield();
        }
        pause();
        endless = false;
        System.out.println(own.isLocked() + " " + taken.hasQueuedThreads() + " " + Thread.interrupted() + " " + Slow.value);
        release.release();
        taken.lock();
        queue.put("done");
        System.out.println(queue.take());
    }
}
